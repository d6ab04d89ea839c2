// The columns of other engines, each beside its classic loop.
#include "draw/variants.hpp"

namespace bench::variants {
namespace {

constexpr auto unchanged = [](const auto& call) { return call; };

constexpr auto masked = [](const scene::wall_stroke& wall) {
    return stroke{wall.shape, repeat{clothes().column<std::uint8_t, true>(wall.sample.texels)},
                  keyed{wall.shade}};
};

constexpr auto through_rgba = [](const auto& call) {
    return stroke{call.shape, call.sample, clothes().rgba(call.shade)};
};

void add_paletted() {
    using screen = row_major_surface;
    const translucent boom{clothes().mixtures};
    add<screen>("translucent_posts", posts, unchanged, boom);
    add<screen, calls::single>("translucent_posts_single", posts, unchanged, boom);
    add<screen>("reverse_translucent_walls", walls, unchanged, reverse_translucent{clothes().mixtures});
    add<screen>(
        "translated_translucent_posts", posts,
        [](const scene::post_stroke& post) {
            return stroke{post.shape, post.sample, translated{clothes().recolour, *post.shade.light}};
        },
        boom);
    add<screen>("shadow_posts", posts, unchanged, shadow{clothes().recolour});
    add<screen>("brightmapped_walls", walls, [](const scene::wall_stroke& wall) {
        return stroke{wall.shape, wall.sample,
                      brightmapped{clothes().brightmap, *wall.shade.light, clothes().recolour}};
    });
    add<screen>("keyed_walls", walls, masked);
    add<screen>("keyed_translucent_walls", walls, masked, boom);
    add<screen>("solid_walls", walls, [](const scene::wall_stroke& wall) {
        return stroke{wall.shape, solid{wall.sample.texels[0]}, wall.shade};
    });
    add<column_major_surface>("column_major_translucent_posts", posts, unchanged, boom);
    add<column_major_surface>("column_major_keyed_walls", walls, masked);
}

void add_rgba() {
    add<rgba_surface>("rgba_walls", walls, through_rgba);
    add<rgba_surface>("rgba_alpha_posts", posts, through_rgba, constant_alpha{168});
    add<rgba_surface>("rgba_additive_posts", posts, through_rgba, additive{});
    add<rgba_surface>("rgba_texel_walls", walls, [](const scene::wall_stroke& wall) {
        return stroke{wall.shape, rgba_repeat{clothes().column<std::uint32_t>(wall.sample.texels)},
                      tinted{0xc0c0c0c0}};
    });
    add<rgba_surface>(
        "rgba_texel_alpha_posts", posts,
        [](const scene::post_stroke& post) {
            return stroke{post.shape, rgba_clamped{clothes().column<std::uint32_t>(post.sample.texels)},
                          unlit{}};
        },
        source_alpha{});
    add<rgba_column_major_surface>("column_major_rgba_walls", walls, through_rgba);
}

[[maybe_unused]] const bool registered = (add_paletted(), add_rgba(), true);

} // namespace
} // namespace bench::variants
