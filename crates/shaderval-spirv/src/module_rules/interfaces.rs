//! The variables that an entry point lists, and those that it uses.

use rustc_hash::FxHashMap;
use shaderval_spirv_syntax::{BuiltIn, Index};
use shaderval_stages::{CallGraph, Program, Stage};

use super::prelude::*;
use super::{built_ins, locations, mesh_built_ins};
use crate::built_ins::BUILT_IN_STAGE;
use crate::resolved::Resolved;
use crate::rules::types::has_built_in_members;

rules! {
    language: Spirv, spec: "SPIR-V: OpEntryPoint; Vulkan: Shader Interfaces";

    /// An entry point lists each input and output that it uses, and from SPIR-V 1.4 every global variable that
    /// it uses, once.
    INTERFACE_LIST = "interface-list";

    /// An entry point has each built-in once in each direction, and at most one block of push constants, one
    /// incoming payload and one set of hit attributes.
    INTERFACE_CONFLICT = "interface-conflict", aliases: vuids![4700, 4702, 4706, 6673, 6674, 9658, 9659];

    /// Inputs and outputs have the types and interpolation that their stage needs.
    ///
    /// A fragment shader's integer and 64-bit inputs are Flat. Neither a vertex shader's inputs nor a fragment
    /// shader's outputs are interpolated. A mesh shader's outputs are arrays.
    INTERFACE_VARIABLE = "interface-variable", aliases: vuids![4744, 6201, 6202, 6777, 6778, 9557];

    /// In Vulkan, a buffer's struct is decorated Block, and a resource has a DescriptorSet and a Binding.
    RESOURCE_DECORATIONS = "resource-decorations", aliases: vuids![6675, 6676, 6677];

    /// Workgroup variables are blocks only with WorkgroupMemoryExplicitLayoutKHR. Then all of an entry point's
    /// are, and if it has several, they are Aliased.
    WORKGROUP_BLOCKS = "workgroup-blocks";
}

fn storage_of(variable: Node<'_>) -> StorageClass {
    variable.storage_class()
}

fn is_interface(storage: StorageClass) -> bool {
    matches!(storage, StorageClass::Input | StorageClass::Output)
}

pub fn check(resolved: &Resolved, entries: &[Entry<'_>], program: &Program<'_>, findings: &mut Findings) {
    let module = &resolved.module;
    // For each declaration, which entry points of a batch use it, and which list it.
    let mut masks = vec![(0u64, 0u64); module.layout.code_start.get()];
    let (mut listed, mut is_used) = (Vec::new(), vec![false; masks.len()]);
    for batch in entries.chunks(64) {
        let reachers = program.graph.reachers(program.propagation, batch.iter().map(|entry| entry.function));
        for (function, &mask) in reachers.iter().enumerate().filter(|(_, mask)| **mask != 0) {
            resolved.views.variables_of(function).iter().for_each(|variable| masks[variable.get()].0 |= mask);
        }
        for (entry, bit) in batch.iter().zip(0..) {
            listed.clear();
            if findings.record(entry.declaration, list(resolved, entry, 1 << bit, &mut masks, &mut listed)) {
                check_listed(entry, &listed, findings);
            } else {
                // What is missing from a faulty list is most likely the same fault.
                module.layout.variables.iter().for_each(|variable| masks[variable.get()].1 |= 1 << bit);
            }
        }
        let mut has_push_constants = 0;
        for variable in module.each(&module.layout.variables) {
            let (users, listers) = std::mem::take(&mut masks[variable.index().get()]);
            is_used[variable.index().get()] |= users != 0;
            let (storage, first_of) =
                (storage_of(variable), |mask: u64| &batch[mask.trailing_zeros() as usize]);
            if users & !listers != 0 && (module.facts.since(4) || is_interface(storage)) {
                let entry = first_of(users & !listers);
                let fault = fault!(
                    INTERFACE_LIST,
                    "entry point `{}` uses {}, but does not list it",
                    entry.name(),
                    variable
                );
                let function = module.layout.functions[CallGraph::index(entry.function)].start;
                findings.push(
                    fault
                        .at(entry.declaration)
                        .related("the variable", variable)
                        .related("the function", function),
                );
            }
            if storage == StorageClass::PushConstant
                && module.facts.is_vulkan
                && !module.facts.has(Capability::PushConstantBanksNV)
            {
                if users & has_push_constants != 0 {
                    let name = first_of(users & has_push_constants).name();
                    findings.push(
                        fault!(
                            INTERFACE_CONFLICT[6674],
                            "entry point `{}` uses another block of push constants",
                            name
                        )
                        .at(variable),
                    );
                }
                has_push_constants |= users;
            }
        }
    }
    for variable in
        module.each(&module.layout.variables).filter(|variable| !resolved.is_broken(variable.index()))
    {
        let is_used = is_used[variable.index().get()];
        findings.record(variable, binding(variable, is_used));
        if variable.in_vulkan() && is_interface(storage_of(variable)) {
            findings.record(
                variable,
                built_ins::check_per_vertex_types(variable).map_err(|fault| fault.tolerated_if(!is_used)),
            );
        }
    }
}

/// Checks an entry point's list, and collects its sound variables.
fn list<'m>(
    resolved: &Resolved,
    entry: &Entry<'m>,
    bit: u64,
    masks: &mut [(u64, u64)],
    listed: &mut Vec<Node<'m>>,
) -> Checked {
    let lists_all = resolved.module.facts.since(4);
    for variable in entry.interface().filter(|variable| variable.exists()) {
        let is_global = variable.is_variable() && variable.index() < resolved.module.layout.code_start;
        let fault = if !is_global {
            fault!(INTERFACE_LIST, "{} is not a global variable", variable)
        } else if !lists_all && !is_interface(storage_of(variable)) {
            fault!(
                INTERFACE_LIST,
                "before SPIR-V 1.4, an entry point lists only inputs and outputs, which {} is not",
                variable
            )
        } else if masks[variable.index().get()].1 & bit == 0 {
            masks[variable.index().get()].1 |= bit;
            listed.extend((!resolved.is_broken(variable.index())).then_some(variable));
            continue;
        } else if lists_all {
            fault!(INTERFACE_LIST, "{} is listed twice", variable)
        } else {
            continue;
        };
        return Err(fault.related("it is defined here", variable));
    }
    Ok(())
}

