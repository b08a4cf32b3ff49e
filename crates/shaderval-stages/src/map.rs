//! What `shaderval stages` shows.

use serde::Serialize;

use crate::graph::index;
use crate::{FunctionId, LimitId, Program};

/// What `shaderval stages` shows of one file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct StageMap {
    pub functions: Vec<FunctionStages>,
    pub entry_points: Vec<EntryStages>,
}

/// The stages in which one function may run, and why.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct FunctionStages {
    pub name: String,
    pub stages: Vec<&'static str>,
    pub limitations: Vec<Narrowing>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub uniform: Vec<Uniformity>,
    /// Indexes into [`StageMap::functions`], as names need not be unique.
    pub calls: Vec<usize>,
}

/// A limitation that takes some stages away from a function.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Narrowing {
    pub rule: &'static str,
    pub subject: String,
    pub needs: String,
    /// The function that holds the subject: this one, or one that it reaches.
    pub function: usize,
}

/// Something that a function needs to be uniform.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Uniformity {
    pub rule: &'static str,
    /// The instruction that has the need.
    pub subject: String,
    /// A parameter, a variable, or the control flow of the calls.
    pub value: String,
    /// The function that holds the subject: this one, or one that it reaches.
    pub function: usize,
}

/// An entry point in a map of stages.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct EntryStages {
    pub name: String,
    pub stage: &'static str,
    pub function: usize,
}

impl FunctionStages {
    /// "fragment, compute".
    pub fn stages_in_words(&self) -> String {
        match &self.stages[..] {
            _ if self.limitations.is_empty() => "any stage".to_owned(),
            [] => "no stage".to_owned(),
            stages => stages.join(", "),
        }
    }
}

impl StageMap {
    /// Sentences that say where a function may run, and why.
    pub fn explain(&self, function: usize) -> Vec<String> {
        const MOST_CALLS: usize = 10;
        let explained = &self.functions[function];
        let reason = |narrowing: &Narrowing| {
            let next = |&caller: &usize| {
                let calls = self.functions[caller].calls.iter().filter(|_| caller != narrowing.function);
                calls.copied().find(|&callee| self.functions[callee].limitations.contains(narrowing))
            };
            let calls = std::iter::successors(Some(function), next).take(MOST_CALLS + 1);
            let calls: Vec<_> = calls.map(|step| format!("`{}`", self.functions[step].name)).collect();
            let Narrowing { subject, needs, .. } = narrowing;
            let holder = &self.functions[narrowing.function].name;
            match narrowing.function == function {
                true => format!("Because {subject} needs {needs}."),
                false => format!("Because {subject} in `{holder}` needs {needs}: {}.", calls.join(" → ")),
            }
        };
        [format!("May run in: {}.", explained.stages_in_words())]
            .into_iter()
            .chain(explained.limitations.iter().map(reason))
            .collect()
    }
}

impl Program<'_> {
    pub fn stage_map(&self) -> StageMap {
        let describe = self.describe;
        let mut narrowings: Vec<Vec<(LimitId, Narrowing)>> = vec![Vec::new(); self.graph.functions().len()];
        // The second round completes the members of cycles.
        for &function in self.propagation.order().iter().chain(self.propagation.order()) {
            for limit in self.propagation.reached(function).iter() {
                let known =
                    |function: FunctionId| narrowings[index(function)].iter().find(|(id, _)| *id == limit);
                if known(function).is_some() {
                    continue;
                }
                let direct =
                    self.positions.sites(function).iter().find(|site| site.limit == limit).map(|&site| {
                        let rule = limit.get(self.table).code.rule.name;
                        let subject = describe.subject(function, site);
                        (
                            limit,
                            Narrowing { rule, subject, needs: self.needs(limit), function: index(function) },
                        )
                    });
                let found = direct.or_else(|| {
                    self.positions.calls(function).iter().find_map(|call| known(call.callee)).cloned()
                });
                narrowings[index(function)].extend(found);
            }
        }

        let functions = self.graph.functions().zip(narrowings).map(|(function, narrowings)| {
            let reached = self.propagation.reached(function).iter().map(|limit| limit.get(self.table));
            let about_stage = reached.filter(|limitation| limitation.is_about_stage());
            let stages =
                about_stage.fold(self.stages, |stages, limitation| stages.intersection(limitation.stages));
            let calls = self.graph.callees(function).iter().copied().map(index).collect();
            FunctionStages {
                name: describe.function_name(function),
                stages: stages.iter().map(|stage| describe.stage_name(stage)).collect(),
                limitations: narrowings.into_iter().map(|(_, narrowing)| narrowing).collect(),
                uniform: Vec::new(),
                calls,
            }
        });
        let entry_points = self.entries.iter().map(|entry| EntryStages {
            name: entry.name.clone(),
            stage: describe.stage_name(entry.stage),
            function: index(entry.function),
        });
        StageMap { functions: functions.collect(), entry_points: entry_points.collect() }
    }
}
