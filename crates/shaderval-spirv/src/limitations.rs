//! Everything in SPIR-V that only some entry points may reach.

use std::sync::LazyLock;

use shaderval_diagnostics::{Code, rules};
use shaderval_spirv_syntax::{ExecutionMode, StorageClass};
use shaderval_stages::Stage::*;
use shaderval_stages::{LimitId, Limitation, Stage, StageSet, Traits, limitations};

use crate::built_ins::{
    Aspect, BUILT_IN_ARRAYED_IN_WRONG_STAGE, BUILT_IN_IN_WRONG_DIRECTION, BUILT_IN_IN_WRONG_STAGE,
    BUILT_IN_WITHOUT_CAPABILITY, DEPTH_WITHOUT_MODE, ROWS, Row,
};
use crate::facts::Facts;
use crate::finding::vuid_name;

use crate::stages::{RAY_TRACING, STAGES, WORKGROUPS, stages};

rules! {
    language: Spirv, spec: "SPIR-V: Entry Point and Execution Model";

    /// An instruction, a scope or a storage class that belongs to some stages is reached only from entry
    /// points of those stages.
    ///
    /// The error shows the calls that lead to it. `shaderval stages` shows what narrows each function.
    STAGE_LIMITATION = "stage-limitation", aliases: vuids![4637, 4640, 4644, 4645, 4682, 4698, 4699, 4701, 4703, 4704, 4705, 7107, 7119, 7320, 7321, 8720], codes: {
        /// Only a fragment shader discards, interpolates, or reads an attachment.
        FRAGMENT_INSTRUCTION = "fragment-instruction";
        /// Only a geometry shader emits vertices.
        GEOMETRY_INSTRUCTION = "geometry-instruction";
        /// Only a task shader emits mesh tasks.
        TASK_INSTRUCTION = "task-instruction";
        /// Only a mesh shader sets mesh outputs.
        MESH_INSTRUCTION = "mesh-instruction";
        /// Only a ray generation shader reorders invocations.
        RAY_GENERATION_INSTRUCTION = "ray-generation-instruction";
        /// Only an intersection shader reports an intersection.
        INTERSECTION_INSTRUCTION = "intersection-instruction";
        /// Only an any-hit shader ignores an intersection or ends a ray.
        ANY_HIT_INSTRUCTION = "any-hit-instruction";
        /// Only ray generation, closest-hit and miss shaders trace rays and use hit objects.
        RAY_CAST_IN_WRONG_STAGE = "ray-cast-in-wrong-stage";
        /// Only those and callable shaders call a shader.
        CALLABLE_IN_WRONG_STAGE = "callable-in-wrong-stage";
        /// A control barrier beyond the subgroup, or any before SPIR-V 1.3, is in a stage with workgroups or patches.
        CONTROL_BARRIER_IN_WRONG_STAGE = "control-barrier-in-wrong-stage";
        /// Only fragment, compute, mesh and task shaders take derivatives.
        DERIVATIVE_IN_WRONG_STAGE = "derivative-in-wrong-stage";
        /// The scopes Workgroup and ShaderCallKHR are used in stages that have them.
        SCOPE_IN_WRONG_STAGE = "scope-in-wrong-stage";
        /// A storage class is used in stages that have it.
        STORAGE_IN_WRONG_STAGE = "storage-in-wrong-stage";
        /// In Vulkan, a mesh shader does not read its outputs.
        MESH_OUTPUT_READ = "mesh-output-read";
        /// Only an intersection shader writes hit attributes.
        HIT_ATTRIBUTE_WRITTEN = "hit-attribute-written";
    };

    /// An entry point declares the execution modes that the code it reaches needs, and none that the code
    /// contradicts.
    MODE_LIMITATION = "mode-limitation", codes: {
        /// An entry point that reaches an interlock has an interlock mode.
        INTERLOCK_WITHOUT_MODE = "interlock-without-mode";
        /// Under MaximallyReconvergesKHR, paths join only where a construct says so.
        UNDECLARED_RECONVERGENCE = "undeclared-reconvergence";
        /// Under FPFastMathDefault, nothing is decorated NoContraction or Fast.
        FAST_MATH_AGAINST_DEFAULT = "fast-math-against-default";
    };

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

const fn only(code: &'static Code, stages: StageSet) -> Limitation {
    Limitation::only_in(stages, code)
}

const fn vulkan(code: &'static Code, stages: StageSet, vuid: u32) -> Limitation {
    only(code, stages).alias(vuid_name(vuid))
}

const fn built_in(excluded: &[Stage], vuid: u32) -> Limitation {
    Limitation::only_in(STAGES.without(stages(excluded)), &BUILT_IN_WITHOUT_CAPABILITY).alias(vuid_name(vuid))
}

const GROUP_MODE: &str = "the execution mode DerivativeGroupQuadsKHR or DerivativeGroupLinearKHR";

limitations! {
    pub static OF_INSTRUCTIONS;

    FRAGMENT_ONLY = only(&FRAGMENT_INSTRUCTION, stages(&[Fragment]));
    GEOMETRY_ONLY = only(&GEOMETRY_INSTRUCTION, stages(&[Geometry]));
    TASK_ONLY = only(&TASK_INSTRUCTION, stages(&[Task]));
    MESH_ONLY = only(&MESH_INSTRUCTION, stages(&[Mesh]));
    RAY_GENERATION_ONLY = only(&RAY_GENERATION_INSTRUCTION, stages(&[RayGeneration]));
    INTERSECTION_ONLY = only(&INTERSECTION_INSTRUCTION, stages(&[Intersection]));
    ANY_HIT_ONLY = only(&ANY_HIT_INSTRUCTION, stages(&[AnyHit]));
    CASTS_RAYS = only(&RAY_CAST_IN_WRONG_STAGE, RAY_CASTING);
    CALLS_SHADERS = only(&CALLABLE_IN_WRONG_STAGE, RAY_CASTING.union(stages(&[Callable])));
    OLD_CONTROL_BARRIER = only(&CONTROL_BARRIER_IN_WRONG_STAGE, WORKGROUPS.union(stages(&[TessellationControl, Kernel])));

    DERIVATIVES = only(&DERIVATIVE_IN_WRONG_STAGE, GROUPED_DERIVATIVES.union(stages(&[Fragment])))
        .needs("a fragment shader, or a compute, mesh or task shader with derivative groups");
    NEEDS_DERIVATIVE_GROUP = Limitation::requires(HAS_DERIVATIVE_GROUP, GROUPED_DERIVATIVES, &DERIVATIVE_GROUP, GROUP_MODE);
    WANTS_DERIVATIVE_GROUP = Limitation::requires(HAS_DERIVATIVE_GROUP, GROUPED_DERIVATIVES, &UNGROUPED_DERIVATIVE, GROUP_MODE);
    NEEDS_INTERLOCK = Limitation::requires(HAS_INTERLOCK, stages(&[Fragment]), &INTERLOCK_WITHOUT_MODE, "an interlock execution mode");
    NO_MAXIMAL_RECONVERGENCE = Limitation::forbids(HAS_MAXIMAL_RECONVERGENCE, &UNDECLARED_RECONVERGENCE, "an entry point without MaximallyReconvergesKHR");
    NO_FAST_MATH_DEFAULT = Limitation::forbids(HAS_FAST_MATH_DEFAULT, &FAST_MATH_AGAINST_DEFAULT, "an entry point without FPFastMathDefault");

    WIDE_CONTROL_BARRIER = vulkan(&CONTROL_BARRIER_IN_WRONG_STAGE, WORKGROUPS.union(stages(&[TessellationControl])), 4682);
    WORKGROUP_EXECUTION_SCOPE = vulkan(&SCOPE_IN_WRONG_STAGE, WORKGROUPS.union(stages(&[TessellationControl])), 4637);
    WORKGROUP_MEMORY_SCOPE = vulkan(&SCOPE_IN_WRONG_STAGE, WORKGROUPS.union(stages(&[TessellationControl])), 7321);
    GLSL_WORKGROUP_MEMORY_SCOPE = vulkan(&SCOPE_IN_WRONG_STAGE, STAGES.without(stages(&[TessellationControl])), 7320);
    SHADER_CALL_SCOPE = vulkan(&SCOPE_IN_WRONG_STAGE, RAY_TRACING, 4640);

    OUTPUT_STORAGE = vulkan(&STORAGE_IN_WRONG_STAGE, STAGES.without(RAY_TRACING).without(stages(&[Compute])), 4644);
    WORKGROUP_STORAGE = vulkan(&STORAGE_IN_WRONG_STAGE, WORKGROUPS, 4645);
    RAY_PAYLOAD_STORAGE = vulkan(&STORAGE_IN_WRONG_STAGE, RAY_CASTING, 4698);
    INCOMING_RAY_PAYLOAD_STORAGE = vulkan(&STORAGE_IN_WRONG_STAGE, stages(&[AnyHit, ClosestHit, Miss]), 4699);
    HIT_ATTRIBUTE_STORAGE = vulkan(&STORAGE_IN_WRONG_STAGE, stages(&[Intersection, AnyHit, ClosestHit]), 4701);
    CALLABLE_DATA_STORAGE = vulkan(&STORAGE_IN_WRONG_STAGE, RAY_CASTING.union(stages(&[Callable])), 4704);
    INCOMING_CALLABLE_DATA_STORAGE = vulkan(&STORAGE_IN_WRONG_STAGE, stages(&[Callable]), 4705);
    SHADER_RECORD_STORAGE = vulkan(&STORAGE_IN_WRONG_STAGE, RAY_TRACING, 7119);
    TASK_PAYLOAD_STORAGE = only(&STORAGE_IN_WRONG_STAGE, stages(&[Task, Mesh]));
    HIT_OBJECT_ATTRIBUTE_STORAGE = only(&STORAGE_IN_WRONG_STAGE, RAY_CASTING);
    TILE_IMAGE_STORAGE = vulkan(&STORAGE_IN_WRONG_STAGE, stages(&[Fragment]), 8720);
    READS_OUTPUT = vulkan(&MESH_OUTPUT_READ, STAGES.without(stages(&[Mesh])), 7107);
    WRITES_HIT_ATTRIBUTE = vulkan(&HIT_ATTRIBUTE_WRITTEN, STAGES.without(stages(&[AnyHit, ClosestHit])), 4703);

    NEEDS_DEPTH_REPLACING = Limitation::requires(HAS_DEPTH_REPLACING, stages(&[Fragment]), &DEPTH_WITHOUT_MODE, "the execution mode DepthReplacing")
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
        _ => OF_STORAGE.iter().find(|(class, _)| *class == storage).map(|&(_, limit)| limit),
    }
}

