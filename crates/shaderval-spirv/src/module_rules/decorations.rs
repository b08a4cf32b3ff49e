//! Where each decoration may stand, and with which others.

use rustc_hash::FxHashSet;
use shaderval_spirv_syntax::{
    BuiltIn, ExtendedSet, FPFastMathMode, FPRoundingMode, Index, LinkageType, OpenCl,
};

use super::prelude::*;
use crate::rules::images::Image;
use crate::rules::operands::{FORWARD_REFERENCE, ID_KIND, defined, too_early};
use crate::rules::requirements::MISSING_CAPABILITY;
use crate::rules::scopes::execution_scope;

rules! {
    language: Spirv, spec: "SPIR-V: Decoration, Annotation Instructions";

    /// A decoration is written with the instruction that fits its operands, and names a member that exists.
    DECORATION_FORM = "decoration-form";

    /// A decoration stands only on the kind of thing that it describes, in storage where it has a meaning.
    DECORATION_TARGET = "decoration-target", aliases: vuids![4670, 6491, 6672, 6678];

    /// A decoration has a value that the environment allows.
    DECORATION_VALUE = "decoration-value", aliases: vuids![4669, 4675];

    /// A decoration with one value stands once on its target, and not with its opposite.
    DECORATION_CONFLICT = "decoration-conflict", aliases: vuids![4915];

    /// Component is for scalars and vectors, which must still fit their location's four components.
    COMPONENT = "component", aliases: vuids![4920, 4921, 4922, 4923, 7703, 10583];

    /// A function without a body, or a variable without an initializer, may be imported. A function with a
    /// body, an entry point among them, may not.
    pub LINKAGE = "linkage";
}

/// Checks an instruction of the annotation section by itself.
#[inline]
pub fn check_instruction(inst: Node<'_>) -> Checked {
    let op = inst.op();
    let mut ids = 0;
    for (n, arg) in inst.id_args() {
        defined(inst, n, arg)?;
        ids += 1;
    }
    let (target, is_member) = match op {
        among!(Op: DecorationGroup | AliasDomainDeclINTEL | AliasScopeDeclINTEL | AliasScopeListDeclINTEL) => {
            let later = inst.id_args().find(|(_, arg)| arg.index() >= inst.index());
            return later.map_or(Ok(()), |(n, arg)| Err(too_early(inst, n, arg)));
        }
        Op::GroupDecorate | Op::GroupMemberDecorate => return group(inst),
        _ => (inst.arg(0), !matches!(op, among!(Op: Decorate | DecorateId | DecorateString))),
    };
    let kind = Decoration(inst.word(1 + usize::from(is_member)));
    if is_member {
        member(target, inst.word(1))?;
        ensure!(fits_member(kind), DECORATION_TARGET, "{} cannot decorate a member", kind);
    } else {
        let needs_member =
            matches!(kind, among!(Decoration: RowMajor | ColMajor | MatrixStride | OffsetIdEXT));
        ensure!(
            !needs_member || target.op() == Op::DecorationGroup,
            DECORATION_TARGET,
            "{} decorates only members",
            kind
        );
    }
    let takes_ids = ids > 1;
    if !matches!(op, Op::DecorateId | Op::MemberDecorateIdEXT) {
        ensure!(
            !takes_ids || kind == Decoration::ConditionalINTEL,
            DECORATION_FORM,
            "{} takes an id, so it needs OpDecorateId",
            kind
        );
        return Ok(());
    }
    ensure!(takes_ids, DECORATION_FORM, "{} takes no id, so it needs OpDecorate", kind);
    ensure!(
        !is_member || kind == Decoration::OffsetIdEXT,
        DECORATION_FORM,
        "the only decoration of a member that takes an id is OffsetIdEXT"
    );
    ensure!(
        target.op() != Op::DecorationGroup,
        DECORATION_FORM,
        "a group cannot have a decoration that takes an id"
    );
    for (_, parameter) in inst.id_args().skip(1) {
        ensure!(
            parameter.index() < target.index(),
            FORWARD_REFERENCE,
            "{} must be defined before {}, which it decorates",
            parameter,
            target
        );
    }
    Ok(())
}

