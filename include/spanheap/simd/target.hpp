// Target regions: the functions inside one may use an instruction set that the file was not compiled for.
#pragma once

#include <spanheap/core/config.hpp>
#include <spanheap/simd/isa.hpp>

#ifdef __clang__
#define SPANHEAP_BEGIN_TARGET(features)                                                                      \
    SPANHEAP_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define SPANHEAP_END_TARGET SPANHEAP_PRAGMA(clang attribute pop)
#else
#define SPANHEAP_BEGIN_TARGET(features)                                                                      \
    SPANHEAP_PRAGMA(GCC push_options) SPANHEAP_PRAGMA(GCC target(features))
#define SPANHEAP_END_TARGET SPANHEAP_PRAGMA(GCC pop_options)
#endif

#define SPANHEAP_BEGIN_AVX2 SPANHEAP_BEGIN_TARGET("avx2,bmi,bmi2,popcnt")
#define SPANHEAP_BEGIN_AVX512                                                                                \
    SPANHEAP_BEGIN_TARGET("avx2,bmi,bmi2,popcnt,avx512f,avx512bw,avx512vl,avx512vbmi")

/// Before a short loop over vectors, which stay in registers only if it is unrolled.
#define SPANHEAP_UNROLL SPANHEAP_PRAGMA(GCC unroll 16)
