// What the parts of a classic port share: drawers behind function pointers, with their arguments in globals.
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The picture, row by row.
extern uint8_t* view_pixels;
extern int view_width, view_height;

/// The next column. Rows run from `col_top` up to `col_bottom`; `col_v` and `col_step` are 16.16.
extern int col_x, col_top, col_bottom, col_height;
extern int32_t col_v, col_step;
extern const uint8_t *col_texels, *col_light, *col_recolour;

/// The next span, across a flat of 64x64.
extern int row_y, row_left, row_right;
extern int32_t row_u, row_v, row_du, row_dv;
extern const uint8_t *row_texels, *row_light;

/// Where in its pattern the fuzz is.
extern int fuzz_phase;

/// One way to draw.
struct drawers {
    const char* name;
    void (*wall)(void);
    void (*post)(void);
    void (*recoloured_post)(void);
    void (*fuzz)(void);
    void (*flat)(void);
    /// After the walls and flats, and again after the sprites.
    void (*flush)(void);
};

extern const struct drawers classic_drawers, drop_in_drawers, batched_drawers;

/// For the members that a way has no use for.
void do_nothing(void);

#ifdef __cplusplus
}
#endif
