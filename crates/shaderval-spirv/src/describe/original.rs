//! What a module says before it is specialised, and no longer after.

use rustc_hash::FxHashSet;
use shaderval_pipeline::Values;
use shaderval_pipeline::reflection::Constant;
use shaderval_spirv_syntax::{BuiltIn, Decoration, ExecutionMode, Op, StorageClass};

use super::used::OPERAND;
use crate::module::{Decorated, InFile, Module, Node};
use crate::wording::Wording;

#[derive(Default)]
pub struct Original {
    pub(super) constants: Vec<Constant>,
    /// The ids of the types that hold, at any depth, an array whose length is a specialisation constant.
    holders: FxHashSet<u32>,
    /// The width of a workgroup is a specialisation constant that has only its default, which is often a placeholder.
    pub(super) has_open_width: bool,
    /// The same holds, and such constants give the size of a variable of the workgroup too.
    pub(super) has_open_memory: bool,
}

fn has_open_width(module: &Module, values: &Values) -> bool {
    let sized = module.all_decorations().filter(|decorated| decorated.is_built_in(BuiltIn::WorkgroupSize));
    let constants =
        sized.map(|decorated| decorated.target()).filter(|size| size.op() == Op::SpecConstantComposite);
    let entries = module.entries();
    let modes = entries.iter().filter_map(|entry| entry.mode(ExecutionMode::LocalSizeId));
    let by_id = modes.filter(|mode| mode.op() == Op::ExecutionModeId).map(|mode| mode.arg(OPERAND));
    constants.map(|size| size.arg(0)).chain(by_id).any(|width| {
        match width.decoration_value(Decoration::SpecId) {
            Some(id) => values.iter().all(|(given, _)| *given != id.to_string()),
            None => width.class().is_spec_constant && values.is_empty(),
        }
    })
}

impl Original {
    /// `values` are those that the specialisation sets.
    pub fn of<'m>(module: &'m Module, wording: &Wording<'m>, values: &Values) -> Self {
        let settable = module.all_decorations().filter(|decorated| decorated.kind() == Decoration::SpecId);
        let constant = |decorated: Decorated<'_>| Constant {
            name: wording.name_of(decorated.target()),
            id: Some(decorated.value()),
            ty: wording.type_name(decorated.target().ty()),
        };
        let mut original = Self {
            constants: settable.map(constant).collect(),
            holders: FxHashSet::default(),
            has_open_width: has_open_width(module, values),
            has_open_memory: false,
        };
        let is_specialised = |ty: Node<'_>| ty.op() == Op::TypeArray && ty.arg(1).class().is_spec_constant;
        for ty in module.declarations().filter(|ty| ty.is_array() || ty.op() == Op::TypeStruct) {
            if ty.args_from(0).any(|part| is_specialised(part) || original.holds_specialised_array(part)) {
                original.holders.extend(ty.id());
            }
        }
        let is_shared =
            |node: &Node<'_>| node.op() == Op::Variable && node.storage_class() == StorageClass::Workgroup;
        let mut shared = module.declarations().filter(is_shared).map(|variable| variable.data_type());
        original.has_open_memory = original.has_open_width
            && shared.any(|ty| is_specialised(ty) || original.holds_specialised_array(ty));
        original
    }

    pub(super) fn holds_specialised_array(&self, ty: Node<'_>) -> bool {
        ty.id().is_some_and(|id| self.holders.contains(&id))
    }
}
