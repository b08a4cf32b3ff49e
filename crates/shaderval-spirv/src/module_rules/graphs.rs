//! Arm's data-flow graphs. They are few and small, so each file's are checked anew.

use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_spirv_syntax::Index;

use super::operands::in_declaration;
use super::prelude::*;
use crate::resolved::Resolved;
use crate::rules::operands::{Operands, VALUE_OF_ANOTHER_FUNCTION};

rules! {
    language: Spirv, spec: "SPV_ARM_graph";

    /// A graph takes and gives tensors or arrays of them, and each of its inputs, outputs and interface
    /// variables has the type that the graph's type gives it.
    GRAPH_TYPE = "graph-type", aliases: vuids![9931, 9932], codes: {
        /// A graph, a graph constant and an input have the types that they are declared with.
        GRAPH_RESULT = "graph-result";
        /// An output has its type in the graph's type, and indexes are 32-bit integers.
        GRAPH_OPERAND = "graph-operand";
        /// A graph's type lists its inputs, and at least one output.
        GRAPH_WITHOUT_OUTPUT_TYPE = "graph-without-output-type";
        /// A graph takes and gives tensors, or arrays of them.
        GRAPH_OF_NON_TENSORS = "graph-of-non-tensors";
        /// A graph entry point names a graph.
        GRAPH_ENTRY_NOT_GRAPH = "graph-entry-not-graph";
        /// A graph entry point lists a variable for each input and output.
        GRAPH_INTERFACE_COUNT = "graph-interface-count";
        /// Each listed variable is in UniformConstant storage, and holds its input's or output's type.
        GRAPH_INTERFACE_TYPE = "graph-interface-type";
        /// In Vulkan, the indexes of an input or an output are constants.
        GRAPH_INDEX_NOT_CONSTANT = "graph-index-not-constant";
        /// The index of an input or an output is below their number.
        GRAPH_INDEX_OUT_OF_BOUNDS = "graph-index-out-of-bounds";
        /// An element index is within an array.
        GRAPH_NO_SUCH_ELEMENT = "graph-no-such-element";
    };

    /// A graph has its inputs, then extended instructions and extractions, then its outputs. Nothing is input,
    /// output or named twice.
    GRAPH_LAYOUT = "graph-layout", codes: {
        /// A module with the capability GraphARM has a graph entry point.
        NO_GRAPH_ENTRY_POINT = "no-graph-entry-point";
        /// Each graph constant has a number of its own.
        GRAPH_CONSTANT_NUMBER_REUSED = "graph-constant-number-reused";
        /// Each graph entry point has a name of its own.
        GRAPH_ENTRY_NAME_REUSED = "graph-entry-name-reused";
        /// A graph holds only inputs, extended instructions, extractions and outputs.
        NOT_A_GRAPH_INSTRUCTION = "not-a-graph-instruction";
        /// A graph's inputs come first, and its outputs last.
        GRAPH_ORDER = "graph-order";
        /// A graph sets an output.
        GRAPH_WITHOUT_OUTPUT = "graph-without-output";
        /// A graph takes each input, and sets each output, once.
        GRAPH_INDEX_REUSED = "graph-index-reused";
    };
}

static GRAPH_TYPE_CODES: ByPlace = ByPlace { result: &GRAPH_RESULT, operand: &GRAPH_OPERAND };

pub fn check_type(ty: Node<'_>) -> Checked {
    ensure!(
        (ty.word(0) as usize) < ty.arg_count() - 1,
        GRAPH_WITHOUT_OUTPUT_TYPE,
        "the graph needs a type for each of {} inputs, and at least one output",
        ty.word(0)
    );
    for part in ty.args_from(1) {
        ensure!(
            part.without_array().op() == Op::TypeTensorARM,
            GRAPH_OF_NON_TENSORS,
            "{} must be a tensor or an array of tensors",
            part
        );
    }
    Ok(())
}

pub fn check_constant(inst: Node<'_>) -> Checked {
    inst.expect(&GRAPH_TYPE_CODES, RESULT, OfType(Op::TypeTensorARM))
}

pub fn check(resolved: &Resolved, findings: &mut Findings) {
    let module = &resolved.module;
    if !module.facts.has(Capability::GraphARM) {
        return;
    }
    if module.layout.graph_entry_points.is_empty() {
        findings.push(fault!(NO_GRAPH_ENTRY_POINT, "the capability GraphARM needs an OpGraphEntryPointARM"));
    }
    let mut numbers = FxHashSet::default();
    let mut names = FxHashSet::default();
    for constant in module
        .declarations()
        .filter(|inst| inst.op() == Op::GraphConstantARM && !numbers.insert(inst.word(0)))
    {
        findings.push(
            fault!(
                GRAPH_CONSTANT_NUMBER_REUSED,
                "another graph constant has the number {}",
                constant.word(0)
            )
            .at(constant),
        );
    }
    for entry in module.each(&module.layout.graph_entry_points) {
        if !names.insert(entry.string(1)) {
            findings.push(
                fault!(GRAPH_ENTRY_NAME_REUSED, "another graph entry point is named `{}`", entry.string(1))
                    .at(entry),
            );
        }
        findings.record(entry, entry_point(entry));
    }
    for body in &module.layout.graphs {
        findings.record(body.start, graph(resolved, body));
    }
}

