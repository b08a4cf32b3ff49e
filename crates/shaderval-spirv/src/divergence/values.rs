//! Says what each part of a value is made from.

use shaderval_divergence::code::*;
use shaderval_divergence::parts::Span;
use shaderval_divergence::{Among, Variation};
use shaderval_spirv_syntax::{
    Decoration, Dim, Entry, ExtendedSet, Glsl, GroupOperation, Index, Kind, Op, Scope, StorageClass,
};

use super::outline::{Function, value, written};
use super::pointers::{Chain, is_private};
use crate::function::flow::labels;
use crate::module::{InFile, Node};
use crate::opcodes::{Family, among};

/// What arithmetic drops.
const COMPUTED: Variation = Variation::SELECTIVE;
/// What the address of a read drops. A mark on it was for that read.
const ADDRESS: Variation = Variation::SELECTIVE.with(Variation::MARKED);
/// The literal of OpVectorShuffle for a component with no value.
const UNDEFINED_COMPONENT: u32 = u32::MAX;

impl Code for Function<'_> {
    fn outline(&self) -> &Outline {
        &self.outline
    }

    fn block_of(&self, value: Value) -> BlockId {
        self.block_at(Index(value.0))
    }

    #[inline(always)]
    fn exit(&self, end: Value, mut target: impl FnMut(BlockId)) -> Exit {
        let inst = self.module.node(Index(end.0));
        let mut leads_to = |label: Node<'_>| target(self.block_at(label.index()));
        match inst.op() {
            Op::Branch => {
                let [label] = inst.leading_args();
                leads_to(label);
                Exit::Branch(None)
            }
            Op::BranchConditional => {
                let [condition, if_true, if_false] = inst.leading_args();
                if condition.op() != Op::ConstantFalse {
                    leads_to(if_true);
                }
                if condition.op() != Op::ConstantTrue {
                    leads_to(if_false);
                }
                Exit::Branch(Some(value(condition)))
            }
            Op::Switch => {
                labels(inst).for_each(leads_to);
                Exit::Branch(Some(value(inst.arg(0))))
            }
            Op::Unreachable => Exit::Branch(None),
            Op::Return => Exit::Return(None),
            Op::ReturnValue => Exit::Return(Some(value(inst.arg(0)))),
            _ => Exit::Terminate,
        }
    }

    fn loop_merge(&self, end: Value) -> Option<BlockId> {
        let before = self.module.nodes(self.body.start..Index(end.0)).rfind(|inst| !inst.is_debug())?;
        (before.op() == Op::LoopMerge).then(|| self.block_at(before.arg(0).index()))
    }

    fn store(&self, at: Value) -> Option<Store> {
        let (pointer, stored) = written(self.module.node(Index(at.0)))?;
        Some(Store { region: self.region(pointer)?, pointer: value(pointer), value: value(stored) })
    }

    fn ordinal(&self, value: Value) -> u32 {
        let index = Index(value.0);
        if self.body.contains(index) { self.module.local_position(self.body, index) } else { 0 }
    }

    fn define(&self, value: Value, part: Part, definition: &mut Definition) -> Meaning {
        let inst = self.module.node(Index(value.0));
        let meaning = match inst.op() {
            Op::Undef | Op::PoisonKHR => Meaning::Undefined,
            _ if !self.body.contains(inst.index()) || inst.is_variable() => Meaning::Computed,
            Op::FunctionParameter => Meaning::Parameter(self.parameter(inst)),
            _ if part == DESCRIPTOR => descriptor(inst, definition),
            _ => self.instruction(inst, part, definition),
        };
        for decorated in inst.decorations() {
            match decorated.kind() {
                Decoration::NonUniform => definition.own |= Variation::MARKED,
                Decoration::Uniform | Decoration::UniformId => {
                    definition.operands.iter_mut().for_each(|(_, drops)| *drops |= Variation::WITHIN_SUBGROUP)
                }
                _ => {}
            }
        }
        meaning
    }
}

