// Floors, ceilings and sky. Walls mark them column by column; afterwards the marks are joined into spans.
#pragma once

#include <spanheap/core/extremes.hpp>
#include <spanheap/core/own_vector.hpp>
#include <spanheap/scene/detail/frame.hpp>
#include <spanheap/scene/detail/projection.hpp>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <utility>
#include <vector>

namespace spanheap::inline SPANHEAP_ABI::scene::detail {

/// A plane is a region of one height, flat and light, with at most one run of rows in each column. Planes
/// split where Doom's do, because a classic span's texels depend on where it starts.
class plane_set {
public:
    /// Counts up in the order of creation.
    using id = std::uint32_t;
    using marks = column_store<stored_rows>::origin;

    static constexpr std::uint32_t none = UINT32_MAX;

    explicit plane_set(extent view)
        : outline_(static_cast<std::size_t>(view.width) + 2),
          span_starts_(static_cast<std::size_t>(view.height)) {}

    void clear() noexcept {
        planes_.clear();
        pieces_.clear();
        marks_.clear();
        marked_.clear();
        fill_bytes(buckets_.data(), bucket_count, 0xff); // All `none`.
    }

    /// The first plane of this look. All sky is alike.
    [[nodiscard]] id find(const level& map, fixed height, flat_id flat, std::int16_t light) {
        const look wanted = flat == map.sky_flat ? look{0_fx, flat, 0} : look{height, flat, light};
        const std::uint32_t hash =
            wanted.height.bits() + (wanted.height.bits() >> 8) +
            ((static_cast<std::uint32_t>(flat) * 9 + static_cast<std::uint32_t>(wanted.light)) << 16);
        id& bucket = buckets_[(hash >> 16) % buckets_.size()];
        for (id candidate = bucket; candidate != none; candidate = planes_[candidate].next_in_bucket) {
            if (planes_[candidate].appearance == wanted) {
                return candidate;
            }
        }
        return bucket = add(wanted, bucket);
    }

    /// `wanted` if none of these columns of it is marked, or else a new plane like it.
    [[nodiscard]] SPANHEAP_INLINE id with_room(id wanted, column_range columns) {
        const bool clashes = planes_[wanted].columns.meets(columns) && has_marks(wanted, columns);
        return clashes ? add(planes_[wanted].appearance, none) : wanted;
    }

    /// Adds to a plane, unless it is `none`, the rows that `fill(first)` sets for these columns.
    SPANHEAP_INLINE void mark(id owner, column_range columns, auto fill) {
        const marks rows = marks_.claim(columns);
        fill(at(rows, columns.left));
        if (owner != none) {
            attach(owner, columns, rows);
        }
    }

    template <class Projection>
    void emit_all(frame<Projection>& now, texel_provider auto& texels) {
        std::sort(marked_.begin(), marked_.end());
        for (const auto [flat, index] : marked_) {
            const plane& region = planes_[index];
            trace_outline(region, flat == now.map.sky_flat);
            if (flat == now.map.sky_flat) {
                emit_sky(now, texels.wall(now.map.sky), region.columns);
            } else {
                emit_spans(now, texels.flat(flat), region);
            }
        }
    }

private:
    static constexpr int bucket_count = 256;
    static constexpr column_range no_columns{largest_frame.width, 0};

    struct look {
        fixed height;
        flat_id flat;
        std::int16_t light;

        friend constexpr bool operator==(look, look) = default;
    };

    /// Its size is a power of two, since planes are found by number.
    struct plane {
        look appearance;
        id next_in_bucket;
        std::uint32_t first_piece = none;
        std::uint32_t last_piece = none;
        column_range columns = no_columns;
        std::uint32_t padding = 0;
    };

    /// In the order of their flats, so that the drawers change texels seldom.
    struct marked_plane {
        flat_id flat;
        id index;

        friend constexpr bool operator<(marked_plane a, marked_plane b) noexcept {
            return a.flat != b.flat ? a.flat < b.flat : a.index < b.index;
        }
    };

    /// The marks of one wall.
    struct piece {
        column_range columns;
        marks rows;
        std::uint32_t next;
    };

    [[nodiscard]] stored_rows* at(marks rows, int x) noexcept { return marks_.at(rows, x); }

    id add(look appearance, id next_in_bucket) {
        planes_.add(appearance, next_in_bucket);
        return static_cast<id>(planes_.size() - 1);
    }

    [[nodiscard]] bool has_marks(id owner, column_range columns) noexcept {
        for (std::uint32_t index = planes_[owner].first_piece; index != none; index = pieces_[index].next) {
            if (!pieces_[index].columns.meets(columns)) {
                continue;
            }
            const column_range shared = pieces_[index].columns & columns;
            for (int x = shared.left; x < shared.right; ++x) {
                if (!at(pieces_[index].rows, x)->empty()) {
                    return true;
                }
            }
        }
        return false;
    }

