//! Gives a module's diagnostics, and what each function needs to be uniform.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use shaderval_diagnostics::Diagnostic;
use shaderval_stages::{CallGraph, FunctionId, StageMap, Uniformity};

use crate::code::{Need, Part};
use crate::context::Context;
use crate::fold::{Fault, Fold, Verdict};
use crate::program::{Divergence, Global, Module};
use crate::proof::Prover;
use crate::rules::{DIVERGENT_BARRIER, DIVERGENT_DERIVATIVE, DIVERGENT_INDEX};
use crate::variation::{Among, Variation};

/// The folds of a module visit at most this many functions, however many kinds of entry point it has.
pub(crate) const MOST_VISITS: usize = 1 << 21;

impl<M: Module> Divergence<'_, M> {
    /// Whether the stage before decides how this part of a variable varies.
    pub(crate) fn is_passed(&self, context: &Context, global: Global, part: Part) -> bool {
        self.module.initial(context, global, part) == context.passed_input()
            && self.module.address(context, global, part).is_some()
    }

    /// How a part of a variable varies if all that the stage before passes is uniform.
    pub(crate) fn initial_alone(&self, context: &Context, global: Global, part: Part) -> Variation {
        if self.is_passed(context, global, part) {
            Variation::NONE
        } else {
            self.module.initial(context, global, part)
        }
    }

    /// One diagnostic for each instruction at fault, however many entry points reach it.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let mut positions = FxHashMap::default();
        let mut alike = Vec::<(Context, Vec<FunctionId>)>::new();
        for (position, entry) in self.program.entries.iter().enumerate() {
            let context = self.module.context(position);
            let group = *positions.entry(context).or_insert(alike.len());
            if group == alike.len() {
                alike.push((context, Vec::new()));
            }
            alike[group].1.push(entry.function);
        }

        let mut prover = Prover::new(self);
        let mut worst = BTreeMap::<_, (Verdict, Option<Diagnostic>)>::new();
        let mut report = |fold: &Fold, is_wanted: &dyn Fn(Verdict) -> bool| {
            for fault @ &Fault { function, demand, verdict, .. } in
                fold.faults.iter().filter(|fault| is_wanted(fault.verdict))
            {
                if worst.get(&(function, demand)).is_none_or(|&(known, _)| known < verdict) {
                    worst.insert((function, demand), (verdict, prover.diagnostic(fold, fault)));
                }
            }
        };
        let mut visits = 0;
        for (context, entries) in alike {
            let fold =
                self.fold(context, &entries, |global, part| self.module.initial(&context, global, part));
            let asks_all = self.questions.unproven_indices && !self.questions.is_linked;
            report(&fold, &|verdict| asks_all || verdict != Verdict::Unproven);
            if self.questions.unproven_indices && self.questions.is_linked {
                report(
                    &self.fold(context, &entries, |global, part| self.initial_alone(&context, global, part)),
                    &|_| true,
                );
            }
            visits += fold.visits.len();
            if visits > MOST_VISITS {
                break;
            }
        }
        worst.into_values().filter_map(|(_, diagnostic)| diagnostic).collect()
    }

    /// Adds to each function the inputs that must be uniform, each with one instruction of each kind that needs it.
    pub fn add_needs(&self, map: &mut StageMap) {
        // By a function's input and the kind of need: the function that holds the instruction, and its ordinal.
        let mut needs = vec![BTreeMap::<(u32, Need), (FunctionId, u32)>::new(); map.functions.len()];
        for &function in self.program.propagation.order() {
            let Some((analysed, face)) = self.analysed(function) else { continue };
            let mut found = BTreeMap::new();
            let mut add = |inputs: &[(u32, Variation)], need: Need, holder| {
                for &(input, _) in inputs.iter().filter(|(_, drops)| !drops.has_any(need.fact())) {
                    found.entry((input, need)).or_insert(holder);
                }
            };
            for demand in &analysed.summary.demands {
                add(&demand.subject.inputs, demand.need, (function, demand.at));
            }
            for call in &analysed.summary.calls {
                let callee = analysed.setting.callee_ids[call.callee as usize];
                let Some((_, below)) = self.analysed(callee) else { continue };
                for (&(input, need), &holder) in &needs[CallGraph::index(callee)] {
                    add(
                        &call.passed[below.needed.partition_point(|&needed| needed < input)].inputs,
                        need,
                        holder,
                    );
                }
            }

            let shown = &mut map.functions[CallGraph::index(function)].uniform;
            for (&(input, need), &(holder, at)) in &found {
                let (rule, subject) = match need {
                    Need::Index => {
                        (DIVERGENT_INDEX.name, format!("the index of {}", self.module.operation(holder, at)))
                    }
                    Need::Barrier => (DIVERGENT_BARRIER.name, self.module.operation(holder, at)),
                    Need::Derivative => (DIVERGENT_DERIVATIVE.name, self.module.operation(holder, at)),
                };
                let value = self.cell_name(function, face.inputs[input as usize]);
                // The parts of one variable stand together.
                if !shown.iter().rev().take_while(|last| last.value == value).any(|last| last.rule == rule) {
                    shown.push(Uniformity { rule, subject, value, function: CallGraph::index(holder) });
                }
            }
            needs[CallGraph::index(function)] = found;
        }
    }
}

impl Need {
    /// The fact that must not hold of its subject.
    fn fact(self) -> Variation {
        Variation::possible(match self {
            Self::Index => Among::SUBGROUP,
            Self::Barrier => Among::WORKGROUP,
            Self::Derivative => Among::QUAD,
        })
    }
}
