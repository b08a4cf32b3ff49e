//! The counts that a mesh shader sets, against those that it declares.

use shaderval_spirv_syntax::{ExecutionMode, Index};
use shaderval_stages::{Program, Stage};

use super::prelude::*;
use crate::rules::stage_instructions::TOO_MANY_MESH_OUTPUTS;

/// Checks constant counts against the modes of the mesh shaders that reach them.
pub fn check(module: &Module, entries: &[Entry<'_>], program: &Program<'_>, findings: &mut Findings) {
    let meshes: Vec<_> = entries.iter().filter(|entry| entry.stage == Stage::Mesh).collect();
    for batch in meshes.chunks(64) {
        let reachers = program.graph.reachers(program.propagation, batch.iter().map(|entry| entry.function));
        for (function, mask) in program.graph.functions().zip(reachers) {
            for site in program.positions.sites(function).iter().filter(|site| site.limit == limit::MESH_ONLY)
            {
                let inst = module.node(Index(site.at));
                let mut reaching = batch.iter().zip(0..).filter(|(_, bit)| mask >> bit & 1 != 0);
                findings.record(inst, reaching.try_for_each(|(entry, _)| mesh_counts(inst, entry)));
            }
        }
    }
}

fn mesh_counts(inst: Node<'_>, entry: &Entry<'_>) -> Checked {
    for (n, mode) in
        [ExecutionMode::OutputVertices, ExecutionMode::OutputPrimitivesEXT].into_iter().enumerate()
    {
        if let Some((count, most)) =
            inst.arg(n).u32().zip(entry.mode(mode)).filter(|(count, most)| *count > most.word(2))
        {
            let fault = fault!(
                TOO_MANY_MESH_OUTPUTS,
                "{} is {}, but {} of `{}` is {}",
                inst.operand(n),
                count,
                mode,
                entry.name(),
                most.word(2)
            );
            return Err(fault.related("the mode", most).related("the entry point", most.arg(0)));
        }
    }
    Ok(())
}
