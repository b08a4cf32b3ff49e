; prelude: shader

; case: a gap in the ids
; set: resources !{!{!{i32 ‹0¦1›, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 9}}}, null, null, null}
; error: Meta.DenseResIDs

; case: a kind that does not exist
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 ‹2¦40›, i32 0, !{i32 0, i32 9}}}, null, null, null}
; error: Sm.InvalidResourceKind

; case: texels of booleans
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 ‹9¦1›}}}, null, null, null}
; error: Sm.InvalidResourceCompType

; case: a writable cube
; set: resources !{null, !{!{i32 0, %Block* undef, !"target", i32 0, i32 0, i32 1, i32 ‹2¦5›, i1 false, i1 false, i1 false, !{i32 0, i32 9}}}, null, null}
; error: Sm.InvalidTextureKindOnUAV

; case: a kind of feedback that does not exist
; set: resources !{null, !{!{i32 0, %Block* undef, !"target", i32 0, i32 0, i32 1, i32 17, i1 false, i1 false, i1 false, !{i32 2, i32 ‹1¦2›}}}, null, null}
; error: Sm.InvalidSamplerFeedbackType

; case: samples in a plain texture
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 ‹3¦2›, i32 4, !{i32 0, i32 9}}}, null, null, null}
; error: Sm.SampleCountOnlyOn2DMS

; case: a texture with a counter
; set: resources !{null, !{!{i32 0, %Block* undef, !"target", i32 0, i32 0, i32 1, i32 2, i1 false, i1 ‹false¦true›, i1 false, !{i32 0, i32 9}}}, null, null}
; error: Sm.CounterOnlyOnStructBuf

; case: an ordered view in a compute shader
; set: resources !{null, !{!{i32 0, %Block* undef, !"target", i32 0, i32 0, i32 1, i32 2, i1 false, i1 false, i1 true, !{i32 0, i32 9}}}, null, null}
; set: stage ‹ps¦cs›
; set: flags 262144
; error: Sm.ROVOnlyInPS

; case: more than 64 KiB of constants
; set: resources !{null, null, !{!{i32 0, %Block* undef, !"constants", i32 0, i32 0, i32 1, i32 ‹65536¦65552›, null}}, null}
; error: Sm.CBufferSize

; case: two members at one offset
; set: resources !{null, null, !{!{i32 0, %Pair* undef, !"constants", i32 0, i32 0, i32 1, i32 32, null}}, null}
%Pair = type { float, float }
!dx.typeAnnotations = !{!{i32 0, %Pair undef, !{i32 32, !{i32 6, !"a", i32 3, i32 0}, !{i32 6, !"b", i32 3, i32 ‹4¦0›}}}}
; error: Sm.CBufferOffsetOverlap

; case: a member past the end
; set: resources !{null, null, !{!{i32 0, %Pair* undef, !"constants", i32 0, i32 0, i32 1, i32 32, null}}, null}
%Pair = type { float, float }
!dx.typeAnnotations = !{!{i32 0, %Pair undef, !{i32 32, !{i32 6, !"a", i32 3, i32 0}, !{i32 6, !"b", i32 3, i32 ‹28¦32›}}}}
; error: Sm.CBufferElementOverflow

; case: an array in the middle of a row
; set: resources !{null, null, !{!{i32 0, %Pair* undef, !"constants", i32 0, i32 0, i32 1, i32 32, null}}, null}
%Pair = type { float, [1 x float] }
!dx.typeAnnotations = !{!{i32 0, %Pair undef, !{i32 32, !{i32 6, !"a", i32 3, i32 0}, !{i32 6, !"b", i32 3, i32 ‹16¦4›}}}}
; error: Sm.CBufferArrayOffsetAlignment

; case: a constant buffer of one float
; set: resources !{null, null, !{!{i32 0, ‹%Block¦float›* undef, !"constants", i32 0, i32 0, i32 1, i32 16, null}}, null}
; error: Sm.CBufferTemplateTypeMustBeStruct

; case: a stride of 6
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 12, i32 0, !{i32 1, i32 ‹8¦6›}}}, null, null, null}
; set: flags 16
; error: Meta.StructBufAlignment

; case: a stride of 4 KiB
; set: resources !{!{!{i32 0, %Block* undef, !"image", i32 0, i32 0, i32 1, i32 12, i32 0, !{i32 1, i32 ‹2048¦4096›}}}, null, null, null}
; set: flags 16
; error: Meta.StructBufAlignmentOutOfBound

; case: a coherent buffer with a counter
; set: resources !{null, !{!{i32 0, %Block* undef, !"target", i32 0, i32 0, i32 1, i32 12, i1 ‹false¦true›, i1 true, i1 false, !{i32 1, i32 4}}}, null, null}
; set: flags 16
; error: Meta.CoherenceNotOnAppendConsume

; case: texels of four doubles
; set: resources !{!{!{i32 0, { <‹2¦4› x double> }* undef, !"image", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 9}}}, null, null, null}
; error: Meta.TextureType

; case: a mode that does not exist
; set: resources !{null, null, null, !{!{i32 0, %Block* undef, !"filter", i32 0, i32 0, i32 1, i32 ‹1¦3›, null}}}
; error: Meta.ValidSamplerMode

; case: reordercoherent in shader model 6.8
; set: resources !{null, !{!{i32 0, %Block* undef, !"target", i32 0, i32 0, i32 1, i32 2, i1 false, i1 false, i1 false, !{i32 0, i32 9, i32 4, i1 true}}}, null, null}
; set: minor ‹9¦8›
; error: Instr.ReorderCoherentRequiresSM69

; case: two resources with one variable
; prelude: library
; set: resources !{!{!{i32 0, %Block* @a, !"image", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 9}}, !{i32 1, %Block* @‹b¦a›, !"second", i32 0, i32 1, i32 1, i32 2, i32 0, !{i32 0, i32 9}}}, null, null, null}
@a = external constant %Block
@b = external constant %Block
; error: Instr.ResourceMapToSingleEntry
