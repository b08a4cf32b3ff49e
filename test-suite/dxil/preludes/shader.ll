; set: stage cs
; set: minor 5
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
define void @main($parameters) {
; slot:
  ret void
}
!dx.version = !{!{i32 1, i32 $dxil}}
!dx.valver = !{!{i32 1, i32 $validator}}
!dx.shaderModel = !{!{!"$stage", i32 6, i32 $minor}}
!dx.entryPoints = !{!{void ($parameters)* @$entry, !"main", $signatures, $resources, !{i32 0, i64 $flags, $properties}}}
; set: entry main
; slot: !* = ! | !* = distinct
