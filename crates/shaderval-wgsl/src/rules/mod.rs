//! Every WGSL rule. One walk over a declaration checks most of them, so they are declared together.

mod declarations;
mod entry_points;
mod expressions;
mod preprocessor;
mod statements;
mod text;
mod types;
mod uniformity;
mod wesl;

pub use declarations::*;
pub use entry_points::*;
pub use expressions::*;
pub use preprocessor::*;
pub use statements::*;
pub use text::*;
pub use types::*;
pub use uniformity::*;
pub use wesl::*;
