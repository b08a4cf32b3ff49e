//! Passes the variation of entry points' inputs down the calls.
//!
//! A function is visited once, with the facts of all its callers together. That loses nothing: a demand fails if it
//! fails for any one call, and what a call gives back is already part of its caller's summary.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use shaderval_stages::{FunctionId, Stage};

use crate::code::{Cell, Need, Part, Root};
use crate::context::Context;
use crate::program::{Divergence, Global, Module};
use crate::summary::Demand;
use crate::variation::{Among, Variation};

/// A call that brought new facts to one of its callee's inputs.
pub struct Cause {
    pub input: u32,
    pub facts: Variation,
    pub caller: FunctionId,
    /// Positions in the caller's calls, and in what that call passes.
    pub call: usize,
    pub passed: usize,
}

/// How the inputs of one function vary, over all its callers.
#[derive(Default)]
pub struct Visit {
    pub inputs: Vec<Variation>,
    pub causes: Vec<Cause>,
}

/// How sure a fault is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// An index may vary.
    Unproven,
    /// An index may vary and has a mark, but the access has none.
    LostMark,
    Divergent,
}

/// A demand for uniformity that is not met.
#[derive(Clone, Copy)]
pub struct Fault {
    pub function: FunctionId,
    /// A position in the function's demands.
    pub demand: usize,
    pub verdict: Verdict,
    /// The fact that a proof traces.
    pub fact: Variation,
    pub is_marked: bool,
}

/// The result of passing what varies down one entry point's call graph.
pub struct Fold {
    pub visits: FxHashMap<FunctionId, Visit>,
    pub faults: Vec<Fault>,
}

impl<M: Module> Divergence<'_, M> {
    /// `initial` says how the global variables vary when one of `entries` begins.
    pub(crate) fn fold(
        &self,
        context: Context,
        entries: &[FunctionId],
        initial: impl Fn(Global, Part) -> Variation,
    ) -> Fold {
        let mut fold = Fold { visits: FxHashMap::default(), faults: Vec::new() };
        let mut open = BTreeMap::new();
        for (entry, (analysed, face)) in
            entries.iter().filter_map(|&entry| Some((entry, self.analysed(entry)?)))
        {
            let of_cell = |&cell: &Cell| match analysed.global(cell) {
                Some(global) => initial(global, cell.part),
                // A kernel's parameters come from the host. Those of other stages are a ray's payload or its hit.
                None if matches!(cell.root, Root::Pointee(_)) && context.stage != Stage::Kernel => {
                    Variation::VARYING
                }
                None => Variation::NONE,
            };
            let inputs = face.inputs.iter().map(of_cell).collect();
            open.insert(analysed.rank, (entry, Visit { inputs, causes: Vec::new() }));
        }
        while let Some((_, (function, visit))) = open.pop_last() {
            let Some((analysed, _)) = self.analysed(function) else { continue };
            for (position, demand) in analysed.summary.demands.iter().enumerate() {
                let facts = demand.subject.given(&visit.inputs);
                if let Some((verdict, fact)) = judge(&context, demand, facts, &visit.inputs) {
                    let is_marked = facts.has_any(Variation::MARKED);
                    fold.faults.push(Fault { function, demand: position, verdict, fact, is_marked });
                }
            }
            for (position, call) in analysed.summary.calls.iter().enumerate() {
                let callee = analysed.setting.callee_ids[call.callee as usize];
                let Some((known, face)) = self.analysed(callee) else { continue };
                let unvisited = || {
                    (callee, Visit { inputs: vec![Variation::NONE; face.inputs.len()], causes: Vec::new() })
                };
                let (_, below) = open.entry(known.rank).or_insert_with(unvisited);
                for (passed, (&input, dependence)) in face.needed.iter().zip(&call.passed).enumerate() {
                    let facts = dependence.given(&visit.inputs).without(below.inputs[input as usize]);
                    if !facts.is_empty() {
                        below.inputs[input as usize] |= facts;
                        below.causes.push(Cause { input, facts, caller: function, call: position, passed });
                    }
                }
            }
            fold.visits.insert(function, visit);
        }
        fold
    }
}

/// Says what is wrong with a demand whose subject has these facts, and which fact shows it.
fn judge(
    context: &Context,
    demand: &Demand,
    facts: Variation,
    inputs: &[Variation],
) -> Option<(Verdict, Variation)> {
    let evident = |among| Some((Verdict::Divergent, (facts & Variation::evidence(among)).first()?));
    match demand.need {
        _ if context.is_alone() => None,
        Need::Barrier if facts.has_any(Variation::REDUCED) => None,
        Need::Barrier if facts.has_any(Variation::SIZED) => {
            evident(Among::SUBGROUP).and(evident(context.barrier_group()))
        }
        Need::Barrier => evident(context.barrier_group()),
        Need::Derivative => evident(Among::QUAD),
        Need::Index => {
            let possible = (facts & Variation::possible(Among::SUBGROUP)).first()?;
            if demand.guard.given(inputs).has_any(Variation::SELECTIVE) {
                return Some((Verdict::Unproven, possible));
            }
            let doubt = if facts.has_any(Variation::MARKED) { Verdict::LostMark } else { Verdict::Unproven };
            evident(Among::SUBGROUP).or(Some((doubt, possible)))
        }
    }
}
