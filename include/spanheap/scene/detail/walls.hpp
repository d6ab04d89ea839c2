// Walls, from front to back. Each one narrows the window of rows through which its columns see further.
#pragma once

#include <spanheap/scene/detail/occlusion.hpp>
#include <spanheap/scene/detail/planes.hpp>
#include <spanheap/scene/detail/wall_layout.hpp>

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
        : height_(view.height), open_(view.width), windows_(static_cast<std::size_t>(view.width)) {}

    void clear() noexcept {
        open_.open_all();
        std::fill(windows_.begin(), windows_.end(), row_range{0, height_});
        occluders_.clear();
        saved_windows_.clear();
        pending_.clear();
    }

    [[nodiscard]] bool can_see(column_range columns) const noexcept { return open_.any_in(columns); }

    /// From front to back.
    [[nodiscard]] std::span<const occluder> occluders() const noexcept { return occluders_; }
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
    /// Where a piece's columns put their plane marks; null for a plane that goes on behind it.
    struct mark_targets {
        stored_rows* ceiling;
        stored_rows* floor;
        /// Only sky can reach down over a floor. Doom then shows the younger plane.
        bool ceiling_in_front;
    };

    template <class Provider>
    void add_piece(frame<Projection, Provider>& now, const segment& line, const wall_layout& layout,
                   const typename Projection::wall& face, column_range columns, room& inside,
                   plane_set& planes) {
        plane_set::marks ceiling{};
        plane_set::marks floor{};
        if (layout.ends_ceiling) {
            inside.ceiling = planes.with_room(inside.ceiling, columns);
            ceiling = planes.claim(columns);
        }
        if (layout.ends_floor) {
            inside.floor = planes.with_room(inside.floor, columns);
            floor = planes.claim(columns);
        }
        const mark_targets marks{layout.ends_ceiling ? planes.at(ceiling, columns.left) : nullptr,
                                 layout.ends_floor ? planes.at(floor, columns.left) : nullptr,
                                 layout.ends_ceiling && inside.ceiling > inside.floor};
        sweep(now, layout, face, columns, now.light.on_wall(line, inside.heights), marks);
        if (layout.ends_ceiling) {
            planes.attach(inside.ceiling, ceiling, columns);
        }
        if (layout.ends_floor) {
            planes.attach(inside.floor, floor, columns);
        }
    }

    template <class Provider>
    void sweep(frame<Projection, Provider>& now, const wall_layout& layout,
               const typename Projection::wall& face, column_range columns, light_falloff light,
               mark_targets marks) {
        const Projection& projection = now.projection;
        const auto texture_of = [&](tier part) {
            return part.exists() ? now.texels.wall(part.texture) : std::span<const texel_column>{};
        };
        const std::span<const texel_column> upper_texture = texture_of(layout.upper);
        const std::span<const texel_column> lower_texture = texture_of(layout.lower);
        auto scale = face.scales;
        auto top = projection.edge_at(face, layout.top);
        auto bottom = projection.edge_at(face, layout.bottom);
        auto upper_end = projection.edge_at(face, layout.one_sided ? layout.bottom : layout.opening_top);
        auto lower_start = projection.edge_at(face, layout.opening_bottom);

        for (int x = columns.left; x < columns.right; ++x) {
            const auto draw = [&](row_range rows, std::span<const texel_column> texture, fixed eye_row) {
                const auto step = projection.step_of(scale.value);
                const texel_column texels =
                    texture[wrap_column(projection.texture_column(face, x, step), texture.size())];
                now.list.walls.push_back({projection.textured(x, rows, eye_row, step, texels.size()),
                                          {texels},
                                          light.brightened_by(projection.brightening(scale.value))});
            };

            row_range window = windows_[static_cast<std::size_t>(x)];
            const row_range wall{std::min(std::max(top.first_row_below(), window.top), height_),
                                 std::max(std::min(bottom.end_of_rows_above(), window.bottom), 0)};
            const row_range above = window & row_range{0, wall.top};
            const row_range below =
                window & row_range{std::max(wall.bottom, marks.ceiling_in_front ? above.bottom : 0), height_};
            if (marks.ceiling != nullptr) {
                *marks.ceiling++ = above;
                window.top = wall.top;
            }
            if (layout.upper.exists()) {
                const row_range rows{wall.top, std::min(upper_end.end_of_rows_above(), window.bottom)};
                if (!rows.empty()) {
                    draw(rows, upper_texture, layout.upper.eye_row);
                }
                window.top = std::max(rows.top, rows.bottom);
            }
            if (marks.floor != nullptr) {
                *marks.floor++ = below;
                window.bottom = wall.bottom;
            }
            if (layout.lower.exists()) {
                const row_range rows{std::max(lower_start.first_row_below(), window.top), wall.bottom};
                if (!rows.empty()) {
                    draw(rows, lower_texture, layout.lower.eye_row);
                }
                window.bottom = std::min(rows.top, rows.bottom);
            }
            windows_[static_cast<std::size_t>(x)] = window;

            scale.advance();
            top.advance();
            bottom.advance();
            upper_end.advance();
            lower_start.advance();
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
        occluders_.push_back(wall);
    }

    int height_;
    open_columns open_;
    std::vector<stored_rows> windows_;
    std::vector<occluder> occluders_;
    column_store<stored_rows> saved_windows_;
    column_store<std::uint8_t> pending_;
};

} // namespace spanheap::scene::detail
