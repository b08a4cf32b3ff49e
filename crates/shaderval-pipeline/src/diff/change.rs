//! One change, and how it is worded.

use std::fmt::Display;

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Area {
    Interface,
    Needs,
    Size,
}

/// It names no file, so the files that share a change have equal values.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Change {
    pub area: Area,
    /// A host or a device that served the old version might not serve the new one.
    pub breaking: bool,
    pub message: String,
}

/// Collects the changes to one thing, such as a binding.
pub struct Notes<'a> {
    pub subject: String,
    pub changes: &'a mut Vec<Change>,
}

impl Notes<'_> {
    pub fn add(&mut self, breaking: bool, words: impl Display) {
        let message = format!("{} {words}", self.subject);
        self.changes.push(Change { area: Area::Interface, breaking, message });
    }

    /// A value that either side leaves out is not compared.
    pub fn compare<T: PartialEq + Display>(
        &mut self,
        breaking: bool,
        what: &str,
        old: Option<T>,
        new: Option<T>,
    ) {
        if let Some((old, new)) = old.zip(new).filter(|(old, new)| old != new) {
            self.add(breaking, format_args!("changed its {what} from {old} to {new}"));
        }
    }

    pub fn moved(&mut self, old: String, new: String) {
        if old != new {
            self.add(true, format_args!("moved from {old} to {new}"));
        }
    }

    pub fn renamed(&mut self, old: Option<&str>, new: Option<&str>) {
        if let Some((old, _)) = old.zip(new).filter(|(old, new)| old != new) {
            self.add(false, format_args!("was renamed from `{old}`"));
        }
    }
}
