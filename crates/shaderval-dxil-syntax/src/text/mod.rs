//! LLVM's text form: that of version 3.7, or Clang's, which has opaque pointers.

mod attributes;
mod declarations;
mod fold;
mod function;
mod instructions;
mod lexer;
mod metadata;
mod parser;
mod types;
mod values;

use lexer::Lexer;
use parser::{Parser, all_defined, error_at};

use crate::error::Read;
use crate::ir::{Module, Shape};

pub fn read(text: &str) -> Read<Module> {
    let mut parser = Parser::new(text);
    // Instructions need the members of structs that may be declared further down.
    while !parser.lexer.token.is_empty() {
        let mut ahead = parser.lexer;
        if ahead.bump().starts_with('%') && ahead.eat("=") && ahead.eat("type") {
            parser.named_type()?;
        } else {
            parser.lexer.skip_line();
        }
    }
    parser.lexer = Lexer::new(text);
    while !parser.lexer.token.is_empty() {
        parser.declaration()?;
    }
    parser.declare_intrinsics()?;
    all_defined(&parser.types)?;
    all_defined(&parser.globals)?;
    all_defined(&parser.nodes)?;
    all_defined(&parser.locals)?;
    for &(global, ty, at) in &parser.global_uses {
        let is_opaque = matches!(parser.module.shape(ty), Shape::Pointer(None, _));
        if !is_opaque && parser.module.values[global].ty != ty {
            return Err(error_at(at, "this is declared with another type"));
        }
    }
    Ok(parser.module)
}
