// Translucency for a palette.
#pragma once

#include "wad/graphics.hpp"

#include <spanheap/draw/shading.hpp>

namespace doom {

/// For each pair, the palette's nearest colour to a quarter of the one on top and three quarters of the
/// other.
[[nodiscard]] std::unique_ptr<spanheap::blend_table> make_blend_table(const palette& colours);

} // namespace doom
