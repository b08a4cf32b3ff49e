//! The lexer and parser of WGSL and WESL. Knows no type, no rule, and no salsa.
//!
//! The checks read [`Module`], whose places are counted in tokens, so that comments move nothing. The same parser
//! tells a [`Sink`] the shape of the text, from which the editor builds its tree.

mod ast;
mod directive_error;
mod error;
mod holes;
mod lexer;
pub mod limits;
mod lookup;
mod masks;
mod number;
mod origins;
mod parser;
mod precedence;
pub mod preprocessor;
mod sink;
mod source;
mod token;
mod variant;
mod wesl;

pub use ast::*;
pub use error::{Declared, NumberProblem, Problem, SyntaxError};
pub use lexer::{comment_length, is_blank};
pub use origins::{Inclusion, Origins};
pub use parser::{parse, parse_into, takes_words};
pub use sink::{NodeKind, Sink};
pub use source::{Source, is_line_break};
pub use token::{Name, Span, Token, TokenKind};
pub use wesl::{Features, Segments};
