; prelude: shader

; case: a value that is never defined
%x = add i32 1, ‹2¦%other›  ; error: Bitcode.Valid

; case: a gap in the numbers of values
‹%1¦%2› = add i32 1, 2  ; error: Bitcode.Valid
