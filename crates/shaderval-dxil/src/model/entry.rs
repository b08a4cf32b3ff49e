//! An entry point and its properties. A number that may be out of range is kept as it was stored.

use shaderval_engine::Hashed;

use super::element::{Element, Signatures};
use crate::tables::{Domain, Launch, ShaderKind};

/// What the check of an entry point's body reads of it.
#[derive(Debug, Hash)]
pub struct Interface {
    pub kind: ShaderKind,
    pub launch: Launch,
    pub signatures: Signatures<Vec<Element>>,
    pub domain: Option<Domain>,
    /// How many vertices or control points it has as inputs.
    pub input_vertices: u32,
    /// A bit for each stream that a geometry shader writes.
    pub streams: u32,
    /// The size of the payload of a mesh or amplification shader, in bytes.
    pub payload_size: u32,
}

pub struct Entry {
    /// A position among the module's functions.
    pub function: usize,
    pub name: String,
    pub interface: Hashed<Interface>,
    pub state: State,
}

/// An entry point's properties. Those of other stages are zero.
#[derive(Debug, Default)]
pub struct State {
    pub threads: [u32; 3],
    pub geometry: Geometry,
    pub tessellation: Tessellation,
    pub mesh: Mesh,
    /// The size of a ray's payload, or of a callable shader's parameter.
    pub ray_payload_size: u32,
    pub ray_attribute_size: u32,
    /// An entry point should have at most one.
    pub wave_sizes: Vec<WaveSize>,
    /// `None` if it has no property of a node.
    pub node: Option<WorkNode>,
    pub root_signature: Option<Vec<u8>>,
}

#[derive(Debug, Default)]
pub struct Geometry {
    pub input_primitive: u32,
    pub most_vertices: u32,
    pub streams: u32,
    pub output_topology: u32,
    pub instances: u32,
}

impl Geometry {
    /// `None` if there is no such primitive.
    pub fn input_vertices(&self) -> Option<u32> {
        const LINE_WITH_ADJACENCY: u32 = 6;
        const TRIANGLE_WITH_ADJACENCY: u32 = 7;
        const FIRST_PATCH: u32 = 8;
        const LAST_PATCH: u32 = 39;
        match self.input_primitive {
            // A point, a line or a triangle.
            vertices @ 1..=3 => Some(vertices),
            LINE_WITH_ADJACENCY => Some(4),
            TRIANGLE_WITH_ADJACENCY => Some(6),
            patch @ FIRST_PATCH..=LAST_PATCH => Some(patch - FIRST_PATCH + 1),
            _ => None,
        }
    }
}

/// The settings of a hull or a domain shader.
#[derive(Debug, Default)]
pub struct Tessellation {
    pub patch_function: Option<usize>,
    pub input_points: u32,
    pub output_points: u32,
    pub domain: u32,
    pub partitioning: u32,
    pub output_primitive: u32,
    pub most_factor: f64,
}

/// The settings of a mesh or an amplification shader.
#[derive(Debug, Default)]
pub struct Mesh {
    pub most_vertices: u32,
    pub most_primitives: u32,
    pub output_topology: u32,
    pub payload_size: u32,
}

/// 0 stands for a size that is not given.
#[derive(Clone, Copy, Debug, Default)]
pub struct WaveSize {
    pub is_range: bool,
    pub least: u32,
    pub most: u32,
    pub preferred: u32,
}

#[derive(Debug, Default)]
pub struct NodeId {
    pub name: String,
    pub index: u32,
}

/// A node of a work graph.
#[derive(Debug, Default)]
pub struct WorkNode {
    pub launch: u32,
    pub is_program_entry: bool,
    pub id: NodeId,
    pub local_root_table: Option<u32>,
    pub shares_input_of: NodeId,
    pub dispatch_grid: [u32; 3],
    pub most_dispatch_grid: [u32; 3],
    pub most_recursion: u32,
    pub inputs: Vec<NodePort>,
    pub outputs: Vec<NodePort>,
}

/// A node's input or output.
#[derive(Debug, Default)]
pub struct NodePort {
    pub flags: u32,
    pub target: NodeId,
    pub record_size: u32,
    pub record_alignment: u32,
    /// Where the record holds a dispatch grid: its offset, the type of its components, and their number.
    pub record_grid: [u32; 3],
    pub most_records: u32,
    pub most_records_per_node: u32,
    pub shares_budget_with: Option<u32>,
    pub array_size: u32,
    pub allows_sparse_nodes: bool,
}
