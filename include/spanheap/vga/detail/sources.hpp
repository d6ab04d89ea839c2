// Sources of colours for the inner loops: each call gives the colour of the next cell.
#pragma once

#include <spanheap/draw/scalar.hpp>

#include <cstdint>
#include <utility>

namespace spanheap::inline SPANHEAP_ABI::vga::detail {

using namespace spanheap::detail;

/// The lit texels of a column, in rows below 256. The row is the top of `v`, so it wraps as `v` does.
/// `Shift` is `unsigned`, or a `constant_shift`.
template <class Shift>
struct scaled_texels {
    const std::uint8_t* texels;
    const std::uint8_t* light;
    ramp v;
    Shift shift;

    SPANHEAP_INLINE std::uint8_t operator()() noexcept {
        return light[texels[std::exchange(v.start, v.at(1)) >> shift]];
    }
};

template <unsigned Bits>
using constant_shift = std::integral_constant<unsigned, Bits>;

struct unscaled_texels {
    const std::uint8_t* texels;
    const std::uint8_t* light;

    SPANHEAP_INLINE std::uint8_t operator()() noexcept { return light[*texels++]; }
};

/// For a step below one texel: each texel is fetched and lit once, when the fraction carries.
struct magnified_texels {
    const std::uint8_t* next;
    const std::uint8_t* light;
    /// Of the cell before.
    ramp fraction;
    std::size_t colour;

    template <int Bits>
    SPANHEAP_INLINE static magnified_texels along(const std::uint8_t* texels, const std::uint8_t* light,
                                                  ramp v) noexcept {
        const std::uint32_t before = v.start + (1U << Bits) - v.step;
        return {texels + (before >> Bits),
                light,
                {before << (32 - Bits), v.step << (32 - Bits)},
                light[texels[v.start >> Bits]]};
    }
};

/// The lit texels along a packed path across a flat.
struct packed_texels {
    const std::uint8_t* texels;
    const std::uint8_t* light;
    ramp both;

    SPANHEAP_INLINE std::uint8_t operator()() noexcept {
        const std::uint32_t place = std::exchange(both.start, both.at(1));
        return light[texels[(place >> 4 & 0xfc0) | place >> flat_fraction_bits]];
    }
};

} // namespace spanheap::vga::detail
