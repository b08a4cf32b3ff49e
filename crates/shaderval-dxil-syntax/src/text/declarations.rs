//! What stands at the top level of a module, apart from functions and metadata.

use super::attributes::check_visibility;
use super::parser::{Parser, error_at, unquoted};
use crate::error::Read;
use crate::ir::{Function, Global, Linkage, Shape, Value, ValueKind};

impl Parser<'_> {
    pub(super) fn declaration(&mut self) -> Read<()> {
        let start = self.lexer.at;
        match self.lexer.token {
            "define" | "declare" => return self.function(),
            "attributes" => return self.attribute_group_declaration(),
            "target" => return self.target(),
            token if token.starts_with('!') => return self.metadata_declaration(),
            token if token.starts_with('@') => self.global()?,
            // Types were read beforehand, and nothing depends on the others.
            token
                if matches!(token, "source_filename" | "module" | "deplibs")
                    || token.starts_with(['%', '$']) => {}
            _ => return Err(self.lexer.expected("a declaration")),
        }
        self.lexer.skip_line_of(start);
        Ok(())
    }

    fn target(&mut self) -> Read<()> {
        self.lexer.bump();
        let is_triple = self.lexer.bump() == "triple";
        self.lexer.expect("=")?;
        let at = self.lexer.at;
        let value = unquoted(self.lexer.bump());
        if is_triple {
            self.module.triple = value;
            return Ok(());
        }
        crate::layout::check(&value).map_err(|error| error_at(at, error.cause))
    }

    fn global(&mut self) -> Read<()> {
        let at = self.lexer.at;
        let name = self.lexer.bump();
        let mut space = 0;
        let mut linkage = None;
        let first_word = self.lexer;
        while !matches!(self.lexer.token, "global" | "constant" | "alias") {
            if self.lexer.begins_line {
                return Err(self.lexer.expected("`global` or `constant`"));
            } else if self.lexer.token == "addrspace" {
                space = self.address_space()?;
            } else {
                linkage = Linkage::named(self.lexer.bump()).or(linkage);
            }
        }
        let keyword = self.lexer.bump();
        let mut ty = self.ty()?;
        let is_declaration = matches!(linkage, Some(Linkage::External | Linkage::ExternalWeak));
        check_visibility(first_word, !is_declaration)?;
        let initializer = if is_declaration && keyword != "alias" { None } else { Some(self.value(ty)?) };
        match *self.module.shape(ty) {
            Shape::Pointer(Some(target), target_space) if keyword == "alias" => {
                (ty, space) = (target, target_space)
            }
            ref shape if !shape.is_storable() => return Err(error_at(at, "no variable can have this type")),
            _ => {}
        }
        while !self.lexer.begins_line {
            if self.lexer.bump() == "align" {
                self.alignment()?;
            }
        }
        let kind = ValueKind::Global(self.module.globals.len());
        self.module.globals.push(Global {
            name: unquoted(name),
            ty,
            space,
            linkage: linkage.unwrap_or(Linkage::External),
            is_constant: keyword == "constant",
            is_alias: keyword == "alias",
            initializer,
            at: at as u32,
        });
        let pointer = self.module.intern(Shape::Pointer(Some(ty), space));
        self.define(name.into(), Value { ty: pointer, kind }, at)
    }

    /// A newer LLVM needs no declaration of an intrinsic. Its first call has given it a type.
    pub(super) fn declare_intrinsics(&mut self) -> Read<()> {
        let undeclared = self.globals.iter().filter(|(name, _)| name.starts_with("@llvm."));
        let mut undeclared: Vec<_> = undeclared
            .filter_map(|(name, named)| Some((named.awaited_at?, name.clone(), named.id)))
            .collect();
        undeclared.sort_unstable();
        for (at, name, id) in undeclared {
            let pointer = self.module.values[id].ty;
            let &Shape::Pointer(Some(ty), _) = self.module.shape(pointer) else { continue };
            let kind = ValueKind::Function(self.module.functions.len());
            self.module.functions.push(Function {
                name: unquoted(&name),
                ty,
                linkage: Linkage::External,
                attributes: Vec::new(),
                is_unnamed: false,
                body: 0..0,
                at: at as u32,
            });
            self.define(name, Value { ty: pointer, kind }, at)?;
        }
        Ok(())
    }
}
