; prelude: amplification

; case: one dispatch
declare void @dx.op.dispatchMesh.payload(i32, i32, i32, i32, { i32 }*)
%payload = alloca { i32 }
call void @dx.op.dispatchMesh.payload(i32 173, i32 1, i32 1, i32 1, { i32 }* %payload)

; case: no dispatch
%payload = alloca { i32 }  ; error: Instr.NotOnceDispatchMesh
