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
#include <vector>

namespace spanheap::inline SPANHEAP_ABI::scene::detail {

/// A plane is a region of one height, flat and light, with at most one run of rows in each column. Planes
/// split where Doom's do, because a classic span's texels depend on where it starts.
class plane_set {
public:
    /// Counts up in the order of creation.
    using id = std::uint32_t;

    explicit plane_set(extent view)
        : outline_(static_cast<std::size_t>(view.width) + 1),
          span_starts_(static_cast<std::size_t>(view.height)) {}

    void clear() noexcept {
        planes_.clear();
        pieces_.clear();
        marks_.clear();
        buckets_.fill(none);
    }

    /// The first plane of this look. All sky is alike.
    [[nodiscard]] id find(const level& map, fixed height, flat_id flat, std::int16_t light) {
        const look wanted = flat == map.sky_flat ? look{0_fx, flat, 0} : look{height, flat, light};
        const std::uint32_t hash = (wanted.height.bits() >> 12) + static_cast<std::uint32_t>(flat) * 977 +
                                   static_cast<std::uint32_t>(wanted.light);
        id& bucket = buckets_[hash * 0x9e3779b1U >> (32 - bucket_bits)];
        for (id candidate = bucket; candidate != none; candidate = planes_[candidate].next_in_bucket) {
            if (planes_[candidate].appearance == wanted) {
                return candidate;
            }
        }
        return bucket = add(wanted, bucket);
    }

    /// `wanted` if none of these columns of it is marked, or else a new plane like it.
    [[nodiscard]] SPANHEAP_INLINE id with_room(id wanted, column_range columns) {
        const bool clashes = !(planes_[wanted].columns & columns).empty() && has_marks(wanted, columns);
        return clashes ? add(planes_[wanted].appearance, none) : wanted;
    }

    /// Adds to a plane the rows that `fill(first)` sets for these columns, from the one that it returns on.
    SPANHEAP_INLINE void mark(id owner, column_range columns, auto fill) {
        const marks rows = marks_.claim(columns);
        columns.left = fill(at(rows, columns.left));
        if (!columns.empty()) {
            attach(owner, columns, rows);
        }
    }

    template <class Projection, class Provider>
    void emit(frame<Projection, Provider>& now) {
        by_flat_.clear();
        for (id index = 0; index < planes_.size(); ++index) {
            if (planes_[index].last_piece != none) {
                by_flat_.push_back(
                    std::uint64_t{static_cast<std::uint16_t>(planes_[index].appearance.flat)} << 32 | index);
            }
        }
        std::sort(by_flat_.begin(), by_flat_.end());
        for (const std::uint64_t key : by_flat_) {
            const plane& region = planes_[static_cast<id>(key)];
            const bool is_sky = region.appearance.flat == now.map.sky_flat;
            trace_outline(region, is_sky);
            if (is_sky) {
                emit_sky(now, region.columns);
            } else {
                find_runs(region.columns);
                emit_spans(now, region.appearance);
            }
        }
    }

private:
    using marks = column_store<stored_rows>::origin;

    static constexpr std::uint32_t none = UINT32_MAX;
    static constexpr int bucket_bits = 8;

    struct look {
        fixed height;
        flat_id flat;
        std::int16_t light;

        friend constexpr bool operator==(look, look) = default;
    };

    struct plane {
        look appearance;
        id next_in_bucket;
        std::uint32_t first_piece = none;
        std::uint32_t last_piece = none;
        column_range columns{largest_frame.width, 0};
    };

    struct row_run {
        int y;
        column_range columns;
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
            const column_range shared = pieces_[index].columns & columns;
            for (int x = shared.left; x < shared.right; ++x) {
                if (!at(pieces_[index].rows, x)->empty()) {
                    return true;
                }
            }
        }
        return false;
    }

    void attach(id owner, column_range columns, marks rows) {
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
        (region.first_piece == none ? region.first_piece : pieces_[region.last_piece].next) = added;
        region.last_piece = added;
        pieces_.add(columns, rows, none);
        region.columns = {min_of(region.columns.left, columns.left),
                          max_of(region.columns.right, columns.right)};
    }

