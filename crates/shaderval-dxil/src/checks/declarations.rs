//! What DXIL asks of functions and globals, apart from what bodies do.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;
use shaderval_dxil_syntax::{Function, Linkage, Shape, ValueKind};

use super::types::{VariableTypes, holds_ray_query, holds_resource};
use super::uses::{Symbol, Uses};
use crate::finding::{At, Findings};
use crate::model::Shader;
use crate::rules::{code, tolerated};
use crate::tables::{OPERATION_PREFIX, ShaderKind};
use crate::types::space;
use crate::wording::undecorated;

const DEBUG_MARKERS: [&str; 2] = ["llvm.dbg.declare", "llvm.dbg.value"];
pub const LIFETIME_MARKERS: [&str; 2] = ["llvm.lifetime.start", "llvm.lifetime.end"];

pub fn check(shader: &Shader, uses: &Uses, findings: &mut Findings) {
    for (position, function) in shader.module.functions.iter().enumerate() {
        findings.at = At::Function(position);
        if function.body.is_empty() {
            check_external_function(shader, position, uses, findings);
        } else {
            check_defined_function(shader, position, findings);
        }
    }
    let direct = OnceCell::new();
    let mut types = VariableTypes::new(shader.target);
    for (position, global) in shader.module.globals.iter().enumerate().filter(|(_, global)| !global.is_alias)
    {
        findings.at = At::Global(position);
        let name = &global.name;
        let is_library = shader.target.is_library();
        let is_in_code = uses.is_global_in_code[position];
        if global.space == space::GROUP_SHARED || global.linkage == Linkage::Internal && global.space == 0 {
            let is_used = is_in_code || uses.is_in_initializer(Symbol::Global(position));
            expect!(findings, is_used, code::UsedInternal, "`{}` is declared, but not used", name);
            types.check(&shader.types[global.ty], findings);
        } else {
            let is_resource = is_library && shader.resource_of_global.contains_key(&position);
            if is_in_code && !is_resource {
                // dxv does not look into constant expressions.
                let code = if direct.get_or_init(|| direct_globals(shader)).contains(&position) {
                    &code::NotUsedExternal
                } else {
                    &tolerated::EXTERNAL
                };
                findings.push(
                    code,
                    format!(
                        "`{name:.256}` is used, but is not internal, group-shared or a library's resource"
                    ),
                );
            }
        }
    }
}

/// The positions of the globals that are an instruction's operand themselves.
fn direct_globals(shader: &Shader) -> FxHashSet<usize> {
    let module = &shader.module;
    let operands = module.functions.iter().flat_map(|function| module.all_operands(function));
    operands
        .filter_map(|&operand| {
            if let ValueKind::Global(position) = module.values[operand].kind { Some(position) } else { None }
        })
        .collect()
}

fn check_external_function(shader: &Shader, position: usize, uses: &Uses, findings: &mut Findings) {
    let name = &shader.module.functions[position].name;
    let is_library = shader.target.is_library();
    let is_operation = name.starts_with(OPERATION_PREFIX);
    let is_marker = DEBUG_MARKERS.contains(&name.as_str())
        || LIFETIME_MARKERS.contains(&name.as_str()) && shader.target.minor >= 6;
    let is_stored = uses.is_in_initializer(Symbol::Function(position));
    expect!(
        findings,
        !is_stored || !is_operation,
        code::FnIsCalled,
        "`{}` is a function, which can only be called",
        name
    );
    let is_used = uses.is_function_in_code[position] || is_stored;
    expect!(
        findings,
        is_used || is_marker,
        code::UsedExternalFunction,
        "`{}` is declared, but not used",
        name
    );
    let may_be_external = is_operation || is_marker || is_library;
    expect!(
        findings,
        may_be_external,
        code::DxilFnExtern,
        "`{}` has no body, and is no DXIL operation",
        name
    );
    if !is_operation && !is_marker {
        if !is_library {
            check_string_attributes(shader, &shader.module.functions[position], findings);
        }
        check_signature(shader, &shader.module.functions[position], findings);
    }
    if let Some(entry) = shader.entry_of(position) {
        let tessellation = &entry.state.tessellation;
        if entry.interface.kind == ShaderKind::Hull {
            expect!(
                findings,
                tessellation.input_points == tessellation.output_points,
                code::HullPassThruControlPointCountMatch,
                "a hull shader without a body passes its {} control points through, so it cannot have {}",
                tessellation.input_points,
                tessellation.output_points
            );
        } else {
            report!(findings, code::EntryFunction, "the entry point `{}` has no body", name);
        }
    }
}

fn check_defined_function(shader: &Shader, position: usize, findings: &mut Findings) {
    let function = &shader.module.functions[position];
    let name = undecorated(&function.name);
    expect!(
        findings,
        !name.starts_with("dx.op."),
        tolerated::RESERVED_NAME,
        "`{}` has a body, but names that begin with `dx.op.` are reserved",
        name
    );
    check_string_attributes(shader, function, findings);
    check_signature(shader, function, findings);
    let has_parameters = shader.types[function.ty].shape.parts().count() > 1;
    let role = shader.roles.get(&position).map(|role| shader.entries[role.entry].interface.kind);
    let takes_none = role.is_some_and(|kind| !kind.traces_rays() && kind != ShaderKind::Library);
    expect!(
        findings,
        !has_parameters || !takes_none,
        code::FunctionCall,
        "the entry point `{}` cannot have parameters",
        name
    );
}

fn check_string_attributes(shader: &Shader, function: &Function, findings: &mut Findings) {
    let code = if shader.target.is_library() { &tolerated::ATTRIBUTE } else { &code::FnAttribute };
    for (key, value) in shader.module.string_attributes(function) {
        match key.as_str() {
            "fp32-denorm-mode" => expect!(
                findings,
                matches!(value.as_str(), "any" | "preserve" | "ftz"),
                (*code),
                "`fp32-denorm-mode` is `any`, `preserve` or `ftz`, not `{}`",
                value
            ),
            "waveops-include-helper-lanes" => {}
            _ => report!(findings, (*code), "DXIL has no attribute `{}`", key),
        }
    }
}

fn check_signature(shader: &Shader, function: &Function, findings: &mut Findings) {
    let name = undecorated(&function.name);
    let ty = &shader.types[function.ty];
    let Shape::Function { parameters, .. } = &ty.shape else { return };
    expect!(
        findings,
        !holds_resource(ty),
        code::ResourceInFnSig,
        "`{}` cannot take or return a resource",
        name
    );
    expect!(
        findings,
        !holds_ray_query(ty),
        code::RayQueryInFnSig,
        "`{}` cannot take or return a ray query",
        name
    );
    for parameter in parameters.iter().filter(|_| !shader.target.is_library()) {
        let held = parameter.pointee().unwrap_or(parameter).without_arrays();
        expect!(
            findings,
            held.members().is_none(),
            code::FnFlattenParam,
            "outside libraries, `{}` cannot take the struct `{}`",
            name,
            held
        );
    }
}
