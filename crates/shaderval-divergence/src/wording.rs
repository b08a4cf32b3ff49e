//! Words a fault and its proof.

use shaderval_diagnostics::{CallChain, Diagnostic, Place, Related};
use shaderval_stages::FunctionId;

use crate::code::{Cell, Need, Root};
use crate::fold::{Fault, Fold, Verdict};
use crate::program::{Divergence, Module};
use crate::proof::{Event, Link, Prover};
use crate::rules::{DIVERGENT_BARRIER, DIVERGENT_DERIVATIVE, DIVERGENT_INDEX, UNPROVEN_INDEX};

const MARK: &str =
    "write `nonuniformEXT(index)` in GLSL, or `NonUniformResourceIndex(index)` in HLSL and Slang";
const MOVE_MARK: &str = "put the mark directly in the brackets of the access, and in GLSL also around a constructor, as \
    in `nonuniformEXT(sampler2D(maps[index], s))`; if it is there, the compiler has lost it";
const MOVE_BARRIER: &str = "move the barrier to where the branches have met again, and guard the work with an `if` instead of leaving early";
const MOVE_DERIVATIVE: &str = "take the derivatives before the branch, and sample with `textureGrad` or `textureLod` in \
    GLSL, or `SampleGrad` or `SampleLevel` in HLSL and Slang";

impl<M: Module> Divergence<'_, M> {
    fn place(&self, function: FunctionId, at: u32) -> Place {
        self.program.describe.place(function, self.module.position(function, at))
    }

    /// Names one of a function's inputs or outputs.
    pub(crate) fn cell_name(&self, function: FunctionId, cell: Cell) -> String {
        let global = self.analysed(function).and_then(|(analysed, _)| analysed.global(cell));
        match (global, cell.root) {
            (Some(global), _) => format!("`{}`", self.module.global_name(global, cell.part)),
            (_, Root::Parameter(n) | Root::Pointee(n)) => match self.module.parameter_name(function, n) {
                Some(name) => format!("parameter `{name}`"),
                None => format!("parameter {}", n + 1),
            },
            (_, Root::Control) => "control flow".into(),
            _ => "the result".into(),
        }
    }

    /// Names what a proof ends at.
    fn origin_name(&self, link: &Link) -> String {
        match link.event {
            Event::Input(global, part) => format!("`{}`", self.module.global_name(global, part)),
            Event::Payload => "a ray's payload or hit".into(),
            _ => match self.module.accessed(link.function, link.at) {
                Some(name) => {
                    format!("what {} gives for `{name}`", self.module.operation(link.function, link.at))
                }
                None => format!("the result of {}", self.module.operation(link.function, link.at)),
            },
        }
    }

    /// `None` for a link that would tell a reader nothing. `verb` says how sure it is that the origin varies.
    pub(crate) fn step(&self, link: &Link, verb: &str) -> Option<Related> {
        let name = |function| self.program.describe.function_name(function);
        let accessed = || self.module.accessed(link.function, link.at);
        let message = match link.event {
            Event::Stored => format!("`{}` gets its value here", accessed()?),
            Event::Lookup => match accessed() {
                Some(name) => format!("the value is read from `{name}`, at a place that {verb}"),
                None => format!("the value is read from memory, at a place that {verb}"),
            },
            Event::Branch => "invocations take different ways at this branch".into(),
            Event::LoopExit => "invocations leave this loop in different rounds".into(),
            Event::Returned(callee, Cell { root: Root::Result, .. }) => {
                format!("`{}` returns the value", name(callee))
            }
            Event::Returned(callee, Cell { root: Root::Control, .. }) => {
                format!("`{}` ends some invocations", name(callee))
            }
            Event::Returned(callee, cell) => {
                format!("`{}` writes {}", name(callee), self.cell_name(callee, cell))
            }
            Event::Passed(callee, cell) if link.is_about_global() || cell.root == Root::Control => {
                format!("`{}` calls `{}` here", name(link.function), name(callee))
            }
            Event::Passed(callee, cell) => {
                format!(
                    "`{}` passes the value to `{}`, as {}",
                    name(link.function),
                    name(callee),
                    self.cell_name(callee, cell)
                )
            }
            Event::Input(..) | Event::Origin | Event::Payload => {
                format!("{} {verb} between invocations", self.origin_name(link))
            }
        };
        Some(Related { message, place: self.place(link.function, link.at) })
    }

    /// The steps of a short proof, or both ends of a long one.
    fn steps(&self, links: &[Link], verb: &str) -> Vec<Related> {
        const SHOWN: usize = CallChain::SHOWN_AT_EACH_END;
        let (first, rest) = links.split_at(links.len().min(SHOWN));
        let (omitted, last) = rest.split_at(rest.len().saturating_sub(SHOWN));
        let mut steps: Vec<_> = first.iter().filter_map(|link| self.step(link, verb)).collect();
        let resumed = steps.len();
        steps.extend(last.iter().filter_map(|link| self.step(link, verb)));
        if let Some(step) = steps.get_mut(resumed).filter(|_| !omitted.is_empty()) {
            step.message = format!("after {} more steps, {}", omitted.len(), step.message);
        }
        steps
    }
}

impl<M: Module> Prover<'_, M> {
    pub fn diagnostic(&mut self, fold: &Fold, fault: &Fault) -> Option<Diagnostic> {
        let divergence = self.divergence;
        let module = divergence.module;
        let demand = &divergence.analysed(fault.function)?.0.summary.demands[fault.demand];
        let links = self
            .prove(fold, fault.function, |graph| graph.demands[fault.demand].node, fault.fact)
            .unwrap_or_default();
        let origin = links.last().map(|link| divergence.origin_name(link));
        let cause = origin.map(|origin| format!(", as it depends on {origin}")).unwrap_or_default();
        let verb = if fault.verdict == Verdict::Divergent { "varies" } else { "may vary" };
        let operation = module.operation(fault.function, demand.at);
        let (code, message, label, help) = match demand.need {
            Need::Index => {
                let index = match module.accessed(fault.function, demand.at) {
                    Some(name) => format!("the index into `{name}`"),
                    None => "the index of this descriptor".into(),
                };
                let (lack, help) = match fault.is_marked {
                    true => (format!("its mark does not reach the operand of {operation}"), MOVE_MARK),
                    false => ("it is not marked as non-uniform".into(), MARK),
                };
                let code =
                    if fault.verdict == Verdict::Unproven { &UNPROVEN_INDEX } else { &DIVERGENT_INDEX };
                (
                    code,
                    format!("{index} {verb} between invocations{cause}, but {lack}"),
                    format!("the index {verb}"),
                    help,
                )
            }
            Need::Barrier => {
                let message = format!("only some invocations of a workgroup may reach this barrier{cause}");
                (&DIVERGENT_BARRIER, message, "all must arrive here".into(), MOVE_BARRIER)
            }
            Need::Derivative => {
                let message = format!(
                    "{operation} takes a derivative, but a neighbouring invocation may not reach it{cause}"
                );
                (&DIVERGENT_DERIVATIVE, message, "all neighbours must arrive here".into(), MOVE_DERIVATIVE)
            }
        };
        Some(Diagnostic {
            references: module
                .reference()
                .filter(|_| code == &DIVERGENT_INDEX)
                .map(String::from)
                .into_iter()
                .collect(),
            help: Some(help.into()),
            label: Some(label),
            related: divergence.steps(&links, verb),
            ..Diagnostic::new(code, message, divergence.place(fault.function, demand.at))
        })
    }
}
