//! Tests of WESL's imports and features.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::common::*;

const MAIN: &str = "@compute @workgroup_size(1) fn main()";

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn place(value: &Value) -> String {
    format!("{}:{}", text(&value["location"]["path"]), value["location"]["line"])
}

fn diagnostics(project: &Project, arguments: &str) -> Vec<Value> {
    let reports = project.run(&format!("check --format json {arguments}")).json();
    reports.iter().flat_map(|report| report["diagnostics"].as_array().unwrap().clone()).collect()
}

fn messages(project: &Project, arguments: &str) -> Vec<String> {
    diagnostics(project, arguments).iter().map(|fault| text(&fault["message"]).to_owned()).collect()
}

#[test]
fn every_form_of_import_reaches_the_same_declaration() {
    let project = Project::new();
    project.write("s/a/b.wesl", "import package::main::N; struct S { x: array<u32, N> } fn take(s: S) {}");
    project.write("s/package.wesl", "const TOP = 1;").write("other/util.wgsl", "const U = 2;");
    project.write(
        "s/main.wesl",
        format!(
            "import package::a::{{b, b::{{S as T, take}}}}; import super::a; import {{other::util::U, other}};
            const N = U + package::TOP + other::util::U;
            {MAIN} {{ take(T()); b::take(a::b::S()); package::a::b::take(super::a::b::S(array(1, 2, 3, 4, 5))); }}"
        ),
    );
    assert_eq!(messages(&project, "s/main.wesl --package other=other"), [""; 0]);
    // From inside the package, the root is still the module that `b` imports.
    let mut inside =
        project.command(BINARY, "check ../main.wesl --package-root .. --package other=../../other");
    assert_eq!(Run::of(inside.current_dir(project.path("s/a"))).status, 0);
}

#[test]
fn equal_declarations_in_two_files_are_different() {
    let project = Project::new();
    let module =
        "struct S { x: u32 } fn take(s: S) {} var<private> v: u32; fn give(p: ptr<private, u32>) { v = *p; }";
    project.write("a.wesl", module).write("b.wesl", module);
    project.write(
        "same.wesl",
        "fn f() { package::a::take(package::a::S()); package::a::give(&package::b::v); }",
    );
    project.write(
        "mixed.wesl",
        "fn f() { package::a::take(package::b::S()); package::a::give(&package::a::v); }",
    );
    let faults = project.run("check --format json --audit same.wesl mixed.wesl").faults();
    assert_eq!(faults, ["mixed.wesl error type-mismatch", "mixed.wesl error aliasing"]);
}

#[test]
fn an_error_points_into_its_file_with_the_imports_and_calls_that_led_there() {
    let project = Project::new();
    project.write("main.wesl", format!("import package::light;\n{MAIN} {{\n light::shade();\n}}"));
    project.write(
        "light.wesl",
        "import super::deep::fall;\nfn shade() {\n fall();\n}\nfn unused() { missing(); }",
    );
    project.write("deep.wesl", "\n\n\nfn fall() { let a: u32 = 0.5; }");
    let [fault] = &diagnostics(&project, "main.wesl")[..] else { panic!("one fault") };
    let related: Vec<_> = fault["related"].as_array().unwrap().iter().map(place).collect();
    assert_eq!(
        (place(fault), related.join(" ")),
        ("deep.wesl:4".into(), "main.wesl:1 main.wesl:3 light.wesl:1 light.wesl:3".into())
    );

    project.write("deep.wesl", "fn fall() { discard; }");
    let [fault] = &diagnostics(&project, "main.wesl")[..] else { panic!("one fault") };
    assert_eq!((text(&fault["rule"]), place(fault)), ("stage", "deep.wesl:1".into()));
}

#[test]
fn an_interface_fault_points_at_the_member_in_the_other_file() {
    let project = Project::new();
    project.write("io.wesl", "struct In {\n @if(A) @location(0) a: f32,\n @location(1) b: u32,\n}");
    project.write("main.wesl", "@fragment fn main(i: package::io::In) {}");
    assert_eq!(diagnostics(&project, "main.wesl").iter().map(place).collect::<Vec<_>>(), ["io.wesl:3"]);
}

