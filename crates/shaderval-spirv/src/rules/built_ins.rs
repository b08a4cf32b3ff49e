//! The limitations that a function incurs by naming a built-in.

use shaderval_spirv_syntax::BuiltIn;
use shaderval_stages::LimitId;

use super::prelude::*;
use crate::built_ins::{Type, row_of};

#[inline]
pub fn incur_limitations(global: Node<'_>, limits: &mut Limits) {
    let storage = global.ty().storage();
    if !matches!(storage, None | Some(StorageClass::Input | StorageClass::Output)) {
        return;
    }
    for decorated in global.built_ins() {
        let Some((position, row)) = row_of(BuiltIn(decorated.value())) else { continue };
        let of_row = limit::of_built_in(position);
        let is_arrayed =
            decorated.member().is_none() && global.is_variable() && !row.ty.fits(global.data_type());
        let incurred = [
            of_row.any_use,
            if storage == Some(StorageClass::Input) { of_row.input } else { of_row.output },
            of_row.array.filter(|_| is_arrayed),
            beyond_the_table(row.built_in, global.facts()),
        ];
        incurred.into_iter().flatten().for_each(|limit| limits.add_once(limit));
    }
}

/// Some built-ins need a mode, or reach more stages with a capability.
fn beyond_the_table(built_in: BuiltIn, facts: &Facts) -> Option<LimitId> {
    use Capability as C;
    let (limit, lifted_by): (_, &[C]) = match built_in {
        BuiltIn::FragDepth => (limit::NEEDS_DEPTH_REPLACING, &[]),
        BuiltIn::Layer => (limit::EARLY_LAYER, &[C::ShaderViewportIndexLayerEXT, C::ShaderLayer]),
        BuiltIn::ViewportIndex => {
            (limit::EARLY_VIEWPORT, &[C::ShaderViewportIndexLayerEXT, C::ShaderViewportIndex])
        }
        BuiltIn::PrimitiveId => {
            (limit::UNFED_PRIMITIVE_ID, &[C::Geometry, C::Tessellation, C::MeshShadingEXT, C::MeshShadingNV])
        }
        _ => return None,
    };
    (!facts.has_any(lifted_by)).then_some(limit)
}

impl Type {
    pub fn fits(self, ty: Node<'_>) -> bool {
        match self {
            Self::Anything => true,
            Self::Value(shape) => ty.is(shape),
            Self::Array(shape, length) => {
                ty.op() == Op::TypeArray
                    && ty.element().is(shape)
                    && (length == 0 || ty.length() == Some(length))
            }
            Self::Transform => ty.op() == Op::TypeMatrix && ty.count() == 4 && ty.element().is(F32.vec(3)),
        }
    }

    pub fn describe(self) -> String {
        match self {
            Self::Anything => "any type".to_owned(),
            Self::Value(shape) => shape.describe(),
            Self::Array(shape, 0) => format!("an array, each element {}", shape.describe()),
            Self::Array(shape, length) => format!("an array of {length}, each {}", shape.describe()),
            Self::Transform => "a matrix of 4 columns of three 32-bit floats".to_owned(),
        }
    }
}
