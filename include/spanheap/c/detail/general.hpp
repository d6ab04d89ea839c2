// Any style on any surface, for the combinations that have no code of their own. Texels are sampled into a
// line, then shaded, then written, so the code grows with the sum of the policies and not their product.
#pragma once

#include <spanheap/c/detail/policies.hpp>

#include <algorithm>
#include <array>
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

/// Texels or colours, with 8-bit ones widened. It is as long as a palette.
using line = std::array<std::uint32_t, 256>;

/// Returns the colours of some texels: in `room`, or else the texels themselves. `light` may be null.
template <class Pixel>
SPANHEAP_NOINLINE const line& shade_line(const line& texels, int count, const void* light,
                                         const spanheap_style& style, line& room) {
    const line* from = &texels;
    const auto pass = [&](auto change) {
        std::transform(from->data(), from->data() + count, room.data(), change);
        from = &room;
    };
    const auto* const colours = static_cast<const Pixel*>(light);
    if (style.translation != nullptr) {
        pass([table = style.translation](std::uint32_t texel) { return table[texel]; });
    }
    if (style.brightmap != nullptr) {
        pass([colours, glows = style.brightmap,
              bright = static_cast<const Pixel*>(style.bright)](std::uint32_t texel) {
            const Pixel* const chosen = glows[texel] != 0 ? bright : colours;
            return chosen != nullptr ? chosen[texel] : texel;
        });
    } else if (light != nullptr && (style.flags & SPANHEAP_RGBA_TEXELS) != 0) {
        pass(described<tinted>::from(light, style));
    } else if (light != nullptr) {
        pass([colours](std::uint32_t texel) { return colours[texel]; });
    }
    return *from;
}

/// Calls `use` with the style's writer.
template <class Pixel>
SPANHEAP_INLINE void with_writer(const spanheap_style& style, auto use) {
    const auto among = [&]<class... Writers>() {
        static_cast<void>(
            ((static_cast<unsigned>(style.writing) * code::writing == described<Writers>::code &&
              (use(described<Writers>::from(style)), true)) ||
             ...));
    };
    if constexpr (sizeof(Pixel) == 1) {
        among.template operator()<opaque, translucent, reverse_translucent, shadow>();
    } else {
        among.template operator()<opaque, constant_alpha, source_alpha, additive>();
    }
}

/// Cells from (x, y) downward, or to the right.
struct line_place {
    int x;
    int y;
    int count;
    bool is_column;
};

/// Shades a line, and writes it in one pass for each pixel of a cell.
template <class Pixel>
SPANHEAP_NOINLINE void finish_line(const spanheap_surface& screen, const line_place& place,
                                   const line& texels, const void* light, const spanheap_style& style) {
    line room;
    const line& colours = shade_line<Pixel>(
        texels, place.count, (style.flags & SPANHEAP_UNLIT) != 0 ? nullptr : light, style, room);
    const any_surface<Pixel> cells{screen};
    const auto first = cells.column(place.x);
    const int last_width = cells.column(place.is_column ? place.x : place.x + place.count - 1).cell_width;
    const std::ptrdiff_t stride = place.is_column ? first.y_stride : first.x_stride * first.cell_width;
    for (int pixel = 0; pixel < first.cell_width; ++pixel) {
        const auto count = static_cast<std::size_t>(place.count - (pixel < last_width ? 0 : 1));
        Pixel* const start = first.top + place.y * first.y_stride + pixel * first.x_stride;
        const auto pass = [&, start, count, stride](auto write, auto shows) {
            for (std::size_t i = 0; i < count; ++i) {
                if (Pixel& under = start[static_cast<std::ptrdiff_t>(i) * stride]; shows(texels[i])) {
                    under = write(under, static_cast<Pixel>(colours[i]));
                }
            }
        };
        with_writer<Pixel>(style, [&](auto write) {
            if ((style.flags & SPANHEAP_KEYED) != 0) {
                pass(write, [key = style.key](std::uint32_t texel) { return texel != key; });
            } else {
                pass(write, [](std::uint32_t /*texel*/) { return true; });
            }
        });
    }
}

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

