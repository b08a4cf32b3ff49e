//! Types and evaluates one declaration, or one function's body. It reads nothing but a [`View`](crate::view::View).

mod access;
mod assignments;
mod attributes;
mod buffers;
mod builtin_calls;
mod builtin_values;
mod calls;
mod checker;
mod constructors;
mod declarations;
mod expressions;
mod interface;
mod naga;
mod naga_leniency;
mod naga_oil;
mod native_calls;
mod native_stages;
mod operators;
mod ports;
mod printing;
mod probe;
mod signatures;
mod statements;
mod storage;
mod type_expressions;
mod variables;

pub use attributes::{is_entry_point, stage_of};
pub use declarations::{Outcome, declaration};
pub use probe::{Known, Probe, attribute_names, words_of};
pub use statements::body;
