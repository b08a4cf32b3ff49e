//! Compares the members of the buffers that stages share. It reads names, so it is not part of the cached check.

use super::mismatch::Mismatch;
use crate::anchor::Anchor;
use crate::entry::Entry;
use crate::reflection::{Buffer, Member};
use crate::rules;

/// A stage may declare only some members, so only those that both name are compared.
fn disagreement(own: &[Member], other: &[Member]) -> Option<(String, String, String)> {
    if own == other {
        return None;
    }
    own.iter().find_map(|member| {
        let name = member.given_name()?;
        let twin = other.iter().find(|twin| twin.name == name)?;
        let differ = |words: fn(&Member) -> Option<String>| {
            words(member).zip(words(twin)).filter(|(a, b)| a != b).map(|(a, b)| (name.to_owned(), a, b))
        };
        differ(|member| Some(format!("at offset {}", member.offset?)))
            .or_else(|| {
                let (own, other) = member.other_scalar(twin)?;
                Some((name.to_owned(), format!("of `{own}`"), format!("of `{other}`")))
            })
            .or_else(|| differ(|member| Some(format!("with the stride {}", member.array_stride?))))
            .or_else(|| {
                let (path, own, other) = disagreement(&member.members, &twin.members)?;
                Some((format!("{name}.{path}"), own, other))
            })
    })
}

/// Push constants have no slot.
type Slot = Option<(u32, Option<char>, u32)>;

fn buffers(entry: &Entry) -> impl Iterator<Item = (Slot, &Buffer, Anchor)> {
    let bound = entry.reflection.bindings.iter().filter_map(|binding| {
        Some((
            Some((binding.set, binding.register, binding.binding)),
            binding.buffer.as_ref()?,
            binding.anchor,
        ))
    });
    bound.chain(entry.reflection.push_constants.iter().map(|(buffer, anchor)| (None, buffer, *anchor)))
}

/// Each buffer is held against that of the first stage with its slot. Push constants must also have one struct's name,
/// as a stage may have a range of its own. A stage with several views of one slot is not compared.
pub fn check_blocks(entries: &[&Entry]) -> Vec<Mismatch> {
    let mut found = Vec::new();
    for (position, entry) in entries.iter().enumerate().skip(1) {
        for (slot, buffer, anchor) in buffers(entry) {
            let first = entries[..position].iter().enumerate().find_map(|(earlier, entry)| {
                let mut all = buffers(entry);
                Some((
                    earlier,
                    all.find(|(at, other, _)| *at == slot && (slot.is_some() || other.name == buffer.name))?,
                ))
            });
            let Some((earlier, (_, other, other_anchor))) = first else { continue };
            let is_view = |entry: &Entry| buffers(entry).filter(|(at, ..)| *at == slot).count() > 1;
            let Some((path, here, there)) = disagreement(&buffer.members, &other.members) else { continue };
            if is_view(entry) || is_view(entries[earlier]) {
                continue;
            }
            let [stage, other_stage] = [entry, entries[earlier]].map(|entry| entry.interface.stage.name());
            found.push(Mismatch {
                code: &rules::LINK_MEMBER,
                vuids: Vec::new(),
                message: format!(
                    "has `{path}` {here} in the {stage} shader, but {there} in the {other_stage} shader"
                ),
                help: None,
                at: (position, anchor),
                related: Some(((earlier, other_anchor), format!("the {other_stage} shader's block"))),
                unless: None,
            });
        }
    }
    found
}
