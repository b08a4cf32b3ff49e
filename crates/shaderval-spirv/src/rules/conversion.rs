use shaderval_spirv_syntax::AddressingModel;

use super::cooperative;
use super::prelude::*;

rules! {
    language: Spirv, spec: "SPIR-V: Conversion Instructions";

    /// A conversion takes and gives the kinds of number that its name says, with as many components. One
    /// within a kind changes the width or the encoding.
    pub CONVERSION_TYPE = "conversion-type", aliases: vuids![12465, 12466, 12467, 12468, 12469];

    /// A bit cast keeps the number of bits. It takes and gives numbers, vectors of numbers, or pointers.
    BITCAST_TYPE = "bitcast-type";

    /// Only physical pointers convert to and from integers, and generic casts keep the type pointed to.
    POINTER_CONVERSION = "pointer-conversion", aliases: vuids![4710];
}

pub fn check(inst: Node<'_>) -> Checked {
    let (rule, result, input) = (&CONVERSION_TYPE, inst.ty(), inst.arg_ty(0));
    let (to, from) = match inst.op() {
        Op::ConvertFToU => (UINTS, FLOATS),
        Op::ConvertFToS => (INTS, FLOATS),
        Op::ConvertSToF | Op::ConvertUToF => (FLOATS, INTS),
        Op::UConvert => (UINTS, INTS),
        Op::SConvert => (INTS, INTS),
        Op::FConvert => (FLOATS, FLOATS),
        Op::QuantizeToF16 => return inst.signature(rule, Is(FLOATS.bits(32)), &[Same]),
        Op::SatConvertSToU | Op::SatConvertUToS => {
            return inst.signature(rule, Is(INTS), &[PerComponent(INTS)]);
        }
        Op::Bitcast => return bitcast(inst),
        Op::BitcastExtractEXT => return extract(inst),
        Op::ConvertPtrToU => return address(inst, 0, RESULT, UINTS),
        Op::ConvertUToPtr => return address(inst, RESULT, 0, INTS),
        _ => return generic_cast(inst),
    };
    if result.is_cooperative_matrix() {
        inst.signature(rule, Is(to.cooperative()), &[Is(from.cooperative())])?;
        cooperative::check_conversion(inst)?;
    } else {
        inst.signature(rule, Is(to), &[PerComponent(from)])?;
    }
    let changes = match inst.op() {
        Op::FConvert => result.scalar() != input.scalar(),
        Op::UConvert | Op::SConvert => result.width() != input.width(),
        _ => true,
    };
    ensure!(
        changes,
        CONVERSION_TYPE,
        "the conversion must change the width, but goes from {} to {}",
        input,
        result
    );
    let (gives, takes) = (result.holds(Contents::MICROSCALING), input.holds(Contents::MICROSCALING));
    if inst.in_vulkan() && (gives || takes) {
        ensure!(
            inst.op() == Op::FConvert,
            CONVERSION_TYPE[12465],
            "in Vulkan, microscaling floats do not convert to or from integers"
        );
        ensure!(
            !gives,
            CONVERSION_TYPE[if takes { 12467 } else { 12466 }],
            "in Vulkan, nothing converts to {}",
            result
        );
    }
    Ok(())
}

