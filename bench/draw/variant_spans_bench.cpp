// The spans of other engines, each beside its classic loop.
#include "draw/variants.hpp"

namespace bench::variants {
namespace {

using floor_stroke = stroke<span, exact_flat, lit>;

constexpr auto unchanged = [](const floor_stroke& floor) { return floor; };

constexpr auto large = [](const floor_stroke& floor) {
    return stroke{floor.shape, clothes().flat<std::uint8_t>(floor.sample), floor.shade};
};

constexpr auto through_rgba = [](const floor_stroke& floor) {
    return stroke{floor.shape, floor.sample, clothes().rgba(floor.shade)};
};

/// Between the same two texels, with one end a third further away.
sloped_span tilted(const span& run) {
    const auto real = [](fixed value) { return value.raw() / 65536.0; };
    const double cells = run.right - run.left + 64;
    const double last_w = run.y % 64 < 32 ? 0.75 : 1.33;
    const auto step = [&](fixed start, fixed level_step) {
        return ((real(start) + real(level_step) * cells) * last_w - real(start)) / cells;
    };
    return make_sloped_span(run.y, run.left, run.right, over_depth{real(run.u), real(run.v), 1.0},
                            {step(run.u, run.du), step(run.v, run.dv), (last_w - 1) / cells});
}

void add_paletted() {
    using screen = row_major_surface;
    add<screen>("sized_flats", floors, large);
    add<screen, calls::single>("sized_flats_single", floors, large);
    add<screen>("masked_spans", floors, [](const floor_stroke& floor) {
        return stroke{floor.shape, clothes().flat<std::uint8_t, true>(floor.sample), keyed{floor.shade}};
    });
    add<screen>("translucent_spans", floors, unchanged, translucent{clothes().mixtures});
    add<screen>("brightmapped_spans", floors, [](const floor_stroke& floor) {
        return stroke{floor.shape, floor.sample,
                      brightmapped{clothes().brightmap, *floor.shade.light, clothes().recolour}};
    });
    add<screen>("solid_spans", floors, [](const floor_stroke& floor) {
        return stroke{floor.shape, solid{floor.sample.texels[0]}, floor.shade};
    });
    add<screen>("sloped_spans", floors, [](const floor_stroke& floor) {
        return stroke{tilted(floor.shape), large(floor).sample, floor.shade};
    });
    add<column_major_surface>("column_major_spans", floors, unchanged);
}

void add_rgba() {
    add<rgba_surface>("rgba_spans", floors, through_rgba);
    add<rgba_surface>("rgba_alpha_spans", floors, through_rgba, constant_alpha{168});
    add<rgba_surface>("rgba_additive_spans", floors, through_rgba, additive{});
    add<rgba_surface>("rgba_texel_spans", floors, [](const floor_stroke& floor) {
        return stroke{floor.shape, clothes().flat<std::uint32_t>(floor.sample), tinted{0xc0c0c0c0}};
    });
    add<rgba_surface>("rgba_sloped_spans", floors, [](const floor_stroke& floor) {
        return stroke{tilted(floor.shape), large(floor).sample, clothes().rgba(floor.shade)};
    });
}

[[maybe_unused]] const bool registered = (add_paletted(), add_rgba(), true);

} // namespace
} // namespace bench::variants
