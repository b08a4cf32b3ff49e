//! A fix is a value: places, and their new text. The editor, `--fix` and SARIF all read that value.

use serde::{Deserialize, Serialize};

use crate::place::Position;

/// A finding's fix has [`Edit`]s, and a diagnostic's has [`TextEdit`]s.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fix<E> {
    /// An order, such as "Change to `mix`".
    pub title: String,
    /// It cannot change what a valid shader means, so it may be applied unasked.
    pub is_safe: bool,
    /// They do not overlap.
    pub edits: Vec<E>,
}

/// An edit at a place of the language's own kind, so that it fits every file that shares the function.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit<Place> {
    pub at: Place,
    pub side: Side,
    pub text: String,
}

/// Where an edit's text goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Side {
    Before,
    Instead,
    After,
}

/// Replaces the text from `start` up to `end`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TextEdit {
    /// Set only when the edit is in another file than the reported one.
    pub path: Option<String>,
    pub start: Position,
    pub end: Position,
    pub text: String,
}

impl<E> Fix<E> {
    /// A fix that is offered, and never applied unasked.
    pub fn offered(title: impl Into<String>, edits: impl Into<Vec<E>>) -> Self {
        Self { title: title.into(), is_safe: false, edits: edits.into() }
    }

    pub fn safe(title: impl Into<String>, edits: impl Into<Vec<E>>) -> Self {
        Self { is_safe: true, ..Self::offered(title, edits) }
    }

    pub fn map<Placed>(&self, place: impl FnMut(&E) -> Placed) -> Fix<Placed> {
        Fix {
            title: self.title.clone(),
            is_safe: self.is_safe,
            edits: self.edits.iter().map(place).collect(),
        }
    }
}
