// Vectors as lanes wider than a byte. Arithmetic on them is the compiler's own, so only what that cannot
// express is written for each instruction set. The operations are documented for AVX2.
#pragma once

#include <spanheap/simd/dispatch.hpp>

#include <cstdint>

#if SPANHEAP_X86_KERNELS

SPANHEAP_BEGIN_AVX2
namespace spanheap::inline SPANHEAP_ABI::simd::avx2 {

/// Each byte is the sum of the two, up to 255.
SPANHEAP_INLINE bytes add_saturated(bytes a, bytes b) {
    return {_mm256_adds_epu8(a.v, b.v)};
}

/// Alternates the words of the low halves of each 16-byte lane.
SPANHEAP_INLINE bytes interleave_low_words(bytes a, bytes b) {
    return {_mm256_unpacklo_epi32(a.v, b.v)};
}

SPANHEAP_INLINE bytes interleave_high_words(bytes a, bytes b) {
    return {_mm256_unpackhi_epi32(a.v, b.v)};
}

/// Each word of `index`, modulo the words in a vector, picks a word from all of `table`.
SPANHEAP_INLINE bytes shuffle_words(bytes table, bytes index) {
    return {_mm256_permutevar8x32_epi32(table.v, index.v)};
}

/// A word for each of the `width / 4` bytes at `from`.
SPANHEAP_INLINE bytes load_as_words(const std::uint8_t* from) {
    return {_mm256_cvtepu8_epi32(_mm_loadl_epi64(reinterpret_cast<const __m128i*>(from)))};
}

} // namespace spanheap::inline SPANHEAP_ABI::simd::avx2
SPANHEAP_END_TARGET

SPANHEAP_BEGIN_AVX512
namespace spanheap::inline SPANHEAP_ABI::simd::avx512 {

SPANHEAP_INLINE bytes add_saturated(bytes a, bytes b) {
    return {_mm512_adds_epu8(a.v, b.v)};
}

SPANHEAP_INLINE bytes interleave_low_words(bytes a, bytes b) {
    return {_mm512_maskz_unpacklo_epi32(all_words, a.v, b.v)};
}

SPANHEAP_INLINE bytes interleave_high_words(bytes a, bytes b) {
    return {_mm512_maskz_unpackhi_epi32(all_words, a.v, b.v)};
}

SPANHEAP_INLINE bytes shuffle_words(bytes table, bytes index) {
    return {_mm512_maskz_permutexvar_epi32(all_words, index.v, table.v)};
}

SPANHEAP_INLINE bytes load_as_words(const std::uint8_t* from) {
    return {_mm512_maskz_cvtepu8_epi32(all_words, load_16(from))};
}

} // namespace spanheap::inline SPANHEAP_ABI::simd::avx512
SPANHEAP_END_TARGET

#elif SPANHEAP_NEON_KERNELS

namespace spanheap::inline SPANHEAP_ABI::simd::neon {

SPANHEAP_INLINE bytes add_saturated(bytes a, bytes b) {
    return {vqaddq_u8(a.v, b.v)};
}

SPANHEAP_INLINE bytes interleave_low_words(bytes a, bytes b) {
    return {vreinterpretq_u8_u32(vzip1q_u32(vreinterpretq_u32_u8(a.v), vreinterpretq_u32_u8(b.v)))};
}

SPANHEAP_INLINE bytes interleave_high_words(bytes a, bytes b) {
    return {vreinterpretq_u8_u32(vzip2q_u32(vreinterpretq_u32_u8(a.v), vreinterpretq_u32_u8(b.v)))};
}

SPANHEAP_INLINE bytes shuffle_words(bytes table, bytes index) {
    const uint32x4_t word = vandq_u32(vreinterpretq_u32_u8(index.v), vdupq_n_u32(3));
    return shuffle(table, {vreinterpretq_u8_u32(vmlaq_n_u32(vdupq_n_u32(0x03020100), word, 0x04040404))});
}

SPANHEAP_INLINE bytes load_as_words(const std::uint8_t* from) {
    return {vreinterpretq_u8_u32(uint32x4_t{from[0], from[1], from[2], from[3]})};
}

} // namespace spanheap::inline SPANHEAP_ABI::simd::neon

#endif

#define SPANHEAP_KERNELS "spanheap/simd/lanes.inl"
#include <spanheap/simd/each_isa.inl>
