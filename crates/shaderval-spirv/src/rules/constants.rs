//! The declarations of constants.

use super::composites::{self, PartCodes};
use super::prelude::*;
use super::requirements::CAPABILITY_FOR_GRAMMAR;

rules! {
    language: Spirv, spec: "SPIR-V: Constant-Creation Instructions";

    /// A constant has a type that it can have, and a literal's unused high bits are 0, or copies of its sign.
    CONSTANT_TYPE = "constant-type", codes: {
        /// A constant has the type that its instruction makes.
        CONSTANT_RESULT_TYPE = "constant-result-type";
        /// The type of OpConstantNull has a null value.
        CONSTANT_WITHOUT_NULL = "constant-without-null";
        /// A function pointer points to its function's type.
        CONSTANT_FUNCTION_POINTER = "constant-function-pointer";
        /// OpConstantSizeOfEXT measures a descriptor.
        SIZE_OF_NON_DESCRIPTOR = "size-of-non-descriptor";
        /// The unused high bits of a literal are 0, or copies of its sign.
        LITERAL_HIGH_BITS = "literal-high-bits";
        /// Constant data is an array of integers.
        CONSTANT_DATA_TYPE = "constant-data-type";
        /// Constant data has the words that its type takes.
        CONSTANT_DATA_SIZE = "constant-data-size";
    };

    /// A composite constant has one constant of the right type for each of its parts.
    ///
    /// Only a specialisation constant may have specialisation constants as parts.
    CONSTANT_COMPOSITE = "constant-composite", codes: {
        /// The result is a composite.
        CONSTANT_NOT_COMPOSITE = "constant-not-composite";
        /// There is one constant for each part.
        CONSTANT_PART_COUNT = "constant-part-count";
        /// Each constant has the type of its part.
        CONSTANT_PART_TYPE = "constant-part-type";
        /// Each part is a constant, or is undefined.
        PART_NOT_CONSTANT = "part-not-constant";
        /// Only a specialisation constant has one as a part.
        SPECIALISED_PART = "specialised-part";
    };

    /// OpSpecConstantOp does one of the operations that the specification lists for it.
    SPEC_CONSTANT_OPERATION = "spec-constant-operation";
}

static COMPOSITE_CODES: PartCodes = PartCodes {
    not_composite: &CONSTANT_NOT_COMPOSITE,
    count: &CONSTANT_PART_COUNT,
    ty: &CONSTANT_PART_TYPE,
};

pub fn check(inst: Node<'_>) -> Checked {
    let ty = inst.ty();
    match inst.op() {
        Op::Constant | Op::SpecConstant => literal(inst),
        among!(Op: ConstantTrue | ConstantFalse | SpecConstantTrue | SpecConstantFalse) => {
            inst.expect(&CONSTANT_RESULT_TYPE, RESULT, Is(BOOL))
        }
        Op::ConstantSampler => inst.expect(&CONSTANT_RESULT_TYPE, RESULT, OfType(Op::TypeSampler)),
        Op::ConstantNull => {
            ensure!(!ty.holds(Contents::NOT_NULLABLE), CONSTANT_WITHOUT_NULL, "{} has no null value", ty);
            Ok(())
        }
        among!(Op: ConstantComposite | SpecConstantComposite | ConstantCompositeReplicateEXT | SpecConstantCompositeReplicateEXT) => {
            composite(inst)
        }
        Op::SpecConstantOp => operation(inst),
        Op::ConstantDataKHR | Op::SpecConstantDataKHR => data(inst),
        Op::ConstantFunctionPointerINTEL => {
            let function = inst.arg(0);
            let fits = function.op() == Op::Function && ty.pointee() == function.arg(1);
            ensure!(
                fits,
                CONSTANT_FUNCTION_POINTER,
                "the result must point to the type of the function {}",
                function
            );
            Ok(())
        }
        Op::ConstantSizeOfEXT => {
            let described = inst.arg(0);
            let is_descriptor = described.holds(Contents::DESCRIPTOR)
                && !described.is_array()
                && described.op() != Op::TypeStruct;
            ensure!(
                is_descriptor,
                SIZE_OF_NON_DESCRIPTOR,
                "{} must be the type of a descriptor",
                inst.operand(0)
            );
            inst.expect(&CONSTANT_RESULT_TYPE, RESULT, Is(I32.or_bits(64)))
        }
        _ => Ok(()),
    }
}

