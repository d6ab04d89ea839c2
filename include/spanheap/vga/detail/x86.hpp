// The unrolled loops in assembly, for a 386 whose plain stores reach the pixels. With seven registers, a
// compiler spends two or three more instructions on each cell, and twice as many between strokes.
#pragma once

#include <spanheap/vga/bus.hpp>
#include <spanheap/vga/detail/prepared_span.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

/// 1 where there is assembly. It takes a `std::span` for a pointer and then a size, as libstdc++ has it.
#if defined(__i386__) && defined(__GLIBCXX__) && !defined(__clang__) && !defined(__PIC__)
#define SPANHEAP_VGA_ASSEMBLY 1
#else
#define SPANHEAP_VGA_ASSEMBLY 0
#endif

namespace spanheap::inline SPANHEAP_ABI::vga::detail {

/// With more rows, the distance that a column covers could overflow.
inline constexpr int tallest_unrolled_page = 512;

} // namespace spanheap::vga::detail

#if SPANHEAP_VGA_ASSEMBLY

// clang-format off

// A block is the code for 80 cells, which is a row of a planar page: 1 to 2 KB. It draws the cells before EDI.
// A run enters it part-way, by a table whose index is minus the count of cells.
//
//   each NAME, ACTION  calls `ACTION left, label` for each cell of a block; `left` counts down from 80 to 1.
//   table NAME         lists those labels, up to .L_NAME.
//   long_run NAME, INDEX, STRIDE, FIRST, FOLLOWER
//                      draws over 80 cells: the remainder, and then whole blocks from FIRST on. FOLLOWER is a
//                      register that points past the block's texels, if there is one.
//
// EBP, which a compiler may not be able to offer, walks the strokes. The stack holds where they end, the
// value that came in EDX, the end of a long run, a step, and room for 256 texels.
#define SPANHEAP_ASSEMBLY(code) \
    ".intel_syntax noprefix\n" \
    ".macro each name, action\n" \
    "    .irpc i, 9876543210\n" \
    "        .irpc j, 76543210\n" \
    "            \\action (\\i*8+\\j+1), .L%=_\\name\\()_\\i\\j\n" \
    "        .endr\n" \
    "    .endr\n" \
    ".endm\n" \
    ".macro pointer left, label\n" \
    "    .long \\label\n" \
    ".endm\n" \
    ".macro table name\n" \
    "    each \\name, pointer\n" \
    "    .L%=_\\name:\n" \
    ".endm\n" \
    ".macro long_run name, index, stride, first, follower\n" \
    "    mov [esp + 8], edi\n" \
    "8:  sub edi, 80 * \\stride\n" \
    "    .ifnb \\follower\n" \
    "        sub \\follower, 80\n" \
    "    .endif\n" \
    "    add \\index, 80\n" \
    "    cmp \\index, -80\n" \
    "    jl 8b\n" \
    "    call [.L%=_\\name + 4 * \\index]\n" \
    "9:  add edi, 80 * \\stride\n" \
    "    .ifnb \\follower\n" \
    "        add \\follower, 80\n" \
    "    .endif\n" \
    "    call \\first\n" \
    "    cmp edi, [esp + 8]\n" \
    "    jne 9b\n" \
    ".endm\n" \
    ".macro next_stroke\n" \
    "    add ebp, %c[size]\n" \
    "    cmp ebp, [esp]\n" \
    "    jne .L%=_stroke\n" \
    "    jmp .L%=_done\n" \
    ".endm\n" \
    "    push ebp\n" \
    "    sub esp, 256 + 8\n" \
    "    push edx\n" \
    "    push ecx\n" \
    "    mov ebp, eax\n" \
    ".L%=_stroke:\n" \
    code \
    ".L%=_done:\n" \
    "    mov eax, ebp\n" \
    "    add esp, 256 + 16\n" \
    "    pop ebp\n" \
    ".irp name, each, pointer, table, long_run, next_stroke\n" \
    "    .purgem \\name\n" \
    ".endr\n" \
    ".att_syntax\n"

