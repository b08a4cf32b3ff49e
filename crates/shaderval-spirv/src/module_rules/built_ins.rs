//! The types and the storage of Vulkan's built-in variables.

use shaderval_spirv_syntax::BuiltIn;
use shaderval_stages::StageSet;

use super::prelude::*;
use crate::built_ins::{Aspect, BUILT_IN_STAGE, BUILT_IN_STORAGE, BUILT_IN_TYPE, Direction, Row, row_of};

/// Checks what a BuiltIn decoration stands on.
pub fn check_decoration(own: Decorated<'_>) -> Checked {
    let (built_in, target) = (BuiltIn(own.value()), own.target());
    ensure!(
        built_in != BuiltIn::VertexId,
        BUILT_IN_STAGE,
        "Vulkan has no built-in VertexId; use VertexIndex"
    );
    let Some((_, row)) = row_of(built_in) else { return Ok(()) };
    let stands_alone = row.direction == Direction::Heap
        || matches!(
            built_in,
            among!(BuiltIn: SubgroupId | NumSubgroups | SubgroupSize | SubgroupLocalInvocationId)
        )
        || (BuiltIn::SubgroupEqMask..=BuiltIn::SubgroupLtMask).contains(&built_in);
    ensure!(!stands_alone || own.member().is_none(), BUILT_IN_STORAGE, "{} cannot be a member", built_in);
    if row.direction == Direction::Constant && !target.is_constant() {
        let may_be_input = target.has(Capability::TileShadingQCOM);
        let is_input = may_be_input && target.ty().storage() == Some(StorageClass::Input);
        ensure!(
            is_input,
            BUILT_IN_STORAGE[if may_be_input { 10635 } else { 4426 }],
            "{} must decorate a constant",
            built_in
        );
    }
    if is_per_vertex(built_in) { Ok(()) } else { check_type(own, row) }
}

/// The members of gl_PerVertex, whose types matter only in a variable.
fn is_per_vertex(built_in: BuiltIn) -> bool {
    built_in <= BuiltIn::CullDistance
}

pub fn check_per_vertex_types(variable: Node<'_>) -> Checked {
    for own in variable.built_ins().filter(|own| is_per_vertex(BuiltIn(own.value()))) {
        let checked = row_of(BuiltIn(own.value())).map_or(Ok(()), |(_, row)| check_type(own, row));
        checked.map_err(|fault| {
            fault.related("the decoration", own.annotation()).related("what it decorates", own.target())
        })?;
    }
    Ok(())
}

fn check_type(own: Decorated<'_>, row: &Row) -> Checked {
    let (built_in, target) = (row.built_in, own.target());
    let ty = match own.member() {
        Some(member) if target.op() == Op::TypeStruct => target.arg(member),
        None if target.is_variable() => target.data_type(),
        _ => target.ty(),
    };
    let may_be_arrayed =
        own.member().is_none() && row.arrayed_in != StageSet::NONE && ty.op() == Op::TypeArray;
    let vuid = match built_in {
        _ if !target.has(Capability::MeshShadingEXT) => row.vuid(Aspect::Type),
        BuiltIn::Layer => 10592,
        BuiltIn::ViewportIndex => 10601,
        BuiltIn::PrimitiveShadingRateKHR => 10598,
        _ => row.vuid(Aspect::Type),
    };
    let fits = row.ty.fits(ty) || may_be_arrayed && row.ty.fits(ty.element());
    ensure!(fits, BUILT_IN_TYPE[vuid], "{} must be {}, but is {}", built_in, row.ty.describe(), ty);
    let is_loose = built_in == BuiltIn::CullPrimitiveEXT && own.member().is_some() && !target.is_block();
    ensure!(!is_loose, BUILT_IN_TYPE[vuid], "the struct that holds {} must be decorated Block", built_in);
    Ok(())
}

pub fn check_variable(variable: Node<'_>, storage: StorageClass) -> Checked {
    for own in variable.built_ins() {
        let Some((_, row)) = row_of(BuiltIn(own.value())) else { continue };
        let allowed: &[StorageClass] = match row.direction {
            Direction::In => &[StorageClass::Input],
            Direction::Out => &[StorageClass::Output],
            Direction::Either => &[StorageClass::Input, StorageClass::Output],
            Direction::Heap => &[StorageClass::UniformConstant],
            Direction::Constant => continue,
        };
        let is_per_patch = || {
            variable.is_decorated(Decoration::Patch)
                || own
                    .member()
                    .is_some_and(|n| own.target().member_decoration(n, Decoration::Patch).is_some())
        };
        let fault = if !allowed.contains(&storage) {
            let allowed = one_of(allowed.iter().map(|class| class.name()));
            fault!(
                BUILT_IN_STORAGE[row.vuid(Aspect::Storage)],
                "{} must be in {} storage, not {}",
                row.built_in,
                allowed,
                storage
            )
        } else if matches!(row.built_in, BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner) && !is_per_patch()
        {
            fault!(BUILT_IN_STORAGE[10880], "{} must be decorated Patch", row.built_in)
        } else {
            continue;
        };
        return Err(fault.related("its type", variable.ty()).related("the decoration", own.target()));
    }
    Ok(())
}
