//! The built-in inputs and outputs: their types, stages and extensions.

use shaderval_stages::Stage::{self, *};

use crate::extensions::Extension;
use crate::interface::Scope;
use crate::types::BuiltinValue::{self, *};
use crate::types::Scalar::{F32, U32};
use crate::types::{Count, Direction, Type};

const MOST_CLIP_DISTANCES: u32 = 8;

impl BuiltinValue {
    pub fn is_native(self) -> bool {
        self as u8 >= ViewIndex as u8
    }

    pub fn stages(self, direction: Direction) -> &'static [Stage] {
        let (inputs, outputs): (&[_], &[_]) = match self {
            Position => (&[Fragment], &[Vertex, Mesh]),
            VertexIndex => (&[Vertex], &[]),
            InstanceIndex => (&[Vertex, AnyHit, ClosestHit], &[]),
            ClipDistances => (&[], &[Vertex, Mesh]),
            FrontFacing | SampleIndex | Barycentric | LinearBarycentric => (&[Fragment], &[]),
            PrimitiveIndex => (&[Fragment, AnyHit, ClosestHit], &[Mesh]),
            FragDepth => (&[], &[Fragment]),
            SampleMask => (&[Fragment], &[Fragment]),
            SubgroupInvocationId | SubgroupSize => (&[Compute, Task, Mesh, Fragment], &[]),
            ViewIndex => (&[Vertex, Fragment, Task, Mesh], &[]),
            DrawIndex => (&[Vertex, Task, Mesh], &[]),
            TaskSize => (&[], &[Task]),
            CullPrimitive | PointIndex | LineIndices | TriangleIndices => (&[], &[Mesh]),
            Vertices | Primitives | VertexCount | PrimitiveCount => (&[], &[]),
            RayId | RayCount => (&[RayGeneration, AnyHit, ClosestHit, Miss], &[]),
            WorldOrigin | WorldDirection | RayMin | RayMax => (&[AnyHit, ClosestHit, Miss], &[]),
            CustomData | GeometryIndex | ObjectOrigin | ObjectDirection | ObjectToWorld | WorldToObject
            | HitKind => (&[AnyHit, ClosestHit], &[]),
            LocalId | LocalIndex | GlobalId | GlobalIndex | WorkgroupId | WorkgroupIndex | NumWorkgroups
            | SubgroupId | NumSubgroups => (&[Compute, Task, Mesh], &[]),
        };
        if direction == Direction::In { inputs } else { outputs }
    }

    /// For clip distances, the longest. `None` for the arrays of a mesh.
    pub fn ty(self) -> Option<Type> {
        Some(match self {
            Vertices | Primitives => return None,
            Position => Type::Vector(4, F32),
            ClipDistances => Type::array(Type::Vector(1, F32), Count::Fixed(MOST_CLIP_DISTANCES)),
            FrontFacing | CullPrimitive => Type::BOOL,
            FragDepth | RayMin | RayMax => Type::Vector(1, F32),
            LocalId | GlobalId | WorkgroupId | NumWorkgroups | TaskSize | TriangleIndices | RayId
            | RayCount => Type::Vector(3, U32),
            Barycentric | LinearBarycentric | WorldOrigin | WorldDirection | ObjectOrigin
            | ObjectDirection => Type::Vector(3, F32),
            LineIndices => Type::Vector(2, U32),
            ObjectToWorld | WorldToObject => Type::Matrix(4, 3, F32),
            _ => Type::U32,
        })
    }

    pub fn extension(self) -> Option<Extension> {
        match self {
            ClipDistances => Some(Extension::ClipDistances),
            PrimitiveIndex => Some(Extension::PrimitiveIndex),
            SubgroupInvocationId | SubgroupSize | SubgroupId | NumSubgroups => Some(Extension::Subgroups),
            DrawIndex => Some(Extension::DrawIndex),
            _ if (TaskSize as u8..=PrimitiveCount as u8).contains(&(self as u8)) => {
                Some(Extension::MeshShader)
            }
            _ => None,
        }
    }

    pub fn uniform_in(self, stage: Stage) -> Option<Scope> {
        match self {
            WorkgroupId | NumWorkgroups | NumSubgroups => Some(Scope::Workgroup),
            SubgroupSize if stage != Fragment => Some(Scope::Workgroup),
            SubgroupId => Some(Scope::Subgroup),
            _ => None,
        }
    }

    /// Two that give the same one cannot both be in an interface.
    pub fn slot(self) -> Self {
        match self {
            LinearBarycentric => Barycentric,
            PointIndex | LineIndices => TriangleIndices,
            _ => self,
        }
    }
}
