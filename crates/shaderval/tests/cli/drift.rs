//! A change to an interface fails `--layout`, and shows in `diff`.

use shaderval::reflection::Layout;

use crate::common::{Project, Run};

const SHADER: &str = "struct Frame { view: mat4x4f, eye: vec3f, gain: f32 }
    @group(0) @binding(0) var<uniform> frame: Frame;
    @group(0) @binding(1) var albedo: texture_2d<f32>; @group(0) @binding(2) var normal: texture_2d<f32>;
    @group(0) @binding(3) var image: texture_storage_2d<rgba8unorm, write>;
    @id(3) override scale: f32 = 1;
    @compute @workgroup_size(64) fn cull() { _ = frame; _ = image; }
    @fragment fn main() -> @location(0) vec4f { _ = albedo; _ = normal; return vec4f(scale); }";

/// The runs of `check --layout` and of `diff` after an edit.
fn after(name: &str, shader: &str, from: &str, to: &str) -> [Run; 2] {
    assert!(shader.contains(from));
    let project = Project::new();
    project.write(name, shader);
    project.write("layout.json", project.run(&format!("reflect --format json {name}")).stdout);
    project.write(name, shader.replace(from, to));
    ["check --layout", "diff"].map(|command| project.run(&format!("{command} layout.json {name}")))
}

#[test]
fn each_drift_fails_both_and_a_rename_neither() {
    for (from, to, words) in [
        ("gain: f32", "gain: i32", "`gain` the type"),
        ("eye:", "wind: vec4f, eye:", "`wind` inserted at 64, so `eye` moved from 64 to 80"),
        (
            "albedo: texture_2d<f32>; @group(0) @binding(2) var normal",
            "normal: texture_2d<f32>; @group(0) @binding(2) var albedo",
            "has it at 0:2",
        ),
        ("normal: texture_2d", "normal: texture_cube", "dimension cube"),
        ("normal: texture_2d<f32>", "normal: texture_2d<u32>", "sample type u32"),
        ("rgba8unorm", "rgba16float", "format rgba16float"),
        ("@id(3)", "@id(4)", "the id 4"),
        ("size(64)", "size(32)", "workgroups of 32"),
        ("@location(0)", "@location(3)", "location 3"),
    ] {
        let [check, diff] = after("a.wgsl", SHADER, from, to);
        assert!(check.status == 1 && check.stdout.contains(words), "{to}: {check:?}");
        assert_eq!(diff.status, 1, "{to}: {diff:?}");
    }
    for (from, to) in [("albedo", "base"), ("eye", "camera"), ("Frame", "View"), ("(scale)", "(scale * 2)")] {
        assert_eq!(after("a.wgsl", SHADER, from, to).map(|run| run.status), [0, 0], "{to}");
    }
}

#[test]
fn a_struct_behind_a_pointer_is_compared_even_if_it_points_to_itself() {
    let shader = r#"; Version: 1.5
        OpCapability Shader
        OpCapability PhysicalStorageBufferAddresses
        OpMemoryModel PhysicalStorageBuffer64 GLSL450
        OpEntryPoint Vertex %main "main" %pushed
        OpMemberName %Link 1 "weight"
        OpDecorate %Block Block
        OpMemberDecorate %Block 0 Offset 0
        OpMemberDecorate %Link 0 Offset 0
        OpMemberDecorate %Link 1 Offset 8
        OpTypeForwardPointer %address PhysicalStorageBuffer
        %void = OpTypeVoid
        %void_fn = OpTypeFunction %void
        %float = OpTypeFloat 32
        %Link = OpTypeStruct %address %float
        %address = OpTypePointer PhysicalStorageBuffer %Link
        %Block = OpTypeStruct %address
        %pointer = OpTypePointer PushConstant %Block
        %pushed = OpVariable %pointer PushConstant
        %main = OpFunction %void None %void_fn
        %entry = OpLabel
        %all = OpLoad %Block %pushed
        OpReturn
        OpFunctionEnd"#;
    for run in after("a.spvasm", shader, "Offset 8", "Offset 16") {
        assert!(run.status == 1 && run.stdout.matches("weight").count() == 1, "{run:?}");
    }
}

