//! Finds what an entry point leaves to the stages beside it.

use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_diagnostics::Diagnostic;
use shaderval_stages::Stage;

use crate::code::{Need, Root};
use crate::fold::{Fault, Fold, Verdict};
use crate::link::{Certainty, OpenIndex, Output, Varyings};
use crate::program::{Divergence, Module};
use crate::proof::{Event, Prover};
use crate::report::MOST_VISITS;
use crate::variation::{Among, Variation};

/// What the next stage sees as differing between its invocations.
const EVIDENT: Variation = Variation::evidence(Among::DRAW);

fn certainty(facts: Variation) -> Certainty {
    if facts.has_any(EVIDENT) {
        Certainty::Evident
    } else if facts.has_any(Variation::possible(Among::DRAW)) {
        Certainty::Possible
    } else {
        Certainty::Uniform
    }
}

impl<M: Module> Divergence<'_, M> {
    /// One for each of the program's entry points.
    pub fn varyings(&self) -> Vec<Varyings> {
        let (mut prover, mut visits) = (Prover::new(self), 0);
        let of_entry = |entry| {
            if visits < MOST_VISITS { self.varyings_of(entry, &mut prover, &mut visits) } else { None }
        };
        (0..self.program.entries.len()).map(of_entry).map(Option::unwrap_or_default).collect()
    }

    fn varyings_of<'a>(
        &'a self,
        entry: usize,
        prover: &mut Prover<'a, M>,
        visits: &mut usize,
    ) -> Option<Varyings> {
        let (function, context) = (self.program.entries[entry].function, self.module.context(entry));
        let (analysed, face) = self.analysed(function)?;
        let alone = |global, part| self.initial_alone(&context, global, part);
        let fold = self.fold(context, &[function], alone);
        *visits += fold.visits.len();

        let mut varyings = Varyings::default();
        let mut positions = Vec::new();
        for (position, (cell, dependence)) in
            face.outputs.iter().enumerate().filter(|_| context.stage != Stage::Fragment)
        {
            let Some(address) =
                analysed.global(*cell).and_then(|global| self.module.address(&context, global, cell.part))
            else {
                continue;
            };
            let facts = dependence.given(&fold.visits[&function].inputs);
            // Where one invocation writes several vertices, two uniform values may still differ.
            let writes_once = matches!(context.stage, Stage::Vertex | Stage::TessellationEvaluation)
                && matches!(cell.root, Root::Global(_));
            let own =
                certainty(facts).max(if writes_once { Certainty::Uniform } else { Certainty::Possible });
            let proof = (facts & EVIDENT)
                .first()
                .and_then(|fact| prover.prove(&fold, function, |graph| graph.outputs[position].1, fact));
            let links = proof.unwrap_or_default();
            let ends = links.iter().find(|link| link.event == Event::Stored).into_iter().chain(links.last());
            let steps = ends.filter_map(|link| self.step(link, "varies")).collect();
            varyings.outputs.push(Output { address, own, inputs: Vec::new(), steps });
            positions.push(position);
        }

        // The file's own report has these.
        let whole =
            self.fold(context, &[function], |global, part| self.module.initial(&context, global, part));
        let reported = whole.faults.iter().filter(|fault| fault.verdict != Verdict::Unproven);
        let reported: FxHashSet<_> = reported.map(|fault| (fault.function, fault.demand)).collect();
        let doubted: FxHashSet<_> = fold.faults.iter().map(|fault| (fault.function, fault.demand)).collect();
        let mut accesses = FxHashMap::default();
        for (global, part) in face.inputs.iter().filter_map(|cell| Some((analysed.global(*cell)?, cell.part)))
        {
            let Some(input) = self
                .module
                .address(&context, global, part)
                .filter(|_| self.is_passed(&context, global, part))
            else {
                continue;
            };
            let varying = Variation::evident(Among::PRIMITIVES);
            let fold = self.fold(context, &[function], |other, other_part| {
                if (other, other_part) == (global, part) { varying } else { Variation::NONE }
            });
            *visits += fold.visits.len();
            for (output, &position) in varyings.outputs.iter_mut().zip(&positions) {
                let dependence = &face.outputs[position].1;
                let passed =
                    certainty(dependence.given(&fold.visits[&function].inputs).without(dependence.own));
                if passed != Certainty::Uniform {
                    output.inputs.push((input.clone(), passed));
                }
            }
            for fault in &fold.faults {
                let site = (fault.function, fault.demand);
                if !reported.contains(&site)
                    && self.analysed(site.0)?.0.summary.demands[site.1].need == Need::Index
                {
                    let next = accesses.len() as u32;
                    let asks_unproven = self.questions.unproven_indices && !doubted.contains(&site);
                    let (divergent, unproven) = reports(prover, &fold, fault, asks_unproven);
                    varyings.indices.push(OpenIndex {
                        input: input.clone(),
                        access: *accesses.entry(site).or_insert(next),
                        divergent,
                        unproven,
                    });
                }
            }
        }
        Some(varyings)
    }
}

/// The two reports of an [`OpenIndex`].
fn reports<M: Module>(
    prover: &mut Prover<'_, M>,
    fold: &Fold,
    fault: &Fault,
    asks_unproven: bool,
) -> (Option<Diagnostic>, Option<Diagnostic>) {
    let divergent = (fault.verdict == Verdict::Divergent).then(|| prover.diagnostic(fold, fault));
    let unproven =
        asks_unproven.then(|| prover.diagnostic(fold, &Fault { verdict: Verdict::Unproven, ..*fault }));
    (divergent.flatten(), unproven.flatten())
}
