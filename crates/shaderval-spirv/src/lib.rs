//! SPIR-V's tables and rules, as steps for the engine.
//!
//! Each module imports only those in the rows below its own:
//!
//! | Modules | Job |
//! |---|---|
//! | `steps` | Runs the others for the engine. |
//! | `divergence` | Lowers functions to the analysis of divergence. |
//! | `editor`, `describe`, `specialise` | Answer an editor, describe entry points, and fold constants. |
//! | `analysis` | Resolves a module, and gathers its findings. |
//! | `wording` | Words findings, and places them. |
//! | `module_rules`, `summary` | Check a whole module, and one function. |
//! | `rules` | Checks one instruction. |
//! | `function`, `resolved`, `view` | A function as its rules see it, and its hash. |
//! | `module`, `parse` | The decoded module and its tables. |
//! | the rest | Findings, facts, and constant tables. |

#[macro_use]
extern crate shaderval_diagnostics;

#[macro_use]
mod finding;

mod analysis;
mod built_ins;
mod describe;
mod divergence;
mod editor;
mod facts;
mod function;
mod limitations;
mod limits;
mod module;
mod module_rules;
mod opcodes;
mod parse;
mod resolved;
mod rules;
mod shape;
mod specialise;
mod stages;
mod steps;
mod summary;
mod view;
mod wording;

pub use steps::Spirv;
