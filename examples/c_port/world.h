// A hall with pillars and floating balls, seen by a camera that circles in it.
#pragma once

#include "port.h"

#include <spanheap/c/fixed.h>

/// The most pixels on either side of the view.
enum { largest_view = 8192 };

/// Makes the textures and colormaps.
void build_world(void);

/// Fills the view, with the camera this far around its circle.
void render_world(spanheap_angle turn, const struct drawers* draw);
