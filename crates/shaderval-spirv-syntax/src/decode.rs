//! Words to a [`Binary`], in one pass.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::binary::Outline;
use crate::forms::{Form, Forms, List, SHAPES, WINDOW, Window};
use crate::grammar::generated::names::KINDS;
use crate::operands::{Visitor, Walker};
use crate::{
    Binary, Category, ExtendedSet, Index, Instruction, Kind, Op, Problem, Requirement, Version, bits_of,
    literal_string,
};

pub(crate) const MAGIC: u32 = 0x0723_0203;
pub(crate) const HEADER_WORDS: usize = 5;

/// A damaged file can have a fault in every instruction; the first ones say enough.
const MOST_ERRORS: usize = 20;

/// Why an instruction cannot be decoded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DecodeError {
    /// [`Index::UNDEFINED`] for the file as a whole.
    pub at: Index,
    /// The offset of the instruction's first word.
    pub offset: u32,
    pub op: Op,
    pub problem: Problem,
}

impl From<Problem> for DecodeError {
    fn from(problem: Problem) -> Self {
        Self { at: Index::UNDEFINED, offset: 0, op: Op::Nop, problem }
    }
}

/// A file's words, in whichever byte order its magic number has.
pub fn words_of(bytes: &[u8]) -> Result<Vec<u32>, Problem> {
    let (chunks, rest) = bytes.as_chunks();
    let words = match chunks.first().copied().map(u32::from_le_bytes) {
        Some(MAGIC) => chunks.iter().copied().map(u32::from_le_bytes).collect(),
        Some(magic) if magic == MAGIC.swap_bytes() => {
            chunks.iter().copied().map(u32::from_be_bytes).collect()
        }
        _ => return Err(Problem::NoMagic),
    };
    if rest.is_empty() { Ok(words) } else { Err(Problem::PartialWord) }
}

/// Where each kind's enumerants start in one numbering of them all.
static FIRST_ENUMERANT: [u16; KINDS.len() + 1] = {
    let mut firsts = [0; KINDS.len() + 1];
    let mut n = 0;
    while n < KINDS.len() {
        firsts[n + 1] = firsts[n] + KINDS[n].2.len() as u16;
        n += 1;
    }
    firsts
};

/// What a walk over one instruction's operands writes.
struct Marks {
    is_id: Vec<bool>,
    requirements: Vec<Requirement>,
    seen_enumerants: [bool; FIRST_ENUMERANT[KINDS.len()] as usize],
    at: Index,
    /// The offset of the last word whose value mattered to the walk; `usize::MAX` after a string.
    last_deciding: usize,
}

impl Visitor for Marks {
    #[inline]
    fn operand(&mut self, kind: Kind, words: Range<usize>) {
        match (kind, kind.category()) {
            (Kind::LiteralString, _) => self.last_deciding = usize::MAX,
            (_, Category::ValueEnum | Category::BitEnum) => {
                self.last_deciding = self.last_deciding.max(words.start)
            }
            _ => {}
        }
        if words.len() == 1 {
            self.is_id[words.start] = kind.category() == Category::Id;
        } else {
            self.is_id[words].fill(false);
        }
    }

    #[inline]
    fn enumerant(&mut self, kind: Kind, position: usize) {
        let seen = &mut self.seen_enumerants[usize::from(FIRST_ENUMERANT[kind as usize]) + position];
        if !std::mem::replace(seen, true) {
            self.requirements.push(Requirement {
                entry: &kind.enumerants()[position],
                kind: Some(kind),
                at: self.at,
            });
        }
    }
}

struct Decoder {
    binary: Binary,
    marks: Marks,
    seen_opcodes: [bool; Op::ALL.len()],
    forms: Forms,
    errors: Vec<DecodeError>,
}

/// Checks the header, every instruction's operands, and that each result id is defined once.
pub fn decode(words: Vec<u32>) -> Result<Binary, Vec<DecodeError>> {
    let &[MAGIC, version, _, bound, _, ..] = &words[..] else {
        return Err(vec![
            if words.first() == Some(&MAGIC) { Problem::PartialHeader } else { Problem::NoMagic }.into(),
        ]);
    };
    let [0, 1, minor @ 0..=6, 0] = version.to_be_bytes() else {
        return Err(vec![Problem::UnknownVersion(version).into()]);
    };

    let mut instructions = Vec::with_capacity(words.len() / 4 + 1);
    instructions.push(Instruction::default());
    let marks = Marks {
        is_id: vec![false; words.len() + WINDOW],
        requirements: Vec::with_capacity(128),
        seen_enumerants: [false; _],
        at: Index::UNDEFINED,
        last_deciding: 0,
    };
    let definitions = vec![Index::UNDEFINED; (bound as usize).clamp(1, 2 * words.len())];
    let binary =
        Binary { words, instructions, definitions, version: Version(minor), bound, ..Binary::default() };
    let mut decoder =
        Decoder { binary, marks, seen_opcodes: [false; _], forms: Forms::new(), errors: Vec::new() };
    decoder.instructions();

    let Decoder { mut binary, marks, errors, .. } = decoder;
    binary.is_id = marks.is_id;
    binary.requirements = marks.requirements;
    if !binary.large_definitions.is_empty() {
        renumber_large_ids(&mut binary);
    }
    if errors.is_empty() { Ok(binary) } else { Err(errors) }
}

