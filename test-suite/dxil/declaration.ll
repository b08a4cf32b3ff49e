; prelude: compute

; case: used
declare float @dx.op.unary.f32(i32, float)
%x = call float @dx.op.unary.f32(i32 13, float 0.5)

; case: not used
declare float @dx.op.unary.f32(i32, float)  ; error: Decl.UsedExternalFunction
