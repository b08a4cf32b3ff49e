//! Writes a module as bitcode, for tests, benchmarks and fuzz seeds.
//!
//! It uses no abbreviations, and makes every constant one of the module's. What the IR does not keep, such as an
//! alignment or debug information, is written as a default.

use rustc_hash::FxHashMap;

use super::codes::*;
use super::stream::width;
use crate::attributes::{Attributes, Slot};
use crate::ir::*;
use crate::opcode::{Access, Binary, Opcode, Ordering};

/// A bitstream without abbreviations.
#[derive(Default)]
struct Sink {
    bytes: Vec<u8>,
    bit_count: usize,
}

impl Sink {
    fn fixed(&mut self, value: u64, width: u32) {
        for bit in 0..width {
            self.bytes.resize(self.bit_count / 8 + 1, 0);
            self.bytes[self.bit_count / 8] |= (value >> bit & 1) as u8 * (1 << (self.bit_count % 8));
            self.bit_count += 1;
        }
    }

    fn variable(&mut self, mut value: u64, width: u32) {
        let more = 1 << (width - 1);
        while value >= more {
            self.fixed(value % more + more, width);
            value /= more;
        }
        self.fixed(value, width);
    }

    fn align(&mut self) {
        self.fixed(0, (self.bit_count.next_multiple_of(width::WORD as usize) - self.bit_count) as u32);
    }

    fn record(&mut self, code: u8, fields: &[u64]) {
        self.fixed(Marker::Unabbreviated as u64, width::TOP_MARKER);
        [code.into(), fields.len() as u64]
            .iter()
            .chain(fields)
            .for_each(|&field| self.variable(field, width::FIELD));
    }

    fn block(&mut self, id: BlockId, write: impl FnOnce(&mut Self)) {
        self.fixed(Marker::EnterBlock as u64, width::TOP_MARKER);
        self.variable(id as u64, width::BLOCK_ID);
        self.variable(width::TOP_MARKER.into(), width::MARKER_WIDTH);
        self.align();
        self.fixed(0, width::WORD);
        let start = self.bytes.len();
        write(self);
        self.fixed(Marker::EndBlock as u64, width::TOP_MARKER);
        self.align();
        let words = ((self.bytes.len() - start) / size_of::<u32>()) as u32;
        self.bytes[start - size_of::<u32>()..start].copy_from_slice(&words.to_le_bytes());
    }
}

fn characters(text: &str) -> impl Iterator<Item = u64> {
    text.bytes().map(u64::from)
}

/// The inverse of [`signed`].
fn with_sign(value: i64) -> u64 {
    value.unsigned_abs() << 1 | u64::from(value < 0)
}

/// The types, each after its parts, apart from those that lead back to it.
fn in_order(module: &Module) -> Vec<TypeId> {
    fn visit(module: &Module, id: TypeId, is_seen: &mut [bool], order: &mut Vec<TypeId>) {
        if !std::mem::replace(&mut is_seen[index(id)], true) {
            module.shape(id).parts().for_each(|&part| visit(module, part, is_seen, order));
            order.push(id);
        }
    }
    let mut is_seen = vec![false; module.types.len()];
    let mut order = Vec::new();
    module.types.iter().for_each(|(id, _)| visit(module, id, &mut is_seen, &mut order));
    order
}

struct Writer<'a> {
    module: &'a Module,
    /// For each value, its number in the file.
    numbers: Vec<u64>,
    constants: Vec<ValueId>,
    types: Vec<TypeId>,
    type_numbers: FxHashMap<TypeId, u64>,
    /// How many values belong to no function.
    global_count: u64,
    attribute_lists: Vec<&'a Attributes>,
    /// For a call that has attributes, the number of its list.
    call_attributes: FxHashMap<usize, u64>,
}

