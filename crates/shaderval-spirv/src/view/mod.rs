//! One function as its rules see it, and the hash of that.
//!
//! A [`View`] offers the function's instructions as [`Node`]s, and nothing of the module around them. Its hash
//! covers those instructions, and the [digest](digests) of each id that they mention, which in turn covers all that
//! a node leads to. Debug instructions are not in the view; every file's are checked apart.

mod digests;
mod renumber;

use std::cell::OnceCell;
use std::hash::{Hash, Hasher};
use std::ops::Range;

pub use digests::Digests;
use digests::{Digest, GLOBAL, LATE, PARTIAL, VARIABLE};
use renumber::Renumbered;
use rustc_hash::FxHashMap;
use shaderval_engine::Key;
use shaderval_spirv_syntax::Index;

use crate::finding::{Finding, Ref, for_each_ref};
use crate::function::values::Values;
use crate::module::{Body, InFile, Module, Node};

/// What the views of one module's functions are made from.
pub struct Views {
    pub digests: Digests,
    /// The outlines are in the order of `module.layout.functions`.
    functions: Vec<Outline>,
    variables: Vec<Index>,
}

/// What one pass over a function's words gives.
struct Outline {
    /// `None` if the function names something that has no hash.
    hash: Option<Key>,
    /// Its part of [`Views::variables`].
    variables: Range<usize>,
}

/// All that the check of one function may read.
pub struct View<'a> {
    module: &'a Module,
    body: &'a Body,
    /// Whether each declaration has an error. A view that names a broken one has no hash.
    is_broken: &'a [bool],
    digests: &'a Digests,
    hash: Option<Key>,
}

/// An instruction of a view's function. Only the order of two says anything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position(Index);

impl Position {
    pub const NONE: Self = Self(Index::UNDEFINED);

    #[inline]
    pub fn precedes(self, node: Node<'_>) -> bool {
        self.0 < node.index()
    }

    #[inline]
    pub fn follows(self, node: Node<'_>) -> bool {
        self.0 > node.index()
    }

    /// Where a later instruction's entry is, in a table that begins with this one's.
    #[inline]
    pub fn slot_of(self, node: Node<'_>) -> usize {
        node.index().get().wrapping_sub(self.0.get())
    }
}

impl From<Position> for Ref {
    fn from(position: Position) -> Self {
        position.0.into()
    }
}

impl Views {
    /// `digests` must know of all that `is_broken`.
    pub fn new(module: &Module, is_broken: &[bool], digests: Digests) -> Self {
        let bodies = &module.layout.functions;
        let mut renumbered = Renumbered::new(module);
        let mut variables = Vec::with_capacity(2 * bodies.len());
        let outline = |body| {
            let first_variable = variables.len();
            let view = View { module, body, is_broken, digests: &digests, hash: None };
            let hash = view.hash_whole(&mut renumbered, &mut variables);
            Outline { hash, variables: first_variable..variables.len() }
        };
        let functions = bodies.iter().map(outline).collect();
        Self { digests, functions, variables }
    }

    /// `module` and `is_broken` are those that it was made from.
    pub fn get<'a>(&'a self, module: &'a Module, is_broken: &'a [bool], function: usize) -> View<'a> {
        let body = &module.layout.functions[function];
        View { module, body, is_broken, digests: &self.digests, hash: self.functions[function].hash }
    }

    /// The sound global variables that a function names.
    pub fn variables_of(&self, function: usize) -> &[Index] {
        &self.variables[self.functions[function].variables.clone()]
    }
}

impl Hash for View<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.hash.hash(state);
    }
}

impl<'a> View<'a> {
    /// Appends the global variables that the function names to `variables`, as it comes across them anyway.
    fn hash_whole(&self, renumbered: &mut Renumbered, variables: &mut Vec<Index>) -> Option<Key> {
        renumbered.fill(self.module, self.body, self.digests);
        let Renumbered { words, mentioned, .. } = renumbered;
        let mut all = Digest::default();
        let mut are_visible = true;
        let end = words.len();
        words.resize(end + Digest::WORDS * mentioned.len(), 0);
        for (&id, room) in mentioned.iter().zip(words[end..].as_chunks_mut().0) {
            let digest = self.digests.by_id.get(id);
            *room = digest.words();
            all.0 |= digest.0;
            if digest.has(VARIABLE) {
                variables.push(self.module.binary.definition(id));
            } else if !digest.has(GLOBAL) {
                let local = self.module.defined(id);
                are_visible &= self.contains(local) && !local.is_debug();
            }
        }
        let late = if all.has(LATE) { self.digests.late } else { Digest::default() };
        words.extend_from_slice([late.words(), Digest(self.digests.facts.0).words()].as_flattened());
        words.push(mentioned.len() as u32);
        let is_whole = are_visible && !all.has(PARTIAL) && !late.has(PARTIAL);
        is_whole.then(|| Key::of_bytes(bytemuck::cast_slice(words)))
    }

