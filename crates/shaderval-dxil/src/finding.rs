use serde::{Deserialize, Serialize};

use crate::rules::Code;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum At {
    #[default]
    Module,
    Global(usize),
    Function(usize),
    /// In a function's summary, it counts from the function's first.
    Instruction(usize),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub code: Code,
    pub at: At,
    pub message: String,
    pub related: Vec<(At, String)>,
}

/// Findings, and where the next one is.
#[derive(Default)]
pub struct Findings {
    pub all: Vec<Finding>,
    pub at: At,
}

impl Findings {
    #[cold]
    pub fn push(&mut self, code: Code, message: String) -> &mut Finding {
        self.all.push_mut(Finding { code, at: self.at, message, related: Vec::new() })
    }
}

macro_rules! fault {
    ($findings:expr, $code:ident, $($message:tt)+) => {{
        let message = format!($($message)+);
        $findings.push($crate::rules::Code::$code, message);
    }};
}

macro_rules! expect {
    ($findings:expr, $condition:expr, $($fault:tt)+) => {{
        let holds: bool = $condition;
        if !holds {
            fault!($findings, $($fault)+);
        }
    }};
}

/// Declares an enum whose variants are numbered from 0, in order.
macro_rules! numbered {
    ($(#[$meta:meta])* $name:ident { $($variant:ident)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub enum $name { $($variant),+ }

        impl $name {
            pub fn of(number: u32) -> Option<Self> {
                [$(Self::$variant),+].get(number as usize).copied()
            }
        }
    };
}
