// Sampling policies: which texel a coordinate means.
#pragma once

#include <spanheap/core/assert.hpp>
#include <spanheap/draw/shapes.hpp>
#include <spanheap/draw/texels.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>

namespace spanheap::inline SPANHEAP_ABI {

/// `sample(row)` is the texel in a row of the texture. The row may be any value.
template <class Sampler>
concept column_sampler = std::regular_invocable<const Sampler&, std::int32_t>;

/// `sample(u, v)` is the texel in a column and a row of the texture. They may be any values.
template <class Sampler>
concept span_sampler = std::regular_invocable<const Sampler&, std::int32_t, std::int32_t>;

/// A wall: the column repeats without end, whatever its height (up to the range of the column's coordinates).
template <class Texel>
struct basic_repeat {
    std::span<const Texel> texels;

    [[nodiscard]] constexpr Texel operator()(std::int64_t row) const noexcept {
        const auto height = static_cast<std::int64_t>(texels.size());
        return texels[static_cast<std::size_t>((row % height + height) % height)];
    }
};

/// A sprite's post: rows past either end show the nearest texel.
template <class Texel>
struct basic_clamped {
    std::span<const Texel> texels;

    [[nodiscard]] constexpr Texel operator()(std::int64_t row) const noexcept {
        const auto last = static_cast<std::int64_t>(texels.size()) - 1;
        return texels[static_cast<std::size_t>(row < 0 ? 0 : row > last ? last : row)];
    }
};

/// One texel everywhere, for columns and spans alike.
template <class Texel>
struct basic_solid {
    Texel texel;

    [[nodiscard]] constexpr Texel operator()(std::int32_t /*u*/, std::int32_t /*v*/ = 0) const noexcept {
        return texel;
    }
};

/// A repeating flat, row by row, that is 2^`width_bits` by 2^`height_bits` texels. A side has up to 2^15, and
/// no more than the span's coordinates reach. For one stored column by column, exchange u and v.
template <class Texel>
struct basic_sized_flat {
    std::span<const Texel> texels;
    int width_bits = 0;
    int height_bits = 0;

    [[nodiscard]] constexpr Texel operator()(std::int32_t u, std::int32_t v) const noexcept {
        const auto within = [](std::int32_t place, int bits) {
            return static_cast<std::size_t>(place & ((1 << bits) - 1));
        };
        return texels[within(v, height_bits) << width_bits | within(u, width_bits)];
    }
};

/// The samplers of palette indices.
using repeat = basic_repeat<std::uint8_t>;
using clamped = basic_clamped<std::uint8_t>;
using solid = basic_solid<std::uint8_t>;
using sized_flat = basic_sized_flat<std::uint8_t>;

/// The samplers of 32-bit colours.
using rgba_repeat = basic_repeat<std::uint32_t>;
using rgba_clamped = basic_clamped<std::uint32_t>;
using rgba_solid = basic_solid<std::uint32_t>;
using rgba_flat = basic_sized_flat<std::uint32_t>;

/// A repeating flat, stepped with all the precision of the span.
struct exact_flat {
    flat_texels texels;

    [[nodiscard]] constexpr std::uint8_t operator()(std::int32_t u, std::int32_t v) const noexcept {
        return texels[static_cast<std::size_t>(v) % flat_side * flat_side +
                      static_cast<std::size_t>(u) % flat_side];
    }
};

/// A repeating flat, stepped as Doom does: both coordinates in one register, with ten binary places each.
struct packed_flat : exact_flat {};

namespace detail {

/// A coordinate that moves by equal steps and wraps at 32 bits.
struct ramp {
    std::uint32_t start;
    std::uint32_t step;

