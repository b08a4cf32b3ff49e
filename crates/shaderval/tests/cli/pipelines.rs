//! Linking, specialisation and devices.

use std::fs;

use serde_json::json;

use crate::common::{Project, Run, with_slashes, workspace};

const TYPES: &str =
    "%void = OpTypeVoid\n%fn = OpTypeFunction %void\n%float = OpTypeFloat 32\n%int = OpTypeInt 32 1
    %uint = OpTypeInt 32 0\n%vec2 = OpTypeVector %float 2\n%ivec4 = OpTypeVector %int 4";

fn module(head: &str, declarations: &str, body: &str) -> String {
    format!(
        "; Version: 1.3\nOpCapability Shader\nOpMemoryModel Logical GLSL450\n{head}\n{TYPES}\n{declarations}
        %main = OpFunction %void None %fn\n%entry = OpLabel\n{body}\nOpReturn\nOpFunctionEnd\n"
    )
}

fn vertex(body: &str) -> String {
    let head = "OpEntryPoint Vertex %main \"main\" %uv\nOpDecorate %uv Location 0";
    module(head, "%ptr = OpTypePointer Output %vec2\n%uv = OpVariable %ptr Output", body)
}

fn fragment(ty: &str) -> String {
    let head = "OpEntryPoint Fragment %main \"main\" %cell\nOpExecutionMode %main OriginUpperLeft
        OpDecorate %cell Location 0\nOpDecorate %cell Flat";
    let declarations = format!("%ptr = OpTypePointer Input {ty}\n%cell = OpVariable %ptr Input");
    module(head, &declarations, &format!("%value = OpLoad {ty} %cell"))
}

fn compute(side: u32, floats: u32) -> String {
    let head =
        format!("OpEntryPoint GLCompute %main \"main\"\nOpExecutionMode %main LocalSize {side} {side} 1");
    let declarations = format!(
        "%n = OpConstant %uint {floats}\n%list = OpTypeArray %float %n\n%ptr = OpTypePointer Workgroup %list
        %tile = OpVariable %ptr Workgroup"
    );
    module(&head, &declarations, "%all = OpLoad %list %tile")
}

/// An array of id 7 floats, and a member at 16.
fn block() -> String {
    let head =
        "OpEntryPoint GLCompute %main \"main\"\nOpExecutionMode %main LocalSize 1 1 1\nOpDecorate %n SpecId 7
        OpDecorate %list ArrayStride 4\nOpDecorate %block Block\nOpMemberDecorate %block 0 Offset 0
        OpMemberDecorate %block 1 Offset 16\nOpDecorate %data DescriptorSet 0\nOpDecorate %data Binding 0";
    let declarations =
        "%n = OpSpecConstant %uint 4\n%list = OpTypeArray %float %n\n%block = OpTypeStruct %list %float
        %ptr = OpTypePointer StorageBuffer %block\n%data = OpVariable %ptr StorageBuffer";
    module(head, declarations, "")
}

fn check(project: &Project, arguments: &str) -> Run {
    project.run(&format!("check --target-env vulkan1.3 --format json --stats {arguments}"))
}

fn linked(run: &Run) -> u64 {
    run.json().pop().unwrap()["stats"]["pipelines_linked"].as_u64().unwrap()
}

#[test]
fn a_wrong_input_is_one_error_that_shows_both_ends() {
    let project = Project::new();
    project.write("a.vert.spvasm", vertex("")).write("a.frag.spvasm", fragment("%ivec4"));
    assert_eq!(check(&project, ".").status, 0);
    let run = check(&project, "--link a.vert.spvasm a.frag.spvasm");
    assert_eq!(run.faults(), ["a.frag.spvasm error link-interface"]);
    assert_eq!(run.json()[0]["diagnostics"][0]["related"][0]["location"]["path"], "a.vert.spvasm");
    project.write("a.frag.spvasm", fragment("%vec2"));
    assert_eq!(check(&project, "--link a.vert.spvasm a.frag.spvasm").status, 0);
}

#[test]
fn a_device_with_other_layouts_checks_no_function_again() {
    let project = Project::new();
    project.write("a.spvasm", compute(4, 16));
    assert_eq!(check(&project, "a.spvasm").work(), (0, 1));
    assert_eq!(check(&project, "--device vulkan1.4 a.spvasm").work(), (0, 0));
}

