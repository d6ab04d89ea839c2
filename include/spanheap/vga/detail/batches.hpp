// Batches of opaque columns and spans, one group of planes at a time.
#pragma once

#include <spanheap/core/extremes.hpp>
#include <spanheap/vga/adapter.hpp>
#include <spanheap/vga/detail/loops.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <span>

namespace spanheap::inline SPANHEAP_ABI::vga::detail {

template <class Surface>
SPANHEAP_NOINLINE void unusual_column(const Surface& screen, const auto& item) {
    scalar_column(screen, item.shape, item.sample, item.shade, opaque{});
}

/// Draws what the iterators lead to, whose planes are selected. `stroke_of` dereferences one.
template <address Pitch, class Surface, class Iterator>
SPANHEAP_NOINLINE void column_run(const Surface& screen, Iterator first, Iterator last, auto stroke_of) {
    // A copy, which the stores cannot change.
    const Surface page = screen;
    for (; first != last; ++first) {
        const auto& item = stroke_of(*first);
        if (item.shape.top >= item.shape.bottom) [[unlikely]] {
            continue;
        }
        if constexpr (one_of<decltype(item.sample), repeat, clamped> &&
                      std::same_as<decltype(item.shade), lit>) {
            const address pitch = Pitch == any_stride ? page.pitch : Pitch;
            const address x = page.address_of_cell(item.shape.x);
            const cell_run cells{x + static_cast<address>(item.shape.top) * pitch,
                                 x + static_cast<address>(item.shape.bottom) * pitch, pitch,
                                 item.shape.top - item.shape.bottom};
            if (fast_column<Pitch>(cells, item.shape, item.sample, item.shade, page.cell_store()))
                [[likely]] {
                continue;
            }
        }
        unusual_column(screen, item);
    }
}

/// Columns of one x share their planes, so sorting by plane keeps the order that matters.
template <address Pitch, class Surface, class Stroke>
void columns_by_plane(const Surface& screen, std::span<const Stroke> strokes) {
    if constexpr (Surface::groups == 1) {
        screen.select_group(0);
        column_run<Pitch>(screen, strokes.begin(), strokes.end(), std::identity{});
    } else {
        constexpr std::size_t round = 256;
        std::array<std::array<const Stroke*, round>, Surface::groups> sorted;
        while (!strokes.empty()) {
            std::array<const Stroke**, Surface::groups> ends{};
            std::transform(sorted.begin(), sorted.end(), ends.begin(),
                           [](auto& list) { return list.data(); });
            const std::size_t count = min_of(strokes.size(), round);
            SPANHEAP_UNROLL_BY(4)
            for (const Stroke& item : strokes.first(count)) {
                *ends[static_cast<std::size_t>(item.shape.x) % Surface::groups]++ = &item;
            }
            for (std::size_t group = 0; group < Surface::groups; ++group) {
                if (ends[group] != sorted[group].data()) {
                    screen.select_group(static_cast<int>(group));
                    column_run<Pitch>(screen, sorted[group].data(), ends[group],
                                      [](const Stroke* item) -> const Stroke& { return *item; });
                }
            }
            strokes = strokes.subspan(count);
        }
    }
}

/// Draws the cells of a row whose x is `group` modulo the count of groups. `colours_from(i)` yields their
/// colours, starting with that of cell `left + i`.
template <address Stride, int Most = INT_MAX, class Surface>
SPANHEAP_INLINE void row_in_group(const Surface& screen, int group, address row, int left, int right,
                                  auto colours_from) {
    constexpr int groups = Surface::groups;
    const int skipped = (group - left) & (groups - 1);
    if (const int first = left + skipped; first < right) {
        const int minus_count = (first - right) >> trailing_zeros(unsigned{groups});
        const address at = screen.address_of_cell(first) + row;
        const address end = groups == 1 ? screen.address_of_cell(right) + row
                                        : at - static_cast<address>(minus_count) * Surface::cell_stride;
        run_cells<Stride, Most>({at, end, Surface::cell_stride, minus_count}, colours_from(skipped),
                                screen.cell_store());
    }
}

/// With a known pitch, which no row is longer than, the loops are unrolled.
template <address Pitch, class Surface, class Stroke>
SPANHEAP_NOINLINE void spans_in_group(const Surface screen, int group, std::span<const Stroke> strokes) {
    constexpr bool known = Pitch != any_stride;
    screen.select_group(group);
    for (const Stroke& item : strokes) {
        const auto& [run, sample, shade] = item;
        row_in_group<known ? Surface::cell_stride : any_stride, known ? int{Pitch} : INT_MAX>(
            screen, group, static_cast<address>(run.y) * (known ? Pitch : screen.pitch), run.left, run.right,
            [&](int first) {
                return colours_along<Surface::groups>(item.shape, item.sample, item.shade, first);
            });
    }
}

/// For each cell of a planar row and for its end, how many cells of each group lie before it: a byte each.
template <unsigned Groups>
inline constexpr auto cells_before = [] {
    std::array<std::uint32_t, planar_mode::pitch * Groups + 1> counts{};
    std::array<std::uint8_t, 4> each{};
    for (unsigned cell = 0; std::uint32_t& all : counts) {
        all = std::bit_cast<std::uint32_t>(each);
        ++each[cell++ % Groups];
    }
    return counts;
}();

/// A span of a planar page, split among the groups of planes.
template <unsigned Groups>
struct prepared_span {
    address row;
    const std::uint8_t* texels;
    const std::uint8_t* light;
    std::uint32_t step;
    std::array<std::uint32_t, Groups> starts;
    std::array<std::uint8_t, 4> ends;
    std::array<std::int8_t, 4> minus_counts;

