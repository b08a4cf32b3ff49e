//! spirv-val's options, under its names.

use std::str::FromStr;

/// The options for SPIR-V, most of which spirv-val has too.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct SpirvOptions {
    /// `None` when the user chose none. Each module then decides, by what it declares.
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

impl SpirvOptions {
    /// These options, with the newest Vulkan and with all that any device may allow.
    pub fn for_any_vulkan_device(&self) -> Self {
        Self {
            target_env: Some(TargetEnv::NEWEST_VULKAN),
            relax_block_layout: true,
            uniform_buffer_standard_layout: true,
            scalar_block_layout: true,
            workgroup_scalar_block_layout: true,
            allow_localsizeid: true,
            allow_offset_texture_operand: true,
            allow_vulkan_32_bit_bitwise: true,
            ..self.clone()
        }
    }
}

/// SPIR-V's universal limits, which a user may change.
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

/// The size and the alignment of a descriptor in a heap.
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

/// The API whose rules apply to a module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Api {
    Universal,
    Vulkan,
    OpenGl,
    OpenCl,
    OpenClEmbedded,
}

/// A target environment, such as `vulkan1.3`.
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
    const NEWEST_VULKAN: Self = env("vulkan1.4", Api::Vulkan, (1, 4), 6);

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
        Self::NEWEST_VULKAN,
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

    /// As spirv-val lists it.
    pub fn description(self) -> String {
        let (major, minor) = self.api_version;
        let semantics = match self.api {
            Api::Universal => return format!("SPIR-V 1.{}", self.spirv_minor),
            Api::Vulkan => format!("Vulkan {major}.{minor}"),
            Api::OpenGl => format!("OpenGL {major}.{minor}"),
            Api::OpenCl => format!("OpenCL {major}.{minor} Full Profile"),
            Api::OpenClEmbedded => format!("OpenCL {major}.{minor} Embedded Profile"),
        };
        format!("SPIR-V 1.{} (under {semantics} semantics)", self.spirv_minor)
    }

    /// As spirv-val reads a name: `vulkan1.2spv1.5` is `vulkan1.2`.
    pub fn at_start_of(text: &str) -> Option<Self> {
        Self::ALL.iter().filter(|env| text.starts_with(env.name)).max_by_key(|env| env.name.len()).copied()
    }
}

impl Default for TargetEnv {
    /// This is spirv-val's default, and ours for a module that is not for Vulkan.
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
