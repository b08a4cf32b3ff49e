//! Offsets and strides of what the host shares with a shader (Vulkan, "Offset and Stride Assignment").

use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_engine::{Key, PassedChecks};
use shaderval_options::SpirvOptions;
use shaderval_spirv_syntax::Index;

use super::prelude::*;
use crate::finding::{Level, MemberLayout};
use crate::resolved::Resolved;
use crate::rules::types::RUNTIME_ARRAY_NOT_LAST;

rules! {
    language: Spirv, spec: "SPIR-V: Explicit Layout; Vulkan: Offset and Stride Assignment";

    /// In a buffer, every member has an Offset, every array an ArrayStride, and every matrix a MatrixStride and
    /// RowMajor or ColMajor.
    MISSING_LAYOUT = "missing-layout", codes: {
        /// An array in a buffer has an ArrayStride.
        MISSING_ARRAY_STRIDE = "missing-array-stride";
        /// A member in a buffer has an Offset.
        MISSING_OFFSET = "missing-offset";
        /// A matrix in a buffer has a MatrixStride, and RowMajor or ColMajor.
        MISSING_MATRIX_LAYOUT = "missing-matrix-layout";
    };

    /// In a buffer, members are aligned and do not overlap, and strides are aligned and leave room.
    ///
    /// Uniform blocks align arrays and structs to 16 bytes. The error shows the block's members, and names the
    /// option that would allow it, if one does. Pass that option only if the device has the feature.
    BLOCK_LAYOUT = "block-layout", codes: {
        /// A member's offset is a multiple of its alignment.
        MISALIGNED_MEMBER = "misaligned-member";
        /// A member begins after the one before it, and after that one's padding.
        OVERLAPPING_MEMBERS = "overlapping-members";
        /// Under relaxed layout, a vector does not cross a 16-byte boundary.
        STRADDLING_VECTOR = "straddling-vector";
        /// An array's stride is a multiple of its alignment.
        MISALIGNED_ARRAY_STRIDE = "misaligned-array-stride";
        /// An array's stride is at least the size of its elements.
        SHORT_ARRAY_STRIDE = "short-array-stride";
        /// A matrix's stride is above 0.
        ZERO_MATRIX_STRIDE = "zero-matrix-stride";
        /// A matrix's stride is a multiple of its alignment.
        MISALIGNED_MATRIX_STRIDE = "misaligned-matrix-stride";
    };

}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Packing {
    /// Only the presence of the decorations is checked.
    Unchecked,
    Scalar,
    Base,
    Extended,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Rules {
    packing: Packing,
    /// A vector needs only its component's alignment, if it does not straddle 16 bytes.
    is_relaxed: bool,
}

impl Rules {
    /// `None` for storage without an explicit layout.
    fn of(storage: StorageClass, ty: Node<'_>, options: &SpirvOptions) -> Option<Self> {
        let is_scalar = match storage {
            StorageClass::Workgroup => options.workgroup_scalar_block_layout,
            _ => options.scalar_block_layout,
        };
        let is_uniform = storage == StorageClass::Uniform && !ty.is_decorated(Decoration::BufferBlock);
        let packing = match () {
            () if !has_layout(storage, ty) => return None,
            () if options.skip_block_layout || !ty.in_vulkan() => Packing::Unchecked,
            () if is_scalar => Packing::Scalar,
            () if is_uniform && !options.uniform_buffer_standard_layout => Packing::Extended,
            () => Packing::Base,
        };
        Some(Self { packing, is_relaxed: options.relax_block_layout })
    }

    fn of_aggregate(self, alignment: u64) -> u64 {
        if self.packing == Packing::Extended { alignment.next_multiple_of(16) } else { alignment }
    }
}

fn has_layout(storage: StorageClass, ty: Node<'_>) -> bool {
    match storage {
        among!(StorageClass: Uniform | StorageBuffer | PushConstant | PhysicalStorageBuffer) => true,
        StorageClass::Workgroup | StorageClass::UniformConstant => {
            ty.is_block() || ty.has(Capability::UntypedPointersKHR)
        }
        _ => false,
    }
}

/// The most structs that a fault shows, one within another.
const MOST_LEVELS: usize = 8;

/// A type as it lies in memory.
#[derive(Clone, Copy)]
struct Extent {
    /// `None` if specialisation or the device decides it.
    size: Option<u64>,
    alignment: u64,
    /// A bit for each offset, modulo 16, at which a vector in it would straddle.
    straddles: u16,
}

/// The decorations of one member.
#[derive(Clone, Copy, Default)]
struct Placement {
    /// `Some(None)` if specialisation decides it.
    offset: Option<Option<u64>>,
    matrix_stride: Option<u64>,
    is_row_major: Option<bool>,
}

impl Placement {
    /// A matrix outside a struct has nowhere to carry its decorations.
    const OUTSIDE_STRUCT: Self = Self { offset: None, matrix_stride: Some(0), is_row_major: Some(false) };
}

/// Checks layouts under one set of options, each struct once for each set of rules.
struct Checker<'m> {
    options: &'m SpirvOptions,
    /// The outcome for each struct, under each choice of rules and of `is_heap`.
    structs: FxHashMap<(Index, Rules, bool), Checked<Extent>>,
    descriptor_handle_size: Option<u64>,
    is_heap: bool,
}

