; prelude: shader

; case: triangles without an inside factor
; set: stage hs
; set: signatures !{null, null, !{!{i32 0, !"SV_TessFactor", i8 9, i8 25, !{i32 0, i32 1}, i8 0, i32 2, i8 1, i32 0, i8 3, null}}}
; set: properties i32 3, !{void ()* @patch, i32 3, i32 3, i32 ‹1¦2›, i32 1, i32 1, float 64.0}
declare void @dx.op.storePatchConstant.f32(i32, i32, i32, i8, float)
define void @patch() {
call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 0, i8 0, float 1.0)
ret void
}
; error: Sm.TessFactorSizeMatchDomain, Sm.TessFactorForDomain

; case: three factors for a quad
; set: signatures !{null, null, !{!{i32 0, !"SV_TessFactor", i8 9, i8 25, !{i32 0, i32 1, i32 2}, i8 0, i32 3, i8 1, i32 0, i8 3, null}}}
; set: stage ds
; set: properties i32 2, !{i32 ‹2¦3›, i32 3}
; error: Sm.TessFactorSizeMatchDomain

; case: one inside factor for a quad
; set: signatures !{null, null, !{!{i32 0, !"SV_InsideTessFactor", i8 9, i8 26, !{i32 0}, i8 0, i32 1, i8 1, i32 0, i8 3, null}}}
; set: stage ds
; set: properties i32 2, !{i32 ‹2¦3›, i32 3}
; error: Sm.InsideTessFactorSizeMatchDomain

; case: an interpolated primitive
; set: stage ms
; set: properties i32 9, !{!{i32 1, i32 1, i32 1}, i32 3, i32 1, i32 2, i32 0}
; set: signatures !{null, null, !{!{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 ‹1¦2›, i32 1, i8 4, i32 0, i8 0, null}}}
; error: Sm.ConstantInterpMode

; case: a vertex id in a pixel shader
; set: stage ps
; set: signatures !{!{!{i32 0, !"SV_‹PrimitiveID¦VertexID›", i8 5, i8 ‹10¦1›, !{i32 0}, i8 1, i32 1, i8 1, i32 0, i8 0, null}}, null, null}
; error: Sm.Semantic

; case: an output that is no target
; set: stage ps
; set: signatures !{null, !{!{i32 0, !"‹SV_Target¦COLOR›", i8 9, i8 ‹16¦0›, !{i32 0}, i8 0, i32 1, i8 4, i32 0, i8 0, null}}, null}
; error: Sm.Semantic, Sm.PSOutputSemantic

; case: an interpolated target
; set: stage ps
; set: signatures !{null, !{!{i32 0, !"SV_Target", i8 9, i8 16, !{i32 0}, i8 ‹0¦2›, i32 1, i8 4, i32 0, i8 0, null}}, null}
; error: Sm.NoInterpMode

; case: a second stream in a pixel shader
; set: stage ps
; set: signatures !{!{!{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 4, i32 0, i8 0, !{i32 0, i32 ‹0¦1›}}}, null, null}
; error: Sm.StreamIndexRange

; case: a target from the second column
; set: stage ps
; set: signatures !{null, !{!{i32 0, !"SV_Target", i8 9, i8 16, !{i32 0}, i8 0, i32 1, i8 2, i32 0, i8 ‹0¦1›, null}}, null}
; error: Sm.PSTargetCol0

; case: target 1 in row 0
; set: stage ps
; set: signatures !{null, !{!{i32 0, !"SV_Target", i8 9, i8 16, !{i32 ‹0¦1›}, i8 0, i32 1, i8 4, i32 0, i8 0, null}}, null}
; error: Sm.PSTargetIndexMatchesRow

; case: an array of targets
; set: stage ps
; set: signatures !{null, !{!{i32 0, !"SV_Target", i8 9, i8 16, !{i32 0‹¦, i32 1›}, i8 0, i32 ‹1¦2›, i8 4, i32 0, i8 0, null}}, null}
; error: Sm.NoPSOutputIdx

; case: two depths
; set: stage ps
; set: signatures !{null, !{!{i32 0, !"SV_Depth", i8 9, i8 17, !{i32 0}, i8 0, i32 1, i8 1, i32 -1, i8 -1, null}, !{i32 1, !"SV_‹Target¦DepthLessEqual›", i8 9, i8 ‹16¦18›, !{i32 0}, i8 0, i32 1, i8 1, i32 ‹0¦-1›, i8 ‹0¦-1›, null}}, null}
declare void @dx.op.storeOutput.f32(i32, i32, i32, i8, float)
call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float 1.0)
call void @dx.op.storeOutput.f32(i32 5, i32 1, i32 0, i8 0, float 1.0)
; error: Sm.PSMultipleDepthSemantic

; case: a conservative depth with the position at the centre
; set: stage ps
; set: signatures !{!{!{i32 0, !"SV_Position", i8 9, i8 3, !{i32 0}, i8 ‹5¦4›, i32 1, i8 4, i32 0, i8 0, null}}, !{!{i32 0, !"SV_DepthLessEqual", i8 9, i8 18, !{i32 0}, i8 0, i32 1, i8 1, i32 -1, i8 -1, null}}, null}
declare void @dx.op.storeOutput.f32(i32, i32, i32, i8, float)
call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float 1.0)
; error: Sm.PSConsistentInterp

