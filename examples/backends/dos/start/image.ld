/* The program as one image at address 0, which the stub moves. It starts with the `image` of mailbox.inc. */
ENTRY(dos_start)
SECTIONS {
  . = 0;
  .text : {
    LONG(dos_start - .text_start) LONG(ADDR(.rel.dyn) - .text_start)
    LONG(ADDR(.rel.dyn) + SIZEOF(.rel.dyn) - .text_start) LONG(memory_end - .text_start)
    *(.text .text.*)
  }
  .text_start = ADDR(.text);
  .rodata : { *(.rodata .rodata.*) }
  .init_array : ALIGN(4) {
    constructors_begin = .;
    KEEP(*(SORT(.init_array.*) .init_array))
    constructors_end = .;
  }
  .data : { *(.data .data.* .got .got.plt) }
  .rel.dyn : ALIGN(4) { *(.rel.*) }
  .bss : { *(.bss .bss.* COMMON) memory_end = .; }
  /DISCARD/ : { *(.eh_frame .note.* .comment .interp .dynamic .dynsym .dynstr .hash .gnu.hash) }
}
