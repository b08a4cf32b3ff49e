//! Built-in variables in Vulkan.

mod mesh;
mod table;

use std::sync::LazyLock;

pub use mesh::check as check_mesh_interface;
use shaderval_diagnostics::Code;
use shaderval_spirv_syntax::BuiltIn;
use shaderval_stages::{LimitId, Limitation, StageSet};
use table::{Aspect, Direction, ROWS, Row, Type, vuids_of};

use super::prelude::*;
use crate::finding::vuid_name;

macro_rules! table_vuids {
    ($($aspect:ident),+; $($other:literal),*) => {{
        const COUNT: usize = vuids_of::<0>(&[$(Aspect::$aspect),+], &[$($other),*]).1;
        &vuids_of::<COUNT>(&[$(Aspect::$aspect),+], &[$($other),*]).0
    }};
}

rules! {
    language: Spirv, spec: "Vulkan: Built-In Variables";

    /// A built-in is used only from entry points of the stages that have it, and in the direction that each
    /// of them has it.
    pub BUILT_IN_STAGE = "built-in-stage", aliases: table_vuids!(Stage, NoInput, NoOutput; 4216, 4273, 4333, 4405);

    /// A built-in is a variable in Input or Output storage, as its specification says. WorkgroupSize is a
    /// constant.
    BUILT_IN_STORAGE = "built-in-storage", aliases: table_vuids!(Storage; 10635, 10880);

    /// A built-in has the type that its specification gives it.
    BUILT_IN_TYPE = "built-in-type", aliases: table_vuids!(Type; 10592, 10598, 10601);
}

fn row_of(built_in: BuiltIn) -> Option<(usize, &'static Row)> {
    ROWS.binary_search_by_key(&built_in, |row| row.built_in).ok().map(|position| (position, &ROWS[position]))
}

/// The BuiltIn decorations of a variable or a constant, and of the members of a variable's block.
pub fn of(global: Node<'_>) -> impl Iterator<Item = Decorated<'_>> {
    let ty = global.data_type();
    let block = if ty.holds(Contents::BUILT_IN) { ty.without_arrays() } else { global.undefined() };
    global
        .decorations()
        .chain(block.decorations_with_members())
        .filter(|own| own.kind() == Decoration::BuiltIn)
}

/// The limitations of all instructions, followed by those of built-ins.
pub struct Limitations {
    pub table: Vec<Limitation>,
    /// By row, then by aspect.
    ids: Vec<[Option<LimitId>; 5]>,
}

pub static LIMITATIONS: LazyLock<Limitations> = LazyLock::new(|| {
    let mut table = limit::OF_INSTRUCTIONS.to_vec();
    let of_row = |row: &Row| {
        let mut add = |aspect, stages: StageSet, rule: &'static Code| {
            (!stages.includes(limit::STAGES)).then(|| {
                table.push(Limitation::only_in(stages, rule).alias(vuid_name(row.vuid(aspect))));
                LimitId(u8::try_from(table.len() - 1).expect("there are at most 256 limitations"))
            })
        };
        // A stage that lacks the built-in altogether gets one error, not two.
        let unless = |stages: StageSet| limit::STAGES.without(stages);
        let arrayed = if row.arrayed_in == StageSet::NONE {
            limit::STAGES
        } else {
            unless(row.stages.without(row.arrayed_in))
        };
        [
            add(Aspect::Stage, row.stages, &BUILT_IN_STAGE),
            None,
            add(Aspect::Type, arrayed, &BUILT_IN_TYPE),
            add(Aspect::NoInput, unless(row.no_input_in), &BUILT_IN_STAGE),
            add(Aspect::NoOutput, unless(row.no_output_in), &BUILT_IN_STAGE),
        ]
    };
    let ids = ROWS.iter().map(of_row).collect();
    Limitations { table, ids }
});

/// What incurs one of the built-ins' limitations.
pub fn subject(limit: LimitId) -> Option<String> {
    const PREFIXES: [&str; 5] =
        ["the built-in", "", "an array of the built-in", "the built-in input", "the built-in output"];
    let find = |(row, ids): (&Row, &[_; 5])| {
        Some(format!("{} {}", PREFIXES[ids.iter().position(|&id| id == Some(limit))?], row.built_in.name()))
    };
    ROWS.iter().zip(&LIMITATIONS.ids).find_map(find)
}

#[inline]
pub fn incur_limitations(global: Node<'_>, limits: &mut Limits) {
    let storage = global.ty().storage();
    if !matches!(storage, None | Some(StorageClass::Input | StorageClass::Output)) {
        return;
    }
    for own in of(global) {
        let Some((position, row)) = row_of(BuiltIn(own.value())) else { continue };
        let ids = &LIMITATIONS.ids[position];
        let direction = if storage == Some(StorageClass::Input) { Aspect::NoInput } else { Aspect::NoOutput };
        let is_arrayed = own.member().is_none() && global.is_variable() && !row.ty.fits(global.data_type());
        let has = |capabilities: &[Capability]| global.facts().has_any(capabilities);
        let special = match row.built_in {
            BuiltIn::FragDepth => Some(limit::NEEDS_DEPTH_REPLACING),
            BuiltIn::Layer if !has(&[Capability::ShaderViewportIndexLayerEXT, Capability::ShaderLayer]) => {
                Some(limit::EARLY_LAYER)
            }
            BuiltIn::ViewportIndex
                if !has(&[Capability::ShaderViewportIndexLayerEXT, Capability::ShaderViewportIndex]) =>
            {
                Some(limit::EARLY_VIEWPORT)
            }
            BuiltIn::PrimitiveId
                if !has(&[
                    Capability::Geometry,
                    Capability::Tessellation,
                    Capability::MeshShadingEXT,
                    Capability::MeshShadingNV,
                ]) =>
            {
                Some(limit::UNFED_PRIMITIVE_ID)
            }
            _ => None,
        };
        let incurred = [
            ids[Aspect::Stage as usize],
            ids[direction as usize],
            ids[Aspect::Type as usize].filter(|_| is_arrayed),
            special,
        ];
        incurred.into_iter().flatten().for_each(|id| limits.add_once(id));
    }
}

impl Type {
    fn fits(self, ty: Node<'_>) -> bool {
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

    fn describe(self) -> String {
        match self {
            Self::Anything => "any type".to_owned(),
            Self::Value(shape) => shape.describe(),
            Self::Array(shape, 0) => format!("an array, each element {}", shape.describe()),
            Self::Array(shape, length) => format!("an array of {length}, each {}", shape.describe()),
            Self::Transform => "a matrix of 4 columns of three 32-bit floats".to_owned(),
        }
    }
}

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
    for own in of(variable).filter(|own| is_per_vertex(BuiltIn(own.value()))) {
        let checked = row_of(BuiltIn(own.value())).map_or(Ok(()), |(_, row)| check_type(own, row));
        checked.map_err(|fault| {
            fault.related("the decoration", own.at()).related("what it decorates", own.target())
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
    for own in of(variable) {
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
