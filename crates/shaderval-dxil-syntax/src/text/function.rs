//! A function, its blocks, and the names of its values.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::attributes::check_visibility;
use super::instructions::Label;
use super::parser::{Parser, all_defined, error_at, unquoted};
use super::types::function_type;
use crate::attributes::{Attributes, Slot};
use crate::error::Read;
use crate::ir::{Attachment, Function, Linkage, Shape, TypeId, Value, ValueKind};
use crate::limits::MOST_PARAMETERS;
use crate::opcode::Opcode;

#[derive(Default)]
struct Body<'a> {
    block: u32,
    blocks_by_name: FxHashMap<String, u32>,
    /// The uses of blocks, which may come before the blocks.
    labels: Vec<Label<'a>>,
    /// The number that the next value or block gets if it has no name.
    next_number: u32,
}

struct Parameter<'a> {
    /// `None` for `...`.
    ty: Option<TypeId>,
    name: Option<&'a str>,
}

impl<'a> Parser<'a> {
    pub(super) fn function(&mut self) -> Read<()> {
        let at = self.lexer.at;
        let is_defined = self.lexer.bump() == "define";
        check_visibility(self.lexer, is_defined)?;
        let mut attributes = Attributes::new();
        let linkage = self.flags(Slot::Result, &mut attributes)?.unwrap_or(Linkage::External);
        let result = self.ty()?;
        if !self.lexer.token.starts_with('@') {
            return Err(self.lexer.expected("a function's name"));
        }
        let name = self.lexer.bump();
        let parameters = self.parameters(&mut attributes)?;
        let is_unnamed = self.lexer.eat("unnamed_addr");
        self.function_attributes(&mut attributes)?;

        let parameter_types: Vec<_> = parameters.iter().map(|parameter| parameter.ty).collect();
        let ty = self.module.intern(function_type(result, &parameter_types));
        let pointer = self.module.intern(Shape::Pointer(Some(ty), 0));
        self.define(
            name.into(),
            Value { ty: pointer, kind: ValueKind::Function(self.module.functions.len()) },
            at,
        )?;
        let first = self.module.instructions.len();
        if is_defined {
            self.body(&parameters)?;
        }
        let body = first..self.module.instructions.len();
        self.module.functions.push(Function {
            name: unquoted(name),
            ty,
            linkage,
            attributes,
            is_unnamed,
            body,
            at: at as u32,
        });
        Ok(())
    }

    fn parameters(&mut self, attributes: &mut Attributes) -> Read<Vec<Parameter<'a>>> {
        self.lexer.expect("(")?;
        let mut count = 0;
        self.list(")", |parser| {
            if count == MOST_PARAMETERS {
                return Err(parser
                    .lexer
                    .error(format!("a function has more than {MOST_PARAMETERS} parameters")));
            }
            let ty = parser.parameter_type()?;
            parser.flags(Slot::Parameter(count), attributes)?;
            count += 1;
            Ok(Parameter { ty, name: parser.lexer.token.starts_with('%').then(|| parser.lexer.bump()) })
        })
    }

    /// The name of a value or a block, with its sigil. One that is given none gets the next number.
    fn local_name(&self, given: Option<&'a str>, body: &mut Body<'a>, at: usize) -> Read<Cow<'a, str>> {
        let Some(name) = given else {
            body.next_number = body.next_number.saturating_add(1);
            return Ok(format!("%{}", body.next_number - 1).into());
        };
        if let Ok(number) = name.trim_start_matches('%').parse::<u32>() {
            if number != body.next_number && !self.is_from_newer_llvm() {
                return Err(error_at(
                    at,
                    format!("numbers count up without gaps, so this is `%{}`", body.next_number),
                ));
            }
            body.next_number = number.saturating_add(1);
        }
        Ok(name.into())
    }

    fn body(&mut self, parameters: &[Parameter<'a>]) -> Read<()> {
        let mut body = Body::default();
        for (position, parameter) in parameters.iter().enumerate() {
            let Some(ty) = parameter.ty else { continue };
            let name = self.local_name(parameter.name, &mut body, self.lexer.at)?;
            self.define(name, Value { ty, kind: ValueKind::Argument(position) }, self.lexer.at)?;
        }
        self.lexer.expect("{")?;
        while body.block == 0 || !self.lexer.eat("}") {
            self.block(&mut body)?;
        }
        all_defined(&std::mem::take(&mut self.locals))?;
        for label in body.labels {
            let block = body.blocks_by_name.get(&unquoted(label.name));
            self.module.immediates[label.immediate] =
                *block.ok_or_else(|| error_at(label.at, format!("`{:.80}` is no block", label.name)))?;
        }
        Ok(())
    }

    fn block(&mut self, body: &mut Body<'a>) -> Read<()> {
        let at = self.lexer.at;
        let label = self.lexer.token.strip_suffix(':');
        if label.is_some() {
            self.lexer.bump();
        }
        let name = self.local_name(label, body, at)?;
        if body.blocks_by_name.insert(unquoted(&name), body.block).is_some() {
            return Err(error_at(at, format!("`{name:.80}` is defined twice")));
        }
        while !self.statement(body)?.ends_block() {}
        body.block += 1;
        Ok(())
    }

    /// An instruction, with its name and its metadata.
    fn statement(&mut self, body: &mut Body<'a>) -> Read<Opcode> {
        while self.lexer.token.starts_with("#dbg") {
            self.lexer.skip_line();
        }
        let at = self.lexer.at;
        let name = self.lexer.token.starts_with('%').then(|| self.lexer.bump());
        if name.is_some() {
            self.lexer.expect("=")?;
        }
        let (opcode, ty) = self.instruction(&mut body.labels)?;
        let position = self.module.append(opcode, ty, body.block, at as u32);
        if *self.module.shape(ty) != Shape::Void {
            let name = self.local_name(name, body, at)?;
            self.define(name, Value { ty, kind: ValueKind::Result(position) }, at)?;
        } else if name.is_some() {
            return Err(error_at(at, "this instruction has no result to name"));
        }
        while self.lexer.eat(",") {
            if !self.lexer.token.starts_with('!') {
                return Err(self.lexer.expected("metadata"));
            }
            match (self.lexer.bump(), self.metadata()?) {
                ("!dbg", location) => self.module.instructions[position].location = location,
                (kind, Some(node)) => {
                    let kind = self.module.add_text(&unquoted(kind));
                    self.module.attachments.push(Attachment { instruction: position, kind, node });
                }
                (_, None) => return Err(error_at(at, "`null` cannot be attached")),
            }
        }
        Ok(opcode)
    }
}
