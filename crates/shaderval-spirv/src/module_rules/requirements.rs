//! Capabilities, extensions and versions: what a module uses, it declares, and its environment has.

use shaderval_diagnostics::nearest;
use shaderval_options::Api;
use shaderval_spirv_syntax::{
    AddressingModel, ExtendedSet, Index, Kind, MemoryModel, Requirement, Version, vulkan,
};

use super::prelude::*;
use crate::limits::within;
use crate::rules::requirements::{
    CAPABILITY_FOR_GRAMMAR, CAPABILITY_FOR_MATRIX, EXTENSION_NOT_DECLARED, EXTENSION_OR_LATER_VERSION,
    NEEDS_LATER_VERSION, REMOVED_FROM_VERSION, RESERVED_INSTRUCTION, VERSION_ABOVE_ENVIRONMENT,
};

rules! {
    language: Spirv, spec: "SPIR-V: Capability";

    /// A module declares only the capabilities that its environment can have.
    ENVIRONMENT_CAPABILITY = "environment-capability";

    /// The addressing and memory models fit the environment and the module's capabilities.
    MEMORY_MODEL = "memory-model", aliases: vuids![4635], codes: {
        /// A module with the capability VulkanMemoryModel has the Vulkan memory model.
        VULKAN_MODEL_NOT_CHOSEN = "vulkan-model-not-chosen";
        /// The addressing model is one that the environment has.
        ADDRESSING_MODEL = "addressing-model";
        /// In OpenCL, the memory model is OpenCL.
        OPENCL_MEMORY_MODEL = "opencl-memory-model";
        /// A module with BindlessTextureNV has one sampler addressing mode.
        SAMPLER_ADDRESSING_COUNT = "sampler-addressing-count";
        /// A bindless handle has 32 or 64 bits.
        HANDLE_WIDTH = "handle-width";
    };

    /// The module declares an extension that shaderval does not know, so its rules are not checked.
    ///
    /// An instruction or an operand that only the extension defines is still an error.
    UNKNOWN_EXTENSION = "unknown-extension", severity: Warning;
}

/// Extensions whose own specifications ask for a later version than 1.0, where drivers rely on it.
const LEAST_VERSIONS: &[(Extension, u8)] = &[
    (Extension::SPV_KHR_vulkan_memory_model, 3),
    (Extension::SPV_QCOM_cooperative_matrix_conversion, 3),
    (Extension::SPV_KHR_workgroup_memory_explicit_layout, 4),
    (Extension::SPV_KHR_opacity_micromap, 4),
    (Extension::SPV_EXT_mesh_shader, 4),
    (Extension::SPV_EXT_shader_invocation_reorder, 4),
    (Extension::SPV_NV_shader_invocation_reorder, 4),
    (Extension::SPV_NV_cluster_acceleration_structure, 4),
    (Extension::SPV_NV_linear_swept_spheres, 4),
    (Extension::SPV_QCOM_image_processing, 4),
    (Extension::SPV_QCOM_image_processing2, 4),
    (Extension::SPV_QCOM_image_processing3, 4),
];

pub fn check(module: &Module, findings: &mut Findings) {
    findings.record(Index::UNDEFINED, header(module));
    let mut reported: Vec<&[Capability]> = Vec::new();
    for used in &module.binary.requirements {
        let Err(finding) = requirement(module, used) else { continue };
        let capabilities = used.entry.capabilities();
        // One missing capability is one fault, however much needs it.
        if !reported.contains(&capabilities)
            && !findings.record(used.at, Err(finding))
            && !capabilities.is_empty()
            && used.kind != Some(Kind::Capability)
        {
            reported.push(capabilities);
        }
    }
    for inst in module.each(&module.layout.preamble) {
        let checked = match inst.op() {
            Op::Capability => capability(module, Capability(inst.word(0))),
            Op::Extension => extension(inst),
            Op::ExtInstImport => import(module, inst),
            Op::MemoryModel => memory_model(inst),
            _ => Ok(()),
        };
        findings.record(inst, checked);
    }
    findings.record(Index::UNDEFINED, sampler_addressing(module));
}

fn header(module: &Module) -> Checked {
    let Facts { version, env, options, .. } = &module.facts;
    let newest = Version(env.spirv_minor);
    ensure!(
        *version <= newest,
        VERSION_ABOVE_ENVIRONMENT,
        "the module is SPIR-V {}, but {} takes at most {}",
        *version,
        env.name,
        newest
    );
    within(
        module.binary.bound as usize,
        "ids below the header's bound",
        options.limits.id_bound,
        "--max-id-bound",
    )
}

