//! The preprocessor's errors, in words.

use shaderval_diagnostics::{Diagnostic, Place, UNSUPPORTED};
use shaderval_wgsl_syntax::limits::{LARGEST_EXPANSION, MOST_CONDITION_DEPTH, MOST_INCLUSION_DEPTH};
use shaderval_wgsl_syntax::preprocessor::DirectiveProblem;

use crate::rules;

pub fn diagnostic(problem: &DirectiveProblem, place: Place) -> Diagnostic {
    use DirectiveProblem::*;
    let (code, message) = match problem {
        Expected(what) => (&rules::MALFORMED_DIRECTIVE, format!("this directive needs {what}")),
        Unopened => (&rules::UNOPENED_BRANCH, "no `#if` is open that this could belong to".into()),
        Unclosed => (&rules::UNCLOSED_BRANCH, "this has no `#endif`".into()),
        Undefined(name) => (&rules::MISSING_DEFINITION, format!("`{name}` has no value")),
        Incomparable(left, right) => (
            &rules::INCOMPARABLE_VALUES,
            format!("only whole numbers and truth values can be compared, not `{left}` and `{right}`"),
        ),
        Unlike { name, value, literal } => (
            &rules::INCOMPARABLE_VALUES,
            format!("`{name}` is `{value}`, which naga_oil cannot compare with `{literal}`"),
        ),
        NotIncluded(cause) => (&rules::MISSING_INCLUDE, cause.clone()),
        Raised => (&rules::ERROR_DIRECTIVE, "these definitions lead to `#error`".into()),
        DefineInModule => {
            (&rules::DEFINE_IN_MODULE, "a module that is imported cannot have `#define`".into())
        }
        Foreign => (&UNSUPPORTED, "the chosen preprocessor does not have this form of directive".into()),
        DeepInclusion => (
            &rules::DEEP_INCLUSION,
            format!("files or definitions are nested more than {MOST_INCLUSION_DEPTH} deep"),
        ),
        DeepCondition => {
            (&rules::DEEP_CONDITION, format!("the condition is more than {MOST_CONDITION_DEPTH} levels deep"))
        }
        TooLarge => (
            &rules::LARGE_EXPANSION,
            format!("preprocessing makes more than {} MiB of text", LARGEST_EXPANSION >> 20),
        ),
    };
    let help = match problem {
        Undefined(name) => Some(format!("pass `--constant {name}=…`")),
        Unlike { .. } => {
            Some("compare a feature with `true` or `false`, and a number with plain digits".into())
        }
        NotIncluded(_) => Some("`--include-dir DIR` adds a folder to look in".into()),
        DeepInclusion => {
            Some("if files include each other, give them `#pragma once`, or use `#import`".into())
        }
        _ => None,
    };
    Diagnostic::new(code, message, place).with_help(help)
}
