// What to draw and where. Ranges are half-open and lie inside the surface; an empty or reversed one draws
// nothing.
#pragma once

#include <spanheap/math/fixed.hpp>

namespace spanheap::inline SPANHEAP_ABI {

/// A vertical run of cells. Row `top + i` shows the texel at `v + i * step`, rounded down.
template <int FractionBits>
    requires(FractionBits >= 8 && FractionBits <= 24)
struct basic_column {
    int x = 0;
    int top = 0;
    int bottom = 0;
    basic_fixed<FractionBits> v;
    basic_fixed<FractionBits> step;
};

/// A horizontal run of cells. Cell `left + i` shows the texel at (`u + i * du`, `v + i * dv`).
template <int FractionBits>
    requires(FractionBits <= 26)
struct basic_span {
    int y = 0;
    int left = 0;
    int right = 0;
    basic_fixed<FractionBits> u;
    basic_fixed<FractionBits> v;
    basic_fixed<FractionBits> du;
    basic_fixed<FractionBits> dv;
};

using column = basic_column<16>;
using span = basic_span<16>;

/// A column or span with its texels and light: one element of a batch.
template <class Shape, class Sampler, class Shader>
struct stroke {
    Shape shape;
    Sampler sample;
    Shader shade;
};

template <class Shape, class Sampler, class Shader>
stroke(Shape, Sampler, Shader) -> stroke<Shape, Sampler, Shader>;

} // namespace spanheap
