; prelude: shader

; case: an opcode that is computed
declare float @dx.op.unary.f32(i32, float)
%n = add i32 1, 1
%x = call float @dx.op.unary.f32(i32 ‹6¦%n›, float 1.0)  ; error: Instr.OpConst

; case: an opcode that does not exist
declare float @dx.op.unary.f32(i32, float)
%x = call float @dx.op.unary.f32(i32 ‹6¦9999›, float 1.0)  ; error: Instr.IllegalDXILOpCode

; case: the opcode of a binary operation
declare float @dx.op.unary.f32(i32, float)
%x = call float @dx.op.unary.f32(i32 ‹6¦35›, float 1.0)  ; error: Instr.IllegalDXILOpFunction

; case: an opcode of a preview
declare float @dx.op.unary.f32(i32, float)
%x = call float @dx.op.unary.f32(i32 ‹6¦2147483648›, float 1.0)  ; error: Instr.ExpDXILOpCodeRequiresExpSM

; case: the sine of a double
; set: flags 4
declare double @dx.op.unary.f64(i32, double)
%x = call double @dx.op.unary.f64(i32 ‹6¦13›, double 1.0)  ; error: Instr.Oload

; case: a float for a component
‹declare i32 @dx.op.threadId.i32(i32, i32)¦›
‹¦declare i32 @dx.op.threadId.i32(i32, float)›
%x = call i32 @dx.op.threadId.i32(i32 93, ‹i32 0¦float 0.0›)  ; error: Instr.CallOload

; case: the second row of one
; set: stage ps
; set: signatures !{!{!{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 4, i32 0, i8 0, null}}, null, null}
declare float @dx.op.loadInput.f32(i32, i32, i32, i8, i32)
%x = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 ‹0¦1›, i8 0, i32 undef)  ; error: Instr.OperandRange

; case: a discard in a compute shader
; set: stage ‹ps¦cs›
declare void @dx.op.discard(i32, i1)
call void @dx.op.discard(i32 82, i1 true)  ; error: Sm.Opcode

; case: CreateHandle in shader model 6.6
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 9}}}, null, null, null}
; set: minor ‹5¦6›
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)  ; error: Sm.OpcodeInInvalidFunction

; case: a test of a half in shader model 6.8
; set: flags 32
; set: minor ‹9¦8›
declare i1 @dx.op.isSpecialFloat.f16(i32, half)
%x = call i1 @dx.op.isSpecialFloat.f16(i32 8, half 0xH3C00)  ; error: Sm.IsSpecialFloat

; case: a vertex in a pixel shader
; set: stage ps
; set: signatures !{!{!{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 4, i32 0, i8 0, null}}, null, null}
declare float @dx.op.loadInput.f32(i32, i32, i32, i8, i32)
%x = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 0, i32 ‹undef¦0›)  ; error: Sm.Operand

; case: a kind of memory that does not exist
; set: minor 8
declare void @dx.op.barrierByMemoryType(i32, i32, i32)
call void @dx.op.barrierByMemoryType(i32 244, i32 ‹1¦16›, i32 4)  ; error: Instr.BarrierFlagInvalid

; case: a kind of memory that is computed
; set: minor 8
declare void @dx.op.barrierByMemoryType(i32, i32, i32)
%n = add i32 1, 1
call void @dx.op.barrierByMemoryType(i32 244, i32 ‹1¦%n›, i32 4)  ; error: Instr.BarrierNonConstantFlagArgument

; case: UAVs both globally and in the group
declare void @dx.op.barrier(i32, i32)
call void @dx.op.barrier(i32 80, i32 ‹2¦6›)  ; error: Instr.BarrierModeUselessUGroup

; case: a barrier that only waits
declare void @dx.op.barrier(i32, i32)
call void @dx.op.barrier(i32 80, i32 ‹9¦1›)  ; error: Instr.BarrierModeNoMemory

; case: the logarithm of infinity
declare float @dx.op.unary.f32(i32, float)
%x = call float @dx.op.unary.f32(i32 23, float ‹1.0¦0x7FF0000000000000›)  ; error: Instr.NoIndefiniteLog

; case: the arc cosine of infinity
declare float @dx.op.unary.f32(i32, float)
%x = call float @dx.op.unary.f32(i32 15, float ‹1.0¦0x7FF0000000000000›)  ; error: Instr.NoIndefiniteAcos

; case: the arc sine of infinity
declare float @dx.op.unary.f32(i32, float)
%x = call float @dx.op.unary.f32(i32 16, float ‹1.0¦0x7FF0000000000000›)  ; error: Instr.NoIndefiniteAsin

; case: the arc sine of 2
declare float @dx.op.unary.f32(i32, float)
%x = call float @dx.op.unary.f32(i32 16, float ‹1.0¦2.0›)  ; warning: tolerated-range

; case: the derivative of infinity
; set: stage ps
declare float @dx.op.unary.f32(i32, float)
%x = call float @dx.op.unary.f32(i32 83, float ‹1.0¦0x7FF0000000000000›)  ; error: Instr.NoIndefiniteDsxy

; case: an undefined hit object
; prelude: library
; set: kind 7
declare %dx.types.HitObject @dx.op.hitObject_MakeNop(i32)
declare void @dx.op.maybeReorderThread(i32, %dx.types.HitObject, i32, i32)
%hit = call %dx.types.HitObject @dx.op.hitObject_MakeNop(i32 266)
call void @dx.op.maybeReorderThread(i32 268, %dx.types.HitObject ‹%hit¦undef›, i32 0, i32 0)  ; error: Instr.UndefHitObject

; case: two bits of an undefined hint
; prelude: library
; set: kind 7
declare %dx.types.HitObject @dx.op.hitObject_MakeNop(i32)
declare void @dx.op.maybeReorderThread(i32, %dx.types.HitObject, i32, i32)
%hit = call %dx.types.HitObject @dx.op.hitObject_MakeNop(i32 266)
call void @dx.op.maybeReorderThread(i32 268, %dx.types.HitObject %hit, i32 ‹1¦undef›, i32 2)  ; error: Instr.MayReorderThreadUndefCoherenceHintParam

; case: an offset of 2 into the root table
; prelude: library
; set: kind 7
declare %dx.types.HitObject @dx.op.hitObject_MakeNop(i32)
declare i32 @dx.op.hitObject_LoadLocalRootTableConstant(i32, %dx.types.HitObject, i32)
%hit = call %dx.types.HitObject @dx.op.hitObject_MakeNop(i32 266)
%x = call i32 @dx.op.hitObject_LoadLocalRootTableConstant(i32 288, %dx.types.HitObject %hit, i32 ‹4¦2›)  ; error: Instr.ParamMultiple

; case: a group id in a coalescing node
; prelude: library
; set: kind 15
; set: properties i32 13, i32 ‹1¦2›, i32 4, !{i32 4, i32 1, i32 1}
declare i32 @dx.op.groupId.i32(i32, i32)
%x = call i32 @dx.op.groupId.i32(i32 94, i32 0)  ; error: Instr.SVConflictingLaunchMode

; case: a record that is completed twice
; prelude: library
; set: kind 15
; set: properties i32 13, i32 1, i32 4, !{i32 4, i32 1, i32 1}
declare %dx.types.NodeRecordHandle @dx.op.createNodeInputRecordHandle(i32, i32)
declare void @dx.op.outputComplete(i32, %dx.types.NodeRecordHandle)
%record = call %dx.types.NodeRecordHandle @dx.op.createNodeInputRecordHandle(i32 250, i32 0)
call void @dx.op.outputComplete(i32 241, %dx.types.NodeRecordHandle %record)
‹¦call void @dx.op.outputComplete(i32 241, %dx.types.NodeRecordHandle %record)›  ; error: Instr.NodeRecordHandleUseAfterComplete

; case: ray flags that are computed
; set: flags 33554432
; set: minor 9
declare i32 @dx.op.allocateRayQuery(i32, i32)
%n = add i32 1, 1
%q = call i32 @dx.op.allocateRayQuery(i32 178, i32 ‹0¦%n›)  ; error: Decl.AllocateRayQueryFlagsAreConst

