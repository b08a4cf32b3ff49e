//! Making composites, taking them apart, and copying them.

use rustc_hash::FxHashSet;
use shaderval_diagnostics::Code;

use super::prelude::*;
use crate::limits::{MOST_COMPOSITE_INDEXES, TOO_MANY_COMPOSITE_INDEXES};

rules! {
    language: Spirv, spec: "SPIR-V: Composite Instructions";

    /// A composite is made of one value of the right type for each of its parts. A vector may also be made of
    /// smaller vectors.
    COMPOSITE_CONSTRUCT = "composite-construct", codes: {
        /// The result is a composite.
        CONSTRUCT_NOT_COMPOSITE = "construct-not-composite";
        /// There is one value for each part.
        CONSTRUCT_PART_COUNT = "construct-part-count";
        /// Each value has the type of its part.
        CONSTRUCT_PART_TYPE = "construct-part-type";
        /// A vector is made of at least two values.
        CONSTRUCT_VECTOR_FROM_ONE = "construct-vector-from-one";
        /// The values have as many components as the vector.
        CONSTRUCT_COMPONENT_COUNT = "construct-component-count";
    };

    /// The indexes into a composite stay within it, and lead to a part of the type that is read or written.
    COMPOSITE_INDEX = "composite-index", codes: {
        /// The result has the type of what is extracted, or is a vector where one is changed.
        EXTRACTED_TYPE = "extracted-type";
        /// The composite, the inserted value and a dynamic index have the types that the result implies.
        COMPOSITE_OPERAND_TYPE = "composite-operand-type";
        /// There is at least one index.
        COMPOSITE_WITHOUT_INDEX = "composite-without-index";
        /// Each index enters a composite.
        COMPOSITE_TOO_MANY_INDEXES = "composite-too-many-indexes";
        /// Each index is below the number of parts.
        COMPOSITE_INDEX_OUT_OF_BOUNDS = "composite-index-out-of-bounds";
    };

    /// A shuffle picks each of the result's components from two vectors of the same component type.
    VECTOR_SHUFFLE = "vector-shuffle", codes: {
        /// The result is a vector.
        SHUFFLE_RESULT = "shuffle-result";
        /// The operands are vectors.
        SHUFFLE_OPERAND = "shuffle-operand";
        /// The operands have the result's component type.
        SHUFFLE_COMPONENT_TYPE = "shuffle-component-type";
        /// One component is picked for each of the result's.
        SHUFFLE_COMPONENT_COUNT = "shuffle-component-count";
        /// Each pick is a component of one of the vectors.
        SHUFFLE_OUT_OF_BOUNDS = "shuffle-out-of-bounds";
    };

    /// A copy has its operand's type; a logical copy, another type of the same structure; a transpose, the
    /// matrix's rows as its columns.
    COPY_TYPE = "copy-type", codes: {
        /// A transpose takes and gives float matrices.
        TRANSPOSE_NOT_MATRIX = "transpose-not-matrix";
        /// A transpose has the matrix's rows as its columns.
        TRANSPOSE_SHAPE = "transpose-shape";
        /// A logical copy changes the type.
        LOGICAL_COPY_SAME_TYPE = "logical-copy-same-type";
        /// A logical copy keeps the structure.
        LOGICAL_COPY_STRUCTURE = "logical-copy-structure";
        /// What is copied is not void.
        COPY_OF_VOID = "copy-of-void";
        /// A copy has its operand's type.
        COPY_CHANGES_TYPE = "copy-changes-type";
    };
}

static COMPOSITE_INDEX_CODES: ByPlace = ByPlace { result: &EXTRACTED_TYPE, operand: &COMPOSITE_OPERAND_TYPE };
static VECTOR_SHUFFLE_CODES: ByPlace = ByPlace { result: &SHUFFLE_RESULT, operand: &SHUFFLE_OPERAND };

/// What to report about the parts of a composite, which may be a constant or be made at run time.
pub struct PartCodes {
    pub not_composite: &'static Code,
    pub count: &'static Code,
    pub ty: &'static Code,
}

static CONSTRUCT_CODES: PartCodes = PartCodes {
    not_composite: &CONSTRUCT_NOT_COMPOSITE,
    count: &CONSTRUCT_PART_COUNT,
    ty: &CONSTRUCT_PART_TYPE,
};

const VECTORS: Shape = SCALAR.or(POINTER).vector();

const INDEXED: &str = "the type that the indexes lead to";

