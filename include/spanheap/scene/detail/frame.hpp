// What every stage of one frame works with.
#pragma once

#include <spanheap/scene/detail/lighting.hpp>
#include <spanheap/scene/draw_list.hpp>
#include <spanheap/scene/inputs.hpp>

namespace spanheap::inline SPANHEAP_ABI::scene::detail {

/// It holds copies, so that one pointer reaches all of it.
template <class Projection>
struct frame {
    explicit frame(const lens& optics) : projection(optics), light(projection.make_lighting()) {}

    level map;
    camera eye;
    Projection projection;
    lighting light;
    draw_list* list = nullptr;
};

} // namespace spanheap::scene::detail
