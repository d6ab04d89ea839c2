// Runs the real heap under the Relacy model checker, which varies the schedule and what each load may see.
// Then weakens memory orders one at a time, and fails unless the checker notices. The one optional argument
// is the number of schedules for each scenario.
#include <spanheap/heap/heap.hpp>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <optional>
#include <sstream>

// clang-format off
#include "heap/relacy_sync.hpp"
// clang-format on

// Relacy replaces new and delete, but predates the form that takes a size.
void operator delete(void* memory, std::size_t /*size*/) noexcept {
    operator delete(memory);
}

namespace spanheap::test {
namespace {

constexpr std::uint64_t page = 4096;
using checked_heap = basic_heap<relacy_sync>;
using checked_cache = basic_heap_cache<relacy_sync>;

/// Two chunks at most, as variables that the checker watches: one for each 2 KiB. An overlap, a use that is
/// not ordered after the last owner's, and a use of a destroyed chunk all show as races or failed assertions.
struct watched_memory {
    static constexpr bool mapped = false;
    static constexpr std::uint64_t cell = 2048;

    struct chunk {
        relacy_sync::plain<bool> exists;
        std::array<relacy_sync::plain<int>, 384> cells;
    };
    std::array<chunk, 2> chunks;
    bool served = false;

    result<chunk_memory> create(std::uint64_t /*size*/) {
        const std::size_t index = chunks[0].exists ? 1 : 0;
        chunks[index].exists = true;
        return chunk_memory{.buffer = index};
    }

    void destroy(chunk_memory memory) {
        chunks[memory.buffer].exists = false;
        for (auto& each : chunks[memory.buffer].cells) {
            each = 0;
        }
    }

    [[nodiscard]] bool usable_here() const { return !served || rl::thread_index() == 0; }

    void write(const region& owned) {
        RL_ASSERT(chunks[owned.buffer].exists);
        for (std::uint64_t at = owned.offset; at < owned.offset + owned.size; at += cell) {
            chunks[owned.buffer].cells.at(at / cell) = 1;
        }
    }
};

/// A heap that must be consistent at the end, and must have lost nothing.
template <class Derived, int Threads>
struct scenario : rl::test_suite<Derived, Threads> {
    watched_memory memory;
    std::unique_ptr<checked_heap> heap;

    // NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): each scenario would have to be its friend.
    explicit scenario(const heap_options& options) : heap(std::make_unique<checked_heap>(memory, options)) {}

    /// Gives a null slice on failure, which other threads' calls can cause in heaps this small.
    slice take(auto& allocator, std::uint64_t size) {
        const auto taken = allocator.allocate(size);
        if (taken) {
            memory.write(*taken);
        }
        return taken ? *taken : slice{};
    }

    void give(auto& allocator, const slice& owned) {
        if (owned.size != 0) {
            memory.write(owned);
        }
        allocator.free(owned);
    }

    void after() {
        memory.served = false;
        RL_ASSERT(heap->validate());
        heap->reclaim(100);
        heap->trim();
        RL_ASSERT(heap->statistics().committed == 0);
    }
};

struct refill_and_flush : scenario<refill_and_flush, 2> {
    refill_and_flush() : scenario(heap_options::fixed(4 * page)) {}

    void thread(unsigned /*index*/) {
        checked_cache cache{*heap};
        const slice first = take(cache, 2048);
        give(cache, take(cache, 2048));
        cache.flush();
        give(cache, first);
    }
};

/// The slab's page is wanted by its own class and by another.
struct slab_empties : scenario<slab_empties, 3> {
    slice last = take(*heap, 2048);

    slab_empties() : scenario(heap_options::fixed(3 * page)) {}

    void thread(unsigned index) {
        give(*heap, index == 0 ? last : take(*heap, 2048));
        give(*heap, take(*heap, index == 1 ? 6144 : 2048));
    }
};

/// Runs that cross words of the bitmap, in a heap with room for two of the three.
struct multi_page_claims : scenario<multi_page_claims, 3> {
    multi_page_claims() : scenario(heap_options::fixed(192 * page)) { give(*heap, take(*heap, page)); }

    void thread(unsigned index) { give(*heap, take(*heap, (64 + 8 * index) * page)); }
};

/// One thread frees pages while another finds the hint too high and lowers it. `validate` checks the hint.
struct hint_lowered_and_raised : scenario<hint_lowered_and_raised, 2> {
    std::array<slice, 2> halves{take(*heap, 16 * page), take(*heap, 16 * page)};

    hint_lowered_and_raised() : scenario(heap_options::fixed(32 * page)) {}

    void thread(unsigned index) {
        const slice extra = index == 0 ? slice{} : take(*heap, 16 * page);
        give(*heap, index == 0 ? halves[0] : extra);
    }

    void after() {
        RL_ASSERT(heap->validate());
        give(*heap, halves[1]);
        scenario::after();
    }
};

/// Thread 1 is the GPU: it uses both slices, and then completes their tickets.
struct retire_and_reclaim : scenario<retire_and_reclaim, 3> {
    std::array<slice, 2> slices{take(*heap, page), take(*heap, page)};

    retire_and_reclaim() : scenario(heap_options::fixed(2 * page)) {}

