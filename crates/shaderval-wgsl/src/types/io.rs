//! What attributes say of the inputs and outputs of entry points.

use shaderval_wgsl_syntax::Span;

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

words! { Interpolation { Perspective = "perspective", Linear = "linear", Flat = "flat", PerVertex = "per_vertex", } }

words! { Sampling { Center = "center", Centroid = "centroid", Sample = "sample", First = "first", Either = "either", } }

/// What attributes say of an input or an output.
#[derive(Clone, Copy, Debug, Default)]
pub struct Io {
    pub location: Option<(u32, Span)>,
    pub builtin: Option<(BuiltinValue, Span)>,
    pub blend_source: Option<(u32, Span)>,
    pub interpolation: Option<(Interpolation, Option<Sampling>)>,
    pub is_per_primitive: bool,
    /// One of its attributes has a fault, so the rest say too little to judge it by.
    pub is_faulty: bool,
}

impl Io {
    pub fn describes_primitive(self) -> bool {
        self.builtin.map_or(self.is_per_primitive, |(builtin, _)| {
            !matches!(builtin, BuiltinValue::Position | BuiltinValue::ClipDistances)
        })
    }

    /// Its interpolation, with the defaults spelled out. `None` where it is no matter.
    pub fn interpolation_words(self) -> Option<String> {
        let (kind, sampling) = self.interpolation.unwrap_or((Interpolation::Perspective, None));
        let sampling =
            sampling.unwrap_or(if kind == Interpolation::Flat { Sampling::First } else { Sampling::Center });
        (kind != Interpolation::PerVertex && !self.is_per_primitive).then(|| format!("{kind}, {sampling}"))
    }

    pub fn is(self, wanted: Interpolation) -> bool {
        self.interpolation.is_some_and(|(kind, _)| kind == wanted)
    }

    pub fn shifted(mut self, by: u32) -> Self {
        let numbers = self.location.iter_mut().chain(&mut self.blend_source).map(|(_, span)| span);
        numbers
            .chain(self.builtin.iter_mut().map(|(_, span)| span))
            .for_each(|span| *span = span.shifted(by));
        self
    }
}
