//! Operations that read a texture through a sampler, and the coordinates and offsets of any texture operation.

use super::body::{Leaf, Value};
use super::checker::Checker;
use crate::model::{Flags, Properties};
use crate::rules::{code, tolerated};
use crate::tables::Op::{self, *};
use crate::tables::{Class, ResourceKind, SamplerMode};

const OFFSET_RANGE: std::ops::RangeInclusive<i64> = -8..=7;
const BIAS_RANGE: std::ops::RangeInclusive<f64> = -16.0..=15.99;

fn compares(op: Op) -> bool {
    matches!(
        op,
        SampleCmp | SampleCmpLevelZero | SampleCmpLevel | SampleCmpGrad | SampleCmpBias | TextureGatherCmp
    )
}

fn gathers(op: Op) -> bool {
    matches!(op, TextureGather | TextureGatherCmp | TextureGatherRaw)
}

fn samples(op: Op) -> bool {
    matches!(op, Sample | SampleBias | SampleLevel | SampleGrad) || compares(op) && !gathers(op)
}

impl Checker<'_> {
    /// Whether each of the first `count` is defined, and whether none of the others is.
    fn has_just(&self, operands: &[Value], count: usize) -> (bool, bool) {
        let (needed, spare) = operands.split_at(count.min(operands.len()));
        let is_undef = |&operand: &Value| self.body.is_undef(operand);
        (!needed.iter().any(is_undef), spare.iter().all(is_undef))
    }

    /// For a load or a store, where dxv does not look.
    pub(super) fn check_texel_coordinates(&mut self, coordinates: &[Value], count: usize) {
        let are_right = self.has_just(coordinates, count) == (true, true);
        expect!(
            self.findings,
            are_right,
            tolerated::COORDINATES,
            "this resource has {} coordinates, and the others must be undefined",
            count
        );
    }

    fn check_coordinates(&mut self, coordinates: &[Value], count: usize) {
        let (has_all, has_no_more) = self.has_just(coordinates, count);
        expect!(
            self.findings,
            has_all,
            code::ResourceCoordinateMiss,
            "this resource needs {} coordinates",
            count
        );
        expect!(
            self.findings,
            has_no_more,
            code::ResourceCoordinateTooMany,
            "this resource has {} coordinates, so the others must be undefined",
            count
        );
    }

    pub(super) fn check_offsets(&mut self, op: Op, offsets: &[Value], count: usize) {
        let body = self.body;
        let (has_all, has_no_more) = self.has_just(offsets, count);
        expect!(
            self.findings,
            has_all || body.is_undef(offsets[0]),
            code::ResourceOffsetMiss,
            "this resource needs {} offsets, or none",
            count
        );
        // dxv does not ask whether the first offset is one too many.
        let code = if self.has_just(offsets, count.max(1)).1 {
            &tolerated::COORDINATES
        } else {
            &code::ResourceOffsetTooMany
        };
        expect!(
            self.findings,
            has_no_more,
            (*code),
            "this resource has {} offsets, so the others must be undefined",
            count
        );
        if !gathers(op) {
            let varies = offsets.iter().any(|&offset| body.varies(offset));
            let is_in_range = offsets
                .iter()
                .filter_map(|&offset| body.int(offset))
                .all(|offset| OFFSET_RANGE.contains(&offset));
            if !is_in_range || varies && self.target.minor < 7 {
                let code = if self.target.minor >= 7 || body.is_undef(offsets[0]) {
                    &tolerated::RANGE
                } else {
                    &code::TextureOffset
                };
                self.findings.push(
                    code,
                    "an offset must be from -8 to 7, and before shader model 6.7 a constant".into(),
                );
            }
            self.need(Flags::ADVANCED_TEXTURES.when(varies));
        }
    }

    /// `operands` come after the opcode.
    pub(super) fn check_sampling(&mut self, op: Op, operands: &[Value]) {
        let (true, &[texture, sampler, ref rest @ ..]) =
            (samples(op) || gathers(op) || op == CalculateLOD, operands)
        else {
            return;
        };
        let (Some(texture), Some(sampler)) = (self.used_handle(texture), self.used_handle(sampler)) else {
            return;
        };
        self.check_sampler(op, sampler);
        if !self.check_sampled_texture(op, texture) {
            return;
        }
        let (coordinate_count, offset_count) = texture.kind.dimensions();
        if op == CalculateLOD {
            // The layer of an array has no part in the level of detail.
            return self.check_coordinates(&rest[..3], if texture.kind.is_cube() { 3 } else { offset_count });
        }
        let (coordinates, rest) = rest.split_at(4);
        let (offsets, rest) = rest.split_at(if gathers(op) { 2 } else { 3 });
        self.check_coordinates(coordinates, coordinate_count);
        self.check_offsets(op, offsets, offset_count);
        if let (SampleBias, &[bias, _]) | (SampleCmpBias, &[_, bias, _]) = (op, rest) {
            expect!(
                self.findings,
                self.body.float(bias).is_none_or(|bias| BIAS_RANGE.contains(&bias)),
                code::ImmBiasForSampleB,
                "a bias must be from -16 to 15.99"
            );
        }
        if let (Sample | SampleBias | SampleGrad | SampleCmp | SampleCmpGrad | SampleCmpBias, &[.., clamp]) =
            (op, rest)
        {
            let is_clamped =
                !matches!(self.body.leaf(clamp), Some(Leaf::Undef)) && self.body.float(clamp) != Some(0.0);
            self.need(Flags::TILED.when(is_clamped && self.target.validator >= 8));
        }
    }

    fn check_sampler(&mut self, op: Op, sampler: Properties) {
        // Any mode that does not compare is as good as the plain one.
        let mode = (sampler.class == Class::Sampler).then(|| {
            SamplerMode::of(sampler.size)
                .filter(|&mode| mode == SamplerMode::Comparison)
                .unwrap_or(SamplerMode::Plain)
        });
        if op == CalculateLOD {
            let compares = mode == Some(SamplerMode::Comparison);
            expect!(
                self.findings,
                mode == Some(SamplerMode::Plain) || compares && self.target.minor >= 8,
                code::SamplerModeForLOD,
                "{} needs a sampler, and before shader model 6.8 one that does not compare",
                op
            );
            if compares {
                self.need_minor(8);
            }
        } else if compares(op) {
            expect!(
                self.findings,
                mode == Some(SamplerMode::Comparison),
                code::SamplerModeForSampleC,
                "{} needs a sampler that compares",
                op
            );
        } else {
            expect!(
                self.findings,
                mode == Some(SamplerMode::Plain),
                code::SamplerModeForSample,
                "{} needs a sampler that does not compare",
                op
            );
        }
    }

    /// Returns whether it is of a kind that the operation works on.
    fn check_sampled_texture(&mut self, op: Op, texture: Properties) -> bool {
        use ResourceKind::{Texture1D, Texture1DArray, Texture3D};
        let Properties { class, kind, component, .. } = texture;
        expect!(
            self.findings,
            class == Class::Srv,
            code::ResourceClassForSamplerGather,
            "{} needs a shader resource view",
            op
        );
        let is_float = component.is_float() && component.bits() < 64;
        let can_be_sampled = is_float || self.target.minor >= 7 && !compares(op);
        expect!(
            self.findings,
            can_be_sampled || !samples(op),
            code::SampleCompType,
            "{} needs texels that are floating-point or normalised",
            op
        );
        let (code, has_shape) = match op {
            CalculateLOD => (&code::ResourceKindForCalcLOD, true),
            _ if gathers(op) => {
                (&code::ResourceKindForGather, !matches!(kind, Texture1D | Texture1DArray | Texture3D))
            }
            _ if compares(op) => (&code::ResourceKindForSampleC, kind != Texture3D),
            _ => (&code::ResourceKindForSample, true),
        };
        let fits = has_shape && kind.is_texture() && !kind.is_multisampled();
        if !fits {
            self.findings.push(code, format!("{op} does not apply to a {kind}"));
        }
        fits
    }
}
