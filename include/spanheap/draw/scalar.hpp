// The scalar drawers. They work with any policies, and specify what the vector kernels must give.
#pragma once

#include <spanheap/draw/sampling.hpp>
#include <spanheap/draw/shading.hpp>
#include <spanheap/draw/slope.hpp>
#include <spanheap/draw/surface.hpp>
#include <spanheap/draw/writing.hpp>

#include <concepts>
#include <cstdint>
#include <cstring>
#include <span>

namespace spanheap::inline SPANHEAP_ABI::detail {

template <class Type, class... Choices>
concept one_of = (std::same_as<Type, Choices> || ...);

template <class Surface>
concept linear =
    std::same_as<Surface, linear_surface<Surface::order, typename Surface::pixel, Surface::pixel_width>>;

/// A copy of a linear surface, whose members can then stay in registers, or a reference to any other.
template <class Surface>
using held = std::conditional_t<linear<Surface>, const Surface, const Surface&>;

/// Whether a span is one `memset`, which no kernel beats.
template <class Surface, class Sampler, class Shader, class Writer>
concept is_byte_fill = std::same_as<Surface, row_major_surface> && std::same_as<Sampler, solid> &&
                       !is_keyed<Shader> && std::same_as<Writer, opaque>;

[[nodiscard]] constexpr bool fits_column(const surface auto& screen, const auto& run) noexcept {
    return run.top >= run.bottom ||
           (run.x >= 0 && run.x < screen.cells_across() && run.top >= 0 && run.bottom <= screen.height);
}

[[nodiscard]] constexpr bool fits_span(const surface auto& screen, const auto& run) noexcept {
    return run.left >= run.right ||
           (run.y >= 0 && run.y < screen.height && run.left >= 0 && run.right <= screen.cells_across());
}

// Each `walk_texels` hands `paint` the cheapest function that yields the column's texels in turn.

template <int Bits>
SPANHEAP_INLINE constexpr void walk_texels(const basic_column<Bits>& run, const column_sampler auto& sample,
                                           auto paint) {
    paint([sample, v = run.v - run.step, step = run.step]() mutable { return sample((v += step).floor()); });
}

/// For coordinates that need no more than a mask to stay inside the texels.
template <int Bits>
SPANHEAP_INLINE constexpr void walk_masked(const basic_column<Bits>& run, const auto* texels,
                                           std::uint32_t mask, auto paint) {
    paint([=, v = run.v.bits(), step = run.step.bits()]() mutable {
        const auto texel = texels[v >> Bits & mask];
        v += step;
        return texel;
    });
}

template <int Bits, class Texel>
SPANHEAP_INLINE constexpr void walk_texels(const basic_column<Bits>& run, const basic_repeat<Texel>& sample,
                                           auto paint) {
    const std::uint32_t period = period_of<Bits>(sample.texels);
    if ((period & (period - 1)) == 0) {
        walk_masked(run, sample.texels.data(), (period - 1) >> Bits, paint);
        return;
    }
    paint([period, texels = sample.texels.data(), v = wrap_into(run.v.raw(), period),
           step = wrap_into(run.step.raw(), period)]() mutable {
        const auto texel = texels[v >> Bits];
        v += step;
        v -= v >= period ? period : 0;
        return texel;
    });
}

template <int Bits, class Texel>
SPANHEAP_INLINE constexpr void walk_texels(const basic_column<Bits>& run, const basic_clamped<Texel>& sample,
                                           auto paint) {
    const std::uint32_t period = period_of<Bits>(sample.texels);
    const std::int64_t last = run.v.raw() + std::int64_t{run.step.raw()} * (run.bottom - run.top - 1);
    if (run.v.bits() < period && static_cast<std::uint64_t>(last) < period) {
        walk_masked(run, sample.texels.data(), UINT32_MAX, paint);
        return;
    }
    paint([sample, v = std::int64_t{run.v.raw()} - run.step.raw(), step = run.step.raw()]() mutable {
        return sample((v += step) >> Bits);
    });
}

template <surface Surface, int Bits>
SPANHEAP_INLINE constexpr void scalar_column(const Surface& screen, const basic_column<Bits>& run,
                                             const auto& sample, auto shade, auto write) {
    const int top = run.top;
    const int bottom = run.bottom;
    if (top >= bottom) {
        return;
    }
    // Everything is copied into the loop: a store of a byte could alias anything behind a reference.
    walk_texels(run, sample, [=, cells = screen.column(run.x)](auto next_texel) {
        SPANHEAP_UNROLL_BY(2)
        for (int y = top; y < bottom; ++y) {
            if constexpr (is_keyed<decltype(shade)>) {
                if (const auto texel = next_texel(); !hides(shade, texel)) {
                    cells.paint(y, shade.shade(texel), write);
                }
            } else {
                cells.paint(y, shade(next_texel()), write);
            }
        }
    });
}

/// A function from a cell's place in the span to its texel.
template <int Bits, span_sampler Sampler>
SPANHEAP_INLINE constexpr auto texels_along(const basic_span<Bits>& run, const Sampler& sample) {
    if constexpr (std::same_as<Sampler, packed_flat>) {
        return [texels = sample.texels.data(), both = path_of(run, sample).u](int i) {
            return texels[(both.at(i) >> 4 & 0xfc0) | both.at(i) >> flat_fraction_bits];
        };
    } else if constexpr (std::same_as<Sampler, exact_flat>) {
        return [texels = sample.texels.data(), path = path_of(run, sample)](int i) {
            return texels[(path.v.at(i) >> 20 & 0xfc0) | path.u.at(i) >> flat_fraction_bits];
        };
    } else if constexpr (one_of<Sampler, sized_flat, rgba_flat>) {
        return [texels = sample.texels.data(), path = path_of(run, sample),
                index_of = flat_indexer{sample.width_bits, sample.height_bits}](int i) {
            return texels[index_of(path.u.at(i), path.v.at(i))];
        };
    } else {
        return [sample, run](int i) {
            return sample((run.u + run.du * i).floor(), (run.v + run.dv * i).floor());
        };
    }
}

template <surface Surface, int Bits>
SPANHEAP_INLINE constexpr void scalar_span(const Surface& screen, const basic_span<Bits>& run,
                                           const auto& sample, auto shade, auto write) {
    if (run.left >= run.right) {
        return;
    }
    if constexpr (is_byte_fill<Surface, std::remove_cvref_t<decltype(sample)>, decltype(shade),
                               decltype(write)>) {
        std::memset(&screen.at(run.left, run.y), shade(sample.texel),
                    static_cast<std::size_t>(run.right - run.left));
    } else if constexpr (is_keyed<decltype(shade)>) {
        held<Surface> target = screen;
        count_by_fours(0, run.right - run.left,
                       [&, y = run.y, left = run.left, texel_of = texels_along(run, sample)](int i) {
                           if (const auto texel = texel_of(i); !hides(shade, texel)) {
                               target.paint_row(
                                   y, left + i, left + i + 1,
                                   [&](int /*cell*/) { return shade.shade(texel); }, write);
                           }
                       });
    } else {
        screen.paint_row(
            run.y, run.left, run.right,
            [shade, texel_of = texels_along(run, sample)](int i) { return shade(texel_of(i)); }, write);
    }
}

template <surface Surface>
SPANHEAP_FLATTEN constexpr void scalar_span(const Surface& screen, const sloped_span& run, const auto& sample,
                                            auto shade, auto write) {
    for_each_piece(run, [&](const slope_piece& piece, int hidden) {
        scalar_span(screen, without_first(hidden, piece, sample), sample, shade, write);
    });
}

template <class Shape>
SPANHEAP_INLINE constexpr void scalar_stroke(const surface auto& screen, const Shape& run, const auto& sample,
                                             auto shade, auto write) {
    if constexpr (span_shape<Shape>) {
        scalar_span(screen, run, sample, shade, write);
    } else {
        scalar_column(screen, run, sample, shade, write);
    }
}

template <surface Surface, class Stroke>
constexpr void scalar_strokes(const Surface& screen, std::span<const Stroke> strokes, auto write) {
    held<Surface> target = screen;
    for (const auto& [run, sample, shade] : strokes) {
        scalar_stroke(target, run, sample, shade, write);
    }
}

} // namespace spanheap::detail
