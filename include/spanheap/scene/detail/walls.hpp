// Walls, from front to back. Each one narrows the window of rows through which its columns see further.
#pragma once

#include <spanheap/scene/detail/occluder_index.hpp>
#include <spanheap/scene/detail/occlusion.hpp>
#include <spanheap/scene/detail/planes.hpp>
#include <spanheap/scene/detail/wall_layout.hpp>
#include <spanheap/scene/detail/wall_sweep.hpp>

#include <algorithm>
#include <span>
#include <vector>

namespace spanheap::scene::detail {

/// The subsector whose walls are being added, and the planes that they mark.
struct room {
    const sector& heights;
    plane_set::id floor = 0;
    plane_set::id ceiling = 0;
};

template <class Projection>
class wall_set {
public:
    /// A visible piece of wall that may hide sprites or has a masked texture.
    struct occluder {
        column_range columns;
        typename Projection::wall face;
        const segment* line;
        silhouette outline;
        bool masked;
        /// The windows just behind it. An opaque wall has none.
        column_store<stored_rows>::origin windows;
        /// For a masked one, whether each column is still to be drawn.
        column_store<std::uint8_t>::origin pending;
    };

    explicit wall_set(extent view)
        : height_(view.height), open_(view.width), windows_(static_cast<std::size_t>(view.width)),
          index_(view.width) {}

    void clear() noexcept {
        open_.open_all();
        std::fill(windows_.begin(), windows_.end(), row_range{0, height_});
        occluders_.clear();
        index_.clear();
        saved_windows_.clear();
        pending_.clear();
    }

    [[nodiscard]] bool can_see(column_range columns) const noexcept { return open_.any_in(columns); }

    /// Calls `visit(wall, shared_columns)` for each occluder in these columns, from back to front.
    void for_each_occluder(column_range columns, auto visit) const {
        index_.for_each_near(columns, [&](std::size_t number) {
            if (const column_range shared = occluders_[number].columns & columns; !shared.empty()) {
                visit(occluders_[number], shared);
            }
        });
    }

    [[nodiscard]] const stored_rows* windows_of(const occluder& wall, int x) noexcept {
        return saved_windows_.at(wall.windows, x);
    }
    [[nodiscard]] std::uint8_t* pending_of(const occluder& wall, int x) noexcept {
        return pending_.at(wall.pending, x);
    }

    template <class Provider>
    void add(frame<Projection, Provider>& now, const segment& line, room& inside, plane_set& planes) {
        const typename Projection::sighting seen = now.projection.sight(line.from, line.to);
        column_range piece = open_.first_in(seen.columns);
        if (piece.empty()) {
            return;
        }
        const wall_kind kind = kind_of(now.map, line, inside.heights);
        if (kind == wall_kind::invisible) {
            return;
        }
        const wall_layout layout = lay_out(now.map, line, inside.heights, now.eye.z, now.texels);
        const fixed texture_offset = now.map.sides[line.side].x_offset + line.offset;
        for (; !piece.empty(); piece = open_.first_in({piece.right, seen.columns.right})) {
            const typename Projection::wall face = now.projection.project(line, seen, piece, texture_offset);
            add_piece(now, line, layout, face, piece, inside, planes);
            remember(line, layout, face, piece);
        }
        if (kind == wall_kind::solid) {
            open_.close(seen.columns);
        }
    }

private:
    template <class Provider>
    void add_piece(frame<Projection, Provider>& now, const segment& line, const wall_layout& layout,
                   const typename Projection::wall& face, column_range columns, room& inside,
                   plane_set& planes) {
        const wall_sweep<Projection> sweep{now.projection, face, columns, windows_.data(), height_};
        if (layout.ends_ceiling) {
            inside.ceiling = planes.with_room(inside.ceiling, columns);
        }
        if (layout.ends_floor) {
            inside.floor = planes.with_room(inside.floor, columns);
        }
        // Sky can reach down over a floor. Doom then shows the younger plane, so that one is marked first.
        const bool ceiling_first = inside.ceiling >= inside.floor;
        const auto mark_ceiling = [&] {
            planes.mark(inside.ceiling, columns,
                        [&](stored_rows* marks) { sweep.mark_ceiling(layout.top, marks); });
        };
        if (layout.ends_ceiling && ceiling_first) {
            mark_ceiling();
        }
        if (layout.ends_floor) {
            planes.mark(inside.floor, columns,
                        [&](stored_rows* marks) { sweep.mark_floor(layout.bottom, marks); });
        }
        if (layout.ends_ceiling && !ceiling_first) {
            mark_ceiling();
        }

        const light_falloff light = now.light.on_wall(line, inside.heights);
        if (layout.upper.exists()) {
            sweep.template draw_tier<true>(now.list.walls, layout.top, layout.opening_top,
                                           now.texels.wall(layout.upper.texture), layout.upper.eye_row, light,
                                           now.list.style.flat_walls);
        }
        if (layout.lower.exists()) {
            sweep.template draw_tier<false>(now.list.walls, layout.opening_bottom, layout.bottom,
                                            now.texels.wall(layout.lower.texture), layout.lower.eye_row,
                                            light, now.list.style.flat_walls);
        }
    }

    void remember(const segment& line, const wall_layout& layout, const typename Projection::wall& face,
                  column_range columns) {
        if (!layout.outline.cuts_any()) {
            return;
        }
        occluder wall{columns, face, &line, layout.outline, layout.masked && !layout.outline.opaque, {}, {}};
        if (!layout.outline.opaque) {
            wall.windows = saved_windows_.claim(columns);
            std::copy_n(windows_.begin() + columns.left, columns.size(),
                        saved_windows_.at(wall.windows, columns.left));
        }
        if (wall.masked) {
            wall.pending = pending_.claim(columns);
            std::fill_n(pending_of(wall, columns.left), columns.size(), std::uint8_t{1});
        }
        occluders_.add(wall);
        index_.add(columns);
    }

    int height_;
    open_columns open_;
    std::vector<stored_rows> windows_;
    batch<occluder> occluders_;
    occluder_index index_;
    column_store<stored_rows> saved_windows_;
    column_store<std::uint8_t> pending_;
};

} // namespace spanheap::scene::detail
