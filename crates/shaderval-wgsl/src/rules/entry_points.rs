//! The rules of entry points.

rules! {
    language: Wgsl, spec: "WGSL: Entry Points";

    /// An entry point has one stage. A compute shader has a workgroup size, and a vertex shader a position.
    pub ENTRY_POINT = "entry-point", codes: {
        /// An entry point has one stage.
        pub SEVERAL_STAGES = "several-stages";
        /// A compute, task or mesh shader has a workgroup size.
        pub MISSING_WORKGROUP_SIZE = "missing-workgroup-size";
        /// No other function has a workgroup size.
        pub STRAY_WORKGROUP_SIZE = "stray-workgroup-size";
        /// An entry point has the outputs that its stage needs.
        pub MISSING_OUTPUT = "missing-output";
        /// A mesh or ray shader returns nothing.
        pub STRAY_RESULT = "stray-result";
        /// Only a fragment shader has `@early_depth_test`.
        pub STRAY_DEPTH_TEST = "stray-depth-test";
        /// A task, hit or miss shader names its payload.
        pub MISSING_PAYLOAD = "missing-payload";
        /// Only a stage that has a payload names one.
        pub STRAY_PAYLOAD = "stray-payload";
        /// A payload or a mesh is a variable in the address space for it.
        pub STAGE_VARIABLE = "stage-variable";
        /// A mesh is a struct of its four built-ins.
        pub MESH_MEMBERS = "mesh-members";
        /// A mesh's vertices and primitives are arrays of structs.
        pub MESH_ARRAYS = "mesh-arrays";
    };

    /// Each input and output has either a location or a built-in, with a type, stage and direction that suit it.
    ///
    /// No location or built-in stands twice, structs do not nest, and integers are interpolated flat.
    pub SHADER_IO = "shader-io", codes: {
        /// Each input and output has a location or a built-in.
        pub UNBOUND_IO = "unbound-io";
        /// None has both.
        pub LOCATION_AND_BUILTIN = "location-and-builtin";
        /// A struct of inputs or outputs holds no struct.
        pub NESTED_IO = "nested-io";
        /// A location is used once.
        pub REPEATED_LOCATION = "repeated-location";
        /// A built-in is used once.
        pub REPEATED_BUILTIN = "repeated-builtin";
        /// A location has a number, or a vector of them.
        pub LOCATION_TYPE = "location-type";
        /// Only the stages that draw have locations.
        pub STRAY_LOCATION = "stray-location";
        /// `@interpolate` and `@blend_src` stand beside a location.
        pub MISSING_LOCATION = "missing-location";
        /// A built-in is one that WGSL has.
        pub UNKNOWN_BUILTIN = "unknown-builtin";
        /// A built-in has its type.
        pub BUILTIN_TYPE = "builtin-type";
        /// A built-in suits its stage and its direction.
        pub BUILTIN_STAGE = "builtin-stage";
        /// Only `frag_depth` has a second argument.
        pub STRAY_DEPTH_MODE = "stray-depth-mode";
        /// That argument is `less` or `greater`.
        pub UNKNOWN_DEPTH_MODE = "unknown-depth-mode";
        /// Only a position is `@invariant`.
        pub STRAY_INVARIANT = "stray-invariant";
        /// An interpolation is a known kind.
        pub UNKNOWN_INTERPOLATION = "unknown-interpolation";
        /// A sampling is a known kind.
        pub UNKNOWN_SAMPLING = "unknown-sampling";
        /// A sampling goes with its interpolation.
        pub SAMPLING_MISMATCH = "sampling-mismatch";
        /// An integer has no interpolation but `flat`.
        pub INTEGER_INTERPOLATION = "integer-interpolation";
        /// An integer between stages says that it is `flat`.
        pub INTEGER_NOT_FLAT = "integer-not-flat";
        /// A struct with `@blend_src` has just sources 0 and 1, of one type, at location 0.
        pub BLEND_SOURCE_PAIR = "blend-source-pair";
        /// Only a fragment shader's output has `@blend_src`.
        pub STRAY_BLEND_SOURCE = "stray-blend-source";
        /// A `per_vertex` input is an array of three.
        pub PER_VERTEX_TYPE = "per-vertex-type";
        /// Only a fragment shader's input is `per_vertex`.
        pub STRAY_PER_VERTEX = "stray-per-vertex";
        /// Only what a mesh shader passes to a fragment shader is `@per_primitive`.
        pub STRAY_PER_PRIMITIVE = "stray-per-primitive";
        /// A mesh's vertices and primitives each have only outputs of their own kind.
        pub MESH_RATE = "mesh-rate";
    };

    /// A resource, and nothing else, has a group and a binding. No entry point uses two with the same pair, or
    /// two `immediate` variables.
    pub BINDING = "binding", codes: {
        /// A resource has a group and a binding.
        pub MISSING_BINDING = "missing-binding";
        /// No other variable has them.
        pub STRAY_BINDING = "stray-binding";
        /// No entry point uses two resources with one group and binding.
        pub SHARED_BINDING = "shared-binding";
        /// No entry point uses two `immediate` variables.
        pub TWO_IMMEDIATES = "two-immediates";
    };

    /// An entry point reaches only operations and variables that its stage may use.
    pub STAGE = "stage", codes: {
        /// Only a fragment shader reaches derivatives, implicit sampling and `discard`.
        pub FRAGMENT_ONLY = "fragment-only";
        /// Only a shader with a workgroup reaches barriers and `workgroup` variables.
        pub COMPUTE_ONLY = "compute-only";
        /// No vertex shader reaches writable resources or subgroup operations.
        pub NOT_IN_VERTEX = "not-in-vertex";
        /// Only task and mesh shaders reach a task payload.
        pub TASK_PAYLOAD_STAGE = "task-payload-stage";
        /// Only ray generation, closest-hit and miss shaders trace rays.
        pub TRACE_STAGE = "trace-stage";
        /// Only hit and miss shaders reach an incoming payload.
        pub INCOMING_RAY_STAGE = "incoming-ray-stage";
        /// An entry point uses only the task payload that it names.
        pub UNNAMED_PAYLOAD = "unnamed-payload";
        /// A mesh shader only reads its payload.
        pub PAYLOAD_WRITTEN = "payload-written";
    };

    /// Under `--pipeline`, each `override` that an entry point uses has a value of its type.
    pub OVERRIDE_VALUE = "override-value", codes: {
        /// An override that has no default is given a value.
        pub OVERRIDE_UNSET = "override-unset";
        /// The value that is given fits the override's type.
        pub OVERRIDE_MISFIT = "override-misfit";
    };
}
