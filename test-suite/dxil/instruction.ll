; prelude: compute

; case: a division
%half = udiv i32 8, 2

; case: a division by zero
%half = udiv i32 8, 0  ; error: Instr.NoUDivByZero
