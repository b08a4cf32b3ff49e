use rustc_hash::FxHashSet;
use shaderval_diagnostics::Code;

use super::prelude::*;
use crate::limits::{MOST_COMPOSITE_INDEXES, UNIVERSAL_LIMIT};

rules! {
    language: Spirv, spec: "SPIR-V: Composite Instructions";

    /// A composite is made of one value of the right type for each of its parts. A vector may also be made of
    /// smaller vectors.
    COMPOSITE_CONSTRUCT = "composite-construct";

    /// The indexes into a composite stay within it, and lead to a part of the type that is read or written.
    COMPOSITE_INDEX = "composite-index";

    /// A shuffle picks each of the result's components from two vectors of the same component type.
    VECTOR_SHUFFLE = "vector-shuffle";

    /// A copy has its operand's type; a logical copy, another type of the same structure; a transpose, the
    /// matrix's rows as its columns.
    COPY_TYPE = "copy-type";
}

const VECTORS: Shape = SCALAR.or(POINTER).vector();

#[inline]
pub fn check(inst: Node<'_>) -> Checked {
    let (ty, index) = (inst.ty(), &COMPOSITE_INDEX);
    match inst.op() {
        Op::CompositeExtract => {
            inst.expect_type(index, RESULT, indexed(inst, 0)?, "the type that the indexes lead to")
        }
        Op::CompositeInsert => {
            inst.expect(index, 1, Same)?;
            inst.expect_type(index, 0, indexed(inst, 1)?, "the type that the indexes lead to")
        }
        Op::CompositeConstruct if ty.is(VECTORS) => construct_vector(inst),
        Op::CompositeConstruct => one_for_each_part(inst, &COMPOSITE_CONSTRUCT),
        Op::CompositeConstructReplicateEXT => replicated(inst, &COMPOSITE_CONSTRUCT),
        Op::VectorShuffle => shuffle(inst),
        Op::VectorExtractDynamic => {
            inst.signature(index, Any, &[Is(VECTORS), Is(INT)])?;
            inst.expect_type(index, RESULT, inst.arg_ty(0).scalar(), "the vector's component type")
        }
        Op::VectorInsertDynamic => inst.signature(index, Is(VECTORS), &[Same, ResultScalar, Is(INT)]),
        _ => copy(inst),
    }
}

fn copy(inst: Node<'_>) -> Checked {
    let (ty, source) = (inst.ty(), inst.arg_ty(0));
    match inst.op() {
        Op::Transpose => {
            inst.signature(&COPY_TYPE, Is(FLOAT.matrix()), &[Is(FLOAT.matrix())])?;
            let fits = ty.scalar() == source.scalar()
                && (ty.count(), ty.element().count()) == (source.element().count(), source.count());
            ensure!(fits, COPY_TYPE, "the transpose of {} cannot be {}", source, ty);
        }
        Op::CopyLogical => {
            ensure!(
                ty != source,
                COPY_TYPE,
                "the result must have another type than the operand; use OpCopyObject"
            );
            ensure!(match_logically(ty, source), COPY_TYPE, "{} and {} differ in structure", source, ty);
        }
        _ => {
            ensure!(ty.op() != Op::TypeVoid, COPY_TYPE, "void cannot be copied");
            inst.expect(&COPY_TYPE, 0, Same)?;
        }
    }
    Ok(())
}

