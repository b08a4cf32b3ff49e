//! The part RTS0. Its offsets count from its start.

use shaderval_dxil_syntax::container::Bytes;
use shaderval_dxil_syntax::{coded, records};
use zerocopy::little_endian::{F32, U32};

use super::model::*;
use crate::finding::Malformed;
use crate::metadata::Read;
use crate::tables::Class;

records! {
    struct Header {
        version: U32,
        parameter_count: U32,
        parameters_offset: U32,
        sampler_count: U32,
        samplers_offset: U32,
        flags: U32,
    }

    struct ParameterRecord {
        kind: U32,
        visibility: U32,
        offset: U32,
    }

    struct TableRecord {
        range_count: U32,
        ranges_offset: U32,
    }

    /// Constants have their count after it, and from version 1.1 a descriptor has its flags.
    struct RegisterRecord {
        number: U32,
        space: U32,
    }

    /// A range as it is stored. From version 1.1 its flags follow, and then in any version its offset.
    struct RangeRecord {
        class: U32,
        count: U32,
        first: RegisterRecord,
    }

    /// A static sampler as it is stored. From version 1.2 its flags follow.
    struct SamplerRecord {
        filter: U32,
        address_modes: [U32; 3],
        level_bias: F32,
        most_anisotropy: U32,
        comparison: U32,
        border_colour: U32,
        least_level: F32,
        most_level: F32,
        register: RegisterRecord,
        visibility: U32,
    }
}

coded! { Kind { Table = 0, Constants = 1, ConstantBuffer = 2, Srv = 3, Uav = 4, } }

impl From<RegisterRecord> for Register {
    fn from(record: RegisterRecord) -> Self {
        Self { number: record.number.get(), space: record.space.get() }
    }
}

fn within<T>(read: Option<T>, what: &str) -> Read<T> {
    read.ok_or_else(|| Malformed(format!("{what} reaches past the end")))
}

fn unknown(what: &str, number: U32) -> Malformed {
    Malformed(format!("{what} {number} does not exist"))
}

/// Flags that are stored from some version on.
fn flags_if(is_stored: bool, bytes: &mut Bytes<'_>) -> Option<u32> {
    if is_stored { bytes.take_word() } else { Some(0) }
}

pub fn has_header(part: Bytes<'_>) -> bool {
    part.record(0).is_some_and(|header: &Header| Version::of(header.version.get()).is_some())
}

pub fn read(part: Bytes<'_>) -> Read<RootSignature> {
    let header: &Header = within(part.record(0), "the header")?;
    let version = Version::of(header.version.get()).ok_or_else(|| unknown("the version", header.version))?;
    let records = within(
        part.records(header.parameters_offset.get(), header.parameter_count.get()),
        "the list of parameters",
    )?;
    let mut ranges_left = MOST_RANGES;
    let parameters = records
        .iter()
        .map(|record| parameter(part, version, record, &mut ranges_left))
        .collect::<Read<_>>()?;
    let mut bytes = within(part.from(header.samplers_offset.get()), "the list of static samplers")?;
    let samplers =
        (0..header.sampler_count.get()).map(|_| within(sampler(&mut bytes, version), "a static sampler"));
    Ok(RootSignature { flags: header.flags.get(), parameters, samplers: samplers.collect::<Read<_>>()? })
}

fn parameter(
    part: Bytes<'_>,
    version: Version,
    record: &ParameterRecord,
    ranges_left: &mut usize,
) -> Read<Parameter> {
    const WHAT: &str = "a parameter";
    let mut bytes = within(part.from(record.offset.get()), WHAT)?;
    let mut descriptor = |class| {
        let register = (*within(bytes.take::<RegisterRecord>(), WHAT)?).into();
        Ok(ParameterKind::Descriptor {
            class,
            register,
            flags: within(flags_if(version >= Version::V1_1, &mut bytes), WHAT)?,
        })
    };
    let kind = match Kind::of(record.kind.get())
        .ok_or_else(|| unknown("the kind of parameter", record.kind))?
    {
        Kind::ConstantBuffer => descriptor(Class::ConstantBuffer)?,
        Kind::Srv => descriptor(Class::Srv)?,
        Kind::Uav => descriptor(Class::Uav)?,
        Kind::Constants => {
            let (&register, _count) = within(bytes.take::<RegisterRecord>().zip(bytes.take_word()), WHAT)?;
            ParameterKind::Constants(register.into())
        }
        Kind::Table => {
            let table: &TableRecord = within(bytes.take(), WHAT)?;
            let mut bytes =
                within(part.from(table.ranges_offset.get()).filter(|rest| !rest.0.is_empty()), "a table")?;
            let count = table.range_count.get() as usize;
            *ranges_left = ranges_left
                .checked_sub(count)
                .ok_or_else(|| Malformed(format!("it has more than {MOST_RANGES} ranges")))?;
            ParameterKind::Table((0..count).map(|_| range(&mut bytes, version)).collect::<Read<_>>()?)
        }
    };
    Ok(Parameter { visibility: record.visibility.get(), kind })
}

fn range(bytes: &mut Bytes<'_>, version: Version) -> Read<Range> {
    const WHAT: &str = "a table's range";
    let record: &RangeRecord = within(bytes.take(), WHAT)?;
    Ok(Range {
        class: Class::of(record.class.get()).ok_or_else(|| unknown("the kind of range", record.class))?,
        count: record.count.get(),
        first: record.first.into(),
        flags: within(flags_if(version >= Version::V1_1, bytes), WHAT)?,
        offset: within(bytes.take_word(), WHAT)?,
    })
}

fn sampler(bytes: &mut Bytes<'_>, version: Version) -> Option<StaticSampler> {
    let record: &SamplerRecord = bytes.take()?;
    Some(StaticSampler {
        filter: record.filter.get(),
        address_modes: record.address_modes.map(U32::get),
        level_bias: record.level_bias.get(),
        most_anisotropy: record.most_anisotropy.get(),
        comparison: record.comparison.get(),
        border_colour: record.border_colour.get(),
        least_level: record.least_level.get(),
        most_level: record.most_level.get(),
        register: record.register.into(),
        visibility: record.visibility.get(),
        flags: flags_if(version >= Version::V1_2, bytes)?,
    })
}
