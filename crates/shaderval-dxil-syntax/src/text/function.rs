//! Functions and their instructions.

use rustc_hash::FxHashMap;

use super::values::cast;
use super::{Parser, all_defined, unquoted};
use crate::*;

#[derive(Default)]
struct Body<'a> {
    block: u32,
    labels: FxHashMap<String, u32>,
    /// Each with its target's name and where that stands.
    edges: Vec<(u32, &'a str, usize)>,
    /// The number that the next unnamed value or block gets.
    unnamed: u32,
}

impl Body<'_> {
    fn count(&mut self, name: &str) {
        self.unnamed = name.parse().map_or(self.unnamed, |number: u32| number.saturating_add(1));
    }
}

impl<'a> Parser<'a> {
    pub(super) fn function(&mut self, at: u32) -> Read<()> {
        let is_defined = self.lexer.bump() == "define";
        self.skip_words();
        let (result, name, position) = (self.ty()?, self.lexer.bump(), self.module.functions.len());
        self.lexer.expect("(")?;
        let parameter = |parser: &mut Self| {
            Ok((
                parser.ty()?,
                parser.skip_words(),
                parser.lexer.token.starts_with('%').then(|| parser.lexer.bump()),
            ))
        };
        let parameters = self.list(")", parameter)?;
        if parameters.len() > MOST_PARAMETERS {
            return Err(self.lexer.error(format!("a function has more than {MOST_PARAMETERS} parameters")));
        }
        let ty = self
            .module
            .intern(Type::Function(result, parameters.iter().map(|parameter| parameter.0).collect()));
        let (pointer, attributes) =
            (self.module.intern(Type::Pointer(Some(ty), 0)), self.attributes("{", Some(position)));
        self.define(name, Value { ty: pointer, kind: ValueKind::Function(position) })?;
        let (first, mut body) = (self.module.instructions.len(), Body::default());
        if is_defined {
            for (position, (ty, (), name)) in parameters.into_iter().enumerate() {
                body.unnamed += u32::from(name.is_none_or(|name| name[1..].parse::<u32>().is_ok()));
                // One with no name is known by its number, which only its uses spell.
                let number = format!("%{}", body.unnamed.saturating_sub(1));
                let spelled = name.or_else(|| self.lexer.find_in_body(&number));
                spelled.map_or(Ok(()), |name| {
                    self.define(name, Value { ty, kind: ValueKind::Argument(position) })
                })?;
            }
            self.blocks(&mut body)?;
            all_defined(&std::mem::take(&mut self.locals))?;
        }
        let edge = |&(from, name, at): &(u32, &str, usize)| {
            let target = body.labels.get(&unquoted(name));
            target
                .map(|&target| (from, target))
                .ok_or_else(|| Unreadable { at: Some(at), ..format!("`{name}` is no block").into() })
        };
        let edges = body.edges.iter().map(edge).collect::<Read<_>>()?;
        self.module.functions.push(Function {
            name: unquoted(name),
            ty,
            attributes,
            body: first..self.module.instructions.len(),
            edges,
            at,
        });
        Ok(())
    }

    fn blocks(&mut self, body: &mut Body<'a>) -> Read<()> {
        self.lexer.expect("{")?;
        while body.block == 0 || !self.lexer.eat("}") {
            let label = self
                .lexer
                .token
                .strip_suffix(':')
                .inspect(|_| _ = self.lexer.bump())
                .map_or_else(|| body.unnamed.to_string(), unquoted);
            body.count(&label);
            body.labels.insert(label, body.block);
            while !self.statement(body)?.ends_block() {}
            body.block += 1;
        }
        Ok(())
    }

