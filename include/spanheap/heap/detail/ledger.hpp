// Checked mode: the record of which slices are live.
#pragma once

#include <spanheap/core/assert.hpp>
#include <spanheap/heap/slice.hpp>

#if SPANHEAP_CHECKED
#include <mutex>
#include <unordered_map>
#endif

namespace spanheap::inline SPANHEAP_ABI::detail {

#if SPANHEAP_CHECKED

/// Reports misuse before it can do harm. It takes a lock and allocates, which only checked mode may do.
class ledger {
public:
    ledger() = default;
    ledger(const ledger&) = delete;
    ledger& operator=(const ledger&) = delete;
    ~ledger() { SPANHEAP_ASSERT(live_.empty(), "leak: the heap is destroyed while slices are live"); }

    slice_id issue(block taken) {
        const std::lock_guard lock{mutex_};
        live_.emplace(taken.bits(), ++serial_);
        return {taken, this, serial_};
    }

    block redeem(const slice_id& id) {
        if (id.block) {
            SPANHEAP_ASSERT(id.owner == this, "foreign slice: it comes from another heap");
            const std::lock_guard lock{mutex_};
            const auto found = live_.find(id.block.bits());
            SPANHEAP_ASSERT(found != live_.end(), "double free: the slice was already freed or retired");
            SPANHEAP_ASSERT(found->second == id.serial, "stale slice: its memory now belongs to another");
            live_.erase(found);
        }
        return id.block;
    }

private:
    std::mutex mutex_;
    std::unordered_map<std::uint64_t, std::uint64_t> live_;
    std::uint64_t serial_ = 0;
};

#else

class ledger {
public:
    static slice_id issue(block taken) noexcept { return {taken}; }
    static block redeem(slice_id id) noexcept { return id.block; }
};

#endif

} // namespace spanheap::detail
