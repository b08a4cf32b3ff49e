//! Reads DXIL containers, LLVM 3.7 bitcode and LLVM text into one IR. Knows no rule, and no salsa.

#[macro_use]
mod coded;

mod attributes;
pub mod bitcode;
pub mod container;
mod digest;
mod error;
mod ir;
mod layout;
mod limits;
mod opcode;
pub mod text;

pub use attributes::{Attribute, AttributeSet, Attributes, Slot};
pub use digest::md5;
pub use error::{Read, Unreadable};
pub use ir::*;
pub use limits::MOST_DEPTH;
pub use opcode::{Access, Binary, Cast, Opcode, Ordering, Predicate};
