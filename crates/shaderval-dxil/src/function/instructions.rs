//! What DXIL asks of LLVM's own instructions.

use shaderval_dxil_syntax::{Binary, Cast, Opcode, Shape};

use super::body::{Instruction, Leaf, Value};
use super::checker::Checker;
use super::summary::PassedHandle;
use crate::checks::declarations::LIFETIME_MARKERS;
use crate::checks::types::is_dxil_struct;
use crate::limitations::GROUP_MEMORY;
use crate::model::Flags;
use crate::rules::{code, llvm};
use crate::tables::{OPERATION_PREFIX, Op};
use crate::types::{Ty, space};

/// Whether a type is one of the structs that an access to a resource gives.
fn is_result(ty: &Ty) -> bool {
    ty.dxil_name().is_some_and(|name| name.starts_with("ResRet.") || name == "Dimensions")
}

#[inline]
fn is_byte_pointer(ty: &Ty) -> bool {
    ty.pointee().is_some_and(|target| target.without_arrays().is_int(8))
}

impl<'a> Checker<'a> {
    pub(super) fn check_instruction(&mut self, instruction: &'a Instruction<'a>, operands: &'a [Value]) {
        let opcode = instruction.opcode;
        let mut values = operands;
        if let (Opcode::Call { .. }, &[callee, ref arguments @ ..]) = (opcode, operands) {
            let is_operation = self.check_call_target(instruction, callee, arguments);
            if !is_operation {
                return self.check_plain_call(callee, arguments);
            }
            values = arguments;
        }
        if self.target.is_unlowered {
            return;
        }
        self.note_type(instruction.ty, opcode);
        self.check_byte_pointer(instruction);
        for (position, &value) in values.iter().enumerate() {
            // LLVM makes the index into a vector 64 bits wide, which asks nothing of a device.
            if !matches!((opcode, position), (Opcode::ExtractElement, 1) | (Opcode::InsertElement, 2)) {
                self.note_type(self.body.type_of(value), opcode);
            }
            match self.body.leaf(value) {
                Some(Leaf::Int(_) | Leaf::Float(_)) => {}
                Some(Leaf::Expression(..)) => {
                    let has_undef = self
                        .body
                        .definition(value)
                        .is_some_and(|(_, parts)| parts.iter().any(|&part| self.body.is_undef(part)));
                    expect!(
                        self.findings,
                        !has_undef,
                        code::NoReadingUninitialized,
                        "this reads an undefined value"
                    );
                }
                Some(leaf) => self.check_leaf(leaf, opcode, position),
                None => self.check_result_use(value, opcode),
            }
        }
        if !opcode.is_call() {
            self.check_allowed(opcode);
            self.check_particulars(instruction, operands);
        }
    }

    /// A call of anything but an operation. The types that it passes set no flags.
    fn check_plain_call(&mut self, callee: Value, arguments: &[Value]) {
        if self.target.is_unlowered {
            return;
        }
        let name = self.body.function_name(callee).unwrap_or_default();
        if let (true, &[size, _]) = (LIFETIME_MARKERS.contains(&name), arguments) {
            return expect!(
                self.findings,
                self.body.int(size).is_some(),
                llvm::INTRINSIC,
                "the size that `{}` takes must be a constant",
                name
            );
        }
        for (position, &argument) in arguments.iter().enumerate() {
            let opcode = Opcode::Call { must_be_tail: false };
            let ty = self.body.type_of(argument);
            if ty.space().is_some() {
                self.note_type(ty, opcode);
            }
            match self.body.leaf(argument) {
                Some(leaf) => self.check_leaf(leaf, opcode, position),
                None => self.check_result_use(argument, opcode),
            }
        }
    }

    /// A pointer to `i8` is made only by a cast, for the markers of a lifetime.
    #[inline]
    fn check_byte_pointer(&mut self, instruction: &Instruction<'_>) {
        // A variable is reported with its type.
        if is_byte_pointer(instruction.ty)
            && !matches!(instruction.opcode, Opcode::Call { .. } | Opcode::Alloca)
        {
            let is_for_markers = instruction.opcode == Opcode::Cast(Cast::Bits) && self.target.minor >= 6;
            expect!(
                self.findings,
                is_for_markers,
                code::I8,
                "a pointer to `i8` comes only from a cast, and needs shader model 6.6"
            );
        }
    }

