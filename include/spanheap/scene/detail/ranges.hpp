// Half-open ranges of the view, and a frame's storage for them.
#pragma once

#include <spanheap/core/extremes.hpp>
#include <spanheap/core/own_vector.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace spanheap::inline SPANHEAP_ABI::scene::detail {

struct column_range {
    int left = 0;
    int right = 0;

    [[nodiscard]] constexpr bool empty() const noexcept { return left >= right; }
    [[nodiscard]] constexpr int size() const noexcept { return right - left; }

    friend constexpr column_range operator&(column_range a, column_range b) noexcept {
        return {max_of(a.left, b.left), min_of(a.right, b.right)};
    }
};

struct row_range {
    int top = 0;
    int bottom = 0;

    [[nodiscard]] constexpr bool empty() const noexcept { return top >= bottom; }

    friend constexpr row_range operator&(row_range a, row_range b) noexcept {
        return {max_of(a.top, b.top), min_of(a.bottom, b.bottom)};
    }
};

/// A row range inside the view, small enough to keep one for each column of each wall.
struct alignas(std::uint32_t) stored_rows {
    std::int16_t top = 0;
    std::int16_t bottom = 0;

    constexpr stored_rows() = default;
    constexpr stored_rows(row_range rows) noexcept
        : top(static_cast<std::int16_t>(rows.top)), bottom(static_cast<std::int16_t>(rows.bottom)) {}
    constexpr operator row_range() const noexcept { return {top, bottom}; }

    [[nodiscard]] constexpr bool empty() const noexcept { return top >= bottom; }

    friend constexpr bool operator==(stored_rows a, stored_rows b) noexcept {
        return std::bit_cast<std::uint32_t>(a) == std::bit_cast<std::uint32_t>(b);
    }
};

inline void make_empty(stored_rows* first, int count) noexcept {
    std::memset(static_cast<void*>(first), 0, static_cast<std::size_t>(count) * sizeof(stored_rows));
}

/// Runs of values, one for each column of a range. Memory is kept from frame to frame, and never cleared.
template <class Value>
class column_store {
public:
    /// Where the value of column 0 would be. It outlasts growth, which a pointer would not.
    enum class origin : std::ptrdiff_t {};

    void clear() noexcept { used_ = 0; }

    [[nodiscard]] origin claim(column_range columns) {
        const auto start = static_cast<std::ptrdiff_t>(used_);
        used_ += static_cast<std::size_t>(columns.size());
        if (used_ > values_.size()) {
            values_.resize(2 * used_);
        }
        return origin{start - columns.left};
    }

    /// The value of column x, followed by those to its right.
    [[nodiscard]] Value* at(origin run, int x) noexcept {
        return values_.data() + (static_cast<std::ptrdiff_t>(run) + x);
    }

private:
    own_vector<Value> values_;
    std::size_t used_ = 0;
};

} // namespace spanheap::scene::detail
