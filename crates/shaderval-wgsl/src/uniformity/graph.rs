//! The graph of the analysis. An edge says: for this to be uniform, that must be.

use shaderval_wgsl_syntax::Span;

use crate::interface::Subject;

/// A position in the graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Node(u32);

/// What a node stands for, where a report shows it.
#[derive(Clone, Copy)]
pub enum Mark {
    None,
    Branch(Span),
    Read(u32),
    Input(u32),
    SharedMemory(Span),
    Result(u32),
    Output(u32),
}

const NO_EDGE: u32 = u32::MAX;

/// The uniformity graph of one function.
#[derive(Default)]
pub struct Graph {
    /// Each with its newest edge.
    nodes: Vec<(Mark, u32)>,
    /// Each with the edge before it from the same node.
    edges: Vec<(Node, u32)>,
}

/// Which nodes have been reached, and from where.
pub struct Search {
    parents: Vec<Option<Node>>,
    /// The nodes that were reached, in the order of discovery.
    pub reached: Vec<Node>,
}

impl Node {
    /// The first node of every graph.
    pub const NON_UNIFORM: Self = Self(0);

    pub fn of(subject: Subject) -> Self {
        Self(subject.number() as u32)
    }

    pub fn get(self) -> usize {
        self.0 as usize
    }
}

impl Graph {
    pub fn with_capacity(nodes: usize) -> Self {
        let mut graph = Self { nodes: Vec::with_capacity(nodes), edges: Vec::with_capacity(2 * nodes) };
        graph.node(Mark::None, &[]);
        graph
    }

    #[inline]
    pub fn node(&mut self, mark: Mark, targets: &[Node]) -> Node {
        let node = Node(self.nodes.len() as u32);
        self.nodes.push((mark, NO_EDGE));
        targets.iter().for_each(|&target| self.edge(node, target));
        node
    }

    #[inline]
    pub fn edge(&mut self, from: Node, to: Node) {
        let before = std::mem::replace(&mut self.nodes[from.get()].1, self.edges.len() as u32);
        self.edges.push((to, before));
    }

    pub fn search(&self) -> Search {
        Search { parents: vec![None; self.nodes.len()], reached: Vec::new() }
    }

    /// Goes breadth first through what the search has not yet reached. Returns the newly reached nodes.
    pub fn explore<'s>(&self, search: &'s mut Search, start: Node) -> &'s [Node] {
        let first = search.reached.len();
        // Each start may find the sink anew, through a source that no other has found.
        search.parents[Node::NON_UNIFORM.get()] = None;
        search.reach(start, start);
        let mut next = first;
        while let Some(&node) = search.reached.get(next) {
            let mut edge = self.nodes[node.get()].1;
            while let Some(&(target, before)) = self.edges.get(edge as usize) {
                search.reach(target, node);
                edge = before;
            }
            next += 1;
        }
        &search.reached[first..]
    }

    /// For each of `starts`, the union of `bits` over all that it reaches: DeRemer and Pennello's traversal, which
    /// meets each node once, however many starts there are.
    pub fn gather(&self, mut bits: Vec<u128>, starts: &[Node]) -> Vec<u128> {
        const DONE: u32 = u32::MAX;
        bits.resize(self.nodes.len(), 0);
        // By node: the least depth in `open` that it reaches, or 0 if it is unseen.
        let mut lowest = vec![0; self.nodes.len()];
        let mut open = Vec::new();
        let mut path = Vec::new();
        for &start in starts {
            let mut entering = Some(start).filter(|start| lowest[start.get()] == 0);
            loop {
                if let Some(node) = entering.take() {
                    open.push(node);
                    lowest[node.get()] = open.len() as u32;
                    path.push((node.get(), open.len(), self.nodes[node.get()].1));
                }
                let Some((node, depth, edge)) = path.last_mut() else { break };
                match self.edges.get(*edge as usize) {
                    Some(&(target, _)) if lowest[target.get()] == 0 => entering = Some(target),
                    Some(&(target, before)) => {
                        (lowest[*node], *edge) = (lowest[*node].min(lowest[target.get()]), before);
                        bits[*node] |= bits[target.get()];
                    }
                    None => {
                        if lowest[*node] == *depth as u32 {
                            open.drain(*depth - 1..).for_each(|member| {
                                (lowest[member.get()], bits[member.get()]) = (DONE, bits[*node])
                            });
                        }
                        path.pop();
                    }
                }
            }
        }
        starts.iter().map(|start| bits[start.get()]).collect()
    }

    /// The marks on the way from the latest start to what is not uniform, beginning at that end.
    pub fn path<'s>(&'s self, search: &'s Search) -> impl Iterator<Item = Mark> + 's {
        let parent = |node: &Node| search.parents[node.get()].filter(|parent| parent != node);
        std::iter::successors(Some(Node::NON_UNIFORM), parent).map(|node| self.nodes[node.get()].0)
    }
}

impl Search {
    fn reach(&mut self, node: Node, from: Node) {
        if self.parents[node.get()].is_none() {
            self.parents[node.get()] = Some(from);
            self.reached.push(node);
        }
    }

    pub fn forget(&mut self) {
        self.reached.drain(..).for_each(|node| self.parents[node.get()] = None);
    }
}
