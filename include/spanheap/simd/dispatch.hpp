// Runs a kernel in the version of a given instruction set.
#pragma once

#include <spanheap/core/assert.hpp>
#include <spanheap/simd/avx2.hpp>
#include <spanheap/simd/avx512.hpp>
#include <spanheap/simd/neon.hpp>

namespace spanheap::inline SPANHEAP_ABI::simd {

/// Returns `kernel(target)` for the tag of a vector set, which says how much of the work it did. For the
/// scalar set that is none: false, or 0.
template <class Done = bool>
[[nodiscard]] SPANHEAP_INLINE Done dispatch([[maybe_unused]] isa set, [[maybe_unused]] auto&& kernel) {
    SPANHEAP_ASSERT(is_supported(set), "this CPU cannot run the chosen kernels");
#if SPANHEAP_X86_KERNELS
    if (set == isa::avx2) {
        return kernel(avx2::target{});
    }
    if (set == isa::avx512) {
        return kernel(avx512::target{});
    }
#elif SPANHEAP_NEON_KERNELS
    if (set == isa::neon) {
        return kernel(neon::target{});
    }
#endif
    return {};
}

} // namespace spanheap::simd