#[test]
fn a_file_is_held_against_the_part_with_its_whole_path() {
    let at = |binding: u32| SHADER.replace("@binding(0)", &format!("@binding({binding})"));
    let project = Project::new();
    project.write("blur.wgsl", at(0)).write("mobile/blur.wgsl", at(5));
    project.write("layout.json", project.run("reflect --format json .").stdout);
    assert_eq!(project.run("check --layout layout.json .").status, 0);
    project.write("blur.wgsl", at(5)).write("mobile/blur.wgsl", at(0));
    for path in ["blur.wgsl", "mobile/blur.wgsl"] {
        assert_eq!(project.run(&format!("check --layout layout.json {path}")).status, 1, "{path}");
    }
}

#[test]
fn a_large_layout_gives_the_same_from_the_cache() {
    let project = Project::new();
    for n in 0..40 {
        project.write(&format!("shaders/{n}.wgsl"), SHADER);
    }
    let layout = project.run("reflect --format json shaders").stdout;
    assert_eq!(Layout::parse(&layout).unwrap().to_json(), layout);
    project.write("layout.json", &layout);
    project.write("shaders/7.wgsl", SHADER.replace("gain: f32", "gain: i32"));
    project.write("unlisted.wgsl", SHADER).write("moved.wgsl", SHADER.replace("@binding(3)", "@binding(9)"));
    // A file that has only just been written is not cached.
    std::thread::sleep(std::time::Duration::from_millis(100));
    let run =
        |flags: &str| project.run(&format!("check --format json --layout layout.json . {flags}")).faults();
    for flags in ["--no-cache", "", ""] {
        assert_eq!(run(flags), ["./moved.wgsl error host-layout", "./shaders/7.wgsl error host-layout"]);
    }
    project.write("layout.json", layout.replace("\"binding\": 3", "\"binding\": 9"));
    assert!(run("").iter().all(|fault| !fault.contains("moved")));
}

#[test]
fn an_input_with_no_output_says_where_that_now_is() {
    let project = Project::new();
    project.write(
        "a.wgsl",
        "struct Out { @builtin(position) at: vec4f, @location(2) uv: vec2f }
        @vertex fn place() -> Out { return Out(); }
        @fragment fn shade(@location(1) uv: vec2f) {}",
    );
    let run = project.run("check --link a.wgsl");
    assert!(run.stdout.contains("the output of that name is at location 2"), "{run:?}");
}

#[test]
fn a_variable_takes_the_line_of_its_use_and_an_inlined_call_is_shown() {
    let project = Project::new();
    project.write(
        "a.spvasm",
        r#"; Version: 1.6
        OpCapability Shader
        %debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
        OpMemoryModel Logical GLSL450
        OpEntryPoint Vertex %main "main" %corner
        %path = OpString "a.vert"
        %main_name = OpString "main"
        %slope_name = OpString "slope"
        OpDecorate %corner Location 0
        %void = OpTypeVoid
        %void_fn = OpTypeFunction %void
        %float = OpTypeFloat 32
        %uint = OpTypeInt 32 0
        %one = OpConstant %uint 1
        %twenty = OpConstant %uint 20
        %pointer = OpTypePointer Input %float
        %corner = OpVariable %pointer Input
        %source = OpExtInst %void %debug DebugSource %path
        %unit = OpExtInst %void %debug DebugCompilationUnit %one %one %source %one
        %type = OpExtInst %void %debug DebugTypeFunction %one %void
        %outer = OpExtInst %void %debug DebugFunction %main_name %type %source %one %one %unit %main_name %one %one
        %inner = OpExtInst %void %debug DebugFunction %slope_name %type %source %one %one %unit %slope_name %one %one
        %call = OpExtInst %void %debug DebugInlinedAt %twenty %outer
        %main = OpFunction %void None %void_fn
        %start = OpLabel
        %scope = OpExtInst %void %debug DebugScope %inner %call
        OpLine %path 5 0
        %value = OpLoad %float %corner
        %slope = OpDPdx %float %value
        OpReturn
        OpFunctionEnd"#,
    );
    let report = project
        .run(r#"check --format json --layout {"version":1,"entry_points":[]} a.spvasm"#)
        .json()
        .remove(0);
    let [derivative, attribute] = [0, 1].map(|n| &report["diagnostics"][n]);
    assert_eq!(
        derivative["related"][2]["message"], "`main` calls `slope` here, which was inlined",
        "{report}"
    );
    assert_eq!(derivative["related"][2]["source"]["line"], 20, "{report}");
    assert_eq!(attribute["source"]["line"], 5, "{report}");
}
