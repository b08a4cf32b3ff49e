; prelude: shader

; case: a handle that is chosen
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 9}}}, null, null, null}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.ResRet.f32 @dx.op.textureLoad.f32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i32)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
%chosen = select i1 true, %dx.types.Handle %h, %dx.types.Handle %h
%x = call %dx.types.ResRet.f32 @dx.op.textureLoad.f32(i32 66, %dx.types.Handle %‹h¦chosen›, i32 0, i32 0, i32 0, i32 undef, i32 undef, i32 undef, i32 undef)  ; error: Instr.HandleNotFromCreateHandle

; case: an id that no resource has
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 9}}}, null, null, null}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 ‹0¦1›, i32 0, i1 false)  ; error: Instr.OpConstRange

; case: a load from a sampler
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 10, i32 0, !{i32 0, i32 9}}}, null, null, !{!{i32 0, %Block* undef, !"filter", i32 0, i32 0, i32 1, i32 0, null}}}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.ResRet.f32 @dx.op.bufferLoad.f32(i32, %dx.types.Handle, i32, i32)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 ‹0¦3›, i32 0, i32 0, i1 false)
%x = call %dx.types.ResRet.f32 @dx.op.bufferLoad.f32(i32 68, %dx.types.Handle %h, i32 0, i32 undef)  ; error: Instr.ResourceClassForLoad, Instr.ResourceKindForBufferLoadStore

; case: a store to a shader resource view
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 9}}}, !{!{i32 0, %Block* undef, !"target", i32 0, i32 0, i32 1, i32 2, i1 false, i1 false, i1 false, !{i32 0, i32 9}}}, null, null}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare void @dx.op.textureStore.f32(i32, %dx.types.Handle, i32, i32, i32, float, float, float, float, i8)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 ‹1¦0›, i32 0, i32 0, i1 false)
call void @dx.op.textureStore.f32(i32 67, %dx.types.Handle %h, i32 0, i32 0, i32 undef, float 1.0, float 1.0, float 1.0, float 1.0, i8 15)  ; error: Instr.ResourceClassForUAVStore

; case: a sample of a UAV
; set: stage ps
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 9}}}, !{!{i32 0, %Block* undef, !"target", i32 0, i32 0, i32 1, i32 2, i1 false, i1 false, i1 false, !{i32 0, i32 9}}}, null, !{!{i32 0, %Block* undef, !"filter", i32 0, i32 0, i32 1, i32 0, null}}}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.ResRet.f32 @dx.op.sampleLevel.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, float, i32, i32, i32, float)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 ‹0¦1›, i32 0, i32 0, i1 false)
%s = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 3, i32 0, i32 0, i1 false)
%x = call %dx.types.ResRet.f32 @dx.op.sampleLevel.f32(i32 62, %dx.types.Handle %h, %dx.types.Handle %s, float 0.5, float 0.5, float undef, float undef, i32 0, i32 0, i32 undef, float 0.0)  ; error: Instr.ResourceClassForSamplerGather

; case: a buffer load from a texture
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 ‹10¦2›, i32 0, !{i32 0, i32 9}}}, null, null, null}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.ResRet.f32 @dx.op.bufferLoad.f32(i32, %dx.types.Handle, i32, i32)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
%x = call %dx.types.ResRet.f32 @dx.op.bufferLoad.f32(i32 68, %dx.types.Handle %h, i32 0, i32 undef)  ; error: Instr.ResourceKindForBufferLoadStore

; case: a load from a cube
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 ‹2¦5›, i32 0, !{i32 0, i32 9}}}, null, null, null}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.ResRet.f32 @dx.op.textureLoad.f32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i32)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
%x = call %dx.types.ResRet.f32 @dx.op.textureLoad.f32(i32 66, %dx.types.Handle %h, i32 0, i32 0, i32 0, i32 undef, i32 undef, i32 undef, i32 undef)  ; error: Instr.ResourceKindForTextureLoad

