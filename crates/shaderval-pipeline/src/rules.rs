//! All are off until `--link`, `[[pipelines]]`, `--device` or `--layout` asks for them.

use shaderval_diagnostics::rules;

use crate::limit::Limit;
use crate::vuids;

rules! {
    language: Any, spec: "Vulkan: Interface Matching; WebGPU: validating inter-stage interfaces";

    /// The entry points that are linked make one pipeline: one language, and one entry point for each stage.
    ///
    /// Where a file has several of a stage, name one with `--entry`, or as `FILE:ENTRY` in shaderval.toml.
    pub LINK_STAGES = "link-stages", aliases: vuids::STAGES, codes: {
        /// A pipeline has one entry point for each stage.
        pub STAGE_TWICE = "link-stage-twice";
        /// Each stage has the stages beside it that it needs, and none that cannot go with it.
        pub STAGE_ORDER = "link-stage-order";
        /// The files can be read, are of one language, and have the entry points that are named.
        pub SELECTION = "link-selection";
    };

    /// Each input of a stage has an output in the stage before, at its location and of its type.
    ///
    /// WebGPU also compares the interpolation, and Direct3D the semantic. A mesh shader's payload is the task
    /// shader's.
    pub LINK_INTERFACE = "link-interface", aliases: vuids::INTERFACES, codes: {
        /// The stage before writes every location and component that an input takes.
        pub NO_OUTPUT = "link-no-output";
        /// That holds even for an input which the shader never reads. Many drivers let it pass.
        pub UNREAD_INPUT = "unread-input";
        /// An input has the type of its output.
        pub OTHER_TYPE = "link-type";
        /// An input and its output have the same shape and sign. Vulkan's validation layers accept any shapes that
        /// fill the same components with numbers of the same kind and width, so this is a warning.
        pub OTHER_SHAPE = "link-shape", severity: Warning;
        /// An input and its output agree on their rate, their interpolation and their register.
        pub OTHER_DECORATION = "link-decoration";
        /// A mesh shader takes the payload that the task shader gives.
        pub PAYLOAD = "link-payload";
        /// In Direct3D, a domain shader declares every patch constant of the hull shader.
        pub PATCH_CONSTANTS = "link-patch-constants";
        /// The blocks of built-ins on both sides of an interface have the same members in the same order.
        pub BUILT_IN_BLOCK = "link-built-in-block";
    };

    /// In Vulkan, an output has more components than its input only with the feature `maintenance4`.
    ///
    /// Vulkan 1.3 has that feature. This is checked against each `--device`, or else against `--target-env`.
    pub LINK_VECTOR_SIZE = "link-vector-size", aliases: vuids::VECTOR_SIZE;

    /// Stages that use one binding agree on the kind of resource there.
    ///
    /// It is a warning if every `--device` has mutable descriptors.
    pub LINK_RESOURCE = "link-resource";

    /// Stages that share a buffer or push constants give a member of one name the same offset, scalar and stride.
    ///
    /// The APIs allow them to differ, but one of the stages then most likely reads the wrong bytes.
    pub LINK_MEMBER = "link-member", severity: Warning;

    /// The execution modes of a pipeline's stages fit together.
    ///
    /// In Direct3D, the hull and the domain shader agree on the domain and on the number of control points.
    pub LINK_MODES = "link-modes", aliases: vuids::MODES, codes: {
        /// One of the two tessellation stages gives the subdivision, and one the size of a patch.
        pub TESSELLATION_MODE_MISSING = "link-tessellation-mode-missing";
        /// What both tessellation stages give, they give alike.
        pub TESSELLATION_MODES_DIFFER = "link-tessellation-modes-differ";
        /// A geometry shader takes the primitive that tessellation makes.
        pub PRIMITIVE = "link-primitive";
        /// Only the last stage before rasterisation has transform feedback, and a pipeline of meshes has none.
        pub TRANSFORM_FEEDBACK = "link-transform-feedback";
        /// A mesh shader that follows a task shader has no DrawIndex.
        pub DRAW_INDEX = "link-draw-index";
        /// Tessellation that ends in points writes their size if, and only if, the device lets it.
        pub POINT_SIZE = "link-point-size";
    };
}

