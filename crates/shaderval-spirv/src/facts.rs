//! What any rule may know of the module as a whole. Every function's view holds all of it.

use shaderval_options::{Api, SpirvOptions, TargetEnv};
use shaderval_spirv_syntax::{
    AddressingModel, Binary, Capability, Extension, Index, MemoryModel, Op, Version, literal_string,
};

/// What holds of a whole module: its version, capabilities and options.
#[derive(Clone, Debug, Hash)]
pub struct Facts {
    pub version: Version,
    pub env: TargetEnv,
    pub is_vulkan: bool,
    pub addressing: AddressingModel,
    pub memory_model: MemoryModel,
    /// The options, without those on the layout of blocks, which the module has.
    pub options: SpirvOptions,
    /// One bit for each value, declared or implied.
    capabilities: [u64; 128],
    extensions: [u64; Extension::ALL.len().div_ceil(64)],
}

/// Leaves out what only declarations depend on, so that a device with other layouts checks no function again.
fn for_functions(options: &SpirvOptions) -> SpirvOptions {
    SpirvOptions {
        relax_block_layout: false,
        uniform_buffer_standard_layout: false,
        scalar_block_layout: false,
        workgroup_scalar_block_layout: false,
        skip_block_layout: false,
        allow_localsizeid: false,
        ..options.clone()
    }
}

impl Facts {
    pub fn new(binary: &Binary, preamble: &[Index], options: &SpirvOptions) -> Self {
        let env = options.target_env.unwrap_or_default();
        let mut facts = Self {
            version: binary.version,
            env,
            is_vulkan: env.api == Api::Vulkan,
            addressing: AddressingModel::Logical,
            memory_model: MemoryModel::Simple,
            options: for_functions(options),
            capabilities: [0; _],
            extensions: [0; _],
        };
        facts.options.relax_logical_pointer |= options.before_hlsl_legalization;
        for instruction in preamble.iter().map(|at| &binary.instructions[at.get()]) {
            match (instruction.op(), &binary.words[instruction.arguments()]) {
                (Op::Capability | Op::ConditionalCapabilityINTEL, &[.., value]) => {
                    facts.declare(Capability(value))
                }
                (Op::Extension, name) | (Op::ConditionalExtensionINTEL, [_, name @ ..]) => {
                    if let Some(extension) = Extension::named(&literal_string(name)) {
                        facts.extensions[extension as usize / 64] |= 1 << (extension as usize % 64);
                    }
                }
                (Op::MemoryModel, &[addressing, memory]) => {
                    facts.addressing = AddressingModel(addressing);
                    facts.memory_model = MemoryModel(memory);
                }
                _ => {}
            }
        }
        facts
    }

    fn declare(&mut self, capability: Capability) {
        self.capabilities[capability.0 as usize / 64] |= 1 << (capability.0 % 64);
        for &implied in capability.entry().map_or(&[][..], |entry| entry.capabilities()) {
            if !self.has(implied) {
                self.declare(implied);
            }
        }
    }

    #[inline]
    pub fn has(&self, capability: Capability) -> bool {
        self.capabilities[capability.0 as usize / 64] & 1 << (capability.0 % 64) != 0
    }

    pub fn has_any(&self, capabilities: &[Capability]) -> bool {
        capabilities.iter().any(|&capability| self.has(capability))
    }

    #[inline]
    pub fn uses(&self, extension: Extension) -> bool {
        self.extensions[extension as usize / 64] & 1 << (extension as usize % 64) != 0
    }

    /// Whether the module's version is at least 1.`minor`.
    #[inline]
    pub fn since(&self, minor: u8) -> bool {
        self.version >= Version(minor)
    }

    pub fn vulkan_at_least(&self, minor: u8) -> bool {
        self.is_vulkan && self.env.api_version >= (1, minor)
    }

    pub fn is_opencl(&self) -> bool {
        matches!(self.env.api, Api::OpenCl | Api::OpenClEmbedded)
    }

    #[inline]
    pub fn is_logical(&self) -> bool {
        matches!(self.addressing, AddressingModel::Logical | AddressingModel::PhysicalStorageBuffer64)
    }

    #[inline]
    pub fn has_variable_pointers(&self) -> bool {
        self.has(Capability::VariablePointersStorageBuffer)
    }

    /// The width of a physical pointer, and so of `size_t`.
    pub fn pointer_width(&self) -> Option<u32> {
        match self.addressing {
            AddressingModel::Physical32 => Some(32),
            AddressingModel::Physical64 | AddressingModel::PhysicalStorageBuffer64 => Some(64),
            _ => None,
        }
    }
}
