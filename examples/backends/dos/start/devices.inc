; The real-mode side: calls on the program's behalf, the timer and the keyboard. Their handlers exist only here,
; since protected mode passes each interrupt down.

TIMER_DIVISOR equ 8523                  ; 140 times a second

run_interrupt:
    push cs
    pop ds
    mov si, mailbox + mail.call
    mov es, [si + registers.es]
    push word [si + registers.ds]
    mov eax, [si + registers.eax]
    mov ebx, [si + registers.ebx]
    mov ecx, [si + registers.ecx]
    mov edx, [si + registers.edx]
    mov edi, [si + registers.edi]
    mov esi, [si + registers.esi]
    pop ds
    sti
    int 0
interrupt_number equ $ - 1
    push ds
    push cs
    pop ds
    pop word [mailbox + mail.call + registers.ds]
    pushf
    pop word [mailbox + mail.call + registers.flags]
    mov [mailbox + mail.call + registers.es], es
    mov [mailbox + mail.call + registers.eax], eax
    mov [mailbox + mail.call + registers.ebx], ebx
    mov [mailbox + mail.call + registers.ecx], ecx
    mov [mailbox + mail.call + registers.edx], edx
    mov [mailbox + mail.call + registers.edi], edi
    mov [mailbox + mail.call + registers.esi], esi
    retf

; Exchanges the timer's and keyboard's vectors with `other_vectors`, and sets the timer's divisor to CX.
swap_devices:
    cli
    push cs
    pop ds
    push 0
    pop es
    mov eax, [other_vectors]
    xchg eax, [es:8 * 4]
    mov [other_vectors], eax
    mov eax, [other_vectors + 4]
    xchg eax, [es:9 * 4]
    mov [other_vectors + 4], eax
    mov al, 0x36
    out 0x43, al
    mov al, cl
    out 0x40, al
    mov al, ch
    out 0x40, al
    not byte [holds_devices]
    sti
    ret

take_devices:
    mov [cs:other_vectors + 2], cs
    mov [cs:other_vectors + 6], cs
    mov cx, TIMER_DIVISOR
    call swap_devices
    ; DOS must not end the program behind our back. It puts these two vectors back itself.
    mov ax, 0x2523
    mov dx, on_break
    int 0x21
    mov ax, 0x2524
    mov dx, on_critical_error
    int 0x21
    retf

; Leaves the machine as it was found, and then prints `last_words`, if any.
restore:
    push cs
    pop ds
    cmp byte [holds_devices], 0
    je .video
    xor cx, cx
    call swap_devices
.video:
    cmp byte [mailbox + mail.video_changed], 0
    je .words
    movzx ax, byte [old_video_mode]
    int 0x10
.words:
    mov dx, [last_words]
    test dx, dx
    jz .done
    mov ah, 9
    int 0x21
.done:
    retf

on_timer:
    inc dword [cs:mailbox + mail.ticks]
    ; The BIOS gets the share of the ticks that keeps its clock right.
    add word [cs:timer_rest], TIMER_DIVISOR
    jnc end_interrupt
    jmp far [cs:other_vectors]

on_key:
    push ax
    push bx
    in al, 0x60
    movzx bx, byte [cs:mailbox + mail.keys_put]
    mov [cs:mailbox + mail.keys + bx], al
    inc byte [cs:mailbox + mail.keys_put]
    pop bx
    pop ax
end_interrupt:
    push ax
    mov al, 0x20
    out 0x20, al
    pop ax
on_break:
    iret

on_critical_error:
    mov al, 3                           ; fail the call
    iret

section .data
other_vectors:  dw on_timer, 0, on_key, 0
timer_rest:     dw 0
holds_devices:  db 0
old_video_mode: db 0
section .text
