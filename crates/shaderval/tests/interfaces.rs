//! Any single change to an interface fails against the earlier reflection, and shows in a diff. A change to a body does
//! neither.

#![cfg(all(feature = "spirv", feature = "wgsl", feature = "dxil"))]

use fastrand::Rng;
use shaderval::reflection::Layout;
use shaderval::{Checker, Options, Setup};
use shaderval_pipeline::diff::changes;

// Each `«a¦b»` is a choice in the interface, and each `«~a¦b»` one that no host sees.

const WGSL: &str = "enable dual_source_blending;
    struct Light { radius: «f32¦u32¦i32», «@size(32) ¦»colour: vec4f, kind: u32 }
    struct Frame { view: «mat4x4f¦mat3x4f», «wind: vec4f, ¦»eye: vec3f, lights: array<Light, 2> }
    struct Grid { cells: array<array<«vec2f¦vec4f», 2>, 3>, end: f32 }
    struct Colours {
        «@location(0) @blend_src(0) paint: vec4f, @location(0) @blend_src(1) weight: vec4f¦\
         @location(0) @blend_src(1) paint: vec4f, @location(0) @blend_src(0) weight: vec4f»
    }
    @group(«0¦1¦2») @binding(0) var<uniform> frame: Frame;
    @group(0) @binding(«1¦11») var<storage, «read¦read_write»> grid: Grid;
    @group(0) @binding(2) var map: texture_«2d¦3d¦cube¦2d_array¦multisampled_2d»<«f32¦u32¦i32»>;
    @group(0) @binding(3) var image: texture_storage_2d<«r32float¦r32uint¦rg32float», «read¦write»>;
    @group(0) @binding(4) var filtering: «sampler¦sampler_comparison»;
    @id(«1¦2») override scale: «f32¦i32» = «1¦2¦3»;
    @compute @workgroup_size(«8¦64», «1¦2») fn cull() { _ = grid.end; _ = image; «~¦_ = 1 + 2;» }
    @vertex fn place(@location(«0¦5») corner: vec3<«f32¦u32»>) -> @builtin(position) vec4f { return vec4f(«~0¦1»); }
    @fragment fn shade(@location(«1¦2») uv: «vec2f¦vec3f») -> Colours {
        _ = frame; _ = map; _ = filtering; _ = scale «~¦* 2»;
        return Colours();
    }";

