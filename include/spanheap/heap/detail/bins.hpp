// The free blocks that one thread keeps for itself.
#pragma once

#include <spanheap/core/extremes.hpp>
#include <spanheap/heap/detail/block.hpp>
#include <spanheap/heap/detail/pool.hpp>
#include <spanheap/heap/detail/tally.hpp>

#include <array>
#include <cstdint>
#include <span>
#include <utility>

namespace spanheap::inline SPANHEAP_ABI::detail {

/// A short stack of free blocks for each size class. Capacities follow demand: each miss deepens its bin, as
/// long as all the bins together, if full, would stay under a ceiling.
template <class Sync>
class bins {
public:
    [[nodiscard]] std::uint32_t count(unsigned kind) const noexcept { return counts_[kind].get(); }

    /// Fails for the kinds outside the classes, as `try_push` does.
    SPANHEAP_INLINE bool try_pop(unsigned kind, block& out) noexcept {
        const std::uint32_t held = count(kind);
        if (held == 0) [[unlikely]] {
            return false;
        }
        out = blocks_[kind][held - 1];
        counts_[kind].set(held - 1);
        return true;
    }

    /// Takes a run of pages from the next class up, if that has some to spare.
    /// It wastes an eighth at most, and saves a visit to the pool now and another when that bin overflows.
    bool try_pop_larger(unsigned kind, block& out) noexcept {
        return kind >= slab_class_count && kind < class_count && count(kind + 1) > 2 &&
               try_pop(kind + 1, out);
    }

    SPANHEAP_INLINE bool try_push(block freed) noexcept {
        const unsigned kind = freed.kind();
        const std::uint32_t held = count(kind);
        if (held >= capacities_[kind]) [[unlikely]] {
            return false;
        }
        blocks_[kind][held] = freed;
        counts_[kind].set(held + 1);
        return true;
    }

    [[nodiscard]] std::uint64_t held_bytes() const noexcept {
        std::uint64_t bytes = 0;
        for (unsigned kind = 0; kind < class_count; ++kind) {
            bytes += count(kind) * class_sizes[kind];
        }
        return bytes;
    }

    /// Small blocks are cheap to keep, so their bins deepen in larger steps.
    void deepen(unsigned kind, std::uint64_t ceiling) noexcept {
        const std::uint32_t step = kind < slab_class_count ? (slab_class_count - kind + 7) / 8 * 2 : 1;
        const std::uint32_t added = min_of(step, depth - capacities_[kind]);
        if (const std::uint64_t bytes = capacity_bytes_ + added * class_sizes[kind]; bytes <= ceiling) {
            capacities_[kind] += added;
            capacity_bytes_ = bytes;
        } else {
            crowded_ = true;
        }
    }

    /// Takes an eighth off the bins that account for most of the bytes.
    SPANHEAP_NOINLINE void make_shallower(pool<Sync>& shared) {
        const std::uint64_t negligible = capacity_bytes_ / 128;
        for (unsigned kind = 0; kind < class_count; ++kind) {
            if (capacities_[kind] * class_sizes[kind] > negligible) {
                resize(kind, capacities_[kind] * 7 / 8, shared);
            }
        }
    }

    /// Empties the bins unused since the last review, and makes room for those that could not deepen.
    SPANHEAP_NOINLINE void review(pool<Sync>& shared) {
        if (std::exchange(crowded_, false)) {
            make_shallower(shared);
        }
        for (unsigned kind = 0; kind < class_count; ++kind) {
            const block top = count(kind) == 0 ? block{} : blocks_[kind][count(kind) - 1];
            if (std::exchange(last_tops_[kind], top) == top && top) {
                resize(kind, 0, shared);
            }
        }
    }

    /// Takes a block for a request from its bin, or else from the pool, with some more for the bin.
    bool take(const request& wanted, block& out, pool<Sync>& shared) {
        if (try_pop(wanted.kind, out)) {
            return true;
        }
        if (wanted.kind >= slab_class_count) {
            return shared.take(wanted, {&out, 1}) != 0;
        }
        const std::span batch{blocks_[wanted.kind].data(), capacities_[wanted.kind] + 1};
        const auto taken = static_cast<std::uint32_t>(shared.take(wanted, batch));
        if (taken != 0) {
            out = batch[taken - 1];
            counts_[wanted.kind].set(taken - 1);
        }
        return taken != 0;
    }

    /// Disposes of a block that `try_push` refused. Slots go back in bulk, since they may share a slab.
    void spill(block freed, bool more_will_follow, std::uint64_t ceiling, pool<Sync>& shared) {
        while (capacity_bytes_ > ceiling) {
            make_shallower(shared);
        }
        if (freed.kind() < slab_class_count) {
            drain(freed.kind(), more_will_follow ? 0 : capacities_[freed.kind()] / 2, shared);
            if (try_push(freed)) {
                return;
            }
        }
        shared.release(freed);
    }

    void flush(pool<Sync>& shared) {
        for (unsigned kind = 0; kind < class_count; ++kind) {
            resize(kind, 0, shared);
        }
    }

private:
    static constexpr std::uint32_t depth = 64;

    void drain(unsigned kind, std::uint32_t keep, pool<Sync>& shared) {
        if (const std::uint32_t held = count(kind); held > keep) {
            counts_[kind].set(keep);
            shared.release({&blocks_[kind][keep], held - keep});
        }
    }

    void resize(unsigned kind, std::uint32_t capacity, pool<Sync>& shared) {
        capacity_bytes_ += capacity * class_sizes[kind];
        capacity_bytes_ -= std::exchange(capacities_[kind], capacity) * class_sizes[kind];
        drain(kind, capacity, shared);
    }

    std::array<tally<std::uint32_t>, block::kind_count> counts_;
    std::array<std::uint32_t, block::kind_count> capacities_{};
    // The odd length spreads the bins over the sets of the CPU's cache.
    std::array<std::array<block, depth + 1>, class_count> blocks_;

    std::uint64_t capacity_bytes_ = 0;

    bool crowded_ = false; ///< A bin wanted to deepen, and the ceiling stopped it.
    std::array<block, class_count> last_tops_;
};

} // namespace spanheap::detail
