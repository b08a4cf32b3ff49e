//! Keys: hashes of everything that a function's check can read, whatever numbers its ids have.
//!
//! A function's key covers its words, with each id replaced by the order of its first mention, and then
//! the key of each id mentioned. A declaration's key covers its words, its operands' keys and its
//! decorations. Debug instructions are left out, and checked for every file.

use std::collections::hash_map::Entry;
use std::ops::Range;

use rustc_hash::FxHashMap;
use shaderval_engine::Key;
use shaderval_spirv_syntax::{Index, Op};

use crate::finding::{Finding, Ref, for_each_ref};
use crate::module::{Body, Module, Node};

/// Set in the key of what any function may name. A local's key is that of its decorations, or 0.
const SHARED: u128 = 1;
const VARIABLE: u128 = 2;
/// A pointer that is named before its declaration, or a declaration that depends on one.
const FORWARD: u128 = 4;
const FLAGS: u128 = SHARED | VARIABLE | FORWARD;

pub struct Keys {
    /// By id, with one more at the end for the ids past the table.
    by_id: Vec<u128>,
    facts: u128,
}

/// Buffers that one module's functions pass on to each other.
#[derive(Default)]
pub struct Scratch {
    stream: Vec<u32>,
    /// By id: its number in the count of first mentions, which runs on from function to function.
    numbers: Vec<u32>,
    next_number: u32,
    /// The distinct ids of the last function, in the order of their first mention.
    mentioned: Vec<u32>,
}

fn push_key(stream: &mut Vec<u32>, key: u128) {
    stream.extend_from_slice(&bytemuck::cast::<u128, [u32; 4]>(key));
}

fn hash(stream: &[u32]) -> u128 {
    Key::of_bytes(bytemuck::cast_slice(stream)).0 & !FLAGS
}

impl Keys {
    /// What `is_broken` gets no key, so a function that names it is never shared.
    pub fn new(module: &Module, is_broken: &[bool]) -> Self {
        let mut keys =
            Self { by_id: vec![0; module.binary.definitions.len() + 1], facts: Key::of(&module.facts).0 };
        let mut stream = Vec::new();
        let forward_pointers = || module.declarations().filter(|node| node.op() == Op::TypeForwardPointer);
        let has_cycles =
            module.binary.requirements.iter().any(|used| used.entry.name == "OpTypeForwardPointer");

        // Pointer cycles are hashed as one group: the first round finds the group's hash, which stands
        // for each forward pointer in the second.
        let mut group = 0;
        for _ in 0..if has_cycles { 2 } else { 1 } {
            let forward_ids =
                || has_cycles.then(forward_pointers).into_iter().flatten().map(|node| node.word(0));
            for (n, id) in forward_ids().enumerate() {
                *keys.slot(id) = Key::of(&(group, n)).0 & !FLAGS | SHARED | FORWARD;
            }
            keys.key_declarations(module, is_broken, &mut stream);
            let members: Vec<_> = forward_ids().map(|id| keys.get(id)).collect();
            if members.contains(&0) {
                keys.by_id.iter_mut().filter(|key| **key & FORWARD != 0).for_each(|key| *key = 0);
                break;
            }
            group = Key::of(&members).0;
        }

        let mut last = Index::UNDEFINED;
        for local in module.all_decorations().map(|decorated| decorated.target()) {
            if local.index() >= module.layout.code_start
                && std::mem::replace(&mut last, local.index()) != local.index()
            {
                stream.clear();
                keys.push_decorations(module, local, &mut stream);
                *keys.slot(local.result_ids().0.unwrap_or(0)) = hash(&stream);
            }
        }
        for function in module.layout.functions.iter().map(|body| module.node(body.start)) {
            *keys.slot(function.result_ids().0.unwrap_or(0)) = keys.key_of(module, function, &mut stream);
        }
        keys
    }

    #[inline]
    fn get(&self, id: u32) -> u128 {
        self.by_id.get(id as usize).copied().unwrap_or(0)
    }

    fn slot(&mut self, id: u32) -> &mut u128 {
        let last = self.by_id.len() - 1;
        &mut self.by_id[last.min(id as usize)]
    }

