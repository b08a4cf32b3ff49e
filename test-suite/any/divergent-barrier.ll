; prelude: dxil/shader workgroup
declare void @dx.op.barrier(i32, i32)

; case: a barrier in a function, after an early return
define internal void @meet() {
call void @dx.op.barrier(i32 80, i32 9)  ; warning: divergent-barrier
ret void
}
%is_past = icmp uge i32 %‹uniform¦varying›, 100
br i1 %is_past, label %past, label %within
past:
ret void
within:
call void @meet()

; case: a barrier in a loop, after the branches have met
br label %before
before:
br label %loop
loop:
%step = phi i32 [ 32, %before ], [ %half, %met ]
%is_low = icmp ult i32 %varying, %step
br i1 %is_low, label %low, label %met
low:
br label %met
met:
call void @dx.op.barrier(i32 80, i32 9)
%half = lshr i32 %step, 1
%goes_on = icmp ne i32 %half, 0
br i1 %goes_on, label %loop, label %after
after:

; case: a barrier that only orders memory
%is_low = icmp ult i32 %varying, 4
br i1 %is_low, label %low, label %after
low:
call void @dx.op.barrier(i32 80, i32 ‹8¦9›)  ; warning: divergent-barrier
br label %after
after:
