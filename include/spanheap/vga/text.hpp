// Pictures in text mode: each character is a half block, whose two colours are two pixels.
#pragma once

#include <spanheap/draw/surface.hpp>
#include <spanheap/draw/texels.hpp>
#include <spanheap/vga/adapter.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

namespace spanheap::inline SPANHEAP_ABI::vga {

/// The red, green and blue of the 16 colours of text, each from 0 to 255.
using text_colours = std::array<std::array<std::uint8_t, 3>, 16>;

// clang-format off
inline constexpr text_colours standard_text_colours{{
    {0, 0, 0},     {0, 0, 170},    {0, 170, 0},    {0, 170, 170},
    {170, 0, 0},   {170, 0, 170},  {170, 85, 0},   {170, 170, 170},
    {85, 85, 85},  {85, 85, 255},  {85, 255, 85},  {85, 255, 255},
    {255, 85, 85}, {255, 85, 255}, {255, 255, 85}, {255, 255, 255}}};
// clang-format on

/// The character whose upper half is foreground, in code page 437.
inline constexpr std::uint8_t upper_half_block = 0xdf;

/// Shows a picture of any size on 80x25 or 80x50 characters, as 80x50 or 80x100 pixels. Blinking must be off.
class text_presenter {
public:
    static constexpr int columns = 80;

    constexpr explicit text_presenter(int rows) noexcept : rows_(rows) {
        SPANHEAP_ASSERT(rows == 25 || rows == 50, "text modes have 25 or 50 rows");
    }

    /// Maps each colour of the palette to the nearest of those that the card shows.
    constexpr void set_palette(palette_view colours, const text_colours& shown = standard_text_colours) {
        for (std::size_t index = 0; index < nearest_.size(); ++index) {
            int least = INT32_MAX;
            for (std::size_t candidate = 0; candidate < shown.size(); ++candidate) {
                int distance = 0;
                for (std::size_t part = 0; part < 3; ++part) {
                    const int difference = colours[3 * index + part] - shown[candidate][part];
                    distance += difference * difference;
                }
                if (distance < least) {
                    least = distance;
                    nearest_[index] = static_cast<std::uint8_t>(candidate);
                }
            }
        }
    }

    /// Each half block shows the pixel under its middle.
    template <bus Bus>
    void present(const row_major_surface& from, Bus io) const {
        SPANHEAP_ASSERT(from.width > 0 && from.height > 0, "the picture is empty");
        std::array<int, columns> xs{};
        for (int column = 0; int& x : xs) {
            x = (2 * column++ + 1) * from.width / (2 * columns);
        }
        address at = text_memory;
        for (int row = 0; row < rows_; ++row) {
            const std::uint8_t* const upper = &from.at(0, (4 * row + 1) * from.height / (4 * rows_));
            const std::uint8_t* const lower = &from.at(0, (4 * row + 3) * from.height / (4 * rows_));
            for (const int x : xs) {
                io.store(at, static_cast<std::uint16_t>(nearest_[lower[x]] << 12 | nearest_[upper[x]] << 8 |
                                                        upper_half_block));
                at += 2;
            }
        }
    }

private:
    int rows_;
    colormap nearest_{};
};

} // namespace spanheap::vga
