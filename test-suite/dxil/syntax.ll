; prelude: compute

; case: an instruction
%sum = add i32 1, 2

; case: a value that is never defined
%sum = add i32 1, %other  ; error: Bitcode.Valid