pub fn check(resolved: &Resolved, passes: &mut PassedChecks, findings: &mut Findings) {
    let module = &resolved.module;
    if !module.facts.has(Capability::Shader) {
        return;
    }
    let mut checker = Checker::new(module, &module.options);
    let mut reported = FxHashSet::default();
    let setting = Key::of(&(checker.options, checker.descriptor_handle_size));
    let mut instantiate = |inst: Node<'_>, storage: StorageClass, ty: Node<'_>| {
        let is_descriptor_array =
            ty.is_array() && ty.element().is_block() && storage != StorageClass::PhysicalStorageBuffer;
        let ty = if is_descriptor_array { ty.element() } else { ty };
        if resolved.is_broken(ty.index()) || !ty.class().is_type {
            return;
        }
        // Instructions see the same few types again and again, which the checker remembers more cheaply.
        let key = resolved.views.digests.key_of(ty).filter(|_| inst.is_variable());
        let key = key.map(|key| Key::of(&(key, storage, setting)));
        if passes.has(key) {
            return;
        }
        let checked = checker.check(storage, ty);
        passes.note(key, checked.is_ok());
        if let Err(mut fault) = checked
            && reported.insert((fault.related.first().map(|(_, at)| *at), fault.message.template.as_ptr()))
        {
            if let Some(table) = &mut fault.detail {
                table.advice = advise(module, storage, ty);
            }
            findings.push(fault.at(inst).tolerated_if(!inst.in_vulkan()));
        }
    };
    for variable in
        module.each(&module.layout.variables).filter(|variable| !resolved.is_broken(variable.index()))
    {
        let storage = variable.storage_class();
        let ty = variable.data_type();
        let is_buffer = ty.without_array().is_decorated(Decoration::Block)
            && storage != StorageClass::UniformConstant
            || ty.without_array().is_decorated(Decoration::BufferBlock) && storage == StorageClass::Uniform;
        if is_buffer {
            instantiate(variable, storage, ty);
        }
    }
    if module.facts.has_any(&[
        Capability::PhysicalStorageBufferAddresses,
        Capability::UntypedPointersKHR,
        Capability::DescriptorHeapEXT,
    ]) {
        for inst in module.code() {
            if let Some((pointer, ty)) = viewed_type(inst).filter(|(_, ty)| ty.in_vulkan() || ty.is_block()) {
                instantiate(inst, pointer.storage_class(), ty);
            }
        }
    }
    if module.facts.has(Capability::AbortKHR) {
        for abort in
            module.code().filter(|inst| inst.op() == Op::AbortKHR && !resolved.is_broken(inst.arg(0).index()))
        {
            findings.record(
                abort,
                checker.check_message(abort.arg(0)).map_err(|fault| fault.tolerated_if(!abort.in_vulkan())),
            );
        }
    }
}

