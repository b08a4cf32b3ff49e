use serde::{Deserialize, Serialize};
use shaderval_diagnostics::{Code, Sink, Vocabulary};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum At {
    #[default]
    Module,
    Global(usize),
    Function(usize),
    /// In a function's summary, it counts from the function's first.
    Instruction(usize),
}

pub type Finding = shaderval_diagnostics::Finding<Terms>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Terms;

impl Vocabulary for Terms {
    type Place = At;
    type Operand = String;
    type Detail = ();
}

/// Findings, and where the next one is.
#[derive(Default)]
pub struct Findings {
    pub all: Vec<Finding>,
    pub at: At,
}

impl Findings {
    #[cold]
    pub fn push(&mut self, code: &'static Code, message: String) -> &mut Finding {
        self.all.push_mut(*fault!((*code) @ self.at, "{}", message))
    }
}

impl Sink for Findings {
    type Vocabulary = Terms;
    type Receipt = ();

    #[cold]
    fn accept(&mut self, finding: Box<Finding>) {
        self.all.push(*finding.at(self.at));
    }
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
