; prelude: compute

; case: 32 bits
%sum = add i32 1, 2

; case: 24 bits
%sum = add i24 1, 2  ; error: Types.IntWidth
