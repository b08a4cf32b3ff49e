//! The user's changes to rules' severities. They apply after the cache, so they never enter a key.

use crate::diagnostic::Diagnostic;
use crate::general::INTERNAL_ERROR;
use crate::rule::{Rule, Severity};
use crate::words::nearest;

/// What `--allow`, `--warn` or `--deny` makes of a rule.
pub struct Level {
    pub name: &'static str,
    /// `None` silences the rule.
    pub severity: Option<Severity>,
    pub help: &'static str,
}

pub const LEVELS: [Level; 3] = [
    Level { name: "allow", severity: None, help: "Do not report this rule or alias" },
    Level { name: "warn", severity: Some(Severity::Warning), help: "Report this rule or alias as a warning" },
    Level { name: "deny", severity: Some(Severity::Error), help: "Report this rule or alias as an error" },
];

/// Later entries win. `None` silences a rule.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Severities(Vec<(String, Option<Severity>)>);

pub fn unknown_rule(name: &str) -> String {
    match nearest(name, Rule::all().iter().flat_map(|rule| rule.names())) {
        Some(near) => format!("no rule is named `{name}`; did you mean `{near}`?"),
        None => format!("no rule is named `{name}`; `shaderval rules` lists them"),
    }
}

impl Severities {
    pub fn set(&mut self, name: &str, severity: Option<Severity>) -> Result<(), String> {
        match Rule::matching(name).next() {
            None => return Err(unknown_rule(name)),
            Some(rule) if rule == INTERNAL_ERROR.rule => {
                return Err("`internal-error` is always an error: the file was not checked".into());
            }
            Some(_) => self.0.push((name.to_owned(), severity)),
        }
        Ok(())
    }

    /// The names that are given a severity.
    pub fn named(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter(|(_, severity)| severity.is_some()).map(|(name, _)| name.as_str())
    }

    /// Whether a rule of this name is given a severity, or silenced.
    pub fn mentions(&self, rule: &str) -> bool {
        self.0.iter().any(|(name, _)| Rule::same_name(name, rule))
    }

    /// An alias covers only the occurrences that carry it.
    pub fn apply(&self, diagnostics: &mut Vec<Diagnostic>) {
        diagnostics.retain_mut(|diagnostic| {
            let names = || diagnostic.aliases().chain([diagnostic.rule().name]);
            let change =
                self.0.iter().rfind(|(name, _)| names().any(|carried| Rule::same_name(carried, name)));
            let severity = change.map_or(Some(diagnostic.severity), |&(_, severity)| severity);
            severity.map(|severity| diagnostic.severity = severity).is_some()
        });
    }
}
