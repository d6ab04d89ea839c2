// The passes over the columns of one piece of wall, which make its strokes and plane marks.
#pragma once

#include <spanheap/core/extremes.hpp>
#include <spanheap/scene/detail/planes.hpp>

#include <span>

namespace spanheap::inline SPANHEAP_ABI::scene::detail {

struct tier_look {
    std::span<const texel_column> texture;
    /// The texture's row that is level with the eye.
    fixed eye_row;
    upright_light light;
};

/// Each part of the wall is a loop of its own. That keeps few values live, and puts columns that share texels
/// next to each other in the list.
template <class Projection>
class wall_sweep {
public:
    /// `windows` has an entry for each column of the view.
    SPANHEAP_NOINLINE wall_sweep(const frame<Projection>& now, const segment& line,
                                 const typename Projection::sighting& seen, column_range columns,
                                 fixed x_offset, stored_rows* windows, int height) noexcept
        : now_(now), columns_(columns), windows_(windows), height_(height),
          face_(now.projection.project(line, seen, columns, x_offset + line.offset)) {}

    [[nodiscard]] const typename Projection::wall& face() const noexcept { return face_; }

    /// Takes the rows beyond a ceiling (`IsUpper`) or a floor out of the windows, and gives them to a plane.
    template <bool IsUpper>
    SPANHEAP_NOINLINE void mark_plane(fixed height, plane_set& planes, plane_set::id owner) const {
        edge line =
            IsUpper ? now_.projection.rows_below(face_, height) : now_.projection.rows_above(face_, height);
        const column_range columns = reached_by<IsUpper>(line, [](row_range) { return true; });
        if (columns.empty()) {
            return;
        }
        planes.mark(owner, columns, [&](stored_rows* marks) {
            for (stored_rows& window : std::span{windows_ + columns.left, windows_ + columns.right}) {
                take_plane<IsUpper>(line.value.floor(), window, *marks++);
                line.advance();
            }
        });
    }

    /// Adds the strokes from the top (`IsUpper`) or the bottom of the windows to a height, and takes their
    /// rows out of the windows. `look()` is asked for a `tier_look` only if some may show.
    template <bool IsUpper>
    SPANHEAP_INLINE void draw_tier(fixed height, auto look) const {
        if (const tier_reach reach = reach_of_tier<IsUpper>(height); !reach.columns.empty()) {
            add_strokes<IsUpper>(reach, look());
        }
    }

private:
    using edge = typename Projection::edge;
    using row = decltype(edge{}.value.floor());

    struct tier_reach {
        column_range columns;
        edge line;
    };

    /// Leaves out, at both ends, columns whose windows the edge does not come into at all or that are not
    /// `wanted`, and moves the edge on to the first of the rest. Most walls are hidden in large part.
    template <bool IsUpper>
    [[nodiscard]] SPANHEAP_INLINE column_range reached_by(edge& line, auto wanted) const noexcept {
        const row first = line.value.floor();
        const row last = line.after(columns_.size() - 1).floor();
        const row deepest = IsUpper ? max_of(first, last) : min_of(first, last);
        const auto is_reached = [&](const stored_rows& window) {
            return (IsUpper ? window.top < deepest : window.bottom > deepest) && wanted(window);
        };
        const stored_rows* const windows = windows_;
        column_range columns = columns_;
        while (!is_reached(windows[columns.left])) {
            if (++columns.left == columns.right) {
                return {};
            }
        }
        while (!is_reached(windows[columns.right - 1])) {
            --columns.right;
        }
        line.value = line.after(columns.left - columns_.left);
        return columns;
    }

    template <bool IsUpper>
    SPANHEAP_INLINE void take_plane(row limit, stored_rows& window, stored_rows& mark) const noexcept {
        if (IsUpper ? limit <= window.top : limit >= window.bottom) {
            mark = {};
            return;
        }
        mark = window;
        std::int16_t& moving = IsUpper ? window.top : window.bottom;
        if (IsUpper ? limit < window.bottom : limit > window.top) [[likely]] {
            (IsUpper ? mark.bottom : mark.top) = moving = static_cast<std::int16_t>(limit);
        } else {
            moving =
                static_cast<std::int16_t>(IsUpper ? std::min<row>(limit, height_) : std::max<row>(limit, 0));
        }
    }

    template <bool IsUpper>
    [[nodiscard]] SPANHEAP_INLINE tier_reach reach_of_tier(fixed height) const noexcept {
        edge line =
            IsUpper ? now_.projection.rows_above(face_, height) : now_.projection.rows_below(face_, height);
        const column_range columns =
            reached_by<IsUpper>(line, [](row_range window) { return !window.empty(); });
        return {columns, line};
    }

    template <bool IsUpper>
    SPANHEAP_NOINLINE void add_strokes(const tier_reach& reach, const tier_look& look) const {
        batch<wall_stroke>& strokes = now_.list->walls;
        wall_stroke* const first = strokes.room_for(static_cast<std::size_t>(reach.columns.size()));
        wall_stroke* next = first;

        // Copies, which the stores cannot change. Each member is stored as soon as it is known, which a 386's
        // few registers need.
        const Projection& projection = now_.projection;
        const typename Projection::wall face = face_;
        const auto [texture, eye_row, light] = look;
        const repeating_columns across{texture.size()};
        stored_rows* const windows = windows_;
        edge line = reach.line;
        per_column scale{face.scales.after(reach.columns.left - columns_.left), face.scales.step};
        for (int x = reach.columns.left, right = reach.columns.right; x < right;
             ++x, scale.advance(), line.advance()) {
            stored_rows& window = windows[x];
            const row top = IsUpper ? window.top : std::max<row>(window.top, line.value.floor());
            const row bottom = IsUpper ? std::min<row>(window.bottom, line.value.floor()) : window.bottom;
            if (top >= bottom) {
                continue;
            }
            (IsUpper ? window.top : window.bottom) = static_cast<std::int16_t>(IsUpper ? bottom : top);
            auto& [run, sample, shade] = *next++;
            run.x = x;
            run.top = static_cast<int>(top);
            run.bottom = static_cast<int>(bottom);
            shade = light.at(projection.scale_step(scale.value));
            const auto step = projection.step_of(scale.value);
            sample = {texture[across.index_of(face.texture_column(x, step))]};
            projection.align(run, eye_row, step, sample.texels.size());
        }
        if (now_.list->style.flat_walls) {
            make_plain({first, next}, texture);
        }
        strokes.end_at(next);
    }

    const frame<Projection>& now_;
    column_range columns_;
    stored_rows* windows_;
    int height_;
    typename Projection::wall face_;
};

} // namespace spanheap::scene::detail
