// heap and stream, alone and between threads.
#include "expect.h"

#include <spanheap/heap/heap.hpp>
#include <spanheap/stream/stream.hpp>

#include <array>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <thread>

using namespace spanheap;

namespace {

bool is_filled(const region& bytes, int value) {
    return static_cast<int>(bytes.data[0]) == value &&
           std::memcmp(bytes.data, bytes.data + 1, static_cast<std::size_t>(bytes.size - 1)) == 0;
}

/// Slices of many sizes, each filled with its own number until it is given back.
void churn(heap& shared, int thread) {
    heap_cache cache{shared};
    std::array<slice, 64> held{};
    auto seed = static_cast<std::uint32_t>(thread);
    for (ticket step = 1; step <= 3000; ++step) {
        seed = seed * 1664525 + 1013904223;
        const std::size_t place = seed >> 26;
        const int mark = thread * 64 + static_cast<int>(place);
        EXPECT(held[place].data == nullptr || is_filled(held[place], mark));
        cache.retire(held[place], step);
        cache.reclaim(step - 1);

        const std::size_t size = 1 + (seed >> 8 & 0x1ffff) / (1U << (seed >> 4) % 12);
        const auto fresh = cache.allocate(size, 12);
        EXPECT(fresh && fresh->size == size && fresh->offset % 12 == 0);
        std::memset(fresh->data, mark, size);
        held[place] = *fresh;
    }
    for (const slice& each : held) {
        cache.free(each);
    }
}

void threads_share_a_heap() {
    host_backend backend;
    heap shared{backend};
    std::thread other{[&] { churn(shared, 1); }};
    churn(shared, 2);
    other.join();
    shared.reclaim(3000);
    EXPECT(shared.validate() && shared.statistics().live == 0 && shared.statistics().retired == 0);
    shared.trim();
    EXPECT(shared.statistics().committed == 0);
}

void offsets_pass_32_bits() {
    constexpr std::uint64_t gibibyte = std::uint64_t{1} << 30;
    heap offsets{heap_options::fixed(6 * gibibyte)};
    const auto large = offsets.allocate(5 * gibibyte);
    const auto rest = offsets.allocate(gibibyte);
    EXPECT(large && rest && large->offset + rest->offset >= gibibyte);
    offsets.retire(*rest, 1);
    EXPECT(offsets.allocate(1).error() == errc::out_of_memory);
    offsets.reclaim(1);
    offsets.free(*large);

    heap_cache cache{offsets};
    frame_arena arena{cache};
    const auto first = arena.allocate(100, 1);
    const auto second = arena.allocate(8, 256);
    EXPECT(first && second && second->offset % 256 == 0 && second->offset != first->offset);
    arena.end_frame(2);
    std::printf("offsets %llu %llu\n", static_cast<unsigned long long>(large->offset),
                static_cast<unsigned long long>(rest->offset));
}

struct draw {
    region vertices;
    int expected = 0;
};

struct checking_gpu : host_backend {
    ticket signalled = 0;
    int draws = 0;

    void operator()(const draw& command) {
        EXPECT(is_filled(command.vertices, command.expected));
        ++draws;
    }
    void signal(ticket point) { signalled = point; }
    static void wait(ticket /*point*/) {}
    [[nodiscard]] ticket completed() const { return signalled; }
    [[nodiscard]] static bool needs_flush() { return false; }
    static void flush(const region& /*written*/) {}
};

void locks_never_disturb_a_draw() {
    using queue = stream::gpu_queue<checking_gpu, draw>;
    checking_gpu gpu;
    queue commands{gpu};
    std::thread consumer{[&] { commands.serve(); }};
    if (auto vertices = stream::dynamic_buffer<queue>::create(commands, 4096)) {
        for (int i = 0; i < 2000; ++i) {
            std::memset(vertices->lock(0, 512, {.discard = i % 3 == 0})->data(), i % 256, 512);
            vertices->unlock();
            commands.push(draw{*vertices->read(0, 512), i % 256});
            if (i % 50 == 0) {
                commands.end_frame();
            }
        }
    }
    commands.close();
    consumer.join();
    EXPECT(gpu.draws == 2000);
}

} // namespace

void conform() {
    threads_share_a_heap();
    offsets_pass_32_bits();
    locks_never_disturb_a_draw();
}
