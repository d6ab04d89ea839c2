// A small ray caster, which stands in for a port's visibility code. Lengths are in cells of the map.
#include "world.h"

#include <stdlib.h>

enum { one = SPANHEAP_FIXED_ONE, map_side = 12, shades = 32, ball_count = 12, ball_side = 48 };

static uint8_t colormaps[shades][256], recolouring[256];
static uint8_t bricks[64][128], panels[64][72], tiles[2][64 * 64], ball[ball_side][ball_side];
/// The rows above and below the ball's one post in each column.
static int ball_margin[ball_side];

static struct {
    spanheap_fixed x, y, ahead_x, ahead_y;
    int focal_length;
} camera;

static spanheap_fixed wall_depth[largest_view];
/// How many rows of floor, and of ceiling, each column of the view shows.
static int flat_rows[largest_view];

void build_world(void) {
    // A colour is one of eight hues, above 32 levels of brightness.
    for (int colour = 0; colour < 256; ++colour) {
        for (int shade = 0; shade < shades; ++shade) {
            colormaps[shade][colour] = (uint8_t)(colour / 32 * 32 + colour % 32 * (shades - shade) / shades);
        }
        recolouring[colour] = (uint8_t)(colour ^ 0x60);
    }
    for (int u = 0; u < 64; ++u) {
        for (int v = 0; v < 128; ++v) {
            bricks[u][v] = (uint8_t)(v % 16 == 0 || (u + v / 16 * 8) % 16 == 0 ? 12 : 52 + u * v % 11);
            panels[u][v % 72] = (uint8_t)(80 + (u ^ v % 72) % 16);
            tiles[v / 64][v % 64 * 64 + u] = (uint8_t)(112 + v / 64 * 32 + (u / 4 ^ v % 64 / 4));
        }
    }
    for (int u = 0; u < ball_side; ++u) {
        for (int v = 0; v < ball_side; ++v) {
            const int dx = 2 * u + 1 - ball_side, dy = 2 * v + 1 - ball_side;
            ball[u][v] = (uint8_t)(191 - (dx * dx + dy * dy) / 160);
            ball_margin[u] += dy < 0 && dx * dx + dy * dy > ball_side * ball_side;
        }
    }
}

static int is_wall(int x, int y) {
    return x % (map_side - 1) == 0 || y % (map_side - 1) == 0 || (x % 7 == 2 && y % 7 == 2) ||
           (x / 2 == 3 && y == 6);
}

static const uint8_t* light_at(spanheap_fixed depth) {
    return colormaps[depth / (one / 2) < shades ? depth / (one / 2) : shades - 1];
}

/// Through the middle of column x. It is one cell long in the direction of view.
static void ray_of(int x, spanheap_fixed ray[2]) {
    const spanheap_fixed across = (2 * x + 1 - view_width) * (one / 2) / camera.focal_length;
    ray[0] = camera.ahead_x + spanheap_multiply(camera.ahead_y, across);
    ray[1] = camera.ahead_y - spanheap_multiply(camera.ahead_x, across);
}

static void cast_wall(int x, const struct drawers* draw) {
    const spanheap_fixed from[2] = {camera.x, camera.y};
    spanheap_fixed ray[2], crossing[2];
    int cell[2] = {camera.x / one, camera.y / one}, axis = 0;
    ray_of(x, ray);
    do {
        for (axis = 0; axis < 2; ++axis) {
            crossing[axis] = spanheap_divide((cell[axis] + (ray[axis] >= 0)) * one - from[axis], ray[axis]);
        }
        axis = crossing[1] < crossing[0];
        cell[axis] += ray[axis] >= 0 ? 1 : -1;
    } while (!is_wall(cell[0], cell[1]));

    const spanheap_fixed depth = wall_depth[x] = crossing[axis];
    const int u = (from[!axis] + spanheap_multiply(ray[!axis], depth)) / (one / 64) & 63;
    const int half = spanheap_divide(camera.focal_length, 2 * depth);
    flat_rows[x] = half < view_height / 2 ? view_height / 2 - half : 0;
    col_x = x;
    col_top = flat_rows[x];
    col_bottom = view_height - flat_rows[x];
    col_step = depth * 128 / camera.focal_length;
    col_v = 64 * one + (col_top - view_height / 2) * col_step;
    col_texels = (cell[0] + cell[1]) % 3 != 0 ? bricks[u] : panels[u];
    col_height = (cell[0] + cell[1]) % 3 != 0 ? 128 : 72;
    col_light = light_at(depth);
    draw->wall();
}

