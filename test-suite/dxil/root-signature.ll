; prelude: shader

; case: another register
; prelude:
target triple = "dxil-pc-shadermodel6.6-pixel"
define void @main() "hlsl.shader"="pixel" {
%hits = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, i1 false)
ret void
}
!dx.rootsignatures = !{!{ptr @main, !{!{!"RootUAV", i32 0, i32 ‹2¦3›, i32 0, i32 0}}, i32 2}}
; error: root-signature-unbound

; case: a range of a kind that does not exist
; prelude:
target triple = "dxil-pc-shadermodel6.6-pixel"
define void @main() "hlsl.shader"="pixel" {
%hits = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, i1 false)
ret void
}
!dx.rootsignatures = !{!{ptr @main, !{!{!"RootUAV", i32 0, i32 2, i32 0, i32 0}, !{!"DescriptorTable", i32 0, !{!"‹SRV¦RTV›", i32 1, i32 0, i32 0, i32 -1, i32 0}}}, i32 2}}
; error: root-signature-malformed

; case: data that is both volatile and static
; prelude:
target triple = "dxil-pc-shadermodel6.6-pixel"
define void @main() "hlsl.shader"="pixel" {
%hits = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, i1 false)
ret void
}
!dx.rootsignatures = !{!{ptr @main, !{!{!"RootUAV", i32 0, i32 2, i32 0, i32 ‹8¦10›}}, i32 2}}
; error: root-signature-flags

; case: a stage that does not exist
; prelude:
target triple = "dxil-pc-shadermodel6.6-pixel"
define void @main() "hlsl.shader"="pixel" {
%hits = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, i1 false)
ret void
}
!dx.rootsignatures = !{!{ptr @main, !{!{!"RootUAV", i32 0, i32 2, i32 0, i32 0}, !{!"RootUAV", i32 ‹7¦8›, i32 3, i32 0, i32 0}}, i32 2}}
; error: root-signature-visibility

; case: a space of the system
; prelude:
target triple = "dxil-pc-shadermodel6.6-pixel"
define void @main() "hlsl.shader"="pixel" {
%hits = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, i1 false)
ret void
}
!dx.rootsignatures = !{!{ptr @main, !{!{!"RootUAV", i32 0, i32 2, i32 0, i32 0}, !{!"RootUAV", i32 0, i32 2, i32 ‹1¦-1›, i32 0}}, i32 2}}
; error: root-signature-space

; case: samplers beside textures
; prelude:
target triple = "dxil-pc-shadermodel6.6-pixel"
define void @main() "hlsl.shader"="pixel" {
%hits = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, i1 false)
ret void
}
!dx.rootsignatures = !{!{ptr @main, !{!{!"RootUAV", i32 0, i32 2, i32 0, i32 0}, !{!"DescriptorTable", i32 0, !{!"SRV", i32 1, i32 0, i32 0, i32 -1, i32 0}, !{!"‹CBV¦Sampler›", i32 1, i32 0, i32 0, i32 -1, i32 0}}}, i32 2}}
; error: root-signature-table

; case: a range after one without an end
; prelude:
target triple = "dxil-pc-shadermodel6.6-pixel"
define void @main() "hlsl.shader"="pixel" {
%hits = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, i1 false)
ret void
}
!dx.rootsignatures = !{!{ptr @main, !{!{!"RootUAV", i32 0, i32 2, i32 0, i32 0}, !{!"DescriptorTable", i32 0, !{!"SRV", i32 ‹1¦-1›, i32 0, i32 0, i32 -1, i32 0}, !{!"CBV", i32 1, i32 0, i32 0, i32 -1, i32 0}}}, i32 2}}
; error: root-signature-table

; case: an address mode that does not exist
; prelude:
target triple = "dxil-pc-shadermodel6.6-pixel"
define void @main() "hlsl.shader"="pixel" {
%hits = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, i1 false)
ret void
}
!dx.rootsignatures = !{!{ptr @main, !{!{!"RootUAV", i32 0, i32 2, i32 0, i32 0}, !{!"StaticSampler", i32 21, i32 ‹5¦6›, i32 1, i32 1, float 0.0, i32 16, i32 4, i32 0, float 0.0, float 8.0, i32 0, i32 0, i32 0}}, i32 2}}
; error: root-signature-sampler

; case: a descriptor within a table
; prelude:
target triple = "dxil-pc-shadermodel6.6-pixel"
define void @main() "hlsl.shader"="pixel" {
%hits = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, i1 false)
ret void
}
!dx.rootsignatures = !{!{ptr @main, !{!{!"RootUAV", i32 0, i32 2, i32 0, i32 0}, !{!"DescriptorTable", i32 0, !{!"UAV", i32 ‹2¦3›, i32 0, i32 0, i32 -1, i32 0}}}, i32 2}}
; error: root-signature-overlap

; case: no access for pixel shaders
; prelude:
target triple = "dxil-pc-shadermodel6.6-pixel"
define void @main() "hlsl.shader"="pixel" {
%hits = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, i1 false)
ret void
}
!dx.rootsignatures = !{!{ptr @main, !{!{!"RootFlags", i32 ‹2¦32›}, !{!"RootUAV", i32 0, i32 2, i32 0, i32 0}}, i32 2}}
; error: root-signature-denied

; case: a texture as a root descriptor
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 ‹16¦2›, i32 0, !{i32 0, i32 9}}}, null, null, null}
; part: RTS0 is 03000000 01000000 18000000 00000000 30000000 00000000 03000000 00000000 24000000 00000000 00000000 00000000
; error: root-signature-descriptor
