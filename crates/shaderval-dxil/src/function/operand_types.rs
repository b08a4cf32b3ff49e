//! What the LLVM Language Reference asks of each instruction's operands and result.

use rustc_hash::FxHashSet;
use shaderval_dxil_syntax::{Access, Cast, Opcode, Ordering, Shape};

use super::body::{Instruction, Leaf, Value};
use super::checker::Checker;
use crate::rules::llvm;
use crate::types::Ty;

fn is_integer(ty: &Ty) -> bool {
    matches!(ty.shape, Shape::Int(_))
}

fn is_float(ty: &Ty) -> bool {
    matches!(ty.shape, Shape::Float(_))
}

/// The size in bits of a number, or of a vector of numbers.
fn bit_count(ty: &Ty) -> Option<u64> {
    let (Shape::Int(bits) | Shape::Float(bits)) = ty.scalar().shape else { return None };
    Some(ty.vector_length().unwrap_or(1).saturating_mul(bits.into()))
}

pub fn is_cast(cast: Cast, from: &Ty, to: &Ty) -> bool {
    use Shape::{Float, Int, Pointer};
    let has_same_length = from.vector_length() == to.vector_length();
    match (cast, &from.scalar().shape, &to.scalar().shape) {
        (Cast::Bits, Pointer(_, from), Pointer(_, to)) => has_same_length && from == to,
        (Cast::Bits, ..) => bit_count(from).is_some() && bit_count(from) == bit_count(to),
        _ if !has_same_length => false,
        (Cast::Truncate, Int(from), Int(to)) | (Cast::FloatTruncate, Float(from), Float(to)) => from > to,
        (Cast::ZeroExtend | Cast::SignExtend, Int(from), Int(to))
        | (Cast::FloatExtend, Float(from), Float(to)) => from < to,
        (Cast::AddressSpace, Pointer(_, from), Pointer(_, to)) => from != to,
        (Cast::FloatToSigned | Cast::FloatToUnsigned, Float(_), Int(_))
        | (Cast::SignedToFloat | Cast::UnsignedToFloat, Int(_), Float(_))
        | (Cast::PointerToInt, Pointer(..), Int(_))
        | (Cast::IntToPointer, Int(_), Pointer(..)) => true,
        _ => false,
    }
}

