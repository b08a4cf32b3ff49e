//! Types that a module may store and convert, but not compute with.

use super::prelude::*;

rules! {
    language: Spirv, spec: "SPIR-V: Universal Validation Rules";

    /// With only a storage capability, an 8- or 16-bit value can be loaded, stored, copied and converted to
    /// another width, and lives only in the storage that the capability names.
    ///
    /// Declare Int8, Int16 or Float16 to compute with it.
    STORAGE_ONLY_TYPE = "storage-only-type", codes: {
        /// A storage-only value is made only by a load, a copy or a change of width.
        STORAGE_ONLY_RESULT = "storage-only-result";
        /// A storage-only value is only stored, copied or changed in width.
        STORAGE_ONLY_OPERAND = "storage-only-operand";
        /// Memory that holds storage-only values is not copied.
        pub STORAGE_ONLY_COPY = "storage-only-copy";
        /// A storage-only value lives only in the storage that its capability names.
        STORAGE_ONLY_VARIABLE = "storage-only-variable";
    };

    /// Floats with an explicit encoding, such as BFloat16 and the 8-bit formats, take part in no arithmetic,
    /// comparison, atomic or group instruction.
    ///
    /// Convert them to an IEEE float first.
    ENCODED_FLOAT_USE = "encoded-float-use";
}

pub fn check_result(inst: Node<'_>) -> Checked {
    let ty = inst.ty();
    if ty.holds(Contents::STORAGE_ONLY) {
        let is_allowed = match inst.op() {
            Op::Load => ty.is(NUMBERS.or(FLOAT.matrix())),
            among!(Op: Undef | CompositeExtract | CompositeInsert | CompositeConstruct | CompositeConstructReplicateEXT
                | VectorShuffle | VectorExtractDynamic | VectorInsertDynamic | Transpose | CopyLogical | Bitcast
                | ConvertFToU | ConvertFToS | ConvertSToF | ConvertUToF) => false,
            _ => !inst.is_constant(),
        };
        ensure!(
            is_allowed,
            STORAGE_ONLY_RESULT,
            "the module's capabilities let it store {}, but not make one this way",
            ty
        );
    }
    encoded(inst, RESULT)
}

pub fn check_argument(inst: Node<'_>, n: usize) -> Checked {
    let ty = inst.arg_ty(n);
    if ty.holds(Contents::STORAGE_ONLY) {
        let is_allowed = match inst.op() {
            Op::Store => ty.is(NUMBERS.or(FLOAT.matrix())),
            op => matches!(op, among!(Op: CopyObject | FConvert | SConvert | UConvert)),
        };
        ensure!(
            is_allowed,
            STORAGE_ONLY_OPERAND,
            "{} is {}, which the module's capabilities do not let it use this way",
            inst.operand(n),
            ty
        );
    }
    encoded(inst, n)
}

fn encoded(inst: Node<'_>, n: usize) -> Checked {
    let op = inst.op();
    let ty = inst.type_at(n);
    if !ty.holds(Contents::ENCODED_FLOAT) || !ty.scalar().exists() {
        return Ok(());
    }
    let within = |first: Op, last: Op| (first..=last).contains(&op);
    let computes = within(Op::SNegate, Op::VectorTimesScalar)
        || within(Op::VectorTimesMatrix, Op::OuterProduct)
        || within(Op::IsNan, Op::Unordered)
        || within(Op::FOrdEqual, Op::FUnordGreaterThanEqual)
        || within(Op::DPdx, Op::FwidthCoarse)
        || within(Op::AtomicLoad, Op::AtomicXor)
        || within(Op::GroupNonUniformElect, Op::GroupNonUniformQuadSwap)
        || op == Op::Dot && !ty.holds(Contents::BFLOAT16)
        || matches!(
            op,
            among!(Op: ExtInst | FmaKHR | AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT | GroupNonUniformRotateKHR)
        );
    ensure!(!computes, ENCODED_FLOAT_USE, "{} must be an IEEE float, but is {}", inst.subject(n), ty);
    Ok(())
}

/// Whether a variable in `storage` may hold the storage-only types that it does.
pub fn check_variable(variable: Node<'_>, storage: StorageClass) -> Checked {
    use Capability as C;
    let ty = variable.data_type();
    let lacks = |contents, capability| ty.holds(contents) && !variable.has(capability);
    let is_buffer_block = ty.without_array().is_decorated(Decoration::BufferBlock);
    let (for_8, for_16): (&[C], &[C]) = match storage {
        StorageClass::StorageBuffer => (&[C::StorageBuffer8BitAccess], &[C::StorageBuffer16BitAccess]),
        StorageClass::Uniform if is_buffer_block => {
            (&[C::StorageBuffer8BitAccess], &[C::StorageBuffer16BitAccess])
        }
        StorageClass::Uniform => {
            (&[C::UniformAndStorageBuffer8BitAccess], &[C::UniformAndStorageBuffer16BitAccess])
        }
        StorageClass::PushConstant => (&[C::StoragePushConstant8], &[C::StoragePushConstant16]),
        StorageClass::Input | StorageClass::Output => (&[], &[C::StorageInputOutput16]),
        StorageClass::Workgroup => (
            &[C::WorkgroupMemoryExplicitLayout8BitAccessKHR],
            &[C::WorkgroupMemoryExplicitLayout16BitAccessKHR],
        ),
        _ => (&[], &[]),
    };
    let needs = [
        (Contents::INT8, C::Int8, for_8),
        (Contents::INT16, C::Int16, for_16),
        (Contents::FLOAT16, C::Float16, for_16),
    ];
    for (contents, full, for_storage) in needs {
        ensure!(
            !lacks(contents, full) || variable.facts().has_any(for_storage),
            STORAGE_ONLY_VARIABLE,
            "to hold {} in {} storage, declare the capability {}",
            ty,
            storage,
            one_of(for_storage.iter().chain([&full]).map(|capability| capability.name()))
        );
    }
    Ok(())
}
