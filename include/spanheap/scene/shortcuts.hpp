// Ways to trade the picture for speed.
#pragma once

#include <spanheap/draw/shading.hpp>

#include <cstdint>

namespace spanheap::inline SPANHEAP_ABI::scene {

/// How a sprite of the fuzz style is drawn.
enum class fuzz_style : std::uint8_t {
    /// Doom's shimmer.
    classic,
    /// A plain shadow.
    flat,
    /// The sprite itself, on every other cell.
    checker,
    /// The sprite itself, blended by a table.
    translucent,
};

/// All are off by default. An untextured surface has the colour of one of its texels, and is still lit.
struct shortcuts {
    bool flat_planes = false;
    bool flat_walls = false;
    bool flat_sky = false;
    fuzz_style fuzz = fuzz_style::classic;
    /// Borrowed, and needed for translucent fuzz only.
    const blend_table* blend = nullptr;

    friend constexpr bool operator==(const shortcuts&, const shortcuts&) = default;
};

} // namespace spanheap::scene
