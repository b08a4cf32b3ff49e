//! The declarations of scalar, vector and matrix types.

use shaderval_spirv_syntax::FPEncoding;

use super::prelude::*;
use super::requirements::CAPABILITY_FOR_TYPE;

rules! {
    language: Spirv, spec: "SPIR-V: Type-Declaration Instructions";

    /// An integer or float type has a width, a signedness and an encoding that exist.
    SCALAR_TYPE = "scalar-type", codes: {
        /// An integer has a width that exists.
        INTEGER_WIDTH = "integer-width";
        /// With the Kernel capability, an integer's signedness is 0.
        SIGNED_INTEGER_IN_KERNEL = "signed-integer-in-kernel";
        /// A signedness is 0 or 1.
        INTEGER_SIGNEDNESS = "integer-signedness";
        /// A float has a width that its encoding allows.
        FLOAT_WIDTH = "float-width";
    };

    /// A vector has 2, 3 or 4 scalars, or more with a capability. A matrix has 2, 3 or 4 float vectors.
    VECTOR_TYPE = "vector-type", aliases: vuids![12295], codes: {
        /// A vector's components are scalars.
        VECTOR_COMPONENT_TYPE = "vector-component-type";
        /// The size of an OpTypeVectorIdEXT is a 32-bit integer constant.
        VECTOR_SIZE_NOT_CONSTANT = "vector-size-not-constant";
        /// A vector has a number of components that the module's capabilities allow.
        VECTOR_SIZE = "vector-size";
        /// A matrix's columns are float vectors.
        MATRIX_COLUMN_TYPE = "matrix-column-type";
        /// A matrix has 2, 3 or 4 columns.
        MATRIX_COLUMN_COUNT = "matrix-column-count";
    };
}

pub fn integer(ty: Node<'_>) -> Checked {
    use Capability as C;
    let facts = ty.facts();
    let width = ty.word(0);
    let signedness = ty.word(1);
    ensure!(width > 0, INTEGER_WIDTH, "an integer cannot have 0 bits");
    let enablers: &[C] = match width {
        4 => &[C::Int4TypeINTEL, C::ArbitraryPrecisionIntegersALTERA],
        8 => &[
            C::Int8,
            C::StorageBuffer8BitAccess,
            C::StoragePushConstant8,
            C::WorkgroupMemoryExplicitLayout8BitAccessKHR,
        ],
        16 if facts.has_any(STORES_16_BITS) => &[],
        16 => &[C::Int16],
        32 => &[],
        64 => &[C::Int64],
        _ if facts.has(C::ArbitraryPrecisionIntegersALTERA) => &[],
        _ => fail!(INTEGER_WIDTH, "an integer has 8, 16, 32 or 64 bits, not {}", width),
    };
    if let [first, ..] = *enablers {
        ensure!(
            facts.has_any(enablers),
            CAPABILITY_FOR_TYPE,
            "{}-bit integers need the capability {}",
            width,
            first
        );
    }
    let fault = match signedness {
        1 if facts.has(C::Kernel) => {
            fault!(SIGNED_INTEGER_IN_KERNEL, "with the Kernel capability, the signedness must be 0")
        }
        0 | 1 => return Ok(()),
        _ => fault!(INTEGER_SIGNEDNESS, "the signedness is 0 or 1, not {}", signedness),
    };
    Err(fault.tolerated_if(width != 32))
}

pub const STORES_16_BITS: &[Capability] = &[
    Capability::StorageBuffer16BitAccess,
    Capability::StoragePushConstant16,
    Capability::StorageInputOutput16,
    Capability::WorkgroupMemoryExplicitLayout16BitAccessKHR,
];

pub fn float(ty: Node<'_>) -> Checked {
    let facts = ty.facts();
    let width = ty.word(0);
    if ty.arg_count() > 1 {
        let encoding = FPEncoding(ty.word(1));
        let encoded_width = match encoding {
            FPEncoding::BFloat16KHR => 16,
            FPEncoding::Float6E2M3EXT | FPEncoding::Float6E3M2EXT => 6,
            FPEncoding::Float4E2M1EXT => 4,
            _ => 8,
        };
        ensure!(
            width == encoded_width,
            FLOAT_WIDTH,
            "{} has {} bits, not {}",
            encoding.name(),
            encoded_width,
            width
        );
        return Ok(());
    }
    let has_half = || {
        facts.has_any(&[Capability::Float16, Capability::Float16Buffer])
            || facts.has_any(STORES_16_BITS)
            || facts.uses(Extension::SPV_AMD_gpu_shader_half_float)
            || facts.uses(Extension::SPV_AMD_gpu_shader_half_float_fetch)
    };
    match width {
        16 if !has_half() => fail!(CAPABILITY_FOR_TYPE, "16-bit floats need the capability Float16"),
        64 if !facts.has(Capability::Float64) => {
            fail!(CAPABILITY_FOR_TYPE, "64-bit floats need the capability Float64")
        }
        16 | 32 | 64 => Ok(()),
        _ => fail!(FLOAT_WIDTH, "a float with no encoding has 16, 32 or 64 bits, not {}", width),
    }
}

pub fn vector(ty: Node<'_>) -> Checked {
    let component = ty.arg(0);
    let is_scalar =
        component.is(SCALAR) || component.is_pointer() && ty.has(Capability::MaskedGatherScatterINTEL);
    ensure!(is_scalar, VECTOR_COMPONENT_TYPE, "a vector's components must be scalars, not {}", component);
    if ty.op() == Op::TypeVectorIdEXT {
        ty.expect(&VECTOR_SIZE_NOT_CONSTANT, 1, Const(I32))?;
        ensure!(
            ty.arg(1).op() == Op::SpecConstant || ty.arg(1).default_signed().is_none_or(|count| count > 0),
            VECTOR_SIZE,
            "a vector has at least 1 component"
        );
        return Ok(());
    }
    match ty.word(1) {
        2..=4 => Ok(()),
        1.. if ty.has(Capability::LongVectorEXT) => Ok(()),
        8 | 16 if ty.has(Capability::Vector16) => Ok(()),
        count => Err(fault!(VECTOR_SIZE[12295], "a vector has 2, 3 or 4 components, not {}", count)
            .hint("the capability Vector16 adds 8 and 16, and LongVectorEXT any count above 0")),
    }
}

pub fn matrix(ty: Node<'_>) -> Checked {
    let column = ty.arg(0);
    let count = ty.word(1);
    let is_vector = column.op() == Op::TypeVector && column.is(FLOAT.vector());
    ensure!(is_vector, MATRIX_COLUMN_TYPE, "a matrix's columns must be float vectors, not {}", column);
    ensure!((2..=4).contains(&count), MATRIX_COLUMN_COUNT, "a matrix has 2, 3 or 4 columns, not {}", count);
    Ok(())
}