; case: a texture store to a buffer
; set: resources !{null, !{!{i32 0, %Block* undef, !"target", i32 0, i32 0, i32 1, i32 ‹2¦10›, i1 false, i1 false, i1 false, !{i32 0, i32 9}}}, null, null}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare void @dx.op.textureStore.f32(i32, %dx.types.Handle, i32, i32, i32, float, float, float, float, i8)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
call void @dx.op.textureStore.f32(i32 67, %dx.types.Handle %h, i32 0, i32 0, i32 undef, float 1.0, float 1.0, float 1.0, float 1.0, i8 15)  ; error: Instr.ResourceKindForTextureStore

; case: a sample of a multisampled texture
; set: stage ps
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 ‹2¦3›, i32 0, !{i32 0, i32 9}}}, null, null, !{!{i32 0, %Block* undef, !"filter", i32 0, i32 0, i32 1, i32 0, null}}}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.ResRet.f32 @dx.op.sampleLevel.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, float, i32, i32, i32, float)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
%s = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 3, i32 0, i32 0, i1 false)
%x = call %dx.types.ResRet.f32 @dx.op.sampleLevel.f32(i32 62, %dx.types.Handle %h, %dx.types.Handle %s, float 0.5, float 0.5, float undef, float undef, i32 0, i32 0, i32 undef, float 0.0)  ; error: Instr.ResourceKindForSample

; case: a comparison in a 3D texture
; set: stage ps
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 ‹2¦4›, i32 0, !{i32 0, i32 9}}}, null, null, !{!{i32 0, %Block* undef, !"filter", i32 0, i32 0, i32 1, i32 1, null}}}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.ResRet.f32 @dx.op.sampleCmpLevelZero.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, float, i32, i32, i32, float)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
%s = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 3, i32 0, i32 0, i1 false)
%x = call %dx.types.ResRet.f32 @dx.op.sampleCmpLevelZero.f32(i32 65, %dx.types.Handle %h, %dx.types.Handle %s, float 0.5, float 0.5, float undef, float undef, i32 0, i32 0, i32 undef, float 0.0)  ; error: Instr.ResourceKindForSampleC

; case: a gather from a 3D texture
; set: stage ps
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 ‹2¦4›, i32 0, !{i32 0, i32 9}}}, null, null, !{!{i32 0, %Block* undef, !"filter", i32 0, i32 0, i32 1, i32 0, null}}}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.ResRet.f32 @dx.op.textureGather.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, float, i32, i32, i32)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
%s = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 3, i32 0, i32 0, i1 false)
%x = call %dx.types.ResRet.f32 @dx.op.textureGather.f32(i32 73, %dx.types.Handle %h, %dx.types.Handle %s, float 0.5, float 0.5, float undef, float undef, i32 0, i32 0, i32 0)  ; error: Instr.ResourceKindForGather

; case: the level of a multisampled texture
; set: stage ps
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 ‹2¦3›, i32 0, !{i32 0, i32 9}}}, null, null, !{!{i32 0, %Block* undef, !"filter", i32 0, i32 0, i32 1, i32 0, null}}}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare float @dx.op.calculateLOD.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, i1)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
%s = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 3, i32 0, i32 0, i1 false)
%x = call float @dx.op.calculateLOD.f32(i32 81, %dx.types.Handle %h, %dx.types.Handle %s, float 0.5, float 0.5, float undef, i1 true)  ; error: Instr.ResourceKindForCalcLOD

; case: a level through a sampler that compares
; set: stage ps
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 9}}}, null, null, !{!{i32 0, %Block* undef, !"filter", i32 0, i32 0, i32 1, i32 ‹0¦1›, null}}}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare float @dx.op.calculateLOD.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, i1)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
%s = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 3, i32 0, i32 0, i1 false)
%x = call float @dx.op.calculateLOD.f32(i32 81, %dx.types.Handle %h, %dx.types.Handle %s, float 0.5, float 0.5, float undef, i1 true)  ; error: Instr.SamplerModeForLOD