const SPIRV: &str = r#"; Version: 1.5
    OpCapability Shader
    OpCapability InputAttachment
    OpCapability PhysicalStorageBufferAddresses
    OpMemoryModel PhysicalStorageBuffer64 GLSL450
    OpEntryPoint Fragment %shade "shade" %uv %colour %frame %map %image %pushed %earlier
    OpEntryPoint GLCompute %cull "cull"
    OpExecutionMode %shade OriginUpperLeft
    OpExecutionMode %cull LocalSize «8¦64» «1¦2» 1
    OpMemberName %Frame 0 "view"
    OpMemberName %Frame 1 "cells"
    OpMemberName %Frame 2 "gain"
    OpDecorate %uv Location «0¦3»
    OpDecorate %uv Component «0¦1»
    OpDecorate %colour Location 0
    OpDecorate %colour Index «0¦1»
    OpDecorate %frame DescriptorSet «0¦1»
    OpDecorate %frame Binding 0
    OpDecorate %map DescriptorSet 0
    OpDecorate %map Binding «1¦11»
    OpDecorate %image DescriptorSet 0
    OpDecorate %image Binding 2
    OpDecorate %image «NonReadable¦NonWritable»
    OpDecorate %earlier DescriptorSet 0
    OpDecorate %earlier Binding 3
    OpDecorate %earlier InputAttachmentIndex «0¦1»
    OpDecorate %scale SpecId «0¦4»
    OpDecorate %row ArrayStride «16¦32»
    OpDecorate %rows ArrayStride «64¦128»
    OpDecorate %Frame Block
    OpMemberDecorate %Frame 0 Offset 0
    OpMemberDecorate %Frame 0 «RowMajor¦ColMajor»
    OpMemberDecorate %Frame 0 MatrixStride «16¦32»
    OpMemberDecorate %Frame 1 Offset «128¦144»
    OpMemberDecorate %Frame 2 Offset 512
    OpDecorate %Pushed Block
    OpMemberDecorate %Pushed 0 Offset «0¦8»
    OpMemberDecorate %Pushed 1 Offset 16
    OpMemberDecorate %Pushed 2 Offset 32
    OpMemberDecorate %Pushed 3 Offset 40
    OpMemberDecorate %Pushed 4 Offset 48
    OpMemberDecorate %Material 0 Offset «0¦16»
    OpMemberDecorate %Vertex 0 Offset «0¦16»
    OpMemberDecorate %Far 0 Offset «0¦16»
    OpDecorate %vertices ArrayStride 8
    OpDecorate %deep1 ArrayStride 4
    OpDecorate %deep2 ArrayStride 8
    OpDecorate %deep3 ArrayStride 16
    OpDecorate %deep4 ArrayStride 32
    OpDecorate %deep5 ArrayStride 64
    %void = OpTypeVoid
    %void_fn = OpTypeFunction %void
    %float = OpTypeFloat 32
    %uint = OpTypeInt 32 0
    %two = OpConstant %uint 2
    %scale = OpSpecConstant %«float¦uint» «1¦2¦3»
    %vec2 = OpTypeVector %float 2
    %vec4 = OpTypeVector %float 4
    %mat4 = OpTypeMatrix %vec4 4
    %row = OpTypeArray %vec4 %two
    %rows = OpTypeArray %row %two
    %Frame = OpTypeStruct %mat4 %rows %«float¦uint¦vec2»
    %Material = OpTypeStruct %«float¦uint»
    %address = OpTypePointer PhysicalStorageBuffer %Material
    OpTypeForwardPointer %to_vertex PhysicalStorageBuffer
    %vertices = OpTypeArray %to_vertex %two
    %Vertex = OpTypeStruct %«float¦uint»
    %to_vertex = OpTypePointer PhysicalStorageBuffer %Vertex
    %to_number = OpTypePointer PhysicalStorageBuffer %«float¦uint»
    %Far = OpTypeStruct %«float¦uint»
    %to_far = OpTypePointer PhysicalStorageBuffer %Far
    %to_to_far = OpTypePointer PhysicalStorageBuffer %to_far
    %deep1 = OpTypeArray %«float¦uint» %two
    %deep2 = OpTypeArray %deep1 %two
    %deep3 = OpTypeArray %deep2 %two
    %deep4 = OpTypeArray %deep3 %two
    %deep5 = OpTypeArray %deep4 %two
    %Pushed = OpTypeStruct %address %vertices %to_number %to_to_far %deep5
    %texture = OpTypeImage %«float¦uint» «2D¦3D¦Cube» «0¦1» 0 0 1 Unknown
    %combined = OpTypeSampledImage %texture
    %storage = OpTypeImage %float 2D 0 «0¦1» 0 2 «Rgba8¦Rgba16f¦R32f»
    %subpass = OpTypeImage %float SubpassData 0 0 0 2 Unknown
    %to_uv = OpTypePointer Input %«float¦vec2»
    %to_colour = OpTypePointer Output %«vec4¦vec2»
    %to_frame = OpTypePointer Uniform %Frame
    %to_map = OpTypePointer UniformConstant %combined
    %to_image = OpTypePointer UniformConstant %storage
    %to_earlier = OpTypePointer UniformConstant %subpass
    %to_pushed = OpTypePointer PushConstant %Pushed
    %uv = OpVariable %to_uv Input
    %colour = OpVariable %to_colour Output
    %frame = OpVariable %to_frame Uniform
    %map = OpVariable %to_map UniformConstant
    %image = OpVariable %to_image UniformConstant
    %earlier = OpVariable %to_earlier UniformConstant
    %pushed = OpVariable %to_pushed PushConstant
    %shade = OpFunction %void None %void_fn
    %start = OpLabel
    %a = OpLoad %Frame %frame
    %b = OpLoad %combined %map
    %c = OpLoad %storage %image
    %d = OpLoad %subpass %earlier
    %e = OpLoad %Pushed %pushed
    «~¦%f = OpIAdd %uint %two %two¦%f = OpLoad %Frame %frame»
    OpReturn
    OpFunctionEnd
    %cull = OpFunction %void None %void_fn
    %only = OpLabel
    OpReturn
    OpFunctionEnd"#;

