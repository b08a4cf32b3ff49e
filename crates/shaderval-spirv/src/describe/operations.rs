//! What one instruction needs of a Vulkan device, beyond the capabilities that the module declares.

use shaderval_pipeline::{Limit, Need};
use shaderval_spirv_syntax::{
    Capability, Decoration, FPFastMathMode, ImageFormat, ImageOperands, Op, Scope, StorageClass,
};

use super::used::{Add, Used, amount, feature, forbidden};
use crate::module::Node;
use crate::opcodes::{Family, among};
use crate::shape::{FLOAT, INT, NUMBERS};

/// The argument of OpTypeImage that says whether a sampler reads it, and its value for a storage image.
pub const SAMPLED: usize = 5;
pub const STORAGE_IMAGE: u32 = 2;
pub const FORMAT: usize = 6;

fn capability_of_type(ty: Node<'_>) -> Option<Capability> {
    match ty.width() {
        16 if ty.scalar().is(FLOAT) => Some(Capability::Float16),
        64 if ty.scalar().is(FLOAT) => Some(Capability::Float64),
        8 if ty.scalar().is(INT) => Some(Capability::Int8),
        16 if ty.scalar().is(INT) => Some(Capability::Int16),
        64 if ty.scalar().is(INT) => Some(Capability::Int64),
        _ => None,
    }
}

/// Vulkan numbers the VUIDs of floats of 16, 32 and 64 bits in that order.
pub fn rank_of_width(width: u32) -> Option<u32> {
    [16, 32, 64].into_iter().zip(0..).find(|&(listed, _)| listed == width).map(|(_, rank)| rank)
}

/// Whether these flags of fast math keep signed zeros, infinities or NaNs.
pub fn keeps_special_values(flags: u32) -> bool {
    let assumptions = FPFastMathMode::NSZ.0 | FPFastMathMode::NotInf.0 | FPFastMathMode::NotNaN.0;
    flags & assumptions != assumptions
}

#[inline]
pub fn needs(inst: Node<'_>, add: Add<'_>) {
    if inst.has_decorations() {
        fast_math(inst, add);
    }
    match inst.op() {
        Op::MemoryBarrier => memory_scope(inst.arg(0), add),
        Op::ControlBarrier => memory_scope(inst.arg(1), add),
        Op::Load if is_narrow(inst) => narrow_access(inst.ty(), inst.arg_ty(0), add),
        Op::Store if is_narrow(inst.arg(1)) => narrow_access(inst.arg_ty(1), inst.arg_ty(0), add),
        Op::ReadClockKHR => match inst.arg(0).u32().map(Scope) {
            Some(Scope::Subgroup) => add(feature("shaderSubgroupClock", 6267)),
            Some(Scope::Device) => add(feature("shaderDeviceClock", 6268)),
            _ => {}
        },
        Op::FmaKHR => {
            let width = inst.ty().width();
            rank_of_width(width)
                .into_iter()
                .for_each(|rank| add(feature(&format!("shaderFmaFloat{width}"), 10977 + rank)));
        }
        Op::EmitVertex | Op::EndPrimitive => add(Used::Stream(0)),
        Op::EmitStreamVertex | Op::EndStreamPrimitive => {
            if let Some(stream) = inst.arg(0).unsigned() {
                add(Used::Stream(stream));
                add(amount(Limit::FeedbackStreams, stream.saturating_add(1)));
            }
        }
        Op::EmitMeshTasksEXT => mesh_groups(inst, add),
        Op::TensorReadARM | Op::TensorWriteARM | Op::TensorQuerySizeARM => {
            add(Used::Staged("shaderTensorSupportedStages", 9901))
        }
        Op::TraceRayKHR | Op::TraceRayMotionNV | Op::ReportIntersectionKHR | Op::ExecuteCallableKHR => {
            add(Used::Repack)
        }
        _ => match inst.class().family {
            Family::ReorderThread => add(Used::Repack),
            Family::GroupNonUniform => subgroup(inst, add),
            Family::Atomic => atomic(inst, add),
            Family::Image | Family::ImageQuery => image(inst, add),
            _ => {}
        },
    }
}

#[inline(never)]
fn fast_math(inst: Node<'_>, add: Add<'_>) {
    if !inst.decoration_value(Decoration::FPFastMathMode).is_some_and(keeps_special_values) {
        return;
    }
    for ty in inst.id_args().map(|(_, operand)| operand.ty()).chain([inst.ty()]) {
        if let Some(rank) = rank_of_width(ty.width()).filter(|_| ty.scalar().is(FLOAT)) {
            add(feature(&format!("shaderSignedZeroInfNanPreserveFloat{}", ty.width()), 9560 + 2 * rank));
        }
    }
}

