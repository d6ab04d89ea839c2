// Shading policies: the colour that a texel has.
#pragma once

#include <spanheap/draw/texels.hpp>

#include <array>
#include <concepts>
#include <cstdint>
#include <utility>

namespace spanheap::inline SPANHEAP_ABI {

/// `shade(texel)` is the colour of a texel.
template <class Shader, class Pixel, class Texel = std::uint8_t>
concept shader = requires(const Shader& shade, Texel texel) {
    { shade(texel) } -> std::convertible_to<Pixel>;
};

/// The 32-bit colour of each palette index: a palette, or one level of light.
using rgba_palette = std::array<std::uint32_t, 256>;

/// The mixture of each pair of colours.
using blend_table = std::array<colormap, 256>;

/// The texel as it is.
struct unlit {
    [[nodiscard]] constexpr std::uint8_t operator()(std::uint8_t texel) const noexcept { return texel; }
    [[nodiscard]] constexpr std::uint32_t operator()(std::same_as<std::uint32_t> auto texel) const noexcept {
        return texel;
    }

    friend constexpr bool operator==(unlit, unlit) = default;
};

/// The texel through a borrowed colormap.
template <class Colour>
struct basic_lit {
    const std::array<Colour, 256>* light;

    constexpr explicit basic_lit(const std::array<Colour, 256>& map) noexcept : light(&map) {}

    [[nodiscard]] constexpr Colour operator()(std::uint8_t texel) const noexcept { return (*light)[texel]; }

    friend constexpr bool operator==(basic_lit, basic_lit) = default;
};

/// The texel recoloured, as for a player's uniform, and then lit.
template <class Colour>
struct basic_translated {
    basic_lit<std::uint8_t> recolour;
    basic_lit<Colour> darken;

    constexpr basic_translated(const colormap& translation, const std::array<Colour, 256>& light) noexcept
        : recolour(translation), darken(light) {}

    [[nodiscard]] constexpr Colour operator()(std::uint8_t texel) const noexcept {
        return darken(recolour(texel));
    }

    friend constexpr bool operator==(basic_translated, basic_translated) = default;
};

/// The texels whose entry in `brightmap` is not zero glow: they go through `bright` in place of `light`.
template <class Colour>
struct basic_brightmapped {
    basic_lit<std::uint8_t> glows;
    /// `light`, then `bright`.
    std::array<basic_lit<Colour>, 2> lights;

    constexpr basic_brightmapped(const colormap& brightmap, const std::array<Colour, 256>& light,
                                 const std::array<Colour, 256>& bright) noexcept
        : glows(brightmap), lights{basic_lit{light}, basic_lit{bright}} {}

    [[nodiscard]] constexpr Colour operator()(std::uint8_t texel) const noexcept {
        // Both are read first, so that the choice is neither a branch nor a load from the stack.
        const Colour dark = lights[0](texel);
        const Colour glowing = lights[1](texel);
        return glows(texel) != 0 ? glowing : dark;
    }

    friend constexpr bool operator==(basic_brightmapped, basic_brightmapped) = default;
};

/// The shaders that give palette indices.
using lit = basic_lit<std::uint8_t>;
using translated = basic_translated<std::uint8_t>;
using brightmapped = basic_brightmapped<std::uint8_t>;

/// The shaders that turn palette indices into 32-bit colours.
using rgba_lit = basic_lit<std::uint32_t>;
using rgba_translated = basic_translated<std::uint32_t>;
using rgba_brightmapped = basic_brightmapped<std::uint32_t>;

namespace detail {

inline constexpr std::uint32_t even_bytes = 0x00ff00ff;

/// Divides both 16-bit halves by 255, to the nearest. Neither is above 255 * 255.
[[nodiscard]] constexpr std::uint32_t halves_over_255(std::uint32_t halves) noexcept {
    halves += 0x00800080;
    return (halves + (halves >> 8 & even_bytes)) >> 8 & even_bytes;
}

} // namespace detail

/// A 32-bit texel under coloured light: each byte times that of `light`, over 255, to the nearest.
struct tinted {
    std::uint32_t light;

    [[nodiscard]] constexpr std::uint32_t operator()(std::same_as<std::uint32_t> auto texel) const noexcept {
        const auto even = [](std::uint32_t a, std::uint32_t b) {
            return detail::halves_over_255((a & 0xff) * (b & 0xff) | (a & 0xff0000) * (b >> 16 & 0xff));
        };
        return even(texel, light) | even(texel >> 8, light >> 8) << 8;
    }

    friend constexpr bool operator==(tinted, tinted) = default;
};

/// Any shader, with holes: where the texel, before shading, equals `key`, the pixel keeps its colour.
template <class Shader>
struct keyed {
    Shader shade;
    std::uint32_t key = 255;

    friend constexpr bool operator==(keyed, keyed) = default;
};

template <class Shader>
keyed(Shader, std::uint32_t = 0) -> keyed<Shader>;

namespace detail {

template <class Shader>
inline constexpr bool is_keyed = false;
template <class Shader>
inline constexpr bool is_keyed<keyed<Shader>> = true;
template <class Shader>
inline constexpr bool is_keyed<const Shader> = is_keyed<Shader>;

template <class Shader>
[[nodiscard]] constexpr auto without_key(const Shader& shade) {
    if constexpr (is_keyed<Shader>) {
        return shade.shade;
    } else {
        return shade;
    }
}

template <class Shader>
using unkeyed = decltype(without_key(std::declval<Shader>()));

template <class Shader>
[[nodiscard]] constexpr bool hides([[maybe_unused]] const Shader& shade,
                                   [[maybe_unused]] auto texel) noexcept {
    if constexpr (is_keyed<Shader>) {
        return static_cast<std::uint32_t>(texel) == shade.key;
    } else {
        return false;
    }
}

} // namespace detail

/// What columns and spans take: a shader, or a `keyed` one.
template <class Shader, class Pixel, class Texel = std::uint8_t>
concept stroke_shader = shader<detail::unkeyed<Shader>, Pixel, Texel>;

} // namespace spanheap
