//! Comparisons, Boolean instructions and selection.

use super::prelude::*;

rules! {
    language: Spirv, spec: "SPIR-V: Relational and Logical Instructions";

    /// A comparison gives a Boolean for each component of two like operands. A logical instruction takes and
    /// gives Booleans.
    LOGICAL_TYPE = "logical-type", codes: {
        /// The result is a Boolean scalar or vector.
        LOGICAL_RESULT = "logical-result";
        /// The operands are of the kind that the instruction's name says, with the result's components.
        LOGICAL_OPERAND = "logical-operand";
        /// Integers that are compared have one width.
        COMPARED_WIDTHS = "compared-widths";
    };

    /// OpSelect chooses between two values of the result's type, by a Boolean for each component.
    ///
    /// From SPIR-V 1.4, one Boolean may choose between whole vectors or other composites.
    SELECT_TYPE = "select-type", codes: {
        /// The result has a type that the module's version can select.
        UNSELECTABLE_TYPE = "unselectable-type";
        /// The condition is Boolean, and both values have the result's type.
        SELECT_OPERAND = "select-operand";
        /// The condition has the result's components.
        SELECT_CONDITION_SIZE = "select-condition-size";
    };
}

pub static LOGICAL_TYPE_CODES: ByPlace = ByPlace { result: &LOGICAL_RESULT, operand: &LOGICAL_OPERAND };

#[inline]
pub fn compare_integers<'m>(inst: Node<'m>, operands: [Type<'m>; 2]) -> Checked {
    inst.signature_of(&LOGICAL_TYPE_CODES, Is(BOOLS), operands, [PerComponent(INTS); 2])?;
    let [left, right] = operands;
    ensure!(
        left.width() == right.width(),
        COMPARED_WIDTHS,
        "the operands must have one width, but are {} and {}",
        left,
        right
    );
    Ok(())
}

pub fn select(inst: Node<'_>) -> Checked {
    let ty = inst.ty();
    let facts = inst.facts();
    let is_allowed = match ty.op() {
        among!(Op: TypeArray | TypeMatrix | TypeStruct) => facts.since(4),
        among!(Op: TypeImage | TypeSampler | TypeSampledImage) => facts.has(Capability::BindlessTextureNV),
        _ => ty.is(SCALARS.or(POINTER)),
    };
    ensure!(is_allowed, UNSELECTABLE_TYPE, "SPIR-V {} cannot select {}", facts.version, ty);
    inst.signature(&SELECT_OPERAND, Any, &[Is(BOOLS), Same, Same])?;
    let condition = inst.arg_ty(0);
    let is_vector = ty.is(SCALAR.or(POINTER).vector());
    let fits = if condition.is(BOOL) {
        !is_vector || facts.since(4)
    } else {
        is_vector && condition.has_components_of(ty)
    };
    ensure!(
        fits,
        SELECT_CONDITION_SIZE,
        "the condition, {}, must have as many components as the result, {}",
        condition,
        ty
    );
    Ok(())
}
