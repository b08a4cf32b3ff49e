; case: the shader's register
target triple = "dxil-pc-shadermodel6.6-compute"
define void @main() "hlsl.shader"="compute" {
  %hits = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, i1 false)
  ret void
}
!dx.rootsignatures = !{!{ptr @main, !{!{!"RootUAV", i32 0, i32 2, i32 0, i32 0}}, i32 2}}

; case: another register
target triple = "dxil-pc-shadermodel6.6-compute"
define void @main() "hlsl.shader"="compute" {
  %hits = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, i1 false)
  ret void
}
!dx.rootsignatures = !{!{ptr @main, !{!{!"RootUAV", i32 0, i32 3, i32 0, i32 0}}, i32 2}}
; error: Container.RootSignatureIncompatible
