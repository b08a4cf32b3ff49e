; prelude: pixel

; case: a constant integer
!0 = !{!1}
!1 = !{i32 0, !"MATERIAL", i8 5, i8 0, !{i32 0}, i8 1, i32 1, i8 2, i32 0, i8 0, null}

; case: an interpolated integer
!0 = !{!1}
!1 = !{i32 0, !"MATERIAL", i8 5, i8 0, !{i32 0}, i8 2, i32 1, i8 2, i32 0, i8 0, null}
; error: Meta.IntegerInterpMode
