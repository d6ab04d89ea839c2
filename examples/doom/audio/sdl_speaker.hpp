// Sound and music through SDL2_mixer.
#pragma once

#include "audio/speaker.hpp"
#include "wad/archive.hpp"

namespace doom {

/// Null, after a warning, if there is no audio device. The archive must outlive the speaker.
[[nodiscard]] std::unique_ptr<speaker> open_sdl_speaker(const archive& wads);

} // namespace doom
