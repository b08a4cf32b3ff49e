//! The levels that `diagnostic` directives and attributes set.

use std::borrow::Cow;

use shaderval_diagnostics::Severity;
use shaderval_wgsl_syntax::{Attribute, Module, Word};

use crate::interface::Trigger;
use crate::words::Words;

words! {
    Level { Error = "error", Warning = "warning", Info = "info", Off = "off", }
}

words! {
    Filterable { Derivative = "derivative_uniformity", Subgroup = "subgroup_uniformity", }
}

/// The severities that `diagnostic` filters give to the two rules on uniformity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Filters {
    derivative: Level,
    subgroup: Level,
}

impl Default for Filters {
    fn default() -> Self {
        Self { derivative: Level::Error, subgroup: Level::Error }
    }
}

impl Level {
    /// `None` if it is off.
    pub fn severity(self) -> Option<Severity> {
        match self {
            Self::Error => Some(Severity::Error),
            Self::Warning => Some(Severity::Warning),
            Self::Info => Some(Severity::Info),
            Self::Off => None,
        }
    }
}

impl Filters {
    /// `None` if it is off.
    pub fn severity(self, trigger: Trigger) -> Option<Severity> {
        let level = match trigger {
            Trigger::Derivative => self.derivative,
            Trigger::Subgroup => self.subgroup,
            Trigger::Barrier => Level::Error,
        };
        level.severity()
    }

    #[inline]
    pub fn under(self, attributes: &[Attribute], module: &Module) -> Self {
        attributes.iter().fold(self, |filters, attribute| filters.with(&attribute.words, module))
    }

    /// Words that are no filter change nothing.
    pub fn with(self, words: &[Word], module: &Module) -> Self {
        let &[level, rule] = words else { return self };
        match (Level::named(&spelling(level, module)), Filterable::named(&spelling(rule, module))) {
            (Some(level), Some(Filterable::Derivative)) => Self { derivative: level, ..self },
            (Some(level), Some(Filterable::Subgroup)) => Self { subgroup: level, ..self },
            _ => self,
        }
    }
}

pub fn has_dot(word: Word) -> bool {
    word.end - word.start > 1
}

/// A rule's name, without the comments that may stand around its dot.
pub fn spelling(word: Word, module: &Module) -> Cow<'_, str> {
    if has_dot(word) {
        (word.start..word.end).map(|token| module.text_at(token)).collect()
    } else {
        module.text_at(word.start).into()
    }
}
