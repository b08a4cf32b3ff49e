//! `spv_validator_options`.

use std::ffi::c_int;

use shaderval_options::{DescriptorLayout, SpirvOptions};

unsafe fn change(options: *mut SpirvOptions, apply: impl FnOnce(&mut SpirvOptions)) {
    if !options.is_null() && options.is_aligned() {
        // SAFETY: it came from `spvValidatorOptionsCreate`.
        apply(unsafe { &mut *options });
    }
}

#[unsafe(export_name = "shaderval_spvValidatorOptionsCreate")]
pub extern "C" fn spvValidatorOptionsCreate() -> *mut SpirvOptions {
    Box::into_raw(Box::default())
}

#[unsafe(export_name = "shaderval_spvValidatorOptionsDestroy")]
pub unsafe extern "C" fn spvValidatorOptionsDestroy(options: *mut SpirvOptions) {
    // SAFETY: it came from `spvValidatorOptionsCreate`, and the caller gives it up.
    drop((!options.is_null()).then(|| unsafe { Box::from_raw(options) }));
}

#[unsafe(export_name = "shaderval_spvValidatorOptionsSetUniversalLimit")]
pub unsafe extern "C" fn spvValidatorOptionsSetUniversalLimit(
    options: *mut SpirvOptions,
    kind: c_int,
    limit: u32,
) {
    let set = |SpirvOptions { limits, .. }: &mut SpirvOptions| {
        // In the order of `spv_validator_limit`.
        let fields = [
            &mut limits.struct_members,
            &mut limits.struct_depth,
            &mut limits.local_variables,
            &mut limits.global_variables,
            &mut limits.switch_branches,
            &mut limits.function_args,
            &mut limits.control_flow_nesting_depth,
            &mut limits.access_chain_indexes,
            &mut limits.id_bound,
        ];
        fields.into_iter().zip(0..).filter(|&(_, value)| value == kind).for_each(|(field, _)| *field = limit);
    };
    // SAFETY: the caller passes options, or null.
    unsafe { change(options, set) }
}

macro_rules! switches {
    ($($function:ident: $($field:ident)+,)+) => {$(
        #[unsafe(export_name = concat!("shaderval_", stringify!($function)))]
        pub unsafe extern "C" fn $function(options: *mut SpirvOptions, is_on: bool) {
            // SAFETY: the caller passes options, or null.
            unsafe { change(options, |options| { $(options.$field = is_on;)+ }) }
        }
    )+};
}

switches! {
    spvValidatorOptionsSetRelaxStoreStruct: relax_struct_store,
    spvValidatorOptionsSetRelaxLogicalPointer: relax_logical_pointer,
    spvValidatorOptionsSetBeforeHlslLegalization: before_hlsl_legalization relax_logical_pointer,
    spvValidatorOptionsSetRelaxBlockLayout: relax_block_layout,
    spvValidatorOptionsSetUniformBufferStandardLayout: uniform_buffer_standard_layout,
    spvValidatorOptionsSetScalarBlockLayout: scalar_block_layout,
    spvValidatorOptionsSetWorkgroupScalarBlockLayout: workgroup_scalar_block_layout,
    spvValidatorOptionsSetSkipBlockLayout: skip_block_layout,
    spvValidatorOptionsSetAllowLocalSizeId: allow_localsizeid,
    spvValidatorOptionsSetAllowOffsetTextureOperand: allow_offset_texture_operand,
    spvValidatorOptionsSetAllowVulkan32BitBitwise: allow_vulkan_32_bit_bitwise,
}

/// It changes no verdict, and shaderval's messages always use the module's names.
#[unsafe(export_name = "shaderval_spvValidatorOptionsSetFriendlyNames")]
pub extern "C" fn spvValidatorOptionsSetFriendlyNames(_: *mut SpirvOptions, _: bool) {}

macro_rules! descriptor_layouts {
    ($($function:ident: $field:ident,)+) => {$(
        #[unsafe(export_name = concat!("shaderval_", stringify!($function)))]
        pub unsafe extern "C" fn $function(options: *mut SpirvOptions, size: u32, alignment: u32) {
            let layout = (size > 0 && alignment.is_power_of_two()).then_some(DescriptorLayout { size, alignment });
            // SAFETY: the caller passes options, or null.
            unsafe { change(options, |options| options.$field = layout) }
        }
    )+};
}

descriptor_layouts! {
    spvValidatorOptionsSetBufferDescriptorLayout: buffer_descriptor,
    spvValidatorOptionsSetImageDescriptorLayout: image_descriptor,
    spvValidatorOptionsSetSamplerDescriptorLayout: sampler_descriptor,
    spvValidatorOptionsSetTensorDescriptorLayout: tensor_descriptor,
}