; case: a ray through a texture
; prelude: library
; set: resources !{!{!{i32 0, %Block* @a, !"image", i32 0, i32 0, i32 1, i32 ‹16¦2›, i32 0, !{i32 0, i32 9}}}, null, null, null}
; set: kind 7
; set: minor 5
declare %dx.types.Handle @dx.op.createHandleForLib.Block(i32, %Block)
declare void @dx.op.traceRay.Block(i32, %dx.types.Handle, i32, i32, i32, i32, i32, float, float, float, float, float, float, float, float, %Block*)
@a = external constant %Block
%payload = alloca %Block
%v = load %Block, %Block* @a
%plain = call %dx.types.Handle @dx.op.createHandleForLib.Block(i32 160, %Block %v)
call void @dx.op.traceRay.Block(i32 157, %dx.types.Handle %plain, i32 0, i32 255, i32 0, i32 0, i32 0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 1.0, float 9.0, %Block* %payload)  ; error: Instr.ResourceKindForTraceRay

; case: the dimensions of a sampler
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 9}}}, null, null, !{!{i32 0, %Block* undef, !"filter", i32 0, i32 0, i32 1, i32 0, null}}}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.Dimensions @dx.op.getDimensions(i32, %dx.types.Handle, i32)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 ‹0¦3›, i32 0, i32 0, i1 false)
%dx.types.Dimensions = type { i32, i32, i32, i32 }
%x = call %dx.types.Dimensions @dx.op.getDimensions(i32 72, %dx.types.Handle %h, i32 0)  ; error: Instr.ResourceKindForGetDim

; case: one coordinate for two dimensions
; set: stage ps
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 9}}}, null, null, !{!{i32 0, %Block* undef, !"filter", i32 0, i32 0, i32 1, i32 0, null}}}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.ResRet.f32 @dx.op.sampleLevel.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, float, i32, i32, i32, float)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
%s = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 3, i32 0, i32 0, i1 false)
%x = call %dx.types.ResRet.f32 @dx.op.sampleLevel.f32(i32 62, %dx.types.Handle %h, %dx.types.Handle %s, float 0.5, float ‹0.5¦undef›, float undef, float undef, i32 0, i32 0, i32 undef, float 0.0)  ; error: Instr.ResourceCoordinateMiss

; case: three coordinates for two dimensions
; set: stage ps
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 9}}}, null, null, !{!{i32 0, %Block* undef, !"filter", i32 0, i32 0, i32 1, i32 0, null}}}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.ResRet.f32 @dx.op.sampleLevel.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, float, i32, i32, i32, float)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
%s = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 3, i32 0, i32 0, i1 false)
%x = call %dx.types.ResRet.f32 @dx.op.sampleLevel.f32(i32 62, %dx.types.Handle %h, %dx.types.Handle %s, float 0.5, float 0.5, float ‹undef¦0.5›, float undef, i32 0, i32 0, i32 undef, float 0.0)  ; error: Instr.ResourceCoordinateTooMany

; case: one offset for two dimensions
; set: stage ps
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 9}}}, null, null, !{!{i32 0, %Block* undef, !"filter", i32 0, i32 0, i32 1, i32 0, null}}}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.ResRet.f32 @dx.op.sampleLevel.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, float, i32, i32, i32, float)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
%s = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 3, i32 0, i32 0, i1 false)
%x = call %dx.types.ResRet.f32 @dx.op.sampleLevel.f32(i32 62, %dx.types.Handle %h, %dx.types.Handle %s, float 0.5, float 0.5, float undef, float undef, i32 0, i32 ‹0¦undef›, i32 undef, float 0.0)  ; error: Instr.ResourceOffsetMiss

; case: three offsets for two dimensions
; set: stage ps
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 9}}}, null, null, !{!{i32 0, %Block* undef, !"filter", i32 0, i32 0, i32 1, i32 0, null}}}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.ResRet.f32 @dx.op.sampleLevel.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, float, i32, i32, i32, float)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
%s = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 3, i32 0, i32 0, i1 false)
%x = call %dx.types.ResRet.f32 @dx.op.sampleLevel.f32(i32 62, %dx.types.Handle %h, %dx.types.Handle %s, float 0.5, float 0.5, float undef, float undef, i32 0, i32 0, i32 ‹undef¦0›, float 0.0)  ; error: Instr.ResourceOffsetTooMany

