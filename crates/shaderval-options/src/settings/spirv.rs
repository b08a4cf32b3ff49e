//! The settings for SPIR-V.

use super::setting::{Setting, SettingKind};
use crate::options::Options;

const fn switch(name: &'static str, help: &'static str, field: fn(&mut Options) -> &mut bool) -> Setting {
    Setting { name, help, kind: SettingKind::Switch(field) }
}

const fn limit(name: &'static str, help: &'static str, field: fn(&mut Options) -> &mut u32) -> Setting {
    Setting { name, help, kind: SettingKind::Limit(field) }
}

macro_rules! parsed {
    ($name:literal, $value:literal, $help:literal, $field:ident) => {
        Setting {
            name: $name,
            help: $help,
            kind: SettingKind::Value($value, |options, text| {
                text.parse().map(|value| options.spirv.$field = Some(value))
            }),
        }
    };
}

#[rustfmt::skip]
pub(super) const SETTINGS: &[Setting] = &[
    parsed!("target-env", "ENV", "The environment whose rules apply, such as vulkan1.3 [default: what any Vulkan device allows; as spirv-val, spv1.6]", target_env),
    switch("relax-block-layout", "Allow VK_KHR_relaxed_block_layout; implied from Vulkan 1.1",
        |options| &mut options.spirv.relax_block_layout),
    switch("uniform-buffer-standard-layout", "Lay out uniform buffers as storage buffers are",
        |options| &mut options.spirv.uniform_buffer_standard_layout),
    switch("scalar-block-layout", "Allow VK_EXT_scalar_block_layout",
        |options| &mut options.spirv.scalar_block_layout),
    switch("workgroup-scalar-block-layout", "Allow scalar layout in Workgroup blocks",
        |options| &mut options.spirv.workgroup_scalar_block_layout),
    switch("skip-block-layout", "Do not check offsets and strides",
        |options| &mut options.spirv.skip_block_layout),
    switch("relax-logical-pointer", "Allow variables and results of pointer type under logical addressing",
        |options| &mut options.spirv.relax_logical_pointer),
    switch("relax-struct-store", "Allow storing a struct to another struct type of the same layout",
        |options| &mut options.spirv.relax_struct_store),
    switch("allow-localsizeid", "Allow LocalSizeId before Vulkan 1.3",
        |options| &mut options.spirv.allow_localsizeid),
    switch("allow-offset-texture-operand", "Allow the Offset image operand outside gathers",
        |options| &mut options.spirv.allow_offset_texture_operand),
    switch("allow-vulkan-32-bit-bitwise", "Allow bit-field instructions on other widths than 32 in Vulkan",
        |options| &mut options.spirv.allow_vulkan_32_bit_bitwise),
    switch("before-hlsl-legalization", "Allow what HLSL compilers emit before legalisation; implies --relax-logical-pointer",
        |options| &mut options.spirv.before_hlsl_legalization),
    limit("max-struct-members", "The most members in a struct [default: 16383]",
        |options| &mut options.spirv.limits.struct_members),
    limit("max-struct-depth", "The most levels of nested structs [default: 255]",
        |options| &mut options.spirv.limits.struct_depth),
    limit("max-local-variables", "The most variables in a function [default: 524287]",
        |options| &mut options.spirv.limits.local_variables),
    limit("max-global-variables", "The most variables outside functions [default: 65535]",
        |options| &mut options.spirv.limits.global_variables),
    limit("max-switch-branches", "The most cases in a switch [default: 16383]",
        |options| &mut options.spirv.limits.switch_branches),
    limit("max-function-args", "The most parameters of a function [default: 255]",
        |options| &mut options.spirv.limits.function_args),
    limit("max-control-flow-nesting-depth", "The most levels of nested control flow [default: 1023]",
        |options| &mut options.spirv.limits.control_flow_nesting_depth),
    limit("max-access-chain-indexes", "The most indexes in an access chain [default: 255]",
        |options| &mut options.spirv.limits.access_chain_indexes),
    limit("max-id-bound", "The most ids [default: 4194303]",
        |options| &mut options.spirv.limits.id_bound),
    parsed!("buffer-descriptor-layout", "SIZE:ALIGN", "The layout of buffer descriptors in a heap", buffer_descriptor),
    parsed!("image-descriptor-layout", "SIZE:ALIGN", "The layout of image descriptors in a heap", image_descriptor),
    parsed!("sampler-descriptor-layout", "SIZE:ALIGN", "The layout of sampler descriptors in a heap", sampler_descriptor),
    parsed!("tensor-descriptor-layout", "SIZE:ALIGN", "The layout of tensor descriptors in a heap", tensor_descriptor),
];
