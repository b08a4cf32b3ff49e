//! A function's body.

use super::codes::{BlockId, FunctionRecord, alloca, call, signed};
use super::reader::{Outcome, Reader, WRONG_LENGTH, has_alignment, malformed};
use super::stream::Entry;
use crate::error::Read;
use crate::ir::{Metadata, MetadataId, Shape, TypeId, Value, ValueId, ValueKind, index};
use crate::limits::MOST_PARAMETERS;
use crate::opcode::{Access, Binary, Cast, Opcode, Ordering, Predicate};

/// The reading of one body.
struct Body<'r, 'a> {
    reader: &'r mut Reader<'a>,
    block: u32,
    /// How many blocks it says that it has.
    block_count: u32,
    location: Option<MetadataId>,
    void: TypeId,
    boolean: TypeId,
}

/// What an instruction does, and the type of its result.
type Decoded = Outcome<(Opcode, TypeId)>;

/// The fields of a record that have not been read yet.
type Fields<'f, 'record> = &'f mut &'record [u64];

#[inline]
fn take(fields: Fields<'_, '_>) -> Outcome<u64> {
    fields.split_off_first().copied().ok_or(WRONG_LENGTH)
}

fn ordering(field: u64) -> Ordering {
    Ordering::of(field).unwrap_or(Ordering::Sequential)
}

impl Reader<'_> {
    pub(super) fn function_block(&mut self) -> Read<()> {
        self.check_references()?;
        let position = self.bodies.pop_front().ok_or("the bitcode has a body for no function")?;
        self.first_local = self.module.values.len() as u32;
        self.global_count = self.global_count.min(self.first_local);
        if let Shape::Function { parameters, .. } = &self.module.types[self.module.functions[position].ty].0 {
            if parameters.len() > MOST_PARAMETERS {
                return Err(format!("a function has more than {MOST_PARAMETERS} parameters").into());
            }
            let argument = |(position, &ty)| Value { ty, kind: ValueKind::Argument(position) };
            self.module.values.alloc_many(parameters.iter().enumerate().map(argument));
        }
        let first = self.module.instructions.len();
        let void = self.module.intern(Shape::Void);
        let boolean = self.module.intern(Shape::Int(1));
        Body { reader: self, block: 0, block_count: 0, location: None, void, boolean }.read(first)?;
        self.module.functions[position].body = first..self.module.instructions.len();
        self.check_references()
    }
}

impl Body<'_, '_> {
    fn read(&mut self, first: usize) -> Read<()> {
        let mut fields = Vec::with_capacity(32);
        loop {
            match self.reader.stream.next(&mut fields)? {
                Entry::Record(code) => {
                    self.record(code, &fields).map_err(|flaw| malformed("a function", code, flaw))?
                }
                Entry::Block(Some(BlockId::Constants)) => self.reader.constant_block()?,
                Entry::Block(Some(BlockId::Attachments)) => {
                    self.reader.records("the attached metadata", |reader, code, fields| {
                        reader.attachment(first, code, fields)
                    })?
                }
                Entry::Block(Some(BlockId::Names)) => self.reader.records("the names", |_, _, _| Ok(()))?,
                Entry::Block(_) => self.reader.stream.skip(),
                Entry::End if self.block == self.block_count && self.block > 0 => return Ok(()),
                Entry::End => {
                    return Err("a function's last block does not end with a branch or a return".into());
                }
            }
        }
    }

    fn record(&mut self, code: u64, mut fields: &[u64]) -> Outcome {
        let record = FunctionRecord::of(code).ok_or("DXIL has no such instruction")?;
        match (record, fields) {
            (FunctionRecord::DeclareBlocks, &[count, ..]) if self.block_count == 0 => {
                self.block_count = count as u32
            }
            (FunctionRecord::Location, &[line, column, scope, _inlined_at, ..]) => {
                let parent = self.reader.optional_node(scope);
                let location = Metadata::Debug { line: line as u32, column: column as u32, parent };
                self.location = Some(self.reader.module.metadata.alloc(location));
                self.locate()?;
            }
            (FunctionRecord::SameLocation, _) => self.locate()?,
            _ if self.block >= self.block_count => return Err("it stands after the last block"),
            _ => {
                let (opcode, ty) = self.instruction(record, &mut fields)?;
                let module = &mut self.reader.module;
                let position = module.append(opcode, ty, self.block, 0);
                if ty != self.void {
                    module.values.alloc(Value { ty, kind: ValueKind::Result(position) });
                }
                if opcode.ends_block() {
                    self.block += 1;
                }
            }
        }
        Ok(())
    }

