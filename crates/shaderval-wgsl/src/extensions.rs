//! What `enable` and `requires` may name.

words! {
    Extension {
        F16 = "f16", ClipDistances = "clip_distances", DualSourceBlending = "dual_source_blending",
        Subgroups = "subgroups", PrimitiveIndex = "primitive_index", SubgroupSizeControl = "subgroup_size_control",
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

#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct Extensions(u32);

impl Extensions {
    pub fn insert(&mut self, extension: Extension) {
        self.0 |= 1 << extension as u32;
    }

    pub fn contains(self, extension: Extension) -> bool {
        self.0 & 1 << extension as u32 != 0
    }
}
