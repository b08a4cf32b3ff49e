//! Lowers a module to the analysis of divergence, if it has anything that needs to be uniform.

mod outline;
mod presented;
mod sources;
mod values;

use outline::{is_barrier, unmarked_index};
use presented::Presented;
use rustc_hash::FxHashSet;
use shaderval_diagnostics::Severity;
use shaderval_divergence::{Divergence, Questions, Varyings};
use shaderval_dxil_syntax::Module;
use shaderval_engine::{Db, Key, Report};
use shaderval_stages::{Program, StageMap};
use sources::operation;

use crate::model::{Flags, Shader};
use crate::resolved::Resolved;
use crate::tables::OPERATIONS;

/// The instructions that have the attachment `!dx.nonuniform`.
fn marked(module: &Module) -> FxHashSet<usize> {
    let marks =
        module.attachments.iter().filter(|attachment| module.text(&attachment.kind) == "dx.nonuniform");
    marks.map(|attachment| attachment.instruction).collect()
}

/// Whether any instruction needs something to be uniform. The declarations rule that out for most modules.
fn has_need(shader: &Shader, marked: &FxHashSet<usize>, questions: Questions) -> bool {
    let module = &*shader.module;
    let may_have = questions.derivatives
        || shader.flags.intersects(Flags::RESOURCE_HEAP | Flags::SAMPLER_HEAP)
        || shader.resources.all.iter().any(|resource| resource.count != 1)
        || module.functions.iter().any(|function| function.name.starts_with("dx.op.barrier"));
    may_have
        && module.instructions.iter().filter_map(|instruction| operation(module, instruction)).any(
            |(op, operands)| {
                is_barrier(module, op, operands)
                    || unmarked_index(module, marked, op, operands).is_some()
                    || questions.derivatives && OPERATIONS[op as usize].is_gradient
            },
        )
}

/// Adds the faults to a report, whose first keys are those of the functions' views. Returns what each entry point
/// leaves to other stages, if the file is in a pipeline.
pub fn check(
    db: &dyn Db,
    resolved: &Resolved,
    program: &Program<'_>,
    questions: Questions,
    report: &mut Report,
) -> Vec<Varyings> {
    let shader = &resolved.shader;
    let marked = marked(&shader.module);
    let has_error = report.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error);
    if has_error
        || shader.target.is_unlowered
        || !questions.is_linked && !has_need(shader, &marked, questions)
    {
        return Vec::new();
    }
    let module = Presented::new(db, resolved, program, &report.keys, marked);
    let divergence =
        Divergence::new(&module, program, questions, program.entries.iter().map(|entry| entry.function));
    report.diagnostics.extend(divergence.diagnostics());
    let varyings = if questions.is_linked { divergence.varyings() } else { Vec::new() };
    report.keys = report.keys.iter().copied().chain(module.keys.take()).collect();
    varyings
}

/// Adds what each function needs to be uniform. `views` has the key of each, and none may be malformed.
pub fn add_needs(db: &dyn Db, resolved: &Resolved, program: &Program<'_>, views: &[Key], map: &mut StageMap) {
    let module = Presented::new(db, resolved, program, views, marked(&resolved.shader.module));
    let questions = Questions { derivatives: true, ..Questions::default() };
    Divergence::new(&module, program, questions, program.graph.functions()).add_needs(map);
}
