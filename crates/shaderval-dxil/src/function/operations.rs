//! Calls of `dx.op` functions: what holds for every operation, and the rules of those that work on no resource.

use shaderval_diagnostics::Code;
use shaderval_dxil_syntax::{Opcode, Shape};

use super::body::{Instruction, Leaf, Value};
use super::checker::Checker;
use crate::limitations::{self, DERIVATIVE, GROUP_BARRIER, NODE_BARRIER};
use crate::model::Flags;
use crate::rules::{code, tolerated};
use crate::tables::{Launch, OPERATION_PREFIX, OPERATIONS, Op, OperandType, Operation, ShaderKind};

/// The upper half of the opcodes that only a preview shader model has.
const EXPERIMENTAL_TABLE: u32 = 0x8000;

bitflags::bitflags! {
    /// The mode of `Barrier`.
    #[derive(Clone, Copy)]
    struct BarrierMode: u32 {
        const SYNCHRONIZES_GROUP = 1;
        const UAVS_GLOBALLY = 2;
        const UAVS_IN_GROUP = 4;
        const GROUP_SHARED = 8;
    }

    /// What `BarrierByMemoryType` orders.
    #[derive(Clone, Copy, PartialEq)]
    struct Memory: u32 {
        const UAVS = 1;
        const GROUP_SHARED = 2;
        const NODE_INPUT = 4;
        const NODE_OUTPUT = 8;
    }

    /// How the newer barriers order it.
    #[derive(Clone, Copy)]
    struct Semantics: u32 {
        const SYNCHRONIZES_GROUP = 1;
        const GROUP_SCOPE = 2;
        const DEVICE_SCOPE = 4;
        const REORDER_SCOPE = 8;
    }
}

fn flags_of(op: Op) -> Flags {
    use Op::*;
    match op {
        Msad => Flags::MSAD,

        InnerCoverage => Flags::INNER_COVERAGE,
        ViewID => Flags::VIEW_ID,
        AttributeAtVertex => Flags::BARYCENTRICS,
        CheckAccessFullyMapped => Flags::TILED,
        AllocateRayQuery | AllocateRayQuery2 | GeometryIndex => Flags::RAYTRACING_1_1,
        WriteSamplerFeedback
        | WriteSamplerFeedbackBias
        | WriteSamplerFeedbackLevel
        | WriteSamplerFeedbackGrad => Flags::SAMPLER_FEEDBACK,
        SampleCmpLevel | TextureGatherRaw => Flags::ADVANCED_TEXTURES,
        TextureStoreSample => Flags::ADVANCED_TEXTURES | Flags::WRITABLE_MULTISAMPLED,
        SampleCmpGrad | SampleCmpBias => Flags::COMPARED_GRADIENTS,
        StartVertexLocation | StartInstanceLocation => Flags::COMMAND_INFORMATION,
        _ => Flags::empty(),
    }
}

/// The code for an operand that should be a constant, but is computed or undefined. dxv looks only at some.
fn code_for_variable(operation: &Operation, operand: &str, is_undef: bool) -> &'static Code {
    use Op::*;
    match (operation.op, operand) {
        (AllocateRayQuery | RawBufferLoad, "constRayFlags" | "mask") if is_undef => &tolerated::CONSTANT,
        (AllocateRayQuery, _) => &code::AllocateRayQueryFlagsAreConst,
        (AllocateRayQuery2, _) => &code::AllocateRayQuery2FlagsAreConst,
        (BarrierByMemoryType | BarrierByMemoryHandle | BarrierByNodeRecordHandle, _) => {
            &code::BarrierNonConstantFlagArgument
        }
        (_, "alignment") => &code::ConstAlignForRawBuf,
        (_, "nonUniformIndex" | "perThread" | "MetadataIdx")
        | (AnnotateNodeHandle | AnnotateNodeRecordHandle | CreateHandleFromBinding, _) => {
            &tolerated::CONSTANT
        }
        _ if operation.is_wave || operation.class.starts_with("RayQuery_State") => &tolerated::CONSTANT,
        _ => &code::OpConst,
    }
}

impl<'a> Checker<'a> {
    /// The operation that an instruction calls, and its operands after the opcode.
    #[inline]
    pub(super) fn operation_of(&self, opcode: Opcode, operands: &'a [Value]) -> Option<(Op, &'a [Value])> {
        let (Opcode::Call { .. }, &[callee, number, ref operands @ ..]) = (opcode, operands) else {
            return None;
        };
        let operation = OPERATIONS.get(self.body.int(number)? as usize)?;
        let is_operation = operation.operands.len() == operands.len() + 2
            && self.body.function_name(callee)?.starts_with(OPERATION_PREFIX);
        is_operation.then_some((operation.op, operands))
    }