fn check_listed(entry: &Entry<'_>, listed: &[Node<'_>], findings: &mut Findings) {
    let (at, facts) = (entry.declaration, entry.declaration.facts());
    for checked in [singletons(entry, listed), workgroup_blocks(listed)] {
        findings.record(
            at,
            checked
                .map_err(|fault| fault.related("its function", entry.declaration.arg(function_position(at)))),
        );
    }
    for &variable in listed {
        findings.record(
            variable,
            stage_variable(entry, variable).map_err(|fault| fault.related("the entry point", at)),
        );
    }
    if facts.is_vulkan {
        findings.record(at, repeated_built_ins(listed));
        locations::check(entry, listed, findings);
        if entry.stage == Stage::Mesh {
            findings.record(at, mesh_built_ins::check(entry, listed));
        }
    }
}

fn singletons(entry: &Entry<'_>, listed: &[Node<'_>]) -> Checked {
    let facts = entry.declaration.facts();
    let mut firsts = [Index::UNDEFINED; 7];
    for &variable in listed {
        let storage = storage_of(variable);
        let (slot, vuid) = match storage {
            _ if is_interface(storage) && has_built_in_members(variable.data_type()) => {
                (usize::from(storage == StorageClass::Input), 0)
            }
            StorageClass::TaskPayloadWorkgroupEXT => (2, 0),
            _ if !facts.is_vulkan => continue,
            StorageClass::PushConstant if !facts.has(Capability::PushConstantBanksNV) => (3, 6673),
            StorageClass::IncomingRayPayloadKHR => (4, 4700),
            StorageClass::HitAttributeKHR => (5, 4702),
            StorageClass::IncomingCallableDataKHR => (6, 4706),
            _ => continue,
        };
        let first = std::mem::replace(&mut firsts[slot], variable.index());
        if first != Index::UNDEFINED {
            let what = if slot < 2 { "block of built-ins" } else { "variable" };
            let fault = fault!(
                INTERFACE_CONFLICT[vuid],
                "the entry point has more than one {} in {} storage",
                what,
                storage
            );
            return Err(fault.related("one", first).related("another", variable));
        }
    }
    Ok(())
}

