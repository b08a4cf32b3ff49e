//! One function's check. Its view is all that it is given.

use std::cell::RefCell;

use serde::{Deserialize, Serialize};
use shaderval_spirv_syntax::{Capability, Op};
use shaderval_stages::Site;

use crate::finding::{Finding, Findings};
use crate::function::blocks::Blocks;
use crate::function::flow::Flow;
use crate::function::structured::Constructs;
use crate::function::{Limits, Scope};
use crate::rules;
use crate::view::{Position, View};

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
    calls: Vec<Position>,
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
                calls: scratch.calls.iter().map(|&call| self.ordinal(call)).collect(),
            }
        })
    }
}

fn check(view: &View<'_>, scratch: &mut Scratch, findings: &mut Findings) {
    let Scratch { blocks, flow, constructs, is_broken, limits, calls } = scratch;
    let function = view.function();
    limits.clear();
    calls.clear();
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

    let scope = Scope { view, blocks, flow: has_flow.then_some(flow), is_broken };
    let mut is_all_sound = view.is_whole();
    let mut block = function;
    // Under FloatControls2, any instruction may incur a limitation by a decoration.
    let may_skip = !function.has(Capability::FloatControls2);
    for inst in view.instructions() {
        if is_all_sound && may_skip && rules::ordinary::is_plain_access(inst, &scope, block) {
            debug_assert!({
                let mut limits = Limits::default();
                rules::check_local(inst, false, &scope, &mut limits).is_ok() && limits.sites.is_empty()
            });
            continue;
        }
        limits.at = view.position(inst);
        if inst.op() == Op::Label {
            block = inst;
            continue;
        }
        if inst.op() == Op::FunctionCall && inst.arg(0).op() == Op::Function {
            calls.push(limits.at);
        }
        let is_ordinary = is_all_sound && rules::ordinary::is_ordinary(inst, &scope, block);
        if !findings.record(inst, rules::check_local(inst, is_ordinary, &scope, limits)) {
            scope.is_broken[blocks.slot_of(inst)] = true;
            is_all_sound = false;
        }
    }
}
