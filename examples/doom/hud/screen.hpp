// The surface that the game is drawn on. A port names a header of its own to put another in its place,
// along with a `kept_drawing` for it.
#pragma once

#ifdef DOOM_SCREEN_HEADER
#include DOOM_SCREEN_HEADER
#else
#include "hud/kept_drawing.hpp"

namespace doom {

/// Beyond the `surface` concept, the portable code uses only `width`, `region` and `widened`. A default one
/// has a width of 0.
using screen = spanheap::row_major_surface;

} // namespace doom
#endif
