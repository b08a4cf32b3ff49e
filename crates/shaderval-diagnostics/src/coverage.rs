//! How much of a root was checked: its permutations and its lines.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How many of a root's permutations there are. They may be too many for an integer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    /// All that the features allow.
    pub total: f64,
    /// The number of permutations whose verdict is known.
    pub checked: f64,
    /// How many of the checked permutations are invalid.
    pub invalid: f64,
    /// Whether all were checked.
    pub is_complete: bool,
}

/// No count is NaN.
impl Eq for Coverage {}

/// Larger counts are shown with an exponent.
const MOST_IN_FULL: f64 = 1e15;

impl Coverage {
    pub fn shown(count: f64) -> String {
        if count < MOST_IN_FULL { format!("{count}") } else { format!("{count:.2e}") }
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Rounded down, so that a part never shows as the whole.
        let percent = (100.0 * self.checked / self.total).min(99.99);
        let share = if percent < 0.01 {
            format!("{percent:.1e}")
        } else {
            format!("{:.2}", (percent * 100.0).floor() / 100.0)
        };
        write!(out, "{} of {} ({share}%)", Self::shown(self.checked), Self::shown(self.total))
    }
}
