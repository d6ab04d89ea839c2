// Compiles the drawing kernels for each instruction set, and says which policies they serve.
#pragma once

#include <spanheap/core/bits.hpp>
#include <spanheap/core/extremes.hpp>
#include <spanheap/draw/scalar.hpp>
#include <spanheap/simd/dispatch.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <optional>
#include <span>
#include <utility>

#define SPANHEAP_KERNELS "spanheap/draw/kernels/all.inl"
#include <spanheap/simd/each_isa.inl>

namespace spanheap::inline SPANHEAP_ABI::detail {

template <class Surface, layout Layout>
concept paletted = std::same_as<Surface, linear_surface<Layout, std::uint8_t, Surface::pixel_width>>;

template <class Shader, class Writer>
concept has_vector_colours = one_of<Shader, unlit, lit, translated> && std::same_as<Writer, opaque>;

template <class Surface, class Sampler, class Shader, class Writer>
concept has_column_kernel =
    (paletted<Surface, layout::row_major> || paletted<Surface, layout::column_major>) &&
    one_of<Sampler, repeat, clamped> && has_vector_colours<Shader, Writer>;

template <class Surface, class Sampler, class Shader, class Writer>
concept has_span_kernel = paletted<Surface, layout::row_major> && one_of<Sampler, exact_flat, packed_flat> &&
                          has_vector_colours<Shader, Writer>;

} // namespace spanheap::detail
