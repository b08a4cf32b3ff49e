//! What may be done with a logical pointer, as far as one instruction shows it.

use rustc_hash::FxHashSet;
use shaderval_spirv_syntax::AddressingModel;

use super::prelude::*;

rules! {
    language: Spirv, spec: "SPIR-V: Universal Validation Rules";

    /// Under logical addressing, a pointer is not data: it comes from a variable, a parameter or an access
    /// chain, and goes to a memory instruction or a call.
    ///
    /// VariablePointersStorageBuffer also lets a module select, store and return pointers into StorageBuffer
    /// storage, and VariablePointers those into Workgroup storage. `--relax-logical-pointer` lifts the rule,
    /// for modules that are still to be legalised.
    LOGICAL_POINTER = "logical-pointer";

    /// Pointers are compared or subtracted only if they have one type, in storage where that has a meaning.
    POINTER_COMPARISON = "pointer-comparison";
}

fn is_relaxed(inst: Node<'_>) -> bool {
    inst.facts().options.relax_logical_pointer
}

/// Checks that a pointer of type `ty` may be a variable pointer.
fn may_vary(inst: Node<'_>, ty: Node<'_>) -> Checked {
    let capability = match ty.storage_class() {
        StorageClass::StorageBuffer => Capability::VariablePointersStorageBuffer,
        StorageClass::Workgroup => Capability::VariablePointers,
        storage => fail!(LOGICAL_POINTER, "a pointer into {} storage cannot be used as data", storage),
    };
    ensure!(
        inst.has(capability),
        LOGICAL_POINTER,
        "using {} as data needs the capability {}",
        ty,
        capability
    );
    Ok(())
}

pub fn check_result(inst: Node<'_>) -> Checked {
    let ty = inst.ty();
    let chooses = matches!(inst.op(), Op::Select | Op::Phi);
    // Even relaxed, nothing chooses between pointers without a capability.
    let is_lifted = is_relaxed(inst)
        && (!chooses
            || inst.facts().has_variable_pointers()
            || inst.facts().addressing != AddressingModel::Logical);
    match inst.op() {
        _ if !ty.is_pointer() || is_lifted => Ok(()),
        Op::PtrAccessChain | Op::UntypedPtrAccessChainKHR if inst.in_vulkan() => Ok(()),
        among!(Op: Select | Phi | FunctionCall | PtrAccessChain | UntypedPtrAccessChainKHR | Load | ConstantNull | Function) => {
            may_vary(inst, ty)
        }
        _ => fail!(LOGICAL_POINTER, "this instruction cannot give a logical pointer"),
    }
}

pub fn check_argument(inst: Node<'_>, n: usize) -> Checked {
    let ty = inst.arg_ty(n);
    match inst.op() {
        _ if !ty.is_pointer() || inst.class().takes_pointers || is_relaxed(inst) => Ok(()),
        // The result has the same storage class, and answers for it.
        among!(Op: Select | Phi | PtrAccessChain | UntypedPtrAccessChainKHR) => Ok(()),
        Op::ReturnValue => may_vary(inst, ty),
        _ => fail!(LOGICAL_POINTER, "this instruction cannot take {}, a logical pointer", inst.operand(n)),
    }
}

pub fn check_variable(variable: Node<'_>, storage: StorageClass) -> Checked {
    if is_relaxed(variable) {
        return Ok(());
    }
    let (mut pending, mut seen) = (vec![variable.data_type()], FxHashSet::default());
    while let Some(ty) = pending.pop() {
        match ty.op() {
            _ if !ty.holds(Contents::LOGICAL_POINTER) || !seen.insert(ty) => {}
            Op::TypeStruct => pending.extend(ty.args_from(0)),
            _ if ty.is_pointer() => may_vary(variable, ty)?,
            _ => pending.push(ty.element()),
        }
    }
    let is_private = matches!(storage, StorageClass::Function | StorageClass::Private);
    ensure!(is_private, LOGICAL_POINTER, "only Function and Private storage can hold a logical pointer");
    Ok(())
}

pub fn check_call_argument(call: Node<'_>, n: usize) -> Checked {
    let (argument, facts) = (call.arg(n), call.facts());
    if is_relaxed(call) || !argument.ty().holds(Contents::LOGICAL_POINTER) {
        return Ok(());
    }
    let may_be_part = match argument.ty().storage_class() {
        StorageClass::UniformConstant => true,
        StorageClass::Workgroup => facts.has(Capability::VariablePointers),
        StorageClass::StorageBuffer => may_vary(call, argument.ty()).map(|()| true)?,
        among!(StorageClass: Function | Private | AtomicCounter | TileImageEXT | TileAttachmentQCOM) => false,
        storage => fail!(
            LOGICAL_POINTER,
            "{} points into {} storage, so it cannot be passed to a function",
            call.operand(n),
            storage
        ),
    };
    ensure!(
        may_be_part || argument.is_variable() || argument.op() == Op::FunctionParameter,
        LOGICAL_POINTER,
        "{} must be a whole variable or a parameter, not a pointer into one",
        call.operand(n)
    );
    Ok(())
}

pub fn compare(inst: Node<'_>) -> Checked {
    let (left, right, facts) = (inst.arg_ty(0), inst.arg_ty(1), inst.facts());
    let is_difference = inst.op() == Op::PtrDiff;
    inst.signature(&POINTER_COMPARISON, Is(if is_difference { INT } else { BOOL }), &[Is(POINTER); 2])?;
    let has_untyped = left.op() == Op::TypeUntypedPointerKHR || right.op() == Op::TypeUntypedPointerKHR;
    if has_untyped && !is_difference {
        ensure!(
            left.storage() == right.storage(),
            POINTER_COMPARISON,
            "{} and {} must be in one storage class",
            left,
            right
        );
    } else {
        inst.expect(&POINTER_COMPARISON, 1, SameAs(0))?;
    }
    ensure!(
        !left.holds(Contents::BUFFER_ADDRESS),
        POINTER_COMPARISON,
        "convert PhysicalStorageBuffer pointers to integers to compare them"
    );
    if facts.is_logical() { may_vary(inst, left) } else { Ok(()) }
}