#[test]
fn a_library_file_is_checked_whole_whether_it_is_named_or_found() {
    let project = Project::new();
    project.write("s/lib.wesl", "fn unused() { missing(); }");
    assert_eq!((project.run("check s").status, project.run("check s/lib.wesl").status), (1, 1));
    project.write("s/lib.wesl", "fn unused() { missing( }");
    assert_eq!(project.run("check s").status, 1);
}

#[test]
fn an_imported_file_is_read_as_people_save_it() {
    let project = Project::new();
    project.write("é x/main.wesl", "const_assert package::a::A == 1;");
    let utf16: Vec<u8> = "\u{FEFF}const A = 1;\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, bytes) in [("a.WESL", utf16), ("a.wesl", "\u{FEFF}const A = 1;".into())] {
        project.write(&format!("é x/{name}"), bytes);
        assert_eq!(Run::of(project.command(BINARY, "check").arg("é x/main.wesl")).status, 0);
    }
    project.write("é x/a.wesl", b"const A = 1; // \xE9");
    assert!(Run::of(project.command(BINARY, "check").arg("é x/main.wesl")).stdout.contains("is not UTF-8"));
}

#[test]
fn wesl_toml_gives_the_root_the_dependencies_and_the_files() {
    let project = Project::new();
    let manifest = "[package]\nedition = '2026_pre'\nexclude = ['**/old']\n[dependencies]\nmine = { path = '../lib' }\nnoise = { package = '@a/b' }";
    project.write("app/wesl.toml", manifest).write("app/shaders/old/bad.wesl", "fn");
    project
        .write("app/shaders/x/main.wgsl", format!("{MAIN} {{ _ = package::y::Y + mine::m::M + noise::N; }}"));
    project.write("app/shaders/y.wesl", "const Y = 1;");
    project.write("lib/wesl.toml", "[package]\nroot = 'src'\n[dependencies]\nmine = { path = '../base' }");
    project.write("lib/src/m.wesl", "const M = mine::B;").write("base/lib.wesl", "const B = 1;");
    project
        .write("node_modules/@a/b/wesl.toml", "[package]\nroot = 'top.wesl'")
        .write("node_modules/@a/b/top.wesl", "const N = 1;");
    assert_eq!(project.run("check app").stderr, "2 files: 2 valid\n");
    project.write("app/wesl.toml", "[package]\nroot = '/shaders'");
    assert!(project.run("check app").stderr.contains("wesl.toml:2:8"));
}

#[test]
fn the_cache_and_the_depfile_follow_imports() {
    let project = Project::new();
    project.write("s/main.wesl", format!("{MAIN} {{ package::a::b::f(); package::a::b::g(); }}"));
    project.write("s/a/b.wgsl", "fn f() {} fn g() { let a = 1; }");
    let run = || project.run("check --format json --stats --depfile out/d s/main.wesl");
    assert_eq!((run().work(), run().work()), ((0, 3), (1, 0)));
    let depfile = std::fs::read_to_string(project.path("out/d")).unwrap();
    let listed: BTreeSet<_> = depfile.lines().skip_while(|line| !line.is_empty()).collect();
    assert_eq!(listed, ["", "s/a/b.wgsl:", "s/a:", "s/main.wesl:"].into());

    project.write("s/a/b.wgsl", "fn f() {} fn g() { let a = 2; }");
    assert_eq!((run().work(), run().work()), ((0, 1), (1, 0)));
    // The first new file changes what the path means. The second declares a `b`, which is not the module.
    for (name, text, status) in [("s/a/b.wesl", "fn f() {}", 1), ("s/a.wesl", "const b = 1;", 0)] {
        project.write(name, text);
        assert_eq!(run().status, status);
        std::fs::remove_file(project.path(name)).unwrap();
        assert_eq!((run().status, run().work()), (0, (1, 0)));
    }
}

fn with_permutations(table: &str, body: &str) -> Project {
    let project = Project::new();
    project.write("shaderval.toml", format!("[[permutations]]\nfiles = 'main.wesl'\n{table}"));
    project.write("main.wesl", format!("{MAIN} {{ {body} }}"));
    project
}

