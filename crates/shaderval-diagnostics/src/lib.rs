//! Rules, findings, diagnostics, and their renderers. Knows no shader language's syntax, and no salsa.

mod condition;
mod coverage;
mod diagnostic;
mod finding;
mod fix;
mod general;
mod macros;
mod place;
pub mod render;
mod rule;
mod severities;
mod status;
pub mod text;
mod words;

pub use condition::{Condition, Form, Lack};
pub use coverage::Coverage;
pub use diagnostic::{CallChain, CallStep, Diagnostic, Related};
pub use finding::{Finding, Message, Operand, Sink, Vocabulary};
pub use fix::{Edit, Fix, Side, TextEdit};
pub use general::{FILE_FORMAT, FILE_SIZE, INTERNAL_ERROR, UNSUPPORTED};
#[doc(hidden)]
pub use inventory;
#[doc(hidden)]
pub use macros::placeholders;
pub use place::{Excerpt, Place, Position, SourceLine};
pub use rule::{Code, Language, Rule, RuleFamily, Severity};
pub use severities::{LEVELS, Level, Severities, unknown_rule};
pub use status::{Extent, FileStatus, Gap, Holding, Share, Tally};
pub use words::{counted, nearest, one_of};
