//! Reduces a function's graph to what depends on which of its inputs.

use std::cell::Cell;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::code::{Code, Need};
use crate::face::{Dependence, Face, Setting};
use crate::flood::Flood;
use crate::graph::{Budget, NodeId, Workspace};

/// A face names at most this many global variables, since each of them passes to all callers.
const MOST_GLOBALS: usize = 256;
/// The buffers of a longer function are not kept, since each later function would pay for clearing them.
const MOST_REUSED_INSTRUCTIONS: usize = 20_000;

/// The buffers that pass from one function's analysis to the next.
#[derive(Default)]
struct Scratch {
    workspace: Workspace,
    flood: Flood,
}

thread_local! {
    static SCRATCH: Cell<Option<Box<Scratch>>> = const { Cell::new(None) };
}

/// What a function's analysis gives. Its positions are [ordinals](Code::ordinal), so it fits any module.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    /// `None` if the function has no body, or is too intricate. The rest is then empty.
    pub(crate) face: Option<Arc<Face>>,
    pub(crate) demands: Vec<Demand>,
    pub(crate) calls: Vec<Call>,
}

/// Something that must be uniform, and what it depends on.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Demand {
    pub need: Need,
    pub at: u32,
    /// How the index varies, or the control flow.
    pub subject: Dependence,
    /// How the control flow varies that leads to an index.
    pub guard: Dependence,
}

/// A call, with what each input of its callee depends on.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Call {
    /// Its number in the setting.
    pub callee: u32,
    pub at: u32,
    /// One for each of the callee's needed inputs.
    pub passed: Vec<Dependence>,
}

impl Summary {
    pub(crate) fn new(code: &impl Code, setting: &Setting) -> Self {
        let size = code.outline().size;
        let mut scratch = SCRATCH.take().unwrap_or_default();
        let summary = Self::within(code, setting, &Budget::new(size), &mut scratch);
        if size <= MOST_REUSED_INSTRUCTIONS {
            SCRATCH.set(Some(scratch));
        }
        summary.unwrap_or_default()
    }

    fn within(code: &impl Code, setting: &Setting, budget: &Budget, scratch: &mut Scratch) -> Option<Self> {
        let graph = scratch.workspace.build(code, setting, budget)?;
        scratch.flood.compute(graph, budget)?;
        let of = |node: NodeId| scratch.flood.dependence(node);
        let demands = graph.demands.iter().map(|demand| Demand {
            need: demand.need,
            at: code.ordinal(demand.at),
            subject: of(demand.node),
            guard: demand.guard.map(of).unwrap_or_default(),
        });
        let calls = graph.calls.iter().map(|call| Call {
            callee: call.callee,
            at: code.ordinal(call.at),
            passed: call.passed.iter().copied().map(of).collect(),
        });
        let (demands, calls): (Vec<_>, Vec<_>) = (demands.collect(), calls.collect());

        let asked = demands.iter().flat_map(|demand| [&demand.subject, &demand.guard]);
        let asked = asked.chain(calls.iter().flat_map(|call| &call.passed));
        let mut is_needed = vec![false; graph.inputs.len()];
        asked.for_each(|dependence| {
            dependence.inputs.iter().for_each(|&(input, _)| is_needed[input as usize] = true)
        });
        let needed =
            (0..).zip(is_needed).filter_map(|(input, is_needed)| is_needed.then_some(input)).collect();
        let face = Face {
            inputs: graph.inputs.iter().map(|&(cell, _)| cell).collect(),
            needed,
            outputs: graph.outputs.iter().map(|&(cell, node)| (cell, of(node))).collect(),
        };
        (face.globals().len() <= MOST_GLOBALS).then(|| Self { face: Some(Arc::new(face)), demands, calls })
    }
}
