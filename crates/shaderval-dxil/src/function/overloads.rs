//! Whether a `dx.op` function, by its name and its type, is an overload of an operation.

use std::borrow::Cow;

use shaderval_dxil_syntax::Shape;

use super::checker::Checker;
use crate::rules::{code, tolerated};
use crate::tables::{OperandType, Operation};
use crate::types::Ty;

/// A scalar's letter in an operation's list of overloads, and its word in a function's name.
pub fn scalar_names(ty: &Ty) -> Option<(char, &'static str)> {
    Some(match ty.shape {
        Shape::Float(16) => ('h', "f16"),
        Shape::Float(32) => ('f', "f32"),
        Shape::Float(64) => ('d', "f64"),
        Shape::Int(1) => ('1', "i1"),
        Shape::Int(8) => ('8', "i8"),
        Shape::Int(16) => ('w', "i16"),
        Shape::Int(32) => ('i', "i32"),
        Shape::Int(64) => ('l', "i64"),
        _ => return None,
    })
}

/// The type that the function is an overload for. `None` if the operation has no operand that tells.
fn overload<'t>(operation: &Operation, types: impl Iterator<Item = &'t Ty>) -> Option<&'t Ty> {
    operation.operands.iter().zip(types).find_map(|(&(_, wanted, _), ty)| match wanted {
        OperandType::Overload => Some(ty),
        OperandType::Texel | OperandType::Row | OperandType::Four => ty.members()?.first(),
        _ => None,
    })
}

/// How the name of an overload for this type ends. `None` for an object.
fn suffix_of(overload: &Ty) -> Option<Cow<'static, str>> {
    let word = scalar_names(overload.scalar())?.1;
    Some(overload.vector_length().map_or(word.into(), |length| format!("v{length}{word}").into()))
}

fn fits(ty: &Ty, wanted: OperandType, overload: Option<&Ty>) -> bool {
    let is_named = |prefix| ty.dxil_name().is_some_and(|name| name.starts_with(prefix));
    match wanted {
        OperandType::Void => ty.shape == Shape::Void,
        OperandType::Int(bits) => ty.is_int(bits),
        OperandType::Float(bits) => ty.shape == Shape::Float(bits),
        OperandType::Pointer => ty.space().is_some(),
        OperandType::Object => ty.space().is_some() || ty.members().is_some(),
        OperandType::Overload => Some(ty) == overload,
        OperandType::Texel => is_named("ResRet."),
        OperandType::Row => is_named("CBufRet."),
        OperandType::Four => is_named("four"),
        OperandType::Element => Some(ty) == overload.map(Ty::scalar),
        OperandType::Spread(bits) => {
            ty.scalar().is_int(bits) && ty.vector_length() == overload.and_then(Ty::vector_length)
        }
        OperandType::Named(name) => ty.dxil_name() == Some(name),
    }
}

impl Checker<'_> {
    /// `name` is without `dx.op.`. Returns whether the operands can be read as those of the operation.
    pub(super) fn check_overload(&mut self, operation: &Operation, name: &str, function: &Ty) -> bool {
        let Shape::Function { parameters, is_variadic, .. } = &function.shape else { return false };
        let op = operation.op;
        let (class, suffix) = name.split_once('.').unwrap_or((name, ""));
        let overload = overload(operation, function.shape.parts());
        let has_overload = overload.is_none_or(|overload| has_overload(operation, overload));
        expect!(
            self.findings,
            has_overload,
            code::Oload,
            "{} has no overload for `{}`",
            op,
            overload.unwrap_or(function)
        );

        let has_vector = overload.is_some_and(|overload| overload.vector_length().is_some());
        expect!(
            self.findings,
            !has_vector || self.target.minor >= 9,
            tolerated::VECTOR,
            "{} of a vector needs shader model 6.9",
            op
        );

        let has_suffix = match overload {
            _ if operation.overloads == "v" => name == class,
            Some(overload) => suffix_of(overload).is_none_or(|wanted| wanted == suffix),
            None => true,
        };
        let result = function.shape.parts().next().and_then(|result| result.dxil_name());
        let has_own_result = match result.and_then(|name| name.split_once('.')) {
            // A row of eight 16-bit values says so in its name.
            Some(("ResRet" | "CBufRet", of)) => of.trim_end_matches(".8") == suffix,
            _ => true,
        };
        if !class.eq_ignore_ascii_case(operation.class)
            || !has_suffix
            || !has_own_result
            || *is_variadic
            || parameters.len() + 1 != operation.operands.len()
        {
            report!(
                self.findings,
                code::IllegalDXILOpFunction,
                "`dx.op.{}` is not a function of {}",
                name,
                op
            );
            return false;
        }
        let mut operands = operation.operands.iter().zip(function.shape.parts());
        let misfit = operands.find(|&(&(_, wanted, _), ty)| !fits(ty, wanted, overload));
        if let Some((&(operand, ..), ty)) = misfit {
            let operand = if operand.is_empty() { "the result".into() } else { format!("`{operand}`") };
            report!(self.findings, code::CallOload, "{} of {} cannot be `{}`", operand, op, ty);
        }
        self.check_row(operation, function);
        misfit.is_none()
    }

    /// A number of minimum precision takes 32 bits in a constant buffer.
    fn check_row(&mut self, operation: &Operation, function: &Ty) {
        const WORDS_IN_A_ROW: usize = 4;
        if let Some(&(_, OperandType::Row, _)) = operation.operands.first()
            && let Some(members) = function.shape.parts().next().and_then(|row| row.members())
        {
            expect!(
                self.findings,
                members.len() <= WORDS_IN_A_ROW || self.target.has_native_16_bits,
                code::IllegalDXILOpFunction,
                "a row of a constant buffer has {} values only with native 16-bit types",
                members.len()
            );
        }
    }
}

fn has_overload(operation: &Operation, overload: &Ty) -> bool {
    let (of_scalars, of_vectors) = operation.overloads.split_once('<').unwrap_or((operation.overloads, ""));
    match (scalar_names(overload.scalar()), overload.vector_length()) {
        (Some((letter, _)), None) => of_scalars.contains(letter),
        (Some((letter, _)), Some(_)) => of_vectors.contains(letter),
        (None, _) => matches!(of_scalars, "u" | "o"),
    }
}
