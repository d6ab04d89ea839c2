// The state that belongs to one thread at a time.
#pragma once

#include <spanheap/heap/detail/allowance.hpp>
#include <spanheap/heap/detail/bins.hpp>
#include <spanheap/heap/detail/depot.hpp>
#include <spanheap/heap/detail/metadata.hpp>
#include <spanheap/heap/detail/retirement.hpp>
#include <spanheap/heap/detail/stack.hpp>
#include <spanheap/heap/detail/tally.hpp>

#include <array>
#include <atomic>
#include <cstdint>
#include <utility>

namespace spanheap::inline SPANHEAP_ABI::detail {

/// A cache holds a lane for life; a call that has no cache borrows one.
/// A lane that nobody holds has empty bins.
template <class Sync>
struct alignas(cache_line) lane {
    bins<Sync> cached;
    peak_watch watch;
    std::uint64_t misses = 0;
    std::uint64_t overflows = 0; ///< Since the last miss.
    typename depot<Sync>::parcel* outgoing = nullptr;
    std::uint64_t outgoing_limit = 0;
    retire_queue<Sync> retiring;
    /// For each kind, the bytes retired here less those reclaimed here. The sum over all lanes is what waits.
    std::array<tally<std::uint64_t>, block::kind_count> retired_bytes;
    alignas(cache_line) typename Sync::template atomic<bool> held;
    typename Sync::template plain<lane*> next{};
};

/// All the lanes of a heap. They last as long as it does, and are used again. Every call is lock-free.
template <class Sync>
class lane_list {
public:
    /// The sole use of a lane, or of none.
    class lease {
    public:
        explicit lease(lane<Sync>* held) noexcept : held_(held) {}
        lease(lease&& other) noexcept : held_(std::exchange(other.held_, nullptr)) {}

        ~lease() {
            if (held_ != nullptr) {
                held_->held.store(false, std::memory_order_release);
            }
        }

        [[nodiscard]] explicit operator bool() const noexcept { return held_ != nullptr; }
        [[nodiscard]] lane<Sync>& operator*() const noexcept { return *held_; }
        [[nodiscard]] lane<Sync>* operator->() const noexcept { return held_; }

    private:
        lane<Sync>* held_;
    };

    lane_list() = default;
    lane_list(const lane_list&) = delete;
    lane_list& operator=(const lane_list&) = delete;

    ~lane_list() {
        for (lane<Sync>* next = lanes_.take_all(); next != nullptr;) {
            unmake<Sync>(std::exchange(next, static_cast<lane<Sync>*>(next->next)));
        }
    }

    [[nodiscard]] static lease try_lease(lane<Sync>& wanted) {
        const bool taken = wanted.held.load(std::memory_order_relaxed) ||
                           wanted.held.exchange(true, std::memory_order_acquire);
        return lease{taken ? nullptr : &wanted};
    }

    /// Allocates a lane only when more are held than ever before. With no memory, the lease is empty.
    [[nodiscard]] lease lease_any() {
        for (lane<Sync>* each = lanes_.top(); each != nullptr; each = each->next) {
            if (lease found = try_lease(*each)) {
                return found;
            }
        }
        lane<Sync>* const made = make<Sync, lane<Sync>>();
        if (made != nullptr) {
            made->held.store(true, std::memory_order_relaxed);
            lanes_.push(*made);
        }
        return lease{made};
    }

    void for_each(auto&& visit) const {
        for (lane<Sync>* each = lanes_.top(); each != nullptr; each = each->next) {
            visit(*each);
        }
    }

private:
    stack<Sync, lane<Sync>> lanes_;
};

} // namespace spanheap::detail
