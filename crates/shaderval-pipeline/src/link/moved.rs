//! Finds where the output of an unmatched input has gone. It reads names, so it is not part of the cached check.

use super::mismatch::{End, Mismatch};
use crate::entry::Entry;
use crate::interface::Port;
use crate::reflection::given_name;

/// A name without what tells its side, as in `in.var.COLOR0`, `out_colour` or `vertex.colour`.
fn stem<'a>(entry: &'a Entry, port: &Port) -> Option<&'a str> {
    let name = given_name(entry.at(port.anchor).0.rsplit('.').next()?)?;
    let bare = name.strip_prefix("in").or(name.strip_prefix("out"));
    Some(bare.filter(|rest| rest.starts_with(|c: char| c == '_' || c.is_uppercase())).unwrap_or(name))
}

/// The output of the input's name, or else the only one of its type that no input takes, with words that say where it is.
pub fn moved_output(entries: &[&Entry], mismatch: &Mismatch) -> Option<(End, String)> {
    let ((consumer, anchor), &((producer, shown), _)) = (mismatch.at, mismatch.related.as_ref()?);
    let inputs = &entries[consumer].interface.inputs;
    let input = inputs.iter().find(|input| input.anchor == anchor && input.semantic.is_none())?;
    let place = |port: &Port| (port.location, port.component);
    let outputs = &entries[producer].interface.outputs;
    let name = stem(entries[consumer], input);
    let by_name = outputs.iter().find(|output| name.is_some() && stem(entries[producer], output) == name);
    let mut untaken = outputs
        .iter()
        .filter(|output| output.ty == input.ty && inputs.iter().all(|other| place(other) != place(output)));
    let (output, words) = match by_name {
        Some(output) => (output, "the output of that name"),
        None => (
            untaken.next().filter(|_| untaken.next().is_none())?,
            "an output of that type that nothing reads",
        ),
    };
    (output.anchor != shown)
        .then(|| ((producer, output.anchor), format!("{words} is at {}", output.where_it_is())))
}
