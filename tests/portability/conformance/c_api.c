// The C API, from C: each part of it, with each set of kernels.
#include "expect.h"

#include <spanheap/c/spanheap.h>

#include <string.h>

enum { side = 64, one = SPANHEAP_FIXED_ONE };

static void arithmetic(void) {
    volatile spanheap_fixed seven = 7 * one;
    EXPECT(spanheap_multiply(seven, -one / 2) == -7 * one / 2 &&
           spanheap_divide(seven, -2 * one) == -7 * one / 2);
    EXPECT(spanheap_divide(seven, 0) == INT32_MAX && spanheap_doom_divide(seven, INT32_MIN) == INT32_MIN);
    EXPECT(spanheap_cosine(0) == one - 1 && spanheap_direction_of(0, -seven) == 0xc0000000);
}

static void drawing(spanheap_isa kernels) {
    uint8_t texels[side * side];
    uint8_t light[256];
    uint8_t pixels[side * side];
    for (int i = 0; i < side * side; ++i) {
        texels[i] = (uint8_t)(i % 251);
        light[i % 256] = (uint8_t)(255 - i % 256);
    }
    const spanheap_surface screen = {.pixels = pixels, .width = side, .height = side, .kernels = kernels};
    spanheap_column wall[side];
    spanheap_span floor[side];
    for (int i = 0; i < side; ++i) {
        wall[i] = (spanheap_column){i, 0, side, i * one, one / 2, texels, 72, light};
        floor[i] = (spanheap_span){i, 0, side, 0, i * one, one / 2, 0, texels, light};
    }

    spanheap_draw_columns(&screen, wall, side - 1, NULL);
    spanheap_draw_column(&screen, &wall[side - 1], NULL);
    for (int i = 0; i < side * side; ++i) {
        EXPECT(pixels[i] == light[texels[(i % side + i / side / 2) % 72]]);
    }
    spanheap_draw_spans(&screen, floor, side - 1, NULL);
    spanheap_draw_span(&screen, &floor[side - 1], NULL);
    for (int i = 0; i < side * side; ++i) {
        EXPECT(pixels[i] == light[texels[i - i % side + i % side / 2]]);
    }
}

static void allocation(void) {
    spanheap_heap* const heap = spanheap_heap_create(&spanheap_host_backend, NULL);
    spanheap_cache* const cache = spanheap_cache_create(heap);
    for (spanheap_ticket frame = 1; frame <= 50; ++frame) {
        spanheap_slice slice;
        EXPECT(spanheap_cache_allocate(cache, frame * 9999, 12, &slice) == SPANHEAP_OK &&
               slice.offset % 12 == 0);
        memset(slice.data, 1, (size_t)slice.size);
        EXPECT(spanheap_cache_retire(cache, slice.id, frame) == SPANHEAP_OK);
        spanheap_cache_reclaim(cache, frame - 1);
    }
    spanheap_cache_destroy(cache);
    EXPECT(spanheap_heap_completed(heap) == 49 && spanheap_heap_validate(heap));
    spanheap_heap_destroy(heap);
}

void conform(void) {
    arithmetic();
    for (int kernels = SPANHEAP_ISA_BEST; kernels <= SPANHEAP_ISA_NEON; ++kernels) {
        if (spanheap_isa_supported((spanheap_isa)kernels)) {
            drawing((spanheap_isa)kernels);
        }
    }
    allocation();
}
