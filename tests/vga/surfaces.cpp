// Whatever is drawn on the card gives the picture that a linear surface gets, for a known amount of traffic.
#include "support/catch.hpp"
#include "vga/painter.hpp"

#include <spanheap/draw/drawers.hpp>
#include <spanheap/draw/fuzz.hpp>
#include <spanheap/draw/patch.hpp>
#include <spanheap/vga/decal.hpp>
#include <spanheap/vga/emulated_card.hpp>
#include <spanheap/vga/surface.hpp>

using namespace spanheap;
using testing::painter;

namespace {

using bus = vga::emulated_card::connector;
using lit_column = stroke<column, repeat, lit>;
using lit_span = stroke<span, packed_flat, lit>;

struct blend {
    std::uint8_t operator()(std::uint8_t under, std::uint8_t over) const {
        return static_cast<std::uint8_t>(under * 3 + over);
    }
};

/// Some of everything. The same size gives the same strokes.
void draw_everything(const surface auto& screen) {
    painter brush;
    const int across = screen.cells_across();
    const int down = screen.height;
    brush.draw_batches(screen);
    draw_spans(screen, brush.spans<exact_flat>(across, down, 20));
    for (const auto& [run, sample, shade] : brush.columns<repeat>(across, down, 20)) {
        draw_column(screen, run, sample, shade, blend{});
        draw_fuzz(screen, {brush.below(across), run.top, run.bottom, brush.below(fuzz_period)}, shade);
    }
    draw_fuzz(screen, {across - 1, 0, down, 0}, lit{brush.light});
    draw_spans(screen, brush.spans<packed_flat>(across, down, 20), blend{});
    screen.paint_row(0, 0, across, [](int i) { return static_cast<std::uint8_t>(i); }, opaque{});
    const std::array<std::uint32_t, 3> starts{0, 1, 2};
    const std::array posts{post{0, std::span{brush.texels}.first(9)},
                           post{3, std::span{brush.texels}.last(20)}};
    draw_patch(screen, patch{2, 23, 0, 0, starts, posts}, 5, 7);
}

struct rig {
    explicit rig(std::optional<vga::planar_mode> mode) {
        if (mode) {
            card.unchain(*mode);
        }
        emulated.counts = {};
    }

    vga::emulated_card emulated;
    vga::adapter<bus> card{emulated.connect()};
};

struct area {
    int x, y, width, height;
};

template <int PixelWidth>
std::vector<std::uint8_t> linear_picture(int height, area part) {
    std::vector<std::uint8_t> pixels(static_cast<std::size_t>(320 * height));
    const row_major_surface whole{
        .pixels = pixels.data(), .width = 320, .height = height, .kernels = isa::scalar};
    draw_everything(widened<PixelWidth>(whole.region(part.x, part.y, part.width, part.height)));
    return pixels;
}

template <int PixelWidth>
void check_pictures() {
    const auto kernels = GENERATE(vga::loops::rolled, vga::loops::unrolled);
    const area part = GENERATE(area{0, 0, 320, 168}, area{4 + PixelWidth, 3, 200, 190}, area{8, 9, 101, 40});
    CAPTURE(PixelWidth, kernels, part.width);
    const auto draw_on = [&](const auto& page) {
        draw_everything(widened<PixelWidth>(page.region(part.x, part.y, part.width, part.height)));
    };
    for (const vga::planar_mode mode : {vga::mode_y, vga::mode_x}) {
        rig pc{mode};
        draw_on(page_of(pc.card, mode, 2, kernels));
        pc.card.show(mode, 2);
        pc.emulated.retrace();
        CHECK((pc.emulated.scan_out() == linear_picture<PixelWidth>(mode.height, part)));
    }
    rig pc{std::nullopt};
    draw_on(vga::packed_surface<bus>{&pc.card, vga::graphics_memory, 320, 200, 320, kernels});
    CHECK((pc.emulated.scan_out() == linear_picture<PixelWidth>(200, part)));
#if SPANHEAP_X86_BUS
    // A back buffer.
    std::vector<std::uint8_t> memory(64000);
    vga::adapter<vga::flat_bus> plain;
    draw_on(vga::packed_surface<vga::flat_bus>{&plain, reinterpret_cast<vga::address>(memory.data()), 320,
                                               200, 320, kernels});
    CHECK((memory == pc.emulated.scan_out()));
#endif
}

template <int PixelWidth>
void check_traffic() {
    constexpr std::uint64_t groups = 4 / PixelWidth;
    rig pc{vga::mode_y};
    const auto screen = widened<PixelWidth>(page_of(pc.card, vga::mode_y, 0));
    const auto cells = static_cast<std::uint64_t>(screen.cells_across());
    // The card's mask starts on all four planes, which is what potato detail needs.
    const auto selections = [](std::uint64_t count) { return PixelWidth == 4 ? 0 : count; };
    const painter brush;
    std::vector<lit_column> columns;
    columns.reserve(cells);
    for (int x = 0; x < screen.cells_across(); ++x) {
        columns.push_back(
            {{x, 10, 110, 0_fx, 0.5_fx}, {std::span{brush.texels}.first(128)}, lit{brush.light}});
    }
    const std::vector<lit_span> spans(
        50, {{5, 0, screen.cells_across(), 0_fx, 0_fx, 1_fx, 1_fx}, {{brush.texels}}, lit{brush.light}});

    SECTION("one column at a time") {
        for (const auto& [run, sample, shade] : columns) {
            draw_column(screen, run, sample, shade);
        }
        CHECK(pc.emulated.counts ==
              vga::traffic{.port_writes = selections(cells), .bytes_written = 100 * cells});
    }
    SECTION("a batch of columns") {
        draw_columns(screen, columns);
        const std::uint64_t rounds = (cells + 255) / 256;
        CHECK(pc.emulated.counts ==
              vga::traffic{.port_writes = selections(rounds * groups), .bytes_written = 100 * cells});
    }
    SECTION("a batch of spans") {
        draw_spans(screen, spans);
        CHECK(pc.emulated.counts ==
              vga::traffic{.port_writes = selections(groups), .bytes_written = 50 * cells});
    }
    SECTION("fuzz selects its read plane once, and again when another plane was read") {
        draw_fuzz(screen, {1, 10, 20, 0}, lit{brush.light});
        CHECK(pc.emulated.counts ==
              vga::traffic{.port_writes = selections(1) + 1, .bytes_written = 10, .bytes_read = 10});
        std::ignore = screen.read(3, 0);
        draw_fuzz(screen, {1, 10, 20, 0}, lit{brush.light});
        CHECK(pc.emulated.counts.port_writes == selections(1) + 3);
    }
}

} // namespace

