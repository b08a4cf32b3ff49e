; prelude: shader

; case: doubles without their flag
; set: flags ‹4¦0›
%x = fadd double 1.0, 2.0
; error: Meta.FlagsUsage

; case: a library that divides doubles without the flag for that
; prelude: library
; set: flags ‹68¦4›
%x = fdiv double 1.0, 2.0
; error: Meta.FlagsUsage
