// One thread's fast way into a heap.
#pragma once

#include <spanheap/core/extremes.hpp>
#include <spanheap/heap/basic_heap.hpp>

#include <atomic>
#include <cstdint>
#include <utility>

namespace spanheap::inline SPANHEAP_ABI {

/// Keeps a few free slices of each size up to 1 MiB, so that most calls touch nothing shared. One thread at a
/// time may use it, and it must not outlive its heap. Each call does what the heap's call of that name does.
template <class Sync>
class basic_heap_cache {
    using block = detail::block;

public:
    explicit basic_heap_cache(basic_heap<Sync>& heap) : heap_(heap), lane_(heap.lanes_.lease_any()) {
        if (lane_) {
            heap_.cache_count_.fetch_add(1, std::memory_order_relaxed);
            // What `heap::retire` left in this lane must not wait on this cache.
            lane_->retiring.publish(heap_.timeline_);
        }
    }

    basic_heap_cache(basic_heap_cache&&) noexcept = default;

    /// Flushes it.
    ~basic_heap_cache() {
        if (lane_) {
            flush();
            heap_.cache_count_.fetch_sub(1, std::memory_order_relaxed);
        }
    }

    /// False if it can only be destroyed: it was moved from, or a policy had no memory for it.
    [[nodiscard]] explicit operator bool() const noexcept { return static_cast<bool>(lane_); }

    /// The heap that it serves.
    [[nodiscard]] basic_heap<Sync>& heap() const noexcept { return heap_; }

    /// Before it fails for lack of memory, it gives back all that it holds and tries again.
    SPANHEAP_INLINE result<slice> allocate(std::uint64_t size, std::uint64_t alignment = 1) {
        const std::uint64_t mask = alignment - 1;
        const std::uint64_t last = (size - 1) | mask;
        const bool simple =
            last < detail::largest_class_size && mask < detail::page_size && (alignment & mask) == 0;
        if (block taken; simple && lane_->cached.try_pop(detail::class_reaching(last), taken)) [[likely]] {
            return heap_.issue(taken, taken.offset(), size);
        }
        const auto found = find(size, alignment);
        if (!found) {
            return found.error();
        }
        return heap_.issue(*found, detail::align_up(found->offset(), alignment), size);
    }

    /// The slice stays in this cache if there is room.
    SPANHEAP_INLINE void free(slice_id id) { keep(heap_.ledger_.redeem(id)); }

    /// Slices reach the heap in batches, or at `flush`.
    bool retire(slice_id id, ticket until) { return heap_.retire_on(*lane_, id, until, keeper()); }

    /// The slices that come back go into this cache, so it pays to call this on the thread that allocates:
    /// `cache.reclaim(heap.completed())`, if another thread watches the fences and calls `heap.complete`.
    void reclaim(ticket completed) {
        heap_.complete(completed);
        heap_.sweep_idle_lanes(keeper());
        reclaim_own();
        heap_.timeline_.sweep(heap_.reclaimed_on(*lane_, keeper()));
    }

    /// Hands everything, free or retired, to the heap. Call it before the thread goes idle, or before a trim.
    void flush() {
        reclaim_own();
        lane_->retiring.publish(heap_.timeline_);
        release_free_blocks();
    }

private:
    /// So many overflows with no miss between them mark a thread that frees what others allocate.
    static constexpr std::uint64_t overflows_of_a_consumer = 256;
    static constexpr std::uint64_t misses_per_review = 256;

    SPANHEAP_INLINE void keep(block freed) {
        if (!lane_->cached.try_push(freed)) [[unlikely]] {
            overflow(freed);
        }
    }

    auto keeper() {
        return [this](block freed) { keep(freed); };
    }

    void reclaim_own() { lane_->retiring.sweep(heap_.timeline_, heap_.reclaimed_on(*lane_, keeper())); }

