//! The lexer and parser of WGSL and WESL. Knows no type, and no salsa.
//!
//! The checks read [`Module`], whose places are counted in tokens, so that comments move nothing.

mod ast;
mod lexer;
mod lookup;
mod number;
mod parser;
mod precedence;
mod token;
mod wesl;

pub use ast::*;
pub use lexer::is_line_break;
pub use parser::{MOST_EXPRESSION_DEPTH, MOST_STATEMENT_DEPTH, parse};
pub use token::{Name, Token, TokenKind};
pub use wesl::{Features, Import, ImportPart, Region, RegionId, Segments};
