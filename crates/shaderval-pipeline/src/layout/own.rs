//! What only the parts that describe an entry point itself can tell: names, outputs, constants and the workgroup.

use super::form::{EntryPoint, Varying};
use crate::anchor::Anchor;
use crate::entry::Entry;
use crate::interface::Port;
use crate::reflection::{Binding, Constant, given_name, shown_sizes};

/// Where the layout has a name, if none of its places is the shader's.
fn elsewhere<P: PartialEq>(mut places: impl Iterator<Item = P>, own: P) -> Option<P> {
    let first = places.next()?;
    (first != own && places.all(|place| place != own)).then_some(first)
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

    fn moved_port(&self, port: &Port, side: fn(&EntryPoint) -> &[Varying]) -> Option<(Anchor, String)> {
        // Direct3D finds a port by its semantic.
        let name = self.name(port.anchor).filter(|_| port.semantic.is_none())?;
        let listed = self.parts.iter().flat_map(|part| side(part));
        let named = listed.filter(|varying| varying.name.as_deref() == Some(name));
        let location = elsewhere(named.map(|varying| varying.location), port.location)?;
        Some((port.anchor, format!("is at location {}, but the layout has it at {location}", port.location)))
    }

    pub fn moved_names(&self) -> impl Iterator<Item = (Anchor, String)> {
        let Entry { interface, reflection, .. } = self.entry;
        let bindings = reflection.bindings.iter().filter_map(|binding| self.moved_binding(binding));
        let inputs = interface.inputs.iter().filter_map(|port| self.moved_port(port, |part| &part.inputs));
        let outputs = interface.outputs.iter().filter_map(|port| self.moved_port(port, |part| &part.outputs));
        bindings.chain(inputs).chain(outputs)
    }

    fn workgroup(&self) -> Option<String> {
        let own = self.entry.reflection.workgroup_size?;
        // A size that either side does not know is not compared.
        let filled =
            |listed: [Option<u64>; 3]| std::array::from_fn(|axis| own[axis].and(listed[axis].or(own[axis])));
        let listed = elsewhere(self.parts.iter().filter_map(|part| part.workgroup_size).map(filled), own)?;
        Some(format!("has workgroups of {}, but the layout has {}", shown_sizes(own), shown_sizes(listed)))
    }

    fn constant(&self, constant: &Constant) -> Option<String> {
        let name = given_name(&constant.name)?;
        let named = self.parts.iter().flat_map(|part| &part.constants).filter(|listed| listed.name == name);
        let own = constant.id?;
        let id = elsewhere(named.filter_map(|listed| listed.id), own)?;
        Some(format!("gives the constant `{name}` the id {own}, but the layout gives it {id}"))
    }

    /// The faults of the entry point as a whole.
    pub fn settings(&self) -> impl Iterator<Item = String> {
        let constants = self.entry.reflection.constants.iter().filter_map(|constant| self.constant(constant));
        self.workgroup().into_iter().chain(constants)
    }
}
