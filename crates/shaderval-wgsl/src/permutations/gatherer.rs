//! What a sweep needs of whatever makes a root's shaders: the linker, or a preprocessor that pastes files.

use std::collections::BTreeSet;
use std::sync::Arc;

use shaderval_engine::{Import, ImportedFile, Key, Settable};
use shaderval_options::WgslOptions;
use shaderval_wgsl_syntax::Origins;

use crate::link::definitions::{Definitions, SymbolSet};
use crate::shader::Shader;

/// Makes the shader that a root is under one permutation, by linking or by pasting.
pub trait Gatherer {
    /// The features and constants that decide a link, and its outcome if that is known without making the shader.
    fn survey(&mut self, definitions: &Definitions, options: &WgslOptions) -> (SymbolSet, Option<Outcome>);

    fn link(&mut self, definitions: &Definitions, options: &WgslOptions, wanted: Wanted<'_>) -> Link;

    fn root_text(&self) -> ImportedFile;

    /// Whether the files in the root are reported on, and not the root itself.
    fn holds_pieces(&self) -> bool {
        false
    }

    /// The other files that the links have reached since the last call. It may give earlier ones again.
    fn new_files(&mut self) -> Vec<(Arc<str>, ImportedFile)>;

    /// The features that the root's entry points may reach in files that it imports.
    fn features_behind_entry_points(&self) -> SymbolSet {
        SymbolSet::default()
    }

    /// It is called after the last link.
    fn finish(&mut self) -> Gathered;
}

/// What is known of a link before anything is worded.
#[derive(Clone, Copy)]
pub struct Outcome {
    /// The number of the root's function bodies.
    pub functions: u32,
    /// Links that have the same key have the same faults. `None` if it has no fault.
    pub faults: Option<Key>,
}

/// What a link's shader must have. It may have more.
#[derive(Clone, Copy)]
pub enum Wanted<'a> {
    /// All that the faults need for their words.
    Faults,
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
    /// Links that have the same key here have the same interface. It is given only if that was wanted.
    pub interface: Option<Key>,
    /// `None` if it has no fault, or if its interface is known.
    pub shader: Option<Shader>,
    /// How a preprocessor made the root's text.
    pub origins: Option<Arc<Origins>>,
}

/// What all the links of a root have reached.
pub struct Gathered {
    /// The linker leaves this empty, and lists its imports in a later query.
    pub imports: Vec<Import>,
    pub settable: BTreeSet<(Settable, String)>,
    /// The root is a whole shader in one file, with no condition.
    pub is_one_fixed_shader: bool,
}
