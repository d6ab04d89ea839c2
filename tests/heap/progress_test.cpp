// What lock-free means here: a stopped thread holds up nobody, and a warm heap calls no allocator.
#include "heap/support.hpp"

#include <atomic>
#include <cstdlib>
#include <new>
#include <thread>

namespace {

std::atomic<std::size_t> system_allocations{0};

void* counted(void* memory) {
    ++system_allocations;
    return memory != nullptr ? memory : throw std::bad_alloc{};
}

} // namespace

// Out of line, so that no compiler pairs one of these with the standard one's counterpart.
SPANHEAP_NOINLINE void* operator new(std::size_t size) {
    return counted(std::malloc(size));
}
SPANHEAP_NOINLINE void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
    return std::malloc(size);
}
SPANHEAP_NOINLINE void operator delete(void* memory) noexcept {
    std::free(memory);
}
SPANHEAP_NOINLINE void operator delete(void* memory, std::size_t) noexcept {
    std::free(memory);
}

namespace spanheap::test {
namespace {

/// Calls `at_step` before each atomic operation of a thread that has set it.
thread_local std::function<void()> at_step;

/// Reads of plain shared pointers, which link the batches of retired slices.
thread_local unsigned links_followed = 0;

struct stepping_sync : std_sync {
    template <class T>
    struct plain {
        T value;

        void operator=(const T& other) { value = other; }
        operator T() const {
            links_followed += std::is_pointer_v<T> ? 1 : 0;
            return value;
        }
    };

    template <class T>
    class atomic {
    public:
        T load(auto... order) const { return step().load(order...); }
        void store(T value, auto... order) { step().store(value, order...); }
        T exchange(T value, auto... order) { return step().exchange(value, order...); }
        T fetch_add(T value, auto... order) { return step().fetch_add(value, order...); }
        T fetch_and(T value, auto... order) { return step().fetch_and(value, order...); }
        T fetch_or(T value, auto... order) { return step().fetch_or(value, order...); }
        bool compare_exchange_weak(T& seen, T value, auto... order) {
            return compare_exchange_strong(seen, value, order...);
        }
        bool compare_exchange_strong(T& seen, T value, auto... order) {
            return step().compare_exchange_strong(seen, value, order...);
        }

    private:
        std::atomic<T>& step() const {
            if (at_step) {
                at_step();
            }
            return value_;
        }

        mutable std::atomic<T> value_;
    };
};

using stepping_heap = basic_heap<stepping_sync>;
using stepping_cache = basic_heap_cache<stepping_sync>;

/// A heap of two chunks with a little of everything in it.
struct scene {
    fake_backend backend;
    stepping_heap heap{backend, {.first_chunk_size = 8 * mib, .max_chunk_size = 8 * mib}};
    stepping_cache cache{heap};
    std::vector<slice> small = fill(cache, 400, 1000);
    slice lone = must(heap, 3000);
    slice large = must(heap, mib + 1);
    slice made;

