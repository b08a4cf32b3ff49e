//! A module, with what its metadata says.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use shaderval_dxil_syntax::{Module, ValueId, ValueKind};
use shaderval_engine::Hashed;

use super::entry::Entry;
use super::flags::Flags;
use super::resource::Resources;
use crate::tables::ShaderKind;
use crate::types::{Ty, Types, space};

/// The minor version of the newest shader model 6 that is no preview.
pub const NEWEST_MINOR: u32 = 9;
/// How many casts and offsets are followed from a pointer to its variable.
pub const MOST_POINTER_STEPS: usize = 16;

/// What a module is compiled for.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Target {
    pub kind: ShaderKind,
    /// The minor version of shader model 6.
    pub minor: u32,
    /// The minor version of the validator that it was compiled for. Flags and parts changed with it.
    pub validator: u32,
    /// Its 16-bit types are that wide, and no mere minimum precision.
    pub has_native_16_bits: bool,
    /// Sampler feedback sets flags. It does from validator 1.10, and a later DXC sets them for 1.8 and 1.9 too.
    pub counts_feedback: bool,
    /// It is in the form that Clang has before lowering, with intrinsics in place of metadata.
    pub is_unlowered: bool,
}

impl Target {
    /// It is for a validator after release 1.9. Those check some things that 1.9 does not, and allow others.
    pub fn is_after_1_9(self) -> bool {
        self.validator > 9
    }

    pub fn is_library(self) -> bool {
        self.kind == ShaderKind::Library
    }
}

/// What a function is to an entry point.
#[derive(Clone, Copy, Debug)]
pub struct Role {
    /// A position in [`Shader::entries`].
    pub entry: usize,
    /// It is not the entry point itself, but computes that hull shader's patch constants.
    pub is_patch_function: bool,
}

pub struct Shader {
    pub module: Arc<Module>,
    pub types: Types,
    pub target: Target,
    /// As the module declares them.
    pub flags: Flags,
    /// False if its first entry record has no property for flags.
    pub declares_flags: bool,
    pub resources: Hashed<Resources>,
    /// For each resource, the value that stands for it: a pointer to its type.
    pub symbols: Vec<Option<ValueId>>,
    /// A map from a global's position to that of its resource.
    pub resource_of_global: FxHashMap<usize, usize>,
    pub entries: Vec<Entry>,
    /// The role of each function, by its position.
    pub roles: FxHashMap<usize, Role>,
}

impl Shader {
    pub fn type_of(&self, value: ValueId) -> &Ty {
        &self.types[self.module.values[value].ty]
    }

    /// The entry point that this function is.
    pub fn entry_of(&self, function: usize) -> Option<&Entry> {
        self.roles.get(&function).filter(|role| !role.is_patch_function).map(|role| &self.entries[role.entry])
    }

    /// The size of all group-shared variables.
    pub fn group_shared_bytes(&self) -> u64 {
        let shared = self.module.globals.iter().filter(|global| global.space == space::GROUP_SHARED);
        shared.map(|global| self.types[global.ty].size).sum()
    }

    /// The one entry point of a shader that is no library.
    pub fn only_entry(&self) -> Option<&Entry> {
        self.entries.first().filter(|_| !self.target.is_library())
    }
}

/// The position of the global that a pointer is into.
pub fn global_of(module: &Module, pointer: ValueId) -> Option<usize> {
    let steps = std::iter::successors(Some(pointer), |&value| module.definition(value)?.1.first().copied());
    match module.values[steps.take(MOST_POINTER_STEPS).last()?].kind {
        ValueKind::Global(position) => Some(position),
        _ => None,
    }
}
