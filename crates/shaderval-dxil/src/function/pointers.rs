//! Casts, offsets and atomic instructions.

use shaderval_dxil_syntax::{Cast, Opcode, Shape};

use super::body::{Instruction, Leaf, Value};
use super::checker::Checker;
use crate::model::Flags;
use crate::rules::code;
use crate::types::{MATRIX_PREFIX, Ty, space};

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
                self.need(
                    Flags::SHARED_ATOMICS_64
                        .when(space == Some(space::GROUP_SHARED) && body.type_of(value).is_int(64)),
                );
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
        let are_pointers = from.space().is_some();
        let [from, to] = [from, to].map(|side| side.pointee().unwrap_or(side).without_arrays());
        // Lifetime markers take `i8*`.
        if are_pointers && to.is_int(8) {
            return;
        }
        if from.members().is_some() || to.members().is_some() {
            let is_resized = to.members().is_none()
                && from.size != to.size
                && !from.struct_name().is_some_and(|name| name.starts_with(MATRIX_PREFIX));
            expect!(
                self.findings,
                !is_resized,
                code::PtrBitCast,
                "a pointer to `{}` can be cast only to elements of the same size, not to `{}`",
                from,
                to
            );
            return expect!(
                self.findings,
                self.target.is_library(),
                code::StructBitCast,
                "a struct cannot be bit-cast"
            );
        }
        let bits =
            |ty: &Ty| if let Shape::Int(bits) | Shape::Float(bits) = ty.shape { Some(bits) } else { None };
        expect!(
            self.findings,
            !are_pointers || bits(from.scalar()) == bits(to.scalar()),
            code::PtrBitCast,
            "a pointer to `{}` can be cast only to elements of the same size, not to `{}`",
            from,
            to
        );
        let has_16_bits = [from, to].iter().any(|side| bits(side) == Some(16));
        expect!(
            self.findings,
            !has_16_bits || self.target.has_native_16_bits,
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
