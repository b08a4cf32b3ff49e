//! Calls of `dx.op` functions.

use crate::rules::code;
use shaderval_dxil_syntax::{Instruction, Opcode, Type, TypeId, ValueId, ValueKind};

use super::Checker;
use crate::flags;
use crate::limitations::{self, DERIVATIVE, GROUP_BARRIER, NODE_BARRIER};
use crate::tables::{Launch, OPERATIONS, Op, Operation, ShaderKind};

/// The letter of a type in an operation's overloads.
fn letter(ty: &Type) -> Option<char> {
    Some(match ty {
        Type::Float(16) => 'h',
        Type::Float(32) => 'f',
        Type::Float(64) => 'd',
        Type::Int(1) => '1',
        Type::Int(8) => '8',
        Type::Int(16) => 'w',
        Type::Int(32) => 'i',
        Type::Int(64) => 'l',
        _ => return None,
    })
}

impl Checker<'_> {
    /// `name` is without `dx.op.`.
    pub(super) fn operation(&mut self, name: &str, call: &Instruction, arguments: &[ValueId]) {
        let Some(opcode) =
            arguments.first().and_then(|&opcode| self.module.int(opcode)).map(|opcode| opcode as u32)
        else {
            return report!(self.findings, code::OpConst, "an operation's opcode must be a constant");
        };
        let Some(operation) = OPERATIONS.get(opcode as usize).filter(|operation| !operation.is_reserved)
        else {
            let code = if opcode >> 16 == 0x8000 {
                &code::ExpDXILOpCodeRequiresExpSM
            } else {
                &code::IllegalDXILOpCode
            };
            self.findings.push(code, format!("no released shader model has the opcode {opcode}"));
            return;
        };
        let (op, class) = (operation.op, name.split('.').next().unwrap_or(name));
        if !class.eq_ignore_ascii_case(operation.class) || arguments.len() + 1 != operation.operands.len() {
            return report!(
                self.findings,
                code::IllegalDXILOpFunction,
                "`dx.op.{}` is not the function of {}",
                name,
                format_args!("{op:?}")
            );
        }
        self.check_types(operation, call, arguments);
        expect!(
            self.findings,
            self.shader.minor >= operation.least_minor,
            code::Opcode,
            "{} needs shader model 6.{}",
            format_args!("{op:?}"),
            operation.least_minor
        );
        if operation.kinds != u16::MAX {
            self.limit(limitations::only_in(operation.kinds));
            let is_allowed = self.interface.is_some()
                || operation.kinds >> self.kind() as u16 & 1 == 1
                || !self.shader.is_library();
            expect!(
                self.findings,
                is_allowed,
                code::Opcode,
                "{} can be used only in an entry point itself",
                format_args!("{op:?}")
            );
        }
        if operation.is_gradient {
            self.limit(DERIVATIVE);
        }
        self.summary.flags |= match op {
            _ if operation.is_wave => flags::WAVES,
            Op::Msad => flags::MSAD,
            Op::InnerCoverage => flags::INNER_COVERAGE,
            Op::ViewID => flags::VIEW_ID,
            Op::AttributeAtVertex => flags::BARYCENTRICS,
            Op::CheckAccessFullyMapped => flags::TILED,
            Op::AllocateRayQuery | Op::AllocateRayQuery2 | Op::GeometryIndex => flags::RAY_QUERIES,
            Op::CreateHandleFromHeap if self.module.int(arguments[2]) == Some(0) => flags::RESOURCE_HEAP,
            Op::CreateHandleFromHeap => flags::SAMPLER_HEAP,
            _ => 0,
        };
        self.special_rules(op, &arguments[1..]);
        self.resource_access(op, call, &arguments[1..]);
        self.stage_io(op, &arguments[1..]);
    }

    fn check_types(&mut self, operation: &Operation, call: &Instruction, arguments: &[ValueId]) {
        let (module, op) = (self.module, operation.op);
        let (scalars, vectors) = operation.overloads.split_once('<').unwrap_or((operation.overloads, ""));
        let is_overload = |ty: TypeId| match module.types[ty] {
            Type::Vector(_, element) => {
                letter(&module.types[element]).is_some_and(|letter| vectors.contains(letter))
                    && self.shader.minor >= 9
            }
            ref ty => letter(ty).is_none_or(|letter| scalars.contains(letter)),
        };
        let values = [None].into_iter().chain(arguments.iter().copied().map(Some));
        for (&(name, wanted, is_constant), value) in operation.operands.iter().zip(values) {
            let ty = value.map_or(call.ty, |value| module.values[value].ty);
            let own = letter(&module.types[ty]);
            match (wanted, &module.types[ty]) {
                ("$o", _) => {
                    expect!(
                        self.findings,
                        is_overload(ty),
                        code::Oload,
                        "{} has no overload for this type",
                        format_args!("{op:?}")
                    )
                }
                ("$r" | "$cb", Type::Struct(_, members)) => expect!(
                    self.findings,
                    members.first().is_some_and(|&first| is_overload(first)),
                    code::Oload,
                    "{} has no overload for this type",
                    format_args!("{op:?}")
                ),
                ("i32" | "u32", _) => {
                    expect!(
                        self.findings,
                        own == Some('i'),
                        code::CallOload,
                        "{} needs i32 for `{}`",
                        format_args!("{op:?}"),
                        name
                    )
                }
                ("f", _) => {
                    expect!(
                        self.findings,
                        own == Some('f'),
                        code::CallOload,
                        "{} needs float for `{}`",
                        format_args!("{op:?}"),
                        name
                    )
                }
                _ => {}
            }
            let Some(value) = value else { continue };
            if is_constant
                && matches!(
                    module.values[value].kind,
                    ValueKind::Result(_) | ValueKind::Argument(_) | ValueKind::Undef
                )
            {
                let code = match op {
                    Op::AllocateRayQuery => &code::AllocateRayQueryFlagsAreConst,
                    Op::AllocateRayQuery2 => &code::AllocateRayQuery2FlagsAreConst,
                    Op::RawBufferLoad
                    | Op::RawBufferStore
                    | Op::RawBufferVectorLoad
                    | Op::RawBufferVectorStore
                        if name == "alignment" =>
                    {
                        &code::ConstAlignForRawBuf
                    }
                    Op::BarrierByMemoryType | Op::BarrierByMemoryHandle | Op::BarrierByNodeRecordHandle => {
                        &code::BarrierNonConstantFlagArgument
                    }
                    _ => &code::OpConst,
                };
                self.findings.push(code, format!("`{name}` of {op:?} must be a constant"));
            }
            if module.is_undef(value) {
                expect!(
                    self.findings,
                    wanted != "hit_object",
                    code::UndefHitObject,
                    "the hit object of {} is undefined",
                    format_args!("{op:?}")
                );
                let is_needed = matches!(wanted, "res" | "nodehandle" | "noderecordhandle")
                    || operation.class.starts_with("HitObject")
                        && (op != Op::HitObject_MakeMiss || wanted != "f");
                expect!(
                    self.findings,
                    !is_needed,
                    code::NoReadingUninitialized,
                    "`{}` of {} is undefined",
                    name,
                    format_args!("{op:?}")
                );
            }
        }
    }

    fn special_rules(&mut self, op: Op, operands: &[ValueId]) {
        let module = self.module;
        let int = |position: usize| module.int(operands[position]);
        let float =
            || if let ValueKind::Float(value) = module.values[operands[0]].kind { value } else { 0.5 };
        let launch = self
            .interface
            .filter(|interface| interface.kind == ShaderKind::Node)
            .map(|interface| interface.launch);
        match op {
            Op::Log => expect!(
                self.findings,
                !float().is_infinite(),
                code::NoIndefiniteLog,
                "this takes the logarithm of infinity"
            ),
            Op::Acos => expect!(
                self.findings,
                float().abs() <= 1.0 || float().is_nan(),
                code::NoIndefiniteAcos,
                "an arc cosine needs a value from -1 to 1"
            ),
            Op::Asin => expect!(
                self.findings,
                float().abs() <= 1.0 || float().is_nan(),
                code::NoIndefiniteAsin,
                "an arc sine needs a value from -1 to 1"
            ),
            Op::DerivCoarseX | Op::DerivCoarseY | Op::DerivFineX | Op::DerivFineY => expect!(
                self.findings,
                float().is_finite(),
                code::NoIndefiniteDsxy,
                "this takes the derivative of infinity or NaN"
            ),
            Op::IsNaN | Op::IsInf | Op::IsFinite | Op::IsNormal => {
                expect!(
                    self.findings,
                    self.shader.minor >= 9
                        || *module.type_of(operands[0]) != Type::Float(16)
                        || self.shader.validator < 9,
                    code::IsSpecialFloat,
                    "{} of 16 bits needs shader model 6.9",
                    format_args!("{op:?}")
                );
            }
            Op::Barrier => {
                let mode = int(0).unwrap_or(2);
                expect!(
                    self.findings,
                    mode & 14 != 0,
                    code::BarrierModeNoMemory,
                    "a barrier must order some memory"
                );
                expect!(
                    self.findings,
                    mode & 6 != 6,
                    code::BarrierModeUselessUGroup,
                    "a barrier orders UAVs globally or in the group, not both"
                );
                if mode & 13 != 0 {
                    self.limit(GROUP_BARRIER);
                }
            }
            Op::BarrierByMemoryType | Op::BarrierByMemoryHandle | Op::BarrierByNodeRecordHandle => {
                let (memory, semantics) =
                    (int(0).filter(|_| op == Op::BarrierByMemoryType).unwrap_or(0), int(1).unwrap_or(0));
                let known = if self.shader.minor >= 9 { 15 } else { 7 };
                expect!(
                    self.findings,
                    memory & !15 == 0 && semantics & !known == 0,
                    code::BarrierFlagInvalid,
                    "{} has a flag that this shader model does not",
                    format_args!("{op:?}")
                );
                if semantics & 3 != 0 || memory != 15 && memory & 2 != 0 {
                    self.limit(GROUP_BARRIER);
                }
                if memory != 15 && memory & 12 != 0 {
                    self.limit(NODE_BARRIER);
                }
            }
            Op::ThreadId | Op::GroupId | Op::ThreadIdInGroup | Op::FlattenedThreadIdInGroup => {
                let latest = if matches!(op, Op::ThreadId | Op::GroupId) {
                    Launch::Broadcasting
                } else {
                    Launch::Coalescing
                };
                expect!(
                    self.findings,
                    launch.is_none_or(|launch| launch <= latest),
                    code::SVConflictingLaunchMode,
                    "a node with this kind of launch has no {}",
                    format_args!("{op:?}")
                );
            }
            Op::CheckAccessFullyMapped => {
                let is_status = matches!(module.definition(operands[0]), Some((Opcode::ExtractValue(member), &[whole])) if matches!(module.type_of(whole), Type::Struct(name, members) if name.contains("ResRet") && member as usize + 1 == members.len()));
                expect!(
                    self.findings,
                    is_status,
                    code::CheckAccessFullyMapped,
                    "{} needs the status of a resource access",
                    format_args!("{op:?}")
                );
            }
            Op::AllocateRayQuery2 => {
                let lacks_micromaps = int(0).is_some_and(|flags| flags & 1024 != 0)
                    && int(1).is_some_and(|flags| flags & 1 == 0);
                expect!(
                    self.findings,
                    !lacks_micromaps,
                    code::AllowOpacityMicromapsExpectedGivenForceOMM2State,
                    "forcing two-state micromaps needs a query that allows micromaps"
                );
            }
            Op::MaybeReorderThread => expect!(
                self.findings,
                !module.is_undef(operands[2]) && (int(2) == Some(0) || !module.is_undef(operands[1])),
                code::MayReorderThreadUndefCoherenceHintParam,
                "the coherence hint is undefined"
            ),
            Op::HitObject_LoadLocalRootTableConstant => expect!(
                self.findings,
                int(1).is_none_or(|offset| offset % 4 == 0),
                code::ParamMultiple,
                "the offset must be a multiple of 4"
            ),
            Op::DispatchMesh
            | Op::SetMeshOutputCounts
            | Op::GetMeshPayload
            | Op::StoreVertexOutput
            | Op::StorePrimitiveOutput
            | Op::EmitIndices
            | Op::OutputComplete
            | Op::Coverage
            | Op::InnerCoverage => self.ordered.push((op, self.position)),
            _ => {}
        }
    }
}