#[inline(always)]
pub fn extract<'m>(inst: Node<'m>, [whole]: [Type<'m>; 1]) -> Checked {
    inst.expect_equal(
        &COMPOSITE_INDEX_CODES,
        RESULT,
        inst.value_type(),
        indexed(whole, inst.trailing_literals(1))?,
        INDEXED,
    )
}

#[inline(never)]
pub fn insert<'m>(inst: Node<'m>, [part, whole]: [Type<'m>; 2]) -> Checked {
    inst.expect_of(&COMPOSITE_INDEX_CODES, 1, whole, Same)?;
    inst.expect_equal(&COMPOSITE_INDEX_CODES, 0, part, indexed(whole, inst.trailing_literals(2))?, INDEXED)
}

#[inline(never)]
pub fn construct(inst: Node<'_>) -> Checked {
    if inst.value_type().is(VECTORS) {
        construct_vector(inst)
    } else {
        one_for_each_part(inst, &CONSTRUCT_CODES)
    }
}

/// The rarer instructions.
pub fn check(inst: Node<'_>) -> Checked {
    let index = &COMPOSITE_INDEX_CODES;
    match inst.op() {
        Op::CompositeConstructReplicateEXT => replicated(inst, &CONSTRUCT_CODES),
        Op::VectorExtractDynamic => {
            inst.signature(index, Any, &[Is(VECTORS), Is(INT)])?;
            inst.expect_type(index, RESULT, inst.arg_ty(0).scalar(), "the vector's component type")
        }
        Op::VectorInsertDynamic => inst.signature(index, Is(VECTORS), &[Same, ResultScalar, Is(INT)]),
        _ => copy(inst),
    }
}

fn copy(inst: Node<'_>) -> Checked {
    let ty = inst.ty();
    let source = inst.arg_ty(0);
    match inst.op() {
        Op::Transpose => {
            inst.signature(&TRANSPOSE_NOT_MATRIX, Is(FLOAT.matrix()), &[Is(FLOAT.matrix())])?;
            let fits = ty.scalar() == source.scalar()
                && (ty.count(), ty.element().count()) == (source.element().count(), source.count());
            ensure!(fits, TRANSPOSE_SHAPE, "the transpose of {} cannot be {}", source, ty);
        }
        Op::CopyLogical => {
            if ty == source {
                return Err(fault!(
                    LOGICAL_COPY_SAME_TYPE,
                    "the result must have another type than the operand"
                )
                .hint("use OpCopyObject"));
            }
            ensure!(
                match_logically(ty, source),
                LOGICAL_COPY_STRUCTURE,
                "{} and {} differ in structure",
                source,
                ty
            );
        }
        _ => {
            ensure!(ty.op() != Op::TypeVoid, COPY_OF_VOID, "void cannot be copied");
            inst.expect(&COPY_CHANGES_TYPE, 0, Same)?;
        }
    }
    Ok(())
}

/// The type that the literal indexes after the nth argument lead to.
#[inline(always)]
fn indexed<'m>(mut ty: Type<'m>, indexes: &[u32]) -> Checked<Type<'m>> {
    ensure!(!indexes.is_empty(), COMPOSITE_WITHOUT_INDEX, "there must be at least one index");
    ensure!(
        indexes.len() <= MOST_COMPOSITE_INDEXES,
        TOO_MANY_COMPOSITE_INDEXES,
        "there are more than {} indexes",
        MOST_COMPOSITE_INDEXES
    );
    for &index in indexes {
        ensure!(
            ty.op() == Op::TypeStruct || ty.element().exists(),
            COMPOSITE_TOO_MANY_INDEXES,
            "an index remains, but {} has no parts",
            ty
        );
        if let Some(count) = part_count(ty).filter(|&count| u64::from(index) >= count) {
            fail!(
                COMPOSITE_INDEX_OUT_OF_BOUNDS,
                "the index {} is out of bounds: {} has {} parts",
                index,
                ty,
                count
            );
        }
        ty = if ty.op() == Op::TypeStruct { ty.node().arg(index as usize).as_type() } else { ty.element() };
    }
    Ok(ty)
}

/// `None` if it is not known before specialisation or execution.
#[inline]
fn part_count(ty: Type<'_>) -> Option<u64> {
    match ty.op() {
        Op::TypeStruct => Some(ty.node().arg_count() as u64),
        Op::TypeArray => ty.node().length(),
        _ => Some(u64::from(ty.count())).filter(|&count| count > 0),
    }
}

