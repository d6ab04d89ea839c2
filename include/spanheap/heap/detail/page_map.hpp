// Which pages of a chunk are free.
#pragma once

#include <spanheap/core/bits.hpp>
#include <spanheap/core/extremes.hpp>
#include <spanheap/heap/detail/hints.hpp>
#include <spanheap/heap/detail/recent_holes.hpp>
#include <spanheap/heap/detail/size_classes.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace spanheap::inline SPANHEAP_ABI::detail {

/// The pages [first, end).
struct page_run {
    std::size_t first = 0;
    std::size_t end = 0;

    /// The pages that hold these bytes.
    [[nodiscard]] static constexpr page_run covering(std::uint64_t offset, std::uint64_t size) noexcept {
        return {static_cast<std::size_t>(offset / page_size),
                static_cast<std::size_t>(pages_for(offset + size))};
    }

    [[nodiscard]] constexpr std::size_t count() const noexcept { return end - first; }
    [[nodiscard]] constexpr std::uint64_t offset() const noexcept { return first * page_size; }
    [[nodiscard]] constexpr std::uint64_t bytes() const noexcept { return count() * page_size; }
};

/// The hint for a run: exact up to 64 pages, then in steps of four, up to the longest that hints tell apart.
constexpr unsigned grade_of(std::uint64_t pages) noexcept {
    return static_cast<unsigned>(min_of(pages, 48 + pages / 4, std::uint64_t{127}));
}

/// Bytes at a multiple of an alignment.
struct page_request {
    std::uint64_t size = 0;
    std::uint64_t alignment = page_size;
    /// Holes of a lower grade are not searched.
    unsigned grade = grade_of(pages_for(size));

    [[nodiscard]] constexpr std::uint64_t offset_from(std::size_t page) const noexcept {
        return align_up(page * page_size, alignment);
    }
};

/// A lock-free allocator of page runs: one bit a page, set while it is free, so neighbours merge by
/// themselves. Each word's hint grades the longest free run that can start in it. All pages start taken.
template <class Sync>
class page_map {
public:
    using summary = hint_row<Sync, 8>;

    [[nodiscard]] static constexpr std::size_t words_for(std::size_t pages) noexcept {
        return pages / 64 + 1 + hint_tree<Sync, 8>::words_for(pages / 64 + 1);
    }

    page_map(word_supply<Sync>& supply, std::size_t pages, summary chunks, std::uint32_t chunk)
        : words_(supply.take(pages / 64 + 1), pages / 64 + 1), hints_(supply, words_.size(), chunks, chunk) {}

    /// Takes pages for `wanted`, ending by byte `limit`: a snug recent hole, or else the first fit.
    std::optional<page_run> claim(const page_request& wanted, std::uint64_t limit) {
        page_run run;
        const bool found = claim_snug(wanted, limit, run) ||
                           (wanted.alignment >= sparse_alignment ? claim_sparse(wanted, limit, run)
                                                                 : claim_first(wanted, limit, run));
        return found ? std::optional{run} : std::nullopt;
    }

    /// Takes all of these pages or none. Words go in rising order, so of two rivals one always wins.
    bool take(page_run run) {
        for (std::size_t page = run.first; page < run.end; page = next_word(page)) {
            auto& word = words_[page / 64];
            const std::uint64_t mask = mask_of(page, run.end);
            std::uint64_t seen = word.load(std::memory_order_relaxed);
            while ((seen & mask) == mask && !word.compare_exchange_weak(seen, seen & ~mask)) {
            }
            if ((seen & mask) != mask) {
                release({run.first, page});
                return false;
            }
        }
        return true;
    }

    void release(page_run run) {
        if (run.count() == 0) {
            return;
        }
        for (std::size_t page = run.first; page < run.end; page = next_word(page)) {
            words_[page / 64].fetch_or(mask_of(page, run.end));
        }
        const page_run merged{run.first - free_before(run.first),
                              run.end + free_from(run.end, top_grade_pages)};
        hints_.raise(merged.first / 64, (run.end + 63) / 64, [&](std::size_t word) {
            return grade_of(merged.end - max_of(merged.first, word * 64));
        });
        holes_.note(merged.first, merged.count());
    }

    /// How many pages are free from `page` on, counted until there are `enough`.
    [[nodiscard]] std::size_t free_from(std::size_t page, std::size_t enough) const {
        std::size_t end = page;
        std::size_t step = 0;
        do { // The last bit of the map is never set.
            step = static_cast<std::size_t>(trailing_zeros(~(words_[end / 64].load() >> end % 64)));
            end += step;
        } while (step != 0 && end % 64 == 0 && end - page < enough);
        return end - page;
    }

