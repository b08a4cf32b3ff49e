; prelude: shader

; case: 65 threads deep
; set: properties i32 4, !{i32 1, i32 1, i32 ‹64¦65›}
; error: Sm.ThreadGroupChannelRange

; case: 2,048 threads
; set: properties i32 4, !{i32 32, i32 32, i32 ‹1¦2›}
; error: Sm.MaxTheadGroup

; case: more than 32 KiB of group-shared memory
@shared = addrspace(3) global [‹8192¦8193› x i32] undef
%x = load [‹8192¦8193› x i32], [‹8192¦8193› x i32] addrspace(3)* @shared
; error: Sm.MaxTGSMSizeOnEntry

; case: 24 lanes
; set: properties i32 4, !{i32 8, i32 8, i32 1}, i32 11, !{i32 ‹32¦24›}
; set: minor 6
; error: Sm.WaveSizeValue

; case: a wave size in a pixel shader
; set: properties i32 4, !{i32 8, i32 8, i32 1}, i32 11, !{i32 32}
; set: minor 6
; set: stage ‹cs¦ps›
; error: Sm.WaveSizeOnComputeOrNode

; case: a single size in shader model 6.8
; set: properties i32 4, !{i32 8, i32 8, i32 1}, i32 11, !{i32 32}
; set: minor ‹7¦8›
; error: Sm.WaveSizeNeedsSM66or67

; case: a range in shader model 6.7
; set: properties i32 4, !{i32 8, i32 8, i32 1}, i32 23, !{i32 16, i32 32, i32 0}
; set: minor ‹8¦7›
; error: Sm.WaveSizeRangeNeedsSM68Plus

; case: two wave sizes
; set: properties i32 4, !{i32 8, i32 8, i32 1}, i32 11, !{i32 32}‹¦, i32 11, !{i32 64}›
; set: minor 6
; error: Sm.WaveSizeTagDuplicate

; case: a range that runs backwards
; set: properties i32 4, !{i32 8, i32 8, i32 1}, i32 23, !{i32 32, i32 ‹64¦16›, i32 0}
; set: minor 8
; error: Sm.WaveSizeMaxGreaterThanMin

; case: a preferred size outside the range
; set: properties i32 4, !{i32 8, i32 8, i32 1}, i32 23, !{i32 16, i32 32, i32 ‹32¦64›}
; set: minor 8
; error: Sm.WaveSizePreferredInRange

; case: a range without a start
; set: properties i32 4, !{i32 8, i32 8, i32 1}, i32 23, !{i32 ‹16¦0›, i32 32, i32 0}
; set: minor 8
; error: Sm.WaveSizeAllZeroWhenUndefined

; case: a preferred size without a range
; set: properties i32 4, !{i32 8, i32 8, i32 1}, i32 23, !{i32 32, i32 0, i32 ‹0¦32›}
; set: minor 8
; error: Sm.WaveSizeMaxAndPreferredZeroWhenNoRange

; case: a single size of two numbers
; set: properties i32 4, !{i32 8, i32 8, i32 1}, i32 11, !{i32 32‹¦, i32 0›}
; set: minor 6
; error: Sm.WaveSizeExpectsOneParam

; case: a range of two numbers
; set: properties i32 4, !{i32 8, i32 8, i32 1}, i32 23, !{i32 16, i32 32‹, i32 0¦›}
; set: minor 8
; error: Sm.WaveSizeRangeExpectsThreeParams

; case: a word for a size
; set: properties i32 4, !{i32 8, i32 8, i32 1}, i32 11, !{‹i32 32¦!"wide"›}
; set: minor 6
; error: Sm.WaveSizeNeedsConstantOperands

; case: a primitive that does not exist
; set: stage gs
; set: properties i32 1, !{i32 ‹3¦4›, i32 3, i32 1, i32 5, i32 1}
; error: Sm.GSValidInputPrimitive

; case: a list of triangles
; set: stage gs
; set: properties i32 1, !{i32 3, i32 3, i32 1, i32 ‹5¦4›, i32 1}
; error: Sm.GSValidOutputPrimitiveTopology

; case: 33 instances
; set: stage gs
; set: properties i32 1, !{i32 3, i32 3, i32 1, i32 5, i32 ‹32¦33›}
; error: Sm.GSInstanceCountRange

; case: 1,025 vertices
; set: stage gs
; set: properties i32 1, !{i32 3, i32 ‹1024¦1025›, i32 1, i32 5, i32 1}
; error: Sm.GSOutputVertexCountRange

