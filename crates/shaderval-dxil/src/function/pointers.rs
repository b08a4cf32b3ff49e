//! Casts, offsets and atomic instructions.

use shaderval_dxil_syntax::{Cast, Opcode, Shape};

use super::body::{Instruction, Leaf, Value};
use super::checker::Checker;
use crate::model::Flags;
use crate::rules::code;
use crate::types::{Ty, space};

/// A number of minimum precision takes 32 bits.
fn size_in_memory(ty: &Ty, has_native_16_bits: bool) -> u64 {
    let is_widened = !has_native_16_bits
        && matches!(ty.without_arrays().scalar().shape, Shape::Int(16) | Shape::Float(16));
    if is_widened { 2 * ty.size } else { ty.size }
}

impl Checker<'_> {
    pub(super) fn check_pointers(&mut self, instruction: &Instruction<'_>, operands: &[Value]) {
        let body = self.body;
        let ty = instruction.ty;
        match (instruction.opcode, operands) {
            (Opcode::Cast(Cast::Bits), &[value]) => self.check_bit_cast(body.type_of(value), ty),
            (Opcode::Cast(Cast::AddressSpace), &[value]) => {
                let has_generic =
                    [body.type_of(value), ty].iter().any(|side| side.space() == Some(space::GENERIC));
                expect!(
                    self.findings,
                    has_generic,
                    code::NoGenericPtrAddrSpaceCast,
                    "one side of this cast must be the generic address space"
                );
            }
            (Opcode::ElementPointer, &[pointer, ref indices @ ..]) => self.check_bounds(pointer, indices, ty),
            (Opcode::AtomicUpdate(_) | Opcode::CompareExchange { .. }, &[pointer, value, ..]) => {
                let space = body.type_of(pointer).space();
                expect!(
                    self.findings,
                    matches!(space, Some(space::GROUP_SHARED | space::NODE_RECORD)),
                    code::AtomicOpNonGroupsharedOrRecord,
                    "an atomic instruction needs group-shared memory or a node's record"
                );
                let is_constant = matches!(body.base(pointer), Some(Leaf::Global { is_constant: true, .. }));
                expect!(
                    self.findings,
                    !is_constant,
                    code::AtomicConst,
                    "an atomic instruction cannot change a constant"
                );
                if body.type_of(value).is_int(64) {
                    // DXC sets this flag for a node's record too.
                    self.need(Flags::SHARED_ATOMICS_64);
                    expect!(
                        self.findings,
                        self.target.minor >= 6,
                        code::OpcodeInInvalidFunction,
                        "an atomic instruction of 64 bits needs shader model 6.6"
                    );
                }
            }
            _ => {}
        }
        let keeps_variable = matches!(instruction.opcode, Opcode::ElementPointer | Opcode::Cast(Cast::Bits));
        expect!(
            self.findings,
            keeps_variable || ty.space() != Some(space::GROUP_SHARED),
            code::FailToResloveTGSMPointer,
            "a pointer to group-shared memory must come straight from one variable"
        );
    }

    fn check_bit_cast(&mut self, from: &Ty, to: &Ty) {
        // Lifetime markers take `i8*`.
        if to.pointee().is_some_and(|target| target.is_int(8)) {
            return;
        }
        let is_native = self.target.has_native_16_bits;
        if let (Some(from), Some(to)) = (from.pointee(), to.pointee()) {
            expect!(
                self.findings,
                size_in_memory(from, is_native) == size_in_memory(to, is_native),
                code::PtrBitCast,
                "a pointer to `{}` can be cast only to a type of the same size, not to `{}`",
                from,
                to
            );
        }
        let sides = [from, to].map(|side| side.pointee().unwrap_or(side).without_arrays());
        let has_struct = sides.iter().any(|side| side.members().is_some());
        expect!(
            self.findings,
            !has_struct || self.target.is_library(),
            code::StructBitCast,
            "a struct cannot be bit-cast"
        );
        let is_narrow = sides.iter().any(|side| matches!(side.shape, Shape::Int(..32) | Shape::Float(16)));
        expect!(
            self.findings,
            !is_narrow || is_native,
            code::MinPrecisonBitCast,
            "a minimum-precision value has no fixed bits to cast"
        );
    }

    /// With constant indices, `getelementptr` must stay within what its pointer points to.
    fn check_bounds(&mut self, pointer: Value, indices: &[Value], result: &Ty) {
        let (Some(whole), Some(element)) = (self.body.type_of(pointer).pointee(), result.pointee()) else {
            return;
        };
        let Some((&first, rest)) = indices.split_first() else { return };
        let step = |(ty, offset): (_, i128), &index: &Value| {
            let (ty, index): (&Ty, _) = (ty, self.body.int(index)?);
            let member = ty.shape.member(index as u64)?;
            let distance =
                ty.offset_of(index as usize).map_or(i128::from(index) * i128::from(member.size), i128::from);
            Some((member, offset + distance))
        };
        let start = self.body.int(first).map(|first| (whole, i128::from(first) * i128::from(whole.size)));
        if let Some((_, offset)) = start.and_then(|start| rest.iter().try_fold(start, step)) {
            let is_within = (0..=whole.size.into()).contains(&(offset + i128::from(element.size)));
            expect!(
                self.findings,
                is_within,
                code::InBoundsAccess,
                "this points to byte {} of `{}`, which has {}",
                offset,
                whole,
                whole.size
            );
        }
    }
}