pub fn write(module: &Module) -> Vec<u8> {
    let writer = Writer::new(module);
    let mut sink = Sink { bytes: MAGIC.to_vec(), bit_count: 8 * MAGIC.len() };
    sink.block(BlockId::Module, |sink| {
        sink.record(ModuleRecord::Version as u8, &[1]);
        writer.attributes(sink);
        sink.block(BlockId::Types, |sink| writer.types(sink));
        writer.declarations(sink);
        sink.block(BlockId::Constants, |sink| {
            writer.constants.iter().for_each(|&id| writer.constant(sink, id))
        });
        sink.block(BlockId::Metadata, |sink| writer.metadata(sink));
        sink.block(BlockId::Names, |sink| {
            let names = module
                .globals
                .iter()
                .map(|global| &global.name)
                .chain(module.functions.iter().map(|function| &function.name));
            for (name, number) in names.zip(0..) {
                sink.record(
                    NameRecord::Value as u8,
                    &Vec::from_iter([number].into_iter().chain(characters(name))),
                );
            }
        });
        for function in module.functions.iter().filter(|function| !function.body.is_empty()) {
            sink.block(BlockId::Function, |sink| writer.body(sink, function));
        }
    });
    sink.bytes
}

impl<'a> Writer<'a> {
    fn new(module: &'a Module) -> Self {
        let is_constant = |value: &Value| {
            !matches!(
                value.kind,
                ValueKind::Global(_) | ValueKind::Function(_) | ValueKind::Argument(_) | ValueKind::Result(_)
            )
        };
        let constants: Vec<_> =
            module.values.iter().filter(|(_, value)| is_constant(value)).map(|(id, _)| id).collect();
        let symbol_count = module.globals.len() + module.functions.len();
        let global_count = symbol_count + constants.len();
        let mut result_numbers = Vec::new();
        for function in &module.functions {
            let mut next = global_count + module.shape(function.ty).parts().count() - 1;
            for instruction in &module.instructions[function.body.clone()] {
                result_numbers.push(next);
                next += usize::from(*module.shape(instruction.ty) != Shape::Void);
            }
        }
        let mut constant_numbers = symbol_count..;
        let number = |value: &Value| match value.kind {
            ValueKind::Global(position) => position,
            ValueKind::Function(position) => module.globals.len() + position,
            ValueKind::Argument(position) => global_count + position,
            ValueKind::Result(position) => result_numbers[position],
            _ => constant_numbers.next().unwrap_or(0),
        };
        let numbers = module.values.values().map(number).map(|number| number as u64).collect();
        let of_functions = module.functions.iter().map(|function| &function.attributes);
        let attribute_lists =
            of_functions.chain(module.call_attributes.iter().map(|(_, list)| list)).collect();
        let call_attributes = module
            .call_attributes
            .iter()
            .map(|&(call, _)| call)
            .zip(module.functions.len() as u64 + 1..)
            .collect();
        let types = in_order(module);
        let type_numbers = types.iter().copied().zip(0..).collect();
        Self {
            module,
            numbers,
            constants,
            types,
            type_numbers,
            global_count: global_count as u64,
            attribute_lists,
            call_attributes,
        }
    }

    fn number(&self, value: ValueId) -> u64 {
        self.numbers[index(value)]
    }

    fn ty(&self, id: TypeId) -> u64 {
        self.type_numbers[&id]
    }

    fn type_of(&self, value: ValueId) -> u64 {
        self.ty(self.module.values[value].ty)
    }

    fn attributes(&self, sink: &mut Sink) {
        sink.block(BlockId::AttributeGroups, |sink| {
            for (id, set) in self.module.attribute_sets.iter() {
                let slot = match set.slot {
                    Slot::Function => FUNCTION_SLOT.into(),
                    Slot::Result => 0,
                    Slot::Parameter(position) => position as u64 + 1,
                };
                let mut fields = vec![index(id) as u64, slot];
                fields.extend(set.kinds().flat_map(|kind| [AttributeForm::Kind as u64, kind as u64]));
                for (key, value) in &set.strings {
                    fields.push(AttributeForm::KeyWithValue as u64);
                    fields.extend(characters(key).chain([0]).chain(characters(value)).chain([0]));
                }
                sink.record(AttributeRecord::Group as u8, &fields);
            }
        });
        sink.block(BlockId::AttributeLists, |sink| {
            for list in &self.attribute_lists {
                sink.record(
                    AttributeRecord::List as u8,
                    &Vec::from_iter(list.iter().map(|&id| index(id) as u64)),
                );
            }
        });
    }

