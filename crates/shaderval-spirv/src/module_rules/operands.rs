//! What holds for every id that an instruction outside the functions names.

use super::prelude::*;
use crate::rules::operands::{
    Operands, defined, function_use, non_value, restricted_result, result_type, too_early,
};
use crate::rules::pointers;

#[inline]
pub fn in_declaration(
    inst: Node<'_>,
    is_broken: &[bool],
    is_announced: impl Fn(Node<'_>) -> bool,
) -> Checked<Operands> {
    let is_broken = |node: Node<'_>| is_broken.get(node.index().get()) == Some(&true);
    let mut names_broken = false;
    if inst.has_result_type() {
        names_broken = is_broken(result_type(inst)?);
        if !names_broken {
            restricted_result(inst)?;
        }
    }
    for (n, arg) in inst.id_args() {
        defined(inst, n, arg)?;
        if arg.op() == Op::Function {
            function_use(inst, n)?;
        } else if arg.index() >= inst.index() && !is_announced(arg) {
            return Err(too_early(inst, n, arg));
        } else if is_broken(arg) {
            names_broken = true;
        } else if !arg.has_result_type() || arg.is_debug() {
            non_value(inst, n, arg)?;
        } else if arg.ty().holds(Contents::LOGICAL_POINTER) && inst.op() != Op::SpecConstantOp {
            pointers::check_argument(inst, n)?;
        }
    }
    Ok(if names_broken { Operands::Broken } else { Operands::Sound })
}