/// Draws one C shape, whose texels it takes from its caller.
struct line_painter {
    const spanheap_surface& screen;
    const spanheap_style& style;
    const void* light;

    SPANHEAP_INLINE void take(line_place place, auto next_texel) const {
        line texels;
        for (int rest = place.count; rest > 0; rest -= place.count) {
            place.count = min_of(rest, static_cast<int>(texels.size()));
            for (std::uint32_t& texel : std::span{texels}.first(static_cast<std::size_t>(place.count))) {
                texel = next_texel();
            }
            (is_rgba(screen) ? finish_line<std::uint32_t> : finish_line<std::uint8_t>)(screen, place, texels,
                                                                                       light, style);
            (place.is_column ? place.y : place.x) += place.count;
        }
    }

    void operator()(const column& run, const auto& sample) const {
        SPANHEAP_ASSERT(detail::fits_column(any_surface<char>{screen}, run), "a column leaves the surface");
        if (run.top < run.bottom) {
            detail::walk_texels(run, sample, [&](auto next_texel) {
                take({run.x, run.top, run.bottom - run.top, true}, next_texel);
            });
        }
    }

    template <int Bits>
    void operator()(const basic_span<Bits>& run, const auto& sample) const {
        SPANHEAP_ASSERT(detail::fits_span(any_surface<char>{screen}, run), "a span leaves the surface");
        if (run.left < run.right) {
            take({run.left, run.y, run.right - run.left, false},
                 [texel_of = detail::texels_along(run, sample), i = 0]() mutable { return texel_of(i++); });
        }
    }

    void operator()(const sloped_span& run, const auto& sample) const {
        detail::for_each_piece(run, [&](const detail::slope_piece& piece, int hidden) {
            (*this)(without_first(hidden, piece, sample), sample);
        });
    }
};

/// Returns false if the shapes have no such sampling. A span's has been made `SPANHEAP_SIZED` if it can be.
template <class Shape, class Texel>
bool draw_by_lines(const spanheap_surface& screen, auto runs, const spanheap_style& style) {
    const auto draw = [&]<class Sampler>() {
        if (described<Sampler>::code !=
            static_cast<unsigned>(style.sampling) * code::sampling + sampler_code<Texel, SPANHEAP_REPEAT>) {
            return false;
        }
        for (const auto& run : runs) {
            line_painter{screen, style, run.light}(described<Shape>::from(run),
                                                   described<Sampler>::from(run, style));
        }
        return true;
    };
    const auto among = [&]<class... Samplers>() { return (draw.template operator()<Samplers>() || ...); };
    if constexpr (std::same_as<Shape, column>) {
        return among.template operator()<basic_repeat<Texel>, basic_clamped<Texel>, basic_solid<Texel>>();
    } else if constexpr (std::same_as<Shape, span>) {
        return among.template operator()<basic_sized_flat<Texel>, packed_flat>();
    } else {
        return among.template operator()<basic_sized_flat<Texel>>();
    }
}

/// Draws any shapes in any style.
template <class Shape>
void draw_generally(const spanheap_surface& screen, std::span<const typename described<Shape>::source> runs,
                    const spanheap_style& style) {
    [[maybe_unused]] const bool drawn =
        suits(screen, style) &&
        ((style.flags & SPANHEAP_RGBA_TEXELS) != 0 ? draw_by_lines<Shape, std::uint32_t>(screen, runs, style)
                                                   : draw_by_lines<Shape, std::uint8_t>(screen, runs, style));
    SPANHEAP_ASSERT(drawn, "the style does not suit the shapes or the surface");
}

} // namespace spanheap::inline SPANHEAP_ABI::c
