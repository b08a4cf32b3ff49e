//! Loops have one way in, and some way out.

use super::Checker;
use crate::finding::At;
use crate::rules::code;

impl Checker<'_> {
    /// By block, if it is reachable: its number in a depth-first walk, and that of its last descendant.
    fn descendants(&self, count: usize) -> Vec<Option<(usize, usize)>> {
        let (mut spans, mut next) = (vec![None; count], 0);
        spans[0] = Some((0, 0));
        let mut path = vec![(0, self.successors(0))];
        while let Some((block, successors)) = path.last_mut() {
            if let Some(successor) = successors.find(|&successor| spans[successor as usize].is_none()) {
                next += 1;
                spans[successor as usize] = Some((next, next));
                path.push((successor, self.successors(successor)));
            } else {
                spans[*block as usize] = spans[*block as usize].map(|(own, _)| (own, next));
                path.pop();
            }
        }
        spans
    }

    fn at_block(&mut self, block: usize) {
        self.findings.at =
            At::Instruction(self.body().partition_point(|instruction| (instruction.block as usize) < block));
    }

    pub(super) fn check_loops(&mut self) {
        let edges = &self.function.edges;
        if edges.iter().all(|(from, to)| from < to) {
            return;
        }
        let count = self.body().last().map_or(1, |last| last.block as usize + 1);
        let (spans, mut predecessors) = (self.descendants(count), vec![Vec::new(); count]);
        edges
            .iter()
            .filter(|edge| spans[edge.0 as usize].is_some())
            .for_each(|&(from, to)| predecessors[to as usize].push(from as usize));

        let mut open: Vec<_> =
            (0..count).filter(|&block| self.successors(block as u32).next().is_none()).collect();
        let mut can_end = vec![false; count];
        while let Some(block) = open.pop() {
            if !std::mem::replace(&mut can_end[block], true) {
                open.extend(&predecessors[block]);
            }
        }
        if let Some(block) = (0..count).rfind(|&block| spans[block].is_some() && !can_end[block]) {
            self.at_block(block);
            report!(self.findings, code::DeadLoop, "this loop has no exit");
        }
        if let Some(block) = second_entrance(&spans, &predecessors) {
            self.at_block(block);
            report!(self.findings, code::Reducible, "a loop can be entered here, apart from its header");
        }
    }
}

/// Tarjan's test: innermost first, each loop's blocks are merged into its header.
fn second_entrance(spans: &[Option<(usize, usize)>], predecessors: &[Vec<usize>]) -> Option<usize> {
    let mut headers: Vec<_> = (0..spans.len()).filter(|&block| spans[block].is_some()).collect();
    headers.sort_unstable_by_key(|&block| std::cmp::Reverse(spans[block]));
    let mut merged_into: Vec<_> = (0..spans.len()).collect();
    for header in headers {
        let is_within = |block: usize| {
            spans[header]
                .zip(spans[block])
                .is_some_and(|((first, last), (own, _))| (first..=last).contains(&own))
        };
        let mut open: Vec<_> =
            predecessors[header].iter().copied().filter(|&block| is_within(block)).collect();
        while let Some(mut block) = open.pop() {
            while merged_into[block] != block {
                merged_into[block] = merged_into[merged_into[block]];
                block = merged_into[block];
            }
            if block != header {
                if !predecessors[block].iter().all(|&from| is_within(from)) {
                    return Some(block);
                }
                merged_into[block] = header;
                open.extend(&predecessors[block]);
            }
        }
    }
    None
}
