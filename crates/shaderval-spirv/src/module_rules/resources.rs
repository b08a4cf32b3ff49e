//! The decorations of buffers and other resources, and of Workgroup blocks.

use super::prelude::*;
use crate::rules::variable_types::is_heap;

rules! {
    language: Spirv, spec: "SPIR-V: OpEntryPoint; Vulkan: Shader Interfaces";

    /// In Vulkan, a buffer's struct is decorated Block, and a resource has a DescriptorSet and a Binding.
    RESOURCE_DECORATIONS = "resource-decorations", aliases: vuids![6675, 6676, 6677], codes: {
        /// A resource has a Binding, and in Vulkan a DescriptorSet.
        MISSING_BINDING = "missing-binding";
        /// The struct of a buffer or of push constants is decorated as a block.
        BUFFER_NOT_BLOCK = "buffer-not-block";
    };

    /// Workgroup variables are blocks only with WorkgroupMemoryExplicitLayoutKHR. Then all of an entry point's
    /// are, and if it has several, they are Aliased.
    WORKGROUP_BLOCKS = "workgroup-blocks", codes: {
        /// A Workgroup block needs WorkgroupMemoryExplicitLayoutKHR.
        WORKGROUP_BLOCK_WITHOUT_CAPABILITY = "workgroup-block-without-capability";
        /// If one of an entry point's Workgroup variables is a block, all are. So is an untyped one.
        WORKGROUP_VARIABLE_NOT_BLOCK = "workgroup-variable-not-block";
        /// Where an entry point has several Workgroup blocks, they are Aliased.
        WORKGROUP_BLOCK_NOT_ALIASED = "workgroup-block-not-aliased";
    };
}

pub fn workgroup_blocks(listed: &[Node<'_>]) -> Checked {
    let variables =
        || listed.iter().copied().filter(|&variable| variable.storage_class() == StorageClass::Workgroup);
    let is_block = |variable: &Node<'_>| variable.data_type().is_decorated(Decoration::Block);
    let Some(block) = variables().find(is_block) else { return Ok(()) };
    let has_layout = block.has(Capability::WorkgroupMemoryExplicitLayoutKHR);
    ensure!(
        has_layout,
        WORKGROUP_BLOCK_WITHOUT_CAPABILITY,
        "{} is a block, which needs the capability WorkgroupMemoryExplicitLayoutKHR",
        block
    );
    for variable in variables().filter(|_| !block.has(Capability::UntypedPointersKHR)) {
        ensure!(
            is_block(&variable),
            WORKGROUP_VARIABLE_NOT_BLOCK,
            "{} is a block, so {} must be one too",
            block,
            variable
        );
        let is_alone = || variables().nth(1).is_none();
        ensure!(
            variable.is_decorated(Decoration::Aliased) || is_alone(),
            WORKGROUP_BLOCK_NOT_ALIASED,
            "Workgroup blocks share their memory, so {} must be Aliased",
            variable
        );
    }
    Ok(())
}

pub fn binding(variable: Node<'_>, is_used: bool) -> Checked {
    let storage = variable.storage_class();
    let is_buffer = matches!(storage, StorageClass::Uniform | StorageClass::StorageBuffer);
    if is_used
        && variable.facts().env.api == shaderval_options::Api::OpenGl
        && is_buffer
        && variable.data_type().without_array().is_block()
    {
        ensure!(
            variable.is_decorated(Decoration::Binding),
            MISSING_BINDING,
            "in OpenGL, the buffer {} needs a Binding",
            variable
        );
    }
    // Legalisation removes the resources that nothing uses.
    let stays = is_used || !variable.facts().options.before_hlsl_legalization;
    if stays
        && variable.in_vulkan()
        && (is_buffer || storage == StorageClass::UniformConstant)
        && !is_heap(variable)
    {
        for kind in [Decoration::DescriptorSet, Decoration::Binding] {
            ensure!(
                variable.is_decorated(kind),
                MISSING_BINDING[6677],
                "in Vulkan, {} needs a {}",
                variable,
                kind
            );
        }
    }
    Ok(())
}

/// For any global variable.
pub fn check_block(variable: Node<'_>, storage: StorageClass) -> Checked {
    let ty = variable.data_type().without_array();
    block_decoration(variable, ty, storage).map_err(|fault| fault.related("the type", ty))
}

fn block_decoration(variable: Node<'_>, ty: Node<'_>, storage: StorageClass) -> Checked {
    let is_block = ty.is_decorated(Decoration::Block);
    match storage {
        StorageClass::Workgroup
            if variable.op() == Op::UntypedVariableKHR
                && variable.has(Capability::WorkgroupMemoryExplicitLayoutKHR) =>
        {
            ensure!(
                is_block,
                WORKGROUP_VARIABLE_NOT_BLOCK,
                "in a shader, an untyped Workgroup variable must hold a Block"
            );
        }
        _ if !variable.in_vulkan() => {}
        StorageClass::Uniform => {
            ensure!(ty.is_block(), BUFFER_NOT_BLOCK[6676], "{} must be decorated Block or BufferBlock", ty);
        }
        StorageClass::StorageBuffer | StorageClass::PushConstant => {
            ensure!(
                is_block,
                BUFFER_NOT_BLOCK[6675],
                "in {} storage, {} must be decorated Block",
                storage,
                ty
            );
        }
        _ => {}
    }
    Ok(())
}
