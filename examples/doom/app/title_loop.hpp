// What runs until a game is started: pictures and the WAD's demos in turn.
#pragma once

#include "game/basics.hpp"
#include "wad/name.hpp"

namespace doom {

/// A picture for some tics, or with no tics a demo.
struct title_step {
    lump_name lump;
    int tics = 0;
};

/// Step `number`, from 0, of a sequence that repeats.
[[nodiscard]] constexpr title_step title_step_at(int number, edition iwad) {
    const title_step title{"TITLEPIC", (iwad == edition::doom2 ? 11 : 5) * tics_per_second};
    const title_step credits{"CREDIT", 6 * tics_per_second};
    const std::array<title_step, 8> steps{
        {title, {"DEMO1"}, credits, {"DEMO2"}, title, {"DEMO3"}, credits, {"DEMO4"}}};
    return steps[static_cast<std::size_t>(number) % (iwad == edition::ultimate ? 8 : 6)];
}

[[nodiscard]] constexpr lump_name title_music(edition iwad) {
    return iwad == edition::doom2 ? "D_DM2TTL" : "D_INTRO";
}

} // namespace doom
