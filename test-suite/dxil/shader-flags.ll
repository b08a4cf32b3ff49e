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

; case: barycentrics without their flag, which validator 1.5 did not ask for
; set: stage ps
; set: validator ‹5¦6›
; set: signatures !{!{!{i32 0, !"SV_Barycentrics", i8 9, i8 28, !{i32 0}, i8 2, i32 1, i8 3, i32 -1, i8 -1, null}}, null, null}
; error: Meta.FlagsUsage
