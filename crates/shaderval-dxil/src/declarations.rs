//! Functions, globals and metadata, apart from what bodies do.

use crate::rules::code;
use shaderval_dxil_syntax::{Metadata, Opcode, Type, ValueKind};

use crate::finding::{At, Findings};
use crate::metadata::Node;
use crate::resources::global_of;
use crate::shader::Shader;

#[rustfmt::skip]
const NAMED_METADATA: [&str; 19] = [
    "dx.version", "dx.valver", "dx.shaderModel", "dx.entryPoints", "dx.resources", "dx.typeAnnotations", "dx.viewIdState",
    "dx.dxrPayloadAnnotations", "dx.source.contents", "dx.source.defines", "dx.source.mainFileName", "dx.source.args",
    "dx.subobjects", "dx.counters", "dx.rootSignature", "dx.targetTypes", "llvm.ident", "llvm.dbg.cu", "llvm.module.flags",
];

/// By global, and by function: whether an instruction names it.
fn uses(shader: &Shader) -> (Vec<bool>, Vec<bool>) {
    let module = &shader.module;
    let (mut globals, mut functions) =
        (vec![false; module.globals.len()], vec![false; module.functions.len()]);
    for &operand in module.instructions.iter().flat_map(|instruction| module.operands(instruction)) {
        match module.values[operand].kind {
            ValueKind::Function(position) => functions[position] = true,
            ValueKind::Global(_) | ValueKind::Expression(..) => {
                global_of(module, operand).into_iter().for_each(|position| globals[position] = true)
            }
            _ => {}
        }
    }
    (globals, functions)
}

pub fn check(shader: &Shader, findings: &mut Findings) {
    let (module, is_library, (used_globals, used_functions)) =
        (&shader.module, shader.is_library(), uses(shader));
    for (position, (function, is_used)) in module.functions.iter().zip(used_functions).enumerate() {
        let (name, is_operation) = (&function.name, function.name.starts_with("dx.op."));
        findings.at = At::Function(position);
        if function.body.is_empty() {
            let is_marker =
                name.starts_with("llvm.dbg.") || name.starts_with("llvm.lifetime.") && shader.minor >= 6;
            expect!(
                findings,
                is_used || !is_operation && is_library || is_marker,
                code::UsedExternalFunction,
                "`{}` is declared, but not used",
                name
            );
            expect!(
                findings,
                is_operation || is_marker || is_library && !name.starts_with("llvm."),
                code::DxilFnExtern,
                "`{}` has no body, and is no DXIL operation",
                name
            );
            continue;
        }
        expect!(
            findings,
            !name.starts_with("dx."),
            code::DxilNsReserved,
            "`{}` has a body, but names that begin with `dx.` are reserved",
            name
        );
        let has_parameters =
            matches!(&module.types[function.ty], Type::Function(_, parameters) if !parameters.is_empty());
        expect!(
            findings,
            is_library || !has_parameters || !shader.roles.contains_key(&position),
            code::FunctionCall,
            "the entry point `{}` cannot have parameters",
            name
        );
        for (key, value) in function.attributes.iter().filter(|(key, _)| key == "fp32-denorm-mode") {
            expect!(
                findings,
                matches!(value.as_str(), "any" | "preserve" | "ftz"),
                code::FnAttribute,
                "`{}` is `any`, `preserve` or `ftz`, not `{}`",
                key,
                value
            );
        }
    }
    for (position, (global, is_used)) in module.globals.iter().zip(used_globals).enumerate() {
        let (name, is_resource) = (&global.name, shader.by_global.contains_key(&position));
        findings.at = At::Global(position);
        if global.is_internal || global.space == 3 {
            expect!(
                findings,
                is_used || is_library || name.starts_with("dx."),
                code::UsedInternal,
                "`{}` is declared, but not used",
                name
            );
        } else if !is_resource && !name.starts_with("llvm.") {
            expect!(
                findings,
                is_library && (is_used || global.has_initializer),
                code::NotUsedExternal,
                "`{}` is external, but no resource",
                name
            );
        }
    }
    findings.at = At::Module;
    check_metadata(shader, findings);
}

fn check_metadata(shader: &Shader, findings: &mut Findings) {
    let module = &shader.module;
    for (name, _) in &module.named_metadata {
        expect!(
            findings,
            NAMED_METADATA.contains(&name.as_str()) || name.starts_with("llvm."),
            code::Known,
            "DXIL has no metadata `{}`",
            name
        );
    }
    for annotations in Node::all_named(module, "dx.typeAnnotations") {
        expect!(
            findings,
            matches!(annotations.number(0), Some(0 | 1)),
            code::WellFormed,
            "a type annotation is of structs (0) or of functions (1)"
        );
    }
    for (position, kind, node) in &module.attachments {
        findings.at = At::Instruction(*position);
        let is_known = matches!(
            kind.as_str(),
            "dx.controlflow.hints"
                | "dx.precise"
                | "dx.nonuniform"
                | "llvm.loop"
                | "tbaa"
                | "range"
                | "noalias"
                | "alias.scope"
        ) || kind.starts_with("dx.dbg.");
        expect!(
            findings,
            is_known || !matches!(module.metadata[*node], Metadata::Node(_)),
            code::Used,
            "DXIL has no use for `!{}`",
            kind
        );
        if kind == "dx.controlflow.hints" {
            let hints: Vec<_> =
                Node::new(module, *node).items().skip(2).take(16).filter_map(Node::wide).collect();
            expect!(
                findings,
                hints.iter().all(|hint| matches!(hint, 1 | 2 | 5)),
                code::InvalidControlFlowHint,
                "a branch's hint is `branch`, `flatten` or `forcecase`"
            );
            expect!(
                findings,
                !hints.contains(&1) || !hints.contains(&2),
                code::BranchFlatten,
                "`branch` and `flatten` contradict each other"
            );
            expect!(
                findings,
                !hints.contains(&5) || module.instructions[*position].opcode == Opcode::Switch,
                code::ForceCaseOnSwitch,
                "`forcecase` is only for a switch"
            );
        }
    }
}
