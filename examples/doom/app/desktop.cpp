// The window, the keyboard and the mouse.
#include "app/desktop.hpp"

#include "app/headless.hpp"
#include "audio/sdl_speaker.hpp"
#include "gl/presenter.hpp"
#include "gl/window.hpp"

#include <SDL.h>

namespace doom {
namespace {

struct binding {
    SDL_Scancode key;
    button meaning;
};

// By position, so that WASD is a cross on any keyboard.
// clang-format off
constexpr auto bindings = std::to_array<binding>({
    {SDL_SCANCODE_UP, button::forward},       {SDL_SCANCODE_W, button::forward},
    {SDL_SCANCODE_DOWN, button::backward},    {SDL_SCANCODE_S, button::backward},
    {SDL_SCANCODE_LEFT, button::turn_left},   {SDL_SCANCODE_RIGHT, button::turn_right},
    {SDL_SCANCODE_A, button::step_left},      {SDL_SCANCODE_COMMA, button::step_left},
    {SDL_SCANCODE_D, button::step_right},     {SDL_SCANCODE_PERIOD, button::step_right},
    {SDL_SCANCODE_LALT, button::strafe},      {SDL_SCANCODE_RALT, button::strafe},
    {SDL_SCANCODE_LSHIFT, button::run},       {SDL_SCANCODE_RSHIFT, button::run},
    {SDL_SCANCODE_LCTRL, button::fire},       {SDL_SCANCODE_RCTRL, button::fire},
    {SDL_SCANCODE_SPACE, button::use},        {SDL_SCANCODE_E, button::use},
    {SDL_SCANCODE_PAUSE, button::pause},      {SDL_SCANCODE_P, button::pause},
    {SDL_SCANCODE_RETURN, button::accept},    {SDL_SCANCODE_KP_ENTER, button::accept},
    {SDL_SCANCODE_ESCAPE, button::menu},      {SDL_SCANCODE_BACKSPACE, button::back},
    {SDL_SCANCODE_MINUS, button::smaller},    {SDL_SCANCODE_EQUALS, button::larger},
    {SDL_SCANCODE_F5, button::detail},
});
// clang-format on

std::optional<button> meaning_of(SDL_Scancode key) {
    if (key >= SDL_SCANCODE_1 && key <= SDL_SCANCODE_7) {
        return static_cast<button>(static_cast<int>(button::weapon_1) +
                                   static_cast<int>(key - SDL_SCANCODE_1));
    }
    const auto found =
        std::find_if(bindings.begin(), bindings.end(), [&](binding b) { return b.key == key; });
    return found == bindings.end() ? std::nullopt : std::optional{found->meaning};
}

std::optional<input_event> change_of(std::optional<button> which, bool pressed) {
    using enum input_event::type;
    return which ? std::optional{input_event{pressed ? press : release, *which}} : std::nullopt;
}

gl::extent aspect_of(extent frame) {
    return scene::lens{frame}.has_square_pixels() ? gl::extent{frame.width, frame.height} : gl::extent{4, 3};
}

/// Small frames are shown enlarged.
gl::extent window_size_for(extent frame) {
    const int height = std::clamp(frame.height, 720, 1080);
    const gl::extent aspect = aspect_of(frame);
    return {std::clamp(height * aspect.width / aspect.height, 320, 2560), height};
}

/// The frame is drawn in cached memory, since fuzz reads it and the status bar stays in it.
class desktop_platform final : public headless_platform {
public:
    desktop_platform(const options& chosen, const archive& wads)
        : headless_platform(chosen.geometry.value_or(scene::doom_frame), chosen.kernels, chosen.threads),
          window_({.title = "spanheap Doom",
                   .size = window_size_for(chosen.geometry.value_or(scene::doom_frame)),
                   .full_screen = chosen.full_screen,
                   .vsync = !chosen.times_demo}),
          presenter_(window_), speaker_(chosen.sound ? open_sdl_speaker(wads) : nullptr),
          follows_window_(!chosen.geometry) {}

    [[nodiscard]] std::optional<input_event> next_event() override {
        for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
            if (const auto translated = translate(event)) {
                return translated;
            }
        }
        return std::nullopt;
    }

    void capture_mouse(bool captured) override {
        if (std::exchange(captured_, captured) != captured) {
            SDL_SetRelativeMouseMode(captured ? SDL_TRUE : SDL_FALSE);
        }
    }

    [[nodiscard]] video_page next_page() override {
        if (follows_window_) {
            constexpr extent low = options::smallest_frame;
            constexpr extent high = scene::largest_frame;
            const gl::extent size = window_.size();
            resize({std::clamp(size.width, low.width, high.width),
                    std::clamp(size.height, low.height, high.height)});
        }
        return {page()};
    }

    void present(const palette& colours, rectangle changed) override {
        const screen& frame = page();
        const gl::rectangle dirty{changed.x, changed.y, changed.width, changed.height};
        presenter_.set_palette(colours);
        presenter_.upload({frame.pixels, {frame.width, frame.height}, frame.pitch}, {&dirty, 1});
        presenter_.draw(aspect_of({frame.width, frame.height}));
        window_.swap();
    }

    [[nodiscard]] speaker* sound() override { return speaker_.get(); }

private:
    std::optional<input_event> translate(const SDL_Event& event) {
        switch (event.type) {
        case SDL_KEYDOWN:
        case SDL_KEYUP:
            return event.key.repeat == 0 ? translate_key(event.key) : std::nullopt;
        case SDL_MOUSEBUTTONDOWN:
        case SDL_MOUSEBUTTONUP:
            return change_of(event.button.button == SDL_BUTTON_LEFT ? button::fire : button::use,
                             event.button.state == SDL_PRESSED);
        case SDL_MOUSEMOTION:
            return input_event{.what = input_event::type::mouse_motion,
                               .motion = captured_ ? event.motion.xrel : 0};
        case SDL_QUIT:
            return input_event{input_event::type::quit};
        default:
            return std::nullopt;
        }
    }

    std::optional<input_event> translate_key(const SDL_KeyboardEvent& event) {
        const SDL_Scancode key = event.keysym.scancode;
        const bool pressed = event.state == SDL_PRESSED;
        if (pressed &&
            (key == SDL_SCANCODE_F11 || (key == SDL_SCANCODE_RETURN && (event.keysym.mod & KMOD_ALT) != 0))) {
            window_.toggle_full_screen();
            return std::nullopt;
        }
        return change_of(meaning_of(key), pressed);
    }

    gl::window window_;
    gl::presenter presenter_;
    std::unique_ptr<speaker> speaker_;
    bool follows_window_;
    bool captured_ = false;
};

} // namespace

std::unique_ptr<platform> open_desktop(const options& chosen, const archive& wads) {
    return std::make_unique<desktop_platform>(chosen, wads);
}

} // namespace doom
