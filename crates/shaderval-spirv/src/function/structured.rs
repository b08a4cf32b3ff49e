//! Structured control flow, in near-linear time.
//!
//! A header has edges to its merge block and its continue target in the structural graph, so in a valid
//! function it is their immediate dominator, and that of its case targets. Constructs therefore nest as
//! the structural dominator tree does. One walk down the tree gives each block its innermost construct,
//! and each branch is then judged by looking at its two ends.

use rustc_hash::FxHashSet;
use shaderval_diagnostics::rules;
use shaderval_flow::{Dominators, Edges, refill};
use shaderval_spirv_syntax::Op;

use super::blocks::{BlockId, Blocks};
use super::flow::{Flow, labels};
use super::nesting::{Construct, Kind, Nesting};
use crate::finding::{Checked, Finding};
use crate::limits::LIMIT_EXCEEDED;
use crate::module::Node;
use crate::view::{Position, View};

rules! {
    language: Spirv, spec: "SPIR-V: Structured Control Flow";

    /// In a shader, a branch that selects between two blocks, or a switch, has an OpSelectionMerge.
    ///
    /// A conditional break or continue needs none.
    UNSTRUCTURED_SELECTION = "unstructured-selection";

    /// In a shader, every cycle is a loop with a header, a continue construct, and one back edge.
    ///
    /// The back edge goes from the last block of the continue construct to the header, and every path
    /// through the continue construct ends at it.
    UNSTRUCTURED_LOOP = "unstructured-loop", codes: {
        /// A back edge goes to a loop's header.
        BACK_EDGE_WITHOUT_LOOP = "back-edge-without-loop";
        /// A loop has one back edge.
        SECOND_BACK_EDGE = "second-back-edge";
        /// A loop has a back edge.
        LOOP_WITHOUT_BACK_EDGE = "loop-without-back-edge";
        /// The back edge ends the continue construct.
        BACK_EDGE_OUTSIDE_CONTINUE = "back-edge-outside-continue";
        /// Every path through a continue construct ends at the back edge.
        CONTINUE_CONSTRUCT_ESCAPED = "continue-construct-escaped";
    };

    /// A construct is entered only through its header.
    ///
    /// So the header dominates the merge block, the continue target and each case.
    CONSTRUCT_ENTRY = "construct-entry";

    /// A branch leaves a construct only for its own merge block, or to break from or continue the
    /// innermost loop, or to break from the innermost switch inside that loop.
    CONSTRUCT_EXIT = "construct-exit";

    /// A case falls through to at most one other case, which is the next in the OpSwitch's list and which
    /// no other case falls through to.
    SWITCH_FALLTHROUGH = "switch-fallthrough", codes: {
        /// A case falls through to at most one other.
        FALLTHROUGH_TO_TWO_CASES = "fallthrough-to-two-cases";
        /// At most one case falls through to another.
        FALLTHROUGH_FROM_TWO_CASES = "fallthrough-from-two-cases";
        /// A case is listed just before the one that it falls through to.
        FALLTHROUGH_OUT_OF_ORDER = "fallthrough-out-of-order";
    };
}

#[derive(Clone, Copy, Debug)]
struct BlockFacts {
    /// What the block heads, with its merge block.
    heads: Option<(Kind, BlockId)>,
    continue_target: Option<BlockId>,
    back_edge_source: Option<BlockId>,
    /// The constructs that hold the block, without and with the one that it heads.
    outer: Nesting,
    inner: Nesting,
    /// For a case: the case that it falls through to, and whether another falls through to it.
    falls_to: Option<BlockId>,
    is_fallen_to: bool,
    /// Whether it is known to be a target that a branch needs no merge instruction for.
    is_announced: bool,
    visit: Visit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Visit {
    New,
    Open,
    Done,
}

/// Checks that control flow is structured. Its buffers pass from one function to the next.
#[derive(Default)]
pub struct Constructs {
    successors: Edges,
    predecessors: Edges,
    dominators: Dominators,
    facts: Vec<BlockFacts>,
    stack: Vec<(BlockId, usize)>,
}

struct Checker<'a> {
    view: &'a View<'a>,
    blocks: &'a Blocks,
    flow: &'a Flow,
    successors: &'a Edges,
    dominators: &'a Dominators,
    facts: &'a mut [BlockFacts],
}

