; prelude: compute

; case: two coordinates
!dx.resources = !{!{null, !{!1}, null, null}}
!1 = !{i32 0, i32* undef, !"image", i32 0, i32 0, i32 1, i32 2, i1 false, i1 false, i1 false, !{i32 0, i32 9}}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare void @dx.op.textureStore.f32(i32, %dx.types.Handle, i32, i32, i32, float, float, float, float, i8)
%image = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
call void @dx.op.textureStore.f32(i32 67, %dx.types.Handle %image, i32 0, i32 0, i32 undef, float 1.0, float 1.0, float 1.0, float 1.0, i8 15)

; case: one coordinate for two dimensions
!dx.resources = !{!{null, !{!1}, null, null}}
!1 = !{i32 0, i32* undef, !"image", i32 0, i32 0, i32 1, i32 2, i1 false, i1 false, i1 false, !{i32 0, i32 9}}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare void @dx.op.textureStore.f32(i32, %dx.types.Handle, i32, i32, i32, float, float, float, float, i8)
%image = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
call void @dx.op.textureStore.f32(i32 67, %dx.types.Handle %image, i32 0, i32 undef, i32 undef, float 1.0, float 1.0, float 1.0, float 1.0, i8 15)  ; error: Instr.ResourceCoordinateMiss
