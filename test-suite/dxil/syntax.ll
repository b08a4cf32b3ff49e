; prelude: shader

; case: a value that is never defined
%x = add i32 1, ‹2¦%other›  ; error: Bitcode.Valid

; case: a gap in the numbers of values
‹%1¦%2› = add i32 1, 2  ; error: Bitcode.Valid

; case: an internal function that is hidden
define internal ‹¦hidden ›void @help() { ret void }  ; error: Bitcode.Valid

; case: a function that returns a pointer to a function
; prelude: library
define void (i32)* @help() { ret void (i32)* null }
