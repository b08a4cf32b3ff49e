//! The metadata that is attached to instructions.

use rustc_hash::FxHashSet;
use shaderval_dxil_syntax::{Instruction, MetadataId, Opcode, Shape, coded};

use crate::finding::{At, Findings};
use crate::metadata::{Node, Read, malformed};
use crate::model::{Flags, Shader};
use crate::rules::{code, llvm, tolerated};

coded! { Hint { Branch = 1, Flatten = 2, ForceCase = 5, } }

pub fn check(shader: &Shader, findings: &mut Findings) {
    let module = &shader.module;
    let mut type_nodes = FxHashSet::default();
    for attachment in &module.attachments {
        findings.at = At::Instruction(attachment.instruction);
        let instruction = &module.instructions[attachment.instruction];
        let node = Node::new(module, attachment.node);
        let mut shape = Ok(());
        match module.text(&attachment.kind) {
            "tbaa" => shape = type_node(node, &mut type_nodes),
            "llvm.loop" => shape = loop_node(node, findings),
            "dx.controlflow.hints" => shape = check_hints(instruction, node, findings),
            "dx.precise" => check_precise(shader, instruction, node, findings),
            "dx.nonuniform" if instruction.opcode == Opcode::ElementPointer && shader.target.is_library() => {
                expect!(
                    findings,
                    only_integer(node) == Some(1),
                    code::ValueRange,
                    "the value of `!dx.nonuniform` is 1"
                )
            }
            kind @ ("range" | "fpmath" | "nonnull") => {
                check_promise(shader, kind, instruction, node, findings)
            }
            "noalias" | "alias.scope" => {}
            kind => {
                let is_for_debugging = kind.starts_with("dx.dbg.") || node.is_debug_information();
                expect!(findings, is_for_debugging, code::Used, "DXIL has no use for `!{}`", kind);
            }
        }
        findings.accept_read(shape);
    }
}

/// A name, then perhaps a parent, then perhaps whether the memory is constant.
fn type_node(mut node: Node<'_>, seen: &mut FxHashSet<Option<MetadataId>>) -> Read<()> {
    const WHAT: &str = "a node of `!tbaa`";
    while seen.insert(node.id) {
        let mut fields = node.list(WHAT)?;
        match (fields.next(), fields.next(), fields.next(), fields.next()) {
            (Some(name), None, ..) => return name.string("the root of `!tbaa`").map(drop),
            (_, Some(parent), is_constant, None)
                if is_constant.is_none_or(|flag| matches!(flag.as_integer(), Some(0 | 1))) =>
            {
                node = parent
            }
            _ => return Err(malformed(WHAT, "a name, a parent, and 0 or 1")),
        }
    }
    Ok(())
}

/// Itself, then perhaps a hint about unrolling.
fn loop_node(node: Node<'_>, findings: &mut Findings) -> Read<()> {
    let mut fields = node.list("`!llvm.loop`")?;
    if fields.next().is_none_or(|first| first.id != node.id) {
        return Err(malformed("`!llvm.loop`", "a list that begins with itself"));
    }
    for hint in fields {
        let [name] = hint.first_fields("a loop's hint")?;
        let is_known = match name.string("the name of a loop's hint")? {
            "llvm.loop.unroll.count" => {
                hint.fields("a count").is_ok_and(|[_, count]| count.as_integer().is_some())
            }
            "llvm.loop.unroll.disable" | "llvm.loop.unroll.runtime.disable" | "llvm.loop.unroll.full" => {
                let is_bare = hint.fields::<1>("a loop's hint").is_ok();
                expect!(findings, is_bare, tolerated::LOOP_HINT, "this hint of a loop takes no value");
                true
            }
            name => name.starts_with("llvm.loop."),
        };
        if !is_known {
            return Err(malformed("a loop's hint", "one that LLVM has"));
        }
    }
    Ok(())
}

