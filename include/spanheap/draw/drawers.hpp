// The column and span drawers: one at a time, or in batches that get the most from the vector kernels.
#pragma once

#include <spanheap/draw/kernels.hpp>

#include <array>
#include <span>

namespace spanheap::inline SPANHEAP_ABI {

namespace detail {

template <class Strokes>
using stroke_in =
    std::remove_cv_t<typename decltype(std::span{std::declval<const Strokes&>()})::element_type>;

[[nodiscard]] constexpr bool fits(const surface auto& screen, const auto& run) noexcept {
    if constexpr (requires { run.top; }) {
        return fits_column(screen, run);
    } else {
        return fits_span(screen, run);
    }
}

/// Offers a batch to the vector kernels, or to the surface. Returns whether it was drawn.
template <surface Surface, class Shape, class Sampler, class Shader, class Writer>
SPANHEAP_INLINE bool offer(const Surface& screen, std::span<const stroke<Shape, Sampler, Shader>> all,
                           Writer write) {
    // A surface's own loops expect to draw every cell, at even steps.
    constexpr bool is_plain = !is_keyed<Shader> && !std::same_as<Shape, sloped_span>;
    if constexpr (has_column_kernel<Surface, Sampler, Shader, Writer>) {
        // Three look-ups for each vector make short brightmapped columns dearer than others.
        return (!std::same_as<Shader, brightmapped> || are_long(all, 20)) &&
               simd::dispatch(screen.kernels, [&](auto target) { return column_batch(target, screen, all); });
    } else if constexpr (has_span_kernel<Surface, Shape, Sampler, Shader, Writer>) {
        return simd::dispatch(screen.kernels, [&](auto target) { return span_batch(target, screen, all); });
    } else if constexpr (has_line_kernel<Surface, Shape, Sampler, Shader, Writer>) {
        return simd::dispatch(screen.kernels,
                              [&](auto target) { return line_batch(target, screen, all, write); });
    } else if constexpr (is_plain && span_shape<Shape>) {
        if constexpr (requires { screen.take_spans(all, write); }) {
            return screen.take_spans(all, write);
        }
    } else if constexpr (is_plain) {
        if constexpr (requires { screen.take_columns(all, write); }) {
            return screen.take_columns(all, write);
        }
    }
    return false;
}

template <surface Surface, class Stroke>
void draw_strokes(const Surface& screen, std::span<const Stroke> all, auto write) {
    if constexpr (SPANHEAP_CHECKED != 0) {
        for (const Stroke& next : all) {
            SPANHEAP_ASSERT(fits(screen, next.shape), "a column or span leaves the surface");
        }
    }
    if (!offer(screen, all, write)) {
        scalar_strokes(screen, all, write);
    }
}

/// Whether a vector kernel can draw a stroke and touch no other pixel.
template <class Surface, class Shape, class Sampler, class Shader, class Writer>
concept has_lone_kernel = (has_line_kernel<Surface, Shape, Sampler, Shader, Writer> ||
                           has_column_kernel<Surface, Sampler, Shader, Writer> ||
                           has_span_kernel<Surface, Shape, Sampler, Shader, Writer>) &&
                          runs_along<Shape, Surface::order>;

/// Out of line, so that only long strokes pay for being put in memory.
template <surface Surface, class Shape, class Sampler, class Shader, class Writer>
SPANHEAP_NOINLINE bool offer_one(const Surface& screen, const Shape& run, const Sampler& sample, Shader shade,
                                 Writer write) {
    const stroke<Shape, Sampler, Shader> call{run, sample, shade};
    const std::span all{&call, std::size_t{1}};
    if constexpr (span_shape<Shape> && has_line_kernel<Surface, Shape, Sampler, Shader, Writer>) {
        // One span would not repay staging its flat.
        return simd::dispatch(screen.kernels,
                              [&](auto target) { return line_batch(target, screen, all, write); });
    } else {
        return offer(screen, all, write);
    }
}

template <surface Surface, class Shape, class Sampler, class Shader, class Writer>
SPANHEAP_INLINE void draw_one(const Surface& screen, const Shape& run, const Sampler& sample, Shader shade,
                              Writer write) {
    SPANHEAP_ASSERT(fits(screen, run), "the column or span leaves the surface");
    if constexpr (has_lone_kernel<Surface, Shape, Sampler, Shader, Writer>) {
        constexpr int call_cells = 8;
        if (extent_of(run).cells() >= break_even_cells<Shape, Sampler, Shader, Writer>() + call_cells &&
            offer_one(screen, run, sample, shade, write)) {
            return;
        }
    }
    scalar_stroke(screen, run, sample, shade, write);
}

} // namespace detail

/// A contiguous range of strokes whose shapes are columns.
template <class Strokes>
concept column_strokes = column_sampler<decltype(detail::stroke_in<Strokes>::sample)>;

/// A contiguous range of strokes whose shapes are spans.
template <class Strokes>
concept span_strokes = span_sampler<decltype(detail::stroke_in<Strokes>::sample)>;

/// Draws the columns as if in order. On a row-major surface it may read any pixel and write it back
/// unchanged, so threads need regions of their own. Optimised, it uses up to 90 KiB of stack.
template <surface Surface, column_strokes Strokes, writer<typename Surface::pixel> Writer = opaque>
void draw_columns(const Surface& screen, const Strokes& strokes, Writer write = {}) {
    detail::draw_strokes(screen, std::span<const detail::stroke_in<Strokes>>{strokes}, write);
}

/// Draws the spans as if in order. It is fastest when those of one flat are next to each other. On a
/// column-major surface it may read any pixel and write it back unchanged.
template <surface Surface, span_strokes Strokes, writer<typename Surface::pixel> Writer = opaque>
void draw_spans(const Surface& screen, const Strokes& strokes, Writer write = {}) {
    detail::draw_strokes(screen, std::span<const detail::stroke_in<Strokes>>{strokes}, write);
}

/// Draws one column, and touches no other pixel.
template <
    surface Surface, int Bits, column_sampler Sampler,
    stroke_shader<typename Surface::pixel, std::invoke_result_t<const Sampler&, std::int32_t>> Shader = unlit,
    writer<typename Surface::pixel> Writer = opaque>
void draw_column(const Surface& screen, const basic_column<Bits>& run, const Sampler& sample,
                 Shader shade = {}, Writer write = {}) {
    detail::draw_one(screen, run, sample, shade, write);
}

/// Draws one span, and touches no other pixel.
template <
    surface Surface, span_shape Shape, span_sampler Sampler,
    stroke_shader<typename Surface::pixel, std::invoke_result_t<const Sampler&, std::int32_t, std::int32_t>>
        Shader = unlit,
    writer<typename Surface::pixel> Writer = opaque>
void draw_span(const Surface& screen, const Shape& run, const Sampler& sample, Shader shade = {},
               Writer write = {}) {
    if constexpr (requires { screen.take_spans(std::span<const stroke<Shape, Sampler, Shader>>{}, write); }) {
        draw_spans(screen, std::array{stroke{run, sample, shade}}, write);
    } else {
        detail::draw_one(screen, run, sample, shade, write);
    }
}

} // namespace spanheap
