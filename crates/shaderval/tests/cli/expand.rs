//! `shaderval expand`.

use crate::common::Project;

const MAIN: &str = "@compute @workgroup_size(1) fn main()";

/// What `expand` writes. It must pass as plain WGSL.
fn expanded(project: &Project, arguments: &str) -> String {
    let run = project.run(&format!("expand {arguments}"));
    assert_eq!(run.status, 0, "{run:?}");
    let alone = Project::new().write("whole.wgsl", &run.stdout).run("check whole.wgsl");
    assert_eq!(alone.status, 0, "{}{alone:?}", run.stdout);
    run.stdout
}

#[test]
fn wesl_is_linked_and_names_that_clash_are_changed() {
    let project = Project::new();
    project.write(
        "lib.wesl",
        "enable f16;\n@if(LOUD) const gain = 2.0;\n@else const gain = 1.0;\nconst spare = 0;
        fn scale(x: f32) -> f32 { @if(LOUD) { return abs(x) * gain; } @else { return x; } }",
    );
    let body = "let scale = package::lib::scale(gain); abs(constants::COUNT);";
    project.write("a.wesl", format!("const gain = 3;\nfn abs(x: u32) {{}}\n{MAIN} {{ {body} }}"));
    let text = expanded(&project, "a.wesl --feature LOUD=true --constant COUNT=4u");
    for line in
        ["enable f16;", "let scale = scale_2(gain);", "abs_2(COUNT);", "COUNT = 4u;", "abs(x) * gain_2;"]
    {
        assert!(text.contains(line), "{line}\n{text}");
    }
    assert!(text.contains("gain_2 = 2.0") && !text.contains("spare"), "{text}");

    let lacking = project.run("expand a.wesl");
    assert!(
        lacking.status == 1 && lacking.stdout.is_empty() && lacking.stderr.contains("COUNT"),
        "{lacking:?}"
    );
}

#[test]
fn naga_oil_gives_what_the_root_uses_with_its_overrides() {
    let project = Project::new();
    project.write("shaderval.toml", "preprocessor = 'naga-oil'");
    let light =
        "virtual fn shade() -> u32 { return #{LEVEL}u; }\nfn lit() -> u32 { return shade(); }\nfn spare() {}";
    project.write("light.wgsl", format!("#define_import_path sky::light\n{light}"));
    let dimmer = "override fn light::shade() -> u32 { return light::shade() / 2; }";
    project.write("a.wgsl", format!("#import sky::light\n{dimmer}\n{MAIN} {{ _ = light::lit(); }}"));
    let text = expanded(&project, "a.wgsl --constant LEVEL=8");
    for line in ["fn shade() -> u32 {\n    return shade_2() / 2;", "return 8u;", "return shade();"] {
        assert!(text.contains(line) && !text.contains("spare"), "{line}\n{text}");
    }
    assert!(project.run("expand a.wgsl").stderr.contains("LEVEL"));
}

#[test]
fn inclusion_takes_constants_as_macros_and_joins_continued_lines() {
    let project = Project::new();
    project.write("size.wgsl", "#define SIZE \\\r\n  WIDTH * 2\r\nconst size = \\\r\n SIZE;");
    let branch = "#if defined(A) \\\n  || defined(B)\n#include \"size.wgsl\"\n#endif";
    project.write("a.wgsl", format!("{branch}\n{MAIN} {{ var x: array<T, size>; }}"));
    let flags = "a.wgsl --preprocessor include --feature B=true --constant WIDTH=64 --constant T=vec2<f32>";
    let text = expanded(&project, flags);
    assert!(text.contains("64 * 2") && text.contains("array<vec2<f32>, size>"), "{text}");
    let checked = project.run(&format!("check {flags}"));
    assert!(checked.status == 0 && !checked.stderr.contains("warning:"), "{checked:?}");
}

#[test]
fn a_hole_or_a_second_file_is_refused() {
    let project = Project::new();
    project.write("a.wgsl", "const size = {{SIZE}};").write("b.wgsl", "");
    assert_eq!(project.run("expand a.wgsl").status, 1);
    assert_eq!(expanded(&project, "a.wgsl --placeholder {{SIZE}}=4"), "const size = 4;\n");
    assert_eq!(project.run("expand .").status, 2);
}
