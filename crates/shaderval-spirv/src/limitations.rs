//! Everything in SPIR-V that only some entry points may reach.

use shaderval_diagnostics::rules;
use shaderval_spirv_syntax::{ExecutionMode, ExecutionModel, StorageClass};
use shaderval_stages::Stage::*;
use shaderval_stages::{LimitId, Limitation, Stage, StageSet, Traits, limitations};

use crate::finding::vuid_name;
use crate::module::Facts;
use crate::rules::built_ins::{self, BUILT_IN_STAGE};

rules! {
    language: Spirv, spec: "SPIR-V: Entry Point and Execution Model";

    /// An instruction, a scope or a storage class that belongs to some stages is reached only from entry
    /// points of those stages.
    ///
    /// The error shows the calls that lead to it. `shaderval stages` shows what narrows each function.
    STAGE_LIMITATION = "stage-limitation", aliases: vuids![4637, 4640, 4644, 4645, 4682, 4698, 4699, 4701, 4703, 4704, 4705, 7107, 7119, 7320, 7321, 8720];

    /// An entry point declares the execution modes that the code it reaches needs, and none that the code
    /// contradicts.
    MODE_LIMITATION = "mode-limitation";

    /// Outside a fragment shader, derivatives need DerivativeGroupQuadsKHR or DerivativeGroupLinearKHR.
    ///
    /// The mode says which invocations are neighbours. Implicit levels of detail are derivatives too.
    DERIVATIVE_GROUP = "derivative-group";

    /// A compute, mesh or task shader takes derivatives without SPV_KHR_compute_shader_derivatives.
    ///
    /// Nothing then says which invocations are neighbours, so the values are undefined. spirv-val does
    /// not report this, so it is only a warning.
    UNGROUPED_DERIVATIVE = "ungrouped-derivative", severity: Warning;
}

pub const fn stages(stages: &[Stage]) -> StageSet {
    StageSet::of(stages)
}

pub const STAGES: StageSet = StageSet::ALL.without(stages(&[Node]));
pub const MESH: StageSet = stages(&[Mesh, MeshNv]);
pub const WORKGROUPS: StageSet = stages(&[Compute, Task, TaskNv]).union(MESH);
pub const TESSELLATION: StageSet = stages(&[TessellationControl, TessellationEvaluation]);
pub const RAY_TRACING: StageSet = stages(&[RayGeneration, Intersection, AnyHit, ClosestHit, Miss, Callable]);
const RAY_CASTING: StageSet = stages(&[RayGeneration, ClosestHit, Miss]);
const GROUPED_DERIVATIVES: StageSet = stages(&[Compute, Mesh, Task]);

const HAS_DERIVATIVE_GROUP: Traits = Traits::bit(0);
const HAS_INTERLOCK: Traits = Traits::bit(1);
const HAS_MAXIMAL_RECONVERGENCE: Traits = Traits::bit(2);
const HAS_FAST_MATH_DEFAULT: Traits = Traits::bit(3);
const HAS_DEPTH_REPLACING: Traits = Traits::bit(4);

pub fn trait_of(mode: ExecutionMode) -> Traits {
    match mode {
        ExecutionMode::DerivativeGroupQuadsKHR | ExecutionMode::DerivativeGroupLinearKHR => {
            HAS_DERIVATIVE_GROUP
        }
        ExecutionMode::MaximallyReconvergesKHR => HAS_MAXIMAL_RECONVERGENCE,
        ExecutionMode::FPFastMathDefault => HAS_FAST_MATH_DEFAULT,
        ExecutionMode::DepthReplacing => HAS_DEPTH_REPLACING,
        _ if INTERLOCK_MODES.contains(&mode) => HAS_INTERLOCK,
        _ => Traits::NONE,
    }
}

pub const INTERLOCK_MODES: &[ExecutionMode] = &[
    ExecutionMode::PixelInterlockOrderedEXT,
    ExecutionMode::PixelInterlockUnorderedEXT,
    ExecutionMode::SampleInterlockOrderedEXT,
    ExecutionMode::SampleInterlockUnorderedEXT,
    ExecutionMode::ShadingRateInterlockOrderedEXT,
    ExecutionMode::ShadingRateInterlockUnorderedEXT,
];

