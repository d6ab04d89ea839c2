// The screens between levels and after the last one.
#pragma once

#include "game/finale.hpp"
#include "game/intermission.hpp"
#include "hud/canvas.hpp"

namespace doom {

void draw_intermission(const canvas& page, const intermission& state, edition iwad);
void draw_finale(const canvas& page, const finale& state);

} // namespace doom
