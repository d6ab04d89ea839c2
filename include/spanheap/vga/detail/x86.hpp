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

/// A block of cells for each low bit of the count, and then blocks of 16. `advance` follows each block.
#define SPANHEAP_UNROLLED(count, one, pair, advance) \
    "shr " count "\n jnc 1f\n .set .Lcell, 0\n" one ".set .Lcell, 1\n" advance "1:\n" \
    "shr " count "\n jnc 1f\n" SPANHEAP_BLOCK(1, pair) advance "1:\n" \
    "shr " count "\n jnc 1f\n" SPANHEAP_BLOCK(2, pair) advance "1:\n" \
    "shr " count "\n jnc 1f\n" SPANHEAP_BLOCK(4, pair) advance "test " count ", " count "\n 1: jz 2f\n" \
    "1:\n" SPANHEAP_BLOCK(8, pair) advance "dec " count "\n jnz 1b\n 2:\n"

#define SPANHEAP_LIGHT_AND_STORE(colour, cell) \
    "mov (%[light],%[" colour "]), %b[" colour "]\n" \
    "mov %b[" colour "], (.Lcell + " cell ") * %c[stride](%[at])\n"
#define SPANHEAP_ADVANCE "add $.Lcell * %c[stride], %[at]\n"

/// Two registers take turns at holding the coordinate, which saves a copy.
#define SPANHEAP_SCALED(now, next, cell) \
    "lea (%[" now "]," SPANHEAP_STEP "), %k[" next "]\n" \
    "shr %%cl, %k[" now "]\n" \
    "mov (%[texels],%[" now "]), %b[" now "]\n" SPANHEAP_LIGHT_AND_STORE(now, cell)

#define SPANHEAP_UNSCALED(cell) \
    "mov .Lcell + " cell "(%[texels]), %b[a]\n" SPANHEAP_LIGHT_AND_STORE("a", cell)

#define SPANHEAP_PACKED(cell) \
    "movzwl %w[a], %k[d]\n" \
    "shr $10, %k[d]\n" \
    "shld $6, %k[a], %k[d]\n" \
    "add " SPANHEAP_STEP ", %[a]\n" \
    "movzbl (%[texels],%[d]), %k[d]\n" SPANHEAP_LIGHT_AND_STORE("d", cell)
// clang-format on

namespace spanheap::vga::detail::x86 {

// Each stores `count` bytes, `Stride` apart. The other arguments are those of the sources in loops.hpp.

/// `count` is below 256.
template <address Stride>
SPANHEAP_INLINE void scaled(address at, unsigned count, const std::uint8_t* texels, const std::uint8_t* light,
                            address v, address step, unsigned shift) {
    unsigned both = count << 8 | shift;
    __asm__ volatile(SPANHEAP_WITH_STEP(SPANHEAP_UNROLLED(
        "%%ch", SPANHEAP_SCALED("a", "d", "0") "mov %[d], %[a]\n",
        SPANHEAP_SCALED("a", "d", "0") SPANHEAP_SCALED("d", "a", "1"), SPANHEAP_ADVANCE))
                     : [at] "+D"(at), [a] "+a"(v), [d] "+d"(step), "+c"(both)
                     : [texels] "S"(texels), [light] "b"(light), [stride] "n"(Stride)
                     : SPANHEAP_CLOBBERS);
}

template <address Stride>
SPANHEAP_INLINE void unscaled(address at, unsigned count, const std::uint8_t* texels,
                              const std::uint8_t* light) {
    address colour = 0;
    __asm__ volatile(SPANHEAP_UNROLLED("%%ecx", SPANHEAP_UNSCALED("0"),
                                       SPANHEAP_UNSCALED("0") SPANHEAP_UNSCALED("1"),
                                       SPANHEAP_ADVANCE "add $.Lcell, %[texels]\n")
                     : [at] "+D"(at), [a] "+a"(colour), [texels] "+S"(texels), "+c"(count)
                     : [light] "b"(light), [stride] "n"(Stride)
                     : "cc", "memory");
}

template <address Stride>
SPANHEAP_INLINE void packed(address at, unsigned count, const std::uint8_t* texels, const std::uint8_t* light,
                            address both, address step) {
    __asm__ volatile(SPANHEAP_WITH_STEP(SPANHEAP_UNROLLED(
        "%%ecx", SPANHEAP_PACKED("0"), SPANHEAP_PACKED("0") SPANHEAP_PACKED("1"), SPANHEAP_ADVANCE))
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
#undef SPANHEAP_ADVANCE
#undef SPANHEAP_SCALED
#undef SPANHEAP_UNSCALED
#undef SPANHEAP_PACKED

#endif