; case: 257 vertices of four components
; set: stage gs
; set: properties i32 1, !{i32 3, i32 ‹256¦257›, i32 1, i32 5, i32 1}
; set: signatures !{null, !{!{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 4, i32 0, i8 0, null}}, null}
; error: Sm.GSTotalOutputVertexDataRange

; case: triangles in two streams
; set: stage gs
; set: properties i32 1, !{i32 3, i32 3, i32 3, i32 ‹1¦5›, i32 1}
; error: Sm.MultiStreamMustBePoint

; case: a domain that does not exist
; set: stage ds
; set: properties i32 2, !{i32 ‹2¦4›, i32 3}
; error: Sm.ValidDomain

; case: 33 control points
; set: stage ds
; set: properties i32 2, !{i32 2, i32 ‹32¦33›}
; error: Sm.DSInputControlPointCountRange

; case: 32 control points of 32 full rows
; set: stage hs
; set: signatures !{null, !{!{i32 0, !"A", i8 9, i8 0, !{i32 «31 × #, i32 »31}, i8 2, i32 32, i8 4, i32 0, i8 0, null}}, !{!{i32 0, !"SV_TessFactor", i8 9, i8 25, !{i32 0, i32 1}, i8 0, i32 2, i8 1, i32 0, i8 3, null}}}
; set: properties i32 3, !{void ()* @patch, i32 3, i32 ‹31¦32›, i32 1, i32 1, i32 2, float 64.0}
declare void @dx.op.storePatchConstant.f32(i32, i32, i32, i8, float)
define void @patch() {
call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 0, i8 0, float 1.0)
ret void
}
; error: Sm.OutputControlPointsTotalScalars

; case: 33 control points in
; set: stage hs
; set: signatures !{null, null, !{!{i32 0, !"SV_TessFactor", i8 9, i8 25, !{i32 0, i32 1}, i8 0, i32 2, i8 1, i32 0, i8 3, null}}}
; set: properties i32 3, !{void ()* @patch, i32 ‹32¦33›, i32 3, i32 1, i32 1, i32 2, float 64.0}
declare void @dx.op.storePatchConstant.f32(i32, i32, i32, i8, float)
define void @patch() {
call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 0, i8 0, float 1.0)
ret void
}
; error: Sm.HSInputControlPointCountRange

; case: 33 control points out
; set: stage hs
; set: signatures !{null, null, !{!{i32 0, !"SV_TessFactor", i8 9, i8 25, !{i32 0, i32 1}, i8 0, i32 2, i8 1, i32 0, i8 3, null}}}
; set: properties i32 3, !{void ()* @patch, i32 3, i32 ‹32¦33›, i32 1, i32 1, i32 2, float 64.0}
declare void @dx.op.storePatchConstant.f32(i32, i32, i32, i8, float)
define void @patch() {
call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 0, i8 0, float 1.0)
ret void
}
; error: Sm.OutputControlPointCountRange

; case: an input without control points
; set: stage hs
; set: signatures !{!{!{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 4, i32 0, i8 0, null}}, null, !{!{i32 0, !"SV_TessFactor", i8 9, i8 25, !{i32 0, i32 1}, i8 0, i32 2, i8 1, i32 0, i8 3, null}}}
; set: properties i32 3, !{void ()* @patch, i32 ‹1¦0›, i32 3, i32 1, i32 1, i32 2, float 64.0}
declare void @dx.op.storePatchConstant.f32(i32, i32, i32, i8, float)
define void @patch() {
call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 0, i8 0, float 1.0)
ret void
}
; error: Sm.ZeroHSInputControlPointWithInput

; case: three control points passed through as four
; set: stage hs
; set: signatures !{null, null, !{!{i32 0, !"SV_TessFactor", i8 9, i8 25, !{i32 0, i32 1}, i8 0, i32 2, i8 1, i32 0, i8 3, null}}}
; set: properties i32 3, !{void ()* @patch, i32 3, i32 4, i32 1, i32 1, i32 2, float 64.0}
; set: entry through
declare void @dx.op.storePatchConstant.f32(i32, i32, i32, i8, float)
define void @patch() {
call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 0, i8 0, float 1.0)
ret void
}
‹define void @through() { ret void }¦declare void @through()›  ; error: Decl.UsedExternalFunction, Decl.DxilFnExtern, Sm.HullPassThruControlPointCountMatch

