// The unrolled loops in assembly, for memory that plain stores reach. With seven registers, a compiler spills
// and spends two or three more instructions on each cell.
#pragma once

#include <spanheap/vga/bus.hpp>
#include <spanheap/vga/detail/sources.hpp>

#include <cstdint>

#if SPANHEAP_X86_BUS

// clang-format off

/// Repeats the code for each cell of a block. `.Lleft` counts that cell and those after it.
#define SPANHEAP_EACH(code) \
    ".irpc i, 9876543210\n .irpc j, 76543210\n .set .Lleft, \\i * 8 + \\j + 1\n" code ".endr\n .endr\n"
#define SPANHEAP_OWN(label) ".L" label "%=_\\i\\j"
#define SPANHEAP_IF_ODD(odd, even) ".if .Lleft & 1\n" odd ".else\n" even ".endif\n"

#ifdef __i386__
#define SPANHEAP_JUMP(skipped) "jmp *.Ltable%= + 4 * " skipped "(,%[entry],4)\n"
#define SPANHEAP_ENTRY(label) ".long " label "\n"
#define SPANHEAP_CLOBBERS "cc", "memory"
#else
#define SPANHEAP_JUMP(skipped) \
    "lea .Ltable%=(%%rip), %%r8\n movslq 4 * " skipped "(%%r8,%[entry],4), %%r9\n" \
    "add %%r8, %%r9\n notrack jmp *%%r9\n"
#define SPANHEAP_ENTRY(label) ".long " label " - .Ltable%=\n"
#define SPANHEAP_CLOBBERS "cc", "memory", "r8", "r9"
#endif

/// Jumps into a block of cells. An odd count enters at `odd_entry`, which `stubs` may define.
#define SPANHEAP_BLOCK(odd_entry, stubs, cell) \
    SPANHEAP_JUMP("0") \
    SPANHEAP_EACH(SPANHEAP_IF_ODD(SPANHEAP_ENTRY(odd_entry), SPANHEAP_ENTRY(SPANHEAP_OWN("cell")))) \
    ".Ltable%=:\n" SPANHEAP_ENTRY(".Lend%=") \
    stubs \
    SPANHEAP_EACH(SPANHEAP_OWN("cell") ":\n" cell) \
    ".Lend%=:\n"
#define SPANHEAP_PLAIN_BLOCK(cell) SPANHEAP_BLOCK(SPANHEAP_OWN("cell"), "", cell)

#define SPANHEAP_LIGHT(texel) "mov (%[light],%[" texel "]), %b[" texel "]\n"
#define SPANHEAP_STORE(colour) "mov %b[" colour "], -.Lleft * %c[stride](%[end])\n"
#define SPANHEAP_DRAW_ROW(row) \
    "mov (%[texels],%[" row "]), %b[" row "]\n" SPANHEAP_LIGHT(row) SPANHEAP_STORE(row)

#define SPANHEAP_SCALED(now, next) \
    "lea (%[" now "],%[step]), %k[" next "]\n" \
    "shr %[shift], %k[" now "]\n" SPANHEAP_DRAW_ROW(now)

#define SPANHEAP_PACKED(colour) \
    "movzwl %w[both], %k[texel]\n" \
    "shr $10, %k[texel]\n" \
    "shld $6, %[both], %k[texel]\n" \
    "add %[step], %[both]\n" \
    "movzbl (%[texels],%[texel]), %k[texel]\n" \
    "mov (%[light],%[texel]), " colour "\n"