fn requirement(module: &Module, used: &Requirement) -> Checked {
    let facts = &module.facts;
    let entry = used.entry;
    let name = || match used.kind {
        Some(kind) => format!("the {} {}", kind.name(), entry.name()),
        None => "this instruction".to_owned(),
    };
    if !entry.capabilities().is_empty()
        && !facts.has_any(entry.capabilities())
        && needs_capability(facts, used)
    {
        let vuid = match entry.name() {
            "TileAttachmentQCOM" => 10689,
            "NonCoherentTileAttachmentReadQCOM" => 10690,
            "TileShadingRateQCOM" => 10691,
            _ => 0,
        };
        let capabilities = one_of(entry.capabilities().iter().map(|capability| capability.name()));
        fail!(CAPABILITY_FOR_GRAMMAR[vuid], "{} needs the capability {}", name(), capabilities);
    }
    if let Some(last) = entry.until.filter(|&last| facts.version > last) {
        fail!(
            REMOVED_FROM_VERSION,
            "{} exists only up to SPIR-V {}, but the module is {}",
            name(),
            last,
            facts.version
        );
    }
    let is_core = entry.since.is_some_and(|first| facts.version >= first);
    // The capability of an instruction answers for its version and its extension.
    let is_enabled =
        used.kind.is_none() && !entry.capabilities().is_empty() && !used.is_of(Op::TerminateInvocation);
    if is_core || is_enabled || entry.extensions().iter().any(|&extension| facts.uses(extension)) {
        return reserved(used);
    }
    let extensions = || one_of(entry.extensions().iter().map(|extension| extension.name()));
    match (entry.since, entry.extensions()) {
        (None, []) => Ok(()),
        (Some(first), []) => {
            fail!(
                NEEDS_LATER_VERSION,
                "{} needs SPIR-V {}, but the module is {}",
                name(),
                first,
                facts.version
            )
        }
        (None, _) => fail!(EXTENSION_NOT_DECLARED, "{} needs the extension {}", name(), extensions()),
        (Some(first), _) => {
            fail!(
                EXTENSION_OR_LATER_VERSION,
                "{} needs SPIR-V {}, or the extension {}",
                name(),
                first,
                extensions()
            )
        }
    }
}

fn reserved(used: &Requirement) -> Checked {
    let is_reserved = used.kind.is_none()
        && (Op::ImageSparseSampleProjImplicitLod..=Op::ImageSparseSampleProjDrefExplicitLod)
            .contains(&Op(used.entry.value as u16));
    ensure!(!is_reserved, RESERVED_INSTRUCTION, "this instruction is reserved: no version of SPIR-V has it");
    Ok(())
}

fn needs_capability(facts: &Facts, used: &Requirement) -> bool {
    let name = used.entry.name();
    match used.kind {
        // These are what it implies.
        Some(Kind::Capability) => false,
        // Compilers declare the whole of gl_PerVertex, whether or not it is used.
        Some(Kind::BuiltIn) => !matches!(name, "PointSize" | "ClipDistance" | "CullDistance"),
        Some(Kind::GroupOperation) => !facts.uses(Extension::SPV_AMD_shader_ballot) || used.entry.value > 2,
        None if name.ends_with("NonUniformAMD") => !facts.uses(Extension::SPV_AMD_shader_ballot),
        _ => true,
    }
}

fn capability(module: &Module, capability: Capability) -> Checked {
    let facts = &module.facts;
    let is_extended = capability
        .entry()
        .is_some_and(|entry| entry.extensions().iter().any(|&extension| facts.uses(extension)));
    let is_allowed = is_extended
        || match facts.env.api {
            Api::Vulkan => is_in_vulkan(facts, capability),
            Api::OpenCl | Api::OpenClEmbedded => is_in_opencl(facts, capability),
            Api::Universal | Api::OpenGl => true,
        };
    if !is_allowed {
        let fault =
            fault!(ENVIRONMENT_CAPABILITY, "{} does not have the capability {}", facts.env.name, capability);
        let fault = match capability {
            Capability::Linkage => fault.hint("link the module first, or check it with --target-env spv1.6"),
            _ => fault,
        };
        return Err(fault.tolerated_if(facts.env.name == "vulkan1.1spv1.4"));
    }
    ensure!(
        capability != Capability::CooperativeMatrixKHR
            || !facts.has(Capability::Shader)
            || facts.has(Capability::VulkanMemoryModel),
        CAPABILITY_FOR_MATRIX,
        "in a shader, cooperative matrices also need the capability VulkanMemoryModel"
    );
    Ok(())
}

