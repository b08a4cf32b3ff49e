//! Checks every line of a root, whichever features turn it on.
//!
//! Nobody lists all the features of a large library, and most of their combinations never ship. So the question is not
//! whether every combination is right, but whether each line has *some* choice of features under which it is on, and
//! right. A fault that no choice avoids is *certain*.
//!
//! The search does not enumerate. An *attempt* checks the root under one choice. It turns on as many unseen branches
//! as agree, and then repairs what is missing or declared twice. Each fault that it meets is a *suspect*, until an
//! attempt has its line on and checked without it.

mod assignment;
mod attempt;
mod outline;
mod repairs;
mod ruling;
mod search;
mod unchecked;
mod verdict;

pub use outline::{never_on, outline_of};
pub use search::{Covered, Reach};
pub use unchecked::{Unchecked, UncheckedFiles};
pub use verdict::cover;
