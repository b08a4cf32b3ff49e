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
    LOGICAL_POINTER = "logical-pointer", codes: {
        /// A pointer that is used as data points into StorageBuffer or Workgroup storage.
        POINTER_DATA_IN_WRONG_STORAGE = "pointer-data-in-wrong-storage";
        /// A pointer that is used as data needs a capability for variable pointers.
        POINTER_DATA_WITHOUT_CAPABILITY = "pointer-data-without-capability";
        /// Only some instructions give a logical pointer.
        LOGICAL_POINTER_RESULT = "logical-pointer-result";
        /// Only some instructions take a logical pointer.
        LOGICAL_POINTER_OPERAND = "logical-pointer-operand";
        /// Only Function and Private storage hold a logical pointer.
        LOGICAL_POINTER_IN_SHARED_STORAGE = "logical-pointer-in-shared-storage";
        /// A pointer that is passed to a function is in storage that allows it.
        ARGUMENT_STORAGE = "argument-storage";
        /// A pointer that is passed to a function is a whole variable or a parameter.
        ARGUMENT_NOT_WHOLE_VARIABLE = "argument-not-whole-variable";
    };

    /// Pointers are compared or subtracted only if they have one type, in storage where that has a meaning.
    POINTER_COMPARISON = "pointer-comparison", codes: {
        /// A comparison gives a Boolean, and a difference an integer.
        POINTER_COMPARISON_RESULT = "pointer-comparison-result";
        /// The operands are pointers of one type.
        POINTER_COMPARISON_OPERAND = "pointer-comparison-operand";
        /// An untyped pointer is compared with one in its own storage class.
        COMPARED_STORAGE_CLASSES = "compared-storage-classes";
        /// PhysicalStorageBuffer pointers are compared as integers.
        COMPARED_ADDRESSES = "compared-addresses";
    };
}

static POINTER_COMPARISON_CODES: ByPlace =
    ByPlace { result: &POINTER_COMPARISON_RESULT, operand: &POINTER_COMPARISON_OPERAND };

fn is_relaxed(inst: Node<'_>) -> bool {
    inst.facts().options.relax_logical_pointer
}

/// Checks that a pointer of type `ty` may be a variable pointer.
fn may_vary(inst: Node<'_>, ty: Node<'_>) -> Checked {
    let capability = match ty.storage_class() {
        StorageClass::StorageBuffer => Capability::VariablePointersStorageBuffer,
        StorageClass::Workgroup => Capability::VariablePointers,
        storage => {
            fail!(POINTER_DATA_IN_WRONG_STORAGE, "a pointer into {} storage cannot be used as data", storage)
        }
    };
    ensure!(
        inst.has(capability),
        POINTER_DATA_WITHOUT_CAPABILITY,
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
        _ => fail!(LOGICAL_POINTER_RESULT, "this instruction cannot give a logical pointer"),
    }
}

pub fn check_argument(inst: Node<'_>, n: usize) -> Checked {
    let ty = inst.arg_ty(n);
    match inst.op() {
        _ if !ty.is_pointer() || inst.class().takes_pointers || is_relaxed(inst) => Ok(()),
        // The result has the same storage class, and answers for it.
        among!(Op: Select | Phi | PtrAccessChain | UntypedPtrAccessChainKHR) => Ok(()),
        Op::ReturnValue => may_vary(inst, ty),
        _ => fail!(
            LOGICAL_POINTER_OPERAND,
            "this instruction cannot take {}, a logical pointer",
            inst.operand(n)
        ),
    }
}

pub fn check_variable(variable: Node<'_>, storage: StorageClass) -> Checked {
    if is_relaxed(variable) {
        return Ok(());
    }
    let mut pending = vec![variable.data_type()];
    let mut seen = FxHashSet::default();
    while let Some(ty) = pending.pop() {
        match ty.op() {
            _ if !ty.holds(Contents::LOGICAL_POINTER) || !seen.insert(ty) => {}
            Op::TypeStruct => pending.extend(ty.args_from(0)),
            _ if ty.is_pointer() => may_vary(variable, ty)?,
            _ => pending.push(ty.element()),
        }
    }
    let is_private = matches!(storage, StorageClass::Function | StorageClass::Private);
    ensure!(
        is_private,
        LOGICAL_POINTER_IN_SHARED_STORAGE,
        "only Function and Private storage can hold a logical pointer"
    );
    Ok(())
}

/// `argument` is the nth of the call.
#[inline]
pub fn check_call_argument(call: Node<'_>, n: usize, argument: Node<'_>) -> Checked {
    let facts = call.facts();
    if is_relaxed(call) || !argument.value_type().holds(Contents::LOGICAL_POINTER) {
        return Ok(());
    }
    let may_be_part = match argument.ty().storage_class() {
        StorageClass::UniformConstant => true,
        StorageClass::Workgroup => facts.has(Capability::VariablePointers),
        StorageClass::StorageBuffer => may_vary(call, argument.ty()).map(|()| true)?,
        among!(StorageClass: Function | Private | AtomicCounter | TileImageEXT | TileAttachmentQCOM) => false,
        storage => fail!(
            ARGUMENT_STORAGE,
            "{} points into {} storage, so it cannot be passed to a function",
            call.operand(n),
            storage
        ),
    };
    ensure!(
        may_be_part || argument.is_variable() || argument.op() == Op::FunctionParameter,
        ARGUMENT_NOT_WHOLE_VARIABLE,
        "{} must be a whole variable or a parameter, not a pointer into one",
        call.operand(n)
    );
    Ok(())
}

pub fn compare(inst: Node<'_>) -> Checked {
    let left = inst.arg_ty(0);
    let right = inst.arg_ty(1);
    let facts = inst.facts();
    let is_difference = inst.op() == Op::PtrDiff;
    inst.signature(&POINTER_COMPARISON_CODES, Is(if is_difference { INT } else { BOOL }), &[Is(POINTER); 2])?;
    let has_untyped = left.op() == Op::TypeUntypedPointerKHR || right.op() == Op::TypeUntypedPointerKHR;
    if has_untyped && !is_difference {
        ensure!(
            left.storage() == right.storage(),
            COMPARED_STORAGE_CLASSES,
            "{} and {} must be in one storage class",
            left,
            right
        );
    } else {
        inst.expect(&POINTER_COMPARISON_CODES, 1, SameAs(0))?;
    }
    if left.holds(Contents::BUFFER_ADDRESS) {
        return Err(fault!(COMPARED_ADDRESSES, "PhysicalStorageBuffer pointers cannot be compared")
            .hint("convert them to integers first"));
    }
    if facts.is_logical() { may_vary(inst, left) } else { Ok(()) }
}
