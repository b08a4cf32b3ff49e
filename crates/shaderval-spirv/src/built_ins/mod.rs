//! Vulkan's built-in variables, and the rules about them.

mod table;

use shaderval_diagnostics::rules;
use shaderval_spirv_syntax::BuiltIn;
use table::vuids_of;
pub use table::{Aspect, Direction, ROWS, Row, Type};

macro_rules! table_vuids {
    ($($aspect:ident),+; $($other:literal),*) => {{
        const COUNT: usize = vuids_of::<0>(&[$(Aspect::$aspect),+], &[$($other),*]).1;
        &vuids_of::<COUNT>(&[$(Aspect::$aspect),+], &[$($other),*]).0
    }};
}

rules! {
    language: Spirv, spec: "Vulkan: Built-In Variables";

    /// A built-in is used only from entry points of the stages that have it, and in the direction that each
    /// of them has it.
    BUILT_IN_STAGE = "built-in-stage", aliases: table_vuids!(Stage, NoInput, NoOutput; 4216, 4273, 4333, 4405), codes: {
        /// A built-in is used only in the stages that have it.
        pub BUILT_IN_IN_WRONG_STAGE = "built-in-in-wrong-stage";
        /// A stage uses a built-in only as the input or the output that it has.
        pub BUILT_IN_IN_WRONG_DIRECTION = "built-in-in-wrong-direction";
        /// Layer, ViewportIndex and PrimitiveId reach some stages only with a capability.
        pub BUILT_IN_WITHOUT_CAPABILITY = "built-in-without-capability";
        /// An entry point that uses FragDepth has the mode DepthReplacing.
        pub DEPTH_WITHOUT_MODE = "depth-without-mode";
        /// Vulkan has no built-in VertexId.
        pub VERTEX_ID_IN_VULKAN = "vertex-id-in-vulkan";
        /// In a mesh shader, only an output is PerPrimitiveEXT.
        pub PER_PRIMITIVE_MESH_INPUT = "per-primitive-mesh-input";
    };

    /// A built-in is a variable in Input or Output storage, as its specification says. WorkgroupSize is a
    /// constant.
    BUILT_IN_STORAGE = "built-in-storage", aliases: table_vuids!(Storage; 10635, 10880), codes: {
        /// A built-in that stands alone is no member of a struct.
        pub BUILT_IN_AS_MEMBER = "built-in-as-member";
        /// WorkgroupSize decorates a constant, or with TileShadingQCOM an input.
        pub WORKGROUP_SIZE_NOT_CONSTANT = "workgroup-size-not-constant";
        /// A built-in is in the storage class that its specification gives it.
        pub BUILT_IN_IN_WRONG_STORAGE = "built-in-in-wrong-storage";
        /// A tessellation level is decorated Patch.
        pub TESSELLATION_LEVEL_NOT_PATCH = "tessellation-level-not-patch";
    };

    /// A built-in has the type that its specification gives it.
    BUILT_IN_TYPE = "built-in-type", aliases: table_vuids!(Type; 10592, 10598, 10601), codes: {
        /// A built-in has the type that its specification gives it.
        pub BUILT_IN_OF_WRONG_TYPE = "built-in-of-wrong-type";
        /// A built-in is an array of vertices or primitives only in the stages that have several.
        pub BUILT_IN_ARRAYED_IN_WRONG_STAGE = "built-in-arrayed-in-wrong-stage";
        /// A struct that holds CullPrimitiveEXT is decorated Block.
        pub CULL_PRIMITIVE_OUTSIDE_BLOCK = "cull-primitive-outside-block";
    };
}

/// A built-in's row, with its position in [`ROWS`].
pub fn row_of(built_in: BuiltIn) -> Option<(usize, &'static Row)> {
    let position = ROWS.binary_search_by_key(&built_in, |row| row.built_in).ok()?;
    Some((position, &ROWS[position]))
}