; case: triangles from isolines
; set: stage hs
; set: signatures !{null, null, !{!{i32 0, !"SV_TessFactor", i8 9, i8 25, !{i32 0, i32 1}, i8 0, i32 2, i8 1, i32 0, i8 3, null}}}
; set: properties i32 3, !{void ()* @patch, i32 3, i32 3, i32 1, i32 1, i32 ‹2¦3›, float 64.0}
declare void @dx.op.storePatchConstant.f32(i32, i32, i32, i8, float)
define void @patch() {
call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 0, i8 0, float 1.0)
ret void
}
; error: Sm.IsoLineOutputPrimitiveMismatch

; case: a partitioning that does not exist
; set: stage hs
; set: signatures !{null, null, !{!{i32 0, !"SV_TessFactor", i8 9, i8 25, !{i32 0, i32 1}, i8 0, i32 2, i8 1, i32 0, i8 3, null}}}
; set: properties i32 3, !{void ()* @patch, i32 3, i32 3, i32 1, i32 ‹4¦5›, i32 2, float 64.0}
declare void @dx.op.storePatchConstant.f32(i32, i32, i32, i8, float)
define void @patch() {
call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 0, i8 0, float 1.0)
ret void
}
; error: Meta.TessellatorPartition

; case: a primitive that does not exist
; set: stage hs
; set: signatures !{null, null, !{!{i32 0, !"SV_TessFactor", i8 9, i8 25, !{i32 0, i32 1}, i8 0, i32 2, i8 1, i32 0, i8 3, null}}}
; set: properties i32 3, !{void ()* @patch, i32 3, i32 3, i32 1, i32 1, i32 ‹2¦0›, float 64.0}
declare void @dx.op.storePatchConstant.f32(i32, i32, i32, i8, float)
define void @patch() {
call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 0, i8 0, float 1.0)
ret void
}
; error: Meta.TessellatorOutputPrimitive

; case: a factor of 65
; set: stage hs
; set: signatures !{null, null, !{!{i32 0, !"SV_TessFactor", i8 9, i8 25, !{i32 0, i32 1}, i8 0, i32 2, i8 1, i32 0, i8 3, null}}}
; set: properties i32 3, !{void ()* @patch, i32 3, i32 3, i32 1, i32 1, i32 2, float ‹64.0¦65.0›}
declare void @dx.op.storePatchConstant.f32(i32, i32, i32, i8, float)
define void @patch() {
call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 0, i8 0, float 1.0)
ret void
}
; error: Meta.MaxTessFactor

; case: lines from triangles
; set: stage hs
; set: signatures !{null, null, !{!{i32 0, !"SV_TessFactor", i8 9, i8 25, !{i32 0, i32 1}, i8 0, i32 2, i8 1, i32 0, i8 3, null}}}
; set: properties i32 3, !{void ()* @patch, i32 3, i32 3, i32 ‹1¦2›, i32 1, i32 2, float 64.0}
declare void @dx.op.storePatchConstant.f32(i32, i32, i32, i8, float)
define void @patch() {
call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 0, i8 0, float 1.0)
ret void
}
; error: Sm.TessFactorSizeMatchDomain, Sm.TessFactorForDomain, Sm.TriOutputPrimitiveMismatch

; case: 257 vertices
; set: stage ms
; set: properties i32 9, !{!{i32 1, i32 1, i32 1}, i32 ‹256¦257›, i32 1, i32 2, i32 0}
; error: Sm.MeshShaderMaxVertexCount

; case: 257 primitives
; set: stage ms
; set: properties i32 9, !{!{i32 1, i32 1, i32 1}, i32 3, i32 ‹256¦257›, i32 2, i32 0}
; error: Sm.MeshShaderMaxPrimitiveCount

; case: more than 16 KiB of payload
; set: stage ms
; set: properties i32 9, !{!{i32 1, i32 1, i32 1}, i32 3, i32 1, i32 2, i32 ‹16384¦16388›}
; error: Sm.MeshShaderPayloadSize

; case: a payload that is declared empty
; set: stage ms
; set: properties i32 9, !{!{i32 1, i32 1, i32 1}, i32 3, i32 1, i32 2, i32 ‹4¦0›}
declare %Block* @dx.op.getMeshPayload.Block(i32)
%p = call %Block* @dx.op.getMeshPayload.Block(i32 170)  ; error: Sm.MeshShaderPayloadSizeDeclared