    /// Whether the hash covers all that the view leads to. If so, nothing that the function names is broken.
    pub fn is_whole(&self) -> bool {
        self.hash.is_some()
    }

    /// Makes the module's table of values. A function reads only the entries of what it names.
    pub fn prepare(&self, values: &mut Values) {
        values.prepare(self.module.binary.definitions.len(), self.module.declarations());
    }

    /// Its OpFunction.
    #[inline]
    pub fn function(&self) -> Node<'a> {
        self.module.node(self.body.start)
    }

    /// Its OpFunctionEnd.
    pub fn end(&self) -> Node<'a> {
        self.module.node(self.body.end)
    }

    /// The instructions from the OpFunction on, without the OpFunctionEnd.
    #[inline]
    pub fn instructions(&self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        self.module.nodes(self.body.start..self.body.end).filter(|inst| !inst.is_debug())
    }

    /// The size of a table that has a slot for each instruction.
    pub fn slots(&self) -> usize {
        self.body.end.get() - self.body.start.get() + 1
    }

    #[inline]
    pub fn contains(&self, node: Node<'_>) -> bool {
        self.body.contains(node.index())
    }

    /// Whether it stands before the functions, or is undefined.
    #[inline]
    pub fn is_global(&self, node: Node<'_>) -> bool {
        node.index().get() < self.is_broken.len()
    }

    /// Whether it is undefined, or a declaration with an error.
    #[inline]
    pub fn is_broken_global(&self, node: Node<'_>) -> bool {
        !node.exists() || self.is_broken.get(node.index().get()) == Some(&true)
    }

    /// The node must be in the function.
    #[inline]
    pub fn position(&self, node: Node<'_>) -> Position {
        debug_assert!(self.contains(node));
        Position(node.index())
    }

    #[inline]
    pub fn at(&self, position: Position) -> Node<'a> {
        self.module.node(position.0)
    }

    /// The number of an instruction among those of the view, which is the same in every file.
    pub fn ordinal(&self, position: Position) -> u32 {
        self.module.local_position(self.body, position.0)
    }

    fn mentioned(&self) -> Vec<Index> {
        let mut renumbered = Renumbered::new(self.module);
        renumbered.fill(self.module, self.body, self.digests);
        renumbered.mentioned.iter().map(|&id| self.module.binary.definition(id)).collect()
    }

    /// Renames the instructions in findings, so that they can be found in any file that has this view.
    pub fn make_portable(&self, findings: &mut [Finding]) {
        if findings.is_empty() || !self.is_whole() {
            return;
        }
        let mentioned: FxHashMap<_, _> = self.mentioned().into_iter().zip(0..).collect();
        let make_portable = |place: &mut Ref| {
            let Ref::InFile(index @ 1..) = *place else { return };
            let node = self.module.node(Index(index));
            *place = match mentioned.get(&node.index()) {
                _ if self.contains(node) => Ref::Local(self.ordinal(self.position(node))),
                Some(&position) => Ref::Mentioned(position),
                None => Ref::Keyed(Key(node.id().map_or(0, |id| self.digests.by_id.get(id).0))),
            };
        };
        findings.iter_mut().for_each(|finding| for_each_ref(finding, make_portable));
    }

    /// Undoes [`Self::make_portable`]. `declarations` is a table that the module's views share.
    pub fn place_in_file(&self, findings: &mut [Finding], declarations: &OnceCell<FxHashMap<Key, Index>>) {
        let mentioned = self.mentioned();
        let place_in_file = |place: &mut Ref| {
            let index = match *place {
                Ref::Local(position) => self.module.at_local_position(self.body, position),
                Ref::Mentioned(position) => mentioned[position as usize],
                Ref::Keyed(key) => {
                    let declarations = declarations.get_or_init(|| self.digests.declarations(self.module));
                    declarations.get(&key).copied().unwrap_or_default()
                }
                Ref::Here | Ref::InFile(_) => return,
            };
            *place = index.into();
        };
        findings.iter_mut().for_each(|finding| for_each_ref(finding, place_in_file));
    }
}
