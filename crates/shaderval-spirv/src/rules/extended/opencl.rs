//! The instructions of OpenCL.std.

use shaderval_spirv_syntax::OpenCl;

use crate::rules::prelude::*;

rules! {
    language: Spirv, spec: "OpenCL.std";

    /// An OpenCL.std instruction takes and gives the types that its specification lists, through pointers into
    /// storage that a kernel has.
    OPENCL_OPERANDS = "opencl-operands", codes: {
        /// The result has the type that the instruction gives.
        OPENCL_RESULT = "opencl-result";
        /// Each operand has the type that the instruction takes.
        OPENCL_OPERAND = "opencl-operand";
        /// An upsampled integer is twice as wide as its halves.
        UPSAMPLE_WIDTH = "upsample-width";
        /// A pointer is in storage that the instruction can reach.
        OPENCL_POINTER_STORAGE = "opencl-pointer-storage";
        /// A pointer points to the type that the instruction reads or writes.
        OPENCL_POINTEE = "opencl-pointee";
        /// An instruction that takes a `size_t` needs physical addressing.
        SIZE_WITHOUT_ADDRESSING = "size-without-addressing";
        /// A vector load names the result's number of components.
        LOADED_COMPONENT_COUNT = "loaded-component-count";
    };
}

static OPENCL_OPERANDS_CODES: ByPlace = ByPlace { result: &OPENCL_RESULT, operand: &OPENCL_OPERAND };

const I32S: Shape = INTS.bits(32);
const HALF: Shape = FLOAT.bits(16);
const VOID: Want = OfType(Op::TypeVoid);

/// `inst`'s arguments begin after the set and the number.
pub fn check(inst: Node<'_>, op: OpenCl) -> Checked {
    const GEOMETRIC: Shape = FLOAT.or_vec(2).or_vec(3).or_vec(4);
    let codes = &OPENCL_OPERANDS_CODES;
    let result = inst.ty();
    let first = inst.arg_ty(0);
    let is_geometric = |ty: Node<'_>| ty.is(GEOMETRIC) && ty.count() <= 4;
    let (shape, arguments): (Shape, &[Want]) = match op {
        among!(OpenCl: fract | modf | sincos) => return with_output(inst, |pointee| pointee == result),
        among!(OpenCl: frexp | lgamma_r | remquo) => {
            return with_output(inst, |pointee| pointee.is(I32S) && pointee.has_components_of(result));
        }
        OpenCl::ilogb => (I32S, &[PerComponent(FLOATS)]),
        among!(OpenCl: ldexp | pown | rootn) => (FLOATS, &[Same, PerComponent(I32S)]),
        OpenCl::nan => (FLOATS, &[LikeResult(INTS)]),
        OpenCl::cross => (FLOAT.vec(3).or_vec(4), &[Same; 2]),
        among!(OpenCl: distance | fast_distance | length | fast_length | normalize | fast_normalize) => {
            ensure!(
                is_geometric(first),
                OPENCL_OPERAND,
                "{} must be at most 4 floats, but is {}",
                inst.operand(0),
                first
            );
            inst.expect_rest(codes, 1, SameAs(0))?;
            let expected =
                if matches!(op, OpenCl::normalize | OpenCl::fast_normalize) { first } else { first.scalar() };
            return inst.expect_type(codes, RESULT, expected, "the type that the operand gives");
        }
        among!(OpenCl: s_mad24 | u_mad24 | s_mul24 | u_mul24) => (I32S, &[Same; 3]),
        OpenCl::u_upsample | OpenCl::s_upsample => {
            inst.signature(codes, Is(INTS), &[PerComponent(INTS), SameAs(0)])?;
            ensure!(
                2 * first.width() == result.width(),
                UPSAMPLE_WIDTH,
                "{} must be half as wide as the result, {}",
                first,
                result
            );
            return Ok(());
        }
        OpenCl::bitselect => (NUMBERS, &[Same; 3]),
        OpenCl::select => (NUMBERS, &[Same, Same, LikeResult(INTS)]),
        OpenCl::shuffle | OpenCl::shuffle2 => return shuffle(inst),
        OpenCl::printf => return print(inst),
        OpenCl::prefetch => {
            inst.signature(codes, VOID, &[Any, size(inst)?])?;
            return pointer(inst, 0, &[StorageClass::CrossWorkgroup], |pointee| pointee.is(NUMBERS));
        }
        _ if (OpenCl::vloadn..=OpenCl::vstorea_halfn_r).contains(&op) => return load_or_store(inst, op),
        _ if op >= OpenCl::s_abs => (INTS, &[Same; 3]),
        _ => (FLOATS, &[Same; 3]),
    };
    inst.signature(codes, Is(shape), arguments)
}

