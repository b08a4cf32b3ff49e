//! Conversions of numbers and pointers, and bit casts.

use shaderval_spirv_syntax::AddressingModel;

use super::cooperative;
use super::prelude::*;

rules! {
    language: Spirv, spec: "SPIR-V: Conversion Instructions";

    /// A conversion takes and gives the kinds of number that its name says, with as many components. One
    /// within a kind changes the width or the encoding.
    CONVERSION_TYPE = "conversion-type", aliases: vuids![12465, 12466, 12467, 12468, 12469], codes: {
        /// The result is of the kind that the instruction's name says.
        CONVERSION_RESULT = "conversion-result";
        /// The operand is of the kind that the instruction's name says, with the result's components.
        pub CONVERSION_OPERAND = "conversion-operand";
        /// A conversion within one kind changes the width or the encoding.
        CONVERSION_KEEPS_WIDTH = "conversion-keeps-width";
        /// In Vulkan, microscaling floats do not convert to or from integers.
        MICROSCALING_INTEGER_CONVERSION = "microscaling-integer-conversion";
        /// In Vulkan, nothing converts to a microscaling float.
        CONVERSION_TO_MICROSCALING = "conversion-to-microscaling";
        /// OpBitcastExtractEXT gives fewer bits than its base has.
        EXTRACT_NOT_NARROWER = "extract-not-narrower";
        /// In Vulkan, OpBitcastExtractEXT gives a float of 4 or 6 bits.
        EXTRACT_NOT_SUB_BYTE = "extract-not-sub-byte";
        /// In Vulkan, the base of OpBitcastExtractEXT is an integer.
        EXTRACT_FROM_FLOAT = "extract-from-float";
    };

    /// A bit cast keeps the number of bits. It takes and gives numbers, vectors of numbers, or pointers.
    BITCAST_TYPE = "bitcast-type", codes: {
        /// The result is a number, a vector of numbers or a pointer. A pointer is cast to integers.
        BITCAST_RESULT = "bitcast-result";
        /// The operand is a number, a vector of numbers or a pointer. A pointer is cast from integers.
        BITCAST_OPERAND = "bitcast-operand";
        /// The result has as many bits as the operand.
        BITCAST_SIZE = "bitcast-size";
    };

    /// Only physical pointers convert to and from integers, and generic casts keep the type pointed to.
    POINTER_CONVERSION = "pointer-conversion", aliases: vuids![4710], codes: {
        /// The result is the pointer or the integer that the instruction's name says.
        POINTER_CONVERSION_RESULT = "pointer-conversion-result";
        /// The operand is the pointer or the integer that the instruction's name says.
        POINTER_CONVERSION_OPERAND = "pointer-conversion-operand";
        /// The pointers and the integers have as many components.
        ADDRESS_COMPONENT_COUNT = "address-component-count";
        /// Only a physical pointer has an address.
        ADDRESS_OF_LOGICAL_POINTER = "address-of-logical-pointer";
        /// In Vulkan, an address has 64 bits.
        NARROW_ADDRESS = "narrow-address";
        /// One side of a generic cast is in Generic storage.
        CAST_NOT_GENERIC = "cast-not-generic";
        /// The other side is in Workgroup, CrossWorkgroup or Function storage.
        GENERIC_CAST_STORAGE = "generic-cast-storage";
        /// An explicit cast gives a pointer into the storage that it names.
        EXPLICIT_CAST_STORAGE = "explicit-cast-storage";
        /// A generic cast keeps the type that is pointed to.
        GENERIC_CAST_POINTEE = "generic-cast-pointee";
    };
}

pub static CONVERSION_TYPE_CODES: ByPlace =
    ByPlace { result: &CONVERSION_RESULT, operand: &CONVERSION_OPERAND };
