// Shading policies turn a texel into a colour; writing policies put that colour on the surface.
#pragma once

#include <spanheap/draw/texels.hpp>

#include <concepts>
#include <cstdint>

namespace spanheap::inline SPANHEAP_ABI {

/// `shade(texel)` is the colour of a texel.
template <class Shader, class Pixel, class Texel = std::uint8_t>
concept shader = requires(const Shader& shade, Texel texel) {
    { shade(texel) } -> std::convertible_to<Pixel>;
};

/// `write(under, over)` is what a pixel of colour `under` becomes when `over` is drawn on it.
template <class Writer, class Pixel>
concept writer = requires(const Writer& write, Pixel colour) {
    { write(colour, colour) } -> std::convertible_to<Pixel>;
};

/// The texel as it is.
struct unlit {
    [[nodiscard]] constexpr std::uint8_t operator()(std::uint8_t texel) const noexcept { return texel; }

    friend constexpr bool operator==(unlit, unlit) = default;
};

/// The texel through a borrowed colormap.
struct lit {
    const colormap* light;

    constexpr explicit lit(const colormap& map) noexcept : light(&map) {}

    [[nodiscard]] constexpr std::uint8_t operator()(std::uint8_t texel) const noexcept {
        return (*light)[texel];
    }

    friend constexpr bool operator==(lit, lit) = default;
};

/// The texel recoloured, as for a player's uniform, and then lit.
struct translated {
    lit recolour;
    lit darken;

    constexpr translated(const colormap& translation, const colormap& light) noexcept
        : recolour(translation), darken(light) {}

    [[nodiscard]] constexpr std::uint8_t operator()(std::uint8_t texel) const noexcept {
        return darken(recolour(texel));
    }

    friend constexpr bool operator==(translated, translated) = default;
};

/// The colour replaces what was there.
struct opaque {
    template <class Pixel>
    [[nodiscard]] constexpr Pixel operator()(Pixel /*under*/, Pixel over) const noexcept {
        return over;
    }
};

/// What is under darkens, whatever the colour drawn.
struct shadow {
    lit darken;

    constexpr explicit shadow(const colormap& map) noexcept : darken(map) {}

    [[nodiscard]] constexpr std::uint8_t operator()(std::uint8_t under,
                                                    std::uint8_t /*over*/) const noexcept {
        return darken(under);
    }
};

/// The mixture of each pair of colours.
using blend_table = std::array<colormap, 256>;

/// The colour is `table[under][over]`, as in Boom.
struct translucent {
    const blend_table* table;

    constexpr explicit translucent(const blend_table& mixtures) noexcept : table(&mixtures) {}

    [[nodiscard]] constexpr std::uint8_t operator()(std::uint8_t under, std::uint8_t over) const noexcept {
        return (*table)[under][over];
    }
};

} // namespace spanheap
