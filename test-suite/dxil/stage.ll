; prelude: shader

; case: a derivative in a compute shader before 6.6
; set: minor ‹6¦5›
declare float @dx.op.unary.f32(i32, float)
%x = call float @dx.op.unary.f32(i32 83, float 0.5)  ; error: Sm.IncompatibleThreadGroupDim

; case: group-shared memory in a pixel shader
; set: stage ‹cs¦ps›
@shared = addrspace(3) global i32 undef
store i32 1, i32 addrspace(3)* @shared  ; error: Sm.TGSMUnsupported

; case: a group barrier in a pixel shader
; set: stage ‹cs¦ps›
declare void @dx.op.barrier(i32, i32)
call void @dx.op.barrier(i32 80, i32 9)  ; error: Instr.BarrierModeForNonCS

; case: a barrier of records in a compute shader
; set: minor 8
declare void @dx.op.barrierByMemoryType(i32, i32, i32)
call void @dx.op.barrierByMemoryType(i32 244, i32 ‹1¦4›, i32 4)  ; error: Instr.BarrierRequiresNode
