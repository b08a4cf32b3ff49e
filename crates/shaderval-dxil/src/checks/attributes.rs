//! What the LLVM Language Reference asks of the attributes of functions and calls.

use rustc_hash::FxHashSet;
use shaderval_dxil_syntax::Attribute::{self, *};
use shaderval_dxil_syntax::{AttributeSet, Attributes, Shape, Slot};

use crate::finding::{At, Findings};
use crate::model::Shader;
use crate::rules::llvm;
use crate::types::Ty;

const FOR_INTEGERS: [Attribute; 2] = [SignExtend, ZeroExtend];
const FOR_POINTER_RESULTS: [Attribute; 4] = [NoAlias, NonNull, Dereferenceable, DereferenceableOrNull];
const FOR_POINTER_PARAMETERS: [Attribute; 7] =
    [ByValue, InAlloca, Nest, NoCapture, StructReturn, ReadNone, ReadOnly];
const FOR_ANY_VALUE: [Attribute; 2] = [Align, InRegister];
/// At most one of each group can stand in a set.
const RIVALS: [&[Attribute]; 7] = [
    &[ReadNone, ReadOnly],
    &[SignExtend, ZeroExtend],
    &[NoInline, AlwaysInline],
    &[OptimizeNone, OptimizeSize],
    &[OptimizeNone, MinSize],
    &[ByValue, InAlloca, Nest, InRegister],
    &[ByValue, InAlloca, Nest, StructReturn, Returned],
];

pub fn check(shader: &Shader, findings: &mut Findings) {
    let module = &shader.module;
    for (position, function) in module.functions.iter().enumerate() {
        findings.at = At::Function(position);
        check_list(shader, &function.attributes, &shader.types[function.ty], findings);
        let has =
            |attribute| function.attributes.iter().any(|&set| module.attribute_sets[set].has(attribute));
        expect!(
            findings,
            !has(JumpTable) || function.is_unnamed,
            llvm::ATTRIBUTE_PLACE,
            "`jumptable` needs `unnamed_addr`"
        );
        expect!(findings, !has(Builtin), llvm::ATTRIBUTE_PLACE, "`builtin` is only for calls");
    }
    let mut seen = FxHashSet::default();
    for (position, attributes) in &module.call_attributes {
        findings.at = At::Instruction(*position);
        let callee = module.operands(&module.instructions[*position]).first();
        if let Some(ty) = callee.and_then(|&callee| shader.type_of(callee).pointee())
            && seen.insert((attributes, ty))
        {
            check_list(shader, attributes, ty, findings);
        }
    }
}

fn check_list(shader: &Shader, attributes: &Attributes, function: &Ty, findings: &mut Findings) {
    let Shape::Function { result, parameters, is_variadic } = &function.shape else { return };
    let sets = || attributes.iter().map(|&id| &shader.module.attribute_sets[id]);
    for set in sets() {
        match set.slot {
            Slot::Function => check_function_set(set, findings),
            Slot::Result => check_value_set(set, result, findings),
            Slot::Parameter(position) if let Some(ty) = parameters.get(position) => {
                check_value_set(set, ty, findings);
                expect!(
                    findings,
                    !set.has(Returned) || ty.fits(result),
                    llvm::ATTRIBUTE_PLACE,
                    "a `returned` parameter must have the result's type"
                );
            }
            Slot::Parameter(position) => {
                expect!(
                    findings,
                    *is_variadic,
                    llvm::ATTRIBUTE_PLACE,
                    "there are attributes for parameter {}, which does not exist",
                    position + 1
                )
            }
        }
        for group in RIVALS {
            let mut present = group.iter().filter(|&&attribute| set.has(attribute));
            if let (Some(first), Some(second)) = (present.next(), present.next()) {
                report!(
                    findings,
                    llvm::ATTRIBUTE_CONFLICT,
                    "`{}` and `{}` exclude each other",
                    first,
                    second
                );
            }
        }
    }
    // The text form can spread a function's attributes over several sets.
    let has = |attribute| sets().any(|set| set.slot == Slot::Function && set.has(attribute));
    expect!(
        findings,
        !has(OptimizeNone) || has(NoInline),
        llvm::ATTRIBUTE_CONFLICT,
        "`optnone` needs `noinline`"
    );
}

fn is_for_values(attribute: Attribute) -> bool {
    [&FOR_INTEGERS[..], &FOR_POINTER_RESULTS, &FOR_POINTER_PARAMETERS, &FOR_ANY_VALUE, &[Returned]]
        .iter()
        .any(|group| group.contains(&attribute))
}

fn check_function_set(set: &AttributeSet, findings: &mut Findings) {
    for attribute in
        set.kinds().filter(|&attribute| !matches!(attribute, ReadNone | ReadOnly) && is_for_values(attribute))
    {
        report!(
            findings,
            llvm::ATTRIBUTE_PLACE,
            "`{}` is for a parameter or a result, not for a function",
            attribute
        );
    }
}

fn check_value_set(set: &AttributeSet, ty: &Ty, findings: &mut Findings) {
    let is_parameter = set.slot != Slot::Result;
    for attribute in set.kinds() {
        let fits = match attribute {
            Returned => is_parameter,
            _ if FOR_INTEGERS.contains(&attribute) => matches!(ty.shape, Shape::Int(_)),
            _ if FOR_POINTER_RESULTS.contains(&attribute) => ty.space().is_some(),
            _ if FOR_POINTER_PARAMETERS.contains(&attribute) => is_parameter && ty.space().is_some(),
            _ => FOR_ANY_VALUE.contains(&attribute),
        };
        expect!(
            findings,
            fits,
            llvm::ATTRIBUTE_PLACE,
            "a {} of type `{}` cannot be `{}`",
            if is_parameter { "parameter" } else { "result" },
            ty,
            attribute
        );
    }
}
