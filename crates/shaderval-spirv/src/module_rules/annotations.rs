//! How each instruction of the annotation section is written, apart from what its decoration means.

use rustc_hash::FxHashSet;

use super::decorations::{DECORATION_NOT_FOR_MEMBERS, DECORATION_ONLY_FOR_MEMBERS};
use super::prelude::*;
use crate::rules::operands::{
    DECORATION_OPERAND_AFTER_TARGET, NOT_A_DECORATION_GROUP, USED_BEFORE_DEFINITION, defined, too_early,
};

rules! {
    language: Spirv, spec: "SPIR-V: Decoration, Annotation Instructions";

    /// A decoration is written with the instruction that fits its operands, and names a member that exists.
    DECORATION_FORM = "decoration-form", codes: {
        /// A member that is decorated exists.
        DECORATION_OF_MISSING_MEMBER = "decoration-of-missing-member";
        /// A decoration that takes an id is written with OpDecorateId.
        ID_OPERAND_NEEDS_DECORATE_ID = "id-operand-needs-decorate-id";
        /// OpDecorateId is for a decoration that takes an id.
        DECORATE_ID_WITHOUT_ID = "decorate-id-without-id";
        /// The only decoration of a member that takes an id is OffsetIdEXT.
        MEMBER_DECORATION_WITH_ID = "member-decoration-with-id";
        /// A group has no decoration that takes an id.
        GROUP_DECORATION_WITH_ID = "group-decoration-with-id";
        /// A group decorates no group.
        GROUP_DECORATES_GROUP = "group-decorates-group";
        /// OpGroupDecorate lists each target once.
        GROUP_REPEATS_TARGET = "group-repeats-target";
    };
}

#[inline]
pub fn check(inst: Node<'_>) -> Checked {
    let op = inst.op();
    let target = inst.arg(0);
    if inst.arg_count() > 0 {
        defined(inst, 0, target)?;
    }
    let mut takes_ids = false;
    if inst.may_have_ids_from(1) {
        for (n, arg) in inst.id_args_from(1) {
            defined(inst, n, arg)?;
            takes_ids = true;
        }
    }
    let is_member = match op {
        among!(Op: DecorationGroup | AliasDomainDeclINTEL | AliasScopeDeclINTEL | AliasScopeListDeclINTEL) => {
            let later = inst.id_args().find(|(_, arg)| arg.index() >= inst.index());
            return later.map_or(Ok(()), |(n, arg)| Err(too_early(inst, n, arg)));
        }
        Op::GroupDecorate | Op::GroupMemberDecorate => return group(inst),
        _ => !matches!(op, among!(Op: Decorate | DecorateId | DecorateString)),
    };
    let kind = Decoration(inst.word(1 + usize::from(is_member)));
    if is_member {
        member(target, inst.word(1))?;
        ensure!(fits_member(kind), DECORATION_NOT_FOR_MEMBERS, "{} cannot decorate a member", kind);
    } else {
        let needs_member =
            matches!(kind, among!(Decoration: RowMajor | ColMajor | MatrixStride | OffsetIdEXT));
        ensure!(
            !needs_member || target.op() == Op::DecorationGroup,
            DECORATION_ONLY_FOR_MEMBERS,
            "{} decorates only members",
            kind
        );
    }
    id_operands(inst, kind, is_member, takes_ids)
}

/// Checks that the instruction is the one for a decoration that takes ids, or for one that takes none.
#[inline]
fn id_operands(inst: Node<'_>, kind: Decoration, is_member: bool, takes_ids: bool) -> Checked {
    if !matches!(inst.op(), Op::DecorateId | Op::MemberDecorateIdEXT) {
        ensure!(
            !takes_ids || kind == Decoration::ConditionalINTEL,
            ID_OPERAND_NEEDS_DECORATE_ID,
            "{} takes an id, so it needs OpDecorateId",
            kind
        );
        return Ok(());
    }
    let target = inst.arg(0);
    ensure!(takes_ids, DECORATE_ID_WITHOUT_ID, "{} takes no id, so it needs OpDecorate", kind);
    ensure!(
        !is_member || kind == Decoration::OffsetIdEXT,
        MEMBER_DECORATION_WITH_ID,
        "the only decoration of a member that takes an id is OffsetIdEXT"
    );
    ensure!(
        target.op() != Op::DecorationGroup,
        GROUP_DECORATION_WITH_ID,
        "a group cannot have a decoration that takes an id"
    );
    for (_, parameter) in inst.id_args().skip(1) {
        ensure!(
            parameter.index() < target.index(),
            DECORATION_OPERAND_AFTER_TARGET,
            "{} must be defined before {}, which it decorates",
            parameter,
            target
        );
    }
    Ok(())
}

#[inline]
fn member(ty: Node<'_>, member: u32) -> Checked {
    ensure!(
        ty.op() == Op::TypeStruct && (member as usize) < ty.arg_count(),
        DECORATION_OF_MISSING_MEMBER,
        "{} has no member {}",
        ty,
        member
    );
    Ok(())
}

#[cold]
fn group(inst: Node<'_>) -> Checked {
    ensure!(
        inst.arg(0).op() == Op::DecorationGroup,
        NOT_A_DECORATION_GROUP,
        "{} must be an OpDecorationGroup",
        inst.operand(0)
    );
    ensure!(
        inst.arg(0).index() < inst.index(),
        USED_BEFORE_DEFINITION,
        "{} is used before it is defined",
        inst.operand(0)
    );
    let mut seen = FxHashSet::default();
    for (n, target) in inst.id_args().skip(1) {
        if inst.op() == Op::GroupMemberDecorate {
            member(target, inst.word(n + 1))?;
        } else {
            ensure!(
                target.op() != Op::DecorationGroup,
                GROUP_DECORATES_GROUP,
                "a group cannot decorate a group"
            );
            ensure!(seen.insert(target.index()), GROUP_REPEATS_TARGET, "{} is listed twice", target);
        }
    }
    Ok(())
}

fn fits_member(kind: Decoration) -> bool {
    !matches!(
        kind,
        among!(Decoration: SpecId | Block | BufferBlock | ArrayStride | ArrayStrideIdEXT | GLSLShared | GLSLPacked | CPacked
            | Aliased | Constant | Uniform | UniformId | SaturatedConversion | Index | Binding | DescriptorSet | FuncParamAttr
            | FPRoundingMode | FPFastMathMode | LinkageAttributes | NoContraction | InputAttachmentIndex | Alignment
            | MaxByteOffset | AlignmentId | MaxByteOffsetId | NoSignedWrap | NoUnsignedWrap | NonUniform | RestrictPointer
            | AliasedPointer | CounterBuffer)
    )
}
