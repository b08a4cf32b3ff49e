//! Control-flow graphs and dominators, for SPIR-V and DXIL. Knows neither, and nothing here recurses.

mod dominators;
mod frontiers;
mod graph;
mod loops;

pub use dominators::Dominators;
pub use frontiers::Frontiers;
pub use graph::{BlockId, Edges, refill, representative};
pub use loops::{endless_block, second_entrance};
