// The instruction sets that kernels are compiled for, and which of them this CPU runs.
#pragma once

#include <spanheap/core/config.hpp>

#include <array>
#include <string_view>

/// 1 where the AVX2 and AVX-512 kernels are compiled. Define it as 0 for the whole program to leave them out.
#ifndef SPANHEAP_X86_KERNELS
#if defined(__x86_64__) && defined(__GNUC__)
#define SPANHEAP_X86_KERNELS 1
#else
#define SPANHEAP_X86_KERNELS 0
#endif
#endif

/// The same for the NEON kernels.
#ifndef SPANHEAP_NEON_KERNELS
#if defined(__AARCH64EL__) && defined(__ARM_NEON)
#define SPANHEAP_NEON_KERNELS 1
#else
#define SPANHEAP_NEON_KERNELS 0
#endif
#endif

namespace spanheap::inline SPANHEAP_ABI {

/// A set of kernels. All give the same bytes. `avx512` needs the BW, VL and VBMI extensions.
enum class isa : unsigned char { scalar, avx2, avx512, neon };

inline constexpr std::array all_isas{isa::scalar, isa::avx2, isa::avx512, isa::neon};

/// The enumerator's own spelling.
[[nodiscard]] constexpr std::string_view name_of(isa set) noexcept {
    constexpr std::array<std::string_view, all_isas.size()> names{"scalar", "avx2", "avx512", "neon"};
    return names[static_cast<std::size_t>(set)];
}

/// Whether this CPU can run the set.
[[nodiscard]] inline bool is_supported(isa set) noexcept {
#if SPANHEAP_X86_KERNELS
    if (set == isa::avx512) {
        return __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512bw") &&
               __builtin_cpu_supports("avx512vl");
    }
    if (set == isa::avx2) {
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
    }
#endif
    return set == isa::scalar || (set == isa::neon && SPANHEAP_NEON_KERNELS);
}

/// The fastest set that this CPU can run. It costs a few loads.
[[nodiscard]] inline isa best_isa() noexcept {
    if (is_supported(isa::avx512)) {
        return isa::avx512;
    }
    if (is_supported(isa::avx2)) {
        return isa::avx2;
    }
    return is_supported(isa::neon) ? isa::neon : isa::scalar;
}

} // namespace spanheap
