//! An entry point's inputs and outputs, by Vulkan's "Interface Matching".

use shaderval_pipeline::Limit::*;
use shaderval_pipeline::{Anchor, Port, Rate};
use shaderval_spirv_syntax::{BuiltIn, Decoration, ExecutionMode as Mode, Op, StorageClass};
use shaderval_stages::Stage;

use super::describer::Describer;
use super::used::Used;
use crate::module::{Decorated, InFile, Node};
use crate::shape::NUMBERS;

/// No device has nearly so many. Structs within structs could make exponentially many.
const MOST_PARTS: usize = 4096;

/// A variable, or a member of one, with what it inherits.
struct Varying<'m> {
    ty: Node<'m>,
    name: String,
    /// The struct that it is a member of, and its position there.
    holder: Option<(Node<'m>, usize)>,
    location: Option<u32>,
    component: u32,
    rate: Rate,
}

/// How far the ports of one side reach.
#[derive(Default)]
struct Extent {
    /// One past the last location.
    end: u64,
    /// The port that takes the last location.
    anchor: Anchor,
}

impl Extent {
    fn components(&self) -> u64 {
        self.end.saturating_mul(4)
    }
}

impl<'m> Varying<'m> {
    /// `None` for a built-in.
    fn decorated(mut self, decorations: impl Iterator<Item = Decorated<'m>>) -> Option<Self> {
        for decorated in decorations {
            match decorated.kind() {
                Decoration::BuiltIn => return None,
                Decoration::Location => self.location = Some(decorated.value()),
                Decoration::Component => self.component = decorated.value(),
                Decoration::Patch => self.rate = Rate::Patch,
                Decoration::PerPrimitiveEXT => self.rate = Rate::Primitive,
                _ => {}
            }
        }
        Some(self)
    }
}

/// Whether the variable has an element for each vertex or primitive.
pub fn is_arrayed(stage: Stage, variable: Node<'_>) -> bool {
    let is_output = variable.storage_class() == StorageClass::Output;
    let mut decorations = variable.decorations().chain(variable.data_type().decorations_with_members());
    match stage {
        _ if decorations.any(|decorated| decorated.kind() == Decoration::Patch) => false,
        Stage::TessellationControl => true,
        Stage::TessellationEvaluation | Stage::Geometry => !is_output,
        Stage::Mesh | Stage::MeshNv => is_output && !variable.is_decorated(Decoration::PerTaskNV),
        _ => variable.is_decorated(Decoration::PerVertexKHR),
    }
}

