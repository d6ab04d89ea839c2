// What the walls leave behind for the sprites: their outlines, their windows and their masked textures.
#pragma once

#include <spanheap/scene/detail/occluder_index.hpp>
#include <spanheap/scene/detail/wall_layout.hpp>

#include <algorithm>

namespace spanheap::inline SPANHEAP_ABI::scene::detail {

template <class Projection>
class occluder_set {
public:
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
        /// Among the masked walls, if it is one.
        std::size_t masked_number;
    };

    /// The most that any of some occluders can do to a sprite.
    struct reach {
        typename Projection::scale nearest;
        fixed cuts_below;
        fixed cuts_above;
    };

    /// What only an occluder with a masked texture needs.
    struct masked_wall {
        std::size_t occluder_number;
        typename Projection::wall face;
        /// Whether each column is still to be drawn.
        column_store<std::uint8_t>::origin pending;
    };

    explicit occluder_set(int cells) noexcept : index_(cells), masked_index_(cells) {}

    void clear() noexcept {
        occluders_.clear();
        groups_.clear();
        masked_.clear();
        index_.clear();
        masked_index_.clear();
        saved_windows_.clear();
        pending_.clear();
    }

    /// From front to back. `view_windows` has an entry for each column of the view.
    SPANHEAP_INLINE void add(const segment& line, const silhouette outline, bool masked,
                             const typename Projection::wall& face, column_range columns,
                             const stored_rows* view_windows) {
        if (!outline.cuts_any()) {
            return;
        }
        typename column_store<stored_rows>::origin windows{};
        if (!outline.opaque) {
            windows = saved_windows_.claim(columns);
            copy_rows(view_windows + columns.left, columns.size(), saved_windows_.at(windows, columns.left));
        }
        const auto nearest = max_of(face.scales.value, face.last_scale);
        if (index_.size() % occluder_index::group_size == 0) {
            groups_.add(nearest, outline.cuts_below, outline.cuts_above);
        } else {
            reach& group = groups_.end()[-1];
            group = {max_of(group.nearest, nearest), max_of(group.cuts_below, outline.cuts_below),
                     min_of(group.cuts_above, outline.cuts_above)};
        }
        occluders_.add(columns, min_of(face.scales.value, face.last_scale), nearest, &line, outline, windows,
                       masked_index_.size());
        if (masked) {
            const auto pending = pending_.claim(columns);
            std::fill_n(pending_.at(pending, columns.left), columns.size(), std::uint8_t{1});
            masked_.add(index_.size(), face, pending);
            masked_index_.add(columns);
        }
        index_.add(columns);
    }

    /// Calls `visit(wall)`, from back to front, for each occluder in these columns and a few beside them,
    /// until it returns false. It passes over many at once unless `matters(their_reach)`.
    SPANHEAP_INLINE void for_each_occluder(column_range columns, auto matters, auto visit) const {
        index_.for_each_near(
            columns, occluders_.begin(), [&](std::size_t group) { return matters(groups_[group]); }, visit);
    }

    /// The same for those with masked textures, without stopping.
    SPANHEAP_INLINE void for_each_masked(column_range columns, auto visit) const {
        masked_index_.for_each_near(
            columns, masked_.begin(), [](std::size_t /*group*/) { return true; },
            [&](const masked_wall& wall) {
                visit(occluders_[wall.occluder_number]);
                return true;
            });
    }

    [[nodiscard]] bool has_masked() const noexcept { return !masked_.empty(); }
    [[nodiscard]] const typename Projection::wall& face_of(const occluder& wall) const noexcept {
        return masked_[wall.masked_number].face;
    }
    [[nodiscard]] const stored_rows* windows_of(const occluder& wall, int x) noexcept {
        return saved_windows_.at(wall.windows, x);
    }
    [[nodiscard]] std::uint8_t* pending_of(const occluder& wall, int x) noexcept {
        return pending_.at(masked_[wall.masked_number].pending, x);
    }

private:
    batch<occluder> occluders_;
    batch<reach> groups_;
    batch<masked_wall> masked_;
    occluder_index index_;
    occluder_index masked_index_;
    column_store<stored_rows> saved_windows_;
    column_store<std::uint8_t> pending_;
};

} // namespace spanheap::scene::detail
