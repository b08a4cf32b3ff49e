; prelude: dxil/shader maps
; args: --warn divergent-derivative
declare float @dx.op.unary.f32(i32, float)

; case: a derivative under a branch that varies
%is_low = icmp ult i32 %‹uniform¦varying›, 2
br i1 %is_low, label %low, label %after
low:
%slope = call float @dx.op.unary.f32(i32 83, float %u)  ; warning: divergent-derivative
br label %after
after:
