// The drawers' policies from their C descriptions, and the number that names each combination of them.
#pragma once

#include <spanheap/c/draw.h>
#include <spanheap/draw/drawers.hpp>

#include <array>
#include <cstdint>

namespace spanheap::inline SPANHEAP_ABI::c {

/// Each choice that a surface and a style make has its own bits of one number.
namespace code {

inline constexpr unsigned cell_shift = 1U << 2;
inline constexpr unsigned sampling = 1U << 4;
inline constexpr unsigned flags = 1U << 7;
inline constexpr unsigned translation = 1U << 10;
inline constexpr unsigned brightmap = 1U << 11;
inline constexpr unsigned writing = 1U << 12;

[[nodiscard]] SPANHEAP_INLINE unsigned of(const spanheap_surface& screen) {
    return static_cast<unsigned>(screen.format) + static_cast<unsigned>(screen.cell_shift) * cell_shift;
}

[[nodiscard]] SPANHEAP_INLINE unsigned of(const spanheap_style& style) {
    return static_cast<unsigned>(style.sampling) * sampling + style.flags * flags +
           (style.translation != nullptr ? translation : 0) + (style.brightmap != nullptr ? brightmap : 0) +
           static_cast<unsigned>(style.writing) * writing;
}

} // namespace code

/// Has the `code` that selects a policy, and makes one `from` the C arguments.
template <class Policy>
struct described;

template <class Colour>
[[nodiscard]] SPANHEAP_INLINE const std::array<Colour, 256>& table_at(const void* entries) {
    return *static_cast<const std::array<Colour, 256>*>(entries);
}

// Surfaces

static_assert(all_isas[SPANHEAP_ISA_SCALAR - 1] == isa::scalar &&
              all_isas[SPANHEAP_ISA_AVX2 - 1] == isa::avx2 &&
              all_isas[SPANHEAP_ISA_AVX512 - 1] == isa::avx512 &&
              all_isas[SPANHEAP_ISA_NEON - 1] == isa::neon);

[[nodiscard]] SPANHEAP_INLINE isa isa_of(spanheap_isa kernels) {
    return kernels == SPANHEAP_ISA_BEST ? best_isa() : static_cast<isa>(kernels - 1);
}

template <layout Layout, class Pixel, int PixelWidth>
struct described<linear_surface<Layout, Pixel, PixelWidth>> {
    static constexpr unsigned code = (Layout == layout::row_major ? 0U : unsigned{SPANHEAP_COLUMN_MAJOR}) +
                                     (sizeof(Pixel) == 1 ? 0U : unsigned{SPANHEAP_RGBA_ROW_MAJOR}) +
                                     PixelWidth / 2 * code::cell_shift;

    SPANHEAP_INLINE static linear_surface<Layout, Pixel, PixelWidth> from(const spanheap_surface& screen) {
        const int tight = Layout == layout::row_major ? screen.width : screen.height;
        return {static_cast<Pixel*>(screen.pixels), screen.width, screen.height,
                screen.pitch != 0 ? screen.pitch : tight, isa_of(screen.kernels)};
    }
};

// Shapes

template <>
struct described<column> {
    using source = spanheap_column;

    SPANHEAP_INLINE static column from(const source& run) {
        return {run.x, run.top, run.bottom, fixed::from_raw(run.v), fixed::from_raw(run.step)};
    }
};

template <>
struct described<span> {
    using source = spanheap_span;

    SPANHEAP_INLINE static span from(const source& run) {
        return {run.y,
                run.left,
                run.right,
                fixed::from_raw(run.u),
                fixed::from_raw(run.v),
                fixed::from_raw(run.du),
                fixed::from_raw(run.dv)};
    }
};

template <>
struct described<sloped_span> {
    using source = spanheap_sloped_span;

    static sloped_span from(const source& run) {
        return make_sloped_span(run.y, run.left, run.right, over_depth{run.first.u, run.first.v, run.first.w},
                                over_depth{run.step.u, run.step.v, run.step.w});
    }
};

// Samplers

template <class Texel, spanheap_sampling Sampling>
inline constexpr unsigned sampler_code =
    Sampling * code::sampling + (sizeof(Texel) == 1 ? 0 : SPANHEAP_RGBA_TEXELS * code::flags);

template <template <class> class Sampler, class Texel, spanheap_sampling Sampling>
struct described_column_sampler {
    static constexpr unsigned code = sampler_code<Texel, Sampling>;

    SPANHEAP_INLINE static Sampler<Texel> from(const spanheap_column& run, const spanheap_style& /*style*/) {
        return {{static_cast<const Texel*>(run.texels), run.height}};
    }
};

template <class Texel>
struct described<basic_repeat<Texel>> : described_column_sampler<basic_repeat, Texel, SPANHEAP_REPEAT> {};

template <class Texel>
struct described<basic_clamped<Texel>> : described_column_sampler<basic_clamped, Texel, SPANHEAP_CLAMPED> {};

template <class Texel>
struct described<basic_solid<Texel>> {
    static constexpr unsigned code = sampler_code<Texel, SPANHEAP_SOLID>;

