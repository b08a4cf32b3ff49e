//! The check of one function's body, which reads nothing but a [`View`].

mod body;
mod buffers;
mod checker;
mod control_flow;
mod handles;
mod instructions;
mod operand_types;
mod operations;
mod ordering;
mod overloads;
mod pointers;
mod sampling;
mod stage_io;
mod summary;
mod view;

pub use body::Scratch;
pub use summary::{Origin, Summary};
pub use view::View;
