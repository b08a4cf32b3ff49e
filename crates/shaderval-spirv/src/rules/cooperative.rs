//! Cooperative matrices.

use shaderval_spirv_syntax::{
    CooperativeMatrixLayout, CooperativeMatrixReduce, CooperativeMatrixUse as Use, Scope as Reach,
};

use super::memory::{self, Access};
use super::prelude::*;
use super::requirements::MISSING_CAPABILITY;
use super::scopes::SCOPE_OPERAND;

rules! {
    language: Spirv, spec: "SPV_KHR_cooperative_matrix, SPV_NV_cooperative_matrix2";

    /// A cooperative matrix has numeric components, and constants for its scope, sizes and use. The matrices
    /// of one instruction agree in these as far as the operation needs.
    pub COOPERATIVE_MATRIX = "cooperative-matrix", aliases: vuids![8973];
}

/// The positions of a matrix type's operands.
const SCOPE: usize = 1;
const ROWS: usize = 2;
const COLUMNS: usize = 3;
const USE: usize = 4;

const MATRIX: Want = Is(NUMBER.cooperative());
pub const KHR_MATRIX: Want = OfType(Op::TypeCooperativeMatrixKHR);

fn use_of(ty: Node<'_>) -> Option<Use> {
    ty.arg(USE).u32().map(Use)
}

pub fn check_type(ty: Node<'_>) -> Checked {
    let component = ty.arg(0);
    ensure!(component.is(NUMBER), COOPERATIVE_MATRIX, "the components must be numbers, not {}", component);
    for (contents, capability) in [
        (Contents::BFLOAT16, Capability::BFloat16CooperativeMatrixKHR),
        (Contents::FLOAT8, Capability::Float8CooperativeMatrixEXT),
    ] {
        ensure!(
            !component.holds(contents) || ty.has(capability),
            MISSING_CAPABILITY,
            "a matrix of {} needs the capability {}",
            component,
            capability
        );
    }
    ty.expect_rest(&COOPERATIVE_MATRIX, SCOPE, Const(INT))?;
    let is_near =
        ty.arg(SCOPE).u32().is_none_or(|scope| matches!(Reach(scope), Reach::Workgroup | Reach::Subgroup));
    let is_free = ty.op() == Op::TypeCooperativeMatrixNV;
    ensure!(
        is_near || is_free,
        SCOPE_OPERAND[12243],
        "a cooperative matrix has the scope Workgroup or Subgroup"
    );
    Ok(())
}

/// A type, and the position of one of its operands.
type Parameter<'a> = (Node<'a>, usize);

/// Each pair of operands, of one type each, must be equal as far as is known.
fn agree(pairs: &[(Parameter<'_>, Parameter<'_>)]) -> Checked {
    const NAMES: [&str; 5] = ["component type", "scope", "rows", "columns", "use"];
    for &((left, own), (right, others)) in pairs {
        let agrees = left.arg(own).may_equal(right.arg(others));
        ensure!(
            agrees,
            COOPERATIVE_MATRIX,
            "the {} of {} must equal the {} of {}",
            NAMES[own],
            left,
            NAMES[others],
            right
        );
    }
    Ok(())
}

/// The shapes of a conversion, which may change the use and transpose.
pub fn check_conversion(inst: Node<'_>) -> Checked {
    let (to, from) = (inst.ty(), inst.arg_ty(0));
    ensure!(to.op() == from.op(), COOPERATIVE_MATRIX, "{} and {} are different kinds of matrix", from, to);
    let is_decorated = inst.is_decorated(Decoration::CooperativeMatrixTransposeEXT);
    let (rows, columns) = if is_decorated || inst.op() == Op::CooperativeMatrixTransposeNV {
        (COLUMNS, ROWS)
    } else {
        (ROWS, COLUMNS)
    };
    agree(&[((to, SCOPE), (from, SCOPE)), ((to, ROWS), (from, rows)), ((to, COLUMNS), (from, columns))])?;
    let keeps_use = to.arg(USE) == from.arg(USE) && inst.op() == Op::CooperativeMatrixConvertUseEXT;
    ensure!(!keeps_use, COOPERATIVE_MATRIX, "this instruction must change the matrix's use");
    let Some((new, old)) = use_of(to).zip(use_of(from)) else { return Ok(()) };
    let (leaves, enters) =
        (old == Use::MatrixAccumulatorKHR && new != old, new == Use::MatrixAccumulatorKHR && new != old);
    let may_change = leaves && inst.has(Capability::CooperativeMatrixConversionsNV)
        || (leaves || enters) && inst.has(Capability::CooperativeMatrixConversionsEXT);
    let is_allowed = match inst.op() {
        _ if is_decorated => leaves,
        Op::CooperativeMatrixConvertUseEXT | Op::CooperativeMatrixTransposeNV => may_change,
        _ => new == old || may_change,
    };
    ensure!(
        is_allowed,
        COOPERATIVE_MATRIX,
        "this instruction cannot turn a {} into a {}",
        old.name(),
        new.name()
    );
    Ok(())
}

