//! What holds of each parameter of a root signature, whatever the shader.

use std::fmt::Display;

use super::model::{ParameterKind, Range, Register, RootSignature, Visibility};
use super::samplers;
use crate::finding::Findings;
use crate::model::UNBOUNDED;
use crate::rules::root;
use crate::tables::Class;

/// The twelve of `D3D12_ROOT_SIGNATURE_FLAGS`, and the highest bit, which the runtime keeps for itself.
const KNOWN_FLAGS: u32 = 0x8000_0FFF;
/// Spaces from here on belong to the system.
const FIRST_RESERVED_SPACE: u32 = 0xFFFF_FFF0;
const APPEND: u32 = u32::MAX;

bitflags::bitflags! {
    /// The flags of a range. A root descriptor has only those about data.
    #[derive(Clone, Copy)]
    struct Promises: u32 {
        const DESCRIPTORS_VOLATILE = 0x1;
        const DATA_VOLATILE = 0x2;
        const DATA_STATIC_WHILE_SET = 0x4;
        const DATA_STATIC = 0x8;
        const DESCRIPTORS_STATIC_WITH_BOUNDS_CHECKS = 0x10000;
        const DATA = Self::DATA_VOLATILE.bits() | Self::DATA_STATIC_WHILE_SET.bits() | Self::DATA_STATIC.bits();
    }
}

pub fn check(signature: &RootSignature, findings: &mut Findings) {
    expect!(
        findings,
        signature.flags & !KNOWN_FLAGS == 0,
        root::FLAGS,
        "the root signature has the unknown flags {}",
        format_args!("{:#x}", signature.flags & !KNOWN_FLAGS)
    );
    for (position, parameter) in signature.parameters.iter().enumerate() {
        let subject = format_args!("root parameter {position}");
        check_visibility(subject, parameter.visibility, findings);
        match &parameter.kind {
            ParameterKind::Constants(register) => check_space(subject, *register, findings),
            ParameterKind::Descriptor { register, flags, .. } => {
                check_space(subject, *register, findings);
                check_promises(subject, *flags, Promises::DATA, findings);
            }
            ParameterKind::Table(ranges) => check_table(position, ranges, findings),
        }
    }
    for (position, sampler) in signature.samplers.iter().enumerate() {
        let subject = format_args!("static sampler {position}");
        check_visibility(subject, sampler.visibility, findings);
        check_space(subject, sampler.register, findings);
        samplers::check(subject, sampler, findings);
    }
}

fn check_visibility(subject: impl Display, visibility: u32, findings: &mut Findings) {
    expect!(
        findings,
        Visibility::of(visibility).is_some(),
        root::VISIBILITY,
        "{} has the visibility {}, which does not exist",
        subject,
        visibility
    );
}

fn check_space(subject: impl Display, register: Register, findings: &mut Findings) {
    expect!(
        findings,
        register.space < FIRST_RESERVED_SPACE,
        root::SPACE,
        "{} is in space {}, which is reserved for the system",
        subject,
        register.space
    );
}

fn check_promises(subject: impl Display, flags: u32, allowed: Promises, findings: &mut Findings) {
    let flags = Promises::from_bits_retain(flags);
    let static_ones = Promises::DATA_STATIC | Promises::DESCRIPTORS_STATIC_WITH_BOUNDS_CHECKS;
    let is_contradictory = (flags & Promises::DATA).bits().count_ones() > 1
        || flags.contains(Promises::DESCRIPTORS_VOLATILE) && flags.intersects(static_ones);
    expect!(
        findings,
        allowed.contains(flags),
        root::FLAGS,
        "{} cannot have the flags {}",
        subject,
        format_args!("{:#x}", flags - allowed)
    );
    expect!(findings, !is_contradictory, root::FLAGS, "the flags of {} contradict each other", subject);
}

fn check_table(parameter: usize, ranges: &[Range], findings: &mut Findings) {
    let sampler_count = ranges.iter().filter(|range| range.class == Class::Sampler).count();
    expect!(
        findings,
        sampler_count == 0 || sampler_count == ranges.len(),
        root::TABLE,
        "the table of root parameter {} mixes samplers with other resources",
        parameter
    );
    // One past the last descriptor of the range before.
    let mut next_offset = 0;
    for (position, range) in ranges.iter().enumerate() {
        let subject = format_args!("range {position} of root parameter {parameter}");
        check_space(subject, range.first, findings);
        let allowed = if range.class == Class::Sampler { !Promises::DATA } else { Promises::all() };
        check_promises(subject, range.flags, allowed, findings);
        expect!(findings, range.count > 0, root::TABLE, "{} is empty", subject);

        let offset = if range.offset == APPEND { next_offset } else { u64::from(range.offset) };
        let end = |start: u64| {
            if range.count == UNBOUNDED {
                start.max(u32::MAX.into()) + 1
            } else {
                start + u64::from(range.count)
            }
        };
        next_offset = end(offset);
        expect!(
            findings,
            end(range.first.number.into()) <= 1 << u32::BITS,
            root::TABLE,
            "{} runs past the last register",
            subject
        );
        expect!(
            findings,
            next_offset <= 1 << u32::BITS,
            root::TABLE,
            "{} runs past the last place in a table, or follows a range that has no end",
            subject
        );
    }
}
