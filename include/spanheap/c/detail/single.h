// The commonest single columns and spans, inline. At 320x200 a call that passed one would cost more than the
// best loop can save.
#pragma once

#include <spanheap/c/draw.h>

/// In a debug build a shape that leaves its surface goes to the library, which reports it.
#ifdef NDEBUG
#define SPANHEAP_DETAIL_FITS(condition) 1
#else
#define SPANHEAP_DETAIL_FITS(condition) (condition)
#endif

#ifdef __cplusplus
extern "C" {
#endif
// NOLINTBEGIN(modernize-use-nullptr, modernize-use-using)

void spanheap_detail_draw_column(const spanheap_surface* screen, const spanheap_column* column,
                                 const spanheap_style* style);
void spanheap_detail_draw_span(const spanheap_surface* screen, const spanheap_span* span,
                               const spanheap_style* style);
void spanheap_detail_draw_fuzz(const spanheap_surface* screen, spanheap_fuzz_column column,
                               const void* shade);

/// The row that each pixel of fuzz copies, relative to its own, for this many pixels of the repeating
/// pattern.
extern const int8_t* const spanheap_detail_fuzz_offsets;
enum { spanheap_detail_fuzz_reach = 4 * SPANHEAP_FUZZ_PERIOD };

/// How a column's coordinate becomes a colour. `translates` is known where the loop is inlined.
struct spanheap_detail_lookup {
    const uint8_t* texels;
    const uint8_t* translation;
    const uint8_t* light;
    uint32_t row_mask;
    int translates;
};

SPANHEAP_DETAIL_INLINE uint8_t spanheap_detail_colour(struct spanheap_detail_lookup how, uint32_t v) {
    const uint8_t texel = how.texels[v >> 16 & how.row_mask];
    return how.light[how.translates ? how.translation[texel] : texel];
}

/// Paints at least one pixel. The first three stores overlap each other or the fours, and so need no branch.
SPANHEAP_DETAIL_INLINE void spanheap_detail_paint(uint8_t* to, ptrdiff_t pitch, int count, uint32_t v,
                                                  uint32_t step, struct spanheap_detail_lookup how) {
    const int second = -(count > 1);
    const int third = -(count > 2);
    to[0] = spanheap_detail_colour(how, v);
    to[pitch & second] = spanheap_detail_colour(how, v + (step & (uint32_t)second));
    to[2 * pitch & third] = spanheap_detail_colour(how, v + (2 * step & (uint32_t)third));
    if (count < 4) {
        return;
    }
    to += (count & 3) * pitch;
    v += (uint32_t)(count & 3) * step;
    for (count >>= 2;; to += 4 * pitch, v += step) {
        to[0] = spanheap_detail_colour(how, v);
        to[pitch] = spanheap_detail_colour(how, v += step);
        to[2 * pitch] = spanheap_detail_colour(how, v += step);
        to[3 * pitch] = spanheap_detail_colour(how, v += step);
        if (--count == 0) {
            return;
        }
    }
}

/// Whether the surface is row-major and 8-bit, and the style is lit and opaque.
SPANHEAP_DETAIL_INLINE int spanheap_detail_is_plain(const spanheap_surface* screen,
                                                    const spanheap_style* style) {
    return screen->format == SPANHEAP_ROW_MAJOR && screen->cell_shift == 0 &&
           (!style || (style->flags == 0 && style->writing == SPANHEAP_OPAQUE && !style->brightmap));
}

SPANHEAP_DETAIL_INLINE ptrdiff_t spanheap_detail_pitch(const spanheap_surface* screen) {
    return screen->pitch | (screen->width & -(screen->pitch == 0));
}

/// Returns 0 for a column that it leaves to the library.
SPANHEAP_DETAIL_INLINE int spanheap_detail_try_column(const spanheap_surface* screen, spanheap_column run,
                                                      spanheap_sampling sampling,
                                                      const uint8_t* translation) {
    const ptrdiff_t pitch = spanheap_detail_pitch(screen);
    const int count = run.bottom - run.top;
    uint8_t* const to = (uint8_t*)screen->pixels + (run.top * pitch + run.x);
    struct spanheap_detail_lookup how = {(const uint8_t*)run.texels, translation, (const uint8_t*)run.light,
                                         UINT32_MAX, 0};
    if (sampling == SPANHEAP_REPEAT && (run.height & (run.height - 1)) == 0 && !translation) {
        how.row_mask = (uint32_t)run.height - 1;
        spanheap_detail_paint(to, pitch, count, (uint32_t)run.v, (uint32_t)run.step, how);
        return 1;
    }
    if (sampling > SPANHEAP_CLAMPED || (uint32_t)run.v >> 16 >= run.height ||
        (uint64_t)(run.v + (int64_t)run.step * (count - 1)) >> 16 >= run.height) {
        return 0;
    }
    if (translation) {
        how.translates = 1;
        spanheap_detail_paint(to, pitch, count, (uint32_t)run.v, (uint32_t)run.step, how);
    } else {
        spanheap_detail_paint(to, pitch, count, (uint32_t)run.v, (uint32_t)run.step, how);
    }
    return 1;
}

#if defined(__GNUC__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__

#define SPANHEAP_DETAIL_PLACE(u, v) (((v) >> 20 & 0xfc0) | (u) >> 26)

/// The same for a span. Its addresses come four at a time from whatever vectors the target always has.
SPANHEAP_DETAIL_INLINE int spanheap_detail_try_span(const spanheap_surface* screen, spanheap_span run,
                                                    spanheap_sampling sampling) {
    typedef uint32_t lanes __attribute__((vector_size(16)));
    typedef uint16_t halves __attribute__((vector_size(16)));
    const uint8_t* const texels = (const uint8_t*)run.texels;
    const uint8_t* const light = (const uint8_t*)run.light;
    uint8_t* to = (uint8_t*)screen->pixels + (run.y * spanheap_detail_pitch(screen) + run.left);
    const uint32_t count = (uint32_t)(run.right - run.left);

    // The texel's column and row are the top six bits of these. Doom's one register holds u above v.
    uint32_t u = (uint32_t)run.u << 10, v = (uint32_t)run.v << 10;
    uint32_t du = (uint32_t)run.du << 10, dv = (uint32_t)run.dv << 10;
    if (sampling == SPANHEAP_PACKED) {
        u = (u & 0xffff0000) | v >> 16;
        du = (du & 0xffff0000) | dv >> 16;
        v = u << 16;
        dv = du << 16;
    } else if (sampling != SPANHEAP_REPEAT) {
        return 0;
    }
    const uint32_t second = count > 1, third = count > 2 ? 2 : 0, odd = count & 3;
    to[0] = light[texels[SPANHEAP_DETAIL_PLACE(u, v)]];
    to[second] = light[texels[SPANHEAP_DETAIL_PLACE(u + second * du, v + second * dv)]];
    to[third] = light[texels[SPANHEAP_DETAIL_PLACE(u + third * du, v + third * dv)]];
    u += odd * du;
    v += odd * dv;
    lanes us = {u, u + du, u + 2 * du, u + 3 * du};
    lanes vs = {v, v + dv, v + 2 * dv, v + 3 * dv};
    const uint8_t* const end = to + count;
    for (to += odd; to != end; to += 4, us += 4 * du, vs += 4 * dv) {
        const halves places = (halves)SPANHEAP_DETAIL_PLACE(us, vs);
        const uint8_t a = texels[places[0]], b = texels[places[2]], c = texels[places[4]],
                      d = texels[places[6]];
        to[0] = light[a];
        to[1] = light[b];
        to[2] = light[c];
        to[3] = light[d];
    }
    return 1;
}

#else
#define spanheap_detail_try_span(screen, run, sampling) 0
#endif

// Each slow path takes the address of copies, so that the caller's arguments can stay in registers.

SPANHEAP_DETAIL_INLINE void spanheap_draw_column(const spanheap_surface* screen,
                                                 const spanheap_column* column, const spanheap_style* style) {
    if (column->top < column->bottom &&
        !(spanheap_detail_is_plain(screen, style) &&
          SPANHEAP_DETAIL_FITS(column->x >= 0 && column->x < screen->width && column->top >= 0 &&
                               column->bottom <= screen->height && column->height - 1 < 32767) &&
          spanheap_detail_try_column(screen, *column, style ? style->sampling : SPANHEAP_REPEAT,
                                     style ? style->translation : NULL))) {
        const spanheap_surface target = *screen;
        const spanheap_column copy = *column;
        spanheap_style look;
        spanheap_detail_draw_column(&target, &copy, style ? (look = *style, &look) : style);
    }
}

SPANHEAP_DETAIL_INLINE void spanheap_draw_span(const spanheap_surface* screen, const spanheap_span* span,
                                               const spanheap_style* style) {
    const uint32_t longest_inline = 320; // Past this, the vector kernels repay the call.
    if (span->left < span->right &&
        !(spanheap_detail_is_plain(screen, style) && !(style && style->translation) &&
          (uint32_t)span->right - (uint32_t)span->left <= longest_inline &&
          SPANHEAP_DETAIL_FITS(span->y >= 0 && span->y < screen->height && span->left >= 0 &&
                               span->right <= screen->width) &&
          spanheap_detail_try_span(screen, *span, style ? style->sampling : SPANHEAP_REPEAT))) {
        const spanheap_surface target = *screen;
        const spanheap_span copy = *span;
        spanheap_style look;
        spanheap_detail_draw_span(&target, &copy, style ? (look = *style, &look) : style);
    }
}

/// Without the surface's first and last rows, and never reversed.
SPANHEAP_DETAIL_INLINE spanheap_fuzz_column spanheap_detail_inside(spanheap_fuzz_column run, int height) {
    run.top = run.top > 1 ? run.top : 1;
    run.bottom = run.bottom < height - 1 ? run.bottom : height - 1;
    run.bottom = run.bottom > run.top ? run.bottom : run.top;
    return run;
}

SPANHEAP_DETAIL_INLINE int spanheap_next_phase(const spanheap_fuzz_column* column, int height) {
    const spanheap_fuzz_column run = spanheap_detail_inside(*column, height);
    return (int)((unsigned)(run.bottom - run.top + run.phase) % SPANHEAP_FUZZ_PERIOD);
}

SPANHEAP_DETAIL_INLINE int spanheap_draw_fuzz(const spanheap_surface* screen, int x, int top, int bottom,
                                              int phase, const void* shade) {
    const spanheap_fuzz_column column = {x, top, bottom, phase};
    const spanheap_fuzz_column run = spanheap_detail_inside(column, screen->height);
    const int end = run.bottom - run.top + phase;
    if (spanheap_detail_is_plain(screen, NULL) && end <= spanheap_detail_fuzz_reach &&
        SPANHEAP_DETAIL_FITS(x >= 0 && x < screen->width && phase >= 0 && phase < SPANHEAP_FUZZ_PERIOD)) {
        const ptrdiff_t pitch = spanheap_detail_pitch(screen);
        uint8_t* const pixels = (uint8_t*)screen->pixels;
        const int8_t* const offsets = spanheap_detail_fuzz_offsets;
        for (ptrdiff_t i = phase, at = run.top * pitch + x; i < end; ++i, at += pitch) {
            pixels[at] = ((const uint8_t*)shade)[pixels[at + offsets[i] * pitch]];
        }
    } else {
        const spanheap_surface target = *screen;
        spanheap_detail_draw_fuzz(&target, column, shade);
    }
    return (int)((unsigned)end % SPANHEAP_FUZZ_PERIOD);
}

// NOLINTEND(modernize-use-nullptr, modernize-use-using)
#ifdef __cplusplus
}
#endif
