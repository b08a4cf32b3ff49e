//! What changed between two versions of an entry point's interface.

mod change;
mod members;
mod pairs;

use self::change::Notes;
pub use self::change::{Area, Change};
use self::pairs::{Pair, paired};
use crate::interface::{Api, ResourceKind};
use crate::layout::{Bound, EntryPoint, PushConstants, Varying};
use crate::reflection::{ANY_FORMAT, Access, Constant, given_name, shown_sizes};

fn known(name: &Option<String>) -> Option<&str> {
    name.as_deref().and_then(given_name)
}

fn notes<'a>(changes: &'a mut Vec<Change>, noun: &str, name: Option<&str>, place: &str) -> Notes<'a> {
    let subject = name.map_or_else(|| format!("the {noun} at {place}"), |name| format!("{noun} `{name}`"));
    Notes { subject, changes }
}

fn slot(bound: &Bound) -> String {
    format!("{}:{}{}", bound.set, bound.register.map(String::from).unwrap_or_default(), bound.binding)
}

fn bindings(old: &[Bound], new: &[Bound], api: Option<Api>, changes: &mut Vec<Change>) {
    let place = |bound: &Bound| (bound.set, bound.register, bound.binding);
    for pair in paired(old, new, |bound| known(&bound.name), |a, b| place(a) == place(b)) {
        let at = slot(pair.latest());
        let mut notes = notes(changes, "binding", known(&pair.latest().name), &at);
        match pair {
            Pair::Added(new) => notes.add(true, format_args!("was added at {at}, as {}", new.kind)),
            Pair::Removed(_) => notes.add(false, "is no longer used"),
            Pair::Kept(old, new) => {
                notes.renamed(known(&old.name), known(&new.name));
                notes.moved(slot(old), at);
                binding(old, new, api, &mut notes);
            }
        }
    }
}

fn binding(old: &Bound, new: &Bound, api: Option<Api>, notes: &mut Notes<'_>) {
    notes.compare(true, "kind", Some(old.kind), Some(new.kind));

    let [before, after] = [old, new].map(|bound| bound.count.unwrap_or(1));
    let count = |count: u64| Some(if count == 0 { "any number".to_owned() } else { count.to_string() });
    notes.compare(after == 0 || after > before, "count", count(before), count(after));

    // WebGPU's layouts must have the very access that the shader declares, but for a texture that is only written.
    let is_written_texture = new.kind == ResourceKind::StorageTexture && new.access == Some(Access::Write);
    let may_narrow = is_written_texture || matches!(api, Some(Api::Vulkan | Api::Direct3D));
    let is_served = may_narrow && old.access == Some(Access::ReadWrite);
    notes.compare(!is_served, "access", old.access.map(Access::name), new.access.map(Access::name));

    if let (Some(old), Some(new)) = (&old.texture, &new.texture) {
        for (what, old, new) in old.differences(new) {
            notes.compare(new != ANY_FORMAT, what, Some(old), Some(new));
        }
    }
    notes.compare(true, "comparison of depths", old.comparison, new.comparison);
    notes.compare(true, "input attachment", old.input_attachment_index, new.input_attachment_index);
    notes.compare(false, "struct's name", old.ty.as_ref(), new.ty.as_ref());
    members::compare(&old.members, &new.members, "", notes);
    notes.compare(new.size > old.size, "size", old.size, new.size);
}

fn push_constants(old: Option<&PushConstants>, new: Option<&PushConstants>, changes: &mut Vec<Change>) {
    let mut notes = Notes { subject: "the push constant block".into(), changes };
    match (old, new) {
        (None, None) => {}
        (None, Some(new)) => notes.add(true, format_args!("was added, with {} bytes", new.size)),
        (Some(_), None) => notes.add(false, "is no longer used"),
        (Some(old), Some(new)) => {
            notes.compare(false, "struct's name", old.ty.as_ref(), new.ty.as_ref());
            members::compare(&old.members, &new.members, "", &mut notes);
            notes.compare(new.size > old.size, "size", Some(old.size), Some(new.size));
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Input,
    Output,
}

fn varyings(old: &[Varying], new: &[Varying], side: Side, changes: &mut Vec<Change>) {
    let place = |varying: &Varying| match &varying.semantic {
        Some(semantic) => {
            let column = varying.component.unwrap_or(0);
            format!("{} (register {}, column {column})", semantic.to_uppercase(), varying.location)
        }
        None => varying.where_it_is(),
    };
    let noun = if side == Side::Input { "input" } else { "output" };
    for pair in paired(old, new, |varying| known(&varying.name), |a, b| place(a) == place(b)) {
        let at = place(pair.latest());
        let mut notes = notes(changes, noun, known(&pair.latest().name), &at);
        match pair {
            Pair::Added(_) => notes.add(side == Side::Input, format_args!("was added at {at}")),
            Pair::Removed(_) => notes.add(side == Side::Output, "was removed"),
            Pair::Kept(old, new) => {
                notes.renamed(known(&old.name), known(&new.name));
                notes.moved(place(old), at);
                notes.compare(true, "type", old.ty.as_ref(), new.ty.as_ref());
            }
        }
    }
}

fn constants(old: &[Constant], new: &[Constant], api: Option<Api>, changes: &mut Vec<Change>) {
    fn name(constant: &Constant) -> Option<&str> {
        given_name(&constant.name)
    }
    let id = |constant: &Constant| constant.id.map_or("no id".to_owned(), |id| format!("id {id}"));
    // Vulkan's constants all have defaults, and it ignores values for others. Neither holds for WebGPU.
    let is_strict = api != Some(Api::Vulkan);
    for pair in paired(old, new, name, |a, b| a.id.is_some() && a.id == b.id) {
        let mut notes = notes(changes, "constant", name(pair.latest()), &id(pair.latest()));
        match pair {
            Pair::Added(_) => notes.add(is_strict, "was added"),
            Pair::Removed(_) => notes.add(is_strict, "was removed"),
            Pair::Kept(old, new) => {
                notes.renamed(name(old), name(new));
                notes.moved(id(old), id(new));
                notes.compare(true, "type", Some(&old.ty), Some(&new.ty));
                if let Some((before, after)) = old.other_default(new) {
                    notes.compare(true, "default", Some(before), Some(after));
                }
            }
        }
    }
}

/// Where the API is not known, a change counts as breaking if it is so in any.
pub fn changes(old: &EntryPoint, new: &EntryPoint, api: Option<Api>) -> Vec<Change> {
    let mut changes = Vec::new();
    let mut notes = Notes { subject: "the workgroup".into(), changes: &mut changes };
    notes.compare(true, "size", old.workgroup_size.map(shown_sizes), new.workgroup_size.map(shown_sizes));
    varyings(&old.inputs, &new.inputs, Side::Input, &mut changes);
    varyings(&old.outputs, &new.outputs, Side::Output, &mut changes);
    bindings(&old.bindings, &new.bindings, api, &mut changes);
    push_constants(old.push_constants.as_ref(), new.push_constants.as_ref(), &mut changes);
    constants(&old.constants, &new.constants, api, &mut changes);
    changes
}
