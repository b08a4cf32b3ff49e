//! Holds entry points against a host's layout.

use std::fmt;
use std::path::Path;

use rustc_hash::FxHashSet;
use shaderval_diagnostics::{Code, Diagnostic};
use shaderval_stages::Stage;

use super::form::{Bound, EntryPoint, Layout};
use crate::anchor::Anchor;
use crate::entry::{Description, Entry, shown_values};
use crate::interface::{Api, Port, ResourceKind, Type};
use crate::reflection::{Access, Binding, Member};
use crate::{rules, vuids};

struct Fault {
    code: &'static Code,
    /// It follows the name of the variable.
    message: String,
    vuid: Option<u32>,
}

type Fit = Result<(), Fault>;

fn fault(code: &'static Code, message: String) -> Fit {
    Err(Fault { code, message, vuid: None })
}

/// The shader fits if it fits any. Otherwise the fault is that of the first. `None` if there is none to try.
fn best(mut fits: impl Iterator<Item = Fit>) -> Option<Fit> {
    let first = fits.next()?;
    Some(first.or_else(|fault| fits.find(Fit::is_ok).unwrap_or(Err(fault))))
}

/// The parts of a layout that are for an entry point: those that name it, if any do, or else all.
fn parts_for<'a>(layout: &'a Layout, path: &Path, entry: &Entry) -> Vec<&'a EntryPoint> {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    let is_of_file = |part: &&EntryPoint| {
        let Some(listed) = &part.path else { return false };
        // Comparing paths is slow, and nearly all of a library's differ in their last name.
        listed.as_bytes().ends_with(name) && {
            let listed = Path::new(listed.trim_start_matches("./"));
            path.ends_with(listed) || listed.ends_with(path)
        }
    };
    let is_named = |part: &&EntryPoint| {
        part.name.as_ref().is_none_or(|name| *name == entry.name) && part.serves(entry.interface.stage)
    };
    let named: Vec<_> = layout.entry_points.iter().filter(is_of_file).filter(is_named).collect();
    if named.is_empty() { layout.entry_points.iter().collect() } else { named }
}

/// Members are paired by name. Where the layout has none of the name, as for a stripped module, by offset.
fn members_fit(declared: &[Member], given: &[Member], holder: fmt::Arguments<'_>) -> Fit {
    for member in declared.iter().filter(|_| !given.is_empty()) {
        let path = format_args!("{holder}{}", member.name);
        let by_name = given.iter().find(|listed| listed.name == member.name);
        let Some(listed) = by_name.or_else(|| given.iter().find(|listed| listed.offset == member.offset))
        else {
            let offset = member.offset.unwrap_or(0);
            return fault(
                &rules::MEMBER,
                format!("has `{path}` at offset {offset}, but the layout has no such member"),
            );
        };
        // A struct or an array may end with more or less padding, or have fewer elements.
        let is_whole = member.members.is_empty() && member.array_stride.is_none();
        let numbers = [
            ("offset", member.offset, listed.offset),
            ("size", member.size.filter(|&size| is_whole || Some(size) > listed.size), listed.size),
            ("array stride", member.array_stride, listed.array_stride),
            ("matrix stride", member.matrix_stride, listed.matrix_stride),
        ];
        for (what, in_shader, in_layout) in numbers {
            if let Some((in_shader, in_layout)) = in_shader.zip(in_layout).filter(|(a, b)| a != b) {
                return fault(
                    &rules::MEMBER,
                    format!("gives `{path}` the {what} {in_shader}, but the layout gives it {in_layout}"),
                );
            }
        }
        if member.row_major.zip(listed.row_major).is_some_and(|(a, b)| a != b) {
            return fault(
                &rules::MEMBER,
                format!("and the layout disagree on whether `{path}` is stored by rows"),
            );
        }
        let brackets = if member.array_stride.is_some() { "[]" } else { "" };
        members_fit(&member.members, &listed.members, format_args!("{path}{brackets}."))?;
    }
    Ok(())
}

struct Checker<'a> {
    api: Api,
    stage: Stage,
    parts: Vec<&'a EntryPoint>,
}

