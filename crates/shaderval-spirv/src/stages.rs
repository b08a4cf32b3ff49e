//! The stages that SPIR-V has, and the sets of them that rules name.

use shaderval_spirv_syntax::ExecutionModel;
use shaderval_stages::Stage::*;
use shaderval_stages::{Stage, StageSet};

pub const fn stages(stages: &[Stage]) -> StageSet {
    StageSet::of(stages)
}

pub const STAGES: StageSet = StageSet::ALL.without(stages(&[Node]));
pub const MESH: StageSet = stages(&[Mesh, MeshNv]);
pub const WORKGROUPS: StageSet = stages(&[Compute, Task, TaskNv]).union(MESH);
pub const TESSELLATION: StageSet = stages(&[TessellationControl, TessellationEvaluation]);
pub const RAY_TRACING: StageSet = stages(&[RayGeneration, Intersection, AnyHit, ClosestHit, Miss, Callable]);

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