impl Constructs {
    pub fn check(&mut self, view: &View<'_>, blocks: &Blocks, flow: &Flow) -> Checked {
        if blocks.list.len() == 1 {
            return Ok(());
        }
        let top = Nesting {
            innermost: Construct { kind: Kind::Function, head: BlockId::ENTRY },
            in_loop: None,
            in_switch: None,
            depth: 0,
        };
        let blank = BlockFacts {
            heads: None,
            continue_target: None,
            back_edge_source: None,
            outer: top,
            inner: top,
            falls_to: None,
            is_fallen_to: false,
            is_announced: false,
            visit: Visit::New,
        };
        refill(&mut self.facts, blocks.list.len(), blank);
        self.successors.clear();
        for ((block, id), facts) in blocks.list.iter().zip(blocks.ids()).zip(&mut self.facts) {
            if block.merge != Position::NONE {
                let merge = view.at(block.merge);
                let kind = match (merge.op(), view.at(block.terminator).op()) {
                    (Op::LoopMerge, _) => Kind::Loop,
                    (_, Op::Switch) => Kind::Switch,
                    _ => Kind::Selection,
                };
                facts.heads = Some((kind, blocks.block_of(merge.arg(0))));
                facts.continue_target = (kind == Kind::Loop).then(|| blocks.block_of(merge.arg(1)));
                labels(merge).for_each(|label| self.successors.push(blocks.block_of(label)));
            }
            flow.successors.of(id).iter().for_each(|&successor| self.successors.push(successor));
            self.successors.end_block();
        }
        self.predecessors.reverse(&self.successors);
        self.dominators.compute(&self.successors, &self.predecessors);

        let Self { successors, predecessors, dominators, facts, stack } = self;
        let mut checker = Checker { view, blocks, flow, successors, dominators, facts };
        let sources = blocks.ids().filter(|&id| predecessors.of(id).is_empty());
        sources.chain(blocks.ids()).try_for_each(|root| checker.find_back_edges(root, stack))?;
        let in_order = || dominators.postorder.iter().rev().copied();
        in_order().try_for_each(|block| checker.check_header(block))?;
        in_order().try_for_each(|block| checker.nest(block))?;
        in_order().try_for_each(|block| checker.check_exits(block))?;
        in_order().try_for_each(|block| checker.check_selection(block))
    }
}

