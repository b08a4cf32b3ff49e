//! Where each decoration may stand, and what values it may have.

use rustc_hash::FxHashSet;
use shaderval_spirv_syntax::{
    BuiltIn, ExtendedSet, FPFastMathMode, FPRoundingMode, Index, LinkageType, OpenCl,
};

use super::prelude::*;
use crate::rules::images::Image;

use super::decoration_conflicts;
use crate::rules::requirements::CAPABILITY_FOR_ROUNDING;
use crate::rules::scopes::execution_scope;

rules! {
    language: Spirv, spec: "SPIR-V: Decoration, Annotation Instructions";

    /// A decoration stands only on the kind of thing that it describes, in storage where it has a meaning.
    DECORATION_TARGET = "decoration-target", aliases: vuids![4670, 6491, 6672, 6678], codes: {
        /// A decoration of a whole object does not stand on a member.
        pub DECORATION_NOT_FOR_MEMBERS = "decoration-not-for-members";
        /// A decoration of members does not stand on a whole object.
        pub DECORATION_ONLY_FOR_MEMBERS = "decoration-only-for-members";
        /// A decoration stands on the kind of thing that it describes.
        DECORATION_ON_WRONG_KIND = "decoration-on-wrong-kind";
        /// A variable's decoration has a meaning in its storage class.
        DECORATION_IN_WRONG_STORAGE = "decoration-in-wrong-storage";
        /// In a shader, a conversion with FPRoundingMode is only stored, as 16-bit floats, to a buffer or an output.
        ROUNDED_VALUE_USE = "rounded-value-use";
    };

    /// A decoration has a value that the environment allows.
    DECORATION_VALUE = "decoration-value", aliases: vuids![4669, 4675], codes: {
        /// Vulkan has no GLSLShared or GLSLPacked.
        OPENGL_LAYOUT = "opengl-layout";
        /// Under the Vulkan memory model, nothing is decorated Coherent or Volatile.
        COHERENT_UNDER_VULKAN_MODEL = "coherent-under-vulkan-model";
        /// In Vulkan, a rounding mode is RTE or RTZ.
        ROUNDING_MODE_VALUE = "rounding-mode-value";
        /// The operand of OffsetIdEXT or ArrayStrideIdEXT is a 32-bit integer constant.
        LAYOUT_ID_NOT_CONSTANT = "layout-id-not-constant";
        /// ArrayStrideIdEXT is above 0.
        ZERO_STRIDE_ID = "zero-stride-id";
        /// AllowTransform comes with AllowContract and AllowReassoc.
        TRANSFORM_WITHOUT_PREREQUISITES = "transform-without-prerequisites";
    };

    /// Component is for scalars and vectors, which must still fit their location's four components.
    COMPONENT = "component", aliases: vuids![4920, 4921, 4922, 4923, 7703, 10583], codes: {
        /// Only numbers, vectors and arrays of them have a Component.
        COMPONENT_OF_COMPOSITE = "component-of-composite";
        /// A Component is at most 3.
        COMPONENT_ABOVE_3 = "component-above-3";
        /// A type that fills more than a location has no Component.
        COMPONENT_OF_TWO_LOCATIONS = "component-of-two-locations";
        /// A 64-bit value starts at component 0 or 2.
        ODD_COMPONENT_OF_64_BITS = "odd-component-of-64-bits";
        /// The components end within their location.
        COMPONENTS_OVERFLOW = "components-overflow";
    };

    /// A function without a body, or a variable without an initializer, may be imported. A function with a
    /// body, an entry point among them, may not.
    LINKAGE = "linkage", codes: {
        /// An imported variable has no initializer.
        IMPORTED_WITH_INITIALIZER = "imported-with-initializer";
        /// An entry point has no linkage.
        pub LINKED_ENTRY_POINT = "linked-entry-point";
        /// An imported function has no body.
        pub IMPORTED_WITH_BODY = "imported-with-body";
        /// A function without a body is imported.
        pub DECLARED_WITHOUT_IMPORT = "declared-without-import";
    };
}