#[test]
fn a_huge_workgroup_is_one_error_that_names_the_devices_that_fail() {
    let project = Project::new();
    project.write("huge.spvasm", compute(1024, 1 << 18)).write("wide.spvasm", compute(16, 64));
    project.write("small.spvasm", compute(8, 64));
    assert_eq!(check(&project, ".").status, 0);
    let run = check(&project, "--device vulkan1.3 --device vulkan1.4 huge.spvasm wide.spvasm small.spvasm");
    assert_eq!(run.faults(), ["huge.spvasm error device-limit", "wide.spvasm error device-limit"]);
    let [huge, _, wide] = [0, 1, 2].map(|file| run.json()[file]["diagnostics"][0].to_string());
    assert!(huge.contains("vulkan1.3 and vulkan1.4") && huge.contains("Workgroup-06530"), "{huge}");
    assert!(wide.contains("cannot run on vulkan1.3:"), "{wide}");
}

#[test]
fn an_overlap_after_specialisation_is_one_error_that_names_the_value() {
    let project = Project::new();
    project.write("a.spvasm", block());
    assert_eq!(check(&project, "--spec-constant 7=4 a.spvasm").status, 0);
    let run = check(&project, "--spec-constant 7=5 a.spvasm");
    assert_eq!(run.faults(), ["a.spvasm error block-layout"]);
    assert!(run.stdout.contains("7=5"), "{}", run.stdout);
    assert!(check(&project, "--spec-constant 8=5 a.spvasm").stderr.contains("warning: no file has"));

    project.write(
        "shaderval.toml",
        "[[specialisations]]\nfiles = '*.spvasm'\nspec-constant = { 7 = [1, 4, 9] }",
    );
    let run = check(&project, "a.spvasm");
    assert_eq!(run.faults(), ["a.spvasm error block-layout"]);
    assert!(run.stdout.contains("7=9"), "{}", run.stdout);
}

#[test]
fn a_new_pipeline_or_device_checks_no_function_and_a_new_body_links_nothing() {
    let project = Project::new();
    for (name, ty) in [("good", "%vec2"), ("deep/bad", "%ivec4")] {
        project
            .write(&format!("{name}.vert.spvasm"), vertex(""))
            .write(&format!("{name}.frag.spvasm"), fragment(ty));
    }
    project.write("b.wgsl", "@compute @workgroup_size(300) fn main() {}");
    assert_eq!(check(&project, ".").status, 0);

    project
        .write("shaderval.toml", "[[pipelines]]\nstages = ['{name}.vert.spvasm', '{name}.frag.spvasm:main']");
    let run = check(&project, ".");
    assert_eq!(run.faults(), ["./deep/bad.frag.spvasm error link-interface"]);
    assert_eq!((run.work().1, linked(&run)), (0, 2));
    // The other stage is read, though it was not asked for.
    assert_eq!(
        check(&project, "deep/bad.vert.spvasm").faults(),
        ["deep/bad.vert.spvasm error link-interface"]
    );

    // A device brings Vulkan's rules, so the functions are checked under those once.
    check(&project, "--device vulkan1.3 .");
    let run = check(&project, "--device vulkan1.3 --device vulkan1.4 --device webgpu .");
    assert_eq!((run.faults()[0].as_str(), run.work().1), ("./b.wgsl error device-limit", 0));

    project.write("good.vert.spvasm", vertex("%unused = OpUndef %float"));
    let run = check(&project, ".");
    assert_eq!((run.work().1, linked(&run)), (1, 0));
}

#[test]
fn a_shader_fits_its_own_reflection_until_it_drifts() {
    let shader = |first: &str| {
        format!(
            "struct Light {{ first: {first}, color: vec3f }}
            @group(0) @binding(0) var<storage> lights: array<Light>;
            @fragment fn main() {{ _ = lights[0]; }}"
        )
    };
    let project = Project::new();
    project.write("a.wgsl", shader("f32")).write("b.vert.spvasm", vertex(""));
    assert_eq!(check(&project, ".").status, 0);
    project.write("layout.json", project.run("reflect --format json .").stdout);
    let run = check(&project, "--layout layout.json .");
    assert_eq!((run.status, run.work().1), (0, 0));

    project.write("a.wgsl", shader("mat2x4f"));
    assert_eq!(check(&project, "--layout layout.json .").faults(), ["./a.wgsl error host-layout"]);
    project.write("shaderval.toml", "[[pipelines]]\nstages = ['a.wgsl']\nlayout = 'layout.json'");
    assert_eq!(check(&project, ".").faults(), ["./a.wgsl error host-layout"]);

    project.write("layout.json", "{}");
    assert_eq!(check(&project, ".").status, 2);
}

