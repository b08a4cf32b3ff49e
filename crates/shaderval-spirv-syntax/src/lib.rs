//! SPIR-V's grammar, decoder, assembler and disassembler. Knows no validation rule, and no salsa.

pub mod assembler;
mod binary;
mod decode;
mod disassemble;
mod extended;
mod generated;
mod grammar;
mod operands;
mod shapes;

pub use binary::{Binary, Index, Instruction, Requirement, Version, literal_string};
pub use decode::{DecodeError, Problem, decode, words_of};
pub use extended::ExtendedSet;
pub use generated::{names::*, vulkan};
pub use grammar::{Category, Entry, Operand, Quantifier};
