//! A shortcut past `operands::in_function`, for the instructions about which it would have nothing to say.

use super::prelude::*;

/// `block` is the label of the instruction's block. Nothing that the instruction names may be broken.
#[inline(always)]
pub fn is_ordinary(inst: Node<'_>, scope: &Scope<'_>, block: Node<'_>) -> bool {
    let is_plain = |value: Node<'_>, allows_pointers| {
        value.care() <= if allows_pointers { Care::Pointer } else { Care::None }
    };
    let class = inst.class();
    let is_available = |arg: Node<'_>| {
        let dominates = || {
            scope.flow.is_some_and(|flow| {
                flow.is_available(scope.blocks.block_of(arg), scope.blocks.block_of(inst))
            })
        };
        scope.is_global(arg)
            || scope.is_between(arg, block, inst)
            || scope.is_between(arg, scope.function(), inst) && dominates()
    };
    (!inst.has_result_type() || is_plain(inst, class.gives_pointers))
        && inst.id_args().all(|(n, arg)| match arg.op() {
            _ if is_plain(arg, class.takes_pointers) && is_available(arg) => !arg.is_debug(),
            Op::Label => class.takes_any_id && scope.contains(arg),
            Op::ExtInstImport => n == 0 && inst.op() == Op::ExtInst,
            Op::Function => n == 0 && inst.op() == Op::FunctionCall && is_plain(arg, true),
            _ => false,
        })
}
