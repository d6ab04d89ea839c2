// Where holes of each length were last seen.
#pragma once

#include <spanheap/core/extremes.hpp>
#include <spanheap/heap/detail/size_classes.hpp>
#include <spanheap/heap/detail/tally.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace spanheap::inline SPANHEAP_ABI::detail {

/// Suggests holes that fit snugly, which halves the waste of plain first fit. It is advice only: threads race
/// on it freely, it forgets and repeats itself, and the page bitmap has the last word.
class recent_holes {
public:
    /// Holes of this many pages or more are not recorded.
    static constexpr std::size_t too_long = 288;

    /// Lengths are grouped as sizes are: eight to each power of two.
    [[nodiscard]] static constexpr unsigned group_of(std::size_t pages) noexcept {
        return class_reaching(min_of(pages, too_long) * granule);
    }

    void note(std::size_t first, std::size_t pages) noexcept {
        if (pages != 0 && pages < too_long) {
            const unsigned group = group_of(pages);
            const auto top = static_cast<std::uint8_t>(tops_[group].get() + 1);
            tops_[group].set(top);
            rings_[group][top % depth].set(static_cast<std::uint32_t>(first + 1));
        }
    }

    /// Forgets holes of `pages` or a little more, newest first, until `attempt(first, group)` takes one.
    bool any(std::size_t pages, auto&& attempt) {
        const unsigned least = group_of(pages);
        for (unsigned group = least; group < min_of(least + reach, group_count); ++group) {
            for (unsigned tries = 0; tries < depth; ++tries) {
                const std::uint8_t top = tops_[group].get();
                const std::uint32_t entry = rings_[group][top % depth].get();
                if (entry == 0) {
                    break;
                }
                rings_[group][top % depth].set(0);
                tops_[group].set(static_cast<std::uint8_t>(top - 1));
                if (attempt(std::size_t{entry - 1}, group)) {
                    return true;
                }
            }
        }
        return false;
    }

private:
    static constexpr unsigned group_count = class_reaching(too_long * granule);
    static constexpr unsigned depth = 32;
    static constexpr unsigned reach = 4;

    std::array<tally<std::uint8_t>, group_count> tops_;
    std::array<std::array<tally<std::uint32_t>, depth>, group_count> rings_; ///< First pages, plus one.
};

} // namespace spanheap::detail
