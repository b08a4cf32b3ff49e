//! Lists a function's blocks and effects for the analysis. It reads only the function's view.

use std::sync::LazyLock;

use shaderval_divergence::Setting;
use shaderval_divergence::code::*;
use shaderval_divergence::parts::Parts;
use shaderval_spirv_syntax::{Decoration, ExtendedSet, Glsl, Index, Op, Scope, StorageClass};
use shaderval_stages::CallGraph;

use super::pointers::{Chain, MOST_POINTER_STEPS, is_port_array, is_private, lineage, target};
use crate::module::{Body, InFile, Module, Node};
use crate::opcodes::{Family, among, class};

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

/// Whether [`written`] may have an answer for an instruction with this opcode.
fn may_write(op: Op) -> bool {
    matches!(
        op,
        among!(Op: Store | Variable | CopyMemory | CopyMemorySized | TraceRayKHR | TraceRayMotionNV | ExecuteCallableKHR | ExtInst)
    )
}

/// The pointer through which an instruction other than a call writes, and the value that it writes. Where no operand
/// holds that value, the instruction stands for it.
#[inline(always)]
pub fn written(inst: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    match inst.op() {
        Op::Store => Some(inst.leading_args().into()),
        Op::Variable => (inst.arg_count() > 1).then(|| (inst, inst.arg(1))),
        Op::CopyMemory | Op::CopyMemorySized => Some((inst.arg(0), inst)),
        among!(Op: TraceRayKHR | TraceRayMotionNV | ExecuteCallableKHR) => {
            Some((inst.args_from(0).next_back()?, inst))
        }
        Op::ExtInst if let Some((ExtendedSet::Glsl, number)) = inst.extended() => {
            matches!(Glsl(number), Glsl::Modf | Glsl::Frexp).then(|| (inst.arg(3), inst))
        }
        _ => None,
    }
}

/// What an instruction may add to an outline, besides a need for a uniform index or quad.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    None,
    Terminator,
    Write,
    Call,
    Barrier,
}

impl Role {
    fn of(op: Op) -> Self {
        match op {
            Op::FunctionCall => Self::Call,
            Op::ControlBarrier => Self::Barrier,
            _ if may_write(op) => Self::Write,
            _ if class(op).is_terminator => Self::Terminator,
            _ => Self::None,
        }
    }
}

/// The roles of the lowest opcodes, which nearly all instructions have. One look-up thus skips most instructions.
static COMMON_ROLES: LazyLock<[Role; 256]> =
    LazyLock::new(|| std::array::from_fn(|op| Role::of(Op(op as u16))));

/// Most blocks have no more instructions than this.
const RUN: usize = 8;

/// Does what `resize` does, but in runs of a fixed length, which takes a third of the time for a short block.
#[inline(always)]
fn fill_up(blocks: &mut Vec<BlockId>, length: usize, block: BlockId) {
    while blocks.len() < length {
        blocks.extend_from_slice(&[block; RUN]);
    }
    blocks.truncate(length);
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
        let function = Self { module, body, setting, parts, blocks: Vec::new(), outline: Outline::default() };
        let mut outline = Outline::new(module.local_position(body, body.end) as usize);
        let result = module.node(body.start).ty();
        outline.result_parts = if result.op() == Op::TypeVoid { 0 } else { parts.count(result) };

        let mut blocks = Vec::with_capacity(body.end.get() - body.start.get() + RUN);
        let follows_needs = follows_indices || setting.follows_derivatives;
        let roles = &*COMMON_ROLES;
        let role = |inst: Node<'_>| {
            roles.get(usize::from(inst.op().0)).copied().unwrap_or_else(|| Role::of(inst.op()))
        };
        let mut rest = module.nodes(body.start..body.end);
        while let Some(inst) =
            if follows_needs { rest.next() } else { rest.find(|&inst| role(inst) != Role::None) }
        {
            match role(inst) {
                Role::Terminator => {
                    fill_up(&mut blocks, inst.index().get() + 1 - body.start.get(), outline.current_block());
                    outline.end_block(value(inst));
                }
                Role::Write => function.add_store(inst, &mut outline),
                Role::Call => outline.push(value(inst), function.call(inst)),
                Role::Barrier if is_barrier(inst) => outline.push(value(inst), Action::Barrier),
                Role::Barrier | Role::None => {}
            }
            if follows_needs {
                function.add_needs(inst, follows_indices, &mut outline);
            }
        }
        Self { blocks, outline, ..function }
    }

    /// Adds what an instruction needs of its neighbours in a quad, and of the indices of its descriptors.
    #[inline(never)]
    fn add_needs(&self, inst: Node<'m>, follows_indices: bool, outline: &mut Outline) {
        if self.setting.follows_derivatives && is_derivative(inst.op()) {
            outline.push(value(inst), Action::Derivative);
        }
        if follows_indices {
            for (operand, part) in resources(inst) {
                if !operand.is_decorated(Decoration::NonUniform) && !is_fixed(operand) {
                    outline.push(value(inst), Action::Index(value(operand), part));
                }
            }
        }
    }

    /// The block of an instruction. It is the first block for what stands before that.
    #[inline]
    pub fn block_at(&self, index: Index) -> BlockId {
        self.blocks.get(index.get().wrapping_sub(self.body.start.get())).copied().unwrap_or(BlockId::ENTRY)
    }

    /// The position of a parameter.
    pub fn parameter(&self, parameter: Node<'_>) -> u32 {
        self.module.local_position(self.body, parameter.index()) - 1
    }

    /// The variable or the parameter that a pointer leads into, if that is followed.
    #[inline(always)]
    fn root(&self, pointer: Node<'m>) -> Option<Root> {
        let storage = pointer.value_type().storage().filter(|&storage| is_private(storage))?;
        if storage == StorageClass::Output && !self.setting.follows_varyings {
            return None;
        }
        let root = if pointer.is_variable() { pointer } else { lineage(pointer).last()? };
        Some(match root.op() {
            Op::FunctionParameter => Root::Pointee(self.parameter(root)),
            _ if !root.is_variable() => return None,
            _ if storage == StorageClass::Function => Root::Local(root.index().0),
            _ if storage == StorageClass::Output && is_port_array(root) => {
                Root::Gathered(self.setting.global(root.index().0)?)
            }
            _ => Root::Global(self.setting.global(root.index().0)?),
        })
    }

    /// What a pointer leads to, if that is followed.
    pub fn region(&self, pointer: Node<'m>) -> Option<Region> {
        let root = self.root(pointer)?;
        let span = target(pointer, self.parts)?;
        Some(Region { root, parts: span.parts, is_exact: span.is_exact })
    }

    #[inline(always)]
    fn add_store(&self, inst: Node<'m>, outline: &mut Outline) {
        if let Some((pointer, _)) = written(inst)
            && let Some(root) = self.root(pointer)
        {
            outline.push(value(inst), Action::Store(root));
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
}
