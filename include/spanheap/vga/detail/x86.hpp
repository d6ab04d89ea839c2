// The unrolled loops in assembly, for memory that plain stores reach. With seven registers, a compiler spills
// and spends two or three more instructions on each cell.
#pragma once

#include <spanheap/vga/bus.hpp>

#include <cstdint>

#if SPANHEAP_X86_BUS

// Each loop takes its step in EDX, and moves it to a register that a compiler may not be able to offer.
#ifdef __i386__
#define SPANHEAP_STEP "%%ebp"
#define SPANHEAP_WITH_STEP(code) "push %%ebp\n mov %%edx, %%ebp\n" code "pop %%ebp"
#define SPANHEAP_CLOBBERS "cc", "memory"
#else
#define SPANHEAP_STEP "%%r8"
#define SPANHEAP_WITH_STEP(code) "mov %%rdx, %%r8\n" code
#define SPANHEAP_CLOBBERS "cc", "memory", "r8"
#endif

// clang-format off
#define SPANHEAP_BLOCK(pairs, pair) \
    ".set .Lcell, 0\n .rept " #pairs "\n" pair ".set .Lcell, .Lcell + 2\n .endr\n"

/// A block of cells for each low bit of the count, which is the upper half of ECX, and then blocks of 16.
/// `advance` follows each block.
#define SPANHEAP_UNROLLED(one, pair, advance) \
    "test $1 << 16, %%ecx\n jz 1f\n .set .Lcell, 0\n" one ".set .Lcell, 1\n" advance "1:\n" \
    "test $2 << 16, %%ecx\n jz 1f\n" SPANHEAP_BLOCK(1, pair) advance "1:\n" \
    "test $4 << 16, %%ecx\n jz 1f\n" SPANHEAP_BLOCK(2, pair) advance "1:\n" \
    "test $8 << 16, %%ecx\n jz 1f\n" SPANHEAP_BLOCK(4, pair) advance "1:\n" \
    "sub $16 << 16, %%ecx\n jb 2f\n" \
    "1:\n" SPANHEAP_BLOCK(8, pair) advance "sub $16 << 16, %%ecx\n jae 1b\n 2:\n"

#define SPANHEAP_STORE(colour, cell) "mov " colour ", (.Lcell + " cell ") * %c[stride](%[at])\n"
#define SPANHEAP_LIGHT_AND_STORE(colour, cell) \
    "mov (%[light],%[" colour "]), %b[" colour "]\n" SPANHEAP_STORE("%b[" colour "]", cell)
#define SPANHEAP_ADVANCE "add $.Lcell * %c[stride], %[at]\n"

/// Two registers take turns at holding the coordinate, which saves a copy.
#define SPANHEAP_SCALED(now, next, cell) \
    "lea (%[" now "]," SPANHEAP_STEP "), %k[" next "]\n" \
    "shr %%cl, %k[" now "]\n" \
    "mov (%[texels],%[" now "]), %b[" now "]\n" SPANHEAP_LIGHT_AND_STORE(now, cell)

#define SPANHEAP_UNSCALED(cell) \
    "mov .Lcell + " cell "(%[texels]), %b[a]\n" SPANHEAP_LIGHT_AND_STORE("a", cell)

#define SPANHEAP_PACKED(colour) \
    "movzwl %w[a], %k[d]\n" \
    "shr $10, %k[d]\n" \
    "shld $6, %k[a], %k[d]\n" \
    "add " SPANHEAP_STEP ", %[a]\n" \
    "movzbl (%[texels],%[d]), %k[d]\n" \
    "mov (%[light],%[d]), " colour "\n"
// clang-format on

namespace spanheap::inline SPANHEAP_ABI::vga::detail::x86 {

// Each stores `count` bytes, `Stride` apart. The other arguments are those of the sources in loops.hpp.

template <address Stride, int Bits>
SPANHEAP_INLINE void scaled(address at, unsigned count, const std::uint8_t* texels, const std::uint8_t* light,
                            address v, address step, unsigned lift) {
    unsigned both = count << 16 | lift;
    __asm__ volatile("shl %%cl, %k[a]\n shl %%cl, %k[d]\n add %[bits], %%cl\n" SPANHEAP_WITH_STEP(
                         SPANHEAP_UNROLLED(SPANHEAP_SCALED("a", "d", "0") "mov %[d], %[a]\n",
                                           SPANHEAP_SCALED("a", "d", "0") SPANHEAP_SCALED("d", "a", "1"),
                                           SPANHEAP_ADVANCE))
                     : [at] "+D"(at), [a] "+a"(v), [d] "+d"(step), "+c"(both)
                     : [texels] "S"(texels), [light] "b"(light), [stride] "n"(Stride), [bits] "n"(Bits)
                     : SPANHEAP_CLOBBERS);
}

template <address Stride>
SPANHEAP_INLINE void unscaled(address at, unsigned count, const std::uint8_t* texels,
                              const std::uint8_t* light) {
    address colour = 0;
    count <<= 16;
    __asm__ volatile(SPANHEAP_UNROLLED(SPANHEAP_UNSCALED("0"), SPANHEAP_UNSCALED("0") SPANHEAP_UNSCALED("1"),
                                       SPANHEAP_ADVANCE "add $.Lcell, %[texels]\n")
                     : [at] "+D"(at), [a] "+a"(colour), [texels] "+S"(texels), "+c"(count)
                     : [light] "b"(light), [stride] "n"(Stride)
                     : "cc", "memory");
}

/// Neighbours share a store.
template <address Stride>
    requires(Stride == 1)
SPANHEAP_INLINE void packed(address at, unsigned count, const std::uint8_t* texels, const std::uint8_t* light,
                            address both, address step) {
    count <<= 16;
    __asm__ volatile(SPANHEAP_WITH_STEP(SPANHEAP_UNROLLED(
        SPANHEAP_PACKED("%%cl") SPANHEAP_STORE("%%cl", "0"),
        SPANHEAP_PACKED("%%cl") SPANHEAP_PACKED("%%ch") SPANHEAP_STORE("%%cx", "0"), SPANHEAP_ADVANCE))
                     : [at] "+D"(at), [a] "+a"(both), [d] "+d"(step), "+c"(count)
                     : [texels] "S"(texels), [light] "b"(light), [stride] "n"(Stride)
                     : SPANHEAP_CLOBBERS);
}

} // namespace spanheap::vga::detail::x86

#undef SPANHEAP_STEP
#undef SPANHEAP_WITH_STEP
#undef SPANHEAP_CLOBBERS
#undef SPANHEAP_BLOCK
#undef SPANHEAP_UNROLLED
#undef SPANHEAP_LIGHT_AND_STORE
#undef SPANHEAP_STORE
#undef SPANHEAP_ADVANCE
#undef SPANHEAP_SCALED
#undef SPANHEAP_UNSCALED
#undef SPANHEAP_PACKED

#endif