    /// For each type that an instruction reads or gives.
    #[inline]
    fn note_type(&mut self, ty: &Ty, opcode: Opcode) {
        if !matches!(ty.shape, Shape::Int(1 | 32) | Shape::Float(32)) {
            self.note_rarer_type(ty, opcode);
        }
    }

    #[inline(never)]
    fn note_rarer_type(&mut self, ty: &Ty, opcode: Opcode) {
        match ty.shape {
            Shape::Float(64) => self.need(Flags::DOUBLES),
            Shape::Int(64) => self.need(Flags::INT64),
            Shape::Int(16) | Shape::Float(16) => self.need(Flags::LOW_PRECISION),
            Shape::Int(_) if opcode.is_call() => {}
            Shape::Int(8) => {
                report!(self.findings, code::I8, "`i8` is only for the constants of DXIL operations")
            }
            Shape::Int(bits) => {
                report!(self.findings, code::IntWidth, "DXIL has no integer of {} bits", bits)
            }
            Shape::Pointer(_, space::GROUP_SHARED) => {
                self.need(Flags::NEEDS_GROUP);
                self.limit(GROUP_MEMORY);
            }
            _ => {}
        }
    }

    /// `position` is among the instruction's operands.
    fn check_leaf(&mut self, leaf: &Leaf<'_>, opcode: Opcode, position: usize) {
        match leaf {
            Leaf::Undef => {
                let is_allowed = matches!(
                    (opcode, position),
                    (Opcode::Call { .. } | Opcode::Phi, _)
                        | (Opcode::InsertElement, 0)
                        | (Opcode::Shuffle | Opcode::Store(_), 1)
                );
                expect!(
                    self.findings,
                    is_allowed,
                    code::NoReadingUninitialized,
                    "this reads an undefined value"
                );
            }
            Leaf::Function { name, has_body: false } => {
                report!(self.findings, code::FnIsCalled, "`{}` is a function, which can only be called", name)
            }
            Leaf::Global { resource: Some(resource), .. } => {
                let is_allowed = matches!(
                    opcode,
                    Opcode::Load(_) | Opcode::ElementPointer | Opcode::Call { .. } | Opcode::Cast(Cast::Bits)
                );
                expect!(
                    self.findings,
                    is_allowed,
                    code::ResourceUser,
                    "the variable of {} can only be indexed, loaded and made a handle",
                    self.resources.all[*resource]
                );
            }
            _ => {}
        }
    }

    /// `value` is another instruction's result.
    #[inline]
    fn check_result_use(&mut self, value: Value, opcode: Opcode) {
        let ty = self.body.type_of(value);
        expect!(
            self.findings,
            !is_byte_pointer(ty),
            code::I8,
            "a pointer to `i8` is only for the markers of a lifetime"
        );
        if opcode.is_call() || !matches!(ty.shape, Shape::Struct(..)) {
            return;
        }
        match self.body.definition(value) {
            Some((Opcode::Load(_), &[pointer]))
                if let Some(&Leaf::Global { resource: Some(resource), .. }) = self.body.base(pointer) =>
            {
                report!(
                    self.findings,
                    code::ResourceUser,
                    "the variable of {} can only be indexed, loaded and made a handle",
                    self.resources.all[resource]
                );
            }
            _ => expect!(
                self.findings,
                opcode == Opcode::ExtractValue || !is_result(ty),
                code::DxilStructUser,
                "the result of a DXIL operation can only have its members extracted"
            ),
        }
    }

