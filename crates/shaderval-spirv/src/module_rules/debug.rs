//! Names, sources and debug instructions. No function's key covers them, so every file's are checked.

use std::cell::LazyCell;

use shaderval_spirv_syntax::{DebugOp, ExtendedSet, Index};

use super::debug_info::DebugInfo;
use super::descriptions;
use super::prelude::*;
use crate::function::blocks::{
    Blocks, INSTRUCTION_OUTSIDE_BLOCK, MERGE_WITHOUT_BRANCH, NON_SEMANTIC_BEFORE_PHI,
};
use crate::function::flow::Flow;
use crate::rules::operands::{NOT_A_STRING, USE_NOT_DOMINATED, defined, result_type, too_early};

use crate::module::layout::{DECLARATION_AMONG_FUNCTIONS, INSTRUCTION_OUTSIDE_FUNCTION};
use crate::resolved::Resolved;
use crate::rules::extended::NEEDLESS_FORWARD_REFERENCE;

rules! {
    language: Spirv, spec: "SPIR-V: Debug Instructions";

    /// A member's name is for a member that exists, and a source's continuation follows a source.
    DEBUG_TARGET = "debug-target", codes: {
        /// A member's name is for a member that exists.
        NAME_OF_MISSING_MEMBER = "name-of-missing-member";
        /// OpSourceContinued follows a source.
        CONTINUATION_WITHOUT_SOURCE = "continuation-without-source";
    };
}

#[inline]
pub fn check_name_or_source(module: &Module, inst: Node<'_>) -> Checked {
    match inst.op() {
        Op::Name => defined(inst, 0, inst.arg(0)),
        Op::MemberName => {
            let ty = inst.arg(0);
            let member = inst.word(1);
            defined(inst, 0, ty)?;
            ensure!(
                ty.op() == Op::TypeStruct && (member as usize) < ty.arg_count(),
                NAME_OF_MISSING_MEMBER,
                "{} has no member {}",
                ty,
                member
            );
            Ok(())
        }
        Op::Source if inst.arg_count() > 2 => {
            defined(inst, 2, inst.arg(2))?;
            if inst.arg(2).index() < inst.index() { Ok(()) } else { Err(too_early(inst, 2, inst.arg(2))) }
        }
        Op::SourceContinued => {
            let follows_source =
                matches!(module.node(Index(inst.index().0 - 1)).op(), Op::Source | Op::SourceContinued);
            ensure!(
                follows_source,
                CONTINUATION_WITHOUT_SOURCE,
                "there is no source just before this to continue"
            );
            Ok(())
        }
        _ => Ok(()),
    }
}

pub fn check(resolved: &Resolved, findings: &mut Findings) {
    let module = &resolved.module;
    let mut debug_info = DebugInfo::new(module);
    let mut outside = module.binary.debug.iter().copied().peekable();
    let mut is_broken = rustc_hash::FxHashSet::default();
    let mut record = |inst: Node<'_>, checked: Checked| {
        let is_quiet = checked.is_err()
            && inst.id_args().any(|(_, arg)| {
                is_broken.contains(&arg.index()) || arg.exists() && resolved.is_broken(arg.index())
            });
        if is_quiet || !findings.record(inst, checked) {
            is_broken.insert(inst.index());
        }
    };
    for (position, body) in module.layout.functions.iter().map(Some).chain([None]).enumerate() {
        while let Some(at) = outside.next_if(|&at| body.is_none_or(|body| at < body.end)) {
            let inst = module.node(at);
            if body.is_none_or(|body| at < body.start) {
                record(
                    inst,
                    outside_function(module, inst).and_then(|()| instruction(inst, &mut debug_info)),
                );
            }
        }
        let Some(body) = body else { break };
        let flow = LazyCell::new(|| Flow::of(&resolved.view(position)));
        let mut place = Place::default();
        for inst in module.each(module.debug_of(body)) {
            let checked = place.check(module, inst).and_then(|()| instruction(inst, &mut debug_info));
            record(inst, checked.and_then(|()| locals(module, body, inst, &flow)));
        }
    }
}

#[inline]
fn instruction<'m>(inst: Node<'m>, debug_info: &mut DebugInfo<'m>) -> Checked {
    match inst.op() {
        Op::NoLine => return Ok(()),
        Op::Line => {
            defined(inst, 0, inst.arg(0))?;
            ensure!(inst.arg(0).op() == Op::String, NOT_A_STRING, "{} must be an OpString", inst.operand(0));
            return Ok(());
        }
        _ => result_type(inst)?,
    };
    let mut looks_ahead = false;
    for (n, arg) in inst.id_args() {
        defined(inst, n, arg)?;
        if arg.index() >= inst.index() {
            looks_ahead = true;
            if !may_look_ahead(inst, n) {
                return Err(too_early(inst, n, arg));
            }
        }
    }
    if inst.op() == Op::ExtInstWithForwardRefsKHR {
        let is_non_semantic = inst.extended().is_some_and(|(set, _)| set.is_non_semantic());
        if !is_non_semantic || !looks_ahead {
            return Err(fault!(
                NEEDLESS_FORWARD_REFERENCE,
                "this is not a non-semantic instruction that names a later id"
            )
            .hint("use OpExtInst"));
        }
    }
    descriptions::check_description(inst, debug_info)
}