    scene() {
        heap.free(must(heap, 8 * mib));
        heap.free(std::exchange(small[0], {}));
        cache.retire(std::exchange(small[1], {}), 1);
        heap.retire(std::exchange(small[2], {}), 1);
        heap.retire(must(heap, 50'000), 2);
        cache.flush();
    }
};

/// Every kind of call, none of which needs a new chunk. Returns the slices that it keeps.
std::vector<slice> other_threads_work(stepping_heap& heap) {
    std::vector<slice> kept;
    stepping_cache cache{heap};
    for (const std::uint64_t size : {1000U, 3000U, 50'000U, 1'100'000U}) {
        cache.free(must(heap, size));
        heap.free(must(cache, size, 12));
        heap.retire(must(cache, size), 1);
        kept.push_back(must(cache, size));
        cache.reclaim(1);
    }
    heap.reclaim(2);
    return kept;
}

/// Parks this thread at one step of `operation` until another has done its work. A lock or a spin-wait on
/// this thread would hang the test. Returns false if the operation has no such step.
bool park_at(unsigned step, void (*operation)(scene&)) {
    scene state;
    const stepping_cache bystander{state.heap};
    std::vector<slice> slices;
    at_step = [&, steps = 0U]() mutable {
        if (steps++ == step) {
            std::jthread{[&] { slices = other_threads_work(state.heap); }};
        }
    };
    operation(state);
    at_step = nullptr;
    const bool parked = !slices.empty();

    slices.insert(slices.end(), state.small.begin(), state.small.end());
    slices.insert(slices.end(), {state.lone, state.large, state.made});
    occupancy model;
    REQUIRE(
        std::ranges::all_of(slices, [&](const slice& each) { return each.size == 0 || model.add(each); }));
    REQUIRE(state.heap.validate());
    free_all(state.heap, slices);
    state.cache.reclaim(3);
    state.cache.flush();
    state.heap.trim();
    REQUIRE(state.backend.sizes.empty());
    return parked;
}

TEST_CASE("A thread that stops at any step of any call blocks no other") {
    const auto [name, operation] = GENERATE(table<const char*, void (*)(scene&)>({
        {"take slots", [](scene& s) { s.made = must(s.cache, 1000); }},
        {"start a slab", [](scene& s) { s.made = must(s.cache, 200); }},
        {"claim pages", [](scene& s) { s.made = must(s.heap, 600'000, 65536); }},
        {"free a slot", [](scene& s) { s.heap.free(std::exchange(s.small[200], {})); }},
        {"dissolve a slab", [](scene& s) { s.heap.free(std::exchange(s.lone, {})); }},
        {"free pages", [](scene& s) { s.cache.free(std::exchange(s.large, {})); }},
        {"overflow", [](scene& s) { free_all(s.cache, std::exchange(s.small, {})); }},
        {"retire", [](scene& s) { s.heap.retire(std::exchange(s.large, {}), 3); }},
        {"reclaim", [](scene& s) { s.heap.reclaim(2); }},
        {"reclaim into a cache", [](scene& s) { s.cache.reclaim(2); }},
        {"make a cache", [](scene& s) { stepping_cache{s.heap}.flush(); }},
        {"grow", [](scene& s) { s.made = must(s.heap, 9 * mib); }},
        {"trim", [](scene& s) { s.heap.trim(); }},
    }));
    unsigned step = 0;
    // Past the first steps the long operations only repeat themselves.
    for (bool more = true; more; step += step < 150 ? 1 : 17) {
        CAPTURE(name, step);
        more = park_at(step, operation);
    }
    CHECK(step > 2);
}

unsigned steps_of(auto&& operation) {
    unsigned steps = 0;
    at_step = [&] { ++steps; };
    operation();
    at_step = nullptr;
    return steps;
}

/// The steps of replacing 10,000 of the live slices, with no cache to hide them.
unsigned churn_steps(std::size_t live_count, std::uint64_t alignment) {
    stepping_heap heap;
    std::mt19937 random{6};
    std::vector<slice> live(live_count);
    const auto replace = [&](slice& each) {
        heap.free(each);
        each = must(heap, any_size(random, 64 * kib), alignment);
    };
    std::ranges::for_each(live, replace);
    const unsigned steps = steps_of([&] {
        for (int count = 0; count < 10'000; ++count) {
            replace(live[random() % live.size()]);
        }
    });
    free_all(heap, live);
    return steps;
}

TEST_CASE("The steps of a call do not grow with the number of live slices") {
    CHECK(churn_steps(1'000'000, 16) < 2 * churn_steps(10'000, 16));
    CHECK(churn_steps(30'000, 64 * kib) < 2 * churn_steps(1000, 64 * kib));
}

TEST_CASE("A large alignment costs a step or two for each aligned place") {
    stepping_heap heap{heap_options::fixed(4 * gib)};
    std::vector<slice> slices(1000);
    const unsigned steps =
        steps_of([&] { std::ranges::generate(slices, [&] { return must(heap, 100, 2 * mib); }); });
    CHECK(slices.back().offset == 999 * 2 * mib);
    CHECK(steps < 1000 * 1000);
    free_all(heap, slices);
}

TEST_CASE("A large request after 100,000 frees takes few steps") {
    stepping_heap heap{heap_options::fixed(32 * mib)};
    stepping_cache cache{heap};
    free_all(cache, fill(cache, 100'000, 256));
    slice large;
    // A few for each of the 64 words of the bitmap that it covers.
    CHECK(steps_of([&] { large = must(cache, 16 * mib); }) < 400);
    cache.free(large);
}

TEST_CASE("A reclaim does not visit the batches that are still in flight") {
    stepping_heap heap;
    for (ticket until = 1; until <= 100'000; ++until) {
        heap.retire(must(heap, 64), until);
    }
    heap.reclaim(1000);
    links_followed = 0;
    heap.reclaim(2000);
    CHECK(links_followed < 10);
    CHECK(heap.statistics().retired == 98'000 * 64);
}

/// Has memory for a number of allocations, and then none.
struct starving_sync : std_sync {
    static inline int rations = 0;
    static inline bool starved = false;

    static void* allocate(std::size_t size) {
        starved = rations-- <= 0 || starved;
        return rations < 0 ? nullptr : std_sync::allocate(size);
    }
};

/// Makes every kind of call that needs metadata. Each must either work, or fail and lose nothing.
void use_while_starving(basic_heap<starving_sync>& heap) {
    basic_heap_cache cache{heap};
    if (!cache) {
        return;
    }
    basic_frame_arena arena{cache};
    for (ticket frame = 1; frame < 300; ++frame) {
        if (const auto taken = cache.allocate(10'000); !taken) {
            REQUIRE(taken.error() == errc::out_of_memory);
        } else if (!(frame % 2 == 0 ? cache.retire(*taken, frame) : heap.retire(*taken, frame))) {
            cache.free(*taken);
        }
        static_cast<void>(arena.allocate(20'000));
        arena.end_frame(frame);
    }
    starving_sync::rations = 100; // For the arena to retire what it still holds.
}

TEST_CASE("Memory for metadata may run out at any allocation") {
    for (int rations = 0; rations == 0 || std::exchange(starving_sync::starved, false); ++rations) {
        starving_sync::rations = rations;
        basic_heap<starving_sync> heap;
        use_while_starving(heap);
        heap.reclaim(300);
        REQUIRE(heap.validate());
        const heap_statistics end = heap.statistics();
        REQUIRE(end.available == end.committed);
    }
}

#if !SPANHEAP_CHECKED // Checked mode allocates for its ledger.
TEST_CASE("A warm heap never calls the system allocator") {
    heap shared{heap_options::fixed(gib)};
    heap_cache cache{shared};
    frame_arena arena{cache};
    std::size_t when_warm = 0;
    for (ticket frame = 3; frame < 100; ++frame) {
        when_warm = frame == 20 ? system_allocations.load() : when_warm;
        std::mt19937 random{5};
        for (int count = 0; count < 300; ++count) {
            cache.retire(must(cache, any_size(random, 2 * mib)), frame);
            shared.retire(must(shared, any_size(random, 64 * kib), 12), frame);
            cache.free(must(cache, any_size(random, mib)));
            static_cast<void>(arena.allocate(any_size(random, 64 * kib)));
        }
        arena.end_frame(frame);
        frame % 2 == 0 ? cache.reclaim(frame - 2) : shared.reclaim(frame - 2);
    }
    const std::size_t at_end = system_allocations;
    CHECK(at_end == when_warm);
}
#endif

} // namespace
} // namespace spanheap::test
