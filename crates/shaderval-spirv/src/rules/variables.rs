//! The declaration of a variable, in a function or outside.

use super::prelude::*;
use super::types::type_argument;
use super::variable_types::{in_vulkan, is_heap, shared_type};

rules! {
    language: Spirv, spec: "SPIR-V: Memory Instructions, Storage Class";

    /// A variable is a pointer in its own storage class, which is Function exactly when it is in a function.
    VARIABLE_STORAGE = "variable-storage", aliases: vuids![4677, 11167, 11347], codes: {
        /// A variable's type is a pointer, untyped exactly if the variable is.
        VARIABLE_NOT_POINTER = "variable-not-pointer";
        /// Only a variable in a function has Function storage.
        GLOBAL_IN_FUNCTION_STORAGE = "global-in-function-storage";
        /// A variable in a function has Function storage.
        LOCAL_IN_GLOBAL_STORAGE = "local-in-global-storage";
        /// No variable has Generic or PhysicalStorageBuffer storage.
        STORAGE_WITHOUT_VARIABLES = "storage-without-variables";
        /// A variable is in the storage class of its type.
        VARIABLE_STORAGE_DIFFERS = "variable-storage-differs";
        /// An untyped variable has a data type where its storage or Vulkan needs one.
        UNTYPED_WITHOUT_DATA_TYPE = "untyped-without-data-type";
        /// In Vulkan, only inputs and outputs are Invariant.
        INVARIANT_OUTSIDE_INTERFACE = "invariant-outside-interface";
    };

    /// A variable's initializer is a constant or a global variable of the type that it holds, and its storage
    /// class is one that a shader may initialise.
    VARIABLE_INITIALIZER = "variable-initializer", aliases: vuids![4651, 4734], codes: {
        /// An initializer is a constant or a global variable.
        INITIALIZER_NOT_CONSTANT = "initializer-not-constant";
        /// An initializer has the type that the variable holds.
        INITIALIZER_TYPE = "initializer-type";
        /// In Vulkan, only OpConstantNull initialises Workgroup storage.
        WORKGROUP_INITIALIZER = "workgroup-initializer";
        /// A variable with an initializer is in storage that a shader may initialise.
        INITIALIZER_IN_WRONG_STORAGE = "initializer-in-wrong-storage";
    };
}

#[inline(always)]
pub fn check(variable: Node<'_>, is_local: bool) -> Checked {
    let storage = variable.storage_class();
    let pointer = variable.value_type();
    let is_untyped = variable.op() == Op::UntypedVariableKHR;
    variable.expect(
        &VARIABLE_NOT_POINTER,
        RESULT,
        OfType(if is_untyped { Op::TypeUntypedPointerKHR } else { Op::TypePointer }),
    )?;
    match storage {
        StorageClass::Function => {
            ensure!(
                is_local,
                GLOBAL_IN_FUNCTION_STORAGE,
                "only a variable in a function has Function storage"
            );
        }
        _ if is_local => {
            fail!(
                LOCAL_IN_GLOBAL_STORAGE,
                "a variable in a function must have Function storage, not {}",
                storage
            )
        }
        StorageClass::Generic | StorageClass::PhysicalStorageBuffer => {
            fail!(STORAGE_WITHOUT_VARIABLES, "no variable has {} storage", storage)
        }
        _ => {}
    }
    ensure!(
        pointer.storage() == Some(storage),
        VARIABLE_STORAGE_DIFFERS,
        "the variable is in {} storage, but its type is {}",
        storage,
        pointer
    );
    if is_untyped && variable.arg_count() == 1 {
        return without_data_type(variable, storage);
    }
    let ty = if is_untyped { type_argument(variable, 1)? } else { pointer.pointee().node() };
    if variable.arg_count() > 1 + usize::from(is_untyped) {
        initializer(variable, 1 + usize::from(is_untyped), storage)?;
    }
    if ty.holds(Contents::LOGICAL_POINTER) {
        super::pointers::check_variable(variable, storage)?;
    }
    if ty.holds(Contents::STORAGE_ONLY) {
        super::small_types::check_variable(variable, storage)?;
    }
    if !matches!(storage, StorageClass::Function | StorageClass::Private) {
        shared_type(variable, ty, storage)?;
    }
    if variable.in_vulkan() {
        in_vulkan(variable, ty, storage)?;
        invariance(variable, ty, storage)?;
    }
    Ok(())
}

fn without_data_type(variable: Node<'_>, storage: StorageClass) -> Checked {
    let needs_one = matches!(storage, among!(StorageClass: Function | Private | Workgroup));
    ensure!(
        !needs_one,
        UNTYPED_WITHOUT_DATA_TYPE,
        "an untyped variable in {} storage needs a data type",
        storage
    );
    let vuid = if storage == StorageClass::UniformConstant { 11347 } else { 11167 };
    let is_allowed = !variable.in_vulkan() || storage == StorageClass::UniformConstant && is_heap(variable);
    ensure!(
        is_allowed,
        UNTYPED_WITHOUT_DATA_TYPE[vuid],
        "in Vulkan, an untyped variable needs a data type, unless it is a descriptor heap"
    );
    Ok(())
}

fn initializer(variable: Node<'_>, n: usize, storage: StorageClass) -> Checked {
    let value = variable.arg(n);
    let is_global = value.is_variable() && value.storage_class() != StorageClass::Function;
    ensure!(
        value.is_constant() || is_global,
        INITIALIZER_NOT_CONSTANT,
        "{} must be a constant or a global variable",
        variable.operand(n)
    );
    variable.expect_type(&INITIALIZER_TYPE, n, variable.data_type(), "the type that the variable holds")?;
    let is_allowed = match storage {
        among!(StorageClass: Output | Private | Function) => true,
        StorageClass::Workgroup => {
            let is_allowed = !variable.in_vulkan() || value.op() == Op::ConstantNull;
            ensure!(
                is_allowed,
                WORKGROUP_INITIALIZER[4734],
                "in Vulkan, only OpConstantNull initialises Workgroup storage"
            );
            true
        }
        among!(StorageClass: Input | PushConstant | TaskPayloadWorkgroupEXT) => false,
        _ => !variable.in_vulkan(),
    };
    ensure!(
        is_allowed,
        INITIALIZER_IN_WRONG_STORAGE[4651],
        "a variable in {} storage cannot have an initializer",
        storage
    );
    Ok(())
}

#[inline(always)]
fn invariance(variable: Node<'_>, ty: Node<'_>, storage: StorageClass) -> Checked {
    let is_interface = matches!(storage, StorageClass::Input | StorageClass::Output);
    let is_invariant = || variable.is_decorated(Decoration::Invariant) || ty.as_type().is_invariant();
    ensure!(
        is_interface || !is_invariant(),
        INVARIANT_OUTSIDE_INTERFACE[4677],
        "in Vulkan, only inputs and outputs can be Invariant"
    );
    Ok(())
}