fn entry_point(entry: Node<'_>) -> Checked {
    let graph = entry.arg(0);
    let ty = entry.arg_ty(0);
    ensure!(graph.op() == Op::GraphARM, GRAPH_ENTRY_NOT_GRAPH, "{} must be a graph", entry.operand(0));
    if ty.op() != Op::TypeGraphARM {
        return Ok(());
    }
    let expected = ty.arg_count() - 1;
    let found = entry.id_args().count() - 1;
    ensure!(
        expected == found,
        GRAPH_INTERFACE_COUNT,
        "the graph has {} inputs and outputs, but {} variables are listed",
        expected,
        found
    );
    for ((_, variable), expected) in entry.id_args().skip(1).zip(ty.args_from(1)) {
        let fits = variable.op() == Op::Variable
            && variable.storage_class() == StorageClass::UniformConstant
            && variable.data_type() == expected;
        ensure!(
            fits,
            GRAPH_INTERFACE_TYPE,
            "{} must be a UniformConstant variable that holds {}",
            variable,
            expected
        );
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Section {
    Inputs,
    Operations,
    Outputs,
}

/// For each input or output, its elements that are taken; `None` stands for the whole.
type Taken = FxHashMap<(Section, u64), FxHashSet<Option<u64>>>;

fn graph(resolved: &Resolved, body: &Body) -> Checked {
    let graph = resolved.module.node(body.start);
    graph.expect(&GRAPH_TYPE_CODES, RESULT, OfType(Op::TypeGraphARM))?;
    let mut reached = Section::Inputs;
    let mut taken = Taken::default();
    for inst in resolved.module.nodes(Index(body.start.0 + 1)..body.end).filter(|inst| !inst.is_debug()) {
        let part = match inst.op() {
            Op::GraphInputARM => Section::Inputs,
            Op::ExtInst | Op::CompositeExtract => Section::Operations,
            Op::GraphSetOutputARM => Section::Outputs,
            _ => {
                return Err(fault!(NOT_A_GRAPH_INSTRUCTION, "this instruction cannot be in a graph").at(inst));
            }
        };
        if part < std::mem::replace(&mut reached, part) {
            let fault = fault!(GRAPH_ORDER, "a graph's inputs come first, and its outputs last");
            return Err(fault.at(inst).related("this comes before", Index(inst.index().0 - 1)));
        }
        instruction(resolved, body, inst, part, &mut taken).map_err(|fault| fault.at(inst))?;
    }
    if reached == Section::Outputs {
        Ok(())
    } else {
        Err(fault!(GRAPH_WITHOUT_OUTPUT, "a graph needs an OpGraphSetOutputARM").at(body.end))
    }
}

fn instruction(
    resolved: &Resolved,
    body: &Body,
    inst: Node<'_>,
    part: Section,
    taken: &mut Taken,
) -> Checked {
    let signature = resolved.module.node(body.start).ty();
    if in_declaration(inst, &resolved.is_broken, |_| false)? == Operands::Broken
        || resolved.is_broken(signature.index())
    {
        return Ok(());
    }
    for (n, arg) in inst.id_args() {
        let is_visible = body.contains(arg.index()) || arg.index() < resolved.module.layout.code_start;
        ensure!(
            is_visible,
            VALUE_OF_ANOTHER_FUNCTION,
            "{} belongs to another graph or a function",
            inst.operand(n)
        );
    }
    let inputs = signature.word(0) as usize;
    let (value, index, slots, vuid) = match part {
        Section::Operations => return crate::rules::check_operation(inst, &mut Limits::default()),
        Section::Inputs => (RESULT, 0, 1..1 + inputs, 9931),
        Section::Outputs => (0, 1, 1 + inputs..signature.arg_count(), 9932),
    };
    inst.expect_rest(&GRAPH_TYPE_CODES, index, Is(I32))?;
    let are_constant = inst.args_from(index).all(Node::is_constant);
    ensure!(
        are_constant || !inst.in_vulkan(),
        GRAPH_INDEX_NOT_CONSTANT[vuid],
        "in Vulkan, the indexes must be constants"
    );
    let Some(slot) = inst.arg(index).unsigned() else { return Ok(()) };
    ensure!(
        slot < slots.len() as u64,
        GRAPH_INDEX_OUT_OF_BOUNDS,
        "{} is {}, but there are only {}",
        inst.operand(index),
        slot,
        slots.len()
    );
    let mut expected = signature.arg(slots.start + slot as usize);
    let element = inst.arg(index + 1);
    if element.exists() {
        let exists = expected.is_array()
            && element.unsigned().zip(expected.length()).is_none_or(|(n, length)| n < length);
        ensure!(exists, GRAPH_NO_SUCH_ELEMENT, "{} has no element {}", expected, element);
        expected = expected.element();
    }
    inst.expect_type(&GRAPH_TYPE_CODES, value, expected, "its type in the graph's type")?;
    if !element.exists() || element.unsigned().is_some() {
        let elements = taken.entry((part, slot)).or_default();
        let is_new =
            elements.insert(element.unsigned()) && (elements.len() == 1 || !elements.contains(&None));
        ensure!(is_new, GRAPH_INDEX_REUSED, "an earlier instruction of the graph has the same indexes");
    }
    Ok(())
}
