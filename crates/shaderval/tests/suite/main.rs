//! Runs the examples in test-suite/, whose README gives their format.

mod cases;
#[path = "../common/mod.rs"]
mod common;
#[cfg(feature = "dxil")]
mod containers;
mod docs;
#[cfg(all(feature = "spirv", feature = "wgsl"))]
mod neutral;
mod projects;
#[cfg(all(feature = "spirv", feature = "wgsl", feature = "dxil"))]
mod seeds;

use cases::{Case, Found, cases_of};
use common::workspace;
use shaderval::{Diagnostic, Library, Options};
use shaderval_diagnostics::{Code, INTERNAL_ERROR, Language, Rule};

/// The languages that this build has.
fn languages() -> Vec<Language> {
    let mut languages: Vec<_> = Rule::all().iter().map(|rule| rule.language).collect();
    languages.dedup();
    // The examples of the general rules are SPIR-V and WGSL files.
    languages.retain(|&language| language != Language::Any || cfg!(all(feature = "spirv", feature = "wgsl")));
    languages
}

fn check(library: &mut Library, case: &Case) -> Vec<Diagnostic> {
    for (name, bytes) in &case.files {
        library.set_file(name, bytes.clone());
    }
    library.set_file_with_options(&case.path, case.bytes.clone(), &case.options);
    library.diagnostics(&case.path).unwrap()
}

fn check_alone(case: &Case) -> Vec<Diagnostic> {
    check(&mut Library::new(Options::default()), case)
}

fn found_in(case: &Case) -> Vec<Found> {
    if case.is_project() { projects::check(case) } else { check_alone(case).iter().map(Found::of).collect() }
}

#[test]
fn each_case_gives_exactly_the_marked_diagnostics_alone_and_among_the_others() {
    let mut together = Library::instrumented(Options::default(), true);
    let mut failures = Vec::new();
    for case in languages().into_iter().flat_map(cases_of) {
        let found = found_in(&case);
        if !case.expects(&found) {
            failures.push(format!(
                "{} ({}):\n  expected {:?}\n  found {found:?}",
                case.path.display(),
                case.title,
                case.marks
            ));
        } else if !case.is_project() && check(&mut together, &case) != check_alone(&case) {
            failures.push(format!("{} ({}): differs in a shared database", case.path.display(), case.title));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[cfg(all(feature = "spirv", feature = "wgsl"))]
#[test]
fn options_that_must_not_matter_change_no_verdict() {
    let stands_alone = |case: &Case| {
        !case.args.contains("--device")
            && !case.args.contains("--layout")
            && case.marks.is_empty()
            && case.files.is_empty()
            && !case.is_project()
    };
    let as_shader = |case: Case| {
        // Only `check` takes severities. A case that needs one is then invalid, and is left out.
        let words: Vec<_> = case.args.split_whitespace().collect();
        let flags = words.chunk_by(|_, next| !next.starts_with("--"));
        let flags = flags.filter(|flag| !["--allow", "--warn", "--deny"].contains(&flag[0]));
        let mut arguments: Vec<_> = flags.flatten().map(|&word| word.to_owned()).collect();
        if case.lacks_environment() {
            arguments.extend(["--target-env", cases::ASSEMBLY_ENVIRONMENT].map(str::to_owned));
        }
        let extension = case.path.extension().unwrap().display().to_string();
        neutral::Shader {
            name: case.path.display().to_string(),
            extension,
            bytes: case.bytes,
            arguments,
            has_invalid_defaults: false,
        }
    };
    let cases = [Language::Spirv, Language::Wgsl].into_iter().flat_map(cases_of).filter(stands_alone);
    let outcome = neutral::compare(common::BINARY.as_ref(), &Vec::from_iter(cases.map(as_shader))).unwrap();
    assert!(outcome.changes.is_empty(), "{}", outcome.changes.join("\n"));
    assert!(outcome.tried.iter().all(|&count| count > 0), "{:?}", outcome.tried);
}

#[test]
fn each_code_has_a_failing_and_a_passing_example() {
    let mut lacking: Vec<&&Code> = Vec::new();
    for language in languages() {
        let cases = cases_of(language);
        for rule in Rule::all().iter().filter(|rule| rule.language == language) {
            // No file is known to cause an internal error; a unit test covers that rule.
            let codes = rule.codes.iter().filter(|&&code| code != &INTERNAL_ERROR);
            lacking.extend(codes.filter(|code| docs::examples(&cases, code).is_none()));
        }
    }
    assert!(lacking.is_empty(), "{lacking:?}");
}

#[test]
fn names_are_kebab_case_and_unique_in_their_language() {
    let mut seen = std::collections::HashSet::new();
    for rule in Rule::all() {
        for name in rule.codes.iter().filter_map(|code| code.alias()).chain([rule.name]) {
            assert!(seen.insert((rule.language, name)), "{name} is declared twice");
            let is_kebab_case = name.bytes().all(|c| matches!(c, b'a'..=b'z' | b'0'..=b'9' | b'-'));
            assert!(is_kebab_case || rule.language == Language::Dxil && name != rule.name, "{name}");
        }
    }
}
