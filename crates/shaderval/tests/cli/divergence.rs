//! The proofs of divergence, what `stages` says of it, and what an edit analyses.

use shaderval::{Library, Options};

use crate::common::Project;

/// `main` passes what `tile` makes of an input to `fetch`, which picks a texture by it.
fn fragment(decoration: &str, tile: &str) -> String {
    format!(
        r#"; Version: 1.5
        OpCapability Shader
        OpCapability Sampled1D
        OpMemoryModel Logical GLSL450
        OpEntryPoint Fragment %main "main" %maps %uv
        OpExecutionMode %main OriginUpperLeft
        OpDecorate %maps DescriptorSet 0
        OpDecorate %maps Binding 0
        OpDecorate %uv Location 0
        {decoration}
        {TYPES}
        %image = OpTypeImage %float 1D 0 0 0 1 Unknown
        %images = OpTypeArray %image %two
        %all = OpTypePointer UniformConstant %images
        %one = OpTypePointer UniformConstant %image
        %in = OpTypePointer Input %float
        %tile_type = OpTypeFunction %uint %float
        %fetch_type = OpTypeFunction %void %uint
        %maps = OpVariable %all UniformConstant
        %uv = OpVariable %in Input
        %tile = OpFunction %uint None %tile_type
        %at = OpFunctionParameter %float
        %1 = OpLabel
        %number = {tile}
        OpReturnValue %number
        OpFunctionEnd
        %fetch = OpFunction %void None %fetch_type
        %which = OpFunctionParameter %uint
        %2 = OpLabel
        %element = OpAccessChain %one %maps %which
        %map = OpLoad %image %element
        %texel = OpImageFetch %vec4 %map %two
        OpReturn
        OpFunctionEnd
        %main = OpFunction %void None %fn
        %3 = OpLabel
        %u = OpLoad %float %uv
        %index = OpFunctionCall %uint %tile %u
        %4 = OpFunctionCall %void %fetch %index
        OpReturn
        OpFunctionEnd"#
    )
}

fn vertex(written: &str) -> String {
    format!(
        r#"; Version: 1.5
        OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint Vertex %main "main" %instance %result
        OpDecorate %instance BuiltIn InstanceIndex
        OpDecorate %result Location 0
        {TYPES}
        %in = OpTypePointer Input %uint
        %out = OpTypePointer Output %float
        %instance = OpVariable %in Input
        %result = OpVariable %out Output
        %main = OpFunction %void None %fn
        %1 = OpLabel
        %number = OpLoad %uint %instance
        %value = OpConvertUToF %float {written}
        OpStore %result %value
        OpReturn
        OpFunctionEnd"#
    )
}

const TYPES: &str =
    "%void = OpTypeVoid\n%fn = OpTypeFunction %void\n%float = OpTypeFloat 32\n%vec4 = OpTypeVector %float 4
    %uint = OpTypeInt 32 0\n%two = OpConstant %uint 2";
const CONVERTED: &str = "OpConvertFToU %uint %at";
const FLAT: &str = "OpDecorate %uv Flat";

/// The rule of each diagnostic, followed by the steps of its proof.
fn proofs(project: &Project, arguments: &str) -> Vec<String> {
    let reports = project.run(&format!("check --format json {arguments}")).json();
    let diagnostics = reports.iter().flat_map(|report| report["diagnostics"].as_array().unwrap());
    let words = diagnostics.flat_map(|diagnostic| {
        let steps = diagnostic["related"].as_array().unwrap().iter().map(|step| &step["message"]);
        [&diagnostic["rule"]].into_iter().chain(steps)
    });
    words.map(|word| word.as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_proof_leads_through_the_calls_to_the_input() {
    let project = Project::new();
    project.write("a.spvasm", fragment("", CONVERTED));
    let expected = [
        "divergent-index",
        "`main` passes the value to `fetch`, as parameter `which`",
        "`tile` returns the value",
        "`uv` varies between invocations",
    ];
    assert_eq!(proofs(&project, "a.spvasm"), expected);
}

#[test]
fn a_declared_pipeline_decides_a_flat_input() {
    let project = Project::new();
    project.write("a.frag.spvasm", fragment(FLAT, CONVERTED)).write("a.vert.spvasm", vertex("%two"));
    assert_eq!(proofs(&project, ". --warn unproven-index")[0], "unproven-index");

    project.write("shaderval.toml", "[[pipelines]]\nstages = ['a.vert.spvasm', 'a.frag.spvasm']");
    assert_eq!(proofs(&project, ". --warn unproven-index"), [""; 0]);

    project.write("a.vert.spvasm", vertex("%number"));
    let proof = proofs(&project, ". --warn unproven-index");
    assert_eq!((proof[0].as_str(), proof.len()), ("divergent-index", 6), "{proof:?}");
    assert_eq!(proof[5], "in an earlier stage, `instance` varies between invocations");
}

#[test]
fn stages_shows_what_each_function_needs_to_be_uniform() {
    let project = Project::new();
    let shown = project.write("a.spvasm", fragment("", CONVERTED)).run("stages a.spvasm").stdout;
    assert!(shown.contains("the index of OpImageFetch needs parameter `which` to be uniform"), "{shown}");
    assert!(shown.contains("the index of OpImageFetch in `fetch` needs `uv` to be uniform"), "{shown}");
}

#[test]
fn an_edit_analyses_a_caller_only_if_the_callee_depends_on_something_else() {
    let mut library = Library::instrumented(Options::default(), true);
    let mut analysed = |text: String| {
        library.set_file("a.spvasm", text);
        let warnings = library.diagnostics("a.spvasm").unwrap().len();
        (
            library.take_executed_queries().iter().filter(|query| *query == "analyse_divergence").count(),
            warnings,
        )
    };
    assert_eq!(analysed(fragment("", CONVERTED).replace("%maps %which", "%maps %two")), (0, 0));
    assert_eq!(analysed(fragment("", CONVERTED)), (3, 1));
    assert_eq!(analysed(fragment("", "OpConvertFToS %uint %at")), (1, 1));
    assert_eq!(analysed(fragment("", "OpCopyObject %uint %two")), (2, 0));
}

#[cfg(feature = "dxil")]
#[test]
fn a_container_gives_the_lines_and_names_of_its_debug_program() {
    let project = Project::new();
    project.write("a.dxil", include_bytes!("maps.dxil"));
    let shown = project.run("check a.dxil --format short --allow digest").stdout;
    assert!(shown.contains("maps.hlsl:5:") && shown.contains("the index into `maps` varies"), "{shown}");
}