namespace spanheap::inline SPANHEAP_ABI::vga::detail::x86 {

/// A row of a planar page. A block takes between one and two KB of code.
inline constexpr std::intptr_t block_cells = 80;

// Each `run_block` stores the `-entry` bytes before `end`, which are `Stride` apart, and advances its source.
// It leaves one register to the loop around it.

/// Two registers take turns at holding the coordinate, which saves a copy.
template <address Stride, unsigned Bits>
SPANHEAP_INLINE void run_block(address end, std::intptr_t entry, scaled_texels<constant_shift<Bits>>& from) {
    address v = from.v.start;
    __asm__ volatile(
        SPANHEAP_BLOCK(
            SPANHEAP_OWN("odd"),
            SPANHEAP_EACH(SPANHEAP_IF_ODD(
                SPANHEAP_OWN("odd") ":\n mov %[v], %[entry]\n jmp " SPANHEAP_OWN("cell") "\n", "")),
            SPANHEAP_IF_ODD(SPANHEAP_SCALED("entry", "v"), SPANHEAP_SCALED("v", "entry")))
        : [v] "+&a"(v), [entry] "+&d"(entry)
        : [end] "D"(end), [texels] "S"(from.texels), [light] "b"(from.light), [step] "c"(address{from.v.step}),
          [stride] "n"(Stride), [shift] "n"(Bits)
        : SPANHEAP_CLOBBERS);
    from.v.start = static_cast<std::uint32_t>(v);
}

template <address Stride>
SPANHEAP_INLINE void run_block(address end, std::intptr_t entry, scaled_texels<unsigned>& from) {
    __asm__ volatile(
        SPANHEAP_PLAIN_BLOCK(
            "mov %[v], %k[entry]\n"
            "shr %%cl, %k[entry]\n"
            "add %[step], %[v]\n" SPANHEAP_DRAW_ROW("entry"))
        : [v] "+&a"(from.v.start), [entry] "+&d"(entry)
        : [end] "D"(end), [texels] "S"(from.texels), [light] "b"(from.light), [step] "rm"(from.v.step),
          "c"(from.shift), [stride] "n"(Stride)
        : SPANHEAP_CLOBBERS);
}

template <address Stride>
SPANHEAP_INLINE void run_block(address end, std::intptr_t entry, unscaled_texels& from) {
    address texel = 0;
    from.texels -= entry;
    __asm__ volatile(
        SPANHEAP_PLAIN_BLOCK(
            "mov -.Lleft(%[texels]), %b[texel]\n" SPANHEAP_LIGHT("texel") SPANHEAP_STORE("texel"))
        : [texel] "+&a"(texel)
        : [entry] "d"(entry), [end] "D"(end), [texels] "S"(from.texels), [light] "b"(from.light),
          [stride] "n"(Stride)
        : SPANHEAP_CLOBBERS);
}

template <address Stride>
SPANHEAP_INLINE void run_block(address end, std::intptr_t entry, magnified_texels& from) {
    __asm__ volatile(
        SPANHEAP_PLAIN_BLOCK(
            "add %[step], %[fraction]\n"
            "jnc 1f\n"
            "lodsb\n" SPANHEAP_LIGHT("colour")
            "1:\n" SPANHEAP_STORE("colour"))
        : [colour] "+&a"(from.colour), [fraction] "+&c"(from.fraction.start), "+&S"(from.next)
        : [entry] "d"(entry), [end] "D"(end), [light] "b"(from.light), [step] "rm"(from.fraction.step),
          [stride] "n"(Stride)
        : SPANHEAP_CLOBBERS);
}

/// Neighbours share a store.
template <address Stride>
    requires(Stride == 1)
SPANHEAP_INLINE void run_block(address end, std::intptr_t entry, packed_texels& from) {
    address texel = 0;
    auto [both, step] = from.both;
    __asm__ volatile(
        SPANHEAP_BLOCK(
            ".Lodd%=",
            ".Lodd%=:\n" SPANHEAP_PACKED("%b[texel]") "mov %b[texel], (%[end],%[entry])\n" SPANHEAP_JUMP("1"),
            SPANHEAP_IF_ODD(SPANHEAP_PACKED("%%ch") "mov %%cx, -.Lleft - 1(%[end])\n", SPANHEAP_PACKED("%%cl")))
        : [both] "+&a"(both), [entry] "+&c"(entry), [texel] "=&d"(texel)
        : [end] "D"(end), [texels] "S"(from.texels), [light] "b"(from.light), [step] "rm"(step)
        : SPANHEAP_CLOBBERS);
    from.both.start = both;
}

// clang-format on

/// The same for a run of up to `Most` cells. The first block takes the remainder.
template <address Stride, int Most>
SPANHEAP_INLINE void run_blocks(address end, std::intptr_t entry, auto& from) {
    address block_end = end;
    while (Most > block_cells && entry < -block_cells) [[unlikely]] {
        entry += block_cells;
        block_end -= block_cells * Stride;
    }
    for (;; entry = -block_cells, block_end += block_cells * Stride) {
        run_block<Stride>(block_end, entry, from);
        if (block_end == end) [[likely]] {
            return;
        }
    }
}

} // namespace spanheap::vga::detail::x86

#undef SPANHEAP_EACH
#undef SPANHEAP_OWN
#undef SPANHEAP_IF_ODD
#undef SPANHEAP_JUMP
#undef SPANHEAP_ENTRY
#undef SPANHEAP_CLOBBERS
#undef SPANHEAP_BLOCK
#undef SPANHEAP_PLAIN_BLOCK
#undef SPANHEAP_LIGHT
#undef SPANHEAP_STORE
#undef SPANHEAP_DRAW_ROW
#undef SPANHEAP_SCALED
#undef SPANHEAP_PACKED

#endif