const DXIL: &str = r#"target triple = "dxil-ms-dx"
%Frame = type { float, [2 x [2 x <4 x float>]], <«2¦3» x float> }
%Texture = type { <4 x float> }
%Sampler = type { i32 }
%Counts = type { i32 }
define void @main() {
  «~¦%sum = add i32 1, 2¦%sum = mul i32 3, 4»
  ret void
}
!dx.version = !{!{i32 1, i32 6}}
!dx.valver = !{!{i32 1, i32 8}}
!dx.shaderModel = !{!{!"cs", i32 6, i32 6}}
!dx.resources = !{!0}
!dx.entryPoints = !{!{void ()* @main, !"main", null, !0, !{i32 0, i64 16, i32 4, !{i32 «8¦64», i32 «1¦2», i32 1}}}}
!dx.typeAnnotations = !{!{i32 0, %Frame undef, !4, %Counts undef, !7}}
!0 = !{!{!1, !6}, null, !{!2}, !{!3}}
!1 = !{i32 0, %Texture* undef, !"map", i32 «0¦1», i32 «0¦4», i32 1, i32 «2¦4¦5¦7», i32 0, !{i32 0, i32 «9¦5¦4»}}
!2 = !{i32 0, %Frame* undef, !"frame", i32 0, i32 «0¦2», i32 1, i32 256, null}
!3 = !{i32 0, %Sampler* undef, !"filtering", i32 0, i32 «0¦3», i32 1, i32 «0¦1», null}
!4 = !{i32 256, !{i32 6, !"time", i32 3, i32 «0¦4», i32 7, i32 «9¦5»}, !5, !{i32 6, !"eye", i32 3, i32 «128¦144», i32 7, i32 9}}
!5 = !{i32 6, !"cells", i32 3, i32 «16¦32», i32 7, i32 9}
!6 = !{i32 1, %Counts* undef, !"counts", i32 0, i32 9, i32 1, i32 12, i32 0, !{i32 1, i32 4}}
!7 = !{i32 4, !{i32 6, !"h", i32 3, i32 0, i32 7, i32 «4¦5»}}
"#;

struct Choice<'a> {
    branches: Vec<&'a str>,
    is_of_body: bool,
    /// The text from here to the next choice.
    after: &'a str,
}

fn choice(piece: &str) -> Choice<'_> {
    let (branches, after) = piece.split_once('»').unwrap();
    Choice {
        branches: branches.trim_start_matches('~').split('¦').collect(),
        is_of_body: branches.starts_with('~'),
        after,
    }
}

/// A text with choices.
struct Template<'a> {
    start: &'a str,
    choices: Vec<Choice<'a>>,
}

impl<'a> Template<'a> {
    fn new(text: &'a str) -> Self {
        let mut pieces = text.split('«');
        Self { start: pieces.next().unwrap(), choices: pieces.map(choice).collect() }
    }

    /// `taken` has a branch for each choice.
    fn text(&self, taken: &[usize]) -> String {
        let choices = self.choices.iter().zip(taken);
        let rest = choices.flat_map(|(choice, &branch)| [choice.branches[branch], choice.after]);
        [self.start].into_iter().chain(rest).collect()
    }
}

