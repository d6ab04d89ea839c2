; Protected mode on our own, with memory from an XMS driver.

FLAT_CODE   equ 0x08
FLAT_DATA   equ 0x10
STUB_CODE   equ 0x18
STUB_DATA   equ 0x20
VECTORS     equ 0x78                    ; up to the last of the second interrupt controller
ENTRY_SIZE  equ 5

start_with_xms:
    smsw ax
    test al, 1
    fail_if nz, refuse, "this memory manager offers no DPMI: load a DPMI host, or start without EMM386"
    mov ax, 0x4300
    int 0x2f
    cmp al, 0x80
    fail_if ne, refuse, "there is no extended memory manager: load HIMEM.SYS or a DPMI host"
    mov ax, 0x4310
    int 0x2f
    mov [xms_driver], bx
    mov [xms_driver + 2], es

    mov ah, 0x08                        ; the largest block, in KB
    call far [xms_driver]
    cmp ax, MOST_MEMORY / 1024
    jb .sized
    mov ax, MOST_MEMORY / 1024
.sized:
    cmp ax, LEAST_MEMORY / 1024
    fail_if b, refuse, "too little memory: 5 MB of extended memory must be free"
    movzx edx, ax
    imul eax, edx, 1024
    mov [mailbox + mail.heap_end], eax
    mov ah, 0x09                        ; allocate
    call far [xms_driver]
    test ax, ax
    fail_if z, refuse, "the XMS driver refused its own free memory"
    mov [xms_block], dx
    mov ah, 0x0c                        ; lock
    call far [xms_driver]
    test ax, ax
    jz .unusable
    shl edx, 16
    mov dx, bx
    mov [mailbox + mail.heap_begin], edx
    add [mailbox + mail.heap_end], edx
    mov ah, 0x05                        ; enable address line 20
    call far [xms_driver]
    test ax, ax
.unusable:
    fail_if z, refuse_with_xms, "the XMS driver cannot make its memory addressable"

    call build_tables
    mov word [own_selector], STUB_DATA
    mov word [flat_code_selector], FLAT_CODE
    mov [real_return + 2], cs
    movzx esp, sp
    mov [protected_stack], esp
    mov word [protected_stack + 4], STUB_DATA
    mov bp, .protected
    jmp enter_protected_mode
.protected:
    sti
    jmp run_program

refuse_with_xms:
    mov ah, 9
    int 0x21
    mov byte [exit_status], 1
    jmp exit_with_xms.free

exit_with_xms:
    mov ah, 0x06                        ; give up address line 20
    call far [xms_driver]
.free:
    mov ah, 0x0d                        ; unlock
    mov dx, [xms_block]
    call far [xms_driver]
    mov ah, 0x0a                        ; free
    mov dx, [xms_block]
    call far [xms_driver]
    mov al, [exit_status]
    mov ah, 0x4c
    int 0x21

build_tables:
    mov eax, [own_address]
    or [gdt + STUB_CODE + 2], eax
    or [gdt + STUB_DATA + 2], eax
    add [gdt_register + 2], eax
    add [idt_register + 2], eax
    mov di, IDT
    mov ax, interrupt_entries
.gate:
    mov [di], ax
    mov word [di + 2], STUB_CODE
    mov dword [di + 4], 0x8e00          ; a 32-bit interrupt gate
    add ax, ENTRY_SIZE
    add di, 8
    cmp di, IDT + VECTORS * 8
    jb .gate
    ret

; Goes on at BP, on the stack that was left, with interrupts off.
enter_protected_mode:
    push 0                              ; also clears the nested task flag
    popf
    o32 lgdt [cs:gdt_register]
    o32 lidt [cs:idt_register]
    mov eax, cr0
    or al, 1
    mov cr0, eax
    jmp STUB_CODE:.arrived
.arrived:
    mov ax, STUB_DATA
    mov ds, ax
    mov ax, FLAT_DATA
    mov es, ax
    lss esp, [protected_stack]
    jmp bp

call_real_directly:
    pushfd
    cli
    mov [protected_stack], esp
    mov [protected_stack + 4], ss
    ; Real mode keeps the limits that the segments had.
    mov ax, STUB_DATA
    mov es, ax
    mov ss, ax
    mov esp, REAL_STACK
    mov eax, cr0
    and al, ~1
    mov cr0, eax
    jmp far [real_return]
.real:
    mov ax, cs
    mov ds, ax
    mov ss, ax
    o32 lidt [real_idt_register]
    push cs
    call si
    mov bp, .back
    jmp enter_protected_mode
.back:
    popfd
    ret

interrupt_entries:
%assign vector 0
%rep VECTORS
    push strict byte vector
    jmp strict near on_interrupt
%assign vector vector + 1
%endrep

on_interrupt:
    pushad
    push ds
    push es
    mov ds, [cs:own_selector]
.frame equ 4 + 32 + 2
    mov bl, [esp + .frame - 2]
    mov eax, [esp + .frame]
    cmp bl, 8
    jb report_fault
    ; Exceptions 10 to 14 have an error code, and share their vectors with devices.
    lea cx, [bx - 10]
    cmp cl, 4
    ja .device
    mov al, 0x0b                        ; read which devices are being served
    out 0x20, al
    in al, 0x20
    shr al, cl
    test al, 4
    mov al, 0x0a
    out 0x20, al
    mov eax, [esp + .frame + 4]
    jz report_fault
.device:
    mov [.number], bl
    mov si, .pass_down
    call call_real_directly
    pop es
    pop ds
    popad
    add esp, 2
    iretd
.pass_down:
    int 0
.number equ $ - 1
    retf

section .data
align 8, db 0
gdt:
    dq 0
    dq 0x00cf9a000000ffff
    dq 0x00cf92000000ffff
    dq 0x00009a000000ffff
    dq 0x000092000000ffff
gdt_register:
    dw $ - gdt - 1
    dd gdt
idt_register:
    dw VECTORS * 8 - 1
    dd IDT
real_idt_register:
    dw 0x3ff
    dd 0
real_return:        dw call_real_directly.real, 0
protected_stack:    dd 0, 0
xms_driver:         dd 0
xms_block:          dw 0
section .text
