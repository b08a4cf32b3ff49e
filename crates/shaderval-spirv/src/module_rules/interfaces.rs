//! The variables that an entry point lists, and those that it uses.

use rustc_hash::FxHashMap;
use shaderval_spirv_syntax::BuiltIn;
use shaderval_spirv_syntax::Index;
use shaderval_stages::{CallGraph, Program, Stage};

use super::prelude::*;
use super::{built_ins, locations, mesh_built_ins, resources};
use crate::built_ins::PER_PRIMITIVE_MESH_INPUT;
use crate::resolved::Resolved;
use crate::rules::types::has_built_in_members;

rules! {
    language: Spirv, spec: "SPIR-V: OpEntryPoint; Vulkan: Shader Interfaces";

    /// An entry point lists each input and output that it uses, and from SPIR-V 1.4 every global variable that
    /// it uses, once.
    INTERFACE_LIST = "interface-list", codes: {
        /// An entry point lists the variables that it uses.
        UNLISTED_VARIABLE = "unlisted-variable";
        /// An entry point lists only global variables.
        LISTED_NON_VARIABLE = "listed-non-variable";
        /// Before SPIR-V 1.4, an entry point lists only inputs and outputs.
        LISTED_TOO_EARLY = "listed-too-early";
        /// From SPIR-V 1.4, an entry point lists each variable once.
        LISTED_TWICE = "listed-twice";
    };

    /// An entry point has each built-in once in each direction, and at most one block of push constants, one
    /// incoming payload and one set of hit attributes.
    INTERFACE_CONFLICT = "interface-conflict", aliases: vuids![4700, 4702, 4706, 6673, 6674, 9658, 9659], codes: {
        /// In Vulkan, an entry point uses one block of push constants.
        TWO_PUSH_CONSTANT_BLOCKS = "two-push-constant-blocks";
        /// An entry point lists one payload, one set of attributes, one block of push constants, and one block of built-ins in each direction.
        SECOND_VARIABLE_OF_ITS_KIND = "second-variable-of-its-kind";
        /// An entry point has each built-in once in each direction.
        REPEATED_BUILT_IN = "repeated-built-in";
    };

    /// Inputs and outputs have the types and interpolation that their stage needs.
    ///
    /// A fragment shader's integer and 64-bit inputs are Flat. Neither a vertex shader's inputs nor a fragment
    /// shader's outputs are interpolated. A mesh shader's outputs are arrays.
    INTERFACE_VARIABLE = "interface-variable", aliases: vuids![4716, 4744, 6201, 6202, 6777, 6778, 9557, 12509], codes: {
        /// Only a fragment shader's input is PerVertexKHR.
        PER_VERTEX_NOT_FRAGMENT_INPUT = "per-vertex-not-fragment-input";
        /// A PerVertexKHR input is an array.
        PER_VERTEX_NOT_ARRAY = "per-vertex-not-array";
        /// In a fragment shader, only an input is PerPrimitiveEXT.
        PER_PRIMITIVE_FRAGMENT_OUTPUT = "per-primitive-fragment-output";
        /// A vertex shader's input has no interpolation.
        INTERPOLATED_VERTEX_INPUT = "interpolated-vertex-input";
        /// A fragment shader's output has no interpolation.
        INTERPOLATED_FRAGMENT_OUTPUT = "interpolated-fragment-output";
        /// A mesh shader's output is an array.
        MESH_OUTPUT_NOT_ARRAY = "mesh-output-not-array";
        /// A fragment shader's integer and 64-bit inputs are Flat.
        INPUT_NOT_FLAT = "input-not-flat";
        /// An input or an output holds no pointer.
        POINTER_IN_INTERFACE = "pointer-in-interface";
        /// No member of an input has an Offset.
        OFFSET_ON_INPUT = "offset-on-input";
        /// A member of an output has an Offset only for transform feedback.
        OFFSET_ON_OUTPUT = "offset-on-output";
    };
}

