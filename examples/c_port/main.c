// Draws the same frames three ways, checks that the pictures are equal, and prints the times.
#include "world.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { smallest_view = 16, most_frames = 100000, way_count = 4, rounds = 5 };

static const char usage[] =
    "usage: c-port [--size WxH] [--frames N]\n"
    "Draws N frames (200) of W by H pixels (320x200) with a port's classic loops, with\n"
    "spanheap's single calls and with its batches. Compares the pictures and the times.\n";

static const struct drawers no_drawers = {"no drawing", do_nothing, do_nothing, do_nothing,
                                          do_nothing,   do_nothing, do_nothing};
static const struct drawers* const ways[way_count] = {&classic_drawers, &drop_in_drawers, &batched_drawers,
                                                      &no_drawers};

static int frames = 200;

static void refuse(const char* reason, const char* argument) {
    fprintf(stderr, "c-port: %s: '%s'\n", reason, argument);
    exit(2);
}

/// Reads a number that one of `endings` follows, and moves past both. Returns 0 if it is out of range.
static int read_number(const char** text, const char* endings, long least, long most) {
    char* end = NULL;
    const long number = strtol(*text, &end, 10);
    const int ends_well = *end != '\0' ? strchr(endings, *end) != NULL : *endings == '\0';
    *text = end + (*end != '\0');
    return ends_well && number >= least && number <= most ? (int)number : 0;
}

static void read_options(char** arguments) {
    view_width = 320;
    view_height = 200;
    for (; *arguments != NULL; arguments += 2) {
        const char* const given = arguments[1] != NULL ? arguments[1] : "";
        const char* text = given;
        if (strcmp(*arguments, "--help") == 0 || strcmp(*arguments, "-h") == 0) {
            fputs(usage, stdout);
            exit(0);
        } else if (strcmp(*arguments, "--size") == 0) {
            view_width = read_number(&text, "xX", smallest_view, largest_view);
            view_height = read_number(&text, "", smallest_view, largest_view);
            if (view_width == 0 || view_height == 0) {
                refuse("--size takes WxH, each from 16 to 8192", given);
            }
        } else if (strcmp(*arguments, "--frames") == 0) {
            frames = read_number(&text, "", 1, most_frames);
            if (frames == 0) {
                refuse("--frames takes a number from 1 to 100000", given);
            }
        } else {
            refuse("there is no such option", *arguments);
        }
    }
}

static void render(int frame, const struct drawers* way) {
    render_world((spanheap_angle)frame * (UINT32_MAX / (spanheap_angle)frames), way);
}

static int pictures_are_equal(uint8_t* expected, size_t size) {
    for (int frame = 0; frame < frames; ++frame) {
        for (int way = 0; ways[way] != &no_drawers; ++way) {
            memset(view_pixels, way, size); // So that a pixel which nobody draws differs.
            render(frame, ways[way]);
            if (way == 0) {
                memcpy(expected, view_pixels, size);
            } else if (memcmp(expected, view_pixels, size) != 0) {
                fprintf(stderr, "c-port: frame %d differs with %s\n", frame, ways[way]->name);
                return 0;
            }
        }
    }
    return 1;
}

/// The ways take turns, and each keeps its best.
static void print_times(void) {
    double best[way_count] = {0};
    for (int turn = 0; turn < rounds * way_count; ++turn) {
        const int way = turn % way_count;
        const clock_t start = clock();
        for (int frame = 0; frame < frames; ++frame) {
            render(frame, ways[way]);
        }
        const double microseconds = (double)(clock() - start + 1) * 1e6 / CLOCKS_PER_SEC / frames;
        best[way] = turn == way || microseconds < best[way] ? microseconds : best[way];
    }
    for (int way = 0; way < way_count; ++way) {
        printf("%-14s %9.1f us a frame %6.2fx\n", ways[way]->name, best[way], best[0] / best[way]);
    }
}

int main(int count, char** arguments) {
    read_options(arguments + (count > 0));
    const size_t size = (size_t)view_width * (size_t)view_height;
    uint8_t* const memory = malloc(2 * size + 64);
    if (memory == NULL) {
        fputs("c-port: there is no memory for the picture\n", stderr);
        return 1;
    }
    view_pixels = memory + (64 - (uintptr_t)memory % 64); // Batches are fastest on whole cache lines.
    build_world();
    const int equal = pictures_are_equal(view_pixels + size, size);
    if (equal) {
        printf("%d frames of %dx%d: the three pictures are equal\n", frames, view_width, view_height);
        print_times();
    }
    free(memory);
    return equal ? 0 : 1;
}