/// Records the definition of an id. Changes nothing, and returns `None`, if it is 0, past the table, or already defined.
#[inline(always)]
fn define(definitions: &mut [Index], id: u32, at: Index) -> Option<()> {
    let definition = definitions.get_mut(id as usize)?;
    (id != 0 && *definition == Index::UNDEFINED).then(|| *definition = at)
}

/// Defines the result of the window's instruction, if it has one, and gives the declaration of its type.
#[inline(always)]
fn define_result(definitions: &mut [Index], window: &Window, outline: Outline, at: Index) -> Option<Index> {
    match outline.head() {
        Outline::HEAD_WITH_TYPE => {
            let result_type = *definitions.get(window[1] as usize)?;
            define(definitions, window[2], at).map(|()| result_type)
        }
        1 => Some(Index::UNDEFINED),
        _ => define(definitions, window[1], at).map(|()| Index::UNDEFINED),
    }
}

impl Decoder {
    fn instructions(&mut self) {
        let mut offset = HEADER_WORDS as u32;
        loop {
            offset = self.add_known(offset);
            let Some(&first) = self.binary.words.get(offset as usize) else { return };
            let op = Op(first as u16);
            let at = Index(self.binary.instructions.len() as u32);
            let mut instruction = Instruction::new(at, offset, first, Index::UNDEFINED, Outline::default());
            if let Err(problem) = self.walk(&mut instruction) {
                // After these, what follows cannot be found, or cannot be understood.
                let is_fatal =
                    matches!(problem, Problem::ZeroWordCount | Problem::Truncated | Problem::UnknownSet(_))
                        || matches!(op, Op::TypeInt | Op::TypeFloat | Op::ExtInstImport);
                self.error(DecodeError { at, offset, op, problem });
                if is_fatal || self.errors.len() == MOST_ERRORS {
                    return;
                }
            }
            self.binary.instructions.push(instruction);
            offset += first >> 16;
        }
    }

    /// Adds instructions from `offset` on, for as long as their forms are known and their ids are usual. Returns
    /// where it stopped. It is a function of its own so that its state stays in registers.
    #[inline(never)]
    fn add_known(&mut self, offset: u32) -> u32 {
        let Binary { words, instructions, definitions, boundaries, debug, .. } = &mut self.binary;
        let (words, definitions) = (&words[..], &mut definitions[..]);
        let Some(last_window) = words.len().checked_sub(WINDOW) else { return offset };
        let is_id = &mut self.marks.is_id[..words.len()];
        let mut list = std::mem::take(instructions);
        let mut offset = offset as usize;
        while offset <= last_window && list.len() < list.capacity() {
            let Some(window) = words[offset..].first_chunk() else { break };
            let index = Index(list.len() as u32);
            let Some(form) = self.forms.of(window) else { break };
            let Some(result_type) = define_result(definitions, window, form.outline, index) else { break };
            list.push(Instruction::new(index, offset as u32, window[0], result_type, form.outline));
            // The next instruction overwrites what lies past this one's end.
            is_id[offset..][..WINDOW].copy_from_slice(&form.is_id);
            offset += (window[0] >> 16) as usize;
            if let Some(listing) = form.listing {
                std::hint::cold_path();
                (if listing == List::Boundaries { &mut *boundaries } else { &mut *debug }).push(index);
            }
        }
        *instructions = list;
        offset as u32
    }

    #[cold]
    fn error(&mut self, error: DecodeError) {
        let is_repeat = |earlier: &DecodeError| (earlier.op, &earlier.problem) == (error.op, &error.problem);
        let may_be_cascade = matches!(
            error.problem,
            Problem::TypeNotNumeric | Problem::SelectorNotInteger | Problem::IdOutOfBounds { .. }
        );
        if self.errors.is_empty() || !may_be_cascade && !self.errors.iter().any(is_repeat) {
            self.errors.push(error);
        }
    }

