// The heap that threads share.
#pragma once

#include <spanheap/core/result.hpp>
#include <spanheap/heap/backend.hpp>
#include <spanheap/heap/detail/census.hpp>
#include <spanheap/heap/detail/depot.hpp>
#include <spanheap/heap/detail/growth.hpp>
#include <spanheap/heap/detail/lane.hpp>
#include <spanheap/heap/detail/ledger.hpp>
#include <spanheap/heap/detail/pool.hpp>
#include <spanheap/heap/options.hpp>
#include <spanheap/heap/slice.hpp>
#include <spanheap/heap/statistics.hpp>
#include <spanheap/heap/sync.hpp>

#include <atomic>
#include <concepts>
#include <cstdint>

namespace spanheap::inline SPANHEAP_ABI {

template <class Sync>
class basic_heap_cache;
template <class Sync>
class basic_frame_arena;

/// Hands out slices of a backend's chunks, and takes them back at once or behind a ticket.
///
/// Any thread may make any call, unless the call says otherwise. Calls are lock-free, except where they make
/// or destroy a chunk. For speed, give each busy thread a `heap_cache`. Slices may go back through any cache
/// of their heap, or through the heap itself.
template <class Sync>
class basic_heap {
public:
    /// An allocator of offsets: no memory stands behind its slices.
    explicit basic_heap(const heap_options& options = {}) : basic_heap(detail::backend_ref{}, options) {}

    /// The backend must outlive the heap, and is not called until a chunk is needed. Destroying the heap
    /// destroys its chunks, retired slices included: do it where the backend is usable, once the GPU is idle.
    template <chunk_backend Backend>
    explicit basic_heap(Backend& backend, const heap_options& options = {})
        : basic_heap(detail::backend_ref::to(backend), options) {}

    /// A slice whose offset is a multiple of `alignment`, which may be any positive number.
    /// Fails with `invalid_size`, `invalid_alignment`, `out_of_memory`, the backend's error, or
    /// `growth_pending`: try again once the backend's thread has called `grow()`.
    result<slice> allocate(std::uint64_t size, std::uint64_t alignment = 1) {
        return allocate(size, alignment, detail::attempt::decisive);
    }

    /// Gives back a slice that the GPU is not using.
    void free(slice_id id) { pool_.release(ledger_.redeem(id)); }

    /// Gives back a slice that the GPU may use until `until` completes. Tickets may come in any order.
    /// It returns false, and the slice stays live, only under a policy that can fail to allocate.
    bool retire(slice_id id, ticket until) {
        const auto borrowed = lanes_.lease_any();
        return borrowed && retire_on(*borrowed, id, until, releaser());
    }

    /// Reports that every ticket up to `completed` is complete, and leaves the freeing to a later
    /// `reclaim`, or to an allocation that would otherwise grow the heap.
    void complete(ticket completed) { timeline_.advance(completed); }

    /// Reports that every ticket up to `completed` is complete, and frees the slices that waited for them.
    /// A cache may hold back its last few (under 128 slices and 8 MiB), and frees those itself.
    void reclaim(ticket completed) {
        complete(completed);
        sweep_idle_lanes(releaser());
        if (timeline_.has_waiting()) {
            if (const auto borrowed = lanes_.lease_any()) {
                timeline_.sweep(reclaimed_on(*borrowed, releaser()));
            }
        }
    }

    /// The highest ticket reported so far. Wait-free.
    [[nodiscard]] ticket completed() const { return timeline_.completed(); }

    /// Whether a caller has met `growth_pending` since the heap last grew or failed to, or less than
    /// `low_water` is free. Wait-free.
    [[nodiscard]] bool growth_wanted() const { return growth_.wanted(); }

    /// Makes the chunks that `growth_wanted()` asks for, if any. Call it where the backend is usable. If it
    /// fails, the waiting caller's next attempt gets the same error in place of `growth_pending`.
    /// Takes a lock.
    result<void> grow() { return growth_.serve(); }

    /// Destroys empty chunks while `keep` bytes, or `low_water`, stay free, and returns the bytes released.
    /// A cached slice keeps its chunk. Call it where the backend is usable. Takes a lock.
    std::uint64_t trim(std::uint64_t keep = 0) {
        drain_depot();
        return growth_.trim(keep);
    }

