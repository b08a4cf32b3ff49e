//! The types and the storage of Vulkan's built-in variables.

use shaderval_spirv_syntax::BuiltIn;
use shaderval_stages::StageSet;

use super::prelude::*;
use crate::built_ins::{
    Aspect, BUILT_IN_AS_MEMBER, BUILT_IN_IN_WRONG_STORAGE, BUILT_IN_OF_WRONG_TYPE,
    CULL_PRIMITIVE_OUTSIDE_BLOCK, Direction, Row, TESSELLATION_LEVEL_NOT_PATCH, VERTEX_ID_IN_VULKAN,
    WORKGROUP_SIZE_NOT_CONSTANT, row_of,
};

/// Checks what a BuiltIn decoration stands on.
pub fn check_decoration(decorated: Decorated<'_>) -> Checked {
    let built_in = BuiltIn(decorated.value());
    let target = decorated.target();
    if built_in == BuiltIn::VertexId {
        return Err(fault!(VERTEX_ID_IN_VULKAN, "Vulkan has no built-in VertexId").hint("use VertexIndex"));
    }
    let Some((_, row)) = row_of(built_in) else { return Ok(()) };
    let stands_alone = row.direction == Direction::Heap
        || matches!(
            built_in,
            among!(BuiltIn: SubgroupId | NumSubgroups | SubgroupSize | SubgroupLocalInvocationId)
        )
        || (BuiltIn::SubgroupEqMask..=BuiltIn::SubgroupLtMask).contains(&built_in);
    ensure!(
        !stands_alone || decorated.member().is_none(),
        BUILT_IN_AS_MEMBER,
        "{} cannot be a member",
        built_in
    );
    if row.direction == Direction::Constant && !target.is_constant() {
        let may_be_input = target.has(Capability::TileShadingQCOM);
        let is_input = may_be_input && target.ty().storage() == Some(StorageClass::Input);
        ensure!(
            is_input,
            WORKGROUP_SIZE_NOT_CONSTANT[if may_be_input { 10635 } else { 4426 }],
            "{} must decorate a constant",
            built_in
        );
    }
    if is_per_vertex(built_in) { Ok(()) } else { check_type(decorated, row) }
}

/// The members of gl_PerVertex, whose types matter only in a variable.
fn is_per_vertex(built_in: BuiltIn) -> bool {
    built_in <= BuiltIn::CullDistance
}

pub fn check_per_vertex_types(variable: Node<'_>) -> Checked {
    for decorated in variable.built_ins().filter(|decorated| is_per_vertex(BuiltIn(decorated.value()))) {
        let checked =
            row_of(BuiltIn(decorated.value())).map_or(Ok(()), |(_, row)| check_type(decorated, row));
        checked.map_err(|fault| {
            fault
                .related("the decoration", decorated.annotation())
                .related("what it decorates", decorated.target())
        })?;
    }
    Ok(())
}

fn check_type(decorated: Decorated<'_>, row: &Row) -> Checked {
    let built_in = row.built_in;
    let target = decorated.target();
    let ty = match decorated.member() {
        Some(member) if target.op() == Op::TypeStruct => target.arg(member),
        None if target.is_variable() => target.data_type(),
        _ => target.ty(),
    };
    let may_be_arrayed =
        decorated.member().is_none() && row.arrayed_in != StageSet::NONE && ty.op() == Op::TypeArray;
    let vuid = match built_in {
        _ if !target.has(Capability::MeshShadingEXT) => row.vuid(Aspect::Type),
        BuiltIn::Layer => 10592,
        BuiltIn::ViewportIndex => 10601,
        BuiltIn::PrimitiveShadingRateKHR => 10598,
        _ => row.vuid(Aspect::Type),
    };
    let fits = row.ty.fits(ty) || may_be_arrayed && row.ty.fits(ty.element());
    ensure!(fits, BUILT_IN_OF_WRONG_TYPE[vuid], "{} must be {}, but is {}", built_in, row.ty.describe(), ty);
    let is_loose =
        built_in == BuiltIn::CullPrimitiveEXT && decorated.member().is_some() && !target.is_block();
    ensure!(
        !is_loose,
        CULL_PRIMITIVE_OUTSIDE_BLOCK[vuid],
        "the struct that holds {} must be decorated Block",
        built_in
    );
    Ok(())
}

pub fn check_variable(variable: Node<'_>, storage: StorageClass) -> Checked {
    for decorated in variable.built_ins() {
        let Some((_, row)) = row_of(BuiltIn(decorated.value())) else { continue };
        let allowed: &[StorageClass] = match row.direction {
            Direction::In => &[StorageClass::Input],
            Direction::Out => &[StorageClass::Output],
            Direction::Either => &[StorageClass::Input, StorageClass::Output],
            Direction::Heap => &[StorageClass::UniformConstant],
            Direction::Constant => continue,
        };
        let is_per_patch = || {
            variable.is_decorated(Decoration::Patch)
                || decorated
                    .member()
                    .is_some_and(|n| decorated.target().member_decoration(n, Decoration::Patch).is_some())
        };
        let fault = if !allowed.contains(&storage) {
            let allowed = one_of(allowed.iter().map(|class| class.name()));
            fault!(
                BUILT_IN_IN_WRONG_STORAGE[row.vuid(Aspect::Storage)],
                "{} must be in {} storage, not {}",
                row.built_in,
                allowed,
                storage
            )
        } else if matches!(row.built_in, BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner) && !is_per_patch()
        {
            fault!(TESSELLATION_LEVEL_NOT_PATCH[10880], "{} must be decorated Patch", row.built_in)
        } else {
            continue;
        };
        return Err(fault.related("its type", variable.ty()).related("the decoration", decorated.target()));
    }
    Ok(())
}