    fn types(&self, sink: &mut Sink) {
        sink.record(TypeRecord::Count as u8, &[self.module.types.len() as u64]);
        for shape in self.types.iter().map(|&id| self.module.shape(id)) {
            let parts = shape.parts().map(|&part| self.ty(part));
            let after = |first: u64| Vec::from_iter([first].into_iter().chain(parts));
            let (record, fields) = match shape {
                Shape::Void => (TypeRecord::Void, vec![]),
                Shape::Int(bits) => (TypeRecord::Integer, vec![(*bits).into()]),
                Shape::Float(16) => (TypeRecord::Half, vec![]),
                Shape::Float(32) => (TypeRecord::Float, vec![]),
                Shape::Float(64) => (TypeRecord::Double, vec![]),
                Shape::Float(_) => (TypeRecord::Float128, vec![]),
                Shape::Pointer(target, space) => {
                    (TypeRecord::Pointer, vec![target.map_or(0, |target| self.ty(target)), (*space).into()])
                }
                Shape::Array(length, _) => (TypeRecord::Array, after(*length)),
                Shape::Vector(length, _) => (TypeRecord::Vector, after(*length)),
                Shape::Struct(name, _) if name.is_empty() => (TypeRecord::LiteralStruct, after(0)),
                Shape::Struct(name, _) => {
                    sink.record(TypeRecord::StructName as u8, &Vec::from_iter(characters(name)));
                    (TypeRecord::NamedStruct, after(0))
                }
                Shape::Function { is_variadic, .. } => (TypeRecord::Function, after((*is_variadic).into())),
                Shape::Label => (TypeRecord::Label, vec![]),
                Shape::Metadata => (TypeRecord::Metadata, vec![]),
                Shape::Foreign | Shape::Target(..) => (TypeRecord::Mmx, vec![]),
            };
            sink.record(record as u8, &fields);
        }
    }

    fn declarations(&self, sink: &mut Sink) {
        sink.record(ModuleRecord::Triple as u8, &Vec::from_iter(characters(&self.module.triple)));
        for global in &self.module.globals {
            let initializer = global.initializer.map(|value| self.number(value));
            let (space, linkage) = (u64::from(global.space), global.linkage as u64);
            if global.is_alias {
                sink.record(
                    ModuleRecord::Alias as u8,
                    &[self.ty(global.ty), space, initializer.unwrap_or(0), linkage],
                );
                continue;
            }
            let flags =
                u64::from(global.is_constant) | variable::HAS_EXPLICIT_TYPE | space << variable::SPACE_SHIFT;
            sink.record(
                ModuleRecord::Variable as u8,
                &[self.ty(global.ty), flags, initializer.map_or(0, |number| number + 1), linkage, 0, 0],
            );
        }
        for (function, attributes) in self.module.functions.iter().zip(1..) {
            let is_declaration = function.body.is_empty().into();
            sink.record(
                ModuleRecord::Function as u8,
                &[
                    self.ty(function.ty),
                    0,
                    is_declaration,
                    function.linkage as u64,
                    attributes,
                    0,
                    0,
                    0,
                    0,
                    function.is_unnamed.into(),
                ],
            );
        }
    }

    fn constant(&self, sink: &mut Sink, id: ValueId) {
        sink.record(ConstantRecord::SetType as u8, &[self.type_of(id)]);
        let typed = |parts: &[ValueId]| {
            Vec::from_iter(parts.iter().flat_map(|&part| [self.type_of(part), self.number(part)]))
        };
        let (record, fields) = match (&self.module.values[id].kind, self.module.type_of(id)) {
            (ValueKind::Zero, _) => (ConstantRecord::Null, vec![]),
            (ValueKind::Int(number), _) => (ConstantRecord::Integer, vec![with_sign(*number)]),
            (&ValueKind::Float(number), Shape::Float(16)) => {
                let bits =
                    (0..=u16::MAX.into()).find(|&bits| half_to_double(bits).to_bits() == number.to_bits());
                (ConstantRecord::Float, vec![bits.unwrap_or(u16::MAX.into())])
            }
            (&ValueKind::Float(number), Shape::Float(32)) => {
                (ConstantRecord::Float, vec![(number as f32).to_bits().into()])
            }
            (ValueKind::Float(number), _) => (ConstantRecord::Float, vec![number.to_bits()]),
            (ValueKind::Data(elements), _) => (ConstantRecord::Data, elements.clone()),
            (ValueKind::Aggregate(parts), _) => {
                (ConstantRecord::Aggregate, parts.iter().map(|&part| self.number(part)).collect())
            }
            (ValueKind::Expression(Opcode::ElementPointer, parts), _) => {
                (ConstantRecord::ElementPointer, typed(parts))
            }
            (ValueKind::Expression(Opcode::Cast(cast), parts), _) => {
                (ConstantRecord::Cast, [vec![*cast as u64], typed(parts)].concat())
            }
            _ => (ConstantRecord::Undef, vec![]),
        };
        sink.record(record as u8, &fields);
    }

