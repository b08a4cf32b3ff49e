//! The rules, a file for each family, and the order in which they run.

mod bitwise;
mod derivatives;
pub mod entry_points;
mod expect;
pub mod limits;

use prelude::*;
use shaderval_stages::Program;

use crate::resolve::Resolved;

/// What nearly every family needs.
mod prelude {
    pub use shaderval_diagnostics::rules;
    pub use shaderval_spirv_syntax::{Capability, Decoration, Extension, Op, StorageClass};

    pub use super::expect::RESULT;
    pub use super::expect::Want::{self, *};
    pub use crate::finding::{Checked, Finding, Findings};
    pub use crate::function::{Limits, Scope};
    pub(crate) use crate::limitations as limit;
    pub use crate::module::*;
    pub(crate) use crate::opcodes::among;
}

pub fn check_globals(_module: &Module, _is_broken: &mut [bool], _findings: &mut Findings) {}

pub fn check_local(inst: Node<'_>, _scope: &Scope<'_>, limits: &mut Limits) -> Checked {
    match inst.op() {
        among!(Op: DPdx | DPdy | Fwidth | DPdxFine | DPdyFine | FwidthFine | DPdxCoarse | DPdyCoarse | FwidthCoarse) => {
            derivatives::check(inst, limits)
        }
        among!(Op: ShiftRightLogical | ShiftRightArithmetic | ShiftLeftLogical | BitwiseOr | BitwiseXor | BitwiseAnd | Not
            | BitFieldInsert | BitFieldSExtract | BitFieldUExtract | BitReverse | BitCount) => {
            bitwise::check(inst)
        }
        _ => Ok(()),
    }
}

pub fn check_module(
    _resolved: &Resolved,
    _entries: &[entry_points::Entry<'_>],
    _program: &Program<'_>,
    _findings: &mut Findings,
) {
}