    /// Gathers a plane's marks, with an empty column after them. A piece covers only empty marks of the
    /// earlier ones, unless it is a sky floor under a sky ceiling.
    void trace_outline(const plane& region, bool is_sky) noexcept {
        stored_rows* const outline = outline_.data();
        make_empty(outline + region.columns.left, region.columns.size() + 1);
        for (std::uint32_t index = region.first_piece; index != none; index = pieces_[index].next) {
            const column_range columns = pieces_[index].columns;
            const stored_rows* const first = at(pieces_[index].rows, columns.left);
            if (is_sky) {
                std::transform(
                    first, first + columns.size(), outline + columns.left, outline + columns.left,
                    [](stored_rows mark, stored_rows earlier) { return mark.empty() ? earlier : mark; });
            } else {
                std::copy_n(first, columns.size(), outline + columns.left);
            }
        }
    }

    template <class Projection, class Provider>
    void emit_sky(frame<Projection, Provider>& now, column_range columns) {
        const std::span<const texel_column> sky = now.texels.wall(now.map.sky);
        const auto step = now.projection.sky_step();
        for (int x = columns.left; x < columns.right; ++x) {
            if (const row_range rows = outline_[static_cast<std::size_t>(x)]; !rows.empty()) {
                if (now.list.style.flat_sky) {
                    now.list.walls.add(plain_stroke(x, rows, sky, now.light.sky()));
                    continue;
                }
                const auto u =
                    static_cast<std::int32_t>(now.projection.bearing_of_column(x).raw() >> sky_shift);
                const texel_column texels = sky[wrap_column(u, sky.size())];
                now.list.walls.add(now.projection.textured(x, rows, horizon_row, step, texels.size()),
                                   repeat{texels}, now.light.sky());
            }
        }
    }

    /// From one column to the next, a row that leaves the outline ends a span, and one that joins it starts
    /// one.
    SPANHEAP_NOINLINE void find_runs(column_range columns) {
        runs_.clear();
        int* const starts = span_starts_.data();
        const stored_rows* const outline = outline_.data();
        stored_rows before;
        row_range open;
        for (int x = columns.left; x <= columns.right; ++x) {
            if (outline[x] == before) {
                continue;
            }
            const row_range here = before = outline[x];
            if (here.empty() || here.top >= open.bottom || here.bottom <= open.top) [[unlikely]] {
                for (int y = open.top; y < open.bottom; ++y) {
                    runs_.add(y, column_range{starts[y], x});
                }
                open = {here.top, here.top};
                if (here.empty()) {
                    continue;
                }
            }
            for (; open.top < here.top; ++open.top) {
                runs_.add(open.top, column_range{starts[open.top], x});
            }
            while (open.bottom > here.bottom) {
                --open.bottom;
                runs_.add(open.bottom, column_range{starts[open.bottom], x});
            }
            while (open.top > here.top) {
                starts[--open.top] = x;
            }
            while (open.bottom < here.bottom) {
                starts[open.bottom++] = x;
            }
        }
    }

    template <class Projection, class Provider>
    SPANHEAP_NOINLINE void emit_spans(frame<Projection, Provider>& now, const look& appearance) {
        using sampler = typename Projection::flat_sampler;
        const sampler sample{exact_flat{now.texels.flat(appearance.flat)}};
        const light_falloff light = now.light.in_sector(appearance.light);
        const typename Projection::plane flat = now.projection.plane_at(appearance.height);

        batch<flat_stroke<sampler>>& spans = now.list.template spans<sampler>();
        flat_stroke<sampler>* const first = spans.room_for(runs_.size());
        flat_stroke<sampler>* next = first;
        const Projection& projection = now.projection;
        for (const auto& [y, columns] : runs_) {
            const lit shade = light.brightened_by(plane_brightening(projection.depth_of_row(flat, y)));
            ::new (next++) flat_stroke<sampler>{projection.span_of(flat, y, columns), sample, shade};
        }
        if (now.list.style.flat_planes) {
            constexpr auto middle = basic_fixed<26>::from_int(flat_side / 2 - 1);
            for (auto& [shape, same_sample, shade] : std::span{first, next}) {
                shape = {shape.y, shape.left, shape.right, middle, middle, {}, {}};
            }
        }
        spans.end_at(next);
    }

    batch<plane> planes_;
    batch<piece> pieces_;
    column_store<stored_rows> marks_;
    std::array<id, 1 << bucket_bits> buckets_{};
    own_vector<std::uint64_t> by_flat_;
    std::vector<stored_rows> outline_;
    own_vector<int> span_starts_;
    batch<row_run> runs_;
};

} // namespace spanheap::scene::detail