pub fn check(inst: Node<'_>, limits: &mut Limits) -> Checked {
    let (rule, result) = (&COOPERATIVE_MATRIX, inst.ty());
    match inst.op() {
        op @ (Op::CooperativeMatrixLengthKHR | Op::CooperativeMatrixLengthNV) => {
            let kind = if op == Op::CooperativeMatrixLengthKHR {
                Op::TypeCooperativeMatrixKHR
            } else {
                Op::TypeCooperativeMatrixNV
            };
            ensure!(inst.arg(0).op() == kind, COOPERATIVE_MATRIX, "{} must be an {}", inst.operand(0), kind);
            inst.expect(rule, RESULT, Is(U32))
        }
        Op::CooperativeMatrixMulAddKHR | Op::CooperativeMatrixMulAddNV => multiply(inst),
        Op::CooperativeMatrixConvertUseEXT | Op::CooperativeMatrixTransposeNV => {
            inst.signature(rule, KHR_MATRIX, &[KHR_MATRIX])?;
            let (to, from) = (result.scalar(), inst.arg_ty(0).scalar());
            let only_sign_differs = to.is(INT) && from.is(INT) && to.width() == from.width();
            ensure!(
                to == from || only_sign_differs,
                COOPERATIVE_MATRIX,
                "the components cannot change from {} to {}",
                from,
                to
            );
            check_conversion(inst)
        }
        Op::CooperativeMatrixGetCoordinateEXT => inst.signature(rule, Is(I32.vec(2)), &[KHR_MATRIX, Is(I32)]),
        Op::CooperativeMatrixReduceEXT => reduce(inst),
        Op::CooperativeMatrixPerElementOpEXT => per_element(inst),
        _ => load_or_store(inst, limits),
    }
}

fn multiply(inst: Node<'_>) -> Checked {
    let kind = if inst.op() == Op::CooperativeMatrixMulAddKHR { KHR_MATRIX } else { MATRIX };
    inst.signature(&COOPERATIVE_MATRIX, kind, &[kind; 3])?;
    let (d, [a, b, c]) = (inst.ty(), [0, 1, 2].map(|n| inst.arg_ty(n)));
    for (ty, expected) in [
        (a, Use::MatrixAKHR),
        (b, Use::MatrixBKHR),
        (c, Use::MatrixAccumulatorKHR),
        (d, Use::MatrixAccumulatorKHR),
    ] {
        ensure!(
            use_of(ty).is_none_or(|own| own == expected),
            COOPERATIVE_MATRIX,
            "{} must have the use {}",
            ty,
            expected.name()
        );
        agree(&[((ty, SCOPE), (a, SCOPE)), ((ty, SCOPE), (b, SCOPE)), ((ty, SCOPE), (c, SCOPE))])?;
    }
    agree(&[((a, COLUMNS), (b, ROWS)), ((c, ROWS), (d, ROWS)), ((c, COLUMNS), (d, COLUMNS))])?;
    [c, d].into_iter().try_for_each(|sum| agree(&[((a, ROWS), (sum, ROWS)), ((b, COLUMNS), (sum, COLUMNS))]))
}

