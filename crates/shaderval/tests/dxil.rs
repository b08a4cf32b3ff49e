//! What an edit of DXIL runs again, and that damaged text never brings the check down.

#![cfg(feature = "dxil")]

use shaderval::{Library, Options};

const LIBRARY: &str = r#"target triple = "dxil-ms-dx"
declare float @dx.op.unary.f32(i32, float)
define float @wave(float %x) {
  %1 = call float @dx.op.unary.f32(i32 13, float %x), !dbg !0
  ret float %1
}
define float @twice(float %x) {
  %y = call float @wave(float %x)
  %z = fmul float %y, 2.0
  ret float %z
}
define void @main() {
  %x = call float @twice(float 0.5)
  ret void
}
!dx.version = !{!{i32 1, i32 6}}
!dx.shaderModel = !{!{!"lib", i32 6, i32 6}}
!dx.entryPoints = !{!{void ()* @main, !"main", null, null, !{i32 8, i32 1}}}
!0 = !DILocation(line: 12, column: 5, scope: !DISubprogram(file: !DIFile(filename: "wave.hlsl")))
"#;

/// The report, and the number of functions whose checks ran.
fn set(library: &mut Library, text: &str) -> (String, usize) {
    library.set_file("a.ll", text);
    let report = library.diagnostics("a.ll").unwrap().iter().map(ToString::to_string).collect();
    (report, library.take_executed_queries().iter().filter(|query| *query == "check_function").count())
}

#[test]
fn an_edit_checks_one_function_and_new_numbers_check_none() {
    let mut library = Library::instrumented(Options::default(), true);
    assert_eq!(set(&mut library, LIBRARY), (String::new(), 3));
    assert_eq!(set(&mut library, &LIBRARY.replace("2.0", "3.0")), (String::new(), 1));
    let renumbered =
        LIBRARY.replace("%y", "%other").replace("declare", "%unused = type { i64 }\n!7 = !{i32 9}\ndeclare");
    assert_eq!(set(&mut library, &renumbered), (String::new(), 0));
}

#[test]
fn a_limitation_shows_its_calls_and_its_hlsl_line() {
    let (report, _) =
        set(&mut Library::instrumented(Options::default(), true), &LIBRARY.replace("i32 13", "i32 83"));
    let parts =
        ["DerivCoarseX cannot run in a vertex shader", "main → twice", "twice → wave", "wave.hlsl:12"];
    assert!(parts.iter().all(|part| report.contains(part)), "{report}");
}

#[test]
fn after_random_edits_the_report_equals_a_fresh_one() {
    let original: Vec<_> = LIBRARY.split(' ').collect();
    let (mut rng, mut library) =
        (fastrand::Rng::with_seed(7), Library::instrumented(Options::default(), true));
    for _ in 0..2000 {
        let (mut words, at) = (original.clone(), rng.usize(..original.len()));
        words[at] = original[rng.usize(..original.len())];
        words.truncate(rng.usize(..8 * words.len()));
        let text = words.join(" ");
        let (report, _) = set(&mut library, &text);
        assert_eq!(report, set(&mut Library::instrumented(Options::default(), false), &text).0);
        assert!(!report.contains("internal-error"), "{text}");
    }
}
