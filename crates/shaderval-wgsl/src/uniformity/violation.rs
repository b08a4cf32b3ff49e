//! The finding for a need that is not met, with the way from its cause.

use shaderval_wgsl_syntax::Span;

use super::analysis::{Analysis, Need};
use super::graph::{Mark, Search};
use crate::finding::{Detail, Finding};
use crate::interface::{Scope, Subject, Trigger};
use crate::rules;

/// Of a long way, only this many steps are shown at each end.
const STEPS_AT_EACH_END: usize = 6;

impl Analysis<'_> {
    /// `search` has just found the way to its cause.
    pub(super) fn violation(&self, need: &Need, search: &Search) -> Finding {
        let mut steps: Vec<_> = self.graph.path(search).filter_map(|mark| self.step(mark)).collect();
        if steps.len() > 2 * STEPS_AT_EACH_END {
            steps.drain(STEPS_AT_EACH_END..steps.len() - STEPS_AT_EACH_END);
        }
        let related = steps.into_iter().map(|(span, what)| (what.into(), span)).collect();
        Finding { related, detail: Detail::NonUniform(need.cause), ..self.unmet(need) }
    }

    /// The violations of some needs that are not met either. A search finds each cause only once.
    pub(super) fn further_violations(&self, needs: &[&Need]) -> Vec<Finding> {
        let starts: Vec<_> = needs.iter().map(|need| need.node).collect();
        // The first node is the one that is not uniform.
        let reach_it = self.graph.gather(vec![1], &starts);
        let unmet = needs.iter().zip(reach_it).filter(|&(_, bits)| bits != 0);
        unmet.map(|(need, _)| Finding { detail: Detail::SameCause, ..self.unmet(need) }).collect()
    }

    fn unmet(&self, need: &Need) -> Finding {
        let callee = self.module.text_at(need.cause.call);
        let among = if self.scope == Scope::Subgroup { " within a subgroup" } else { "" };
        let (flow_code, argument_code) = match need.trigger {
            Trigger::Derivative => (&rules::DERIVATIVE_FLOW, &rules::DERIVATIVE_ARGUMENT),
            Trigger::Subgroup => (&rules::SUBGROUP_FLOW, &rules::SUBGROUP_ARGUMENT),
            Trigger::Barrier => (&rules::BARRIER_FLOW, &rules::BARRIER_ARGUMENT),
        };
        let finding = match need.cause.subject {
            Subject::ControlFlow => {
                fault!((*flow_code), "`{}` must be called in control flow that is uniform{}", callee, among)
            }
            Subject::Argument(position) => {
                fault!((*argument_code), "argument {} of `{}` must be uniform{}", position + 1, callee, among)
            }
            Subject::Contents(position) => {
                let template = "what argument {} of `{}` points to must be uniform{}";
                fault!((*argument_code), template, position + 1, callee, among)
            }
        };
        Finding { at: Span::of(need.cause.call), severity: need.severity, ..*finding }
    }

    fn step(&self, mark: Mark) -> Option<(Span, String)> {
        let text = |token| self.module.text_at(token);
        match mark {
            Mark::None => None,
            Mark::Branch(span) => Some((span, "control flow depends on it here".to_owned())),
            Mark::Read(token) => Some((Span::of(token), format!("`{}` carries it", text(token)))),
            Mark::Input(token) => {
                Some((Span::of(token), format!("the input `{}` differs between invocations", text(token))))
            }
            Mark::SharedMemory(span) => {
                Some((span, "this memory can be written, so it may differ between invocations".to_owned()))
            }
            Mark::Result(token) => Some((
                Span::of(token),
                format!("the result of `{}` may differ between invocations", text(token)),
            )),
            Mark::Output(token) => Some((
                Span::of(token),
                format!("what `{}` writes may differ between invocations", text(token)),
            )),
        }
    }
}