/// Checks each decoration, those from groups too, against its target.
pub fn check(module: &Module, is_broken: &[bool], findings: &mut Findings) {
    let is_broken = |index: Index| is_broken.get(index.get()) == Some(&true);
    // The decorations so far of one target or member.
    let mut earlier: Vec<Decorated<'_>> = Vec::new();
    let mut rounded = FxHashSet::default();
    for decorated in module.all_decorations() {
        let target = decorated.target();
        // A broken type hides what its values' decorations would be checked against.
        let has_broken_type =
            is_broken(target.index()) && !target.is_variable() || is_broken(target.ty().index());
        if target.op() == Op::DecorationGroup || is_broken(decorated.annotation().index()) || has_broken_type
        {
            continue;
        }
        if earlier
            .first()
            .is_some_and(|first| first.target() != target || first.member() != decorated.member())
        {
            earlier.clear();
        }
        let is_direct = decorated.member().is_none() && decorated.annotation().arg(0) == target;
        let placed = if is_direct { placement(decorated) } else { Ok(()) };
        let checked = placed
            .and_then(|()| meaning(decorated))
            .and_then(|()| decoration_conflicts::check(decorated, &earlier));
        let is_sound = findings.record(
            decorated.annotation(),
            checked.map_err(|fault| fault.related("what it decorates", target)),
        );
        if !earlier.iter().any(|rival| rival.kind() == decorated.kind()) {
            earlier.push(decorated);
        }
        if is_sound && decorated.kind() == Decoration::FPRoundingMode && module.facts.has(Capability::Shader)
        {
            rounded.insert(target.index());
        }
    }
    for user in module.code().take_while(|_| !rounded.is_empty()).filter(|inst| !inst.is_debug()) {
        for (n, value) in
            user.id_args().filter(|(_, value)| value.op() == Op::FConvert && rounded.contains(&value.index()))
        {
            findings.record(value, rounded_use(user, n));
        }
    }
}

fn is_memory_object(target: Node<'_>) -> bool {
    target.is_variable()
        || target.ty().is_pointer()
            && matches!(target.op(), among!(Op: FunctionParameter | RawAccessChainNV | BufferPointerEXT))
}

/// For a decoration that names its target itself.
#[inline]
fn placement(decorated: Decorated<'_>) -> Checked {
    let kind = decorated.kind();
    let target = decorated.target();
    let (fits, what) = match kind {
        Decoration::SpecId => (
            matches!(
                target.op(),
                among!(Op: SpecConstantTrue | SpecConstantFalse | SpecConstant | SpecConstantDataKHR)
            ),
            "a scalar specialisation constant",
        ),
        Decoration::GLSLShared | Decoration::GLSLPacked if target.in_vulkan() => (true, ""),
        among!(Decoration: Block | BufferBlock | GLSLShared | GLSLPacked | CPacked) => {
            (target.op() == Op::TypeStruct, "a struct type")
        }
        Decoration::ArrayStride => (target.is_array() || target.is_pointer(), "an array or pointer type"),
        Decoration::ArrayStrideIdEXT => (target.is_array(), "an array type"),
        Decoration::BuiltIn
            if decorated.value() == BuiltIn::WorkgroupSize.0 && target.has(Capability::Shader) =>
        {
            (
                target.is_constant() || target.is_variable() && target.has(Capability::TileShadingQCOM),
                "a constant",
            )
        }
        among!(Decoration: BuiltIn | Invariant | Constant | Location | Index | Binding | DescriptorSet | InputAttachmentIndex) => {
            (target.is_variable(), "a variable")
        }
        among!(Decoration: NoPerspective | Flat | Patch | Centroid | Sample | Restrict | Aliased | Volatile | Coherent | NonWritable
            | NonReadable | XfbBuffer | XfbStride | Component | Stream | RestrictPointer | AliasedPointer | PerPrimitiveEXT) => {
            (is_memory_object(target), "a variable or a pointer parameter")
        }
        _ => (true, ""),
    };
    ensure!(fits, DECORATION_ON_WRONG_KIND, "{} decorates {}, but {} is not one", kind, what, target);
    if target.in_vulkan() { storage_in_vulkan(kind, target) } else { Ok(()) }
}

#[inline]
fn storage_in_vulkan(kind: Decoration, target: Node<'_>) -> Checked {
    let storage = match target.ty().storage() {
        None if kind == Decoration::PerVertexKHR => StorageClass::Private,
        None => return Ok(()),
        Some(storage) => storage,
    };
    let (fits, vuid) = match kind {
        Decoration::Location | Decoration::Component => (
            matches!(
                storage,
                among!(StorageClass: Input | Output | RayPayloadKHR | IncomingRayPayloadKHR | HitAttributeKHR | CallableDataKHR
                    | IncomingCallableDataKHR | ShaderRecordBufferKHR | HitObjectAttributeNV | HitObjectAttributeEXT | TileImageEXT)
            ),
            6672,
        ),
        Decoration::Index => (storage == StorageClass::Output, 0),
        Decoration::Binding | Decoration::DescriptorSet => (
            matches!(
                storage,
                among!(StorageClass: StorageBuffer | Uniform | UniformConstant | TileAttachmentQCOM)
            ),
            6491,
        ),
        Decoration::InputAttachmentIndex => (storage == StorageClass::UniformConstant, 6678),
        among!(Decoration: Flat | NoPerspective | Centroid | Sample) => {
            (matches!(storage, StorageClass::Input | StorageClass::Output), 4670)
        }
        Decoration::PerVertexKHR => return super::interfaces::check_per_vertex_storage(storage),
        _ => (true, 0),
    };
    ensure!(
        fits,
        DECORATION_IN_WRONG_STORAGE[vuid],
        "in Vulkan, {} does not apply to {} storage",
        kind,
        storage
    );
    Ok(())
}

