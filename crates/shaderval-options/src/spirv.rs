//! spirv-val's options, under its names and with its defaults.

use std::str::FromStr;

use super::{Options, Setting, SettingKind};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct SpirvOptions {
    /// `None` when the user chose none.
    pub target_env: Option<TargetEnv>,
    pub limits: SpirvLimits,
    pub relax_block_layout: bool,
    pub uniform_buffer_standard_layout: bool,
    pub scalar_block_layout: bool,
    pub workgroup_scalar_block_layout: bool,
    pub skip_block_layout: bool,
    pub relax_logical_pointer: bool,
    pub relax_struct_store: bool,
    pub allow_localsizeid: bool,
    pub allow_offset_texture_operand: bool,
    pub allow_vulkan_32_bit_bitwise: bool,
    pub before_hlsl_legalization: bool,
    pub buffer_descriptor: Option<DescriptorLayout>,
    pub image_descriptor: Option<DescriptorLayout>,
    pub sampler_descriptor: Option<DescriptorLayout>,
    pub tensor_descriptor: Option<DescriptorLayout>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SpirvLimits {
    pub struct_members: u32,
    pub struct_depth: u32,
    pub local_variables: u32,
    pub global_variables: u32,
    pub switch_branches: u32,
    pub function_args: u32,
    pub control_flow_nesting_depth: u32,
    pub access_chain_indexes: u32,
    pub id_bound: u32,
}

impl Default for SpirvLimits {
    /// The specification's universal limits.
    fn default() -> Self {
        Self {
            struct_members: 16_383,
            struct_depth: 255,
            local_variables: 524_287,
            global_variables: 65_535,
            switch_branches: 16_383,
            function_args: 255,
            control_flow_nesting_depth: 1_023,
            access_chain_indexes: 255,
            id_bound: 4_194_303,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DescriptorLayout {
    pub size: u32,
    pub alignment: u32,
}

impl FromStr for DescriptorLayout {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split_once(':').and_then(|(a, b)| a.parse().ok().zip(b.parse::<u32>().ok()));
        match numbers {
            Some((size, alignment)) if size > 0 && alignment.is_power_of_two() => {
                Ok(Self { size, alignment })
            }
            _ => {
                Err("expected SIZE:ALIGN, with a size above 0 and an alignment that is a power of two".into())
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Api {
    Universal,
    Vulkan,
    OpenGl,
    OpenCl,
    OpenClEmbedded,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TargetEnv {
    pub name: &'static str,
    pub api: Api,
    /// Major and minor.
    pub api_version: (u8, u8),
    /// The minor number of the newest SPIR-V version that it takes.
    pub spirv_minor: u8,
}

const fn env(name: &'static str, api: Api, api_version: (u8, u8), spirv_minor: u8) -> TargetEnv {
    TargetEnv { name, api, api_version, spirv_minor }
}

impl TargetEnv {
    pub const ALL: &[Self] = &[
        env("spv1.0", Api::Universal, (1, 0), 0),
        env("spv1.1", Api::Universal, (1, 1), 1),
        env("spv1.2", Api::Universal, (1, 2), 2),
        env("spv1.3", Api::Universal, (1, 3), 3),
        env("spv1.4", Api::Universal, (1, 4), 4),
        env("spv1.5", Api::Universal, (1, 5), 5),
        env("spv1.6", Api::Universal, (1, 6), 6),
        env("vulkan1.0", Api::Vulkan, (1, 0), 0),
        env("vulkan1.1", Api::Vulkan, (1, 1), 3),
        env("vulkan1.1spv1.4", Api::Vulkan, (1, 1), 4),
        env("vulkan1.2", Api::Vulkan, (1, 2), 5),
        env("vulkan1.3", Api::Vulkan, (1, 3), 6),
        env("vulkan1.4", Api::Vulkan, (1, 4), 6),
        env("opencl1.2", Api::OpenCl, (1, 2), 0),
        env("opencl1.2embedded", Api::OpenClEmbedded, (1, 2), 0),
        env("opencl2.0", Api::OpenCl, (2, 0), 0),
        env("opencl2.0embedded", Api::OpenClEmbedded, (2, 0), 0),
        env("opencl2.1", Api::OpenCl, (2, 1), 0),
        env("opencl2.1embedded", Api::OpenClEmbedded, (2, 1), 0),
        env("opencl2.2", Api::OpenCl, (2, 2), 2),
        env("opencl2.2embedded", Api::OpenClEmbedded, (2, 2), 2),
        env("opengl4.0", Api::OpenGl, (4, 0), 0),
        env("opengl4.1", Api::OpenGl, (4, 1), 0),
        env("opengl4.2", Api::OpenGl, (4, 2), 0),
        env("opengl4.3", Api::OpenGl, (4, 3), 0),
        env("opengl4.5", Api::OpenGl, (4, 5), 0),
    ];
}

impl Default for TargetEnv {
    fn default() -> Self {
        env("spv1.6", Api::Universal, (1, 6), 6)
    }
}

impl FromStr for TargetEnv {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let names = Self::ALL.iter().map(|env| env.name);
        let found = Self::ALL.iter().find(|env| env.name == name).copied();
        found.ok_or_else(|| format!("expected {}", shaderval_diagnostics::one_of(names)))
    }
}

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
            kind: SettingKind::Value($value, |o, text| {
                text.parse().map(|value| o.spirv.$field = Some(value))
            }),
        }
    };
}

#[rustfmt::skip]
pub(super) const SETTINGS: &[Setting] = &[
    parsed!("target-env", "ENV", "The environment whose rules apply, such as vulkan1.3 [default: spv1.6]", target_env),
    switch("relax-block-layout", "Allow VK_KHR_relaxed_block_layout; implied from Vulkan 1.1",
        |o| &mut o.spirv.relax_block_layout),
    switch("uniform-buffer-standard-layout", "Lay out uniform buffers as storage buffers are",
        |o| &mut o.spirv.uniform_buffer_standard_layout),
    switch("scalar-block-layout", "Allow VK_EXT_scalar_block_layout",
        |o| &mut o.spirv.scalar_block_layout),
    switch("workgroup-scalar-block-layout", "Allow scalar layout in Workgroup blocks",
        |o| &mut o.spirv.workgroup_scalar_block_layout),
    switch("skip-block-layout", "Do not check offsets and strides",
        |o| &mut o.spirv.skip_block_layout),
    switch("relax-logical-pointer", "Allow variables and results of pointer type under logical addressing",
        |o| &mut o.spirv.relax_logical_pointer),
    switch("relax-struct-store", "Allow storing a struct to another struct type of the same layout",
        |o| &mut o.spirv.relax_struct_store),
    switch("allow-localsizeid", "Allow LocalSizeId before Vulkan 1.3",
        |o| &mut o.spirv.allow_localsizeid),
    switch("allow-offset-texture-operand", "Allow the Offset image operand outside gathers",
        |o| &mut o.spirv.allow_offset_texture_operand),
    switch("allow-vulkan-32-bit-bitwise", "Allow bit-field instructions on other widths than 32 in Vulkan",
        |o| &mut o.spirv.allow_vulkan_32_bit_bitwise),
    switch("before-hlsl-legalization", "Allow what HLSL compilers emit before legalisation; implies --relax-logical-pointer",
        |o| &mut o.spirv.before_hlsl_legalization),
    limit("max-struct-members", "The most members in a struct [default: 16383]",
        |o| &mut o.spirv.limits.struct_members),
    limit("max-struct-depth", "The most levels of nested structs [default: 255]",
        |o| &mut o.spirv.limits.struct_depth),
    limit("max-local-variables", "The most variables in a function [default: 524287]",
        |o| &mut o.spirv.limits.local_variables),
    limit("max-global-variables", "The most variables outside functions [default: 65535]",
        |o| &mut o.spirv.limits.global_variables),
    limit("max-switch-branches", "The most cases in a switch [default: 16383]",
        |o| &mut o.spirv.limits.switch_branches),
    limit("max-function-args", "The most parameters of a function [default: 255]",
        |o| &mut o.spirv.limits.function_args),
    limit("max-control-flow-nesting-depth", "The most levels of nested control flow [default: 1023]",
        |o| &mut o.spirv.limits.control_flow_nesting_depth),
    limit("max-access-chain-indexes", "The most indexes in an access chain [default: 255]",
        |o| &mut o.spirv.limits.access_chain_indexes),
    limit("max-id-bound", "The most ids [default: 4194303]",
        |o| &mut o.spirv.limits.id_bound),
    parsed!("buffer-descriptor-layout", "SIZE:ALIGN", "The layout of buffer descriptors in a heap", buffer_descriptor),
    parsed!("image-descriptor-layout", "SIZE:ALIGN", "The layout of image descriptors in a heap", image_descriptor),
    parsed!("sampler-descriptor-layout", "SIZE:ALIGN", "The layout of sampler descriptors in a heap", sampler_descriptor),
    parsed!("tensor-descriptor-layout", "SIZE:ALIGN", "The layout of tensor descriptors in a heap", tensor_descriptor),
];
