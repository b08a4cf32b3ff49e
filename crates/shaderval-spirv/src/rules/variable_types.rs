//! The types that a variable may hold in each storage class.

use shaderval_spirv_syntax::{BuiltIn, Dim};

use super::images::Image;
use super::prelude::*;
use super::types::{RUNTIME_ARRAY_OUTSIDE_BLOCK, RUNTIME_ARRAY_VARIABLE, RUNTIME_ARRAY_WITHOUT_CAPABILITY};

rules! {
    language: Spirv, spec: "SPIR-V: Memory Instructions, Storage Class";

    /// A variable holds a type that its storage class can.
    ///
    /// Memory that the host or another stage sees holds no Booleans. In Vulkan, buffers are structs, and
    /// UniformConstant storage is for images, samplers and other handles.
    VARIABLE_TYPE = "variable-type", aliases: vuids![4655, 6807, 6808, 7290, 10370, 10693, 10694, 10695, 10696, 10823, 12294, 12297], codes: {
        /// Only a built-in input or output holds a Boolean.
        BOOLEAN_IN_INTERFACE = "boolean-in-interface";
        /// Memory that the host sees holds no Boolean.
        BOOLEAN_IN_SHARED_MEMORY = "boolean-in-shared-memory";
        /// Only Function and Private storage hold cooperative types and floats of under 8 bits.
        PRIVATE_TYPE_IN_SHARED_STORAGE = "private-type-in-shared-storage";
        /// TileImageEXT storage holds images of the dimension TileImageDataEXT.
        TILE_IMAGE_TYPE = "tile-image-type";
        /// A tile attachment is a 2D image.
        TILE_ATTACHMENT_DIMENSION = "tile-attachment-dimension";
        /// A tile attachment's Sampled is 1 or 2.
        TILE_ATTACHMENT_SAMPLED = "tile-attachment-sampled";
        /// A tile attachment has a DescriptorSet and a Binding.
        TILE_ATTACHMENT_UNBOUND = "tile-attachment-unbound";
        /// A tile attachment has no Component.
        TILE_ATTACHMENT_COMPONENT = "tile-attachment-component";
        /// In Vulkan, push constants are a struct.
        PUSH_CONSTANTS_NOT_STRUCT = "push-constants-not-struct";
        /// In Vulkan, a buffer is a struct or an array of structs.
        BUFFER_NOT_STRUCT = "buffer-not-struct";
        /// In Vulkan, UniformConstant storage holds handles and arrays of them.
        UNIFORM_CONSTANT_NOT_HANDLE = "uniform-constant-not-handle";
        /// In Vulkan, an input or an output holds no float with an explicit encoding.
        ENCODED_FLOAT_IN_INTERFACE = "encoded-float-in-interface";
        /// A vector of more than 4 components is in a buffer, or in Function, Private or Workgroup storage.
        LONG_VECTOR_STORAGE = "long-vector-storage";
        /// A block holds no vector whose size is a specialisation constant.
        SPECIALISED_VECTOR_IN_BLOCK = "specialised-vector-in-block";
    };
}

rules! {
    language: Spirv, spec: "SPIR-V: Explicit Layout; Vulkan: Offset and Stride Assignment";

    /// In Vulkan, only memory with an explicit layout has types with offsets, strides or Block.
    ///
    /// Before SPIR-V 1.5, Function and Private storage may have them too.
    NEEDLESS_LAYOUT = "needless-layout", aliases: vuids![10684];
}

pub fn is_heap(variable: Node<'_>) -> bool {
    let built_in = variable.decoration(Decoration::BuiltIn).map(|decorated| BuiltIn(decorated.value()));
    matches!(built_in, Some(BuiltIn::SamplerHeapEXT | BuiltIn::ResourceHeapEXT))
}

/// For storage that is not one invocation's own.
pub fn shared_type(variable: Node<'_>, ty: Node<'_>, storage: StorageClass) -> Checked {
    match storage {
        _ if !ty.holds(Contents::BOOL) => {}
        StorageClass::Input | StorageClass::Output => {
            let is_built_in = variable.is_decorated(Decoration::BuiltIn) || ty.holds(Contents::BUILT_IN);
            ensure!(
                is_built_in,
                BOOLEAN_IN_INTERFACE[7290],
                "only a built-in {} can be or hold a Boolean",
                storage
            );
        }
        among!(StorageClass: Workgroup | CrossWorkgroup | UniformConstant | RayPayloadKHR | IncomingRayPayloadKHR | HitAttributeKHR
            | CallableDataKHR | IncomingCallableDataKHR | TaskPayloadWorkgroupEXT | HitObjectAttributeNV | HitObjectAttributeEXT
            | NodePayloadAMDX) => {}
        _ => fail!(
            BOOLEAN_IN_SHARED_MEMORY,
            "a Boolean has no fixed size, so {} storage cannot hold one",
            storage
        ),
    }
    let is_cooperative_vector = ty.holds(Contents::VECTOR_ID) && !variable.has(Capability::LongVectorEXT);
    let is_private =
        is_cooperative_vector || ty.holds(Contents::COOPERATIVE_MATRIX_CODES.or(Contents::SUB_BYTE));
    ensure!(!is_private, PRIVATE_TYPE_IN_SHARED_STORAGE, "only Function and Private storage can hold {}", ty);
    let image = Image::of(ty.without_arrays());
    match storage {
        StorageClass::TileImageEXT => {
            let is_tile = image.is_some_and(|image| image.dim == Dim::TileImageDataEXT);
            ensure!(
                is_tile,
                TILE_IMAGE_TYPE,
                "TileImageEXT storage holds only images of the dimension TileImageDataEXT"
            );
        }
        StorageClass::TileAttachmentQCOM => {
            tile_attachment(variable, image)?;
        }
        _ => {}
    }
    Ok(())
}

