//! What `enable` and `requires` may name.

use serde::{Deserialize, Serialize};

words! {
    #[derive(Serialize, Deserialize)]
    Extension {
        F16 = "f16", ClipDistances = "clip_distances", DualSourceBlending = "dual_source_blending",
        Subgroups = "subgroups", PrimitiveIndex = "primitive_index", SubgroupSizeControl = "subgroup_size_control",
        WideAtomics = "atomic_vec2u_min_max",
        // From here on they are wgpu's.
        DrawIndex = "draw_index", MeshShader = "wgpu_mesh_shader", PerVertex = "wgpu_per_vertex",
        RayPipeline = "wgpu_ray_tracing_pipeline", VertexReturn = "wgpu_ray_query_vertex_return", Float64 = "wgpu_f64",
        // These only unlock predeclared names.
        BindingArray = "wgpu_binding_array", RayQuery = "wgpu_ray_query", Int16 = "wgpu_int16",
        CooperativeMatrix = "wgpu_cooperative_matrix", Print = "wgpu_debug_printf",
    }
}

words! {
    /// These are always on.
    LanguageFeature {
        StorageTextures = "readonly_and_readwrite_storage_textures", PackedDot = "packed_4x8_integer_dot_product",
        PointerParameters = "unrestricted_pointer_parameters", PointerAccess = "pointer_composite_access",
        StandardLayout = "uniform_buffer_standard_layout", SubgroupId = "subgroup_id",
        SubgroupUniformity = "subgroup_uniformity", HandleLet = "texture_and_sampler_let",
        TextureFormats = "texture_formats_tier1", LinearIndexing = "linear_indexing",
        Immediate = "immediate_address_space", FragmentDepth = "fragment_depth", BufferView = "buffer_view",
        SwizzleAssignment = "swizzle_assignment",
    }
}

/// A set of the extensions that `enable` names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Extensions(u32);

impl Extension {
    pub fn is_native(self) -> bool {
        self as u8 >= Self::DrawIndex as u8
    }
}

impl Extensions {
    /// The set without the extensions that matter only to the declarations that mention their names.
    pub fn without_those_of_names(self) -> Self {
        Self(self.0 & ((1 << Extension::BindingArray as u32) - 1))
    }

    pub fn iter(self) -> impl Iterator<Item = Extension> {
        Extension::ALL.iter().copied().filter(move |&extension| self.contains(extension))
    }

    pub fn insert(&mut self, extension: Extension) {
        self.0 |= 1 << extension as u32;
    }

    pub fn contains(self, extension: Extension) -> bool {
        self.0 & 1 << extension as u32 != 0
    }
}

impl FromIterator<Extension> for Extensions {
    fn from_iter<I: IntoIterator<Item = Extension>>(extensions: I) -> Self {
        let mut set = Self::default();
        extensions.into_iter().for_each(|extension| set.insert(extension));
        set
    }
}
