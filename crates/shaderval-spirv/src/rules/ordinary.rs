//! A shortcut past `operands::in_function`, for the instructions about which it would have nothing to say.

use shaderval_spirv_syntax::Index;

use super::operands::RESTRICTED;
use super::prelude::*;

/// What the values of a type need to be checked for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Care {
    None,
    /// Only that the instruction takes or gives pointers.
    Pointer,
    All,
}

/// By instruction, up to the first function. Empty if some declaration is broken.
pub fn care_of_types(module: &Module, is_broken: &[bool]) -> Vec<Care> {
    if is_broken.contains(&true) {
        return Vec::new();
    }
    let mut table = vec![Care::All; is_broken.len()];
    for ty in module.declarations().filter(|node| node.class().is_type) {
        table[ty.index().get()] = match ty.op() {
            Op::TypeFunction => Care::All,
            _ if ty.holds(RESTRICTED.or(Contents::STAGE_POINTER)) => Care::All,
            // An input may be a built-in.
            _ if ty.storage() == Some(StorageClass::Input) => Care::All,
            _ if ty.holds(Contents::LOGICAL_POINTER) => Care::Pointer,
            _ => Care::None,
        };
    }
    // So may a constant.
    for own in module.all_decorations().filter(|own| own.kind() == Decoration::BuiltIn) {
        table[own.target().type_index().get().min(is_broken.len() - 1)] = Care::All;
    }
    table
}

/// `block` is the label of the instruction's block.
#[inline(always)]
pub fn is_ordinary(inst: Node<'_>, scope: &Scope<'_>, care: &[Care], block: Index) -> bool {
    let needs_at_most = |node: Node<'_>, allows_pointers| {
        care.get(node.type_index().get())
            .is_some_and(|&own| own <= if allows_pointers { Care::Pointer } else { Care::None })
    };
    let class = inst.class();
    let is_available = |arg: Node<'_>| {
        let is_dominating = || {
            scope.flow.is_some_and(|flow| {
                flow.is_available(scope.blocks.block_of(arg), scope.blocks.block_of(inst))
            })
        };
        arg.index().get() < care.len()
            || arg.index() < inst.index()
                && (arg.index() > block || arg.index() > scope.function.index() && is_dominating())
    };
    (!inst.has_result_type() || needs_at_most(inst, class.gives_pointers))
        && inst.id_args().all(|(n, arg)| match arg.op() {
            _ if needs_at_most(arg, class.takes_pointers) && is_available(arg) => !arg.is_debug(),
            Op::Label => class.takes_any_id && scope.contains(arg),
            Op::ExtInstImport => n == 0 && inst.op() == Op::ExtInst,
            Op::Function => n == 0 && inst.op() == Op::FunctionCall && needs_at_most(arg, true),
            _ => false,
        })
}