fn is_interface(storage: StorageClass) -> bool {
    matches!(storage, StorageClass::Input | StorageClass::Output)
}

/// Which entry points of a batch use a variable and which list it, a bit for each.
#[derive(Clone, Copy, Default)]
struct Masks {
    users: u64,
    listers: u64,
}

/// A value for each global variable. It has no room for the names and annotations before the first.
struct ByVariable<T> {
    first: usize,
    values: Vec<T>,
}

impl<T: Clone + Default> ByVariable<T> {
    fn new(variables: &[Index]) -> Self {
        let first = variables.first().map_or(0, |first| first.get());
        Self { first, values: vec![T::default(); variables.last().map_or(0, |last| last.get() + 1 - first)] }
    }

    fn of(&mut self, variable: Index) -> &mut T {
        &mut self.values[variable.get() - self.first]
    }
}

pub fn check(resolved: &Resolved, entries: &[Entry<'_>], program: &Program<'_>, findings: &mut Findings) {
    let module = &resolved.module;
    let mut masks = ByVariable::<Masks>::new(&module.layout.variables);
    let mut is_used = ByVariable::new(&module.layout.variables);
    let mut listed = Vec::new();
    for batch in entries.chunks(u64::BITS as usize) {
        let reachers = program.graph.reachers(program.propagation, batch.iter().map(|entry| entry.function));
        for (function, &mask) in reachers.iter().enumerate().filter(|(_, mask)| **mask != 0) {
            for variable in resolved.views.variables_of(function) {
                masks.of(*variable).users |= mask;
                *is_used.of(*variable) = true;
            }
            // Debug instructions are no part of a view, but what they name must be listed too.
            for debug in module.each(module.debug_of(&module.layout.functions[function])) {
                let named = debug.id_args().map(|(_, named)| named);
                for variable in
                    named.filter(|named| named.is_variable() && named.index() < module.layout.code_start)
                {
                    if !resolved.is_broken(variable.index()) {
                        masks.of(variable.index()).users |= mask;
                    }
                }
            }
        }
        for (entry, bit) in batch.iter().zip(0..) {
            listed.clear();
            if findings.record(entry.declaration, list(resolved, entry, 1 << bit, &mut masks, &mut listed)) {
                check_listed(entry, &listed, findings);
            } else {
                // What is missing from a faulty list is most likely the same fault.
                module.layout.variables.iter().for_each(|variable| masks.of(*variable).listers |= 1 << bit);
            }
        }
        check_used(module, batch, &mut masks, findings);
    }
    for variable in
        module.each(&module.layout.variables).filter(|variable| !resolved.is_broken(variable.index()))
    {
        let is_used = *is_used.of(variable.index());
        findings.record(variable, resources::binding(variable, is_used));
        if variable.in_vulkan() && is_interface(variable.storage_class()) {
            findings.record(
                variable,
                built_ins::check_per_vertex_types(variable).map_err(|fault| fault.tolerated_if(!is_used)),
            );
        }
    }
}

/// Checks the variables that a batch of entry points uses, and clears the masks for the next.
fn check_used(module: &Module, batch: &[Entry<'_>], masks: &mut ByVariable<Masks>, findings: &mut Findings) {
    let first_of = |mask: u64| &batch[mask.trailing_zeros() as usize];
    let has_one_block = module.facts.is_vulkan && !module.facts.has(Capability::PushConstantBanksNV);
    let mut have_push_constants = 0;
    for variable in module.each(&module.layout.variables) {
        let Masks { users, listers } = std::mem::take(masks.of(variable.index()));
        let storage = variable.storage_class();
        if users & !listers != 0 && (module.facts.since(4) || is_interface(storage)) {
            let entry = first_of(users & !listers);
            let fault = fault!(
                UNLISTED_VARIABLE,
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
        if storage == StorageClass::PushConstant && has_one_block {
            if users & have_push_constants != 0 {
                let name = first_of(users & have_push_constants).name();
                findings.push(
                    fault!(
                        TWO_PUSH_CONSTANT_BLOCKS[6674],
                        "entry point `{}` uses another block of push constants",
                        name
                    )
                    .at(variable),
                );
            }
            have_push_constants |= users;
        }
    }
}

/// Checks an entry point's list, and collects its sound variables.
fn list<'m>(
    resolved: &Resolved,
    entry: &Entry<'m>,
    bit: u64,
    masks: &mut ByVariable<Masks>,
    listed: &mut Vec<Node<'m>>,
) -> Checked {
    let lists_all = resolved.module.facts.since(4);
    for variable in entry.interface().filter(|variable| variable.exists()) {
        let is_global = variable.is_variable() && variable.index() < resolved.module.layout.code_start;
        let fault = if !is_global {
            fault!(LISTED_NON_VARIABLE, "{} is not a global variable", variable)
        } else if !lists_all && !is_interface(variable.storage_class()) {
            fault!(
                LISTED_TOO_EARLY,
                "before SPIR-V 1.4, an entry point lists only inputs and outputs, which {} is not",
                variable
            )
        } else if masks.of(variable.index()).listers & bit == 0 {
            masks.of(variable.index()).listers |= bit;
            if !resolved.is_broken(variable.index()) {
                listed.push(variable);
            }
            continue;
        } else if lists_all {
            fault!(LISTED_TWICE, "{} is listed twice", variable)
        } else {
            continue;
        };
        return Err(fault.related("it is defined here", variable));
    }
    Ok(())
}

fn check_listed(entry: &Entry<'_>, listed: &[Node<'_>], findings: &mut Findings) {
    let at = entry.declaration;
    let facts = entry.declaration.facts();
    for checked in [singletons(entry, listed), resources::workgroup_blocks(listed)] {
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
    let mut firsts: Vec<Node<'_>> = Vec::new();
    for &variable in listed {
        let storage = variable.storage_class();
        let (what, vuid) = match storage {
            _ if is_interface(storage) && has_built_in_members(variable.data_type()) => {
                ("block of built-ins", 0)
            }
            StorageClass::TaskPayloadWorkgroupEXT => ("variable", 0),
            _ if !facts.is_vulkan => continue,
            StorageClass::PushConstant if !facts.has(Capability::PushConstantBanksNV) => ("variable", 6673),
            StorageClass::IncomingRayPayloadKHR => ("variable", 4700),
            StorageClass::HitAttributeKHR => ("variable", 4702),
            StorageClass::IncomingCallableDataKHR => ("variable", 4706),
            _ => continue,
        };
        if let Some(&first) = firsts.iter().find(|first| first.storage_class() == storage) {
            let fault = fault!(
                SECOND_VARIABLE_OF_ITS_KIND[vuid],
                "the entry point has more than one {} in {} storage",
                what,
                storage
            );
            return Err(fault.related("one", first).related("another", variable));
        }
        firsts.push(variable);
    }
    Ok(())
}

fn repeated_built_ins(listed: &[Node<'_>]) -> Checked {
    let mut seen = FxHashMap::default();
    for &variable in listed.iter().filter(|&&variable| is_interface(variable.storage_class())) {
        let storage = variable.storage_class();
        for decorated in variable.built_ins() {
            if let Some(first) = seen.insert((storage, decorated.value()), variable) {
                let vuid = if storage == StorageClass::Input { 9658 } else { 9659 };
                let fault = fault!(
                    REPEATED_BUILT_IN[vuid],
                    "the built-in {} is in {} storage twice",
                    BuiltIn(decorated.value()),
                    storage
                );
                return Err(fault.related("one", first).related("the other", variable));
            }
        }
    }
    Ok(())
}

pub fn check_per_vertex_storage(storage: StorageClass) -> Checked {
    ensure!(
        storage == StorageClass::Input,
        PER_VERTEX_NOT_FRAGMENT_INPUT[6777],
        "only an input can be PerVertexKHR"
    );
    Ok(())
}

fn stage_variable(entry: &Entry<'_>, variable: Node<'_>) -> Checked {
    let storage = variable.storage_class();
    let ty = variable.data_type();

    let is_input = storage == StorageClass::Input;
    let is_output = storage == StorageClass::Output;

    for kind in variable.decorations().map(Decorated::kind) {
        stage_decoration(entry.stage, variable, kind)?;
    }
    ensure!(
        entry.stage != Stage::Mesh || !is_output || ty.is_array(),
        MESH_OUTPUT_NOT_ARRAY,
        "a mesh shader's output must be an array"
    );
    if is_interface(storage) && ty.holds(Contents::EXPLICIT_LAYOUT) {
        member_offsets(entry.stage, variable)?;
    }
    if variable.in_vulkan() && is_interface(storage) {
        let needs_flat = entry.stage == Stage::Fragment && is_input && (ty.is(INTS) || ty.is(FLOAT.bits(64)));
        ensure!(
            !needs_flat || variable.is_decorated(Decoration::Flat),
            INPUT_NOT_FLAT[4744],
            "a fragment shader's input of {} must be Flat",
            ty
        );
        if ty.holds(Contents::BUFFER_ADDRESS) {
            return Err(fault!(POINTER_IN_INTERFACE[9557], "an input or output cannot hold a pointer")
                .hint("pass the address as integers"));
        }
    }
    Ok(())
}

/// Only transform feedback, and what a task shader hands on, give offsets to the members of an interface.
fn member_offsets(stage: Stage, variable: Node<'_>) -> Checked {
    let has_offsets =
        |ty: Node<'_>| ty.decorations_with_members().any(|decorated| decorated.kind() == Decoration::Offset);
    let ty = variable.data_type();
    if variable.storage_class() == StorageClass::Input {
        let ty = if variable.in_vulkan() { ty.without_arrays() } else { ty };
        ensure!(
            stage == Stage::MeshNv || !has_offsets(ty),
            OFFSET_ON_INPUT[12509],
            "no member of an input may have an Offset"
        );
    } else {
        ensure!(
            stage == Stage::TaskNv || variable.has(Capability::TransformFeedback) || !has_offsets(ty),
            OFFSET_ON_OUTPUT[4716],
            "a member of an output may have an Offset only for transform feedback"
        );
    }
    Ok(())
}

fn stage_decoration(stage: Stage, variable: Node<'_>, kind: Decoration) -> Checked {
    let is_input = variable.storage_class() == StorageClass::Input;
    let is_output = variable.storage_class() == StorageClass::Output;
    match (kind, stage) {
        (Decoration::PerPrimitiveEXT, Stage::Fragment) if !is_input => {
            fail!(PER_PRIMITIVE_FRAGMENT_OUTPUT, "in a fragment shader, only an input can be PerPrimitiveEXT")
        }
        (Decoration::PerPrimitiveEXT, Stage::Mesh) if !is_output => {
            fail!(PER_PRIMITIVE_MESH_INPUT[4336], "in a mesh shader, only an output can be PerPrimitiveEXT")
        }
        _ if !variable.in_vulkan() => {}
        (among!(Decoration: Flat | NoPerspective | Sample | Centroid), stage) => {
            ensure!(
                !(stage == Stage::Vertex && is_input),
                INTERPOLATED_VERTEX_INPUT[6202],
                "a vertex shader's input cannot be {}",
                kind
            );
            ensure!(
                !(stage == Stage::Fragment && is_output),
                INTERPOLATED_FRAGMENT_OUTPUT[6201],
                "a fragment shader's output cannot be {}",
                kind
            );
        }
        (Decoration::PerVertexKHR, stage) => {
            ensure!(
                stage == Stage::Fragment,
                PER_VERTEX_NOT_FRAGMENT_INPUT[6777],
                "only a fragment shader's input can be PerVertexKHR"
            );
            ensure!(
                variable.data_type().is_array(),
                PER_VERTEX_NOT_ARRAY[6778],
                "a PerVertexKHR input must be an array"
            );
        }
        _ => {}
    }
    Ok(())
}
