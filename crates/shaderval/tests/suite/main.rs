//! Runs the examples in test-suite/, whose README gives their format.

mod cases;
mod docs;
#[cfg(all(feature = "spirv", feature = "wgsl", feature = "dxil"))]
mod seeds;

use std::path::{Path, PathBuf};

use cases::{Case, cases_of};
use shaderval::{Diagnostic, Library, Options};
use shaderval_diagnostics::{INTERNAL_ERROR, Language, Rule};

fn workspace() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The languages that this build has.
fn languages() -> Vec<Language> {
    let mut languages: Vec<_> = Rule::all().iter().map(|rule| rule.language).collect();
    languages.dedup();
    // The examples of the general rules are SPIR-V and WGSL files.
    languages.retain(|&language| language != Language::Any || cfg!(all(feature = "spirv", feature = "wgsl")));
    languages
}

fn check(library: &mut Library, case: &Case) -> Vec<Diagnostic> {
    library.set_file_with_options(&case.path, case.bytes.clone(), &case.options);
    library.diagnostics(&case.path).unwrap()
}

fn check_alone(case: &Case) -> Vec<Diagnostic> {
    check(&mut Library::new(Options::default()), case)
}

#[test]
fn each_case_gives_exactly_the_marked_diagnostics_alone_and_among_the_others() {
    let mut together = Library::instrumented(Options::default(), true);
    let mut failures = Vec::new();
    for case in languages().into_iter().flat_map(cases_of) {
        let alone = check_alone(&case);
        if !case.expects(&alone) {
            let found: Vec<_> =
                alone.iter().map(|d| format!("{:?} {}: {}", d.position(), d.rule(), d.message())).collect();
            failures.push(format!(
                "{} ({}):\n  expected {:?}\n  found {found:?}",
                case.path.display(),
                case.title,
                case.marks
            ));
        } else if check(&mut together, &case) != alone {
            failures.push(format!("{} ({}): differs in a shared database", case.path.display(), case.title));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn each_rule_has_a_failing_and_a_passing_example() {
    let mut lacking = Vec::new();
    for language in languages() {
        let cases = cases_of(language);
        // No file is known to cause an internal error; a unit test covers that rule.
        let rules = Rule::all().iter().filter(|rule| rule.language == language && **rule != &INTERNAL_ERROR);
        lacking.extend(rules.filter(|rule| docs::examples(&cases, rule).is_none()).map(|rule| rule.name));
    }
    assert!(lacking.is_empty(), "{lacking:?}");
}

#[test]
fn rule_names_are_kebab_case_and_unique_in_their_language() {
    for pair in Rule::all().windows(2) {
        assert_ne!((pair[0].language, pair[0].name), (pair[1].language, pair[1].name));
    }
    for rule in Rule::all() {
        assert!(rule.name.bytes().all(|c| matches!(c, b'a'..=b'z' | b'0'..=b'9' | b'-')), "{}", rule.name);
    }
}
