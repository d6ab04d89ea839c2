// Which page to draw into, so that it is never the one on display.
#pragma once

#include <spanheap/core/assert.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace spanheap::inline SPANHEAP_ABI::vga {

/// Takes up to three pages in turn. A card goes on showing a page until the retrace after the next flip, and
/// cannot be asked whether that has come, so the ring goes by a clock. Times are in any one unit.
class page_ring {
public:
    static constexpr int max_pages = 3;

    /// Page 0 is on display. `refresh` is the longest time between retraces, plus the clock's resolution.
    constexpr page_ring(int pages, std::int64_t refresh) noexcept
        : pages_(pages), refresh_(refresh), hidden_(1 % pages) {
        SPANHEAP_ASSERT(pages >= 1 && pages <= max_pages, "the count of pages is out of range");
    }

    /// The page to draw into next. With a single page, that is the one on display.
    [[nodiscard]] constexpr int hidden() const noexcept { return hidden_; }

    /// Whether `hidden()` may still be on display. If so, wait for a retrace and call `retraced`, or accept
    /// tearing, as a timed demo does.
    [[nodiscard]] constexpr bool must_wait(std::int64_t now) const noexcept {
        const auto& replaced = replaced_at_[static_cast<std::size_t>(hidden_)];
        return pages_ > 1 && replaced && now - *replaced < refresh_;
    }

    constexpr void retraced() noexcept { replaced_at_ = {}; }

    /// Call it just after telling the card to show `hidden()`.
    constexpr void flipped(std::int64_t now) noexcept {
        replaced_at_[static_cast<std::size_t>((hidden_ == 0 ? pages_ : hidden_) - 1)] = now;
        hidden_ = hidden_ + 1 == pages_ ? 0 : hidden_ + 1;
    }

private:
    int pages_;
    std::int64_t refresh_;
    int hidden_;
    std::array<std::optional<std::int64_t>, max_pages> replaced_at_{};
};

} // namespace spanheap::vga
