// Writing policies: what a pixel becomes when a colour is drawn on it.
#pragma once

#include <spanheap/draw/shading.hpp>

#include <array>
#include <concepts>
#include <cstdint>

namespace spanheap::inline SPANHEAP_ABI {

/// `write(under, over)` is what a pixel of colour `under` becomes when `over` is drawn on it.
template <class Writer, class Pixel>
concept writer = requires(const Writer& write, Pixel colour) {
    { write(colour, colour) } -> std::convertible_to<Pixel>;
};

/// The colour replaces what was there.
struct opaque {
    template <class Pixel>
    [[nodiscard]] constexpr Pixel operator()(Pixel /*under*/, Pixel over) const noexcept {
        return over;
    }
};

// For palette indices

/// What is under darkens, whatever the colour drawn.
struct shadow {
    lit darken;

    constexpr explicit shadow(const colormap& map) noexcept : darken(map) {}

    [[nodiscard]] constexpr std::uint8_t operator()(std::uint8_t under,
                                                    std::uint8_t /*over*/) const noexcept {
        return darken(under);
    }
};

/// The colour is `table[under][over]`, as in Boom, Heretic and Build.
struct translucent {
    const blend_table* table;

    constexpr explicit translucent(const blend_table& mixtures) noexcept : table(&mixtures) {}

    [[nodiscard]] constexpr std::uint8_t operator()(std::uint8_t under, std::uint8_t over) const noexcept {
        return (*table)[under][over];
    }
};

/// The colour is `table[over][under]`, as in Hexen and in Build's reversed mode.
struct reverse_translucent {
    const blend_table* table;

    constexpr explicit reverse_translucent(const blend_table& mixtures) noexcept : table(&mixtures) {}

    [[nodiscard]] constexpr std::uint8_t operator()(std::uint8_t under, std::uint8_t over) const noexcept {
        return (*table)[over][under];
    }
};

// For 32-bit colours

/// Each byte is `(over * opacity + under * (255 - opacity)) / 255`, to the nearest.
struct constant_alpha {
    std::uint8_t opacity;

    template <std::same_as<std::uint32_t> Pixel>
    [[nodiscard]] constexpr Pixel operator()(Pixel under, Pixel over) const noexcept {
        const auto even = [weight = std::uint32_t{opacity}](std::uint32_t a, std::uint32_t b) {
            return detail::halves_over_255((a & detail::even_bytes) * (255 - weight) +
                                           (b & detail::even_bytes) * weight);
        };
        return even(under, over) | even(under >> 8, over >> 8) << 8;
    }
};

/// The same, with the colour's top byte as its opacity. That byte is mixed as if it were 255, so an opaque
/// surface stays opaque.
struct source_alpha {
    template <std::same_as<std::uint32_t> Pixel>
    [[nodiscard]] constexpr Pixel operator()(Pixel under, Pixel over) const noexcept {
        return constant_alpha{static_cast<std::uint8_t>(over >> 24)}(under, over | 0xff000000);
    }
};

/// Each byte is the sum of the two, up to 255.
struct additive {
    template <std::same_as<std::uint32_t> Pixel>
    [[nodiscard]] constexpr Pixel operator()(Pixel under, Pixel over) const noexcept {
        // A byte overflows if its average has the top bit set.
        const std::uint32_t overflows = ((under & over) + ((under ^ over) >> 1 & 0x7f7f7f7f)) & 0x80808080;
        const std::uint32_t carries = overflows << 1;
        return (under + over - carries) | (carries - (overflows >> 7));
    }
};

} // namespace spanheap
