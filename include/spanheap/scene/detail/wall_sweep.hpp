// The passes over the columns of one piece of wall, which make its strokes and plane marks.
#pragma once

#include <spanheap/scene/detail/projection.hpp>

#include <algorithm>
#include <new>
#include <span>

namespace spanheap::scene::detail {

/// Each part of the wall is a loop of its own. That keeps few values live, and puts columns that share texels
/// next to each other in the list.
template <class Projection>
class wall_sweep {
public:
    using edge = typename Projection::edge;

    /// `windows` has an entry for each column of the view.
    wall_sweep(const Projection& projection, const typename Projection::wall& face, column_range columns,
               stored_rows* windows, int height) noexcept
        : projection_(projection), face_(face), columns_(columns), windows_(windows), height_(height) {}

    /// `marks` starts at the first column of the piece.
    void mark_ceiling(fixed ceiling, stored_rows* marks) const noexcept {
        edge line = projection_.edge_at(face_, ceiling);
        for (stored_rows& window : windows()) {
            const int end = first_row(line, window);
            *marks++ = window & row_range{0, end};
            window.top = static_cast<std::int16_t>(end);
            line.advance();
        }
    }

    void mark_floor(fixed floor, stored_rows* marks) const noexcept {
        edge line = projection_.edge_at(face_, floor);
        for (stored_rows& window : windows()) {
            const int start = end_row(line, window);
            *marks++ = row_range{std::max<int>(start, window.top), window.bottom};
            window.bottom = static_cast<std::int16_t>(start);
            line.advance();
        }
    }

    /// Adds the strokes of the tier between two heights, and takes it off the top or the bottom of the
    /// windows.
    template <bool IsUpper>
    void draw_tier(batch<wall_stroke>& strokes, fixed from, fixed to, std::span<const texel_column> texture,
                   fixed eye_row, light_falloff light, bool untextured) const {
        const typename Projection::wall face = face_;
        edge top = projection_.edge_at(face, from);
        edge bottom = projection_.edge_at(face, to);
        auto scale = face.scales;
        wall_stroke* next = strokes.room_for(static_cast<std::size_t>(columns_.size()));
        for (int x = columns_.left; stored_rows & window : windows()) {
            const row_range rows{first_row(top, window), end_row(bottom, window)};
            if constexpr (IsUpper) {
                window.top = static_cast<std::int16_t>(std::max(rows.top, rows.bottom));
            } else {
                window.bottom = static_cast<std::int16_t>(std::min(rows.top, rows.bottom));
            }
            if (!rows.empty()) {
                const lit shade = light.brightened_by(projection_.brightening(scale.value));
                if (untextured) [[unlikely]] {
                    ::new (next++) wall_stroke{plain_stroke(x, rows, texture, shade)};
                } else {
                    const auto step = projection_.step_of(scale.value);
                    const texel_column texels =
                        texture[wrap_column(projection_.texture_column(face, x, step), texture.size())];
                    ::new (next++) wall_stroke{
                        projection_.textured(x, rows, eye_row, step, texels.size()), {texels}, shade};
                }
            }
            ++x;
            scale.advance();
            top.advance();
            bottom.advance();
        }
        strokes.end_at(next);
    }

private:
    [[nodiscard]] std::span<stored_rows> windows() const noexcept {
        return {windows_ + columns_.left, windows_ + columns_.right};
    }

    [[nodiscard]] int first_row(edge line, row_range window) const noexcept {
        return std::min(std::max(line.first_row_below(), window.top), height_);
    }
    [[nodiscard]] static int end_row(edge line, row_range window) noexcept {
        return std::max(std::min(line.end_of_rows_above(), window.bottom), 0);
    }

    const Projection& projection_;
    const typename Projection::wall& face_;
    column_range columns_;
    stored_rows* windows_;
    int height_;
};

} // namespace spanheap::scene::detail
