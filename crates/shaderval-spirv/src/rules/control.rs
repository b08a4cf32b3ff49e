//! Functions, calls, branches and phis, each alone. `crate::function` checks how they fit together.

use shaderval_spirv_syntax::LoopControl;

use super::constants::has_clean_high_bits;
use super::operands::{ID_DOMINANCE, ID_KIND};
use super::prelude::*;
use crate::function::flow::labels;
use crate::limits::within;

rules! {
    language: Spirv, spec: "SPIR-V: Function Instructions, Control-Flow Instructions";

    /// A function's result, parameters and returned values have the types that its function type gives.
    FUNCTION_TYPE = "function-type";

    /// A call passes an argument of the right type for each parameter, and has the function's return type.
    FUNCTION_CALL = "function-call";

    /// A branch's condition is a Boolean and a switch's selector an integer. Their targets are labels, and
    /// their controls do not contradict each other.
    BRANCH_OPERANDS = "branch-operands";

    /// A phi has one value of its own type for each block that branches to its block.
    PHI_OPERANDS = "phi-operands";
}

pub fn check(inst: Node<'_>, scope: &Scope<'_>) -> Checked {
    if let Some(label) = labels(inst).find(|label| label.op() != Op::Label) {
        fail!(ID_KIND, "{} must be a label", label);
    }
    let returned = scope.function().ty();
    match inst.op() {
        Op::Function => function(inst, scope),
        Op::Return => {
            ensure!(
                returned.op() == Op::TypeVoid || scope.is_broken(scope.function()),
                FUNCTION_TYPE,
                "the function must return {}",
                returned
            );
            Ok(())
        }
        Op::ReturnValue if scope.is_broken(scope.function()) => Ok(()),
        Op::ReturnValue => {
            ensure!(returned.op() != Op::TypeVoid, FUNCTION_TYPE, "a void function returns no value");
            inst.expect_type(&FUNCTION_TYPE, 0, returned, "the function's return type")
        }
        Op::BranchConditional => {
            ensure!(matches!(inst.arg_count(), 3 | 5), BRANCH_OPERANDS, "a branch has two weights, or none");
            let is_redundant = inst.facts().since(6) && inst.arg(1) == inst.arg(2);
            ensure!(!is_redundant, BRANCH_OPERANDS, "from SPIR-V 1.6, the two labels must differ");
            inst.expect(&BRANCH_OPERANDS, 0, Is(BOOL))
        }
        Op::Switch => switch(inst),
        Op::LoopMerge => loop_merge(inst, scope),
        Op::Phi => phi(inst, scope),
        _ => Ok(()),
    }
}

fn function(inst: Node<'_>, scope: &Scope<'_>) -> Checked {
    let signature = inst.arg(1);
    ensure!(
        signature.op() == Op::TypeFunction,
        FUNCTION_TYPE,
        "{} must be an OpTypeFunction",
        inst.operand(1)
    );
    inst.expect_type(&FUNCTION_TYPE, RESULT, signature.arg(0), "the return type of the function type")?;
    let (expected, parameters) = (signature.arg_count() - 1, &scope.blocks.parameters);
    if expected < parameters.len() {
        let fault = fault!(
            FUNCTION_TYPE,
            "the function's type has {} parameters, but the function has {}",
            expected,
            parameters.len()
        );
        return Err(fault.related("the first too many", parameters[expected]));
    }
    for (parameter, expected) in
        parameters.iter().map(|&position| scope.at(position)).zip(signature.args_from(1))
    {
        if parameter.ty().class().is_type && !scope.is_broken(parameter.ty()) {
            let checked =
                parameter.expect_type(&FUNCTION_TYPE, RESULT, expected, "its type in the function type");
            checked.map_err(|fault| fault.at(parameter))?;
        }
    }
    if expected > parameters.len() {
        let fault = fault!(
            FUNCTION_TYPE,
            "the function's type has {} parameters, but the function has {}",
            expected,
            parameters.len()
        );
        return Err(fault.tolerated_if(true));
    }
    Ok(())
}

pub fn call(inst: Node<'_>) -> Checked {
    let callee = inst.arg(0);
    ensure!(callee.op() == Op::Function, ID_KIND, "{} must be a function", inst.operand(0));
    let signature = callee.arg(1);
    if signature.op() != Op::TypeFunction || signature.arg(0) != callee.ty() {
        // That is the function's own error.
        return Ok(());
    }
    inst.expect_type(&FUNCTION_CALL, RESULT, callee.ty(), "the function's return type")?;
    let (expected, found) = (signature.arg_count() - 1, inst.arg_count() - 1);
    ensure!(expected == found, FUNCTION_CALL, "{} takes {} arguments, not {}", callee, expected, found);
    for n in 1..inst.arg_count() {
        let (parameter, argument) = (signature.arg(n), inst.arg_ty(n));
        let is_loosely_equal = || {
            inst.facts().options.before_hlsl_legalization
                && argument.op() == Op::TypePointer
                && parameter.op() == Op::TypePointer
                && has_decorations_of(argument, parameter)
                && super::composites::match_by(argument.pointee(), parameter.pointee(), has_decorations_of)
        };
        if argument != parameter && !is_loosely_equal() {
            inst.expect_type(&FUNCTION_CALL, n, parameter, "the parameter's type")?;
        }
        if parameter.is_pointer() {
            super::pointers::check_call_argument(inst, n)?;
        }
    }
    Ok(())
}

