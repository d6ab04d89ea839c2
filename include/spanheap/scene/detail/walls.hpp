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

namespace spanheap::inline SPANHEAP_ABI::scene::detail {

/// The subsector whose walls are being added, and the planes that they mark.
struct room {
    const sector& heights;
    plane_set::id floor = 0;
    plane_set::id ceiling = 0;
};

template <class Projection>
class wall_set {
public:
    static constexpr std::size_t not_masked = SIZE_MAX;

    /// A visible piece of wall that may hide sprites or has a masked texture.
    struct occluder {
        column_range columns;
        /// The least and the greatest of its scales.
        typename Projection::scale farthest;
        typename Projection::scale nearest;
        const segment* line;
        silhouette outline;
        /// The windows just behind it. An opaque wall has none.
        column_store<stored_rows>::origin windows;
        std::size_t masked_index;

        [[nodiscard]] bool is_masked() const noexcept { return masked_index != not_masked; }
    };

    /// What only an occluder with a masked texture needs.
    struct masked_wall {
        typename Projection::wall face;
        /// Whether each column is still to be drawn.
        column_store<std::uint8_t>::origin pending;
    };

    explicit wall_set(extent view)
        : height_(view.height), open_(view.width), windows_(static_cast<std::size_t>(view.width)),
          index_(view.width) {}

    void clear() noexcept {
        open_.open_all();
        std::fill(windows_.begin(), windows_.end(), row_range{0, height_});
        occluders_.clear();
        masked_.clear();
        index_.clear();
        saved_windows_.clear();
        pending_.clear();
    }

    [[nodiscard]] bool can_see(column_range columns) const noexcept { return open_.any_in(columns); }

    /// Calls `visit(wall, shared_columns)` for each occluder in these columns, from back to front.
    SPANHEAP_INLINE void for_each_occluder(column_range columns, auto visit) const {
        index_.for_each_near(columns, [=, first = occluders_.begin()](std::size_t number) {
            if (const occluder& wall = first[number];
                wall.columns.left < columns.right && columns.left < wall.columns.right) {
                visit(wall, wall.columns & columns);
            }
        });
    }

    [[nodiscard]] bool has_masked() const noexcept { return !masked_.empty(); }
    [[nodiscard]] const typename Projection::wall& face_of(const occluder& wall) const noexcept {
        return masked_[wall.masked_index].face;
    }
    [[nodiscard]] const stored_rows* windows_of(const occluder& wall, int x) noexcept {
        return saved_windows_.at(wall.windows, x);
    }
    [[nodiscard]] std::uint8_t* pending_of(const occluder& wall, int x) noexcept {
        return pending_.at(masked_[wall.masked_index].pending, x);
    }

    template <class Provider>
    SPANHEAP_INLINE void add(frame<Projection, Provider>& now, const segment& line, room& inside,
                             plane_set& planes) {
        const typename Projection::sighting seen = now.projection.sight(line.from, line.to);
        if (const column_range piece = open_.first_in(seen.columns); !piece.empty()) {
            add_visible(now, line, seen, piece, inside, planes);
        }
    }

private:
    template <class Provider>
    SPANHEAP_NOINLINE void add_visible(frame<Projection, Provider>& now, const segment& line,
                                       const typename Projection::sighting& seen, column_range piece,
                                       room& inside, plane_set& planes) {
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

    template <class Provider>
    SPANHEAP_INLINE void add_piece(frame<Projection, Provider>& now, const segment& line,
                                   const wall_layout& layout, const typename Projection::wall& face,
                                   column_range columns, room& inside, plane_set& planes) {
        const wall_sweep<Projection> sweep{now.projection, face, columns, windows_.data(), height_};
        if (layout.ends_ceiling) {
            inside.ceiling = planes.with_room(inside.ceiling, columns);
        }
        if (layout.ends_floor) {
            inside.floor = planes.with_room(inside.floor, columns);
        }
        // Sky can reach down over a floor. Doom then shows the younger plane, so that one is marked first.
        const bool ceiling_first = inside.ceiling >= inside.floor;
        const auto mark_ceiling = [&](stored_rows* marks) {
            return sweep.template mark_plane<true>(layout.top, marks);
        };
        const auto mark_floor = [&](stored_rows* marks) {
            return sweep.template mark_plane<false>(layout.bottom, marks);
        };
        if (layout.ends_ceiling && ceiling_first) {
            planes.mark(inside.ceiling, columns, mark_ceiling);
        }
        if (layout.ends_floor) {
            planes.mark(inside.floor, columns, mark_floor);
        }
        if (layout.ends_ceiling && !ceiling_first) {
            planes.mark(inside.ceiling, columns, mark_ceiling);
        }
        if (!layout.upper.exists() && !layout.lower.exists()) {
            return;
        }

        const light_falloff light = now.light.on_wall(line, inside.heights);
        const auto look_of = [&](tier part) {
            return tier_look{now.texels.wall(part.texture), part.eye_row, light, now.list.style.flat_walls};
        };
        if (layout.upper.exists()) {
            if (!layout.ends_ceiling) {
                sweep.template skip_plane<true>(layout.top);
            }
            sweep.template draw_tier<true>(now.list.walls, layout.opening_top, look_of(layout.upper));
        }
        if (layout.lower.exists()) {
            if (!layout.ends_floor) {
                sweep.template skip_plane<false>(layout.bottom);
            }
            sweep.template draw_tier<false>(now.list.walls, layout.opening_bottom, look_of(layout.lower));
        }
    }

    SPANHEAP_INLINE void remember(const segment& line, const wall_layout& layout,
                                  const typename Projection::wall& face, column_range columns) {
        if (!layout.outline.cuts_any()) {
            return;
        }
        const bool masked = layout.masked && !layout.outline.opaque;
        const bool recedes = face.last_scale < face.scales.value;
        const auto farthest = recedes ? face.last_scale : face.scales.value;
        const auto nearest = recedes ? face.scales.value : face.last_scale;
        typename column_store<stored_rows>::origin windows{};
        if (!layout.outline.opaque) {
            windows = saved_windows_.claim(columns);
            std::copy_n(windows_.begin() + columns.left, columns.size(),
                        saved_windows_.at(windows, columns.left));
        }
        occluders_.add(columns, farthest, nearest, &line, layout.outline, windows,
                       masked ? masked_.size() : not_masked);
        if (masked) {
            const auto pending = pending_.claim(columns);
            std::fill_n(pending_.at(pending, columns.left), columns.size(), std::uint8_t{1});
            masked_.add(face, pending);
        }
        index_.add(columns);
    }

    int height_;
    open_columns open_;
    std::vector<stored_rows> windows_;
    batch<occluder> occluders_;
    batch<masked_wall> masked_;
    occluder_index index_;
    column_store<stored_rows> saved_windows_;
    column_store<std::uint8_t> pending_;
};

} // namespace spanheap::scene::detail
