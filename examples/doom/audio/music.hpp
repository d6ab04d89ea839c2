// Doom's MUS scores, turned into MIDI files that any player takes.
#pragma once

#include "wad/bytes.hpp"
#include "wad/error.hpp"

namespace doom {

/// A MUS lump becomes a standard MIDI file. Any other lump, such as MIDI or Ogg, is returned as it is.
[[nodiscard]] result<bytes> playable_music(bytes lump);

} // namespace doom