/// What picks the descriptor that a pointer leads through.
fn descriptor(pointer: Node<'_>, definition: &mut Definition) -> Meaning {
    match (pointer.op(), Chain::of(pointer)) {
        (_, Some(chain)) => {
            definition.add(value(chain.base), DESCRIPTOR, Variation::NONE);
            chain
                .descriptor_indices(pointer)
                .for_each(|index| definition.add(value(index), WHOLE, Variation::NONE));
        }
        (Op::CopyObject, _) => definition.add(value(pointer.arg(0)), DESCRIPTOR, Variation::NONE),
        (Op::ImageTexelPointer, _) => definition.add(value(pointer.arg(0)), WHOLE, Variation::NONE),
        // A choice between two pointers may stay within one buffer.
        _ => pointer
            .id_args()
            .filter(|(_, operand)| operand.value_type().storage().is_some())
            .for_each(|(_, operand)| definition.add(value(operand), DESCRIPTOR, Variation::EVIDENCE)),
    }
    Meaning::Copy
}

/// Whether each component of the result depends only on the same component of each operand.
fn is_by_component(inst: Node<'_>) -> bool {
    match inst.extended() {
        Some((ExtendedSet::Glsl, number)) => {
            !matches!(Glsl(number), among!(Glsl: Cross | Normalize | FaceForward | Reflect | Refract))
        }
        Some(_) => false,
        None => !matches!(inst.op(), Op::MatrixTimesVector | Op::VectorTimesMatrix),
    }
}

/// The value of an integer constant, or of one of its components.
fn constant(operand: Node<'_>, part: Part) -> Option<u64> {
    let component = if part == WHOLE { 0 } else { part.into() };
    if operand.op() == Op::ConstantComposite { operand.arg(component).unsigned() } else { operand.unsigned() }
}

fn is_ordering(op: Op) -> bool {
    matches!(
        op,
        among!(Op: ULessThan | SLessThan | ULessThanEqual | SLessThanEqual | UGreaterThan | SGreaterThan
            | UGreaterThanEqual | SGreaterThanEqual)
    )
}

/// [`Variation::REDUCED`], if an instruction merges a value from shared memory into another.
fn reduction(inst: Node<'_>) -> Variation {
    let merges = match inst.extended() {
        Some((ExtendedSet::Glsl, number)) => {
            matches!(Glsl(number), among!(Glsl: FMin | FMax | NMin | NMax | UMin | UMax | SMin | SMax))
        }
        _ => matches!(inst.op(), among!(Op: BitwiseOr | BitwiseAnd | LogicalOr | LogicalAnd)),
    };
    let is_shared = |operand: Node<'_>| {
        operand.op() == Op::Load && operand.arg_ty(0).storage() == Some(StorageClass::Workgroup)
    };
    let has_constant = || inst.args_from(0).any(Node::is_constant);
    if merges && inst.args_from(0).any(is_shared) && !has_constant() {
        Variation::REDUCED
    } else {
        Variation::NONE
    }
}

/// What an instruction drops that compares or divides an invocation's position.
fn coarsening(inst: Node<'_>, part: Part) -> Variation {
    let constant_operand = || inst.args_from(0).find(|operand| operand.is_constant());
    match inst.op() {
        Op::UDiv | Op::SDiv => Variation::below_divisor(constant(inst.arg(1), part)),
        Op::ShiftRightLogical | Op::ShiftRightArithmetic => Variation::below_divisor(
            constant(inst.arg(1), part).and_then(|bits| 1u64.checked_shl(bits as u32)),
        ),
        Op::BitwiseAnd if let Some(mask) = constant_operand() => {
            Variation::below_divisor(constant(mask, part))
        }
        op if is_ordering(op)
            && let Some(bound) = constant_operand() =>
        {
            Variation::below_bound(constant(bound, part))
        }
        _ => Variation::NONE,
    }
}