impl Checker<'_> {
    fn visible(&self) -> impl Iterator<Item = &EntryPoint> {
        self.parts.iter().copied().filter(|part| part.serves(self.stage))
    }

    fn slot(&self, &Binding { set, binding, register, .. }: &Binding) -> impl fmt::Display {
        fmt::from_fn(move |f| match register {
            Some(register) => write!(f, "register {register}{binding}, space {set}"),
            None if self.api == Api::WebGpu => write!(f, "group {set}, binding {binding}"),
            None => write!(f, "set {set}, binding {binding}"),
        })
    }

    fn binding(&self, binding: &Binding) -> Fit {
        let is_at_slot = |bound: &&Bound| {
            (bound.set, bound.binding, bound.register) == (binding.set, binding.binding, binding.register)
        };
        let candidates = self.visible().flat_map(|part| &part.bindings).filter(is_at_slot);
        best(candidates.map(|bound| self.binding_fits(binding, bound))).unwrap_or_else(|| {
            let slot = self.slot(binding);
            if self.parts.iter().flat_map(|part| &part.bindings).any(|bound| is_at_slot(&bound)) {
                fault(
                    &rules::BINDING_HIDDEN,
                    format!(
                        "is at {slot}, which the layout does not show to the {} stage",
                        self.stage.name()
                    ),
                )
            } else {
                fault(&rules::BINDING_MISSING, format!("is at {slot}, which the layout does not have"))
            }
        })
    }

    fn binding_fits(&self, binding: &Binding, bound: &Bound) -> Fit {
        let slot = self.slot(binding);
        let is_served = bound.kind == ResourceKind::Combined && binding.kind.is_part_of_combined();
        if bound.kind != binding.kind && !is_served {
            return fault(
                &rules::BINDING_KIND,
                format!("is {} at {slot}, but the layout has {} there", binding.kind, bound.kind),
            );
        }
        let given = bound.count.unwrap_or(1);
        if let Some(count) = binding.count.filter(|&count| given != 0 && count > given) {
            return fault(
                &rules::BINDING_COUNT,
                format!("has {count} descriptors at {slot}, but the layout has {given}"),
            );
        }
        if bound.access == Some(Access::Read) && binding.access != Access::Read {
            return fault(
                &rules::BINDING_ACCESS,
                format!("may be written, but the layout has {slot} for reading only"),
            );
        }
        let Some(buffer) = &binding.buffer else { return Ok(()) };
        members_fit(&buffer.members, &bound.members, format_args!(""))?;
        match bound.size.filter(|&size| size < buffer.size) {
            Some(size) => {
                fault(&rules::MEMBER, format!("takes {} bytes, but the layout gives {size}", buffer.size))
            }
            None => Ok(()),
        }
    }

    fn push_constants(&self, size: u64, members: &[Member]) -> Fit {
        let too_small = |given| {
            let message = format!(
                "takes {size} bytes of push constants, but the layout gives the {} stage {given}",
                self.stage.name()
            );
            fault(&rules::PUSH_CONSTANTS, message)
        };
        let ranges = self.visible().filter_map(|part| part.push_constants.as_ref());
        let fits = ranges.map(|range| {
            if range.size < size {
                too_small(range.size)
            } else {
                members_fit(members, &range.members, format_args!(""))
            }
        });
        best(fits).unwrap_or_else(|| too_small(0))
    }

    /// A host may give more or fewer components than the shader reads, but no other kind of number.
    fn attribute(&self, input: &Port) -> Fit {
        let declared = input.ty.to_string();
        let kind_of = |ty: &str| ty.rsplit('<').next().and_then(|scalar| scalar.chars().next());
        let supplied = self.visible().flat_map(|part| &part.inputs).filter(|given| match &input.semantic {
            Some(semantic) => {
                given.semantic.as_ref().is_some_and(|given| given.eq_ignore_ascii_case(semantic))
            }
            None => given.location == input.location,
        });
        let at = input.semantic.clone().unwrap_or_else(|| format!("location {}", input.location));
        let unfit = |message, vuid| Err(Fault { code: &rules::VERTEX_ATTRIBUTE, message, vuid: Some(vuid) });
        let fits = supplied.map(|given| match &given.ty {
            Some(ty) if kind_of(ty) != kind_of(&declared) && !matches!(input.ty, Type::Other(_)) => {
                unfit(format!("is `{declared}` at {at}, but the layout supplies `{ty}` there"), 8733)
            }
            _ => Ok(()),
        });
        best(fits)
            .unwrap_or_else(|| unfit(format!("is at {at}, where the layout supplies no attribute"), 7904))
    }

    fn entry(&self, entry: &Entry) -> Vec<(Anchor, Fit)> {
        let reflection = &entry.reflection;
        let bindings = reflection.bindings.iter().map(|binding| (binding.anchor, self.binding(binding)));
        let pushed = reflection
            .push_constants
            .iter()
            .map(|(buffer, anchor)| (*anchor, self.push_constants(buffer.size, &buffer.members)));
        let is_attribute = |input: &&Port| {
            self.stage == Stage::Vertex
                && input.semantic.as_ref().is_none_or(|semantic| !semantic.starts_with("SV_"))
        };
        let attributes = entry
            .interface
            .inputs
            .iter()
            .filter(is_attribute)
            .map(|input| (input.anchor, self.attribute(input)));
        bindings.chain(pushed).chain(attributes).collect()
    }
}

/// The faults of the entry points of a file that `is_chosen` takes.
pub fn check(
    descriptions: &[Description],
    path: &Path,
    layout: &Layout,
    is_chosen: impl Fn(&Entry) -> bool,
) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    let mut seen = FxHashSet::default();
    for description in descriptions {
        for entry in description.entries.iter().filter(|entry| is_chosen(entry)) {
            let checker = Checker {
                api: description.api,
                stage: entry.interface.stage,
                parts: parts_for(layout, path, entry),
            };
            for (anchor, fit) in checker.entry(entry) {
                let Err(fault) = fit else { continue };
                let (name, place) = entry.at(anchor);
                let message = format!("`{name}` {}", fault.message);
                if seen.insert(message.clone()) {
                    let mut diagnostic = Diagnostic::new(fault.code, message, place.clone());
                    let vuid = fault.vuid.filter(|_| description.api == Api::Vulkan);
                    diagnostic.references.extend(vuid.map(|number| vuids::named(number).to_owned()));
                    diagnostic.condition.values = description.cases.first().and_then(shown_values);
                    diagnostics
                        .push(diagnostic.with_note(format!("the entry point `{}` uses it", entry.name)));
                }
            }
        }
    }
    diagnostics
}