fn member(ty: Node<'_>, member: u32) -> Checked {
    ensure!(
        ty.op() == Op::TypeStruct && (member as usize) < ty.arg_count(),
        DECORATION_FORM,
        "{} has no member {}",
        ty,
        member
    );
    Ok(())
}

fn group(inst: Node<'_>) -> Checked {
    ensure!(
        inst.arg(0).op() == Op::DecorationGroup,
        ID_KIND,
        "{} must be an OpDecorationGroup",
        inst.operand(0)
    );
    ensure!(
        inst.arg(0).index() < inst.index(),
        FORWARD_REFERENCE,
        "{} is used before it is defined",
        inst.operand(0)
    );
    let mut seen = FxHashSet::default();
    for (n, target) in inst.id_args().skip(1) {
        if inst.op() == Op::GroupMemberDecorate {
            member(target, inst.word(n + 1))?;
        } else {
            ensure!(target.op() != Op::DecorationGroup, DECORATION_FORM, "a group cannot decorate a group");
            ensure!(seen.insert(target.index()), DECORATION_FORM, "{} is listed twice", target);
        }
    }
    Ok(())
}

fn fits_member(kind: Decoration) -> bool {
    !matches!(
        kind,
        among!(Decoration: SpecId | Block | BufferBlock | ArrayStride | ArrayStrideIdEXT | GLSLShared | GLSLPacked | CPacked
            | Aliased | Constant | Uniform | UniformId | SaturatedConversion | Index | Binding | DescriptorSet | FuncParamAttr
            | FPRoundingMode | FPFastMathMode | LinkageAttributes | NoContraction | InputAttachmentIndex | Alignment
            | MaxByteOffset | AlignmentId | MaxByteOffsetId | NoSignedWrap | NoUnsignedWrap | NonUniform | RestrictPointer
            | AliasedPointer | CounterBuffer)
    )
}

