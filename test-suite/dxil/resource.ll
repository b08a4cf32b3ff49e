; prelude: compute

; case: a two-dimensional UAV
!dx.resources = !{!{null, !{!1}, null, null}}
!1 = !{i32 0, i32* undef, !"image", i32 0, i32 0, i32 1, i32 2, i1 false, i1 false, i1 false, !{i32 0, i32 9}}

; case: a cube as a UAV
!dx.resources = !{!{null, !{!1}, null, null}}
!1 = !{i32 0, i32* undef, !"image", i32 0, i32 0, i32 1, i32 5, i1 false, i1 false, i1 false, !{i32 0, i32 9}}
; error: Sm.InvalidTextureKindOnUAV
