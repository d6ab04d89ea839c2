// From a draw list to pixels.
#pragma once

#include <spanheap/draw/drawers.hpp>
#include <spanheap/scene/draw_list.hpp>

#include <span>

namespace spanheap::scene {

/// Draws the list on a surface of the view's size and pixel width. As in Doom, a pixel through which the
/// level leaks keeps its colour. The surface is read as well as written, so it belongs in cached memory.
template <surface Surface>
void rasterize(const draw_list& list, const Surface& view) {
    SPANHEAP_ASSERT((list.size == extent{view.cells_across(), view.height}), "the list is for another size");
    draw_columns(view, list.walls);
    draw_spans(view, list.packed_spans);
    draw_spans(view, list.exact_spans);

    const auto between = [](const auto& all, std::size_t first, std::size_t last) {
        return std::span{all}.subspan(first, last - first);
    };
    for (draw_list::layer done; const draw_list::layer& next : list.layers) {
        draw_columns(view, between(list.posts, done.posts_end, next.posts_end));
        draw_columns(view, between(list.translated_posts, done.translated_end, next.translated_end));
        draw_fuzz(view, between(list.fuzz, done.fuzz_end, next.fuzz_end), lit{*list.fuzz_shade});
        done = next;
    }
}

} // namespace spanheap::scene