fn check_hints(instruction: &Instruction, node: Node<'_>, findings: &mut Findings) -> Read<()> {
    expect!(
        findings,
        instruction.opcode.ends_block(),
        code::ControlFlowHintNotOnControlFlow,
        "a hint about control flow belongs on a branch or a switch"
    );
    // The node itself and its kind's name come first.
    let numbers = node.list("a branch's hints")?.skip(2).map(|hint| hint.wide("a branch's hint"));
    let hints: Vec<_> = numbers.map(|number| number.map(Hint::of)).collect::<Read<_>>()?;
    let has = |hint| hints.contains(&Some(hint));
    expect!(
        findings,
        !hints.contains(&None),
        code::InvalidControlFlowHint,
        "a branch's hint is `branch`, `flatten` or `forcecase`"
    );
    expect!(
        findings,
        !has(Hint::Branch) || !has(Hint::Flatten),
        code::BranchFlatten,
        "`branch` and `flatten` contradict each other"
    );
    expect!(
        findings,
        !has(Hint::ForceCase) || instruction.opcode == Opcode::Switch,
        code::ForceCaseOnSwitch,
        "`forcecase` is only for a switch"
    );
    Ok(())
}

fn only_integer(node: Node<'_>) -> Option<u64> {
    node.fields("").ok().and_then(|[value]| value.as_integer())
}

fn check_precise(shader: &Shader, instruction: &Instruction, node: Node<'_>, findings: &mut Findings) {
    let value = only_integer(node);
    let has_minimum = shader.flags.contains(Flags::LOW_PRECISION) && !shader.target.has_native_16_bits;
    // dxv reads the value only in a shader that has minimum precision.
    let code = if has_minimum { &code::ValueRange } else { &tolerated::RANGE };
    expect!(findings, value <= Some(1), (*code), "the value of `!dx.precise` is 0 or 1");
    let is_half = |&operand| *shader.module.type_of(operand) == Shape::Float(16);
    let reads_minimum = has_minimum && shader.module.operands(instruction).iter().any(is_half);
    expect!(
        findings,
        value != Some(1) || !reads_minimum,
        code::MinPrecisionNotPrecise,
        "a precise instruction cannot read a minimum-precision value"
    );
}

/// Metadata by which LLVM is told more of a result.
fn check_promise(
    shader: &Shader,
    kind: &str,
    instruction: &Instruction,
    node: Node<'_>,
    findings: &mut Findings,
) {
    let ty = &shader.types[instruction.ty];
    let is_load = matches!(instruction.opcode, Opcode::Load(_));
    let has_type = |bound: Node<'_>| {
        bound.as_integer().is_some() && bound.as_value().is_some_and(|value| shader.type_of(value) == ty)
    };
    let is_range = |(low, high): (Node<'_>, Node<'_>)| {
        has_type(low) && has_type(high) && low.as_integer() != high.as_integer()
    };
    let (holds, wanted) = match kind {
        "range" => {
            let pairs = node.as_list().filter(|bounds| bounds.len() > 0).and_then(|bounds| bounds.pairs());
            let is_sound = pairs.is_some_and(|mut pairs| pairs.all(is_range));
            (
                is_sound && (is_load || instruction.opcode.is_call()),
                "pairs of bounds, on a load or a call that gives their type",
            )
        }
        "fpmath" => {
            let is_sound = node.fields(kind).is_ok_and(|[error]| error.as_float() > Some(0.0));
            (
                is_sound && matches!(ty.scalar().shape, Shape::Float(_)),
                "one positive float, on an instruction that gives a float",
            )
        }
        _ => (is_load && ty.space().is_some(), "on a load of a pointer"),
    };
    expect!(findings, holds, llvm::ATTACHMENT, "`!{}` must be {}", kind, wanted);
    expect!(findings, !holds || kind == "range", code::Used, "DXIL has no use for `!{}`", kind);
}
