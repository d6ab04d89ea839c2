// Included first, this sends the library down MSVC's paths and bans GNU extensions from them. It shows
// nothing about MSVC itself.
#pragma once

#ifdef __cplusplus
#include <bits/stdc++.h>
#else
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#endif

#undef __GNUC__
#undef __x86_64__
#define _MSC_VER 1940
#define _M_X64 100
#define __forceinline inline
#define __declspec(attribute)
#define _mm_pause() void()
#pragma GCC poison gnu asm __asm__ __attribute__ __int128 __restrict__ __typeof__
#pragma GCC poison __builtin_bit_cast __builtin_clz __builtin_clzll __builtin_constant_p __builtin_ctz
#pragma GCC poison __builtin_ctzll __builtin_expect __builtin_memcpy __builtin_prefetch __builtin_unreachable