; case: an offset of 8
; set: stage ps
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 9}}}, null, null, !{!{i32 0, %Block* undef, !"filter", i32 0, i32 0, i32 1, i32 0, null}}}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.ResRet.f32 @dx.op.sampleLevel.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, float, i32, i32, i32, float)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
%s = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 3, i32 0, i32 0, i1 false)
%x = call %dx.types.ResRet.f32 @dx.op.sampleLevel.f32(i32 62, %dx.types.Handle %h, %dx.types.Handle %s, float 0.5, float 0.5, float undef, float undef, i32 ‹7¦8›, i32 0, i32 undef, float 0.0)  ; error: Instr.TextureOffset

; case: a load from a UAV with an offset
; set: resources !{null, !{!{i32 0, %Block* undef, !"target", i32 0, i32 0, i32 1, i32 2, i1 false, i1 false, i1 false, !{i32 0, i32 9}}}, null, null}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.ResRet.f32 @dx.op.textureLoad.f32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i32)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
%x = call %dx.types.ResRet.f32 @dx.op.textureLoad.f32(i32 66, %dx.types.Handle %h, i32 undef, i32 0, i32 0, i32 undef, i32 ‹undef¦1›, i32 ‹undef¦1›, i32 undef)  ; error: Instr.OffsetOnUAVLoad

; case: a load from a UAV with a level
; set: resources !{null, !{!{i32 0, %Block* undef, !"target", i32 0, i32 0, i32 1, i32 2, i1 false, i1 false, i1 false, !{i32 0, i32 9}}}, null, null}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.ResRet.f32 @dx.op.textureLoad.f32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i32)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
%x = call %dx.types.ResRet.f32 @dx.op.textureLoad.f32(i32 66, %dx.types.Handle %h, i32 ‹undef¦0›, i32 0, i32 0, i32 undef, i32 undef, i32 undef, i32 undef)  ; error: Instr.MipOnUAVLoad

; case: a multisampled load without a sample
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 3, i32 0, !{i32 0, i32 9}}}, null, null, null}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.ResRet.f32 @dx.op.textureLoad.f32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i32)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
%x = call %dx.types.ResRet.f32 @dx.op.textureLoad.f32(i32 66, %dx.types.Handle %h, i32 ‹0¦undef›, i32 0, i32 0, i32 undef, i32 undef, i32 undef, i32 undef)  ; error: Instr.SampleIndexForLoad2DMS

; case: a level of a buffer
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 10, i32 0, !{i32 0, i32 9}}}, null, null, null}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.Dimensions @dx.op.getDimensions(i32, %dx.types.Handle, i32)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
%dx.types.Dimensions = type { i32, i32, i32, i32 }
%x = call %dx.types.Dimensions @dx.op.getDimensions(i32 72, %dx.types.Handle %h, i32 ‹undef¦0›)  ; error: Instr.MipLevelForGetDimension

; case: the depth of a 2D texture
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 9}}}, null, null, null}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.Dimensions @dx.op.getDimensions(i32, %dx.types.Handle, i32)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
%dx.types.Dimensions = type { i32, i32, i32, i32 }
%x = call %dx.types.Dimensions @dx.op.getDimensions(i32 72, %dx.types.Handle %h, i32 0)
%size = extractvalue %dx.types.Dimensions %x, ‹1¦2›  ; error: Instr.UndefResultForGetDimension

; case: an offset into a typed buffer
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 10, i32 0, !{i32 0, i32 9}}}, null, null, null}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.ResRet.f32 @dx.op.bufferLoad.f32(i32, %dx.types.Handle, i32, i32)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
%x = call %dx.types.ResRet.f32 @dx.op.bufferLoad.f32(i32 68, %dx.types.Handle %h, i32 0, i32 ‹undef¦0›)  ; error: Instr.CoordinateCountForRawTypedBuf