namespace spanheap::inline SPANHEAP_ABI::vga::detail::x86 {

/// Draws one or more strokes, or pointers to them, up to the first that is unusual: one that passes an end of
/// its texels, unless they repeat after 128 rows. Returns that one, or `last`.
/// Cell (x, y) is at `(base + x + y * Across) / Groups`, and `Across` is 5 times a power of two.
template <unsigned Across, unsigned Groups, class Stroke, int Bits, class Item>
SPANHEAP_NOINLINE const Item* columns(const Item* first, const Item* last, address base) {
    __asm__ volatile(SPANHEAP_ASSEMBLY(R"(
        # EAX is the coordinate, ECX the step, EDX minus the count, ESI the texels and EBX the light.
        .if %c[pointers]
            mov ebx, [ebp]
            .set .L%=_own, ebx
        .else
            .set .L%=_own, ebp
        .endif
        mov edx, [.L%=_own + %c[top]]
        mov edi, [.L%=_own + %c[bottom]]
        sub edx, edi
        jge .L%=_skip
        lea edi, [edi + 4 * edi]
        shl edi, %c[row_bits]
        add edi, [.L%=_own + %c[x]]
        add edi, [esp + 4]
        .if %c[group_bits]
            shr edi, %c[group_bits]
        .endif
        mov eax, [.L%=_own + %c[v]]
        mov ecx, [.L%=_own + %c[step]]

        .macro load
            mov esi, [.L%=_own + %c[texels]]
            mov ebx, [.L%=_own + %c[light]]
        .endm
        # Leaves in ESI the coordinate of the last cell.
        .macro find_last
            mov esi, edx
            not esi
            imul esi, ecx
            add esi, eax
        .endm
        .macro draw name, follower
            cmp edx, -80
            jl 1f
            call [.L%=_\name + 4 * edx]
            next_stroke
        1:  long_run \name, edx, %c[stride], .L%=_\name\()_block, \follower
            next_stroke
            table \name
        .endm
        .macro light_and_store left, texel, colour
            mov \colour, [ebx + \texel]
            mov [edi - \left * %c[stride]], \colour
        .endm

        # EAX and EDX take turns at holding the coordinate, which saves a copy.
        .macro odd_entry left, label
            .if \left & 1
            \label: mov edx, eax
                    jmp \label\()_odd
            .endif
        .endm
        .macro scaled_cell left, label
            .if \left & 1
            \label\()_odd:
                lea eax, [edx + ecx]
                shr edx, .Lplaces
                mov dl, [esi + edx]
                light_and_store \left, edx, dl
            .else
            \label:
                lea edx, [eax + ecx]
                shr eax, .Lplaces
                mov al, [esi + eax]
                light_and_store \left, eax, al
            .endif
        .endm
        .macro scaled name, places
            .set .Lplaces, \places
            draw \name
            each \name, odd_entry
        .L%=_\name\()_block:
            each \name, scaled_cell
            ret
        .endm

        .if %c[repeats]
            # Nearly all of Doom's walls repeat after 128 rows. In the top seven bits, the row wraps by itself.
            cmp dword ptr [.L%=_own + %c[texels] + 4], 128
            jne .L%=_bounded
            cmp ecx, 1 << %c[bits]
            jbe .L%=_near
        .L%=_wrap:
            shl eax, 25 - %c[bits]
            shl ecx, 25 - %c[bits]
            load
            scaled wrapping, 25

        .L%=_near:
            and eax, (128 << %c[bits]) - 1
            find_last
            jc .L%=_wrap
            cmp esi, 128 << %c[bits]
            jb .L%=_inside
            # A long run that wraps once is worth a copy of its texels that does not wrap.
            cmp edx, -48
            jg .L%=_wrap
            shr esi, %c[bits] + 2
            cmp esi, 64
            jae .L%=_wrap
            push edi
            push ecx
            push esi
            mov edi, eax
            shr edi, %c[bits] + 2
            mov ecx, 32
            sub ecx, edi
            mov esi, [.L%=_own + %c[texels]]
            lea esi, [esi + 4 * edi]
            lea edi, [esp + 12 + 16 + 4 * edi]
            rep movsd
            add esi, -128
            pop ecx
            sub ecx, 31
            rep movsd
            pop ecx
            pop edi
            lea esi, [esp + 16]
            jmp .L%=_choose
        .endif

    .L%=_bounded:
        cmp ecx, %c[longest_step]
        ja .L%=_done
        find_last
        jc .L%=_done
        shr esi, %c[bits]
        cmp esi, [.L%=_own + %c[texels] + 4]
        jae .L%=_done
        cmp esi, 256
        jae .L%=_done
    .L%=_inside:
        mov esi, [.L%=_own + %c[texels]]
    .L%=_choose:
        mov ebx, [.L%=_own + %c[light]]
        cmp ecx, 1 << %c[bits]
        jb .L%=_magnify
        je .L%=_copy
        scaled shrunk, %c[bits]

        # The weapon in hand, and the sky.
        .macro unscaled_cell left, label
        \label:
            mov al, [esi - \left]
            light_and_store \left, eax, al
        .endm
    .L%=_copy:
        shr eax, %c[bits]
        add esi, eax
        sub esi, edx
        draw unscaled, esi
    .L%=_unscaled_block:
        each unscaled, unscaled_cell
        ret

        # A texel is fetched and lit once, when the fraction in ECX carries.
        .macro magnified_cell left, label
            add ecx, [esp + 4 + 12]
            jnc \label
            lodsb
            mov al, [ebx + eax]
        \label:
            mov [edi - \left * %c[stride]], al
        .endm
    .L%=_magnify:
        shl ecx, 32 - %c[bits]
        mov [esp + 12], ecx
        mov ecx, eax
        shl ecx, 32 - %c[bits]
        shr eax, %c[bits]
        add esi, eax
        lodsb
        mov al, [ebx + eax]
        draw magnified
    .L%=_magnified_block:
        each magnified, magnified_cell
        ret

    .L%=_skip:
        next_stroke
        .irp name, load, find_last, draw, light_and_store, odd_entry, scaled_cell, scaled, unscaled_cell, magnified_cell
            .purgem \name
        .endr
        )")
        : "+a"(first), "+c"(last), "+d"(base)
        : [size] "n"(sizeof(Item)), [pointers] "n"(int{std::is_pointer_v<Item>}),
          [repeats] "n"(int{std::same_as<decltype(Stroke::sample), repeat>}), [bits] "n"(Bits),
          [longest_step] "n"(UINT32_MAX / tallest_unrolled_page), [stride] "n"(Across / Groups),
          [row_bits] "n"(__builtin_ctz(Across)), [group_bits] "n"(__builtin_ctz(Groups)),
          [x] "n"(offsetof(Stroke, shape.x)), [top] "n"(offsetof(Stroke, shape.top)),
          [bottom] "n"(offsetof(Stroke, shape.bottom)), [v] "n"(offsetof(Stroke, shape.v)),
          [step] "n"(offsetof(Stroke, shape.step)), [texels] "n"(offsetof(Stroke, sample)),
          [light] "n"(offsetof(Stroke, shade))
        : "ebx", "esi", "edi", "cc", "memory");
    return first;
}

// EAX is the packed coordinate, ECX minus the count, ESI the texels and EBX the light. Neighbours share a
// store, so an odd cell is drawn first, alone.
#define SPANHEAP_FLAT_BLOCK(step, leave) \
    ".macro fetch colour\n" \
    "    movzx edx, ax\n" \
    "    shr edx, 10\n" \
    "    shld edx, eax, 6\n" \
    "    add eax, " step "\n" \
    "    movzx edx, byte ptr [esi + edx]\n" \
    "    mov \\colour, [ebx + edx]\n" \
    ".endm\n" \
    ".macro odd_entry left, label\n" \
    "    .if \\left & 1\n" \
    "        \\label:\n" \
    "    .endif\n" \
    ".endm\n" \
    ".macro cell left, label\n" \
    "    .if \\left & 1\n" \
    "        fetch ch\n" \
    "        mov [edi - \\left - 1], cx\n" \
    "    .else\n" \
    "        \\label: fetch cl\n" \
    "    .endif\n" \
    ".endm\n" \
    "    table flat\n" \
    "    .long .L%=_drawn\n" \
    "    each flat, odd_entry\n" \
    "    fetch dl\n" \
    "    mov [edi + ecx], dl\n" \
    "    jmp [.L%=_flat + 4 + 4 * ecx]\n" \
    ".L%=_block:\n" \
    "    each flat, cell\n" \
    ".L%=_drawn:\n" \
    leave \
    ".irp name, fetch, odd_entry, cell\n" \
    "    .purgem \\name\n" \
    ".endr\n"

/// Draws one or more spans whose cells are bytes. Cell (x, y) is at `base + x + y * Across`.
template <unsigned Across, int Bits, class Stroke>
SPANHEAP_NOINLINE void spans(const Stroke* first, const Stroke* last, address base) {
    __asm__ volatile(SPANHEAP_ASSEMBLY(R"(
        mov ecx, [ebp + %c[left]]
        mov edi, [ebp + %c[right]]
        sub ecx, edi
        jge .L%=_skip
        mov eax, [ebp + %c[y]]
        lea eax, [eax + 4 * eax]
        shl eax, %c[row_bits]
        add edi, eax
        add edi, [esp + 4]
        .macro pack whole, half, u, v
            mov \whole, [ebp + \u]
            .if %c[lift]
                shl \whole, %c[lift]
                mov esi, [ebp + \v]
                shr esi, 16 - %c[lift]
                mov \half, si
            .else
                mov \half, [ebp + \v + 2]
            .endif
        .endm
        pack eax, ax, %c[u], %c[v]
        pack edx, dx, %c[du], %c[dv]
        .purgem pack
        mov [esp + 12], edx
        mov esi, [ebp + %c[texels]]
        mov ebx, [ebp + %c[light]]
        .if %c[calls]
            cmp ecx, -80
            jl 1f
            call [.L%=_flat + 4 * ecx]
            next_stroke
        1:  long_run flat, ecx, 1, .L%=_block
            next_stroke
        .else
            jmp [.L%=_flat + 4 * ecx]
        .endif
        )" SPANHEAP_FLAT_BLOCK("[esp + 4 * %c[calls] + 12]", ".if %c[calls]\n ret\n .endif\n") R"(
    .L%=_skip:
        next_stroke
        )")
        : "+a"(first), "+c"(last), "+d"(base)
        : [size] "n"(sizeof(Stroke)), [lift] "n"(flat_fraction_bits - Bits), [calls] "n"(int{Across > 80}),
          [row_bits] "n"(__builtin_ctz(Across)), [y] "n"(offsetof(Stroke, shape.y)),
          [left] "n"(offsetof(Stroke, shape.left)), [right] "n"(offsetof(Stroke, shape.right)),
          [u] "n"(offsetof(Stroke, shape.u)), [v] "n"(offsetof(Stroke, shape.v)),
          [du] "n"(offsetof(Stroke, shape.du)), [dv] "n"(offsetof(Stroke, shape.dv)),
          [texels] "n"(offsetof(Stroke, sample)), [light] "n"(offsetof(Stroke, shade))
        : "ebx", "esi", "edi", "cc", "memory");
}

/// Draws one group's share of one or more spans.
template <unsigned Groups>
SPANHEAP_NOINLINE void shares(const prepared_span<Groups>* first, const prepared_span<Groups>* last, unsigned group) {
    using item = prepared_span<Groups>;
    __asm__ volatile(SPANHEAP_ASSEMBLY(R"(
        mov edx, [esp + 4]
        movsx ecx, byte ptr [ebp + %c[minus_counts] + edx]
        movzx edi, byte ptr [ebp + %c[ends] + edx]
        add edi, [ebp + %c[row]]
        mov eax, [ebp + %c[starts] + 4 * edx]
        mov esi, [ebp + %c[texels]]
        mov ebx, [ebp + %c[light]]
        jmp [.L%=_flat + 4 * ecx]
        )" SPANHEAP_FLAT_BLOCK("[ebp + %c[step]]", "next_stroke\n"))
        : "+a"(first), "+c"(last), "+d"(group)
        : [size] "n"(sizeof(item)), [row] "n"(offsetof(item, row)), [texels] "n"(offsetof(item, texels)),
          [light] "n"(offsetof(item, light)), [step] "n"(offsetof(item, step)),
          [starts] "n"(offsetof(item, starts)), [ends] "n"(offsetof(item, ends)),
          [minus_counts] "n"(offsetof(item, minus_counts))
        : "ebx", "esi", "edi", "cc", "memory");
}

} // namespace spanheap::vga::detail::x86

// clang-format on

#undef SPANHEAP_ASSEMBLY
#undef SPANHEAP_FLAT_BLOCK

#endif
