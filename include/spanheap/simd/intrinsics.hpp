// The parts of <immintrin.h> that the kernels use. The whole takes longer to compile than the drawers do.
#pragma once

#include <spanheap/simd/isa.hpp>

#if SPANHEAP_X86_KERNELS

/// 1 for the compilers whose parts have been tried.
#ifndef SPANHEAP_KNOWN_INTRINSICS
#if defined(__clang__) ? __clang_major__ == 19 : __GNUC__ >= 12 && __GNUC__ <= 15
#define SPANHEAP_KNOWN_INTRINSICS 1
#else
#define SPANHEAP_KNOWN_INTRINSICS 0
#endif
#endif

#if SPANHEAP_KNOWN_INTRINSICS
// Each part wants to see the guard of the whole, and has its own, so the whole may still come before or
// after.
#pragma push_macro("__IMMINTRIN_H")
#pragma push_macro("_IMMINTRIN_H_INCLUDED")
#pragma push_macro("_X86GPRINTRIN_H_INCLUDED")
#define __IMMINTRIN_H
#define _IMMINTRIN_H_INCLUDED
#define _X86GPRINTRIN_H_INCLUDED
using __mmask32 = unsigned;
// clang-format off
#include <smmintrin.h>
#include <bmiintrin.h>
#include <bmi2intrin.h>
#include <avxintrin.h>
#include <avx2intrin.h>
#include <avx512fintrin.h>
#include <avx512bwintrin.h>
#include <avx512vbmiintrin.h>
// clang-format on
#pragma pop_macro("_X86GPRINTRIN_H_INCLUDED")
#pragma pop_macro("_IMMINTRIN_H_INCLUDED")
#pragma pop_macro("__IMMINTRIN_H")
#else
#include <immintrin.h>
#endif

#endif
