//! What an entry point settles for all that it reaches.

use shaderval_stages::Stage;

use crate::variation::{Among, Variation};

/// The subgroups of desktop GPUs have this many invocations, or twice as many.
const USUAL_SUBGROUP: u32 = 32;

/// The size of a workgroup along one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Extent {
    Fixed(u32),
    /// The host chooses it.
    Open,
}

/// What an entry point says about its invocations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Context {
    pub stage: Stage,
    /// All axes are open in a stage that has no workgroups.
    pub workgroup: [Extent; 3],
    /// The least size of a subgroup, if the entry point asks for one.
    pub subgroup: Option<u32>,
}

impl Context {
    /// The product of the sizes along the first axes, if all of those are fixed.
    fn invocations(&self, axes: usize) -> Option<u32> {
        self.workgroup[..axes].iter().try_fold(1u32, |product, extent| match extent {
            Extent::Fixed(size) => Some(product.saturating_mul(*size)),
            Extent::Open => None,
        })
    }

    /// Whether each invocation is a workgroup by itself, so that nothing can diverge.
    pub(crate) fn is_alone(&self) -> bool {
        self.invocations(3) == Some(1)
    }

    /// Where control flow must differ for a barrier to be evidently wrong. A workgroup may be a single subgroup.
    pub(crate) fn barrier_group(&self) -> Among {
        let has_several =
            self.invocations(3).is_some_and(|all| all > self.subgroup.unwrap_or(USUAL_SUBGROUP));
        if has_several || self.stage == Stage::TessellationControl {
            Among::WORKGROUP
        } else {
            Among::SUBGROUP
        }
    }

    /// The variation of an invocation's position in its workgroup, along one axis.
    pub fn local_id(&self, axis: usize) -> Variation {
        let widest_subgroup = self.subgroup.unwrap_or(2 * USUAL_SUBGROUP);
        match self.workgroup.get(axis) {
            None | Some(Extent::Fixed(1)) => Variation::NONE,
            Some(&Extent::Fixed(size)) if self.invocations(axis).is_some_and(|row| row < widest_subgroup) => {
                Variation::of_position(Among::ALL, size)
            }
            // A subgroup usually lies within one row, but nothing promises that.
            Some(&Extent::Fixed(size)) => Variation::of_position(Among::SUBGROUPS, size) | Variation::UNKNOWN,
            // Hosts widen the first axis, but often leave the others at 1.
            Some(Extent::Open) if axis == 0 => Variation::of_position(Among::ALL, 1),
            Some(Extent::Open) => Variation::UNKNOWN,
        }
    }

    /// The variation of an invocation's position in the dispatch, along one axis.
    pub fn global_id(&self, axis: usize) -> Variation {
        self.local_id(axis) | Variation::evident(Among::DRAW)
    }

    /// The variation of an invocation's number in its workgroup.
    pub fn local_index(&self) -> Variation {
        Variation::of_position(Among::ALL, self.invocations(3).unwrap_or(1))
    }

    /// The variation of an input that the stage before writes, and that is not interpolated.
    pub fn passed_input(&self) -> Variation {
        Variation::possible(if self.stage == Stage::Fragment { Among::PRIMITIVES } else { Among::ALL })
    }
}
