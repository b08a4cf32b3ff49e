//! What only the parts that describe an entry point itself can tell: names, outputs, constants and the workgroup.

use shaderval_stages::Stage;

use super::form::{EntryPoint, Varying};
use crate::anchor::Anchor;
use crate::entry::Entry;
use crate::interface::{Port, Type};
use crate::reflection::{Binding, Constant, given_name, shown_sizes};

/// Where the layout has a name, if none of its places is the shader's.
fn elsewhere<P: PartialEq>(mut places: impl Iterator<Item = P>, own: P) -> Option<P> {
    let first = places.next()?;
    (first != own && places.all(|place| place != own)).then_some(first)
}

/// What a format must share with a type: `f`, `i` or `u`, and whether it has 64 bits.
pub fn number_kind(ty: &str) -> Option<(char, bool)> {
    let mut scalar = ty.rsplit('<').next()?.chars();
    Some((scalar.next()?, scalar.as_str().starts_with("64")))
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Input,
    Output,
}

pub struct Own<'a> {
    pub entry: &'a Entry,
    pub parts: Vec<&'a EntryPoint>,
}

/// Each message follows the name of its anchor.
impl Own<'_> {
    fn name(&self, anchor: Anchor) -> Option<&str> {
        given_name(&self.entry.at(anchor).0)
    }

    fn moved_binding(&self, binding: &Binding) -> Option<(Anchor, String)> {
        let name = self.name(binding.anchor)?;
        let listed = self.parts.iter().flat_map(|part| &part.bindings);
        let named = listed.filter(|bound| bound.name.as_deref() == Some(name));
        let (set, number) =
            elsewhere(named.map(|bound| (bound.set, bound.binding)), (binding.set, binding.binding))?;
        let message = format!(
            "is at binding {}:{}, but the layout has it at {set}:{number}",
            binding.set, binding.binding
        );
        Some((binding.anchor, message))
    }

    fn ports(&self) -> impl Iterator<Item = (&Port, Side)> {
        let inputs = self.entry.interface.inputs.iter().map(|port| (port, Side::Input));
        inputs.chain(self.entry.interface.outputs.iter().map(|port| (port, Side::Output)))
    }

    /// What the parts list on one side, each with its part. A part for several stages lists only what the host sees:
    /// the inputs of the vertex shader, and the outputs of the fragment shader.
    fn listed(&self, side: Side) -> impl Iterator<Item = (&EntryPoint, &Varying)> {
        let outermost = if side == Side::Input { Stage::Vertex } else { Stage::Fragment };
        let parts = self
            .parts
            .iter()
            .filter(move |part| part.stages.len() == 1 || self.entry.interface.stage == outermost);
        parts.flat_map(move |&part| {
            let varyings = if side == Side::Input { &part.inputs } else { &part.outputs };
            varyings.iter().map(move |varying| (part, varying))
        })
    }

    fn moved_port(&self, port: &Port, side: Side) -> Option<(Anchor, String)> {
        // Direct3D finds a port by its semantic.
        let name = self.name(port.anchor).filter(|_| port.semantic.is_none())?;
        let mut named =
            self.listed(side).map(|(_, listed)| listed).filter(|listed| listed.name.as_deref() == Some(name));
        let first = named.next()?;
        (!first.is_at(port) && !named.any(|listed| listed.is_at(port))).then(|| {
            (
                port.anchor,
                format!("is at {}, but the layout has it at {}", port.where_it_is(), first.where_it_is()),
            )
        })
    }

    pub fn moved_names(&self) -> impl Iterator<Item = (Anchor, String)> {
        let bindings =
            self.entry.reflection.bindings.iter().filter_map(|binding| self.moved_binding(binding));
        bindings.chain(self.ports().filter_map(|(port, side)| self.moved_port(port, side)))
    }

    /// A part that names the file lists all of a side, with the very types. Any other may list only some, with the
    /// types of the host's formats.
    fn changed_port(&self, port: &Port, side: Side) -> Option<(Anchor, String)> {
        let mut other = None;
        for (part, listed) in self.listed(side).filter(|(_, listed)| listed.is_at(port)) {
            let differs = |&ty: &&String| match part.path {
                // An array of structs is only a hash, which another build need not share.
                Some(_) => Type::parse(ty).is_some_and(|listed| listed != port.ty),
                None => number_kind(ty) != number_kind(&port.ty.to_string()),
            };
            other = other.or(Some(listed.ty.as_ref().filter(differs)?));
        }
        let at = port.where_it_is();
        let message = match other {
            Some(ty) => format!("is `{}` at {at}, but the layout has `{ty}` there", port.ty),
            None if port.is_optional || self.listed(side).all(|(part, _)| part.path.is_none()) => {
                return None;
            }
            None => format!("is at {at}, which the layout does not have"),
        };
        Some((port.anchor, message))
    }

    /// A vertex shader's inputs are attributes, which have rules of their own.
    pub fn changed_ports(&self) -> impl Iterator<Item = (Anchor, String)> {
        let is_vertex = self.entry.interface.stage == Stage::Vertex;
        let varyings = self.ports().filter(move |&(_, side)| !is_vertex || side == Side::Output);
        varyings.filter_map(|(port, side)| self.changed_port(port, side))
    }

    fn workgroup(&self) -> Option<String> {
        let own = self.entry.reflection.workgroup_size?;
        // A size that either side does not know is not compared.
        let filled =
            |listed: [Option<u64>; 3]| std::array::from_fn(|axis| own[axis].and(listed[axis].or(own[axis])));
        let listed = elsewhere(self.parts.iter().filter_map(|part| part.workgroup_size).map(filled), own)?;
        Some(format!("has workgroups of {}, but the layout has {}", shown_sizes(own), shown_sizes(listed)))
    }

    /// It is paired with the constants of its name, or else of its id.
    fn constant(&self, own: &Constant) -> Option<String> {
        let all = || self.parts.iter().flat_map(|part| &part.constants);
        let is_named = |listed: &Constant| given_name(&own.name) == Some(&listed.name);
        let has_name = all().any(is_named);
        let is_twin = |listed: &&Constant| {
            if has_name { is_named(listed) } else { own.id.is_some() && listed.id == own.id }
        };
        let name = &own.name;
        let difference = |listed: &Constant| {
            let ids = own.id.zip(listed.id).filter(|(own, listed)| own != listed);
            let (what, own, listed) = match (ids, own.other_default(listed)) {
                (Some((own, listed)), _) => ("id", own.to_string(), listed.to_string()),
                _ if own.ty != listed.ty => ("type", own.ty.clone(), listed.ty.clone()),
                (_, Some((own, listed))) => ("default", own.into(), listed.into()),
                _ => return None,
            };
            Some(format!("gives the constant `{name}` the {what} {own}, but the layout gives it {listed}"))
        };
        let differences: Vec<_> = all().filter(is_twin).map(difference).collect::<Option<_>>()?;
        let lists_all = self.parts.iter().any(|part| part.path.is_some() && !part.constants.is_empty());
        differences.into_iter().next().or_else(|| {
            let id = own.id.map(|id| format!(" with the id {id}")).unwrap_or_default();
            lists_all.then(|| format!("has the constant `{name}`{id}, which the layout does not have"))
        })
    }

    /// The faults of the entry point as a whole.
    pub fn settings(&self) -> impl Iterator<Item = String> {
        let constants = self.entry.reflection.constants.iter().filter_map(|constant| self.constant(constant));
        self.workgroup().into_iter().chain(constants)
    }
}
