//! What changed in the members of a buffer.

use shaderval_diagnostics::counted;

use super::change::Notes;
use super::pairs::{Pair, paired};
use crate::reflection::Member;

/// By how many bytes a member has moved, if it has.
fn shift(pair: &Pair<'_, Member>) -> Option<i128> {
    let Pair::Kept(old, new) = pair else { return None };
    Some(i128::from(new.offset?) - i128::from(old.offset?)).filter(|&bytes| bytes != 0)
}

/// `holder` is the path to the struct, with its last dot.
pub(super) fn compare(old: &[Member], new: &[Member], holder: &str, notes: &mut Notes<'_>) {
    // DXIL without its reflection lists no members.
    if old == new || old.is_empty() || new.is_empty() {
        return;
    }
    let pairs = paired(old, new, Member::given_name, |a, b| a.offset == b.offset);
    // One insertion moves all that follows it, which is one change.
    for run in pairs.chunk_by(|a, b| shift(a) == shift(b)) {
        if let (Pair::Kept(old, new), Some(_)) = (&run[0], shift(&run[0])) {
            let [from, to] = [old, new].map(|member| member.offset.unwrap_or(0));
            let others = match run.len() as u64 - 1 {
                0 => String::new(),
                count => format!(", and {} after it by as much", counted(count, "member")),
            };
            notes.add(true, format_args!("moved `{holder}{}` from {from} to {to}{others}", new.name));
        }
        for pair in run {
            let member = pair.latest();
            let (path, offset) = (format!("{holder}{}", member.name), member.offset.unwrap_or(0));
            match pair {
                Pair::Added(_) => notes.add(true, format_args!("gained `{path}` at offset {offset}")),
                Pair::Removed(_) => notes.add(false, format_args!("lost `{path}` at offset {offset}")),
                Pair::Kept(old, new) => kept(old, new, &path, notes),
            }
        }
    }
}

fn kept(old: &Member, new: &Member, path: &str, notes: &mut Notes<'_>) {
    if let Some((before, _)) = old.given_name().zip(new.given_name()).filter(|(a, b)| a != b) {
        notes.add(false, format_args!("renamed `{before}` to `{path}`"));
    }
    let mut differ = |what: &str, value: fn(&Member) -> Option<String>| {
        let values = value(old).zip(value(new)).filter(|(a, b)| a != b);
        if let Some((before, after)) = &values {
            notes.add(true, format_args!("changed the {what} of `{path}` from {before} to {after}"));
        }
        values.is_some()
    };
    let is_retyped = differ("type", Member::form);
    let is_restrided = differ("array stride", |member| Some(member.array_stride?.to_string()))
        | differ("inner strides", Member::shown_inner_strides)
        | differ("matrix stride", |member| Some(member.matrix_stride?.to_string()));
    differ("order", |member| Some(if member.row_major? { "rows" } else { "columns" }.to_owned()));
    // Otherwise another change says why the size differs.
    if !is_retyped && !is_restrided && old.members == new.members {
        differ("size", |member| Some(member.size?.to_string()));
    }
    let brackets = if new.array_stride.is_some() { "[]" } else { "" };
    compare(&old.members, &new.members, &format!("{path}{brackets}."), notes);
}
