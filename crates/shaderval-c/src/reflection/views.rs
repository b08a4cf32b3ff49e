//! The plain structs of reflection.

use std::ffi::c_char;

#[repr(C)]
pub enum shaderval_resource_kind {
    SHADERVAL_RESOURCE_SAMPLER,
    SHADERVAL_RESOURCE_TEXTURE,
    SHADERVAL_RESOURCE_COMBINED,
    SHADERVAL_RESOURCE_STORAGE_TEXTURE,
    SHADERVAL_RESOURCE_UNIFORM_TEXELS,
    SHADERVAL_RESOURCE_STORAGE_TEXELS,
    SHADERVAL_RESOURCE_UNIFORM_BUFFER,
    SHADERVAL_RESOURCE_STORAGE_BUFFER,
    SHADERVAL_RESOURCE_INPUT_ATTACHMENT,
    SHADERVAL_RESOURCE_ACCELERATION_STRUCTURE,
    SHADERVAL_RESOURCE_EXTERNAL_TEXTURE,
    SHADERVAL_RESOURCE_TENSOR,
}

#[repr(C)]
pub enum shaderval_need_kind {
    SHADERVAL_NEED_VERSION,
    SHADERVAL_NEED_CAPABILITY,
    SHADERVAL_NEED_EXTENSION,
    SHADERVAL_NEED_FEATURE,
    SHADERVAL_NEED_LIMIT,
    /// No device allows what the shader does.
    SHADERVAL_NEED_IMPOSSIBLE,
}

/// A member of a buffer's struct. Its numbers are in bytes, and are 0 where it has none.
#[repr(C)]
pub struct shaderval_member {
    pub name: *const c_char,
    /// Such as `vec3<f32>` or `array<Light, 4>`.
    pub type_name: *const c_char,
    /// It counts from the start of the struct that holds the member.
    pub offset: u64,
    /// 0 for an array with no fixed length.
    pub size: u64,
    /// One for each dimension of an array, outermost first.
    pub array_strides: *const u64,
    pub array_stride_count: usize,
    pub matrix_stride: u64,
    pub is_row_major: bool,
    /// The members of a struct, or of the struct in an array or behind a pointer.
    pub members: *const *const shaderval_member,
    pub member_count: usize,
}

#[repr(C)]
pub struct shaderval_buffer {
    /// The name of its struct, or null.
    pub type_name: *const c_char,
    /// An array with no fixed length counts as one element.
    pub size: u64,
    pub members: *const *const shaderval_member,
    pub member_count: usize,
}

#[repr(C)]
pub struct shaderval_texture {
    /// Such as `2d`, `cube` or `2d-array`.
    pub dimension: *const c_char,
    /// A scalar type, or `depth` in WGSL.
    pub sample_type: *const c_char,
    /// The format that a storage texture declares, or null.
    pub format: *const c_char,
    pub is_multisampled: bool,
}

#[repr(C)]
pub struct shaderval_binding {
    pub name: *const c_char,
    /// Vulkan's set, WebGPU's group, or Direct3D's register space.
    pub set: u32,
    pub binding: u32,
    /// `b`, `t`, `u` or `s` in DXIL, and 0 elsewhere.
    pub register_class: c_char,
    pub kind: shaderval_resource_kind,
    /// 0 for an array with no fixed length.
    pub count: u64,
    pub may_be_read: bool,
    pub may_be_written: bool,
    /// It is, or needs, a sampler that compares.
    pub is_comparison: bool,
    /// Or -1.
    pub input_attachment_index: i64,
    /// Or null.
    pub texture: *const shaderval_texture,
    /// Or null.
    pub buffer: *const shaderval_buffer,
}

/// An input or an output.
#[repr(C)]
pub struct shaderval_varying {
    pub name: *const c_char,
    pub type_name: *const c_char,
    pub location: u32,
    pub component: u32,
    /// Which of the two sources of blending a fragment shader's output is.
    pub index: u32,
    /// Null outside DXIL.
    pub semantic: *const c_char,
}

/// A specialisation constant, or an override.
#[repr(C)]
pub struct shaderval_constant {
    pub name: *const c_char,
    pub type_name: *const c_char,
    /// Or -1.
    pub id: i64,
    /// Such as `true`, `-3` or `0.5`. Null if there is none, or if it depends on another constant.
    pub default_value: *const c_char,
}

/// One thing that a device must have.
#[repr(C)]
pub struct shaderval_need {
    pub kind: shaderval_need_kind,
    pub name: *const c_char,
    /// What a limit must reach. It is 0 for another kind, and if it depends on a value that was not given.
    pub value: i64,
    /// Each of Vulkan's versions, extensions and features that provides it.
    pub enabled_by: *const *const c_char,
    pub enabled_by_count: usize,
    /// The API counts it even if no entry point reaches it.
    pub is_of_module: bool,
    /// The first function that needs it, or null.
    pub function: *const c_char,
}

/// It, and all that it points to, belongs to its reflection. Later releases may add fields at the end of each struct.
#[repr(C)]
pub struct shaderval_entry_point {
    pub name: *const c_char,
    /// Such as `vertex` or `closest-hit`.
    pub stage: *const c_char,
    /// A size is 0 if there are no workgroups, or if it depends on a value that was not given.
    pub workgroup_size: [u64; 3],
    pub inputs: *const *const shaderval_varying,
    pub input_count: usize,
    pub outputs: *const *const shaderval_varying,
    pub output_count: usize,
    pub bindings: *const *const shaderval_binding,
    pub binding_count: usize,
    /// Or null.
    pub push_constants: *const shaderval_buffer,
    pub constants: *const *const shaderval_constant,
    pub constant_count: usize,
    pub needs: *const *const shaderval_need,
    pub need_count: usize,
}
