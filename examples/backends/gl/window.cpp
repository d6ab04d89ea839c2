// The SDL2 side of gl::window.
#include "gl/window.hpp"

#include <SDL.h>

#include <stdexcept>
#include <string_view>

namespace gl {
namespace {

void require(bool success, const std::string& action) {
    if (!success) {
        throw std::runtime_error("cannot " + action + ": " + SDL_GetError());
    }
}

SDL_Window* open_window(const window_options& options) {
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    for (const SDL_GLattr channel : {SDL_GL_RED_SIZE, SDL_GL_GREEN_SIZE, SDL_GL_BLUE_SIZE}) {
        SDL_GL_SetAttribute(channel, 8);
    }
    Uint32 flags = SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI;
    if (options.full_screen) {
        flags |= SDL_WINDOW_FULLSCREEN_DESKTOP;
    }
    SDL_Window* opened =
        SDL_CreateWindow(options.title.c_str(), SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                         options.size.width, options.size.height, flags);
    require(opened != nullptr, "open a window");
    return opened;
}

} // namespace

window::video_subsystem::video_subsystem() {
    require(SDL_InitSubSystem(SDL_INIT_VIDEO) == 0, "reach a display");
}

window::video_subsystem::~video_subsystem() {
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
}

window::window(const window_options& options)
    : window_(open_window(options), SDL_DestroyWindow),
      context_(SDL_GL_CreateContext(window_.get()), SDL_GL_DeleteContext) {
    require(context_ != nullptr, "make an OpenGL 3.3 context");
    SDL_GL_SetSwapInterval(options.vsync ? 1 : 0); // A display without one still shows the frames.
}

window::~window() = default;

void window::acquire() {
    require(SDL_GL_MakeCurrent(window_.get(), context_.get()) == 0, "make the OpenGL context current");
}

void window::release() noexcept {
    SDL_GL_MakeCurrent(window_.get(), nullptr);
}

extent window::size() const {
    extent pixels;
    SDL_GL_GetDrawableSize(window_.get(), &pixels.width, &pixels.height);
    return pixels;
}

void window::swap() {
    SDL_GL_SwapWindow(window_.get());
}

void window::set_title(const std::string& title) {
    SDL_SetWindowTitle(window_.get(), title.c_str());
}

void window::toggle_full_screen() {
    const bool is_full = (SDL_GetWindowFlags(window_.get()) & SDL_WINDOW_FULLSCREEN) != 0;
    require(SDL_SetWindowFullscreen(window_.get(), is_full ? 0 : Uint32{SDL_WINDOW_FULLSCREEN_DESKTOP}) == 0,
            "switch full screen");
}

bool has_display() {
#ifdef __linux__
    // Left to itself, SDL would go on to try the bare console, and complain on the way.
    if (SDL_getenv("DISPLAY") == nullptr && SDL_getenv("WAYLAND_DISPLAY") == nullptr &&
        SDL_getenv("SDL_VIDEODRIVER") == nullptr) {
        return false;
    }
#endif
    if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0) {
        return false;
    }
    const std::string_view driver = SDL_GetCurrentVideoDriver();
    const bool shows = driver != "offscreen" && driver != "dummy" && driver != "evdev";
    // The connection is kept: an X server resets when its last client leaves, and would refuse the window.
    if (!shows) {
        SDL_QuitSubSystem(SDL_INIT_VIDEO);
    }
    return shows;
}

} // namespace gl