/// Checks each decoration, those from groups too, against its target.
pub fn check(module: &Module, is_broken: &[bool], findings: &mut Findings) {
    let is_broken = |index: Index| is_broken.get(index.get()) == Some(&true);
    // The decorations so far of one target or member.
    let mut earlier: Vec<Decorated<'_>> = Vec::new();
    let mut rounded = FxHashSet::default();
    for own in module.all_decorations() {
        let target = own.target();
        // A broken type hides what its values' decorations would be checked against.
        let has_broken_type =
            is_broken(target.index()) && !target.is_variable() || is_broken(target.ty().index());
        if target.op() == Op::DecorationGroup || is_broken(own.annotation().index()) || has_broken_type {
            continue;
        }
        if earlier.first().is_some_and(|first| first.target() != target || first.member() != own.member()) {
            earlier.clear();
        }
        let is_direct = own.member().is_none() && own.annotation().arg(0) == target;
        let placed = if is_direct { placement(own) } else { Ok(()) };
        let checked = placed.and_then(|()| meaning(own)).and_then(|()| conflict(own, &earlier));
        let is_sound = findings
            .record(own.annotation(), checked.map_err(|fault| fault.related("what it decorates", target)));
        if !earlier.iter().any(|other| other.kind() == own.kind()) {
            earlier.push(own);
        }
        if is_sound && own.kind() == Decoration::FPRoundingMode && module.facts.has(Capability::Shader) {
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
fn placement(own: Decorated<'_>) -> Checked {
    let (kind, target) = (own.kind(), own.target());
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
        Decoration::BuiltIn if own.value() == BuiltIn::WorkgroupSize.0 && target.has(Capability::Shader) => (
            target.is_constant() || target.is_variable() && target.has(Capability::TileShadingQCOM),
            "a constant",
        ),
        among!(Decoration: BuiltIn | Invariant | Constant | Location | Index | Binding | DescriptorSet | InputAttachmentIndex) => {
            (target.is_variable(), "a variable")
        }
        among!(Decoration: NoPerspective | Flat | Patch | Centroid | Sample | Restrict | Aliased | Volatile | Coherent | NonWritable
            | NonReadable | XfbBuffer | XfbStride | Component | Stream | RestrictPointer | AliasedPointer | PerPrimitiveEXT) => {
            (is_memory_object(target), "a variable or a pointer parameter")
        }
        _ => (true, ""),
    };
    ensure!(fits, DECORATION_TARGET, "{} decorates {}, but {} is not one", kind, what, target);
    let storage = match target.ty().storage() {
        _ if !target.in_vulkan() => return Ok(()),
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
    ensure!(fits, DECORATION_TARGET[vuid], "in Vulkan, {} does not apply to {} storage", kind, storage);
    Ok(())
}

#[inline]
fn meaning(own: Decorated<'_>) -> Checked {
    let (kind, target, is_member) = (own.kind(), own.target(), own.member().is_some());
    let requires = |holds: bool, what: &'static str| -> Checked {
        ensure!(holds, DECORATION_TARGET, "{} decorates {}, but {} is not one", kind, what, target);
        Ok(())
    };
    match kind {
        Decoration::GLSLShared | Decoration::GLSLPacked if target.in_vulkan() => {
            fail!(DECORATION_VALUE[4669], "Vulkan has no {} layout", kind)
        }
        Decoration::Coherent | Decoration::Volatile if target.has(Capability::VulkanMemoryModel) => {
            fail!(
                DECORATION_VALUE,
                "under the Vulkan memory model, memory operands take the place of {}",
                kind
            )
        }
        Decoration::BuiltIn if target.in_vulkan() => super::built_ins::check_decoration(own),
        Decoration::RelaxedPrecision => requires(is_member || !target.class().is_type, "a value or a member"),
        Decoration::Block | Decoration::BufferBlock => {
            requires(target.op() == Op::TypeStruct, "a struct type")
        }
        Decoration::Location => requires(is_member || target.is_variable(), "a variable or a member"),
        Decoration::Component => component(own),
        Decoration::NonWritable | Decoration::NonReadable if !is_member => {
            requires(takes_access_qualifier(target, kind), "a buffer, a storage image or a tensor")
        }
        Decoration::Uniform | Decoration::UniformId => {
            requires(target.ty().exists() && target.ty().op() != Op::TypeVoid, "a value")?;
            if kind == Decoration::UniformId {
                execution_scope(own.annotation(), 2, &mut Limits::default())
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
        Decoration::FPFastMathMode => fast_math_flags(FPFastMathMode(own.value())),
        Decoration::FPRoundingMode => {
            let is_allowed = !target.in_vulkan()
                || matches!(FPRoundingMode(own.value()), FPRoundingMode::RTE | FPRoundingMode::RTZ);
            ensure!(is_allowed, DECORATION_VALUE[4675], "in Vulkan, the rounding mode must be RTE or RTZ");
            let may_round =
                !target.in_vulkan() || target.facts().has_any(crate::rules::types::STORES_16_BITS);
            ensure!(
                may_round,
                MISSING_CAPABILITY,
                "in Vulkan, FPRoundingMode needs a capability for 16-bit storage"
            );
            requires(rounds(target), "a conversion of floats")
        }
        Decoration::CooperativeMatrixTransposeEXT => requires(
            target.ty().is_cooperative_matrix()
                && ((Op::ConvertFToU..=Op::FConvert).contains(&target.op())
                    || target.op() == Op::CooperativeMatrixConvertUseEXT),
            "a conversion of cooperative matrices",
        ),
        Decoration::ArrayStrideIdEXT | Decoration::OffsetIdEXT => {
            let value = own.operand();
            ensure!(
                value.is_constant() && value.ty().is(I32),
                DECORATION_VALUE,
                "{} must be a 32-bit integer constant",
                value
            );
            ensure!(
                kind == Decoration::OffsetIdEXT || value.unsigned() != Some(0),
                DECORATION_VALUE,
                "a stride cannot be 0"
            );
            requires(target.holds(Contents::DESCRIPTOR), "an array or a struct that holds descriptors")
        }
        Decoration::LinkageAttributes if is_imported(target) && target.op() == Op::Variable => {
            ensure!(target.arg_count() == 1, LINKAGE, "an imported variable cannot have an initializer");
            Ok(())
        }
        _ => Ok(()),
    }
}

pub fn is_imported(target: Node<'_>) -> bool {
    let is_import = |own: Decorated<'_>| {
        own.kind() == Decoration::LinkageAttributes && own.parameters().last() == Some(&LinkageType::Import.0)
    };
    target.decorations().any(is_import)
}

pub fn fast_math_flags(flags: FPFastMathMode) -> Checked {
    let prerequisites = FPFastMathMode::AllowContract | FPFastMathMode::AllowReassoc;
    let is_complete =
        !flags.has(FPFastMathMode::AllowTransform) || flags.only(prerequisites) == prerequisites;
    ensure!(is_complete, DECORATION_VALUE, "AllowTransform needs AllowContract and AllowReassoc");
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
        DECORATION_TARGET,
        "in a shader, a conversion with FPRoundingMode may only be stored, as 16-bit floats, to a buffer or an output"
    );
    Err(fault.related("it is used here", user))
}

fn takes_access_qualifier(target: Node<'_>, kind: Decoration) -> bool {
    let (pointee, is_read_only) = (target.ty().pointee().without_array(), kind == Decoration::NonWritable);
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
            pointee.op() == Op::TypeImage && Image::of(pointee).is_some_and(|image| image.sampled == 2)
                || pointee.op() == Op::TypeTensorARM && storage == Some(StorageClass::UniformConstant)
        }
    }
}

