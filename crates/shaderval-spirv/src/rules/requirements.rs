//! The rules about capabilities, extensions and versions, which checks of every family report.

shaderval_diagnostics::rules! {
    language: Spirv, spec: "SPIR-V: Capability";

    /// A module declares a capability for each instruction, operand and type that needs one.
    pub MISSING_CAPABILITY = "missing-capability", aliases: vuids![10689, 10690, 10691];

    /// What the module's version of SPIR-V lacks comes from an extension that the module declares.
    pub MISSING_EXTENSION = "missing-extension";

    /// The module's version is one that its environment takes, and has what the module uses.
    ///
    /// The compiler's and the validator's `--target-env` must agree.
    pub SPIRV_VERSION = "spirv-version";
}