    [[nodiscard]] constexpr std::uint32_t at(int i) const noexcept {
        return start + static_cast<std::uint32_t>(i) * step;
    }
};

/// A span's way across a flat, with the texel's column and row in the top bits of `u` and `v`.
struct flat_path {
    ramp u;
    ramp v;
};

inline constexpr int flat_fraction_bits = 26;

template <int Bits>
[[nodiscard]] constexpr flat_path path_of(const basic_span<Bits>& run,
                                          const exact_flat& /*sample*/) noexcept {
    constexpr int shift = flat_fraction_bits - Bits;
    return {{run.u.bits() << shift, run.du.bits() << shift}, {run.v.bits() << shift, run.dv.bits() << shift}};
}

/// The register holds u above v, so a carry out of v nudges u.
template <int Bits>
[[nodiscard]] constexpr flat_path path_of(const basic_span<Bits>& run, const packed_flat& sample) noexcept {
    const auto [u, v] = path_of(run, static_cast<const exact_flat&>(sample));
    const ramp both{(u.start & 0xffff0000) | v.start >> 16, (u.step & 0xffff0000) | v.step >> 16};
    return {both, {both.start << 16, both.step << 16}};
}

template <int Bits, class Texel>
[[nodiscard]] constexpr flat_path path_of(const basic_span<Bits>& run,
                                          const basic_sized_flat<Texel>& sample) noexcept {
    const auto axis = [](basic_fixed<Bits> start, basic_fixed<Bits> step, int bits) {
        SPANHEAP_ASSERT(bits >= 0 && bits <= 15 && bits + Bits <= 32, "the flat's size is out of range");
        const int shift = 32 - Bits - bits;
        return bits == 0 ? ramp{0, 0} : ramp{start.bits() << shift, step.bits() << shift};
    };
    const flat_path path{axis(run.u, run.du, sample.width_bits), axis(run.v, run.dv, sample.height_bits)};
    SPANHEAP_ASSERT(sample.texels.size() >> (sample.width_bits + sample.height_bits) != 0,
                    "the flat has too few texels");
    return path;
}

/// Any flat, with its size.
template <class Texel>
[[nodiscard]] constexpr basic_sized_flat<Texel> sized(const basic_sized_flat<Texel>& sample) noexcept {
    return sample;
}

[[nodiscard]] constexpr sized_flat sized(const exact_flat& sample) noexcept {
    return {sample.texels, 32 - flat_fraction_bits, 32 - flat_fraction_bits};
}

/// Turns the coordinates of a `flat_path` into a texel's index.
struct flat_indexer {
    int u_shift;
    int v_shift;
    std::uint32_t row_mask;

    constexpr flat_indexer(int width_bits, int height_bits) noexcept
        : u_shift(-width_bits & 31), v_shift(-(width_bits + height_bits) & 31),
          row_mask(((1U << height_bits) - 1) << width_bits) {}

    [[nodiscard]] constexpr std::uint32_t operator()(std::uint32_t u, std::uint32_t v) const noexcept {
        return (v >> v_shift & row_mask) | u >> u_shift;
    }
};

/// The column's height in the units of its coordinates.
template <int Bits, class Texel>
[[nodiscard]] constexpr std::uint32_t period_of(std::span<const Texel> texels) noexcept {
    SPANHEAP_ASSERT(!texels.empty() && texels.size() >> (31 - Bits) == 0,
                    "the texture's height is out of range");
    return static_cast<std::uint32_t>(texels.size()) << Bits;
}

/// `value` modulo `period`, never negative. Real columns seldom need the division.
[[nodiscard]] constexpr std::uint32_t wrap_into(std::int32_t value, std::uint32_t period) noexcept {
    const auto bits = static_cast<std::uint32_t>(value);
    if ((period & (period - 1)) == 0 || bits < period) [[likely]] {
        return bits < period ? bits : bits & (period - 1);
    }
    const std::int32_t rest = value % static_cast<std::int32_t>(period);
    return static_cast<std::uint32_t>(rest) + (rest < 0 ? period : 0);
}

} // namespace detail

/// The rest of a span after `cells` of it. It shows the same texels as the whole span does there.
template <int Bits, span_sampler Sampler>
[[nodiscard]] constexpr basic_span<Bits> without_first(int cells, basic_span<Bits> run,
                                                       const Sampler& sample) noexcept {
    run.left += cells;
    if constexpr (std::same_as<Sampler, packed_flat>) {
        static_assert(Bits >= 10, "a packed coordinate has ten binary places");
        constexpr int shift = detail::flat_fraction_bits - Bits;
        const std::uint32_t both = detail::path_of(run, sample).u.at(cells);
        run.u = basic_fixed<Bits>::wrap((both & 0xffff0000) >> shift);
        run.v = basic_fixed<Bits>::wrap(both << 16 >> shift);
    } else {
        run.u += run.du * cells;
        run.v += run.dv * cells;
    }
    return run;
}

/// The same for a sloped span.
[[nodiscard]] constexpr sloped_span without_first(int cells, sloped_span run,
                                                  const span_sampler auto& /*sample*/) noexcept {
    run.left += cells;
    run.skipped += cells;
    return run;
}

} // namespace spanheap
