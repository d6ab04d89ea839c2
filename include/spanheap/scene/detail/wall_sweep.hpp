// The passes over the columns of one piece of wall, which make its strokes and plane marks.
#pragma once

#include <spanheap/core/extremes.hpp>
#include <spanheap/scene/detail/projection.hpp>

#include <new>
#include <span>

namespace spanheap::inline SPANHEAP_ABI::scene::detail {

struct tier_look {
    std::span<const texel_column> texture;
    /// The texture's row that is level with the eye.
    fixed eye_row;
    light_falloff light;
    bool untextured;
};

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

    /// Takes the rows beyond a ceiling (`IsUpper`) or a floor out of the windows, and puts them in `marks`,
    /// which starts at the first column of the piece. Returns the first column that it set: those before lose
    /// no row.
    template <bool IsUpper>
    SPANHEAP_NOINLINE int mark_plane(fixed height, stored_rows* marks) const noexcept {
        edge line = projection_.edge_at(face_, height);
        stored_rows* window = windows_ + columns_.left;
        stored_rows* const end = windows_ + columns_.right;
        while (!cuts<IsUpper>(line, *window)) {
            line.advance();
            if (++window == end) {
                return columns_.right;
            }
        }
        const auto first = static_cast<int>(window - windows_);
        marks += first - columns_.left;
        for (const int view_height = height_; window != end; ++window, line.advance()) {
            *marks++ = take_plane<IsUpper>(line, *window, view_height);
        }
        return first;
    }

    /// The same for a plane that is not drawn.
    template <bool IsUpper>
    void skip_plane(fixed height) const noexcept {
        edge line = projection_.edge_at(face_, height);
        for (int x = columns_.left; x < columns_.right; ++x, line.advance()) {
            take_plane<IsUpper>(line, windows_[x], height_);
        }
    }

    /// Adds the strokes from the top (`IsUpper`) or the bottom of the windows to a height, and takes their
    /// rows out of the windows.
    template <bool IsUpper>
    SPANHEAP_NOINLINE void draw_tier(batch<wall_stroke>& strokes, fixed height, const tier_look& look) const {
        if (look.untextured) [[unlikely]] {
            sweep_tier<IsUpper>(strokes, height, look.light,
                                [&](int x, row_range rows, auto /*size*/, lit shade) {
                                    return plain_stroke(x, rows, look.texture, shade);
                                });
            return;
        }
        sweep_tier<IsUpper>(
            strokes, height, look.light,
            [&projection = projection_, face = face_, texture = look.texture,
             eye_row = look.eye_row](int x, row_range rows, auto size, lit shade) {
                const auto step = projection.step_of(size);
                const texel_column texels =
                    texture[wrap_column(projection.texture_column(face, x, step), texture.size())];
                return wall_stroke{
                    projection.textured(x, rows, eye_row, step, texels.size()), {texels}, shade};
            });
    }

private:
    template <bool IsUpper>
    [[nodiscard]] SPANHEAP_INLINE static bool cuts(edge line, row_range window) noexcept {
        return IsUpper ? line.first_row_below() > window.top : line.end_of_rows_above() < window.bottom;
    }

    template <bool IsUpper>
    SPANHEAP_INLINE static stored_rows take_plane(edge line, stored_rows& window, int view_height) noexcept {
        const row_range open = window;
        if (!cuts<IsUpper>(line, open)) {
            return {};
        }
        if constexpr (IsUpper) {
            window.top = static_cast<std::int16_t>(min_of(line.first_row_below(), view_height));
            return row_range{open.top, min_of(line.first_row_below(), open.bottom)};
        } else {
            window.bottom = static_cast<std::int16_t>(max_of(line.end_of_rows_above(), 0));
            return row_range{max_of(line.end_of_rows_above(), open.top), open.bottom};
        }
    }

    template <bool IsUpper>
    SPANHEAP_INLINE void sweep_tier(batch<wall_stroke>& strokes, fixed height, light_falloff light,
                                    auto stroke_of) const {
        const Projection& projection = projection_;
        stored_rows* const windows = windows_;
        edge line = projection.edge_at(face_, height);
        auto scale = face_.scales;
        wall_stroke* next = strokes.room_for(static_cast<std::size_t>(columns_.size()));
        for (int x = columns_.left, right = columns_.right; x < right; ++x, scale.advance(), line.advance()) {
            row_range rows = windows[x];
            if constexpr (IsUpper) {
                rows.bottom = min_of(rows.bottom, line.end_of_rows_above());
            } else {
                rows.top = max_of(rows.top, line.first_row_below());
            }
            if (!rows.empty()) {
                (IsUpper ? windows[x].top : windows[x].bottom) =
                    static_cast<std::int16_t>(IsUpper ? rows.bottom : rows.top);
                ::new (next++) wall_stroke{stroke_of(
                    x, rows, scale.value, light.brightened_by(projection.brightening(scale.value)))};
            }
        }
        strokes.end_at(next);
    }

    const Projection& projection_;
    const typename Projection::wall& face_;
    column_range columns_;
    stored_rows* windows_;
    int height_;
};

} // namespace spanheap::scene::detail
