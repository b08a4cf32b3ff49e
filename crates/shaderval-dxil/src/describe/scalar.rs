//! The numbers of DXIL, as descriptions name them.

use shaderval_pipeline::Scalar;

use crate::tables::Component;

pub fn scalar(component: Component) -> Scalar {
    use Component::*;
    match component {
        I16 => Scalar::Signed(16),
        I32 => Scalar::Signed(32),
        I64 => Scalar::Signed(64),
        U16 => Scalar::Unsigned(16),
        U64 => Scalar::Unsigned(64),
        F16 | SNormF16 | UNormF16 => Scalar::Float(16),
        F32 | SNormF32 | UNormF32 => Scalar::Float(32),
        F64 | SNormF64 | UNormF64 => Scalar::Float(64),
        _ => Scalar::Unsigned(32),
    }
}