/// `value` is an OpUndef that a function holds or names.
pub fn undefined_value(value: Node<'_>, add: Add<'_>) {
    if matches!(
        value.ty().op(),
        among!(Op: TypeImage | TypeSampler | TypeSampledImage | TypeAccelerationStructureKHR | TypeTensorARM)
    ) {
        add(forbidden("has an OpUndef of an image, a sampler or another descriptor", 12464));
    }
}

#[inline(never)]
pub fn result_type(ty: Node<'_>, add: Add<'_>) {
    if let Some(capability) = capability_of_type(ty) {
        add(Used::Capability(capability));
    }
    let ty = if ty.is_pointer() { ty.pointee() } else { ty };
    match ty.op() {
        Op::TypeCooperativeMatrixKHR => {
            add(Used::Staged("cooperativeMatrixSupportedStages", 8985));
            match ty.arg(1).u32().map(Scope) {
                Some(Scope::Subgroup) => add(Used::SubgroupMatrix),
                Some(Scope::Workgroup) => {
                    add(feature("cooperativeMatrixWorkgroupScope", 10164));
                    add(Used::SharedMemoryReserved(Limit::SharedBesideMatrices));
                }
                _ => {}
            }
            let longest = [2, 3].into_iter().filter_map(|n| ty.arg(n).unsigned()).max();
            add(amount(Limit::MatrixDimension, longest.unwrap_or(0)));
        }
        Op::TypeCooperativeMatrixNV => add(Used::Staged("cooperativeMatrixSupportedStages", 6322)),
        Op::TypeVectorIdEXT if !ty.has(Capability::LongVectorEXT) => {
            add(Used::Staged("cooperativeVectorSupportedStages", 10091));
            add(amount(Limit::CooperativeComponents, ty.arg(1).unsigned().unwrap_or(0)));
        }
        Op::TypeVectorIdEXT => add(amount(Limit::VectorComponents, ty.arg(1).unsigned().unwrap_or(0))),
        Op::TypeVector if ty.count() > 4 => add(amount(Limit::VectorComponents, ty.count().into())),
        _ => {}
    }
}

fn memory_scope(scope: Node<'_>, add: Add<'_>) {
    match scope.u32().map(Scope) {
        Some(Scope::Device) => {
            add(Used::Need(Need::beside("vulkanMemoryModelDeviceScope", "vulkanMemoryModel"), vec![6265]))
        }
        Some(Scope::QueueFamily) => add(feature("vulkanMemoryModel", 6266)),
        _ => {}
    }
}

#[inline]
fn is_narrow(value: Node<'_>) -> bool {
    value.value_type().is(NUMBERS.bits(8).or_bits(16))
}

/// A load or a store of numbers of 8 or 16 bits.
#[inline(never)]
fn narrow_access(value: Node<'_>, pointer: Node<'_>, add: Add<'_>) {
    use StorageClass as Class;
    let bits = value.width() * value.count();
    if pointer.op() != Op::TypePointer && bits.is_multiple_of(32) {
        return;
    }
    let (features, vuid): (&[&str], u32) = match (pointer.storage(), value.width()) {
        (Some(Class::StorageBuffer | Class::PhysicalStorageBuffer | Class::ShaderRecordBufferKHR), width) => {
            match width {
                8 if pointer.op() == Op::TypePointer || !bits.is_multiple_of(16) => {
                    (&["storageBuffer8BitAccess"], 6328)
                }
                8 | 16 => (&["storageBuffer16BitAccess", "storageBuffer8BitAccess"], 11161),
                _ => return,
            }
        }
        (Some(Class::PushConstant), 8) if pointer.op() == Op::TypePointer => {
            (&["storagePushConstant8"], 6330)
        }
        (Some(Class::PushConstant), 16) => (&["storagePushConstant16", "storagePushConstant8"], 6333),
        _ => return,
    };
    add(Used::Need(Need::one_of(features), vec![vuid]));
}

#[inline(never)]
fn mesh_groups(inst: Node<'_>, add: Add<'_>) {
    let counts = [0, 1, 2].map(|n| inst.arg(n).unsigned());
    for (limit, count) in [Limit::GroupsX, Limit::GroupsY, Limit::GroupsZ].into_iter().zip(counts) {
        count.into_iter().for_each(|count| add(amount(limit, count)));
    }
    let total = counts.into_iter().try_fold(1u64, |total, count| Some(total.saturating_mul(count?)));
    total.into_iter().for_each(|total| add(amount(Limit::Groups, total)));
}

#[inline(never)]
fn subgroup(inst: Node<'_>, add: Add<'_>) {
    if inst.id_args().next().is_some_and(|(_, scope)| scope.u32() == Some(Scope::Subgroup.0)) {
        add(Used::Staged("subgroupSupportedStages", 6343));
    }
    let ty = if inst.op() == Op::GroupNonUniformAllEqual { inst.arg_ty(1) } else { inst.ty() };
    if ty.is(NUMBERS) && capability_of_type(ty).is_some_and(|capability| capability != Capability::Float64) {
        add(feature("shaderSubgroupExtendedTypes", 6275));
    }
    match inst.op() {
        Op::GroupNonUniformRotateKHR if inst.arg(3).exists() => {
            add(feature("shaderSubgroupRotateClustered", 9566))
        }
        Op::GroupNonUniformQuadBroadcast | Op::GroupNonUniformQuadSwap => add(Used::QuadOperation),
        _ => {}
    }
}

