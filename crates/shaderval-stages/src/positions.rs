//! Where each call and each limitation stands. Only a report needs this; propagation reads the [`CallGraph`].

use std::ops::Range;

use crate::graph::{CallGraph, FunctionId, index};
use crate::limitation::Site;

/// A call, and its position in the caller.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Call {
    pub callee: FunctionId,
    /// A position that only the language interprets.
    pub at: u32,
}

/// The calls and the sites of every function, in the order of the code.
#[derive(Clone, Debug, Default)]
pub struct Positions {
    functions: Vec<Ranges>,
    calls: Vec<Call>,
    sites: Vec<Site>,
}

#[derive(Clone, Debug)]
struct Ranges {
    calls: Range<usize>,
    sites: Range<usize>,
}

impl Positions {
    /// Adds the next function.
    pub fn push(&mut self, calls: impl IntoIterator<Item = Call>, sites: impl IntoIterator<Item = Site>) {
        let first_call = self.calls.len();
        let first_site = self.sites.len();
        self.calls.extend(calls);
        self.sites.extend(sites);
        self.functions
            .push(Ranges { calls: first_call..self.calls.len(), sites: first_site..self.sites.len() });
    }

    pub fn functions(&self) -> impl ExactSizeIterator<Item = FunctionId> + use<> {
        (0..self.functions.len()).map(CallGraph::id)
    }

    pub fn calls(&self, function: FunctionId) -> &[Call] {
        &self.calls[self.functions[index(function)].calls.clone()]
    }

    pub fn sites(&self, function: FunctionId) -> &[Site] {
        &self.sites[self.functions[index(function)].sites.clone()]
    }

    /// The same calls and limitations, without their positions and repeats.
    pub fn graph(&self) -> CallGraph {
        let mut graph = CallGraph::default();
        let mut callees = Vec::new();
        for function in self.functions() {
            callees.extend(self.calls(function).iter().map(|call| call.callee));
            graph.push(&mut callees, self.sites(function).iter().map(|site| site.limit).collect());
        }
        graph
    }
}
