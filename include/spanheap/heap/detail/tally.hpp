// A value that any thread may look at, and none may rely on.
#pragma once

#include <spanheap/core/config.hpp>

#include <atomic>

namespace spanheap::inline SPANHEAP_ABI::detail {

/// Costs what a plain variable does, and orders nothing: to other threads it is a statistic or a suggestion.
template <class T>
class tally {
public:
    [[nodiscard]] T get() const noexcept { return value_.load(std::memory_order_relaxed); }
    void set(T value) noexcept { value_.store(value, std::memory_order_relaxed); }
    void add(T amount) noexcept { set(get() + amount); }
    void subtract(T amount) noexcept { set(get() - amount); }

private:
    std::atomic<T> value_{T{}};
};

} // namespace spanheap::detail
