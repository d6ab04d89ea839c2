// What the renderer finds visible, as batches for the drawers. Each stroke stands alone.
#pragma once

#include <spanheap/draw/fuzz.hpp>
#include <spanheap/draw/sampling.hpp>
#include <spanheap/draw/shading.hpp>
#include <spanheap/scene/lens.hpp>

#include <cstddef>
#include <vector>

namespace spanheap::scene {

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
    /// The masked columns up to these ends, after those of the layer before: posts, translated posts, then
    /// fuzz.
    struct layer {
        std::size_t posts_end = 0;
        std::size_t translated_end = 0;
        std::size_t fuzz_end = 0;
    };

    /// In cells: the size of the surface that this list is for.
    extent size;
    /// Walls and sky.
    std::vector<wall_stroke> walls;
    /// Floors and ceilings, grouped by flat. A classic lens fills the first, and any other the second.
    std::vector<flat_stroke<packed_flat>> packed_spans;
    std::vector<flat_stroke<exact_flat>> exact_spans;
    /// Sprites and masked walls, from back to front.
    std::vector<post_stroke> posts;
    std::vector<translated_stroke> translated_posts;
    std::vector<fuzz_column> fuzz;
    std::vector<layer> layers;
    const colormap* fuzz_shade = nullptr;

    template <span_sampler Sampler>
    [[nodiscard]] std::vector<flat_stroke<Sampler>>& spans() noexcept {
        if constexpr (std::same_as<Sampler, packed_flat>) {
            return packed_spans;
        } else {
            return exact_spans;
        }
    }

    /// Keeps the memory.
    void clear() noexcept {
        walls.clear();
        packed_spans.clear();
        exact_spans.clear();
        posts.clear();
        translated_posts.clear();
        fuzz.clear();
        layers.clear();
    }

    /// What is added after this call is drawn over what was added before it.
    void end_layer() { layers.push_back({posts.size(), translated_posts.size(), fuzz.size()}); }
};

} // namespace spanheap::scene
