//! Functions, calls, branches and phis, each alone. `crate::function` checks how they fit together.

use shaderval_spirv_syntax::LoopControl;

use super::constants::has_clean_high_bits;
use super::operands::{NOT_A_FUNCTION, NOT_A_LABEL, PHI_VALUE_NOT_DOMINATED};
use super::prelude::*;
use crate::function::flow::labels;
use crate::limits::within;

rules! {
    language: Spirv, spec: "SPIR-V: Function Instructions, Control-Flow Instructions";

    /// A function's result, parameters and returned values have the types that its function type gives.
    FUNCTION_TYPE = "function-type", codes: {
        /// A function that is not void returns a value.
        RETURN_WITHOUT_VALUE = "return-without-value";
        /// A void function returns no value.
        RETURN_FROM_VOID = "return-from-void";
        /// A returned value has the function's return type.
        RETURNED_TYPE = "returned-type";
        /// A function's type is an OpTypeFunction.
        NOT_A_FUNCTION_TYPE = "not-a-function-type";
        /// A function's result type is that of its function type.
        FUNCTION_RESULT_TYPE = "function-result-type";
        /// A function has the parameters that its type lists.
        PARAMETER_COUNT = "parameter-count";
        /// A parameter has its type in the function type.
        PARAMETER_TYPE = "parameter-type";
    };

    /// A call passes an argument of the right type for each parameter, and has the function's return type.
    FUNCTION_CALL = "function-call", codes: {
        /// A call has the function's return type.
        CALL_RESULT_TYPE = "call-result-type";
        /// A call has an argument for each parameter.
        ARGUMENT_COUNT = "argument-count";
        /// An argument has its parameter's type.
        ARGUMENT_TYPE = "argument-type";
    };

    /// A branch's condition is a Boolean and a switch's selector an integer. Their targets are labels, and
    /// their controls do not contradict each other.
    BRANCH_OPERANDS = "branch-operands", codes: {
        /// A condition is a Boolean.
        BRANCH_CONDITION = "branch-condition";
        /// A conditional branch has two weights, or none.
        BRANCH_WEIGHTS = "branch-weights";
        /// From SPIR-V 1.6, a conditional branch has two different labels.
        BRANCH_SAME_LABELS = "branch-same-labels";
        /// A selector is an integer.
        SWITCH_SELECTOR = "switch-selector";
        /// A case's literal fits the selector's type.
        SWITCH_LITERAL = "switch-literal";
        /// A loop's merge block is not its continue target.
        MERGE_IS_CONTINUE = "merge-is-continue";
        /// A loop's merge block is not its header.
        LOOP_MERGES_AT_HEADER = "loop-merges-at-header";
        /// DontUnroll stands without Unroll, PeelCount and PartialCount.
        LOOP_CONTROLS_CONFLICT = "loop-controls-conflict";
        /// IterationMultiple is above 0.
        ZERO_ITERATION_MULTIPLE = "zero-iteration-multiple";
    };

    /// A phi has one value of its own type for each block that branches to its block.
    PHI_OPERANDS = "phi-operands", codes: {
        /// A phi is not void.
        PHI_OF_VOID = "phi-of-void";
        /// In a shader, a phi does not choose between images or samplers.
        PHI_OF_HANDLES = "phi-of-handles";
        /// A phi has as many values as its block has predecessors.
        PHI_VALUE_COUNT = "phi-value-count";
        /// Each block that a phi names branches to the phi's block.
        PHI_NOT_PREDECESSOR = "phi-not-predecessor";
        /// A phi names each block once.
        PHI_REPEATED_BLOCK = "phi-repeated-block";
        /// Each value has the phi's type.
        PHI_VALUE_TYPE = "phi-value-type";
    };
}

