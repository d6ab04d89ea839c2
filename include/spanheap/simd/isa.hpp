// The instruction sets that kernels are compiled for, and which of them this CPU runs.
#pragma once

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

namespace spanheap {

/// A set of kernels. All give the same bytes. `avx512` needs the BW, VL and VBMI extensions.
enum class isa : unsigned char { scalar, avx2, avx512 };

/// From the slowest to the fastest.
inline constexpr std::array all_isas{isa::scalar, isa::avx2, isa::avx512};

/// The enumerator's own spelling.
[[nodiscard]] constexpr std::string_view name_of(isa set) noexcept {
    return set == isa::avx512 ? "avx512" : set == isa::avx2 ? "avx2" : "scalar";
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
    return set == isa::scalar;
}

/// The fastest set that this CPU can run. It costs a few loads.
[[nodiscard]] inline isa best_isa() noexcept {
    return is_supported(isa::avx512) ? isa::avx512 : is_supported(isa::avx2) ? isa::avx2 : isa::scalar;
}

} // namespace spanheap
