; prelude: shader

; case: a thread group of two numbers
; set: properties i32 4, !{i32 8, i32 8‹, i32 1¦›}
; error: Meta.WellFormed

; case: an annotation with a number for a name
!dx.typeAnnotations = !{!{i32 0, %Block undef, !{i32 4, !{i32 6, ‹!"x"¦i32 1›}}}}
; error: Meta.WellFormed

; case: a payload qualifier that does not exist
; prelude: library
!dx.dxrPayloadAnnotations = !{!{i32 0, %Block undef, !{!{i32 0, i32 ‹3¦4›}}}}
; error: Meta.WellFormed

; case: a list that DXIL does not have
!‹llvm.ident¦compiler› = !{!{!"mine"}}
; error: Meta.Known

; case: no shader model
; prelude:
target triple = "dxil-ms-dx"
define void @main() {
ret void
}
!dx.version = !{!{i32 1, i32 0}}
!dx.entryPoints = !{!{void ()* @main, !"main", null, null, null}}
‹!dx.shaderModel = !{!{!"ps", i32 6, i32 0}}¦›
; error: Meta.Required

; case: another target
; set: triple dxil-ms-‹dx¦gl›
; error: Meta.Target

; case: a validator of the future
; set: validator ‹8¦40›
; error: Meta.VersionSupported

; case: the DXIL of another shader model
; set: dxil ‹5¦4›
; error: Sm.DxilVersion

; case: a stage that does not exist
; set: stage ‹cs¦xs›
; error: Sm.Name

; case: a hint that does not exist
br label %next, !dx.controlflow.hints !0  ; error: Meta.InvalidControlFlowHint
next:
!0 = distinct !{!0, !"dx.controlflow.hints", i32 ‹1¦9›}

; case: both branch and flatten
br label %next, !dx.controlflow.hints !0  ; error: Meta.BranchFlatten
next:
!0 = distinct !{!0, !"dx.controlflow.hints", i32 1‹¦, i32 2›}

; case: forcecase on a branch
‹switch i32 0, label %next []¦br label %next›, !dx.controlflow.hints !0  ; error: Meta.ForceCaseOnSwitch
next:
!0 = distinct !{!0, !"dx.controlflow.hints", i32 5}

; case: a hint on a sum
%x = add i32 1, 2‹¦, !dx.controlflow.hints !0›  ; error: Meta.ControlFlowHintNotOnControlFlow
!0 = distinct !{!0, !"dx.controlflow.hints", i32 1}

; case: an attachment that means nothing
%x = fadd float 1.0, 2.0, !‹dx.precise¦note› !{i32 1}  ; error: Meta.Used

; case: a second list of annotations of an unknown kind
!dx.typeAnnotations = !{!{i32 0}, !{i32 ‹1¦2›}}
; error: Meta.WellFormed

; case: several constant buffers whose symbol is no array
; set: resources !{null, null, !{!{i32 0, ‹[2 x %Block]¦%Block›* undef, !"constants", i32 0, i32 0, i32 2, i32 16, null}}, null}
; error: Meta.WellFormed

; case: a texture whose symbol is no struct
; set: resources !{!{!{i32 0, ‹%Block¦float›* undef, !"image", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 9}}}, null, null, null}
; error: Meta.WellFormed

; case: sources without debug information
‹¦!dx.source.args = !{!{!"-E"}}›
; error: Meta.Known

; case: precise to the degree 2
; set: flags 32
%h = fadd half 1.0, 2.0
%x = fadd float 1.0, 2.0, !dx.precise !{i32 ‹1¦2›}  ; error: Meta.ValueRange

; case: a subobject of no known kind
; prelude: library
!dx.subobjects = !{!{!"depth", i32 ‹10¦3›, i32 1}}
; error: Meta.WellFormed

; case: a subobject with a flag that does not exist
; prelude: library
!dx.subobjects = !{!{!"state", i32 0, i32 ‹4¦8›}}
; error: Meta.WellFormed

; case: a node in a library of shader model 6.7
; prelude: library
; set: minor ‹8¦7›
; set: kind 15
; set: properties i32 13, i32 3
; error: Sm.Name

; case: an entry point of a library without properties
; prelude: library
define void @other() { ret void }
!dx.entryPoints = !{!{void ()* @other, !"other", null, null, ‹!{i32 8, i32 7}¦null›}}
; error: Meta.WellFormed