; case: a structured buffer without an offset
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 12, i32 0, !{i32 1, i32 4}}}, null, null, null}
; set: flags 16
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.ResRet.f32 @dx.op.bufferLoad.f32(i32, %dx.types.Handle, i32, i32)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
%x = call %dx.types.ResRet.f32 @dx.op.bufferLoad.f32(i32 68, %dx.types.Handle %h, i32 0, i32 ‹0¦undef›)  ; error: Instr.CoordinateCountForStructBuf

; case: a sample of integers
; set: stage ps
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 ‹9¦5›}}}, null, null, !{!{i32 0, %Block* undef, !"filter", i32 0, i32 0, i32 1, i32 0, null}}}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.ResRet.f32 @dx.op.sampleLevel.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, float, i32, i32, i32, float)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
%s = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 3, i32 0, i32 0, i1 false)
%x = call %dx.types.ResRet.f32 @dx.op.sampleLevel.f32(i32 62, %dx.types.Handle %h, %dx.types.Handle %s, float 0.5, float 0.5, float undef, float undef, i32 0, i32 0, i32 undef, float 0.0)  ; error: Instr.SampleCompType

; case: a plain sample through a sampler that compares
; set: stage ps
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 9}}}, null, null, !{!{i32 0, %Block* undef, !"filter", i32 0, i32 0, i32 1, i32 ‹0¦1›, null}}}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.ResRet.f32 @dx.op.sampleLevel.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, float, i32, i32, i32, float)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
%s = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 3, i32 0, i32 0, i1 false)
%x = call %dx.types.ResRet.f32 @dx.op.sampleLevel.f32(i32 62, %dx.types.Handle %h, %dx.types.Handle %s, float 0.5, float 0.5, float undef, float undef, i32 0, i32 0, i32 undef, float 0.0)  ; error: Instr.SamplerModeForSample

; case: a comparison through a plain sampler
; set: stage ps
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 9}}}, null, null, !{!{i32 0, %Block* undef, !"filter", i32 0, i32 0, i32 1, i32 ‹1¦0›, null}}}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.ResRet.f32 @dx.op.sampleCmpLevelZero.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, float, i32, i32, i32, float)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
%s = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 3, i32 0, i32 0, i1 false)
%x = call %dx.types.ResRet.f32 @dx.op.sampleCmpLevelZero.f32(i32 65, %dx.types.Handle %h, %dx.types.Handle %s, float 0.5, float 0.5, float undef, float undef, i32 0, i32 0, i32 undef, float 0.0)  ; error: Instr.SamplerModeForSampleC

; case: a bias of 16
; set: stage ps
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 9}}}, null, null, !{!{i32 0, %Block* undef, !"filter", i32 0, i32 0, i32 1, i32 0, null}}}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.ResRet.f32 @dx.op.sampleBias.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, float, i32, i32, i32, float, float)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
%s = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 3, i32 0, i32 0, i1 false)
%x = call %dx.types.ResRet.f32 @dx.op.sampleBias.f32(i32 61, %dx.types.Handle %h, %dx.types.Handle %s, float 0.5, float 0.5, float undef, float undef, i32 0, i32 0, i32 undef, float ‹15.0¦16.0›, float undef)  ; error: Instr.ImmBiasForSampleB

; case: an undefined component
; set: resources !{null, !{!{i32 0, %Block* undef, !"target", i32 0, i32 0, i32 1, i32 2, i1 false, i1 false, i1 false, !{i32 0, i32 9}}}, null, null}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare void @dx.op.textureStore.f32(i32, %dx.types.Handle, i32, i32, i32, float, float, float, float, i8)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
call void @dx.op.textureStore.f32(i32 67, %dx.types.Handle %h, i32 0, i32 0, i32 undef, float 1.0, float ‹1.0¦undef›, float 1.0, float 1.0, i8 15)  ; error: Instr.UndefinedValueForUAVStore

