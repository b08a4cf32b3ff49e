; prelude: dxil/shader maps
; args: --warn unproven-index

; case: an index from a flat input
%map = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 %‹uniform¦flat›, i1 false)  ; warning: unproven-index
