; prelude: own-entry

; case: doubles, declared
%sum = fadd double 1.0, 2.0
!dx.entryPoints = !{!{void ()* @main, !"main", null, null, !{i32 0, i64 4, i32 4, !{i32 1, i32 1, i32 1}}}}

; case: doubles, not declared
%sum = fadd double 1.0, 2.0
!dx.entryPoints = !{!{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}}
; error: Meta.FlagsUsage
