//! Packages as npm and Cargo install them.

use crate::common::*;

const MAIN: &str = "@compute @workgroup_size(1) fn main()";

fn bundle(name: &str, module: &str) -> String {
    format!("export const weslBundle = {{ name: 'any', modules: {{ {name:?}: {module:?} }} }};")
}

/// Runs `check`, with the folder `home` as Cargo's.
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
        "#define_import_path engine_core::maths\nconst PI: i32 = 3;",
    );
    project.write("app/Cargo.toml", "").write("app/assets/shaders/tint.wgsl", "const TINT: i32 = 1;");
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

/// A game that uses this release of Bevy, through a plug-in of its workspace, beside a tool that does not.
fn bevy_game(version: &str) -> Project {
    let project = Project::new();
    let entry = |name: &str, needs: &str| {
        let source = if name.starts_with("bevy") { "source = \"registry+any\"\n" } else { "" };
        format!(
            "[[package]]\nname = \"{name}\"\nversion = \"{version}\"\n{source}dependencies = [\n {needs}\n]\n\n"
        )
    };
    let crates = [
        ("bevy_pbr", "\"bevy_shader\","),
        ("bevy_shader", ""),
        ("game", "\"sea-kit\","),
        ("sea-kit", "\"bevy_pbr\","),
        ("tool", ""),
    ];
    project.write("app/Cargo.lock", crates.map(|(name, needs)| entry(name, needs)).concat());
    project.write("app/Cargo.toml", "[package]\nname = 'game'\n[workspace]\nmembers = ['crates/*']");
    for name in ["sea-kit", "tool"] {
        project.write(&format!("app/crates/{name}/Cargo.toml"), format!("[package]\nname = '{name}'"));
    }
    project.write(&format!("home/registry/src/any/bevy_pbr-{version}/Cargo.toml"), "");
    project
}

#[test]
fn a_bevy_game_in_wesl_needs_no_configuration() {
    let project = bevy_game("0.20.1");
    project.write("home/registry/src/any/bevy_pbr-0.20.1/src/shaders/light.wesl", "const CONE = 1;");
    project.write("app/crates/sea-kit/src/shaders/foam.wesl", "const FOAM = bevy_pbr::shaders::light::CONE;");
    project.write("app/crates/sea-kit/src/wave.wesl", "const WAVE = package::shaders::foam::FOAM;");
    project.write("app/src/own.wesl", "const OWN = 1u;").write("app/assets/lib/tint.wesl", "const TINT = 1;");
    let sum = "sea_kit::wave::WAVE + game::own::OWN + package::lib::tint::TINT";
    project.write("app/assets/shaders/main.wesl", format!("{MAIN} {{ var wide: u64; _ = {sum}; }}"));
    assert_eq!(check(&project, "app --depfile deps.d").faults(), [""; 0]);
    let depfile = std::fs::read_to_string(project.path("deps.d")).unwrap();
    assert!(depfile.contains("Cargo.lock") && depfile.contains("Cargo.toml"), "{depfile}");
    // A definition that has a value is a feature too.
    project.write("app/src/own.wesl", "@if(COUNT) const OWN = constants::COUNT;");
    assert_eq!(check(&project, "app/assets --feature OTHER=true --constant COUNT=2").faults(), [""; 0]);
    project.write("app/Cargo.lock", "");
    assert_eq!(check(&project, "app/assets").status, 1);
}

#[test]
fn an_older_bevy_game_is_for_naga_oil() {
    let project = bevy_game("0.18.1");
    let light = "#define_import_path bevy_pbr::light\nconst CONE: i32 = 1;";
    project.write("home/registry/src/any/bevy_pbr-0.18.1/src/a.wgsl", light);
    project.write("app/crates/sea-kit/src/a.wgsl", "#define_import_path sea_kit::foam\nconst FOAM: i32 = 1;");
    let main =
        format!("#import bevy_pbr::light::CONE\n#import sea_kit::foam\n{MAIN} {{ _ = CONE + foam::FOAM; }}");
    project.write("app/assets/main.wgsl", &main).write("app/crates/tool/main.wgsl", &main);
    assert_eq!(check(&project, "app").faults(), ["app/crates/tool/main.wgsl error unsupported"]);
    assert_eq!(check(&project, "app/assets/main.wgsl").faults(), [""; 0]);
}