/// The pointer type and the type through which an instruction sees memory that no variable describes.
fn viewed_type(inst: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    let result = inst.ty();
    let (pointer, ty) = match inst.op() {
        _ if inst.is_untyped_access_chain() => (inst.arg_ty(1), inst.arg(0)),
        Op::UntypedArrayLengthKHR => (inst.arg_ty(1), inst.arg(0)),
        Op::BufferPointerEXT if result.is_pointer() => return Some((result, result.pointee())),
        _ if result.is_pointer() && result.holds(Contents::BUFFER_ADDRESS) && !inst.is_access_chain() => {
            return Some((result, result.pointee()));
        }
        Op::Load => (inst.arg_ty(0), result),
        Op::Store => (inst.arg_ty(0), inst.arg_ty(1)),
        _ => return None,
    };
    (pointer.op() == Op::TypeUntypedPointerKHR).then_some((pointer, ty))
}

/// Names the mildest option under which the layout is valid.
fn advise(module: &Module, storage: StorageClass, ty: Node<'_>) -> String {
    type Relax = fn(&mut SpirvOptions);
    const OPTIONS: [(&str, &str, Relax); 4] = [
        ("--relax-block-layout", "VK_KHR_relaxed_block_layout", |options| options.relax_block_layout = true),
        ("--uniform-buffer-standard-layout", "uniformBufferStandardLayout", |options| {
            options.uniform_buffer_standard_layout = true
        }),
        ("--scalar-block-layout", "scalarBlockLayout", |options| options.scalar_block_layout = true),
        ("--workgroup-scalar-block-layout", "workgroupMemoryExplicitLayoutScalarBlockLayout", |options| {
            options.workgroup_scalar_block_layout = true
        }),
    ];
    let helps = |relax: Relax| {
        let mut options = module.options.clone();
        relax(&mut options);
        Checker::new(module, &options).check(storage, ty).is_ok()
    };
    match OPTIONS.iter().find(|(.., relax)| helps(*relax)) {
        Some((flag, feature, _)) => format!("{flag} allows this layout, for devices with {feature}"),
        None => "no layout option allows this".to_owned(),
    }
}

impl<'m> Checker<'m> {
    fn new(module: &Module, options: &'m SpirvOptions) -> Self {
        let addressing =
            module.each(&module.layout.preamble).find(|inst| inst.op() == Op::SamplerImageAddressingModeNV);
        Self {
            options,
            structs: FxHashMap::default(),
            is_heap: false,
            descriptor_handle_size: addressing.map(|inst| u64::from(inst.word(0) / 8).max(1)),
        }
    }

    fn check(&mut self, storage: StorageClass, ty: Node<'_>) -> Checked {
        let Some(rules) = Rules::of(storage, ty, self.options).filter(|_| !ty.is(FLOAT.matrix())) else {
            return Ok(());
        };
        self.is_heap = storage == StorageClass::UniformConstant;

        if self.extent(ty, Placement::OUTSIDE_STRUCT, rules)?.straddles & 1 != 0 {
            let fault = fault!(STRADDLING_VECTOR, "a vector within {} straddles a 16-byte boundary", ty)
                .related("the type", ty);
            return Err(self.with_table(fault, ty, None, rules));
        }
        Ok(())
    }

    /// The host reads the message of OpAbortKHR as the scalar rules lay it out.
    fn check_message(&mut self, ty: Node<'_>) -> Checked {
        let rules = Rules { packing: Packing::Scalar, is_relaxed: false };
        if ty.is_array() || ty.op() == Op::TypeStruct {
            self.extent(ty, Placement::OUTSIDE_STRUCT, rules)?;
        }
        Ok(())
    }

    fn extent(&mut self, ty: Node<'_>, placement: Placement, rules: Rules) -> Checked<Extent> {
        match ty.op() {
            Op::TypeStruct => {
                if let Some(known) = self.structs.get(&(ty.index(), rules, self.is_heap)) {
                    return known.clone();
                }
                let extent = self.structure(ty, rules);
                self.structs.insert((ty.index(), rules, self.is_heap), extent.clone());
                extent
            }
            Op::TypeArray | Op::TypeRuntimeArray => self.array(ty, placement, rules),
            Op::TypeMatrix => matrix(ty, placement, rules),
            _ if ty.scalar().exists() => Ok(vector(ty.width(), ty.count(), rules)),
            _ => Ok(self.descriptor(ty)),
        }
    }