pub fn check(inst: Node<'_>, scope: &Scope<'_>) -> Checked {
    if scope.flow.is_none()
        && let Some(label) = labels(inst).find(|label| label.op() != Op::Label)
    {
        fail!(NOT_A_LABEL, "{} must be a label", label);
    }
    let returned = scope.function().ty();
    match inst.op() {
        Op::Function => function(inst, scope),
        Op::Return => {
            ensure!(
                returned.op() == Op::TypeVoid || scope.is_broken(scope.function()),
                RETURN_WITHOUT_VALUE,
                "the function must return {}",
                returned
            );
            Ok(())
        }
        Op::ReturnValue if scope.is_broken(scope.function()) => Ok(()),
        Op::ReturnValue => {
            ensure!(returned.op() != Op::TypeVoid, RETURN_FROM_VOID, "a void function returns no value");
            inst.expect_type(&RETURNED_TYPE, 0, returned, "the function's return type")
        }
        Op::BranchConditional => {
            ensure!(matches!(inst.arg_count(), 3 | 5), BRANCH_WEIGHTS, "a branch has two weights, or none");
            let is_redundant = inst.facts().since(6) && inst.arg(1) == inst.arg(2);
            ensure!(!is_redundant, BRANCH_SAME_LABELS, "from SPIR-V 1.6, the two labels must differ");
            inst.expect(&BRANCH_CONDITION, 0, Is(BOOL))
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
        NOT_A_FUNCTION_TYPE,
        "{} must be an OpTypeFunction",
        inst.operand(1)
    );
    inst.expect_type(
        &FUNCTION_RESULT_TYPE,
        RESULT,
        signature.arg(0),
        "the return type of the function type",
    )?;
    let expected = signature.arg_count() - 1;
    let parameters = &scope.blocks.parameters;
    if expected < parameters.len() {
        let fault = fault!(
            PARAMETER_COUNT,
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
                parameter.expect_type(&PARAMETER_TYPE, RESULT, expected, "its type in the function type");
            checked.map_err(|fault| fault.at(parameter))?;
        }
    }
    if expected > parameters.len() {
        let fault = fault!(
            PARAMETER_COUNT,
            "the function's type has {} parameters, but the function has {}",
            expected,
            parameters.len()
        );
        return Err(fault.tolerated_if(true));
    }
    Ok(())
}

#[inline(never)]
pub fn call<'m>(inst: Node<'m>, callee: Node<'m>, limits: &mut Limits) -> Checked {
    ensure!(callee.op() == Op::Function, NOT_A_FUNCTION, "{} must be a function", inst.operand(0));
    limits.calls.push(limits.at);
    let signature = callee.arg(1);
    if signature.op() != Op::TypeFunction || signature.arg(0) != callee.ty() {
        // That is the function's own error.
        return Ok(());
    }
    inst.expect_type(&CALL_RESULT_TYPE, RESULT, callee.ty(), "the function's return type")?;
    let expected = signature.arg_count() - 1;
    let found = inst.arg_count() - 1;
    ensure!(expected == found, ARGUMENT_COUNT, "{} takes {} arguments, not {}", callee, expected, found);
    for (n, value) in inst.trailing_args(1) {
        let parameter = signature.arg(n);
        let argument = value.ty();
        let is_loosely_equal = || {
            inst.facts().options.before_hlsl_legalization
                && argument.op() == Op::TypePointer
                && parameter.op() == Op::TypePointer
                && has_decorations_of(argument, parameter)
                && super::composites::match_by(argument.pointee(), parameter.pointee(), has_decorations_of)
        };
        if argument != parameter && !is_loosely_equal() {
            inst.expect_type(&ARGUMENT_TYPE, n, parameter, "the parameter's type")?;
        }
        if parameter.is_pointer() {
            super::pointers::check_call_argument(inst, n, value)?;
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
    inst.expect(&SWITCH_SELECTOR, 0, Is(INT))?;
    let ty = inst.arg_ty(0);
    let literal_words = inst.arg_ty(0).width().div_ceil(32).max(1) as usize;
    let cases = (2..inst.arg_count()).step_by(literal_words + 1);
    within(cases.len(), "cases", inst.facts().options.limits.switch_branches, "--max-switch-branches")?;
    for case in cases {
        ensure!(
            has_clean_high_bits(ty, inst.word(case + literal_words - 1)),
            SWITCH_LITERAL,
            "a case's literal does not fit {}",
            ty
        );
    }
    Ok(())
}

fn loop_merge(inst: Node<'_>, scope: &Scope<'_>) -> Checked {
    ensure!(
        inst.arg(0) != inst.arg(1),
        MERGE_IS_CONTINUE,
        "the merge block and the continue target must differ"
    );
    let is_own = scope.blocks.block_of(inst.arg(0)) == scope.blocks.block_of(inst);
    ensure!(!is_own, LOOP_MERGES_AT_HEADER, "a loop's header cannot be its merge block");
    let control = LoopControl(inst.word(2));
    let unrolls = control.only(LoopControl::Unroll | LoopControl::PeelCount | LoopControl::PartialCount);
    ensure!(
        unrolls.0 == 0 || !control.has(LoopControl::DontUnroll),
        LOOP_CONTROLS_CONFLICT,
        "DontUnroll contradicts Unroll, PeelCount and PartialCount"
    );
    let earlier =
        control.only(LoopControl::DependencyLength | LoopControl::MinIterations | LoopControl::MaxIterations);
    let is_zero =
        control.has(LoopControl::IterationMultiple) && inst.word(3 + earlier.0.count_ones() as usize) == 0;
    ensure!(!is_zero, ZERO_ITERATION_MULTIPLE, "IterationMultiple must be above 0");
    Ok(())
}

fn phi(inst: Node<'_>, scope: &Scope<'_>) -> Checked {
    let ty = inst.ty();
    ensure!(ty.op() != Op::TypeVoid, PHI_OF_VOID, "a phi cannot be void");
    let is_handle = matches!(ty.op(), among!(Op: TypeSampledImage | TypeImage | TypeSampler))
        && inst.has(Capability::Shader)
        && !inst.has(Capability::BindlessTextureNV)
        && !inst.facts().options.before_hlsl_legalization;
    ensure!(!is_handle, PHI_OF_HANDLES, "a phi cannot choose between images or samplers");
    let Some(flow) = scope.flow else { return Ok(()) };
    let block = scope.blocks.block_of(inst);
    let predecessors = flow.predecessors.of(block);
    let count = inst.arg_count() / 2;
    ensure!(
        count == predecessors.len(),
        PHI_VALUE_COUNT,
        "{} blocks branch here, but the phi has {} values",
        predecessors.len(),
        count
    );

    let mut few = [false; 8];
    let mut many = Vec::new();
    let is_seen = if count <= few.len() {
        &mut few[..]
    } else {
        many.resize(count, false);
        &mut many[..]
    };
    for n in (0..count).map(|pair| 2 * pair) {
        let value = inst.arg(n);
        let label = inst.arg(n + 1);
        ensure!(label.op() == Op::Label, NOT_A_LABEL, "{} must be a label", label);
        let parent = scope.blocks.block_of(label);
        let Ok(position) = predecessors.binary_search(&parent) else {
            fail!(PHI_NOT_PREDECESSOR, "block {} does not branch to this one", label);
        };
        ensure!(
            !std::mem::replace(&mut is_seen[position], true),
            PHI_REPEATED_BLOCK,
            "block {} is listed twice",
            label
        );
        inst.expect(&PHI_VALUE_TYPE, n, Same)?;
        if scope.contains(value) && !flow.is_available(scope.blocks.block_of(value), parent) {
            let fault = fault!(
                PHI_VALUE_NOT_DOMINATED,
                "some path leaves block {} without defining {}",
                label,
                value
            );
            return Err(fault.related("it is defined here", value));
        }
    }
    Ok(())
}
