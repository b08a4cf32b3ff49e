//! Cooperative matrices.

use shaderval_spirv_syntax::{
    CooperativeMatrixLayout, CooperativeMatrixReduce, CooperativeMatrixUse as Use, Scope as Reach,
};

use super::memory;
use super::memory_operands::{self, Access};
use super::prelude::*;
use super::requirements::CAPABILITY_FOR_MATRIX;
use super::scopes::MATRIX_SCOPE;

rules! {
    language: Spirv, spec: "SPV_KHR_cooperative_matrix, SPV_NV_cooperative_matrix2";

    /// A cooperative matrix has numeric components, and constants for its scope, sizes and use. The matrices
    /// of one instruction agree in these as far as the operation needs.
    COOPERATIVE_MATRIX = "cooperative-matrix", aliases: vuids![8973], codes: {
        /// The result has the type that the instruction gives.
        MATRIX_RESULT = "matrix-result";
        /// Each operand has the type that the instruction takes.
        MATRIX_OPERAND = "matrix-operand";
        /// A matrix's components are numbers.
        MATRIX_COMPONENT_TYPE = "matrix-component-type";
        /// The matrices of one instruction agree in scope, rows and columns.
        MATRIX_SIZES_DIFFER = "matrix-sizes-differ";
        /// A conversion stays among KHR matrices, or among NV ones.
        MATRIX_KINDS_DIFFER = "matrix-kinds-differ";
        /// OpCooperativeMatrixConvertUseEXT changes the use.
        MATRIX_USE_KEPT = "matrix-use-kept";
        /// A conversion changes the use only as a capability allows.
        MATRIX_USE_CHANGED = "matrix-use-changed";
        /// A change of use keeps the component type, but for its sign.
        MATRIX_COMPONENTS_CHANGED = "matrix-components-changed";
        /// A product takes matrices of the uses A, B and accumulator, and gives an accumulator.
        MATRIX_WRONG_USE = "matrix-wrong-use";
        /// An operand that is called is a function.
        MATRIX_CALLBACK_NOT_FUNCTION = "matrix-callback-not-function";
        /// A reduction takes and gives accumulators of one component type.
        REDUCTION_NOT_ACCUMULATOR = "reduction-not-accumulator";
        /// A reduction of 2x2 tiles halves the rows and the columns.
        REDUCTION_TILE_SIZE = "reduction-tile-size";
        /// A reduction is over rows, columns, both, or 2x2 tiles.
        REDUCTION_MASK = "reduction-mask";
        /// A reduction's function combines two components into one.
        REDUCTION_FUNCTION = "reduction-function";
        /// A function for each element takes its row, its column and its value, and gives a component.
        PER_ELEMENT_FUNCTION = "per-element-function";
        /// In Vulkan, a matrix is loaded from and stored to memory that invocations share.
        MATRIX_STORAGE = "matrix-storage";
        /// A matrix is loaded and stored through a pointer to numbers.
        MATRIX_POINTEE = "matrix-pointee";
        /// A layout in rows or columns has a stride.
        MATRIX_WITHOUT_STRIDE = "matrix-without-stride";
        /// An interleaved layout has a stride of 1, 2 or 4.
        MATRIX_INTERLEAVED_STRIDE = "matrix-interleaved-stride";
        /// An array that is cast or cut holds 32-bit numbers or 16-bit floats.
        pub ARRAY_CAST_ELEMENT = "array-cast-element";
        /// A cast keeps an array's size, and a cut its element type.
        pub ARRAY_CAST_MISMATCH = "array-cast-mismatch";
        /// A matrix that converts to or from arrays has Subgroup scope, and components that its use allows.
        pub SLICE_OF_WRONG_MATRIX = "slice-of-wrong-matrix";
        /// The array holds the matrix's components, or 32-bit unsigned integers.
        pub SLICE_ELEMENT_TYPE = "slice-element-type";
        /// A row of an A matrix, or a column of a B matrix, has 256 bits.
        pub SLICE_NOT_256_BITS = "slice-not-256-bits";
        /// The array has the size of one row or column.
        pub SLICE_SIZE = "slice-size";
    };
}

