; prelude: compute

; case: side by side
!dx.resources = !{!{null, !{!1, !2}, null, null}}
!1 = !{i32 0, i32* undef, !"levels", i32 0, i32 0, i32 4, i32 2, i1 false, i1 false, i1 false, !{i32 0, i32 9}}
!2 = !{i32 1, i32* undef, !"image", i32 0, i32 4, i32 1, i32 2, i1 false, i1 false, i1 false, !{i32 0, i32 9}}

; case: within an array
!dx.resources = !{!{null, !{!1, !2}, null, null}}
!1 = !{i32 0, i32* undef, !"levels", i32 0, i32 0, i32 4, i32 2, i1 false, i1 false, i1 false, !{i32 0, i32 9}}
!2 = !{i32 1, i32* undef, !"image", i32 0, i32 3, i32 1, i32 2, i1 false, i1 false, i1 false, !{i32 0, i32 9}}
; error: Sm.ResourceRangeOverlap
