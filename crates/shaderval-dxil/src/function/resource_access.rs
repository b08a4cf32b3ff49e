//! Operations on resources.

use crate::rules::code;
use shaderval_dxil_syntax::{Instruction, Type, ValueId, ValueKind};

use super::Checker;
use crate::flags;
use crate::resources::Properties;
use crate::tables::ResourceKind::*;
use crate::tables::{Class, Op};

impl Checker<'_> {
    fn handle(&mut self, handle: ValueId) -> Option<Properties> {
        let properties = self.properties(handle);
        // A handle that is created wrongly is reported there.
        let is_created =
            matches!(self.producer(handle), Some((Op::CreateHandle, _))) && self.shader.minor < 6;
        expect!(
            self.findings,
            properties.is_some() || is_created,
            code::HandleNotFromCreateHandle,
            "this handle does not come straight from the operation that creates or annotates it"
        );
        properties
    }

    fn defined(&self, operands: &[ValueId]) -> u32 {
        operands.iter().zip(0..).map(|(&operand, bit)| u32::from(!self.module.is_undef(operand)) << bit).sum()
    }

    fn coordinates(&mut self, operands: &[ValueId], count: usize) {
        let (defined, wanted) = (self.defined(operands), (1 << count.min(operands.len())) - 1);
        expect!(
            self.findings,
            defined & wanted == wanted,
            code::ResourceCoordinateMiss,
            "this resource needs {} coordinates",
            count
        );
        expect!(
            self.findings,
            defined & !wanted == 0,
            code::ResourceCoordinateTooMany,
            "this resource has {} coordinates, so the others must be undefined",
            count
        );
    }

    fn offsets(&mut self, operands: &[ValueId], count: usize, may_vary: bool) {
        let (defined, wanted) = (self.defined(operands), (1 << count.min(operands.len())) - 1);
        expect!(
            self.findings,
            defined & 1 == 0 || defined & wanted == wanted,
            code::ResourceOffsetMiss,
            "this resource needs {} offsets, or none",
            count
        );
        expect!(
            self.findings,
            defined & !wanted == 0,
            code::ResourceOffsetTooMany,
            "this resource has {} offsets, so the others must be undefined",
            count
        );
        let fits = |&offset: &ValueId| {
            self.module.int(offset).map_or(self.shader.minor >= 7 || self.module.is_undef(offset), |offset| {
                (-8..8).contains(&offset)
            })
        };
        expect!(
            self.findings,
            may_vary || operands.iter().all(fits),
            code::TextureOffset,
            "an offset must be a constant from -8 to 7"
        );
    }

    pub(super) fn resource_access(&mut self, op: Op, call: &Instruction, operands: &[ValueId]) {
        use Op::*;
        match op {
            CreateHandle => {
                expect!(
                    self.findings,
                    self.shader.minor < 6 && !self.shader.is_library(),
                    code::OpcodeInInvalidFunction,
                    "CreateHandle is only for shader models up to 6.5, outside libraries"
                );
                let [class, id, register] =
                    [0, 1, 2].map(|position| self.module.int(operands[position]).map(|number| number as u32));
                let resource = class
                    .and_then(Class::of)
                    .zip(id)
                    .and_then(|key| self.shader.by_id.get(&key))
                    .map(|&position| &self.shader.resources[position]);
                let is_inside = resource.is_some_and(|resource| {
                    register.is_none_or(|register| (resource.first..=resource.last()).contains(&register))
                });
                expect!(
                    self.findings,
                    is_inside,
                    code::OpConstRange,
                    "no resource has this class, id and register"
                );
            }
            CreateHandleFromBinding if let Some([first, last, _, class]) = self.words(operands[0]) => {
                let is_inside = self
                    .module
                    .int(operands[1])
                    .is_none_or(|register| (first..=last).contains(&(register as u32)));
                expect!(
                    self.findings,
                    is_inside && Class::of(class).is_some(),
                    code::OpConstRange,
                    "this binding has no such class or register"
                );
            }
            AnnotateHandle if let Some(properties) = self.words(operands[1]).map(Properties::unpack) => {
                expect!(
                    self.findings,
                    properties.kind != Invalid,
                    code::OpConstRange,
                    "this annotation names no kind of resource"
                );
                expect!(
                    self.findings,
                    !properties.is_reorder_coherent || self.shader.minor >= 9,
                    code::ReorderCoherentRequiresSM69,
                    "`reordercoherent` needs shader model 6.9"
                );
            }
            Sample | SampleBias | SampleLevel | SampleGrad | SampleCmp | SampleCmpLevelZero
            | SampleCmpLevel | SampleCmpGrad | SampleCmpBias | TextureGather | TextureGatherCmp
            | TextureGatherRaw | CalculateLOD => {
                if let (Some(texture), Some(sampler)) = (self.handle(operands[0]), self.handle(operands[1])) {
                    self.sample(op, texture, sampler, call, operands);
                }
            }
            CBufferLoad
            | CBufferLoadLegacy
            | TextureLoad
            | TextureStore
            | TextureStoreSample
            | BufferLoad
            | BufferStore
            | RawBufferLoad
            | RawBufferStore
            | RawBufferVectorLoad
            | RawBufferVectorStore
            | BufferUpdateCounter
            | GetDimensions
            | AtomicBinOp
            | AtomicCompareExchange
            | TraceRay
            | HitObject_TraceRay => {
                if op == BufferUpdateCounter {
                    self.update_counter(operands[0], operands[1]);
                }
                self.handle(operands[0])
                    .into_iter()
                    .for_each(|resource| self.access(op, resource, &operands[1..]));
            }
            _ => {}
        }
    }

    fn sample(
        &mut self,
        op: Op,
        texture: Properties,
        sampler: Properties,
        call: &Instruction,
        operands: &[ValueId],
    ) {
        use Op::*;
        let (kind, (coordinates, offsets)) = (texture.kind, texture.kind.dimensions());
        let compares = matches!(
            op,
            SampleCmp
                | SampleCmpLevelZero
                | SampleCmpLevel
                | SampleCmpGrad
                | SampleCmpBias
                | TextureGatherCmp
        );
        let gathers = matches!(op, TextureGather | TextureGatherCmp | TextureGatherRaw);
        let (mode, is_sampler) = (sampler.size, sampler.class == Class::Sampler);
        let (code, fits) = match op {
            CalculateLOD => (&code::SamplerModeForLOD, mode == 0 || self.shader.minor >= 8),
            _ if compares => (&code::SamplerModeForSampleC, mode == 1),
            _ => (&code::SamplerModeForSample, mode == 0),
        };
        if !fits || !is_sampler {
            self.findings.push(
                code,
                format!(
                    "{op:?} needs a sampler that {}",
                    if compares { "compares" } else { "does not compare" }
                ),
            );
        }
        expect!(
            self.findings,
            texture.class == Class::Srv,
            code::ResourceClassForSamplerGather,
            "{} needs a shader resource view",
            format_args!("{op:?}")
        );
        let (code, fits) = match op {
            CalculateLOD => (&code::ResourceKindForCalcLOD, true),
            _ if gathers => {
                (&code::ResourceKindForGather, !matches!(kind, Texture1D | Texture1DArray | Texture3D))
            }
            _ if compares => (&code::ResourceKindForSampleC, kind != Texture3D),
            _ => (&code::ResourceKindForSample, true),
        };
        if !fits || !kind.is_texture() || kind.is_multisampled() {
            self.findings.push(code, format!("{op:?} does not apply to a {kind:?}"));
            return;
        }
        if op == CalculateLOD {
            return self.coordinates(&operands[2..5], if kind.is_cube() { 3 } else { offsets });
        }
        self.coordinates(&operands[2..6], coordinates);
        self.offsets(&operands[6..if gathers { 8 } else { 9 }], offsets, gathers);
        let is_float = texture.component.is_float() && texture.component.bits() < 64
            || self.shader.minor >= 7 && !compares;
        expect!(
            self.findings,
            gathers || is_float && matches!(self.module.types[call.ty], Type::Struct(..)),
            code::SampleCompType,
            "only floating-point and normalised texels can be sampled"
        );
        if let (SampleBias, Some(&ValueKind::Float(bias))) =
            (op, operands.get(9).map(|&bias| &self.module.values[bias].kind))
        {
            expect!(
                self.findings,
                (-16.0..=15.99).contains(&bias),
                code::ImmBiasForSampleB,
                "a bias must be from -16 to 15.99"
            );
        }
        let clamp = operands.last().filter(|_| {
            matches!(op, Sample | SampleBias | SampleGrad | SampleCmp | SampleCmpGrad | SampleCmpBias)
        });
        let is_clamped = clamp.is_some_and(|&clamp| {
            !matches!(
                self.module.values[clamp].kind,
                ValueKind::Undef | ValueKind::Zero | ValueKind::Float(0.0)
            )
        });
        self.summary.flags |= flags::TILED * u64::from(is_clamped && self.shader.validator >= 8);
    }

    /// `operands` come after the handle.
    fn access(&mut self, op: Op, resource: Properties, operands: &[ValueId]) {
        use Op::*;
        let Properties { class, kind, size, .. } = resource;
        let ((coordinates, offsets), is_uav) = (kind.dimensions(), class == Class::Uav);
        let is_store = matches!(
            op,
            TextureStore | TextureStoreSample | BufferStore | RawBufferStore | RawBufferVectorStore
        );
        expect!(
            self.findings,
            is_uav || !is_store,
            code::ResourceClassForUAVStore,
            "only a UAV can be stored to"
        );
        let is_load = matches!(op, TextureLoad | BufferLoad | RawBufferLoad | RawBufferVectorLoad);
        expect!(
            self.findings,
            class <= Class::Uav || !is_load,
            code::ResourceClassForLoad,
            "{} needs a shader resource view or a UAV",
            format_args!("{op:?}")
        );
        match op {
            CBufferLoad | CBufferLoadLegacy if class != Class::ConstantBuffer => {
                report!(
                    self.findings,
                    code::CBufferClassForCBufferHandle,
                    "{} needs a constant buffer",
                    format_args!("{op:?}")
                )
            }
            CBufferLoad | CBufferLoadLegacy => {
                let offset = self
                    .module
                    .int(operands[0])
                    .map(|offset| u64::from(offset as u32) * if op == CBufferLoad { 1 } else { 16 });
                expect!(
                    self.findings,
                    size == 0 || offset.is_none_or(|offset| offset < size.into()),
                    code::CBufferOutOfBound,
                    "this is past the end of the constant buffer's {} bytes",
                    size
                );
            }
            TextureLoad if !kind.is_texture() || kind.is_cube() => {
                report!(
                    self.findings,
                    code::ResourceKindForTextureLoad,
                    "{} does not apply to a {}",
                    format_args!("{op:?}"),
                    format_args!("{kind:?}")
                )
            }
            TextureLoad => {
                self.coordinates(&operands[1..4], coordinates);
                self.offsets(&operands[4..7], offsets, false);
                expect!(
                    self.findings,
                    !kind.is_multisampled() || self.defined(&operands[..1]) == 1,
                    code::SampleIndexForLoad2DMS,
                    "a load from a multisampled texture needs a sample"
                );
                expect!(
                    self.findings,
                    !is_uav || self.defined(&operands[4..5]) == 0,
                    code::OffsetOnUAVLoad,
                    "a load from a UAV takes no offset"
                );
                expect!(
                    self.findings,
                    !is_uav || kind.is_multisampled() || self.defined(&operands[..1]) == 0,
                    code::MipOnUAVLoad,
                    "a load from a UAV takes no level"
                );
            }
            TextureStore | TextureStoreSample if !kind.is_texture() || kind.is_cube() => {
                report!(
                    self.findings,
                    code::ResourceKindForTextureStore,
                    "{} does not apply to a {}",
                    format_args!("{op:?}"),
                    format_args!("{kind:?}")
                )
            }
            TextureStore | TextureStoreSample => {
                self.coordinates(&operands[..3], coordinates);
                self.stored(&operands[3..8], true);
            }
            BufferLoad | BufferStore | RawBufferLoad | RawBufferStore | RawBufferVectorLoad
            | RawBufferVectorStore => {
                let has_offset = self.defined(&operands[1..2]) == 1;
                match kind {
                    StructuredBuffer => expect!(
                        self.findings,
                        has_offset,
                        code::CoordinateCountForStructBuf,
                        "a structured buffer needs an index and an offset"
                    ),
                    TypedBuffer | TBuffer if !matches!(op, BufferLoad | BufferStore) => report!(
                        self.findings,
                        code::ResourceKindForBufferLoadStore,
                        "{} does not apply to a {}",
                        format_args!("{op:?}"),
                        format_args!("{kind:?}")
                    ),
                    RawBuffer | TypedBuffer | TBuffer => expect!(
                        self.findings,
                        !has_offset,
                        code::CoordinateCountForRawTypedBuf,
                        "only a structured buffer takes an offset"
                    ),
                    _ => report!(
                        self.findings,
                        code::ResourceKindForBufferLoadStore,
                        "{} does not apply to a {}",
                        format_args!("{op:?}"),
                        format_args!("{kind:?}")
                    ),
                }
                match op {
                    BufferStore | RawBufferStore => {
                        self.stored(&operands[2..7], matches!(kind, TypedBuffer | TBuffer))
                    }
                    RawBufferVectorStore => expect!(
                        self.findings,
                        self.defined(&operands[2..3]) == 1,
                        code::UndefinedValueForUAVStore,
                        "this stores an undefined value"
                    ),
                    _ => {}
                }
            }
            BufferUpdateCounter => {
                expect!(self.findings, is_uav, code::BufferUpdateCounterOnUAV, "only a UAV has a counter");
                expect!(
                    self.findings,
                    kind == StructuredBuffer,
                    code::CounterOnlyOnStructBuf,
                    "only a structured buffer has a counter"
                );
                expect!(
                    self.findings,
                    resource.has_counter,
                    code::BufferUpdateCounterOnResHasCounter,
                    "this buffer is declared without a counter"
                );
                expect!(
                    self.findings,
                    self.module.int(operands[0]).is_some(),
                    code::OpConst,
                    "a counter's step must be a constant"
                );
            }
            GetDimensions => expect!(
                self.findings,
                !matches!(kind, TypedBuffer | RawBuffer | StructuredBuffer) || self.defined(operands) == 0,
                code::MipLevelForGetDimension,
                "a buffer has no levels"
            ),
            AtomicBinOp | AtomicCompareExchange => {
                expect!(
                    self.findings,
                    is_uav,
                    code::AtomicIntrinNonUAV,
                    "{} needs a UAV",
                    format_args!("{op:?}")
                )
            }
            TraceRay | HitObject_TraceRay => expect!(
                self.findings,
                kind == AccelerationStructure,
                code::ResourceKindForTraceRay,
                "{} needs an acceleration structure",
                format_args!("{op:?}")
            ),
            _ => {}
        }
    }

    /// Four values, then the mask.
    fn stored(&mut self, operands: &[ValueId], is_typed: bool) {
        let Some(mask) = self.module.int(operands[4]).map(|mask| mask as u32 & 255) else {
            return report!(self.findings, code::OpConst, "a store's mask must be a constant");
        };
        let defined = self.defined(&operands[..4]);
        expect!(
            self.findings,
            !is_typed || mask == 15,
            code::WriteMaskForTypedUAVStore,
            "a store to a typed UAV writes all four components"
        );
        expect!(
            self.findings,
            matches!(mask, 1 | 3 | 7 | 15),
            code::WriteMaskGapForUAV,
            "a store's mask begins at x and has no gap"
        );
        expect!(
            self.findings,
            mask & !defined == 0,
            code::UndefinedValueForUAVStore,
            "this stores an undefined value"
        );
        expect!(
            self.findings,
            mask & !defined != 0 || mask == defined,
            code::WriteMaskMatchValueForUAVStore,
            "the mask is {}, but the values that are defined make {}",
            mask,
            defined
        );
    }

    pub(super) fn extraction(&mut self, whole: ValueId, member: u32) {
        let Some((Op::GetDimensions, &[handle, _])) = self.producer(whole) else { return };
        let Some(kind) =
            self.properties(handle).map(|resource| resource.kind).filter(|kind| kind.is_texture())
        else {
            return;
        };
        let count = kind.dimensions().0 - usize::from(kind.is_cube());
        expect!(
            self.findings,
            member == 3 || (member as usize) < count,
            code::UndefResultForGetDimension,
            "a {} has {} dimensions",
            format_args!("{kind:?}"),
            count
        );
    }
}
