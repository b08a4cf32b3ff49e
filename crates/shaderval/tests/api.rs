//! The public API, as a program that embeds shaderval uses it.

#![cfg(all(feature = "spirv", feature = "wgsl"))]

mod common;

use std::sync::{Arc, Mutex};

use common::*;
use serde_json::{Value, json};
use shaderval::{Checker, ErrorKind, FileStatus, Hint, Library, Options, Preprocessor, Report, Setup, check};

const VERTEX: &str =
    "struct O { @builtin(position) p: vec4f, @location(0) a: f32 } @vertex fn v() -> O { return O(); }";

fn options(settings: &[(&str, &str)]) -> Options {
    let mut options = Options::default();
    settings.iter().for_each(|(name, value)| _ = options.set(name, value).unwrap());
    options
}

fn rules(report: &Report) -> Vec<&str> {
    report.diagnostics().iter().map(|diagnostic| diagnostic.rule()).collect()
}

#[test]
fn a_report_is_that_of_the_command_line() {
    let project = Project::new();
    let header = format!(
        "const unsigned char sky[] = {{ {} }};",
        assemble(INVALID).iter().map(u8::to_string).collect::<Vec<_>>().join(",")
    );
    for (name, bytes) in [
        ("a.spv", assemble(INVALID)),
        ("b.wgsl", "fn f() { let unused = lerp(0.0, 1.0, 0.5) }".into()),
        ("c.wgsl", "#ifdef A\n#endif".into()),
        ("d.h", header.into()),
    ] {
        let report =
            check(name, &*bytes, &options(&[("warn", "stage-limitation"), ("target-env", "vulkan1.3")]));
        let run = |format| {
            project.write(name, &bytes).run(&format!(
                "check --warn stage-limitation --target-env vulkan1.3 --format {format} {name}"
            ))
        };
        assert_eq!(
            [report.to_json(), report.to_string()],
            ["json", "human"].map(|format| run(format).stdout.trim_end().to_owned())
        );
    }
}

#[test]
fn places_help_fixes_and_status_are_fields() {
    let report = check("a.spv", assemble(INVALID), &Options::default());
    let calls: Vec<_> =
        report.diagnostics()[0].related().map(|(_, place)| place.source.map(|(_, line, _)| line)).collect();
    assert_eq!(
        (report.status(), report.language(), &calls[1..3]),
        (FileStatus::Invalid, "spirv", &[Some(4), Some(3)][..])
    );

    let report = check("a.wgsl", "var<private> a: float3;", &Options::default());
    let fault = &report.diagnostics()[0];
    let fix = fault.fixes().next().unwrap();
    assert!(fault.help().unwrap().contains("vec3f") && fix.is_safe);
    assert_eq!((fix.edits[0].start, fix.edits[0].end, fix.edits[0].text), ((1, 17), (1, 23), "vec3f"));

    let report = check("a.wgsl", "#ifdef A\n#endif", &options(&[("allow", "unsupported")]));
    assert_eq!(
        (report.is_valid(), report.status(), report.unchecked().len()),
        (true, FileStatus::Skipped, 1)
    );

    let mut varied = Options::default();
    varied.vary(["A", "B"], 100);
    let report = check("a.wesl", "@fragment fn main() { @if(A && B) _ = missing; }", &varied);
    assert_eq!(report.permutations().map(|counts| (counts.total, counts.invalid)), Some((4.0, 1.0)));
}

#[test]
fn stages_are_linked_and_reflected() {
    let fragment =
        "@group(1) @binding(2) var<uniform> u: f32; @fragment fn f(@location(0) a: vec2f) { _ = u; }";
    let stages = [("v.wgsl", VERTEX), ("f.wgsl", fragment)];
    let checker = Checker::default();
    let reports = checker.check_pipeline(stages, &Options::default());
    assert_eq!(reports.iter().map(rules).collect::<Vec<_>>(), [vec![], vec!["link-interface"]]);

    let mut library = Library::new(Options::default());
    stages.iter().for_each(|&(name, text)| library.set_file(name, text));
    assert!(library.report("f.wgsl").unwrap().is_valid());
    assert_eq!((library.pipeline(["v.wgsl", "f.wgsl"]), library.pipeline(["x.wgsl"])), (Some(reports), None));
    let reflection = library.reflect("f.wgsl").unwrap();
    assert_eq!(reflection, checker.reflect("f.wgsl", fragment, &Options::default()));
    assert_eq!(
        serde_json::from_str::<Value>(&reflection).unwrap()["entry_points"][0]["bindings"][0]["binding"],
        2
    );
    assert_eq!(library.stats().functions_checked, 2);
}

#[test]
fn a_profile_is_a_device() {
    let profile = json!({
        "capabilities": { "none": {} },
        "profiles": { "VP_small": { "api-version": "1.3.0", "capabilities": ["none"] } },
    });
    let mut options = Options::default();
    options.add_profile(&profile.to_string(), None).unwrap();
    let wide = assemble(&VALID.replace("OpCapability Shader", "OpCapability Shader\nOpCapability Float64"));
    assert_eq!(rules(&check("a.spv", wide, &options)), ["device-feature"]);
    assert!(options.add_profile("{", None).is_err());
}

