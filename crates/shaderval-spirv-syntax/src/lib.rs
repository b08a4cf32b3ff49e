//! SPIR-V's grammar, decoder, assembler and disassembler. Knows no validation rule, and no salsa.

pub mod assembler;
mod binary;
mod decode;
mod disassemble;
mod extended;
mod forms;
mod grammar;
mod operands;
mod problem;

pub use binary::{Binary, Index, Instruction, Requirement, bits_of, literal_string};
pub use decode::{DecodeError, decode, words_of};
pub use extended::ExtendedSet;
pub use grammar::generated::{names::*, vulkan};
pub use grammar::{Category, Entry, Operand, Quantifier, Version};
pub use problem::Problem;
