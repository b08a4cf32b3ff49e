//! Turns findings into diagnostics: with lines and columns, suggestions, and the way from the root.

mod allowed;
mod places;
mod suggestions;
mod wording;

pub use allowed::allow_comments;
pub use places::{FileText, new_import};
pub use wording::{MOST_CALLS_SHOWN, MOST_SUGGESTIONS, Wording};