    fn check_allowed(&mut self, opcode: Opcode) {
        let is_library = self.target.is_library();
        match opcode {
            Opcode::Fence
            | Opcode::VariableArgument
            | Opcode::InsertValue
            | Opcode::Unary
            | Opcode::Cast(Cast::PointerToInt | Cast::IntToPointer) => {
                report!(self.findings, code::Allowed, "DXIL does not have this instruction")
            }
            Opcode::ExtractElement | Opcode::InsertElement | Opcode::Shuffle => {
                expect!(
                    self.findings,
                    is_library || self.target.minor >= 9,
                    code::Allowed,
                    "outside libraries, instructions on vectors need shader model 6.9"
                )
            }
            Opcode::Unreachable => {
                let previous = self.position.checked_sub(1).map(|position| &self.body.instructions[position]);
                let ends_ray =
                    previous.and_then(|call| self.operation_of(call.opcode, self.body.operands(call)));
                let ends_ray = matches!(ends_ray, Some((Op::IgnoreHit | Op::AcceptHitAndEndSearch, _)));
                expect!(
                    self.findings,
                    ends_ray,
                    code::Allowed,
                    "`unreachable` can only follow IgnoreHit or AcceptHitAndEndSearch"
                );
            }
            _ => {}
        }
    }

    fn check_particulars(&mut self, instruction: &Instruction<'a>, operands: &[Value]) {
        let body = self.body;
        let ty = instruction.ty;
        match (instruction.opcode, operands) {
            (Opcode::Binary(Binary::SignedDivide), &[_, divisor]) => {
                expect!(
                    self.findings,
                    body.int(divisor) != Some(0),
                    code::NoIDivByZero,
                    "this divides by zero"
                )
            }
            (Opcode::Binary(Binary::UnsignedDivide), &[_, divisor]) => {
                expect!(
                    self.findings,
                    body.int(divisor) != Some(0),
                    code::NoUDivByZero,
                    "this divides by zero"
                )
            }
            (Opcode::Binary(Binary::FloatDivide), _) => {
                self.need(Flags::DOUBLE_EXTENSIONS.when(ty.shape == Shape::Float(64)))
            }
            (
                Opcode::Cast(
                    Cast::FloatToSigned | Cast::FloatToUnsigned | Cast::SignedToFloat | Cast::UnsignedToFloat,
                ),
                &[value],
            ) => {
                let has_double = [ty, body.type_of(value)].iter().any(|side| side.shape == Shape::Float(64));
                self.need(Flags::DOUBLE_EXTENSIONS.when(has_double));
            }
            (Opcode::ExtractValue, &[whole]) => self.check_extraction(whole, body.immediates(instruction)[0]),
            (Opcode::Load(_), _) => self.variable_types.check(ty, &mut self.findings),
            (Opcode::Store(_), &[_, value]) => {
                self.variable_types.check(body.type_of(value), &mut self.findings)
            }
            (Opcode::Alloca, _) if let Some(target) = ty.pointee() => {
                self.variable_types.check(target, &mut self.findings);
            }
            _ => {}
        }
        self.check_pointers(instruction, operands);
    }

    fn check_extraction(&mut self, whole: Value, member: u32) {
        let ty = self.body.type_of(whole);
        let is_exchange = matches!(self.body.definition(whole), Some((Opcode::CompareExchange { .. }, _)));
        expect!(
            self.findings,
            is_exchange || is_dxil_struct(ty),
            code::ExtractValue,
            "`extractvalue` is for the results of DXIL operations and of `cmpxchg`, not for `{}`",
            ty
        );
        if let Some((Op::GetDimensions, &[handle, _])) = self.producer(whole) {
            self.check_dimension(handle, member);
        }
    }

    /// Returns whether the callee is an operation.
    fn check_call_target(
        &mut self,
        call: &'a Instruction<'a>,
        callee: Value,
        arguments: &'a [Value],
    ) -> bool {
        let Some(&Leaf::Function { name, has_body }) = self.body.leaf(callee) else {
            report!(self.findings, code::Allowed, "DXIL has no indirect calls");
            return false;
        };
        if has_body {
            for (parameter, &argument) in arguments.iter().enumerate() {
                let origins = if self.is_handle(argument) { self.origins(argument) } else { Vec::new() };
                let passed =
                    origins.into_iter().map(|origin| PassedHandle { origin, parameter, at: self.position });
                self.summary.passed_handles.extend(passed);
            }
        } else if let Some(name) = name.strip_prefix(OPERATION_PREFIX) {
            self.check_operation(name, call, callee, arguments);
        } else if let (true, &[handle, step]) =
            (name.starts_with("llvm.dx.resource.updatecounter"), arguments)
        {
            self.update_counter(handle, step);
        }
        !has_body && name.starts_with(OPERATION_PREFIX)
    }
}
