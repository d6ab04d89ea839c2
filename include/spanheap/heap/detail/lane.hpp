// The state that belongs to one thread at a time.
#pragma once

#include <spanheap/heap/detail/allowance.hpp>
#include <spanheap/heap/detail/bins.hpp>
#include <spanheap/heap/detail/depot.hpp>
#include <spanheap/heap/detail/retirement.hpp>
#include <spanheap/heap/detail/stack.hpp>
#include <spanheap/heap/detail/tally.hpp>

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>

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
    struct let_go {
        void operator()(lane<Sync>* held) const { held->held.store(false, std::memory_order_release); }
    };

public:
    using lease = std::unique_ptr<lane<Sync>, let_go>;

    lane_list() = default;
    lane_list(const lane_list&) = delete;
    lane_list& operator=(const lane_list&) = delete;

    ~lane_list() {
        for (lane<Sync>* next = lanes_.take_all(); next != nullptr;) {
            const std::unique_ptr<lane<Sync>> each{next};
            next = each->next;
        }
    }

    [[nodiscard]] static lease try_lease(lane<Sync>& wanted) {
        const bool taken = wanted.held.load(std::memory_order_relaxed) ||
                           wanted.held.exchange(true, std::memory_order_acquire);
        return lease{taken ? nullptr : &wanted};
    }

    /// Allocates a lane only when more are held than ever before.
    [[nodiscard]] lease lease_any() {
        for (lane<Sync>* each = lanes_.top(); each != nullptr; each = each->next) {
            if (lease found = try_lease(*each)) {
                return found;
            }
        }
        lease made = try_lease(*std::make_unique<lane<Sync>>().release());
        lanes_.push(*made);
        return made;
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