; case: a store of x and z
; set: resources !{null, !{!{i32 0, %Block* undef, !"target", i32 0, i32 0, i32 1, i32 11, i1 false, i1 false, i1 false, !{i32 0, i32 9}}}, null, null}
; set: flags 16
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare void @dx.op.bufferStore.f32(i32, %dx.types.Handle, i32, i32, float, float, float, float, i8)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
call void @dx.op.bufferStore.f32(i32 69, %dx.types.Handle %h, i32 0, i32 undef, float 1.0, float ‹1.0¦undef›, float 1.0, float undef, i8 ‹7¦5›)  ; error: Instr.WriteMaskGapForUAV

; case: a value that the mask leaves out
; set: resources !{null, !{!{i32 0, %Block* undef, !"target", i32 0, i32 0, i32 1, i32 11, i1 false, i1 false, i1 false, !{i32 0, i32 9}}}, null, null}
; set: flags 16
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare void @dx.op.bufferStore.f32(i32, %dx.types.Handle, i32, i32, float, float, float, float, i8)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
call void @dx.op.bufferStore.f32(i32 69, %dx.types.Handle %h, i32 0, i32 undef, float 1.0, float 1.0, float undef, float undef, i8 ‹3¦1›)  ; error: Instr.WriteMaskMatchValueForUAVStore

; case: three components of a texel
; set: resources !{null, !{!{i32 0, %Block* undef, !"target", i32 0, i32 0, i32 1, i32 2, i1 false, i1 false, i1 false, !{i32 0, i32 9}}}, null, null}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare void @dx.op.textureStore.f32(i32, %dx.types.Handle, i32, i32, i32, float, float, float, float, i8)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
call void @dx.op.textureStore.f32(i32 67, %dx.types.Handle %h, i32 0, i32 0, i32 undef, float 1.0, float 1.0, float 1.0, float ‹1.0¦undef›, i8 ‹15¦7›)  ; error: Instr.WriteMaskForTypedUAVStore

; case: constants from a texture
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 9}}}, null, !{!{i32 0, %Block* undef, !"constants", i32 0, i32 0, i32 1, i32 16, null}}, null}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32, %dx.types.Handle, i32)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 ‹2¦0›, i32 0, i32 0, i1 false)
%x = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %h, i32 0)  ; error: Instr.CBufferClassForCBufferHandle

; case: eight halves in a row, without native 16-bit types
; set: flags ‹8388640¦32›
; set: resources !{null, null, !{!{i32 0, %Block* undef, !"constants", i32 0, i32 0, i32 1, i32 16, null}}, null}
%dx.types.CBufRet.f16.8 = type { half, half, half, half, half, half, half, half }
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.CBufRet.f16.8 @dx.op.cbufferLoadLegacy.f16(i32, %dx.types.Handle, i32)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 2, i32 0, i32 0, i1 false)
%x = call %dx.types.CBufRet.f16.8 @dx.op.cbufferLoadLegacy.f16(i32 59, %dx.types.Handle %h, i32 0)  ; error: Instr.IllegalDXILOpFunction
%y = extractvalue %dx.types.CBufRet.f16.8 %x, 7

; case: the second row of 16 bytes
; set: resources !{null, null, !{!{i32 0, %Block* undef, !"constants", i32 0, i32 0, i32 1, i32 16, null}}, null}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32, %dx.types.Handle, i32)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 2, i32 0, i32 0, i1 false)
%x = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %h, i32 ‹0¦1›)  ; error: Instr.CBufferOutOfBound

; case: an atomic sum in a shader resource view
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 9}}}, !{!{i32 0, %Block* undef, !"target", i32 0, i32 0, i32 1, i32 2, i1 false, i1 false, i1 false, !{i32 0, i32 9}}}, null, null}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare i32 @dx.op.atomicBinOp.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 ‹1¦0›, i32 0, i32 0, i1 false)
%x = call i32 @dx.op.atomicBinOp.i32(i32 78, %dx.types.Handle %h, i32 0, i32 0, i32 0, i32 undef, i32 1)  ; error: Instr.AtomicIntrinNonUAV

