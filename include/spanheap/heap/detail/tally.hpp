// A number that one thread keeps and any thread may look at.
#pragma once

#include <atomic>

namespace spanheap::detail {

/// Costs what a plain variable does. Other threads read it for statistics only, so it orders nothing.
template <class T>
class tally {
public:
    [[nodiscard]] T get() const noexcept { return value_.load(std::memory_order_relaxed); }
    void set(T value) noexcept { value_.store(value, std::memory_order_relaxed); }
    void add(T amount) noexcept { set(get() + amount); }
    void subtract(T amount) noexcept { set(get() - amount); }

private:
    std::atomic<T> value_{0};
};

} // namespace spanheap::detail
