// Lock-free indexes that lead a search to the first place worth trying.
//
// A hint is a grade that may be too high, and is never too low once all calls have returned. Whoever improves
// a place raises its hint afterwards; whoever lowers a hint measures the place again afterwards. Both use
// sequentially consistent operations, so at least one of them sees the other.
#pragma once

#include <spanheap/heap/detail/size_classes.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace spanheap::detail {

/// Hints packed into words: grades 0 and 1 in lanes of one bit, or 0 to 127 in lanes of eight.
template <class Sync, unsigned LaneBits>
    requires(LaneBits == 1 || LaneBits == 8)
class hint_row {
public:
    static constexpr std::size_t lanes = 64 / LaneBits;

    [[nodiscard]] static constexpr std::size_t words_for(std::size_t places) noexcept {
        return (places + lanes - 1) / lanes;
    }

    explicit hint_row(std::size_t places) : words_(words_for(places)) {}

    [[nodiscard]] unsigned grade(std::size_t place) const {
        return lane(words_[place / lanes].load(), place);
    }

    void raise(std::size_t place, unsigned grade) {
        auto& word = words_[place / lanes];
        std::uint64_t seen = word.load();
        while (lane(seen, place) < grade &&
               !word.compare_exchange_weak(seen, with_lane(seen, place, grade))) {
        }
    }

    /// Lowers a hint to `measure()`. Returns the grade that it then had to restore, or 0.
    unsigned settle(std::size_t place, auto&& measure) {
        auto& word = words_[place / lanes];
        std::uint64_t seen = word.load();
        const unsigned before = measure();
        if (lane(seen, place) <= before ||
            !word.compare_exchange_strong(seen, with_lane(seen, place, before))) {
            return 0;
        }
        const unsigned after = measure();
        if (after <= before) {
            return 0;
        }
        raise(place, after);
        return after;
    }

    /// Calls `visit` on each place of one word that is graded `need` or more, until it returns true.
    bool any_in_word(std::size_t word, unsigned need, auto&& visit) const {
        std::uint64_t found = words_[word].load();
        if constexpr (LaneBits == 8) {
            found = ((found | high_bits) - need * ones) & high_bits;
        }
        for (; found != 0; found &= found - 1) {
            if (visit(word * lanes + static_cast<unsigned>(std::countr_zero(found)) / LaneBits)) {
                return true;
            }
        }
        return false;
    }

    /// The same, for the words that hold the first `places` places.
    bool any(std::size_t places, unsigned need, auto&& visit) const {
        for (std::size_t word = 0; word < words_for(places); ++word) {
            if (any_in_word(word, need, visit)) {
                return true;
            }
        }
        return false;
    }

    /// The highest grade in one word.
    [[nodiscard]] unsigned best_in_word(std::size_t word) const {
        std::uint64_t grades = words_[word].load();
        if constexpr (LaneBits == 1) {
            return grades != 0;
        } else {
            for (const unsigned shift : {32U, 16U, 8U}) {
                const std::uint64_t other = grades >> shift;
                const std::uint64_t keep = ((((grades | high_bits) - other) & high_bits) >> 7) * 0xFF;
                grades = (grades & keep) | (other & ~keep);
            }
            return grades & 0xFFU;
        }
    }

private:
    static constexpr std::uint64_t ones = 0x0101'0101'0101'0101;
    static constexpr std::uint64_t high_bits = ones << 7;

    static constexpr unsigned lane(std::uint64_t word, std::size_t place) noexcept {
        return static_cast<unsigned>((word >> place % lanes * LaneBits) & low_bits(LaneBits));
    }

    static constexpr std::uint64_t with_lane(std::uint64_t word, std::size_t place, unsigned grade) noexcept {
        return word ^ std::uint64_t{lane(word, place) ^ grade} << place % lanes * LaneBits;
    }

    std::vector<typename Sync::template atomic<std::uint64_t>> words_;
};

/// Rows of hints, each grading the words of the one below. The last word is graded by one place of a row
/// that several trees share.
template <class Sync, unsigned LaneBits>
class hint_tree {
    using row = hint_row<Sync, LaneBits>;

public:
    hint_tree(std::size_t places, row& summary, std::size_t summary_place)
        : summary_(summary), summary_place_(summary_place) {
        do {
            rows_.emplace_back(places);
            places = row::words_for(places);
        } while (places > 1);
    }

    /// No place has a higher grade.
    [[nodiscard]] unsigned best() const { return rows_.back().best_in_word(0); }

    /// The highest need for which a search would come to this place.
    [[nodiscard]] unsigned grade(std::size_t place) const {
        unsigned lowest = summary_.grade(summary_place_);
        for (const row& each : rows_) {
            lowest = std::min(lowest, each.grade(place));
            place /= row::lanes;
        }
        return lowest;
    }

    void raise(std::size_t place, unsigned grade) { raise_from(0, place, grade); }

    /// Calls `attempt` on each place that is graded `need` or more, in order, until it returns true.
    /// Hints that disappoint are lowered to `measure(place)`.
    bool search(unsigned need, auto&& attempt, auto&& measure) {
        if (search_word(rows_.size() - 1, 0, need, attempt, measure)) {
            return true;
        }
        summary_.settle(summary_place_, [&] { return best(); });
        return false;
    }

private:
    // Goes all the way up even if a row is high enough: the thread that raised that row may have stopped.
    void raise_from(std::size_t level, std::size_t place, unsigned grade) {
        for (row& each : std::span{rows_}.subspan(level)) {
            each.raise(place, grade);
            place /= row::lanes;
        }
        summary_.raise(summary_place_, grade);
    }

    bool search_word(std::size_t level, std::size_t word, unsigned need, auto& attempt, auto& measure) {
        return rows_[level].any_in_word(word, need, [&](std::size_t place) {
            if (level == 0 ? attempt(place) : search_word(level - 1, place, need, attempt, measure)) {
                return true;
            }
            const auto truth = [&] {
                return level == 0 ? measure(place) : rows_[level - 1].best_in_word(place);
            };
            if (const unsigned restored = rows_[level].settle(place, truth); restored != 0) {
                raise_from(level + 1, word, restored);
            }
            return false;
        });
    }

    std::vector<row> rows_;
    row& summary_;
    std::size_t summary_place_;
};

} // namespace spanheap::detail
