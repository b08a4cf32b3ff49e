//! The non-semantic sets that describe kernels and graphs.

use shaderval_spirv_syntax::{Clspv, ExecutionModel, ExtendedSet, GraphDebugOp, Quantifier};

use super::extended_sets::version_of;
use super::prelude::*;

rules! {
    language: Spirv, spec: "NonSemantic.ClspvReflection, NonSemantic.Graph.DebugInfo";

    /// A reflection instruction names the kernel, graph or tensor that it describes, with strings for its texts
    /// and 32-bit unsigned constants for its numbers. Its set's version has it.
    REFLECTION_OPERANDS = "reflection-operands", codes: {
        /// The result type is void.
        REFLECTION_RESULT = "reflection-result";
        /// Each operand is the kind of thing that its name says.
        REFLECTION_OPERAND = "reflection-operand";
        /// An instruction is in the imported version of the set.
        REFLECTION_VERSION = "reflection-version";
    };
}

pub const NEWEST_CLSPV: u32 = 7;

/// The last instruction of each version, from 1.
const LAST_OF_VERSION: [Clspv; NEWEST_CLSPV as usize] = [
    Clspv::PropertyRequiredWorkgroupSize,
    Clspv::SpecConstantSubgroupMaxSize,
    Clspv::ImageArgumentInfoChannelDataTypeUniform,
    Clspv::ArgumentUniformTexelBuffer,
    Clspv::PrintfBufferPointerPushConstant,
    Clspv::NormalizedSamplerMaskPushConstant,
    Clspv::WorkgroupVariableSize,
];

fn require(inst: Node<'_>, n: usize, holds: bool, what: &'static str) -> Checked {
    ensure!(holds, REFLECTION_OPERAND, "{} must be {}", inst.operand(n), what);
    Ok(())
}

fn number(inst: Node<'_>, n: usize) -> Checked {
    require(
        inst,
        n,
        inst.arg(n).op() == Op::Constant && inst.arg_ty(n).is(U32),
        "a 32-bit unsigned OpConstant",
    )
}

pub fn string(inst: Node<'_>, n: usize) -> Checked {
    require(inst, n, inst.arg(n).op() == Op::String, "an OpString")
}

/// The nth argument is an instruction of the same import.
fn sibling(inst: Node<'_>, n: usize, number: u32, what: &'static str) -> Checked {
    let named = inst.arg(n);
    require(
        inst,
        n,
        named.extended().is_some_and(|(_, found)| found == number) && named.arg(0) == inst.arg(0),
        what,
    )
}

pub fn check_clspv(module: &Module, inst: Node<'_>, op: u32) -> Checked {
    let set = ExtendedSet::ClspvReflection;
    let (Some(entry), Some(version)) = (set.instruction(op), version_of(inst.arg(0), set)) else {
        return Ok(());
    };
    inst.expect(&REFLECTION_RESULT, RESULT, OfType(Op::TypeVoid))?;
    let is_long_kernel = Clspv(op) == Clspv::Kernel && inst.arg_count() > 4;
    let least =
        if is_long_kernel { 5 } else { LAST_OF_VERSION.partition_point(|last| last.0 < op) as u32 + 1 };
    ensure!(version >= least, REFLECTION_VERSION, "this needs version {} of the set, not {}", least, version);
    let repeated = entry.operands().last().filter(|operand| operand.quantifier == Quantifier::Many);
    for (n, operand) in (2..inst.arg_count()).zip(entry.operands().iter().chain(repeated.into_iter().cycle()))
    {
        match operand.name() {
            "Kernel" if Clspv(op) == Clspv::Kernel => kernel(module, inst)?,
            "Kernel" | "Decl" => sibling(inst, n, Clspv::Kernel.0, "a Kernel of the same import")?,
            "ArgInfo" => sibling(inst, n, Clspv::ArgumentInfo.0, "an ArgumentInfo of the same import")?,
            "Name" | "Type Name" | "Attributes" | "Data" | "FormatString" => string(inst, n)?,
            "Variable" => require(inst, n, inst.arg(n).is_variable(), "a variable")?,
            _ => number(inst, n)?,
        }
    }
    Ok(())
}

fn kernel(module: &Module, inst: Node<'_>) -> Checked {
    let mut entries = module
        .each(&module.layout.entry_points)
        .filter(|entry| entry.op() == Op::EntryPoint && entry.arg(1) == inst.arg(2));
    let is_compute = entries.clone().all(|entry| ExecutionModel(entry.word(0)) == ExecutionModel::GLCompute);
    require(
        inst,
        2,
        is_compute && entries.clone().next().is_some(),
        "the function of GLCompute entry points",
    )?;
    string(inst, 3)?;
    require(
        inst,
        3,
        entries.any(|entry| entry.string(2) == inst.arg(3).string(0)),
        "the name of one of its entry points",
    )
}

pub fn check_graph(module: &Module, inst: Node<'_>, op: u32) -> Checked {
    let subject = inst.arg(2);
    match GraphDebugOp(op) {
        GraphDebugOp::Graph => require(inst, 2, subject.op() == Op::GraphARM, "a graph")?,
        GraphDebugOp::Operation => {
            sibling(inst, 2, GraphDebugOp::Graph.0, "a DebugGraph")?;
            let graphs = &module.layout.graphs;
            if let Ok(position) = graphs.binary_search_by_key(&subject.arg(2).index(), |body| body.start) {
                let is_inside = |n| graphs[position].contains(inst.arg(n).index());
                (4..inst.arg_count())
                    .try_for_each(|n| require(inst, n, is_inside(n), "an instruction of that graph"))?;
            }
        }
        GraphDebugOp::Tensor if inst.arg_count() > 4 => number(inst, 4)?,
        GraphDebugOp::Tensor => {
            require(inst, 2, subject.ty().op() == Op::TypeTensorARM, "a tensor, unless an index follows")?
        }
        _ => return Ok(()),
    }
    string(inst, 3)
}