    /// The operation that gives this value.
    #[inline]
    pub(super) fn producer(&self, value: Value) -> Option<(Op, &'a [Value])> {
        let (opcode, operands) = self.body.definition(value)?;
        self.operation_of(opcode, operands)
    }

    /// `name` is the callee's, without `dx.op.`.
    pub(super) fn check_operation(
        &mut self,
        name: &str,
        call: &Instruction<'_>,
        callee: Value,
        arguments: &[Value],
    ) {
        let Some(number) = arguments.first().and_then(|&number| self.body.unsigned(number)) else {
            return report!(self.findings, code::OpConst, "an operation's opcode must be a constant");
        };
        let operation = match OPERATIONS.get(number as usize) {
            Some(operation) if !operation.is_reserved => operation,
            _ if number >> 16 == EXPERIMENTAL_TABLE => {
                return report!(
                    self.findings,
                    code::ExpDXILOpCodeRequiresExpSM,
                    "only a preview shader model has the opcode {}",
                    number
                );
            }
            _ => {
                return report!(
                    self.findings,
                    code::IllegalDXILOpCode,
                    "no operation has the opcode {}",
                    number
                );
            }
        };
        let op = operation.op;
        if !self.overloads.contains(&(callee, op)) {
            let function = self.body.type_of(callee);
            if !self.check_overload(operation, name, function.pointee().unwrap_or(function)) {
                return;
            }
            self.overloads.insert((callee, op));
            self.check_availability(operation);
        }
        let operands = &arguments[1..];
        let earlier_findings = self.findings.all.len();
        self.check_operands(operation, operands);
        self.need(Flags::DOUBLE_EXTENSIONS.when(op == Op::Fma && call.ty.shape == Shape::Float(64)));
        self.check_arithmetic(op, operands);
        self.check_barrier(op, operands);
        self.check_rays_and_threads(op, operands);
        self.check_handle_creation(op, operands);
        self.check_sampling(op, operands);
        self.check_resource_access(op, call.ty, operands);
        self.check_stage_io(op, call.ty, operands);
        let is_unexamined = matches!(op, Op::TextureGatherRaw | Op::TextureStoreSample)
            && self.properties(operands[0]).is_some()
            || op == Op::LoadPatchConstant && self.interface.is_some();
        if is_unexamined {
            self.findings.tolerate_after(earlier_findings);
        }
    }

    /// Once for each function of an operation.
    fn check_availability(&mut self, operation: &Operation) {
        let op = operation.op;
        expect!(
            self.findings,
            self.target.minor >= operation.least_minor,
            code::Opcode,
            "{} needs shader model 6.{}",
            op,
            operation.least_minor
        );
        if operation.kinds != u16::MAX {
            self.limit(limitations::only_in(operation.kinds));
            let library = ShaderKind::Library;
            expect!(
                self.findings,
                self.kind() != library || operation.kinds & library.bit() != 0,
                code::Opcode,
                "{} can be used only in an entry point itself",
                op
            );
        }
        if operation.is_gradient {
            self.limit(DERIVATIVE);
            if self.target.validator < 8 {
                // These did not yet say in the part RDAT that a thread group can take derivatives.
                self.summary.barred_kinds |= !(ShaderKind::Pixel.bit() | ShaderKind::Library.bit());
            }
        }
        let flags = flags_of(op)
            | Flags::WAVES.when(operation.is_wave)
            | Flags::USES_DERIVATIVES.when(operation.is_gradient);
        self.need(flags.when(self.target.counts_feedback || !flags.contains(Flags::SAMPLER_FEEDBACK)));
        self.summary.barred_kinds |= !operation.kinds;
        // Validator 1.6 did not count on the linker to remove a library's annotations.
        let is_kept = self.target.validator == 6 && op == Op::AnnotateHandle;
        self.need_minor(if is_kept { operation.least_minor } else { operation.least_linked_minor });
    }

    pub(super) fn need_minor(&mut self, minor: u32) {
        self.summary.least_minor = self.summary.least_minor.max(minor);
    }