fn component(own: Decorated<'_>) -> Checked {
    let (target, first) = (own.target(), own.value());
    let ty = match own.member() {
        Some(member) if target.op() == Op::TypeStruct => target.arg(member),
        _ => {
            let is_interface =
                matches!(target.ty().storage(), Some(StorageClass::Input | StorageClass::Output));
            ensure!(
                is_interface || target.op() == Op::FunctionParameter,
                DECORATION_TARGET,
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
        COMPONENT[10583],
        "only numbers, vectors and arrays of them have a Component, not {}",
        ty
    );
    ensure!(first <= 3, COMPONENT[4920], "a location has the components 0 to 3, not {}", first);
    let is_wide = ty.width() == 64;
    ensure!(
        !is_wide || ty.count() <= 2,
        COMPONENT[7703],
        "{} fills more than a location, so it cannot have a Component",
        ty
    );
    ensure!(!is_wide || first % 2 == 0, COMPONENT[4923], "a 64-bit value must start at component 0 or 2");
    let fits = u64::from(first) + (u64::from(ty.count()) << u32::from(is_wide)) <= 4;
    ensure!(
        fits,
        COMPONENT[if is_wide { 4922 } else { 4921 }],
        "{} does not fit a location from component {} on",
        ty,
        first
    );
    Ok(())
}

#[inline]
fn conflict(own: Decorated<'_>, earlier: &[Decorated<'_>]) -> Checked {
    use Decoration as D;
    const OPPOSITES: &[(D, D)] = &[
        (D::Block, D::BufferBlock),
        (D::Restrict, D::Aliased),
        (D::RestrictPointer, D::AliasedPointer),
        (D::RowMajor, D::ColMajor),
        (D::Offset, D::OffsetIdEXT),
        (D::ArrayStride, D::ArrayStrideIdEXT),
        (D::FPFastMathMode, D::NoContraction),
    ];
    let kind = own.kind();
    for other in earlier {
        let pair = (kind.min(other.kind()), kind.max(other.kind()));
        let places_built_in = matches!(pair, (D::BuiltIn, D::Location | D::Component))
            && own.target().in_vulkan()
            && own.member().is_none();
        let fault = if kind == other.kind()
            && !matches!(kind, D::UserSemantic | D::FuncParamAttr)
            && kind < D::SIMTCallINTEL
            && !(D::NodeSharesPayloadLimitsWithAMDX..=D::ArrayStrideIdEXT).contains(&kind)
        {
            fault!(DECORATION_CONFLICT, "{} already has the decoration {}", own.target(), kind)
        } else if places_built_in || OPPOSITES.contains(&pair) {
            fault!(
                DECORATION_CONFLICT[if places_built_in { 4915 } else { 0 }],
                "{} cannot have both {} and {}",
                own.target(),
                other.kind(),
                kind
            )
        } else {
            continue;
        };
        return Err(fault.related("the other", other.annotation()));
    }
    Ok(())
}
