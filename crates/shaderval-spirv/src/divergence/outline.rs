//! Lists a function's blocks and effects for the analysis. It reads only the function's view.

use shaderval_divergence::Setting;
use shaderval_divergence::code::*;
use shaderval_divergence::parts::Parts;
use shaderval_spirv_syntax::{Decoration, ExtendedSet, Glsl, Index, Op, Scope, StorageClass};
use shaderval_stages::CallGraph;

use super::pointers::{Chain, MOST_POINTER_STEPS, is_port_array, is_private, target};
use crate::function::flow::labels;
use crate::module::{Body, InFile, Module, Node};
use crate::opcodes::{Family, among};

/// A function, as the analysis asks about it. A [`Value`] is the index of an instruction.
pub struct Function<'m> {
    pub module: &'m Module,
    pub body: &'m Body,
    pub setting: &'m Setting,
    pub parts: &'m Parts,
    /// The block of each instruction, from the function's first.
    blocks: Vec<BlockId>,
    pub outline: Outline,
}

pub fn value(node: Node<'_>) -> Value {
    Value(node.index().0)
}

/// Whether all invocations of a workgroup must reach it. A barrier of a subgroup waits only for those that do.
pub fn is_barrier(inst: Node<'_>) -> bool {
    inst.op() == Op::ControlBarrier && inst.arg(0).u32().is_some_and(|scope| Scope(scope) == Scope::Workgroup)
}

pub fn is_derivative(op: Op) -> bool {
    matches!(
        op,
        among!(Op: DPdx | DPdy | Fwidth | DPdxFine | DPdyFine | FwidthFine | DPdxCoarse | DPdyCoarse | FwidthCoarse
            | ImageSampleImplicitLod | ImageSampleDrefImplicitLod | ImageSampleProjImplicitLod
            | ImageSampleProjDrefImplicitLod | ImageSparseSampleImplicitLod | ImageSparseSampleDrefImplicitLod
            | ImageQueryLod)
    )
}

/// Whether it is an access chain that picks a descriptor by a value which is not constant.
pub fn computes_descriptor(inst: Node<'_>) -> bool {
    Chain::of(inst).is_some_and(|chain| chain.descriptor_indices(inst).any(|index| !index.is_constant()))
}

/// Whether a pointer or an image evidently leads through the same descriptor in all invocations.
fn is_fixed(mut operand: Node<'_>) -> bool {
    let is_descriptor = |node: Node<'_>| node.is_variable() && !is_private(node.storage_class());
    for _ in 0..MOST_POINTER_STEPS {
        operand = match (operand.op(), Chain::of(operand)) {
            (_, Some(_)) if computes_descriptor(operand) => return false,
            (_, Some(chain)) => chain.base,
            (Op::Load | Op::CopyObject | Op::Image | Op::ImageTexelPointer, _) => operand.arg(0),
            (Op::SampledImage, _)
                if operand.arg(1).op() == Op::Load && is_descriptor(operand.arg(1).arg(0)) =>
            {
                operand.arg(0)
            }
            _ => return is_descriptor(operand),
        };
    }
    false
}

/// The operands through which an instruction reaches a resource, each with the part that picks the descriptor.
pub fn resources(inst: Node<'_>) -> impl Iterator<Item = (Node<'_>, Part)> {
    let positions = match (inst.op(), inst.class().family) {
        (Op::Image | Op::ImageTexelPointer | Op::ImageSparseTexelsResident, _) => 0..0,
        (Op::CopyMemory | Op::CopyMemorySized, _) => 0..2,
        (
            among!(Op: Load | Store | CooperativeMatrixLoadKHR | CooperativeMatrixStoreKHR | TraceRayKHR | TraceNV),
            _,
        ) => 0..1,
        (Op::RayQueryInitializeKHR, _) => 1..2,
        (_, Family::Atomic | Family::Image | Family::ImageQuery) => 0..1,
        _ => 0..0,
    };
    positions.map(move |n| inst.arg(n)).filter_map(|operand| {
        let ty = operand.value_type();
        match (ty.op(), ty.storage()) {
            (Op::TypeImage | Op::TypeSampledImage | Op::TypeAccelerationStructureKHR, _) => {
                Some((operand, WHOLE))
            }
            (_, Some(among!(StorageClass: Uniform | StorageBuffer | Image))) => Some((operand, DESCRIPTOR)),
            _ => None,
        }
    })
}

