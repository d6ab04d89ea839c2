// One thread's fast way into a heap.
#pragma once

#include <spanheap/heap/basic_heap.hpp>

#include <cstdint>

namespace spanheap {

/// Keeps a few free slices of each size up to 1 MiB, so that most calls touch nothing shared. One thread at a
/// time may use it, and it must not outlive its heap. Each call does what the heap's call of that name does.
template <class Sync>
class basic_heap_cache {
public:
    explicit basic_heap_cache(basic_heap<Sync>& heap) : heap_(heap), lane_(heap.lanes_.lease_any()) {}
    basic_heap_cache(basic_heap_cache&&) noexcept = default;

    ~basic_heap_cache() {
        if (lane_) {
            flush();
        }
    }

    [[nodiscard]] basic_heap<Sync>& heap() const noexcept { return heap_; }

    /// Before it fails for lack of memory, it gives back all that it holds and tries again.
    SPANHEAP_INLINE result<slice> allocate(std::uint64_t size, std::uint64_t alignment = 1) {
        const std::uint64_t mask = alignment - 1;
        const std::uint64_t last = (size - 1) | mask;
        const bool simple =
            last < detail::largest_class_size && mask < detail::page_size && (alignment & mask) == 0;
        detail::block taken;
        if (simple && lane_->cached.try_pop(detail::class_reaching(last), taken)) [[likely]] {
            return heap_.issue(taken, taken.offset(), size);
        }
        const auto found = find(size, alignment);
        if (!found) {
            return found.error();
        }
        return heap_.issue(*found, detail::align_up(found->offset(), alignment), size);
    }

    SPANHEAP_INLINE void free(slice_id id) { lane_->cached.push(heap_.ledger_.redeem(id), heap_.pool_); }

    void retire(slice_id id, ticket until) { heap_.retire_on(*lane_, id, until, keeper()); }

    /// The slices that come back go into this cache, so it pays to call this on the thread that allocates:
    /// `cache.reclaim(heap.completed())`, if another thread watches the fences and calls `heap.complete`.
    void reclaim(ticket completed) {
        heap_.complete(completed);
        heap_.sweep_idle_lanes(keeper());
        const auto free = heap_.reclaimed_on(*lane_, keeper());
        lane_->retiring.sweep(heap_.timeline_, free);
        heap_.timeline_.sweep(free);
    }

    /// Hands everything, free or retired, to the heap. Call it before the thread goes idle, or before a trim.
    void flush() {
        lane_->retiring.sweep(heap_.timeline_, heap_.reclaimed_on(*lane_, keeper()));
        lane_->retiring.publish(heap_.timeline_);
        lane_->cached.flush(heap_.pool_);
    }

private:
    auto keeper() {
        return [this](detail::block freed) { lane_->cached.push(freed, heap_.pool_); };
    }

    SPANHEAP_NOINLINE result<detail::block> find(std::uint64_t size, std::uint64_t alignment) {
        const auto wanted = detail::request::check(size, alignment);
        if (!wanted) {
            return wanted.error();
        }
        lane_->retiring.sweep(heap_.timeline_, heap_.reclaimed_on(*lane_, keeper()));
        detail::block taken;
        if (lane_->cached.try_pop(wanted->kind, taken)) {
            return taken;
        }
        const auto take = [&] { return lane_->cached.refill(*wanted, taken, heap_.pool_); };
        const auto give_back = [&] {
            reclaim(0);
            lane_->cached.flush(heap_.pool_);
        };
        if (const auto found = heap_.provide(size, take, give_back); !found) {
            return found.error();
        }
        return taken;
    }

    basic_heap<Sync>& heap_;
    typename detail::lane_list<Sync>::lease lane_;
};

using heap_cache = basic_heap_cache<std_sync>;

} // namespace spanheap
