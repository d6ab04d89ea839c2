// Step 2: the drawers queue their work. Texels and colormaps must now stay where they are until the flush.
#include "glue.h"

enum { queue_length = 8192 };

// Walls and flats never overlap, so they wait in any order. Sprites do, and share one queue and one style.
static spanheap_column walls[queue_length], posts[queue_length];
static spanheap_span flats[queue_length];
static size_t wall_count, post_count, flat_count;
static spanheap_style queued_style = {.sampling = SPANHEAP_CLAMPED};

static void flush(void) {
    const spanheap_surface screen = view_surface();
    spanheap_draw_columns(&screen, walls, wall_count, NULL);
    spanheap_draw_spans(&screen, flats, flat_count, &flat_style);
    spanheap_draw_columns(&screen, posts, post_count, &queued_style);
    wall_count = flat_count = post_count = 0;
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
    if (translation != queued_style.translation || post_count == queue_length) {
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
    if (post_count != 0) {
        flush(); // Fuzz reads what is behind it.
    }
    draw_next_fuzz();
}

const struct drawers batched_drawers = {"batches", wall, post, recoloured_post, fuzz, flat, flush};