#[inline]
fn meaning(decorated: Decorated<'_>) -> Checked {
    let kind = decorated.kind();
    let target = decorated.target();
    let is_member = decorated.member().is_some();
    let requires = |holds: bool, what: &'static str| -> Checked {
        ensure!(holds, DECORATION_ON_WRONG_KIND, "{} decorates {}, but {} is not one", kind, what, target);
        Ok(())
    };
    match kind {
        Decoration::GLSLShared | Decoration::GLSLPacked if target.in_vulkan() => {
            fail!(OPENGL_LAYOUT[4669], "Vulkan has no {} layout", kind)
        }
        Decoration::Coherent | Decoration::Volatile if target.has(Capability::VulkanMemoryModel) => {
            fail!(
                COHERENT_UNDER_VULKAN_MODEL,
                "under the Vulkan memory model, memory operands take the place of {}",
                kind
            )
        }
        Decoration::BuiltIn if target.in_vulkan() => super::built_ins::check_decoration(decorated),
        Decoration::RelaxedPrecision => requires(is_member || !target.class().is_type, "a value or a member"),
        Decoration::Block | Decoration::BufferBlock => {
            requires(target.op() == Op::TypeStruct, "a struct type")
        }
        Decoration::Location => requires(is_member || target.is_variable(), "a variable or a member"),
        Decoration::Component => component(decorated),
        Decoration::NonWritable | Decoration::NonReadable if !is_member => {
            requires(takes_access_qualifier(target, kind), "a buffer, a storage image or a tensor")
        }
        Decoration::Uniform | Decoration::UniformId => {
            requires(target.ty().exists() && target.ty().op() != Op::TypeVoid, "a value")?;
            if kind == Decoration::UniformId {
                execution_scope(decorated.annotation(), 2, &mut Limits::default())
            } else {
                Ok(())
            }
        }
        Decoration::NoSignedWrap | Decoration::NoUnsignedWrap => requires(
            matches!(
                target.op(),
                among!(Op: IAdd | ISub | IMul | ShiftLeftLogical | SNegate | ExtInst | ExtInstWithForwardRefsKHR)
            ),
            "integer arithmetic that can overflow",
        ),
        Decoration::FPFastMathMode => fast_math_flags(FPFastMathMode(decorated.value())),
        Decoration::FPRoundingMode => {
            rounding_mode(target, FPRoundingMode(decorated.value()))?;
            requires(rounds(target), "a conversion of floats")
        }
        Decoration::CooperativeMatrixTransposeEXT => requires(
            target.ty().is_cooperative_matrix()
                && ((Op::ConvertFToU..=Op::FConvert).contains(&target.op())
                    || target.op() == Op::CooperativeMatrixConvertUseEXT),
            "a conversion of cooperative matrices",
        ),
        Decoration::ArrayStrideIdEXT | Decoration::OffsetIdEXT => {
            layout_operand(kind, decorated.operand())?;
            requires(target.holds(Contents::DESCRIPTOR), "an array or a struct that holds descriptors")
        }
        Decoration::LinkageAttributes if is_imported(target) && target.op() == Op::Variable => {
            ensure!(
                target.arg_count() == 1,
                IMPORTED_WITH_INITIALIZER,
                "an imported variable cannot have an initializer"
            );
            Ok(())
        }
        _ => Ok(()),
    }
}

fn layout_operand(kind: Decoration, value: Node<'_>) -> Checked {
    ensure!(
        value.is_constant() && value.ty().is(I32),
        LAYOUT_ID_NOT_CONSTANT,
        "{} must be a 32-bit integer constant",
        value
    );
    ensure!(
        kind == Decoration::OffsetIdEXT || value.unsigned() != Some(0),
        ZERO_STRIDE_ID,
        "a stride cannot be 0"
    );
    Ok(())
}

fn rounding_mode(target: Node<'_>, mode: FPRoundingMode) -> Checked {
    let is_allowed = !target.in_vulkan() || matches!(mode, FPRoundingMode::RTE | FPRoundingMode::RTZ);
    ensure!(is_allowed, ROUNDING_MODE_VALUE[4675], "in Vulkan, the rounding mode must be RTE or RTZ");
    let may_round =
        !target.in_vulkan() || target.facts().has_any(crate::rules::numeric_types::STORES_16_BITS);
    ensure!(
        may_round,
        CAPABILITY_FOR_ROUNDING,
        "in Vulkan, FPRoundingMode needs a capability for 16-bit storage"
    );
    Ok(())
}

