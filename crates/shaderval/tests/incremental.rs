//! What an edit runs again, counted from salsa's events, and the traps of sharing functions.

#![cfg(feature = "spirv")]

mod common;

use common::{INVALID, VALID, assemble, permutation};
use shaderval::{Diagnostic, Library, Options};

/// Several of these modules are libraries, which Vulkan does not take.
fn options() -> Options {
    let mut options = Options::default();
    options.set("target-env", "spv1.6").unwrap();
    options
}

fn library() -> Library {
    Library::instrumented(options(), true)
}

/// Sets a file, and returns the rules that it breaks and the number of functions whose checks ran.
fn set(library: &mut Library, path: &str, text: &str) -> (Vec<String>, usize) {
    library.set_file(path, text);
    let rules =
        library.diagnostics(path).unwrap().iter().map(|diagnostic| diagnostic.rule().to_owned()).collect();
    (rules, library.take_executed_queries().iter().filter(|query| *query == "check_function").count())
}

/// What `edited` gives in a library that has seen `original`, which must be valid.
fn after(original: &str, edited: &str) -> (Vec<String>, usize) {
    assert_ne!(original, edited);
    let mut library = library();
    assert_eq!(set(&mut library, "a.spvasm", original).0, [""; 0]);
    set(&mut library, "a.spvasm", edited)
}

/// A library module with a function for each body.
fn module(declarations: &str, bodies: &[&str]) -> String {
    let function = |(n, body)| {
        format!("%f{n} = OpFunction %void None %fn\n%entry{n} = OpLabel\n{body}\nOpReturn\nOpFunctionEnd\n")
    };
    let (decorations, declarations): (Vec<_>, Vec<_>) =
        declarations.lines().partition(|line| line.starts_with("Op") && !line.starts_with("OpType"));
    format!(
        "OpCapability Shader\nOpCapability Linkage\nOpCapability PhysicalStorageBufferAddresses\nOpMemoryModel PhysicalStorageBuffer64 GLSL450\n{}\n\
         %void = OpTypeVoid\n%fn = OpTypeFunction %void\n%float = OpTypeFloat 32\n%one = OpConstant %float 1\n{}\n{}",
        decorations.join("\n"),
        declarations.join("\n"),
        bodies.iter().enumerate().map(function).collect::<String>()
    )
}

#[test]
fn editing_a_body_checks_one_function() {
    assert_eq!(after(VALID, &VALID.replace("OpFMul", "OpFAdd")), (vec![], 1));
}

#[test]
fn new_ids_and_moved_lines_check_nothing() {
    let edited = VALID
        .replace("%void = ", "%bool = OpTypeBool\n%void = ")
        .replace("OpLine %file 2", "OpNoLine\nOpLine %file 1");
    assert_eq!(after(VALID, &edited), (vec![], 0));
}

#[test]
fn a_new_limitation_in_a_leaf_reaches_exactly_its_entry_points() {
    let entries = "OpEntryPoint Vertex %f0 \"near\"\nOpEntryPoint Vertex %f1 \"far\"\nOpEntryPoint Vertex %f2 \"apart\"";
    let with_leaf = |leaf| {
        module(
            entries,
            &[
                "%a = OpFunctionCall %void %f4",
                "%b = OpFunctionCall %void %f3",
                "",
                "%c = OpFunctionCall %void %f4",
                leaf,
            ],
        )
    };
    let mut library = library();
    set(&mut library, "a.spvasm", &with_leaf("%x = OpFNegate %float %one"));
    assert_eq!(set(&mut library, "a.spvasm", &with_leaf("%x = OpDPdx %float %one")).1, 1);
    let messages: Vec<_> = library
        .diagnostics("a.spvasm")
        .unwrap()
        .iter()
        .map(|diagnostic| diagnostic.message().to_owned())
        .collect();
    assert!(
        messages.len() == 2 && messages[0].contains("`near`") && messages[1].contains("`far`"),
        "{messages:?}"
    );
}

#[test]
fn a_changed_type_or_decoration_checks_the_functions_that_depend_on_it() {
    let original = module(
        "OpMemberDecorate %inner 0 Offset 0\n%inner = OpTypeStruct %float\n%outer = OpTypeStruct %inner",
        &["%a = OpUndef %inner", "%b = OpUndef %outer", "%c = OpUndef %float"],
    );
    assert_eq!(
        after(&original, &original.replace("OpTypeStruct %float", "OpTypeStruct %float %float")),
        (vec![], 2)
    );
    assert_eq!(after(&original, &original.replace("Offset 0", "Offset 4")), (vec![], 2));
    assert_eq!(
        after(
            &original,
            &original.replace("OpMemberDecorate", "OpDecorate %c RelaxedPrecision\nOpMemberDecorate")
        ),
        (vec![], 1)
    );
}

#[test]
fn after_a_hundred_edits_to_one_file_an_edit_to_another_checks_one_function() {
    let (mut library, other) =
        (library(), module("", &["%a = OpFNegate %float %one", "%b = OpFAdd %float %one %one", ""]));
    set(&mut library, "other.spvasm", &other);
    for n in 0..100 {
        set(&mut library, "busy.spvasm", &VALID.replace("%float 0.5", &format!("%float {n}")));
    }
    assert_eq!(set(&mut library, "other.spvasm", &other.replace("OpFAdd", "OpFSub")), (vec![], 1));
}

