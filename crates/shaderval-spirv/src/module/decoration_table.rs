//! Every decoration in one sorted table, with those that groups apply.

use std::ops::Range;

use shaderval_spirv_syntax::{Binary, Decoration, Index, Op};

use crate::finding::Findings;
use crate::limits::{LIMIT_EXCEEDED, MOST_GROUP_DECORATIONS};

/// One decoration of an id or of a member.
#[derive(Clone, Debug)]
pub struct Row {
    pub target: Index,
    /// 0 for the id itself, else the member's number plus 1.
    pub slot: u32,
    pub kind: Decoration,
    pub at: Index,
    pub parameters: Range<u32>,
}

/// All decorations, sorted by their targets.
pub struct Table {
    /// They are sorted by target, and then by slot.
    pub rows: Vec<Row>,
    /// For each instruction, the end of its rows, which is where those of the next begin.
    ends: Vec<u32>,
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
            let (target, slot, kind, skipped) = match (instruction.op(), &binary.words[start..end]) {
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

        let mut ends = Vec::with_capacity(rows.last().map_or(0, |row| row.target.get() + 1));
        for (row, position) in rows.iter().zip(1..) {
            ends.resize(row.target.get() + 1, position - 1);
            ends[row.target.get()] = position;
        }
        Self { rows, ends }
    }

    #[inline]
    pub fn rows_of(&self, target: Index) -> &[Row] {
        match self.ends.get(target.get().wrapping_sub(1)..target.get() + 1) {
            Some(&[start, end]) if start < end => &self.rows[start as usize..end as usize],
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
        if target != Index::UNDEFINED && binary.instructions[group.get()].op() == Op::DecorationGroup {
            of_group.for_each(|n| rows.push(Row { target, slot, ..rows[n].clone() }));
        }
    }
}
