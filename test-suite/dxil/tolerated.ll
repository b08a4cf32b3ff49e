; prelude: shader

; case: a border colour that does not exist
; prelude:
target triple = "dxil-pc-shadermodel6.6-pixel"
define void @main() "hlsl.shader"="pixel" {
%hits = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, i1 false)
ret void
}
!dx.rootsignatures = !{!{ptr @main, !{!{!"RootUAV", i32 0, i32 2, i32 0, i32 0}, !{!"StaticSampler", i32 21, i32 1, i32 1, i32 1, float 0.0, i32 16, i32 4, i32 ‹2¦9›, float 0.0, float 8.0, i32 0, i32 0, i32 0}}, i32 2}}
; warning: tolerated-range

; case: a value for a loop's hint that takes none
br label %next, !llvm.loop !0  ; warning: tolerated-loop-hint
next:
!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"‹¦, i32 1›}}

; case: an ordered view without its flag
; set: resources !{null, !{!{i32 0, %Block* undef, !"target", i32 0, i32 0, i32 1, i32 2, i1 false, i1 false, i1 true, !{i32 0, i32 9}}}, null, null}
; set: stage ps
; set: flags ‹262144¦0›
; warning: tolerated-flag

; case: the third of two columns
; set: stage ps
; set: signatures !{!{!{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 2, i32 0, i8 0, null}}, null, null}
declare float @dx.op.loadInput.f32(i32, i32, i32, i8, i32)
%x = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 ‹1¦2›, i32 undef)  ; warning: tolerated-range

; case: a store with one coordinate for two dimensions
; set: resources !{null, !{!{i32 0, %Block* undef, !"target", i32 0, i32 0, i32 1, i32 2, i1 false, i1 false, i1 false, !{i32 0, i32 9}}}, null, null}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare void @dx.op.textureStore.f32(i32, %dx.types.Handle, i32, i32, i32, float, float, float, float, i8)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
call void @dx.op.textureStore.f32(i32 67, %dx.types.Handle %h, i32 0, i32 ‹0¦undef›, i32 undef, float 1.0, float 1.0, float 1.0, float 1.0, i8 15)  ; warning: tolerated-coordinates

; case: the sine of a vector in shader model 6.8
; set: minor ‹9¦8›
declare <2 x float> @dx.op.unary.v2f32(i32, <2 x float>)
%x = call <2 x float> @dx.op.unary.v2f32(i32 13, <2 x float> zeroinitializer)  ; warning: tolerated-vector

; case: an external array in a constant expression
@g = ‹internal¦weak› global [1 x i32] zeroinitializer  ; warning: tolerated-external
%x = load i32, i32* getelementptr ([1 x i32], [1 x i32]* @g, i32 0, i32 0)

; case: a qualifier that does not exist in a second payload
; prelude: library
%Second = type { i32 }
!dx.dxrPayloadAnnotations = !{!{i32 0, %Block undef, !{!{i32 0, i32 3}}, %Second undef, !{!{i32 0, i32 ‹3¦4›}}}}
; warning: tolerated-payload

; case: another stage in the header
; part: DXIL at 2 ‹05¦00›
; warning: tolerated-program-header

; case: the hash of another program
; part: HASH ‹kept¦at 4 00000000›
; warning: tolerated-hash

; case: an undefined row of a constant buffer
; set: resources !{null, null, !{!{i32 0, %Block* undef, !"constants", i32 0, i32 0, i32 1, i32 16, null}}, null}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32, %dx.types.Handle, i32)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 2, i32 0, i32 0, i1 false)
%x = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %h, i32 ‹0¦undef›)  ; warning: tolerated-undefined

; case: a function with a reserved name
define void @‹¦dx.op.›help() { ret void }  ; warning: tolerated-reserved-name

; case: a load through the handle that was annotated
; prelude: library
; set: resources !{null, null, !{!{i32 0, %Block* @constants, !"constants", i32 0, i32 0, i32 1, i32 16, null}}, null}
@constants = external constant %Block
declare %dx.types.Handle @dx.op.createHandleForLib.Block(i32, %Block)
declare %dx.types.Handle @dx.op.annotateHandle(i32, %dx.types.Handle, %dx.types.ResourceProperties)
declare %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32, %dx.types.Handle, i32)
%block = load %Block, %Block* @constants
%bare = call %dx.types.Handle @dx.op.createHandleForLib.Block(i32 160, %Block %block)
%annotated = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %bare, %dx.types.ResourceProperties { i32 13, i32 16 })
%x = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %‹annotated¦bare›, i32 0)  ; warning: tolerated-bare-handle

; case: a target that is chosen at run time
; set: stage ps
; set: signatures !{null, !{!{i32 0, !"SV_Target", i8 9, i8 16, !{i32 0}, i8 0, i32 1, i8 4, i32 0, i8 0, null}}, null}
declare void @dx.op.storeOutput.f32(i32, i32, i32, i8, float)
%n = add i32 1, 1
call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 ‹0¦%n›, i8 0, float 1.0)  ; warning: tolerated-constant

; case: an unknown attribute in a library
; prelude: library
define void @help() "‹waveops-include-helper-lanes¦other›" { ret void }  ; warning: tolerated-attribute

; case: a column past those of a patch constant
; set: stage ds
; set: properties i32 2, !{i32 1, i32 2}
; set: signatures !{null, null, !{!{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 0, i32 1, i8 1, i32 0, i8 0, null}}}
declare float @dx.op.loadPatchConstant.f32(i32, i32, i32, i8)
%x = call float @dx.op.loadPatchConstant.f32(i32 104, i32 0, i32 0, i8 ‹0¦3›)  ; warning: tolerated-unexamined

; case: an input of 64 bits
; set: stage vs
; set: signatures !{!{!{i32 0, !"A", i8 ‹9¦10›, i8 0, !{i32 0}, i8 0, i32 1, i8 1, i32 0, i8 0, null}}, null, null}
; warning: tolerated-range
