// Momentum, friction and gravity.
#pragma once

#include "game/world.hpp"

namespace doom {

/// Moves a thing by its velocity for one tic. A missile may burst, or be removed.
void travel(world& sim, thing& self);

} // namespace doom