impl<'m> Function<'m> {
    fn instruction(&self, inst: Node<'m>, part: Part, definition: &mut Definition) -> Meaning {
        let (meaning, own, drops, part) = match (inst.op(), inst.class().family) {
            (Op::FunctionCall, _) => return Meaning::Call,
            (Op::Load, _) => return self.load(inst.arg(0), part, definition),
            (Op::CopyMemory, _) => return self.load(inst.arg(1), part, definition),
            (among!(Op: CompositeExtract | CompositeInsert | CompositeConstruct | VectorShuffle), _) => {
                return self.composite(inst, part, definition);
            }
            (Op::CopyObject | Op::CopyLogical, _) => {
                definition.add(value(inst.arg(0)), part, Variation::NONE);
                return Meaning::Copy;
            }
            (Op::Phi, _) => {
                for n in (0..inst.arg_count()).step_by(2) {
                    let incoming =
                        Operand::Incoming(self.block_at(inst.arg(n + 1).index()), value(inst.arg(n)), part);
                    definition.operands.push((incoming, Variation::NONE));
                }
                return Meaning::Phi;
            }
            (Op::VectorExtractDynamic | Op::VectorInsertDynamic, _) => {
                let index = inst.args_from(0).next_back();
                for operand in inst.args_from(0) {
                    let is_sure = Some(operand) == index && inst.op() == Op::VectorExtractDynamic;
                    definition.add(
                        value(operand),
                        WHOLE,
                        if is_sure { COMPUTED } else { Variation::EVIDENCE },
                    );
                }
                return Meaning::Computed;
            }
            _ if let Some(meaning) = self.of_group(inst, part, definition) => return meaning,
            (Op::Image | Op::SampledImage, _) => (Meaning::Copy, Variation::NONE, Variation::NONE, WHOLE),
            _ if inst.is_access_chain() => (Meaning::Copy, Variation::NONE, Variation::NONE, WHOLE),
            (Op::IEqual | Op::INotEqual, _) => (Meaning::Equality, Variation::NONE, Variation::NONE, part),
            (
                among!(Op: LogicalAnd | LogicalOr | LogicalNot | All | Any | Bitcast | UConvert | SConvert),
                _,
            ) => (Meaning::Computed, reduction(inst), Variation::NONE, part),
            (Op::ArrayLength | Op::UntypedArrayLengthKHR, _) => {
                (Meaning::Lookup, Variation::NONE, ADDRESS, WHOLE)
            }
            (Op::AtomicLoad, _) => (Meaning::Lookup, Variation::UNKNOWN, ADDRESS, WHOLE),
            (Op::ImageRead, _) if Dim(inst.arg_ty(0).word(1)) == Dim::SubpassData => {
                (Meaning::Computed, Variation::VARYING, ADDRESS, WHOLE)
            }
            (_, Family::Image | Family::ImageQuery) => (Meaning::Lookup, Variation::NONE, ADDRESS, WHOLE),
            (
                Op::RayQueryGetRayTMinKHR
                | Op::RayQueryGetRayFlagsKHR
                | Op::ReadClockKHR
                | Op::CopyMemorySized,
                _,
            )
            | (
                among!(Op: CooperativeMatrixLoadKHR | CooperativeMatrixLoadNV | CooperativeMatrixLoadTensorNV),
                _,
            ) => (Meaning::Computed, Variation::UNKNOWN, ADDRESS, WHOLE),
            (_, Family::Atomic)
            | (
                among!(Op: TraceRayKHR | TraceRayMotionNV | ExecuteCallableKHR | ReportIntersectionKHR | IsHelperInvocationEXT
                | ColorAttachmentReadEXT | DepthAttachmentReadEXT | StencilAttachmentReadEXT),
                _,
            ) => {
                definition.own = Variation::VARYING;
                return Meaning::Computed;
            }
            _ if is_about_hit(inst) => {
                definition.own = Variation::VARYING;
                return Meaning::Computed;
            }
            (Op::IAdd, _) => (Meaning::Sum, Variation::NONE, COMPUTED, part),
            (op, _) if op == Op::ISub || is_ordering(op) => {
                (Meaning::Difference, Variation::NONE, COMPUTED | coarsening(inst, part), part)
            }
            _ => (Meaning::Computed, reduction(inst), COMPUTED | coarsening(inst, part), part),
        };
        definition.own = own;
        self.add_operands(inst, 0, part, drops, definition);
        meaning
    }