    void thread(unsigned index) {
        if (index == 0) {
            checked_cache{*heap}.retire(slices[0], 1);
            heap->retire(slices[1], 2);
        } else if (index == 1) {
            memory.write(slices[0]);
            heap->reclaim(1);
            memory.write(slices[1]);
            heap->complete(2);
        } else {
            checked_cache cache{*heap};
            cache.reclaim(0);
            give(cache, take(cache, page));
        }
    }
};

/// With growth allowed, no allocation may fail, whatever the trim does. Thread 2 wants a dedicated chunk.
struct trim_and_allocate : scenario<trim_and_allocate, 3> {
    trim_and_allocate()
        : scenario({.first_chunk_size = 72 * page, .max_chunk_size = 72 * page, .max_chunks = 2}) {
        give(*heap, take(*heap, page));
    }

    void thread(unsigned index) {
        if (index != 0) {
            const slice taken = take(*heap, index == 1 ? 2048 : 80 * page);
            RL_ASSERT(taken.size != 0 || index == 2);
            give(*heap, taken);
        }
        heap->trim();
    }
};

/// Thread 1 may still be searching the first chunk's metadata when a larger chunk takes its place.
struct chunk_replaced : scenario<chunk_replaced, 2> {
    std::array<slice, 2> kept;

    chunk_replaced() : scenario({.first_chunk_size = page, .max_chunks = 2}) {
        give(*heap, take(*heap, page));
    }

    void thread(unsigned index) {
        if (index == 0) {
            heap->trim();
        }
        kept[index] = take(*heap, index == 0 ? 3 * page : page);
    }

    void after() {
        RL_ASSERT(heap->validate());
        give(*heap, kept[0]);
        give(*heap, kept[1]);
        scenario::after();
    }
};

struct served_growth : scenario<served_growth, 2> {
    served_growth() : scenario({.first_chunk_size = page, .max_chunks = 2}) { memory.served = true; }

    void thread(unsigned index) {
        for (int round = 0; round < 3; ++round) {
            if (index == 0) {
                RL_ASSERT(heap->grow());
            } else {
                give(*heap, take(*heap, page));
            }
        }
    }

    void after() {
        RL_ASSERT(heap->statistics().chunks.size() <= 1);
        scenario::after();
    }
};

/// The depot alone: a cache must overflow hundreds of times before it sends a parcel.
struct parcels : rl::test_suite<parcels, 3> {
    std::unique_ptr<detail::depot<relacy_sync>> depot = std::make_unique<detail::depot<relacy_sync>>();
    std::array<relacy_sync::plain<int>, 3> owners;

    void receive(detail::block each) { owners[each.chunk()] = owners[each.chunk()] + 1; }

    void thread(unsigned index) {
        owners[index] = 1;
        auto& parcel = *depot->borrow();
        parcel.add({0, index, 0}, page);
        depot->send(parcel);
        depot->receive([&](detail::block each) { receive(each); });
    }

    void after() {
        depot->drain([&](detail::block each) { receive(each); });
        RL_ASSERT(owners[0] == 2 && owners[1] == 2 && owners[2] == 2);
    }
};

/// Prints a line, and returns whether the outcome is the expected one: a fault only if an order is weakened.
template <class Scenario>
bool check(const char* name, rl::iteration_t schedules, weakening change = {}) {
    weakened = change;
    rl::ostringstream log;
    rl::test_params run;
    run.iteration_count = schedules;
    run.execution_depth_limit = 100'000;
    run.output_stream = run.progress_stream = &log;
    const bool sound = rl::simulate<Scenario>(run);
    if (change.file.empty()) {
        std::printf("%s: %s\n", name, sound ? "sound" : log.str().c_str());
    } else {
        std::printf("%s, with each %s in %s relaxed: %s\n", name, std::string{change.operation}.c_str(),
                    std::string{change.file}.c_str(),
                    sound ? "NOT NOTICED" : rl::test_result_str(run.test_result));
    }
    return sound == change.file.empty();
}

} // namespace
} // namespace spanheap::test

int main(int argc, char** argv) {
    using namespace spanheap::test;
    const rl::iteration_t count = argc == 2 ? std::strtoull(argv[1], nullptr, 10) : 10'000;
    const rl::iteration_t until_found = 100'000;
    const std::array outcomes{
        check<refill_and_flush>("refill and flush", count),
        check<slab_empties>("a slab empties", count),
        check<multi_page_claims>("multi-page claims", count),
        check<hint_lowered_and_raised>("hints", count),
        check<retire_and_reclaim>("retire and reclaim", count),
        check<trim_and_allocate>("trim and allocate", count),
        check<chunk_replaced>("a chunk is replaced", count),
        check<served_growth>("served growth", count),
        check<parcels>("parcels", count),
        check<retire_and_reclaim>("retire and reclaim", until_found, {"lane.hpp", "store"}),
        check<slab_empties>("a slab empties", until_found, {"chunk_map.hpp", "compare_exchange"}),
        check<multi_page_claims>("multi-page claims", until_found, {"page_map.hpp", "fetch_or"}),
        check<hint_lowered_and_raised>("hints", until_found, {"hints.hpp", "load"}),
        check<retire_and_reclaim>("retire and reclaim", until_found, {"stack.hpp", "compare_exchange"}),
        check<retire_and_reclaim>("retire and reclaim", until_found, {"retirement.hpp", "load"}),
        check<trim_and_allocate>("trim and allocate", until_found, {"pool.hpp", "store"}),
        check<parcels>("parcels", until_found, {"depot.hpp", "fetch_or"}),
    };
    return std::ranges::count(outcomes, false) == 0 ? 0 : 1;
}
