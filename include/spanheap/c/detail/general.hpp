// Policies that follow a C style at run time. They draw the combinations that have no code of their own.
#pragma once

#include <spanheap/c/detail/policies.hpp>

#include <cstddef>
#include <cstdint>

namespace spanheap::inline SPANHEAP_ABI::c {

[[nodiscard]] inline bool is_rgba(const spanheap_surface& screen) {
    return screen.format == SPANHEAP_RGBA_ROW_MAJOR || screen.format == SPANHEAP_RGBA_COLUMN_MAJOR;
}

/// A surface of either layout and any width of cell.
template <class Pixel>
class any_surface {
public:
    using pixel = Pixel;

    explicit any_surface(const spanheap_surface& screen)
        : height(screen.height), width_(screen.width), cell_width_(1 << screen.cell_shift),
          pixels_(static_cast<Pixel*>(screen.pixels)) {
        if (screen.format == SPANHEAP_ROW_MAJOR || screen.format == SPANHEAP_RGBA_ROW_MAJOR) {
            y_stride_ = screen.pitch != 0 ? screen.pitch : width_;
        } else {
            x_stride_ = screen.pitch != 0 ? screen.pitch : height;
        }
    }

    struct cell_column {
        Pixel* top;
        std::ptrdiff_t x_stride;
        std::ptrdiff_t y_stride;
        int cell_width;

        [[nodiscard]] SPANHEAP_INLINE Pixel read(int y) const { return top[y * y_stride]; }

        SPANHEAP_INLINE void paint(int y, Pixel colour, auto write) const {
            int i = 0;
            do {
                Pixel& under = top[y * y_stride + i * x_stride];
                under = write(under, colour);
            } while (++i < cell_width);
        }
    };

    [[nodiscard]] int cells_across() const { return (width_ + cell_width_ - 1) / cell_width_; }

    [[nodiscard]] SPANHEAP_INLINE cell_column column(int x) const {
        const int left = x * cell_width_;
        return {pixels_ + left * x_stride_, x_stride_, y_stride_, min_of(cell_width_, width_ - left)};
    }

    SPANHEAP_INLINE void paint_row(int y, int left, int right, auto colour_of, auto write) const {
        const any_surface copy = *this; // A store of a byte could alias the members.
        for (int x = left; x < right; ++x) {
            copy.column(x).paint(y, colour_of(x - left), write);
        }
    }

    int height;

private:
    int width_;
    int cell_width_;
    Pixel* pixels_;
    std::ptrdiff_t x_stride_ = 1;
    std::ptrdiff_t y_stride_ = 1;
};

/// A null `light` leaves the texel unlit.
template <class Pixel, class Texel>
struct any_shader {
    const void* light;
    const std::uint8_t* translation;
    const std::uint8_t* brightmap;
    const void* bright;

    any_shader(const void* colours, const spanheap_style& style)
        : light(colours), translation(style.translation), brightmap(style.brightmap), bright(style.bright) {}

    [[nodiscard]] SPANHEAP_INLINE Pixel operator()(Texel texel) const {
        if constexpr (sizeof(Texel) == 1) {
            texel = translation != nullptr ? translation[texel] : texel;
            const void* const colours = brightmap != nullptr && brightmap[texel] != 0 ? bright : light;
            return colours != nullptr ? static_cast<const Pixel*>(colours)[texel] : texel;
        } else {
            return light != nullptr ? tinted{*static_cast<const std::uint32_t*>(light)}(texel) : texel;
        }
    }
};

struct any_writer {
    spanheap_writing writing;
    const std::uint8_t* table;
    std::uint8_t opacity;

    explicit any_writer(const spanheap_style& style)
        : writing(style.writing), table(style.table), opacity(style.opacity) {}

    [[nodiscard]] SPANHEAP_INLINE std::uint8_t operator()(std::uint8_t under, std::uint8_t over) const {
        return writing == SPANHEAP_OPAQUE   ? over
               : writing == SPANHEAP_SHADOW ? shadow{table_at<std::uint8_t>(table)}(under, over)
               : writing == SPANHEAP_TRANSLUCENT
                   ? translucent{table_at<colormap>(table)}(under, over)
                   : reverse_translucent{table_at<colormap>(table)}(under, over);
    }

