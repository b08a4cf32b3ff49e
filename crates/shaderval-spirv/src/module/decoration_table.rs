//! Every decoration in one sorted table, with those that groups apply.

use std::ops::Range;

use shaderval_spirv_syntax::{Binary, Decoration, Index, Op};

use crate::finding::Findings;
use crate::limits::{LIMIT_EXCEEDED, MOST_GROUP_DECORATIONS};

#[derive(Clone, Debug)]
pub struct Row {
    pub target: Index,
    /// 0 for the id itself, else the member's number plus 1.
    pub slot: u32,
    pub kind: Decoration,
    pub at: Index,
    pub parameters: Range<u32>,
}

pub struct Table {
    /// By target, then by slot.
    pub rows: Vec<Row>,
    /// By instruction: its first row plus 1, or 0.
    first: Vec<u32>,
}

/// One target of an OpGroupDecorate or an OpGroupMemberDecorate.
struct Application {
    group: Index,
    target: Index,
    slot: u32,
}

fn sort(rows: &mut [Row]) {
    rows.sort_by_key(|row| u64::from(row.target.0) << 32 | u64::from(row.slot));
}

impl Table {
    pub fn new(binary: &Binary, annotations: &[Index], findings: &mut Findings) -> Self {
        let mut rows = Vec::with_capacity(annotations.len());
        let mut applications = Vec::new();
        for &at in annotations {
            let instruction = &binary.instructions[at.get()];
            let Range { start, end } = instruction.arguments();
            let apply = |group, target, slot| Application {
                group: binary.definition(group),
                target: binary.definition(target),
                slot,
            };
            let (target, slot, kind, skipped) = match (instruction.op, &binary.words[start..end]) {
                (Op::Decorate | Op::DecorateId | Op::DecorateString, &[target, kind, ..]) => {
                    (target, 0, kind, 2)
                }
                (Op::GroupDecorate, &[group, ref targets @ ..]) => {
                    applications.extend(targets.iter().map(|&target| apply(group, target, 0)));
                    continue;
                }
                (Op::GroupMemberDecorate, &[group, ref pairs @ ..]) => {
                    let pairs = pairs.as_chunks().0.iter();
                    applications.extend(
                        pairs.map(|&[target, member]| apply(group, target, member.saturating_add(1))),
                    );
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
        sort(&mut rows);
        if !applications.is_empty() {
            apply_groups(binary, &applications, &mut rows, findings);
            sort(&mut rows);
        }

        let mut first = vec![0; rows.last().map_or(0, |row| row.target.get() + 1)];
        for (n, row) in rows.iter().enumerate().rev() {
            first[row.target.get()] = n as u32 + 1;
        }
        Self { rows, first }
    }

    /// The rows from a target's first on.
    #[inline]
    pub fn rows_from(&self, target: Index) -> &[Row] {
        match self.first.get(target.get()) {
            Some(&first) if first > 0 => &self.rows[first as usize - 1..],
            _ => &[],
        }
    }
}

/// Appends a copy of a group's rows for each of its targets.
fn apply_groups(binary: &Binary, applications: &[Application], rows: &mut Vec<Row>, findings: &mut Findings) {
    let direct = rows.len();
    for &Application { group, target, slot } in applications {
        let of_group = rows[..direct].partition_point(|row| row.target < group)
            ..rows[..direct].partition_point(|row| row.target <= group);
        if rows.len() - direct + of_group.len() > MOST_GROUP_DECORATIONS {
            return findings.push(fault!(
                LIMIT_EXCEEDED,
                "groups apply more than {} decorations",
                MOST_GROUP_DECORATIONS
            ));
        }
        if target != Index::UNDEFINED && binary.instructions[group.get()].op == Op::DecorationGroup {
            of_group.for_each(|n| rows.push(Row { target, slot, ..rows[n].clone() }));
        }
    }
}
