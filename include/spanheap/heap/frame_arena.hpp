// Memory that lasts for one frame.
#pragma once

#include <spanheap/core/bits.hpp>
#include <spanheap/core/extremes.hpp>
#include <spanheap/heap/cache.hpp>

#include <algorithm>
#include <cstdint>
#include <utility>

namespace spanheap::inline SPANHEAP_ABI {

/// Bumps a pointer through large slices, and retires them together. Its regions are never freed one by one,
/// so keep anything that outlives the frame in the heap. It belongs to its cache's thread.
template <class Sync>
class basic_frame_arena {
public:
    explicit basic_frame_arena(basic_heap_cache<Sync>& cache) : cache_(cache) {}
    basic_frame_arena(const basic_frame_arena&) = delete;
    basic_frame_arena& operator=(const basic_frame_arena&) = delete;

    /// Retires what is left with the last ticket. If the GPU may use the open frame, call `end_frame` first.
    ~basic_frame_arena() {
        end_frame(last_ticket_);
        cache_.retire(open_, last_ticket_);
    }

    /// A region that lasts until its frame's ticket completes. Fails as `heap::allocate` does.
    SPANHEAP_INLINE result<region> allocate(std::uint64_t size, std::uint64_t alignment = 1) {
        if (((size - 1) | (alignment - 1)) < max_request) [[likely]] {
            const std::uint64_t offset = detail::align_up(next_, alignment);
            if (offset + size <= end_) [[likely]] {
                next_ = offset + size;
                return region_at(offset, size);
            }
        }
        return allocate_elsewhere(size, alignment);
    }

    /// Retires all that was allocated since the last call. A part-used slice goes on to serve the next frame.
    void end_frame(ticket until) {
        last_ticket_ = max_of(last_ticket_, until);
        // What a policy has no memory to retire stays, and goes with a later frame.
        while (held_count_ != 0 && cache_.retire(held_[held_count_ - 1], last_ticket_)) {
            --held_count_;
        }
        demand_ = max_of(std::exchange(frame_bytes_, 0), demand_ - demand_ / 64);
    }

private:
    // A step is a slice that regions share.
    static constexpr std::uint64_t smallest_step = 16 << 10;
    static constexpr std::uint64_t largest_step = 4 << 20;

    [[nodiscard]] region region_at(std::uint64_t offset, std::uint64_t size) const noexcept {
        return {.data = open_.data == nullptr ? nullptr
                                              : open_.data + static_cast<std::size_t>(offset - open_.offset),
                .buffer = open_.buffer,
                .offset = offset,
                .size = size,
                .chunk = open_.chunk};
    }

    bool hold_more() {
        detail::owned_array<Sync, slice_id> longer(2 * held_count_ + 16);
        if (!longer) {
            return false;
        }
        std::copy(held_.begin(), held_.end(), longer.begin());
        held_ = std::move(longer);
        return true;
    }

    SPANHEAP_NOINLINE result<region> allocate_elsewhere(std::uint64_t size, std::uint64_t alignment) {
        if (held_count_ == held_.size() && !hold_more()) { // Now, so that a failure loses no slice.
            return errc::out_of_memory;
        }
        // Steps follow demand, and are powers of two so that one frame's holes fit the next.
        const std::uint64_t step =
            std::clamp(floor_power_of_two(max_of(frame_bytes_, demand_) / 16), smallest_step, largest_step);
        const bool shares = size != 0 && size <= step / 2;
        // The cache is the last resort: its bins would fill with sizes that the next frame does not want.
        auto taken = cache_.heap().allocate(shares ? step : size, alignment, detail::attempt::tentative);
        if (!taken) {
            taken = cache_.allocate(size, alignment);
        }
        if (!taken) {
            return taken.error();
        }
        frame_bytes_ += taken->size;
        region found = *taken;
        if (found.size == size) {
            held_[held_count_++] = taken->id;
        } else {
            held_[held_count_++] = std::exchange(open_, *taken).id;
            next_ = found.offset + size;
            end_ = found.offset + found.size;
            found.size = size;
        }
        return found;
    }

    std::uint64_t next_ = 0;
    std::uint64_t end_ = 0;
    slice open_;
    basic_heap_cache<Sync>& cache_;
    detail::owned_array<Sync, slice_id> held_;
    std::size_t held_count_ = 0;
    std::uint64_t frame_bytes_ = 0;
    std::uint64_t demand_ = 0; ///< The bytes of the largest recent frame.
    ticket last_ticket_ = 0;
};

/// An arena on a `heap_cache`.
using frame_arena = basic_frame_arena<std_sync>;

} // namespace spanheap
