//! What does not match, and where the parts of the linker gather it.

use serde::{Deserialize, Serialize};
use shaderval_diagnostics::Code;
use shaderval_stages::Stage;

use crate::anchor::Anchor;
use crate::interface::{Api, Interface};
use crate::need::Need;
use crate::vuids;

/// Something in one of the interfaces, which is given by its position.
pub type End = (usize, Anchor);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mismatch {
    pub code: &'static Code,
    pub vuids: Vec<String>,
    /// It follows the name of what is at `at`.
    pub message: String,
    pub help: Option<String>,
    pub at: End,
    /// Another place that bears on the fault, and what it is to the fault.
    pub related: Option<(End, String)>,
    /// It is no fault on a device that meets this.
    pub unless: Option<Need>,
}

impl Mismatch {
    pub(super) fn citing(&mut self, vuid: u32) -> &mut Self {
        self.vuids.push(vuids::named(vuid).into());
        self
    }

    pub(super) fn against(&mut self, end: End, role: impl Into<String>) -> &mut Self {
        self.related = Some((end, role.into()));
        self
    }
}

pub struct Linker<'a> {
    pub api: Api,
    pub stages: &'a [Interface],
    pub found: Vec<Mismatch>,
}

impl Linker<'_> {
    pub fn stage_name(&self, stage: Stage) -> &'static str {
        match (self.api, stage) {
            (Api::Direct3D, Stage::Fragment) => "pixel",
            (Api::Direct3D, Stage::TessellationControl) => "hull",
            (Api::Direct3D, Stage::TessellationEvaluation) => "domain",
            (Api::Direct3D, Stage::Task) => "amplification",
            _ => stage.name(),
        }
    }

    pub fn name(&self, position: usize) -> &'static str {
        self.stage_name(self.stages[position].stage)
    }

    pub fn add(&mut self, code: &'static Code, at: End, message: String) -> &mut Mismatch {
        self.found.push_mut(Mismatch {
            code,
            vuids: Vec::new(),
            message,
            help: None,
            at,
            related: None,
            unless: None,
        })
    }
}
