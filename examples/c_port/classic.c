// The port before it adopts anything. Each loop copies its arguments into locals, as a tuned port's do.
#include "port.h"

#include <stddef.h>

uint8_t* view_pixels;
int view_width, view_height;

int col_x, col_top, col_bottom, col_height;
int32_t col_v, col_step;
const uint8_t *col_texels, *col_light, *col_recolour;

int row_y, row_left, row_right;
int32_t row_u, row_v, row_du, row_dv;
const uint8_t *row_texels, *row_light;

int fuzz_phase;

void do_nothing(void) {}

static uint8_t* pixel_at(int x, int y) {
    return view_pixels + (ptrdiff_t)y * view_width + x;
}

static inline void masked_column(uint32_t mask, const uint8_t* recolour, int recolours) {
    const uint8_t *const texels = col_texels, *const light = col_light;
    const ptrdiff_t pitch = view_width;
    const uint32_t step = (uint32_t)col_step;
    uint32_t v = (uint32_t)col_v;
    uint8_t* to = pixel_at(col_x, col_top);
    for (int count = col_bottom - col_top; count > 0; --count, to += pitch, v += step) {
        const uint8_t texel = texels[v >> 16 & mask];
        *to = light[recolours ? recolour[texel] : texel];
    }
}

static void odd_wall(void) {
    const uint8_t *const texels = col_texels, *const light = col_light;
    const ptrdiff_t pitch = view_width;
    const int32_t period = col_height << 16, step = col_step % period;
    int32_t v = col_v % period;
    v += v < 0 ? period : 0;
    uint8_t* to = pixel_at(col_x, col_top);
    for (int count = col_bottom - col_top; count > 0; --count, to += pitch) {
        *to = light[texels[v >> 16]];
        v += step;
        if (v >= period) {
            v -= period;
        }
    }
}

static void wall(void) {
    if ((col_height & (col_height - 1)) == 0) {
        masked_column((uint32_t)col_height - 1, NULL, 0);
    } else {
        odd_wall();
    }
}

static void post(void) {
    masked_column(UINT32_MAX, NULL, 0);
}

static void recoloured_post(void) {
    masked_column(UINT32_MAX, col_recolour, 1);
}

static void fuzz(void) {
    // Whether each pixel copies the one below or the one above.
    static const signed char neighbours[50] = {1,  -1, 1,  -1, 1,  1,  -1, 1, 1, -1, 1, 1,  1, -1, 1,  1, 1,
                                               -1, -1, -1, -1, 1,  -1, -1, 1, 1, 1,  1, -1, 1, -1, 1,  1, -1,
                                               -1, 1,  1,  -1, -1, -1, -1, 1, 1, 1,  1, -1, 1, 1,  -1, 1};
    const uint8_t* const light = col_light;
    const ptrdiff_t pitch = view_width;
    const int top = col_top > 0 ? col_top : 1;
    int phase = fuzz_phase;
    uint8_t* to = pixel_at(col_x, top);
    for (int count = (col_bottom < view_height ? col_bottom : view_height - 1) - top; count > 0; --count) {
        *to = light[to[neighbours[phase] * pitch]];
        to += pitch;
        if (++phase == 50) {
            phase = 0;
        }
    }
    fuzz_phase = phase;
}

/// Both coordinates in one register, with six whole bits and ten binary places each.
static uint32_t packed(int32_t u, int32_t v) {
    return ((uint32_t)u << 10 & 0xffff0000) | ((uint32_t)v >> 6 & 0xffff);
}

static void flat(void) {
    const uint8_t *const texels = row_texels, *const light = row_light;
    const uint32_t step = packed(row_du, row_dv);
    uint32_t place = packed(row_u, row_v);
    uint8_t* to = pixel_at(row_left, row_y);
    for (int count = row_right - row_left; count > 0; --count, place += step) {
        *to++ = light[texels[(place >> 4 & 0xfc0) | place >> 26]];
    }
}

const struct drawers classic_drawers = {"classic loops", wall, post, recoloured_post, fuzz, flat, do_nothing};
