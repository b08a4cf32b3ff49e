//! One function's check. Its view is all that it is given.

use std::cell::RefCell;
use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};
use shaderval_spirv_syntax::Capability;
use shaderval_stages::Site;

use crate::finding::{Finding, Findings};
use crate::function::blocks::Blocks;
use crate::function::flow::Flow;
use crate::function::structured::Constructs;
use crate::function::values::Values;
use crate::function::{Limits, Scope};
use crate::rules;
use crate::view::View;

/// What a function's check gives. Positions are [`View::ordinal`]s.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    pub findings: Box<[Finding]>,
    pub sites: Box<[Site]>,
    pub calls: Box<[u32]>,
}

/// Buffers that pass from one function to the next.
#[derive(Default)]
struct Scratch {
    blocks: Blocks,
    flow: Flow,
    constructs: Constructs,
    is_broken: Vec<bool>,
    limits: Limits,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

/// A view, with the table that the checks of its module's functions share.
pub struct FunctionCheck<'a> {
    pub view: View<'a>,
    pub values: &'a RefCell<Values>,
}

impl Hash for FunctionCheck<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.view.hash(state);
    }
}

impl shaderval_engine::View for FunctionCheck<'_> {
    type Summary = Summary;

    fn is_shareable(&self) -> bool {
        self.view.is_whole()
    }

    fn check(&self) -> Summary {
        let view = &self.view;
        SCRATCH.with_borrow_mut(|scratch| {
            let mut findings = Findings::default();
            check(view, scratch, &mut self.values.borrow_mut(), &mut findings);
            view.make_portable(&mut findings.0);
            Summary {
                findings: findings.0.into(),
                sites: scratch
                    .limits
                    .sites
                    .iter()
                    .map(|&(limit, at)| Site { limit, at: view.ordinal(at) })
                    .collect(),
                calls: scratch.limits.calls.iter().map(|&call| view.ordinal(call)).collect(),
            }
        })
    }
}

fn check(view: &View<'_>, scratch: &mut Scratch, values: &mut Values, findings: &mut Findings) {
    let Scratch { blocks, flow, constructs, is_broken, limits } = scratch;
    let function = view.function();
    limits.clear();
    view.prepare(values);
    shaderval_flow::refill(is_broken, view.slots(), false);

    if !findings.record(function, blocks.find(view)) {
        return;
    }
    let has_flow = flow.build(view, blocks);
    if has_flow
        && findings.record(function, flow.check(view, blocks, limits))
        && function.has(Capability::Shader)
    {
        findings.record(function, constructs.check(view, blocks, flow));
    }

    check_instructions(
        Scope::new(view, blocks, has_flow.then_some(flow), is_broken, values),
        limits,
        findings,
    );
}

/// It is a function of its own so that its state stays in registers.
#[inline(never)]
fn check_instructions(mut scope: Scope<'_>, limits: &mut Limits, findings: &mut Findings) {
    let view = scope.view;
    let function = view.function();
    let has_fast_math_default = function.has(Capability::FloatControls2);
    for inst in view.instructions() {
        limits.at = view.position(inst);
        if has_fast_math_default {
            rules::limit_fast_math(inst, limits);
        }
        if let Err(finding) = rules::check_local(inst, &mut scope, limits)
            && !findings.record(inst, Err(finding))
        {
            scope.mark_broken(inst);
        }
    }
}
