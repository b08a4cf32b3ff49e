; case: an index from an interpolated input
; prelude: dxil/shader maps
%map = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 %‹uniform¦varying›, i1 false)  ; warning: divergent-index

; case: an index with its mark
; prelude: dxil/shader maps
%map = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 %varying, i1 ‹true¦false›)  ; warning: divergent-index

; case: a flat input proves nothing
; prelude: dxil/shader maps
%map = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 %flat, i1 false)

; case: an index that a wave shares
; prelude: dxil/shader maps
; set: flags 524288
declare i32 @dx.op.waveReadLaneFirst.i32(i32, i32)
%shared = call i32 @dx.op.waveReadLaneFirst.i32(i32 118, i32 %varying)
%map = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 %‹shared¦varying›, i1 false)  ; warning: divergent-index

; case: constants that a branch chooses between
; prelude: dxil/shader maps
%is_low = icmp ult i32 %‹uniform¦varying›, 2
br i1 %is_low, label %low, label %high
low:
br label %after
high:
br label %after
after:
%index = phi i32 [ 0, %low ], [ 1, %high ]
%map = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 %index, i1 false)  ; warning: divergent-index

; case: the counter of a loop whose bound varies, within it and after it
; prelude: dxil/shader maps
br label %before
before:
br label %loop
loop:
%count = phi i32 [ 0, %before ], [ %next, %loop ]
%map_within = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 %count, i1 false)
%next = add i32 %count, 1
%goes_on = icmp ult i32 %next, %‹uniform¦varying›
br i1 %goes_on, label %loop, label %after
after:
%map = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 %next, i1 false)  ; warning: divergent-index

; case: one element of a local array
; prelude: dxil/shader maps
%array = alloca [2 x i32], align 4
%first = getelementptr [2 x i32], [2 x i32]* %array, i32 0, i32 0
%second = getelementptr [2 x i32], [2 x i32]* %array, i32 0, i32 1
store i32 %uniform, i32* %first, align 4
store i32 %varying, i32* %second, align 4
%index = load i32, i32* %‹first¦second›, align 4
%map = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 %index, i1 false)  ; warning: divergent-index

; case: an index into the heap, from the result of a function
; prelude: dxil/shader workgroup
; set: minor 6
; set: flags 1073741824
declare %dx.types.Handle @dx.op.createHandleFromHeap(i32, i32, i1, i1)
define internal i32 @tile(i32 %at) {
%tile = lshr i32 %at, 1
ret i32 %tile
}
%index = call i32 @tile(i32 %‹uniform¦varying›)
%map = call %dx.types.Handle @dx.op.createHandleFromHeap(i32 218, i32 %index, i1 false, i1 false)  ; warning: divergent-index

; case: a loop that serves one index in each round
; prelude: dxil/shader maps
; set: flags 524288
declare i32 @dx.op.waveReadLaneFirst.i32(i32, i32)
br label %loop
loop:
%first = call i32 @dx.op.waveReadLaneFirst.i32(i32 118, i32 %varying)
%is_served = icmp ‹eq¦ult› i32 %first, %varying
br i1 %is_served, label %serve, label %next
serve:
%map = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 %varying, i1 false)  ; warning: divergent-index
%is_done = icmp ugt i32 %uniform, 0
br i1 %is_done, label %after, label %next
next:
br label %loop
after:
