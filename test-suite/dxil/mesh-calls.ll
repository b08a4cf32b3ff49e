; prelude: shader

; case: indices without counts
; set: stage ms
; set: properties i32 9, !{!{i32 1, i32 1, i32 1}, i32 3, i32 1, i32 2, i32 0}
declare void @dx.op.emitIndices(i32, i32, i32, i32, i32)
‹declare void @dx.op.setMeshOutputCounts(i32, i32, i32)¦›
‹call void @dx.op.setMeshOutputCounts(i32 168, i32 3, i32 1)¦›
call void @dx.op.emitIndices(i32 169, i32 0, i32 0, i32 1, i32 2)  ; error: Instr.MissingSetMeshOutputCounts

; case: counts that are set twice
; set: stage ms
; set: properties i32 9, !{!{i32 1, i32 1, i32 1}, i32 3, i32 1, i32 2, i32 0}
declare void @dx.op.setMeshOutputCounts(i32, i32, i32)
call void @dx.op.setMeshOutputCounts(i32 168, i32 3, i32 1)
‹¦call void @dx.op.setMeshOutputCounts(i32 168, i32 3, i32 1)›  ; error: Instr.MultipleSetMeshOutputCounts

; case: counts on one path
; set: stage ms
; set: properties i32 9, !{!{i32 1, i32 1, i32 1}, i32 3, i32 1, i32 2, i32 0}
declare void @dx.op.setMeshOutputCounts(i32, i32, i32)
declare void @dx.op.emitIndices(i32, i32, i32, i32, i32)
br i1 true, label %then, label %‹then¦end›
then:
call void @dx.op.setMeshOutputCounts(i32 168, i32 3, i32 1)
br label %end
end:
call void @dx.op.emitIndices(i32 169, i32 0, i32 0, i32 1, i32 2)  ; error: Instr.NonDominatingSetMeshOutputCounts

; case: a payload that is fetched twice
; set: stage ms
; set: properties i32 9, !{!{i32 1, i32 1, i32 1}, i32 3, i32 1, i32 2, i32 4}
declare %Block* @dx.op.getMeshPayload.Block(i32)
%p = call %Block* @dx.op.getMeshPayload.Block(i32 170)
‹¦%again = call %Block* @dx.op.getMeshPayload.Block(i32 170)›  ; error: Instr.MultipleGetMeshPayload

; case: no dispatch
; set: stage as
; set: properties i32 10, !{!{i32 1, i32 1, i32 1}, i32 4}
‹declare void @dx.op.dispatchMesh.Block(i32, i32, i32, i32, %Block*)¦›
%payload = alloca %Block  ; error: Instr.NotOnceDispatchMesh
‹call void @dx.op.dispatchMesh.Block(i32 173, i32 1, i32 1, i32 1, %Block* %payload)¦›

; case: a dispatch on one path
; set: stage as
; set: properties i32 10, !{!{i32 1, i32 1, i32 1}, i32 4}
declare void @dx.op.dispatchMesh.Block(i32, i32, i32, i32, %Block*)
%payload = alloca %Block
br i1 true, label %then, label %‹then¦end›
then:
call void @dx.op.dispatchMesh.Block(i32 173, i32 1, i32 1, i32 1, %Block* %payload)
br label %end
end:
; error: Instr.NonDominatingDispatchMesh
