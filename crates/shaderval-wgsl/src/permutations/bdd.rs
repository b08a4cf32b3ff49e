//! Sets of permutations, as binary decision diagrams. 2^200 of them take a few hundred nodes.

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::cube::{Cube, Literal, Variable};

/// Bounds the memory of constraints that no order of the variables makes small.
const MOST_NODES: usize = 1 << 22;

/// A set of permutations, known by its node in the diagram.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Set(u32);

impl Set {
    pub const EMPTY: Self = Self(0);
    pub const ALL: Self = Self(1);
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Decision {
    variable: Variable,
    /// Where the variable is off, and where it is on.
    branches: [Set; 2],
}

/// The ways to combine two sets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    And,
    Or,
    Without,
}

/// A binary decision diagram, whose nodes all sets share.
#[derive(Clone)]
pub struct Sets {
    variables: u32,
    nodes: Vec<Decision>,
    unique: FxHashMap<Decision, Set>,
    /// The share of all assignments that each node holds.
    shares: Vec<f64>,
}

impl Sets {
    pub fn new(variables: usize) -> Self {
        let leaf = |set| Decision { variable: Variable(variables as u32), branches: [set; 2] };
        let nodes = vec![leaf(Set::EMPTY), leaf(Set::ALL)];
        Self { variables: variables as u32, nodes, unique: FxHashMap::default(), shares: vec![0.0, 1.0] }
    }

    /// If so, no later result means anything.
    pub fn is_full(&self) -> bool {
        self.nodes.len() >= MOST_NODES
    }

    pub fn node(&mut self, variable: Variable, off: Set, on: Set) -> Set {
        if off == on {
            return on;
        }
        let node = Decision { variable, branches: [off, on] };
        *self.unique.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            self.shares.push((self.shares[off.0 as usize] + self.shares[on.0 as usize]) / 2.0);
            Set(self.nodes.len() as u32 - 1)
        })
    }

    /// The literals are in the order of their variables.
    pub fn of(&mut self, literals: impl DoubleEndedIterator<Item = Literal>) -> Set {
        literals.rev().fold(Set::ALL, |rest, (variable, is_on)| {
            if is_on { self.node(variable, Set::EMPTY, rest) } else { self.node(variable, rest, Set::EMPTY) }
        })
    }

    pub fn restrict(&mut self, set: Set, literals: impl DoubleEndedIterator<Item = Literal>) -> Set {
        let cube = self.of(literals);
        self.apply(Operation::And, set, cube)
    }

    pub fn apply(&mut self, operation: Operation, a: Set, b: Set) -> Set {
        // Even an operation with one permutation passes a node for each variable.
        let mut done = FxHashMap::with_capacity_and_hasher(self.variables as usize, FxBuildHasher);
        self.combine(operation, a, b, &mut done)
    }

    /// Recurses once for each variable.
    fn combine(
        &mut self,
        operation: Operation,
        a: Set,
        b: Set,
        done: &mut FxHashMap<(Set, Set), Set>,
    ) -> Set {
        use Operation::{And, Or, Without};
        match (operation, a, b) {
            (And | Without, Set::EMPTY, _) | (And, _, Set::EMPTY) | (Without, _, Set::ALL) => {
                return Set::EMPTY;
            }
            (Or, Set::ALL, _) | (Or, _, Set::ALL) => return Set::ALL,
            (And, Set::ALL, rest)
            | (And, rest, Set::ALL)
            | (Or, Set::EMPTY, rest)
            | (Or | Without, rest, Set::EMPTY) => return rest,
            _ if self.is_full() => return Set::EMPTY,
            _ => {}
        }
        if let Some(&known) = done.get(&(a, b)) {
            return known;
        }
        let variable = self.nodes[a.0 as usize].variable.min(self.nodes[b.0 as usize].variable);
        let [a_branches, b_branches] = [a, b].map(|set| self.branches(set, variable));
        let [off, on] =
            [0, 1].map(|value| self.combine(operation, a_branches[value], b_branches[value], done));
        let result = self.node(variable, off, on);
        done.insert((a, b), result);
        result
    }

    fn branches(&self, set: Set, variable: Variable) -> [Set; 2] {
        let node = self.nodes[set.0 as usize];
        if node.variable == variable { node.branches } else { [set; 2] }
    }

    /// Whether some member has the cube's values. It makes no node.
    pub fn meets(&self, set: Set, cube: &Cube) -> bool {
        let mut seen = FxHashSet::default();
        let mut waiting = vec![set];
        while let Some(set) = waiting.pop() {
            let Decision { variable, branches } = self.nodes[set.0 as usize];
            match set {
                Set::ALL => return true,
                _ if set == Set::EMPTY || !seen.insert(set) => {}
                _ if let Some(is_on) = cube.get(variable) => waiting.push(branches[usize::from(is_on)]),
                _ => waiting.extend(branches),
            }
        }
        false
    }

    pub fn count(&self, set: Set) -> f64 {
        self.shares[set.0 as usize] * 2f64.powi(self.variables as i32)
    }

    /// The member that has each variable off, in turn, if it can.
    pub fn first(&self, mut set: Set) -> Option<Cube> {
        let mut member = (set != Set::EMPTY).then(|| Cube::new(self.variables as usize))?;
        for variable in (0..self.variables).map(Variable) {
            let [off, on] = self.branches(set, variable);
            member.set(variable, Some(off == Set::EMPTY));
            set = if off == Set::EMPTY { on } else { off };
        }
        Some(member)
    }
}
