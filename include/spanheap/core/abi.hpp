// The inline namespace that holds the whole library, named after the instructions that this file may use.
//
// A linker keeps one copy of each inline function. Under one name, the copy from a file built with -mavx2
// could serve a file built without, on a CPU that cannot run it.
#pragma once

/// Such as `for_sse2` or `for_avx2_popcnt`. Define it as one name for the whole program, and files built with
/// different flags share the library's types and code.
#ifndef SPANHEAP_ABI

// Each of these levels includes those after it.
#if defined(__AVX512VBMI2__)
#define SPANHEAP_ABI_LEVEL for_avx512vbmi2
#elif defined(__AVX512VBMI__)
#define SPANHEAP_ABI_LEVEL for_avx512vbmi
#elif defined(__AVX512BW__)
#define SPANHEAP_ABI_LEVEL for_avx512bw
#elif defined(__AVX512F__)
#define SPANHEAP_ABI_LEVEL for_avx512f
#elif defined(__AVX2__)
#define SPANHEAP_ABI_LEVEL for_avx2
#elif defined(__AVX__)
#define SPANHEAP_ABI_LEVEL for_avx
#elif defined(__SSE4_2__)
#define SPANHEAP_ABI_LEVEL for_sse42
#elif defined(__SSE4_1__)
#define SPANHEAP_ABI_LEVEL for_sse41
#elif defined(__SSSE3__)
#define SPANHEAP_ABI_LEVEL for_ssse3
#elif defined(__SSE3__)
#define SPANHEAP_ABI_LEVEL for_sse3
#elif defined(__SSE2__)
#define SPANHEAP_ABI_LEVEL for_sse2
#elif defined(__SSE__)
#define SPANHEAP_ABI_LEVEL for_sse
#elif defined(__ARM_FEATURE_SVE2)
#define SPANHEAP_ABI_LEVEL for_sve2
#elif defined(__ARM_FEATURE_SVE)
#define SPANHEAP_ABI_LEVEL for_sve
#elif defined(__ARM_NEON)
#define SPANHEAP_ABI_LEVEL for_neon
#else
#define SPANHEAP_ABI_LEVEL for_scalar
#endif

// The other extensions that a compiler uses unasked.
#ifdef __AVX512VL__
#define SPANHEAP_ABI_VL _vl
#else
#define SPANHEAP_ABI_VL
#endif
#ifdef __AVX512DQ__
#define SPANHEAP_ABI_DQ _dq
#else
#define SPANHEAP_ABI_DQ
#endif
#ifdef __FMA__
#define SPANHEAP_ABI_FMA _fma
#else
#define SPANHEAP_ABI_FMA
#endif
#ifdef __POPCNT__
#define SPANHEAP_ABI_POPCNT _popcnt
#else
#define SPANHEAP_ABI_POPCNT
#endif
#ifdef __LZCNT__
#define SPANHEAP_ABI_LZCNT _lzcnt
#else
#define SPANHEAP_ABI_LZCNT
#endif
#ifdef __BMI__
#define SPANHEAP_ABI_BMI _bmi
#else
#define SPANHEAP_ABI_BMI
#endif
#ifdef __BMI2__
#define SPANHEAP_ABI_BMI2 _bmi2
#else
#define SPANHEAP_ABI_BMI2
#endif
#ifdef __MOVBE__
#define SPANHEAP_ABI_MOVBE _movbe
#else
#define SPANHEAP_ABI_MOVBE
#endif
#ifdef __ARM_FEATURE_ATOMICS
#define SPANHEAP_ABI_LSE _lse
#else
#define SPANHEAP_ABI_LSE
#endif

#define SPANHEAP_ABI_PASTE(a, b, c, d, e, f, g, h, i, j) a##b##c##d##e##f##g##h##i##j
#define SPANHEAP_ABI_JOIN(a, b, c, d, e, f, g, h, i, j) SPANHEAP_ABI_PASTE(a, b, c, d, e, f, g, h, i, j)
#define SPANHEAP_ABI                                                                                         \
    SPANHEAP_ABI_JOIN(SPANHEAP_ABI_LEVEL, SPANHEAP_ABI_VL, SPANHEAP_ABI_DQ, SPANHEAP_ABI_FMA,                \
                      SPANHEAP_ABI_POPCNT, SPANHEAP_ABI_LZCNT, SPANHEAP_ABI_BMI, SPANHEAP_ABI_BMI2,          \
                      SPANHEAP_ABI_MOVBE, SPANHEAP_ABI_LSE)

#endif
