// A resizable SDL2 window with an OpenGL context.
#pragma once

#include "gl/context.hpp"

#include <memory>
#include <string>

struct SDL_Window;

namespace gl {

struct window_options {
    std::string title;
    extent size{960, 720};
    bool full_screen = false;
    /// Whether `swap` waits for the display.
    bool vsync = true;
};

/// It starts SDL's video subsystem, and leaves the event loop to its owner. Only the members of `context`
/// may be called on another thread than the one that made it.
class window final : public context {
public:
    explicit window(const window_options& options);
    ~window() override;

    void acquire() override;
    void release() noexcept override;
    [[nodiscard]] extent size() const override;
    void swap() override;

    void set_title(const std::string& title);
    /// Switches between the window and the whole desktop.
    void toggle_full_screen();

private:
    struct video_subsystem {
        video_subsystem();
        video_subsystem(const video_subsystem&) = delete;
        ~video_subsystem();
    };

    video_subsystem video_;
    std::unique_ptr<SDL_Window, void (*)(SDL_Window*)> window_;
    std::unique_ptr<void, void (*)(void*)> context_;
};

/// Whether SDL can reach a display. Its drivers that show nothing do not count.
[[nodiscard]] bool has_display();

} // namespace gl
