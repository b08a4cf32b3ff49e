//! Lowers a module to the analysis of divergence, if it has anything that needs to be uniform.

mod inputs;
mod outline;
mod pointers;
mod presented;
mod values;

use outline::{computes_descriptor, is_barrier};
use presented::Presented;
use shaderval_diagnostics::{Diagnostic, Severity};
use shaderval_divergence::{Divergence, Questions, Varyings};
use shaderval_engine::{Db, Report};
use shaderval_spirv_syntax::{Capability, StorageClass};
use shaderval_stages::{Program, StageMap};

use crate::limitations::{DERIVATIVES, WIDE_CONTROL_BARRIER};
use crate::module::Node;
use crate::opcodes::among;
use crate::resolved::Resolved;
use crate::wording::Wording;

fn is_descriptor_array(variable: Node<'_>) -> bool {
    matches!(variable.storage_class(), among!(StorageClass: UniformConstant | Uniform | StorageBuffer))
        && variable.data_type().is_array()
}

/// Whether some index into descriptors is computed, and would need a mark if it varied.
fn has_computed_index(resolved: &Resolved) -> bool {
    let module = &resolved.module;
    // Vulkan lets a module with descriptor heaps leave out all marks.
    !module.facts.has(Capability::DescriptorHeapEXT)
        && module.each(&module.layout.variables).any(is_descriptor_array)
        && module.code().any(|inst| inst.is_access_chain() && computes_descriptor(inst))
}

/// Whether anything but an index needs the analysis.
fn has_other_need(resolved: &Resolved, program: &Program<'_>, questions: Questions) -> bool {
    let reaches = |limit| {
        program.entries.iter().any(|entry| program.propagation.reached(entry.function).contains(limit))
    };
    let module = &resolved.module;
    // Only Vulkan limits barriers to some stages, which leaves a trace of them in the functions' summaries.
    let has_barrier =
        if module.facts.is_vulkan { reaches(WIDE_CONTROL_BARRIER) } else { module.code().any(is_barrier) };
    has_barrier || questions.is_linked || questions.derivatives && reaches(DERIVATIVES)
}

/// Adds the faults to a report. Returns what each entry point leaves to other stages, if the file is in a pipeline.
pub fn check(
    db: &dyn Db,
    resolved: &Resolved,
    wording: &Wording<'_>,
    program: &Program<'_>,
    questions: Questions,
    report: &mut Report,
) -> Vec<Varyings> {
    if report.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error) {
        return Vec::new();
    }
    let follows_indices = has_computed_index(resolved);
    if !follows_indices && !has_other_need(resolved, program, questions) {
        return Vec::new();
    }
    let module = Presented::new(db, resolved, wording, follows_indices);
    let divergence =
        Divergence::new(&module, program, questions, program.entries.iter().map(|entry| entry.function));
    let mut diagnostics = divergence.diagnostics();
    diagnostics.iter_mut().for_each(|diagnostic| wording.add_inlined_calls(diagnostic));
    let mut varyings = if questions.is_linked { divergence.varyings() } else { Vec::new() };
    let places = diagnostics.iter_mut().flat_map(Diagnostic::places_mut);
    wording.fill_excerpts(places.chain(varyings.iter_mut().flat_map(Varyings::places_mut)));
    report.diagnostics.append(&mut diagnostics);
    report.diagnostics.sort_by_key(|diagnostic| diagnostic.place.instruction);
    report.keys = report.keys.iter().copied().chain(module.keys.take()).collect();
    varyings
}

/// Adds what each function needs to be uniform. The module must have no errors.
pub fn add_needs(
    db: &dyn Db,
    resolved: &Resolved,
    wording: &Wording<'_>,
    program: &Program<'_>,
    map: &mut StageMap,
) {
    let module = Presented::new(db, resolved, wording, has_computed_index(resolved));
    let questions = Questions { derivatives: true, ..Questions::default() };
    Divergence::new(&module, program, questions, program.graph.functions()).add_needs(map);
}