    [[nodiscard]] SPANHEAP_INLINE std::uint32_t operator()(std::uint32_t under, std::uint32_t over) const {
        return writing == SPANHEAP_OPAQUE           ? over
               : writing == SPANHEAP_CONSTANT_ALPHA ? constant_alpha{opacity}(under, over)
               : writing == SPANHEAP_SOURCE_ALPHA   ? source_alpha{}(under, over)
                                                    : additive{}(under, over);
    }
};

/// Whether a style's colours make sense on a surface.
[[nodiscard]] inline bool suits(const spanheap_surface& screen, const spanheap_style& style) {
    const bool rgba_texels = (style.flags & SPANHEAP_RGBA_TEXELS) != 0;
    const bool texels_suit =
        rgba_texels ? is_rgba(screen) && style.translation == nullptr && style.brightmap == nullptr
                    : !is_rgba(screen) || (style.flags & SPANHEAP_UNLIT) == 0;
    return texels_suit && screen.cell_shift >= 0 && screen.cell_shift <= 2 &&
           (style.writing == SPANHEAP_OPAQUE ||
            (style.writing >= SPANHEAP_CONSTANT_ALPHA) == is_rgba(screen));
}

template <class Pixel, class Shape, class Sampler>
SPANHEAP_NOINLINE void draw_with_sampler(const spanheap_surface& screen,
                                         std::span<const typename described<Shape>::source> runs,
                                         const spanheap_style& style) {
    using texel = typename decltype(Sampler::texels)::value_type;
    const any_surface<Pixel> cells{screen};
    const any_writer write{style};
    const bool has_light = (style.flags & SPANHEAP_UNLIT) == 0;
    for (auto run : runs) {
        const auto draw = [&](auto shade) {
            if constexpr (std::same_as<Shape, column>) {
                run.height = style.sampling == SPANHEAP_SOLID ? 1 : run.height;
                draw_column(cells, described<Shape>::from(run), described<Sampler>::from(run, style), shade,
                            write);
            } else {
                draw_span(cells, described<Shape>::from(run), described<Sampler>::from(run, style), shade,
                          write);
            }
        };
        const any_shader<Pixel, texel> shade{has_light ? run.light : nullptr, style};
        (style.flags & SPANHEAP_KEYED) != 0 ? draw(keyed{shade, style.key}) : draw(shade);
    }
}

/// Returns false if the shapes have no such sampling. A span's has been made `SPANHEAP_SIZED` if it can be.
template <class Pixel, class Texel, class Shape>
bool draw_with_pixels(const spanheap_surface& screen, auto runs, const spanheap_style& style) {
    if constexpr (std::same_as<Shape, column>) {
        if (style.sampling == SPANHEAP_REPEAT || style.sampling == SPANHEAP_SOLID) {
            draw_with_sampler<Pixel, Shape, basic_repeat<Texel>>(screen, runs, style);
            return true;
        }
        if (style.sampling == SPANHEAP_CLAMPED) {
            draw_with_sampler<Pixel, Shape, basic_clamped<Texel>>(screen, runs, style);
            return true;
        }
    } else if (style.sampling == SPANHEAP_SIZED) {
        draw_with_sampler<Pixel, Shape, basic_sized_flat<Texel>>(screen, runs, style);
        return true;
    }
    if constexpr (std::same_as<Shape, span> && sizeof(Texel) == 1) {
        if (style.sampling == SPANHEAP_PACKED) {
            draw_with_sampler<Pixel, Shape, packed_flat>(screen, runs, style);
            return true;
        }
    }
    return false;
}

/// Draws any shapes in any style, on the scalar path.
template <class Shape>
void draw_generally(const spanheap_surface& screen, std::span<const typename described<Shape>::source> runs,
                    const spanheap_style& style) {
    using std::uint32_t, std::uint8_t;
    [[maybe_unused]] const bool drawn =
        suits(screen, style) &&
        (!is_rgba(screen) ? draw_with_pixels<uint8_t, uint8_t, Shape>(screen, runs, style)
         : (style.flags & SPANHEAP_RGBA_TEXELS) == 0
             ? draw_with_pixels<uint32_t, uint8_t, Shape>(screen, runs, style)
             : draw_with_pixels<uint32_t, uint32_t, Shape>(screen, runs, style));
    SPANHEAP_ASSERT(drawn, "the style does not suit the shapes or the surface");
}

} // namespace spanheap::inline SPANHEAP_ABI::c