pub fn is_imported(target: Node<'_>) -> bool {
    let is_import = |decorated: Decorated<'_>| {
        decorated.kind() == Decoration::LinkageAttributes
            && decorated.parameters().last() == Some(&LinkageType::Import.0)
    };
    target.decorations().any(is_import)
}

pub fn fast_math_flags(flags: FPFastMathMode) -> Checked {
    let prerequisites = FPFastMathMode::AllowContract | FPFastMathMode::AllowReassoc;
    let is_complete =
        !flags.has(FPFastMathMode::AllowTransform) || flags.only(prerequisites) == prerequisites;
    ensure!(
        is_complete,
        TRANSFORM_WITHOUT_PREREQUISITES,
        "AllowTransform needs AllowContract and AllowReassoc"
    );
    Ok(())
}

fn rounds(inst: Node<'_>) -> bool {
    let is_root = inst.extended() == Some((ExtendedSet::OpenCl, OpenCl::sqrt.0));
    match inst.op() {
        op if inst.has(Capability::Shader) => op == Op::FConvert,
        among!(Op: ConvertFToU | ConvertFToS | ConvertSToF | ConvertUToF | FConvert) => true,
        op => (op == Op::FDiv || is_root) && inst.has(Capability::RoundedDivideSqrtINTEL),
    }
}

fn rounded_use(user: Node<'_>, n: usize) -> Checked {
    let pointer = if user.op() == Op::Store && n == 1 { user.arg_ty(0) } else { user.undefined() };
    let is_narrowing_store = pointer.pointee().is(FLOATS.bits(16))
        && matches!(
            pointer.storage_class(),
            among!(StorageClass: StorageBuffer | Uniform | PushConstant | Input | Output | PhysicalStorageBuffer)
        );
    if is_narrowing_store || user.op() == Op::FConvert {
        return Ok(());
    }
    let fault = fault!(
        ROUNDED_VALUE_USE,
        "in a shader, a conversion with FPRoundingMode may only be stored, as 16-bit floats, to a buffer or an output"
    );
    Err(fault.related("it is used here", user))
}

fn takes_access_qualifier(target: Node<'_>, kind: Decoration) -> bool {
    let pointee = target.ty().pointee().without_array();
    let is_read_only = kind == Decoration::NonWritable;
    match target.ty().storage() {
        Some(StorageClass::Uniform) if target.op() == Op::BufferPointerEXT => !is_read_only,
        _ if !pointee.exists()
            || target.op() == Op::RawAccessChainNV
            || target.op() == Op::BufferPointerEXT =>
        {
            is_memory_object(target)
        }
        Some(StorageClass::Function | StorageClass::Private)
            if is_read_only && target.is_variable() && target.facts().since(4) =>
        {
            true
        }
        Some(StorageClass::Uniform) if pointee.is_block() => true,
        Some(StorageClass::StorageBuffer) if pointee.is_decorated(Decoration::Block) => true,
        storage => {
            pointee.op() == Op::TypeImage
                && Image::of(pointee).is_some_and(|image| image.sampled == Image::FOR_STORAGE)
                || pointee.op() == Op::TypeTensorARM && storage == Some(StorageClass::UniformConstant)
        }
    }
}

fn component(decorated: Decorated<'_>) -> Checked {
    let target = decorated.target();
    let first = decorated.value();
    let ty = match decorated.member() {
        Some(member) if target.op() == Op::TypeStruct => target.arg(member),
        _ => {
            let is_interface =
                matches!(target.ty().storage(), Some(StorageClass::Input | StorageClass::Output));
            ensure!(
                is_interface || target.op() == Op::FunctionParameter,
                DECORATION_IN_WRONG_STORAGE,
                "Component decorates only inputs, outputs and members"
            );
            target.data_type()
        }
    };
    let ty = ty.without_arrays();
    if !target.in_vulkan() {
        return Ok(());
    }
    ensure!(
        ty.is(NUMBERS),
        COMPONENT_OF_COMPOSITE[10583],
        "only numbers, vectors and arrays of them have a Component, not {}",
        ty
    );
    ensure!(first <= 3, COMPONENT_ABOVE_3[4920], "a location has the components 0 to 3, not {}", first);
    let is_wide = ty.width() == 64;
    ensure!(
        !is_wide || ty.count() <= 2,
        COMPONENT_OF_TWO_LOCATIONS[7703],
        "{} fills more than a location, so it cannot have a Component",
        ty
    );
    ensure!(
        !is_wide || first.is_multiple_of(2),
        ODD_COMPONENT_OF_64_BITS[4923],
        "a 64-bit value must start at component 0 or 2"
    );
    let fits = u64::from(first) + (u64::from(ty.count()) << u32::from(is_wide)) <= 4;
    ensure!(
        fits,
        COMPONENTS_OVERFLOW[if is_wide { 4922 } else { 4921 }],
        "{} does not fit a location from component {} on",
        ty,
        first
    );
    Ok(())
}