fn composite_result<'m>(inst: Node<'m>, codes: &PartCodes) -> Checked<Node<'m>> {
    let ty = inst.ty();
    let is_composite = ty.op() == Op::TypeStruct || ty.element().exists() && ty.op() != Op::TypeRuntimeArray;
    ensure!(is_composite, (*codes.not_composite), "the result must be a composite, but is {}", ty);
    Ok(ty)
}

pub fn one_for_each_part(inst: Node<'_>, codes: &PartCodes) -> Checked {
    let ty = composite_result(inst, codes)?;
    let found = inst.arg_count();
    let expected = if ty.is_cooperative_matrix() { Some(1) } else { part_count(ty.as_type()) };
    if let Some(expected) = expected.filter(|&expected| expected != found as u64) {
        fail!((*codes.count), "{} has {} parts, but {} are given", ty, expected, found);
    }
    let part = |n| if ty.op() == Op::TypeStruct { ty.arg(n) } else { ty.element() };
    (0..found).try_for_each(|n| inst.expect_type(codes.ty, n, part(n), "the type of its part"))
}

pub fn replicated(inst: Node<'_>, codes: &PartCodes) -> Checked {
    if inst.ty().op() == Op::TypeTensorARM {
        return inst.expect_type(codes.ty, 0, inst.ty().arg(0), "the tensor's element type");
    }
    let ty = composite_result(inst, codes)?;
    let count = if ty.op() == Op::TypeStruct { ty.arg_count() } else { 1 };
    ty.args_from(0)
        .take(count)
        .try_for_each(|part| inst.expect_type(codes.ty, 0, part, "the type of every part"))
}

fn construct_vector(inst: Node<'_>) -> Checked {
    let ty = inst.value_type();
    let least = match ty.op() {
        // Until it is specialised, its size may be 0.
        _ if ty.count() == 0 => 0,
        Op::TypeVector if !inst.has(Capability::LongVectorEXT) => 2,
        _ => 1,
    };
    ensure!(
        inst.arg_count() >= least,
        CONSTRUCT_VECTOR_FROM_ONE,
        "a vector is made of at least {} values",
        least
    );
    let mut total = 0;
    let mut is_known = ty.count() > 0;
    for (n, part) in inst.trailing_args(0).map(|(n, part)| (n, part.value_type())) {
        let fits = part.scalar() == ty.scalar() && (part == ty.scalar() || part.is(VECTORS));
        ensure!(
            fits,
            CONSTRUCT_PART_TYPE,
            "{} must be {} or a vector of it, but is {}",
            inst.operand(n),
            ty.scalar(),
            part
        );
        total += u64::from(part.count());
        is_known = is_known && part.count() > 0;
    }
    ensure!(
        !is_known || total == u64::from(ty.count()),
        CONSTRUCT_COMPONENT_COUNT,
        "{} has {} components, but {} are given",
        ty,
        ty.count(),
        total
    );
    Ok(())
}

#[inline(never)]
pub fn shuffle<'m>(inst: Node<'m>, vectors: [Type<'m>; 2]) -> Checked {
    const UNDEFINED_COMPONENT: u32 = u32::MAX;
    inst.signature_of(&VECTOR_SHUFFLE_CODES, Is(VECTORS), vectors, [Is(VECTORS); 2])?;
    let ty = inst.value_type();
    let [first, second] = vectors;
    let picks = inst.trailing_literals(2).iter().copied();
    let agrees = first.scalar() == ty.scalar() && second.scalar() == ty.scalar();
    ensure!(
        agrees,
        SHUFFLE_COMPONENT_TYPE,
        "{} and {} must have the component type of the result, {}",
        first,
        second,
        ty
    );
    ensure!(
        ty.count() == 0 || picks.len() == ty.count() as usize,
        SHUFFLE_COMPONENT_COUNT,
        "the result has {} components, but {} are picked",
        ty.count(),
        picks.len()
    );
    let available = u64::from(first.count()) + u64::from(second.count());
    for pick in picks.filter(|_| first.count() > 0 && second.count() > 0) {
        let exists = u64::from(pick) < available || pick == UNDEFINED_COMPONENT;
        ensure!(
            exists,
            SHUFFLE_OUT_OF_BOUNDS,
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
    let mut pending = vec![(left, right)];
    let mut seen = FxHashSet::default();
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
