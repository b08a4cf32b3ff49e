//! One function's check. Its view is all that it is given.

use std::cell::RefCell;

use serde::{Deserialize, Serialize};
use shaderval_spirv_syntax::Capability;
use shaderval_stages::Site;

use crate::finding::{Finding, Findings};
use crate::function::blocks::Blocks;
use crate::function::flow::Flow;
use crate::function::structured::Constructs;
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

impl shaderval_engine::View for View<'_> {
    type Summary = Summary;

    fn is_shareable(&self) -> bool {
        self.is_whole()
    }

    fn check(&self) -> Summary {
        SCRATCH.with_borrow_mut(|scratch| {
            let mut findings = Findings::default();
            check(self, scratch, &mut findings);
            self.make_portable(&mut findings.0);
            Summary {
                findings: findings.0.into(),
                sites: scratch
                    .limits
                    .sites
                    .iter()
                    .map(|&(limit, at)| Site { limit, at: self.ordinal(at) })
                    .collect(),
                calls: scratch.limits.calls.iter().map(|&call| self.ordinal(call)).collect(),
            }
        })
    }
}

fn check(view: &View<'_>, scratch: &mut Scratch, findings: &mut Findings) {
    let Scratch { blocks, flow, constructs, is_broken, limits } = scratch;
    let function = view.function();
    limits.clear();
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

    let mut scope = Scope::new(view, blocks, has_flow.then_some(flow), is_broken);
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
