//! Makes the plain structs from the library's values.

use std::ffi::c_char;
use std::ptr::null;

use shaderval_core::reflection::{
    Access, Bound, Constant, EntryNeeds, EntryPoint, Member, Required, RequiredKind, ResourceKind, Texture,
    Varying,
};

use super::views::shaderval_need_kind::*;
use super::views::shaderval_resource_kind::*;
use super::views::*;
use crate::views::Storage;

fn member(storage: &mut Storage, own: &Member) -> shaderval_member {
    let strides = own.array_stride.iter().chain(&own.inner_array_strides).copied().collect();
    let (array_strides, array_stride_count) = storage.array(strides);
    let (members, member_count) = storage.list(&own.members, member);
    shaderval_member {
        name: storage.text(&own.name),
        type_name: storage.optional_text(own.ty.as_deref()),
        offset: own.offset.unwrap_or(0),
        size: own.size.unwrap_or(0),
        array_strides,
        array_stride_count,
        matrix_stride: own.matrix_stride.unwrap_or(0),
        is_row_major: own.row_major == Some(true),
        members,
        member_count,
    }
}

fn buffer(
    storage: &mut Storage,
    name: Option<&str>,
    size: u64,
    members: &[Member],
) -> *const shaderval_buffer {
    let (members, member_count) = storage.list(members, member);
    let type_name = storage.optional_text(name);
    storage.one(shaderval_buffer { type_name, size, members, member_count })
}

fn texture(storage: &mut Storage, own: &Texture) -> *const shaderval_texture {
    let view = shaderval_texture {
        dimension: storage.optional_text(own.dimension.as_deref()),
        sample_type: storage.optional_text(own.sample_type.as_deref()),
        format: storage.optional_text(own.format.as_deref()),
        is_multisampled: own.multisampled == Some(true),
    };
    storage.one(view)
}

fn binding(storage: &mut Storage, own: &Bound) -> shaderval_binding {
    shaderval_binding {
        name: storage.optional_text(own.name.as_deref()),
        set: own.set,
        binding: own.binding,
        register_class: own.register.map_or(0, |letter| letter as c_char),
        kind: match own.kind {
            ResourceKind::Sampler => SHADERVAL_RESOURCE_SAMPLER,
            ResourceKind::Texture => SHADERVAL_RESOURCE_TEXTURE,
            ResourceKind::Combined => SHADERVAL_RESOURCE_COMBINED,
            ResourceKind::StorageTexture => SHADERVAL_RESOURCE_STORAGE_TEXTURE,
            ResourceKind::UniformTexels => SHADERVAL_RESOURCE_UNIFORM_TEXELS,
            ResourceKind::StorageTexels => SHADERVAL_RESOURCE_STORAGE_TEXELS,
            ResourceKind::UniformBuffer => SHADERVAL_RESOURCE_UNIFORM_BUFFER,
            ResourceKind::StorageBuffer => SHADERVAL_RESOURCE_STORAGE_BUFFER,
            ResourceKind::InputAttachment => SHADERVAL_RESOURCE_INPUT_ATTACHMENT,
            ResourceKind::AccelerationStructure => SHADERVAL_RESOURCE_ACCELERATION_STRUCTURE,
            ResourceKind::ExternalTexture => SHADERVAL_RESOURCE_EXTERNAL_TEXTURE,
            ResourceKind::Tensor => SHADERVAL_RESOURCE_TENSOR,
        },
        count: own.count.unwrap_or(1),
        may_be_read: own.access != Some(Access::Write),
        may_be_written: own.access != Some(Access::Read),
        is_comparison: own.comparison == Some(true),
        input_attachment_index: own.input_attachment_index.map_or(-1, i64::from),
        texture: own.texture.as_ref().map_or(null(), |own| texture(storage, own)),
        buffer: own.size.map_or(null(), |size| buffer(storage, own.ty.as_deref(), size, &own.members)),
    }
}

fn varying(storage: &mut Storage, own: &Varying) -> shaderval_varying {
    shaderval_varying {
        name: storage.optional_text(own.name.as_deref()),
        type_name: storage.optional_text(own.ty.as_deref()),
        location: own.location,
        component: own.component.unwrap_or(0),
        index: own.index.unwrap_or(0),
        semantic: storage.optional_text(own.semantic.as_deref()),
    }
}

fn constant(storage: &mut Storage, own: &Constant) -> shaderval_constant {
    shaderval_constant {
        name: storage.text(&own.name),
        type_name: storage.text(&own.ty),
        id: own.id.map_or(-1, i64::from),
        default_value: storage.optional_text(own.default.as_deref()),
    }
}

fn need(storage: &mut Storage, own: &Required) -> shaderval_need {
    let names = own.enabled_by.iter().map(|name| storage.text(name)).collect();
    let (enabled_by, enabled_by_count) = storage.array(names);
    shaderval_need {
        kind: match own.kind {
            RequiredKind::Version => SHADERVAL_NEED_VERSION,
            RequiredKind::Capability => SHADERVAL_NEED_CAPABILITY,
            RequiredKind::Extension => SHADERVAL_NEED_EXTENSION,
            RequiredKind::Feature => SHADERVAL_NEED_FEATURE,
            RequiredKind::Limit => SHADERVAL_NEED_LIMIT,
            _ => SHADERVAL_NEED_IMPOSSIBLE,
        },
        name: storage.text(&own.name),
        value: own.value.unwrap_or(0).clamp(i64::MIN.into(), i64::MAX.into()) as i64,
        enabled_by,
        enabled_by_count,
        is_of_module: own.is_of_module,
        function: storage.optional_text(own.function.as_deref()),
    }
}

/// `all_needs` are those of the whole file.
pub fn entry_point(
    storage: &mut Storage,
    own: &EntryPoint,
    all_needs: &[EntryNeeds],
) -> shaderval_entry_point {
    let stage = own.stages.concat();
    let own_needs =
        all_needs.iter().find(|needs| needs.stage == stage && own.name.as_ref() == Some(&needs.name));
    let (needs, need_count) = storage.list(own_needs.map_or(&[][..], |needs| &needs.requires), need);
    let (inputs, input_count) = storage.list(&own.inputs, varying);
    let (outputs, output_count) = storage.list(&own.outputs, varying);
    let (bindings, binding_count) = storage.list(&own.bindings, binding);
    let (constants, constant_count) = storage.list(&own.constants, constant);
    let pushed = own.push_constants.as_ref();
    shaderval_entry_point {
        name: storage.optional_text(own.name.as_deref()),
        stage: storage.text(&stage),
        workgroup_size: own.workgroup_size.unwrap_or_default().map(Option::unwrap_or_default),
        inputs,
        input_count,
        outputs,
        output_count,
        bindings,
        binding_count,
        push_constants: pushed
            .map_or(null(), |block| buffer(storage, block.ty.as_deref(), block.size, &block.members)),
        constants,
        constant_count,
        needs,
        need_count,
    }
}