static BITCAST_TYPE_CODES: ByPlace = ByPlace { result: &BITCAST_RESULT, operand: &BITCAST_OPERAND };
static POINTER_CONVERSION_CODES: ByPlace =
    ByPlace { result: &POINTER_CONVERSION_RESULT, operand: &POINTER_CONVERSION_OPERAND };

pub fn check(inst: Node<'_>) -> Checked {
    let codes = &CONVERSION_TYPE_CODES;
    let result = inst.ty();
    let input = inst.arg_ty(0);
    let (to, from) = match inst.op() {
        Op::ConvertFToU => (UINTS, FLOATS),
        Op::ConvertFToS => (INTS, FLOATS),
        Op::ConvertSToF | Op::ConvertUToF => (FLOATS, INTS),
        Op::UConvert => (UINTS, INTS),
        Op::SConvert => (INTS, INTS),
        Op::FConvert => (FLOATS, FLOATS),
        Op::QuantizeToF16 => return inst.signature(codes, Is(FLOATS.bits(32)), &[Same]),
        Op::SatConvertSToU | Op::SatConvertUToS => {
            return inst.signature(codes, Is(INTS), &[PerComponent(INTS)]);
        }
        Op::Bitcast => return bitcast(inst),
        Op::BitcastExtractEXT => return extract(inst),
        Op::ConvertPtrToU => return address(inst, 0, RESULT, UINTS),
        Op::ConvertUToPtr => return address(inst, RESULT, 0, INTS),
        _ => return generic_cast(inst),
    };
    if result.is_cooperative_matrix() {
        inst.signature(codes, Is(to.cooperative()), &[Is(from.cooperative())])?;
        cooperative::check_conversion(inst)?;
    } else {
        inst.signature(codes, Is(to), &[PerComponent(from)])?;
    }
    let changes = match inst.op() {
        Op::FConvert => result.scalar() != input.scalar(),
        Op::UConvert | Op::SConvert => result.width() != input.width(),
        _ => true,
    };
    ensure!(
        changes,
        CONVERSION_KEEPS_WIDTH,
        "the conversion must change the width, but goes from {} to {}",
        input,
        result
    );
    let gives = result.holds(Contents::MICROSCALING);
    let takes = input.holds(Contents::MICROSCALING);
    if inst.in_vulkan() && (gives || takes) {
        ensure!(
            inst.op() == Op::FConvert,
            MICROSCALING_INTEGER_CONVERSION[12465],
            "in Vulkan, microscaling floats do not convert to or from integers"
        );
        ensure!(
            !gives,
            CONVERSION_TO_MICROSCALING[if takes { 12467 } else { 12466 }],
            "in Vulkan, nothing converts to {}",
            result
        );
    }
    Ok(())
}

fn bitcast(inst: Node<'_>) -> Checked {
    const CASTABLE: Shape = NUMBERS.or(POINTER);
    let result = inst.ty();
    let input = inst.arg_ty(0);
    let facts = inst.facts();
    if result.is_cooperative_matrix() {
        return inst.expect(&BITCAST_TYPE_CODES, 0, LikeResult(NUMBER.cooperative()));
    }
    inst.signature(&BITCAST_TYPE_CODES, Is(CASTABLE), &[Is(CASTABLE)])?;
    let integer = match (result.is_pointer(), input.is_pointer()) {
        (true, true) => return Ok(()),
        (true, false) => 0,
        (false, true) => RESULT,
        (false, false) => {
            let bits = |ty: Node<'_>| u64::from(ty.width()) * u64::from(ty.count());
            let agrees = bits(result) == bits(input)
                || result.count() == 0 && input.count() == 0 && result.width() == input.width();
            ensure!(
                agrees,
                BITCAST_SIZE,
                "{} has {} bits, but {} has {}",
                input,
                bits(input),
                result,
                bits(result)
            );
            return Ok(());
        }
    };
    let takes_vectors = facts.since(5) || facts.uses(Extension::SPV_KHR_physical_storage_buffer);
    if takes_vectors && inst.type_at(integer).is(I32.vector()) {
        Ok(())
    } else {
        inst.expect(&BITCAST_TYPE_CODES, integer, Is(INT))
    }
}

