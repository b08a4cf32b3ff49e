//! `shaderval explain` and `shaderval rules`.

use serde_json::json;
use shaderval_diagnostics::Rule;

use super::arguments::ListFormat;
use super::severities::unknown_rule;
use super::{Outcome, Status, print};
use crate::languages::front_end;

pub fn explain(name: &str) -> Outcome {
    let texts: Vec<_> = Rule::matching(name).map(describe).collect();
    if texts.is_empty() {
        return Err(unknown_rule(name));
    }
    print(&texts.join("\n")).map(|()| Status::Valid)
}

fn describe(rule: &Rule) -> String {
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
    if !rule.aliases.is_empty() {
        text.extend(
            ["\nAliases:\n".to_owned()]
                .into_iter()
                .chain(rule.aliases.iter().map(|alias| format!("    {alias}\n"))),
        );
    }
    let examples =
        front_end(rule.language).map_or(include_str!("examples/any.txt"), |front_end| front_end.examples);
    let own =
        examples.split("\n=== ").find_map(|section| section.strip_prefix(rule.name)?.strip_prefix('\n'));
    text + own.unwrap_or_default()
}

pub fn list(format: ListFormat) -> Outcome {
    let line = |rule: &&Rule| match format {
        ListFormat::Human => {
            let aliases: String = rule.aliases.iter().map(|alias| format!("    {alias}\n")).collect();
            format!(
                "{:<34} {:<6} {:<8} {}\n{aliases}",
                rule.name,
                rule.language.name(),
                rule.severity.name(),
                rule.summary()
            )
        }
        ListFormat::Json => {
            let Rule { name, language, severity, aliases, .. } = rule;
            format!(
                "{}\n",
                json!({ "rule": name, "language": language, "severity": severity, "aliases": aliases, "summary": rule.summary() })
            )
        }
    };
    print(&Rule::all().iter().map(line).collect::<String>()).map(|()| Status::Valid)
}
