; set: kind 5
; set: minor 9
; set: result void
; set: value
; set: triple dxil-ms-dx
; set: dxil $minor
; set: validator 9
; set: flags 0
; set: signatures null
; set: resources null
; set: properties i32 4, !{i32 8, i32 8, i32 1}
; set: parameters
target triple = "$triple"
%dx.types.Handle = type { i8* }
%dx.types.HitObject = type { i8* }
%dx.types.NodeRecordHandle = type { i8* }
%dx.types.ResourceProperties = type { i32, i32 }
%dx.types.ResRet.f32 = type { float, float, float, float, i32 }
%dx.types.ResRet.i64 = type { i64, i64, i64, i64, i32 }
%dx.types.CBufRet.f32 = type { float, float, float, float }
%Block = type { float }
; slot: declare | define .. } | @* = | %* = type
define $result @main($parameters) {
; slot:
  ret $result $value
}
!dx.version = !{!{i32 1, i32 $dxil}}
!dx.valver = !{!{i32 1, i32 $validator}}
!dx.shaderModel = !{!{!"lib", i32 6, i32 $minor}}
!dx.entryPoints = !{!{null, !"", null, $resources, !{i32 0, i64 $flags}}, !{$result ($parameters)* @main, !"main", $signatures, null, !{i32 8, i32 $kind, $properties}}}
; slot: !* = ! | !* = distinct
