//! The values of a function's locals, and the places where paths with different values meet.

use std::ops::Index;

use shaderval_wgsl_syntax::Local;

use super::graph::{Graph, Node};

/// Each local's value at this point, or for tracked memory its contents.
pub struct Values {
    by_local: Vec<Node>,
    /// Each local whose value was set, in order.
    changes: Vec<Local>,
}

/// A node for each variable that may differ between the paths that meet.
#[derive(Clone, Default)]
pub struct Meeting {
    /// The node of each local, in the order of the locals.
    pub nodes: Vec<(Local, Node)>,
    /// How many changes there had been when a path last arrived.
    last_arrival: Option<usize>,
}

impl FromIterator<(Local, Node)> for Meeting {
    fn from_iter<I: IntoIterator<Item = (Local, Node)>>(nodes: I) -> Self {
        Self { nodes: nodes.into_iter().collect(), last_arrival: None }
    }
}

impl Index<Local> for Values {
    type Output = Node;

    fn index(&self, local: Local) -> &Node {
        &self.by_local[local.get()]
    }
}

impl Values {
    pub fn new(locals: usize, start: Node) -> Self {
        Self { by_local: vec![start; locals], changes: Vec::with_capacity(4 * locals) }
    }

    #[inline]
    pub fn set(&mut self, local: Local, value: Node) {
        self.by_local[local.get()] = value;
        self.changes.push(local);
    }

    pub fn resume(&mut self, nodes: &[(Local, Node)]) {
        nodes.iter().for_each(|&(local, node)| self.set(local, node));
    }

    /// Makes each of the meeting's nodes depend on its variable's value. One that has not changed since the last arrival
    /// has its edge already, and to add it again would take memory in the product of paths and variables.
    pub fn arrive(&self, meeting: &mut Meeting, graph: &mut Graph) {
        let nodes = &meeting.nodes;
        let changed = meeting.last_arrival.replace(self.changes.len()).map(|seen| &self.changes[seen..]);
        match changed.filter(|changed| changed.len() < nodes.len()) {
            Some(changed) => {
                for &local in changed {
                    if let Ok(position) = nodes.binary_search_by_key(&local, |&(known, _)| known) {
                        graph.edge(nodes[position].1, self[local]);
                    }
                }
            }
            None => nodes.iter().for_each(|&(local, node)| graph.edge(node, self[local])),
        }
    }
}
