target triple = "dxil-ms-dx"
%dx.types.Handle = type { i8* }
; slot: declare
define void @main() {
; slot:
  ret void
}
!dx.version = !{!{i32 1, i32 5}}
!dx.valver = !{!{i32 1, i32 8}}
!dx.shaderModel = !{!{!"cs", i32 6, i32 5}}
; slot: !dx. | !0 = | !1 = | !2 = | !3 =
