//! The rules about capabilities, extensions and versions, which checks of every family report.

shaderval_diagnostics::rules! {
    language: Spirv, spec: "SPIR-V: Capability";

    /// A module declares a capability for each instruction, operand and type that needs one.
    MISSING_CAPABILITY = "missing-capability", aliases: vuids![10689, 10690, 10691], codes: {
        /// An instruction or an operand has one of the capabilities that the grammar gives it.
        pub CAPABILITY_FOR_GRAMMAR = "capability-for-grammar";
        /// A scalar type has the capability for its width.
        pub CAPABILITY_FOR_TYPE = "capability-for-type";
        /// A dot product has the capability for its operands' types.
        pub CAPABILITY_FOR_DOT_PRODUCT = "capability-for-dot-product";
        /// An atomic on floats or on 64 bits has the capability for that.
        pub CAPABILITY_FOR_ATOMIC = "capability-for-atomic";
        /// A cooperative matrix has the capability for its component type, and in a shader the Vulkan memory model.
        pub CAPABILITY_FOR_MATRIX = "capability-for-matrix";
        /// In Vulkan, FPRoundingMode needs a capability for 16-bit storage.
        pub CAPABILITY_FOR_ROUNDING = "capability-for-rounding";
        /// A memory scope or memory semantics have the capability that they need.
        pub CAPABILITY_FOR_MEMORY_MODEL = "capability-for-memory-model";
        /// A storage image, an access to one and a gather mode have the capability that they need.
        pub CAPABILITY_FOR_IMAGE = "capability-for-image";
    };

    /// What the module's version of SPIR-V lacks comes from an extension that the module declares.
    MISSING_EXTENSION = "missing-extension", codes: {
        /// What no version of SPIR-V has comes from a declared extension.
        pub EXTENSION_NOT_DECLARED = "extension-not-declared";
        /// What a later version of SPIR-V has comes from a declared extension until then.
        pub EXTENSION_OR_LATER_VERSION = "extension-or-later-version";
    };

    /// The module's version is one that its environment takes, and has what the module uses.
    ///
    /// The compiler's and the validator's `--target-env` must agree.
    SPIRV_VERSION = "spirv-version", codes: {
        /// The module's version is one that its environment takes.
        pub VERSION_ABOVE_ENVIRONMENT = "version-above-environment";
        /// The module's version has all that the module uses.
        pub NEEDS_LATER_VERSION = "needs-later-version";
        /// The module uses nothing that its version has dropped.
        pub REMOVED_FROM_VERSION = "removed-from-version";
        /// The module uses no reserved instruction.
        pub RESERVED_INSTRUCTION = "reserved-instruction";
    };
}
