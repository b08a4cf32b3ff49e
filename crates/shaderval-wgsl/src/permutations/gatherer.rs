//! What a sweep needs of whatever makes a root's shaders: the linker, or a preprocessor that pastes files.

use std::collections::BTreeSet;

use shaderval_engine::{Import, Key, Settable, SharedImports};
use shaderval_options::WgslOptions;

use crate::link::definitions::{Definitions, SymbolSet};
use crate::shader::Shader;

pub trait Gatherer {
    fn link(&mut self, definitions: &Definitions, options: &WgslOptions, wanted: Wanted<'_>) -> Link;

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
    /// All that a description of the entry points needs.
    Interface,
    All,
}

/// A root under one permutation.
pub struct Link {
    /// The features and constants that decided it.
    pub asked: SymbolSet,
    /// The number of the root's function bodies.
    pub functions: u32,
    /// Links that have the same key here have the same faults.
    pub faults: Option<Key>,
    /// `None` if it has no fault, or known ones.
    pub shader: Option<Shader>,
}

/// What all the links of a root have reached.
pub struct Gathered {
    pub imports: Vec<Import>,
    pub shared_imports: Option<SharedImports>,
    pub settable: BTreeSet<(Settable, String)>,
    /// None of its declarations was checked.
    pub is_only_parsed: bool,
    /// The root is a whole shader in one file, with no condition.
    pub is_one_fixed_shader: bool,
}