/// The pointer through which an instruction writes, other than a store or a call. What it writes is its own value.
fn written_pointer(inst: Node<'_>) -> Option<Node<'_>> {
    match inst.op() {
        Op::CopyMemory | Op::CopyMemorySized => Some(inst.arg(0)),
        among!(Op: TraceRayKHR | TraceRayMotionNV | ExecuteCallableKHR) => inst.args_from(0).next_back(),
        Op::ExtInst if let Some((ExtendedSet::Glsl, number)) = inst.extended() => {
            matches!(Glsl(number), Glsl::Modf | Glsl::Frexp).then(|| inst.arg(3))
        }
        _ => None,
    }
}

impl<'m> Function<'m> {
    /// `follows_indices` is false if no index into descriptors is computed anywhere in the module.
    pub fn new(
        module: &'m Module,
        body: &'m Body,
        setting: &'m Setting,
        parts: &'m Parts,
        follows_indices: bool,
    ) -> Self {
        let instructions = || module.nodes(body.start..body.end);
        let mut labels = 0u32;
        let blocks = instructions().map(|inst| {
            labels += u32::from(inst.op() == Op::Label);
            BlockId(labels.saturating_sub(1))
        });
        let mut function =
            Self { module, body, setting, parts, blocks: blocks.collect(), outline: Outline::default() };
        let mut outline = Outline::new(module.local_position(body, body.end) as usize);
        let result = module.node(body.start).ty();
        outline.result_parts = if result.op() == Op::TypeVoid { 0 } else { parts.count(result) };

        let mut loop_merge = None;
        for inst in instructions() {
            match inst.op() {
                Op::Store => function.add_store(inst, inst.arg(0), inst.arg(1), &mut outline),
                Op::Variable if inst.arg(1).exists() => {
                    function.add_store(inst, inst, inst.arg(1), &mut outline)
                }
                Op::FunctionCall => outline.push(value(inst), function.call(inst)),
                Op::ControlBarrier if is_barrier(inst) => outline.push(value(inst), Action::Barrier),
                Op::LoopMerge => loop_merge = Some(function.block_at(inst.arg(0).index())),
                among!(Op: CopyMemory | CopyMemorySized | TraceRayKHR | TraceRayMotionNV | ExecuteCallableKHR | ExtInst) => {
                    if let Some(pointer) = written_pointer(inst) {
                        function.add_store(inst, pointer, inst, &mut outline);
                    }
                }
                _ if inst.class().is_terminator => function.end_block(inst, loop_merge.take(), &mut outline),
                op if setting.follows_derivatives && is_derivative(op) => {
                    outline.push(value(inst), Action::Derivative)
                }
                _ => {}
            }
            if follows_indices {
                let is_open = |&(operand, _): &(Node<'_>, Part)| {
                    !operand.is_decorated(Decoration::NonUniform) && !is_fixed(operand)
                };
                for (operand, part) in resources(inst).filter(is_open) {
                    outline.push(value(inst), Action::Index(value(operand), part));
                }
            }
        }
        function.outline = outline;
        function
    }

    /// The block of an instruction. It is the first block for what stands before that.
    pub fn block_at(&self, index: Index) -> BlockId {
        self.blocks.get(index.get().wrapping_sub(self.body.start.get())).copied().unwrap_or(BlockId::ENTRY)
    }

    /// The position of a parameter.
    pub fn parameter(&self, parameter: Node<'_>) -> u32 {
        self.module.local_position(self.body, parameter.index()) - 1
    }

    /// What a pointer leads to, if that is followed.
    pub fn region(&self, pointer: Node<'m>) -> Option<Region> {
        let storage = pointer.value_type().storage().filter(|&storage| is_private(storage))?;
        if storage == StorageClass::Output && !self.setting.follows_varyings {
            return None;
        }
        let (root, span) = target(pointer, self.parts)?;
        let root = match root.op() {
            Op::FunctionParameter => Root::Pointee(self.parameter(root)),
            _ if storage == StorageClass::Function => Root::Local(root.index().0),
            _ if storage == StorageClass::Output && is_port_array(root) => {
                Root::Gathered(self.setting.global(root.index().0)?)
            }
            _ => Root::Global(self.setting.global(root.index().0)?),
        };
        Some(Region { root, parts: span.parts, is_exact: span.is_exact })
    }

    fn add_store(&self, inst: Node<'m>, pointer: Node<'m>, stored: Node<'m>, outline: &mut Outline) {
        if let Some(region) = self.region(pointer) {
            outline
                .push(value(inst), Action::Store { region, pointer: value(pointer), value: value(stored) });
        }
    }

    fn call(&self, inst: Node<'m>) -> Action {
        let callee = self.module.layout.function_at(inst.arg(0).index());
        let arguments = inst
            .args_from(1)
            .map(|argument| Argument { value: value(argument), region: self.region(argument) });
        Action::Call {
            callee: callee.and_then(|callee| self.setting.callee(CallGraph::id(callee))),
            arguments: arguments.collect(),
        }
    }

    fn end_block(&self, inst: Node<'m>, loop_merge: Option<BlockId>, outline: &mut Outline) {
        let exit = match inst.op() {
            Op::BranchConditional | Op::Switch => Exit::Branch(Some(value(inst.arg(0)))),
            Op::Branch | Op::Unreachable => Exit::Branch(None),
            Op::Return => Exit::Return(None),
            Op::ReturnValue => Exit::Return(Some(value(inst.arg(0)))),
            _ => Exit::Terminate,
        };
        let block_of = |label: Node<'_>| self.block_at(label.index());
        let block = Block { end: value(inst), exit, loop_merge };
        match (inst.op(), inst.arg(0).op()) {
            (Op::BranchConditional, Op::ConstantTrue) => outline.end_block(block, [block_of(inst.arg(1))]),
            (Op::BranchConditional, Op::ConstantFalse) => outline.end_block(block, [block_of(inst.arg(2))]),
            (Op::BranchConditional, _) => outline.end_block(block, [inst.arg(1), inst.arg(2)].map(block_of)),
            (Op::Branch, _) => outline.end_block(block, [block_of(inst.arg(0))]),
            _ => outline.end_block(block, labels(inst).map(block_of)),
        }
    }
}
