//! A block of constants, of the module or of a function.

use super::codes::{ConstantRecord, signed};
use super::reader::{Outcome, Reader, WRONG_LENGTH};
use crate::error::Read;
use crate::ir::{Shape, TypeId, Value, ValueId, ValueKind, half_to_double, sign_extended};
use crate::opcode::{Binary, Cast, Opcode, Predicate};

impl Reader<'_> {
    pub(super) fn constant_block(&mut self) -> Read<()> {
        let mut ty = self.module.intern(Shape::Int(32));
        self.records("the constants", |reader, code, fields| {
            match ConstantRecord::of(code) {
                Some(ConstantRecord::SetType) => ty = reader.ty(*fields.first().ok_or(WRONG_LENGTH)?)?,
                record => {
                    let value = reader.constant(record.unwrap_or(ConstantRecord::Undef), ty, fields)?;
                    reader.module.values.alloc(value);
                }
            }
            Ok(())
        })
    }

    fn constant(&mut self, record: ConstantRecord, ty: TypeId, fields: &[u64]) -> Outcome<Value> {
        use ConstantRecord::*;
        let kind = match (record, fields, self.module.shape(ty)) {
            (Undef, ..) => ValueKind::Undef,
            (Null, ..) => ValueKind::Zero,
            (Integer | WideInteger, &[value, ..], &Shape::Int(bits)) => {
                ValueKind::Int(sign_extended(signed(value), bits))
            }
            (Integer | WideInteger, [_, ..], _) => return Err("an integer has a type that is no integer's"),
            (Float, &[bits, ..], Shape::Float(16)) => ValueKind::Float(half_to_double(bits)),
            (Float, &[bits, ..], Shape::Float(32)) => ValueKind::Float(f32::from_bits(bits as u32).into()),
            (Float, &[bits, ..], Shape::Float(_)) => ValueKind::Float(f64::from_bits(bits)),
            (Float, [_, ..], _) => ValueKind::Undef,
            (Aggregate, [_, ..], _) => {
                let part = |(&number, position)| match self.module.shape(ty).member(position) {
                    Some(&member) => Ok(self.value_of_type(number, member)),
                    None => Err("an aggregate has more parts than its type"),
                };
                ValueKind::Aggregate(fields.iter().zip(0..).map(part).collect::<Outcome<_>>()?)
            }
            (String | TerminatedString | Data, [_, ..], _) => return self.data(record, ty, fields),
            (Binary | Cast | Select | Compare | ElementPointer | InBoundsElementPointer, ..) => {
                let (opcode, operands) = self.expression(record, fields)?;
                ValueKind::Expression(opcode, operands)
            }
            _ => return Err(WRONG_LENGTH),
        };
        Ok(Value { ty, kind })
    }

    /// Its length is that of the record, whatever its type says.
    fn data(&mut self, record: ConstantRecord, ty: TypeId, fields: &[u64]) -> Outcome<Value> {
        let mut elements = fields.to_vec();
        if record == ConstantRecord::TerminatedString {
            elements.push(0);
        }
        let length = elements.len() as u64;
        let (shape, element) = match *self.module.shape(ty) {
            Shape::Array(_, element) => (Shape::Array(length, element), element),
            Shape::Vector(_, element) => (Shape::Vector(length, element), element),
            _ => return Err("its type is no array or vector"),
        };
        if !matches!(self.module.shape(element), Shape::Int(8 | 16 | 32 | 64) | Shape::Float(_)) {
            return Err("its elements are no plain numbers");
        }
        Ok(Value { ty: self.module.intern(shape), kind: ValueKind::Data(elements) })
    }

    fn expression(&mut self, record: ConstantRecord, fields: &[u64]) -> Outcome<(Opcode, Vec<ValueId>)> {
        const UNKNOWN: &str = "LLVM has no such operation";
        Ok(match (record, fields) {
            (ConstantRecord::Binary, &[operation, left, right, ..]) => (
                Opcode::Binary(Binary::of(operation).ok_or(UNKNOWN)?),
                vec![self.value(left), self.value(right)],
            ),
            (ConstantRecord::Cast, &[cast, ty, value, ..]) => {
                (Opcode::Cast(Cast::of(cast).ok_or(UNKNOWN)?), vec![self.value_of_type(value, self.ty(ty)?)])
            }
            (ConstantRecord::Select, &[condition, if_true, if_false, ..]) => {
                (Opcode::Select, [if_true, if_false, condition].map(|number| self.value(number)).into())
            }
            (ConstantRecord::Compare, &[_, left, right, predicate, ..]) => (
                Opcode::Compare(Predicate::of(predicate).ok_or(UNKNOWN)?),
                vec![self.value(left), self.value(right)],
            ),
            (ConstantRecord::ElementPointer | ConstantRecord::InBoundsElementPointer, [_, _, ..]) => {
                // Each operand follows its type. Before them may stand the type that the first points to.
                let (source, pairs) = fields.as_rchunks::<2>();
                if let &[source] = source
                    && !self.module.points_to(self.ty(pairs[0][0])?, self.ty(source)?)
                {
                    return Err("its pointer does not point to the type that it names");
                }
                let operand = |&[ty, value]: &[u64; 2]| Ok(self.value_of_type(value, self.ty(ty)?));
                (Opcode::ElementPointer, pairs.iter().map(operand).collect::<Outcome<_>>()?)
            }
            _ => return Err(WRONG_LENGTH),
        })
    }
}
