//! Limitations, and their propagation over call graphs. Knows no language.
//!
//! A function's check records a [`Site`] wherever it does something that only some entry points may do.
//! [`CallGraph::propagate`] folds those into one [`LimitSet`] a function, so that an entry point costs a
//! bit test. Call chains are searched only when that test fails. Nothing here recurses.

mod chain;
mod graph;
mod limitation;
mod map;
mod positions;
mod stage;
mod violation;

pub use graph::{CallGraph, Function, FunctionId, Propagation};
pub use limitation::{LimitId, LimitSet, Limitation, Site, Traits};
pub use map::{EntryStages, FunctionStages, Narrowing, StageMap, Uniformity};
pub use positions::{Call, Positions};
pub use stage::{Stage, StageSet};
pub use violation::{Describe, EntryPoint, Program};
