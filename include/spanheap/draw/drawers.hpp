// The column and span drawers: one at a time, or in batches that get the most from the vector kernels.
#pragma once

#include <spanheap/draw/kernels.hpp>

#include <algorithm>
#include <span>

namespace spanheap::inline SPANHEAP_ABI {

namespace detail {

template <class Strokes>
using stroke_in =
    std::remove_cv_t<typename decltype(std::span{std::declval<const Strokes&>()})::element_type>;

/// Whether each cell of a stroke is drawn, with a texel that is a fixed step from the last.
template <class Stroke>
concept is_plain = !is_keyed<decltype(Stroke::shade)> && !std::same_as<decltype(Stroke::shape), sloped_span>;

} // namespace detail

/// A contiguous range of strokes whose shapes are columns.
template <class Strokes>
concept column_strokes = column_sampler<decltype(detail::stroke_in<Strokes>::sample)>;

/// A contiguous range of strokes whose shapes are spans.
template <class Strokes>
concept span_strokes = span_sampler<decltype(detail::stroke_in<Strokes>::sample)>;

/// Draws the columns as if in order. On a row-major surface it may read any pixel and write it back
/// unchanged, so threads need regions of their own. It uses up to 90 KiB of stack.
template <surface Surface, column_strokes Strokes, writer<typename Surface::pixel> Writer = opaque>
void draw_columns(const Surface& screen, const Strokes& strokes, Writer write = {}) {
    using item = detail::stroke_in<Strokes>;
    const std::span<const item> all{strokes};
    SPANHEAP_ASSERT(std::all_of(all.begin(), all.end(),
                                [&](const item& next) { return detail::fits_column(screen, next.shape); }),
                    "a column leaves the surface");
    if constexpr (detail::has_column_kernel<Surface, decltype(item::sample), decltype(item::shade), Writer>) {
        if (simd::dispatch(screen.kernels, [&](auto target) { return column_batch(target, screen, all); })) {
            return;
        }
    } else if constexpr (detail::has_line_kernel<Surface, decltype(item::shape), decltype(item::sample),
                                                 decltype(item::shade), Writer>) {
        if (simd::dispatch(screen.kernels,
                           [&](auto target) { return line_batch(target, screen, all, write); })) {
            return;
        }
    } else if constexpr (detail::is_plain<item> && requires { screen.take_columns(all, write); }) {
        if (screen.take_columns(all, write)) {
            return;
        }
    }
    for (const auto& [run, sample, shade] : all) {
        detail::scalar_column(screen, run, sample, shade, write);
    }
}

/// Draws the spans as if in order. It is fastest when those of one flat are next to each other.
template <surface Surface, span_strokes Strokes, writer<typename Surface::pixel> Writer = opaque>
void draw_spans(const Surface& screen, const Strokes& strokes, Writer write = {}) {
    using item = detail::stroke_in<Strokes>;
    const std::span<const item> all{strokes};
    SPANHEAP_ASSERT(std::all_of(all.begin(), all.end(),
                                [&](const item& next) { return detail::fits_span(screen, next.shape); }),
                    "a span leaves the surface");
    if constexpr (detail::is_plain<item> &&
                  detail::has_span_kernel<Surface, decltype(item::sample), decltype(item::shade), Writer>) {
        if (simd::dispatch(screen.kernels, [&](auto target) { return span_batch(target, screen, all); })) {
            return;
        }
    } else if constexpr (detail::has_line_kernel<Surface, decltype(item::shape), decltype(item::sample),
                                                 decltype(item::shade), Writer>) {
        if (simd::dispatch(screen.kernels,
                           [&](auto target) { return line_batch(target, screen, all, write); })) {
            return;
        }
    } else if constexpr (detail::is_plain<item> && requires { screen.take_spans(all, write); }) {
        if (screen.take_spans(all, write)) {
            return;
        }
    }
    detail::scalar_spans(screen, all, write);
}

/// Draws one column, and touches no other pixel.
template <
    surface Surface, int Bits, column_sampler Sampler,
    stroke_shader<typename Surface::pixel, std::invoke_result_t<const Sampler&, std::int32_t>> Shader = unlit,
    writer<typename Surface::pixel> Writer = opaque>
void draw_column(const Surface& screen, const basic_column<Bits>& run, const Sampler& sample,
                 Shader shade = {}, Writer write = {}) {
    if constexpr (detail::paletted<Surface, layout::column_major>) {
        draw_columns(screen, std::array{stroke{run, sample, shade}}, write);
    } else {
        SPANHEAP_ASSERT(detail::fits_column(screen, run), "the column leaves the surface");
        detail::scalar_column(screen, run, sample, shade, write);
    }
}

/// Draws one span, and touches no other pixel.
template <
    surface Surface, span_shape Shape, span_sampler Sampler,
    stroke_shader<typename Surface::pixel, std::invoke_result_t<const Sampler&, std::int32_t, std::int32_t>>
        Shader = unlit,
    writer<typename Surface::pixel> Writer = opaque>
void draw_span(const Surface& screen, const Shape& run, const Sampler& sample, Shader shade = {},
               Writer write = {}) {
    draw_spans(screen, std::array{stroke{run, sample, shade}}, write);
}

} // namespace spanheap
