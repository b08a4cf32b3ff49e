; prelude: own-entry

; case: 1,024 threads
!dx.entryPoints = !{!{void ()* @main, !"main", null, null, !{i32 4, !{i32 32, i32 32, i32 1}}}}

; case: 2,048 threads
!dx.entryPoints = !{!{void ()* @main, !"main", null, null, !{i32 4, !{i32 32, i32 32, i32 2}}}}
; error: Sm.MaxTheadGroup
