use shaderval_spirv_syntax::{BuiltIn, Dim};

use super::images::Image;
use super::prelude::*;
use super::types::{RUNTIME_ARRAY, type_argument};

rules! {
    language: Spirv, spec: "SPIR-V: Memory Instructions, Storage Class";

    /// A variable is a pointer in its own storage class, which is Function exactly when it is in a function.
    VARIABLE_STORAGE = "variable-storage", aliases: vuids![4677, 11167, 11347];

    /// A variable's initializer is a constant or a global variable of the type that it holds, and its storage
    /// class is one that a shader may initialise.
    VARIABLE_INITIALIZER = "variable-initializer", aliases: vuids![4651, 4734];

    /// A variable holds a type that its storage class can.
    ///
    /// Memory that the host or another stage sees holds no Booleans. In Vulkan, buffers are structs, and
    /// UniformConstant storage is for images, samplers and other handles.
    VARIABLE_TYPE = "variable-type", aliases: vuids![4655, 6807, 6808, 7290, 10370, 10693, 10694, 10695, 10696, 10823, 12294, 12297];
}

rules! {
    language: Spirv, spec: "SPIR-V: Explicit Layout; Vulkan: Offset and Stride Assignment";

    /// In Vulkan, only memory with an explicit layout has types with offsets, strides or Block.
    ///
    /// Before SPIR-V 1.5, Function and Private storage may have them too.
    NEEDLESS_LAYOUT = "needless-layout", aliases: vuids![10684];
}

pub fn check(variable: Node<'_>, is_local: bool) -> Checked {
    let (storage, pointer) = (variable.storage_class(), variable.ty());
    let is_untyped = variable.op() == Op::UntypedVariableKHR;
    variable.expect(
        &VARIABLE_STORAGE,
        RESULT,
        OfType(if is_untyped { Op::TypeUntypedPointerKHR } else { Op::TypePointer }),
    )?;
    match storage {
        StorageClass::Function => {
            ensure!(is_local, VARIABLE_STORAGE, "only a variable in a function has Function storage");
        }
        _ if is_local => {
            fail!(VARIABLE_STORAGE, "a variable in a function must have Function storage, not {}", storage)
        }
        StorageClass::Generic | StorageClass::PhysicalStorageBuffer => {
            fail!(VARIABLE_STORAGE, "no variable has {} storage", storage)
        }
        _ => {}
    }
    ensure!(
        pointer.storage() == Some(storage),
        VARIABLE_STORAGE,
        "the variable is in {} storage, but its type is {}",
        storage,
        pointer
    );
    if is_untyped && variable.arg_count() == 1 {
        return without_data_type(variable, storage);
    }
    let ty = if is_untyped { type_argument(variable, 1)? } else { pointer.pointee() };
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
    }
    Ok(())
}

pub fn is_heap(variable: Node<'_>) -> bool {
    let built_in = variable.decoration(Decoration::BuiltIn).map(|decorated| BuiltIn(decorated.value()));
    matches!(built_in, Some(BuiltIn::SamplerHeapEXT | BuiltIn::ResourceHeapEXT))
}

fn without_data_type(variable: Node<'_>, storage: StorageClass) -> Checked {
    let needs_one = matches!(storage, among!(StorageClass: Function | Private | Workgroup));
    ensure!(!needs_one, VARIABLE_STORAGE, "an untyped variable in {} storage needs a data type", storage);
    let vuid = if storage == StorageClass::UniformConstant { 11347 } else { 11167 };
    let is_allowed = !variable.in_vulkan() || storage == StorageClass::UniformConstant && is_heap(variable);
    ensure!(
        is_allowed,
        VARIABLE_STORAGE[vuid],
        "in Vulkan, an untyped variable needs a data type, unless it is a descriptor heap"
    );
    Ok(())
}