    fn descriptor(&self, ty: Node<'_>) -> Extent {
        if let Some(size) = self.descriptor_handle_size.filter(|_| ty.holds(Contents::IMAGE_OR_SAMPLER)) {
            return Extent { size: Some(size), alignment: size, straddles: 0 };
        }
        let layout = match ty.op() {
            Op::TypeSampler => self.options.sampler_descriptor,
            Op::TypeImage | Op::TypeSampledImage => self.options.image_descriptor,
            Op::TypeTensorARM => self.options.tensor_descriptor,
            _ => self.options.buffer_descriptor,
        };
        Extent {
            size: layout.map(|layout| layout.size.into()),
            alignment: layout.map_or(1, |layout| layout.alignment.into()),
            straddles: 0,
        }
    }

    fn value_of(&self, constant: Node<'_>) -> Option<u64> {
        if constant.op() != Op::ConstantSizeOfEXT {
            return constant.unsigned();
        }
        let descriptor = self.descriptor(constant.arg(0));
        descriptor.size.map(|size| size.next_multiple_of(descriptor.alignment))
    }

    fn array(&mut self, ty: Node<'_>, placement: Placement, rules: Rules) -> Checked<Extent> {
        let fault = |fault: Box<Finding>| Err(fault.related("the array", ty));
        let stride =
            match (ty.decoration(Decoration::ArrayStride), ty.decoration(Decoration::ArrayStrideIdEXT)) {
                (Some(stride), _) => known(stride.value()),
                (_, Some(stride)) => self.value_of(stride.operand()),
                _ if ty.element().is_block() || ty.element().holds(Contents::DESCRIPTOR) && !self.is_heap => {
                    None
                }
                _ => return fault(fault!(MISSING_ARRAY_STRIDE, "{} needs an ArrayStride", ty)),
            };
        let element = self.extent(ty.element(), placement, rules)?;
        let alignment = rules.of_aggregate(element.alignment);
        let Some(stride) = stride.filter(|_| rules.packing != Packing::Unchecked) else {
            return Ok(Extent { size: None, alignment, ..element });
        };
        if stride % alignment != 0 {
            return fault(fault!(
                MISALIGNED_ARRAY_STRIDE,
                "the stride of {} is {}, which is not a multiple of {}",
                ty,
                stride,
                alignment
            ));
        }
        if stride < element.size.unwrap_or(0).max(1) {
            return fault(fault!(
                SHORT_ARRAY_STRIDE,
                "the stride of {} is {}, which leaves no room for its elements",
                ty,
                stride
            ));
        }
        let size = ty
            .length()
            .zip(element.size)
            .map(|(length, last)| length.saturating_sub(1).saturating_mul(stride).saturating_add(last));
        let starts = 0..if element.straddles == 0 { 0 } else { ty.length().unwrap_or(1).min(16) };
        let straddles =
            starts.fold(0, |all, n| all | element.straddles.rotate_right((n * (stride % 16) % 16) as u32));
        Ok(Extent { size, alignment, straddles })
    }

    fn structure(&mut self, ty: Node<'_>, rules: Rules) -> Checked<Extent> {
        let mut at_fault = 0;
        self.members(ty, rules, &mut at_fault).map_err(|fault| {
            let fault = fault.related("the struct", ty);
            if fault.code.rule == &BLOCK_LAYOUT {
                self.with_table(fault, ty, Some(at_fault), rules)
            } else {
                fault
            }
        })
    }