pub static COOPERATIVE_MATRIX_CODES: ByPlace = ByPlace { result: &MATRIX_RESULT, operand: &MATRIX_OPERAND };

/// The positions of a matrix type's operands.
pub const SCOPE: usize = 1;
pub const ROWS: usize = 2;
pub const COLUMNS: usize = 3;
const USE: usize = 4;

const MATRIX: Want = Is(NUMBER.cooperative());
pub const KHR_MATRIX: Want = OfType(Op::TypeCooperativeMatrixKHR);

pub fn use_of(ty: Node<'_>) -> Option<Use> {
    ty.arg(USE).u32().map(Use)
}

pub fn check_type(ty: Node<'_>) -> Checked {
    let component = ty.arg(0);
    ensure!(component.is(NUMBER), MATRIX_COMPONENT_TYPE, "the components must be numbers, not {}", component);
    for (contents, capability) in [
        (Contents::BFLOAT16, Capability::BFloat16CooperativeMatrixKHR),
        (Contents::FLOAT8, Capability::Float8CooperativeMatrixEXT),
    ] {
        ensure!(
            !component.holds(contents) || ty.has(capability),
            CAPABILITY_FOR_MATRIX,
            "a matrix of {} needs the capability {}",
            component,
            capability
        );
    }
    ty.expect_rest(&COOPERATIVE_MATRIX_CODES, SCOPE, Const(INT))?;
    let is_near =
        ty.arg(SCOPE).u32().is_none_or(|scope| matches!(Reach(scope), Reach::Workgroup | Reach::Subgroup));
    let is_free = ty.op() == Op::TypeCooperativeMatrixNV;
    ensure!(
        is_near || is_free,
        MATRIX_SCOPE[12243],
        "a cooperative matrix has the scope Workgroup or Subgroup"
    );
    Ok(())
}

/// A type, and the position of one of its operands.
type Parameter<'a> = (Node<'a>, usize);

/// Each pair of operands, of one type each, must be equal as far as is known.
fn agree(pairs: &[(Parameter<'_>, Parameter<'_>)]) -> Checked {
    const NAMES: [&str; 5] = ["component type", "scope", "rows", "columns", "use"];
    for &((left, of_left), (right, of_right)) in pairs {
        let agrees = left.arg(of_left).may_equal(right.arg(of_right));
        ensure!(
            agrees,
            MATRIX_SIZES_DIFFER,
            "the {} of {} must equal the {} of {}",
            NAMES[of_left],
            left,
            NAMES[of_right],
            right
        );
    }
    Ok(())
}

