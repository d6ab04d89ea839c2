// An OpenGL 3.3 core context with somewhere to draw.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

/// The examples' OpenGL backend. Failures throw std::runtime_error, with a line that names the cause.
namespace gl {

struct extent {
    int width = 0;
    int height = 0;

    friend bool operator==(extent, extent) = default;
};

struct rectangle {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;

    friend bool operator==(rectangle, rectangle) = default;
};

/// A new context is current on the thread that made it.
class context {
public:
    context() = default;
    context(const context&) = delete;
    context& operator=(const context&) = delete;
    virtual ~context() = default;

    /// Makes it current on this thread. Another thread must `release` it first.
    virtual void acquire() = 0;
    virtual void release() noexcept = 0;

    /// The size of the back buffer, in pixels.
    [[nodiscard]] virtual extent size() const = 0;
    /// Shows the back buffer, whose contents are then undefined.
    virtual void swap() = 0;
};

/// A context that needs no display, on the first EGL device that offers one.
[[nodiscard]] std::unique_ptr<context> make_headless_context(extent size);

/// The current context's back buffer as 0xRRGGBB values, top row first. It waits for the GPU.
[[nodiscard]] std::vector<std::uint32_t> read_back_buffer(extent size);

} // namespace gl
