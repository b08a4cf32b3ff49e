//! What only some stages may do.

use shaderval_options::Dialect;
use shaderval_stages::Stage::*;
use shaderval_stages::{Limitation, StageSet, limitations};

use crate::rules;

pub fn stages_of(dialect: Dialect) -> StageSet {
    match dialect {
        Dialect::Standard => StageSet::of(&[Vertex, Fragment, Compute]),
        Dialect::Wgpu => {
            StageSet::of(&[Vertex, Fragment, Compute, Task, Mesh, RayGeneration, AnyHit, ClosestHit, Miss])
        }
    }
}

limitations! {
    pub static TABLE;
    /// Derivatives, sampling at an implicit level, and `discard`.
    FRAGMENT_ONLY = Limitation::only_in(StageSet::of(&[Fragment]), &rules::FRAGMENT_ONLY);
    /// Barriers and workgroup variables.
    COMPUTE_ONLY = Limitation::only_in(StageSet::of(&[Compute, Task, Mesh]), &rules::COMPUTE_ONLY);
    /// Writable storage, atomics and subgroup operations.
    NOT_VERTEX = Limitation::only_in(StageSet::of(&[Fragment, Compute, Task, Mesh]), &rules::NOT_IN_VERTEX);
    TASK_OR_MESH = Limitation::only_in(StageSet::of(&[Task, Mesh]), &rules::TASK_PAYLOAD_STAGE);
    TRACES_RAYS = Limitation::only_in(StageSet::of(&[RayGeneration, ClosestHit, Miss]), &rules::TRACE_STAGE);
    HAS_INCOMING_RAY = Limitation::only_in(StageSet::of(&[AnyHit, ClosestHit, Miss]), &rules::INCOMING_RAY_STAGE);
}
