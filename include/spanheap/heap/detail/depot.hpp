// A short cut from a thread that only frees to the threads that allocate.
#pragma once

#include <spanheap/core/bits.hpp>
#include <spanheap/heap/detail/block.hpp>
#include <spanheap/heap/detail/tally.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

namespace spanheap::inline SPANHEAP_ABI::detail {

/// A fixed set of parcels of free blocks. A parcel belongs to whoever cleared its bit in one of two masks, so
/// a hundred blocks change threads for four atomic operations. Every call is lock-free.
template <class Sync>
class depot {
public:
    class alignas(cache_line) parcel {
    public:
        /// Adds a block of a size class. Returns whether there is room for another.
        bool add(block freed, std::uint64_t byte_limit) {
            const std::size_t count = count_.get();
            blocks_[count].set(freed);
            count_.set(count + 1);
            const std::uint64_t bytes = bytes_ + class_sizes[freed.kind()];
            bytes_ = bytes;
            return count + 1 < capacity && bytes < byte_limit;
        }

        void for_each(auto&& visit) const {
            for (std::size_t index = 0, count = count_.get(); index < count; ++index) {
                visit(blocks_[index].get());
            }
        }

    private:
        friend depot;

        static constexpr std::size_t capacity = 126;

        typename Sync::template plain<std::uint64_t> bytes_{};
        tally<std::size_t> count_;
        std::array<tally<block>, capacity> blocks_;
    };

    depot() { empty_.store(low_bits(parcels_.size()), std::memory_order_relaxed); }

    /// An empty parcel to fill and then `send`, or null.
    [[nodiscard]] parcel* borrow() {
        parcel* const empty = claim(empty_);
        // Touched now, so that its cache lines all come to this core at once.
        for (std::size_t index = 0; empty != nullptr && index < parcel::capacity;
             index += cache_line / sizeof(block)) {
            empty->blocks_[index].set({});
        }
        return empty;
    }

    void send(parcel& filled) { give(full_, filled); }

    /// Gives `free` the blocks of one parcel. Returns false if none was waiting.
    bool receive(auto&& free) {
        parcel* const filled = claim(full_);
        if (filled == nullptr) {
            return false;
        }
        // Copied first, so that its cache lines all travel from the other core at once.
        std::array<block, parcel::capacity> blocks;
        auto end = blocks.begin();
        filled->for_each([&](block each) { *end++ = each; });
        filled->count_.set(0);
        filled->bytes_ = 0;
        give(empty_, *filled);
        std::for_each(blocks.begin(), end, free);
        return true;
    }

    /// Gives `free` the blocks of all the parcels that were waiting.
    void drain(auto&& free) {
        for (std::size_t count = 0; count < parcels_.size() && receive(free); ++count) {
        }
    }

    /// For statistics.
    void for_each(auto&& visit) const {
        for (const parcel& each : parcels_) {
            each.for_each(visit);
        }
    }

private:
    using mask = typename Sync::template atomic<std::uint64_t>;

    parcel* claim(mask& from) {
        std::uint64_t seen = from.load(std::memory_order_relaxed);
        while (seen != 0 && !from.compare_exchange_weak(seen, seen & (seen - 1), std::memory_order_acquire,
                                                        std::memory_order_relaxed)) {
        }
        return seen == 0 ? nullptr : &parcels_[static_cast<std::size_t>(trailing_zeros(seen))];
    }

    void give(mask& to, const parcel& given) {
        to.fetch_or(std::uint64_t{1} << (&given - parcels_.data()), std::memory_order_release);
    }

    std::array<parcel, 16> parcels_;
    alignas(cache_line) mask empty_;
    alignas(cache_line) mask full_;
};

} // namespace spanheap::detail