fn tile_attachment(variable: Node<'_>, image: Option<Image<'_>>) -> Checked {
    ensure!(
        image.is_none_or(|image| image.dim == Dim::_2D),
        TILE_ATTACHMENT_DIMENSION[10693],
        "a tile attachment must be a 2D image"
    );
    ensure!(
        image.is_none_or(|image| image.sampled != Image::USE_UNKNOWN),
        TILE_ATTACHMENT_SAMPLED[10694],
        "a tile attachment's Sampled must be 1 or 2"
    );
    let is_bound =
        variable.is_decorated(Decoration::DescriptorSet) && variable.is_decorated(Decoration::Binding);
    ensure!(
        is_bound,
        TILE_ATTACHMENT_UNBOUND[10695],
        "a tile attachment needs a DescriptorSet and a Binding"
    );
    ensure!(
        !variable.is_decorated(Decoration::Component),
        TILE_ATTACHMENT_COMPONENT[10696],
        "a tile attachment cannot have a Component"
    );
    Ok(())
}

#[inline(always)]
pub fn in_vulkan(variable: Node<'_>, ty: Node<'_>, storage: StorageClass) -> Checked {
    if storage != StorageClass::Function {
        type_for_storage(variable, ty, storage)?;
    }
    if ty.holds(Contents::EXPLICIT_LAYOUT) {
        needless_layout(variable, storage)?;
    }

    if ty.holds(Contents::LONG_VECTOR.or(Contents::VECTOR_ID)) {
        long_vectors(ty, storage)?;
    }
    if ty.holds(Contents::RUNTIME_ARRAY) { runtime_array(variable, ty, storage) } else { Ok(()) }
}

/// What each storage class holds in Vulkan.
fn type_for_storage(variable: Node<'_>, ty: Node<'_>, storage: StorageClass) -> Checked {
    let element = ty.without_array();
    match storage {
        StorageClass::PushConstant => {
            ensure!(
                ty.op() == Op::TypeStruct,
                PUSH_CONSTANTS_NOT_STRUCT[6808],
                "in Vulkan, push constants must be a struct, not {}",
                ty
            );
        }
        StorageClass::Uniform | StorageClass::StorageBuffer => {
            ensure!(
                element.op() == Op::TypeStruct,
                BUFFER_NOT_STRUCT[6807],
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
                UNIFORM_CONSTANT_NOT_HANDLE[4655],
                "in Vulkan, UniformConstant storage holds only handles and arrays of them, not {}",
                ty
            );
        }
        StorageClass::Input | StorageClass::Output => {
            ensure!(
                !ty.holds(Contents::BFLOAT16),
                ENCODED_FLOAT_IN_INTERFACE[10370],
                "in Vulkan, {} storage cannot hold BFloat16",
                storage
            );
            ensure!(
                !ty.holds(Contents::ENCODED_FLOAT),
                ENCODED_FLOAT_IN_INTERFACE[10823],
                "in Vulkan, {} storage cannot hold {}",
                storage,
                ty
            );
        }
        _ => {}
    }
    Ok(())
}

fn long_vectors(ty: Node<'_>, storage: StorageClass) -> Checked {
    let is_laid_out = matches!(
        storage,
        among!(StorageClass: Uniform | StorageBuffer | PushConstant | ShaderRecordBufferKHR)
    );
    let takes_long = is_laid_out || matches!(storage, among!(StorageClass: Function | Private | Workgroup));
    ensure!(
        takes_long || !ty.holds(Contents::LONG_VECTOR),
        LONG_VECTOR_STORAGE[12297],
        "{} storage cannot hold vectors of more than 4 components",
        storage
    );
    let needs_sizes = is_laid_out || storage == StorageClass::Workgroup && ty.holds(Contents::BLOCK);
    ensure!(
        !needs_sizes || !ty.holds(Contents::SPECIALISED_VECTOR),
        SPECIALISED_VECTOR_IN_BLOCK[12294],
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
            RUNTIME_ARRAY_VARIABLE[4680],
            "in Vulkan, a variable in {} storage cannot be a runtime array",
            storage
        );
        let is_allowed = variable.has(Capability::RuntimeDescriptorArray);
        ensure!(
            is_allowed,
            RUNTIME_ARRAY_WITHOUT_CAPABILITY[4680],
            "a runtime array of descriptors needs the capability RuntimeDescriptorArray"
        );
    } else if ty.op() == Op::TypeStruct && ty.args_from(0).any(|member| member.op() == Op::TypeRuntimeArray) {
        let is_allowed = match storage {
            StorageClass::StorageBuffer => ty.is_decorated(Decoration::Block),
            _ => storage == StorageClass::Uniform,
        };
        ensure!(
            is_allowed,
            RUNTIME_ARRAY_OUTSIDE_BLOCK[4680],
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
