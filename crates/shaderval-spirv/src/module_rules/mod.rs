//! The rules that need the whole module. They run for every file that is not cached whole.

mod annotations;
mod block_layout;
mod built_ins;
mod debug;
mod debug_info;
mod declarations;
mod decoration_conflicts;
mod decorations;
mod descriptions;
mod entry_points;
mod extended_sets;
mod graphs;
mod interfaces;
mod locations;
mod mesh_built_ins;
mod mesh_outputs;
mod modes;
mod operands;
mod pointer_flow;
mod prelude;
mod reflection;
mod requirements;
mod resources;
mod source_lines;

pub use declarations::check as check_declarations;
use shaderval_engine::PassedChecks;
use shaderval_stages::Program;

use crate::finding::Findings;
use crate::module::Entry;
use crate::resolved::Resolved;

/// Checks what no single function or declaration can decide.
pub fn check(
    resolved: &Resolved,
    entries: &[Entry<'_>],
    program: &Program<'_>,
    passes: &mut PassedChecks,
    findings: &mut Findings,
) {
    entry_points::check(resolved, entries, program, findings);
    modes::check(&resolved.module, entries, findings);
    interfaces::check(resolved, entries, program, findings);
    mesh_outputs::check(&resolved.module, entries, program, findings);
    block_layout::check(resolved, passes, findings);
    pointer_flow::check(&resolved.module, findings);
    graphs::check(resolved, findings);
    debug::check(resolved, findings);
}