impl<'m> Describer<'_, 'm> {
    pub(super) fn ports(&mut self) {
        self.entry.interface.inputs = self.side(StorageClass::Input);
        self.entry.interface.outputs = self.side(StorageClass::Output);
        // A geometry shader hands these on without naming them as outputs.
        for variable in self.interface_of(StorageClass::Input) {
            let mut decorations =
                variable.decorations().chain(variable.data_type().without_array().decorations_with_members());
            if decorations.any(|decorated| decorated.kind() == Decoration::PassthroughNV) {
                let passed = self.flatten(variable);
                self.entry.interface.outputs.extend(passed.into_iter().map(|(port, _)| port));
            }
        }
    }

    /// The inputs or the outputs, whose locations it counts against the stage's limits.
    fn side(&mut self, storage: StorageClass) -> Vec<Port> {
        let mut ports = Vec::new();
        let mut of_vertex = Extent::default();
        let mut of_patch = Extent::default();
        let mut mesh_bytes = 0u64;
        for variable in self.interface_of(storage) {
            for (port, end) in self.flatten(variable) {
                let extent = if port.rate == Rate::Patch { &mut of_patch } else { &mut of_vertex };
                if end > extent.end {
                    *extent = Extent { end, anchor: port.anchor };
                }
                mesh_bytes = mesh_bytes.saturating_add(self.mesh_bytes(&port, end));
                ports.push(port);
            }
            let ty = variable.data_type().without_arrays();
            if ty.is(NUMBERS) && ty.width() == 8 {
                self.forbid("has an input or an output of 8-bit numbers", 10980, variable);
            }
        }
        let is_output = storage == StorageClass::Output;
        let (inputs, outputs) = match self.declared.stage {
            Stage::Vertex => (VertexInputs, VertexOutputs),
            Stage::TessellationControl => (ControlInputs, ControlOutputs),
            Stage::TessellationEvaluation => (EvaluationInputs, EvaluationOutputs),
            Stage::Geometry => (GeometryInputs, GeometryOutputs),
            Stage::Fragment => (FragmentInputs, FragmentOutputs),
            Stage::Mesh if is_output => (MeshOutputs, MeshOutputs),
            _ => return ports,
        };
        let limit = if is_output { outputs } else { inputs };
        let amount = match limit {
            VertexInputs | FragmentOutputs => of_vertex.end,
            _ if of_vertex.end == 0 => 0,
            _ => of_vertex.components().saturating_add(self.built_in_components(storage)),
        };
        self.entry.require_amount(limit, amount, of_vertex.anchor, None);
        if limit == MeshOutputs {
            self.entry.require_amount(MeshOutputMemory, mesh_bytes, of_vertex.anchor, None);
            if let Some(payload) = self.payload().filter(|_| mesh_bytes > 0) {
                let both = self.sizes.of(payload.data_type()).bytes.saturating_add(mesh_bytes);
                self.require_amount(MeshPayloadAndOutput, both, payload);
            }
        } else if limit == ControlOutputs {
            self.entry.require_amount(PatchOutputs, of_patch.components(), of_patch.anchor, None);
        }
        ports
    }

    /// The least memory that an output of a mesh shader takes. A port that shares its location is not counted.
    fn mesh_bytes(&self, port: &Port, end: u64) -> u64 {
        const BYTES_OF_LOCATION: u64 = 16;
        let count =
            if port.rate == Rate::Primitive { Mode::OutputPrimitivesEXT } else { Mode::OutputVertices };
        let elements =
            self.declared.mode(count).filter(|_| port.component == 0).map_or(0, |mode| mode.word(2));
        end.saturating_sub(port.location.into()).saturating_mul(BYTES_OF_LOCATION * u64::from(elements))
    }

    /// Vulkan counts every built-in. Position is the one that its layers count whether or not it is written.
    fn built_in_components(&self, storage: StorageClass) -> u64 {
        let built_ins = self.built_ins_of(storage).into_iter();
        let counted = built_ins.filter(|&(_, built_in, _)| built_in == BuiltIn::Position);
        counted.map(|(_, _, ty)| self.sizes.of(ty).packed / 4).fold(0, u64::saturating_add)
    }

    /// Each with the location after its last.
    fn flatten(&mut self, variable: Node<'m>) -> Vec<(Port, u64)> {
        let whole = Varying {
            ty: variable.data_type(),
            name: self.wording.name_of(variable),
            holder: None,
            location: None,
            component: 0,
            rate: Rate::Vertex,
        };
        let Some(mut whole) = whole.decorated(variable.decorations()) else { return Vec::new() };
        if is_arrayed(self.declared.stage, variable) {
            whole.ty = whole.ty.without_array();
        }
        // The next stage sees one view.
        if variable.is_decorated(Decoration::PerViewNV) {
            whole.ty = whole.ty.without_array();
        }

        let mut ports = Vec::new();
        let mut open = vec![whole];
        let mut next = None::<u64>;
        let mut budget = MOST_PARTS;
        while let Some(Varying { ty, name, holder, location, component, rate }) = open.pop() {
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
                        Varying {
                            ty: member,
                            name,
                            holder: Some((ty, n)),
                            location: None,
                            component: 0,
                            rate,
                        }
                        .decorated(ty.member_decorations(n)),
                    );
                }
            } else if let Some(first) = next {
                let place = match holder {
                    Some((block, member)) => self.wording.locate_member(variable.index(), block, member),
                    None => self.wording.locate(variable.index()),
                };
                let anchor = self.entry.anchor(name, self.with_line_of_use(place, variable));
                let end = first.saturating_add(self.sizes.of(ty).locations);
                let port = Port::new(
                    first.try_into().unwrap_or(u32::MAX),
                    component,
                    self.sizes.port_type(ty),
                    anchor,
                );
                let is_unused = !self.reached.contains_key(&Used::Variable(variable.index()));
                let index = variable.decoration_value(Decoration::Index).unwrap_or(0);
                ports.push((Port { index, rate, is_unused, ..port }, end));
                next = Some(end);
            }
        }
        ports
    }
}
