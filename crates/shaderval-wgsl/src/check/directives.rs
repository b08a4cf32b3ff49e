//! `enable`, `requires`, and `diagnostic` filters.

use std::str::FromStr;

use rustc_hash::FxHashMap;
use shaderval_diagnostics::Severity;
use shaderval_wgsl_syntax::{Attribute, Module, Span, TokenKind, Word};

use super::Checker;
use crate::extensions::{Extension, Extensions, LanguageFeature};
use crate::finding::Checked;
use crate::rules;
use crate::summary::Trigger;

words! {
    Level { Error = "error", Warning = "warning", Info = "info", Off = "off", }
}

words! {
    Filterable { Derivative = "derivative_uniformity", Subgroup = "subgroup_uniformity", }
}

/// The level of each [`Filterable`].
#[derive(Clone, Copy, Debug, Hash)]
pub struct Filters([Level; 2]);

impl Default for Filters {
    fn default() -> Self {
        Self([Level::Error; 2])
    }
}

impl Filters {
    pub fn severity(self, trigger: Trigger) -> Option<Severity> {
        match self.0.get(trigger as usize) {
            Some(Level::Error) | None => Some(Severity::Error),
            Some(Level::Warning) => Some(Severity::Warning),
            Some(Level::Info) => Some(Severity::Info),
            Some(Level::Off) => None,
        }
    }

    #[inline]
    pub fn under(self, attributes: &[Attribute], module: &Module) -> Self {
        attributes.iter().fold(self, |filters, attribute| filters.with(&attribute.words, module))
    }

    fn with(mut self, words: &[Word], module: &Module) -> Self {
        if let &[level, rule] = words
            && let (Ok(level), Ok(rule)) =
                (spelling(level, module).parse(), spelling(rule, module).parse::<Filterable>())
        {
            self.0[rule as usize] = level;
        }
        self
    }
}

/// Without the comments that may stand around its dot.
fn spelling(word: Word, module: &Module) -> String {
    (word.start..word.end).map(|token| module.text_at(token)).collect()
}

impl Checker<'_> {
    pub(super) fn word<T: FromStr<Err = String>>(
        &mut self,
        word: Word,
        rule: &'static shaderval_diagnostics::Code,
        what: &str,
    ) -> Checked<T> {
        let text = spelling(word, self.module);
        text.parse().map_err(|hint| self.record(rule, word, format!("`{text}` is no {what}; {hint}")))
    }

    /// Adds the directives at these positions.
    pub fn directives(&mut self, positions: &[usize], extensions: &mut Extensions, filters: &mut Filters) {
        let module = self.module;
        let directives = |kind| {
            positions
                .iter()
                .map(|&position| &module.directives[position])
                .filter(move |directive| directive.kind == kind)
        };
        let (enables, requires, diagnostics) = (
            directives(TokenKind::Enable),
            directives(TokenKind::Requires),
            directives(TokenKind::Diagnostic),
        );
        for &word in enables.flat_map(|directive| &directive.words) {
            let Ok(extension) =
                self.word::<Extension>(word, &crate::rules::EXTENSION, "extension that `enable` takes")
            else {
                continue;
            };
            extensions.insert(extension);
            if extension.is_native() {
                _ = self.need_wgpu(word.start);
            }
        }
        if extensions.contains(Extension::SubgroupSizeControl) {
            extensions.insert(Extension::Subgroups);
        }
        for &word in requires.flat_map(|directive| &directive.words) {
            _ = self.word::<LanguageFeature>(word, &crate::rules::EXTENSION, "language extension");
        }
        diagnostics.clone().for_each(|directive| *filters = filters.with(&directive.words, self.module));
        self.check_filters(diagnostics.map(|directive| (&directive.words[..], directive.span)), true);
    }

    pub(super) fn check_filters<'w>(
        &mut self,
        filters: impl Iterator<Item = (&'w [Word], Span)>,
        may_repeat: bool,
    ) {
        let mut seen = FxHashMap::default();
        for (words, span) in filters {
            let &[level, rule] = words else {
                report!(self, rules::DIAGNOSTIC_FILTER @ span, "`diagnostic` takes a severity and a rule");
                continue;
            };
            let Ok(level) = self.word::<Level>(level, &crate::rules::DIAGNOSTIC_FILTER, "severity") else {
                continue;
            };
            // A rule with a dot belongs to some other implementation.
            if rule.end - rule.start == 1 {
                _ = self.word::<Filterable>(
                    rule,
                    &crate::rules::UNKNOWN_DIAGNOSTIC,
                    "rule that can be filtered",
                );
            }
            let name = spelling(rule, self.module);
            if let Some((_, earlier)) = seen
                .insert(name.clone(), (level, span))
                .filter(|&(earlier, _)| earlier != level || !may_repeat)
            {
                report!(self, rules::DIAGNOSTIC_FILTER @ span, "`{}` already has a filter here", name);
                self.last_finding().relate(earlier, "the other filter");
            }
        }
    }
}