#[test]
fn wgsl_files_may_have_the_syntax_of_wesl() {
    let project = Project::new();
    project.write("light.wgsl", "@if(DAY) const SUN = 1; @else const SUN = 0;");
    project.write("main.wgsl", format!("import package::light::SUN;\n{MAIN} {{ _ = SUN; }}"));
    assert_eq!(check(&project, ".").faults(), [""; 0]);
    project.write("light.wgsl", "const MOON = vec3::new();");
    assert_eq!(check(&project, "light.wgsl").faults(), ["light.wgsl error syntax"]);
    assert_eq!(check(&project, "main.wgsl").status, 1);
}

#[test]
fn a_piece_is_checked_in_its_shaders_whether_it_is_named_or_found() {
    let project = Project::new();
    project.write("main.wgsl", format!("const SIZE = 4u;\n#include \"shared/all\"\n{MAIN} {{}}"));
    project.write("shared/all.wgsl", "#import util");
    for (result, status) in [("u32", 0), ("f32", 1)] {
        project.write("shared/util.wgsl", format!("fn size() -> {result} {{ return SIZE; }}"));
        for path in [".", "shared", "shared/util.wgsl"] {
            assert_eq!(check(&project, &format!("--preprocessor include {path}")).status, status, "{path}");
        }
    }
    // A holder whose directives fail hides no fault.
    project.write("main.wgsl", "#include \"absent\"\n#include \"shared/all\"");
    project.write("shared/util.wgsl", "const SIZE: u32 = 1.5;");
    assert_eq!(check(&project, "--preprocessor include shared/util.wgsl").status, 1);
}

#[test]
fn each_piece_of_a_shader_has_its_own_faults_and_follows_the_others() {
    let project = Project::new();
    project.write("main.wgsl", "#include \"size\"\n#include \"whole\"\n#include \"part\"");
    project.write("whole.wgsl", "fn whole() -> u32 { return SIZE; }");
    project.write("part.wgsl", "fn part() -> f32 { return SIZE; }");
    // The last round finds its verdicts in the cache.
    for (size, faulty) in [("4u", "part"), ("4f", "whole"), ("4u", "part")] {
        project.write("size.wgsl", format!("const SIZE = {size};"));
        let run = check(&project, "--preprocessor include --cache-dir cache whole.wgsl part.wgsl");
        assert_eq!(run.faults(), [format!("{faulty}.wgsl error type-mismatch")]);
    }
}

#[test]
fn a_piece_is_not_valid_if_its_permutations_were_not_all_checked() {
    let project = Project::new();
    project.write("main.wgsl", "const SIZE = 4;\n#include \"piece\"");
    let branches: String =
        "ABCDEF".chars().map(|name| format!("#ifdef {name}\n_ = SIZE;\n#endif\n")).collect();
    project.write("piece.wgsl", format!("fn f() {{\n{branches}}}"));
    let vary = r#"vary = ["A", "B", "C", "D", "E", "F"]"#;
    let impossible = r#"on = ["A", "B"]
        exclusive = [["A", "B"]]"#;
    for (table, status) in
        [(vary, "valid"), (&format!("{vary}\nlimit = 2"), "partial"), (impossible, "invalid")]
    {
        let tables = format!("preprocessor = \"include\"\n[[permutations]]\nfiles = [\"*.wgsl\"]\n{table}");
        project.write("shaderval.toml", tables);
        assert_eq!(check(&project, "piece.wgsl").json()[0]["status"], status, "{table}");
    }
}
