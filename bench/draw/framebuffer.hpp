// A surface with its own memory, aligned to a cache line as an engine's would be.
#pragma once

#include <spanheap/scene/lens.hpp>
#include <spanheap/simd/isa.hpp>

#include <array>
#include <span>
#include <vector>

namespace bench {

template <class Surface>
class framebuffer {
    using pixel = typename Surface::pixel;

    struct alignas(64) block {
        std::array<pixel, 64> pixels;
    };

    std::size_t area_;
    std::vector<block> blocks_;

public:
    explicit framebuffer(spanheap::scene::extent size, spanheap::isa kernels = spanheap::best_isa())
        : area_(static_cast<std::size_t>(size.width * size.height)), blocks_(area_ / 64 + 1),
          screen{.pixels = reinterpret_cast<pixel*>(blocks_.data()),
                 .width = size.width,
                 .height = size.height,
                 .kernels = kernels} {}
    framebuffer(const framebuffer&) = delete;
    framebuffer& operator=(const framebuffer&) = delete;

    [[nodiscard]] std::span<const pixel> pixels() const { return {screen.pixels, area_}; }

    const Surface screen;
};

} // namespace bench
