// Doom's speeds of walking, running and turning.
#include "app/controls.hpp"

namespace doom {
namespace {

struct pace {
    int forward = 0;
    int side = 0;
    int turn = 0;
};

constexpr pace walking{25, 24, 640};
constexpr pace running{50, 40, 1280};
/// A turn starts slowly, so that a tap can aim.
constexpr int slow_turn = 320;
constexpr int slow_turn_tics = 5;
constexpr int turn_per_mouse_count = 16;
constexpr int most_mouse_counts = 1900;

} // namespace

void controls::handle(const input_event& event) {
    if (event.what == input_event::type::press) {
        ++held_[event.which];
        tapped_[event.which] = true;
    } else if (event.what == input_event::type::release) {
        held_[event.which] = std::max(held_[event.which] - 1, 0);
    } else {
        mouse_ = std::clamp(mouse_ + event.motion, -most_mouse_counts, most_mouse_counts);
    }
}

command controls::next_command() {
    const pace speed = is_active(button::run) ? running : walking;
    const int leftward = axis(button::turn_left, button::turn_right);
    tics_turning_ = leftward != 0 ? std::min(tics_turning_, slow_turn_tics) + 1 : 0;

    int side = axis(button::step_right, button::step_left) * speed.side;
    int turn = 0;
    if (is_active(button::strafe)) {
        side += 2 * mouse_ - leftward * speed.side;
    } else {
        turn = leftward * (tics_turning_ > slow_turn_tics ? speed.turn : slow_turn) -
               mouse_ * turn_per_mouse_count;
    }
    const command next{static_cast<std::int8_t>(axis(button::forward, button::backward) * speed.forward),
                       static_cast<std::int8_t>(std::clamp(side, -running.forward, running.forward)),
                       static_cast<std::int16_t>(turn), buttons()};
    tapped_ = {};
    mouse_ = 0;
    return next;
}

std::uint8_t controls::buttons() const {
    if (tapped_[button::pause]) {
        return command::pause;
    }
    const int held =
        (is_active(button::fire) ? command::attack : 0) | (is_active(button::use) ? command::use : 0);
    constexpr int first = static_cast<int>(button::weapon_1);
    for (int slot = first; slot <= static_cast<int>(button::weapon_7); ++slot) {
        if (is_active(static_cast<button>(slot))) {
            return static_cast<std::uint8_t>(held | command::select(slot - first + 1));
        }
    }
    return static_cast<std::uint8_t>(held);
}

} // namespace doom
