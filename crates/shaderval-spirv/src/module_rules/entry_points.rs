//! Entry points, and what each must be.

use rustc_hash::FxHashMap;
use shaderval_spirv_syntax::{ExecutionModel, Index};
use shaderval_stages::{CallGraph, Program, Stage};

use super::decorations::{DECLARED_WITHOUT_IMPORT, IMPORTED_WITH_BODY, LINKED_ENTRY_POINT, is_imported};
use super::prelude::*;
use crate::module::layout::DECLARATION_AFTER_DEFINITION;
use crate::resolved::Resolved;
use crate::rules::operands::defined;

rules! {
    language: Spirv, spec: "SPIR-V: OpEntryPoint, Universal Validation Rules";

    /// A module has an entry point, unless it is a library. Each is a function that takes and returns nothing,
    /// that nothing calls, and whose name no other of its stage has.
    ENTRY_POINT = "entry-point", aliases: vuids![4633, 7102, 10686, 13552], codes: {
        /// A module that is no library has an entry point.
        NO_ENTRY_POINT = "no-entry-point";
        /// No two entry points of one stage have the same name.
        ENTRY_POINT_NAME_REUSED = "entry-point-name-reused";
        /// Nothing calls an entry point.
        ENTRY_POINT_CALLED = "entry-point-called";
        /// An entry point names a function.
        ENTRY_POINT_NOT_FUNCTION = "entry-point-not-function";
        /// An entry point that is no kernel has no parameters.
        ENTRY_POINT_PARAMETERS = "entry-point-parameters";
        /// An entry point returns void.
        ENTRY_POINT_RESULT = "entry-point-result";
        /// A module does not have both EXT and NV mesh stages.
        MIXED_MESH_EXTENSIONS = "mixed-mesh-extensions";
        /// In Vulkan, a module with TileShadingQCOM or SplitBarrierEXT has only the stages that those allow.
        CAPABILITY_EXCLUDES_STAGE = "capability-excludes-stage";
    };

    /// In Vulkan, no function that an entry point reaches calls itself, directly or through others.
    RECURSION = "recursion", aliases: vuids![4634];
}

