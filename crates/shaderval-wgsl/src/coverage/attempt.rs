//! What a root is like under one choice of features.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_diagnostics::Code;
use shaderval_engine::Key;
use shaderval_wgsl_syntax::Origins;

use crate::link::definitions::{Definitions, SymbolSet};
use crate::rules;
use crate::whereabouts::{Spot, SpotPath, Whereabouts};

/// A fault as one attempt has it.
pub struct Observed {
    /// The same in every attempt that has a fault of this code at this place.
    pub key: Key,
    pub code: &'static Code,
    pub is_error: bool,
    pub whereabouts: Whereabouts,
}

impl Observed {
    /// Whether it says that something is not there, which features may switch on.
    pub fn is_absence(&self) -> bool {
        [&rules::UNDECLARED_NAME, &rules::UNKNOWN_MEMBER, &rules::MISSING_ENABLE].contains(&self.code)
            || self.code.rule == &rules::IMPORT
    }

    /// Whether it says that something is there twice.
    pub fn is_duplicate(&self) -> bool {
        self.code.rule == &rules::REDECLARATION
            || [&rules::REPEATED_LOCATION, &rules::REPEATED_BUILTIN].contains(&self.code)
    }
}

/// The result of checking a root under one choice of features.
pub struct Attempt {
    pub definitions: Definitions,
    /// The features and constants that decided it.
    pub asked: SymbolSet,
    pub faults: Vec<Observed>,
    pub keys: FxHashSet<Key>,
    /// For each file, the first byte of each error, with its position in `faults`.
    pub errors: FxHashMap<SpotPath, BTreeSet<(usize, usize)>>,
    /// The statements and declarations whose checks did not finish, in the order in which they begin, by file.
    pub gaps: FxHashMap<SpotPath, Vec<Range<usize>>>,
    /// A directive has a fault, so nothing was checked.
    pub is_void: bool,
    /// How a preprocessor made the root's text.
    pub origins: Option<Arc<Origins>>,
    /// Each file in that text, with the first bytes of its pieces.
    pub pasted: FxHashMap<SpotPath, FxHashSet<usize>>,
}

impl Attempt {
    pub fn note_origins(&mut self, origins: Arc<Origins>) {
        for inclusion in &origins.inclusions {
            self.pasted.entry(inclusion.path.clone()).or_default();
        }
        for piece in &origins.pieces {
            self.pasted
                .entry(origins.inclusions[piece.inclusion].path.clone())
                .or_default()
                .insert(piece.bytes.start);
        }
        self.origins = Some(origins);
    }

    pub fn add(&mut self, fault: Observed) {
        let Spot { path, bytes } = &fault.whereabouts.spot;
        if fault.is_error {
            self.errors.entry(path.clone()).or_default().insert((bytes.start, self.faults.len()));
        }
        self.keys.insert(fault.key);
        self.faults.push(fault);
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    /// The gap that a place begins in.
    pub fn gap_at(&self, spot: &Spot) -> Option<&Range<usize>> {
        let gaps = self.gaps.get(&spot.path)?;
        let before = &gaps[..gaps.partition_point(|gap| gap.start <= spot.bytes.start)];
        // A statement's gap may lie within that of its function.
        before.iter().rev().take(2).find(|gap| spot.bytes.start < gap.end)
    }

    /// The errors that begin within some bytes of a file.
    pub fn errors_in(&self, path: &SpotPath, bytes: &Range<usize>) -> impl Iterator<Item = &Observed> {
        let within = (bytes.start, 0)..(bytes.end.max(bytes.start), 0);
        let errors = self.errors.get(path).into_iter().flat_map(move |errors| errors.range(within.clone()));
        errors.map(|&(_, position)| &self.faults[position])
    }

    /// Whether the attempt would have shown a fault at this place, if there were one. `is_absence` says that the fault is
    /// found before the rest of its statement is looked at.
    pub fn has_checked(&self, spot: &Spot, is_absence: bool) -> bool {
        let Some(gap) = self.gap_at(spot) else { return !self.is_void };
        // With no error anywhere, only an unknown value can have stopped the check, and no features change that.
        if !self.has_errors() {
            return true;
        }
        let mut own = self.errors_in(&spot.path, gap).peekable();
        let comes_later = |error: &Observed| {
            error.code.rule != &rules::SYNTAX
                && (!error.is_absence() || error.whereabouts.spot.bytes.start > spot.bytes.start)
        };
        is_absence && own.peek().is_some() && own.all(comes_later)
    }
}
