//! Finds the indices, barriers and derivatives that need uniformity and lack it. It knows no language, and nothing
//! here recurses.
//!
//! | Module | Job |
//! |---|---|
//! | `variation` | Says among which invocations a value differs, and how sure that is. |
//! | [`code`], [`parts`] | The form in which a language presents a function, and the parts of its values. |
//! | `graph` | Follows a function's values back, from what must be uniform and from what it gives its caller. |
//! | `flood`, `summary` | Reduce that graph to what depends on which of the function's inputs. |
//! | `program` | Summarises a module's functions, callees first. |
//! | `fold` | Passes the variation of an entry point's inputs down the calls. |
//! | `proof`, `wording` | Trace a fault back to its origin, and word it. |
//! | `report` | Gives a module's diagnostics, and what each function needs. |
//! | `varyings`, `link` | Follow an input into the stage before. |

pub mod code;
mod context;
mod face;
mod flood;
mod fold;
mod graph;
mod link;
pub mod parts;
mod program;
mod proof;
mod report;
pub mod rules;
mod summary;
mod variation;
mod varyings;
mod wording;

pub use context::{Context, Extent};
pub use face::Setting;
pub use link::{Address, Varyings, link};
pub use program::{Divergence, Global, Module, Questions};
pub use summary::Summary;
pub use variation::{Among, Variation};
