//! The constructs of structured control flow, and which of them hold a block.

use shaderval_flow::BlockId;

/// The kinds of structured construct.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Function,
    Selection,
    Switch,
    Case,
    Loop,
    Continue,
}

/// A structured construct, known by its first block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Construct {
    pub kind: Kind,
    /// The header; for a case, its target; for a continue construct, the loop's header.
    pub head: BlockId,
}

/// The constructs around a point.
#[derive(Clone, Copy, Debug)]
pub struct Nesting {
    pub innermost: Construct,
    /// The innermost loop or continue construct.
    pub in_loop: Option<Construct>,
    /// The header of the innermost switch that is inside that loop.
    pub in_switch: Option<BlockId>,
    pub depth: u32,
}

impl Nesting {
    pub fn enter(self, kind: Kind, head: BlockId) -> Self {
        let innermost = Construct { kind, head };
        match kind {
            Kind::Loop | Kind::Continue => {
                Self { innermost, in_loop: Some(innermost), in_switch: None, depth: self.depth + 1 }
            }
            Kind::Switch => Self { innermost, in_switch: Some(head), depth: self.depth + 1, ..self },
            Kind::Case => Self { innermost, ..self },
            Kind::Function | Kind::Selection => Self { innermost, depth: self.depth + 1, ..self },
        }
    }
}
