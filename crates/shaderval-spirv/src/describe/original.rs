//! What a module says before it is specialised, and no longer after.

use rustc_hash::FxHashSet;
use shaderval_pipeline::reflection::Constant;
use shaderval_spirv_syntax::{Decoration, Op};

use crate::module::{Decorated, InFile, Module, Node};
use crate::wording::Wording;

#[derive(Default)]
pub struct Original {
    pub(super) constants: Vec<Constant>,
    /// The ids of the types that hold, at any depth, an array whose length is a specialisation constant.
    holders: FxHashSet<u32>,
}

impl Original {
    pub fn of<'m>(module: &'m Module, wording: &Wording<'m>) -> Self {
        let settable = module.all_decorations().filter(|decorated| decorated.kind() == Decoration::SpecId);
        let constant = |decorated: Decorated<'_>| Constant {
            name: wording.name_of(decorated.target()),
            id: Some(decorated.value()),
            ty: wording.type_name(decorated.target().ty()),
        };
        let mut original =
            Self { constants: settable.map(constant).collect(), holders: FxHashSet::default() };
        for ty in module.declarations().filter(|ty| ty.is_array() || ty.op() == Op::TypeStruct) {
            let is_specialised =
                |part: Node<'_>| part.op() == Op::TypeArray && part.arg(1).class().is_spec_constant;
            if ty.args_from(0).any(|part| is_specialised(part) || original.holds_specialised_array(part)) {
                original.holders.extend(ty.id());
            }
        }
        original
    }

    pub(super) fn holds_specialised_array(&self, ty: Node<'_>) -> bool {
        ty.id().is_some_and(|id| self.holders.contains(&id))
    }
}