fn literal(inst: Node<'_>) -> Checked {
    let ty = inst.ty();
    let last = inst.word(inst.arg_count() - 1);
    ensure!(has_clean_high_bits(ty, last), LITERAL_HIGH_BITS, "the literal does not fit {}", ty);
    Ok(())
}

/// `word` is the last word of a literal of type `ty`.
pub fn has_clean_high_bits(ty: Node<'_>, word: u32) -> bool {
    let unused = ty.width().wrapping_neg() % 32;
    let extended = if ty.is(SINT) {
        ((word << unused).cast_signed() >> unused).cast_unsigned()
    } else {
        word << unused >> unused
    };
    extended == word
}

fn composite(inst: Node<'_>) -> Checked {
    let ty = inst.ty();
    for (n, part) in inst.args_from(0).enumerate() {
        let is_constant = part.is_constant() || matches!(part.op(), Op::Undef | Op::PoisonKHR);
        ensure!(is_constant, PART_NOT_CONSTANT, "{} must be a constant", inst.operand(n));
        ensure!(
            inst.class().is_spec_constant || !part.class().is_spec_constant,
            SPECIALISED_PART,
            "{} is a specialisation constant, so the composite must be one too",
            inst.operand(n)
        );
    }
    if matches!(inst.op(), Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT) {
        composites::replicated(inst, &COMPOSITE_CODES)
    } else if ty.op() == Op::TypeTensorARM {
        super::tensors::check_constant(inst)
    } else {
        composites::one_for_each_part(inst, &COMPOSITE_CODES)
    }
}

fn data(inst: Node<'_>) -> Checked {
    let ty = inst.ty();
    ensure!(
        ty.op() == Op::TypeArray && ty.element().is(INT),
        CONSTANT_DATA_TYPE,
        "the result must be an array of integers, but is {}",
        ty
    );
    if let Some(length) = ty.length() {
        let words = length.saturating_mul(ty.width().into()).div_ceil(32);
        ensure!(
            words == inst.arg_count() as u64,
            CONSTANT_DATA_SIZE,
            "{} takes {} words of data, not {}",
            ty,
            words,
            inst.arg_count()
        );
    }
    Ok(())
}

fn operation(inst: Node<'_>) -> Checked {
    let op = Op(inst.word(0) as u16);
    let facts = inst.facts();
    let capability = match op {
        Op::UConvert if !facts.since(4) && !facts.uses(Extension::SPV_AMD_gpu_shader_int16) => {
            Some(Capability::Kernel)
        }
        Op::QuantizeToF16 => Some(Capability::Shader),
        among!(Op: SConvert | UConvert | FConvert | SNegate | Not | IAdd | ISub | IMul | UDiv | SDiv | UMod | SRem | SMod
            | ShiftRightLogical | ShiftRightArithmetic | ShiftLeftLogical | BitwiseOr | BitwiseXor | BitwiseAnd
            | VectorShuffle | CompositeExtract | CompositeInsert | LogicalOr | LogicalAnd | LogicalNot | LogicalEqual
            | LogicalNotEqual | Select | IEqual | INotEqual | ULessThan | SLessThan | UGreaterThan | SGreaterThan
            | ULessThanEqual | SLessThanEqual | UGreaterThanEqual | SGreaterThanEqual | CooperativeMatrixLengthNV
            | CooperativeMatrixLengthKHR) => None,
        among!(Op: ConvertFToS | ConvertSToF | ConvertFToU | ConvertUToF | ConvertPtrToU | ConvertUToPtr | GenericCastToPtr
            | PtrCastToGeneric | Bitcast | FNegate | FAdd | FSub | FMul | FDiv | FRem | FMod | AccessChain
            | InBoundsAccessChain | PtrAccessChain | InBoundsPtrAccessChain | UntypedAccessChainKHR
            | UntypedInBoundsAccessChainKHR | UntypedPtrAccessChainKHR | UntypedInBoundsPtrAccessChainKHR) => {
            Some(Capability::Kernel)
        }
        _ => fail!(SPEC_CONSTANT_OPERATION, "{} cannot make a specialisation constant", op),
    };
    if let Some(capability) = capability {
        ensure!(
            facts.has(capability),
            CAPABILITY_FOR_GRAMMAR,
            "{} in a specialisation constant needs the capability {}",
            op,
            capability
        );
    }
    Ok(())
}
