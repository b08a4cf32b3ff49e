//! Types.

use super::parser::{Named, Parser, unquoted};
use crate::error::Read;
use crate::ir::{Shape, Type, TypeId};
use crate::limits::MOST_INTEGER_BITS;

/// A type of one word.
pub fn scalar(word: &str) -> Option<Shape<TypeId>> {
    Some(match word {
        "void" => Shape::Void,
        "half" => Shape::Float(16),
        "float" => Shape::Float(32),
        "double" => Shape::Float(64),
        "x86_fp80" => Shape::Float(80),
        "fp128" | "ppc_fp128" => Shape::Float(128),
        "x86_mmx" => Shape::Foreign,
        "metadata" => Shape::Metadata,
        "label" => Shape::Label,
        _ => {
            let bits = word.strip_prefix('i')?.parse().ok()?;
            (1..=MOST_INTEGER_BITS).contains(&bits).then_some(Shape::Int(bits as u32))?
        }
    })
}

impl Parser<'_> {
    fn type_named(&mut self) -> &mut Named<TypeId> {
        let awaited_at = Some(self.lexer.at);
        let placeholder = Type(Shape::Struct(String::new(), Vec::new()));
        let awaited = || Named { id: self.module.types.alloc(placeholder), awaited_at };
        self.types.entry(self.lexer.bump().into()).or_insert_with(awaited)
    }

    /// `%name = type …`
    pub(super) fn named_type(&mut self) -> Read<()> {
        let before = self.lexer;
        let named = self.type_named();
        let id = named.id;
        if named.awaited_at.take().is_none() {
            return Err(before.error(format!("`{:.80}` is defined twice", before.token)));
        }
        self.lexer.expect("=")?;
        self.lexer.expect("type")?;
        let members = if self.lexer.eat("opaque") {
            Vec::new()
        } else if let Shape::Struct(_, members) = self.plain_type()? {
            members
        } else {
            return Err(before.error("only a struct can be given a name".into()));
        };
        self.module.types[id] = Type(Shape::Struct(unquoted(before.token), members));
        Ok(())
    }

    /// 0, unless `addrspace(…)` stands here.
    pub(super) fn address_space(&mut self) -> Read<u32> {
        if !self.lexer.eat("addrspace") {
            return Ok(0);
        }
        self.lexer.expect("(")?;
        let space = self.lexer.number()?;
        self.lexer.expect(")")?;
        Ok(space)
    }

    pub(super) fn ty(&mut self) -> Read<TypeId> {
        let before = self.lexer;
        let mut ty = if before.token.starts_with('%') {
            self.type_named().id
        } else {
            let shape = self.nested(Self::plain_type)?;
            self.module.intern(shape)
        };
        loop {
            let outer = match self.lexer.token {
                "*" | "addrspace" if !self.module.shape(ty).can_be_pointed_to() => {
                    return Err(before.error("nothing can point to this type".into()));
                }
                "*" | "addrspace" => {
                    let space = self.address_space()?;
                    self.lexer.expect("*")?;
                    Shape::Pointer(Some(ty), space)
                }
                "(" => {
                    self.lexer.bump();
                    let parameters = self.list(")", Self::parameter_type)?;
                    function_type(ty, &parameters)
                }
                _ => return Ok(ty),
            };
            ty = self.module.intern(outer);
        }
    }

    /// `None` for `...`.
    pub(super) fn parameter_type(&mut self) -> Read<Option<TypeId>> {
        if self.lexer.eat("...") { Ok(None) } else { self.part(Shape::can_be_passed).map(Some) }
    }

    fn part(&mut self, is_allowed: fn(&Shape<TypeId>) -> bool) -> Read<TypeId> {
        let before = self.lexer;
        let ty = self.ty()?;
        if is_allowed(self.module.shape(ty)) {
            Ok(ty)
        } else {
            Err(before.error("this type cannot stand here".into()))
        }
    }

    /// `4 x float`, up to and with `closer`.
    fn repeated(&mut self, is_allowed: fn(&Shape<TypeId>) -> bool, closer: &str) -> Read<(u64, TypeId)> {
        let length = self.lexer.number()?;
        self.lexer.expect("x")?;
        let element = self.part(is_allowed)?;
        self.lexer.expect(closer)?;
        Ok((length, element))
    }

    /// Reads a type without the signs that make a pointer or a function of it.
    fn plain_type(&mut self) -> Read<Shape<TypeId>> {
        let before = self.lexer;
        Ok(match self.lexer.bump() {
            "ptr" => Shape::Pointer(None, self.address_space()?),
            "{" => Shape::Struct(String::new(), self.list("}", |parser| parser.part(Shape::is_storable))?),
            "<" if self.lexer.token == "{" => {
                let packed = self.nested(Self::plain_type)?;
                self.lexer.expect(">")?;
                packed
            }
            "<" => match self.repeated(Shape::is_scalar, ">")? {
                (0, _) => return Err(before.error("a vector cannot be empty".into())),
                (length, element) => Shape::Vector(length, element),
            },
            "[" => self
                .repeated(Shape::is_storable, "]")
                .map(|(length, element)| Shape::Array(length, element))?,
            "target" => {
                self.lexer.expect("(")?;
                let name = unquoted(self.lexer.bump());
                self.lexer.eat(",");
                let parameter = |parser: &mut Self| {
                    parser.lexer.number().map(Some).or_else(|_| parser.ty().map(|_| None))
                };
                Shape::Target(name, self.list(")", parameter)?.into_iter().flatten().collect())
            }
            word => scalar(word).ok_or_else(|| before.expected("a type"))?,
        })
    }
}

/// A parameter is `None` for `...`.
pub fn function_type(result: TypeId, parameters: &[Option<TypeId>]) -> Shape<TypeId> {
    let is_variadic = parameters.contains(&None);
    Shape::Function { result, parameters: parameters.iter().flatten().copied().collect(), is_variadic }
}