    /// Each attachment gets a kind of its own, whose number is the attachment's position.
    fn metadata(&self, sink: &mut Sink) {
        for metadata in self.module.metadata.values() {
            let (record, fields) = match metadata {
                Metadata::String(text) => {
                    (MetadataRecord::String, characters(self.module.text(text)).collect())
                }
                &Metadata::Value(value) => {
                    (MetadataRecord::Value, vec![self.type_of(value), self.number(value)])
                }
                Metadata::Node(items) => (
                    MetadataRecord::Node,
                    self.module
                        .items(items)
                        .iter()
                        .map(|item| item.map_or(0, |id| index(id) as u64 + 1))
                        .collect(),
                ),
                Metadata::Debug { .. } => (MetadataRecord::Location, vec![]),
            };
            sink.record(record as u8, &fields);
        }
        for (name, nodes) in &self.module.named_metadata {
            sink.record(MetadataRecord::Name as u8, &Vec::from_iter(characters(name)));
            sink.record(
                MetadataRecord::NamedNode as u8,
                &Vec::from_iter(nodes.iter().map(|&id| index(id) as u64)),
            );
        }
        for (attachment, kind) in self.module.attachments.iter().zip(0..) {
            sink.record(
                MetadataRecord::Kind as u8,
                &Vec::from_iter([kind].into_iter().chain(characters(self.module.text(&attachment.kind)))),
            );
        }
    }

    fn body(&self, sink: &mut Sink, function: &Function) {
        let module = self.module;
        let block_count = module.instructions[function.body.end - 1].block + 1;
        sink.record(FunctionRecord::DeclareBlocks as u8, &[block_count.into()]);
        let mut next = self.global_count + module.shape(function.ty).parts().count() as u64 - 1;
        for position in function.body.clone() {
            let (record, fields) = self.instruction(position, next);
            sink.record(record as u8, &fields.concat());
            next += u64::from(*module.shape(module.instructions[position].ty) != Shape::Void);
        }
        sink.block(BlockId::Attachments, |sink| {
            let first =
                module.attachments.partition_point(|attachment| attachment.instruction < function.body.start);
            for (attachment, kind) in module.attachments[first..]
                .iter()
                .zip(first as u64..)
                .take_while(|(attachment, _)| attachment.instruction < function.body.end)
            {
                let instruction = (attachment.instruction - function.body.start) as u64;
                sink.record(
                    MetadataRecord::Attachment as u8,
                    &[instruction, kind, index(attachment.node) as u64],
                );
            }
        });
    }