#[inline(never)]
fn atomic(inst: Node<'_>, add: Add<'_>) {
    memory_scope(inst.arg(1), add);
    let ty = if inst.op() == Op::AtomicStore { inst.arg_ty(3) } else { inst.ty() };
    let (memory, of_integers, of_floats) = match inst.arg_ty(0).storage() {
        Some(StorageClass::Workgroup | StorageClass::TaskPayloadWorkgroupEXT) => ("Shared", 6279, 6285),
        Some(StorageClass::Image) => ("Image", 6288, 6286),
        _ => ("Buffer", 6278, 6284),
    };
    if capability_of_type(ty) == Some(Capability::Int64) {
        add(Used::Capability(Capability::Int64Atomics));
        add(feature(&format!("shader{memory}Int64Atomics"), of_integers));
    } else if ty.scalar().is(FLOAT) && ty.count() > 1 {
        add(feature("shaderFloat16VectorAtomics", 9581));
    } else if let Some(rank) = rank_of_width(ty.width()).filter(|_| ty.is(FLOAT)) {
        let operation = match inst.op() {
            Op::AtomicFAddEXT => "AtomicAdd",
            Op::AtomicFMinEXT | Op::AtomicFMaxEXT => "AtomicMinMax",
            _ => "Atomics",
        };
        let name = |operation| format!("shader{memory}Float{}{operation}", ty.width());
        // The VUID takes any of the three, and for images the layers ask no more than that of a plain access.
        let need = match (memory, operation) {
            ("Image", "Atomics") => Need::OneOf(["Atomics", "AtomicAdd", "AtomicMinMax"].map(name).into()),
            _ => Need::Feature(name(operation)),
        };
        add(Used::Need(need, vec![6337 + rank, of_floats]));
    }
}

/// The channels of a format, by the letters that its name starts with. 0 if it is unknown.
fn channels(format: ImageFormat) -> u32 {
    match format.name() {
        "R11fG11fB10f" => 3,
        name if name.starts_with("Rgb") => 4,
        name if name.starts_with("Rg") => 2,
        name => name.starts_with('R').into(),
    }
}

/// The values in an offset: a number, a vector, or an array of vectors.
fn components(constant: Node<'_>) -> Vec<i64> {
    let parts = |whole| Node::id_args(whole).map(|(_, part)| part).filter(move |_| whole.is_constant());
    let inner = parts(constant).flat_map(parts);
    [constant].into_iter().chain(parts(constant)).chain(inner).filter_map(Node::default_signed).collect()
}

#[inline(never)]
fn image(inst: Node<'_>, add: Add<'_>) {
    let given = inst.arg_ty(0);
    let image = if given.op() == Op::TypeSampledImage { given.arg(0) } else { given };
    if image.op() != Op::TypeImage {
        return;
    }
    if inst.op() == Op::ImageWrite {
        let format = ImageFormat(image.word(FORMAT));
        let written = inst.arg_ty(2).count();
        if written < channels(format) {
            let words = format!(
                "writes {written} components to an image of the format {}, which has {}",
                format.name(),
                channels(format)
            );
            add(forbidden(&words, 7112));
        }
    }
    // The mask of the image operands is the first argument that is no id.
    let at_mask = inst.id_args().enumerate().take_while(|&(position, (n, _))| position == n).count();
    let mask = inst.word(at_mask);
    let has = |operand: ImageOperands| mask & operand.0 != 0;
    let name = inst.op().name();
    let is_gather = name.contains("Gather");
    if !(has(ImageOperands::ConstOffset) || has(ImageOperands::Offset) || has(ImageOperands::ConstOffsets))
        || name.ends_with("NV")
    {
        return;
    }
    if image.word(SAMPLED) == STORAGE_IMAGE {
        add(forbidden("gives an offset to an instruction on a storage image", 4865));
    } else if is_gather || has(ImageOperands::ConstOffset) {
        let before = [(ImageOperands::Bias, 1), (ImageOperands::Lod, 1), (ImageOperands::Grad, 2)];
        let skipped: usize =
            before.into_iter().filter(|&(operand, _)| has(operand)).map(|(_, ids)| ids).sum();
        let [least, greatest] = if is_gather {
            [Limit::LeastGatherOffset, Limit::GreatestGatherOffset]
        } else {
            [Limit::LeastOffset, Limit::GreatestOffset]
        };
        for offset in components(inst.arg(at_mask + 1 + skipped)) {
            add(amount(if offset < 0 { least } else { greatest }, offset.unsigned_abs()));
        }
    }
}