/// The last four are writable.
const STORAGE: &[StorageClass] = &[
    StorageClass::UniformConstant,
    StorageClass::Generic,
    StorageClass::CrossWorkgroup,
    StorageClass::Workgroup,
    StorageClass::Function,
];

fn pointer(inst: Node<'_>, n: usize, storage: &[StorageClass], fits: impl Fn(Node<'_>) -> bool) -> Checked {
    let ty = inst.arg_ty(n);
    let is_reachable = ty.storage().is_some_and(|class| storage.contains(&class));
    ensure!(
        is_reachable,
        OPENCL_POINTER_STORAGE,
        "{} must point into {} storage, but is {}",
        inst.operand(n),
        one_of(storage.iter().map(|class| class.name())),
        ty
    );
    ensure!(
        !ty.pointee().exists() || fits(ty.pointee()),
        OPENCL_POINTEE,
        "{} cannot point to {} here",
        inst.operand(n),
        ty.pointee()
    );
    Ok(())
}

fn with_output(inst: Node<'_>, fits: impl Fn(Node<'_>) -> bool) -> Checked {
    let last = inst.arg_count() - 1;
    inst.signature(&OPENCL_OPERANDS_CODES, Is(FLOATS), &[Same; 2][..last])?;
    pointer(inst, last, &STORAGE[1..], fits)
}

/// `size_t`.
fn size(inst: Node<'_>) -> Checked<Want> {
    let width = inst
        .facts()
        .pointer_width()
        .ok_or_else(|| fault!(SIZE_WITHOUT_ADDRESSING, "this instruction needs physical addressing"))?;
    Ok(Is(INT.bits(width)))
}

fn load_or_store(inst: Node<'_>, op: OpenCl) -> Checked {
    const WIDE: Shape = F32.or_bits(64);
    let codes = &OPENCL_OPERANDS_CODES;
    let result = inst.ty();
    let offset = size(inst)?;
    let (value, is_load) = match op {
        OpenCl::vloadn => (NUMBER.vector(), true),
        OpenCl::vload_half => (FLOAT, true),
        OpenCl::vload_halfn | OpenCl::vloada_halfn => (FLOAT.vector(), true),
        OpenCl::vstoren => (NUMBER.vector(), false),
        OpenCl::vstore_half | OpenCl::vstore_half_r => (WIDE, false),
        _ => (WIDE.vector(), false),
    };
    let component = if is_load { result } else { inst.arg_ty(0) }.scalar();
    let fits = |pointee: Node<'_>| {
        if matches!(op, OpenCl::vloadn | OpenCl::vstoren) { pointee == component } else { pointee.is(HALF) }
    };
    if !is_load {
        inst.signature(codes, VOID, &[Is(value), offset])?;
        return pointer(inst, 2, &STORAGE[1..], fits);
    }
    inst.signature(codes, Is(value), &[offset])?;
    ensure!(
        inst.arg_count() < 3 || inst.word(2) == result.count(),
        LOADED_COMPONENT_COUNT,
        "{} components are loaded, but the result is {}",
        inst.word(2),
        result
    );
    pointer(inst, 1, STORAGE, fits)
}

fn shuffle(inst: Node<'_>) -> Checked {
    const VECTORS: Shape = NUMBER.vec(2).or_vec(4).or_vec(8).or_vec(16);
    let last = inst.arg_count() - 1;
    let source = inst.arg_ty(0);
    inst.signature(&OPENCL_OPERANDS_CODES, Is(VECTORS), &[Is(VECTORS), SameAs(0)][..last])?;
    ensure!(
        source.scalar() == inst.ty().scalar(),
        OPENCL_OPERAND,
        "{} must have the component type of the result, {}",
        source,
        inst.ty()
    );
    inst.expect(&OPENCL_OPERANDS_CODES, last, LikeResult(INT.vector()))
}

fn print(inst: Node<'_>) -> Checked {
    inst.expect(&OPENCL_OPERANDS_CODES, RESULT, Is(I32))?;
    let storage = if inst.facts().uses(Extension::SPV_EXT_relaxed_printf_string_address_space) {
        STORAGE
    } else {
        &STORAGE[..1]
    };
    pointer(inst, 0, storage, |pointee| pointee.without_array().is(INT.bits(8)))
}