    /// Whether a search can find every free run.
    [[nodiscard]] bool hints_hold() const {
        for (std::size_t word = 0; word < words_.size(); ++word) {
            if (hints_.grade(word) < true_grade(word)) {
                return false;
            }
        }
        return true;
    }

private:
    static constexpr std::size_t top_grade_pages = 316;
    /// From here on there are fewer aligned places than long holes that are badly placed.
    static constexpr std::uint64_t sparse_alignment = 1 << 20;

    static constexpr std::size_t next_word(std::size_t page) noexcept { return (page | 63U) + 1; }
    static constexpr unsigned lowest(std::uint64_t bits) noexcept {
        return static_cast<unsigned>(trailing_zeros(bits));
    }
    static constexpr std::uint64_t without_lowest_run(std::uint64_t bits) noexcept {
        return bits & ((bits | (bits - 1)) + 1);
    }

    /// The pages from `page` to `end` that are in the word of `page`.
    static constexpr std::uint64_t mask_of(std::size_t page, std::size_t end) noexcept {
        return low_bits(std::min<std::size_t>(end - page, 64)) << page % 64;
    }

    bool claim_snug(const page_request& wanted, std::uint64_t limit, page_run& run) {
        const auto attempt = [&](std::size_t first, unsigned group) {
            const std::uint64_t offset = wanted.offset_from(first);
            const page_run hole{first, first + free_from(first, recent_holes::too_long)};
            run = page_run::covering(offset, wanted.size);
            if (offset + wanted.size > limit || run.end > hole.end ||
                recent_holes::group_of(hole.count()) != group || free_before(first) != 0 || !take(run)) {
                return false;
            }
            holes_.note(run.end, hole.end - run.end);
            return true;
        };
        return holes_.any(page_run::covering(0, wanted.size).count(), attempt);
    }

    /// Tries each aligned place in turn, with no hints.
    bool claim_sparse(const page_request& wanted, std::uint64_t limit, page_run& run) {
        for (std::uint64_t offset = 0; offset + wanted.size <= limit;) {
            run = page_run::covering(offset, wanted.size);
            if (const std::size_t found = free_from(run.first, run.count()); found < run.count()) {
                offset = wanted.offset_from(run.first + found + 1);
            } else if (take(run)) {
                return true;
            }
        }
        return false;
    }

    bool claim_first(const page_request& wanted, std::uint64_t limit, page_run& run) {
        std::size_t hopeless = 0; // No run that starts before this page is long enough.
        const auto attempt = [&](std::size_t word) {
            for (std::uint64_t bits = words_[word].load(); bits != 0;) {
                const std::uint64_t offset = wanted.offset_from(word * 64 + lowest(bits));
                if (offset + wanted.size > limit) {
                    return false;
                }
                run = page_run::covering(offset, wanted.size);
                const std::size_t found =
                    run.first < hopeless ? 0 : free_from(run.first, run.count() + recent_holes::too_long);
                if (found < run.count()) {
                    hopeless = max_of(hopeless, run.first + found);
                    bits = without_lowest_run(bits);
                } else if (take(run)) {
                    // The next search would stumble over each word that is now wholly taken.
                    hints_.clear((run.first + 63) / 64, run.end / 64);
                    holes_.note(run.end, found - run.count());
                    return true;
                } else {
                    bits = words_[word].load();
                }
            }
            return false;
        };
        return hints_.search(wanted.grade, attempt, [&](std::size_t word) { return true_grade(word); });
    }

    [[nodiscard]] std::size_t free_before(std::size_t page) const {
        std::size_t first = page;
        while (first != 0 && page - first < top_grade_pages) {
            const std::size_t last = first - 1;
            const int step = leading_zeros(~(words_[last / 64].load() << (63 - last % 64)));
            first -= static_cast<std::size_t>(step);
            if (step == 0 || first % 64 != 0) {
                break;
            }
        }
        return page - first;
    }

    [[nodiscard]] unsigned true_grade(std::size_t word) const {
        std::size_t longest = 0;
        for (std::uint64_t bits = words_[word].load(); bits != 0; bits = without_lowest_run(bits)) {
            longest = max_of(longest, free_from(word * 64 + lowest(bits), top_grade_pages));
        }
        return grade_of(longest);
    }

    std::span<typename word_supply<Sync>::word> words_;
    hint_tree<Sync, 8> hints_;
    recent_holes holes_;
};

} // namespace spanheap::detail