; case: more than 32 KiB of vertices
; set: stage ms
; set: properties i32 9, !{!{i32 1, i32 1, i32 1}, i32 ‹128¦129›, i32 1, i32 2, i32 0}
; set: signatures !{null, !{!{i32 0, !"A", i8 9, i8 0, !{i32 «15 × #, i32 »15}, i8 2, i32 16, i8 4, i32 0, i8 0, null}}, null}
; error: Sm.MeshShaderOutputSize

; case: 48 KiB of payload and vertices
; set: stage ms
; set: properties i32 9, !{!{i32 1, i32 1, i32 1}, i32 128, i32 1, i32 2, i32 ‹15360¦16384›}
; set: signatures !{null, !{!{i32 0, !"A", i8 9, i8 0, !{i32 «15 × #, i32 »15}, i8 2, i32 16, i8 4, i32 0, i8 0, null}}, null}
; error: Sm.MeshShaderInOutSize

; case: more than 16 KiB of payload
; set: stage as
; set: properties i32 10, !{!{i32 1, i32 1, i32 1}, i32 ‹16384¦16388›}
declare void @dx.op.dispatchMesh.Block(i32, i32, i32, i32, %Block*)
%payload = alloca %Block
call void @dx.op.dispatchMesh.Block(i32 173, i32 1, i32 1, i32 1, %Block* %payload)
; error: Sm.AmplificationShaderPayloadSize

; case: a payload that is declared empty
; set: stage as
; set: properties i32 10, !{!{i32 1, i32 1, i32 1}, i32 ‹4¦0›}
declare void @dx.op.dispatchMesh.Block(i32, i32, i32, i32, %Block*)
%payload = alloca %Block
call void @dx.op.dispatchMesh.Block(i32 173, i32 1, i32 1, i32 1, %Block* %payload)  ; error: Sm.AmplificationShaderPayloadSizeDeclared

; case: a compute shader with a kind of launch
; prelude: library
; set: kind ‹15¦5›
; set: properties i32 13, i32 1, i32 4, !{i32 4, i32 1, i32 1}
; error: Meta.ComputeWithNode

; case: a thread's record in a broadcasting node
; prelude: library
; set: kind 15
; set: properties i32 13, i32 1, i32 4, !{i32 4, i32 1, i32 1}, i32 20, !{!{i32 1, i32 ‹97¦33›}}
; error: Decl.NodeLaunchInputType

; case: two inputs
; prelude: library
; set: kind 15
; set: properties i32 13, i32 1, i32 4, !{i32 4, i32 1, i32 1}, i32 20, !{!{i32 1, i32 97}‹¦, !{i32 1, i32 97}›}
; error: Decl.MultipleNodeInputs

; case: a float for a payload
; prelude: library
; set: kind 11
; set: parameters ‹%Block¦float›*
; set: properties i32 6, i32 4, i32 7, i32 4
; error: Decl.PayloadStruct

; case: a miss shader with attributes
; prelude: library
; set: kind 11
; set: parameters %Block*‹¦, %Block*›
; set: properties i32 6, i32 4, i32 7, i32 4
; error: Decl.ExtraArgs

; case: a hit shader without attributes
; prelude: library
; set: kind 10
; set: parameters %Block*‹, %Block*¦›
; set: properties i32 6, i32 4, i32 7, i32 4
; error: Decl.ShaderMissingArg

; case: a float for the attributes
; prelude: library
; set: kind 10
; set: parameters %Block*, ‹%Block¦float›*
; set: properties i32 6, i32 4, i32 7, i32 4
; error: Decl.AttrStruct

; case: a float for a parameter
; prelude: library
; set: kind 12
; set: parameters ‹%Block¦float›*
; set: properties i32 6, i32 4, i32 7, i32 4
; error: Decl.ParamStruct

; case: a miss shader with a result
; prelude: library
; set: kind 11
; set: parameters %Block*
; set: properties i32 6, i32 4, i32 7, i32 4
; set: result ‹void¦i32›
; set: value ‹¦0›
; error: Decl.ShaderReturnVoid

; case: a payload that is declared empty
; prelude: library
; set: kind 11
; set: parameters %Block*
; set: properties i32 6, i32 ‹4¦0›, i32 7, i32 4
; error: Sm.RayShaderPayloadSize

; case: a ray generation shader with an input
; prelude: library
; set: kind ‹0¦7›
; set: signatures !{!{!{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 4, i32 0, i8 0, null}}, null, null}
; error: Sm.RayShaderSignatures

; case: a compute shader with an input
; set: stage ‹ps¦cs›
; set: signatures !{!{!{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 4, i32 0, i8 0, null}}, null, null}
; error: Sm.CSNoSignatures

; case: patch constants in a vertex shader
; set: signatures !{null, null, !{!{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 0, i32 1, i8 4, i32 0, i8 0, null}}}
; set: stage ‹ds¦vs›
; set: properties i32 2, !{i32 2, i32 3}
; error: Sm.Semantic, Sm.PatchConstantOnlyForHSDS
