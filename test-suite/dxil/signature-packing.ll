; prelude: shader

; case: a vertex in the 33rd row
; set: stage ms
; set: properties i32 9, !{!{i32 1, i32 1, i32 1}, i32 3, i32 1, i32 2, i32 0}
; set: signatures !{null, !{!{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 4, i32 ‹31¦32›, i8 0, null}}, null}
; error: Meta.SignatureOutOfRange, Sm.MeshVSigRowCount, Sm.MeshTotalSigRowCount

; case: a primitive in the 33rd row
; set: stage ms
; set: properties i32 9, !{!{i32 1, i32 1, i32 1}, i32 3, i32 1, i32 2, i32 0}
; set: signatures !{null, null, !{!{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 1, i32 1, i8 4, i32 ‹31¦32›, i8 0, null}}}
; error: Meta.SignatureOutOfRange, Sm.MeshPSigRowCount, Sm.MeshTotalSigRowCount

; case: 33 rows together
; set: stage ms
; set: properties i32 9, !{!{i32 1, i32 1, i32 1}, i32 3, i32 1, i32 2, i32 0}
; set: signatures !{null, !{!{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 4, i32 15, i8 0, null}}, !{!{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 1, i32 1, i8 4, i32 ‹15¦16›, i8 0, null}}}
; error: Sm.MeshTotalSigRowCount

; case: an input without a row
; set: stage ps
; set: signatures !{!{!{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 4, i32 ‹0¦-1›, i8 0, null}}, null, null}
; error: Meta.SemanticShouldBeAllocated

; case: barycentrics in a row
; set: stage ps
; set: signatures !{!{!{i32 0, !"SV_Barycentrics", i8 9, i8 28, !{i32 0}, i8 2, i32 1, i8 3, i32 ‹-1¦0›, i8 ‹-1¦0›, null}}, null, null}
; set: flags 4194304
; error: Meta.SemanticShouldNotBeAllocated

; case: the 33rd row
; set: stage ps
; set: signatures !{!{!{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 4, i32 ‹31¦32›, i8 0, null}}, null, null}
; error: Meta.SignatureOutOfRange

; case: two inputs in one place
; set: stage ps
; set: signatures !{!{!{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 4, i32 0, i8 0, null}, !{i32 1, !"B", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 4, i32 ‹1¦0›, i8 0, null}}, null, null}
; error: Meta.SignatureOverlap

; case: a system value beside an array
; set: stage ps
; set: signatures !{!{!{i32 0, !"A", i8 9, i8 0, !{i32 0, i32 1}, i8 1, i32 2, i8 1, i32 0, i8 0, null}, !{i32 1, !"SV_PrimitiveID", i8 5, i8 10, !{i32 0}, i8 1, i32 1, i8 1, i32 ‹2¦1›, i8 1, null}}, null, null}
; error: Meta.SignatureIndexConflict

; case: a generated value before an arbitrary one
; set: stage ps
; set: signatures !{!{!{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 1, i32 1, i8 1, i32 0, i8 1, null}, !{i32 1, !"SV_PrimitiveID", i8 5, i8 10, !{i32 0}, i8 1, i32 1, i8 1, i32 0, i8 ‹2¦0›, null}}, null, null}
; error: Meta.SignatureIllegalComponentOrder

; case: a half beside a float
; set: stage ps
; set: signatures !{!{!{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 1, i32 0, i8 0, null}, !{i32 1, !"B", i8 8, i8 0, !{i32 0}, i8 2, i32 1, i8 1, i32 ‹1¦0›, i8 1, null}}, null, null}
; set: flags 8388608
; error: Meta.SignatureDataWidth

; case: two modes in one row
; set: stage ps
; set: signatures !{!{!{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 1, i32 0, i8 0, null}, !{i32 1, !"B", i8 9, i8 0, !{i32 0}, i8 ‹2¦1›, i32 1, i8 1, i32 0, i8 1, null}}, null, null}
; error: Meta.InterpModeInOneRow

; case: distances in three rows
; set: stage ps
; set: signatures !{!{!{i32 0, !"SV_ClipDistance", i8 9, i8 6, !{i32 0}, i8 2, i32 1, i8 1, i32 0, i8 0, null}, !{i32 1, !"SV_ClipDistance", i8 9, i8 6, !{i32 1}, i8 2, i32 1, i8 1, i32 1, i8 0, null}, !{i32 2, !"SV_CullDistance", i8 9, i8 7, !{i32 0}, i8 2, i32 1, i8 1, i32 ‹1¦2›, i8 1, null}}, null, null}
; error: Meta.ClipCullMaxRows

; case: nine distances
; set: stage ps
; set: signatures !{!{!{i32 0, !"SV_ClipDistance", i8 9, i8 6, !{i32 0}, i8 2, i32 1, i8 4, i32 0, i8 0, null}, !{i32 1, !"SV_ClipDistance", i8 9, i8 6, !{i32 1}, i8 2, i32 1, i8 4, i32 1, i8 0, null}, !{i32 2, !"‹A¦SV_CullDistance›", i8 9, i8 ‹0¦7›, !{i32 0}, i8 2, i32 1, i8 1, i32 2, i8 0, null}}, null, null}
; error: Meta.ClipCullMaxRows, Meta.ClipCullMaxComponents

; case: no room for the view id
; set: stage ps
; set: signatures !{!{!{i32 0, !"A", i8 9, i8 0, !{i32 «‹30¦31› × #, i32 »‹30¦31›}, i8 2, i32 ‹31¦32›, i8 4, i32 0, i8 0, null}}, null, null}
; set: flags 2097152
declare i32 @dx.op.viewID.i32(i32)
%x = call i32 @dx.op.viewID.i32(i32 138)
; error: Sm.ViewIDNeedsSlot
