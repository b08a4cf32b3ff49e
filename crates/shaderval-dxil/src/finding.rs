//! DXIL's findings, and the places that they name.

use serde::{Deserialize, Serialize};
use shaderval_diagnostics::{Code, Severity, Sink, Vocabulary};

use crate::rules::{code, tolerated};

/// Says what was being read, and what it should be.
#[derive(Debug)]
pub struct Malformed(pub String);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum At {
    #[default]
    Module,
    Global(usize),
    Function(usize),
    /// An instruction's position. In a function's summary, it counts from the function's first instruction.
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
    /// What is reported next is about the whole module.
    pub fn of_module(&mut self) -> &mut Self {
        self.at = At::Module;
        self
    }

    /// Makes warnings of all findings after the first `kept`, for faults that dxv does not look for.
    pub fn tolerate_after(&mut self, kept: usize) {
        for finding in &mut self.all[kept..] {
            (finding.code, finding.severity) = (&tolerated::UNEXAMINED, Severity::Warning);
        }
    }

    /// Reports metadata that could not be read.
    pub fn accept_read<T>(&mut self, read: Result<T, Malformed>) -> Option<T> {
        read.map_err(|Malformed(cause)| self.push(&code::WellFormed, cause)).ok()
    }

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
