// Compiles the drawing kernels for each instruction set, and says which policies they serve.
#pragma once

#include <spanheap/core/bits.hpp>
#include <spanheap/core/extremes.hpp>
#include <spanheap/draw/scalar.hpp>
#include <spanheap/simd/lanes.hpp>

#include <array>
#include <bit>
#include <cstring>
#include <optional>
#include <span>
#include <utility>

namespace spanheap::inline SPANHEAP_ABI::detail {

/// A column or a span, seen as the cells from `begin` up to `end` of one line of the surface.
struct line_extent {
    int line;
    int begin;
    int end;

    /// Negative if reversed.
    [[nodiscard]] constexpr std::int64_t cells() const noexcept { return std::int64_t{end} - begin; }

    /// The cells that are among the `count` from `first` on, numbered from there.
    [[nodiscard]] constexpr line_extent within(int first, int count) const noexcept {
        return {line, max_of(begin, first) - first, min_of(max_of(end, first) - first, count)};
    }
};

template <class Shape>
[[nodiscard]] constexpr line_extent extent_of(const Shape& run) noexcept {
    if constexpr (span_shape<Shape>) {
        return {run.y, run.left, run.right};
    } else {
        return {run.x, run.top, run.bottom};
    }
}

/// Whether the strokes have more than that many cells on average. It judges by a sample, since even counting
/// short strokes would add a tenth to their cost.
template <class Stroke>
[[nodiscard]] constexpr bool are_long(std::span<const Stroke> strokes, int cells) noexcept {
    constexpr std::size_t sample_stride = 13;
    std::int64_t excess = 0;
    for (std::size_t i = min_of(strokes.size(), sample_stride) / 2; i < strokes.size(); i += sample_stride) {
        excess += max_of(extent_of(strokes[i].shape).cells(), std::int64_t{0}) - cells;
    }
    return excess > 0;
}

/// What becomes of the pixels that a batch does not draw.
enum class surroundings : bool { kept, spoilt };

/// Whether the cells of a shape are neighbours in memory.
template <class Shape, layout Layout>
concept runs_along = span_shape<Shape> == (Layout == layout::row_major);

template <class Writer>
concept is_tabled = one_of<Writer, translucent, reverse_translucent>;

/// Below this many cells, setting up vectors costs more than it saves.
template <class Shape, class Sampler, class Shader, class Writer>
[[nodiscard]] constexpr int break_even_cells() noexcept {
    if (one_of<Writer, constant_alpha, source_alpha> || std::same_as<unkeyed<Shader>, tinted>) {
        return 8;
    }
    if (std::same_as<Shape, sloped_span> || std::same_as<Writer, additive>) {
        return 12;
    }
    if (is_tabled<Writer>) {
        return 64;
    }
    if (one_of<Sampler, solid, rgba_solid> || std::same_as<Writer, shadow>) {
        return 12;
    }
    return is_keyed<Shader> ? 24 : 48;
}

} // namespace spanheap::detail

#define SPANHEAP_KERNELS "spanheap/draw/kernels/all.inl"
#include <spanheap/simd/each_isa.inl>

namespace spanheap::inline SPANHEAP_ABI::detail {

template <class Surface, layout Layout>
concept paletted = std::same_as<Surface, linear_surface<Layout, std::uint8_t, Surface::pixel_width>>;

template <class Shader>
concept paletted_shader = one_of<Shader, unlit, lit, translated, brightmapped>;

template <class Sampler>
concept paletted_sampler = one_of<Sampler, repeat, clamped, solid, exact_flat, packed_flat, sized_flat>;

template <class Surface, class Sampler, class Shader, class Writer>
concept has_column_kernel =
    (paletted<Surface, layout::row_major> || paletted<Surface, layout::column_major>) &&
    one_of<Sampler, repeat, clamped> && paletted_shader<Shader> && std::same_as<Writer, opaque>;

template <class Surface, class Shape, class Sampler, class Shader, class Writer>
concept has_span_kernel =
    paletted<Surface, layout::row_major> && !std::same_as<Shape, sloped_span> &&
    one_of<Sampler, exact_flat, packed_flat> && paletted_shader<Shader> && std::same_as<Writer, opaque>;

template <class Sampler, class Shader, class Writer>
concept paletted_policies = paletted_sampler<Sampler> && paletted_shader<Shader> &&
                            one_of<Writer, opaque, shadow, translucent, reverse_translucent>;

template <class Sampler, class Shader, class Writer>
concept rgba_policies =
    ((paletted_sampler<Sampler> && one_of<Shader, rgba_lit, rgba_translated, rgba_brightmapped>) ||
     (one_of<Sampler, rgba_repeat, rgba_clamped, rgba_solid, rgba_flat> && one_of<Shader, unlit, tinted>)) &&
    one_of<Writer, opaque, constant_alpha, source_alpha, additive>;

/// The general kernel, which serves all of the library's policies on surfaces of one pixel to a cell.
template <class Surface, class Shape, class Sampler, class Shader, class Writer>
concept has_line_kernel = ((one_of<Surface, row_major_surface, column_major_surface> &&
                            paletted_policies<Sampler, unkeyed<Shader>, Writer>) ||
                           (one_of<Surface, rgba_surface, rgba_column_major_surface> &&
                            rgba_policies<Sampler, unkeyed<Shader>, Writer>)) &&
                          !(span_shape<Shape> && is_byte_fill<Surface, Sampler, Shader, Writer>) &&
                          !(std::same_as<Shape, sloped_span> && std::same_as<Sampler, packed_flat>);

} // namespace spanheap::detail
