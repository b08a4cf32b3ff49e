//! Shifts, bit fields and other bit instructions.

use super::prelude::*;

rules! {
    language: Spirv, spec: "SPIR-V: Bit Instructions";

    /// A bit instruction works on integer scalars or vectors that have the result's components.
    ///
    /// A shift's amount may have any width. A bit field's offset and count are integer scalars.
    BITWISE_TYPE = "bitwise-type", codes: {
        /// The result is an integer scalar or vector.
        BITWISE_RESULT = "bitwise-result";
        /// The operands are integers that fit the result.
        BITWISE_OPERAND = "bitwise-operand";
    };

    /// In Vulkan, the base of a bit-field, bit-reverse or bit-count instruction has 32-bit components.
    ///
    /// With the maintenance9 feature any width will do: pass `--allow-vulkan-32-bit-bitwise`.
    BITWISE_BASE_WIDTH = "bitwise-base-width", aliases: vuids![10824];
}

pub static BITWISE_TYPE_CODES: ByPlace = ByPlace { result: &BITWISE_RESULT, operand: &BITWISE_OPERAND };

/// Checks an instruction that rearranges or counts the bits of a base.
pub fn with_base(inst: Node<'_>) -> Checked {
    let arguments: &[Want] = match inst.op() {
        Op::BitFieldInsert => &[Same, Same, Is(INT), Is(INT)],
        Op::BitFieldSExtract | Op::BitFieldUExtract => &[Same, Is(INT), Is(INT)],
        Op::BitReverse => &[Same],
        _ => &[PerComponent(INTS)],
    };
    if inst.in_vulkan() && !inst.facts().options.allow_vulkan_32_bit_bitwise {
        let base = inst.arg_ty(0);
        if base.is(INTS) && base.width() != 32 {
            let fault = fault!(
                BITWISE_BASE_WIDTH[10824],
                "in Vulkan, {} must have 32-bit components, but is {}",
                inst.operand(0),
                base
            );
            return Err(fault
                .hint("--allow-vulkan-32-bit-bitwise allows it, for devices with the maintenance9 feature"));
        }
    }
    inst.signature(&BITWISE_TYPE_CODES, Is(INTS), arguments)
}
