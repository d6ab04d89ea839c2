// Patches on the screen: status bars, menus and text, at any size.
#pragma once

#include <spanheap/core/extremes.hpp>
#include <spanheap/draw/scalar.hpp>

#include <cstdint>
#include <cstring>

namespace spanheap::inline SPANHEAP_ABI {

/// A grid of texels stretched over a rectangle of cells, which may reach past the surface. Each cell shows
/// the texel under its middle, so patches that touch on the grid touch on the surface.
struct patch_grid {
    int left = 0;
    int top = 0;
    int width = 320;
    int height = 200;
    int columns = 320;
    int rows = 200;

    /// The first cell across that shows grid column `x` or a later one.
    [[nodiscard]] constexpr int cell_x(int x) const noexcept { return left + first_cell(x, width, columns); }
    [[nodiscard]] constexpr int cell_y(int y) const noexcept { return top + first_cell(y, height, rows); }

private:
    static constexpr int first_cell(int texel, int cells, int texels) noexcept {
        if (cells == texels) {
            return texel;
        }
        // The least c with (c + 1/2) texels >= texel cells.
        const std::int64_t dividend = std::int64_t{2} * texel * cells - texels;
        const std::int64_t divisor = std::int64_t{2} * texels;
        return static_cast<int>(dividend / divisor + (dividend % divisor > 0 ? 1 : 0));
    }
};

namespace detail {

/// Cells whose x is equal modulo this are cheapest to draw one after another, as in the planes of a VGA.
template <class Surface>
inline constexpr int column_groups = 1;
template <class Surface>
    requires(Surface::groups > 1)
inline constexpr int column_groups<Surface> = Surface::groups;

/// With the patch's top left corner at that cell.
template <surface Surface>
void draw_unstretched(const Surface screen, const patch& picture, int left, int top, auto shade, auto write) {
    const int right = min_of(left + picture.width, screen.cells_across());
    for (int group = 0; group < column_groups<Surface>; ++group) {
        for (int x = max_of(left, 0) + group; x < right; x += column_groups<Surface>) {
            const auto cells = screen.column(x);
            for (const post& run : picture.column(x - left)) {
                const int start = top + run.top;
                const int end = min_of(start + static_cast<int>(run.texels.size()), screen.height);
                const std::uint8_t* const texels = run.texels.data();
                SPANHEAP_UNROLL_BY(2)
                for (int y = max_of(start, 0); y < end; ++y) {
                    cells.paint(y, shade(texels[y - start]), write);
                }
            }
        }
    }
}

/// Calls `paint(y, texel)` for each row of cells, above `height`, of a post whose first texel is in grid row
/// `row`.
SPANHEAP_INLINE void walk_stretched(texel_column texels, int row, const patch_grid& grid, int height,
                                    auto paint) {
    const int top = max_of(grid.cell_y(row), 0);
    // Stepping by exact fractions keeps every patch on the same grid lines.
    const int denominator = 2 * grid.height;
    const std::int64_t start =
        (std::int64_t{2} * (top - grid.top) + 1) * grid.rows - std::int64_t{row} * denominator;
    const auto whole_step = static_cast<std::size_t>(grid.rows < grid.height ? 0 : grid.rows / grid.height);
    const int rest_step = 2 * (grid.rows - static_cast<int>(whole_step) * grid.height);
    const std::int64_t first = start < denominator ? 0 : start / denominator;
    if (first >= static_cast<std::int64_t>(texels.size())) {
        return;
    }
    auto rest = static_cast<int>(start - first * denominator);
    auto index = static_cast<std::size_t>(first);
    for (int y = top; y < height && index < texels.size(); ++y) {
        paint(y, texels[index]);
        rest += rest_step;
        const bool carry = rest >= denominator;
        index += whole_step + (carry ? 1U : 0U);
        rest -= carry ? denominator : 0;
    }
}

/// Fills the rows of a post, which are `count` bytes from `first` on, with stores of a fixed size that may
/// overlap.
template <std::size_t Piece = 8>
SPANHEAP_INLINE void fill_stretched(std::uint8_t* first, std::size_t count, std::ptrdiff_t pitch, auto walk,
                                    auto shade) {
    if (Piece == 1 || count >= Piece) {
        walk([=](int y, std::uint8_t texel) {
            std::uint8_t* const row = first + y * pitch;
            const std::uint8_t colour = shade(texel);
            std::memset(row, colour, Piece);
            for (std::size_t done = Piece; Piece == 8 && done + Piece < count; done += Piece) {
                std::memset(row + done, colour, Piece);
            }
            std::memset(row + count - Piece, colour, Piece);
        });
    } else if constexpr (Piece > 1) {
        fill_stretched<Piece / 2>(first, count, pitch, walk, shade);
    }
}

/// Draws a post whose first texel is in grid row `row`, over the cells from `left` up to `right`.
template <surface Surface, class Writer>
void draw_stretched_post(const Surface& screen, texel_column texels, int left, int right, int row,
                         const patch_grid& grid, auto shade, Writer write) {
    const auto walk = [&](auto paint) { walk_stretched(texels, row, grid, screen.height, paint); };
    if constexpr (std::same_as<Surface, row_major_surface> && std::same_as<Writer, opaque>) {
        fill_stretched(&screen.at(left, 0), static_cast<std::size_t>(right - left), screen.pitch, walk,
                       shade);
    } else {
        walk([&](int y, std::uint8_t texel) {
            screen.paint_row(y, left, right, [colour = shade(texel)](int /*cell*/) { return colour; }, write);
        });
    }
}

} // namespace detail

/// Draws a patch with its origin at (x, y) of the grid, clipped to the surface. By default a texel is a cell.
template <surface Surface, shader<typename Surface::pixel> Shader = unlit,
          writer<typename Surface::pixel> Writer = opaque>
void draw_patch(const Surface& screen, const patch& picture, int x, int y, const patch_grid& grid = {},
                Shader shade = {}, Writer write = {}) {
    SPANHEAP_ASSERT(grid.columns > 0 && grid.rows > 0, "the grid is empty");
    x -= picture.origin_x;
    y -= picture.origin_y;
    const int across = screen.cells_across();
    if (grid.width == grid.columns && grid.height == grid.rows) {
        detail::draw_unstretched(screen, picture, grid.cell_x(x), grid.cell_y(y), shade, write);
        return;
    }
    if (grid.height <= 0 || screen.height == 0) {
        return;
    }
    for (int index = 0, edge = grid.cell_x(x); index < picture.width; ++index) {
        const int left = max_of(edge, 0);
        edge = grid.cell_x(x + index + 1);
        const int right = min_of(edge, across);
        if (left < right) {
            for (const post& run : picture.column(index)) {
                detail::draw_stretched_post(screen, run.texels, left, right, y + run.top, grid, shade, write);
            }
        }
    }
}

} // namespace spanheap
