; prelude: compute

; case: known metadata
!dx.source.mainFileName = !{!{!"blur.hlsl"}}

; case: unknown metadata
!dx.colour = !{!{!"red"}}
; error: Meta.Known
