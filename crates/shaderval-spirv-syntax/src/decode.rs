//! Words to a [`Binary`], in one pass.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::forms::{Form, Forms, SHAPES, WINDOW, Window};
use crate::grammar::generated::names::KINDS;
use crate::operands::{Visitor, Walker};
use crate::{
    Binary, Category, ExtendedSet, Index, Instruction, Kind, Op, Outline, Problem, Requirement, Version,
    bits_of, literal_string,
};

pub(crate) const MAGIC: u32 = 0x0723_0203;
pub(crate) const HEADER_WORDS: usize = 5;

/// A damaged file can have a fault in every instruction; the first ones say enough.
const MOST_ERRORS: usize = 20;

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

#[inline(always)]
fn new_instruction(
    index: Index,
    offset: u32,
    first_word: u32,
    result_type: Index,
    outline: Outline,
) -> Instruction {
    let without_head = first_word - (u32::from(outline.head) << 16);
    Instruction {
        index,
        first_argument: offset + u32::from(outline.head),
        result_type,
        op: Op(without_head as u16),
        argument_count: (without_head >> 16) as u16,
        outline,
    }
}

/// The tables that each instruction adds to, taken out of the [`Binary`] so that they stay in registers.
struct Tables<'a> {
    words: &'a [u32],
    /// Where the next instruction begins.
    offset: u32,
    instructions: Vec<Instruction>,
    definitions: &'a mut [Index],
    is_id: &'a mut [bool],
}

impl<'a> Tables<'a> {
    #[inline(always)]
    fn window(&self) -> Option<&'a Window> {
        self.words.get(self.offset as usize..self.offset as usize + WINDOW)?.first_chunk()
    }

    /// Changes nothing, and returns `None`, if an id is unusual or the list of instructions must grow.
    #[inline(always)]
    fn add(&mut self, window: &Window, form: &Form) -> Option<Index> {
        if self.instructions.len() == self.instructions.capacity() {
            return None;
        }
        let (offset, index) = (self.offset, Index(self.instructions.len() as u32));
        let (first, outline) = (window[0], form.outline);
        let mut result_type = Index::UNDEFINED;
        if outline.head == Instruction::HEAD_WITH_TYPE {
            result_type = *self.definitions.get(window[1] as usize)?;
            define(self.definitions, window[2], index)?;
        } else if outline.head > 1 {
            define(self.definitions, window[1], index)?;
        }
        self.instructions.push(new_instruction(index, offset, first, result_type, outline));
        // The next instruction overwrites what lies past this one's end.
        self.is_id[offset as usize..offset as usize + WINDOW].copy_from_slice(&form.is_id);
        self.offset += first >> 16;
        Some(index)
    }
}

/// Records the definition of an id. Changes nothing, and returns `None`, if it is 0, past the table, or already defined.
#[inline(always)]
fn define(definitions: &mut [Index], id: u32, at: Index) -> Option<()> {
    let definition = definitions.get_mut(id as usize)?;
    (id != 0 && *definition == Index::UNDEFINED).then(|| *definition = at)
}

impl Decoder {
    fn instructions(&mut self) {
        let mut offset = HEADER_WORDS as u32;
        loop {
            offset = self.add_known(offset);
            let Some(&first) = self.binary.words.get(offset as usize) else { return };
            let op = Op(first as u16);
            let at = Index(self.binary.instructions.len() as u32);
            let mut instruction = Instruction {
                index: at,
                first_argument: offset,
                op,
                argument_count: (first >> 16) as u16,
                ..Instruction::default()
            };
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

    /// Adds instructions from `offset` on, for as long as their forms are known. Returns where it stopped.
    #[inline(never)]
    fn add_known(&mut self, offset: u32) -> u32 {
        let Binary { words, instructions, definitions, boundaries, debug, .. } = &mut self.binary;
        let is_id = &mut self.marks.is_id[..words.len()];
        let mut tables =
            Tables { words, offset, instructions: std::mem::take(instructions), definitions, is_id };
        while let Some(window) = tables.window() {
            if let Some(form) = self.forms.of_plain(window) {
                if tables.add(window, form).is_none() {
                    break;
                }
                continue;
            }
            let Some(form) = self.forms.of_other(window) else { break };
            let Some(index) = tables.add(window, form) else { break };
            if form.is_boundary | form.outline.is_debug {
                std::hint::cold_path();
                (if form.is_boundary { &mut *boundaries } else { &mut *debug }).push(index);
            }
        }
        *instructions = tables.instructions;
        tables.offset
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
        let position = instruction.op.position();
        let shape = SHAPES.get(position).ok_or(Problem::UnknownOpcode)?;
        if !std::mem::replace(&mut self.seen_opcodes[position], true) {
            self.marks.requirements.push(Requirement { entry: &Op::ALL[position], kind: None, at });
            self.forms.add_opcode(instruction.op, shape);
        }
        // The next instruction overwrites what lies past this one's end.
        self.marks.is_id[start..start + WINDOW].copy_from_slice(&shape.form.is_id);

        let leading = usize::from(shape.leading_ids);
        if end - start <= leading {
            return Err(Problem::MissingOperand(Op::ALL[position].operands()[end - start - 1].kind));
        }
        let head = shape.form.outline.head;
        let words = &self.binary.words;
        let has_type = head == Instruction::HEAD_WITH_TYPE;
        let result_type = if has_type { self.definition(words[start + 1]) } else { Index::UNDEFINED };
        *instruction = new_instruction(at, start as u32, words[start], result_type, shape.form.outline);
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
        let is_boundary = self.note(instruction)?;
        let mut is_id = [false; WINDOW];
        is_id.copy_from_slice(&self.marks.is_id[start..start + WINDOW]);
        instruction.outline.id_arguments = (bits_of(&is_id) >> head) as u16;
        let form = Form { is_id, outline: instruction.outline, is_boundary };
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

    /// Records the instructions that later steps need to find without a search. Returns whether it is a boundary.
    #[inline]
    fn note(&mut self, instruction: &mut Instruction) -> Result<bool, Problem> {
        let at = instruction.index;
        let binary = &mut self.binary;
        let arguments = instruction.arguments();
        match instruction.op {
            Op::Function | Op::FunctionEnd | Op::GraphARM | Op::GraphEndARM => {
                binary.boundaries.push(at);
                return Ok(true);
            }
            Op::Line | Op::NoLine => instruction.outline.is_debug = true,
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => {
                let set = binary.extended_set(binary.words[arguments.start]);
                instruction.outline.is_debug =
                    set.is_some_and(|set| set.is_non_semantic() || set.is_debug_info());
            }
            Op::ExtInstImport => {
                let id = binary.words[arguments.start - 1];
                let name = literal_string(&binary.words[arguments]);
                let set = ExtendedSet::named(&name).ok_or(Problem::UnknownSet(name))?;
                binary.imports.insert(binary.imports.partition_point(|&(import, _)| import < id), (id, set));
            }
            _ => {}
        }
        if instruction.outline.is_debug {
            binary.debug.push(at);
        }
        Ok(false)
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