#[test]
fn imports_come_from_a_callback_until_they_are_reloaded() {
    let light = Arc::new(Mutex::new("fn shade() {}"));
    let supplied = Arc::clone(&light);
    let setup = Setup::default()
        .imports(move |path| path.ends_with("light.wesl").then(|| (*supplied.lock().unwrap()).into()));
    let root = "@fragment fn main() { package::light::shade(); }";
    let (checker, mut library) =
        (Checker::new(setup.clone()), Library::with_setup(Options::default(), setup));
    library.set_file("s/main.wesl", root);
    let verdicts = |library: &mut Library| {
        [checker.check("s/main.wesl", root, &Options::default()), library.report("s/main.wesl").unwrap()]
            .map(|report| report.is_valid())
    };
    assert_eq!(verdicts(&mut library), [true; 2]);
    assert!(library.report("s/main.wesl").unwrap().imports().contains(&"s/light.wesl".into()));
    *light.lock().unwrap() = "";
    checker.forget();
    library.reload_import("s/light.wesl");
    assert_eq!(verdicts(&mut library), [false; 2]);
}

#[test]
fn threads_and_processes_share_the_work() {
    let project = Project::new();
    let checked = |range: std::ops::Range<usize>| {
        let checker = &Checker::new(Setup::default().cache(project.path("cache")));
        std::thread::scope(|scope| {
            for n in range {
                scope.spawn(move || {
                    assert!(checker.check("a.spv", permutation(n), &Options::default()).is_valid())
                });
            }
        });
        (checker.stats().files_reused, checker.stats().functions_checked)
    };
    assert_eq!([checked(0..8), checked(0..9)], [(0, 10), (8, 1)]);
}

#[test]
fn reflection_is_typed_and_leaves_a_files_options_as_they_were() {
    let mut library = Library::new(Options::default());
    let (shader, options) =
        ("@group(1) @binding(2) var<uniform> u: f32; @fragment fn f() { _ = u; }", Options::default());
    let script = format!("const s = /* wgsl */ `{shader}`;");
    for (name, text) in [("a.wgsl", shader), ("a.js", &script)] {
        let path = std::path::Path::new(name);
        library.set_file(path, text);
        let binding = &library.reflection(path).unwrap().entry_points[0].bindings[0];
        assert_eq!((binding.set, binding.binding), (1, 2));
        assert!(!library.set_file_as(path, Hint::of(path, None), text.into(), &options));
        assert!(library.report(path).unwrap().reflection().entry_points.is_empty());
    }
}

#[test]
fn typed_options_equal_those_set_by_name_and_errors_have_kinds() {
    let mut typed = Options::default();
    typed.spirv().scalar_block_layout = true;
    typed.set_preprocessor(Preprocessor::NagaOil).set_feature("A", true).set_override("n", 4.0);
    typed.set_spec_constant(3, 8).set_package("p", "lib").add_device("webgpu").unwrap();
    typed.set_severity("recursion", None).unwrap();
    let named = options(&[
        ("scalar-block-layout", "true"),
        ("preprocessor", "naga-oil"),
        ("feature", "A"),
        ("override", "n=4"),
        ("spec-constant", "3=8"),
        ("package", "p=lib"),
        ("device", "webgpu"),
        ("allow", "recursion"),
    ]);
    assert_eq!(typed, named);
    for (name, kind) in [
        ("nothing", ErrorKind::UnknownOption),
        ("target-env", ErrorKind::InvalidValue),
        ("deny", ErrorKind::Rule),
        ("device", ErrorKind::Device),
        ("layout", ErrorKind::Layout),
    ] {
        assert_eq!(typed.set(name, "nonsense").unwrap_err().kind(), kind);
    }
}

#[test]
fn a_project_gives_the_reports_of_the_command_line() {
    let folder = Project::new();
    folder.write(
        "shaderval.toml",
        "device = 'webgpu'\npackage = { lib = 'lib' }\nrules = { unused-variable = 'warn' }",
    );
    folder.write("lib/m.wesl", "fn f() {}");
    let path = folder.path("a.wesl");
    folder.write("a.wesl", "@compute @workgroup_size(1000) fn main() { lib::m::f(); let unused = 1; }");
    let mut project = shaderval::Project::new(folder.path(""));
    let report =
        Checker::new(project.setup()).check_file(&path, &project.options_for(&path).unwrap()).unwrap();
    let run = Run::of(folder.command(BINARY, "check --format json").arg(&path));
    assert_eq!(report.to_json(), run.stdout.trim_end());
    assert!(rules(&report).contains(&"unused-variable") && !report.is_valid(), "{report}");
    folder.write("other/shaderval.toml", "nonsense");
    assert_eq!(
        project.options_for(folder.path("other/a.wgsl")).unwrap_err().kind(),
        ErrorKind::Configuration
    );
}

#[test]
fn a_literal_is_checked_again_when_its_prelude_changes() {
    let mut library = Library::new(options(&[("prelude", "p.wgsl")]));
    library.set_file("p.wgsl", "fn g() {}");
    library.set_file("a.js", "const s = /* wgsl */ `@fragment fn main() { g(); }`;");
    assert!(library.report("a.js").unwrap().is_valid());
    library.set_file("p.wgsl", "fn other() {}");
    assert!(library.take_affected().contains(std::path::Path::new("a.js")));
    assert!(!library.report("a.js").unwrap().is_valid());
}
