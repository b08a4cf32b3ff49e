//! The rules that one instruction or one function can break, a file for each family.
//!
//! They see only [`Node`]s and a function's [`Scope`], so what they find holds wherever the function's hash is the same.

pub mod access_chains;
mod arithmetic;
mod atomics;
mod bitwise;
mod built_ins;
mod composites;
pub mod constants;
mod control;
mod conversion;
pub mod cooperative;
pub mod cooperative_arrays;
mod cooperative_vectors;
mod derivatives;
mod dispatch;
mod expect;
pub mod extended;
mod groups;
pub mod images;
mod logical;
pub mod memory;
pub mod memory_operands;
pub mod numeric_types;
pub mod operands;
mod pipes;
pub mod pointers;
pub mod prelude;
mod rays;
pub mod requirements;
pub mod scopes;
pub mod semantics;
mod small_types;
pub mod stage_instructions;
pub mod tensor_addressing;
pub mod tensors;
pub mod types;
pub mod variable_types;
pub mod variables;

pub use dispatch::{check_local, check_operation, limit_fast_math};