    fn locate(&mut self) -> Outcome {
        self.reader.module.instructions.last_mut().ok_or("it follows no instruction")?.location =
            self.location;
        Ok(())
    }

    fn shape(&self, ty: TypeId) -> &Shape<TypeId> {
        self.reader.module.shape(ty)
    }

    #[inline]
    fn operand(&mut self, field: u64) -> ValueId {
        let reader = &mut *self.reader;
        let next = reader.module.values.len() as u32 - reader.first_local + reader.global_count;
        let value =
            reader.value(if reader.has_relative_ids { u64::from(next).wrapping_sub(field) } else { field });
        reader.module.operands.push(value);
        value
    }

    /// An operand whose type follows from the instruction.
    #[inline]
    fn untyped(&mut self, fields: Fields<'_, '_>) -> Outcome<ValueId> {
        Ok(self.operand(take(fields)?))
    }

    /// An operand that is followed by its type if it is defined later. Returns the type.
    #[inline]
    fn typed(&mut self, fields: Fields<'_, '_>) -> Outcome<TypeId> {
        let value = self.untyped(fields)?;
        if index(value) < self.reader.module.values.len() {
            return Ok(self.reader.module.values[value].ty);
        }
        let ty = self.reader.ty(take(fields)?)?;
        self.reader.promised_types.push((value, ty));
        Ok(ty)
    }

    /// An operand that is given by its own number, not by its distance.
    fn absolute(&mut self, number: u64, ty: TypeId) {
        let value = self.reader.value_of_type(number, ty);
        self.reader.module.operands.push(value);
    }

    fn block(&mut self, field: u64) -> Outcome {
        self.reader.module.immediates.push(field as u32);
        if field < self.block_count.into() { Ok(()) } else { Err("it names a block that does not exist") }
    }

    fn instruction(&mut self, record: FunctionRecord, fields: Fields<'_, '_>) -> Decoded {
        use FunctionRecord::*;
        match record {
            Call => self.call(fields),
            Binary => self.binary(fields),
            Cast => self.cast(fields),
            Compare | OldCompare => self.compare(fields),
            ExtractValue | InsertValue => self.aggregate(record == InsertValue, fields),
            ExtractElement | InsertElement | Shuffle | Select => self.vector(record, fields),
            Phi => self.phi(fields),
            Return | Branch | Switch | Unreachable => Ok((self.terminator(record, fields)?, self.void)),
            Alloca => self.alloca(fields),
            Load | AtomicLoad => self.load(record == AtomicLoad, fields),
            Store | AtomicStore => {
                self.typed(fields)?;
                self.typed(fields)?;
                Ok((Opcode::Store(access(record == AtomicStore, fields)?), self.void))
            }
            ElementPointer => self.element_pointer(fields),
            AtomicUpdate | CompareExchange => self.atomic(record == CompareExchange, fields),
            Fence => Ok((Opcode::Fence, self.void)),
            VariableArgument => {
                let &&[_, list, result] = &*fields else { return Err(WRONG_LENGTH) };
                self.operand(list);
                Ok((Opcode::VariableArgument, self.reader.ty(result)?))
            }
            DeclareBlocks | Location | SameLocation => Err(WRONG_LENGTH),
        }
    }

    fn call(&mut self, fields: Fields<'_, '_>) -> Decoded {
        let attributes = take(fields)?;
        let convention = take(fields)?;
        let explicit = match convention & call::HAS_EXPLICIT_TYPE {
            0 => None,
            _ => Some(self.reader.ty(take(fields)?)?),
        };
        let callee = self.typed(fields)?;
        let &Shape::Pointer(Some(ty), _) = self.shape(callee) else {
            return Err("its callee is no function");
        };
        let &Shape::Function { result, ref parameters, is_variadic } = self.shape(ty) else {
            return Err("its callee is no function");
        };
        if explicit.is_some_and(|explicit| explicit != ty) {
            return Err("its callee has another type than the call says");
        }
        let arguments =
            fields.split_off(..parameters.len()).ok_or("it has fewer arguments than its callee")?;
        // Only debug information passes metadata, and then nothing else.
        if !parameters.first().is_some_and(|&first| matches!(self.shape(first), Shape::Metadata)) {
            for &argument in arguments {
                self.operand(argument);
            }
        }
        while !fields.is_empty() {
            if !is_variadic {
                return Err("it has more arguments than its callee");
            }
            self.typed(fields)?;
        }
        if let Some(attributes) = self.reader.attributes(attributes).cloned() {
            let module = &mut self.reader.module;
            module.call_attributes.push((module.instructions.len(), attributes));
        }
        Ok((Opcode::Call { must_be_tail: convention & call::MUST_BE_TAIL != 0 }, result))
    }

