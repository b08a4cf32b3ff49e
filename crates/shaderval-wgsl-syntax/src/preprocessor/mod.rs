//! WGSL with `#` directives.
//!
//! A file is scanned once, into a [`Template`]. Under one choice of definitions, an [`Expansion`] says which pieces of
//! which files make the shader. Its text is parsed as any other, and remembers where each byte came from.

mod condition;
mod expansion;
mod template;

pub use crate::directive_error::{DirectiveError, DirectiveProblem};
pub use expansion::{Expansion, Host};
pub use template::{Branch, Flavour, Template};