    /// Adds the operands from the nth on. Each gives the same part, if the instruction works part by part.
    fn add_operands(
        &self,
        inst: Node<'m>,
        first: usize,
        part: Part,
        drops: Variation,
        definition: &mut Definition,
    ) {
        let is_aligned = |operand: Node<'m>| {
            let (given, taken) = (inst.ty(), operand.ty());
            match given.op() {
                Op::TypeVector => {
                    taken.op() == Op::TypeVector && taken.count() == given.count() && is_by_component(inst)
                }
                _ => inst.op() == Op::Select && taken == given,
            }
        };
        for (_, operand) in inst
            .id_args_from(first)
            .filter(|(_, operand)| self.body.contains(operand.index()) || operand.is_variable())
        {
            definition.add(
                value(operand),
                if part != WHOLE && is_aligned(operand) { part } else { WHOLE },
                drops,
            );
            // GLSL's `interpolateAt` functions take a pointer to an input.
            if inst.op() == Op::ExtInst && operand.value_type().storage() == Some(StorageClass::Input) {
                self.load(operand, part, definition);
            }
        }
    }

    fn load(&self, pointer: Node<'m>, part: Part, definition: &mut Definition) -> Meaning {
        let storage = pointer.value_type().storage().unwrap_or(StorageClass::Generic);
        // The invocations of a patch share their outputs.
        if let Some(region) = self.region(pointer).filter(|_| storage != StorageClass::Output) {
            definition.read(&region, part);
            let is_indexed = storage == StorageClass::Input
                && pointer.id_args_from(1).any(|(_, index)| !index.is_constant());
            if !region.is_exact || is_indexed {
                definition.add(value(pointer), WHOLE, COMPUTED);
            }
            return Meaning::Copy;
        }
        if storage == StorageClass::UniformConstant {
            definition.add(value(pointer), WHOLE, Variation::NONE);
            return Meaning::Copy;
        }
        // Invocations that read one place together get one value, unless they have a data race.
        definition.own = match storage {
            among!(StorageClass: Uniform | PushConstant | StorageBuffer | PhysicalStorageBuffer | CrossWorkgroup) => {
                Variation::NONE
            }
            StorageClass::Workgroup | StorageClass::TaskPayloadWorkgroupEXT => {
                Variation::possible(Among::DRAW)
            }
            _ => Variation::UNKNOWN,
        };
        definition.add(
            value(pointer),
            WHOLE,
            if is_private(storage) { Variation::EVIDENCE } else { ADDRESS },
        );
        Meaning::Lookup
    }

    fn composite(&self, inst: Node<'m>, part: Part, definition: &mut Definition) -> Meaning {
        let parts = self.parts;
        let literals = |first| (first..inst.arg_count()).map(|n| Some(inst.word(n).into()));
        let member = |whole: Node<'m>, first| {
            literals(first).fold(parts.whole(whole.ty()), |span, index| parts.member(span, index))
        };
        let Some(count) = parts.split(inst.ty()).or((inst.op() == Op::CompositeExtract).then_some(1)) else {
            self.add_operands(inst, 0, WHOLE, COMPUTED, definition);
            return Meaning::Computed;
        };
        // A part of one part is its whole, so that the two have one node.
        let mut add = |operand: Node<'m>, part, drops| {
            definition.add(value(operand), if parts.count(operand.ty()) == 1 { WHOLE } else { part }, drops)
        };
        for part in if part < count { part..part + 1 } else { 0..count } {
            match inst.op() {
                Op::CompositeExtract => match member(inst.arg(0), 1) {
                    Span { parts, is_exact: true, .. } => {
                        add(inst.arg(0), parts.start + part, Variation::NONE)
                    }
                    Span { parts, .. } => parts.for_each(|part| add(inst.arg(0), part, Variation::EVIDENCE)),
                },
                Op::CompositeInsert => match member(inst.arg(1), 2) {
                    Span { parts, .. } if !parts.contains(&part) => add(inst.arg(1), part, Variation::NONE),
                    Span { parts, is_exact: true, .. } => {
                        add(inst.arg(0), part - parts.start, Variation::NONE)
                    }
                    _ => {
                        add(inst.arg(0), WHOLE, COMPUTED);
                        add(inst.arg(1), part, COMPUTED);
                    }
                },
                Op::VectorShuffle if inst.word(2 + usize::from(part)) == UNDEFINED_COMPONENT => {}
                _ => {
                    // The operands' parts stand in a row, from which a shuffle picks.
                    let is_shuffle = inst.op() == Op::VectorShuffle;
                    let mut position =
                        if is_shuffle { inst.word(2 + usize::from(part)) as Part } else { part };
                    for (_, operand) in inst.id_args() {
                        match position.checked_sub(parts.count(operand.ty())) {
                            Some(rest) => position = rest,
                            None => {
                                add(operand, position, Variation::NONE);
                                break;
                            }
                        }
                    }
                }
            }
        }
        Meaning::Copy
    }

    /// `None` unless it is an operation of a subgroup or a workgroup.
    fn of_group(&self, inst: Node<'m>, part: Part, definition: &mut Definition) -> Option<Meaning> {
        let is_workgroup = || inst.arg(0).u32().map(Scope) == Some(Scope::Workgroup);
        let shared = || if is_workgroup() { Variation::WITHIN_WORKGROUP } else { Variation::WITHIN_SUBGROUP };
        let (own, drops) = match inst.op() {
            Op::GroupNonUniformElect => (Variation::VARYING | Variation::SELECTIVE, Variation::EVERYTHING),
            Op::GroupNonUniformInverseBallot | Op::GroupNonUniformPartitionEXT => {
                (Variation::VARYING, Variation::EVERYTHING)
            }
            among!(Op: GroupNonUniformAll | GroupNonUniformAny | GroupNonUniformBallot | GroupAll | GroupAny) => {
                (Variation::NONE, shared() | COMPUTED)
            }
            among!(Op: SubgroupAllKHR | SubgroupAnyKHR | SubgroupBallotKHR) => {
                (Variation::NONE, Variation::WITHIN_SUBGROUP | COMPUTED)
            }
            among!(Op: GroupNonUniformAllEqual | GroupNonUniformBroadcast | GroupNonUniformBroadcastFirst | GroupBroadcast) => {
                (Variation::SELECTIVE, shared())
            }
            among!(Op: SubgroupAllEqualKHR | SubgroupFirstInvocationKHR | SubgroupReadInvocationKHR) => {
                (Variation::SELECTIVE, Variation::WITHIN_SUBGROUP)
            }
            Op::GroupNonUniformShuffle => {
                definition.own = Variation::SELECTIVE;
                definition.add(value(inst.arg(1)), part, Variation::WITHIN_SUBGROUP);
                definition.add(value(inst.arg(2)), WHOLE, COMPUTED);
                return Some(Meaning::Computed);
            }
            among!(Op: GroupNonUniformQuadBroadcast | GroupNonUniformQuadAllKHR | GroupNonUniformQuadAnyKHR) => {
                (Variation::NONE, Variation::WITHIN_QUAD | COMPUTED)
            }
            _ if has_group_operation(inst) => match GroupOperation(inst.word(1)) {
                GroupOperation::Reduce => (Variation::SELECTIVE, shared()),
                GroupOperation::InclusiveScan | GroupOperation::ExclusiveScan => {
                    (Variation::VARYING, Variation::EVERYTHING)
                }
                _ => (Variation::NONE, Variation::EVIDENCE),
            },
            _ => return None,
        };
        definition.own = own;
        if drops != Variation::EVERYTHING {
            self.add_operands(inst, 0, part, drops, definition);
        }
        Some(Meaning::Computed)
    }
}

/// Whether it takes a scope, and then says whether it reduces or scans.
fn has_group_operation(inst: Node<'_>) -> bool {
    let kind = |entry: &Entry| entry.arguments().get(1).map(|operand| operand.kind);
    inst.arg_count() > 2 && !inst.is_id(1) && inst.op().entry().and_then(kind) == Some(Kind::GroupOperation)
}

/// Whether it asks a ray query or a hit object about a hit.
fn is_about_hit(inst: Node<'_>) -> bool {
    matches!(inst.arg_ty(0).pointee().op(), among!(Op: TypeRayQueryKHR | TypeHitObjectNV | TypeHitObjectEXT))
}