/// The shapes of a conversion, which may change the use and transpose.
pub fn check_conversion(inst: Node<'_>) -> Checked {
    let to = inst.ty();
    let from = inst.arg_ty(0);
    ensure!(to.op() == from.op(), MATRIX_KINDS_DIFFER, "{} and {} are different kinds of matrix", from, to);
    let is_decorated = inst.is_decorated(Decoration::CooperativeMatrixTransposeEXT);
    let (rows, columns) = if is_decorated || inst.op() == Op::CooperativeMatrixTransposeNV {
        (COLUMNS, ROWS)
    } else {
        (ROWS, COLUMNS)
    };
    agree(&[((to, SCOPE), (from, SCOPE)), ((to, ROWS), (from, rows)), ((to, COLUMNS), (from, columns))])?;
    let keeps_use = to.arg(USE) == from.arg(USE) && inst.op() == Op::CooperativeMatrixConvertUseEXT;
    ensure!(!keeps_use, MATRIX_USE_KEPT, "this instruction must change the matrix's use");
    let must_change =
        matches!(inst.op(), Op::CooperativeMatrixConvertUseEXT | Op::CooperativeMatrixTransposeNV);
    let Some((new, old)) = use_of(to).zip(use_of(from)) else {
        let enters = must_change && use_of(to) == Some(Use::MatrixAccumulatorKHR);
        ensure!(
            !enters || inst.has(Capability::CooperativeMatrixConversionsEXT),
            MATRIX_USE_CHANGED,
            "this instruction cannot turn any matrix into an accumulator"
        );
        return Ok(());
    };
    let leaves = old == Use::MatrixAccumulatorKHR && new != old;
    let enters = new == Use::MatrixAccumulatorKHR && new != old;
    let may_change = leaves && inst.has(Capability::CooperativeMatrixConversionsNV)
        || (leaves || enters) && inst.has(Capability::CooperativeMatrixConversionsEXT);
    let is_allowed = match inst.op() {
        _ if is_decorated => leaves,
        _ if must_change => may_change,
        _ => new == old || may_change,
    };
    ensure!(
        is_allowed,
        MATRIX_USE_CHANGED,
        "this instruction cannot turn a {} into a {}",
        old.name(),
        new.name()
    );
    Ok(())
}

pub fn check(inst: Node<'_>, limits: &mut Limits) -> Checked {
    let codes = &COOPERATIVE_MATRIX_CODES;
    let result = inst.ty();
    match inst.op() {
        op @ (Op::CooperativeMatrixLengthKHR | Op::CooperativeMatrixLengthNV) => {
            let kind = if op == Op::CooperativeMatrixLengthKHR {
                Op::TypeCooperativeMatrixKHR
            } else {
                Op::TypeCooperativeMatrixNV
            };
            ensure!(inst.arg(0).op() == kind, MATRIX_OPERAND, "{} must be an {}", inst.operand(0), kind);
            inst.expect(codes, RESULT, Is(U32))
        }
        Op::CooperativeMatrixMulAddKHR | Op::CooperativeMatrixMulAddNV => multiply(inst),
        Op::CooperativeMatrixConvertUseEXT | Op::CooperativeMatrixTransposeNV => {
            inst.signature(codes, KHR_MATRIX, &[KHR_MATRIX])?;
            let to = result.scalar();
            let from = inst.arg_ty(0).scalar();
            let only_sign_differs = to.is(INT) && from.is(INT) && to.width() == from.width();
            ensure!(
                to == from || only_sign_differs,
                MATRIX_COMPONENTS_CHANGED,
                "the components cannot change from {} to {}",
                from,
                to
            );
            check_conversion(inst)
        }
        Op::CooperativeMatrixGetCoordinateEXT => {
            inst.signature(codes, Is(I32.vec(2)), &[KHR_MATRIX, Is(I32)])
        }
        Op::CooperativeMatrixReduceEXT => reduce(inst),
        Op::CooperativeMatrixPerElementOpEXT => per_element(inst),
        _ => load_or_store(inst, limits),
    }
}

