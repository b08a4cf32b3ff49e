//! Follows a function's values back, from what must be uniform and from what it gives its caller.

mod budget;
mod builder;
mod control;
mod excuses;
mod flow;
mod joins;
mod list;
mod memory;
mod nodes;

pub use budget::Budget;
use builder::{Agenda, Builder, END, Subject};
use flow::Flow;
use memory::Memory;
use nodes::{Call, Demand};
pub use nodes::{Graph, NodeId, Step};

use crate::code::{Action, Cell, Code, Effect, Need, Root};
use crate::face::Setting;

/// A function's graph, and all that is needed to build it. Its buffers pass to the next function.
#[derive(Default)]
pub struct Workspace {
    pub graph: Graph,
    flow: Flow,
    memory: Memory,
    agenda: Agenda,
}

impl Workspace {
    /// `None` if the function has no body, or if the budget does not last.
    pub fn build(&mut self, code: &impl Code, setting: &Setting, budget: &Budget) -> Option<&Graph> {
        let outline = Some(code.outline()).filter(|outline| !outline.ends.is_empty())?;
        let Self { graph, flow, memory, agenda } = self;
        graph.clear();
        agenda.clear();
        flow.compute(code, budget)?;
        memory.list_writes(&outline.effects, setting, flow, budget);
        let mut builder = Builder { code, outline, setting, budget, flow, memory, graph, agenda };
        builder.ask_about_effects();
        if setting.has_outputs && builder.flow.dominators.is_reachable(builder.flow.returned) {
            builder.ask_about_outputs();
        }
        while budget.left() > 0 {
            match builder.agenda.open.pop() {
                Some((node, subject)) => builder.complete(node, subject),
                None if !builder.agenda.joins.is_empty() || !builder.agenda.after_loops.is_empty() => {
                    builder.settle()
                }
                None => {
                    builder.cancel_common_terms();
                    builder.excuse_compared_indices();
                    builder.graph.inputs.sort_unstable_by_key(|&(cell, _)| cell);
                    return Some(&self.graph);
                }
            }
        }
        None
    }
}

impl<C: Code> Builder<'_, C> {
    fn ask_about_effects(&mut self) {
        for (call, &Effect { at, block, ref action }) in (0..).zip(&self.outline.effects) {
            let (need, node, guard) = match *action {
                _ if !self.flow.dominators.is_reachable(block) => continue,
                Action::Store(_) => continue,
                Action::Call { .. } => {
                    if let Some((callee, _, face)) =
                        self.callee(call).filter(|(_, _, face)| self.budget.spend(face.needed.len()))
                    {
                        let passed = face
                            .needed
                            .iter()
                            .map(|&input| self.node(Subject::Passed { call, input }))
                            .collect();
                        self.graph.calls.push(Call { callee, at, passed });
                    }
                    continue;
                }
                Action::Index(value, part) => {
                    let node = self.value(value, part);
                    (Need::Index, self.seen_from(node, block), Some(self.node(Subject::Reached(block, at))))
                }
                Action::Barrier => (Need::Barrier, self.node(Subject::Reached(block, at)), None),
                Action::Derivative => (Need::Derivative, self.node(Subject::Reached(block, at)), None),
            };
            self.graph.demands.push(Demand { need, at, node, guard });
        }
    }

    fn ask_about_outputs(&mut self) {
        let returned = self.flow.returned;
        let mut cells = self.memory.outer_cells(self.code);
        cells.extend((0..self.outline.result_parts).map(|part| Cell { root: Root::Result, part }));
        // The invocations that it ends are missing for the rest of its caller.
        if self.setting.follows_derivatives && self.flow.terminates() {
            cells.push(Cell::CONTROL);
        }
        cells.sort_unstable();
        cells.dedup();
        for cell in cells {
            let node = match cell.root {
                Root::Result => self.node(Subject::Result(cell.part)),
                Root::Control => self.node(Subject::Reached(returned, END)),
                _ => {
                    let content = self.content(cell, returned, END);
                    self.seen_from(content, returned)
                }
            };
            self.graph.outputs.push((cell, node));
        }
    }
}
