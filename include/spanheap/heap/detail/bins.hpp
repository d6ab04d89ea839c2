// The free blocks that one thread keeps for itself.
#pragma once

#include <spanheap/heap/detail/block.hpp>
#include <spanheap/heap/detail/pool.hpp>
#include <spanheap/heap/detail/tally.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

namespace spanheap::detail {

/// A short stack of free blocks for each size class.
template <class Sync>
class bins {
public:
    static constexpr std::uint32_t depth = 64;

    [[nodiscard]] std::uint32_t count(unsigned kind) const noexcept { return levels_[kind].count.get(); }

    SPANHEAP_INLINE bool try_pop(unsigned kind, block& out) noexcept {
        const std::uint32_t held = count(kind);
        if (held == 0) [[unlikely]] {
            return false;
        }
        out = blocks_[kind][held - 1];
        levels_[kind].count.set(held - 1);
        return true;
    }

    /// Takes a block of any kind. Those outside the classes have a capacity of zero, and go to the pool.
    SPANHEAP_INLINE void push(block freed, pool<Sync>& shared) {
        level& bin = levels_[freed.kind()];
        const std::uint32_t held = bin.count.get();
        if (held >= bin.capacity) [[unlikely]] {
            overflow(freed, shared);
            return;
        }
        blocks_[freed.kind()][held] = freed;
        bin.count.set(held + 1);
    }

    /// Takes a block for a request from the pool, and with it some more for the request's empty bin.
    bool refill(const request& wanted, block& out, pool<Sync>& shared) {
        if (wanted.kind >= slab_class_count) {
            return shared.take(wanted, {&out, 1}) != 0;
        }
        level& bin = levels_[wanted.kind];
        bin.capacity = capacity_for(wanted.kind, shared);
        const std::span batch{blocks_[wanted.kind].data(), bin.capacity / 2 + 1};
        const auto taken = static_cast<std::uint32_t>(shared.take(wanted, batch));
        if (taken != 0) {
            out = batch[taken - 1];
            bin.count.set(taken - 1);
        }
        return taken != 0;
    }

    void flush(pool<Sync>& shared) {
        for (unsigned kind = 0; kind < class_count; ++kind) {
            shrink(kind, 0, shared);
        }
    }

private:
    struct level {
        tally<std::uint32_t> count;
        std::uint32_t capacity = 0;
    };

    static std::uint32_t capacity_for(unsigned kind, const pool<Sync>& shared) noexcept {
        const std::uint64_t share = std::clamp<std::uint64_t>(shared.used() / 128, 16 << 10, 16 << 20);
        return std::min(static_cast<std::uint32_t>(share) / class_sizes[kind], depth);
    }

    void shrink(unsigned kind, std::uint32_t keep, pool<Sync>& shared) {
        if (const std::uint32_t held = count(kind); held > keep) {
            levels_[kind].count.set(keep);
            shared.release({&blocks_[kind][keep], held - keep});
        }
    }

    SPANHEAP_NOINLINE void overflow(block freed, pool<Sync>& shared) {
        const unsigned kind = freed.kind();
        level& bin = levels_[kind];
        if (kind < class_count) {
            bin.capacity = capacity_for(kind, shared);
            if (count(kind) >= bin.capacity) {
                shrink(kind, kind < slab_class_count ? bin.capacity / 2 : bin.capacity, shared);
            }
        }
        if (const std::uint32_t held = count(kind); held < bin.capacity) {
            blocks_[kind][held] = freed;
            bin.count.set(held + 1);
        } else {
            shared.release({&freed, 1});
        }
    }

    std::array<level, block::kind_count> levels_;
    // The odd length spreads the bins over the sets of the CPU's cache.
    std::array<std::array<block, depth + 1>, class_count> blocks_;
};

} // namespace spanheap::detail