fn multiply(inst: Node<'_>) -> Checked {
    let kind = if inst.op() == Op::CooperativeMatrixMulAddKHR { KHR_MATRIX } else { MATRIX };
    inst.signature(&COOPERATIVE_MATRIX_CODES, kind, &[kind; 3])?;
    let d = inst.ty();
    let [a, b, c] = [0, 1, 2].map(|n| inst.arg_ty(n));
    for (ty, expected) in [
        (a, Use::MatrixAKHR),
        (b, Use::MatrixBKHR),
        (c, Use::MatrixAccumulatorKHR),
        (d, Use::MatrixAccumulatorKHR),
    ] {
        ensure!(
            ty.op() == Op::TypeCooperativeMatrixNV || use_of(ty) == Some(expected),
            MATRIX_WRONG_USE,
            "{} must have the use {}, as an OpConstant",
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
    ensure!(is_function, MATRIX_CALLBACK_NOT_FUNCTION, "{} must be a function", function);
    Ok(function.arg(1))
}

fn reduce(inst: Node<'_>) -> Checked {
    inst.signature(&COOPERATIVE_MATRIX_CODES, KHR_MATRIX, &[KHR_MATRIX])?;
    let to = inst.ty();
    let from = inst.arg_ty(0);
    let mask = CooperativeMatrixReduce(inst.word(1));
    let accumulates =
        [to, from].iter().all(|&ty| use_of(ty).is_none_or(|found| found == Use::MatrixAccumulatorKHR));
    ensure!(
        accumulates && to.scalar() == from.scalar(),
        REDUCTION_NOT_ACCUMULATOR,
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
                REDUCTION_TILE_SIZE,
                "{} must have half the rows and columns of {}",
                to,
                from
            );
        }
        _ if mask == CooperativeMatrixReduce::Row | CooperativeMatrixReduce::Column => {}
        _ => fail!(REDUCTION_MASK, "a reduction is over rows, columns, both, or 2x2 tiles"),
    }
    let combine = function_type(inst, 2)?;
    let fits = combine.arg_count() == 3 && combine.args_from(0).all(|ty| ty == to.scalar());
    ensure!(fits, REDUCTION_FUNCTION, "the function must combine two {} into one", to.scalar());
    Ok(())
}

fn per_element(inst: Node<'_>) -> Checked {
    inst.signature(&COOPERATIVE_MATRIX_CODES, KHR_MATRIX, &[Same])?;
    let matrix = inst.ty();
    let function = function_type(inst, 1)?;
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
        PER_ELEMENT_FUNCTION,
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
        is_shared
            || !inst.in_vulkan() && (inst.op().name().ends_with("KHR") || !inst.has(Capability::Shader)),
        MATRIX_STORAGE[8973],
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
        &COOPERATIVE_MATRIX_CODES,
        matrix,
        if is_khr { KHR_MATRIX } else { OfType(Op::TypeCooperativeMatrixNV) },
    )?;
    let pointee = shared_pointer(inst, 0)?.pointee();
    ensure!(
        !pointee.exists() || pointee.is(NUMBERS),
        MATRIX_POINTEE,
        "the pointer must point to numbers, not {}",
        pointee
    );
    if is_khr {
        layout_and_stride(inst, first)?;
    } else {
        inst.expect(&COOPERATIVE_MATRIX_CODES, first, Is(INT))?;
        inst.expect(&COOPERATIVE_MATRIX_CODES, first + 1, Const(BOOL))?;
    }
    if inst.arg_count() > first + 2 {
        memory_operands::check(inst, first + 2, &[0], access, inst.undefined(), limits)?;
    }
    Ok(())
}

fn layout_and_stride(inst: Node<'_>, n: usize) -> Checked {
    inst.expect(&COOPERATIVE_MATRIX_CODES, n, Const(I32))?;
    let layout = inst.arg(n).u32().map(CooperativeMatrixLayout);
    let has_stride = inst.arg_count() > n + 1;
    ensure!(
        has_stride || layout.is_none_or(|layout| layout.entry().is_none()),
        MATRIX_WITHOUT_STRIDE,
        "this memory layout needs a stride"
    );
    if let Some(among!(CooperativeMatrixLayout: RowBlockedInterleavedARM | ColumnBlockedInterleavedARM)) =
        layout
    {
        inst.expect(&COOPERATIVE_MATRIX_CODES, n + 1, Const(INT))?;
        let is_small = inst.arg(n + 1).unsigned().is_none_or(|stride| matches!(stride, 1 | 2 | 4));
        ensure!(is_small, MATRIX_INTERLEAVED_STRIDE, "an interleaved layout has a stride of 1, 2 or 4");
    }
    inst.expect(&COOPERATIVE_MATRIX_CODES, n + 1, if has_stride { Is(INT) } else { Any })
}
