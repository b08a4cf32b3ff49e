//! What a module's metadata says, as plain data.

mod element;
mod entry;
mod flags;
mod resource;
mod shader;

pub use element::{COLUMNS, Element, ROWS, STREAMS, Signatures, Start, rows_used};
pub use entry::*;
pub use flags::Flags;
pub use resource::{Properties, Resource, Resources, UNBOUNDED};
pub use shader::{MOST_POINTER_STEPS, NEWEST_MINOR, Role, Shader, Target, global_of};
