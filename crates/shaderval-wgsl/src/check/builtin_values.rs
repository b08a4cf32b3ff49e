//! The built-in inputs and outputs: their types, stages and extensions.

use shaderval_stages::Stage::{self, *};

use crate::extensions::Extension;
use crate::summary::Scope;
use crate::types::Scalar::{F32, U32};
use crate::types::{Count, Type};

words! { Direction { In = "input", Out = "output", } }

words! {
    BuiltinValue {
        Position = "position", VertexIndex = "vertex_index", InstanceIndex = "instance_index",
        ClipDistances = "clip_distances", FrontFacing = "front_facing", FragDepth = "frag_depth",
        PrimitiveIndex = "primitive_index", SampleIndex = "sample_index", SampleMask = "sample_mask",
        LocalId = "local_invocation_id", LocalIndex = "local_invocation_index", GlobalId = "global_invocation_id",
        GlobalIndex = "global_invocation_index", WorkgroupId = "workgroup_id", WorkgroupIndex = "workgroup_index",
        NumWorkgroups = "num_workgroups", SubgroupInvocationId = "subgroup_invocation_id",
        SubgroupSize = "subgroup_size", SubgroupId = "subgroup_id", NumSubgroups = "num_subgroups",
        // From here on they are wgpu's.
        ViewIndex = "view_index", DrawIndex = "draw_index", Barycentric = "barycentric",
        LinearBarycentric = "barycentric_no_perspective",
        TaskSize = "mesh_task_size", CullPrimitive = "cull_primitive", PointIndex = "point_index",
        LineIndices = "line_indices", TriangleIndices = "triangle_indices", Vertices = "vertices",
        Primitives = "primitives", VertexCount = "vertex_count", PrimitiveCount = "primitive_count",
        RayId = "ray_invocation_id", RayCount = "num_ray_invocations", CustomData = "instance_custom_data",
        GeometryIndex = "geometry_index", WorldOrigin = "world_ray_origin", WorldDirection = "world_ray_direction",
        ObjectOrigin = "object_ray_origin", ObjectDirection = "object_ray_direction", RayMin = "ray_t_min",
        RayMax = "ray_t_current_max", ObjectToWorld = "object_to_world", WorldToObject = "world_to_object",
        HitKind = "hit_kind",
    }
}

use BuiltinValue::*;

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
            ClipDistances => Type::array(Type::Vector(1, F32), Count::Fixed(8)),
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
