//! What an edit of WGSL runs again, what its reports say, and its limits.

#![cfg(feature = "wgsl")]

use std::process::Command;

use shaderval::{Library, Options};

const SHADER: &str = "struct Light { power: f32 }
const gain = 2.0;
fn leaf(x: f32) -> f32 { return x * gain; }
fn middle(x: f32) -> f32 { return leaf(x) + 1.0; }
fn apart(light: Light) -> f32 { var sum = light.power; for (var i = 0; i < 3; i++) { sum += 1.0; } return sum; }
@fragment fn main(@location(0) x: f32) { if x > 0.0 { _ = middle(x); } }
";

/// Edits of [`SHADER`], each with the number of functions that it checks again.
const EDITS: [(&str, &str, usize); 6] = [
    ("fn leaf", "// a comment\n\nfn /* another */ leaf", 0),
    ("const gain", "const unused = 1;\nconst gain", 0),
    ("x * gain", "x + gain", 1),
    ("gain = 2.0", "gain = 3.0", 1),
    ("power: f32", "power: f32, range: f32", 1),
    // The leaf now needs uniform control flow, and so do its callers.
    ("x * gain", "dpdx(x)", 3),
];

fn report(text: &str) -> String {
    let mut library = Library::new(Options::default());
    library.set_file("a.wgsl", text);
    library.diagnostics("a.wgsl").unwrap().iter().map(ToString::to_string).collect()
}

#[test]
fn an_edit_checks_its_function_and_callers_only_if_the_interface_changed() {
    for (old, new, count) in EDITS {
        let mut library = Library::instrumented(Options::default(), true);
        let mut checked = |text: &str| {
            library.set_file("a.wgsl", text);
            library.diagnostics("a.wgsl").unwrap();
            library.take_executed_queries().iter().filter(|query| *query == "check_function").count()
        };
        assert_eq!((checked(SHADER), checked(&SHADER.replace(old, new))), (4, count), "{new}");
    }
}

#[test]
fn a_new_process_with_a_warm_cache_checks_as_few() {
    for (old, new, count) in EDITS {
        let folder = tempfile::tempdir().unwrap();
        let checked = |name: &str, text: &str| -> usize {
            std::fs::write(folder.path().join(name), text).unwrap();
            let mut command = Command::new(env!("CARGO_BIN_EXE_shaderval"));
            let output = command
                .current_dir(folder.path())
                .args(["check", "--stats", "--cache-dir", "cache", name])
                .output()
                .unwrap();
            let stats = String::from_utf8(output.stderr).unwrap();
            stats
                .lines()
                .find_map(|line| line.strip_prefix("functions_checked"))
                .unwrap()
                .trim()
                .parse()
                .unwrap()
        };
        assert_eq!(
            (checked("a.wgsl", SHADER), checked("b.wgsl", &SHADER.replace(old, new))),
            (4, count),
            "{new}"
        );
    }
}

#[test]
fn after_random_edits_the_report_equals_a_fresh_one() {
    let original: Vec<_> = SHADER.split(' ').collect();
    let spare = [
        "dpdx(x)",
        "leaf(x)",
        "middle(x);",
        "\n",
        "/* */",
        "gain",
        "1i;",
        "x",
        "discard;",
        "workgroupBarrier();",
    ];
    let (mut rng, mut library) =
        (fastrand::Rng::with_seed(7), Library::instrumented(Options::default(), true));
    let (mut words, mut valid) = (original.clone(), 0);
    for _ in 0..3000 {
        let at = rng.usize(..words.len());
        match rng.u8(..6) {
            0 | 1 => words.clone_from(&original),
            2 => words[at] = original[rng.usize(..original.len())],
            3 => words[at] = spare[rng.usize(..spare.len())],
            4 => words.insert(at, spare[rng.usize(..spare.len())]),
            _ => _ = words.remove(at),
        }
        let text = words.join(" ");
        library.set_file("a.wgsl", text.as_str());
        let reused: String = library.diagnostics("a.wgsl").unwrap().iter().map(ToString::to_string).collect();
        assert_eq!(reused, report(&text));
        assert!(!reused.contains("internal-error"), "{text}");
        valid += usize::from(reused.is_empty());
    }
    assert!((300..2700).contains(&valid), "{valid}");
}

#[test]
fn reports_explain() {
    let cases: [(&str, &[&str]); 6] = [
        (
            &SHADER.replace("x * gain", "dpdx(x)"),
            &["the input `x` differs", "control flow depends", "calls `leaf`", "calls `dpdx`"],
        ),
        (&SHADER.replace("x * gain", "x * gian"), &["did you mean `gain`?"]),
        (
            &SHADER.replace("x * gain", "dot(vec2(x), vec3(x))"),
            &["this argument does not fit", "dot(vecN<T>, vecN<T>) -> T"],
        ),
        (&SHADER.replace("@location(0) x: f32", "l: Light"), &["entry point `main` has `Light` as an input"]),
        ("#ifdef FOG\n#endif\n", &["unsupported", "preprocessor"]),
        ("\u{FEFF}const a = 1;", &["byte-order mark"]),
    ];
    for (text, parts) in cases {
        let report = report(text);
        assert!(parts.iter().all(|part| report.contains(part)), "{report}");
    }
}

#[test]
fn nesting_up_to_the_limits_is_checked_and_beyond_them_refused() {
    let nested = |blocks: usize, calls: usize| {
        let expression = format!("{}x{}", "abs(".repeat(calls), ")".repeat(calls));
        report(&format!(
            "fn f(x: f32) {{ {} _ = {expression}; {} }}",
            "if x > 0 {".repeat(blocks),
            "}".repeat(blocks)
        ))
    };
    assert_eq!(nested(254, 510), "");
    for refusal in
        [nested(100_000, 1), nested(1, 100_000), report(&format!("const a = 1{};", " + 1".repeat(100_000)))]
    {
        assert!(refusal.contains("[limit]"), "{refusal:.500}");
    }
}
