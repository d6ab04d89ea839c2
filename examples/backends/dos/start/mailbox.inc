; What the stub shares with the program. runtime/machine.hpp declares the same layouts.

; The registers of a call into real mode, in DPMI's order.
struc registers
    .edi:   resd 1
    .esi:   resd 1
    .ebp:   resd 1
            resd 1
    .ebx:   resd 1
    .edx:   resd 1
    .ecx:   resd 1
    .eax:   resd 1
    .flags: resw 1
    .es:    resw 1
    .ds:    resw 1
    .fs:    resw 1
    .gs:    resw 1
    .ip:    resw 1
    .cs:    resw 1
    .sp:    resw 1
    .ss:    resw 1
            resw 1
endstruc

struc mail
    .call:          resb registers_size
    .interrupt:     resd 2      ; far procedure: runs the real-mode interrupt in AL with .call
    .quit:          resd 2      ; far procedure: undoes everything, and exits with the status in AL
    .transfer:      resd 1      ; linear addresses
    .psp:           resd 1
    .heap_begin:    resd 1
    .heap_end:      resd 1
    .ticks:         resd 1
    .has_dpmi:      resb 1
    .video_changed: resb 1
    .keys_put:      resb 1
                    resb 1
    .keys:          resb 256
endstruc

; The start of the program's image, which start/image.ld writes. All are offsets in the image.
struc image
    .entry:             resd 1
    .relocations:       resd 1
    .file_end:          resd 1
    .memory_end:        resd 1
endstruc
