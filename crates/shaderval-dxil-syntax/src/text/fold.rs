//! Works out constant expressions of numbers, as LLVM does while it reads them. Bitcode has them worked out already.

use crate::ir::{Module, Shape, TypeId, Value, ValueId, ValueKind, sign_extended};
use crate::opcode::{Binary, Cast, Opcode};

/// An integer constant, read in both ways.
#[derive(Clone, Copy)]
struct Integer {
    signed: i64,
    unsigned: u64,
    bits: u32,
}

impl Module {
    /// The value of an expression, or else the expression itself.
    pub(super) fn folded(&mut self, ty: TypeId, opcode: Opcode, operands: Vec<ValueId>) -> ValueId {
        if let Some(same) = self.chosen_operand(opcode, &operands).filter(|&same| self.values[same].ty == ty)
        {
            return same;
        }
        let kind = match *self.shape(ty) {
            Shape::Int(bits @ ..=64) => self
                .integer_result(opcode, &operands)
                .map(|number| ValueKind::Int(sign_extended(number, bits))),
            Shape::Float(32) => {
                self.float_result(opcode, &operands).map(|x| ValueKind::Float((x as f32).into()))
            }
            Shape::Float(64) => self.float_result(opcode, &operands).map(ValueKind::Float),
            _ => None,
        };
        self.values.alloc(Value { ty, kind: kind.unwrap_or(ValueKind::Expression(opcode, operands)) })
    }

    /// A member or an element of a constant.
    pub(super) fn constant_part(&mut self, whole: ValueId, position: u64) -> Option<ValueId> {
        let ty = *self.type_of(whole).member(position)?;
        match self.values[whole].kind.clone() {
            ValueKind::Aggregate(parts) => parts.get(position as usize).copied(),
            kind @ (ValueKind::Zero | ValueKind::Undef) => Some(self.values.alloc(Value { ty, kind })),
            _ => None,
        }
    }

    /// The operand that the expression gives unchanged, if that has the expression's type.
    fn chosen_operand(&self, opcode: Opcode, operands: &[ValueId]) -> Option<ValueId> {
        match (opcode, operands) {
            (Opcode::Cast(Cast::Bits), &[value]) => Some(value),
            (Opcode::ElementPointer, &[pointer, offset]) if self.int(offset) == Some(0) => Some(pointer),
            (Opcode::Select, &[condition, if_true, if_false]) => {
                Some(if self.int(condition)? == 0 { if_false } else { if_true })
            }
            _ => None,
        }
    }

    fn integer(&self, value: ValueId) -> Option<Integer> {
        let &Shape::Int(bits @ ..=64) = self.type_of(value) else { return None };
        let signed = self.int(value)?;
        Some(Integer { signed, unsigned: signed as u64 & u64::MAX >> (u64::BITS - bits), bits })
    }

    fn float(&self, value: ValueId) -> Option<f64> {
        if let ValueKind::Float(number) = self.values[value].kind { Some(number) } else { None }
    }

    fn integer_result(&self, opcode: Opcode, operands: &[ValueId]) -> Option<i64> {
        match (opcode, operands) {
            (Opcode::Binary(operation), &[left, right]) => {
                integer_arithmetic(operation, self.integer(left)?, self.integer(right)?)
            }
            (Opcode::Compare(predicate), &[left, right]) => {
                comparison(predicate.integer_word()?, self.integer(left)?, self.integer(right)?)
                    .map(i64::from)
            }
            (Opcode::Cast(Cast::Truncate | Cast::SignExtend), &[value]) => self.int(value),
            (Opcode::Cast(Cast::ZeroExtend), &[value]) => Some(self.integer(value)?.unsigned as i64),
            (Opcode::Cast(Cast::FloatToSigned | Cast::FloatToUnsigned), &[value]) => {
                Some(self.float(value)? as i64)
            }
            _ => None,
        }
    }

    fn float_result(&self, opcode: Opcode, operands: &[ValueId]) -> Option<f64> {
        match (opcode, operands) {
            (Opcode::Binary(operation), &[left, right]) => {
                let (left, right) = (self.float(left)?, self.float(right)?);
                match operation {
                    Binary::FloatAdd => Some(left + right),
                    Binary::FloatSubtract => Some(left - right),
                    Binary::FloatMultiply => Some(left * right),
                    Binary::FloatDivide => Some(left / right),
                    Binary::FloatRemainder => Some(left % right),
                    _ => None,
                }
            }
            (Opcode::Cast(Cast::FloatTruncate | Cast::FloatExtend), &[value]) => self.float(value),
            (Opcode::Cast(Cast::SignedToFloat), &[value]) => Some(self.int(value)? as f64),
            (Opcode::Cast(Cast::UnsignedToFloat), &[value]) => Some(self.integer(value)?.unsigned as f64),
            _ => None,
        }
    }
}

/// `None` if the result is undefined.
fn integer_arithmetic(operation: Binary, left: Integer, right: Integer) -> Option<i64> {
    let shift = (right.unsigned < left.bits.into()).then_some(right.unsigned);
    Some(match operation {
        Binary::Add => left.signed.wrapping_add(right.signed),
        Binary::Subtract => left.signed.wrapping_sub(right.signed),
        Binary::Multiply => left.signed.wrapping_mul(right.signed),
        Binary::UnsignedDivide => left.unsigned.checked_div(right.unsigned)? as i64,
        Binary::SignedDivide => left.signed.checked_div(right.signed)?,
        Binary::UnsignedRemainder => left.unsigned.checked_rem(right.unsigned)? as i64,
        Binary::SignedRemainder => left.signed.checked_rem(right.signed)?,
        Binary::ShiftLeft => left.signed << shift?,
        Binary::LogicalShiftRight => (left.unsigned >> shift?) as i64,
        Binary::ArithmeticShiftRight => left.signed >> shift?,
        Binary::And => left.signed & right.signed,
        Binary::Or => left.signed | right.signed,
        Binary::Xor => left.signed ^ right.signed,
        _ => return None,
    })
}

/// `predicate` is a word such as `ult`.
fn comparison(predicate: &str, left: Integer, right: Integer) -> Option<bool> {
    let is_signed = predicate.starts_with('s');
    let order = if is_signed { left.signed.cmp(&right.signed) } else { left.unsigned.cmp(&right.unsigned) };
    Some(match predicate.trim_start_matches(['s', 'u']) {
        "eq" => order.is_eq(),
        "ne" => order.is_ne(),
        "gt" => order.is_gt(),
        "ge" => order.is_ge(),
        "lt" => order.is_lt(),
        "le" => order.is_le(),
        _ => return None,
    })
}