    /// Here groups are counted from plane 0, and the surface's first cell is in `first_group`.
    SPANHEAP_INLINE void prepare(address origin, unsigned first_group, const auto& item) noexcept {
        constexpr std::uint32_t signs = 0x80808080;
        const unsigned left = static_cast<unsigned>(item.shape.left) + first_group;
        const std::uint32_t after =
            cells_before<Groups>[static_cast<unsigned>(item.shape.right) + first_group];
        ends = std::bit_cast<decltype(ends)>(after);
        minus_counts =
            std::bit_cast<decltype(minus_counts)>(((cells_before<Groups>[left] | signs) - after) ^ signs);
        row = origin + static_cast<address>(item.shape.y) * planar_mode::pitch;
        texels = item.sample.texels.data();
        light = item.shade.light->data();
        const ramp both = packed_path(item.shape, item.sample);
        step = both.step * Groups;
        SPANHEAP_UNROLL_BY(4)
        for (unsigned i = 0; i < Groups; ++i) {
            starts[(left + i) % Groups] = both.at(static_cast<int>(i));
        }
    }
};

template <unsigned Groups>
SPANHEAP_NOINLINE void prepared_in_group(std::span<const prepared_span<Groups>> spans, unsigned group,
                                         auto put) {
    for (const prepared_span<Groups>& next : spans) {
        const int minus_count = next.minus_counts[group];
        const address end = next.row + next.ends[group];
        run_cells<1, planar_mode::pitch>(
            {end + static_cast<address>(minus_count), end, 1, minus_count},
            packed_texels{next.texels, next.light, {next.starts[group], next.step}}, put);
    }
}

/// A pixel is in one group, so drawing group after group keeps the order that matters.
template <address Pitch, class Surface, class Stroke>
void spans_by_plane(const Surface& screen, std::span<const Stroke> strokes) {
    constexpr unsigned groups = Surface::groups;
    if constexpr (groups > 1 && Pitch != any_stride && std::same_as<decltype(Stroke::sample), packed_flat> &&
                  std::same_as<decltype(Stroke::shade), lit>) {
        std::array<prepared_span<groups>, 128> round;
        const address origin = screen.origin;
        const auto first_group = static_cast<unsigned>(screen.first_plane / Surface::pixel_width);
        while (!strokes.empty()) {
            prepared_span<groups>* end = round.data();
            const std::size_t count = min_of(strokes.size(), round.size());
            for (const Stroke& item : strokes.first(count)) {
                if (item.shape.left < item.shape.right) {
                    end++->prepare(origin, first_group, item);
                }
            }
            for (unsigned group = 0; group < groups; ++group) {
                screen.select_group(static_cast<int>(group - first_group) & int{groups - 1});
                prepared_in_group<groups>({round.data(), end}, group, screen.cell_store());
            }
            strokes = strokes.subspan(count);
        }
    } else {
        for (int group = 0; group < Surface::groups; ++group) {
            spans_in_group<Pitch>(screen, group, strokes);
        }
    }
}

} // namespace spanheap::vga::detail
