//! What a module says before it is specialised, and no longer after.

use rustc_hash::FxHashSet;
use shaderval_pipeline::Values;
use shaderval_pipeline::reflection::{Constant, shown_float};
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

/// A float of 16 bits: a sign, 5 bits of exponent and 10 of fraction.
fn half_float(bits: u32) -> f64 {
    let (exponent, fraction) = ((bits >> 10) & 0x1F, f64::from(bits & 0x3FF) / 1024.0);
    let size = match exponent {
        0 => fraction * 2f64.powi(-14),
        0x1F if fraction == 0.0 => f64::INFINITY,
        0x1F => f64::NAN,
        _ => (1.0 + fraction) * 2f64.powi(exponent.cast_signed() - 15),
    };
    if bits & 0x8000 == 0 { size } else { -size }
}

/// `None` for a float of another encoding than IEEE's.
fn default_of(constant: Node<'_>) -> Option<String> {
    let ty = constant.ty();
    Some(match (constant.op(), ty.op(), ty.words(), constant.words()) {
        (Op::SpecConstantTrue, ..) => "true".into(),
        (Op::SpecConstantFalse, ..) => "false".into(),
        (_, Op::TypeInt, [_, 0], _) => constant.default_value()?.to_string(),
        (_, Op::TypeInt, ..) => constant.default_signed()?.to_string(),
        (_, Op::TypeFloat, [16], &[bits]) => shown_float(half_float(bits), 16),
        (_, Op::TypeFloat, [32], &[bits]) => shown_float(f32::from_bits(bits).into(), 32),
        (_, Op::TypeFloat, [64], &[low, high]) => {
            shown_float(f64::from_bits(u64::from(low) | u64::from(high) << 32), 64)
        }
        _ => return None,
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
            default: default_of(decorated.target()),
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
