//! What the instructions of extensions need: tensors, cooperative vectors, image processing and tile shading.

use shaderval_pipeline::Limit;
use shaderval_spirv_syntax::{
    ComponentType, CooperativeVectorMatrixLayout as MatrixLayout, Dim, LoopControl, Op, StorageClass,
};

use super::used::{Add, Used, amount, feature, forbidden};
use crate::module::Node;
use crate::shape::FLOAT;

/// The arguments of OpTypeImage.
const DIMENSION: usize = 1;
const DEPTH: usize = 2;
const ARRAYED: usize = 3;
const MULTISAMPLED: usize = 4;

#[inline]
pub fn needs(inst: Node<'_>, add: Add<'_>) {
    match inst.op() {
        Op::TensorReadARM => tensor_access(inst.ty(), add),
        Op::TensorWriteARM => tensor_access(inst.arg_ty(2), add),
        Op::CooperativeVectorMatrixMulNV => vector_product(inst.arg(4), inst.arg(7), add),
        Op::CooperativeVectorMatrixMulAddNV => vector_product(inst.arg(4), inst.arg(10), add),
        Op::CooperativeVectorReduceSumAccumulateNV => {
            let component = inst.arg_ty(2).scalar();
            accumulation(inst, component.is(FLOAT).then(|| component.width()), 10092, add);
        }
        Op::CooperativeVectorOuterProductAccumulateNV => outer_product(inst, add),
        Op::ControlBarrierArriveEXT | Op::ControlBarrierWaitEXT => {
            add(Used::SharedMemoryReserved(Limit::SharedBesideBarriers))
        }
        Op::ImageTexelPointer => tile_feature(inst.arg(0), "tileShadingAtomicOps", 10706, add),
        Op::UntypedImageTexelPointerEXT => tile_feature(inst.arg(1), "tileShadingAtomicOps", 10706, add),
        Op::ImageBoxFilterQCOM => image_processing(inst, &[], false, 0, add),
        Op::ImageSampleWeightedQCOM => image_processing(inst, &[2], true, 6980, add),
        Op::ImageBlockMatchSSDQCOM | Op::ImageBlockMatchSADQCOM => {
            image_processing(inst, &[0, 2], false, 6983, add)
        }
        Op::ImageBlockMatchWindowSSDQCOM
        | Op::ImageBlockMatchWindowSADQCOM
        | Op::ImageBlockMatchGatherSSDQCOM
        | Op::ImageBlockMatchGatherSADQCOM => image_processing(inst, &[0, 2], false, 9220, add),
        Op::LoopMerge if inst.word(2) & LoopControl::MultipleWaitQueuesQCOM.0 != 0 => {
            // It is the highest bit, so its operand comes last.
            add(amount(Limit::WaitQueues, inst.word(inst.arg_count() - 1).into()))
        }
        _ => {}
    }
}

fn tensor_access(elements: Node<'_>, add: Add<'_>) {
    let count = elements.length().unwrap_or(1);
    add(amount(Limit::TensorElements, count));
    add(amount(
        Limit::TensorBytes,
        count.saturating_mul(elements.without_array().width().div_ceil(8).into()),
    ));
}

fn vector_product(interpretation: Node<'_>, layout: Node<'_>, add: Add<'_>) {
    let is_narrow = matches!(
        interpretation.u32().map(ComponentType),
        Some(ComponentType::FloatE4M3NV | ComponentType::FloatE5M2NV)
    );
    if is_narrow
        && matches!(
            layout.u32().map(MatrixLayout),
            Some(MatrixLayout::RowMajorNV | MatrixLayout::ColumnMajorNV)
        )
    {
        add(forbidden("multiplies by a matrix of 8-bit floats that is in no optimal layout", 10090));
    }
}

fn outer_product(inst: Node<'_>, add: Add<'_>) {
    const VUID: u32 = 10093;
    let component = inst.arg_ty(2).scalar();
    if !component.is(FLOAT) || component.width() != 16 {
        add(forbidden("accumulates the outer product of vectors that do not hold 16-bit floats", VUID));
    }
    if inst.arg(4).u32().is_some_and(|layout| MatrixLayout(layout) != MatrixLayout::TrainingOptimalNV) {
        add(forbidden("accumulates an outer product in a layout other than TrainingOptimalNV", VUID));
    }
    let width = match inst.arg(5).u32().map(ComponentType) {
        Some(ComponentType::Float16NV) => Some(16),
        Some(ComponentType::Float32NV) => Some(32),
        Some(_) => None,
        None => return,
    };
    accumulation(inst, width, VUID, add);
}

/// `width` is that of the floats in memory, and `None` if they are no floats.
fn accumulation(inst: Node<'_>, width: Option<u32>, vuid: u32, add: Add<'_>) {
    add(match width {
        Some(width @ (16 | 32)) => {
            feature(&format!("cooperativeVectorTrainingFloat{width}Accumulation"), vuid)
        }
        _ => forbidden("accumulates numbers other than floats of 16 or 32 bits", vuid),
    });
    if inst.arg_ty(0).storage() == Some(StorageClass::Workgroup) {
        add(forbidden("accumulates a cooperative vector outside a storage buffer", vuid));
    }
}

fn tile_feature(pointer: Node<'_>, name: &str, vuid: u32, add: Add<'_>) {
    if pointer.ty().storage() == Some(StorageClass::TileAttachmentQCOM) {
        add(feature(name, vuid));
    }
}

/// `special` are the arguments whose textures must be plain and two-dimensional.
fn image_processing(inst: Node<'_>, special: &[usize], is_arrayed: bool, vuid: u32, add: Add<'_>) {
    for (n, value) in inst.id_args().filter(|(_, value)| value.ty().op() == Op::TypeSampledImage) {
        let loaded = if value.op() == Op::SampledImage { value.arg(0) } else { value };
        if loaded.op() == Op::Load {
            tile_feature(loaded.arg(0), "tileShadingImageProcessing", 10712, add);
        }
        let image = value.ty().arg(0);
        let fits = Dim(image.word(DIMENSION)) == Dim::_2D
            && image.word(DEPTH) == 0
            && image.word(ARRAYED) == u32::from(is_arrayed)
            && image.word(MULTISAMPLED) == 0;
        if special.contains(&n) && !fits {
            let wanted = if is_arrayed { "an array of 2D colour images" } else { "a 2D colour image" };
            add(forbidden(
                &format!("gives image processing a texture that is not {wanted} with one sample"),
                vuid,
            ));
        }
    }
}
