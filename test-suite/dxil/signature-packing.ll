; prelude: pixel

; case: side by side
!0 = !{!1, !2}
!1 = !{i32 0, !"UV", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 2, i32 0, i8 0, null}
!2 = !{i32 1, !"FOG", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 2, i32 0, i8 2, null}

; case: one column twice
!0 = !{!1, !2}
!1 = !{i32 0, !"UV", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 2, i32 0, i8 0, null}
!2 = !{i32 1, !"FOG", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 2, i32 0, i8 1, null}
; error: Meta.SignatureOverlap