#[test]
fn requires_gives_the_most_that_any_file_needs() {
    let project = Project::new();
    project.write("a.wgsl", "@compute @workgroup_size(8) fn main() {}");
    project.write("b.wgsl", "@compute @workgroup_size(64) fn main() {}");
    let text = project.run("requires .").stdout;
    let (_, union) = text.split_once("all files, on WebGPU").unwrap();
    assert!(union.contains("maxComputeWorkgroupSizeX >= 64"), "{text}");
}

#[test]
fn a_profile_has_what_it_requires_and_only_what_all_its_alternatives_have() {
    let invocations = |count: u32| json!({ "properties": { "VkPhysicalDeviceProperties": { "limits": { "maxComputeWorkGroupInvocations": count } } } });
    let base = json!({
        "capabilities": { "wide": invocations(1024) },
        "profiles": { "VP_base": { "api-version": "1.3.0", "capabilities": ["wide"] } },
    });
    let studio = json!({
        "capabilities": { "wide": invocations(1024), "narrow": invocations(200), "none": {} },
        "profiles": {
            "VP_desktop": { "api-version": "1.3.0", "profiles": ["VP_base"], "capabilities": ["none"] },
            "VP_either": { "api-version": "1.3.0", "capabilities": [["wide", "narrow"]] },
            "VP_bare": { "api-version": "1.3.0", "capabilities": ["none"] },
        },
    });
    let project = Project::new();
    project.write("base.json", base.to_string()).write("studio.json", studio.to_string());
    project.write("144.spvasm", compute(12, 1)).write("256.spvasm", compute(16, 1));
    let failing =
        |profile: &str| check(&project, &format!("--device studio.json:{profile} .")).faults().len();
    assert_eq!(["VP_desktop", "VP_either", "VP_bare"].map(failing), [0, 1, 2]);
    for (device, cause) in
        [("studio.json", "VP_desktop"), ("absent.json", "cannot read"), ("144.spvasm", "144.spvasm")]
    {
        let run = check(&project, &format!("--device {device} ."));
        assert!(run.status == 2 && run.stderr.contains(cause), "{run:?}");
    }
}

#[test]
fn dxil_is_linked_by_its_signatures_and_held_against_a_shared_root_signature() {
    let project = Project::new();
    for entry in fs::read_dir(workspace().join("test-suite/compiled")).unwrap().flatten() {
        fs::copy(entry.path(), project.0.path().join(entry.file_name())).unwrap();
    }
    let faults = |arguments: &str| check(&project, &format!("--allow digest {arguments}")).faults();
    assert_eq!(faults("."), [""; 0]);
    for producers in ["vertex.dxil", "vertex.dxil geometry.dxil"] {
        assert_eq!(faults(&format!("--link {producers} pixel.dxil --root-signature whole.dxil")), [""; 0]);
        assert_eq!(
            faults(&format!("--link {producers} stray_pixel.dxil")),
            ["stray_pixel.dxil error link-interface"]
        );
    }
    assert_eq!(faults("--link vertex.dxil hull.dxil pixel.dxil"), ["hull.dxil error link-stages"]);

    project.write("shaderval.toml", "[[overrides]]\nfiles = 'vertex.*'\nroot-signature = 'shared.bin'");
    for (signature, expected) in [("whole.dxil", 0), ("bare.dxil", 1)] {
        fs::copy(project.path(signature), project.path("shared.bin")).unwrap();
        assert_eq!(faults("vertex.dxil pixel.dxil"), vec!["vertex.dxil error root-signature"; expected]);
    }
}

#[test]
fn requires_counts_what_an_entry_point_reaches_and_names_the_function() {
    let project = Project::new();
    project.write(
        "a.wgsl",
        "var<workgroup> tile: array<f32, 100>;\nfn fill() { tile[0] = 1; }
        @compute @workgroup_size(8, 4) fn big() { fill(); }\n@compute @workgroup_size(1) fn small() {}",
    );
    let report = project.run("requires --format json a.wgsl").json().remove(0);
    let shared = |entry: usize| {
        let all = report["entry_points"][entry]["requires"].as_array().unwrap();
        all.iter().find(|own| own["name"] == "maxComputeWorkgroupStorageSize").cloned()
    };
    assert_eq!(
        shared(0).map(|own| [own["value"].clone(), own["function"].clone()]),
        Some([json!(400), json!("fill")])
    );
    assert_eq!(shared(1), None);
    assert!(project.run("requires a.wgsl").stdout.contains("maxComputeInvocationsPerWorkgroup >= 32"));
}

