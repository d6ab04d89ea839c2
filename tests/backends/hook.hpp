// Stands in for one OpenGL function, so that a test can watch the driver or make it fail.
#pragma once

#include <epoxy/egl.h>
#include <epoxy/gl.h>

#include <functional>
#include <type_traits>
#include <utility>

namespace gl {

template <auto& Slot, class = std::remove_reference_t<decltype(Slot)>>
class hook;

/// `Slot` is libepoxy's pointer for the function. No other thread may call it while a hook is made or
/// destroyed.
template <auto& Slot, class Result, class... Arguments>
class hook<Slot, Result (*)(Arguments...)> {
public:
    using function = Result (*)(Arguments...);

    /// The stand-in gets the driver's function, and then the arguments.
    hook(const char* name, std::function<Result(function, Arguments...)> stand_in) : saved_(Slot) {
        driver_ = reinterpret_cast<function>(eglGetProcAddress(name));
        stand_in_ = std::move(stand_in);
        Slot = [](Arguments... arguments) { return stand_in_(driver_, arguments...); };
    }
    hook(const hook&) = delete;
    ~hook() { Slot = saved_; }

private:
    static inline function driver_;
    static inline std::function<Result(function, Arguments...)> stand_in_;
    function saved_;
};

} // namespace gl

/// Hooks the function `name` until the end of the scope.
#define GL_HOOK(name, ...) const gl::hook<epoxy_##name> hook_##name(#name, __VA_ARGS__)
