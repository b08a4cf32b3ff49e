//! An entry point's inputs and outputs, by Vulkan's "Interface Matching".

use shaderval_pipeline::Limit::*;
use shaderval_pipeline::{Anchor, Port, Rate};
use shaderval_spirv_syntax::{Decoration, Op, StorageClass};
use shaderval_stages::Stage;

use super::Describer;
use crate::module::{Decorated, InFile, Node};

/// No device has nearly so many. Structs within structs could make exponentially many.
const MOST_PARTS: usize = 4096;

/// A variable, or a member of one, with what it inherits.
struct Part<'m> {
    ty: Node<'m>,
    name: String,
    location: Option<u32>,
    component: u32,
    rate: Rate,
}

impl<'m> Part<'m> {
    /// `None` for a built-in.
    fn decorated(mut self, decorations: impl Iterator<Item = Decorated<'m>>) -> Option<Self> {
        for own in decorations {
            match own.kind() {
                Decoration::BuiltIn => return None,
                Decoration::Location => self.location = Some(own.value()),
                Decoration::Component => self.component = own.value(),
                Decoration::Patch => self.rate = Rate::Patch,
                Decoration::PerPrimitiveEXT => self.rate = Rate::Primitive,
                _ => {}
            }
        }
        Some(self)
    }
}

impl<'m> Describer<'_, 'm> {
    pub(super) fn ports(&mut self) {
        let stage = self.declared.stage;
        // For the inputs, the outputs and the patch outputs: one past the last location, and what takes that.
        let mut ends = [(0, Anchor::ENTRY); 3];
        for variable in self.declared.interface().filter(|variable| variable.is_variable()) {
            let is_output = match variable.storage_class() {
                StorageClass::Input => false,
                StorageClass::Output => true,
                _ => continue,
            };
            for (port, end) in self.flatten(variable, is_output) {
                let slot = &mut ends[usize::from(is_output) << usize::from(port.rate == Rate::Patch)];
                *slot = if end > slot.0 { (end, port.anchor) } else { *slot };
                if is_output { &mut self.entry.interface.outputs } else { &mut self.entry.interface.inputs }
                    .push(port);
            }
        }
        // Each with what a location counts for.
        let limits = match stage {
            Stage::Vertex => [Some((VertexInputs, 1)), Some((VertexOutputs, 4)), None],
            Stage::TessellationControl => {
                [Some((ControlInputs, 4)), Some((ControlOutputs, 4)), Some((PatchOutputs, 4))]
            }
            Stage::TessellationEvaluation => {
                [Some((EvaluationInputs, 4)), Some((EvaluationOutputs, 4)), None]
            }
            Stage::Geometry => [Some((GeometryInputs, 4)), Some((GeometryOutputs, 4)), None],
            Stage::Fragment => [Some((FragmentInputs, 4)), Some((FragmentOutputs, 1)), None],
            Stage::Mesh => [None, Some((MeshOutputs, 4)), None],
            _ => [None; 3],
        };
        for ((limit, each), (end, anchor)) in
            limits.into_iter().zip(ends).filter_map(|(limit, end)| Some((limit?, end)))
        {
            self.entry.require_amount(limit, end.saturating_mul(each), anchor, None);
        }
    }

    /// Each with the location after its last.
    fn flatten(&mut self, variable: Node<'m>, is_output: bool) -> Vec<(Port, u64)> {
        let whole = Part {
            ty: variable.data_type(),
            name: self.wording.name_of(variable),
            location: None,
            component: 0,
            rate: Rate::Vertex,
        };
        let Some(mut whole) = whole.decorated(variable.decorations()) else { return Vec::new() };
        let has_patch_members =
            whole.ty.decorations_with_members().any(|own| own.kind() == Decoration::Patch);
        let is_arrayed = match self.declared.stage {
            _ if whole.rate == Rate::Patch || has_patch_members => false,
            Stage::TessellationControl => true,
            Stage::TessellationEvaluation | Stage::Geometry => !is_output,
            Stage::Mesh | Stage::MeshNv => is_output && !variable.is_decorated(Decoration::PerTaskNV),
            _ => variable.is_decorated(Decoration::PerVertexKHR),
        };
        whole.ty = if is_arrayed { whole.ty.without_array() } else { whole.ty };
        let place = self.wording.locate(variable.index());
        let mut ports = Vec::new();
        let mut open = vec![whole];
        let mut next = None::<u64>;
        let mut budget = MOST_PARTS;
        while let Some(Part { ty, name, location, component, rate }) = open.pop() {
            next = location.map(u64::from).or(next);
            if ty.op() == Op::TypeStruct && ty.arg_count() <= budget {
                budget -= ty.arg_count().max(1).min(budget);
                for (n, member) in ty.args_from(0).enumerate().rev() {
                    let name = format!(
                        "{}.{}",
                        &name[..name.floor_char_boundary(100)],
                        self.wording.member_name(ty, n)
                    );
                    open.extend(
                        Part { ty: member, name, location: None, component: 0, rate }
                            .decorated(ty.member_decorations(n)),
                    );
                }
            } else if let Some(first) = next {
                let anchor = self.entry.anchor(name, place.clone());
                let end = first.saturating_add(self.sizes.of(ty).locations);
                let port = Port::new(
                    first.try_into().unwrap_or(u32::MAX),
                    component,
                    self.sizes.port_type(ty),
                    anchor,
                );
                ports.push((Port { rate, ..port }, end));
                next = Some(end);
            }
        }
        ports
    }
}