#[test]
fn the_patterns_of_pipelines_are_listed_and_a_typo_names_the_nearest_files() {
    let project = Project::new();
    for name in ["sky", "sea", "old"] {
        project.write(
            &format!("{name}.vert.wgsl"),
            "@vertex fn v() -> @builtin(position) vec4f { return vec4f(); }",
        );
        project.write(&format!("{name}.frag.wgsl"), "@fragment fn f() {}");
    }
    let table = |last| format!("[[pipelines]]\nstages = ['{{name}}.vert.wgsl', '{last}']\nexclude = 'old.*'");
    project.write("shaderval.toml", table("{name}.frag.wgsl:f"));
    let listed = "./sea.vert.wgsl, ./sea.frag.wgsl:f\n./sky.vert.wgsl, ./sky.frag.wgsl:f\n";
    assert_eq!(with_slashes(&project.run("pipelines .").stdout), listed);
    assert_eq!(project.run("pipelines --format json sky.vert.wgsl").json()[0]["stages"][1]["entry"], "f");

    project.write("shaderval.toml", table("{name}.farg.wgsl"));
    assert_eq!(project.run("check .").status, 0);
    let run = project.run("check --format short --deny pipeline-pattern .");
    let typo = run.stdout.lines().find(|line| line.starts_with("shaderval.toml:2:")).unwrap();
    assert!(run.status == 1 && typo.ends_with("old.frag.wgsl, sea.frag.wgsl, sky.frag.wgsl"), "{run:?}");
}

#[test]
fn the_summary_says_what_each_named_device_lacks() {
    let project = Project::new();
    project.write("wide.spvasm", compute(32, 1)).write("narrow.spvasm", compute(1, 1));
    let devices = "--device android-2022 --device desktop-2024";
    let summary = project.run(&format!("check . --summary --format json {devices}")).json().remove(0);
    let needs = json!({ "maxComputeWorkGroupInvocations": 1 });
    let shortfall = json!({ "files": 1, "permutations": 1, "needs": needs, "permutations_by_need": needs });
    assert_eq!(summary["summary"]["devices"], json!({ "android-2022": shortfall }));
    let lacks = json!([{ "device": "android-2022", "need": "maxComputeWorkGroupInvocations" }]);
    assert_eq!(
        check(&project, &format!("wide.spvasm {devices}")).json()[0]["diagnostics"][0]["lacks"],
        lacks
    );
    assert!(project.run("devices").stdout.contains("roadmap-2024"));
}

#[test]
fn a_feature_forbids_something_only_if_the_engine_enables_it() {
    let project = Project::new();
    let head = "OpEntryPoint GLCompute %main \"main\"\nOpExecutionMode %main LocalSize 1 1 1";
    let scopes = "%device = OpConstant %uint 1\n%semantics = OpConstant %uint 72";
    project.write("a.spvasm", module(head, scopes, "OpMemoryBarrier %device %semantics"));
    assert_eq!(check(&project, "a.spvasm --device android-2025").status, 0);
    assert_eq!(
        check(&project, "a.spvasm --device android-2025 --enabled-feature vulkanMemoryModel").status,
        1
    );
}

#[test]
fn a_uniform_block_fits_the_range_of_a_binding() {
    let project = Project::new();
    let head = "OpEntryPoint GLCompute %main \"main\"\nOpExecutionMode %main LocalSize 1 1 1\nOpDecorate %block Block
        OpMemberDecorate %block 0 Offset 20000\nOpDecorate %all DescriptorSet 0\nOpDecorate %all Binding 0";
    let declarations =
        "%block = OpTypeStruct %float\n%ptr = OpTypePointer Uniform %block\n%all = OpVariable %ptr Uniform";
    project.write("a.spvasm", module(head, declarations, "%value = OpLoad %block %all"));
    assert!(check(&project, "a.spvasm --device vulkan1.3").stdout.contains("maxUniformBufferRange 20004"));
    assert_eq!(check(&project, "a.spvasm --device vulkan1.4").status, 0);
}

