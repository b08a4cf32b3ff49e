; prelude: shader

; case: a variable of 8 bits
%v = alloca ‹i32¦i8›  ; error: Types.I8

; case: an integer of 24 bits
%v = alloca ‹i32¦i24›  ; error: Types.IntWidth

; case: an array of arrays
%v = alloca ‹[4 x i32]¦[2 x [2 x i32]]›  ; error: Types.NoMultiDim

; case: a vector before shader model 6.9
%v = alloca ‹[2 x float]¦<2 x float>›  ; error: Types.NoVector

; case: a pointer in a struct
%v = alloca ‹{ i32 }¦{ i32* }›  ; error: Types.NoPtrToPtr

; case: a float of 128 bits
%v = alloca ‹float¦fp128›  ; error: Types.Defined

; case: a pointer to bytes, for other than a lifetime
; prelude: library
declare void @‹llvm.lifetime.end¦clear›(i64, i8*)
%v = alloca i32
%p = bitcast i32* %v to i8*
call void @‹llvm.lifetime.end¦clear›(i64 4, i8* %p)  ; error: Types.I8

; case: a load of a vector
; set: minor ‹9¦8›
%x = load <2 x i32>, <2 x i32>* null  ; error: Types.NoVector
