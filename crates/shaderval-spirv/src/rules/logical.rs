use super::prelude::*;

rules! {
    language: Spirv, spec: "SPIR-V: Relational and Logical Instructions";

    /// A comparison gives a Boolean for each component of two like operands. A logical instruction takes and
    /// gives Booleans.
    LOGICAL_TYPE = "logical-type";

    /// OpSelect chooses between two values of the result's type, by a Boolean for each component.
    ///
    /// From SPIR-V 1.4, one Boolean may choose between whole vectors or other composites.
    SELECT_TYPE = "select-type";
}

#[inline]
pub fn check(inst: Node<'_>) -> Checked {
    let rule = &LOGICAL_TYPE;
    match inst.op() {
        Op::Any | Op::All => inst.signature(rule, Is(BOOL), &[Is(BOOL.vector())]),
        among!(Op: LogicalEqual | LogicalNotEqual | LogicalOr | LogicalAnd | LogicalNot) => {
            inst.signature(rule, Is(BOOLS), &[Same; 2])
        }
        Op::Select => select(inst),
        op if (Op::IEqual..=Op::SLessThanEqual).contains(&op) => {
            inst.signature(rule, Is(BOOLS), &[PerComponent(INTS); 2])?;
            let (left, right) = (inst.arg_ty(0), inst.arg_ty(1));
            ensure!(
                left.width() == right.width(),
                LOGICAL_TYPE,
                "the operands must have one width, but are {} and {}",
                left,
                right
            );
            Ok(())
        }
        _ => inst.signature(rule, Is(BOOLS), &[PerComponent(FLOATS), SameAs(0)]),
    }
}

fn select(inst: Node<'_>) -> Checked {
    let (ty, facts) = (inst.ty(), inst.facts());
    let is_allowed = match ty.op() {
        among!(Op: TypeArray | TypeMatrix | TypeStruct) => facts.since(4),
        among!(Op: TypeImage | TypeSampler | TypeSampledImage) => facts.has(Capability::BindlessTextureNV),
        _ => ty.is(SCALARS.or(POINTER)),
    };
    ensure!(is_allowed, SELECT_TYPE, "SPIR-V {} cannot select {}", facts.version, ty);
    inst.signature(&SELECT_TYPE, Any, &[Is(BOOLS), Same, Same])?;
    let (condition, is_vector) = (inst.arg_ty(0), ty.is(SCALAR.or(POINTER).vector()));
    let fits = if condition.is(BOOL) {
        !is_vector || facts.since(4)
    } else {
        is_vector && condition.has_components_of(ty)
    };
    ensure!(
        fits,
        SELECT_TYPE,
        "the condition, {}, must have as many components as the result, {}",
        condition,
        ty
    );
    Ok(())
}