    fn statement(&mut self, body: &mut Body<'a>) -> Read<Opcode> {
        while self.lexer.token.starts_with("#dbg") {
            self.lexer.skip_line();
        }
        let at = self.lexer.at;
        let name = self.lexer.token.starts_with('%').then(|| self.lexer.bump());
        name.map_or(Ok(()), |_| self.lexer.expect("="))?;
        let (opcode, ty) = self.instruction(body)?;
        let position = self.module.append(opcode, ty, body.block, at as u32);
        if let Some(name) = name {
            body.count(&name[1..]);
            self.define(name, Value { ty, kind: ValueKind::Result(position) })?;
        } else if self.module.types[ty] != Type::Void {
            body.unnamed = body.unnamed.saturating_add(1);
        }
        // Alignment, orderings and attributes are not kept.
        while !self.lexer.begins_line && self.lexer.token != "}" {
            match self.lexer.bump() {
                "!dbg" => self.module.instructions[position].location = self.metadata()?,
                kind if kind.starts_with('!') => self
                    .metadata()?
                    .into_iter()
                    .for_each(|node| self.module.attachments.push((position, unquoted(kind), node))),
                _ => {}
            }
        }
        Ok(opcode)
    }

    fn untyped(&mut self, ty: TypeId) -> Read<TypeId> {
        self.value(ty).map(|value| self.module.operands.push(value)).map(|()| ty)
    }

    fn typed(&mut self) -> Read<TypeId> {
        let ty = self.ty()?;
        self.skip_words();
        if self.module.types[ty] == Type::Other { self.metadata().map(|_| ty) } else { self.untyped(ty) }
    }

    fn then_typed(&mut self) -> Read<TypeId> {
        self.lexer.expect(",").and_then(|()| self.typed())
    }

    /// Passes a comma, unless what follows it is no operand.
    fn has_more(&mut self) -> bool {
        let mut ahead = self.lexer;
        ahead.eat(",") && !ahead.token.starts_with('!') && self.lexer.eat(",")
    }

    fn target(&mut self, body: &mut Body<'a>) -> Read<()> {
        self.lexer.eat(",");
        self.lexer
            .expect("label")
            .map(|()| body.edges.push((body.block, self.lexer.token, self.lexer.at)))
            .map(|()| _ = self.lexer.bump())
    }

