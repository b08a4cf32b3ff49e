; prelude: shader

; case: a texture within an array of textures
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 4, i32 2, i32 0, !{i32 0, i32 9}}, !{i32 1, %Block* undef, !"second", i32 0, i32 ‹4¦3›, i32 1, i32 2, i32 0, !{i32 0, i32 9}}}, null, null, null}
; error: Sm.ResourceRangeOverlap