TEST_CASE("Mode Y, Mode X and mode 13h show the linear picture, fuzz included") {
    SECTION("high detail") {
        check_pictures<1>();
    }
    SECTION("low detail") {
        check_pictures<2>();
    }
    SECTION("potato detail") {
        check_pictures<4>();
    }
}

TEST_CASE("A planar cell is one store, and a batch shares its port writes") {
    SECTION("high detail") {
        check_traffic<1>();
    }
    SECTION("low detail") {
        check_traffic<2>();
    }
    SECTION("potato detail") {
        check_traffic<4>();
    }
}

TEST_CASE("A linear framebuffer of any pitch holds the linear picture") {
    vga::emulated_card emulated{std::size_t{512} * 200};
    vga::adapter card{emulated.connect()};
    draw_everything(vga::packed_surface<bus>{&card, vga::emulated_card::linear_memory, 320, 200, 512});
    std::vector<std::uint8_t> shown;
    for (auto row = emulated.linear.begin(); row != emulated.linear.end(); row += 512) {
        shown.insert(shown.end(), row, row + 320);
    }
    CHECK((shown == linear_picture<1>(200, {0, 0, 320, 200})));
    CHECK(emulated.counts.port_writes == 0);
}

TEST_CASE("A decal draws again what was recorded, on any page, with one port write for each plane") {
    const painter brush;
    const std::array<std::uint32_t, 4> starts{0, 1, 1, 3};
    const std::array posts{post{0, std::span{brush.texels}.first(9)},
                           post{1, std::span{brush.texels}.last(2)},
                           post{4, std::span{brush.texels}.last(30)}};
    const auto paint = [&](const auto& screen) {
        for (int x = -1; x < 60; x += 3) {
            draw_patch(screen, patch{3, 34, 0, 0, starts, posts}, x, x % 7 - 2);
        }
        draw_patch(screen, patch{3, 34, 0, 0, starts, posts}, 5, 1, {.width = 700, .height = 240});
    };
    const auto part_of = [](const auto& page) { return page.region(7, 5, 50, 30); };
    std::vector<std::uint8_t> wanted(64000);
    paint(part_of(row_major_surface{wanted.data(), 320, 200}));

    rig pc{vga::mode_y};
    vga::decal<bus, vga::memory_model::planar> kept;
    kept.record(part_of(page_of(pc.card, vga::mode_y, 1)), [](const auto& screen) {
        screen.paint_row(29, 0, 50, [](int /*cell*/) { return std::uint8_t{1}; }, opaque{});
    });
    kept.record(part_of(page_of(pc.card, vga::mode_y, 1)), paint);
    CHECK(pc.emulated.counts == vga::traffic{});
    kept.draw(part_of(page_of(pc.card, vga::mode_y, 0)));
    CHECK((pc.emulated.scan_out() == wanted));
    CHECK(pc.emulated.counts.port_writes == 4);
}

TEST_CASE("Latches copy four pixels with each byte") {
    rig pc{vga::mode_y};
    const auto part_of = [&](int page) {
        return page_of(pc.card, vga::mode_y, page).region(8, 168, 300, 32);
    };
    draw_everything(part_of(1));
    pc.card.select_for_writing(1);
    pc.emulated.counts = {};
    copy_through_latches(part_of(1), part_of(0));
    CHECK(pc.emulated.counts ==
          vga::traffic{.port_writes = 3, .bytes_written = 75 * 32, .bytes_read = 75 * 32});
    CHECK((pc.emulated.scan_out() == linear_picture<1>(200, {8, 168, 300, 32})));

    part_of(0).column(0).paint(0, 99, opaque{});
    CHECK(part_of(0).read(0, 0) == 99);
}