    /// Walks the metadata, so it is for reports and not for every frame.
    /// Exact if no other thread is in a call.
    [[nodiscard]] heap_statistics statistics() const {
        heap_statistics all;
        static_cast<heap_totals&>(all) =
            statistics([&](const chunk_statistics& chunk) { all.chunks.push_back(chunk); });
        return all;
    }

    /// The same without allocating: it calls `visit` with the statistics of each chunk.
    [[nodiscard]] heap_totals statistics(std::invocable<const chunk_statistics&> auto&& visit) const {
        return detail::census{pool_, lanes_, depot_, visit}.totals();
    }

    /// Whether the metadata is consistent. No other thread may be in a call.
    [[nodiscard]] bool validate() const {
        bool sound = true;
        const detail::census count{pool_, lanes_, depot_, [&](const chunk_statistics& chunk) {
                                       sound = sound && (chunk.dedicated ||
                                                         pool_.entries()[chunk.chunk].map.load()->valid());
                                   }};
        return sound && count.adds_up() && count.page_bytes == pool_.used();
    }

    /// False if it can hold no chunk: `max_chunks` is 0, or a policy had no memory for the table.
    [[nodiscard]] explicit operator bool() const noexcept { return pool_.table_size() != 0; }

private:
    friend class basic_heap_cache<Sync>;
    friend class basic_frame_arena<Sync>;
    using lane = detail::lane<Sync>;

    basic_heap(detail::backend_ref backend, const heap_options& options)
        : pool_(options), growth_(pool_, backend, options) {}

    result<slice> allocate(std::uint64_t size, std::uint64_t alignment, detail::attempt kind) {
        const auto wanted = detail::request::check(size, alignment);
        if (!wanted) {
            return wanted.error();
        }
        detail::block taken;
        const auto take = [&] { return pool_.take(*wanted, {&taken, 1}) != 0; };
        const auto give_back = [&](detail::effort) {
            reclaim(0);
            drain_depot();
        };
        if (const auto found = growth_.provide(size, kind, take, give_back); !found) {
            return found.error();
        }
        return issue(taken, detail::align_up(taken.offset(), alignment), size);
    }

    SPANHEAP_INLINE slice issue(detail::block taken, std::uint64_t offset, std::uint64_t size) {
        return {pool_.locate(taken, offset, size), ledger_.issue(taken)};
    }

    auto releaser() {
        return [this](detail::block freed) { pool_.release(freed); };
    }

    void drain_depot() { depot_.drain(releaser()); }

    bool retire_on(lane& held, slice_id id, ticket until, auto&& free) {
        if (!held.retiring.reserve()) [[unlikely]] {
            return false;
        }
        const detail::block retired = ledger_.redeem(id);
        if (!retired) {
            return true;
        }
        const std::uint64_t size = pool_.size_of(retired);
        held.retired_bytes[retired.kind()].add(size);
        held.retiring.add(retired, size, until);
        held.retiring.sweep(timeline_, reclaimed_on(held, free));
        if (held.retiring.holds(min_of(std::uint64_t{8} << 20, growth_.budget() / 16))) {
            held.retiring.publish(timeline_);
        }
        return true;
    }

    void sweep_idle_lanes(auto&& free) {
        lanes_.for_each([&](lane& each) {
            if (const auto idle = lanes_.try_lease(each)) {
                each.retiring.sweep(timeline_, reclaimed_on(each, free));
            }
        });
    }

    /// Wraps `free` so that the blocks it gets stop counting as retired.
    auto reclaimed_on(lane& held, auto free) {
        return [this, &held, free](detail::block freed) {
            held.retired_bytes[freed.kind()].subtract(pool_.size_of(freed));
            free(freed);
        };
    }

    detail::pool<Sync> pool_;
    detail::timeline<Sync> timeline_;
    detail::depot<Sync> depot_;
    detail::growth<Sync> growth_;
    detail::lane_list<Sync> lanes_;
    std::atomic<std::uint32_t> cache_count_{0}; ///< Steers policy only.
    [[no_unique_address]] detail::ledger<Sync> ledger_;
};

/// The heap, on the standard library's threads and memory.
using heap = basic_heap<std_sync>;

} // namespace spanheap
