//! The permutations, specialisations and flags under which a fault holds.

use std::fmt;

use serde::{Deserialize, Serialize};

/// When a fault holds. The default is always.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Condition {
    /// The overrides or specialisation constants that cause it, such as "size=0".
    pub values: Option<String>,
    /// The features under which a WESL root has it, such as "FOG && !SHADOWS".
    pub features: Option<String>,
    /// Not every permutation was checked, so `features` says only where the fault was seen.
    pub is_sampled: bool,
    /// The flags that select one permutation with the fault.
    pub flags: Vec<String>,
    /// The devices on which it holds, each with what it lacks.
    pub lacks: Vec<Lack>,
}

/// One need that one device does not meet.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Lack {
    pub device: String,
    pub need: String,
    /// The forms of the shader that have the need. Only the summary of the same run reads them.
    #[serde(skip)]
    pub forms: Vec<Form>,
}

/// The permutations of one file that ask the same of a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Form {
    pub position: usize,
    pub permutations: u64,
}

/// Follows a message, and so starts with a space unless it is empty.
impl fmt::Display for Condition {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(values) = &self.values {
            write!(out, " (with {values})")?;
        }
        match &self.features {
            Some(features) if self.is_sampled => write!(out, " (seen when {features})"),
            Some(features) => write!(out, " (when {features})"),
            None => Ok(()),
        }
    }
}