    /// Checks the operands that must be constants, and those that must be defined.
    fn check_operands(&mut self, operation: &Operation, operands: &[Value]) {
        use Op::*;
        let op = operation.op;
        for (&(name, ty, must_be_constant), &operand) in operation.operands[2..].iter().zip(operands) {
            let is_undef = self.body.is_undef(operand);
            if must_be_constant && (is_undef || self.body.varies(operand)) {
                let code = code_for_variable(operation, name, is_undef);
                self.findings.push(code, format!("`{name}` of {op} must be a constant"));
            }
            let is_handle = matches!(ty, OperandType::Named(name) if name.ends_with("Handle"));
            if is_undef || is_handle && self.body.leaf(operand) == Some(&Leaf::Zero) {
                expect!(
                    self.findings,
                    ty != OperandType::Named("HitObject")
                        || op == HitObject_Attributes && !self.target.is_after_1_9(),
                    code::UndefHitObject,
                    "the hit object of {} is undefined",
                    op
                );
                let is_needed = is_handle
                    || operation.class.starts_with("HitObject")
                        && (op, ty) != (HitObject_MakeMiss, OperandType::Float(32));
                let code = if matches!(
                    op,
                    AnnotateHandle | AnnotateNodeHandle | AnnotateNodeRecordHandle | HitObject_Attributes
                ) {
                    &tolerated::UNDEFINED
                } else {
                    &code::NoReadingUninitialized
                };
                expect!(self.findings, !is_needed, (*code), "`{}` of {} is undefined", name, op);
            }
        }
    }

    fn check_arithmetic(&mut self, op: Op, operands: &[Value]) {
        let &[operand] = operands else { return };
        let holds = |condition: fn(f64) -> bool| self.body.float(operand).is_none_or(condition);
        let is_sine = |value: f64| value.abs() <= 1.0 || value.is_nan();
        match op {
            Op::Log => expect!(
                self.findings,
                holds(|value| !value.is_infinite()),
                code::NoIndefiniteLog,
                "this takes the logarithm of infinity"
            ),
            Op::Acos | Op::Asin => {
                // dxv refuses only infinity.
                let code = match op {
                    _ if holds(f64::is_finite) => &tolerated::RANGE,
                    Op::Acos => &code::NoIndefiniteAcos,
                    _ => &code::NoIndefiniteAsin,
                };
                expect!(self.findings, holds(is_sine), (*code), "{} needs a value from -1 to 1", op);
            }
            Op::DerivCoarseX | Op::DerivCoarseY | Op::DerivFineX | Op::DerivFineY => {
                expect!(
                    self.findings,
                    holds(f64::is_finite),
                    code::NoIndefiniteDsxy,
                    "this takes the derivative of infinity or NaN"
                )
            }
            Op::IsNaN | Op::IsInf | Op::IsFinite | Op::IsNormal
                if self.body.type_of(operand).scalar().shape == Shape::Float(16) =>
            {
                // Validators before 1.9 let it pass, and shaders that were made for them stay valid.
                expect!(
                    self.findings,
                    self.target.minor >= 9
                        || self.target.validator < 9 && self.body.type_of(operand).vector_length().is_none(),
                    code::IsSpecialFloat,
                    "{} of 16 bits needs shader model 6.9",
                    op
                );
            }
            _ => {}
        }
    }

    fn need_group(&mut self) {
        use ShaderKind::{Amplification, Compute, Library, Mesh, Node};
        if self.target.validator >= 5 {
            self.summary.barred_kinds |=
                ![Compute, Mesh, Amplification, Node, Library].map(ShaderKind::bit).iter().sum::<u16>();
        }
        self.need(Flags::NEEDS_GROUP);
        self.limit(GROUP_BARRIER);
    }