fn initializer(variable: Node<'_>, n: usize, storage: StorageClass) -> Checked {
    let value = variable.arg(n);
    let is_global = value.is_variable() && value.storage_class() != StorageClass::Function;
    ensure!(
        value.is_constant() || is_global,
        VARIABLE_INITIALIZER,
        "{} must be a constant or a global variable",
        variable.operand(n)
    );
    variable.expect_type(
        &VARIABLE_INITIALIZER,
        n,
        variable.data_type(),
        "the type that the variable holds",
    )?;
    let is_allowed = match storage {
        among!(StorageClass: Output | Private | Function) => true,
        StorageClass::Workgroup => {
            let is_allowed = !variable.in_vulkan() || value.op() == Op::ConstantNull;
            ensure!(
                is_allowed,
                VARIABLE_INITIALIZER[4734],
                "in Vulkan, only OpConstantNull initialises Workgroup storage"
            );
            true
        }
        among!(StorageClass: Input | PushConstant | TaskPayloadWorkgroupEXT) => false,
        _ => !variable.in_vulkan(),
    };
    ensure!(
        is_allowed,
        VARIABLE_INITIALIZER[4651],
        "a variable in {} storage cannot have an initializer",
        storage
    );
    Ok(())
}

/// For storage that is not one invocation's own.
fn shared_type(variable: Node<'_>, ty: Node<'_>, storage: StorageClass) -> Checked {
    match storage {
        _ if !ty.holds(Contents::BOOL) => {}
        StorageClass::Input | StorageClass::Output => {
            let is_built_in = variable.is_decorated(Decoration::BuiltIn) || ty.holds(Contents::BUILT_IN);
            ensure!(is_built_in, VARIABLE_TYPE[7290], "only a built-in {} can be or hold a Boolean", storage);
        }
        among!(StorageClass: Workgroup | CrossWorkgroup | UniformConstant | RayPayloadKHR | IncomingRayPayloadKHR | HitAttributeKHR
            | CallableDataKHR | IncomingCallableDataKHR | TaskPayloadWorkgroupEXT | HitObjectAttributeNV | HitObjectAttributeEXT
            | NodePayloadAMDX) => {}
        _ => fail!(VARIABLE_TYPE, "a Boolean has no fixed size, so {} storage cannot hold one", storage),
    }
    let is_cooperative_vector = ty.holds(Contents::VECTOR_ID) && !variable.has(Capability::LongVectorEXT);
    let is_private = is_cooperative_vector || ty.holds(Contents::COOPERATIVE_MATRIX.or(Contents::SUB_BYTE));
    ensure!(!is_private, VARIABLE_TYPE, "only Function and Private storage can hold {}", ty);
    let image = Image::of(ty.without_arrays());
    match storage {
        StorageClass::TileImageEXT => {
            let is_tile = image.is_some_and(|image| image.dim == Dim::TileImageDataEXT);
            ensure!(
                is_tile,
                VARIABLE_TYPE,
                "TileImageEXT storage holds only images of the dimension TileImageDataEXT"
            );
        }
        StorageClass::TileAttachmentQCOM => {
            ensure!(
                image.is_none_or(|image| image.dim == Dim::_2D),
                VARIABLE_TYPE[10693],
                "a tile attachment must be a 2D image"
            );
            ensure!(
                image.is_none_or(|image| image.sampled != 0),
                VARIABLE_TYPE[10694],
                "a tile attachment's Sampled must be 1 or 2"
            );
            let is_bound = variable.is_decorated(Decoration::DescriptorSet)
                && variable.is_decorated(Decoration::Binding);
            ensure!(is_bound, VARIABLE_TYPE[10695], "a tile attachment needs a DescriptorSet and a Binding");
            ensure!(
                !variable.is_decorated(Decoration::Component),
                VARIABLE_TYPE[10696],
                "a tile attachment cannot have a Component"
            );
        }
        _ => {}
    }
    Ok(())
}