    void send_parcel() {
        if (lane_->outgoing != nullptr) {
            heap_.depot_.send(*std::exchange(lane_->outgoing, nullptr));
        }
    }

    void release_free_blocks() {
        send_parcel();
        heap_.drain_depot();
        lane_->cached.flush(heap_.pool_);
    }

    [[nodiscard]] std::uint32_t cache_count() const {
        return heap_.cache_count_.load(std::memory_order_relaxed);
    }

    [[nodiscard]] std::uint64_t ceiling() const {
        return detail::cache_ceiling(heap_.pool_.used(), cache_count(), heap_.growth_.budget());
    }

    SPANHEAP_NOINLINE void overflow(block freed) {
        if (freed.kind() >= detail::class_count || (lane_->outgoing == nullptr && !start_parcel())) {
            spill(freed);
        } else if (!lane_->outgoing->add(freed, lane_->outgoing_limit)) {
            send_parcel();
        }
    }

    SPANHEAP_NOINLINE void spill(block freed) {
        lane_->cached.spill(freed, ++lane_->overflows > overflows_of_a_consumer, ceiling(), heap_.pool_);
    }

    bool start_parcel() {
        if (lane_->overflows > overflows_of_a_consumer && cache_count() > 1) {
            lane_->outgoing = heap_.depot_.borrow();
            lane_->outgoing_limit = ceiling() / 8;
        }
        return lane_->outgoing != nullptr;
    }

    /// Looks for a block among those that are free but not yet in the pool.
    bool find_recycled(unsigned kind, block& taken) {
        if (lane_->cached.try_pop(kind, taken)) {
            return true;
        }
        lane_->overflows = 0;
        send_parcel();
        return (heap_.depot_.receive(keeper()) && lane_->cached.try_pop(kind, taken)) ||
               lane_->cached.try_pop_larger(kind, taken);
    }

    void adapt_to_miss(unsigned kind) {
        if (++lane_->misses % misses_per_review == 0) {
            lane_->cached.review(heap_.pool_);
            lane_->watch.age(heap_.pool_.used());
        }
        if (lane_->watch.alarmed(heap_.pool_.used())) {
            shed();
        }
        if (kind < detail::class_count) {
            // Some way below the ceiling, which moves with the bytes in use.
            lane_->cached.deepen(kind, ceiling() / 8 * 7);
        }
    }

    /// Gives back what takes the heap past its peak, down to this cache's share of the slack.
    SPANHEAP_NOINLINE void shed() {
        auto& pool = heap_.pool_;
        std::uint64_t needed = pool.used();
        heap_.lanes_.for_each([&](const auto& each) { needed -= min_of(needed, each.cached.held_bytes()); });
        const std::uint64_t share = lane_->watch.measure(needed, cache_count()) / cache_count();
        while (pool.used() > lane_->watch.limit() && lane_->cached.held_bytes() > share) {
            lane_->cached.make_shallower(pool);
        }
        lane_->watch.rearm(pool.used());
    }

    SPANHEAP_NOINLINE result<block> find(std::uint64_t size, std::uint64_t alignment) {
        const auto wanted = detail::request::check(size, alignment);
        if (!wanted) {
            return wanted.error();
        }
        reclaim_own();
        block taken;
        if (find_recycled(wanted->kind, taken)) {
            return taken;
        }
        adapt_to_miss(wanted->kind);
        const auto take = [&] { return lane_->cached.take(*wanted, taken, heap_.pool_); };
        const auto give_back = [&](detail::effort effort) {
            reclaim(0);
            if (effort == detail::effort::utmost) {
                release_free_blocks();
            }
        };
        if (const auto found = heap_.growth_.provide(size, detail::attempt::decisive, take, give_back);
            !found) {
            return found.error();
        }
        return taken;
    }

    basic_heap<Sync>& heap_;
    typename detail::lane_list<Sync>::lease lane_;
};

/// A cache of a `heap`.
using heap_cache = basic_heap_cache<std_sync>;

} // namespace spanheap