/// The type that the literal indexes after the nth argument lead to.
#[inline]
fn indexed(inst: Node<'_>, n: usize) -> Checked<Node<'_>> {
    let mut ty = inst.arg_ty(n);
    let indexes = (n + 1..inst.arg_count()).map(|n| inst.word(n));
    ensure!(indexes.len() > 0, COMPOSITE_INDEX, "there must be at least one index");
    ensure!(
        indexes.len() <= MOST_COMPOSITE_INDEXES,
        UNIVERSAL_LIMIT,
        "there are more than {} indexes",
        MOST_COMPOSITE_INDEXES
    );
    for index in indexes {
        ensure!(
            ty.op() == Op::TypeStruct || ty.element().exists(),
            COMPOSITE_INDEX,
            "an index remains, but {} has no parts",
            ty
        );
        if let Some(count) = part_count(ty).filter(|&count| u64::from(index) >= count) {
            fail!(COMPOSITE_INDEX, "the index {} is out of bounds: {} has {} parts", index, ty, count);
        }
        ty = if ty.op() == Op::TypeStruct { ty.arg(index as usize) } else { ty.element() };
    }
    Ok(ty)
}

/// `None` if it is not known before specialisation or execution.
#[inline]
fn part_count(ty: Node<'_>) -> Option<u64> {
    match ty.op() {
        Op::TypeStruct => Some(ty.arg_count() as u64),
        Op::TypeArray => ty.length(),
        _ => Some(u64::from(ty.count())).filter(|&count| count > 0),
    }
}

fn composite_result<'m>(inst: Node<'m>, rule: &'static Code) -> Checked<Node<'m>> {
    let ty = inst.ty();
    let is_composite = ty.op() == Op::TypeStruct || ty.element().exists() && ty.op() != Op::TypeRuntimeArray;
    ensure!(is_composite, (*rule), "the result must be a composite, but is {}", ty);
    Ok(ty)
}

pub fn one_for_each_part(inst: Node<'_>, rule: &'static Code) -> Checked {
    let (ty, found) = (composite_result(inst, rule)?, inst.arg_count());
    let expected = if ty.is_cooperative_matrix() { Some(1) } else { part_count(ty) };
    if let Some(expected) = expected.filter(|&expected| expected != found as u64) {
        fail!((*rule), "{} has {} parts, but {} are given", ty, expected, found);
    }
    let part = |n| if ty.op() == Op::TypeStruct { ty.arg(n) } else { ty.element() };
    (0..found).try_for_each(|n| inst.expect_type(rule, n, part(n), "the type of its part"))
}

pub fn replicated(inst: Node<'_>, rule: &'static Code) -> Checked {
    if inst.ty().op() == Op::TypeTensorARM {
        return inst.expect_type(rule, 0, inst.ty().arg(0), "the tensor's element type");
    }
    let ty = composite_result(inst, rule)?;
    let count = if ty.op() == Op::TypeStruct { ty.arg_count() } else { 1 };
    ty.args_from(0).take(count).try_for_each(|part| inst.expect_type(rule, 0, part, "the type of every part"))
}

fn construct_vector(inst: Node<'_>) -> Checked {
    let ty = inst.ty();
    let least = if ty.op() == Op::TypeVector && !inst.has(Capability::LongVectorEXT) { 2 } else { 1 };
    ensure!(inst.arg_count() >= least, COMPOSITE_CONSTRUCT, "a vector is made of at least {} values", least);
    let (mut total, mut is_known) = (0, ty.count() > 0);
    for (n, part) in inst.args_from(0).map(Node::ty).enumerate() {
        let fits = part.scalar() == ty.scalar() && (part == ty.scalar() || part.is(VECTORS));
        ensure!(
            fits,
            COMPOSITE_CONSTRUCT,
            "{} must be {} or a vector of it, but is {}",
            inst.operand(n),
            ty.scalar(),
            part
        );
        (total, is_known) = (total + u64::from(part.count()), is_known && part.count() > 0);
    }
    ensure!(
        !is_known || total == u64::from(ty.count()),
        COMPOSITE_CONSTRUCT,
        "{} has {} components, but {} are given",
        ty,
        ty.count(),
        total
    );
    Ok(())
}

fn shuffle(inst: Node<'_>) -> Checked {
    const UNDEFINED_COMPONENT: u32 = u32::MAX;
    inst.signature(&VECTOR_SHUFFLE, Is(VECTORS), &[Is(VECTORS); 2])?;
    let (ty, first, second, picks) =
        (inst.ty(), inst.arg_ty(0), inst.arg_ty(1), (2..inst.arg_count()).map(|n| inst.word(n)));
    let agrees = first.scalar() == ty.scalar() && second.scalar() == ty.scalar();
    ensure!(
        agrees,
        VECTOR_SHUFFLE,
        "{} and {} must have the component type of the result, {}",
        first,
        second,
        ty
    );
    ensure!(
        ty.count() == 0 || picks.len() == ty.count() as usize,
        VECTOR_SHUFFLE,
        "the result has {} components, but {} are picked",
        ty.count(),
        picks.len()
    );
    let available = u64::from(first.count()) + u64::from(second.count());
    for pick in picks.filter(|_| first.count() > 0 && second.count() > 0) {
        let exists = u64::from(pick) < available || pick == UNDEFINED_COMPONENT;
        ensure!(
            exists,
            VECTOR_SHUFFLE,
            "there is no component {}: the vectors have {} together",
            pick,
            available
        );
    }
    Ok(())
}

/// Whether two types differ at most in their decorations and ids.
pub fn match_logically(left: Node<'_>, right: Node<'_>) -> bool {
    match_by(left, right, |_, _| true)
}

/// As [`match_logically`], where each pair of structs must also pass `agree`.
pub fn match_by<'m>(left: Node<'m>, right: Node<'m>, agree: impl Fn(Node<'m>, Node<'m>) -> bool) -> bool {
    let (mut pending, mut seen) = (vec![(left, right)], FxHashSet::default());
    while let Some((left, right)) = pending.pop() {
        if left == right || !seen.insert((left, right)) {
            continue;
        }
        match (left.op(), right.op()) {
            (Op::TypeArray, Op::TypeArray) if left.arg(1) == right.arg(1) => {
                pending.push((left.arg(0), right.arg(0)))
            }
            (Op::TypeStruct, Op::TypeStruct)
                if left.arg_count() == right.arg_count() && agree(left, right) =>
            {
                pending.extend(left.args_from(0).zip(right.args_from(0)));
            }
            _ => return false,
        }
    }
    true
}