    /// Decodes one instruction by the grammar. It arrives with all its words counted as arguments.
    #[inline]
    fn walk(&mut self, instruction: &mut Instruction) -> Result<(), Problem> {
        let Range { start, end } = instruction.words();
        let at = instruction.index;
        if start == end || end > self.binary.words.len() {
            return Err(if start == end { Problem::ZeroWordCount } else { Problem::Truncated });
        }
        let position = instruction.op().position();
        let shape = SHAPES.get(position).ok_or(Problem::UnknownOpcode)?;
        if !std::mem::replace(&mut self.seen_opcodes[position], true) {
            self.marks.requirements.push(Requirement { entry: &Op::ALL[position], kind: None, at });
            self.forms.add_opcode(instruction.op(), shape);
        }
        // The next instruction overwrites what lies past this one's end.
        self.marks.is_id[start..start + WINDOW].copy_from_slice(&shape.form.is_id);

        let leading = usize::from(shape.leading_ids);
        if end - start <= leading {
            return Err(Problem::MissingOperand(Op::ALL[position].operands()[end - start - 1].kind));
        }
        let head = shape.form.outline.head();
        let words = &self.binary.words;
        let has_type = head == Outline::HEAD_WITH_TYPE;
        let result_type = if has_type { self.definition(words[start + 1]) } else { Index::UNDEFINED };
        *instruction = Instruction::new(at, start as u32, words[start], result_type, shape.form.outline);
        let id = words[start + usize::from(head) - 1];
        if head > 1 && define(&mut self.binary.definitions, id, at).is_none() {
            self.define_unusual(id, at)?;
        }
        if shape.is_plain_at(end - start) {
            return Ok(());
        }

        let operands = &Op::ALL[position].operands()[leading..];
        self.marks.at = at;
        self.marks.last_deciding = start;
        Walker::walk(&self.binary, instruction, start + 1 + leading..end, operands, &mut self.marks)?;
        let listing = self.note(instruction)?;
        let mut is_id = [false; WINDOW];
        is_id.copy_from_slice(&self.marks.is_id[start..start + WINDOW]);
        instruction.outline = Outline::new(head, bits_of(&is_id) as u16, listing == Some(List::Debug));
        let form = Form { is_id, outline: instruction.outline, listing };
        self.forms.add(&self.binary.words[start..end], shape, self.marks.last_deciding - start, form);
        Ok(())
    }

    #[inline]
    fn definition(&self, id: u32) -> Index {
        let binary = &self.binary;
        binary
            .definitions
            .get(id as usize)
            .or_else(|| binary.large_definitions.get(&id))
            .copied()
            .unwrap_or_default()
    }

    #[cold]
    fn define_unusual(&mut self, id: u32, at: Index) -> Result<(), Problem> {
        if id == 0 || id >= self.binary.bound {
            return Err(Problem::IdOutOfBounds { id, bound: self.binary.bound });
        }
        match self.definition(id) {
            Index::UNDEFINED => self.binary.large_definitions.insert(id, at),
            first => return Err(Problem::Redefined { id, first }),
        };
        Ok(())
    }

    /// Records the instructions that later steps need to find without a search. Returns the list that it went on.
    #[inline]
    fn note(&mut self, instruction: &Instruction) -> Result<Option<List>, Problem> {
        let binary = &mut self.binary;
        let arguments = instruction.arguments();
        let listing = match instruction.op() {
            Op::Function | Op::FunctionEnd | Op::GraphARM | Op::GraphEndARM => Some(List::Boundaries),
            Op::Line | Op::NoLine => Some(List::Debug),
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => {
                let set = binary.extended_set(binary.words[arguments.start]);
                set.is_some_and(|set| set.is_non_semantic() || set.is_debug_info()).then_some(List::Debug)
            }
            Op::ExtInstImport => {
                let id = binary.words[arguments.start - 1];
                let name = literal_string(&binary.words[arguments]);
                let set = ExtendedSet::named(&name).ok_or(Problem::UnknownSet(name))?;
                binary.imports.insert(binary.imports.partition_point(|&(import, _)| import < id), (id, set));
                None
            }
            _ => None,
        };
        match listing {
            Some(List::Boundaries) => binary.boundaries.push(instruction.index),
            Some(List::Debug) => binary.debug.push(instruction.index),
            None => {}
        }
        Ok(listing)
    }
}

/// Makes the ids dense, so that a tiny file with huge ids needs no huge tables.
#[cold]
fn renumber_large_ids(binary: &mut Binary) {
    let first = binary.definitions.len() as u32;
    let mut renumbered = FxHashMap::default();
    let mut renumber = |id: &mut u32| {
        if *id >= first {
            *id = *renumbered.entry(*id).or_insert_with(|| {
                binary.large_ids.push(*id);
                binary.definitions.push(binary.large_definitions.remove(id).unwrap_or_default());
                binary.definitions.len() as u32 - 1
            });
        }
    };
    binary.words.iter_mut().zip(&binary.is_id).filter(|(_, is_id)| **is_id).for_each(|(id, _)| renumber(id));
    binary.imports.iter_mut().for_each(|(id, _)| renumber(id));
    binary.imports.sort_unstable_by_key(|&(id, _)| id);
}
