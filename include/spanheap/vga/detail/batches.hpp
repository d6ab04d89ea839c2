// Batches of opaque columns and spans, one group of planes at a time.
#pragma once

#include <spanheap/core/extremes.hpp>
#include <spanheap/vga/adapter.hpp>
#include <spanheap/vga/detail/loops.hpp>

#include <algorithm>
#include <array>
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
            const address at =
                page.address_of_cell(item.shape.x) + static_cast<address>(item.shape.top) * pitch;
            if (fast_column<Pitch>(at, pitch, item.shape, item.sample, item.shade, page.cell_store()))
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
template <address Stride, class Surface>
SPANHEAP_INLINE void row_in_group(const Surface& screen, int group, int y, int left, int right,
                                  auto colours_from) {
    constexpr int groups = Surface::groups;
    const int skipped = (group - left) & (groups - 1);
    if (const int first = left + skipped; first < right) {
        run_cells<Stride>(screen.address_of_cell(first) + static_cast<address>(y) * screen.pitch,
                          Surface::cell_stride, static_cast<unsigned>(right - first + groups - 1) / groups,
                          colours_from(skipped), screen.cell_store());
    }
}

template <address Stride, class Surface, class Stroke>
SPANHEAP_NOINLINE void spans_in_group(const Surface screen, int group, std::span<const Stroke> strokes) {
    screen.select_group(group);
    for (const Stroke& item : strokes) {
        row_in_group<Stride>(screen, group, item.shape.y, item.shape.left, item.shape.right, [&](int first) {
            return colours_along<Surface::groups>(item.shape, item.sample, item.shade, first);
        });
    }
}

/// What the passes over a span have in common. Cells are counted from the one in plane 0 of the row's
/// address.
struct prepared_span {
    address row;
    /// Each plus one less than the count of groups, so that dividing by that count rounds up.
    unsigned left;
    unsigned right;
    /// From cell 0 on.
    packed_texels colours;
};

template <address Stride, class Surface>
SPANHEAP_NOINLINE void prepared_in_group(const Surface screen, unsigned group,
                                         std::span<const prepared_span> spans) {
    constexpr unsigned groups = Surface::groups;
    for (const auto& [row, left, right, colours] : spans) {
        const unsigned first = (left - group) / groups;
        if (const unsigned end = (right - group) / groups; first < end) {
            const ramp both{colours.both.at(static_cast<int>(first * groups + group)),
                            colours.both.step * groups};
            run_cells<Stride>(row + first, 1, end - first, packed_texels{colours.texels, colours.light, both},
                              screen.cell_store());
        }
    }
}

/// A pixel is in one group, so drawing group after group keeps the order that matters.
template <address Stride, class Surface, class Stroke>
void spans_by_plane(const Surface& screen, std::span<const Stroke> strokes) {
    if constexpr (Surface::groups == plane_count && std::same_as<decltype(Stroke::sample), packed_flat> &&
                  std::same_as<decltype(Stroke::shade), lit>) {
        std::array<prepared_span, 128> round;
        for (const Surface page = screen; !strokes.empty();) {
            prepared_span* end = round.data();
            const std::size_t count = min_of(strokes.size(), round.size());
            for (const auto& [run, sample, shade] : strokes.first(count)) {
                if (run.left < run.right) {
                    const ramp both = path_of(run, sample).u;
                    const int left = run.left + page.first_plane;
                    *end++ = {page.origin + static_cast<address>(run.y) * page.pitch,
                              static_cast<unsigned>(left + plane_count - 1),
                              static_cast<unsigned>(run.right + page.first_plane + plane_count - 1),
                              {sample.texels.data(), shade.light->data(), {both.at(-left), both.step}}};
                }
            }
            for (unsigned plane = 0; plane < plane_count; ++plane) {
                page.card->select_for_writing(1U << plane);
                prepared_in_group<Stride>(page, plane, {round.data(), end});
            }
            strokes = strokes.subspan(count);
        }
    } else {
        for (int group = 0; group < Surface::groups; ++group) {
            spans_in_group<Stride>(screen, group, strokes);
        }
    }
}

} // namespace spanheap::vga::detail