; case: a depth that is never written
; set: stage ps
; set: signatures !{null, !{!{i32 0, !"SV_Depth", i8 9, i8 17, !{i32 0}, i8 0, i32 1, i8 1, i32 -1, i8 -1, null}}, null}
‹declare void @dx.op.storeOutput.f32(i32, i32, i32, i8, float)¦›
‹call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float 1.0)¦›
; error: Sm.UndefinedOutput

; case: a position without w
; set: stage vs
; set: signatures !{null, !{!{i32 0, !"SV_Position", i8 9, i8 3, !{i32 0}, i8 4, i32 1, i8 4, i32 0, i8 0, null}}, null}
declare void @dx.op.storeOutput.f32(i32, i32, i32, i8, float)
call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float 1.0)
call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 1, float 1.0)
call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 2, float 1.0)
‹call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 3, float 1.0)¦›
; error: Sm.CompletePosition, Sm.UndefinedOutput

; case: an empty name
; set: stage ps
; set: signatures !{!{!{i32 0, !"‹A¦›", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 4, i32 0, i8 0, null}}, null, null}
; error: Meta.SemanticLen

; case: a position of three components
; set: stage ps
; set: signatures !{!{!{i32 0, !"SV_Position", i8 9, i8 3, !{i32 0}, i8 4, i32 1, i8 ‹4¦3›, i32 0, i8 0, null}}, null, null}
; error: Meta.SemanticCompType

; case: an input of no type
; set: stage ps
; set: signatures !{!{!{i32 0, !"A", i8 ‹9¦0›, i8 0, !{i32 0}, i8 2, i32 1, i8 4, i32 0, i8 0, null}}, null, null}
; error: Meta.SignatureCompType

; case: a second position
; set: stage ps
; set: signatures !{!{!{i32 0, !"SV_Position", i8 9, i8 3, !{i32 ‹0¦1›}, i8 4, i32 1, i8 4, i32 0, i8 0, null}}, null, null}
; error: Meta.SemanticIndexMax

; case: a position of two rows
; set: stage ps
; set: signatures !{!{!{i32 0, !"SV_Position", i8 9, i8 3, !{i32 0‹¦, i32 1›}, i8 4, i32 ‹1¦2›, i8 4, i32 0, i8 0, null}}, null, null}
; error: Meta.SemanticIndexMax, Meta.SystemValueRows

; case: an interpolated integer
; set: stage ps
; set: signatures !{!{!{i32 0, !"A", i8 5, i8 0, !{i32 0}, i8 ‹1¦2›, i32 1, i8 4, i32 0, i8 0, null}}, null, null}
; error: Meta.IntegerInterpMode

; case: a mode that does not exist
; set: stage ps
; set: signatures !{!{!{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 ‹0¦9›, i32 1, i8 4, i32 0, i8 0, null}}, null, null}
; error: Meta.InterpModeValid

; case: one semantic twice
; set: stage ps
; set: signatures !{!{!{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 4, i32 0, i8 0, null}, !{i32 1, !"A", i8 9, i8 0, !{i32 ‹1¦0›}, i8 2, i32 1, i8 4, i32 1, i8 0, null}}, null, null}
; error: Meta.NoSemanticOverlap

; case: a system value that does not exist
; set: stage ps
; set: signatures !{!{!{i32 0, !"A", i8 9, i8 ‹0¦99›, !{i32 0}, i8 2, i32 1, i8 4, i32 0, i8 0, null}}, null, null}
; error: Meta.SemaKindValid, Sm.Semantic

; case: the position under another name
; set: stage ps
; set: signatures !{!{!{i32 0, !"‹SV_Position¦PLACE›", i8 9, i8 3, !{i32 0}, i8 4, i32 1, i8 4, i32 0, i8 0, null}}, null, null}
; warning: Meta.SemaKindMatchesName

; case: constant barycentrics
; set: stage ps
; set: signatures !{!{!{i32 0, !"SV_Barycentrics", i8 9, i8 28, !{i32 0}, i8 ‹2¦1›, i32 1, i8 3, i32 -1, i8 -1, null}}, null, null}
; set: flags 4194304
; error: Meta.BarycentricsInterpolation

; case: barycentrics of two components
; set: stage ps
; set: signatures !{!{!{i32 0, !"SV_Barycentrics", i8 9, i8 28, !{i32 0}, i8 2, i32 1, i8 ‹3¦2›, i32 -1, i8 -1, null}}, null, null}
; set: flags 4194304
; error: Meta.BarycentricsFloat3

; case: two with perspective
; set: stage ps
; set: signatures !{!{!{i32 0, !"SV_Barycentrics", i8 9, i8 28, !{i32 0}, i8 2, i32 1, i8 3, i32 -1, i8 -1, null}, !{i32 1, !"SV_Barycentrics", i8 9, i8 28, !{i32 1}, i8 ‹4¦2›, i32 1, i8 3, i32 -1, i8 -1, null}}, null, null}
; set: flags 4194304
; error: Meta.BarycentricsTwoPerspectives
