// Lock-free indexes that lead a search to the first place worth trying.
//
// A hint is a grade that may be too high, and is never too low once all calls have returned. Whoever improves
// a place raises its hint afterwards; whoever lowers a hint measures the place again afterwards. Both use
// sequentially consistent operations, so at least one of them sees the other.
#pragma once

#include <spanheap/core/bits.hpp>
#include <spanheap/core/config.hpp>
#include <spanheap/core/extremes.hpp>
#include <spanheap/heap/detail/size_classes.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

namespace spanheap::inline SPANHEAP_ABI::detail {

/// Zeroed words that their owner lends out in turn, so that many small rows cost one allocation.
template <class Sync>
class word_supply {
public:
    using word = typename Sync::template atomic<std::uint64_t>;

    explicit word_supply(word* first) : next_(first) {}

    [[nodiscard]] word* take(std::size_t count) { return std::exchange(next_, next_ + count); }

private:
    word* next_;
};

/// Hints packed into borrowed words: grades 0 and 1 in lanes of one bit, or 0 to 127 in lanes of eight.
template <class Sync, unsigned LaneBits>
    requires(LaneBits == 1 || LaneBits == 8)
class hint_row {
public:
    static constexpr std::size_t lanes = 64 / LaneBits;
    static constexpr unsigned top_grade = LaneBits == 1 ? 1 : 127;

    [[nodiscard]] static constexpr std::size_t words_for(std::size_t places) noexcept {
        return (places + lanes - 1) / lanes;
    }

    /// A word with one lane filled in.
    [[nodiscard]] static constexpr std::uint64_t in_lane(std::size_t place, unsigned grade) noexcept {
        return std::uint64_t{grade} << place % lanes * LaneBits;
    }

    /// Removes the first of a word's candidates, and returns its place.
    [[nodiscard]] static constexpr std::size_t pop(std::size_t word, std::uint64_t& candidates) noexcept {
        const auto bit = static_cast<unsigned>(trailing_zeros(candidates));
        candidates &= candidates - 1;
        return word * lanes + bit / LaneBits;
    }

    hint_row() = default;
    hint_row(word_supply<Sync>& supply, std::size_t places) : words_(supply.take(words_for(places))) {}

    [[nodiscard]] unsigned grade(std::size_t place) const {
        return lane(words_[place / lanes].load(), place);
    }

    /// The lanes of one word that are graded `need` or more, for `pop`.
    [[nodiscard]] std::uint64_t candidates(std::size_t word, unsigned need) const {
        const std::uint64_t grades = words_[word].load();
        return LaneBits == 1 ? grades : at_least(grades, need * ones);
    }

    /// The highest grade in one word.
    [[nodiscard]] unsigned best(std::size_t word) const {
        std::uint64_t grades = words_[word].load();
        if constexpr (LaneBits == 1) {
            return grades != 0;
        } else {
            grades = lanewise_max(grades, grades >> 32);
            grades = lanewise_max(grades, grades >> 16);
            return lane(lanewise_max(grades, grades >> 8), 0);
        }
    }

    SPANHEAP_INLINE void raise(std::size_t place, unsigned grade) {
        if (this->grade(place) < grade) {
            raise_word(place / lanes, in_lane(place, grade));
        }
    }

    SPANHEAP_INLINE void raise_word(std::size_t word, std::uint64_t grades) {
        std::uint64_t seen = words_[word].load();
        while (lanewise_max(seen, grades) != seen &&
               !words_[word].compare_exchange_weak(seen, lanewise_max(seen, grades))) {
        }
    }

    /// Zeroes the hints of the places [first, end), which the caller knows that nobody else can improve.
    void clear(std::size_t first, std::size_t end) {
        for (; first < end; first = first / lanes * lanes + lanes) {
            words_[first / lanes].fetch_and(
                ~(low_bits(min_of(end - first, lanes) * LaneBits) << first % lanes * LaneBits));
        }
    }

    /// Lowers a hint to `measure()`. Returns the grade that it then had to restore, or 0.
    SPANHEAP_INLINE unsigned settle(std::size_t place, auto&& measure) {
        auto& word = words_[place / lanes];
        std::uint64_t seen = word.load();
        const unsigned hinted = lane(seen, place);
        const unsigned before = measure();
        if (hinted <= before || !word.compare_exchange_strong(seen, seen - in_lane(place, hinted - before))) {
            return 0;
        }
        const unsigned after = measure();
        if (after <= before) [[likely]] {
            return 0;
        }
        raise(place, after);
        return after;
    }

    /// Calls `attempt` on each place graded `need` or more, in the words that hold the first `places`, until
    /// it returns true.
    SPANHEAP_INLINE bool any(std::size_t places, unsigned need, auto&& attempt) const {
        for (std::size_t word = 0; word < words_for(places); ++word) {
            for (std::uint64_t found = candidates(word, need); found != 0;) {
                if (attempt(pop(word, found))) {
                    return true;
                }
            }
        }
        return false;
    }

private:
    static constexpr std::uint64_t ones = 0x0101'0101'0101'0101;
    static constexpr std::uint64_t high_bits = ones << 7;

