// The workloads on spanheap.
#include "heap/harness.hpp"

#include <spanheap/heap/heap.hpp>

#include <cstdint>
#include <cstdlib>

namespace heap_bench {
namespace {

struct cached_heap {
    using handle = spanheap::slice_id;

    spanheap::heap heap{spanheap::heap_options::fixed(chunk_size)};

    struct client {
        explicit client(cached_heap& allocator) : cache(allocator.heap) {}

        SPANHEAP_INLINE allocation<handle> allocate(std::uint32_t size) {
            const auto made = cache.allocate(size, alignment);
            if (!made) {
                std::abort();
            }
            return {made->id, made->offset};
        }

        SPANHEAP_INLINE void free(handle id) { cache.free(id); }
        static std::uint64_t key(handle id) { return id.block.bits(); }

        spanheap::heap_cache cache;
    };
};

struct arena_heap : cached_heap {
    struct client {
        explicit client(arena_heap& allocator) : cache(allocator.heap) {}

        SPANHEAP_INLINE std::uint64_t allocate(std::uint32_t size) {
            const auto made = arena.allocate(size, alignment);
            if (!made) {
                std::abort();
            }
            return made->offset;
        }

        void next_frame() {
            arena.end_frame(++frame);
            cache.reclaim(frame - 2);
        }

        spanheap::heap_cache cache;
        spanheap::frame_arena arena{cache};
        spanheap::ticket frame = 2;
    };
};

[[maybe_unused]] const bool registered = register_workloads<cached_heap, cached_heap, arena_heap>("spanheap");

} // namespace
} // namespace heap_bench
