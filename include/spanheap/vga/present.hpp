// From a back buffer in ordinary memory to a packed picture on the card.
#pragma once

#include <spanheap/vga/surface.hpp>

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace spanheap::inline SPANHEAP_ABI::vga {

// Each takes pictures of one size. To leave an unchanged status bar alone, pass only the dirty region of
// each.

/// Copies every pixel.
template <bus Bus>
void present(const row_major_surface& from, const packed_surface<Bus>& to) {
    SPANHEAP_ASSERT(from.width == to.width && from.height == to.height, "the sizes differ");
    const bool one_run = from.pitch == from.width && to.pitch == static_cast<address>(to.width);
    const int rows = one_run ? from.height : 1;
    for (int y = 0; y < from.height && from.width > 0; y += rows) {
        to.card->io().copy(to.address_of(0, y),
                           {&from.at(0, y), static_cast<std::size_t>(from.width * rows)});
    }
}

/// For a bus that is much slower than memory: stores only the fours of pixels that differ from `shown`, a
/// copy of what the card holds, which it keeps up to date.
template <bus Bus>
void present_differences(const row_major_surface& from, const row_major_surface& shown,
                         const packed_surface<Bus>& to) {
    SPANHEAP_ASSERT(from.width == to.width && from.height == to.height && shown.width == to.width &&
                        shown.height == to.height,
                    "the sizes differ");
    const Bus io = to.card->io();
    const auto width = static_cast<std::size_t>(from.width);
    for (int y = 0; y < from.height && width > 0; ++y) {
        const std::uint8_t* const wanted = &from.at(0, y);
        std::uint8_t* const held = &shown.at(0, y);
        const address row = to.address_of(0, y);
        const auto update = [=]<class Unit>(std::size_t x, Unit fresh) {
            Unit old = 0;
            std::memcpy(&fresh, wanted + x, sizeof fresh);
            std::memcpy(&old, held + x, sizeof old);
            if (fresh != old) {
                std::memcpy(held + x, &fresh, sizeof fresh);
                io.store(row + x, fresh);
            }
        };
        const std::size_t fours = std::endian::native == std::endian::little ? width / 4 * 4 : 0;
        for (std::size_t x = 0; x < fours; x += 4) {
            update(x, std::uint32_t{});
        }
        for (std::size_t x = fours; x < width; ++x) {
            update(x, std::uint8_t{});
        }
    }
}

} // namespace spanheap::vga
