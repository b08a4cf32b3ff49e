; set: stage ps
; set: properties i32 5, !{i32 0, i32 0, i32 0}
; set: signatures !{!{!{i32 0, !"TEXCOORD", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 1, i32 0, i8 0, null}, !{i32 1, !"MATERIAL", i8 5, i8 0, !{i32 0}, i8 1, i32 1, i8 1, i32 1, i8 0, null}}, null, null}
; set: resources !{!{!{i32 0, %Block* undef, !"maps", i32 0, i32 0, i32 4, i32 2, i32 0, !{i32 0, i32 9}}}, null, !{!{i32 0, %Block* undef, !"constants", i32 0, i32 0, i32 1, i32 4, null}}, null}
declare float @dx.op.loadInput.f32(i32, i32, i32, i8, i32)
declare i32 @dx.op.loadInput.i32(i32, i32, i32, i8, i32)
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32, %dx.types.Handle, i32)
%u = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 0, i32 undef)
%varying = fptoui float %u to i32
%flat = call i32 @dx.op.loadInput.i32(i32 4, i32 1, i32 0, i8 0, i32 undef)
%constants = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 2, i32 0, i32 0, i1 false)
%row = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %constants, i32 0)
%constant = extractvalue %dx.types.CBufRet.f32 %row, 0
%uniform = fptoui float %constant to i32