    /// `next` is the number that its result gets. The fields come in groups.
    fn instruction(&self, position: usize, next: u64) -> (FunctionRecord, Vec<Vec<u64>>) {
        use FunctionRecord as Record;
        let module = self.module;
        let instruction = &module.instructions[position];
        let operands = module.operands(instruction);
        let immediates: Vec<_> =
            module.immediates(instruction).iter().map(|&immediate| u64::from(immediate)).collect();
        let result = self.ty(instruction.ty);
        let untyped =
            |position: usize| vec![(next.wrapping_sub(self.number(operands[position])) as u32).into()];
        let typed = |position: usize| {
            let later = (self.number(operands[position]) >= next).then(|| self.type_of(operands[position]));
            [untyped(position), Vec::from_iter(later)].concat()
        };
        let all = |first, form: &dyn Fn(usize) -> Vec<u64>| {
            (first..operands.len()).flat_map(form).collect::<Vec<_>>()
        };
        let pointee = |pointer| module.shape(pointer).parts().next().map_or(0, |&target| self.ty(target));
        let first_pointee = || pointee(module.values[operands[0]].ty);
        let access = |access: Access| match access.ordering {
            Ordering::Plain => vec![access.has_alignment.into(), 0],
            ordering => vec![access.has_alignment.into(), 0, ordering as u64, 1],
        };
        let is_atomic = |access: Access| access.ordering != Ordering::Plain;
        match instruction.opcode {
            Opcode::Binary(operation) => {
                (Record::Binary, vec![typed(0), untyped(1), vec![operation as u64 % Binary::FLOAT]])
            }
            Opcode::Cast(cast) => (Record::Cast, vec![typed(0), vec![result, cast as u64]]),
            Opcode::Compare(predicate) => {
                (Record::Compare, vec![typed(0), untyped(1), vec![predicate.0.into()]])
            }
            Opcode::Select => (Record::Select, vec![typed(0), untyped(1), typed(2)]),
            Opcode::InsertElement => (Record::InsertElement, vec![typed(0), untyped(1), typed(2)]),
            Opcode::Shuffle => (Record::Shuffle, vec![typed(0), untyped(1), typed(2)]),
            Opcode::ExtractElement => (Record::ExtractElement, vec![all(0, &typed)]),
            Opcode::ExtractValue => (Record::ExtractValue, vec![typed(0), immediates]),
            Opcode::InsertValue => (Record::InsertValue, vec![all(0, &typed), immediates]),
            Opcode::Phi => {
                let entry = |position: usize| {
                    vec![
                        with_sign(next as i64 - self.number(operands[position]) as i64),
                        immediates[position],
                    ]
                };
                (Record::Phi, vec![vec![result], all(0, &entry)])
            }
            Opcode::Alloca => {
                let count = operands[0];
                (
                    Record::Alloca,
                    vec![vec![
                        pointee(instruction.ty),
                        self.type_of(count),
                        self.number(count),
                        alloca::HAS_EXPLICIT_TYPE,
                    ]],
                )
            }
            Opcode::Load(how) => (
                if is_atomic(how) { Record::AtomicLoad } else { Record::Load },
                vec![typed(0), vec![result], access(how)],
            ),
            Opcode::Store(how) => (
                if is_atomic(how) { Record::AtomicStore } else { Record::Store },
                vec![all(0, &typed), access(how)],
            ),
            Opcode::ElementPointer => {
                (Record::ElementPointer, vec![vec![0, first_pointee()], all(0, &typed)])
            }
            Opcode::AtomicUpdate(ordering) => {
                (Record::AtomicUpdate, vec![typed(0), untyped(1), vec![0, 0, ordering as u64, 1]])
            }
            Opcode::CompareExchange { success, failure } => (
                Record::CompareExchange,
                vec![typed(0), typed(1), untyped(2), vec![0, success as u64, 1, failure as u64, 0]],
            ),
            // LLVM 3.7 has no instruction with one operand, and DXIL allows a fence as little.
            Opcode::Fence | Opcode::Unary => (Record::Fence, vec![vec![Ordering::Sequential as u64, 1]]),
            Opcode::VariableArgument => {
                (Record::VariableArgument, vec![vec![self.type_of(operands[0])], untyped(0), vec![result]])
            }
            Opcode::Call { must_be_tail } => {
                let convention = call::HAS_EXPLICIT_TYPE | if must_be_tail { call::MUST_BE_TAIL } else { 0 };
                let attributes = self.call_attributes.get(&position).copied().unwrap_or(0);
                (
                    Record::Call,
                    vec![vec![attributes, convention, first_pointee()], typed(0), all(1, &untyped)],
                )
            }
            Opcode::Return => (Record::Return, vec![all(0, &typed)]),
            Opcode::Branch => (Record::Branch, vec![immediates, all(0, &untyped)]),
            Opcode::Switch => {
                let case = |position: usize| vec![self.number(operands[position]), immediates[position]];
                (
                    Record::Switch,
                    vec![vec![self.type_of(operands[0])], untyped(0), vec![immediates[0]], all(1, &case)],
                )
            }
            Opcode::Unreachable => (Record::Unreachable, vec![]),
        }
    }
}
