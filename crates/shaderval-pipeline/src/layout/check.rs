//! Holds entry points against a host's layout.

use std::fmt;
use std::path::{Component, Path};

use rustc_hash::FxHashSet;
use shaderval_diagnostics::{Code, Diagnostic};
use shaderval_stages::Stage;

use super::form::{Bound, EntryPoint, Varying};
use super::index::{Parts, file_name};
use super::own::{Own, number_kind};
use crate::anchor::Anchor;
use crate::entry::{Description, Entry, shown_values};
use crate::interface::{Api, Port, ResourceKind, Type};
use crate::reflection::{ANY_FORMAT, Access, Binding, Member};
use crate::{rules, vuids};

struct Fault {
    code: &'static Code,
    /// It follows the name of the variable.
    message: String,
    vuid: Option<u32>,
}

type Fit = Result<(), Fault>;

fn too_few_descriptors<T>(count: u64, slot: impl fmt::Display, given: u64) -> Result<T, Fault> {
    fault(&rules::BINDING_COUNT, format!("has {count} descriptors at {slot}, but the layout has {given}"))
}

fn fault<T>(code: &'static Code, message: String) -> Result<T, Fault> {
    Err(Fault { code, message, vuid: None })
}

/// The shader fits if it fits any. Otherwise the fault is that of the first. `None` if there is none to try.
fn best<T>(mut fits: impl Iterator<Item = Result<T, Fault>>) -> Option<Result<T, Fault>> {
    let first = fits.next()?;
    Some(first.or_else(|fault| fits.find(Result::is_ok).unwrap_or(Err(fault))))
}

