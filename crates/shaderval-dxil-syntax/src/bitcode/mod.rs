//! LLVM 3.7 bitcode. The numbers are those of its blocks and records.

// A record's reader gives `Some(())` if the record is well formed, and most have one thing to do.
#![expect(clippy::unit_arg)]

mod function;
mod stream;

use std::collections::VecDeque;

use la_arena::{Idx, RawIdx};
use rustc_hash::FxHashMap;
use stream::{Entry, Stream};

use crate::*;

struct Reader<'a> {
    stream: Stream<'a>,
    module: Module,
    types: Vec<TypeId>,
    /// A struct's or a named node's name, which has a record of its own.
    pending_name: String,
    constant_type: Option<TypeId>,
    /// The functions whose bodies are still to come.
    bodies: VecDeque<usize>,
    /// The number of values that belong to no function, and where the current function's begin.
    global_count: u32,
    first_local: u32,
    /// One past the highest ids that have been mentioned.
    values_needed: u32,
    metadata_needed: u32,
    attribute_groups: FxHashMap<u64, Vec<(String, String)>>,
    attribute_lists: Vec<Vec<u64>>,
    metadata_kinds: FxHashMap<u64, String>,
}

fn text(fields: &[u64]) -> String {
    String::from_utf8(fields.iter().map(|&field| field as u8).collect())
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

fn signed(field: u64) -> i64 {
    if field & 1 == 0 {
        (field >> 1) as i64
    } else if field == 1 {
        i64::MIN
    } else {
        -((field >> 1) as i64)
    }
}

fn cast(code: u64) -> Opcode {
    match code {
        9 | 10 => Opcode::AddressCast,
        11 => Opcode::BitCast,
        12 => Opcode::AddressSpaceCast,
        _ => Opcode::OtherCast,
    }
}

fn malformed(what: &str, code: u64) -> Unreadable {
    format!("the bitcode has a malformed or unknown record, of code {code}, in {what}").into()
}

pub fn read(bytes: &[u8]) -> Read<Module> {
    if !bytes.starts_with(b"BC\xC0\xDE") {
        return Err("this is not LLVM bitcode".into());
    }
    let mut reader = Reader {
        stream: Stream::new(bytes),
        module: Module::default(),
        types: Vec::new(),
        pending_name: String::new(),
        constant_type: None,
        bodies: VecDeque::new(),
        global_count: u32::MAX,
        first_local: 0,
        values_needed: 0,
        metadata_needed: 0,
        attribute_groups: FxHashMap::default(),
        attribute_lists: Vec::new(),
        metadata_kinds: FxHashMap::default(),
    };
    match reader.stream.next(&mut Vec::new())? {
        Entry::Block(8) => reader.module_block()?,
        Entry::Block(13) => {
            return Err(Unreadable {
                is_unsupported: true,
                .."this bitcode is newer than that of LLVM 3.7, which DXIL uses; check its text form".into()
            });
        }
        _ => return Err("the bitcode has no module".into()),
    }
    if !reader.bodies.is_empty() {
        return Err("the bitcode lacks a function's body".into());
    }
    reader.check_references().map(|()| reader.module)
}

impl Reader<'_> {
    fn check_references(&self) -> Read<()> {
        let is_whole = self.values_needed as usize <= self.module.values.len()
            && self.metadata_needed as usize <= self.module.metadata.len();
        if is_whole { Ok(()) } else { Err("the bitcode refers to something that it does not define".into()) }
    }

    fn ty(&self, field: u64) -> Option<TypeId> {
        self.types.get(field as usize).copied()
    }

    /// It may be defined later.
    fn value(&mut self, number: u64) -> ValueId {
        let number = number as u32;
        let position = if number < self.global_count {
            number
        } else {
            (number - self.global_count).saturating_add(self.first_local)
        };
        self.values_needed = self.values_needed.max(position.saturating_add(1));
        Idx::from_raw(RawIdx::from_u32(position))
    }

    /// Counted from 1; 0 is none.
    fn node(&mut self, field: u64) -> Option<MetadataId> {
        self.metadata_needed = self.metadata_needed.max(field as u32);
        (field as u32).checked_sub(1).map(|position| Idx::from_raw(RawIdx::from_u32(position)))
    }

    fn records(
        &mut self,
        what: &str,
        mut each: impl FnMut(&mut Self, u64, &[u64]) -> Option<()>,
    ) -> Read<()> {
        let mut fields = Vec::new();
        loop {
            match self.stream.next(&mut fields)? {
                Entry::Record(code) => each(self, code, &fields).ok_or_else(|| malformed(what, code))?,
                Entry::Block(_) => self.stream.skip(),
                Entry::End => return Ok(()),
            }
        }
    }

    fn module_block(&mut self) -> Read<()> {
        let mut fields = Vec::new();
        loop {
            let has_bodies = self.global_count != u32::MAX;
            match self.stream.next(&mut fields)? {
                Entry::Record(7 | 8) | Entry::Block(11 | 15) if has_bodies => {
                    return Err("the bitcode has declarations after a function's body".into());
                }
                Entry::Record(code) => {
                    self.declaration(code, &fields).ok_or_else(|| malformed("the module", code))?
                }
                Entry::Block(9) => self.records("the attributes", |reader, _, fields| {
                    Some(reader.attribute_lists.push(fields.to_vec()))
                })?,
                Entry::Block(10) => self.records("the attributes", Self::attribute_group)?,
                Entry::Block(11) => self.records("the constants", Self::constant)?,
                Entry::Block(12) => self.function()?,
                Entry::Block(14) => self.records("the names", Self::symbol)?,
                Entry::Block(15) => self.records("the metadata", Self::metadata)?,
                Entry::Block(17) => self.records("the types", Self::type_record)?,
                Entry::Block(_) => self.stream.skip(),
                Entry::End => return Ok(()),
            }
        }
    }

    fn declaration(&mut self, code: u64, fields: &[u64]) -> Option<()> {
        let target = |reader: &Self, ty: TypeId| {
            if let Type::Pointer(Some(target), space) = reader.module.types[ty] {
                Some((target, space))
            } else {
                None
            }
        };
        let (ty, space, kind) = match (code, fields) {
            (2, _) => return Some(self.module.triple = text(fields)),
            (7, &[ty, flags, initializer, linkage, ..]) => {
                let (ty, space) = if flags & 2 == 0 {
                    target(self, self.ty(ty)?)?
                } else {
                    (self.ty(ty)?, (flags >> 2) as u32)
                };
                self.module.globals.push(Global {
                    name: String::new(),
                    ty,
                    space,
                    is_constant: flags & 1 != 0,
                    is_internal: matches!(linkage, 3 | 9),
                    has_initializer: initializer != 0,
                    at: 0,
                });
                (ty, space, ValueKind::Global(self.module.globals.len() - 1))
            }
            (8, &[ty, _, is_declaration, _, attributes, ..]) => {
                let ty = self
                    .ty(ty)
                    .map(|ty| target(self, ty).map_or(ty, |(target, _)| target))
                    .filter(|&ty| matches!(self.module.types[ty], Type::Function(..)))?;
                let groups = self
                    .attribute_lists
                    .get((attributes as usize).wrapping_sub(1))
                    .into_iter()
                    .flatten()
                    .take(300);
                let attributes = groups
                    .filter_map(|group| self.attribute_groups.get(group))
                    .flatten()
                    .take(64)
                    .cloned()
                    .collect();
                self.bodies.extend((is_declaration == 0).then_some(self.module.functions.len()));
                self.module.functions.push(Function {
                    name: String::new(),
                    ty,
                    attributes,
                    body: 0..0,
                    edges: Vec::new(),
                    at: 0,
                });
                (ty, 0, ValueKind::Function(self.module.functions.len() - 1))
            }
            (7..=9 | 14, _) => return None,
            _ => return Some(()),
        };
        let ty = self.module.intern(Type::Pointer(Some(ty), space));
        Some(_ = self.module.values.alloc(Value { ty, kind }))
    }

    fn attribute_group(&mut self, _: u64, fields: &[u64]) -> Option<()> {
        let (mut rest, mut strings) = (fields.get(2..)?, Vec::new());
        while let Some(&kind) = rest.split_off_first() {
            let mut string =
                || Some(text(rest.split_off(..=rest.iter().position(|&field| field == 0)?)?.split_last()?.1));
            match kind {
                0 | 1 => rest = rest.get(1 + kind as usize..)?,
                _ => strings.push((string()?, if kind == 4 { string()? } else { String::new() })),
            }
        }
        Some(_ = self.attribute_groups.insert(fields[0], strings))
    }

    fn type_record(&mut self, code: u64, fields: &[u64]) -> Option<()> {
        let all = |reader: &Self, fields: &[u64]| {
            fields.iter().map(|&field| reader.ty(field)).collect::<Option<Vec<_>>>()
        };
        let ty = match (code, fields) {
            (1, _) => return Some(()),
            (19, _) => return Some(self.pending_name = text(fields)),
            (2, _) => Type::Void,
            (10, _) => Type::Float(16),
            (3, _) => Type::Float(32),
            (4, _) => Type::Float(64),
            (5 | 16, _) => Type::Other,
            (7, &[width]) => Type::Int(width as u32),
            (8, &[target, space]) => Type::Pointer(self.ty(target), space as u32),
            (11, &[length, element]) => Type::Array(length, self.ty(element)?),
            (12, &[length, element]) => Type::Vector(length, self.ty(element)?),
            (6 | 18 | 20, [_, members @ ..]) => {
                Type::Struct(std::mem::take(&mut self.pending_name), all(self, members)?)
            }
            (21, [_, result, parameters @ ..]) => Type::Function(self.ty(*result)?, all(self, parameters)?),
            _ => return None,
        };
        Some(self.types.push(self.module.intern(ty)))
    }

    fn constant(&mut self, code: u64, fields: &[u64]) -> Option<()> {
        if let (1, &[ty]) = (code, fields) {
            return Some(self.constant_type = Some(self.ty(ty)?));
        }
        let ty = self.constant_type.unwrap_or_else(|| self.module.intern(Type::Int(32)));
        let kind = match (code, fields) {
            (2, _) => ValueKind::Zero,
            (3, _) => ValueKind::Undef,
            (4, &[value]) => ValueKind::Int(signed(value)),
            (6, &[bits]) => ValueKind::Float(match self.module.types[ty] {
                Type::Float(16) => half_to_double(bits),
                Type::Float(32) => f32::from_bits(bits as u32).into(),
                _ => f64::from_bits(bits),
            }),
            (7, _) => ValueKind::Aggregate(fields.iter().map(|&field| self.value(field)).collect()),
            (8 | 9 | 22, _) => ValueKind::Data(fields.to_vec()),
            (10, &[_, left, right, ..]) => {
                ValueKind::Expression(Opcode::OtherBinary, vec![self.value(left), self.value(right)])
            }
            (11, &[code, _, value]) => ValueKind::Expression(cast(code), vec![self.value(value)]),
            (12 | 20, [_, _, ..]) => ValueKind::Expression(
                Opcode::ElementPointer,
                fields[fields.len() % 2..].chunks(2).map(|pair| self.value(pair[1])).collect(),
            ),
            _ => return None,
        };
        Some(_ = self.module.values.alloc(Value { ty, kind }))
    }

    fn symbol(&mut self, _: u64, fields: &[u64]) -> Option<()> {
        let (&number, name) =
            fields.split_first().filter(|&(&number, _)| number < self.module.values.len() as u64)?;
        match self.module.values[Idx::from_raw(RawIdx::from_u32(number as u32))].kind {
            ValueKind::Global(position) => self.module.globals[position].name = text(name),
            ValueKind::Function(position) => self.module.functions[position].name = text(name),
            _ => {}
        }
        Some(())
    }

    fn metadata(&mut self, code: u64, fields: &[u64]) -> Option<()> {
        let metadata = match (code, fields) {
            (4, _) => return Some(self.pending_name = text(fields)),
            (6, [kind, name @ ..]) => return Some(_ = self.metadata_kinds.insert(*kind, text(name))),
            (10, _) => {
                let nodes =
                    fields.iter().map(|&field| self.node(field.wrapping_add(1))).collect::<Option<_>>()?;
                return Some(
                    self.module.named_metadata.push((std::mem::take(&mut self.pending_name), nodes)),
                );
            }
            (1, _) => Metadata::String(text(fields)),
            (2, &[_, value]) => Metadata::Value(self.value(value)),
            (3 | 5, _) => Metadata::Node(fields.iter().map(|&field| self.node(field)).collect()),
            // A file, a function, and the two kinds of scope.
            (16, &[_, parent, ..]) | (21, &[_, _, _, _, parent, ..]) | (22 | 23, &[_, _, parent, ..]) => {
                Metadata::Debug { line: 0, column: 0, parent: self.node(parent) }
            }
            _ => Metadata::Debug { line: 0, column: 0, parent: None },
        };
        Some(_ = self.module.metadata.alloc(metadata))
    }
}