    /// `current` is left at the member that a fault is about.
    fn members(&mut self, ty: Node<'_>, rules: Rules, current: &mut usize) -> Checked<Extent> {
        let mut whole = Extent { size: Some(0), alignment: 1, straddles: 0 };
        // Each member's offset, number, and the first byte that another may use.
        let mut spans = Vec::with_capacity(ty.arg_count());
        for (n, member) in ty.args_from(0).enumerate() {
            *current = n;
            let placement = self.placement(ty, n);
            let Some(offset) = placement.offset else {
                fail!(MISSING_OFFSET, "member {} of {} needs an Offset", n, ty)
            };
            if member.holds(Contents::MATRIX) && member.without_arrays().op() == Op::TypeMatrix {
                let is_placed = placement.matrix_stride.is_some() && placement.is_row_major.is_some();
                ensure!(
                    is_placed,
                    MISSING_MATRIX_LAYOUT,
                    "member {} of {} needs a MatrixStride, and RowMajor or ColMajor",
                    n,
                    ty
                );
                let has_room = placement.matrix_stride != Some(0) || rules.packing == Packing::Unchecked;
                ensure!(has_room, ZERO_MATRIX_STRIDE, "member {} of {} has a MatrixStride of 0", n, ty);
            }
            let extent = self
                .extent(member, placement, rules)
                .map_err(|fault| fault.related("the member's type", member))?;
            let alignment = member_alignment(member, extent, rules);
            whole.alignment = whole.alignment.max(alignment);
            let Some(offset) = offset.filter(|_| rules.packing != Packing::Unchecked) else { continue };
            ensure!(
                offset % alignment == 0,
                MISALIGNED_MEMBER,
                "member {} of {} is at offset {}, which is not a multiple of {}",
                n,
                ty,
                offset,
                alignment
            );
            let straddles = extent.straddles.rotate_right((offset % 16) as u32);
            ensure!(
                straddles & 1 == 0 || !ty.is_block(),
                STRADDLING_VECTOR,
                "member {} of {}, at offset {}, has a vector that straddles a 16-byte boundary",
                n,
                ty,
                offset
            );
            let end = offset.saturating_add(extent.size.unwrap_or(0));
            let is_padded =
                rules.packing != Packing::Scalar && (member.is_array() || member.op() == Op::TypeStruct);
            spans.push((
                offset,
                n,
                if is_padded { end.checked_next_multiple_of(extent.alignment).unwrap_or(end) } else { end },
            ));
            whole.size = whole.size.max(Some(end));
            whole.straddles |= straddles;
        }
        spans.sort_unstable();
        for pair in spans.windows(2) {
            let (_, before, free) = pair[0];
            let (offset, n, _) = pair[1];
            *current = n;
            ensure!(
                ty.arg(before).op() != Op::TypeRuntimeArray,
                RUNTIME_ARRAY_NOT_LAST[4680],
                "member {} of {} lies after its runtime array",
                n,
                ty
            );
            ensure!(
                offset >= free,
                OVERLAPPING_MEMBERS,
                "member {} of {} is at offset {}, but member {} reaches up to {}",
                n,
                ty,
                offset,
                before,
                free
            );
        }
        Ok(Extent { alignment: rules.of_aggregate(whole.alignment), ..whole })
    }

    /// Adds a struct to those on the way to the member at fault, from the inside out.
    #[cold]
    fn with_table(
        &mut self,
        mut fault: Box<Finding>,
        ty: Node<'_>,
        at_fault: Option<usize>,
        rules: Rules,
    ) -> Box<Finding> {
        if !fault.notes.is_empty() || ty.op() != Op::TypeStruct {
            return fault;
        }
        let is_straddling = fault.code == &STRADDLING_VECTOR;
        let table = fault.detail.get_or_insert_default();
        if is_straddling && table.levels.is_empty() {
            table.levels = self.way_to_straddling(ty, rules);
        } else if table.levels.len() < MOST_LEVELS {
            table.levels.insert(0, self.level(ty, at_fault, 0, rules));
        }
        fault
    }

    /// `start` is the offset of the struct in the outermost one.
    fn level(&mut self, ty: Node<'_>, at_fault: Option<usize>, start: u64, rules: Rules) -> Level {
        let rows = ty.args_from(0).enumerate().map(|(n, member)| {
            let placement = self.placement(ty, n);
            let extent = self.extent(member, placement, rules).ok();
            let alignment = extent.map(|extent| member_alignment(member, extent, rules));
            MemberLayout {
                offset: placement.offset.flatten(),
                size: extent.and_then(|extent| extent.size),
                alignment,
            }
        });
        Level { block: ty.into(), members: rows.collect(), at_fault, start }
    }

