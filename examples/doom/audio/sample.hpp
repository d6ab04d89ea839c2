// Doom's sound effects, turned into WAV files that any mixer takes.
#pragma once

#include "wad/bytes.hpp"
#include "wad/error.hpp"

namespace doom {

/// A lump in Doom's format becomes a WAV file. Any other lump, such as WAV or Ogg, is returned as it is.
[[nodiscard]] result<bytes> playable_sample(bytes lump);

} // namespace doom