    fn check_barrier(&mut self, op: Op, operands: &[Value]) {
        let body = self.body;
        match (op, operands) {
            (Op::Barrier, &[mode])
                if let Some(mode) = body.unsigned(mode).map(BarrierMode::from_bits_retain) =>
            {
                let uavs = BarrierMode::UAVS_GLOBALLY | BarrierMode::UAVS_IN_GROUP;
                expect!(
                    self.findings,
                    mode.intersects(uavs | BarrierMode::GROUP_SHARED),
                    code::BarrierModeNoMemory,
                    "a barrier must order some memory"
                );
                expect!(
                    self.findings,
                    !mode.contains(uavs),
                    code::BarrierModeUselessUGroup,
                    "a barrier orders UAVs globally or in the group, not both"
                );
                if mode.intersects(!BarrierMode::UAVS_GLOBALLY) {
                    self.need_group();
                }
            }
            (
                Op::BarrierByMemoryType | Op::BarrierByMemoryHandle | Op::BarrierByNodeRecordHandle,
                &[memory, semantics],
            ) => {
                let memory = Memory::from_bits_retain(body.unsigned(memory).unwrap_or(0));
                let semantics = Semantics::from_bits_retain(body.unsigned(semantics).unwrap_or(0));
                let known = if self.target.minor >= 9 { Semantics::all() } else { !Semantics::REORDER_SCOPE };
                expect!(
                    self.findings,
                    Memory::all().contains(memory) && known.contains(semantics),
                    code::BarrierFlagInvalid,
                    "{} has a flag that this shader model does not",
                    op
                );
                // All memory means all that the stage has.
                let particular = if memory == Memory::all() { Memory::empty() } else { memory };
                if semantics.intersects(Semantics::SYNCHRONIZES_GROUP | Semantics::GROUP_SCOPE)
                    || particular.contains(Memory::GROUP_SHARED)
                {
                    self.need_group();
                }
                if particular.intersects(Memory::NODE_INPUT | Memory::NODE_OUTPUT) {
                    self.limit(NODE_BARRIER);
                }
                if semantics.contains(Semantics::REORDER_SCOPE) {
                    self.need_minor(9);
                }
            }
            _ => {}
        }
    }

    fn check_rays_and_threads(&mut self, op: Op, operands: &[Value]) {
        const FORCES_TWO_STATE_MICROMAPS: i64 = 1 << 10;
        const ALLOWS_MICROMAPS: i64 = 1;
        let body = self.body;
        match (op, operands) {
            (Op::ThreadId | Op::GroupId | Op::ThreadIdInGroup | Op::FlattenedThreadIdInGroup, _) => {
                let launch = self.interface.map_or(Launch::Invalid, |interface| interface.launch);
                let last = if matches!(op, Op::ThreadId | Op::GroupId) {
                    Launch::Broadcasting
                } else {
                    Launch::Coalescing
                };
                expect!(
                    self.findings,
                    launch <= last,
                    code::SVConflictingLaunchMode,
                    "a node with this kind of launch has no {}",
                    op
                );
            }
            (Op::AllocateRayQuery2, &[ray_flags, query_flags]) => {
                let lacks_micromaps =
                    body.int(ray_flags).is_some_and(|flags| flags & FORCES_TWO_STATE_MICROMAPS != 0)
                        && body.int(query_flags).is_some_and(|flags| flags & ALLOWS_MICROMAPS == 0);
                expect!(
                    self.findings,
                    !lacks_micromaps,
                    code::AllowOpacityMicromapsExpectedGivenForceOMM2State,
                    "forcing two-state micromaps needs a query that allows micromaps"
                );
            }
            (Op::MaybeReorderThread, &[_, hint, bit_count]) => {
                let is_defined = !body.is_undef(bit_count)
                    && (body.int(bit_count).is_none_or(|count| count == 0) || !body.is_undef(hint));
                expect!(
                    self.findings,
                    is_defined,
                    code::MayReorderThreadUndefCoherenceHintParam,
                    "the coherence hint is undefined"
                );
            }
            (
                Op::HitObject_WorldRayOrigin
                | Op::HitObject_WorldRayDirection
                | Op::HitObject_ObjectRayOrigin
                | Op::HitObject_ObjectRayDirection
                | Op::HitObject_ObjectToWorld3x4
                | Op::HitObject_WorldToObject3x4,
                &[_, ref indices @ ..],
            ) => {
                let is_within =
                    indices.iter().zip([3, 4]).all(|(&index, count)| body.unsigned(index) < Some(count));
                expect!(self.findings, is_within, code::OperandRange, "{} has no such row or column", op);
            }
            (Op::HitObject_LoadLocalRootTableConstant, &[_, offset]) => {
                expect!(
                    self.findings,
                    body.int(offset).is_none_or(|offset| offset % 4 == 0),
                    code::ParamMultiple,
                    "the offset must be a multiple of 4"
                )
            }
            (
                Op::DispatchMesh
                | Op::SetMeshOutputCounts
                | Op::GetMeshPayload
                | Op::StoreVertexOutput
                | Op::StorePrimitiveOutput
                | Op::EmitIndices
                | Op::OutputComplete
                | Op::Coverage
                | Op::InnerCoverage,
                _,
            ) => self.ordered.push((op, self.position)),
            _ => {}
        }
    }
}