#[test]
fn an_error_comes_once_with_its_condition_and_a_command_that_reproduces_it() {
    let body = "@if(NORMALS) let n = 1; @if(SKINNED) _ = n; @if(FOG) _ = array(1, 2, 3)[constants::N];";
    let project = with_permutations("vary = ['FOG', 'SKINNED', 'NORMALS']\nconstants = { N = [2, 3] }", body);
    let faults = diagnostics(&project, "main.wesl");
    let conditions: BTreeSet<_> =
        faults.iter().map(|fault| text(&fault["message"]).rsplit_once(" (").unwrap().1).collect();
    assert_eq!(
        (faults.len(), conditions),
        (2, ["when SKINNED and not NORMALS)", "when FOG and N is 3)"].into())
    );
    for fault in &faults {
        let command = text(fault["notes"].as_array().unwrap().last().unwrap())
            .strip_prefix("to reproduce: shaderval check ")
            .unwrap();
        let alone = messages(&project, command);
        assert!(alone.len() == 1 && text(&fault["message"]).starts_with(&alone[0]), "{command}: {alone:?}");
    }
    let counts = json!({ "total": 16, "checked": 16, "invalid": 7, "complete": true });
    assert_eq!(project.run("check --format json main.wesl").json()[0]["permutations"], counts);
}