fn holds(name: &str, template: &str) {
    let template = Template::new(template);
    let choices = &template.choices;
    let checker = Checker::new(Setup::default());
    let reflection = |text: &str| checker.reflection(name, text, &Options::default());
    let mut random = Rng::with_seed(1);
    for _ in 0..8 {
        let taken: Vec<_> = choices.iter().map(|choice| random.usize(..choice.branches.len())).collect();
        let old = Layout::parse(&reflection(&template.text(&taken)).to_json()).unwrap();
        let mut options = Options::default();
        options.set_layout(old.clone());
        for (position, Choice { branches, is_of_body, .. }) in choices.iter().enumerate() {
            let mut changed = taken.clone();
            changed[position] = (taken[position] + random.usize(1..branches.len())) % branches.len();
            let text = template.text(&changed);
            let report = checker.check(name, &*text, &options);
            assert!(
                report.diagnostics().iter().all(|fault| fault.rule() == "host-layout"),
                "{report}\n{text}"
            );
            let new = reflection(&text);
            let pairs = old.entry_points.iter().zip(&new.entry_points);
            let found: Vec<_> = pairs.flat_map(|(old, new)| changes(old, new, None)).collect();
            assert_eq!(
                (report.is_valid(), found.is_empty()),
                (*is_of_body, *is_of_body),
                "from {:?} to {:?}: {report} {found:?}\n{text}",
                branches[taken[position]],
                branches[changed[position]],
            );
        }
    }
}

#[test]
fn wgsl() {
    holds("a.wgsl", WGSL);
}

#[test]
fn spirv() {
    holds("a.spvasm", SPIRV);
}

#[test]
fn a_host_may_hold_a_pointer_as_a_number() {
    let template = Template::new(SPIRV);
    let text = template.text(&vec![0; template.choices.len()]);
    let checker = Checker::new(Setup::default());
    let json = checker.reflection("a.spvasm", &*text, &Options::default()).to_json();
    let pointer = "ptr<PhysicalStorageBuffer, f32>";
    assert!(json.contains(pointer), "{json}");
    let mut options = Options::default();
    options.set_layout(Layout::parse(&json.replace(pointer, "u64")).unwrap());
    assert!(checker.check("a.spvasm", text, &options).is_valid());
}

#[test]
fn dxil() {
    holds("a.ll", DXIL);
}

#[test]
fn a_binding_that_only_a_callback_uses_is_reflected() {
    let text = r#"; Version: 1.6
        OpCapability Shader
        OpCapability VulkanMemoryModel
        OpCapability CooperativeMatrixKHR
        OpCapability CooperativeMatrixPerElementOperationsNV
        OpExtension "SPV_KHR_cooperative_matrix"
        OpExtension "SPV_NV_cooperative_matrix2"
        OpMemoryModel Logical Vulkan
        OpEntryPoint GLCompute %main "main" %bias
        OpExecutionMode %main LocalSize 32 1 1
        OpDecorate %bias DescriptorSet 0
        OpDecorate %bias Binding «0¦1»
        OpDecorate %Bias Block
        OpMemberDecorate %Bias 0 Offset 0
        %void = OpTypeVoid
        %void_fn = OpTypeFunction %void
        %float = OpTypeFloat 32
        %uint = OpTypeInt 32 0
        %accumulator = OpConstant %uint 2
        %subgroup = OpConstant %uint 3
        %size = OpConstant %uint 16
        %Matrix = OpTypeCooperativeMatrixKHR %float %subgroup %size %size %accumulator
        %zero = OpConstantNull %Matrix
        %Bias = OpTypeStruct %float
        %to_bias = OpTypePointer Uniform %Bias
        %bias = OpVariable %to_bias Uniform
        %element_fn = OpTypeFunction %float %uint %uint %float
        %main = OpFunction %void None %void_fn
        %start = OpLabel
        %filled = OpCooperativeMatrixPerElementOpNV %Matrix %zero %element
        OpReturn
        OpFunctionEnd
        %element = OpFunction %float None %element_fn
        %row = OpFunctionParameter %uint
        %column = OpFunctionParameter %uint
        %old = OpFunctionParameter %float
        %body = OpLabel
        %whole = OpLoad %Bias %bias
        %new = OpCompositeExtract %float %whole 0
        OpReturnValue %new
        OpFunctionEnd"#;
    holds("a.spvasm", text);
}
