// Which columns of the view are not yet behind a solid wall.
#pragma once

#include <spanheap/core/bits.hpp>
#include <spanheap/core/extremes.hpp>
#include <spanheap/core/own_vector.hpp>
#include <spanheap/scene/detail/ranges.hpp>

#include <algorithm>
#include <cstddef>
#include <limits>

namespace spanheap::inline SPANHEAP_ABI::scene::detail {

/// One bit per column, so that no number of walls can overflow it.
class open_columns {
public:
    explicit open_columns(int count) : solid_(static_cast<std::size_t>(count) / word_bits + 1) {}

    void open_all() noexcept { std::fill(solid_.begin(), solid_.end(), word{0}); }

    [[nodiscard]] bool any_in(column_range columns) const noexcept {
        return find(columns, ~word{0}) < columns.right;
    }

    /// The first run of open columns in the range, or an empty range.
    [[nodiscard]] column_range first_in(column_range columns) const noexcept {
        const int left = find(columns, ~word{0});
        return {left, find({left, columns.right}, word{0})};
    }

    void close(column_range columns) noexcept {
        const auto left = static_cast<std::size_t>(columns.left);
        const auto right = static_cast<std::size_t>(columns.right);
        word from_left = ~word{0} << left % word_bits;
        for (std::size_t i = left / word_bits; i < right / word_bits; ++i) {
            solid_[i] |= from_left;
            from_left = ~word{0};
        }
        solid_[right / word_bits] |= from_left & ~(~word{0} << right % word_bits);
    }

private:
    using word = std::size_t;
    static constexpr std::size_t word_bits = std::numeric_limits<word>::digits;

    /// The first column of the range whose bit differs from those of `other`, or the range's end.
    [[nodiscard]] int find(column_range columns, word other) const noexcept {
        for (auto x = static_cast<std::size_t>(columns.left); static_cast<int>(x) < columns.right;
             x = (x / word_bits + 1) * word_bits) {
            if (const word rest = (solid_[x / word_bits] ^ other) >> x % word_bits; rest != 0) {
                return min_of(static_cast<int>(x) + trailing_zeros(rest), columns.right);
            }
        }
        return columns.right;
    }

    own_vector<word> solid_;
};

} // namespace spanheap::scene::detail
