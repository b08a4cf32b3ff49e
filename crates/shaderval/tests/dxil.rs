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

/// A compute shader with a choice, as `‹first¦second¦…›`, for each kind of thing that its function can see.
const CHOICES: &str = r#"target triple = "dxil-ms-dx"
%dx.types.Handle = type { i8* }
%dx.types.ResourceProperties = type { i32, i32 }
%dx.types.ResBind = type { i32, i32, i32, i8 }
%dx.types.CBufRet.f32 = type { float, float, float, float }
%Block = type { ‹[4 x i32]¦[2 x i32]¦[4 x i24]› }
@shared = addrspace(3) ‹global¦constant› i32 0
declare %dx.types.Handle @dx.op.createHandleFromBinding(i32, %dx.types.ResBind, i32, i1)
declare %dx.types.Handle @dx.op.annotateHandle(i32, %dx.types.Handle, %dx.types.ResourceProperties)
declare %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32, %dx.types.Handle, i32)
declare float @dx.op.‹unary¦binary›.f32(i32, float)
define void @main() {
  %local = alloca %Block
  %element = getelementptr %Block, %Block* %local, i32 0, i32 0, i32 3
  %old = atomicrmw add i32 addrspace(3)* @shared, i32 1 seq_cst
  %bits = bitcast half 0xH3C00 to i16
  %plain = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 0, i32 0, i32 0, i8 ‹2¦9› }, i32 0, i1 false)
  %handle = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %plain, %dx.types.ResourceProperties { i32 13, i32 ‹32¦16› })
  %row = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %handle, i32 1)
  %slope = call float @dx.op.‹=›.f32(i32 ‹83¦13›, float ‹0.5¦0x7FF0000000000000›)
  ret void
}
!dx.version = !{!{i32 1, i32 ‹6¦5›}}
!dx.valver = !{!{i32 1, i32 ‹8¦7›}}
!dx.shaderModel = !{!{!"‹cs¦ps¦vs›", i32 6, i32 ‹6¦5›}}
!0 = !{i32 0, %Block* undef, !"constants", i32 0, i32 ‹0¦1›, i32 1, i32 32, null}
!dx.entryPoints = !{!{void ()* @main, !"main", null, !{null, null, !{!0}, null}, !{i32 0, i64 ‹8388640¦32›, i32 4, !{i32 ‹8¦3›, i32 8, i32 1}}}}
"#;

/// `picks` has a number for each choice. `‹=›` repeats the name of the function that is declared.
fn chosen(picks: &[usize]) -> String {
    let mut pieces = CHOICES.split('‹');
    let mut text = pieces.next().unwrap().to_owned();
    for (piece, pick) in pieces.zip(picks) {
        let (options, after) = piece.split_once('›').unwrap();
        let options: Vec<_> = options.split('¦').collect();
        let declared = if text.contains("dx.op.binary") { "binary" } else { "unary" };
        text.extend([if options == ["="] { declared } else { options[pick % options.len()] }, after]);
    }
    text
}

#[test]
fn a_change_to_anything_that_a_function_sees_gives_the_report_of_a_fresh_run() {
    let mut random = fastrand::Rng::with_seed(14);
    let mut picks = vec![0; CHOICES.matches('‹').count()];
    // Without the audit, so that a stale result would show in the report.
    let mut library = Library::instrumented(Options::default(), false);
    assert_eq!(set(&mut library, &chosen(&picks)).0, "");
    let mut reports = std::collections::HashSet::new();
    for _ in 0..600 {
        let changed = random.usize(..picks.len());
        picks[changed] = random.usize(..6);
        let text = chosen(&picks);
        let (report, _) = set(&mut library, &text);
        assert_eq!(report, set(&mut Library::instrumented(Options::default(), false), &text).0, "{text}");
        reports.insert(report);
    }
    assert!(reports.len() > 50, "the choices should matter");
}