fn bitcast(inst: Node<'_>) -> Checked {
    const CASTABLE: Shape = NUMBERS.or(POINTER);
    let (result, input, facts) = (inst.ty(), inst.arg_ty(0), inst.facts());
    if result.is_cooperative_matrix() {
        return inst.expect(&BITCAST_TYPE, 0, LikeResult(NUMBER.cooperative()));
    }
    inst.signature(&BITCAST_TYPE, Is(CASTABLE), &[Is(CASTABLE)])?;
    let other = match (result.is_pointer(), input.is_pointer()) {
        (true, true) => return Ok(()),
        (true, false) => 0,
        (false, true) => RESULT,
        (false, false) => {
            let bits = |ty: Node<'_>| u64::from(ty.width()) * u64::from(ty.count());
            let agrees = bits(result) == bits(input)
                || result.count() == 0 && input.count() == 0 && result.width() == input.width();
            ensure!(
                agrees,
                BITCAST_TYPE,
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
    if takes_vectors && inst.type_at(other).is(I32.vector()) {
        Ok(())
    } else {
        inst.expect(&BITCAST_TYPE, other, Is(INT))
    }
}

fn extract(inst: Node<'_>) -> Checked {
    let (result, base) = (inst.ty(), inst.arg_ty(0));
    inst.signature(&CONVERSION_TYPE, Is(NUMBERS), &[PerComponent(NUMBERS), Is(INT)])?;
    ensure!(
        base.width() > result.width(),
        CONVERSION_TYPE,
        "the base, {}, must be wider than the result, {}",
        base,
        result
    );
    if inst.in_vulkan() {
        ensure!(
            result.holds(Contents::SUB_BYTE),
            CONVERSION_TYPE[12468],
            "in Vulkan, the result must be a 4- or 6-bit float"
        );
        ensure!(
            base.is(INTS),
            CONVERSION_TYPE[12469],
            "in Vulkan, the base must be an integer, not {}",
            base
        );
    }
    Ok(())
}

/// `pointer` and `integer` say which is the result and which the argument.
fn address(inst: Node<'_>, pointer: usize, integer: usize, integers: Shape) -> Checked {
    let (pointer_type, integer_type) = (inst.type_at(pointer), inst.type_at(integer));
    inst.expect(&POINTER_CONVERSION, pointer, Is(POINTER.or_vector()))?;
    inst.expect(&POINTER_CONVERSION, integer, Is(integers))?;
    ensure!(
        pointer_type.has_components_of(integer_type),
        POINTER_CONVERSION,
        "{} and {} must have as many components",
        pointer_type,
        integer_type
    );
    let addressing = inst.facts().addressing;
    ensure!(
        addressing != AddressingModel::Logical,
        POINTER_CONVERSION,
        "under logical addressing, a pointer has no address"
    );
    if addressing == AddressingModel::PhysicalStorageBuffer64 {
        let is_physical = pointer_type.scalar().storage() == Some(StorageClass::PhysicalStorageBuffer);
        ensure!(
            is_physical,
            POINTER_CONVERSION,
            "only a pointer into PhysicalStorageBuffer storage has an address"
        );
        let is_wide = integer_type.width() == 64 || !inst.in_vulkan();
        ensure!(
            is_wide,
            POINTER_CONVERSION[4710],
            "in Vulkan, an address has 64 bits, not {}",
            integer_type.width()
        );
    }
    Ok(())
}

fn generic_cast(inst: Node<'_>) -> Checked {
    inst.signature(&POINTER_CONVERSION, Is(POINTER), &[Is(POINTER)])?;
    let (result, input) = (inst.ty(), inst.arg_ty(0));
    let (generic, specific) =
        if inst.op() == Op::PtrCastToGeneric { (result, input) } else { (input, result) };
    ensure!(
        generic.storage() == Some(StorageClass::Generic),
        POINTER_CONVERSION,
        "{} must be in Generic storage",
        generic
    );
    let storage = specific.storage_class();
    ensure!(
        matches!(storage, among!(StorageClass: Workgroup | CrossWorkgroup | Function | CodeSectionINTEL)),
        POINTER_CONVERSION,
        "a generic pointer stands for Workgroup, CrossWorkgroup or Function storage, not {}",
        storage
    );
    let is_as_named = inst.op() != Op::GenericCastToPtrExplicit || inst.word(1) == storage.0;
    ensure!(is_as_named, POINTER_CONVERSION, "the result must be in {} storage", StorageClass(inst.word(1)));
    ensure!(
        result.pointee() == input.pointee(),
        POINTER_CONVERSION,
        "{} and {} must point to one type",
        input,
        result
    );
    Ok(())
}