    /// The structs from a block down to the first vector that straddles.
    fn way_to_straddling(&mut self, mut ty: Node<'_>, rules: Rules) -> Vec<Level> {
        let mut levels = Vec::new();
        let mut start = 0u64;
        while ty.op() == Op::TypeStruct && levels.len() < MOST_LEVELS {
            let found = ty.args_from(0).enumerate().find_map(|(n, member)| {
                let placement = self.placement(ty, n);
                let offset = start.saturating_add(placement.offset??);
                self.straddles_at(member, placement, offset, rules).then_some((n, offset))
            });
            levels.push(self.level(ty, found.map(|(n, _)| n), start, rules));
            let Some((n, offset)) = found else { break };
            let placement = self.placement(ty, n);
            ty = ty.arg(n);
            start = offset;
            while ty.is_array() {
                let stride = u64::from(ty.decoration_value(Decoration::ArrayStride).unwrap_or(0));
                ty = ty.element();
                let mut starts = (0..16).map(|element| start.saturating_add(element * stride));
                start = starts.find(|&at| self.straddles_at(ty, placement, at, rules)).unwrap_or(start);
            }
        }
        levels
    }

    fn straddles_at(&mut self, ty: Node<'_>, placement: Placement, offset: u64, rules: Rules) -> bool {
        self.extent(ty, placement, rules).is_ok_and(|extent| extent.straddles >> (offset % 16) & 1 != 0)
    }

    fn placement(&self, ty: Node<'_>, member: usize) -> Placement {
        let mut placement = Placement::default();
        for decorated in ty.member_decorations(member) {
            match decorated.kind() {
                Decoration::Offset => placement.offset = Some(known(decorated.value())),
                Decoration::OffsetIdEXT => placement.offset = Some(self.value_of(decorated.operand())),
                Decoration::MatrixStride => placement.matrix_stride = Some(decorated.value().into()),
                kind @ (Decoration::RowMajor | Decoration::ColMajor) => {
                    placement.is_row_major = Some(kind == Decoration::RowMajor)
                }
                _ => {}
            }
        }
        placement
    }
}

/// spirv-val takes the largest offset or stride for one that is not known.
fn known(value: u32) -> Option<u64> {
    (value != u32::MAX).then_some(value.into())
}

fn member_alignment(member: Node<'_>, extent: Extent, rules: Rules) -> u64 {
    if rules.is_relaxed && member.is(NUMBER.vector()) {
        u64::from(member.width() / 8).max(1)
    } else {
        extent.alignment
    }
}

/// A scalar is a vector of one component.
fn vector(width: u32, count: u32, rules: Rules) -> Extent {
    let component = u64::from(width / 8).max(1);
    let size = component * u64::from(count);
    if count <= 1 || rules.packing == Packing::Scalar {
        return Extent { size: Some(size), alignment: component, straddles: 0 };
    }
    let straddles = if !rules.is_relaxed || rules.packing == Packing::Unchecked {
        0
    } else {
        (!1u32 << 16u64.saturating_sub(size)) as u16
    };
    Extent { size: Some(size), alignment: component * if count == 2 { 2 } else { 4 }, straddles }
}

fn matrix(ty: Node<'_>, placement: Placement, rules: Rules) -> Checked<Extent> {
    let columns = ty.count();
    let rows = ty.element().count();
    let stride = placement.matrix_stride.unwrap_or(0);
    let is_row_major = placement.is_row_major == Some(true);
    let line = vector(ty.width(), if is_row_major { columns } else { rows }, rules);
    let alignment = rules.of_aggregate(line.alignment);
    let is_aligned = stride.is_multiple_of(alignment) || rules.packing == Packing::Unchecked;
    ensure!(
        is_aligned,
        MISALIGNED_MATRIX_STRIDE,
        "the MatrixStride of {} is {}, which is not a multiple of {}",
        ty,
        stride,
        alignment
    );
    let size = if is_row_major {
        u64::from(rows - 1) * stride + line.size.unwrap_or(0)
    } else {
        u64::from(columns) * stride
    };
    Ok(Extent { size: Some(size), alignment, straddles: 0 })
}
