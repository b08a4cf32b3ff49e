//! Arm's data-flow graphs. They are few and small, so each file's are checked anew.

use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_spirv_syntax::Index;

use super::operands::in_declaration;
use super::prelude::*;
use crate::resolved::Resolved;
use crate::rules::operands::{ID_DOMINANCE, Operands};

rules! {
    language: Spirv, spec: "SPV_ARM_graph";

    /// A graph takes and gives tensors or arrays of them, and each of its inputs, outputs and interface
    /// variables has the type that the graph's type gives it.
    GRAPH_TYPE = "graph-type", aliases: vuids![9931, 9932];

    /// A graph has its inputs, then extended instructions and extractions, then its outputs. Nothing is input,
    /// output or named twice.
    GRAPH_LAYOUT = "graph-layout";
}

pub fn check_type(ty: Node<'_>) -> Checked {
    ensure!(
        (ty.word(0) as usize) < ty.arg_count() - 1,
        GRAPH_TYPE,
        "the graph needs a type for each of {} inputs, and at least one output",
        ty.word(0)
    );
    for part in ty.args_from(1) {
        ensure!(
            part.without_array().op() == Op::TypeTensorARM,
            GRAPH_TYPE,
            "{} must be a tensor or an array of tensors",
            part
        );
    }
    Ok(())
}

pub fn check_constant(inst: Node<'_>) -> Checked {
    inst.expect(&GRAPH_TYPE, RESULT, OfType(Op::TypeTensorARM))
}

pub fn check(resolved: &Resolved, findings: &mut Findings) {
    let module = &resolved.module;
    if !module.facts.has(Capability::GraphARM) {
        return;
    }
    if module.layout.graph_entry_points.is_empty() {
        findings.push(fault!(GRAPH_LAYOUT, "the capability GraphARM needs an OpGraphEntryPointARM"));
    }
    let (mut numbers, mut names) = (FxHashSet::default(), FxHashSet::default());
    for constant in module
        .declarations()
        .filter(|inst| inst.op() == Op::GraphConstantARM && !numbers.insert(inst.word(0)))
    {
        findings.push(
            fault!(GRAPH_LAYOUT, "another graph constant has the number {}", constant.word(0)).at(constant),
        );
    }
    for entry in module.each(&module.layout.graph_entry_points) {
        if !names.insert(entry.string(1)) {
            findings.push(
                fault!(GRAPH_LAYOUT, "another graph entry point is named `{}`", entry.string(1)).at(entry),
            );
        }
        findings.record(entry, entry_point(entry));
    }
    for body in &module.layout.graphs {
        findings.record(body.start, graph(resolved, body));
    }
}

fn entry_point(entry: Node<'_>) -> Checked {
    let (graph, ty) = (entry.arg(0), entry.arg_ty(0));
    ensure!(graph.op() == Op::GraphARM, GRAPH_TYPE, "{} must be a graph", entry.operand(0));
    if ty.op() != Op::TypeGraphARM {
        return Ok(());
    }
    let (expected, found) = (ty.arg_count() - 1, entry.id_args().count() - 1);
    ensure!(
        expected == found,
        GRAPH_TYPE,
        "the graph has {} inputs and outputs, but {} variables are listed",
        expected,
        found
    );
    for ((_, variable), expected) in entry.id_args().skip(1).zip(ty.args_from(1)) {
        let fits = variable.op() == Op::Variable
            && variable.storage_class() == StorageClass::UniformConstant
            && variable.data_type() == expected;
        ensure!(fits, GRAPH_TYPE, "{} must be a UniformConstant variable that holds {}", variable, expected);
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Part {
    Inputs,
    Operations,
    Outputs,
}

/// For each input or output, its elements that are taken; `None` stands for the whole.
type Taken = FxHashMap<(Part, u64), FxHashSet<Option<u64>>>;

fn graph(resolved: &Resolved, body: &Body) -> Checked {
    let graph = resolved.module.node(body.start);
    graph.expect(&GRAPH_TYPE, RESULT, OfType(Op::TypeGraphARM))?;
    let (mut reached, mut taken) = (Part::Inputs, Taken::default());
    for inst in resolved.module.nodes(Index(body.start.0 + 1)..body.end).filter(|inst| !inst.is_debug()) {
        let part = match inst.op() {
            Op::GraphInputARM => Part::Inputs,
            Op::ExtInst | Op::CompositeExtract => Part::Operations,
            Op::GraphSetOutputARM => Part::Outputs,
            _ => return Err(fault!(GRAPH_LAYOUT, "this instruction cannot be in a graph").at(inst)),
        };
        if part < std::mem::replace(&mut reached, part) {
            let fault = fault!(GRAPH_LAYOUT, "a graph's inputs come first, and its outputs last");
            return Err(fault.at(inst).related("this comes before", Index(inst.index().0 - 1)));
        }
        instruction(resolved, body, inst, part, &mut taken).map_err(|fault| fault.at(inst))?;
    }
    if reached == Part::Outputs {
        Ok(())
    } else {
        Err(fault!(GRAPH_LAYOUT, "a graph needs an OpGraphSetOutputARM").at(body.end))
    }
}

fn instruction(resolved: &Resolved, body: &Body, inst: Node<'_>, part: Part, taken: &mut Taken) -> Checked {
    let signature = resolved.module.node(body.start).ty();
    if in_declaration(inst, &resolved.is_broken, |_| false)? == Operands::Broken
        || resolved.is_broken(signature.index())
    {
        return Ok(());
    }
    for (n, arg) in inst.id_args() {
        let is_visible = body.contains(arg.index()) || arg.index() < resolved.module.layout.code_start;
        ensure!(is_visible, ID_DOMINANCE, "{} belongs to another graph or a function", inst.operand(n));
    }
    let inputs = signature.word(0) as usize;
    let (value, index, slots, vuid) = match part {
        Part::Operations => return crate::rules::check_operation(inst, &mut Limits::default()),
        Part::Inputs => (RESULT, 0, 1..1 + inputs, 9931),
        Part::Outputs => (0, 1, 1 + inputs..signature.arg_count(), 9932),
    };
    inst.expect_rest(&GRAPH_TYPE, index, Is(I32))?;
    let are_constant = inst.args_from(index).all(Node::is_constant);
    ensure!(are_constant || !inst.in_vulkan(), GRAPH_TYPE[vuid], "in Vulkan, the indexes must be constants");
    let Some(slot) = inst.arg(index).unsigned() else { return Ok(()) };
    ensure!(
        slot < slots.len() as u64,
        GRAPH_TYPE,
        "{} is {}, but there are only {}",
        inst.operand(index),
        slot,
        slots.len()
    );
    let (mut expected, element) = (signature.arg(slots.start + slot as usize), inst.arg(index + 1));
    if element.exists() {
        let exists = expected.is_array()
            && element.unsigned().zip(expected.length()).is_none_or(|(n, length)| n < length);
        ensure!(exists, GRAPH_TYPE, "{} has no element {}", expected, element);
        expected = expected.element();
    }
    inst.expect_type(&GRAPH_TYPE, value, expected, "its type in the graph's type")?;
    if !element.exists() || element.unsigned().is_some() {
        let elements = taken.entry((part, slot)).or_default();
        let is_new =
            elements.insert(element.unsigned()) && (elements.len() == 1 || !elements.contains(&None));
        ensure!(is_new, GRAPH_LAYOUT, "an earlier instruction of the graph has the same indexes");
    }
    Ok(())
}
