; case: a domain shader without the hull shader's patch constants
; args: --link
; error: link-patch-constants
target triple = "dxil-ms-dx"
define void @factors() {
  call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 0, i8 0, float 1.0)
  call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 1, i8 0, float 1.0)
  ret void
}
define void @hull() {
  ret void
}
define void @domain() {
  ret void
}
declare void @dx.op.storePatchConstant.f32(i32, i32, i32, i8, float) nounwind
!dx.version = !{!{i32 1, i32 3}}
!dx.valver = !{!{i32 1, i32 8}}
!dx.shaderModel = !{!{!"lib", i32 6, i32 3}}
!dx.entryPoints = !{!{null, !"", null, null, null}, !1, !2}
!0 = !{!{i32 0, !"SV_TessFactor", i8 9, i8 25, !{i32 0, i32 1}, i8 0, i32 2, i8 1, i32 0, i8 3, null}}
!1 = !{void ()* @hull, !"hull", !{null, null, !0}, null, !{i32 8, i32 3, i32 3, !3}}
!2 = !{void ()* @domain, !"domain", !{null, null, ‹!0¦null›}, null, !{i32 8, i32 4, i32 2, !{i32 1, i32 2}}}
!3 = !{void ()* @factors, i32 2, i32 2, i32 1, i32 1, i32 2, float 64.0}
