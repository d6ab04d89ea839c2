// How the renderer's set-up grows with a level and a frame, on the worst kind of level: a flight of stairs,
// all in view, with a sprite on every step.
#include "scene/stage.hpp"

#include <spanheap/scene/renderer.hpp>

#include <benchmark/benchmark.h>

using namespace test;

namespace {

extent frame_of(const benchmark::State& state) {
    return {static_cast<int>(state.range(0)), static_cast<int>(state.range(1))};
}

void look(benchmark::State& state) {
    const auto steps = static_cast<std::uint32_t>(state.range(2));
    const fixed tread = 2000_fx / static_cast<int>(steps);
    const stage stairs = corridor(steps, tread, 32_fx / static_cast<int>(steps));
    const sprite_frame pose{{{{patch_id{sprite_colour}}}}};
    const auto sprites_in = [&](std::uint32_t step, const auto& visit) {
        const auto number = static_cast<int>(step);
        visit(sprite{{tread * number + tread / 2, fixed::from_int(number * 37 % 200 - 100)},
                     stairs.sectors[step].floor,
                     0_deg,
                     &pose});
    };
    const plain_graphics graphics;
    renderer view{{.frame = frame_of(state)}};
    for ([[maybe_unused]] const auto round : state) {
        benchmark::DoNotOptimize(
            &view.look(stairs.map(), {{tread / 4, 0_fx}, 41_fx, 0_deg}, graphics, sprites_in));
    }
}

void set_lens(benchmark::State& state) {
    renderer view;
    for ([[maybe_unused]] const auto round : state) {
        view.set_lens({.frame = frame_of(state)});
    }
}

BENCHMARK(look)
    ->Name("scene/look")
    ->ArgNames({"width", "height", "steps"})
    ->Unit(benchmark::kMicrosecond)
    ->ArgsProduct({{320}, {200}, {1, 100, 1000, 10'000}})
    ->ArgsProduct({{1920}, {1080}, {1, 100, 1000, 10'000}})
    ->Args({1, 1, 100})
    ->Args({7680, 4320, 100});
BENCHMARK(set_lens)
    ->Name("scene/set_lens")
    ->Unit(benchmark::kMicrosecond)
    ->Args({320, 200})
    ->Args({7680, 4320});

} // namespace
