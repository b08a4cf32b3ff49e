; case: a derivative in a pixel shader
; prelude: pixel
!0 = !{}
declare float @dx.op.unary.f32(i32, float)
%x = call float @dx.op.unary.f32(i32 83, float 0.5)

; case: a derivative in a compute shader before 6.6
; prelude: compute
declare float @dx.op.unary.f32(i32, float)
%x = call float @dx.op.unary.f32(i32 83, float 0.5)  ; error: Sm.IncompatibleThreadGroupDim
