//! The result of checking one file.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use shaderval_diagnostics::{Coverage, Diagnostic, Extent, FileStatus, Holding, Tally};
use shaderval_divergence::Varyings;
use shaderval_key::Key;
use shaderval_pipeline::Description;

use crate::import_lists::{Import, SharedImports};

/// All that is known of one file. Unless the file is linked, it does not depend on its path.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    pub diagnostics: Vec<Diagnostic>,
    /// The number of function bodies.
    pub functions: u32,
    /// The [`SharedKey`](crate::SharedKey)s of the results that it used. A long-lived database must renew them.
    #[serde(skip)]
    pub keys: Arc<[Key]>,
    /// The names and ids that flags can set in this file.
    pub settable: Vec<(Settable, String)>,
    /// All that the file's imports looked for, apart from `shared_imports`. A path may come twice.
    pub imports: Vec<Import>,
    pub shared_imports: Option<SharedImports>,
    /// For a root that has permutations.
    pub coverage: Option<Coverage>,
    pub tally: Tally,
    /// It could not be read as a shader, so no rule has run. Its diagnostics say why.
    pub is_refused: bool,
    /// A part of it does not parse, or cannot be imported. So it is not fully checked even if that error is allowed.
    pub is_partly_read: bool,
    /// For a file that holds shaders, and is not one itself.
    pub holding: Option<Holding>,
    /// The digest that signs a DXIL container, if the options ask for it.
    pub digest: Option<[u8; 16]>,
    /// Each form that the shader takes, if the options ask for them.
    pub descriptions: Arc<[Description]>,
}

impl Report {
    /// Gives each entry point of each description what it leaves to other stages.
    pub fn set_varyings(&mut self, varyings: &[Varyings]) {
        if !varyings.is_empty() {
            for description in Arc::make_mut(&mut self.descriptions) {
                description
                    .entries
                    .iter_mut()
                    .zip(varyings)
                    .for_each(|(entry, own)| entry.varyings = own.clone());
            }
        }
    }

    pub fn all_imports(&self) -> impl Iterator<Item = &Import> {
        let mut seen = FxHashSet::default();
        let shared = self.shared_imports.iter().flat_map(move |shared| shared.unseen(&mut seen));
        self.imports.iter().chain(shared)
    }

    /// Ask before severities are applied, as they may silence the diagnostic that tells.
    pub fn extent(&self) -> Extent {
        let refusals = self.diagnostics.iter().filter(|diagnostic| diagnostic.gives_up());
        let mut reasons: Vec<_> = refusals.map(|diagnostic| diagnostic.message.clone()).collect();
        let lacking = match &self.holding {
            Some(holding) if holding.skipped.is_empty() => {
                (self.is_refused || self.is_partly_read || self.tally.unchecked_lines > 0)
                    .then_some(FileStatus::Partial)
            }
            Some(holding) => {
                reasons.extend(holding.skipped.iter().filter_map(|gap| gap.reason()).map(String::from));
                Some(if holding.checked == 0 { FileStatus::Skipped } else { FileStatus::Partial })
            }
            None if !reasons.is_empty() || self.is_refused => Some(FileStatus::Skipped),
            None if self.tally.unchecked_lines > 0 => {
                reasons.push("some lines depend on what was not given; `--warn unchecked` shows them".into());
                Some(FileStatus::Partial)
            }
            None if self.coverage.is_some_and(|coverage| !coverage.is_complete) => {
                reasons.push("there are more permutations than the limit".into());
                Some(FileStatus::Partial)
            }
            None => self.is_partly_read.then_some(FileStatus::Partial),
        };
        reasons.sort_unstable();
        reasons.dedup();
        Extent { lacking, reasons, tally: self.tally }
    }
}

/// A kind of thing in a shader to which a flag can give a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Settable {
    Override,
    Feature,
    Constant,
    SpecId,
}

impl Settable {
    /// Each with its flag, and what it is called.
    pub const ALL: [(Self, &str, &str); 4] = [
        (Self::SpecId, "spec-constant", "a specialisation constant with the id"),
        (Self::Override, "override", "an override"),
        (Self::Feature, "feature", "a feature"),
        (Self::Constant, "constant", "a constant"),
    ];
}

impl From<Diagnostic> for Report {
    fn from(diagnostic: Diagnostic) -> Self {
        vec![diagnostic].into()
    }
}

impl From<Vec<Diagnostic>> for Report {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        Self { diagnostics, is_refused: true, ..Self::default() }
    }
}
