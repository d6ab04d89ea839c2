// The drawers' calls in real frames.
#pragma once

#include <spanheap/scene/draw_list.hpp>

#include <vector>

namespace bench {

struct footage {
    spanheap::scene::extent view;
    std::vector<spanheap::scene::draw_list> frames;
    /// The title picture.
    spanheap::patch page;
};

/// Every 200th frame of the four demos of freedoom1.wad, captured on first use. Throws if the IWAD is
/// missing.
const footage& capture(spanheap::scene::extent frame, int pixel_width);

} // namespace bench