fn in_vulkan(variable: Node<'_>, ty: Node<'_>, storage: StorageClass) -> Checked {
    let (element, is_interface) =
        (ty.without_array(), matches!(storage, StorageClass::Input | StorageClass::Output));
    match storage {
        StorageClass::PushConstant => {
            ensure!(
                ty.op() == Op::TypeStruct,
                VARIABLE_TYPE[6808],
                "in Vulkan, push constants must be a struct, not {}",
                ty
            );
        }
        StorageClass::Uniform | StorageClass::StorageBuffer => {
            ensure!(
                element.op() == Op::TypeStruct,
                VARIABLE_TYPE[6807],
                "in Vulkan, a buffer must be a struct or an array of structs, not {}",
                ty
            );
        }
        StorageClass::UniformConstant => {
            let is_handle = matches!(
                element.op(),
                among!(Op: TypeImage | TypeSampler | TypeSampledImage | TypeAccelerationStructureKHR | TypeTensorARM)
            );
            ensure!(
                is_handle || is_heap(variable),
                VARIABLE_TYPE[4655],
                "in Vulkan, UniformConstant storage holds only handles and arrays of them, not {}",
                ty
            );
        }
        _ if is_interface => {
            ensure!(
                !ty.holds(Contents::BFLOAT16),
                VARIABLE_TYPE[10370],
                "in Vulkan, {} storage cannot hold BFloat16",
                storage
            );
            ensure!(
                !ty.holds(Contents::ENCODED_FLOAT),
                VARIABLE_TYPE[10823],
                "in Vulkan, {} storage cannot hold {}",
                storage,
                ty
            );
        }
        _ => {}
    }
    if ty.holds(Contents::EXPLICIT_LAYOUT) {
        needless_layout(variable, storage)?;
    }
    let is_invariant =
        |node: Node<'_>| node.decorations_with_members().any(|own| own.kind() == Decoration::Invariant);
    ensure!(
        is_interface || !is_invariant(variable) && !is_invariant(ty),
        VARIABLE_STORAGE[4677],
        "in Vulkan, only inputs and outputs can be Invariant"
    );
    if ty.holds(Contents::LONG_VECTOR.or(Contents::VECTOR_ID)) {
        long_vectors(ty, storage)?;
    }
    if ty.holds(Contents::RUNTIME_ARRAY) { runtime_array(variable, ty, storage) } else { Ok(()) }
}

fn long_vectors(ty: Node<'_>, storage: StorageClass) -> Checked {
    let is_laid_out = matches!(
        storage,
        among!(StorageClass: Uniform | StorageBuffer | PushConstant | ShaderRecordBufferKHR)
    );
    let takes_long = is_laid_out || matches!(storage, among!(StorageClass: Function | Private | Workgroup));
    ensure!(
        takes_long || !ty.holds(Contents::LONG_VECTOR),
        VARIABLE_TYPE[12297],
        "{} storage cannot hold vectors of more than 4 components",
        storage
    );
    let needs_sizes = is_laid_out || storage == StorageClass::Workgroup && ty.holds(Contents::BLOCK);
    ensure!(
        !needs_sizes || !ty.holds(Contents::SPECIALISED_VECTOR),
        VARIABLE_TYPE[12294],
        "a block cannot hold a vector whose size is a specialisation constant"
    );
    Ok(())
}

fn runtime_array(variable: Node<'_>, ty: Node<'_>, storage: StorageClass) -> Checked {
    if ty.op() == Op::TypeRuntimeArray {
        let has_descriptors =
            matches!(storage, among!(StorageClass: StorageBuffer | Uniform | UniformConstant));
        ensure!(
            has_descriptors,
            RUNTIME_ARRAY[4680],
            "in Vulkan, a variable in {} storage cannot be a runtime array",
            storage
        );
        let is_allowed = variable.has(Capability::RuntimeDescriptorArray);
        ensure!(
            is_allowed,
            RUNTIME_ARRAY[4680],
            "a runtime array of descriptors needs the capability RuntimeDescriptorArray"
        );
    } else if ty.op() == Op::TypeStruct && ty.args_from(0).any(|member| member.op() == Op::TypeRuntimeArray) {
        let is_allowed = match storage {
            StorageClass::StorageBuffer => ty.is_decorated(Decoration::Block),
            _ => storage == StorageClass::Uniform,
        };
        ensure!(
            is_allowed,
            RUNTIME_ARRAY[4680],
            "in Vulkan, only a buffer's block can end with a runtime array"
        );
    }
    Ok(())
}

/// For a variable whose type has layout decorations.
fn needless_layout(variable: Node<'_>, storage: StorageClass) -> Checked {
    let ty = variable.data_type();
    let is_wanted = match storage {
        StorageClass::Function | StorageClass::Private => !variable.facts().since(5),
        StorageClass::Workgroup => {
            ty.without_array().is_block() && variable.has(Capability::WorkgroupMemoryExplicitLayoutKHR)
        }
        StorageClass::UniformConstant => is_heap(variable),
        _ => true,
    };
    ensure!(
        is_wanted,
        NEEDLESS_LAYOUT[10684],
        "{} has offsets, strides or Block, which {} storage does not take",
        ty,
        storage
    );
    Ok(())
}