fn extract(inst: Node<'_>) -> Checked {
    let result = inst.ty();
    let base = inst.arg_ty(0);
    inst.signature(&CONVERSION_TYPE_CODES, Is(NUMBERS), &[PerComponent(NUMBERS), Is(INT)])?;
    ensure!(
        base.width() > result.width(),
        EXTRACT_NOT_NARROWER,
        "the base, {}, must be wider than the result, {}",
        base,
        result
    );
    if inst.in_vulkan() {
        ensure!(
            result.holds(Contents::SUB_BYTE),
            EXTRACT_NOT_SUB_BYTE[12468],
            "in Vulkan, the result must be a 4- or 6-bit float"
        );
        ensure!(
            base.is(INTS),
            EXTRACT_FROM_FLOAT[12469],
            "in Vulkan, the base must be an integer, not {}",
            base
        );
    }
    Ok(())
}

/// `pointer` and `integer` say which is the result and which the argument.
fn address(inst: Node<'_>, pointer: usize, integer: usize, integers: Shape) -> Checked {
    let pointer_type = inst.type_at(pointer);
    let integer_type = inst.type_at(integer);
    inst.expect(&POINTER_CONVERSION_CODES, pointer, Is(POINTER.or_vector()))?;
    inst.expect(&POINTER_CONVERSION_CODES, integer, Is(integers))?;
    ensure!(
        pointer_type.has_components_of(integer_type),
        ADDRESS_COMPONENT_COUNT,
        "{} and {} must have as many components",
        pointer_type,
        integer_type
    );
    let addressing = inst.facts().addressing;
    ensure!(
        addressing != AddressingModel::Logical,
        ADDRESS_OF_LOGICAL_POINTER,
        "under logical addressing, a pointer has no address"
    );
    if addressing == AddressingModel::PhysicalStorageBuffer64 {
        let is_physical = pointer_type.scalar().storage() == Some(StorageClass::PhysicalStorageBuffer);
        ensure!(
            is_physical,
            ADDRESS_OF_LOGICAL_POINTER,
            "only a pointer into PhysicalStorageBuffer storage has an address"
        );
        let is_wide = integer_type.width() == 64 || !inst.in_vulkan();
        ensure!(
            is_wide,
            NARROW_ADDRESS[4710],
            "in Vulkan, an address has 64 bits, not {}",
            integer_type.width()
        );
    }
    Ok(())
}

fn generic_cast(inst: Node<'_>) -> Checked {
    inst.signature(&POINTER_CONVERSION_CODES, Is(POINTER), &[Is(POINTER)])?;
    let result = inst.ty();
    let input = inst.arg_ty(0);
    let (generic, specific) =
        if inst.op() == Op::PtrCastToGeneric { (result, input) } else { (input, result) };
    ensure!(
        generic.storage() == Some(StorageClass::Generic),
        CAST_NOT_GENERIC,
        "{} must be in Generic storage",
        generic
    );
    let storage = specific.storage_class();
    ensure!(
        matches!(storage, among!(StorageClass: Workgroup | CrossWorkgroup | Function | CodeSectionINTEL)),
        GENERIC_CAST_STORAGE,
        "a generic pointer stands for Workgroup, CrossWorkgroup or Function storage, not {}",
        storage
    );
    let is_as_named = inst.op() != Op::GenericCastToPtrExplicit || inst.word(1) == storage.0;
    ensure!(
        is_as_named,
        EXPLICIT_CAST_STORAGE,
        "the result must be in {} storage",
        StorageClass(inst.word(1))
    );
    ensure!(
        result.pointee() == input.pointee(),
        GENERIC_CAST_POINTEE,
        "{} and {} must point to one type",
        input,
        result
    );
    Ok(())
}