/// The type of the function at the nth argument.
pub fn function_type(inst: Node<'_>, n: usize) -> Checked<Node<'_>> {
    let function = inst.arg(n);
    let is_function = function.op() == Op::Function && function.arg(1).op() == Op::TypeFunction;
    ensure!(is_function, COOPERATIVE_MATRIX, "{} must be a function", function);
    Ok(function.arg(1))
}

fn reduce(inst: Node<'_>) -> Checked {
    inst.signature(&COOPERATIVE_MATRIX, KHR_MATRIX, &[KHR_MATRIX])?;
    let (to, from, mask) = (inst.ty(), inst.arg_ty(0), CooperativeMatrixReduce(inst.word(1)));
    let accumulates =
        [to, from].iter().all(|&ty| use_of(ty).is_none_or(|own| own == Use::MatrixAccumulatorKHR));
    ensure!(
        accumulates && to.scalar() == from.scalar(),
        COOPERATIVE_MATRIX,
        "{} and {} must be accumulators of one component type",
        from,
        to
    );
    agree(&[((to, SCOPE), (from, SCOPE))])?;
    match mask {
        CooperativeMatrixReduce::Row => agree(&[((to, ROWS), (from, ROWS))])?,
        CooperativeMatrixReduce::Column => agree(&[((to, COLUMNS), (from, COLUMNS))])?,
        CooperativeMatrixReduce::_2x2 => {
            let is_half = |n| {
                to.arg(n)
                    .unsigned()
                    .zip(from.arg(n).unsigned())
                    .is_none_or(|(new, old)| new.checked_mul(2) == Some(old))
            };
            ensure!(
                is_half(ROWS) && is_half(COLUMNS),
                COOPERATIVE_MATRIX,
                "{} must have half the rows and columns of {}",
                to,
                from
            );
        }
        _ if mask == CooperativeMatrixReduce::Row | CooperativeMatrixReduce::Column => {}
        _ => fail!(COOPERATIVE_MATRIX, "a reduction is over rows, columns, both, or 2x2 tiles"),
    }
    let combine = function_type(inst, 2)?;
    let fits = combine.arg_count() == 3 && combine.args_from(0).all(|ty| ty == to.scalar());
    ensure!(fits, COOPERATIVE_MATRIX, "the function must combine two {} into one", to.scalar());
    Ok(())
}

fn per_element(inst: Node<'_>) -> Checked {
    inst.signature(&COOPERATIVE_MATRIX, KHR_MATRIX, &[Same])?;
    let (matrix, function) = (inst.ty(), function_type(inst, 1)?);
    let fits = function.arg_count() == inst.arg_count() + 2
        && function.arg(0) == matrix.scalar()
        && function.arg(1).is(I32)
        && function.arg(2).is(I32)
        && function.arg(3) == matrix.scalar()
        && inst.args_from(2).map(Node::ty).zip(function.args_from(4)).all(|(given, parameter)| {
            if given.is_cooperative_matrix() {
                given == matrix && parameter == matrix.scalar()
            } else {
                given == parameter
            }
        });
    ensure!(
        fits,
        COOPERATIVE_MATRIX,
        "the function must take a row, a column, an element and each further operand, and give {}",
        matrix.scalar()
    );
    Ok(())
}

/// Checks that the nth argument points to memory that cooperating invocations share.
pub fn shared_pointer(inst: Node<'_>, n: usize) -> Checked<Node<'_>> {
    let pointer = memory::pointer_type(inst, n)?;
    let storage = pointer.storage_class();
    let is_shared =
        matches!(storage, among!(StorageClass: Workgroup | StorageBuffer | PhysicalStorageBuffer));
    ensure!(
        is_shared || !inst.has(Capability::Shader),
        COOPERATIVE_MATRIX[8973],
        "{} cannot point into {} storage",
        inst.operand(n),
        storage
    );
    Ok(pointer)
}

fn load_or_store(inst: Node<'_>, limits: &mut Limits) -> Checked {
    let is_khr = matches!(inst.op(), Op::CooperativeMatrixLoadKHR | Op::CooperativeMatrixStoreKHR);
    let (matrix, first, access) =
        if inst.has_result_type() { (RESULT, 1, Access::Read) } else { (1, 2, Access::Write) };
    inst.expect(
        &COOPERATIVE_MATRIX,
        matrix,
        if is_khr { KHR_MATRIX } else { OfType(Op::TypeCooperativeMatrixNV) },
    )?;
    let pointee = shared_pointer(inst, 0)?.pointee();
    ensure!(
        !pointee.exists() || pointee.is(NUMBERS),
        COOPERATIVE_MATRIX,
        "the pointer must point to numbers, not {}",
        pointee
    );
    if is_khr {
        layout_and_stride(inst, first)?;
    } else {
        inst.expect(&COOPERATIVE_MATRIX, first, Is(INT))?;
        inst.expect(&COOPERATIVE_MATRIX, first + 1, Const(BOOL))?;
    }
    if inst.arg_count() > first + 2 {
        memory::operands(inst, first + 2, &[0], access, inst.undefined(), limits)?;
    }
    Ok(())
}

fn layout_and_stride(inst: Node<'_>, n: usize) -> Checked {
    inst.expect(&COOPERATIVE_MATRIX, n, Const(I32))?;
    let (layout, has_stride) = (inst.arg(n).u32().map(CooperativeMatrixLayout), inst.arg_count() > n + 1);
    ensure!(
        has_stride || layout.is_none_or(|layout| layout.entry().is_none()),
        COOPERATIVE_MATRIX,
        "this memory layout needs a stride"
    );
    if let Some(among!(CooperativeMatrixLayout: RowBlockedInterleavedARM | ColumnBlockedInterleavedARM)) =
        layout
    {
        inst.expect(&COOPERATIVE_MATRIX, n + 1, Const(INT))?;
        let is_small = inst.arg(n + 1).unsigned().is_none_or(|stride| matches!(stride, 1 | 2 | 4));
        ensure!(is_small, COOPERATIVE_MATRIX, "an interleaved layout has a stride of 1, 2 or 4");
    }
    inst.expect(&COOPERATIVE_MATRIX, n + 1, if has_stride { Is(INT) } else { Any })
}

/// SPV_QCOM_cooperative_matrix_conversion.
pub fn check_array_conversion(inst: Node<'_>) -> Checked {
    let (rule, result, source, array) =
        (&COOPERATIVE_MATRIX, inst.ty(), inst.arg_ty(0), OfType(Op::TypeArray));
    match inst.op() {
        Op::CompositeConstructCoopMatQCOM => {
            inst.signature(rule, KHR_MATRIX, &[array]).and_then(|()| slice_of(result, source))
        }
        Op::CompositeExtractCoopMatQCOM => {
            inst.signature(rule, array, &[KHR_MATRIX]).and_then(|()| slice_of(source, result))
        }
        op => {
            inst.signature(rule, array, &[array, Is(I32)])?;
            for element in [result.element(), source.element()] {
                ensure!(
                    element.is(NUMBER.bits(32)) || element.is(FLOAT.bits(16)),
                    COOPERATIVE_MATRIX,
                    "the elements cannot be {}",
                    element
                );
            }
            let bits =
                |array: Node<'_>| array.length().map(|length| length.saturating_mul(array.width().into()));
            let agrees = match op {
                Op::BitCastArrayQCOM => bits(result).zip(bits(source)).is_none_or(|(new, old)| new == old),
                _ => result.element() == source.element(),
            };
            ensure!(agrees, COOPERATIVE_MATRIX, "{} cannot be made from {}", result, source);
            Ok(())
        }
    }
}

/// Checks that `array` is one invocation's row or column of `matrix`.
fn slice_of(matrix: Node<'_>, array: Node<'_>) -> Checked {
    const SLICE_BITS: u64 = 256;
    let (component, is_factor) = (matrix.scalar(), use_of(matrix) != Some(Use::MatrixAccumulatorKHR));
    let is_subgroup = matrix.arg(SCOPE).u32().is_none_or(|scope| scope == Reach::Subgroup.0);
    let is_supported =
        component.is(FLOAT.bits(16).or_bits(32)) || component.is(INT.bits(if is_factor { 8 } else { 32 }));
    ensure!(
        is_subgroup && is_supported,
        COOPERATIVE_MATRIX,
        "{} does not convert to or from an array",
        matrix
    );
    ensure!(
        array.element() == component || array.element().is(U32),
        COOPERATIVE_MATRIX,
        "the array must hold {} or 32-bit unsigned integers",
        component
    );
    let length = matrix.arg(if use_of(matrix) == Some(Use::MatrixBKHR) { ROWS } else { COLUMNS }).unsigned();
    let bits = length.map(|length| length.saturating_mul(component.width().into()));
    ensure!(
        !is_factor || bits.is_none_or(|bits| bits == SLICE_BITS),
        COOPERATIVE_MATRIX,
        "a slice of {} must have 256 bits",
        matrix
    );
    let agrees = bits
        .zip(array.length())
        .is_none_or(|(bits, length)| bits == length.saturating_mul(array.width().into()));
    ensure!(agrees, COOPERATIVE_MATRIX, "{} must have the size of a slice of {}", array, matrix);
    Ok(())
}
