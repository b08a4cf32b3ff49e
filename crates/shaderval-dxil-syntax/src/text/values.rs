//! Values: names, literals and constant expressions.

use super::lexer::Lexer;
use super::parser::{Named, Parser, unquoted};
use crate::error::Read;
use crate::ir::{Shape, TypeId, Value, ValueId, ValueKind, half_to_double, sign_extended};
use crate::opcode::{Binary, Cast, Opcode, Predicate};

/// `None` if the token is no value of this type.
fn literal(token: &str, shape: &Shape<TypeId>) -> Option<ValueKind> {
    let bits = |digits| u64::from_str_radix(digits, 16).ok();
    Some(match (token, shape) {
        (_, shape) if !shape.is_storable() => return None,
        ("undef" | "poison", _) => ValueKind::Undef,
        ("zeroinitializer", _) | ("null", Shape::Pointer(..)) | ("false", Shape::Int(1)) => ValueKind::Zero,
        ("true", Shape::Int(1)) => ValueKind::Int(-1),
        (_, &Shape::Int(width)) => ValueKind::Int(sign_extended(token.parse::<i128>().ok()? as i64, width)),
        (_, Shape::Float(_)) if let Some(digits) = token.strip_prefix("0xH") => {
            ValueKind::Float(half_to_double(bits(digits)?))
        }
        (_, &Shape::Float(width)) => {
            let value = match token.strip_prefix("0x") {
                Some(digits) => f64::from_bits(bits(digits)?),
                None => token.contains('.').then(|| token.parse().ok())??,
            };
            // A literal is never rounded.
            let is_exact = width > 32 || value.is_nan() || f64::from(value as f32) == value;
            is_exact.then_some(ValueKind::Float(value))?
        }
        (_, Shape::Array(..)) if token.starts_with("c\"") => {
            ValueKind::Data(unquoted(token).bytes().map(u64::from).collect())
        }
        _ => return None,
    })
}

impl<'a> Parser<'a> {
    pub(super) fn typed_value(&mut self) -> Read<ValueId> {
        let ty = self.ty()?;
        self.value(ty)
    }

    pub(super) fn value(&mut self, ty: TypeId) -> Read<ValueId> {
        let before = self.lexer;
        let kind = match self.lexer.bump() {
            name if name.starts_with(['@', '%']) => return self.named_value(before, ty),
            "<" if self.lexer.token == "{" => {
                let packed = self.nested(|parser| parser.value(ty))?;
                return self.lexer.expect(">").map(|()| packed);
            }
            "{" => self.aggregate(before, ty, "}")?,
            "[" => self.aggregate(before, ty, "]")?,
            "<" => self.aggregate(before, ty, ">")?,
            "splat" => ValueKind::Aggregate(self.parenthesized()?),
            token if let Some(kind) = literal(token, self.module.shape(ty)) => kind,
            "extractelement" | "extractvalue" => return self.nested(|parser| parser.extracted(before, ty)),
            _ => {
                let (opcode, operands) = self.nested(|parser| parser.expression(before, ty))?;
                return Ok(self.module.folded(ty, opcode, operands));
            }
        };
        Ok(self.module.values.alloc(Value { ty, kind }))
    }

    /// `name` stands at the value's name.
    pub(super) fn named_value(&mut self, name: Lexer<'a>, ty: TypeId) -> Read<ValueId> {
        let is_global = name.token.starts_with('@');
        let names = if is_global { &mut self.globals } else { &mut self.locals };
        let placeholder = Value { ty, kind: ValueKind::Undef };
        let awaited = || Named { id: self.module.values.alloc(placeholder), awaited_at: Some(name.at) };
        let id = names.entry(name.token.into()).or_insert_with(awaited).id;
        if is_global {
            self.global_uses.push((id, ty, name.at));
        } else if self.module.values[id].ty != ty {
            return Err(name.error(format!("`{:.80}` has another type", name.token)));
        }
        Ok(id)
    }

    fn parenthesized(&mut self) -> Read<Vec<ValueId>> {
        self.lexer.expect("(")?;
        self.list(")", Self::typed_value)
    }

