//! Control-flow graphs and dominators, for SPIR-V and DXIL. Knows neither, and nothing here recurses.

mod dominators;
mod graph;

pub use dominators::Dominators;
pub use graph::{BlockId, Edges, refill};