#[test]
fn equal_declarations_are_different_types() {
    let original = module(
        "%A = OpTypeStruct %float\n%B = OpTypeStruct %float\n%p = OpTypePointer Private %A\n%v = OpVariable %p Private",
        &["%x = OpLoad %A %v"],
    );
    assert_eq!(after(&original, &original.replace("OpLoad %A", "OpLoad %B")).0, ["memory-type"]);
}

#[test]
fn a_change_anywhere_on_a_pointer_cycle_is_seen() {
    let declarations = "OpTypeForwardPointer %p PhysicalStorageBuffer\n%node = OpTypeStruct %p %float\n%p = OpTypePointer PhysicalStorageBuffer %node\n%null = OpUndef %p";
    let original =
        module(declarations, &["%n = OpLoad %node %null Aligned 8\n%x = OpCompositeExtract %float %n 1"]);
    assert_eq!(
        after(&original, &original.replace("OpTypeStruct %p %float", "OpTypeStruct %p %p")).0,
        ["composite-index"]
    );
}

#[test]
fn a_function_that_names_an_undefined_id_or_a_foreign_local_is_not_shared() {
    let original =
        module("", &["%a = OpFNegate %float %one", "%b = OpFNegate %float %one\n%c = OpFNegate %float %b"]);
    assert_eq!(
        after(&original, &original.replace("%float %b", "%float %missing")),
        (vec!["undefined-id".to_owned()], 0)
    );
    assert_eq!(
        after(&original, &original.replace("%float %b", "%float %a")),
        (vec!["id-dominance".to_owned()], 0)
    );
}

#[test]
fn debug_instructions_are_checked_though_no_key_covers_them() {
    assert_eq!(
        after(VALID, &VALID.replace("OpLine %file 2", "OpLine %gain 2")),
        (vec!["id-kind".to_owned()], 0)
    );
    let body = "OpSelectionMerge %end None\nOpBranchConditional %no %then %end\n%then = OpLabel\nOpBranch %end\n%end = OpLabel";
    let original = module("%bool = OpTypeBool\n%no = OpConstantFalse %bool", &[body]);
    assert_eq!(
        after(&original, &original.replace("OpBranchCond", "OpNoLine\nOpBranchCond")),
        (vec!["function-layout".to_owned()], 0)
    );
}

#[test]
fn what_a_caller_passes_reaches_an_unchanged_callee() {
    let declarations = "%bool = OpTypeBool\n%no = OpConstantFalse %bool\n%uint = OpTypeInt 32 0\n%rest = OpTypeRuntimeArray %float\n%s = OpTypeStruct %rest\n\
        %p = OpTypePointer StorageBuffer %s\n%v = OpVariable %p StorageBuffer\n%takes = OpTypeFunction %void %p";
    let callee = "%g = OpFunction %void None %takes\n%q = OpFunctionParameter %p\n%l = OpLabel\n%n = OpArrayLength %uint %q 0\nOpReturn\nOpFunctionEnd";
    let original = format!(
        "OpCapability VariablePointers\n{}{callee}",
        module(declarations, &["%a = OpCopyObject %p %v\n%r = OpFunctionCall %void %g %a"])
    );
    assert_eq!(
        after(&original, &original.replace("OpCopyObject %p %v", "OpSelect %p %no %v %v")),
        (vec!["variable-pointer".to_owned()], 1)
    );
}

#[test]
fn after_random_edits_the_report_equals_a_fresh_one() {
    let (mut rng, mut library) = (fastrand::Rng::with_seed(7), library());
    let (mut files, mut valid) = ([assemble(VALID), assemble(INVALID), permutation(3)], 0);
    let originals = files.clone();
    for _ in 0..3000 {
        let n = rng.usize(..files.len());
        let (path, at) = (format!("{n}.spv"), 4 * rng.usize(5..files[n].len() / 4));
        match rng.u8(..8) {
            0..3 => files[n] = originals[rng.usize(..3)].clone(),
            3 => _ = library.remove_file(&path),
            4 => files[n][at] = files[n][at].wrapping_add(1),
            _ => files[n][at] = rng.u8(..30),
        }
        let check = |library: &mut Library| -> Vec<Diagnostic> {
            library.set_file(&path, files[n].clone());
            library.diagnostics(&path).unwrap()
        };
        let diagnostics = check(&mut library);
        assert_eq!(diagnostics, check(&mut Library::new(options())));
        assert!(
            diagnostics.iter().all(|diagnostic| diagnostic.rule() != "internal-error"),
            "{diagnostics:?}"
        );
        valid += usize::from(diagnostics.is_empty());
    }
    assert!((300..2700).contains(&valid), "{valid}");
}

#[test]
fn a_chain_of_many_calls_needs_no_deep_stack_and_is_shown_by_its_ends() {
    const CALLS: usize = 100_000;
    let calls: Vec<_> = (1..=CALLS).map(|n| format!("%r{n} = OpFunctionCall %void %f{n}")).collect();
    let bodies: Vec<_> = calls.iter().map(String::as_str).chain(["%x = OpDPdx %float %one"]).collect();
    let mut library = Library::new(options());
    library.set_file("a.spvasm", module("OpEntryPoint Vertex %f0 \"main\"", &bodies));
    let report = library.diagnostics("a.spvasm").unwrap()[0].to_string();
    assert!(report.contains("99980 more") && report.len() < 4000, "{report}");
}
