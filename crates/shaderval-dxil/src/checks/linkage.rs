//! What the LLVM Language Reference asks of the linkage of globals and functions.

use shaderval_dxil_syntax::{Function, Global, Linkage, Module, Shape, ValueId, ValueKind};

use crate::finding::{At, Findings};
use crate::model::MOST_POINTER_STEPS;
use crate::rules::llvm;

const LISTS_OF_LLVM: [&str; 4] =
    ["llvm.global_ctors", "llvm.global_dtors", "llvm.used", "llvm.compiler.used"];

pub fn check(module: &Module, findings: &mut Findings) {
    for (position, global) in module.globals.iter().enumerate() {
        findings.at = At::Global(position);
        match global.initializer {
            Some(target) if global.is_alias => {
                expect!(
                    findings,
                    is_defined(module, target),
                    llvm::ALIAS,
                    "`{}` must name something that the module defines",
                    global.name
                )
            }
            _ => check_variable(module, global, findings),
        }
    }
    for (position, function) in module.functions.iter().enumerate() {
        findings.at = At::Function(position);
        let is_allowed = match function.linkage {
            Linkage::External => true,
            Linkage::Common | Linkage::Appending => false,
            linkage => function.body.is_empty() == (linkage == Linkage::ExternalWeak),
        };
        expect!(findings, is_allowed, llvm::LINKAGE, "this function cannot be `{}`", function.linkage);
        let is_intrinsic = function.name.starts_with("llvm.");
        expect!(
            findings,
            !is_intrinsic || has_type_of_its_name(module, function),
            llvm::INTRINSIC,
            "`{}` does not have the type that its name gives it",
            function.name
        );
        expect!(
            findings,
            !is_intrinsic || function.body.is_empty(),
            llvm::INTRINSIC,
            "`{}` has a body, but names that begin with `llvm.` are reserved",
            function.name
        );
    }
}

/// LLVM's arithmetic takes and gives one type, which ends its name. DXIL has operations in its place, but a library may
/// declare it. Other intrinsics are not looked at.
fn has_type_of_its_name(module: &Module, function: &Function) -> bool {
    let Some((operation, suffix)) = function.name["llvm.".len()..].split_once('.') else { return true };
    let (letter, count) = match operation {
        "ctpop" | "bswap" => ('i', 1),
        "sqrt" | "fabs" | "sin" | "cos" | "exp" | "exp2" | "log" | "log2" | "log10" | "floor" | "ceil"
        | "trunc" | "rint" | "nearbyint" | "round" => ('f', 1),
        "pow" | "minnum" | "maxnum" | "copysign" => ('f', 2),
        "fma" | "fmuladd" => ('f', 3),
        _ => return true,
    };
    let Shape::Function { result, parameters, .. } = module.shape(function.ty) else { return false };
    let (prefix, scalar) = match *module.shape(*result) {
        Shape::Vector(length, element) => (format!("v{length}"), element),
        _ => (String::new(), *result),
    };
    let is_named = match (letter, module.shape(scalar)) {
        ('i', Shape::Int(bits)) | ('f', Shape::Float(bits)) => suffix == format!("{prefix}{letter}{bits}"),
        _ => false,
    };
    is_named && *parameters == vec![*result; count]
}

fn is_defined(module: &Module, target: ValueId) -> bool {
    let inner = |&value: &ValueId| match module.values[value].kind {
        ValueKind::Global(position) if module.globals[position].is_alias => {
            module.globals[position].initializer
        }
        _ => module.definition(value)?.1.first().copied(),
    };
    let last = std::iter::successors(Some(target), inner).take(MOST_POINTER_STEPS).last().unwrap_or(target);
    match module.values[last].kind {
        ValueKind::Global(position) => {
            !module.globals[position].is_alias && module.globals[position].initializer.is_some()
        }
        ValueKind::Function(position) => !module.functions[position].body.is_empty(),
        _ => false,
    }
}

fn is_zero(kind: &ValueKind) -> bool {
    match kind {
        ValueKind::Float(number) => number.to_bits() == 0,
        ValueKind::Data(elements) => elements.iter().all(|&element| element == 0),
        _ => matches!(kind, ValueKind::Zero | ValueKind::Int(0)),
    }
}

fn check_variable(module: &Module, global: &Global, findings: &mut Findings) {
    let name = &global.name;
    let Some(initializer) = global.initializer else {
        let is_external = matches!(global.linkage, Linkage::External | Linkage::ExternalWeak);
        return expect!(
            findings,
            is_external,
            llvm::LINKAGE,
            "`{}` has no initializer, so it cannot be `{}`",
            name,
            global.linkage
        );
    };
    match global.linkage {
        Linkage::Common => {
            let is_zero = match &module.values[initializer].kind {
                ValueKind::Aggregate(parts) => parts.iter().all(|&part| is_zero(&module.values[part].kind)),
                kind => is_zero(kind),
            };
            expect!(
                findings,
                is_zero && !global.is_constant,
                llvm::LINKAGE,
                "`{}` is `common`, so it begins as zero and is no constant",
                name
            );
        }
        Linkage::Appending => {
            expect!(
                findings,
                matches!(module.shape(global.ty), Shape::Array(..)),
                llvm::LINKAGE,
                "`{}` is `appending`, but no array",
                name
            )
        }
        _ => {}
    }
    let is_list = LISTS_OF_LLVM.contains(&name.as_str());
    expect!(
        findings,
        !is_list || global.linkage == Linkage::Appending,
        llvm::INTRINSIC,
        "`{}` must be `appending`",
        name
    );
}
