//! What a sweep needs of whatever makes a root's shaders: the linker, or a preprocessor that pastes files.

use std::collections::BTreeSet;
use std::sync::Arc;

use shaderval_engine::{Import, ImportedFile, Key, Settable, SharedImports};
use shaderval_options::WgslOptions;
use shaderval_wgsl_syntax::Origins;

use crate::link::definitions::{Definitions, SymbolSet};
use crate::shader::Shader;
use crate::whereabouts::SpotPath;

/// Makes the shader that a root is under one permutation, by linking or by pasting.
pub trait Gatherer {
    fn link(&mut self, definitions: &Definitions, options: &WgslOptions, wanted: Wanted<'_>) -> Link;

    /// The root's text, and the file that is reported on. That is another one if the root only holds it.
    fn texts(&self) -> (ImportedFile, SpotPath);

    /// The other files that the links have reached since the last call. It may give earlier ones again.
    fn new_files(&mut self) -> Vec<(Arc<str>, ImportedFile)>;

    /// The features that the root's entry points may reach in files that it imports.
    fn features_behind_entry_points(&self) -> SymbolSet {
        SymbolSet::default()
    }

    /// It is called after the last link.
    fn finish(&mut self) -> Gathered;
}

/// What a link's shader must have. It may have more.
#[derive(Clone, Copy)]
pub enum Wanted<'a> {
    /// All that the faults need for their words, unless `is_known` says that an earlier link had the same faults.
    Faults {
        is_known: &'a dyn Fn(Key) -> bool,
    },
    /// All that the faults need, with those of the declarations that no entry point uses.
    EveryDeclaration,
    /// All that a description of the entry points needs, unless `is_known` says that an earlier link had the same.
    Interface {
        is_known: &'a dyn Fn(Key) -> bool,
    },
    All,
}

/// A root under one permutation.
pub struct Link {
    /// The features and constants that decided it.
    pub asked: SymbolSet,
    /// The number of the root's function bodies.
    pub functions: u32,
    /// Links that have the same key here have the same faults, or the same interface if that was wanted.
    pub key: Option<Key>,
    /// `None` if it has no fault, or if its key is known.
    pub shader: Option<Shader>,
    /// How a preprocessor made the root's text.
    pub origins: Option<Arc<Origins>>,
}

/// What all the links of a root have reached.
pub struct Gathered {
    pub imports: Vec<Import>,
    pub shared_imports: Option<SharedImports>,
    pub settable: BTreeSet<(Settable, String)>,
    /// The root is a whole shader in one file, with no condition.
    pub is_one_fixed_shader: bool,
}
