//! Each id's decorations, with those of its groups.

use std::ops::Range;

use shaderval_spirv_syntax::{Binary, Decoration, Index, Op};

use super::{Module, Node};
use crate::finding::Findings;
use crate::rules::limits::{MOST_GROUP_DECORATIONS, UNIVERSAL_LIMIT};

#[derive(Clone, Debug)]
struct Row {
    target: Index,
    /// 0 for the id itself, else the member's number plus 1.
    slot: u32,
    kind: Decoration,
    at: Index,
    parameters: Range<u32>,
}

pub(super) struct Table {
    /// By target, then by slot.
    rows: Vec<Row>,
    /// By instruction: its first row plus 1, or 0.
    first: Vec<u32>,
}

/// One decoration of an id or of a struct's member.
#[derive(Clone, Copy)]
pub struct Decorated<'m> {
    module: &'m Module,
    row: &'m Row,
}

impl Table {
    pub(super) fn new(binary: &Binary, annotations: &[Index], findings: &mut Findings) -> Self {
        let mut rows = Vec::with_capacity(annotations.len());
        let mut applications = Vec::new();
        for &at in annotations {
            let instruction = &binary.instructions[at.get()];
            let Range { start, end } = instruction.arguments();
            let (target, slot, kind, skipped) = match (instruction.op, &binary.words[start..end]) {
                (Op::Decorate | Op::DecorateId | Op::DecorateString, &[target, kind, ..]) => {
                    (target, 0, kind, 2)
                }
                (Op::GroupDecorate, &[group, ref targets @ ..]) => {
                    applications.extend(targets.iter().map(|&target| (group, target, 0)));
                    continue;
                }
                (Op::GroupMemberDecorate, &[group, ref pairs @ ..]) => {
                    let pairs = pairs.as_chunks().0.iter();
                    applications
                        .extend(pairs.map(|&[target, member]| (group, target, member.saturating_add(1))));
                    continue;
                }
                (_, &[target, member, kind, ..]) => (target, member.saturating_add(1), kind, 3),
                _ => continue,
            };
            let parameters = (start + skipped) as u32..end as u32;
            rows.push(Row {
                target: binary.definition(target),
                slot,
                kind: Decoration(kind),
                at,
                parameters,
            });
        }
        rows.retain(|row| row.target != Index::UNDEFINED);
        let order = |row: &Row| u64::from(row.target.0) << 32 | u64::from(row.slot);
        rows.sort_by_key(order);

        let direct = rows.len();
        for (group, target, slot) in applications {
            let (group, target) = (binary.definition(group), binary.definition(target));
            let of_group = rows[..direct].partition_point(|row| row.target < group)
                ..rows[..direct].partition_point(|row| row.target <= group);
            if rows.len() - direct + of_group.len() > MOST_GROUP_DECORATIONS {
                findings.push(fault!(
                    UNIVERSAL_LIMIT,
                    "groups apply more than {} decorations",
                    MOST_GROUP_DECORATIONS
                ));
                break;
            }
            if target != Index::UNDEFINED && binary.instructions[group.get()].op == Op::DecorationGroup {
                of_group.for_each(|n| rows.push(Row { target, slot, ..rows[n].clone() }));
            }
        }
        if rows.len() > direct {
            rows.sort_by_key(order);
        }

        let mut first = vec![0; rows.last().map_or(0, |row| row.target.get() + 1)];
        for (n, row) in rows.iter().enumerate().rev() {
            first[row.target.get()] = n as u32 + 1;
        }
        Self { rows, first }
    }

    /// The rows from a target's first on.
    #[inline]
    fn from(&self, target: Index) -> &[Row] {
        match self.first.get(target.get()) {
            Some(&first) if first > 0 => &self.rows[first as usize - 1..],
            _ => &[],
        }
    }
}

impl Module {
    /// Every decoration, grouped by target.
    pub fn all_decorations(&self) -> impl Iterator<Item = Decorated<'_>> + Clone {
        self.decorations.rows.iter().map(|row| Decorated { module: self, row })
    }
}

impl<'m> Node<'m> {
    #[inline]
    pub fn has_decorations(self) -> bool {
        !self.module.decorations.from(self.index()).is_empty()
    }

    /// Its own decorations, then its members' in their order.
    #[inline]
    pub fn decorations_with_members(self) -> impl Iterator<Item = Decorated<'m>> + Clone {
        let rows = self.module.decorations.from(self.index()).iter();
        rows.take_while(move |row| row.target == self.index())
            .map(move |row| Decorated { module: self.module, row })
    }

    #[inline]
    pub fn decorations(self) -> impl Iterator<Item = Decorated<'m>> + Clone {
        self.decorations_with_members().take_while(|decorated| decorated.row.slot == 0)
    }

    pub fn member_decorations(self, member: usize) -> impl Iterator<Item = Decorated<'m>> + Clone {
        let (rows, key) = (self.module.decorations.from(self.index()), (self.index(), member as u32 + 1));
        let rows = rows[rows.partition_point(|row| (row.target, row.slot) < key)..].iter();
        rows.take_while(move |row| (row.target, row.slot) == key)
            .map(move |row| Decorated { module: self.module, row })
    }

    #[inline]
    pub fn decoration(self, kind: Decoration) -> Option<Decorated<'m>> {
        self.decorations().find(|decorated| decorated.kind() == kind)
    }

    pub fn member_decoration(self, member: usize, kind: Decoration) -> Option<Decorated<'m>> {
        self.member_decorations(member).find(|decorated| decorated.kind() == kind)
    }

    #[inline]
    pub fn is_decorated(self, kind: Decoration) -> bool {
        self.decoration(kind).is_some()
    }

    /// Whether it is decorated Block or BufferBlock.
    pub fn is_block(self) -> bool {
        self.decorations()
            .any(|decorated| matches!(decorated.kind(), Decoration::Block | Decoration::BufferBlock))
    }
}

impl<'m> Decorated<'m> {
    #[inline]
    pub fn kind(self) -> Decoration {
        self.row.kind
    }

    #[inline]
    pub fn target(self) -> Node<'m> {
        self.module.node(self.row.target)
    }

    #[inline]
    pub fn member(self) -> Option<usize> {
        (self.row.slot as usize).checked_sub(1)
    }

    /// The instruction that decorates. No key covers it, so a function's rules must not name it.
    #[inline]
    pub fn at(self) -> Index {
        self.row.at
    }

    #[inline]
    pub fn parameter_words(self) -> Range<usize> {
        self.row.parameters.start as usize..self.row.parameters.end as usize
    }

    #[inline]
    pub fn parameters(self) -> &'m [u32] {
        &self.module.binary.words[self.parameter_words()]
    }

    /// The first parameter, or 0.
    #[inline]
    pub fn value(self) -> u32 {
        self.parameters().first().copied().unwrap_or(0)
    }

    /// The first parameter, which must be an id.
    pub fn operand(self) -> Node<'m> {
        self.module.defined(self.value())
    }
}
