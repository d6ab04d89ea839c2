// Compiles the file named by SPANHEAP_KERNELS once per vector instruction set, inside that set's namespace
// and target region. That file includes no headers, and has no lambda that handles vectors: a region does not
// reach into one on every compiler.

#if SPANHEAP_X86_KERNELS

SPANHEAP_BEGIN_AVX2
namespace spanheap::inline SPANHEAP_ABI::simd::avx2 {
#include SPANHEAP_KERNELS
}
SPANHEAP_END_TARGET

SPANHEAP_BEGIN_AVX512
namespace spanheap::inline SPANHEAP_ABI::simd::avx512 {
#include SPANHEAP_KERNELS
}
SPANHEAP_END_TARGET

#elif SPANHEAP_NEON_KERNELS

namespace spanheap::inline SPANHEAP_ABI::simd::neon {
#include SPANHEAP_KERNELS
}

#endif

#undef SPANHEAP_KERNELS
