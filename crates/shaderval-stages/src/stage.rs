//! The stages of all three languages, and sets of them.

use serde::{Deserialize, Serialize};

macro_rules! stages {
    ($($stage:ident $name:literal,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum Stage { $($stage),+ }

        impl Stage {
            pub const ALL: &[Self] = &[$(Self::$stage),+];

            pub fn name(self) -> &'static str {
                match self { $(Self::$stage => $name),+ }
            }
        }
    };
}

stages! {
    Vertex "vertex",
    TessellationControl "tessellation-control",
    TessellationEvaluation "tessellation-evaluation",
    Geometry "geometry",
    Fragment "fragment",
    Compute "compute",
    Kernel "kernel",
    Task "task",
    Mesh "mesh",
    TaskNv "task-nv",
    MeshNv "mesh-nv",
    RayGeneration "ray-generation",
    Intersection "intersection",
    AnyHit "any-hit",
    ClosestHit "closest-hit",
    Miss "miss",
    Callable "callable",
    Node "node",
}

/// A set of stages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct StageSet(u32);

impl StageSet {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self::of(Stage::ALL);

    pub const fn of(stages: &[Stage]) -> Self {
        let (mut bits, mut index) = (0, 0);
        while index < stages.len() {
            bits |= 1 << stages[index] as u32;
            index += 1;
        }
        Self(bits)
    }

    pub const fn includes(self, other: Self) -> bool {
        other.0 & !self.0 == 0
    }

    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub const fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub const fn contains(self, stage: Stage) -> bool {
        self.0 & 1 << stage as u32 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Stage> {
        Stage::ALL.iter().copied().filter(move |&stage| self.contains(stage))
    }
}