rules! {
    language: Any, spec: "Vulkan: Vulkan Environment for SPIR-V, Limits; WebGPU: Limits";

    /// Each device has the SPIR-V version, the capabilities, the extensions and the features that a shader needs.
    pub DEVICE_FEATURE = "device-feature", aliases: vuids::FEATURES, codes: {
        /// The device takes the module's version, its capabilities and its extensions.
        pub DEVICE_LACKS_DECLARED = "device-lacks-declared";
        /// The device has the feature or the property that an instruction, a variable or a mode needs.
        pub DEVICE_LACKS_FEATURE = "device-lacks-feature";
        /// The device has subgroup operations, cooperative types and tensors in the stage that uses them.
        pub DEVICE_LACKS_STAGE = "device-lacks-stage";
    };

    /// An entry point is within each device's limits: of its workgroup, its resources, and its inputs and outputs.
    ///
    /// `shaderval requires` lists what it needs.
    pub DEVICE_LIMIT = "device-limit", aliases: Limit::VUIDS, codes: {
        /// No amount is beyond the device's limit. One that fits the limit for update-after-bind descriptors is a
        /// warning.
        pub LIMIT_EXCEEDED = "device-limit-exceeded";
        /// Every value that an amount depends on is given.
        pub AMOUNT_UNKNOWN = "device-limit-unknown", severity: Warning;
    };

    /// A shader keeps the rules that its API applies when a pipeline is made, whatever the device.
    ///
    /// Neither spirv-val nor WGSL's own rules include these, so they apply only with `--device`. One that
    /// Vulkan's validation layers do not enforce gives a warning.
    pub DEVICE_CREATION = "device-creation", aliases: vuids::CREATION;
}

rules! {
    language: Any, spec: "Vulkan: Pipeline Layouts, Vertex Input Description; WebGPU: GPUPipelineLayout";

    /// A shader fits the layout that the host gives it, as `--layout` describes that.
    ///
    /// `shaderval reflect --format json` writes such a file.
    pub HOST_LAYOUT = "host-layout", aliases: vuids::LAYOUT, codes: {
        /// The layout has each binding that an entry point uses.
        pub BINDING_MISSING = "host-binding-missing";
        /// The binding is visible to the entry point's stage.
        pub BINDING_HIDDEN = "host-binding-hidden";
        /// The binding has the kind of resource that the shader declares.
        pub BINDING_KIND = "host-binding-kind";
        /// The binding has as many descriptors as the shader declares.
        pub BINDING_COUNT = "host-binding-count";
        /// The layout allows the shader's access. In WebGPU the two are the same, except that a texture which is only
        /// written may have a slot for reading too.
        pub BINDING_ACCESS = "host-binding-access";
        /// The stage's push constants are as large as the shader's block.
        pub PUSH_CONSTANTS = "host-push-constants";
        /// The layout supplies each location of each input of a vertex shader, with the same kind of number.
        pub VERTEX_ATTRIBUTE = "host-vertex-attribute";
        /// Each member of a buffer has the kind of number, the offset, the size and the strides that the layout gives it.
        pub MEMBER = "host-member";
        /// A texture has the dimension, the sample type, the format and the attachment that the layout gives it, and a
        /// sampler compares if the layout's does.
        pub TEXTURE = "host-texture";
        /// A binding, an input or an output is where the layout has its name.
        pub NAME_MOVED = "host-name-moved";
        /// An output, or an input from another stage, has a place in the layout, and the type that it has there.
        pub VARYING = "host-varying";
        /// The workgroup has the layout's size, and each constant has the layout's id, type and default.
        pub SETTING = "host-setting";
    };
}