    fn instruction(&mut self, body: &mut Body<'a>) -> Read<(Opcode, TypeId)> {
        _ = self.lexer.eat("tail") || self.lexer.eat("musttail") || self.lexer.eat("notail");
        let (before, word, start) = (self.lexer, self.lexer.bump(), self.module.operands.len());
        let (void, boolean) = (self.module.intern(Type::Void), self.module.intern(Type::Int(1)));
        let misfit = || before.error("the operands do not fit this instruction".into());
        if matches!(word, "fcmp" | "atomicrmw") {
            _ = self.lexer.eat("fast") | self.lexer.eat("true") | self.lexer.eat("false");
        }
        self.skip_words();
        Ok(match word {
            "add" | "sub" | "mul" | "udiv" | "sdiv" | "urem" | "srem" | "fadd" | "fsub" | "fmul" | "fdiv"
            | "frem" | "shl" | "lshr" | "ashr" | "and" | "or" | "xor" | "icmp" | "fcmp" => {
                let ty = self.typed()?;
                self.lexer.expect(",").and_then(|()| self.untyped(ty))?;
                match word {
                    "icmp" | "fcmp" => (Opcode::Compare, self.module.shaped_like(ty, boolean)),
                    "sdiv" => (Opcode::SignedDivision, ty),
                    "udiv" => (Opcode::UnsignedDivision, ty),
                    _ => (Opcode::OtherBinary, ty),
                }
            }
            "fneg" | "freeze" => (Opcode::OtherCast, self.typed()?),
            _ if let Some(opcode) = cast(word) => {
                (opcode, self.typed().and_then(|_| self.lexer.expect("to")).and_then(|()| self.ty())?)
            }
            "select" => (Opcode::Select, {
                let ty = (self.typed()?, self.then_typed()?, self.then_typed()?).1;
                // The condition comes last, as in bitcode.
                self.module.operands[start..].rotate_left(1);
                ty
            }),
            "extractelement" => {
                let (vector, _) = (self.typed()?, self.then_typed()?);
                (Opcode::ExtractElement, self.module.element(vector, 0).ok_or_else(misfit)?)
            }
            "insertelement" => {
                (Opcode::InsertElement, (self.typed()?, self.then_typed()?, self.then_typed()?).0)
            }
            "shufflevector" => {
                let (ty, _, mask) = (self.typed()?, self.then_typed()?, self.then_typed()?);
                (
                    Opcode::Shuffle,
                    self.module.shaped_like(mask, self.module.element(ty, 0).ok_or_else(misfit)?),
                )
            }
            "extractvalue" => {
                let (mut ty, mut first) = (self.typed()?, None);
                while self.has_more() {
                    let position: u32 = self.lexer.number()?;
                    (ty, first) = (
                        self.module.element(ty, position.into()).ok_or_else(misfit)?,
                        first.or(Some(position)),
                    );
                }
                (Opcode::ExtractValue(first.ok_or_else(misfit)?), ty)
            }
            "insertvalue" => (Opcode::InsertValue, (self.typed()?, self.then_typed()?).0),
            "phi" => {
                let ty = self.ty()?;
                while self.module.operands.len() == start || self.has_more() {
                    self.lexer
                        .expect("[")
                        .and_then(|()| self.untyped(ty))
                        .and_then(|_| self.lexer.expect(","))?;
                    self.lexer.bump();
                    self.lexer.expect("]")?;
                }
                (Opcode::Phi, ty)
            }
            "alloca" => (
                Opcode::Alloca,
                self.ty().map(|ty| {
                    self.module.intern(Type::Pointer(
                        Some(ty).filter(|_| !self.module.triple.contains("shadermodel")),
                        0,
                    ))
                })?,
            ),
            "load" => (Opcode::Load, (self.ty()?, self.then_typed()?).0),
            "store" => {
                self.typed().and_then(|_| self.then_typed())?;
                self.module.operands[start..].reverse();
                (Opcode::Store, void)
            }
            "getelementptr" => {
                let (source, pointer) = (self.ty()?, self.then_typed()?);
                while self.has_more() {
                    self.typed()?;
                }
                let indices = self.module.operands.get(start + 2..).unwrap_or_default().to_vec();
                (
                    Opcode::ElementPointer,
                    self.module.element_pointer(source, pointer, &indices).ok_or_else(misfit)?,
                )
            }
            "atomicrmw" => (Opcode::Atomic, (self.typed()?, self.then_typed()?).1),
            "cmpxchg" => {
                let ty = (self.typed()?, self.then_typed()?, self.then_typed()?).1;
                (Opcode::Atomic, self.module.intern(Type::Struct(String::new(), vec![ty, boolean])))
            }
            "fence" => (Opcode::Fence, void),
            "call" => {
                let ty = self.ty()?;
                self.untyped(ty)
                    .and_then(|_| self.lexer.expect("("))
                    .and_then(|()| self.list(")", Self::typed))?;
                (
                    Opcode::Call,
                    if let Type::Function(result, _) = self.module.types[ty] { result } else { ty },
                )
            }
            "ret" => {
                (Opcode::Return, if self.lexer.eat("void") { void } else { self.typed().map(|_| void)? })
            }
            "br" => {
                if self.lexer.token != "label" {
                    self.typed().and_then(|_| self.target(body))?;
                }
                (Opcode::Branch, self.target(body).map(|()| void)?)
            }
            "switch" => {
                self.typed().and_then(|_| self.target(body)).and_then(|()| self.lexer.expect("["))?;
                while !self.lexer.eat("]") {
                    self.typed_value().and_then(|_| self.target(body))?;
                }
                (Opcode::Switch, void)
            }
            "unreachable" => (Opcode::Unreachable, void),
            _ => return Err(before.expected("an instruction that DXIL has")),
        })
    }
}
