//! `shaderval init`, and the schema of what it writes.

use std::fs;

use crate::common::{Project, VALID, assemble, workspace};

const PAINT: &str = "@fragment fn main() -> @location(0) f32";

/// The file that `init` writes. With it, `check` must find no fault.
fn initialised(project: &Project) -> String {
    let run = project.run("init");
    assert_eq!(run.status, 0, "{run:?}");
    let text = fs::read_to_string(project.path("shaderval.toml")).unwrap();
    let checked = project.run("check .");
    assert_eq!((checked.status, &*checked.stdout), (0, ""), "{text}");
    text
}

#[test]
fn it_overwrites_nothing_and_writes_nothing_without_a_shader() {
    let project = Project::new();
    assert_eq!(project.write("main.c", "").run("init").status, 2);
    assert!(!project.path("shaderval.toml").exists());
    project.write("a.wgsl", "").write("shaderval.toml", "# mine");
    assert_eq!(project.run("init").status, 2);
    assert_eq!(fs::read_to_string(project.path("shaderval.toml")).unwrap(), "# mine");
}

#[test]
fn it_finds_the_target_the_layouts_the_hosts_and_what_is_vendored() {
    let scalar = "; Version: 1.3\nOpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main \"main\"
        OpExecutionMode %main LocalSize 1 1 1\nOpDecorate %block Block\nOpMemberDecorate %block 0 Offset 8
        OpDecorate %data DescriptorSet 0\nOpDecorate %data Binding 0\n%void = OpTypeVoid\n%fn = OpTypeFunction %void
        %float = OpTypeFloat 32\n%vec3 = OpTypeVector %float 3\n%block = OpTypeStruct %vec3
        %ptr = OpTypePointer StorageBuffer %block\n%data = OpVariable %ptr StorageBuffer
        %main = OpFunction %void None %fn\n%entry = OpLabel\nOpReturn\nOpFunctionEnd";
    let kernel =
        "OpCapability Addresses\nOpCapability Kernel\nOpCapability Linkage\nOpMemoryModel Physical32 OpenCL";
    let project = Project::new();
    project.write("a.spvasm", scalar).write("cl [1]/k.spv", assemble(kernel));
    project.write("web/a.js", "wgsl`const a = 1;`").write("web/node_modules/b.wgsl", "broken");
    let text = initialised(&project);
    for line in [
        "target-env = \"vulkan1.1\"",
        "\nscalar-block-layout = true",
        "embedded = true",
        "[\"node_modules\"]",
    ] {
        assert!(text.contains(line), "{text}");
    }
}

#[test]
fn it_pairs_stages_by_name_and_leaves_out_those_that_stand_alone() {
    let project = Project::new();
    let vertex = "@vertex fn main() -> @builtin(position) vec4f { return vec4f(); }";
    project.write("sky_vs.wgsl", vertex).write("sky_fs.wgsl", format!("{PAINT} {{ return 1; }}"));
    project.write("shadow_vs.wgsl", vertex).write("blur.frag.spv", assemble(VALID));
    let text = initialised(&project);
    assert!(
        text.contains("stages = [\"{name}_vs.wgsl\", \"{name}_fs.wgsl\"]\nexclude = [\"/shadow_vs.wgsl\"]"),
        "{text}"
    );
    assert_eq!(text.matches("[[pipelines]]").count(), 1);
}

#[test]
fn it_finds_packages_and_guesses_no_constant_or_feature() {
    let project = Project::new();
    project.write("crates/sky-kit/src/sun.wesl", "@if(DAY) const height = constants::SUN_HEIGHT;");
    project.write("assets/main.wesl", format!("import sky_kit::sun::height;\n{PAINT} {{ return height; }}"));
    let text = initialised(&project);
    assert!(text.contains("sky_kit = \"crates/sky-kit/src\""), "{text}");
    assert!(!text.contains("SUN_HEIGHT") && !text.contains("DAY"), "{text}");
}

#[test]
fn it_tells_the_preprocessors_apart() {
    let project = Project::new();
    project.write("shared/sun.wgsl", "const height = 1;");
    project.write("main.wgsl", format!("#import sun\n{PAINT} {{ return height; }}"));
    assert!(initialised(&project).contains("preprocessor = \"include\"\ninclude-dir = [\"shared\"]"));

    let project = Project::new();
    project.write("sun.wgsl", "#define_import_path sky::sun\nconst height = #{HEIGHT} * #SCALE;");
    project.write("main.wgsl", format!("#import sky::sun::height\n{PAINT} {{ return height; }}"));
    assert!(initialised(&project).contains("preprocessor = \"naga-oil\""));
}

#[test]
fn it_sees_that_a_file_is_included_only_once() {
    let project = Project::new();
    project.write("pi.wgsl", "const PI = 3;").write("tau.wgsl", "#include \"pi.wgsl\"\nconst TAU = 2 * PI;");
    project.write("main.wgsl", "#include \"pi.wgsl\"\n#include \"tau.wgsl\"");
    assert!(initialised(&project).contains("include-once = true"));
}

#[test]
fn it_finds_the_pieces_that_the_host_joins() {
    let project = Project::new();
    project.write("src/common.wgsl", "const height = 1;").write("src/other.wgsl", "const height = 2;");
    project.write("src/sky.wgsl", format!("{PAINT} {{ return height; }}"));
    project.write(
        "src/lib.rs",
        r#"const SKY: &str = concat!(include_str!("other.wgsl"), include_str!("sky.wgsl"));"#,
    );
    project.write("web/tint.wgsl", "const tint = base;").write("web/base.wgsl", "const base = 1;");
    project.write("web/sea.wgsl", format!("{PAINT} {{ return tint; }}"));
    let text = initialised(&project);
    assert!(text.contains(r#"files = ["src/other.wgsl", "src/sky.wgsl"]"#), "{text}");
    assert!(text.contains(r#"files = ["web/base.wgsl", "web/tint.wgsl", "web/sea.wgsl"]"#), "{text}");
    project.write("web/base.wgsl", "const base = true;");
    assert_eq!(project.run("check --format json web/sea.wgsl").status, 1);
}

#[test]
fn it_makes_nothing_fail_and_tolerates_only_the_files_that_need_it() {
    let project = Project::new();
    project.write("sky_vs.wgsl", "@vertex fn main() -> @builtin(position) vec4f { return vec4f(); }");
    project.write("sky_fs.wgsl", "@fragment fn main(@location(3) a: f32) {}");
    project.write("a.js", "wgsl`const a: u32 = 1.5;`");
    let text = initialised(&project);
    assert!(text.contains("# [[pipelines]]") && text.contains("# embedded = true"), "{text}");

    let project = Project::new();
    project.write("a.wgsl", "").write("b.wgsl", "#define TWICE(x) x + x");
    assert_eq!(project.run("init").status, 0);
    assert_eq!(project.run("check .").status, 0);
    assert_eq!(project.write("a.wgsl", "#define HALF(x) x / 2").run("check .").status, 1);
}

#[test]
fn the_schema_in_the_manual_is_current() {
    let path = workspace().join("docs/shaderval.schema.json");
    let schema = Project::new().run("schema").stdout;
    if std::env::var_os("UPDATE_EXPECT").is_some() {
        fs::write(&path, &schema).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == schema, "run this test with UPDATE_EXPECT=1");
}
