// How much a cache may keep.
#pragma once

#include <spanheap/core/bits.hpp>
#include <spanheap/core/extremes.hpp>

#include <algorithm>
#include <cstdint>

namespace spanheap::inline SPANHEAP_ABI::detail {

/// The most bytes that one cache may hold: its share of three quarters of what is in use, within limits.
constexpr std::uint64_t cache_ceiling(std::uint64_t used, std::uint32_t caches,
                                      std::uint64_t budget) noexcept {
    const std::uint64_t share = (used - used / 4) >> bit_length(caches - 1);
    return min_of(std::clamp<std::uint64_t>(share, 2 << 20, 256 << 20), budget / 4);
}

/// Below the most that the program has needed, cached memory costs nothing: the heap has it anyway. So caches
/// stay deep until the bytes in use pass that peak by a small slack, and only then give some back.
class peak_watch {
public:
    /// Whether `used` is high enough to call for a count of the caches.
    [[nodiscard]] bool alarmed(std::uint64_t used) const noexcept { return used > alarm_; }

    /// Takes note of the bytes that are in use and in no cache. Returns the slack that all caches share.
    std::uint64_t measure(std::uint64_t needed, std::uint32_t caches) noexcept {
        peak_ = max_of(peak_, needed);
        // A large heap can do with a smaller part, unless threads contend for the pool whenever they miss.
        const std::uint64_t most = caches == 1 ? (2 << 20) + peak_ / 48 : peak_;
        return slack_ = std::max<std::uint64_t>(min_of(peak_ / 8, most), 256 << 10);
    }

    [[nodiscard]] std::uint64_t limit() const noexcept { return peak_ + slack_; }

    void rearm(std::uint64_t used) noexcept { alarm_ = max_of(used, limit()) + slack_ / 8; }

    /// Lets go of a peak that the program has left behind.
    void age(std::uint64_t used) noexcept {
        if (peak_ > used + used / 4) {
            peak_ -= peak_ / 8;
            alarm_ = 0;
        }
    }

private:
    std::uint64_t peak_ = 0;
    std::uint64_t slack_ = 0;
    std::uint64_t alarm_ = 0;
};

} // namespace spanheap::detail
