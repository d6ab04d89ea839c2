// What every stage of one frame works with.
#pragma once

#include <spanheap/scene/detail/lighting.hpp>
#include <spanheap/scene/draw_list.hpp>
#include <spanheap/scene/inputs.hpp>

namespace spanheap::inline SPANHEAP_ABI::scene::detail {

template <class Projection, texel_provider Provider>
struct frame {
    const level& map;
    const camera& eye;
    const Projection& projection;
    Provider& texels;
    lighting light;
    draw_list& list;
};

} // namespace spanheap::scene::detail
