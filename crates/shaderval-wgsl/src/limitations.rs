//! What only some stages may do.

use shaderval_stages::Stage::{Compute, Fragment, Vertex};
use shaderval_stages::{Limitation, StageSet, limitations};

use crate::rules::STAGE;

pub const STAGES: StageSet = StageSet::of(&[Vertex, Fragment, Compute]);

limitations! {
    pub static TABLE;
    /// Derivatives, sampling at an implicit level, and `discard`.
    FRAGMENT_ONLY = Limitation::only_in(StageSet::of(&[Fragment]), &STAGE);
    /// Barriers and workgroup variables.
    COMPUTE_ONLY = Limitation::only_in(StageSet::of(&[Compute]), &STAGE);
    /// Writable storage, atomics and subgroup operations.
    NOT_VERTEX = Limitation::only_in(StageSet::of(&[Fragment, Compute]), &STAGE);
}