    fn key_declarations(&mut self, module: &Module, is_broken: &[bool], stream: &mut Vec<u32>) {
        let mut repeats = FxHashMap::<u128, u32>::with_capacity_and_hasher(256, Default::default());
        for node in module.each(&module.layout.preamble).chain(module.declarations()) {
            let (Some(id), _) = node.result_ids() else { continue };
            let mut key = if is_broken[node.index().get()] || node.is_debug() {
                0
            } else {
                self.key_of(module, node, stream)
            };
            // Equal declarations are different types, so they are numbered. Variables need no numbers, as
            // the order of mention tells them apart; that keeps keys steady when a permutation adds one.
            if key != 0 && node.is_variable() {
                key |= VARIABLE;
            } else if key != 0 {
                match repeats.entry(key) {
                    Entry::Vacant(first) => drop(first.insert(0)),
                    Entry::Occupied(mut earlier) => {
                        *earlier.get_mut() += 1;
                        key = Key::of(&(key, *earlier.get())).0 & !FLAGS | key & FLAGS;
                    }
                }
            }
            *self.slot(id) = key;
        }
        *self.slot(u32::MAX) = 0;
    }

    /// 0 if an operand has no key.
    #[inline]
    fn key_of(&self, module: &Module, node: Node<'_>, stream: &mut Vec<u32>) -> u128 {
        let binary = &*module.binary;
        let instruction = &binary.instructions[node.index().get()];
        stream.clear();
        stream.push(binary.words[instruction.offset as usize]);
        let (mut all, mut any) = (SHARED, 0);
        let mut push_id = |stream: &mut Vec<u32>, id| {
            let key = self.get(id);
            (all, any) = (all & key, any | key);
            push_key(stream, key);
            if key & VARIABLE != 0 {
                stream.push(id);
            }
        };
        if let (_, Some(ty)) = node.result_ids() {
            push_id(stream, ty);
        }
        for (&word, &is_id) in
            binary.words[instruction.arguments()].iter().zip(&binary.is_id[instruction.arguments()])
        {
            if is_id { push_id(stream, word) } else { stream.push(word) }
        }
        self.push_decorations(module, node, stream);
        if all == 0 { 0 } else { hash(stream) | SHARED | any & FORWARD }
    }

    #[inline]
    fn push_decorations(&self, module: &Module, node: Node<'_>, stream: &mut Vec<u32>) {
        for decorated in node.decorations_with_members() {
            let words = decorated.parameter_words();
            stream.extend([
                decorated.member().map_or(0, |member| member as u32 + 1),
                decorated.kind().0,
                words.len() as u32,
            ]);
            for at in words {
                let word = module.binary.words[at];
                if module.binary.is_id[at] { push_key(stream, self.get(word)) } else { stream.push(word) }
            }
        }
    }

    /// A function's key, unless it names what is undefined, broken, or another function's local. Appends
    /// the global variables that it names to `variables`.
    pub fn of_function(
        &self,
        module: &Module,
        body: &Body,
        scratch: &mut Scratch,
        variables: &mut Vec<Index>,
    ) -> Option<Key> {
        self.renumber(module, body, scratch);
        let Scratch { stream, mentioned, .. } = scratch;
        let first_key = stream.len();
        stream.resize(first_key + 4 * mentioned.len(), 0);
        let mut is_shareable = true;
        for (&id, slot) in mentioned.iter().zip(stream[first_key..].as_chunks_mut().0) {
            let (key, definition) = (self.by_id[id as usize], module.binary.definition(id));
            *slot = bytemuck::cast::<u128, [u32; 4]>(key);
            is_shareable &= (key & SHARED != 0) | body.contains(definition);
            if key & VARIABLE != 0 {
                variables.push(definition);
            }
        }
        stream.push(first_key as u32);
        push_key(stream, self.facts);
        // The result of a debug instruction is in the body, but not in the key.
        let is_debug = |&id: &u32| module.defined(id).is_debug();
        (is_shareable && (module.debug_of(body).is_empty() || !mentioned.iter().any(is_debug)))
            .then(|| Key(hash(stream)))
    }

