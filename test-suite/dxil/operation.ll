; prelude: compute

; case: the opcode of a sine
declare float @dx.op.unary.f32(i32, float)
%x = call float @dx.op.unary.f32(i32 13, float 0.5)

; case: an opcode of another function
declare float @dx.op.unary.f32(i32, float)
%x = call float @dx.op.unary.f32(i32 35, float 0.5)  ; error: Instr.IllegalDXILOpFunction