pub fn stage_of(model: ExecutionModel) -> Stage {
    match model {
        ExecutionModel::Vertex => Vertex,
        ExecutionModel::TessellationControl => TessellationControl,
        ExecutionModel::TessellationEvaluation => TessellationEvaluation,
        ExecutionModel::Geometry => Geometry,
        ExecutionModel::Fragment => Fragment,
        ExecutionModel::GLCompute => Compute,
        ExecutionModel::TaskNV => TaskNv,
        ExecutionModel::MeshNV => MeshNv,
        ExecutionModel::TaskEXT => Task,
        ExecutionModel::MeshEXT => Mesh,
        ExecutionModel::RayGenerationKHR => RayGeneration,
        ExecutionModel::IntersectionKHR => Intersection,
        ExecutionModel::AnyHitKHR => AnyHit,
        ExecutionModel::ClosestHitKHR => ClosestHit,
        ExecutionModel::MissKHR => Miss,
        ExecutionModel::CallableKHR => Callable,
        _ => Kernel,
    }
}

const fn only(stages: StageSet) -> Limitation {
    Limitation::only_in(stages, &STAGE_LIMITATION)
}

const fn vulkan(stages: StageSet, vuid: u32) -> Limitation {
    only(stages).alias(vuid_name(vuid))
}

const fn built_in(excluded: &[Stage], vuid: u32) -> Limitation {
    Limitation::only_in(STAGES.without(stages(excluded)), &BUILT_IN_STAGE).alias(vuid_name(vuid))
}

const GROUP_MODE: &str = "the execution mode DerivativeGroupQuadsKHR or DerivativeGroupLinearKHR";

limitations! {
    pub static OF_INSTRUCTIONS;

    FRAGMENT_ONLY = only(stages(&[Fragment]));
    GEOMETRY_ONLY = only(stages(&[Geometry]));
    TASK_ONLY = only(stages(&[Task]));
    MESH_ONLY = only(stages(&[Mesh]));
    RAY_GENERATION_ONLY = only(stages(&[RayGeneration]));
    INTERSECTION_ONLY = only(stages(&[Intersection]));
    ANY_HIT_ONLY = only(stages(&[AnyHit]));
    CASTS_RAYS = only(RAY_CASTING);
    CALLS_SHADERS = only(RAY_CASTING.union(stages(&[Callable])));
    OLD_CONTROL_BARRIER = only(WORKGROUPS.union(stages(&[TessellationControl, Kernel])));

    DERIVATIVES = only(GROUPED_DERIVATIVES.union(stages(&[Fragment])))
        .needs("a fragment shader, or a compute, mesh or task shader with derivative groups");
    NEEDS_DERIVATIVE_GROUP = Limitation::requires(HAS_DERIVATIVE_GROUP, GROUPED_DERIVATIVES, &DERIVATIVE_GROUP, GROUP_MODE);
    WANTS_DERIVATIVE_GROUP = Limitation::requires(HAS_DERIVATIVE_GROUP, GROUPED_DERIVATIVES, &UNGROUPED_DERIVATIVE, GROUP_MODE);
    NEEDS_INTERLOCK = Limitation::requires(HAS_INTERLOCK, stages(&[Fragment]), &MODE_LIMITATION, "an interlock execution mode");
    NO_MAXIMAL_RECONVERGENCE = Limitation::forbids(HAS_MAXIMAL_RECONVERGENCE, &MODE_LIMITATION, "an entry point without MaximallyReconvergesKHR");
    NO_FAST_MATH_DEFAULT = Limitation::forbids(HAS_FAST_MATH_DEFAULT, &MODE_LIMITATION, "an entry point without FPFastMathDefault");

    WIDE_CONTROL_BARRIER = vulkan(WORKGROUPS.union(stages(&[TessellationControl])), 4682);
    WORKGROUP_EXECUTION_SCOPE = vulkan(WORKGROUPS.union(stages(&[TessellationControl])), 4637);
    WORKGROUP_MEMORY_SCOPE = vulkan(WORKGROUPS.union(stages(&[TessellationControl])), 7321);
    GLSL_WORKGROUP_MEMORY_SCOPE = vulkan(STAGES.without(stages(&[TessellationControl])), 7320);
    SHADER_CALL_SCOPE = vulkan(RAY_TRACING, 4640);

    OUTPUT_STORAGE = vulkan(STAGES.without(RAY_TRACING).without(stages(&[Compute])), 4644);
    WORKGROUP_STORAGE = vulkan(WORKGROUPS, 4645);
    RAY_PAYLOAD_STORAGE = vulkan(RAY_CASTING, 4698);
    INCOMING_RAY_PAYLOAD_STORAGE = vulkan(stages(&[AnyHit, ClosestHit, Miss]), 4699);
    HIT_ATTRIBUTE_STORAGE = vulkan(stages(&[Intersection, AnyHit, ClosestHit]), 4701);
    CALLABLE_DATA_STORAGE = vulkan(RAY_CASTING.union(stages(&[Callable])), 4704);
    INCOMING_CALLABLE_DATA_STORAGE = vulkan(stages(&[Callable]), 4705);
    SHADER_RECORD_STORAGE = vulkan(RAY_TRACING, 7119);
    TASK_PAYLOAD_STORAGE = only(stages(&[Task, Mesh]));
    HIT_OBJECT_ATTRIBUTE_STORAGE = only(RAY_CASTING);
    TILE_IMAGE_STORAGE = vulkan(stages(&[Fragment]), 8720);
    READS_OUTPUT = vulkan(STAGES.without(stages(&[Mesh])), 7107);
    WRITES_HIT_ATTRIBUTE = vulkan(STAGES.without(stages(&[AnyHit, ClosestHit])), 4703);

    NEEDS_DEPTH_REPLACING = Limitation::requires(HAS_DEPTH_REPLACING, stages(&[Fragment]), &BUILT_IN_STAGE, "the execution mode DepthReplacing")
        .alias(vuid_name(4216));
    EARLY_LAYER = built_in(&[Vertex, TessellationEvaluation], 4273).needs("the capability ShaderLayer there");
    EARLY_VIEWPORT = built_in(&[Vertex, TessellationEvaluation], 4405).needs("the capability ShaderViewportIndex there");
    UNFED_PRIMITIVE_ID = built_in(&[Fragment], 4333).needs("the capability Geometry, Tessellation or MeshShadingEXT there");
}