/// Turns the columns of floor, or of ceiling, into rows.
static void sweep_flat(int is_floor, const struct drawers* draw) {
    static int opened_at[largest_view];
    row_texels = tiles[is_floor];
    for (int x = 0, open = 0; x <= view_width; ++x) {
        const int rows = x < view_width ? flat_rows[x] : 0;
        while (open < rows) {
            opened_at[open++] = x;
        }
        while (open > rows) {
            spanheap_fixed ray[2];
            ray_of(row_left = opened_at[--open], ray);
            const spanheap_fixed depth = spanheap_divide(camera.focal_length, view_height - 2 * open - 1);
            row_right = x;
            row_y = is_floor ? view_height - 1 - open : open;
            row_u = (camera.x + spanheap_multiply(ray[0], depth)) * 64;
            row_v = (camera.y + spanheap_multiply(ray[1], depth)) * 64;
            row_du = spanheap_multiply(camera.ahead_y, depth) * 64 / camera.focal_length;
            row_dv = spanheap_multiply(-camera.ahead_x, depth) * 64 / camera.focal_length;
            row_light = light_at(depth);
            draw->flat();
        }
    }
}

struct sprite {
    spanheap_fixed depth, across;
    void (*draw)(void);
};

static int farther_first(const void* a, const void* b) {
    return ((const struct sprite*)b)->depth - ((const struct sprite*)a)->depth;
}

/// The first pixel of a side of the view that lies this far from its middle or further, at `step` a pixel.
static int pixel_at(spanheap_fixed distance, spanheap_fixed step, int side) {
    const int pixel = side / 2 + distance / step + (distance % step > 0);
    return pixel < 0 ? 0 : pixel > side ? side : pixel;
}

static void show_sprite(const struct sprite* sprite) {
    // A ball is half a cell wide. From here on, lengths are in its texels.
    const spanheap_fixed left = sprite->across * (2 * ball_side) - ball_side / 2 * one;
    col_step = sprite->depth * (2 * ball_side) / camera.focal_length;
    col_light = light_at(sprite->depth);
    col_recolour = recolouring;
    const int end = pixel_at(left + ball_side * one, col_step, view_width);
    for (col_x = pixel_at(left, col_step, view_width); col_x < end; ++col_x) {
        if (sprite->depth < wall_depth[col_x]) {
            const int u = ((col_x - view_width / 2) * col_step - left) / one;
            const spanheap_fixed top = (ball_margin[u] - ball_side / 2) * one;
            col_texels = ball[u] + ball_margin[u];
            col_height = ball_side - 2 * ball_margin[u];
            col_top = pixel_at(top, col_step, view_height);
            col_bottom = pixel_at(-top, col_step, view_height);
            col_v = (col_top - view_height / 2) * col_step - top;
            sprite->draw();
        }
    }
}

static void show_sprites(const struct drawers* draw) {
    struct sprite sprites[ball_count];
    for (int i = 0; i < ball_count; ++i) {
        const spanheap_angle place = (spanheap_angle)i * (UINT32_MAX / ball_count);
        const spanheap_fixed x = map_side / 2 * one + spanheap_cosine(place) * (7 - i % 2 * 4) / 2 - camera.x;
        const spanheap_fixed y = map_side / 2 * one + spanheap_sine(place) * (7 - i % 2 * 4) / 2 - camera.y;
        sprites[i].depth = spanheap_multiply(x, camera.ahead_x) + spanheap_multiply(y, camera.ahead_y);
        sprites[i].across = spanheap_multiply(x, camera.ahead_y) - spanheap_multiply(y, camera.ahead_x);
        sprites[i].draw = i % 6 == 0 ? draw->fuzz : i % 3 == 0 ? draw->recoloured_post : draw->post;
    }
    qsort(sprites, ball_count, sizeof *sprites, farther_first);
    for (int i = 0; i < ball_count && sprites[i].depth > one / 4; ++i) {
        show_sprite(&sprites[i]);
    }
}

void render_world(spanheap_angle turn, const struct drawers* draw) {
    camera.x = map_side / 2 * one + spanheap_cosine(turn) * 5 / 2;
    camera.y = map_side / 2 * one + spanheap_sine(turn) * 5 / 2;
    camera.ahead_x = spanheap_cosine(turn * 3);
    camera.ahead_y = spanheap_sine(turn * 3);
    camera.focal_length = view_width / 2;
    fuzz_phase = 0;
    for (int x = 0; x < view_width; ++x) {
        cast_wall(x, draw);
    }
    sweep_flat(0, draw);
    sweep_flat(1, draw);
    draw->flush();
    show_sprites(draw);
    draw->flush();
}
