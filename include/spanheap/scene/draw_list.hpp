// What the renderer finds visible, as batches for the drawers. Each stroke stands alone.
#pragma once

#include <spanheap/draw/fuzz.hpp>
#include <spanheap/draw/sampling.hpp>
#include <spanheap/draw/shading.hpp>
#include <spanheap/scene/batch.hpp>
#include <spanheap/scene/lens.hpp>
#include <spanheap/scene/shortcuts.hpp>

#include <concepts>
#include <cstddef>

namespace spanheap::inline SPANHEAP_ABI::scene {

/// 16.16 would make the texels of a near wall ragged in a tall frame.
using fine_column = basic_column<20>;
/// Its coordinates wrap at the size of a flat.
using fine_span = basic_span<26>;

using wall_stroke = stroke<fine_column, repeat, lit>;
using post_stroke = stroke<fine_column, clamped, lit>;
using translated_stroke = stroke<fine_column, clamped, translated>;
template <span_sampler Sampler>
using flat_stroke = stroke<fine_span, Sampler, lit>;

/// Draw the walls, then the spans, then the layers in order.
struct draw_list {
    /// The masked columns after those of the layer before and up to these ends, to be drawn in this order.
    struct layer {
        std::size_t posts_end = 0;
        std::size_t translated_end = 0;
        std::size_t fuzz_end = 0;
        std::size_t ghosts_end = 0;
    };

    /// In cells: the size of the surface that this list is for.
    extent size;
    shortcuts style;
    const colormap* fuzz_shade = nullptr;
    /// Walls and sky.
    batch<wall_stroke> walls;
    /// Floors and ceilings, grouped by flat. A classic lens fills the first, and any other the second.
    batch<flat_stroke<packed_flat>> packed_spans;
    batch<flat_stroke<exact_flat>> exact_spans;
    /// Sprites and masked walls, from back to front.
    batch<post_stroke> posts;
    batch<translated_stroke> translated_posts;
    /// Fuzzy sprites: as classic fuzz, or else as ghosts in the list's style.
    batch<fuzz_column> fuzz;
    batch<post_stroke> ghosts;
    batch<layer> layers;

    template <span_sampler Sampler>
    [[nodiscard]] batch<flat_stroke<Sampler>>& spans() noexcept {
        if constexpr (std::same_as<Sampler, packed_flat>) {
            return packed_spans;
        } else {
            return exact_spans;
        }
    }

    /// Empties the list, but keeps its memory.
    void restart(extent cells, const shortcuts& new_style, const colormap& new_fuzz_shade) noexcept {
        size = cells;
        style = new_style;
        fuzz_shade = &new_fuzz_shade;
        walls.clear();
        packed_spans.clear();
        exact_spans.clear();
        posts.clear();
        translated_posts.clear();
        fuzz.clear();
        ghosts.clear();
        layers.clear();
    }

    /// What is added after this call is drawn over what was added before it.
    void end_layer() { layers.add(posts.size(), translated_posts.size(), fuzz.size(), ghosts.size()); }

    /// Calls `visit(posts, translated_posts, fuzz, ghosts)` with the spans of each layer in turn.
    void for_each_layer(auto visit) const {
        const auto between = [](const auto& all, std::size_t first, std::size_t last) {
            return std::span{all.begin() + first, last - first};
        };
        for (layer done; const layer& next : layers) {
            visit(between(posts, done.posts_end, next.posts_end),
                  between(translated_posts, done.translated_end, next.translated_end),
                  between(fuzz, done.fuzz_end, next.fuzz_end),
                  between(ghosts, done.ghosts_end, next.ghosts_end));
            done = next;
        }
    }
};

} // namespace spanheap::scene
