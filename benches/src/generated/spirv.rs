//! A fragment shader as a compiler writes it: a chain of functions that each read a block, sample, loop and branch.

use shaderval_spirv_syntax::{Version, assembler};

use super::Recipe;

const HEAD: &str = r#"OpCapability Shader
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %uv %colour %coordinate
OpExecutionMode %main OriginUpperLeft
OpSource GLSL 450
OpName %main "main"
OpName %Light "Light"
OpMemberName %Light 0 "position"
"#;

const DECORATIONS: &str = "OpDecorate %uv Location 0
OpDecorate %colour Location 0
OpDecorate %coordinate BuiltIn FragCoord
OpMemberDecorate %Light 0 Offset 0
OpMemberDecorate %Light 1 Offset 12
OpDecorate %lights ArrayStride 16
OpDecorate %Scene Block
OpMemberDecorate %Scene 0 ColMajor
OpMemberDecorate %Scene 0 Offset 0
OpMemberDecorate %Scene 0 MatrixStride 16
OpMemberDecorate %Scene 1 Offset 64
OpDecorate %scene DescriptorSet 0
OpDecorate %scene Binding 0
OpDecorate %texture DescriptorSet 0
OpDecorate %texture Binding 1
";

/// `@` stands for the number of lights.
const DECLARATIONS: &str = "%void = OpTypeVoid
%action = OpTypeFunction %void
%bool = OpTypeBool
%int = OpTypeInt 32 1
%float = OpTypeFloat 32
%vec2 = OpTypeVector %float 2
%vec3 = OpTypeVector %float 3
%vec4 = OpTypeVector %float 4
%mat4 = OpTypeMatrix %vec4 4
%zero = OpConstant %int 0
%one = OpConstant %int 1
%count = OpConstant %int @
%half = OpConstant %float 0.5
%grey = OpConstantComposite %vec4 %half %half %half %half
%Light = OpTypeStruct %vec3 %float
%lights = OpTypeArray %Light %count
%Scene = OpTypeStruct %mat4 %lights
%image = OpTypeImage %float 2D 0 0 0 1 Unknown
%sampled = OpTypeSampledImage %image
%local_int = OpTypePointer Function %int
%local_vec4 = OpTypePointer Function %vec4
%local_float = OpTypePointer Function %float
%uniform_scene = OpTypePointer Uniform %Scene
%uniform_mat4 = OpTypePointer Uniform %mat4
%uniform_vec3 = OpTypePointer Uniform %vec3
%to_texture = OpTypePointer UniformConstant %sampled
%input_vec2 = OpTypePointer Input %vec2
%input_vec4 = OpTypePointer Input %vec4
%output_vec4 = OpTypePointer Output %vec4
%shading = OpTypeFunction %vec4 %local_vec4
%scene = OpVariable %uniform_scene Uniform
%texture = OpVariable %to_texture UniformConstant
%uv = OpVariable %input_vec2 Input
%coordinate = OpVariable %input_vec4 Input
%colour = OpVariable %output_vec4 Output
";

/// `@` stands for the function's number, and `CALL` for the call of the next.
const FUNCTION: &str = "%shade@ = OpFunction %vec4 None %shading
%given@ = OpFunctionParameter %local_vec4
%start@ = OpLabel
%sum@ = OpVariable %local_vec4 Function
%i@ = OpVariable %local_int Function
%at@ = OpLoad %vec4 %given@
%to_view@ = OpAccessChain %uniform_mat4 %scene %zero
%view@ = OpLoad %mat4 %to_view@
%seen@ = OpMatrixTimesVector %vec4 %view@ %at@
%texture@ = OpLoad %sampled %texture
%uv@ = OpLoad %vec2 %uv
%texel@ = OpImageSampleImplicitLod %vec4 %texture@ %uv@
%tinted@ = OpFMul %vec4 %texel@ %grey
OpStore %sum@ %tinted@
OpStore %i@ %zero
OpBranch %loop@
%loop@ = OpLabel
OpLoopMerge %done@ %next@ None
OpBranch %test@
%test@ = OpLabel
%index@ = OpLoad %int %i@
%goes_on@ = OpSLessThan %bool %index@ %count
OpBranchConditional %goes_on@ %body@ %done@
%body@ = OpLabel
%to_light@ = OpAccessChain %uniform_vec3 %scene %one %index@ %zero
%light@ = OpLoad %vec3 %to_light@
%place@ = OpVectorShuffle %vec3 %seen@ %seen@ 0 1 2
%way@ = OpFSub %vec3 %light@ %place@
%unit@ = OpExtInst %vec3 %glsl Normalize %way@
%cosine@ = OpDot %float %unit@ %place@
%is_lit@ = OpFOrdGreaterThan %bool %cosine@ %c@
OpSelectionMerge %joined@ None
OpBranchConditional %is_lit@ %lit@ %joined@
%lit@ = OpLabel
%x@ = OpCompositeExtract %float %unit@ 0
%weight@ = OpConvertSToF %float %index@
%bright@ = OpExtInst %float %glsl FMax %x@ %weight@
%glow@ = OpCompositeConstruct %vec4 %x@ %bright@ %cosine@ %half
%scaled@ = OpVectorTimesScalar %vec4 %glow@ %half
%before@ = OpLoad %vec4 %sum@
%after@ = OpFAdd %vec4 %before@ %scaled@
OpStore %sum@ %after@
OpBranch %joined@
%joined@ = OpLabel
%alpha@ = OpPhi %float %bright@ %lit@ %half %body@
%to_red@ = OpAccessChain %local_float %sum@ %zero
OpStore %to_red@ %alpha@
OpBranch %next@
%next@ = OpLabel
%following@ = OpIAdd %int %index@ %one
OpStore %i@ %following@
OpBranch %loop@
%done@ = OpLabel
%result@ = CALL %sum@
OpReturnValue %result@
OpFunctionEnd
";

const MAIN: &str = "%main = OpFunction %void None %action
%entry = OpLabel
%argument = OpVariable %local_vec4 Function
%position = OpLoad %vec4 %coordinate
OpStore %argument %position
%shaded = OpFunctionCall %vec4 %shade0 %argument
OpStore %colour %shaded
OpReturn
OpFunctionEnd
";

pub fn assembly(recipe: Recipe) -> String {
    let functions = 0..recipe.functions;
    let mut text = HEAD.to_owned();
    text.extend(
        functions.clone().map(|n| format!("OpName %shade{n} \"shade{n}\"\nOpName %sum{n} \"sum\"\n")),
    );
    text += DECORATIONS;
    text += &DECLARATIONS.replace('@', &(recipe.family + 2).to_string());
    text.extend(functions.clone().map(|n| format!("%c{n} = OpConstant %float {}\n", recipe.constant(n))));
    text += MAIN;
    for n in functions {
        let call = match n + 1 {
            next if next < recipe.functions => format!("OpFunctionCall %vec4 %shade{next}"),
            _ => "OpLoad %vec4".to_owned(),
        };
        text += &FUNCTION.replace('@', &n.to_string()).replace("CALL", &call);
    }
    text
}

pub fn assemble(text: &str) -> Vec<u8> {
    let assembly = assembler::assemble(text, Version(3)).expect("the text can be assembled");
    assembly.words.into_iter().flat_map(u32::to_le_bytes).collect()
}

pub fn binary(recipe: Recipe) -> Vec<u8> {
    assemble(&assembly(recipe))
}
