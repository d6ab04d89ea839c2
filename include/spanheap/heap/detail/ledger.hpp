// Checked mode: the record of which slices are live.
#pragma once

#include <spanheap/core/assert.hpp>
#include <spanheap/core/bits.hpp>
#include <spanheap/heap/detail/metadata.hpp>
#include <spanheap/heap/slice.hpp>

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <utility>

namespace spanheap::inline SPANHEAP_ABI::detail {

#if SPANHEAP_CHECKED

/// Reports misuse before it can do harm. It takes a lock and allocates, which only checked mode may do.
/// If it finds no memory, it stops checking.
template <class Sync>
class ledger {
public:
    ledger() = default;
    ledger(const ledger&) = delete;
    ledger& operator=(const ledger&) = delete;
    ~ledger() { SPANHEAP_ASSERT(live_ == 0 || !table_, "leak: the heap is destroyed while slices are live"); }

    slice_id issue(block taken) {
        const std::lock_guard lock{mutex_};
        if (2 * live_ == table_.size()) {
            grow();
        }
        ++live_;
        ++serial_;
        if (table_) {
            table_[place_of(taken)] = {taken, serial_};
        }
        return {taken, this, serial_};
    }

    /// An id with no owner has come through the C API, which keeps only the block.
    block redeem(const slice_id& id) {
        if (const std::lock_guard lock{mutex_}; id.block && (table_ || live_ == 0)) {
            SPANHEAP_ASSERT(id.owner == this || !id.owner, "foreign slice: it comes from another heap");
            const std::size_t place = table_ ? place_of(id.block) : 0;
            SPANHEAP_ASSERT(table_ && table_[place].taken,
                            "double free: the slice was already freed or retired");
            SPANHEAP_ASSERT(table_[place].serial == id.serial || !id.owner,
                            "stale slice: its memory now belongs to another");
            erase(place);
        }
        return id.block;
    }

private:
    struct record {
        block taken;
        std::uint64_t serial = 0;
    };

    [[nodiscard]] std::size_t after(std::size_t place) const { return (place + 1) & (table_.size() - 1); }

    /// Where the block's record is, or would go.
    [[nodiscard]] std::size_t place_of(block taken) const {
        const std::uint64_t mixed = taken.bits() * 0x9E37'79B9'7F4A'7C15;
        auto place = static_cast<std::size_t>(mixed >> leading_zeros(std::uint64_t{table_.size() - 1}));
        while (table_[place].taken && table_[place].taken != taken) {
            place = after(place);
        }
        return place;
    }

    void erase(std::size_t place) {
        --live_;
        table_[place] = {};
        // The records that follow may have been pushed along by this one.
        while (table_[place = after(place)].taken) {
            const record moved = std::exchange(table_[place], {});
            table_[place_of(moved.taken)] = moved;
        }
    }

    void grow() {
        const auto old = std::exchange(table_, owned_array<Sync, record>(live_ == 0 ? 16 : 4 * live_));
        for (const record& each : old) {
            if (each.taken && table_) {
                table_[place_of(each.taken)] = each;
            }
        }
    }

    typename Sync::mutex mutex_{};
    owned_array<Sync, record> table_; ///< A hash table, at most half full.
    std::size_t live_ = 0;
    std::uint64_t serial_ = 0;
};

#else

template <class Sync>
class ledger {
public:
    static slice_id issue(block taken) noexcept { return {taken}; }
    static block redeem(slice_id id) noexcept { return id.block; }
};

#endif

} // namespace spanheap::detail
