// Turns buttons and mouse motion into one command a tic.
#pragma once

#include "app/platform.hpp"
#include "game/basics.hpp"

namespace doom {

class controls {
public:
    void handle(const input_event& event);

    /// A button that went down and up since the last command still counts once.
    [[nodiscard]] command next_command();

private:
    [[nodiscard]] bool is_active(button which) const { return held_[which] > 0 || tapped_[which]; }
    /// 1, -1 or 0.
    [[nodiscard]] int axis(button positive, button negative) const {
        return (is_active(positive) ? 1 : 0) - (is_active(negative) ? 1 : 0);
    }
    [[nodiscard]] std::uint8_t buttons() const;

    /// How many keys of each meaning are down.
    enum_array<button, int> held_{};
    enum_array<button, bool> tapped_{};
    int mouse_ = 0;
    int tics_turning_ = 0;
};

} // namespace doom