    fn is_float(&self, ty: TypeId) -> bool {
        let scalar = if let &Shape::Vector(_, element) = self.shape(ty) { element } else { ty };
        matches!(self.shape(scalar), Shape::Float(_))
    }

    fn binary(&mut self, fields: Fields<'_, '_>) -> Decoded {
        let ty = self.typed(fields)?;
        self.untyped(fields)?;
        let number = Some(take(fields)?).filter(|&number| number < Binary::FLOAT);
        let operation =
            number.and_then(|number| Binary::of(number + if self.is_float(ty) { Binary::FLOAT } else { 0 }));
        Ok((Opcode::Binary(operation.ok_or("its operands' type has no such operation")?), ty))
    }

    fn cast(&mut self, fields: Fields<'_, '_>) -> Decoded {
        self.typed(fields)?;
        let &&[ty, cast] = &*fields else { return Err(WRONG_LENGTH) };
        Ok((Opcode::Cast(Cast::of(cast).ok_or("LLVM has no such cast")?), self.reader.ty(ty)?))
    }

    fn compare(&mut self, fields: Fields<'_, '_>) -> Decoded {
        let ty = self.typed(fields)?;
        self.untyped(fields)?;
        let predicate = Predicate::of(take(fields)?).ok_or("LLVM has no such comparison")?;
        // A comparison of floats may have flags.
        if fields.len() > usize::from(self.is_float(ty)) {
            return Err(WRONG_LENGTH);
        }
        Ok((Opcode::Compare(predicate), self.reader.module.shaped_like(ty, self.boolean)))
    }

    fn aggregate(&mut self, inserts: bool, fields: Fields<'_, '_>) -> Decoded {
        let whole = self.typed(fields)?;
        if inserts {
            self.typed(fields)?;
        }
        let module = &mut self.reader.module;
        module.immediates.extend(fields.iter().map(|&field| u32::try_from(field).unwrap_or(u32::MAX)));
        let member =
            module.extracted(whole, module.pending_immediates()).ok_or("its indices name no member")?;
        Ok(if inserts { (Opcode::InsertValue, whole) } else { (Opcode::ExtractValue, member) })
    }

    fn vector(&mut self, record: FunctionRecord, fields: Fields<'_, '_>) -> Decoded {
        let first = self.typed(fields)?;
        if record != FunctionRecord::ExtractElement {
            self.untyped(fields)?;
        }
        let last = self.typed(fields)?;
        match (record, self.shape(first)) {
            (FunctionRecord::Select, _) => Ok((Opcode::Select, first)),
            (FunctionRecord::ExtractElement, &Shape::Vector(_, element)) => {
                Ok((Opcode::ExtractElement, element))
            }
            (FunctionRecord::InsertElement, Shape::Vector(..)) => Ok((Opcode::InsertElement, first)),
            (_, &Shape::Vector(_, element)) => {
                Ok((Opcode::Shuffle, self.reader.module.shaped_like(last, element)))
            }
            _ => Err("its first operand is no vector"),
        }
    }

    fn phi(&mut self, fields: Fields<'_, '_>) -> Decoded {
        let (&[ty], entries) = fields.as_rchunks() else { return Err(WRONG_LENGTH) };
        for &[value, block] in entries {
            // A phi's value may be defined later, so its distance has a sign.
            self.operand(if self.reader.has_relative_ids { signed(value) as u64 } else { value });
            self.block(block)?;
        }
        Ok((Opcode::Phi, self.reader.ty(ty)?))
    }

