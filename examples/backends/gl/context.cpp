// The headless context, on EGL's device platform, and reading a picture back.
#include "gl/context.hpp"

#include <epoxy/egl.h>
#include <epoxy/gl.h>

#include <algorithm>
#include <array>
#include <stdexcept>

namespace gl {
namespace {

/// It leaves the display initialised: EGL has one per device, which other contexts may be using.
class headless_context final : public context {
public:
    headless_context(EGLDeviceEXT device, extent size)
        : display_(eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, nullptr)), size_(size) {
        // clang-format off
        const std::array format{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
                                EGL_RED_SIZE, 8, EGL_GREEN_SIZE, 8, EGL_BLUE_SIZE, 8, EGL_BUFFER_SIZE, 24, EGL_NONE};
        const std::array version{EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
        // clang-format on
        const std::array dimensions{EGL_WIDTH, size.width, EGL_HEIGHT, size.height, EGL_NONE};

        std::array<EGLConfig, 256> configs{};
        EGLint count = 0;
        if (!eglInitialize(display_, nullptr, nullptr) || !eglBindAPI(EGL_OPENGL_API) ||
            !eglChooseConfig(display_, format.data(), configs.data(), configs.size(), &count)) {
            return;
        }
        // Deeper colour is listed first.
        const auto end = configs.begin() + count;
        const auto config = std::find_if(configs.begin(), end, [&](EGLConfig candidate) {
            EGLint red_bits = 0;
            return eglGetConfigAttrib(display_, candidate, EGL_RED_SIZE, &red_bits) && red_bits == 8;
        });
        if (config != end) {
            surface_ = eglCreatePbufferSurface(display_, *config, dimensions.data());
            context_ = eglCreateContext(display_, *config, EGL_NO_CONTEXT, version.data());
        }
    }

    ~headless_context() override {
        if (context_ != EGL_NO_CONTEXT) {
            if (eglGetCurrentContext() == context_) {
                release();
            }
            eglDestroyContext(display_, context_);
        }
        if (surface_ != EGL_NO_SURFACE) {
            eglDestroySurface(display_, surface_);
        }
    }

    [[nodiscard]] bool is_usable() const { return surface_ != EGL_NO_SURFACE && context_ != EGL_NO_CONTEXT; }

    void acquire() override {
        if (!eglBindAPI(EGL_OPENGL_API) || !eglMakeCurrent(display_, surface_, surface_, context_)) {
            throw std::runtime_error("cannot make the OpenGL context current");
        }
    }

    void release() noexcept override {
        eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    }
    [[nodiscard]] extent size() const override { return size_; }
    void swap() override {}

private:
    EGLDisplay display_;
    EGLSurface surface_ = EGL_NO_SURFACE;
    EGLContext context_ = EGL_NO_CONTEXT;
    extent size_;
};

} // namespace

std::unique_ptr<context> make_headless_context(extent size) {
    if (!epoxy_has_egl() || !epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device")) {
        throw std::runtime_error("no EGL driver with EGL_EXT_platform_device is installed");
    }
    std::array<EGLDeviceEXT, 16> devices{};
    EGLint count = 0;
    eglQueryDevicesEXT(devices.size(), devices.data(), &count);
    for (auto device = devices.begin(); device != devices.begin() + count; ++device) {
        auto made = std::make_unique<headless_context>(*device, size);
        if (made->is_usable()) {
            made->acquire();
            return made;
        }
    }
    throw std::runtime_error("no EGL device offers OpenGL 3.3");
}

std::vector<std::uint32_t> read_back_buffer(extent size) {
    std::vector<std::uint32_t> pixels(static_cast<std::size_t>(size.width * size.height));
    glReadPixels(0, 0, size.width, size.height, GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV, pixels.data());
    for (int y = 0; y < size.height / 2; ++y) {
        const auto upper = pixels.begin() + y * size.width;
        std::swap_ranges(upper, upper + size.width, pixels.end() - (y + 1) * size.width);
    }
    for (std::uint32_t& pixel : pixels) {
        pixel &= 0xFFFFFF;
    }
    return pixels;
}

} // namespace gl
