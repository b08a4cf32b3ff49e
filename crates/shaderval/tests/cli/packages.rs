//! Packages as npm and Cargo install them.

use crate::common::*;

const MAIN: &str = "@compute @workgroup_size(1) fn main()";

fn bundle(name: &str, module: &str) -> String {
    format!("export const weslBundle = {{ name: 'any', modules: {{ {name:?}: {module:?} }} }};")
}

/// With the folder `home` as Cargo's.
fn check(project: &Project, arguments: &str) -> Run {
    let mut command = project.command(BINARY, &format!("check --format json {arguments}"));
    Run::of(command.env("CARGO_HOME", project.path("home")))
}

fn lock(project: &Project, crates: &[&str]) {
    let entry =
        |name| format!("[[package]]\nname = \"{name}\"\nversion = \"1.2.0\"\nsource = \"registry+any\"\n\n");
    project.write("app/Cargo.lock", crates.iter().map(entry).collect::<String>());
    for name in crates {
        project.write(&format!("home/registry/src/any/{name}-1.2.0/Cargo.toml"), "");
    }
}

#[test]
fn bundles_and_their_own_dependencies_need_no_configuration() {
    let project = Project::new();
    project.write("package.json", r#"{ "dependencies": { "@art/noise-wgsl": "1", "absent": "1" } }"#);
    let noise = "node_modules/@art/noise-wgsl";
    project.write(
        &format!("{noise}/package.json"),
        r#"{ "name": "@art/noise-wgsl", "dependencies": { "big": "1" } }"#,
    );
    let lib = |value| {
        bundle("lib.wgsl", &format!("const SEED = 1;\nconst GRAIN = art__noise_wgsl::SEED + {value};"))
    };
    project.write(&format!("{noise}/dist/weslBundle.js"), lib("big::maths::PI"));
    project.write("node_modules/big/dist/weslBundle.d.ts", "");
    project.write("node_modules/big/dist/maths/weslBundle.js", bundle("maths.wesl", "const PI = 3;"));
    project.write("src/main.wesl", format!("import art__noise_wgsl::GRAIN; {MAIN} {{ _ = GRAIN; }}"));
    assert_eq!(check(&project, "src --depfile deps.d").faults(), [""; 0]);
    let depfile = std::fs::read_to_string(project.path("deps.d")).unwrap();
    assert!(depfile.contains("dist/maths/weslBundle.js:") && !depfile.contains(".js/"), "{depfile}");

    let script = format!("\u{FEFF}{}", lib("wrong").replace(", ", ",\r\n"));
    project.write(
        &format!("{noise}/dist/weslBundle.js"),
        script.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    let location = &check(&project, "src").json()[0]["diagnostics"][0]["location"];
    assert_eq!(
        (&location["path"], &location["line"]),
        (&format!("{noise}/dist/weslBundle.js/lib.wgsl").into(), &2.into())
    );
    // Only a direct dependency can be named.
    project.write("src/main.wesl", format!("{MAIN} {{ _ = big::maths::PI; }}"));
    assert_eq!(check(&project, "src").faults(), ["src/main.wesl error import"]);
}

#[test]
fn crates_are_found_through_the_lock_file_and_by_path() {
    let project = Project::new();
    lock(&project, &["sky-wgsl", "engine_pbr", "engine_core"]);
    let registry = |path: &str| format!("home/registry/src/any/{path}");
    project.write(&registry("sky-wgsl-1.2.0/wesl.toml"), "root = 'gpu'");
    project.write(&registry("sky-wgsl-1.2.0/gpu/sun.wesl"), "const SIZE = 1;");
    project.write(
        &registry("engine_pbr-1.2.0/src/light.wesl"),
        "import engine_core::maths::PI; const CONE = PI;",
    );
    project.write(&registry("engine_core-1.2.0/src/shaders/maths.wesl"), "const PI = 3;");
    project.write("near/wesl.toml", "").write("near/shaders/package.wesl", "const NEAR = 1;");
    let dependencies = "sky = { package = 'sky-wgsl', version = '1' }\nnear = { path = '../near' }";
    project.write("app/Cargo.toml", format!("[dependencies]\n{dependencies}"));
    project.write("app/shaders/main.wesl", format!("{MAIN} {{ _ = sky::sun::SIZE + near::NEAR; }}"));
    assert_eq!(check(&project, "app").faults(), [""; 0]);
    // A crate that has no wesl.toml must be listed.
    project.write(
        "app/wesl.toml",
        "package-manager = 'cargo'\n[dependencies]\npbr = { package = 'engine_pbr' }",
    );
    project.write("app/shaders/main.wesl", format!("{MAIN} {{ _ = pbr::light::CONE; }}"));
    assert_eq!(check(&project, "app").faults(), [""; 0]);
}

#[test]
fn naga_oil_finds_modules_in_the_crates_that_imports_name() {
    let project = Project::new();
    lock(&project, &["engine_sprite_render", "engine_core"]);
    let registry = |path: &str| format!("home/registry/src/any/{path}");
    let view = "#define_import_path engine_sprite::view\n#import engine_core::maths::PI\nconst ANGLE = PI;";
    project.write(&registry("engine_sprite_render-1.2.0/src/a.wgsl"), view);
    project.write(
        &registry("engine_core-1.2.0/src/b.wgsl"),
        "#define_import_path engine_core::maths\nconst PI = 3;",
    );
    project.write("app/Cargo.toml", "").write("app/assets/shaders/tint.wgsl", "const TINT = 1;");
    let imports = "#import engine_sprite::view::ANGLE\n#import \"shaders/tint.wgsl\"::TINT";
    project.write("app/src/main.wgsl", format!("{imports}\n{MAIN} {{ _ = ANGLE + TINT; }}"));
    assert_eq!(check(&project, "app/src/main.wgsl --preprocessor naga-oil").faults(), [""; 0]);
}

#[test]
fn one_public_declaration_closes_the_rest_of_its_package() {
    let project = Project::new();
    project.write("wesl.toml", "[dependencies]\nother = { path = 'lib' }");
    project.write("lib/wesl.toml", "").write("lib/shaders/a.wesl", "const A = 1;");
    project.write("lib/shaders/b.wesl", "// Nothing here is public yet.");
    project.write("shaders/main.wesl", format!("{MAIN} {{ _ = other::a::A; }}"));
    assert_eq!(check(&project, "shaders").faults(), [""; 0]);
    project.write("lib/shaders/b.wesl", "public const B = 1;");
    assert_eq!(check(&project, "shaders").faults(), ["shaders/main.wesl error visibility"]);
}
