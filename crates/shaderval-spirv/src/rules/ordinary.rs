//! Shortcuts past the rules, for the instructions about which they would have nothing to say. A debug build
//! runs the rules all the same, and compares.

use super::prelude::*;

/// Whether `operands::in_function` can be skipped.
///
/// `block` is the label of the instruction's block. Nothing that the instruction names may be broken.
#[inline(always)]
pub fn is_ordinary(inst: Node<'_>, scope: &Scope<'_>, block: Node<'_>) -> bool {
    let is_plain = |value: Node<'_>, allows_pointers| {
        value.care() <= if allows_pointers { Care::Pointer } else { Care::None }
    };
    let class = inst.class();
    (!inst.has_result_type() || is_plain(inst, class.gives_pointers))
        && inst.id_args().all(|(n, arg)| match arg.op() {
            _ if is_plain(arg, class.takes_pointers) && is_available(arg, inst, scope, block) => {
                !arg.is_debug()
            }
            Op::Label => class.takes_any_id && scope.contains(arg),
            Op::ExtInstImport => n == 0 && inst.op() == Op::ExtInst,
            Op::Function => n == 0 && inst.op() == Op::FunctionCall && is_plain(arg, true),
            _ => false,
        })
}

/// Whether every rule can be skipped, as it declares, loads or stores a plain local variable. Half of the
/// instructions of unoptimised code do. The conditions are those of [`is_ordinary`].
#[inline(always)]
pub fn is_plain_access(inst: Node<'_>, scope: &Scope<'_>, block: Node<'_>) -> bool {
    match (inst.op(), inst.arg_count()) {
        (Op::Load, 1) | (Op::Store, 2) => {
            let pointer = inst.arg(0);
            let is_load = inst.op() == Op::Load;
            let value = if is_load { inst } else { inst.arg(1) };
            pointer.ty().is_plain_pointer_to_type_of(value)
                && value.care() == Care::None
                && is_available(pointer, inst, scope, block)
                && (is_load || is_available(value, inst, scope, block))
                && !pointer.is_debug()
                && !value.is_debug()
        }
        (Op::Variable, 1) => {
            inst.ty().is_plain_pointer()
                && inst.storage_class() == StorageClass::Function
                && !inst.has_decorations()
        }
        _ => false,
    }
}

#[inline(always)]
fn is_available(arg: Node<'_>, inst: Node<'_>, scope: &Scope<'_>, block: Node<'_>) -> bool {
    scope.is_global(arg)
        || scope.is_between(arg, block, inst)
        || scope.is_between(arg, scope.function(), inst)
            && scope.flow.is_some_and(
                #[inline(always)]
                |flow| flow.is_available(scope.blocks.block_of(arg), scope.blocks.block_of(inst)),
            )
}
