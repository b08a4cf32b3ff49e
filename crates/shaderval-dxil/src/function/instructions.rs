//! LLVM's own instructions.

use crate::rules::code;
use shaderval_dxil_syntax::{Instruction, Opcode, Type, TypeId, ValueId, ValueKind};

use super::Checker;
use crate::flags;
use crate::limitations::GROUP_MEMORY;
use crate::resources::global_of;

const GROUP_SHARED: u32 = 3;
const GENERIC: u32 = 4;
const NODE_RECORD: u32 = 6;

/// Of a load from a resource.
fn is_result(ty: &Type) -> bool {
    matches!(ty, Type::Struct(name, _) if name.starts_with("dx.types.") && name.contains("Ret."))
}

impl Checker<'_> {
    pub(super) fn instruction(&mut self, instruction: &Instruction) {
        let (module, opcode) = (self.module, instruction.opcode);
        let operands = module.operands(instruction);
        if opcode == Opcode::Call {
            self.call(instruction, operands);
        }
        let is_marker = |callee: ValueId| matches!(module.values[callee].kind, ValueKind::Function(callee) if module.functions[callee].name.starts_with("llvm."));
        if self.shader.is_unlowered || opcode == Opcode::Call && is_marker(operands[0]) {
            return;
        }
        let is_library = self.shader.is_library();
        let shown = &operands[usize::from(opcode == Opcode::Call)..];
        for ty in shown.iter().map(|&operand| module.values[operand].ty).chain([instruction.ty]) {
            match module.types[ty] {
                Type::Float(64) => self.summary.flags |= flags::DOUBLES,
                Type::Int(64) => self.summary.flags |= flags::INT64,
                Type::Int(16) | Type::Float(16) => self.summary.flags |= flags::LOW_PRECISION,
                Type::Int(8) if opcode != Opcode::Call && opcode != Opcode::ElementPointer => {
                    report!(self.findings, code::I8, "`i8` is only for the constants of DXIL operations")
                }
                Type::Pointer(_, GROUP_SHARED) => self.limit(GROUP_MEMORY),
                _ => {}
            }
        }
        let facts = self.shader.types.get(instruction.ty);
        if let Some(code) =
            facts.flaw.filter(|&code| code == &code::IntWidth || opcode == Opcode::Alloca && !is_library)
        {
            self.findings.push(code, "DXIL has no such type".into());
        }
        let is_vector = matches!(module.types[instruction.ty], Type::Vector(..));
        expect!(
            self.findings,
            !is_vector || is_library || self.shader.minor >= 9,
            code::NoVector,
            "vectors need shader model 6.9"
        );
        let may_be_undefined = matches!(
            opcode,
            Opcode::Call
                | Opcode::Phi
                | Opcode::InsertElement
                | Opcode::Shuffle
                | Opcode::InsertValue
                | Opcode::Store
        );
        expect!(
            self.findings,
            may_be_undefined || !operands.iter().any(|&operand| module.is_undef(operand)),
            code::NoReadingUninitialized,
            "this reads an undefined value"
        );
        match (opcode, operands) {
            (Opcode::Fence | Opcode::AddressCast, _) => {
                report!(self.findings, code::Allowed, "DXIL does not have this instruction")
            }
            (Opcode::Unreachable, _) => {
                expect!(self.findings, is_library, code::Allowed, "`unreachable` is only for libraries")
            }
            (Opcode::SignedDivision, &[_, divisor]) => {
                expect!(
                    self.findings,
                    module.int(divisor) != Some(0),
                    code::NoIDivByZero,
                    "this divides by zero"
                )
            }
            (Opcode::UnsignedDivision, &[_, divisor]) => {
                expect!(
                    self.findings,
                    module.int(divisor) != Some(0),
                    code::NoUDivByZero,
                    "this divides by zero"
                )
            }
            (Opcode::BitCast, &[value]) => self.bit_cast(module.values[value].ty, instruction.ty),
            (Opcode::AddressSpaceCast, &[value]) => {
                let is_generic = |ty: &Type| matches!(ty, Type::Pointer(_, GENERIC));
                expect!(
                    self.findings,
                    is_generic(module.type_of(value)) || is_generic(&module.types[instruction.ty]),
                    code::NoGenericPtrAddrSpaceCast,
                    "one side of this cast must be the generic address space"
                );
            }
            (Opcode::Atomic, &[pointer, ..]) => {
                expect!(
                    self.findings,
                    matches!(module.type_of(pointer), Type::Pointer(_, GROUP_SHARED | NODE_RECORD)),
                    code::AtomicOpNonGroupsharedOrRecord,
                    "an atomic instruction needs group-shared memory or a node's record"
                );
                expect!(
                    self.findings,
                    global_of(module, pointer).is_none_or(|global| !module.globals[global].is_constant),
                    code::AtomicConst,
                    "an atomic instruction cannot change a constant"
                );
            }
            (Opcode::Phi | Opcode::Select, _)
                if matches!(module.types[instruction.ty], Type::Pointer(_, GROUP_SHARED)) =>
            {
                report!(
                    self.findings,
                    code::FailToResloveTGSMPointer,
                    "a pointer to group-shared memory must come from one variable"
                );
            }
            (Opcode::Alloca, _) if matches!(module.types[instruction.ty], Type::Pointer(Some(target), _) if is_result(&module.types[target])) =>
            {
                report!(
                    self.findings,
                    code::DxilStructUser,
                    "a variable cannot hold the result of a DXIL operation"
                );
            }
            (Opcode::Alloca, _) if matches!(module.types[instruction.ty], Type::Pointer(Some(target), _) if module.types[target] == Type::Int(8)) =>
            {
                report!(self.findings, code::I8, "a variable cannot be `i8`")
            }
            (Opcode::InsertValue | Opcode::Phi | Opcode::Select | Opcode::Store, &[.., value])
                if is_result(module.type_of(value)) || is_result(&module.types[instruction.ty]) =>
            {
                report!(
                    self.findings,
                    code::DxilStructUser,
                    "the result of a DXIL operation can only have its members extracted"
                );
            }
            (Opcode::ExtractValue(member), &[whole]) => self.extraction(whole, member),
            _ => {}
        }
    }

    fn bit_cast(&mut self, from: TypeId, to: TypeId) {
        let (types, mut sides) = (&self.module.types, [from, to]);
        let are_pointers = matches!(types[from], Type::Pointer(..));
        for side in &mut sides {
            while let Type::Pointer(Some(inner), _) | Type::Array(_, inner) | Type::Vector(_, inner) =
                types[*side]
            {
                *side = inner;
            }
        }
        match sides.map(|side| &types[side]) {
            // Lifetime markers take `i8*`.
            [_, Type::Int(8)] => {}
            [Type::Struct(..), _] | [_, Type::Struct(..)] => {
                expect!(
                    self.findings,
                    self.shader.is_library(),
                    code::StructBitCast,
                    "a struct cannot be bit-cast"
                )
            }
            [Type::Int(a) | Type::Float(a), Type::Int(b) | Type::Float(b)] => {
                expect!(
                    self.findings,
                    a == b || !are_pointers,
                    code::PtrBitCast,
                    "a pointer can be cast only to elements of the same size"
                );
                expect!(
                    self.findings,
                    *a != 16 && *b != 16 || self.shader.flags & flags::NATIVE_16_BIT != 0,
                    code::MinPrecisonBitCast,
                    "a minimum-precision value has no fixed bits to cast"
                );
            }
            _ => {}
        }
    }

    fn call(&mut self, instruction: &Instruction, operands: &[ValueId]) {
        let (&ValueKind::Function(callee), arguments) =
            (&self.module.values[operands[0]].kind, &operands[1..])
        else {
            return report!(self.findings, code::Allowed, "DXIL has no indirect calls");
        };
        let callee = &self.module.functions[callee];
        if let Some(name) = callee.name.strip_prefix("dx.op.") {
            self.operation(name, instruction, arguments);
        } else if let (true, &[handle, step]) =
            (callee.name.starts_with("llvm.dx.resource.updatecounter"), arguments)
        {
            self.update_counter(handle, step);
        } else if !callee.body.is_empty() {
            for (position, &argument) in arguments.iter().enumerate() {
                let origins = if self.is_handle(argument) { self.origins(argument) } else { Vec::new() };
                self.summary
                    .passed
                    .extend(origins.into_iter().map(|origin| (self.position, position, origin)));
            }
        }
    }
}
