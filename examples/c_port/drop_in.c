// Step 1: the body of each drawer becomes one call. Nothing else in the port changes.
#include "glue.h"

static void wall(void) {
    const spanheap_surface screen = view_surface();
    const spanheap_column column = next_column();
    spanheap_draw_column(&screen, &column, NULL);
}

static void post(void) {
    static const spanheap_style style = {.sampling = SPANHEAP_CLAMPED};
    const spanheap_surface screen = view_surface();
    const spanheap_column column = next_column();
    spanheap_draw_column(&screen, &column, &style);
}

static void recoloured_post(void) {
    const spanheap_style style = {.sampling = SPANHEAP_CLAMPED, .translation = col_recolour};
    const spanheap_surface screen = view_surface();
    const spanheap_column column = next_column();
    spanheap_draw_column(&screen, &column, &style);
}

static void flat(void) {
    const spanheap_surface screen = view_surface();
    const spanheap_span span = next_span();
    spanheap_draw_span(&screen, &span, &flat_style);
}

const struct drawers drop_in_drawers = {"single calls", wall, post,      recoloured_post,
                                        draw_next_fuzz, flat, do_nothing};