/// The parts of a layout that name an entry point. Of paths that end alike, only the closest to the file's count.
fn parts_naming<'a>(parts: &'a [EntryPoint], path: &Path, entry: &Entry) -> Vec<&'a EntryPoint> {
    let depth = |path: &Path| path.components().filter(|part| *part != Component::CurDir).count();
    let with_closeness = |part: &'a EntryPoint| {
        let listed = Path::new(part.path.as_ref()?.trim_start_matches("./"));
        (path.ends_with(listed) || listed.ends_with(path))
            .then(|| ((depth(listed).min(depth(path)), depth(listed) == depth(path)), part))
    };
    let is_named = |part: &&EntryPoint| {
        part.name.as_ref().is_none_or(|name| *name == entry.name) && part.serves(entry.interface.stage)
    };
    let near: Vec<_> = parts.iter().filter_map(with_closeness).filter(|(_, part)| is_named(part)).collect();
    let closest = near.iter().map(|&(closeness, _)| closeness).max();
    near.into_iter().filter(|&(closeness, _)| Some(closeness) == closest).map(|(_, part)| part).collect()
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
        if by_name.is_none()
            && listed.given_name().is_some()
            && let Some(moved) = declared.iter().find(|other| other.name == listed.name)
            && let Some((from, to)) = listed.offset.zip(moved.offset).filter(|(from, to)| from != to)
        {
            return fault(
                &rules::MEMBER,
                format!(
                    "has `{path}` inserted at {from}, so `{holder}{}` moved from {from} to {to}",
                    moved.name
                ),
            );
        }
        // Most types are spelled alike, which is quicker to see than their scalars.
        if member.ty != listed.ty
            && member.other_scalar(listed).is_some()
            && let (Some(in_shader), Some(in_layout)) = (&member.ty, &listed.ty)
        {
            return fault(
                &rules::MEMBER,
                format!("gives `{path}` the type `{in_shader}`, but the layout gives it `{in_layout}`"),
            );
        }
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
        if member.inner_array_strides != listed.inner_array_strides
            && let Some((own, listed)) = member.shown_inner_strides().zip(listed.shown_inner_strides())
        {
            return fault(
                &rules::MEMBER,
                format!(
                    "gives the arrays within `{path}` the stride {own}, but the layout gives them {listed}"
                ),
            );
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

    /// In Direct3D each descriptor has a register, so one range may serve several bindings, and several ranges one.
    fn binding(&self, binding: &Binding) -> Fit {
        let first = u64::from(binding.binding);
        let mut next = self.descriptors_from(binding, first)?;
        while binding.register.is_some() && next < first.saturating_add(binding.count.unwrap_or(1)) {
            next = self.descriptors_from(binding, next)?;
        }
        Ok(())
    }

    /// Holds a binding against what the layout has at one number. Returns the number after those that this serves.
    fn descriptors_from(&self, binding: &Binding, number: u64) -> Result<u64, Fault> {
        let end = |bound: &Bound| match bound.count.filter(|_| bound.register.is_some()).unwrap_or(1) {
            0 => u64::MAX,
            count => count.saturating_add(bound.binding.into()),
        };
        let is_at_slot = |bound: &&Bound| {
            (bound.set, bound.register) == (binding.set, binding.register)
                && (bound.binding.into()..end(bound)).contains(&number)
        };
        let candidates = self.visible().flat_map(|part| &part.bindings).filter(is_at_slot);
        let fits = candidates.map(|bound| self.binding_fits(binding, bound).map(|()| end(bound)));
        best(fits).unwrap_or_else(|| {
            let slot = self.slot(binding);
            let given = number - u64::from(binding.binding);
            if given > 0 {
                too_few_descriptors(binding.count.unwrap_or(1), slot, given)
            } else if self.parts.iter().flat_map(|part| &part.bindings).any(|bound| is_at_slot(&bound)) {
                let stage = self.stage.name();
                fault(
                    &rules::BINDING_HIDDEN,
                    format!("is at {slot}, which the layout does not show to the {stage} stage"),
                )
            } else {
                fault(&rules::BINDING_MISSING, format!("is at {slot}, which the layout does not have"))
            }
        })
    }

    fn access_fits(&self, binding: &Binding, given: Access) -> Fit {
        let slot = self.slot(binding);
        let message = match (binding.access, given) {
            (Access::Write | Access::ReadWrite, Access::Read) => {
                format!("may be written, but the layout has {slot} for reading only")
            }
            (Access::Read | Access::ReadWrite, Access::Write) => {
                format!("may be read, but the layout has {slot} for writing only")
            }
            (Access::Read, Access::ReadWrite)
                if self.api == Api::WebGpu
                    && matches!(binding.kind, ResourceKind::StorageBuffer | ResourceKind::StorageTexture) =>
            {
                format!(
                    "is declared `read`, so WebGPU needs a read-only slot, but the layout has {slot} for writing too"
                )
            }
            _ => return Ok(()),
        };
        fault(&rules::BINDING_ACCESS, message)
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
        if let Some(count) =
            binding.count.filter(|&count| binding.register.is_none() && given != 0 && count > given)
        {
            return too_few_descriptors(count, slot, given);
        }
        bound.access.map_or(Ok(()), |given| self.access_fits(binding, given))?;
        if let Some((own, _)) = binding.comparison.zip(bound.comparison).filter(|(own, listed)| own != listed)
        {
            let [own, listed] = if own { ["is", "is not"] } else { ["is not", "is"] };
            return fault(
                &rules::TEXTURE,
                format!("{own} for comparing depths, but the layout's {slot} {listed}"),
            );
        }
        let attachments = binding.input_attachment_index.zip(bound.input_attachment_index);
        if let Some((own, listed)) = attachments.filter(|(own, listed)| own != listed) {
            return fault(
                &rules::TEXTURE,
                format!("reads the input attachment {own}, but the layout has {listed} at {slot}"),
            );
        }
        if let (Some(own), Some(listed)) = (&binding.texture, &bound.texture)
            && let Some((what, own, listed)) = own.differences(listed).find(|&(_, own, _)| own != ANY_FORMAT)
        {
            return fault(
                &rules::TEXTURE,
                format!("has the {what} {own}, but the layout has {listed} at {slot}"),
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

    /// Each column of a matrix, and each element of an array, is an attribute of its own.
    fn attribute(&self, input: &Port) -> Fit {
        /// No device has nearly so many attributes.
        const MOST: u64 = 4096;
        let (vectors, step) = input.ty.vectors();
        (0..vectors.min(MOST))
            .try_for_each(|n| self.attribute_at(input, u64::from(input.location) + n * step))
    }

    /// A host may give more or fewer components than the shader reads, but no other kind of number.
    fn attribute_at(&self, input: &Port, location: u64) -> Fit {
        let locations = |given: &Varying| {
            let (vectors, step) = given.ty.as_deref().and_then(Type::parse).map_or((1, 1), |ty| ty.vectors());
            vectors.saturating_mul(step)
        };
        let is_there = |given: &&Varying| match location.checked_sub(given.location.into()) {
            _ if input.semantic.is_some() => given.is_at(input),
            distance => distance.is_some_and(|distance| distance == 0 || distance < locations(given)),
        };
        let at = fmt::from_fn(|f| match &input.semantic {
            Some(semantic) => f.write_str(semantic),
            None => write!(f, "location {location}"),
        });
        let declared = input.ty.to_string();
        let unfit = |message, vuid| Err(Fault { code: &rules::VERTEX_ATTRIBUTE, message, vuid: Some(vuid) });
        let fits =
            self.visible().flat_map(|part| &part.inputs).filter(is_there).map(|given| match &given.ty {
                Some(ty)
                    if number_kind(ty) != number_kind(&declared) && !matches!(input.ty, Type::Other(_)) =>
                {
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
        let is_attribute = |input: &&Port| self.stage == Stage::Vertex && !input.is_optional;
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
    layout: &dyn Parts,
    is_chosen: impl Fn(&Entry) -> bool,
) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    let mut seen = FxHashSet::default();
    let of_file = layout.of_file(&file_name(path));
    for description in descriptions {
        for entry in description.entries.iter().filter(|entry| is_chosen(entry)) {
            let stage = entry.interface.stage;
            let mut own = Own { entry, parts: parts_naming(&of_file, path, entry) };
            let mut parts = own.parts.clone();
            if parts.is_empty() {
                // Any part may serve it, but those of other files do not describe it.
                parts.extend(layout.pathless().iter().chain(layout.pooled()));
                own.parts.extend(layout.pathless().iter().filter(|part| {
                    part.serves(stage) && part.name.as_ref().is_none_or(|name| *name == entry.name)
                }));
            }
            let mut fits = Checker { api: description.api, stage, parts }.entry(entry);
            let moved = own.moved_names().map(|found| (&rules::NAME_MOVED, found));
            for (code, (anchor, message)) in
                moved.chain(own.changed_ports().map(|found| (&rules::VARYING, found)))
            {
                // One fault is enough for a variable.
                if fits.iter().all(|(other, fit)| *other != anchor || fit.is_ok()) {
                    fits.push((anchor, fault(code, message)));
                }
            }
            fits.extend(own.settings().map(|message| (Anchor::ENTRY, fault(&rules::SETTING, message))));
            for (anchor, fit) in fits {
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