fn has_decorations_of<'m>(ty: Node<'m>, model: Node<'m>) -> bool {
    let essence = |decorated: Decorated<'m>| {
        (decorated.kind(), decorated.member(), decorated.value(), decorated.operand())
    };
    let has = |wanted| ty.decorations_with_members().any(|decorated| essence(decorated) == essence(wanted));
    model.decorations_with_members().all(has)
}

fn switch(inst: Node<'_>) -> Checked {
    inst.expect(&BRANCH_OPERANDS, 0, Is(INT))?;
    let (ty, literal_words) = (inst.arg_ty(0), inst.arg_ty(0).width().div_ceil(32).max(1) as usize);
    let cases = (2..inst.arg_count()).step_by(literal_words + 1);
    within(cases.len(), "cases", inst.facts().options.limits.switch_branches, "--max-switch-branches")?;
    for case in cases {
        ensure!(
            has_clean_high_bits(ty, inst.word(case + literal_words - 1)),
            BRANCH_OPERANDS,
            "a case's literal does not fit {}",
            ty
        );
    }
    Ok(())
}

fn loop_merge(inst: Node<'_>, scope: &Scope<'_>) -> Checked {
    ensure!(
        inst.arg(0) != inst.arg(1),
        BRANCH_OPERANDS,
        "the merge block and the continue target must differ"
    );
    let is_own = scope.blocks.block_of(inst.arg(0)) == scope.blocks.block_of(inst);
    ensure!(!is_own, BRANCH_OPERANDS, "a loop's header cannot be its merge block");
    let control = LoopControl(inst.word(2));
    let unrolls = control.only(LoopControl::Unroll | LoopControl::PeelCount | LoopControl::PartialCount);
    ensure!(
        unrolls.0 == 0 || !control.has(LoopControl::DontUnroll),
        BRANCH_OPERANDS,
        "DontUnroll contradicts Unroll, PeelCount and PartialCount"
    );
    let earlier =
        control.only(LoopControl::DependencyLength | LoopControl::MinIterations | LoopControl::MaxIterations);
    let is_zero =
        control.has(LoopControl::IterationMultiple) && inst.word(3 + earlier.0.count_ones() as usize) == 0;
    ensure!(!is_zero, BRANCH_OPERANDS, "IterationMultiple must be above 0");
    Ok(())
}

fn phi(inst: Node<'_>, scope: &Scope<'_>) -> Checked {
    let ty = inst.ty();
    ensure!(ty.op() != Op::TypeVoid, PHI_OPERANDS, "a phi cannot be void");
    let is_handle = matches!(ty.op(), among!(Op: TypeSampledImage | TypeImage | TypeSampler))
        && inst.has(Capability::Shader)
        && !inst.has(Capability::BindlessTextureNV)
        && !inst.facts().options.before_hlsl_legalization;
    ensure!(!is_handle, PHI_OPERANDS, "a phi cannot choose between images or samplers");
    let Some(flow) = scope.flow else { return Ok(()) };
    let block = scope.blocks.block_of(inst);
    let (predecessors, count) = (flow.predecessors.of(block), inst.arg_count() / 2);
    ensure!(
        count == predecessors.len(),
        PHI_OPERANDS,
        "{} blocks branch here, but the phi has {} values",
        predecessors.len(),
        count
    );

    let (mut few, mut many) = ([false; 8], Vec::new());
    let is_seen = if count <= few.len() {
        &mut few[..]
    } else {
        many.resize(count, false);
        &mut many[..]
    };
    for n in (0..count).map(|pair| 2 * pair) {
        let (value, label) = (inst.arg(n), inst.arg(n + 1));
        ensure!(label.op() == Op::Label, ID_KIND, "{} must be a label", label);
        let parent = scope.blocks.block_of(label);
        let Ok(position) = predecessors.binary_search(&parent) else {
            fail!(PHI_OPERANDS, "block {} does not branch to this one", label);
        };
        ensure!(
            !std::mem::replace(&mut is_seen[position], true),
            PHI_OPERANDS,
            "block {} is listed twice",
            label
        );
        inst.expect(&PHI_OPERANDS, n, Same)?;
        if scope.contains(value) && !flow.is_available(scope.blocks.block_of(value), parent) {
            let fault = fault!(ID_DOMINANCE, "some path leaves block {} without defining {}", label, value);
            return Err(fault.related("it is defined here", value));
        }
    }
    Ok(())
}
