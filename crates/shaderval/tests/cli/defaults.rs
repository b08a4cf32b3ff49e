//! Verdicts on binaries with no option, and what the process promises.

use crate::common::{Project, assemble};

/// A fragment shader. Each argument goes into its section of the module.
fn shader(capabilities: &str, modes: &str, decorations: &str, declarations: &str) -> String {
    format!(
        r#"OpCapability Shader {capabilities}
        OpMemoryModel Logical GLSL450
        OpEntryPoint Fragment %main "main"
        OpExecutionMode %main {modes}
        {decorations}
        %void = OpTypeVoid  %type = OpTypeFunction %void  %float = OpTypeFloat 32  %vec3 = OpTypeVector %float 3
        {declarations}
        %main = OpFunction %void None %type  %entry = OpLabel  OpReturn  OpFunctionEnd"#
    )
}

/// Vulkan has no uniforms outside blocks.
const LOOSE_UNIFORM: &str =
    "%pointer = OpTypePointer UniformConstant %float  %tint = OpVariable %pointer UniformConstant";

fn status(text: &str, command: &str) -> i32 {
    Project::new().write("a.spv", assemble(text)).run(&format!("{command} a.spv")).status
}

#[test]
fn vulkans_rules_apply_unasked_except_in_the_drop_in() {
    let text = shader("", "OriginUpperLeft", "", LOOSE_UNIFORM);
    let statuses = ["check", "check --target-env spv1.6", "spirv-val"].map(|command| status(&text, command));
    assert_eq!(statuses, [1, 0, 0]);
    let mut library = shaderval::Library::new(shaderval::Options::default());
    library.set_file("a.spv", assemble(&text));
    assert!(
        library.diagnostics("a.spv").unwrap()[0].aliases().iter().any(|alias| alias.starts_with("VUID-"))
    );
}

#[test]
fn a_module_for_opengl_or_opencl_is_not_held_to_vulkan() {
    let kernel =
        "OpCapability Kernel OpCapability Addresses OpCapability Linkage OpMemoryModel Physical64 OpenCL";
    for text in [
        shader("", "OriginLowerLeft", "", LOOSE_UNIFORM),
        shader("", "OriginUpperLeft", "OpDecorate %tint Location 0", LOOSE_UNIFORM),
        shader("OpCapability AtomicStorage", "OriginUpperLeft", "", ""),
        shader("OpCapability ImageRect", "OriginUpperLeft", "", ""),
        kernel.to_owned(),
    ] {
        assert_eq!([status(&text, "check"), status(&text, "check --target-env vulkan1.4")], [0, 1], "{text}");
    }
}

#[test]
fn an_optional_layout_passes_unasked_and_when_specialised() {
    let text = shader(
        "",
        "OriginUpperLeft",
        "OpDecorate %block Block  OpMemberDecorate %block 0 Offset 0  OpMemberDecorate %block 1 Offset 12
        OpDecorate %gain SpecId 0",
        "%block = OpTypeStruct %vec3 %vec3  %pointer = OpTypePointer PushConstant %block
        %pushed = OpVariable %pointer PushConstant  %gain = OpSpecConstant %float 1",
    );
    for constant in ["", "--spec-constant 0=2"] {
        let of = |flags| status(&text, &format!("check {constant} {flags}"));
        assert_eq!(
            ["", "--target-env vulkan1.2", "--target-env vulkan1.2 --scalar-block-layout"].map(of),
            [0, 1, 0]
        );
    }
}

#[test]
fn a_line_break_in_a_name_starts_no_line_of_any_command() {
    let name = "\"a\n::forged\r::forged\"";
    let text = |offset| {
        let decorations = format!(
            "OpName %block {name}  OpMemberName %block 0 {name}  OpName %pushed {name}  OpName %gain {name}  OpName %main {name}
            OpDecorate %block Block  OpMemberDecorate %block 0 Offset {offset}  OpDecorate %gain SpecId 0"
        );
        let declarations = "%block = OpTypeStruct %vec3  %pointer = OpTypePointer PushConstant %block
            %pushed = OpVariable %pointer PushConstant  %gain = OpSpecConstant %float 1";
        shader("", "OriginUpperLeft", &decorations, declarations)
            .replace("\"main\"", name)
            .replace("OpReturn", "%x = OpLoad %block %pushed  OpReturn")
    };
    let project = Project::new();
    project.write("valid.spv", assemble(&text(0))).write("misaligned.spv", assemble(&text(1)));
    for command in ["reflect", "requires", "stages", "check", "check --format short"] {
        let run = project.run(&format!("{command} ."));
        let printed = run.stdout + &run.stderr;
        assert!(printed.contains(r"a\n::forged"), "{command}: {printed}");
        assert!(printed.split(['\n', '\r']).all(|line| !line.trim_start().starts_with("::")), "{printed}");
    }
}

#[cfg(all(target_os = "linux", target_endian = "little"))]
#[test]
fn the_binary_is_loaded_at_a_random_address() {
    const POSITION_INDEPENDENT: [u8; 2] = [3, 0];
    let mut header = [0; 18];
    std::io::Read::read_exact(&mut std::fs::File::open(crate::common::BINARY).unwrap(), &mut header).unwrap();
    assert!(header.ends_with(&POSITION_INDEPENDENT));
}

#[cfg(feature = "dxil")]
#[test]
fn a_root_signature_alone_is_fully_checked() {
    let project = Project::new();
    project.write("a.dxil", include_bytes!("../../../../test-suite/compiled/whole.dxil"));
    assert_eq!(project.run("check --format json a.dxil").json()[0]["status"], "valid");
}