/// What each use of one built-in incurs.
pub struct OfBuiltIn {
    pub any_use: Option<LimitId>,
    /// As an array with an element for each vertex or primitive.
    pub array: Option<LimitId>,
    pub input: Option<LimitId>,
    pub output: Option<LimitId>,
}

struct Table {
    /// The limitations of instructions, followed by those of built-ins.
    limitations: Vec<Limitation>,
    /// The built-ins' limitations, in the order of [`ROWS`].
    built_ins: Vec<OfBuiltIn>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut limitations = OF_INSTRUCTIONS.to_vec();
    let of_row = |row: &Row| {
        // A stage that lacks the built-in altogether gets one error, not two.
        let mut exclude = |excluded: StageSet, aspect, code: &'static Code| {
            (excluded != StageSet::NONE).then(|| {
                limitations.push(
                    Limitation::only_in(STAGES.without(excluded), code).alias(vuid_name(row.vuid(aspect))),
                );
                LimitId(u8::try_from(limitations.len() - 1).expect("there are at most 256 limitations"))
            })
        };
        let is_never_arrayed = row.arrayed_in == StageSet::NONE;
        let not_arrayed_in =
            if is_never_arrayed { StageSet::NONE } else { row.stages.without(row.arrayed_in) };
        OfBuiltIn {
            any_use: exclude(STAGES.without(row.stages), Aspect::Stage, &BUILT_IN_IN_WRONG_STAGE),
            array: exclude(not_arrayed_in, Aspect::Type, &BUILT_IN_ARRAYED_IN_WRONG_STAGE),
            input: exclude(row.no_input_in, Aspect::NoInput, &BUILT_IN_IN_WRONG_DIRECTION),
            output: exclude(row.no_output_in, Aspect::NoOutput, &BUILT_IN_IN_WRONG_DIRECTION),
        }
    };
    let built_ins = ROWS.iter().map(of_row).collect();
    Table { limitations, built_ins }
});

pub fn table() -> &'static [Limitation] {
    &TABLE.limitations
}

/// `row` is a position in [`ROWS`].
pub fn of_built_in(row: usize) -> &'static OfBuiltIn {
    &TABLE.built_ins[row]
}

fn built_in_subject(limit: LimitId) -> Option<String> {
    ROWS.iter().zip(&TABLE.built_ins).find_map(|(row, incurred)| {
        let uses = [
            (incurred.any_use, "the built-in"),
            (incurred.array, "an array of the built-in"),
            (incurred.input, "the built-in input"),
            (incurred.output, "the built-in output"),
        ];
        let (_, words) = uses.into_iter().find(|&(incurred, _)| incurred == Some(limit))?;
        Some(format!("{words} {}", row.built_in.name()))
    })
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
            let storage = OF_STORAGE.iter().find(|(_, incurred)| *incurred == limit);
            return storage
                .map(|(storage, _)| format!("{} storage", storage.name()))
                .or_else(|| built_in_subject(limit));
        }
    };
    Some(text.to_owned())
}