    fn aggregate(&mut self, opener: Lexer<'a>, ty: TypeId, closer: &str) -> Read<ValueKind> {
        let parts = self.list(closer, Self::typed_value)?;
        let shape = self.module.shape(ty);
        let count = match (shape, closer) {
            (Shape::Struct(_, members), "}") => Some(members.len() as u64),
            (&Shape::Array(length, _), "]") | (&Shape::Vector(length, _), ">") => Some(length),
            _ => None,
        };
        let fits = |(&part, position): (&ValueId, u64)| {
            // A global's type is checked at the end.
            matches!(self.module.type_of(part), Shape::Pointer(..))
                || shape.member(position) == Some(&self.module.values[part].ty)
        };
        if count == Some(parts.len() as u64) && parts.iter().zip(0..).all(fits) {
            return Ok(ValueKind::Aggregate(parts));
        }
        Err(opener.error("the parts of this constant do not make its type".into()))
    }

    /// `word` stands at the expression's first word, which has been passed.
    fn expression(&mut self, word: Lexer<'a>, ty: TypeId) -> Read<(Opcode, Vec<ValueId>)> {
        let mismatch = || word.error("this expression has another type".into());
        let opcode = match word.token {
            "getelementptr" => {
                while !matches!(self.lexer.bump(), "(" | "") {}
                let source = self.ty()?;
                self.lexer.expect(",")?;
                let pointer = self.ty()?;
                let mut operands = vec![self.value(pointer)?];
                self.lexer.eat(",");
                operands.extend(self.list(")", Self::typed_value)?);
                let result = self.module.element_pointer(source, pointer, &operands[1..]);
                if !self.module.points_to(pointer, source) || result != Some(ty) {
                    return Err(mismatch());
                }
                return Ok((Opcode::ElementPointer, operands));
            }
            name if let Some(cast) = Cast::named(name) => {
                self.lexer.expect("(")?;
                let operand = self.typed_value()?;
                self.lexer.expect("to")?;
                if self.ty()? != ty {
                    return Err(mismatch());
                }
                self.lexer.expect(")")?;
                return Ok((Opcode::Cast(cast), vec![operand]));
            }
            name if let Some(operation) = Binary::named(name) => Opcode::Binary(operation),
            "icmp" | "fcmp" => Opcode::Compare(self.predicate(word.token)?),
            "select" => Opcode::Select,
            _ => return Err(word.expected("a value of this type")),
        };
        while matches!(self.lexer.token, "nuw" | "nsw" | "exact") {
            self.lexer.bump();
        }
        Ok((opcode, self.parenthesized()?))
    }

    /// The part of a constant that `extractelement` or `extractvalue` names. `word` has been passed.
    fn extracted(&mut self, word: Lexer<'a>, ty: TypeId) -> Read<ValueId> {
        self.lexer.expect("(")?;
        let mut part = self.typed_value()?;
        self.lexer.expect(",")?;
        let positions = self.list(")", |parser| match word.token {
            "extractvalue" => parser.lexer.number().map(Some),
            _ => parser.typed_value().map(|position| parser.module.int(position).map(|number| number as u64)),
        })?;
        let mismatch = || word.error("this names no part of this type".into());
        for position in positions {
            part = position
                .and_then(|position| self.module.constant_part(part, position))
                .ok_or_else(mismatch)?;
        }
        if self.module.values[part].ty == ty { Ok(part) } else { Err(mismatch()) }
    }

    /// `instruction` is `icmp` or `fcmp`.
    pub(super) fn predicate(&mut self, instruction: &str) -> Read<Predicate> {
        const FLAGS: [&str; 9] =
            ["fast", "nnan", "ninf", "nsz", "arcp", "reassoc", "afn", "contract", "samesign"];
        while FLAGS.contains(&self.lexer.token) {
            self.lexer.bump();
        }
        let before = self.lexer;
        Predicate::named(self.lexer.bump(), instruction == "fcmp")
            .ok_or_else(|| before.expected(&format!("a predicate of `{instruction}`")))
    }
}