pub fn check(resolved: &Resolved, entries: &[Entry<'_>], program: &Program<'_>, findings: &mut Findings) {
    let module = &resolved.module;
    let facts = &resolved.module.facts;
    if module.layout.entry_points.is_empty() && !facts.has_any(&[Capability::Linkage, Capability::GraphARM]) {
        findings.push(
            fault!(NO_ENTRY_POINT, "the module has no entry point")
                .hint("only one with the capability Linkage needs none"),
        );
    }
    for declaration in module.each(&module.layout.entry_points) {
        findings.record(declaration, signature(resolved, declaration));
    }
    let mut names = FxHashMap::default();
    let mut is_entry = vec![false; module.layout.functions.len()];
    for entry in entries {
        is_entry[CallGraph::index(entry.function)] = true;
        if entries.len() > 1
            && entry.declaration.op() == Op::EntryPoint
            && let Some(first) = names.insert((entry.stage, entry.name()), entry.declaration)
        {
            let fault = fault!(
                ENTRY_POINT_NAME_REUSED,
                "another entry point of this stage is named `{}`",
                entry.name()
            );
            findings.push(fault.at(entry.declaration).related("the other", first));
        }
    }
    findings.record(Index::UNDEFINED, stages_fit_module(facts, entries));
    for call in program.graph.functions().flat_map(|caller| program.positions.calls(caller)) {
        if std::mem::take(&mut is_entry[CallGraph::index(call.callee)]) {
            let callee = module.node(Index(call.at)).arg(0);
            findings.push(
                fault!(ENTRY_POINT_CALLED, "{} is an entry point, so it cannot be called", callee)
                    .at(Index(call.at))
                    .related("the function", callee),
            );
        }
    }
    if facts.is_vulkan {
        recursion(module, program, findings);
    }
    linkage(module, findings);
}

fn signature(resolved: &Resolved, declaration: Node<'_>) -> Checked {
    for (n, arg) in declaration.id_args() {
        defined(declaration, n, arg)?;
    }
    let position = function_position(declaration);
    let function = declaration.arg(position);
    ensure!(
        function.op() == Op::Function,
        ENTRY_POINT_NOT_FUNCTION,
        "{} must be a function",
        declaration.operand(position)
    );
    let ty = function.arg(1);
    if ty.op() == Op::TypeFunction && !resolved.is_broken(ty.index()) && ty.arg(0) == function.ty() {
        let is_kernel = ExecutionModel(declaration.word(position - 1)) == ExecutionModel::Kernel;
        ensure!(
            is_kernel || ty.arg_count() == 1,
            ENTRY_POINT_PARAMETERS[4633],
            "{} is an entry point, so it cannot have parameters",
            function
        );
        ensure!(
            function.ty().op() == Op::TypeVoid,
            ENTRY_POINT_RESULT[4633],
            "{} is an entry point, so it must return void",
            function
        );
    }
    if function.is_decorated(Decoration::LinkageAttributes) {
        return Err(fault!(LINKED_ENTRY_POINT, "{} is an entry point, so it cannot be linked", function)
            .related("the function", function));
    }
    Ok(())
}

fn stages_fit_module(facts: &Facts, entries: &[Entry<'_>]) -> Checked {
    let find = |stages: &[Stage], is_among| {
        entries.iter().find(|entry| stages.contains(&entry.stage) == is_among).map(|entry| entry.declaration)
    };
    if let Some((of_ext, of_nv)) =
        find(&[Stage::Task, Stage::Mesh], true).zip(find(&[Stage::TaskNv, Stage::MeshNv], true))
    {
        return Err(fault!(MIXED_MESH_EXTENSIONS[7102], "a module cannot have both EXT and NV mesh stages")
            .at(of_nv)
            .related("the other", of_ext));
    }
    let confined: [(_, &[Stage], _); 2] = [
        (Capability::TileShadingQCOM, &[Stage::Compute, Stage::Fragment], 10686),
        (Capability::SplitBarrierEXT, &[Stage::Compute], 13552),
    ];
    for (capability, stages, vuid) in confined {
        if let Some(entry) = (facts.is_vulkan && facts.has(capability)).then(|| find(stages, false)).flatten()
        {
            return Err(fault!(
                CAPABILITY_EXCLUDES_STAGE[vuid],
                "a module with the capability {} cannot have this stage",
                capability
            )
            .at(entry));
        }
    }
    Ok(())
}

fn recursion(module: &Module, program: &Program<'_>, findings: &mut Findings) {
    let cycles: Vec<_> = program.recursive_calls().collect();
    if cycles.is_empty() {
        return;
    }
    let entry_of = program.nearest_entries(cycles.iter().map(|&(caller, _)| caller));
    for ((_, call), entry) in cycles.iter().zip(entry_of) {
        let Some(entry) = entry else { continue };
        let call = module.node(Index(call.at));
        let function = module.layout.functions[CallGraph::index(entry.function)].start;
        let fault = fault!(
            RECURSION[4634],
            "this call of {} is recursive, and entry point `{}` reaches it",
            call.arg(0),
            entry.name.clone()
        );
        findings.push(fault.at(call).related("the entry point", function));
    }
}

fn linkage(module: &Module, findings: &mut Findings) {
    let mut first_definition = None;
    for body in &module.layout.functions {
        let function = module.node(body.start);
        let has_body = module.nodes(body.range()).any(|inst| inst.op() == Op::Label);
        let fault = match (has_body, is_imported(function), first_definition) {
            (true, true, _) => {
                fault!(IMPORTED_WITH_BODY, "{} has a body, so it cannot be imported", function)
            }
            (true, false, _) => {
                first_definition.get_or_insert(function);
                continue;
            }
            (false, _, Some(first)) => {
                let fault = fault!(
                    DECLARATION_AFTER_DEFINITION,
                    "a function without a body must come before those with one"
                );
                fault.related("the first with a body", first).related("its end", body.end)
            }
            (false, false, None) => {
                fault!(
                    DECLARED_WITHOUT_IMPORT,
                    "{} has no body, so it must be imported with LinkageAttributes",
                    function
                )
            }
            (false, true, None) => continue,
        };
        findings.push(fault.at(function));
    }
}