fn may_look_ahead(inst: Node<'_>, n: usize) -> bool {
    match inst.extended().map(|(set, number)| (set, DebugOp(number))) {
        _ if inst.op() == Op::ExtInstWithForwardRefsKHR => true,
        Some((ExtendedSet::OpenClDebugInfo, DebugOp::Function)) => n == 11,
        Some((ExtendedSet::OpenClDebugInfo, DebugOp::TypeComposite)) => n >= 11,
        Some((ExtendedSet::DebugInfo, DebugOp::Function)) => n == 11,
        Some((ExtendedSet::DebugInfo, DebugOp::TypeComposite)) => n >= 10,
        _ => false,
    }
}

/// For debug information, whether it belongs in a function.
#[inline]
fn is_local(inst: Node<'_>) -> Option<bool> {
    let (_, number) = inst.extended().filter(|(set, _)| set.is_debug_info())?;
    Some(matches!(
        DebugOp(number),
        among!(DebugOp: Scope | NoScope | Declare | Value | Line | NoLine | FunctionDefinition)
    ))
}

fn outside_function(module: &Module, inst: Node<'_>) -> Checked {
    let is_declaration = inst.index() < module.layout.code_start;
    match is_local(inst) {
        Some(true) => fail!(INSTRUCTION_OUTSIDE_FUNCTION, "this instruction must be inside a function"),
        Some(false) if !is_declaration => {
            fail!(
                DECLARATION_AMONG_FUNCTIONS,
                "this instruction belongs with the types, before the functions"
            )
        }
        _ => Ok(()),
    }
}

/// The instructions around a run of debug instructions.
#[derive(Default)]
struct Place {
    before: Op,
    after: Op,
    end: Index,
}

impl Place {
    #[inline]
    fn check(&mut self, module: &Module, inst: Node<'_>) -> Checked {
        if inst.index() >= self.end {
            self.before = module.node(Index(inst.index().0 - 1)).op();
            self.end = inst.index();
            while module.node(self.end).is_debug() {
                self.end.0 += 1;
            }
            self.after = module.node(self.end).op();
        }
        if matches!(self.before, Op::SelectionMerge | Op::LoopMerge) {
            let fault =
                fault!(MERGE_WITHOUT_BRANCH, "nothing may stand between a merge instruction and its branch");
            return Err(fault.related("before it", Index(inst.index().0 - 1)));
        }
        let Some((set, _)) = inst.extended() else { return Ok(()) };
        let is_local = is_local(inst);
        ensure!(
            is_local != Some(false),
            DECLARATION_AMONG_FUNCTIONS,
            "this instruction belongs with the types, before the functions"
        );
        if set.is_non_semantic() && is_local.is_none() {
            let is_in_block = !matches!(self.before, Op::Function | Op::FunctionParameter)
                && !crate::opcodes::class(self.before).is_terminator;
            ensure!(is_in_block, INSTRUCTION_OUTSIDE_BLOCK, "this instruction must be in a block");
        }
        if set.is_non_semantic()
            && (self.after == Op::Phi
                || is_local.is_none() && matches!(self.after, Op::Variable | Op::UntypedVariableKHR))
            && is_local.is_none()
        {
            let fault = fault!(
                NON_SEMANTIC_BEFORE_PHI,
                "a block's phis and variables must come before this instruction"
            );
            return Err(fault.related("one comes after it", self.end));
        }
        Ok(())
    }
}

/// Checks that the local values which a debug instruction names are available to it.
#[inline]
fn locals<F: FnOnce() -> Option<(Blocks, Flow)>>(
    module: &Module,
    body: &Body,
    inst: Node<'_>,
    flow: &LazyCell<Option<(Blocks, Flow)>, F>,
) -> Checked {
    for (n, arg) in
        inst.id_args().filter(|(_, arg)| arg.index() >= module.layout.code_start && arg.op() != Op::Function)
    {
        let is_available = match module.layout.function_at(arg.index()) {
            None => true,
            Some(_) if !body.contains(arg.index()) => false,
            // These are in the first block, which dominates all others.
            Some(_) if arg.is_variable() || arg.op() == Op::FunctionParameter => true,
            Some(_) => flow
                .as_ref()
                .is_none_or(|(blocks, flow)| flow.is_available(blocks.block_of(arg), blocks.block_of(inst))),
        };
        if !is_available {
            return Err(fault!(
                USE_NOT_DOMINATED,
                "{} is not defined on every path to this point",
                inst.operand(n)
            )
            .related("it is defined here", arg));
        }
    }
    Ok(())
}