    static constexpr unsigned lane(std::uint64_t word, std::size_t place) noexcept {
        return static_cast<unsigned>((word >> place % lanes * LaneBits) & low_bits(LaneBits));
    }

    /// The high bit of each byte of `left` that is at least that byte of `right`.
    static constexpr std::uint64_t at_least(std::uint64_t left, std::uint64_t right) noexcept {
        return ((left | high_bits) - right) & high_bits;
    }

    static constexpr std::uint64_t lanewise_max(std::uint64_t left, std::uint64_t right) noexcept {
        const std::uint64_t keep_left = LaneBits == 1 ? left : (at_least(left, right) >> 7) * 0xFF;
        return (left & keep_left) | (right & ~keep_left);
    }

    typename word_supply<Sync>::word* words_ = nullptr;
};

/// Rows of hints, each grading the words of the one below. The last word is graded by one place of a row
/// that several trees share.
template <class Sync, unsigned LaneBits>
class hint_tree {
    using row = hint_row<Sync, LaneBits>;

public:
    [[nodiscard]] static constexpr std::size_t words_for(std::size_t places) noexcept {
        const std::size_t words = row::words_for(places);
        return words > 1 ? words + words_for(words) : words;
    }

    hint_tree() = default;
    hint_tree(word_supply<Sync>& supply, std::size_t places, row summary, std::size_t summary_place)
        : summary_(summary), summary_place_(summary_place) {
        do {
            rows_[height_++] = {supply, places};
            places = row::words_for(places);
        } while (places > 1);
    }

    /// The highest need for which a search would come to this place.
    [[nodiscard]] unsigned grade(std::size_t place) const {
        unsigned lowest = summary_.grade(summary_place_);
        for (const row& each : std::span{rows_.data(), height_}) {
            lowest = min_of(lowest, each.grade(place));
            place /= row::lanes;
        }
        return lowest;
    }

    void raise(std::size_t place, unsigned grade) { raise_from(0, place, grade); }

    /// Raises each of the places [first, end) to `grade_at(place)`, which must not rise along the way.
    SPANHEAP_INLINE void raise(std::size_t first, std::size_t end, auto&& grade_at) {
        while (first < end) {
            const std::size_t word = first / row::lanes;
            const unsigned best = grade_at(first);
            std::uint64_t grades = 0;
            for (; first < min_of(end, (word + 1) * row::lanes); ++first) {
                grades |= row::in_lane(first, grade_at(first));
            }
            rows_.front().raise_word(word, grades);
            raise_from(1, word, best);
        }
    }

    void clear(std::size_t first, std::size_t end) { rows_.front().clear(first, end); }

    /// Calls `attempt` on each place that is graded `need` or more, in order, until it returns true.
    /// Hints that disappoint are lowered, to `measure(place)` in the first row.
    SPANHEAP_INLINE bool search(unsigned need, auto&& attempt, auto&& measure) {
        const std::size_t top = height_ - 1;
        std::array<std::uint64_t, max_rows> untried;
        std::size_t level = top;
        std::size_t word = 0;
        untried[top] = rows_[top].candidates(0, need);
        while (level != top || untried[top] != 0) {
            if (untried[level] == 0) {
                const row& below = rows_[level++];
                settle(level, word, [&] { return below.best(word); });
                word /= row::lanes;
            } else if (level != 0) {
                word = row::pop(word, untried[level--]);
                untried[level] = rows_[level].candidates(word, need);
            } else if (const std::size_t place = row::pop(word, untried[0]); attempt(place)) {
                return true;
            } else {
                settle(0, place, [&] { return measure(place); });
            }
        }
        summary_.settle(summary_place_, [&] { return rows_[top].best(0); });
        return false;
    }

private:
    static constexpr std::size_t max_rows = 8;

    // Goes all the way up even if a row is high enough: the thread that raised that row may have stopped.
    SPANHEAP_INLINE void raise_from(std::size_t level, std::size_t place, unsigned grade) {
        for (row& each : std::span{rows_.data() + level, height_ - level}) {
            each.raise(place, grade);
            place /= row::lanes;
        }
        summary_.raise(summary_place_, grade);
    }

    // While a hint was wrongly low, another search may have lowered those above it.
    SPANHEAP_INLINE void settle(std::size_t level, std::size_t place, auto&& measure) {
        if (const unsigned restored = rows_[level].settle(place, measure); restored != 0) {
            restore(level + 1, place / row::lanes, restored);
        }
    }

    SPANHEAP_NOINLINE void restore(std::size_t level, std::size_t place, unsigned grade) {
        raise_from(level, place, grade);
    }

    std::size_t height_ = 0;
    row summary_;
    std::size_t summary_place_ = 0;
    std::array<row, max_rows> rows_;
};

} // namespace spanheap::detail
