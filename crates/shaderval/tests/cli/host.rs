//! `shaderval reflect` in the host's languages.

use crate::common::{Project, Run};

const SHADER: &str = "struct Light { radius: f32, position: vec3f }
    @group(0) @binding(0) var<storage> lights: array<Light>;
    @fragment fn main() { _ = lights[0]; }";

fn project() -> Project {
    let project = Project::new();
    project.write("a.wgsl", SHADER).write("b.wgsl", SHADER);
    project.write("shaderval.toml", "[host.types]\nLight = 'crate::Light'");
    project
}

#[test]
fn the_hosts_compiler_names_the_member_that_has_drifted() {
    let project = project();
    project.write("layouts.rs", project.run("reflect --format rust .").stdout);
    let compile = |gap: u32| {
        let fields = format!("pub radius: f32, pub gap: [u32; {gap}], pub position: [f32; 4]");
        project
            .write("lib.rs", format!("#[repr(C)] pub struct Light {{ {fields} }} include!(\"layouts.rs\");"));
        Run::of(
            &mut project
                .command("rustc", "--edition 2021 --crate-type lib --emit metadata -D warnings lib.rs"),
        )
    };
    let [same, drifted] = [3, 0].map(compile);
    assert_eq!(same.status, 0, "{same:?}");
    assert!(drifted.status == 1 && drifted.stderr.contains("Light.position at offset 16"), "{drifted:?}");
}

#[test]
fn a_struct_comes_once_and_two_layouts_are_reported() {
    let project = project();
    for (format, line) in
        [("cpp", "sizeof(crate::Light) == 32"), ("ts", "position: { offset: 16, size: 12 }")]
    {
        let run = project.run(&format!("reflect --format {format} ."));
        assert_eq!((run.status, run.stdout.matches(line).count()), (0, 1), "{run:?}");
    }
    project.write("b.wgsl", SHADER.replace("vec3f", "f32"));
    let run = project.run("reflect --format cpp .");
    assert!(
        run.status == 1 && run.stderr.contains("position at 16") && run.stderr.contains("position at 4"),
        "{run:?}"
    );
    project.write("shaderval.toml", "[host.types]\nLight = 'x); evil('");
    assert_eq!(project.run("reflect --format cpp .").status, 2);
}

#[test]
fn a_check_keeps_the_code_current_and_replaces_nothing_else() {
    let project = project();
    let check = |path: &str| project.run(&format!("check . --host-structs {path}")).status;
    let written = || std::fs::read_to_string(project.path("out/layouts.rs")).unwrap();
    let modified = || project.path("out/layouts.rs").metadata().unwrap().modified().unwrap();
    assert_eq!((check("out/layouts.rs"), written()), (0, project.run("reflect --format rust .").stdout));
    let first = modified();
    project.write("b.wgsl", SHADER.replace("vec3f", "f32"));
    assert_eq!((check("out/layouts.rs"), modified()), (1, first));
    project.write("b.wgsl", SHADER);
    assert_eq!((check("out/layouts.rs"), modified()), (0, first));
    project.write("lib.rs", "fn mine() {}");
    assert_eq!([check("lib.rs"), check("layouts.txt")], [2, 2]);
}

#[test]
fn a_struct_is_found_under_the_name_that_slang_gives_it() {
    let project = project();
    project.write("a.wgsl", SHADER.replace("Light", "Light_std430"));
    assert!(
        project.run("reflect --format cpp a.wgsl").stdout.contains("offsetof(crate::Light, position) == 16")
    );
}