fn repeated_built_ins(listed: &[Node<'_>]) -> Checked {
    let mut seen = FxHashMap::default();
    for &variable in listed.iter().filter(|&&variable| is_interface(storage_of(variable))) {
        let storage = storage_of(variable);
        for own in variable.built_ins() {
            if let Some(first) = seen.insert((storage, own.value()), variable) {
                let vuid = if storage == StorageClass::Input { 9658 } else { 9659 };
                let fault = fault!(
                    INTERFACE_CONFLICT[vuid],
                    "the built-in {} is in {} storage twice",
                    BuiltIn(own.value()),
                    storage
                );
                return Err(fault.related("one", first).related("the other", variable));
            }
        }
    }
    Ok(())
}

fn workgroup_blocks(listed: &[Node<'_>]) -> Checked {
    let variables =
        || listed.iter().copied().filter(|&variable| storage_of(variable) == StorageClass::Workgroup);
    let is_block = |variable: &Node<'_>| variable.data_type().is_decorated(Decoration::Block);
    let Some(block) = variables().find(is_block) else { return Ok(()) };
    let has_layout = block.has(Capability::WorkgroupMemoryExplicitLayoutKHR);
    ensure!(
        has_layout,
        WORKGROUP_BLOCKS,
        "{} is a block, which needs the capability WorkgroupMemoryExplicitLayoutKHR",
        block
    );
    for variable in variables().filter(|_| !block.has(Capability::UntypedPointersKHR)) {
        ensure!(
            is_block(&variable),
            WORKGROUP_BLOCKS,
            "{} is a block, so {} must be one too",
            block,
            variable
        );
        let is_alone = || variables().nth(1).is_none();
        ensure!(
            variable.is_decorated(Decoration::Aliased) || is_alone(),
            WORKGROUP_BLOCKS,
            "Workgroup blocks share their memory, so {} must be Aliased",
            variable
        );
    }
    Ok(())
}

pub fn check_per_vertex_storage(storage: StorageClass) -> Checked {
    ensure!(storage == StorageClass::Input, INTERFACE_VARIABLE[6777], "only an input can be PerVertexKHR");
    Ok(())
}

fn stage_variable(entry: &Entry<'_>, variable: Node<'_>) -> Checked {
    let (storage, ty, is_vulkan) = (storage_of(variable), variable.data_type(), variable.in_vulkan());
    let (is_input, is_output) = (storage == StorageClass::Input, storage == StorageClass::Output);
    let mut is_flat = false;
    for kind in variable.decorations().map(Decorated::kind) {
        match (kind, entry.stage) {
            (Decoration::PerPrimitiveEXT, Stage::Fragment) if !is_input => {
                fail!(INTERFACE_VARIABLE, "in a fragment shader, only an input can be PerPrimitiveEXT")
            }
            (Decoration::PerPrimitiveEXT, Stage::Mesh) if !is_output => {
                fail!(BUILT_IN_STAGE[4336], "in a mesh shader, only an output can be PerPrimitiveEXT")
            }
            _ if !is_vulkan => {}
            (among!(Decoration: Flat | NoPerspective | Sample | Centroid), stage) => {
                ensure!(
                    !(stage == Stage::Vertex && is_input),
                    INTERFACE_VARIABLE[6202],
                    "a vertex shader's input cannot be {}",
                    kind
                );
                ensure!(
                    !(stage == Stage::Fragment && is_output),
                    INTERFACE_VARIABLE[6201],
                    "a fragment shader's output cannot be {}",
                    kind
                );
                is_flat |= kind == Decoration::Flat;
            }
            (Decoration::PerVertexKHR, stage) => {
                ensure!(
                    stage == Stage::Fragment,
                    INTERFACE_VARIABLE[6777],
                    "only a fragment shader's input can be PerVertexKHR"
                );
                ensure!(ty.is_array(), INTERFACE_VARIABLE[6778], "a PerVertexKHR input must be an array");
            }
            _ => {}
        }
    }
    ensure!(
        entry.stage != Stage::Mesh || !is_output || ty.is_array(),
        INTERFACE_VARIABLE,
        "a mesh shader's output must be an array"
    );
    if is_vulkan && is_interface(storage) {
        let needs_flat = entry.stage == Stage::Fragment && is_input && (ty.is(INTS) || ty.is(FLOAT.bits(64)));
        ensure!(
            is_flat || !needs_flat,
            INTERFACE_VARIABLE[4744],
            "a fragment shader's input of {} must be Flat",
            ty
        );
        ensure!(
            !ty.holds(Contents::BUFFER_ADDRESS),
            INTERFACE_VARIABLE[9557],
            "an input or output cannot hold a pointer; pass the address as integers"
        );
    }
    Ok(())
}

fn binding(variable: Node<'_>, is_used: bool) -> Checked {
    let storage = storage_of(variable);
    let is_buffer = matches!(storage, StorageClass::Uniform | StorageClass::StorageBuffer);
    if is_used
        && variable.facts().env.api == shaderval_options::Api::OpenGl
        && is_buffer
        && variable.data_type().without_array().is_block()
    {
        ensure!(
            variable.is_decorated(Decoration::Binding),
            RESOURCE_DECORATIONS,
            "in OpenGL, the buffer {} needs a Binding",
            variable
        );
    }
    if variable.in_vulkan()
        && (is_buffer || storage == StorageClass::UniformConstant)
        && !crate::rules::variables::is_heap(variable)
    {
        for kind in [Decoration::DescriptorSet, Decoration::Binding] {
            ensure!(
                variable.is_decorated(kind),
                RESOURCE_DECORATIONS[6677],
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
                WORKGROUP_BLOCKS,
                "in a shader, an untyped Workgroup variable must hold a Block"
            );
        }
        _ if !variable.in_vulkan() => {}
        StorageClass::Uniform => {
            ensure!(
                ty.is_block(),
                RESOURCE_DECORATIONS[6676],
                "{} must be decorated Block or BufferBlock",
                ty
            );
        }
        StorageClass::StorageBuffer | StorageClass::PushConstant => {
            ensure!(
                is_block,
                RESOURCE_DECORATIONS[6675],
                "in {} storage, {} must be decorated Block",
                storage,
                ty
            );
        }
        _ => {}
    }
    Ok(())
}