    SPANHEAP_INLINE void attach(id owner, column_range columns, marks rows) {
        while (!columns.empty() && at(rows, columns.left)->empty()) {
            ++columns.left;
        }
        if (columns.empty()) {
            return;
        }
        while (at(rows, columns.right - 1)->empty()) {
            --columns.right;
        }
        plane& region = planes_[owner];
        const auto added = static_cast<std::uint32_t>(pieces_.size());
        if (region.first_piece == none) {
            region.first_piece = added;
            marked_.add(region.appearance.flat, owner);
        } else {
            pieces_[region.last_piece].next = added;
        }
        region.last_piece = added;
        pieces_.add(columns, rows, none);
        region.columns = region.columns | columns;
    }

    /// Gathers a plane's marks, with two different empty columns after them, which end any search. A piece
    /// covers only empty marks of the earlier ones, unless it is a sky floor under a sky ceiling.
    void trace_outline(const plane& region, bool is_sky) noexcept {
        stored_rows* const outline = outline_.data();
        make_empty(outline + region.columns.left, region.columns.size() + 1);
        outline[region.columns.right + 1] = row_range{1, 1};
        column_range traced = no_columns;
        for (std::uint32_t index = region.first_piece; index != none; index = pieces_[index].next) {
            const column_range columns = pieces_[index].columns;
            const stored_rows* const first = at(pieces_[index].rows, columns.left);
            if (is_sky && std::exchange(traced, traced | columns).meets(columns)) {
                std::transform(
                    first, first + columns.size(), outline + columns.left, outline + columns.left,
                    [](stored_rows mark, stored_rows earlier) { return mark.empty() ? earlier : mark; });
            } else {
                copy_rows(first, columns.size(), outline + columns.left);
            }
        }
    }

    template <class Projection>
    SPANHEAP_NOINLINE void emit_sky(frame<Projection>& now, std::span<const texel_column> sky,
                                    column_range columns) {
        const stored_rows* const outline = outline_.data();
        const repeating_columns across{sky.size()};
        const auto ruler = now.projection.ruler_for(horizon_row, {}, now.projection.sky_step());
        const lit shade = now.light.sky();
        wall_stroke* const first = now.list->walls.room_for(static_cast<std::size_t>(columns.size()));
        wall_stroke* next = first;
        for (int x = columns.left; x < columns.right; ++x) {
            if (const row_range rows = outline[x]; !rows.empty()) {
                const auto u =
                    static_cast<std::int32_t>(now.projection.bearing_of_column(x).raw() >> sky_shift);
                *next = {{x, rows.top, rows.bottom, {}, {}}, {sky[across.index_of(u)]}, shade};
                ruler.align(next->shape, post{0, next->sample.texels});
                ++next;
            }
        }
        if (now.list->style.flat_sky) {
            make_plain({first, next}, sky);
        }
        now.list->walls.end_at(next);
    }

    /// Adds spans with only their cells set. From one column to the next, a row that leaves the outline ends
    /// a span, and one that joins it starts one.
    template <class Stroke>
    SPANHEAP_NOINLINE void find_runs(column_range columns, batch<Stroke>& spans) {
        int* const starts = span_starts_.data();
        const stored_rows* const outline = outline_.data();
        row_range open;
        for (int x = columns.left; x <= columns.right;) {
            const row_range here = outline[x];
            Stroke* next = spans.room_for(static_cast<std::size_t>(open.bottom - open.top));
            const auto end_span = [&](int y) {
                fine_span& run = next++->shape;
                run.y = y;
                run.left = starts[y];
                run.right = x;
            };
            if (here.empty() || here.top >= open.bottom || here.bottom <= open.top) {
                for (int y = open.top; y < open.bottom; ++y) {
                    end_span(y);
                }
                open = {here.top, here.top};
            }
            while (open.top < here.top) {
                end_span(open.top++);
            }
            while (open.bottom > max_of(here.bottom, here.top)) {
                end_span(--open.bottom);
            }
            spans.end_at(next);
            while (open.top > here.top) {
                starts[--open.top] = x;
            }
            while (open.bottom < here.bottom) {
                starts[open.bottom++] = x;
            }
            for (const std::uint32_t same = outline[x].key(); outline[++x].key() == same;) {
            }
        }
    }

    template <class Projection>
    SPANHEAP_NOINLINE void emit_spans(frame<Projection>& now, flat_texels texels, const plane& region) {
        using sampler = typename Projection::flat_sampler;
        batch<flat_stroke<sampler>>& spans = now.list->template spans<sampler>();
        const std::size_t earlier = spans.size();
        find_runs(region.columns, spans);

        const std::span added{spans.begin() + earlier, spans.end()};
        const plane_light light = now.light.on_plane(region.appearance.light);
        const typename Projection::plane flat = now.projection.plane_at(region.appearance.height);
        for (auto& [shape, sample, shade] : added) {
            sample = sampler{exact_flat{texels}};
            shade = light.at(flat.align(shape));
        }
        if (now.list->style.flat_planes) {
            constexpr auto middle = basic_fixed<26>::from_int(flat_side / 2 - 1);
            for (auto& [shape, same_sample, same_shade] : added) {
                shape = {shape.y, shape.left, shape.right, middle, middle, {}, {}};
            }
        }
    }

    batch<plane> planes_;
    batch<piece> pieces_;
    column_store<stored_rows> marks_;
    std::array<id, bucket_count> buckets_{};
    batch<marked_plane> marked_;
    std::vector<stored_rows> outline_;
    own_vector<int> span_starts_;
};

} // namespace spanheap::scene::detail