impl<'a> Checker<'a> {
    fn label(&self, block: BlockId) -> Node<'a> {
        self.view.at(self.blocks.list[block.get()].label)
    }

    fn terminator(&self, block: BlockId) -> Node<'a> {
        self.view.at(self.blocks.list[block.get()].terminator)
    }

    /// Places a fault at a block's terminator.
    fn at_branch(&self, block: BlockId, fault: Box<Finding>) -> Checked {
        Err(fault.at(self.terminator(block)).related("in this block", self.label(block)))
    }

    fn find_back_edges(&mut self, root: BlockId, stack: &mut Vec<(BlockId, usize)>) -> Checked {
        stack.clear();
        if self.facts[root.get()].visit == Visit::New {
            stack.push((root, 0));
        }
        while let Some((block, next)) = stack.last_mut() {
            let block = *block;
            let position = *next;
            *next += 1;
            self.facts[block.get()].visit = Visit::Open;
            let successors = self.successors.of(block);
            let Some(&target) = successors.get(position) else {
                self.facts[block.get()].visit = Visit::Done;
                stack.pop();
                continue;
            };
            let is_branch = position + self.flow.successors.of(block).len() >= successors.len();
            match self.facts[target.get()].visit {
                Visit::New => stack.push((target, 0)),
                Visit::Open if is_branch => self.add_back_edge(block, target)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn add_back_edge(&mut self, source: BlockId, header: BlockId) -> Checked {
        let label = self.label(header);
        let facts = &mut self.facts[header.get()];
        let fault = if facts.continue_target.is_none() {
            fault!(BACK_EDGE_WITHOUT_LOOP, "this branches back to {}, which has no OpLoopMerge", label)
        } else if facts.back_edge_source.replace(source).is_some() && self.dominators.is_reachable(header) {
            fault!(SECOND_BACK_EDGE, "this is a second back edge to the loop header {}", label)
        } else {
            return Ok(());
        };
        self.at_branch(source, fault.related("the target", label))
    }

    fn check_header(&mut self, header: BlockId) -> Checked {
        let BlockFacts { heads: Some((kind, merge)), continue_target, back_edge_source, .. } =
            self.facts[header.get()]
        else {
            return Ok(());
        };
        let entered = |what: &'static str, block: BlockId| {
            if block != header && self.dominators.dominates(header, block) {
                return Ok(());
            }
            let fault = fault!(
                CONSTRUCT_ENTRY,
                "{} {} can be reached without passing through its header {}",
                what,
                self.label(block),
                self.label(header)
            );
            Err(fault
                .at(self.blocks.list[header.get()].merge)
                .related("the header", self.label(header))
                .related("the block", self.label(block)))
        };
        entered("the merge block", merge)?;
        if kind == Kind::Switch {
            self.flow.successors.of(header).iter().try_for_each(|&case| entered("the case", case))?;
        }
        let Some(target) = continue_target else { return Ok(()) };
        let Some(source) = back_edge_source else {
            return Err(fault!(LOOP_WITHOUT_BACK_EDGE, "no block branches back to this loop header")
                .at(self.label(header)));
        };
        if target != header {
            entered("the continue target", target)?;
        }
        if !self.dominators.dominates(target, source) || target == header && source != header {
            let fault = fault!(
                BACK_EDGE_OUTSIDE_CONTINUE,
                "this back edge must end the continue construct that begins at {}",
                self.label(target)
            );
            return self.at_branch(source, fault.related("the continue target", self.label(target)));
        }
        Ok(())
    }

    /// Gives a block its constructs, from those of its immediate dominator.
    fn nest(&mut self, block: BlockId) -> Checked {
        let dominator = self.dominators.immediate(block).unwrap_or_default();
        let above = self.facts[dominator.get()];
        let is_case = || self.flow.predecessors.of(block).binary_search(&dominator).is_ok();
        let outer = match above.heads {
            _ if block == BlockId::ENTRY => above.outer,
            Some((_, merge)) if merge == block => above.outer,
            _ if above.continue_target == Some(block) => above.outer.enter(Kind::Continue, dominator),
            Some((Kind::Switch, _)) if is_case() => above.inner.enter(Kind::Case, block),
            _ => above.inner,
        };
        let limit = self.view.function().facts().options.limits.control_flow_nesting_depth;
        if outer.depth > limit {
            let fault = fault!(LIMIT_EXCEEDED, "control flow nests more than {} deep", limit)
                .hint("--max-control-flow-nesting-depth raises the limit");
            return Err(fault.at(self.label(block)));
        }
        let facts = &mut self.facts[block.get()];
        facts.outer = outer;
        facts.inner = facts.heads.map_or(outer, |(kind, _)| outer.enter(kind, block));
        Ok(())
    }

    fn check_exits(&mut self, block: BlockId) -> Checked {
        let here = self.facts[block.get()].inner;
        let successors = self.flow.successors.of(block);
        if let Some(Construct { kind: Kind::Continue, head }) = here.in_loop.filter(|_| successors.is_empty())
        {
            return self.escapes_continue(block, head);
        }
        successors.iter().try_for_each(|&target| self.check_branch(block, here, target))
    }

    fn escapes_continue(&self, block: BlockId, header: BlockId) -> Checked {
        let source = self.facts[header.get()].back_edge_source.unwrap_or(header);
        let fault = fault!(
            CONTINUE_CONSTRUCT_ESCAPED,
            "every path through a continue construct must end at the loop's back edge"
        );
        self.at_branch(block, fault.related("the back edge is in this block", self.label(source)))
    }

    fn check_branch(&mut self, block: BlockId, here: Nesting, target: BlockId) -> Checked {
        let Construct { kind, head } = here.innermost;
        let merge_of = |header: BlockId| self.facts[header.get()].heads.map(|(_, merge)| merge);
        let there = self.facts[target.get()];

        let looping = here.in_loop.map(|construct| (construct, self.facts[construct.head.get()]));
        let is_allowed = match looping {
            Some((construct, facts)) if facts.back_edge_source == Some(block) => {
                construct == here.innermost && (target == head || Some(target) == merge_of(head))
            }
            Some((Construct { kind: Kind::Continue, head }, _)) if Some(target) == merge_of(head) => {
                return self.escapes_continue(block, head);
            }
            Some((Construct { kind: Kind::Loop, head }, facts))
                if [merge_of(head), facts.continue_target].contains(&Some(target)) =>
            {
                true
            }
            _ if there.back_edge_source == Some(block) => false,
            _ if kind == Kind::Selection && merge_of(head) == Some(target) => true,
            _ if here.in_switch.and_then(merge_of) == Some(target) => true,
            _ if there.outer.innermost == (Construct { kind: Kind::Case, head: target }) => match kind {
                Kind::Case if there.outer.in_switch == here.in_switch => {
                    return self.fall_through(block, head, target);
                }
                _ => kind == Kind::Switch && head == block,
            },
            _ => there.outer.innermost == here.innermost,
        };
        if is_allowed {
            return Ok(());
        }
        let name = match kind {
            Kind::Loop => "loop",
            Kind::Continue => "continue construct of the loop",
            Kind::Case => "case",
            Kind::Switch => "switch",
            Kind::Selection | Kind::Function => "selection",
        };
        let fault = fault!(
            CONSTRUCT_EXIT,
            "the branch to {} is no way out of the {} that begins at {}",
            self.label(target),
            name,
            self.label(head)
        );
        self.at_branch(
            block,
            fault.related("the construct", self.label(head)).related("the target", self.label(target)),
        )
    }

    fn fall_through(&mut self, block: BlockId, case: BlockId, target: BlockId) -> Checked {
        let fault = match self.facts[case.get()].falls_to.replace(target) {
            Some(earlier) if earlier == target => return Ok(()),
            Some(earlier) => fault!(
                FALLTHROUGH_TO_TWO_CASES,
                "case {} falls through to both {} and {}",
                self.label(case),
                self.label(earlier),
                self.label(target)
            ),
            None if std::mem::replace(&mut self.facts[target.get()].is_fallen_to, true) => {
                fault!(
                    FALLTHROUGH_FROM_TWO_CASES,
                    "more than one case falls through to {}",
                    self.label(target)
                )
            }
            None => return Ok(()),
        };
        self.at_branch(
            block,
            fault.related("from this case", self.label(case)).related("to this one", self.label(target)),
        )
    }

    fn check_selection(&mut self, block: BlockId) -> Checked {
        let BlockFacts { heads, continue_target, .. } = self.facts[block.get()];
        let mut announce =
            |block: BlockId| std::mem::replace(&mut self.facts[block.get()].is_announced, true);
        heads
            .map(|(_, merge)| merge)
            .into_iter()
            .chain(continue_target)
            .for_each(|block| _ = announce(block));
        let terminator = self.view.at(self.blocks.list[block.get()].terminator);
        if !matches!(terminator.op(), Op::BranchConditional | Op::Switch) {
            return Ok(());
        }
        let new_targets = self.flow.successors.of(block).iter().filter(|&&target| !announce(target)).count();
        match heads {
            Some((Kind::Selection, _)) => Ok(()),
            Some((Kind::Switch, _)) => self.check_case_order(terminator),
            _ if terminator.op() == Op::BranchConditional && new_targets < 2 => Ok(()),
            _ => Err(fault!(UNSTRUCTURED_SELECTION, "an OpSelectionMerge must come before this branch")
                .at(terminator)),
        }
    }

    fn check_case_order(&self, switch: Node<'_>) -> Checked {
        let falls_to = |case: BlockId| self.facts[case.get()].falls_to;
        let mut targets = labels(switch).map(|label| self.blocks.block_of(label));
        let Some(default) = targets
            .next()
            .filter(|_| labels(switch).any(|label| falls_to(self.blocks.block_of(label)).is_some()))
        else {
            return Ok(());
        };
        let mut cases: Vec<_> = targets.collect();
        cases.dedup();
        let listed: FxHashSet<_> = cases.iter().map(|case| case.0).collect();
        for (n, &case) in cases.iter().enumerate() {
            // A default that is not listed takes the place in the order that falling through gives it.
            let next = falls_to(case).and_then(|next| {
                if next == default && !listed.contains(&default.0) { falls_to(default) } else { Some(next) }
            });
            if let Some(next) = next.filter(|next| cases.get(n + 1) != Some(next)) {
                let fault = fault!(
                    FALLTHROUGH_OUT_OF_ORDER,
                    "case {} falls through to {}, so it must be listed just before it",
                    self.label(case),
                    self.label(next)
                );
                return Err(fault.at(switch));
            }
        }
        Ok(())
    }
}
