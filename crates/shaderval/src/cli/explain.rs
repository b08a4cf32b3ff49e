//! `shaderval explain` and `shaderval rules`.

use serde_json::json;
use shaderval_diagnostics::unknown_rule;
use shaderval_diagnostics::{Code, Language, Rule};

use super::arguments::ListFormat;
use super::terminal::{Outcome, Status, print};

pub fn explain(name: &str) -> Outcome {
    let texts: Vec<_> = Rule::matching(name).map(|rule| describe(rule, name)).collect();
    if texts.is_empty() {
        return Err(unknown_rule(name));
    }
    print(&texts.join("\n")).map(|()| Status::Valid)
}

/// The test suite generates them: a section for each code.
fn examples_of(code: &Code) -> &'static str {
    let all = match code.rule.language {
        Language::Any => include_str!("examples/any.txt"),
        Language::Spirv => include_str!("examples/spirv.txt"),
        Language::Wgsl => include_str!("examples/wgsl.txt"),
        Language::Dxil => include_str!("examples/dxil.txt"),
    };
    all.split("\n=== ")
        .find_map(|section| section.strip_prefix(code.name)?.strip_prefix('\n'))
        .unwrap_or_default()
}

/// If `asked` names one of the rule's codes, that code is explained, and else all are listed.
fn describe(rule: &Rule, asked: &str) -> String {
    let mut text = format!(
        "{} ({}, {})\n\n{}\n",
        rule.name,
        rule.language.name(),
        rule.severity.name(),
        rule.explanation()
    );
    if !rule.spec.is_empty() {
        text += &format!("\nSpecification: {}\n", rule.spec);
    }
    let asked_code =
        rule.codes.iter().find(|code| code.alias().is_some_and(|name| Rule::same_name(name, asked)));
    if let Some(code) = asked_code {
        return format!(
            "{text}\n{} ({}): {}\n{}",
            code.name,
            code.severity.name(),
            code.summary(),
            examples_of(code)
        );
    }
    if rule.aliases().next().is_some() {
        text += "\nAliases:\n";
        text.extend(rule.vuids.iter().map(|vuid| format!("    {vuid}\n")));
        text.extend(
            rule.codes.iter().filter_map(|code| Some(format!("    {}: {}\n", code.alias()?, code.summary()))),
        );
    }
    text + rule
        .codes
        .iter()
        .map(|code| examples_of(code))
        .find(|examples| !examples.is_empty())
        .unwrap_or_default()
}

pub fn list(format: ListFormat) -> Outcome {
    let line = |rule: &&Rule| match format {
        ListFormat::Human => {
            let aliases: String = rule.aliases().map(|alias| format!("    {alias}\n")).collect();
            format!(
                "{:<34} {:<6} {:<8} {}\n{aliases}",
                rule.name,
                rule.language.name(),
                rule.severity.name(),
                rule.summary()
            )
        }
        ListFormat::Json => {
            let Rule { name, language, severity, .. } = rule;
            let aliases: Vec<_> = rule.aliases().collect();
            format!(
                "{}\n",
                json!({ "rule": name, "language": language, "severity": severity, "aliases": aliases, "summary": rule.summary() })
            )
        }
    };
    print(&Rule::all().iter().map(line).collect::<String>()).map(|()| Status::Valid)
}
