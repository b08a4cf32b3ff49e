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

use crate::module::{Body, InFile, Module, Node, Piece};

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
    pub const WORDS: usize = 4;

    #[inline]
    fn new(key: Key, flags: u128) -> Self {
        Self(key.0 & !FLAGS | flags)
    }

    #[inline]
    pub fn has(self, flag: u128) -> bool {
        self.0 & flag != 0
    }

    #[inline]
    pub fn words(self) -> [u32; Self::WORDS] {
        bytemuck::cast(self.0)
    }

    /// Another hash with the same flags.
    fn numbered(self, number: u32) -> Self {
        Self::new(Key::of(&(self, number)), self.0 & FLAGS)
    }
}

/// The hashes by id. Most ids are locals with no decorations, which take no room here.
pub struct ById {
    /// A position in `digests`, whose first is 0.
    slots: Vec<u32>,
    digests: Vec<Digest>,
}

impl ById {
    #[inline]
    pub fn get(&self, id: u32) -> Digest {
        self.digests[self.slots.get(id as usize).map_or(0, |&slot| slot as usize)]
    }

    #[inline]
    fn set(&mut self, id: u32, digest: Digest) {
        self.slots[id as usize] = self.digests.len() as u32;
        self.digests.push(digest);
    }
}

/// The hash of each declaration, and of all that it leads to.
pub struct Digests {
    pub by_id: ById,
    /// The hash of all that was named before it was hashed.
    pub late: Digest,
    pub facts: Key,
    /// The results in functions that have decorations, in their order.
    decorated_locals: Vec<(Index, u32)>,
}

struct Hasher {
    by_id: ById,
    stream: Vec<u32>,
    /// The ids that were named before they were hashed, each with its number.
    late: FxHashMap<u32, usize>,
    /// How often each hash was seen again.
    repeats: FxHashMap<Digest, u32>,
}

impl Digests {
    /// `is_broken` has an entry for each instruction before the functions.
    pub fn new(module: &Module, is_broken: &[bool]) -> Self {
        let declarations = is_broken.len() - module.layout.first_declaration.get();
        let mut digests = Vec::with_capacity(is_broken.len() + module.layout.functions.len());
        digests.push(Digest::default());
        let mut hasher = Hasher {
            by_id: ById { slots: vec![0; module.binary.definitions.len()], digests },
            stream: Vec::with_capacity(64),
            late: FxHashMap::default(),
            repeats: FxHashMap::with_capacity_and_hasher(declarations, Default::default()),
        };
        for node in module.each(&module.layout.preamble).chain(module.declarations()) {
            let Some(id) = node.id() else { continue };
            let has_hash = !is_broken[node.index().get()] && !node.is_debug();
            let digest = if has_hash { hasher.declaration(node) } else { Digest(GLOBAL | PARTIAL) };
            hasher.by_id.set(id, digest);
        }
        let decorated_locals = hasher.decorated_locals(module);
        for function in module.layout.functions.iter().map(|body| module.node(body.start)) {
            let digest = hasher.whole(function, GLOBAL | ANONYMOUS);
            hasher.by_id.set(function.id().unwrap_or(0), digest);
        }
        let late = hasher.late_digest();
        Self { by_id: hasher.by_id, late, facts: Key::of(&module.facts), decorated_locals }
    }

    /// The ids of a function's results that have decorations.
    pub fn decorated_in(&self, body: &Body) -> impl Iterator<Item = u32> {
        let first = self.decorated_locals.partition_point(|&(at, _)| at < body.start);
        self.decorated_locals[first..].iter().take_while(|(at, _)| body.contains(*at)).map(|&(_, id)| id)
    }

    /// Covers all that a declaration leads to, and the module's facts. It is `None` unless all of that is
    /// declared before its use, and is not broken.
    #[inline]
    pub fn key_of(&self, declaration: Node<'_>) -> Option<Key> {
        let digest = self.by_id.get(declaration.id()?);
        (digest.0 & (GLOBAL | LATE | PARTIAL) == GLOBAL).then_some(Key(digest.0 ^ self.facts.0))
    }

    /// The declaration that each hash belongs to.
    pub fn declarations(&self, module: &Module) -> FxHashMap<Key, Index> {
        let pairs = module.binary.definitions.iter().zip(0..).map(|(&index, id)| (self.by_id.get(id), index));
        pairs.filter(|(digest, _)| digest.has(GLOBAL)).map(|(digest, index)| (Key(digest.0), index)).collect()
    }
}

impl Hasher {
    #[inline]
    fn declaration(&mut self, node: Node<'_>) -> Digest {
        let digest = self.whole(node, GLOBAL);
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
    fn decorated_locals(&mut self, module: &Module) -> Vec<(Index, u32)> {
        let mut locals = Vec::new();
        let mut last = Index::UNDEFINED;
        for local in module.all_decorations().map(|decorated| decorated.target()) {
            if local.index() >= module.layout.code_start && local.index() != last {
                last = local.index();
                let mut named = 0;
                local.walk_decorations(|piece| self.push(piece, &mut named));
                let digest = self.finish(0, named);
                let id = local.id().unwrap_or(0);
                self.by_id.set(id, digest);
                locals.push((last, id));
            }
        }
        locals
    }

    #[inline(always)]
    fn whole(&mut self, node: Node<'_>, flags: u128) -> Digest {
        let mut named = 0;
        node.walk(
            #[inline(always)]
            |piece| self.push(piece, &mut named),
        );
        self.finish(flags, named)
    }

    /// Hashes what was pushed. `named` has the flags of all that it names.
    #[inline]
    fn finish(&mut self, flags: u128, named: u128) -> Digest {
        let key = Key::of_bytes(bytemuck::cast_slice(&self.stream));
        self.stream.clear();
        Digest::new(key, flags | named & (LATE | PARTIAL))
    }

    #[inline(always)]
    fn push(&mut self, piece: Piece, flags: &mut u128) {
        match piece {
            Piece::Literal(word) => self.stream.push(word),
            Piece::Id(id) => {
                let known = self.by_id.get(id);
                let digest = if known.0 & (GLOBAL | ANONYMOUS) == GLOBAL {
                    known
                } else {
                    self.identified_or_late(id)
                };
                *flags |= digest.0 & FLAGS;
                self.stream.extend_from_slice(&digest.words());
            }
        }
    }

    /// The hash of a global that a declaration names. No order of mention tells which variable or function
    /// that is, so from now on its hash does.
    #[cold]
    fn identified(&mut self, id: u32) -> Option<Digest> {
        let digest = Some(self.by_id.get(id)).filter(|digest| digest.has(GLOBAL))?;
        if digest.has(ANONYMOUS) {
            self.by_id.set(id, Digest(digest.0 & !ANONYMOUS).numbered(id));
        }
        Some(self.by_id.get(id))
    }

    #[cold]
    fn identified_or_late(&mut self, id: u32) -> Digest {
        self.identified(id).unwrap_or_else(|| {
            let next = self.late.len();
            Digest::new(Key::of(self.late.entry(id).or_insert(next)), LATE)
        })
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
