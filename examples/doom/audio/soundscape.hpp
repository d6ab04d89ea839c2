// Gives the game's sounds their channels, and their place between the ears as things move.
#pragma once

#include "audio/speaker.hpp"
#include "game/sound.hpp"

namespace doom {

struct listener {
    point position;
    angle facing;
};

/// Full within 200 map units and silent from 1200 on. A null origin is heard at full, in both ears alike.
[[nodiscard]] loudness loudness_at(const point* origin, const listener& ears);

class soundscape {
public:
    /// With a null speaker, all is silent.
    explicit soundscape(speaker* output) : output_(output) {}

    void start(sound_event event);
    /// Follows the listener and the origins.
    void update(const listener& ears);
    /// Ends every sound that has an origin. Call it when a level has been replaced, before anything else.
    void forget_origins();
    /// Goes on with the music if it is already playing.
    void set_music(lump_name score, bool repeats);

private:
    void stop(std::size_t channel);

    speaker* output_;
    std::array<sound_event, speaker::channel_count> channels_{};
    listener ears_;
    lump_name music_;
};

} // namespace doom
