//! Types, and values with their types.

use super::{Parser, unquoted};
use crate::*;

pub fn cast(word: &str) -> Option<Opcode> {
    Some(match word {
        "bitcast" => Opcode::BitCast,
        "addrspacecast" => Opcode::AddressSpaceCast,
        "ptrtoint" | "inttoptr" => Opcode::AddressCast,
        "trunc" | "zext" | "sext" | "fptrunc" | "fpext" | "fptoui" | "fptosi" | "uitofp" | "sitofp" => {
            Opcode::OtherCast
        }
        _ => return None,
    })
}

fn scalar(word: &str) -> Option<Type> {
    Some(match word {
        "void" => Type::Void,
        "half" => Type::Float(16),
        "float" => Type::Float(32),
        "double" => Type::Float(64),
        "metadata" | "label" => Type::Other,
        _ => Type::Int(word.strip_prefix('i')?.parse().ok()?),
    })
}

fn literal(token: &str, ty: &Type) -> Option<ValueKind> {
    let bits = |digits| u64::from_str_radix(digits, 16).ok();
    Some(match (token, ty) {
        ("undef" | "poison", _) => ValueKind::Undef,
        ("zeroinitializer" | "null" | "false", _) => ValueKind::Zero,
        ("true", _) => ValueKind::Int(-1),
        (_, &Type::Int(width)) => {
            let spare = 64 - width.clamp(1, 64);
            ValueKind::Int((token.parse::<i128>().ok()? as i64) << spare >> spare)
        }
        (_, Type::Float(_)) if let Some(digits) = token.strip_prefix("0xH") => {
            ValueKind::Float(half_to_double(bits(digits)?))
        }
        (_, Type::Float(_)) => ValueKind::Float(
            token
                .strip_prefix("0x")
                .map_or_else(|| token.parse().ok(), |digits| bits(digits).map(f64::from_bits))?,
        ),
        _ if token.starts_with("c\"") => ValueKind::Data(unquoted(token).bytes().map(u64::from).collect()),
        _ => return None,
    })
}

impl Parser<'_> {
    pub(super) fn type_named(&mut self) -> TypeId {
        let at = self.lexer.at;
        self.types
            .entry(self.lexer.bump())
            .or_insert_with(|| (self.module.types.alloc(Type::Other), Some(at)))
            .0
    }

    pub(super) fn address_space(&mut self) -> Read<u32> {
        if !self.lexer.eat("addrspace") {
            return Ok(0);
        }
        self.lexer
            .expect("(")
            .and_then(|()| self.lexer.number())
            .and_then(|space| self.lexer.expect(")").map(|()| space))
    }

    /// Flags and attributes, up to a type, a value or a sign.
    pub(super) fn skip_words(&mut self) {
        let is_word = |token: &str| {
            token.starts_with(|c: char| c.is_ascii_lowercase())
                && !token.contains('"')
                && scalar(token).is_none()
                && cast(token).is_none()
        };
        while is_word(self.lexer.token)
            && !self.lexer.begins_line
            && !matches!(
                self.lexer.token,
                "ptr"
                    | "target"
                    | "undef"
                    | "poison"
                    | "null"
                    | "true"
                    | "false"
                    | "zeroinitializer"
                    | "getelementptr"
                    | "splat"
            )
        {
            if self.lexer.bump() == "align" {
                self.lexer.bump();
            } else if self.lexer.eat("(") {
                while !matches!(self.lexer.bump(), ")" | "") {}
            }
        }
    }

    pub(super) fn ty(&mut self) -> Read<TypeId> {
        let mut ty = if self.lexer.token.starts_with('%') {
            self.type_named()
        } else {
            self.nested(Self::plain_type).map(|ty| self.module.intern(ty))?
        };
        loop {
            let outer = match self.lexer.token {
                "*" | "addrspace" => {
                    (Type::Pointer(Some(ty), self.address_space()?), self.lexer.expect("*")?).0
                }
                "(" => self
                    .lexer
                    .expect("(")
                    .and_then(|()| self.list(")", Self::ty))
                    .map(|parameters| Type::Function(ty, parameters))?,
                _ => return Ok(ty),
            };
            ty = self.module.intern(outer);
        }
    }

    fn plain_type(&mut self) -> Read<Type> {
        let before = self.lexer;
        Ok(match self.lexer.bump() {
            "ptr" => Type::Pointer(None, self.address_space()?),
            "{" => Type::Struct(String::new(), self.list("}", Self::ty)?),
            "<" if self.lexer.token == "{" => (self.nested(Self::plain_type)?, self.lexer.expect(">")?).0,
            opener @ ("<" | "[") => {
                let (length, (), element) = (self.lexer.number()?, self.lexer.expect("x")?, self.ty()?);
                self.lexer.expect(if opener == "<" { ">" } else { "]" })?;
                if opener == "<" { Type::Vector(length, element) } else { Type::Array(length, element) }
            }
            "target" => {
                let ((), name, _) = (self.lexer.expect("(")?, self.lexer.bump(), self.lexer.eat(","));
                let parameters = self.list(")", |parser| {
                    parser.lexer.number().map(Some).or_else(|_| parser.ty().map(|_| None))
                })?;
                Type::Target(unquoted(name), parameters.into_iter().flatten().collect())
            }
            word => scalar(word).ok_or_else(|| before.expected("a type"))?,
        })
    }

    pub(super) fn typed_value(&mut self) -> Read<ValueId> {
        let ty = self.ty()?;
        self.skip_words();
        self.value(ty)
    }

    pub(super) fn value(&mut self, ty: TypeId) -> Read<ValueId> {
        let before = self.lexer;
        let kind = match self.lexer.bump() {
            name if name.starts_with(['@', '%']) => {
                let names = if name.starts_with('@') { &mut self.globals } else { &mut self.locals };
                let id = names
                    .entry(name)
                    .or_insert_with(|| {
                        (self.module.values.alloc(Value { ty, kind: ValueKind::Undef }), Some(before.at))
                    })
                    .0;
                return if name.starts_with('@') || self.module.values[id].ty == ty {
                    Ok(id)
                } else {
                    Err(before.error(format!("`{name}` has another type")))
                };
            }
            "<" if self.lexer.token == "{" => {
                return self
                    .nested(|parser| parser.value(ty))
                    .and_then(|value| self.lexer.expect(">").map(|()| value));
            }
            "{" => ValueKind::Aggregate(self.list("}", Self::typed_value)?),
            "[" => ValueKind::Aggregate(self.list("]", Self::typed_value)?),
            "<" => ValueKind::Aggregate(self.list(">", Self::typed_value)?),
            "splat" => {
                ValueKind::Aggregate(self.lexer.expect("(").and_then(|()| self.list(")", Self::typed_value))?)
            }
            "getelementptr" => {
                while !matches!(self.lexer.bump(), "(" | "") {}
                self.ty().and_then(|_| self.lexer.expect(","))?;
                ValueKind::Expression(Opcode::ElementPointer, self.list(")", Self::typed_value)?)
            }
            word if let Some(opcode) = cast(word) => {
                let operand = self.lexer.expect("(").and_then(|()| self.nested(Self::typed_value))?;
                self.lexer.expect("to").and_then(|()| self.ty()).and_then(|_| self.lexer.expect(")"))?;
                ValueKind::Expression(opcode, vec![operand])
            }
            token => literal(token, &self.module.types[ty])
                .ok_or_else(|| before.expected("a value of this type"))?,
        };
        Ok(self.module.values.alloc(Value { ty, kind }))
    }
}
