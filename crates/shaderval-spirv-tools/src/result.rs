//! `spv_result_t`.

use shaderval_diagnostics::Diagnostic;

/// The values of the header's `spv_result_t` that this library gives.
#[repr(i32)]
#[derive(Clone, Copy)]
pub enum SpvResult {
    Success = 0,
    Internal = -1,
    InvalidPointer = -3,
    InvalidBinary = -4,
    InvalidDiagnostic = -8,
    InvalidId = -10,
    InvalidControlFlow = -11,
    InvalidLayout = -12,
    InvalidCapability = -13,
    InvalidData = -14,
    MissingExtension = -15,
    WrongVersion = -16,
}

impl SpvResult {
    /// Chooses the result by the subject of the rule. The real library may choose another for the same fault.
    pub fn of(error: &Diagnostic) -> Self {
        match error.rule().name {
            "internal-error" => Self::Internal,
            "file-format" | "file-size" | "unsupported" | "instruction-encoding" => Self::InvalidBinary,
            "module-layout" | "function-layout" => Self::InvalidLayout,
            "missing-capability" | "environment-capability" => Self::InvalidCapability,
            "undefined-id" | "id-dominance" | "id-kind" | "forward-reference" | "result-id" => {
                Self::InvalidId
            }
            "block-order"
            | "construct-entry"
            | "construct-exit"
            | "merge-block-reused"
            | "switch-fallthrough"
            | "unstructured-loop"
            | "unstructured-selection" => Self::InvalidControlFlow,
            "missing-extension" => Self::MissingExtension,
            "spirv-version" => Self::WrongVersion,
            _ => Self::InvalidData,
        }
    }
}
