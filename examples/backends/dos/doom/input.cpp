// Scan codes of set 1, and the functions of interrupt 33h.
#include "doom/input.hpp"

#include "runtime/machine.hpp"

namespace doom {
namespace {

constexpr std::uint8_t released = 0x80;
constexpr std::uint8_t extended = 0x80;
constexpr std::uint8_t key_1 = 0x02;
constexpr std::uint8_t key_ctrl = 0x1d;
constexpr std::uint8_t key_c = 0x2e;
constexpr std::uint8_t key_break = extended | 0x46;

/// The keypad's arrows, and the right Ctrl, Alt and Enter, share these codes.
std::optional<button> button_of(std::uint8_t key) {
    // Extended shifts are ones that the keyboard makes up around other keys.
    if (key == 0x2a || key == 0x36) {
        return button::run;
    }
    key %= extended;
    // clang-format off
    switch (key) {
    case 0x48: case 0x11: return button::forward;    // Up, W
    case 0x50: case 0x1f: return button::backward;   // Down, S
    case 0x4b:            return button::turn_left;
    case 0x4d:            return button::turn_right;
    case 0x1e: case 0x33: return button::step_left;  // A, comma
    case 0x20: case 0x34: return button::step_right; // D, period
    case 0x38:            return button::strafe;     // Alt
    case key_ctrl:        return button::fire;
    case 0x39: case 0x12: return button::use;        // Space, E
    case 0x19:            return button::pause;      // P
    case 0x1c:            return button::accept;     // Enter
    case 0x01:            return button::menu;       // Esc
    case 0x0e:            return button::back;       // Backspace
    case 0x0c:            return button::smaller;    // minus
    case 0x0d:            return button::larger;     // equals
    case 0x3f:            return button::detail;     // F5
    default:              break;
    }
    // clang-format on
    const int weapon = static_cast<int>(button::weapon_1) + key - key_1;
    return key >= key_1 && weapon <= static_cast<int>(button::weapon_7)
               ? std::optional{static_cast<button>(weapon)}
               : std::nullopt;
}

input_event change(button which, bool pressed) {
    return {pressed ? input_event::type::press : input_event::type::release, which};
}

} // namespace

pc_input::pc_input() : has_mouse_(dos::call(dos::service::mouse, {.eax = 0}).ax() == 0xffff) {}

void pc_input::poll_mouse(bool captured) {
    const bool was_captured = std::exchange(captured_, captured);
    buttons_ = 0;
    if (has_mouse_ && captured) {
        const auto moved = static_cast<std::int16_t>(dos::call(dos::service::mouse, {.eax = 0x0b}).ecx);
        motion_ += was_captured ? moved : 0;
        buttons_ = dos::call(dos::service::mouse, {.eax = 0x03}).ebx & 3;
    }
}

std::optional<input_event> pc_input::next_event() {
    while (const auto scan_code = dos::next_scan_code()) {
        if (const auto event = take(*scan_code)) {
            return event;
        }
    }
    if (const unsigned changed = buttons_ ^ buttons_reported_; changed != 0) {
        const unsigned bit = changed & -changed;
        buttons_reported_ ^= bit;
        return change(bit == 1 ? button::fire : button::use, (buttons_ & bit) != 0);
    }
    if (motion_ != 0) {
        return input_event{.what = input_event::type::mouse_motion, .motion = std::exchange(motion_, 0)};
    }
    return std::nullopt;
}

std::optional<input_event> pc_input::take(std::uint8_t scan_code) {
    if (skipped_ > 0) {
        // Pause sends E1 1D 45 E1 9D C5 at once.
        return --skipped_ == 0 ? std::optional{change(button::pause, scan_code == 0x45)} : std::nullopt;
    }
    if (scan_code == 0xe0 || scan_code == 0xe1) {
        extended_ = scan_code == 0xe0;
        skipped_ = extended_ ? 0 : 2;
        return std::nullopt;
    }
    const bool pressed = (scan_code & released) == 0;
    const auto key =
        static_cast<std::uint8_t>((scan_code & ~released) | (std::exchange(extended_, false) ? extended : 0));
    // A key that is held repeats.
    if (std::exchange(held_[key], pressed) == pressed) {
        return std::nullopt;
    }
    if (pressed && (key == key_break || (key == key_c && (held_[key_ctrl] || held_[extended | key_ctrl])))) {
        return input_event{input_event::type::quit};
    }
    const auto meaning = button_of(key);
    return meaning ? std::optional{change(*meaning, pressed)} : std::nullopt;
}

} // namespace doom
