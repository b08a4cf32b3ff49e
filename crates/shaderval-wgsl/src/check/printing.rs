//! wgpu's `debugPrintf`, whose format says what its other arguments must be.

use shaderval_wgsl_syntax::{ExpressionId, ExpressionKind, Literal, Path};

use super::checker::Checker;
use super::expressions::Operands;
use crate::extensions::Extension;
use crate::finding::Checked;
use crate::global::Operand;
use crate::rules;
use crate::types::{Scalar, Type};

/// Each conversion in a format, such as `%5.2f`.
fn conversions(mut format: &str) -> impl Iterator<Item = &str> {
    let next = move || {
        let rest = &format[format.find('%')?..];
        let letters = rest[1..].trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let mut after = letters.strip_prefix('l').unwrap_or(letters).chars();
        after.next();
        format = after.as_str();
        Some(&rest[..rest.len() - format.len()])
    };
    std::iter::from_fn(next).filter(|&conversion| conversion != "%%")
}

/// The types that a conversion prints. One that naga does not know has none.
fn printed_by(conversion: &str) -> &'static [Scalar] {
    use Scalar::*;
    match conversion.trim_start_matches(|c: char| !c.is_alphabetic()) {
        "d" | "i" => &[I32, AbstractInt],
        "u" | "o" | "x" | "X" => &[U32],
        "e" | "E" | "f" | "F" | "g" | "G" => &[F32, F16, F64, AbstractFloat],
        "ld" | "li" => &[I64],
        "lu" | "lx" => &[U64],
        _ => &[],
    }
}

impl Checker<'_> {
    /// Whether an argument is a format, and the function that gets it is wgpu's own.
    #[inline]
    pub(super) fn is_format_of(&self, callee: Path, argument: ExpressionId) -> bool {
        matches!(self.module.expressions[argument].kind, ExpressionKind::Literal(Literal::Format))
            && callee.local.is_none()
            && self.predeclared(callee).is_some()
    }

    #[cold]
    pub(super) fn print(
        &mut self,
        callee: Path,
        format: ExpressionId,
        ids: &[ExpressionId],
    ) -> Checked<Operand> {
        self.need(Extension::Print, callee.token)?;
        let mut values = Operands::new();
        self.values(ids, &mut values)?;
        let span = self.module.expressions[format].span;
        let quoted = self.text(span.start);
        let conversions: Vec<_> = conversions(&quoted[1..quoted.len() - 1]).collect();
        if let Some(&unknown) = conversions.iter().find(|conversion| printed_by(conversion).is_empty()) {
            fail!(in self, rules::PRINT_FORMAT @ span, "`debugPrintf` has no conversion `{}`", unknown)
        }
        if conversions.len() != ids.len() {
            fail!(in self, rules::PRINT_FORMAT @ span, "the format takes {} values, but gets {}", conversions.len(), ids.len())
        }
        for ((conversion, value), &id) in conversions.into_iter().zip(&values).zip(ids) {
            if !matches!(value.ty, Type::Vector(1, scalar) if printed_by(conversion).contains(&scalar)) {
                let span = self.module.expressions[id].span;
                fail!(in self, rules::PRINT_FORMAT @ span, "`{}` cannot print `{}`", conversion, value.ty)
            }
        }
        Ok(Operand::at_run_time(Type::Void))
    }
}