#[test]
fn constraints_and_lists_decide_the_permutations() {
    let listed = |table| {
        let lines = with_permutations(table, "").run("permutations .").stdout;
        let on = |line: &str| {
            line.split(' ')
                .skip(1)
                .filter(|word| !word.starts_with("--") && !word.ends_with("false"))
                .collect::<String>()
        };
        lines.lines().map(|line| on(line).replace("=true", "")).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(listed("exclusive = ['A', 'B']\non = 'C'"), "C BC AC");
    assert_eq!(listed("one-of = [['A', 'B']]\nimplies = { A = 'C' }"), "B AC");
    assert_eq!(listed("vary = ['A', 'B']\nimplies = { A = 'B' }"), " B AB");
    assert_eq!(listed("list = [['A', 'N=2'], ['B']]\nconstants = { N = 1 }"), "BN=1 AN=2");
    let impossible = with_permutations("on = ['A', 'B']\nexclusive = ['A', 'B']", "");
    assert!(messages(&impossible, ".")[0].starts_with("no permutation meets"));
    assert!(
        with_permutations("vray = ['A']", "")
            .run("check .")
            .stderr
            .contains("shaderval.toml:3:1: unknown field `vray`")
    );
}

#[test]
fn a_function_is_checked_once_for_each_combination_that_it_can_see() {
    let names: Vec<_> = (0..60).map(|n| format!("F{n}")).collect();
    let project =
        with_permutations(&format!("vary = {names:?}"), "package::a::f(); package::a::g(); package::a::h();");
    let module = "struct S { x: u32, @if(F1) y: u32 } fn f() { var s: S; } fn g() { @if(F2) _ = 1; @if(F3) _ = 2; } fn h() {}";
    project.write("a.wesl", module);
    let run = project.run("check --format json --stats main.wesl");
    assert_eq!((run.work(), &run.json()[0]["permutations"]["complete"]), ((0, 1 + 2 + 4 + 1), &json!(true)));
    project.write("a.wesl", module.replace("var s", "var t"));
    assert_eq!(project.run("check --format json --stats main.wesl").work(), (0, 2));
}

#[test]
fn a_space_that_is_too_large_has_all_pairs_covered_and_is_not_called_valid() {
    let names: Vec<_> = (0..40).map(|n| format!("F{n}")).collect();
    let uses: String = names.iter().map(|name| format!("@if({name}) _ = 1; ")).collect();
    let project = with_permutations(&format!("vary = {names:?}"), &uses);
    let run = project.run("check main.wesl");
    assert!(
        run.stdout.contains("of 1099511627776 (")
            && run.stderr.starts_with("1 file: 0 valid, 1 partly checked"),
        "{run:?}"
    );
    assert_eq!((run.status, project.run("check main.wesl --deny partial-coverage").status), (0, 1));

    let pairs = (0..40).flat_map(|a| {
        (0..a).flat_map(move |b| ["", "!"].map(|not| format!("@if({not}F{a} && F{b}) _ = missing;\n")))
    });
    project.write("main.wesl", format!("{MAIN} {{ {} }}", pairs.collect::<String>()));
    assert_eq!(
        diagnostics(&project, "main.wesl").iter().filter(|fault| fault["rule"] == "name").count(),
        40 * 39
    );
    project.write("main.wesl", format!("{MAIN} {{ {uses} @if(F7 && !F31) _ = missing; }}"));
    assert!(messages(&project, "main.wesl")[0].ends_with("(seen when F7 and not F31)"));
}

#[test]
fn stages_follow_the_features_and_a_misspelt_feature_is_a_warning() {
    let project = with_permutations("vary = 'CLIP'", "@if(CLIP) discard;");
    assert!(project.run("stages main.wesl").stdout.contains("main: any stage"));
    assert!(project.run("stages main.wesl --feature CLIP=true").stdout.contains("main: fragment"));
    let warnings = project.run("check main.wesl --feature CLIPP=true --constant N=1").stderr;
    assert!(
        warnings.contains("no file has a feature `CLIPP`; did you mean `CLIP`?")
            && warnings.contains("a constant `N`")
    );
}

const FEATURES: [&str; 5] = ["A", "B", "C", "D", "E"];

/// Three modules whose declarations use each other under random conditions. Many uses go wrong.
fn generated_library(random: &mut fastrand::Rng) -> Vec<String> {
    let condition = |random: &mut fastrand::Rng| {
        let [a, b] = [0; 2].map(|_| FEATURES[random.usize(..FEATURES.len())]);
        [
            String::new(),
            String::new(),
            format!("@if({a})"),
            format!("@if(!{a})"),
            format!("@if({a} && !{b})"),
            format!("@if({a} || {b})"),
        ][random.usize(..6)]
        .clone()
    };
    let module = |own: usize| {
        let (mut next, other) = (|| condition(random), (own + 1) % 3);
        let mut text = format!("{} import package::m{other}::{{S as T, f0 as first}};\n", next());
        text += &format!("struct S {{ a: u32, {} b: f32, {} c: vec2f }}\n", next(), next());
        text += &format!(
            "@if({}) const K = 1u; @else const K = 0.5;\n{} const_assert K > 0.7;\n",
            FEATURES[own],
            next().replace("@if(", "@if(E && (").replace(')', "))")
        );
        for function in 0..3 {
            text += &format!(
                "{} fn f{function}() -> u32 {{\n",
                if random.u8(..5) == 0 { condition(random) } else { String::new() }
            );
            for line in 0..random.usize(1..5) {
                let (module, callee) = (random.usize(own..3), random.usize(..3));
                let statements = [
                    format!("_ = package::m{module}::f{callee}();"),
                    format!("let x{line}: u32 = super::m{module}::K;"),
                    "_ = T().b + S().c;".into(),
                    "{ let y = 1; }".into(),
                    "discard;".into(),
                    "_ = first();".into(),
                ];
                text += &format!(
                    "  {} {}\n",
                    condition(random),
                    statements[random.usize(..statements.len() - own / 2)]
                );
            }
            text += "  return 1;\n}\n";
        }
        text + if own == 0 { "@compute @workgroup_size(1) fn main() { _ = f0() + f1() + f2(); }" } else { "" }
    };
    (0..3).map(module).collect()
}

#[test]
fn all_permutations_together_give_exactly_the_faults_that_each_gives_alone() {
    let (mut random, mut conditional) = (fastrand::Rng::with_seed(7), 0);
    for round in 0..25 {
        let project = Project::new();
        let modules = generated_library(&mut random);
        let constraint = ["", "exclusive = ['A', 'B']", "implies = { C = 'D' }"][round % 3];
        project.write(
            "shaderval.toml",
            format!("[[permutations]]\nfiles = 'm0.wesl'\nvary = {FEATURES:?}\n{constraint}"),
        );
        modules.iter().zip(0..).for_each(|(text, n)| _ = project.write(&format!("m{n}.wesl"), text));
        let mut together = diagnostics(&project, "--audit m0.wesl");
        // A fault on a line that no permutation has on is a warning.
        together.retain(|fault| fault["severity"] == "error");
        let mut unseen: BTreeSet<_> = (0..together.len()).collect();
        for bits in (0..32).filter(|bits| [true, bits & 3 != 3, bits & 12 != 4][round % 3]) {
            let is_on = |name: &str| bits >> FEATURES.iter().position(|own| *own == name).unwrap() & 1 == 1;
            let mut options = shaderval::Options::default();
            FEATURES
                .iter()
                .for_each(|name| _ = options.set("feature", &format!("{name}={}", is_on(name))).unwrap());
            let mut library = shaderval::Library::new(options);
            modules
                .iter()
                .zip(0..)
                .for_each(|(text, n)| library.set_file(format!("m{n}.wesl"), text.as_bytes()));
            let brief = |fault: &shaderval::Diagnostic| {
                format!("{}:{} {}", fault.path(), fault.position().unwrap().0, fault.rule())
            };
            let alone: BTreeSet<_> = library.diagnostics("m0.wesl").unwrap().iter().map(brief).collect();

            let holds = |literal: &str| {
                literal.strip_prefix("not ").map_or_else(|| is_on(literal), |name| !is_on(name))
            };
            let mut predicted = BTreeSet::new();
            for (position, fault) in together.iter().enumerate() {
                let brief = format!("{} {}", place(fault), text(&fault["rule"]));
                let condition = text(&fault["message"])
                    .rsplit_once(" (when ")
                    .map(|(_, rest)| rest.trim_end_matches(')'));
                let meets = |term: &str| {
                    if term == "in further cases" {
                        alone.contains(&brief)
                    } else {
                        term.split(" and ").all(holds)
                    }
                };
                if condition.is_none_or(|condition| condition.split(", or ").any(meets)) {
                    predicted.insert(brief);
                    unseen.remove(&position);
                }
            }
            assert_eq!(predicted, alone, "{bits:05b} of {modules:#?}");
        }
        assert_eq!(unseen, BTreeSet::new(), "{modules:#?}");
        conditional += together.iter().filter(|fault| text(&fault["message"]).contains(" (when ")).count();
    }
    assert!(conditional > 100, "the libraries have only {conditional} conditional faults");
}

#[test]
fn roots_that_share_their_imports_notice_an_edit_far_down_the_chain() {
    let project = Project::new();
    // Only after this many imports does a run begin to share them.
    let length = 1100;
    for n in 0..length {
        project.write(&format!("s/m{n}.wesl"), format!("fn step() {{ package::m{}::step(); }}", n + 1));
    }
    project.write(&format!("s/m{length}.wesl"), "fn step() { package::far::far(); }");
    project.write("s/far.wgsl", "fn far() {}");
    for root in ["a", "b", "c", "d"] {
        project
            .write(&format!("s/{root}.wesl"), format!("{MAIN} {{ package::m0::step(); let {root} = 1; }}"));
    }
    let check_all =
        || project.run("check --jobs 1 --format json --stats s/a.wesl s/b.wesl s/c.wesl s/d.wesl");
    assert_eq!(check_all().status, 0);
    assert_eq!(check_all().work(), (4, 0));

    // The last root has only a shared list of what it imports.
    assert_eq!(project.run("check s/d.wesl --stamp stamp --depfile deps").status, 0);
    assert!(std::fs::read_to_string(project.path("deps")).unwrap().contains("far.wgsl"));

    // This file was looked for, and was absent.
    project.write("s/far.wesl", "fn far() { _ = dpdx(1); }");
    assert_eq!(check_all().faults().len(), 4);
    std::fs::remove_file(project.path("s/far.wesl")).unwrap();
    assert_eq!(check_all().work(), (4, 0));
}
