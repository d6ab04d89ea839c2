// The surface that the game is drawn on. A port names a header of its own to put another in its place.
#pragma once

#ifdef DOOM_SCREEN_HEADER
#include DOOM_SCREEN_HEADER
#else
#include <spanheap/draw/surface.hpp>

namespace doom {

/// Beyond the `surface` concept, the portable code uses only `width`, `region` and `widened`. A default one
/// has a width of 0.
using screen = spanheap::row_major_surface;

/// Calls `paint(surface)`. A port may keep what that drew, and draw it again for as long as it is not new.
struct kept_drawing {
    static void draw(const screen& pixels, bool /*is_new*/, auto paint) { paint(pixels); }
};

} // namespace doom
#endif
