// Sampling policies: which texel a coordinate means.
#pragma once

#include <spanheap/core/assert.hpp>
#include <spanheap/draw/shapes.hpp>
#include <spanheap/draw/texels.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>

namespace spanheap::inline SPANHEAP_ABI {

/// `sample(row)` is the texel in a row of the texture. The row may be any value.
template <class Sampler>
concept column_sampler = std::regular_invocable<const Sampler&, std::int32_t>;

/// `sample(u, v)` is the texel in a column and a row of the texture. They may be any values.
template <class Sampler>
concept span_sampler = std::regular_invocable<const Sampler&, std::int32_t, std::int32_t>;

/// A wall: the column repeats without end, whatever its height (up to the range of the column's coordinates).
struct repeat {
    texel_column texels;

    [[nodiscard]] constexpr std::uint8_t operator()(std::int64_t row) const noexcept {
        const auto height = static_cast<std::int64_t>(texels.size());
        return texels[static_cast<std::size_t>((row % height + height) % height)];
    }
};

/// A sprite's post: rows past either end show the nearest texel.
struct clamped {
    texel_column texels;

    [[nodiscard]] constexpr std::uint8_t operator()(std::int64_t row) const noexcept {
        const auto last = static_cast<std::int64_t>(texels.size()) - 1;
        return texels[static_cast<std::size_t>(row < 0 ? 0 : row > last ? last : row)];
    }
};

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

/// A span's way across a flat, with the texel's column and row in the top six bits of `u` and `v`.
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

/// The column's height in the units of its coordinates.
template <int Bits>
[[nodiscard]] constexpr std::uint32_t period_of(texel_column texels) noexcept {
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

} // namespace spanheap
