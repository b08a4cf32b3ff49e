//! A function's body. Operands count back from the value being defined.

use super::stream::Entry;
use super::{Reader, cast, malformed, signed};
use crate::*;

struct Body {
    block: u32,
    edges: Vec<(u32, u32)>,
    void: TypeId,
    location: Option<MetadataId>,
}

impl Reader<'_> {
    pub(super) fn function(&mut self) -> Read<()> {
        self.check_references()?;
        let position = self.bodies.pop_front().ok_or("the bitcode has a body for no function")?;
        self.first_local = self.module.values.len() as u32;
        (self.global_count, self.constant_type) = (self.global_count.min(self.first_local), None);
        if let Type::Function(_, parameters) = &self.module.types[self.module.functions[position].ty] {
            if parameters.len() > MOST_PARAMETERS {
                return Err(format!("a function has more than {MOST_PARAMETERS} parameters").into());
            }
            self.module.values.alloc_many(
                parameters
                    .iter()
                    .enumerate()
                    .map(|(position, &ty)| Value { ty, kind: ValueKind::Argument(position) }),
            );
        }
        let (first, mut fields) = (self.module.instructions.len(), Vec::new());
        let mut body =
            Body { block: 0, edges: Vec::new(), void: self.module.intern(Type::Void), location: None };
        loop {
            match self.stream.next(&mut fields)? {
                Entry::Record(code) => {
                    self.instruction(code, &fields, &mut body).ok_or_else(|| malformed("a function", code))?
                }
                Entry::Block(11) => self.records("the constants", Self::constant)?,
                Entry::Block(16) => self.records("the attached metadata", |reader, _, fields| {
                    reader.attachments(first, fields)
                })?,
                Entry::Block(_) => self.stream.skip(),
                Entry::End => break,
            }
        }
        let is_closed = self.module.instructions[first..].last().is_some_and(|last| last.opcode.ends_block());
        if !is_closed || body.edges.iter().any(|&(_, target)| target >= body.block) {
            return Err("a function's blocks are incomplete".into());
        }
        let function = &mut self.module.functions[position];
        (function.body, function.edges) = (first..self.module.instructions.len(), body.edges);
        self.check_references()
    }

    fn attachments(&mut self, first: usize, fields: &[u64]) -> Option<()> {
        // With an even count, they are the function's own.
        let Some((&number, pairs)) = fields.split_first().filter(|_| fields.len() % 2 == 1) else {
            return Some(());
        };
        let position = first
            .checked_add(number as usize)
            .filter(|&position| position < self.module.instructions.len())?;
        for pair in pairs.chunks(2) {
            let attachment = (
                position,
                self.metadata_kinds.get(&pair[0]).filter(|kind| kind.len() < 256)?.clone(),
                self.node(pair[1].wrapping_add(1))?,
            );
            self.module.attachments.push(attachment);
        }
        Some(())
    }

    #[inline]
    fn operand(&mut self, distance: u64) -> ValueId {
        let next = self.module.values.len() as u32 - self.first_local + self.global_count;
        let value = self.value(next.wrapping_sub(distance as u32).into());
        self.module.operands.push(value);
        value
    }

    #[inline]
    fn untyped(&mut self, fields: &mut &[u64]) -> Option<ValueId> {
        Some(self.operand(*fields.split_off_first()?))
    }

    /// One that is defined later is followed by its type.
    #[inline]
    fn typed(&mut self, fields: &mut &[u64]) -> Option<TypeId> {
        let value = self.untyped(fields)?;
        if index(value) < self.module.values.len() {
            Some(self.module.values[value].ty)
        } else {
            self.ty(*fields.split_off_first()?)
        }
    }

    fn call(&mut self, fields: &mut &[u64]) -> Option<TypeId> {
        let flags = fields.split_off(..2)?[1];
        let explicit = if flags >> 15 & 1 == 1 { Some(self.ty(*fields.split_off_first()?)?) } else { None };
        let callee = self.typed(fields)?;
        let ty = explicit.or(if let Type::Pointer(target, _) = self.module.types[callee] {
            target
        } else {
            None
        })?;
        for position in 0.. {
            let Type::Function(result, parameters) = &self.module.types[ty] else { break };
            match parameters.get(position).map(|&parameter| &self.module.types[parameter]) {
                Some(Type::Other) => _ = fields.split_off_first()?,
                Some(_) => _ = self.untyped(fields)?,
                None => return Some(*result),
            }
        }
        None
    }

    fn instruction(&mut self, code: u64, mut fields: &[u64], body: &mut Body) -> Option<()> {
        let (fields, start) = (&mut fields, self.module.operands.len());
        let (opcode, ty) = match code {
            1 => return Some(()),
            33 | 35 => {
                if let &[line, column, scope, ..] = *fields {
                    let parent = self.node(scope);
                    body.location = Some(self.module.metadata.alloc(Metadata::Debug {
                        line: line as u32,
                        column: column as u32,
                        parent,
                    }));
                }
                return Some(self.module.instructions.last_mut()?.location = body.location);
            }
            2 | 28 => {
                let (ty, _) = (self.typed(fields)?, self.untyped(fields)?);
                match (code, fields.first()?, &self.module.types[ty]) {
                    (28, ..) => {
                        let boolean = self.module.intern(Type::Int(1));
                        (Opcode::Compare, self.module.shaped_like(ty, boolean))
                    }
                    (_, 3, _) => (Opcode::UnsignedDivision, ty),
                    (_, 4, Type::Int(_)) => (Opcode::SignedDivision, ty),
                    _ => (Opcode::OtherBinary, ty),
                }
            }
            3 => self.typed(fields).and_then(|_| Some((cast(*fields.get(1)?), self.ty(fields[0])?)))?,
            6 => (Opcode::ExtractElement, (self.typed(fields)?, self.typed(fields)?).0),
            7 | 8 | 29 => {
                let (ty, _, last) = (self.typed(fields)?, self.untyped(fields)?, self.typed(fields)?);
                match code {
                    7 => (Opcode::InsertElement, ty),
                    8 => (Opcode::Shuffle, self.module.shaped_like(last, self.module.element(ty, 0)?)),
                    _ => (Opcode::Select, ty),
                }
            }
            10 => (
                Opcode::Return,
                if fields.is_empty() { body.void } else { self.typed(fields).map(|_| body.void)? },
            ),
            11 => {
                body.edges.extend(fields.iter().take(2).map(|&target| (body.block, target as u32)));
                fields.get(2).into_iter().for_each(|&condition| _ = self.operand(condition));
                (Opcode::Branch, body.void)
            }
            12 => {
                self.operand(*fields.get(1)?);
                body.edges
                    .extend(fields.iter().skip(2).step_by(2).map(|&target| (body.block, target as u32)));
                (Opcode::Switch, body.void)
            }
            15 => (Opcode::Unreachable, body.void),
            16 => {
                fields
                    .iter()
                    .skip(1)
                    .step_by(2)
                    .for_each(|&distance| _ = self.operand(signed(distance) as u64));
                (Opcode::Phi, self.ty(*fields.first()?)?)
            }
            19 => {
                let (ty, is_explicit) = (self.ty(*fields.first()?)?, fields.get(3)? & 64 != 0);
                (
                    Opcode::Alloca,
                    if is_explicit { self.module.intern(Type::Pointer(Some(ty), 0)) } else { ty },
                )
            }
            20 | 41 => self.typed(fields).and_then(|_| Some((Opcode::Load, self.ty(*fields.first()?)?)))?,
            26 => {
                let whole = self.typed(fields)?;
                (
                    Opcode::ExtractValue(*fields.first()? as u32),
                    fields.iter().try_fold(whole, |ty, &position| self.module.element(ty, position))?,
                )
            }
            27 => (Opcode::InsertValue, (self.typed(fields)?, self.typed(fields)?).0),
            34 => (Opcode::Call, self.call(fields)?),
            36 => (Opcode::Fence, body.void),
            38 => {
                let (pointer, _) = (self.typed(fields)?, self.untyped(fields)?);
                let Type::Pointer(target, _) = self.module.types[pointer] else { return None };
                (Opcode::Atomic, target?)
            }
            43 => {
                let (source, pointer) = (self.ty(fields.split_off(..2)?[1])?, self.typed(fields)?);
                while !fields.is_empty() {
                    self.typed(fields)?;
                }
                let indices = self.module.operands.get(start + 2..).unwrap_or_default().to_vec();
                (Opcode::ElementPointer, self.module.element_pointer(source, pointer, &indices)?)
            }
            44 | 45 => {
                (Opcode::Store, self.typed(fields).and_then(|_| self.typed(fields)).map(|_| body.void)?)
            }
            46 => {
                let (_, ty, _, boolean) = (
                    self.typed(fields)?,
                    self.typed(fields)?,
                    self.untyped(fields)?,
                    self.module.intern(Type::Int(1)),
                );
                (Opcode::Atomic, self.module.intern(Type::Struct(String::new(), vec![ty, boolean])))
            }
            _ => return None,
        };
        let ty = if opcode == Opcode::ExtractElement { self.module.element(ty, 0)? } else { ty };
        let position = self.module.append(opcode, ty, body.block, 0);
        body.block += u32::from(opcode.ends_block());
        if ty != body.void {
            self.module.values.alloc(Value { ty, kind: ValueKind::Result(position) });
        }
        Some(())
    }
}
