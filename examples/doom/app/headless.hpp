// A platform with one page in memory, a clock, and nothing else.
#pragma once

#include "app/platform.hpp"

#include <chrono>
#include <thread>

namespace doom {

class headless_platform : public platform {
public:
    headless_platform(extent size, spanheap::isa kernels) : page_{.kernels = kernels} { resize(size); }

    [[nodiscard]] std::int64_t microseconds() override {
        return std::chrono::steady_clock::now().time_since_epoch() / std::chrono::microseconds{1};
    }
    void sleep(std::int64_t microseconds) override {
        std::this_thread::sleep_for(std::chrono::microseconds{microseconds});
    }
    [[nodiscard]] std::optional<input_event> next_event() override { return std::nullopt; }
    void capture_mouse(bool /*captured*/) override {}
    [[nodiscard]] video_page next_page() override { return {page_}; }
    void present(const palette& /*colours*/, rectangle /*changed*/) override {}
    [[nodiscard]] speaker* sound() override { return nullptr; }

protected:
    /// Keeps the picture only if the size stays.
    void resize(extent size) {
        const auto area = static_cast<std::size_t>(size.width * size.height);
        lines_.resize((area + sizeof(cache_line) - 1) / sizeof(cache_line));
        page_ = {reinterpret_cast<std::uint8_t*>(lines_.data()), size.width, size.height, size.width,
                 page_.kernels};
    }

    [[nodiscard]] const screen& page() const noexcept { return page_; }

private:
    /// So that vector stores do not straddle two.
    struct alignas(64) cache_line {
        std::array<std::uint8_t, 64> pixels;
    };

    std::vector<cache_line> lines_;
    screen page_;
};

} // namespace doom