const OF_STORAGE: [(StorageClass, LimitId); 11] = [
    (StorageClass::TileImageEXT, TILE_IMAGE_STORAGE),
    (StorageClass::Output, OUTPUT_STORAGE),
    (StorageClass::Workgroup, WORKGROUP_STORAGE),
    (StorageClass::RayPayloadKHR, RAY_PAYLOAD_STORAGE),
    (StorageClass::IncomingRayPayloadKHR, INCOMING_RAY_PAYLOAD_STORAGE),
    (StorageClass::HitAttributeKHR, HIT_ATTRIBUTE_STORAGE),
    (StorageClass::CallableDataKHR, CALLABLE_DATA_STORAGE),
    (StorageClass::IncomingCallableDataKHR, INCOMING_CALLABLE_DATA_STORAGE),
    (StorageClass::ShaderRecordBufferKHR, SHADER_RECORD_STORAGE),
    (StorageClass::TaskPayloadWorkgroupEXT, TASK_PAYLOAD_STORAGE),
    (StorageClass::HitObjectAttributeNV, HIT_OBJECT_ATTRIBUTE_STORAGE),
];

/// What any use of a pointer into `storage` incurs.
pub fn of_storage(storage: StorageClass, facts: &Facts) -> Option<LimitId> {
    match storage {
        StorageClass::Output | StorageClass::Workgroup if !facts.is_vulkan => None,
        StorageClass::HitObjectAttributeEXT => Some(HIT_OBJECT_ATTRIBUTE_STORAGE),
        _ => OF_STORAGE.iter().find(|(own, _)| *own == storage).map(|&(_, limit)| limit),
    }
}

pub fn table() -> &'static [Limitation] {
    &built_ins::LIMITATIONS.table
}

/// What incurs a limitation, where the instruction's name would not say it.
pub fn subject(limit: LimitId) -> Option<String> {
    let text = match limit {
        WIDE_CONTROL_BARRIER => "a control barrier beyond the subgroup",
        WORKGROUP_EXECUTION_SCOPE => "the execution scope Workgroup",
        WORKGROUP_MEMORY_SCOPE => "the memory scope Workgroup",
        GLSL_WORKGROUP_MEMORY_SCOPE => "the memory scope Workgroup, under the GLSL450 memory model,",
        SHADER_CALL_SCOPE => "the memory scope ShaderCallKHR",
        NO_MAXIMAL_RECONVERGENCE => "a join of paths that no construct declares",
        READS_OUTPUT => "a read of an output",
        WRITES_HIT_ATTRIBUTE => "a write to a hit attribute",
        NEEDS_DEPTH_REPLACING => "the built-in FragDepth",
        EARLY_LAYER => "the built-in Layer",
        EARLY_VIEWPORT => "the built-in ViewportIndex",
        UNFED_PRIMITIVE_ID => "the built-in PrimitiveId",
        _ => {
            let storage = OF_STORAGE.iter().find(|(_, own)| *own == limit);
            return storage
                .map(|(storage, _)| format!("{} storage", storage.name()))
                .or_else(|| built_ins::subject(limit));
        }
    };
    Some(text.to_owned())
}