fn is_in_vulkan(facts: &Facts, capability: Capability) -> bool {
    // One that is in no core version lacks its extension, which is reported as that.
    let is_in_reach =
        capability.entry().and_then(|entry| entry.since).is_none_or(|first| first.0 <= facts.env.spirv_minor);
    is_in_reach && vulkan::CAPABILITIES.contains(&capability)
}

/// Whether OpenCL allows a capability, by "Required Capabilities" in the OpenCL SPIR-V Environment Specification.
fn is_in_opencl(facts: &Facts, capability: Capability) -> bool {
    match capability {
        among!(Capability: Addresses | Float16Buffer | Int16 | Int8 | Kernel | Linkage | Vector16 | ImageBasic | Float64
            | Float16) => true,
        Capability::Int64 => facts.env.api == Api::OpenCl,
        among!(Capability: DeviceEnqueue | GenericPointer | Groups | Pipes) => {
            facts.env.api_version >= (2, 0)
        }
        Capability::SubgroupDispatch | Capability::PipeStorage => facts.env.api_version >= (2, 2),
        among!(Capability: LiteralSampler | Sampled1D | Image1D | SampledBuffer | ImageBuffer) => {
            facts.has(Capability::ImageBasic)
        }
        Capability::ImageReadWrite => facts.env.api_version >= (2, 0),
        _ => false,
    }
}

fn extension(inst: Node<'_>) -> Checked {
    let name = inst.string(0);
    let Some(extension) = Extension::named(&name) else {
        let near = nearest(&name, Extension::ALL.iter().map(|&(known, _)| known));
        let mut fault = fault!(UNKNOWN_EXTENSION, "shaderval does not know the extension `{}`", name);
        fault.hint = near.map(|near| format!("did you mean `{near}`?").into());
        return Err(fault);
    };
    match LEAST_VERSIONS.iter().find(|&&(listed, minor)| listed == extension && !inst.facts().since(minor)) {
        Some(&(_, minor)) => fail!(
            NEEDS_LATER_VERSION,
            "{} needs SPIR-V {}, but the module is {}",
            extension,
            Version(minor),
            inst.facts().version
        ),
        None => Ok(()),
    }
}

fn import(module: &Module, inst: Node<'_>) -> Checked {
    let set = inst.id().and_then(|id| module.binary.extended_set(id));
    let has_them = module.facts.since(6) || module.facts.uses(Extension::SPV_KHR_non_semantic_info);
    ensure!(
        has_them || !set.is_some_and(ExtendedSet::is_non_semantic),
        EXTENSION_OR_LATER_VERSION,
        "a non-semantic instruction set needs SPIR-V 1.6, or the extension SPV_KHR_non_semantic_info"
    );
    set.map_or(Ok(()), |set| super::descriptions::check_import(inst, set))
}

fn memory_model(inst: Node<'_>) -> Checked {
    let facts = inst.facts();
    ensure!(
        facts.memory_model == MemoryModel::Vulkan || !facts.has(Capability::VulkanMemoryModel),
        VULKAN_MODEL_NOT_CHOSEN,
        "the capability VulkanMemoryModel needs the Vulkan memory model"
    );
    ensure!(
        !facts.is_vulkan || facts.is_logical(),
        ADDRESSING_MODEL[4635],
        "in Vulkan, addressing must be Logical or PhysicalStorageBuffer64"
    );
    if facts.is_opencl() {
        let is_physical =
            matches!(facts.addressing, AddressingModel::Physical32 | AddressingModel::Physical64);
        ensure!(is_physical, ADDRESSING_MODEL, "in OpenCL, addressing must be Physical32 or Physical64");
        ensure!(
            facts.memory_model == MemoryModel::OpenCL,
            OPENCL_MEMORY_MODEL,
            "in OpenCL, the memory model must be OpenCL"
        );
    }
    Ok(())
}

fn sampler_addressing(module: &Module) -> Checked {
    if !module.facts.has(Capability::BindlessTextureNV) {
        return Ok(());
    }
    let mut modes =
        module.each(&module.layout.preamble).filter(|inst| inst.op() == Op::SamplerImageAddressingModeNV);
    match (modes.next(), modes.next()) {
        (None, _) => {
            fail!(
                SAMPLER_ADDRESSING_COUNT,
                "the capability BindlessTextureNV needs an OpSamplerImageAddressingModeNV"
            )
        }
        (_, Some(second)) => {
            Err(fault!(SAMPLER_ADDRESSING_COUNT, "a module has one sampler addressing mode").at(second))
        }
        (Some(mode), _) if !matches!(mode.word(0), 32 | 64) => {
            Err(fault!(HANDLE_WIDTH, "a handle has 32 or 64 bits").at(mode))
        }
        _ => Ok(()),
    }
}
