//! Shader flags: the optional features that a shader uses. DXIL.rst lists them under "Shader Flags".

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
    pub struct Flags: u64 {
        const DOUBLES = 1 << 2;
        const RAW_BUFFERS = 1 << 4;
        const LOW_PRECISION = 1 << 5;
        const DOUBLE_EXTENSIONS = 1 << 6;
        const MSAD = 1 << 7;
        const LAYER_INDEX = 1 << 9;
        const INNER_COVERAGE = 1 << 10;
        const STENCIL = 1 << 11;
        const TILED = 1 << 12;
        const WIDE_UAV_LOADS = 1 << 13;
        const LEVEL_9_COMPARISON = 1 << 14;
        const MANY_UAVS = 1 << 15;
        const UAVS_EVERYWHERE = 1 << 16;
        const MODEL_4_RAW_BUFFERS = 1 << 17;
        const ORDERED_UAVS = 1 << 18;
        const WAVES = 1 << 19;
        const INT64 = 1 << 20;
        const VIEW_ID = 1 << 21;
        const BARYCENTRICS = 1 << 22;
        const NATIVE_16_BITS = 1 << 23;
        const SHADING_RATE = 1 << 24;
        const RAYTRACING_1_1 = 1 << 25;
        const SAMPLER_FEEDBACK = 1 << 26;
        const TYPED_ATOMICS_64 = 1 << 27;
        const SHARED_ATOMICS_64 = 1 << 28;
        const MESH_DERIVATIVES = 1 << 29;
        const RESOURCE_HEAP = 1 << 30;
        const SAMPLER_HEAP = 1 << 31;
        const HEAP_ATOMICS_64 = 1 << 32;
        const UAVS_DO_NOT_ALIAS = 1 << 33;
        const ADVANCED_TEXTURES = 1 << 34;
        const WRITABLE_MULTISAMPLED = 1 << 35;
        const COMPARED_GRADIENTS = 1 << 37;
        const COMMAND_INFORMATION = 1 << 38;
        /// Only a library's function has this and the next, in the part RDAT.
        const USES_DERIVATIVES = 1 << 39;
        const NEEDS_GROUP = 1 << 40;
    }
}

/// Each flag's bit among the features of the parts SFI0 and RDAT.
const FEATURE_BITS: [(Flags, u32); 32] = [
    (Flags::DOUBLES, 0),
    (Flags::MODEL_4_RAW_BUFFERS, 1),
    (Flags::UAVS_EVERYWHERE, 2),
    (Flags::MANY_UAVS, 3),
    (Flags::DOUBLE_EXTENSIONS, 5),
    (Flags::MSAD, 6),
    (Flags::LEVEL_9_COMPARISON, 7),
    (Flags::TILED, 8),
    (Flags::STENCIL, 9),
    (Flags::INNER_COVERAGE, 10),
    (Flags::WIDE_UAV_LOADS, 11),
    (Flags::ORDERED_UAVS, 12),
    (Flags::LAYER_INDEX, 13),
    (Flags::WAVES, 14),
    (Flags::INT64, 15),
    (Flags::VIEW_ID, 16),
    (Flags::BARYCENTRICS, 17),
    (Flags::SHADING_RATE, 19),
    (Flags::RAYTRACING_1_1, 20),
    (Flags::SAMPLER_FEEDBACK, 21),
    (Flags::TYPED_ATOMICS_64, 22),
    (Flags::SHARED_ATOMICS_64, 23),
    (Flags::MESH_DERIVATIVES, 24),
    (Flags::RESOURCE_HEAP, 25),
    (Flags::SAMPLER_HEAP, 26),
    (Flags::HEAP_ATOMICS_64, 28),
    (Flags::ADVANCED_TEXTURES, 29),
    (Flags::WRITABLE_MULTISAMPLED, 30),
    (Flags::COMPARED_GRADIENTS, 31),
    (Flags::COMMAND_INFORMATION, 32),
    (Flags::USES_DERIVATIVES, 40),
    (Flags::NEEDS_GROUP, 41),
];
const MINIMUM_PRECISION_FEATURE: u64 = 1 << 4;
const NATIVE_16_BITS_FEATURE: u64 = 1 << 18;

impl Flags {
    /// Itself if the condition holds, and else none.
    #[inline]
    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::empty() }
    }

    /// As the parts SFI0 and RDAT store them.
    pub fn features(self) -> u64 {
        let precision = match (self.contains(Self::LOW_PRECISION), self.contains(Self::NATIVE_16_BITS)) {
            (false, _) => 0,
            (true, false) => MINIMUM_PRECISION_FEATURE,
            (true, true) => NATIVE_16_BITS_FEATURE,
        };
        FEATURE_BITS
            .iter()
            .filter(|&&(flag, _)| self.contains(flag))
            .fold(precision, |all, &(_, bit)| all | 1 << bit)
    }
}
