//! The settings of a static sampler, as `D3D12_STATIC_SAMPLER_DESC` documents them.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::model::StaticSampler;
use crate::finding::Findings;
use crate::rules::{root, tolerated};

/// The numbers of the address modes, from wrapping to mirroring once.
const ADDRESS_MODES: RangeInclusive<u32> = 1..=5;
/// The numbers of the comparisons, from never to always.
const COMPARISONS: RangeInclusive<u32> = 1..=8;
const BIASES: RangeInclusive<f32> = -16.0..=15.99;
const MOST_ANISOTROPY: u32 = 16;
const BORDER_COLOUR_COUNT: u32 = 5;
/// A border colour of integers, and coordinates that are not normalised.
const KNOWN_FLAGS: u32 = 0b11;

/// The parts of a filter's number.
mod filter {
    /// Linear for mipmaps, for magnification and for minification.
    pub const LINEAR: u32 = 0x15;
    pub const ANISOTROPIC: u32 = 0x55;
    pub const ANISOTROPIC_WITH_POINT_MIPMAPS: u32 = 0x54;
    /// Plain, comparison, minimum or maximum.
    pub const REDUCTION: u32 = 0x180;
    pub const COMPARISON: u32 = 0x80;
}

pub fn check(subject: impl Display, sampler: &StaticSampler, findings: &mut Findings) {
    let mut expect_setting = |holds: bool, name: &str, value: &dyn Display| {
        expect!(findings, holds, root::SAMPLER, "the {} of {} cannot be {}", name, subject, value)
    };
    let sampling = sampler.filter & !filter::REDUCTION;
    let is_anisotropic = matches!(sampling, filter::ANISOTROPIC | filter::ANISOTROPIC_WITH_POINT_MIPMAPS);
    expect_setting(is_anisotropic || sampling & !filter::LINEAR == 0, "filter", &sampler.filter);
    for mode in &sampler.address_modes {
        expect_setting(ADDRESS_MODES.contains(mode), "address mode", mode);
    }
    expect_setting(BIASES.contains(&sampler.level_bias), "bias", &sampler.level_bias);
    expect_setting(sampler.most_anisotropy <= MOST_ANISOTROPY, "anisotropy", &sampler.most_anisotropy);
    let compares = sampler.filter & filter::REDUCTION == filter::COMPARISON;
    expect_setting(!compares || COMPARISONS.contains(&sampler.comparison), "comparison", &sampler.comparison);
    expect_setting(!sampler.least_level.is_nan(), "least level", &sampler.least_level);
    expect_setting(!sampler.most_level.is_nan(), "last level", &sampler.most_level);
    expect_setting(sampler.flags & !KNOWN_FLAGS == 0, "flags", &sampler.flags);
    expect!(
        findings,
        sampler.border_colour < BORDER_COLOUR_COUNT,
        tolerated::RANGE,
        "the border colour of {} cannot be {}",
        subject,
        sampler.border_colour
    );
}