impl Checker<'_> {
    #[inline]
    fn expect_type(&mut self, operand: Value, wanted: &Ty) {
        let given = self.body.type_of(operand);
        expect!(
            self.findings,
            given.fits(wanted),
            llvm::OPERAND_TYPE,
            "an operand is `{}`, but must be `{}`",
            given,
            wanted
        );
    }

    #[inline]
    fn expect_kind(&mut self, ty: &Ty, holds: bool, wanted: &str) {
        expect!(self.findings, holds, llvm::OPERAND_TYPE, "an operand is `{}`, but must be {}", ty, wanted);
    }

    fn expect_integer(&mut self, operand: Value) {
        let ty = self.body.type_of(operand);
        self.expect_kind(ty, is_integer(ty), "an integer");
    }

    fn expect_condition(&mut self, operand: Value, length: Option<u64>) {
        let ty = self.body.type_of(operand);
        self.expect_kind(ty, ty.is_int(1) || ty.scalar().is_int(1) && ty.vector_length() == length, "`i1`");
    }

    fn expect_pointer_to(&mut self, pointer: Value, target: &Ty) {
        let ty = self.body.type_of(pointer);
        let fits = matches!(&ty.shape, Shape::Pointer(known, _) if known.as_ref().is_none_or(|known| target.fits(known)));
        expect!(
            self.findings,
            fits,
            llvm::OPERAND_TYPE,
            "an operand is `{}`, but must point to `{}`",
            ty,
            target
        );
    }

    pub(super) fn check_operand_types(&mut self, instruction: &Instruction<'_>, operands: &[Value]) {
        let body = self.body;
        let ty = instruction.ty;
        match (instruction.opcode, operands) {
            (Opcode::Call { must_be_tail }, &[callee, ref arguments @ ..]) => {
                self.check_call(callee, arguments, must_be_tail)
            }
            (Opcode::Binary(operation), &[_, right]) => {
                self.expect_type(right, ty);
                match operation.is_float() {
                    true => self.expect_kind(ty, is_float(ty.scalar()), "a float"),
                    false => self.expect_kind(ty, is_integer(ty.scalar()), "an integer"),
                }
            }
            (Opcode::Compare(predicate), &[left, right]) => {
                let compared = body.type_of(left);
                self.expect_type(right, compared);
                match (predicate.is_float(), compared.scalar()) {
                    (true, scalar) => self.expect_kind(compared, is_float(scalar), "a float"),
                    (false, scalar) => self.expect_kind(
                        compared,
                        is_integer(scalar) || scalar.space().is_some(),
                        "an integer or a pointer",
                    ),
                }
            }
            (Opcode::Cast(cast), &[value]) => self.check_cast(cast, value, ty),
            (Opcode::Select, &[_, if_false, condition]) => {
                self.expect_type(if_false, ty);
                self.expect_condition(condition, ty.vector_length());
            }
            (Opcode::Phi, _) => operands.iter().for_each(|&operand| self.expect_type(operand, ty)),
            (Opcode::ExtractElement, &[_, position]) => self.expect_integer(position),
            (Opcode::InsertElement, &[_, element, position]) => {
                self.expect_type(element, ty.scalar());
                self.expect_integer(position);
            }
            (Opcode::Shuffle, &[first, second, mask]) => {
                self.expect_type(second, body.type_of(first));
                let ty = body.type_of(mask);
                self.expect_kind(
                    ty,
                    ty.vector_length().is_some() && ty.scalar().is_int(32) && !body.varies(mask),
                    "a constant vector of `i32`",
                );
            }
            (Opcode::InsertValue, &[_, value]) => {
                let member = body
                    .immediates(instruction)
                    .iter()
                    .try_fold(ty, |ty, &index| ty.shape.member(index.into()));
                self.expect_type(value, member.unwrap_or(ty));
            }
            (Opcode::Alloca, &[count]) => {
                self.expect_integer(count);
                let target = ty.pointee().unwrap_or(ty);
                self.expect_kind(target, target.shape.is_storable(), "a type that has a size");
            }
            (Opcode::ElementPointer, [_, indices @ ..]) => {
                indices.iter().for_each(|&index| self.expect_integer(index))
            }
            (Opcode::Load(access), &[pointer]) => {
                self.expect_pointer_to(pointer, ty);
                self.check_access(access, ty, Ordering::Release);
            }
            (Opcode::Store(access), &[pointer, value]) => {
                self.expect_pointer_to(pointer, body.type_of(value));
                self.check_access(access, body.type_of(value), Ordering::Acquire);
            }
            (Opcode::AtomicUpdate(ordering), &[pointer, value]) => {
                self.check_atomic(pointer, value, ordering)
            }
            (Opcode::CompareExchange { success, failure }, &[pointer, expected, new]) => {
                self.check_atomic(pointer, expected, success);
                self.expect_type(new, body.type_of(expected));
                let is_allowed =
                    matches!(failure, Ordering::Monotonic | Ordering::Acquire | Ordering::Sequential)
                        && failure <= success;
                expect!(
                    self.findings,
                    is_allowed,
                    llvm::ATOMIC_ORDERING,
                    "a `{}` exchange cannot be `{}` when it fails",
                    success,
                    failure
                );
            }
            (Opcode::Return, _) => self.check_return(operands.first().copied()),
            (Opcode::Branch, &[condition]) => self.expect_condition(condition, None),
            (Opcode::Switch, &[selector, ref cases @ ..]) => self.check_switch(selector, cases),
            _ => {}
        }
        if self.position == 0 {
            self.check_leaves();
        }
    }

    /// Constants have no place of their own, so this runs at the first instruction.
    fn check_leaves(&mut self) {
        for (value, leaf) in self.body.leaves() {
            match (leaf, self.body.definition(value)) {
                (Leaf::Foreign, _) => {
                    report!(self.findings, llvm::DOMINANCE, "this function uses a value of another one")
                }
                (_, Some((Opcode::Cast(cast), &[operand]))) => {
                    self.check_cast(cast, operand, self.body.type_of(value))
                }
                _ => {}
            }
        }
    }

    fn check_cast(&mut self, cast: Cast, value: Value, to: &Ty) {
        let from = self.body.type_of(value);
        expect!(
            self.findings,
            is_cast(cast, from, to),
            llvm::CAST,
            "`{}` cannot make `{}` of `{}`",
            cast,
            to,
            from
        );
    }

    fn check_call(&mut self, callee: Value, arguments: &[Value], must_be_tail: bool) {
        let body = self.body;
        let Some(ty) = body.type_of(callee).pointee() else { return };
        let Shape::Function { parameters, is_variadic, .. } = &ty.shape else { return };
        // Arguments that are metadata are not kept.
        if parameters.first().is_some_and(|first| first.shape == Shape::Metadata) {
            return;
        }
        let has_right_count =
            arguments.len() == parameters.len() || *is_variadic && arguments.len() > parameters.len();
        expect!(
            self.findings,
            has_right_count,
            llvm::CALL,
            "the callee has {} parameters, but is given {} arguments",
            parameters.len(),
            arguments.len()
        );
        for (position, (&argument, parameter)) in arguments.iter().zip(parameters).enumerate() {
            let given = body.type_of(argument);
            expect!(
                self.findings,
                given.fits(parameter),
                llvm::CALL,
                "argument {} is `{}`, but the callee takes `{}`",
                position + 1,
                given,
                parameter
            );
        }
        if must_be_tail {
            let returns_next =
                body.instructions.get(self.position + 1).is_some_and(|next| next.opcode == Opcode::Return);
            expect!(
                self.findings,
                returns_next && ty == body.ty,
                llvm::TAIL_CALL,
                "a `musttail` call comes just before a return, and its callee has the caller's type"
            );
        }
    }

    /// `barred` is the ordering that only the opposite access can have.
    fn check_access(&mut self, access: Access, ty: &Ty, barred: Ordering) {
        let Access { ordering, has_alignment } = access;
        if ordering != Ordering::Plain {
            expect!(
                self.findings,
                ordering != barred && ordering != Ordering::AcquireRelease,
                llvm::ATOMIC_ORDERING,
                "this access cannot be `{}`",
                ordering
            );
            expect!(
                self.findings,
                has_alignment,
                llvm::ATOMIC_ORDERING,
                "an atomic access needs an alignment"
            );
            if ty.space().is_none() {
                self.expect_atomic_integer(ty);
            }
        }
    }

    fn expect_atomic_integer(&mut self, ty: &Ty) {
        let fits = matches!(ty.shape, Shape::Int(bits) if bits >= 8 && bits.is_power_of_two());
        self.expect_kind(ty, fits, "an integer of whole bytes, to be atomic");
    }

    fn check_atomic(&mut self, pointer: Value, value: Value, ordering: Ordering) {
        self.expect_pointer_to(pointer, self.body.type_of(value));
        self.expect_atomic_integer(self.body.type_of(value));
        expect!(
            self.findings,
            ordering >= Ordering::Monotonic,
            llvm::ATOMIC_ORDERING,
            "an atomic update cannot be `{}`",
            ordering
        );
    }

    fn check_return(&mut self, value: Option<Value>) {
        let Shape::Function { result, .. } = &self.body.ty.shape else { return };
        let fits = value.map_or(result.shape == Shape::Void, |value| self.body.type_of(value).fits(result));
        expect!(self.findings, fits, llvm::RETURN, "this function must return `{}`", result);
    }

    fn check_switch(&mut self, selector: Value, cases: &[Value]) {
        let ty = self.body.type_of(selector);
        self.expect_kind(ty, is_integer(ty), "an integer");
        let mut seen = FxHashSet::default();
        for &case in cases {
            self.expect_type(case, ty);
            match self.body.int(case) {
                Some(number) => expect!(
                    self.findings,
                    seen.insert(number),
                    llvm::SWITCH,
                    "the case {} stands twice",
                    number
                ),
                None => report!(self.findings, llvm::SWITCH, "a case must be an integer constant"),
            }
        }
    }
}
