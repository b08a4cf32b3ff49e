//! A hash for each declaration, of all that can be reached from it.
//!
//! One pass hashes what [`Node::walk`] visits, with each id replaced by the hash of what it names. So two
//! nodes with one hash answer every question alike, whatever file they are in. Two things need more:
//!
//! - **What is named before it is hashed**: a forward pointer, or a decoration's operand. Its number in a list
//!   stands for it, and [`Digests::late`] is the hash of that list once all are known. That covers cycles too.
//! - **Identity.** Rules ask whether two ids are the same, so equal declarations get different hashes.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use shaderval_engine::Key;
use shaderval_spirv_syntax::Index;

use crate::module::{InFile, Module, Node, Piece};

/// A hash whose lowest bits are flags. That of a local with no decorations is 0.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Digest(pub u128);

/// Any function may name it.
pub const GLOBAL: u128 = 1;
/// A global variable with no error.
pub const VARIABLE: u128 = 1 << 1;
/// A variable or a function, whose hash may be that of another. A function tells those apart by the order in
/// which it mentions them, and so keeps its hash when a permutation adds one.
const ANONYMOUS: u128 = 1 << 2;
/// It leads to something that was named before it was hashed.
pub const LATE: u128 = 1 << 3;
/// It leads to something that has no hash, such as a declaration with an error.
pub const PARTIAL: u128 = 1 << 4;
const FLAGS: u128 = (1 << 5) - 1;

impl Digest {
    #[inline]
    fn new(key: Key, flags: u128) -> Self {
        Self(key.0 & !FLAGS | flags)
    }

    #[inline]
    pub fn has(self, flag: u128) -> bool {
        self.0 & flag != 0
    }

    #[inline]
    pub fn words(self) -> [u32; 4] {
        bytemuck::cast(self.0)
    }

    /// Another hash with the same flags.
    fn numbered(self, number: u32) -> Self {
        Self::new(Key::of(&(self, number)), self.0 & FLAGS)
    }
}

pub struct Digests {
    /// By id, with one more at the end for the ids past the table.
    pub by_id: Vec<Digest>,
    /// Of all that was named before it was hashed.
    pub late: Digest,
}

struct Hasher {
    by_id: Vec<Digest>,
    stream: Vec<u32>,
    /// The ids that were named before they were hashed, each with its number.
    late: FxHashMap<u32, usize>,
    /// How often each hash was seen again.
    repeats: FxHashMap<Digest, u32>,
}

impl Digests {
    /// `is_broken` is by instruction.
    pub fn new(module: &Module, is_broken: &[bool]) -> Self {
        let mut hasher = Hasher {
            by_id: vec![Digest::default(); module.binary.definitions.len() + 1],
            stream: Vec::with_capacity(64),
            late: FxHashMap::default(),
            repeats: FxHashMap::with_capacity_and_hasher(
                is_broken.len() - module.layout.first_declaration.get(),
                Default::default(),
            ),
        };
        for node in module.each(&module.layout.preamble).chain(module.declarations()) {
            let Some(id) = node.id() else { continue };
            let has_hash = !is_broken[node.index().get()] && !node.is_debug();
            hasher.by_id[id as usize] =
                if has_hash { hasher.declaration(node) } else { Digest(GLOBAL | PARTIAL) };
        }
        hasher.decorated_locals(module);
        for function in module.layout.functions.iter().map(|body| module.node(body.start)) {
            hasher.by_id[function.id().unwrap_or(0) as usize] = hasher
                .digest(GLOBAL | ANONYMOUS, |hasher, flags| function.walk(|piece| hasher.push(piece, flags)));
        }
        let late = hasher.late_digest();
        Self { by_id: hasher.by_id, late }
    }

    /// The declaration that each hash belongs to.
    pub fn declarations(&self, module: &Module) -> FxHashMap<Key, Index> {
        let pairs = self.by_id.iter().zip(&module.binary.definitions);
        pairs
            .filter(|(digest, _)| digest.has(GLOBAL))
            .map(|(digest, &index)| (Key(digest.0), index))
            .collect()
    }
}

impl Hasher {
    #[inline]
    fn declaration(&mut self, node: Node<'_>) -> Digest {
        let digest = self.digest(GLOBAL, |hasher, flags| node.walk(|piece| hasher.push(piece, flags)));
        if node.is_variable() {
            return Digest(digest.0 | VARIABLE | ANONYMOUS);
        }
        match self.repeats.entry(digest) {
            Entry::Vacant(first) => {
                first.insert(0);
                digest
            }
            Entry::Occupied(mut repeats) => {
                *repeats.get_mut() += 1;
                digest.numbered(*repeats.get())
            }
        }
    }

    /// A local's words are hashed with its function, so its own hash is that of its decorations.
    fn decorated_locals(&mut self, module: &Module) {
        let mut last = Index::UNDEFINED;
        for local in module.all_decorations().map(|decorated| decorated.target()) {
            if local.index() >= module.layout.code_start && local.index() != last {
                last = local.index();
                self.by_id[local.id().unwrap_or(0) as usize] =
                    self.digest(0, |hasher, flags| local.walk_decorations(|piece| hasher.push(piece, flags)));
            }
        }
    }

    /// Hashes what `fill` pushes.
    #[inline]
    fn digest(&mut self, flags: u128, fill: impl FnOnce(&mut Self, &mut u128)) -> Digest {
        self.stream.clear();
        let mut named = 0;
        fill(self, &mut named);
        Digest::new(Key::of_bytes(bytemuck::cast_slice(&self.stream)), flags | named & (LATE | PARTIAL))
    }

    #[inline(always)]
    fn push(&mut self, piece: Piece, flags: &mut u128) {
        match piece {
            Piece::Literal(word) => self.stream.push(word),
            Piece::Id(id) => {
                let known =
                    self.by_id.get(id as usize).filter(|digest| digest.0 & (GLOBAL | ANONYMOUS) == GLOBAL);
                let digest =
                    known.copied().or_else(|| self.identified(id)).unwrap_or_else(|| self.stand_in(id));
                *flags |= digest.0;
                self.stream.extend_from_slice(&digest.words());
            }
        }
    }

    /// The hash of a global that a declaration names. No order of mention tells which variable or function
    /// that is, so from now on its hash does.
    #[cold]
    fn identified(&mut self, id: u32) -> Option<Digest> {
        let digest = self.by_id.get_mut(id as usize).filter(|digest| digest.has(GLOBAL))?;
        if digest.has(ANONYMOUS) {
            *digest = Digest(digest.0 & !ANONYMOUS).numbered(id);
        }
        Some(*digest)
    }

    #[cold]
    fn stand_in(&mut self, id: u32) -> Digest {
        let next = self.late.len();
        Digest::new(Key::of(self.late.entry(id).or_insert(next)), LATE)
    }

    /// What still has no hash is undefined, or some function's local.
    fn late_digest(&mut self) -> Digest {
        let mut digests = vec![Digest::default(); self.late.len()];
        for (id, number) in std::mem::take(&mut self.late) {
            digests[number] = self.identified(id).unwrap_or(Digest(PARTIAL));
        }
        let is_partial = digests.iter().any(|digest| digest.has(PARTIAL));
        Digest::new(Key::of(&digests), if is_partial { PARTIAL } else { 0 })
    }
}