    /// Copies a function's words to the stream, with its ids numbered by first mention.
    fn renumber(&self, module: &Module, body: &Body, scratch: &mut Scratch) {
        let binary = &*module.binary;
        let offset = |index: Index| binary.instructions[index.get()].words();
        let words = offset(body.start).start..offset(body.end).end;
        scratch.numbers.resize(self.by_id.len(), 0);
        scratch.stream.clear();
        scratch.mentioned.resize(words.len().min(self.by_id.len()) + 1, 0);
        let first_number = scratch.next_number + 1;
        let mut count = 0;
        let mut from = words.start;
        for skipped in
            module.debug_of(body).iter().map(|&index| offset(index)).chain(Some(words.end..words.end))
        {
            count = scratch.append(&binary.words, &binary.is_id, from..skipped.start, first_number, count);
            from = skipped.end;
        }
        scratch.mentioned.truncate(count as usize);
        scratch.next_number += count;
    }

    fn mentioned(&self, module: &Module, body: &Body) -> Vec<Index> {
        let mut scratch = Scratch::default();
        self.renumber(module, body, &mut scratch);
        scratch.mentioned.iter().map(|&id| module.binary.definition(id)).collect()
    }
}

impl Scratch {
    /// Has no branch that depends on the words: it runs on every word of every function.
    #[inline]
    fn append(
        &mut self,
        words: &[u32],
        is_id: &[bool],
        range: Range<usize>,
        first_number: u32,
        mut count: u32,
    ) -> u32 {
        let start = self.stream.len();
        self.stream.extend_from_slice(&words[range.clone()]);
        let (numbers, mentioned) = (&mut self.numbers[..], &mut self.mentioned[..]);
        let last = numbers.len() - 1;
        for (words, is_id) in self.stream[start..].chunks_mut(64).zip(is_id[range].chunks(64)) {
            let mut ids = bits_of(is_id);
            while ids != 0 {
                let word = &mut words[ids.trailing_zeros() as usize];
                ids &= ids - 1;
                let id = last.min(*word as usize);
                let is_new = numbers[id] < first_number;
                let number = std::hint::select_unpredictable(is_new, first_number + count, numbers[id]);
                (numbers[id], mentioned[count as usize]) = (number, id as u32);
                count += u32::from(is_new);
                *word = number - first_number;
            }
        }
        count
    }
}

/// Up to 64 flags as the bits of a number.
#[inline]
fn bits_of(flags: &[bool]) -> u64 {
    let (eights, rest) = bytemuck::cast_slice::<bool, u8>(flags).as_chunks();
    let tail = rest.iter().rev().fold(0, |bits, &flag| bits << 1 | u64::from(flag));
    // The multiplication gathers the low bit of each byte in the top byte.
    let gathered = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    eights.iter().rev().fold(tail, |bits, eight| bits << 8 | gathered(eight))
}

/// Translates findings between one file's instructions and names that hold in every file.
impl Keys {
    pub fn make_portable(&self, module: &Module, body: &Body, findings: &mut [Finding]) {
        if findings.is_empty() {
            return;
        }
        let mentioned: FxHashMap<_, _> = self.mentioned(module, body).into_iter().zip(0..).collect();
        let make_portable = |place: &mut Ref| {
            let Ref::InFile(index @ 1..) = *place else { return };
            let index = Index(index);
            *place = match mentioned.get(&index) {
                _ if body.contains(index) => Ref::Local(module.local_position(body, index)),
                Some(&position) => Ref::Mentioned(position),
                None => Ref::Keyed(Key(module.node(index).result_ids().0.map_or(0, |id| self.get(id)))),
            };
        };
        findings.iter_mut().for_each(|finding| for_each_ref(finding, make_portable));
    }

    pub fn place_in_file(
        &self,
        module: &Module,
        body: &Body,
        findings: &mut [Finding],
        by_key: &FxHashMap<u128, Index>,
    ) {
        let mentioned = self.mentioned(module, body);
        let place_in_file = |place: &mut Ref| {
            *place = match *place {
                Ref::Local(position) => module.at_local_position(body, position).into(),
                Ref::Mentioned(position) => mentioned[position as usize].into(),
                Ref::Keyed(Key(key)) => by_key.get(&key).copied().unwrap_or_default().into(),
                other => other,
            };
        };
        findings.iter_mut().for_each(|finding| for_each_ref(finding, place_in_file));
    }

    pub fn by_key(&self, module: &Module) -> FxHashMap<u128, Index> {
        let pairs = self.by_id.iter().copied().zip(module.binary.definitions.iter().copied());
        pairs.filter(|(key, _)| key & SHARED != 0).collect()
    }
}