    fn terminator(&mut self, record: FunctionRecord, fields: Fields<'_, '_>) -> Outcome<Opcode> {
        match (record, *fields) {
            (FunctionRecord::Unreachable, _) => Ok(Opcode::Unreachable),
            (FunctionRecord::Return, []) => Ok(Opcode::Return),
            (FunctionRecord::Return, _) => {
                self.typed(fields)?;
                if fields.is_empty() { Ok(Opcode::Return) } else { Err(WRONG_LENGTH) }
            }
            (FunctionRecord::Branch, &[target]) => self.block(target).map(|()| Opcode::Branch),
            (FunctionRecord::Branch, &[if_true, if_false, condition]) => {
                self.operand(condition);
                self.block(if_true).and(self.block(if_false)).map(|()| Opcode::Branch)
            }
            (FunctionRecord::Switch, &[ty, selector, default, ref cases @ ..]) => {
                let (cases, []) = cases.as_chunks() else { return Err(WRONG_LENGTH) };
                self.operand(selector);
                self.block(default)?;
                for &[value, target] in cases {
                    self.absolute(value, self.reader.ty(ty)?);
                    self.block(target)?;
                }
                Ok(Opcode::Switch)
            }
            _ => Err(WRONG_LENGTH),
        }
    }

    fn alloca(&mut self, fields: Fields<'_, '_>) -> Decoded {
        let &&[ty, count_type, count, alignment] = &*fields else { return Err(WRONG_LENGTH) };
        has_alignment(alignment & !(alloca::IS_ARGUMENT | alloca::HAS_EXPLICIT_TYPE))?;
        self.absolute(count, self.reader.ty(count_type)?);
        let ty = self.reader.ty(ty)?;
        let target = match *self.shape(ty) {
            _ if alignment & alloca::HAS_EXPLICIT_TYPE != 0 => ty,
            Shape::Pointer(Some(target), _) => target,
            _ => return Err("its type is no pointer"),
        };
        Ok((Opcode::Alloca, self.reader.module.intern(Shape::Pointer(Some(target), 0))))
    }

    fn load(&mut self, is_atomic: bool, fields: Fields<'_, '_>) -> Decoded {
        let pointer = self.typed(fields)?;
        let &Shape::Pointer(Some(target), _) = self.shape(pointer) else {
            return Err("it loads from no pointer");
        };
        // The access has two or four fields, and the type may stand before them.
        let ty = if fields.len() % 2 == 1 { self.reader.ty(take(fields)?)? } else { target };
        Ok((Opcode::Load(access(is_atomic, fields)?), ty))
    }

    fn element_pointer(&mut self, fields: Fields<'_, '_>) -> Decoded {
        let _is_in_bounds = take(fields)?;
        let source = self.reader.ty(take(fields)?)?;
        let pointer = self.typed(fields)?;
        while !fields.is_empty() {
            self.typed(fields)?;
        }
        let module = &mut self.reader.module;
        if !module.points_to(pointer, source) {
            return Err("its pointer does not point to the type that it names");
        }
        let indices = module.pending_operands()[1..].to_vec();
        Ok((
            Opcode::ElementPointer,
            module.element_pointer(source, pointer, &indices).ok_or("its indices name no element")?,
        ))
    }

    fn atomic(&mut self, compares: bool, fields: Fields<'_, '_>) -> Decoded {
        /// The number of atomic operations, from `xchg` to `umin`.
        const OPERATION_COUNT: u64 = 11;
        let pointer = self.typed(fields)?;
        let &Shape::Pointer(Some(target), _) = self.shape(pointer) else {
            return Err("it changes no pointer's target");
        };
        if compares {
            self.typed(fields)?;
        }
        self.untyped(fields)?;
        match **fields {
            [_is_volatile, success, _scope, ref rest @ ..] if compares => {
                // An older form has no ordering for failure.
                let failure = rest.first().copied().unwrap_or(Ordering::Monotonic as u64);
                let opcode =
                    Opcode::CompareExchange { success: ordering(success), failure: ordering(failure) };
                Ok((
                    opcode,
                    self.reader.module.intern(Shape::Struct(String::new(), vec![target, self.boolean])),
                ))
            }
            [operation, _is_volatile, order, _scope] if operation < OPERATION_COUNT => {
                Ok((Opcode::AtomicUpdate(ordering(order)), target))
            }
            [_, _, _, _] => Err("LLVM has no such atomic operation"),
            _ => Err(WRONG_LENGTH),
        }
    }
}

/// The last fields of a load or a store.
fn access(is_atomic: bool, fields: &[u64]) -> Outcome<Access> {
    match *fields {
        [alignment, _is_volatile] if !is_atomic => {
            Ok(Access { ordering: Ordering::Plain, has_alignment: has_alignment(alignment)? })
        }
        [alignment, _is_volatile, order, _scope] if is_atomic && order != Ordering::Plain as u64 => {
            Ok(Access { ordering: ordering(order), has_alignment: has_alignment(alignment)? })
        }
        _ => Err(WRONG_LENGTH),
    }
}
