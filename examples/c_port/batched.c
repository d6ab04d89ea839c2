// Step 2: the drawers queue their work. Texels and colormaps must now stay where they are until the flush.
#include "glue.h"

enum { queue_length = 8192 };

// Walls and flats never overlap, so they wait in any order. Sprites do, so only one kind waits at a time.
static spanheap_column walls[queue_length], posts[queue_length];
static spanheap_span flats[queue_length];
static spanheap_fuzz_column fuzzes[queue_length];
static size_t wall_count, post_count, flat_count, fuzz_count;
static const uint8_t* fuzz_shade;
static spanheap_style queued_style = {.sampling = SPANHEAP_CLAMPED};

static void flush(void) {
    const spanheap_surface screen = view_surface();
    spanheap_draw_columns(&screen, walls, wall_count, NULL);
    spanheap_draw_spans(&screen, flats, flat_count, &flat_style);
    spanheap_draw_columns(&screen, posts, post_count, &queued_style);
    spanheap_draw_fuzz_columns(&screen, fuzzes, fuzz_count, fuzz_shade);
    wall_count = flat_count = post_count = fuzz_count = 0;
}

static void wall(void) {
    walls[wall_count++] = next_column();
    if (wall_count == queue_length) {
        flush();
    }
}

static void flat(void) {
    flats[flat_count++] = next_span();
    if (flat_count == queue_length) {
        flush();
    }
}

static void queue_post(const uint8_t* translation) {
    if (translation != queued_style.translation || fuzz_count != 0 || post_count == queue_length) {
        flush();
        queued_style.translation = translation;
    }
    posts[post_count++] = next_column();
}

static void post(void) {
    queue_post(NULL);
}

static void recoloured_post(void) {
    queue_post(col_recolour);
}

static void fuzz(void) {
    if (col_light != fuzz_shade || post_count != 0 || fuzz_count == queue_length) {
        flush();
        fuzz_shade = col_light;
    }
    const spanheap_fuzz_column column = {col_x, col_top, col_bottom, fuzz_phase};
    fuzz_phase = spanheap_next_phase(&column, view_height);
    fuzzes[fuzz_count++] = column;
}

const struct drawers batched_drawers = {"batches", wall, post, recoloured_post, fuzz, flat, flush};
