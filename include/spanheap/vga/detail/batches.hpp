// Batches of opaque columns and spans, one group of planes at a time.
#pragma once

#include <spanheap/core/extremes.hpp>
#include <spanheap/vga/adapter.hpp>
#include <spanheap/vga/detail/loops.hpp>
#include <spanheap/vga/detail/prepared_span.hpp>
#include <spanheap/vga/detail/x86.hpp>

#include <algorithm>
#include <array>
#include <span>

namespace spanheap::inline SPANHEAP_ABI::vga::detail {

/// Whether the unrolled loops for this surface are the ones in assembly.
template <address Pitch, class Surface>
inline constexpr bool in_assembly =
#if SPANHEAP_VGA_ASSEMBLY
    Pitch != any_stride &&
    std::same_as<decltype(std::declval<Surface>().cell_store()), cell_store<flat_bus, std::uint8_t>>;
#else
    false;
#endif

/// The binary places of a shape's coordinates.
template <class Shape>
inline constexpr int places_of = 0;
template <template <int> class Shape, int Bits>
inline constexpr int places_of<Shape<Bits>> = Bits;

template <class Stroke, class... Samplers>
concept lit_from =
    one_of<decltype(Stroke::sample), Samplers...> && std::same_as<decltype(Stroke::shade), lit>;

template <class Surface>
SPANHEAP_NOINLINE void unusual_column(const Surface& screen, const auto& item) {
    scalar_column(screen, item.shape, item.sample, item.shade, opaque{});
}

/// Draws strokes whose planes are selected. An item is a stroke, or points at one.
template <address Pitch, class Stroke, class Surface, class Item>
SPANHEAP_NOINLINE void column_run(const Surface& screen, const Item* first, const Item* last) {
    constexpr bool is_usual = lit_from<Stroke, repeat, clamped>;
    // A copy, which the stores cannot change.
    const Surface page = screen;
    for (; first != last; ++first) {
#if SPANHEAP_VGA_ASSEMBLY
        if constexpr (is_usual && in_assembly<Pitch, Surface>) {
            first = x86::columns<Pitch * Surface::groups, Surface::groups, Stroke,
                                 places_of<decltype(Stroke::shape)>>(
                first, last, page.origin * Surface::groups + page.first_group());
            if (first == last) {
                return;
            }
        }
#endif
        const Stroke& item = [&]() -> const Stroke& {
            if constexpr (std::is_pointer_v<Item>) {
                return **first;
            } else {
                return *first;
            }
        }();
        if (item.shape.top >= item.shape.bottom) [[unlikely]] {
            continue;
        }
        if constexpr (is_usual) {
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
        column_run<Pitch, Stroke>(screen, strokes.data(), strokes.data() + strokes.size());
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
                    column_run<Pitch, Stroke>(screen, sorted[group].data(), ends[group]);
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

template <address Pitch, class Surface, class Stroke>
SPANHEAP_NOINLINE void spans_in_group(const Surface screen, int group, std::span<const Stroke> strokes) {
    screen.select_group(group);
#if SPANHEAP_VGA_ASSEMBLY
    constexpr int places = places_of<decltype(Stroke::shape)>;
    if constexpr (in_assembly<Pitch, Surface> && lit_from<Stroke, packed_flat> && places >= 10) {
        return x86::spans<Pitch, places>(strokes.data(), strokes.data() + strokes.size(), screen.origin);
    }
#endif
    constexpr address stride = Pitch == any_stride ? any_stride : Surface::cell_stride;
    for (const Stroke& item : strokes) {
        row_in_group<stride>(screen, group, item.shape.y, item.shape.left, item.shape.right, [&](int first) {
            return colours_along<Surface::groups>(item.shape, item.sample, item.shade, first);
        });
    }
}

/// Draws one or more spans in a group of planes, counted from plane 0.
template <class Surface>
void prepared_in_group(const Surface& screen, unsigned group,
                       std::span<const prepared_span<Surface::groups>> spans) {
    screen.select_group(static_cast<int>((group - screen.first_group()) % Surface::groups));
#if SPANHEAP_VGA_ASSEMBLY
    if constexpr (in_assembly<planar_mode::pitch, Surface>) {
        return x86::shares(spans.data(), spans.data() + spans.size(), group);
    }
#endif
    for (const auto& next : spans) {
        const auto count = static_cast<unsigned>(-next.minus_counts[group]);
        run_cells<1>(next.row + next.ends[group] - count, 1, count,
                     packed_texels{next.texels, next.light, {next.starts[group], next.step}},
                     screen.cell_store());
    }
}

/// A pixel is in one group, so drawing group after group keeps the order that matters.
template <address Pitch, class Surface, class Stroke>
void spans_by_plane(const Surface& screen, std::span<const Stroke> strokes) {
    constexpr unsigned groups = Surface::groups;
    if constexpr (groups > 1 && Pitch != any_stride && lit_from<Stroke, packed_flat>) {
        std::array<prepared_span<groups>, 128> round;
        const address origin = screen.origin;
        const unsigned first_group = screen.first_group();
        while (!strokes.empty()) {
            prepared_span<groups>* end = round.data();
            const std::size_t count = min_of(strokes.size(), round.size());
            for (const Stroke& item : strokes.first(count)) {
                if (item.shape.left < item.shape.right) {
                    end++->prepare(origin, first_group, item);
                }
            }
            for (unsigned group = 0; group < groups && end != round.data(); ++group) {
                prepared_in_group(screen, group, {round.data(), end});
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