; case: query flags that are computed
; set: flags 33554432
; set: minor 9
declare i32 @dx.op.allocateRayQuery2(i32, i32, i32)
%n = add i32 1, 1
%q = call i32 @dx.op.allocateRayQuery2(i32 258, i32 0, i32 ‹0¦%n›)  ; error: Decl.AllocateRayQuery2FlagsAreConst

; case: two-state micromaps that are not allowed
; set: flags 33554432
; set: minor 9
declare i32 @dx.op.allocateRayQuery2(i32, i32, i32)
%q = call i32 @dx.op.allocateRayQuery2(i32 258, i32 1024, i32 ‹1¦0›)  ; error: Decl.AllowOpacityMicromapsExpectedGivenForceOMM2State

; case: an input that a helper reads
; set: stage ps
; set: signatures !{!{!{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 4, i32 0, i8 0, null}}, null, null}
declare float @dx.op.loadInput.f32(i32, i32, i32, i8, i32)
define void @help() {
‹¦%x = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 0, i32 undef)›  ; error: Instr.SignatureOperationNotInEntry
ret void
}
%x = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 0, i32 undef)

; case: a stream that a helper cuts
‹¦declare void @dx.op.cutStream(i32, i8)›
define void @help() {
‹¦call void @dx.op.cutStream(i32 98, i8 0)›  ; error: Instr.SignatureOperationNotInEntry
ret void
}

; case: a constant input at the centroid
; set: stage ps
; set: signatures !{!{!{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 ‹2¦1›, i32 1, i8 4, i32 0, i8 0, null}}, null, null}
declare float @dx.op.evalCentroid.f32(i32, i32, i32, i8)
%x = call float @dx.op.evalCentroid.f32(i32 89, i32 0, i32 0, i8 0)  ; error: Instr.EvalInterpolationMode

; case: the position at the centroid
; set: stage ps
; set: signatures !{!{!{i32 0, !"‹A¦SV_Position›", i8 9, i8 ‹0¦3›, !{i32 0}, i8 2, i32 1, i8 4, i32 0, i8 0, null}}, null, null}
declare float @dx.op.evalCentroid.f32(i32, i32, i32, i8)
%x = call float @dx.op.evalCentroid.f32(i32 89, i32 0, i32 0, i8 0)  ; error: Instr.CannotPullPosition

; case: an interpolated input at a vertex
; set: stage ps
; set: signatures !{!{!{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 ‹1¦2›, i32 1, i8 4, i32 0, i8 0, null}}, null, null}
; set: flags 4194304
declare float @dx.op.attributeAtVertex.f32(i32, i32, i32, i8, i8)
%x = call float @dx.op.attributeAtVertex.f32(i32 137, i32 0, i32 0, i8 0, i8 0)  ; error: Instr.AttributeAtVertexNoInterpolation

; case: a third component on a quad
; set: stage ds
; set: properties i32 2, !{i32 ‹2¦3›, i32 3}
declare float @dx.op.domainLocation.f32(i32, i8)
%x = call float @dx.op.domainLocation.f32(i32 105, i8 2)  ; error: Sm.DomainLocationIdxOOB

; case: both kinds of coverage
; set: stage ps
; set: flags 1024
declare i32 @dx.op.innerCoverage.i32(i32)
‹¦declare i32 @dx.op.coverage.i32(i32)›
‹¦%x = call i32 @dx.op.coverage.i32(i32 91)›
%y = call i32 @dx.op.innerCoverage.i32(i32 92)  ; error: Sm.PSCoverageAndInnerCoverage

; case: an atomic instruction of 64 bits in shader model 6.5
; set: minor ‹6¦5›
; set: flags 269484032
@g = addrspace(3) global i64 undef
%x = atomicrmw add i64 addrspace(3)* @g, i64 1 seq_cst  ; error: Sm.OpcodeInInvalidFunction

; case: a type in the name of an operation that has no overloads
declare void @dx.op.barrier‹¦.f32›(i32, i32)
call void @dx.op.barrier‹¦.f32›(i32 80, i32 2)  ; error: Instr.IllegalDXILOpFunction