; case: the counter of a shader resource view
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 12, i32 0, !{i32 1, i32 4}}}, !{!{i32 0, %Block* undef, !"target", i32 0, i32 0, i32 1, i32 12, i1 false, i1 true, i1 false, !{i32 1, i32 4}}}, null, null}
; set: flags 16
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare i32 @dx.op.bufferUpdateCounter(i32, %dx.types.Handle, i8)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 ‹1¦0›, i32 0, i32 0, i1 false)
%x = call i32 @dx.op.bufferUpdateCounter(i32 70, %dx.types.Handle %h, i8 1)  ; error: Instr.BufferUpdateCounterOnUAV, Instr.BufferUpdateCounterOnResHasCounter

; case: a counter that is not declared
; set: resources !{null, !{!{i32 0, %Block* undef, !"target", i32 0, i32 0, i32 1, i32 12, i1 false, i1 ‹true¦false›, i1 false, !{i32 1, i32 4}}}, null, null}
; set: flags 16
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare i32 @dx.op.bufferUpdateCounter(i32, %dx.types.Handle, i8)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
%x = call i32 @dx.op.bufferUpdateCounter(i32 70, %dx.types.Handle %h, i8 1)  ; error: Instr.BufferUpdateCounterOnResHasCounter

; case: an alignment that is computed
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 11, i32 0, !{i32 0, i32 9}}}, null, null, null}
; set: flags 16
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.ResRet.f32 @dx.op.rawBufferLoad.f32(i32, %dx.types.Handle, i32, i32, i8, i32)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
%n = add i32 1, 1
%x = call %dx.types.ResRet.f32 @dx.op.rawBufferLoad.f32(i32 139, %dx.types.Handle %h, i32 0, i32 undef, i8 1, i32 ‹4¦%n›)  ; error: Instr.ConstAlignForRawBuf

; case: 64 raw bits in shader model 6.2
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 11, i32 0, !{i32 0, i32 9}}}, null, null, null}
; set: flags 16
; set: minor ‹3¦2›
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.ResRet.i64 @dx.op.rawBufferLoad.i64(i32, %dx.types.Handle, i32, i32, i8, i32)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
%x = call %dx.types.ResRet.i64 @dx.op.rawBufferLoad.i64(i32 139, %dx.types.Handle %h, i32 0, i32 undef, i8 1, i32 8)  ; error: Sm.64bitRawBufferLoadStore

; case: a number that is no status
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 9}}}, null, null, null}
; set: flags 4096
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.ResRet.f32 @dx.op.textureLoad.f32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i32)
declare i1 @dx.op.checkAccessFullyMapped.i32(i32, i32)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
%x = call %dx.types.ResRet.f32 @dx.op.textureLoad.f32(i32 66, %dx.types.Handle %h, i32 0, i32 0, i32 0, i32 undef, i32 undef, i32 undef, i32 undef)
%status = extractvalue %dx.types.ResRet.f32 %x, 4
%y = call i1 @dx.op.checkAccessFullyMapped.i32(i32 71, i32 ‹%status¦1›)  ; error: Instr.CheckAccessFullyMapped

; case: a comparison of a resource's address
; prelude: library
; set: resources !{!{!{i32 0, %Block* @a, !"image", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 9}}}, null, null, null}
@a = external constant %Block
%v = ‹load %Block, %Block* @a¦icmp eq %Block* @a, null›  ; error: Instr.ResourceUser

; case: records out of the order of their ids
; set: resources !{!{!{i32 ‹0¦1›, %Block* undef, !"a", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 9}}, !{i32 ‹1¦0›, %Block* undef, !"b", i32 0, i32 1, i32 1, i32 2, i32 0, !{i32 0, i32 9}}}, null, null, null}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 ‹0¦1›, i1 false)  ; error: Instr.OpConstRange
