; prelude: shader

; case: a fifth dimension
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 9}}}, null, null, null}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.Dimensions @dx.op.getDimensions(i32, %dx.types.Handle, i32)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
%dx.types.Dimensions = type { i32, i32, i32, i32, i32 }
%x = call %dx.types.Dimensions @dx.op.getDimensions(i32 72, %dx.types.Handle %h, i32 0)
%size = extractvalue %dx.types.Dimensions %x, ‹3¦4›  ; error: Instr.DxilStructUserOutOfBound

; case: a fence
‹¦fence seq_cst›  ; error: Instr.Allowed

; case: a sum with an undefined value
%x = add i32 1, ‹2¦undef›  ; error: Instr.NoReadingUninitialized

; case: a signed division by zero
%x = sdiv i32 1, ‹2¦0›  ; error: Instr.NoIDivByZero

; case: an unsigned division by zero
%x = udiv i32 1, ‹2¦0›  ; error: Instr.NoUDivByZero

; case: a pointer to wider elements
%v = alloca i32
%p = bitcast i32* %v to ‹float¦double›*  ; error: Instr.PtrBitCast

; case: a pointer to a struct
%v = alloca ‹i32¦%Block›
%p = bitcast ‹i32¦%Block›* %v to float*  ; error: Instr.StructBitCast

; case: the bits of a minimum-precision half
; set: flags ‹8388640¦32›
%x = bitcast half 0xH3C00 to i16  ; error: Instr.MinPrecisonBitCast

; case: a precise minimum-precision half
; set: flags ‹8388640¦32›
%x = fpext half 0xH3C00 to float, !dx.precise !{i32 1}  ; error: Instr.MinPrecisionNotPrecise

; case: a cast to device memory
%v = alloca i32
%p = addrspacecast i32* %v to i32 addrspace(‹4¦1›)*  ; error: Instr.NoGenericPtrAddrSpaceCast

; case: an atomic change of a constant
@shared = addrspace(3) ‹global¦constant› i32 0
%x = atomicrmw add i32 addrspace(3)* @shared, i32 1 seq_cst  ; error: Instr.AtomicConst

; case: an atomic change of a local
@shared = addrspace(3) global i32 undef
%v = alloca i32
%x = cmpxchg i32 addrspace(3)* @shared, i32 0, i32 1 seq_cst seq_cst
%y = atomicrmw add ‹i32 addrspace(3)* @shared¦i32* %v›, i32 1 seq_cst  ; error: Instr.AtomicOpNonGroupsharedOrRecord

; case: a pointer that is chosen
@shared = addrspace(3) global i32 undef
%p = ‹getelementptr i32, i32 addrspace(3)* @shared, i32 0¦select i1 true, i32 addrspace(3)* @shared, i32 addrspace(3)* @shared›  ; error: Instr.FailToResloveTGSMPointer

; case: a variable for a whole result
%v = alloca ‹float¦%dx.types.ResRet.f32›  ; error: Instr.DxilStructUser

; case: a member of the shader's own struct
%v = alloca %Block
%whole = load %Block, %Block* %v
‹¦%x = extractvalue %Block %whole, 0›  ; error: Instr.ExtractValue

; case: the fifth of four elements
%v = alloca [4 x i32]
%p = getelementptr [4 x i32], [4 x i32]* %v, i32 0, i32 ‹3¦4›  ; error: Instr.InBoundsAccess

; case: a divisor that folds to zero
%x = udiv i32 1, select (i1 icmp slt (i32 ‹1¦-1›, i32 0), i32 sub (i32 2, i32 zext (i8 2 to i32)), i32 1)  ; error: Instr.NoUDivByZero

; case: a divisor from a constant vector
%x = udiv i32 1, extractelement (<2 x i32> <i32 0, i32 7>, i32 ‹1¦0›)  ; error: Instr.NoUDivByZero

; case: a pointer to a shorter array
%v = alloca [2 x i32]
%p = bitcast [2 x i32]* %v to [‹2¦1› x float]*  ; error: Instr.PtrBitCast
