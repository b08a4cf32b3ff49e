//! Operations that load from, store to or ask about a resource, without a sampler.

use shaderval_dxil_syntax::Opcode;

use super::body::Value;
use super::checker::Checker;
use super::summary::Origin;
use crate::model::{Flags, Properties};
use crate::rules::{code, tolerated};
use crate::tables::Op::{self, *};
use crate::tables::{Class, ResourceKind};
use crate::types::Ty;

const ROW_BYTES: u64 = 16;
/// A bit for each of a texel's components.
const ALL_COMPONENTS: u32 = 0b1111;

impl Checker<'_> {
    /// `result` is the call's type, and `operands` come after the opcode.
    pub(super) fn check_resource_access(&mut self, op: Op, result: &Ty, operands: &[Value]) {
        let (handle, rest) = match (op, operands) {
            (CheckAccessFullyMapped, &[status]) => return self.check_status(status),
            (RayQuery_TraceRayInline, &[_, handle, ref rest @ ..])
            | (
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
                | HitObject_TraceRay
                | WriteSamplerFeedback
                | WriteSamplerFeedbackBias
                | WriteSamplerFeedbackLevel
                | WriteSamplerFeedbackGrad
                | Texture2DMSGetSamplePosition
                | BarrierByMemoryHandle,
                &[handle, ref rest @ ..],
            ) => (handle, rest),
            _ => return,
        };
        if let (BufferUpdateCounter, &[step]) = (op, rest) {
            self.update_counter(handle, step);
        }
        let Some(mut resource) = self.used_handle(handle) else { return };
        if self.is_from_array_variable(handle) {
            // DXC does not follow such a handle to its texel's type when it sets flags.
            resource.component_count = 0;
        }
        match (op, rest) {
            (CBufferLoad, &[offset, _]) => self.check_constant_load(op, resource, offset, 1),
            (CBufferLoadLegacy, &[row]) => self.check_constant_load(op, resource, row, ROW_BYTES),
            (TextureLoad, _) => self.check_texture_load(resource, rest),
            (TextureStore | TextureStoreSample, &[x, y, z, red, green, blue, alpha, mask, ..]) => {
                if resource.kind.is_texture() && !resource.kind.is_cube() {
                    self.check_texel_coordinates(&[x, y, z], resource.kind.dimensions().0);
                } else {
                    report!(
                        self.findings,
                        code::ResourceKindForTextureStore,
                        "{} does not apply to a {}",
                        op,
                        resource.kind
                    );
                }
                self.check_store(resource, [red, green, blue, alpha], mask);
            }
            (BufferLoad | RawBufferLoad | RawBufferVectorLoad, &[_, offset, ..]) => {
                self.check_load(op, resource);
                self.check_buffer(op, resource.kind, offset, result.shape.member(0).unwrap_or(result));
            }
            (BufferStore | RawBufferStore, &[_, offset, x, y, z, w, mask, ..]) => {
                self.check_store(resource, [x, y, z, w], mask);
                self.check_buffer(op, resource.kind, offset, self.body.type_of(x));
            }
            (RawBufferVectorStore, &[_, offset, vector, _]) => {
                expect!(
                    self.findings,
                    resource.class == Class::Uav,
                    code::ResourceClassForUAVStore,
                    "only a UAV can be stored to"
                );
                expect!(
                    self.findings,
                    !self.body.is_undef(vector),
                    code::UndefinedValueForUAVStore,
                    "this stores an undefined value"
                );
                self.check_buffer(op, resource.kind, offset, self.body.type_of(vector));
            }
            (BufferUpdateCounter, &[step]) => self.check_counter(resource, step),
            (GetDimensions, &[level]) => self.check_dimensions(resource.kind, level),
            (AtomicBinOp | AtomicCompareExchange, _) => {
                self.check_atomic_operation(op, handle, resource, result)
            }
            (
                WriteSamplerFeedback
                | WriteSamplerFeedbackBias
                | WriteSamplerFeedbackLevel
                | WriteSamplerFeedbackGrad,
                &[texture, sampler, ..],
            ) => {
                self.used_handle(texture);
                self.used_handle(sampler);
            }
            (TraceRay | HitObject_TraceRay, _) => {
                expect!(
                    self.findings,
                    resource.kind == ResourceKind::AccelerationStructure,
                    code::ResourceKindForTraceRay,
                    "{} needs an acceleration structure",
                    op
                )
            }
            _ => {}
        }
    }

    fn check_status(&mut self, status: Value) {
        let body = self.body;
        let extraction = body.position(status).map(|position| &body.instructions[position]);
        let is_status =
            extraction.is_some_and(|extraction| match (extraction.opcode, body.operands(extraction)) {
                (Opcode::ExtractValue, &[whole]) => {
                    let ty = body.type_of(whole);
                    ty.dxil_name().is_some_and(|name| name.starts_with("ResRet"))
                        && ty
                            .members()
                            .is_some_and(|members| body.immediates(extraction) == [members.len() as u32 - 1])
                }
                _ => false,
            });
        expect!(
            self.findings,
            is_status,
            code::CheckAccessFullyMapped,
            "CheckAccessFullyMapped needs the status of a resource access"
        );
    }

    /// `unit` is what `position` counts in, in bytes.
    fn check_constant_load(&mut self, op: Op, buffer: Properties, position: Value, unit: u64) {
        if buffer.kind != ResourceKind::CBuffer {
            return report!(
                self.findings,
                code::CBufferClassForCBufferHandle,
                "{} needs a constant buffer",
                op
            );
        }
        expect!(
            self.findings,
            !self.body.is_undef(position),
            tolerated::UNDEFINED,
            "the position of {} is undefined",
            op
        );
        let is_within = self
            .body
            .unsigned(position)
            .is_none_or(|position| u64::from(position) * unit < buffer.size.into());
        // dxv compares with a sign.
        let code =
            if self.body.int(position) < Some(0) { &tolerated::RANGE } else { &code::CBufferOutOfBound };
        expect!(
            self.findings,
            is_within || buffer.size == 0,
            (*code),
            "this is outside the constant buffer's {} bytes",
            buffer.size
        );
    }

    fn check_load(&mut self, op: Op, resource: Properties) {
        expect!(
            self.findings,
            matches!(resource.class, Class::Srv | Class::Uav),
            code::ResourceClassForLoad,
            "{} needs a shader resource view or a UAV",
            op
        );
        // Validator 1.0 asked for the flag with any load from a UAV.
        let is_wide = resource.kind.is_typed() && resource.component_count > 1 || self.target.validator == 0;
        self.need(
            Flags::WIDE_UAV_LOADS
                .when(resource.class == Class::Uav && is_wide && matches!(op, TextureLoad | BufferLoad)),
        );
    }

    fn check_texture_load(&mut self, texture: Properties, operands: &[Value]) {
        let &[level_or_sample, x, y, z, ref offsets @ ..] = operands else { return };
        let kind = texture.kind;
        self.check_load(TextureLoad, texture);
        let has_level_or_sample = !self.body.is_undef(level_or_sample);
        if texture.class == Class::Uav {
            expect!(
                self.findings,
                offsets.iter().all(|&offset| self.body.is_undef(offset)),
                code::OffsetOnUAVLoad,
                "a load from a UAV takes no offset"
            );
            expect!(
                self.findings,
                kind.is_multisampled() || !has_level_or_sample,
                code::MipOnUAVLoad,
                "a load from a UAV takes no level"
            );
        }
        if !kind.is_texture() || kind.is_cube() {
            return report!(
                self.findings,
                code::ResourceKindForTextureLoad,
                "TextureLoad does not apply to a {}",
                kind
            );
        }
        let (coordinate_count, offset_count) = kind.dimensions();
        self.check_texel_coordinates(&[x, y, z], coordinate_count);
        self.check_offsets(TextureLoad, offsets, offset_count);
        expect!(
            self.findings,
            !kind.is_multisampled() || has_level_or_sample,
            code::SampleIndexForLoad2DMS,
            "a load from a multisampled texture needs a sample"
        );
    }

    /// `ty` is what is loaded or stored.
    fn check_buffer(&mut self, op: Op, kind: ResourceKind, offset: Value, ty: &Ty) {
        let has_offset = !self.body.is_undef(offset);
        let is_raw_operation = !matches!(op, BufferLoad | BufferStore);
        match kind {
            ResourceKind::StructuredBuffer => {
                expect!(
                    self.findings,
                    has_offset,
                    code::CoordinateCountForStructBuf,
                    "a structured buffer needs an index and an offset"
                )
            }
            ResourceKind::RawBuffer => expect!(
                self.findings,
                !has_offset,
                code::CoordinateCountForRawTypedBuf,
                "only a structured buffer takes an offset"
            ),
            ResourceKind::TypedBuffer | ResourceKind::TBuffer if !is_raw_operation => {
                expect!(
                    self.findings,
                    !has_offset,
                    code::CoordinateCountForRawTypedBuf,
                    "only a structured buffer takes an offset"
                )
            }
            _ => report!(
                self.findings,
                code::ResourceKindForBufferLoadStore,
                "{} does not apply to a {}",
                op,
                kind
            ),
        }
        if is_raw_operation && ty.scalar().size == 8 {
            expect!(
                self.findings,
                self.target.minor >= 3,
                code::WideRawBufferAccess,
                "{} of 64 bits needs shader model 6.3",
                op
            );
        }
    }

    fn check_store(&mut self, resource: Properties, values: [Value; 4], mask: Value) {
        expect!(
            self.findings,
            resource.class == Class::Uav,
            code::ResourceClassForUAVStore,
            "only a UAV can be stored to"
        );
        let Some(mask) = self.body.unsigned(mask) else {
            return report!(self.findings, code::OpConst, "a store's mask must be a constant");
        };
        let defined: u32 =
            (0..).zip(values).filter(|&(_, value)| !self.body.is_undef(value)).map(|(bit, _)| 1 << bit).sum();
        let is_typed = resource.kind.is_typed() || resource.kind == ResourceKind::TBuffer;
        expect!(
            self.findings,
            !is_typed || mask == ALL_COMPONENTS,
            code::WriteMaskForTypedUAVStore,
            "a store to a typed UAV writes all four components"
        );
        expect!(
            self.findings,
            matches!(mask, 0b1 | 0b11 | 0b111 | ALL_COMPONENTS),
            code::WriteMaskGapForUAV,
            "a store's mask begins at x and has no gap"
        );
        if mask & !defined != 0 {
            report!(self.findings, code::UndefinedValueForUAVStore, "this stores an undefined value");
        } else {
            expect!(
                self.findings,
                mask == defined,
                code::WriteMaskMatchValueForUAVStore,
                "the mask is {}, but the values that are defined make {}",
                mask,
                defined
            );
        }
    }

    fn check_counter(&mut self, buffer: Properties, step: Value) {
        expect!(
            self.findings,
            buffer.class == Class::Uav,
            code::BufferUpdateCounterOnUAV,
            "only a UAV has a counter"
        );
        expect!(
            self.findings,
            buffer.kind == ResourceKind::StructuredBuffer,
            code::CounterOnlyOnStructBuf,
            "only a structured buffer has a counter"
        );
        expect!(
            self.findings,
            buffer.has_counter,
            code::BufferUpdateCounterOnResHasCounter,
            "this buffer is declared without a counter"
        );
        expect!(
            self.findings,
            self.body.int(step).is_some(),
            code::OpConst,
            "a counter's step must be a constant"
        );
    }

    fn check_dimensions(&mut self, kind: ResourceKind, level: Value) {
        match kind {
            ResourceKind::TypedBuffer | ResourceKind::RawBuffer | ResourceKind::StructuredBuffer => {
                expect!(
                    self.findings,
                    self.body.is_undef(level),
                    code::MipLevelForGetDimension,
                    "a buffer has no levels"
                )
            }
            ResourceKind::FeedbackTexture2D | ResourceKind::FeedbackTexture2DArray => {}
            _ => expect!(
                self.findings,
                kind.is_texture(),
                code::ResourceKindForGetDim,
                "a {} has no dimensions",
                kind
            ),
        }
    }

    /// `member` is extracted from the result of GetDimensions on `handle`.
    pub(super) fn check_dimension(&mut self, handle: Value, member: u32) {
        /// It holds the number of levels or of samples.
        const LAST_MEMBER: u32 = 3;
        expect!(
            self.findings,
            member <= LAST_MEMBER,
            code::DxilStructUserOutOfBound,
            "GetDimensions gives {} members",
            LAST_MEMBER + 1
        );
        let Some(kind) =
            self.properties(handle).map(|resource| resource.kind).filter(|kind| kind.is_texture())
        else {
            return;
        };
        let count = kind.dimensions().0 - usize::from(kind.is_cube());
        expect!(
            self.findings,
            member >= LAST_MEMBER || (member as usize) < count,
            code::UndefResultForGetDimension,
            "a {} has {} dimensions",
            kind,
            count
        );
    }

    fn check_atomic_operation(&mut self, op: Op, handle: Value, resource: Properties, result: &Ty) {
        expect!(self.findings, resource.class == Class::Uav, code::AtomicIntrinNonUAV, "{} needs a UAV", op);
        if result.is_int(64) {
            expect!(
                self.findings,
                self.target.minor >= 6,
                code::OpcodeInInvalidFunction,
                "{} of 64 bits needs shader model 6.6",
                op
            );
            self.need_minor(6);
            let is_declared = self.origins(handle).iter().any(|origin| matches!(origin, Origin::Resource(_)));
            self.need(
                Flags::TYPED_ATOMICS_64.when(resource.kind.is_typed())
                    | Flags::HEAP_ATOMICS_64.when(!is_declared),
            );
        }
    }
}