    SPANHEAP_INLINE static basic_solid<Texel> from(const auto& run, const spanheap_style& /*style*/) {
        return {*static_cast<const Texel*>(run.texels)};
    }
};

template <class Texel>
struct described<basic_sized_flat<Texel>> {
    static constexpr unsigned code = sampler_code<Texel, SPANHEAP_SIZED>;

    SPANHEAP_INLINE static basic_sized_flat<Texel> from(const auto& run, const spanheap_style& style) {
        return {
            {static_cast<const Texel*>(run.texels), std::size_t{1} << (style.width_bits + style.height_bits)},
            style.width_bits,
            style.height_bits};
    }
};

template <>
struct described<exact_flat> {
    static constexpr unsigned code = sampler_code<std::uint8_t, SPANHEAP_REPEAT>;

    SPANHEAP_INLINE static exact_flat from(const auto& run, const spanheap_style& /*style*/) {
        return {flat_texels{static_cast<const std::uint8_t*>(run.texels), flat_texels::extent}};
    }
};

template <>
struct described<packed_flat> {
    static constexpr unsigned code = sampler_code<std::uint8_t, SPANHEAP_PACKED>;

    SPANHEAP_INLINE static packed_flat from(const spanheap_span& run, const spanheap_style& style) {
        return {described<exact_flat>::from(run, style)};
    }
};

// Shaders

template <>
struct described<unlit> {
    static constexpr unsigned code = SPANHEAP_UNLIT * code::flags;

    SPANHEAP_INLINE static unlit from(const void* /*light*/, const spanheap_style& /*style*/) { return {}; }
};

template <class Colour>
struct described<basic_lit<Colour>> {
    static constexpr unsigned code = 0;

    SPANHEAP_INLINE static basic_lit<Colour> from(const void* light, const spanheap_style& /*style*/) {
        return basic_lit<Colour>{table_at<Colour>(light)};
    }
};

template <>
struct described<tinted> {
    static constexpr unsigned code = 0;

    SPANHEAP_INLINE static tinted from(const void* light, const spanheap_style& /*style*/) {
        return {*static_cast<const std::uint32_t*>(light)};
    }
};

template <class Colour>
struct described<basic_translated<Colour>> {
    static constexpr unsigned code = code::translation;

    SPANHEAP_INLINE static basic_translated<Colour> from(const void* light, const spanheap_style& style) {
        return {table_at<std::uint8_t>(style.translation), table_at<Colour>(light)};
    }
};

template <class Colour>
struct described<basic_brightmapped<Colour>> {
    static constexpr unsigned code = code::brightmap;

    SPANHEAP_INLINE static basic_brightmapped<Colour> from(const void* light, const spanheap_style& style) {
        return {table_at<std::uint8_t>(style.brightmap), table_at<Colour>(light),
                table_at<Colour>(style.bright)};
    }
};

template <class Shader>
struct described<keyed<Shader>> {
    static constexpr unsigned code = described<Shader>::code + SPANHEAP_KEYED * code::flags;

    SPANHEAP_INLINE static keyed<Shader> from(const void* light, const spanheap_style& style) {
        return {described<Shader>::from(light, style), style.key};
    }
};

// Writers

template <class Writer, spanheap_writing Writing>
struct described_writer {
    static constexpr unsigned code = Writing * code::writing;

    SPANHEAP_INLINE static Writer from([[maybe_unused]] const spanheap_style& style) {
        if constexpr (Writing == SPANHEAP_SHADOW) {
            return Writer{table_at<std::uint8_t>(style.table)};
        } else if constexpr (Writing == SPANHEAP_TRANSLUCENT || Writing == SPANHEAP_REVERSE_TRANSLUCENT) {
            return Writer{table_at<colormap>(style.table)};
        } else if constexpr (Writing == SPANHEAP_CONSTANT_ALPHA) {
            return Writer{style.opacity};
        } else {
            return {};
        }
    }
};

// clang-format off
template <> struct described<opaque> : described_writer<opaque, SPANHEAP_OPAQUE> {};
template <> struct described<shadow> : described_writer<shadow, SPANHEAP_SHADOW> {};
template <> struct described<translucent> : described_writer<translucent, SPANHEAP_TRANSLUCENT> {};
template <> struct described<reverse_translucent>
    : described_writer<reverse_translucent, SPANHEAP_REVERSE_TRANSLUCENT> {};
template <> struct described<constant_alpha> : described_writer<constant_alpha, SPANHEAP_CONSTANT_ALPHA> {};
template <> struct described<source_alpha> : described_writer<source_alpha, SPANHEAP_SOURCE_ALPHA> {};
template <> struct described<additive> : described_writer<additive, SPANHEAP_ADDITIVE> {};
// clang-format on

} // namespace spanheap::inline SPANHEAP_ABI::c