#[test]
fn an_adapter_gives_its_features_and_limits_and_refuses_an_unknown_override() {
    let project = Project::new();
    project.write("a.wgsl", "enable f16; @compute @workgroup_size(512) fn main() {}");
    let limits = json!({ "maxComputeWorkgroupSizeX": 1024, "maxComputeInvocationsPerWorkgroup": 1024 });
    project.write("rich.json", json!({ "features": ["shader-f16"], "limits": limits }).to_string());
    project.write("poor.json", json!({ "features": [], "limits": limits }).to_string());
    let status = |flags: &str| check(&project, &format!("a.wgsl --device {flags}")).status;
    assert_eq!(["rich.json", "poor.json", "webgpu", "rich.json --override gain=1"].map(status), [0, 1, 1, 1]);
}

#[test]
fn the_lock_file_names_the_release_of_naga() {
    let project = Project::new();
    project.write("Cargo.toml", "[package]\nname = 'game'\nversion = '0.1.0'\n[dependencies]\nwgpu = '*'");
    project.write("a.wgsl", "@fragment fn main(@location(0) kind: u32) {}");
    for (release, status) in [(29, 0), (30, 1)] {
        let game = "[[package]]\nname = \"game\"\nversion = \"0.1.0\"\ndependencies = [\n \"wgpu\",\n]\n";
        let wgpu = format!(
            "[[package]]\nname = \"wgpu\"\nversion = \"{release}.0.1\"\nsource = \"registry+somewhere\"\n"
        );
        project.write("Cargo.lock", format!("version = 4\n\n{game}\n{wgpu}"));
        assert_eq!(check(&project, "a.wgsl --wgsl-dialect wgpu").status, status);
        assert_eq!(check(&project, "a.wgsl --wgsl-dialect wgpu-27").status, 0);
    }
}

#[test]
fn shared_memory_that_awaits_its_specialisation_is_only_warned_of() {
    let project = Project::new();
    let head = "OpEntryPoint GLCompute %main \"main\"\nOpExecutionMode %main LocalSize 1 1 1
        OpDecorate %width SpecId 0\nOpDecorate %n SpecId 1\nOpDecorate %size BuiltIn WorkgroupSize";
    let declarations = "%width = OpSpecConstant %uint 1\n%n = OpSpecConstant %uint 8192\n%one = OpConstant %uint 1
        %uvec3 = OpTypeVector %uint 3\n%size = OpSpecConstantComposite %uvec3 %width %one %one
        %list = OpTypeArray %float %n\n%ptr = OpTypePointer Workgroup %list\n%tile = OpVariable %ptr Workgroup";
    project.write("a.spvasm", module(head, declarations, "%all = OpLoad %list %tile"));
    let faults = |values: &str| check(&project, &format!("a.spvasm --device vulkan1.3 {values}")).faults();
    assert_eq!(faults(""), ["a.spvasm warning device-limit"]);
    assert_eq!(faults("--spec-constant 0=64"), ["a.spvasm error device-limit"]);
    assert!(faults("--spec-constant 0=64 --spec-constant 1=64").is_empty());
}

#[test]
fn the_summary_counts_the_permutations_that_a_device_cannot_run() {
    let project = Project::new();
    let shader = "@if(WIDE) const width = 256;\n@else const width = 64;
        @fragment fn shade() { @if(FINE) { _ = dpdxFine(1.0); } @if(OTHER) { discard; } }
        @compute @workgroup_size(width) fn main() {}";
    project.write("a.wesl", shader);
    project.write("shaderval.toml", "[[permutations]]\nfiles = 'a.wesl'\nvary = ['WIDE', 'FINE', 'OTHER']");
    // The second run reads the cache.
    for _ in 0..2 {
        let text = project.run("check . --summary --device webgpu-compat --device webgpu-core").stdout;
        assert!(text.contains("webgpu-compat cannot run 1 file (6 permutations)"), "{text}");
        assert!(
            text.contains("calls `dpdxFine` (4 permutations)") && !text.contains("webgpu-core"),
            "{text}"
        );
    }
}

#[test]
fn with_a_browser_a_native_extension_is_not_sent_to_the_dialect() {
    let project = Project::new();
    project.write("a.wgsl", "const wide = 1lu;");
    assert!(check(&project, "a.wgsl").stdout.contains("--wgsl-dialect wgpu"));
    let text = check(&project, "a.wgsl --device webgpu --wgsl-dialect wgpu").stdout;
    assert!(text.contains("no browser has it") && !text.contains("--wgsl-dialect"), "{text}");
}
