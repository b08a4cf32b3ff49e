//! The properties that entry points of several stages have.

use super::{packing, stages};
use crate::finding::Findings;
use crate::model::{Entry, Shader, Target, WaveSize};
use crate::rules::code;
use crate::tables::{Launch, ShaderKind};

const MOST_GROUP_SHARED_BYTES: u64 = 32 << 10;
/// A mesh shader's.
pub const LEAST_GROUP_SHARED_LIMIT: u64 = 28 << 10;

pub fn check(shader: &Shader, entry: &Entry, findings: &mut Findings) {
    let interface = &entry.interface;
    expect!(
        findings,
        shader.target.minor >= interface.kind.least_minor() || shader.target.validator < 8,
        code::Name,
        "a {} shader needs shader model 6.{}",
        interface.kind,
        interface.kind.least_minor()
    );
    expect!(
        findings,
        !entry.name.contains('\0') || shader.target.is_library() || shader.target.validator < 8,
        code::ContentMatches,
        "the part PSV0 cannot hold an entry point's name that has a zero byte"
    );
    if interface.kind.has_thread_group()
        && (interface.launch != Launch::Thread || entry.state.threads != [0; 3])
    {
        check_thread_group(entry, findings);
    }
    expect!(
        findings,
        entry.state.wave_sizes.len() < 2,
        code::WaveSizeTagDuplicate,
        "an entry point has one wave size"
    );
    if let Some(&size) = entry.state.wave_sizes.first() {
        check_wave_size(shader.target, interface.kind, size, findings);
    }
    if shader.target.has_native_16_bits {
        interface
            .signatures
            .each()
            .into_iter()
            .for_each(|elements| packing::check_widths(elements, findings));
    }
    stages::check(shader, entry, findings);
}

fn check_thread_group(entry: &Entry, findings: &mut Findings) {
    let (most, most_threads) = match entry.interface.kind {
        ShaderKind::Mesh | ShaderKind::Amplification => ([128; 3], 128),
        _ => ([1024, 1024, 64], 1024),
    };
    let threads @ [x, y, z] = entry.state.threads;
    let is_within = threads.iter().zip(most).all(|(count, most)| (1..=most).contains(count));
    expect!(
        findings,
        is_within,
        code::ThreadGroupChannelRange,
        "the thread group is {}×{}×{}, but must be from 1×1×1 to {}×{}×{}",
        x,
        y,
        z,
        most[0],
        most[1],
        most[2]
    );
    expect!(
        findings,
        x.saturating_mul(y).saturating_mul(z) <= most_threads,
        code::MaxTheadGroup,
        "the thread group is {}×{}×{}, but has at most {} threads",
        x,
        y,
        z,
        most_threads
    );
}

/// `size` is that of the variables that the entry point reaches.
pub fn check_group_memory(entry: &Entry, size: u64, findings: &mut Findings) {
    let most = if entry.interface.kind == ShaderKind::Mesh {
        LEAST_GROUP_SHARED_LIMIT
    } else {
        MOST_GROUP_SHARED_BYTES
    };
    expect!(
        findings,
        size <= most,
        code::MaxTGSMSizeOnEntry,
        "`{}` uses {} bytes of group-shared memory, but the most is {}",
        entry.name,
        size,
        most
    );
}

fn check_wave_size(target: Target, kind: ShaderKind, size: WaveSize, findings: &mut Findings) {
    let WaveSize { is_range, least, most, preferred } = size;
    expect!(
        findings,
        matches!(kind, ShaderKind::Compute | ShaderKind::Node),
        code::WaveSizeOnComputeOrNode,
        "a wave size is only for compute shaders and nodes"
    );
    if is_range {
        expect!(
            findings,
            target.minor >= 8,
            code::WaveSizeRangeNeedsSM68Plus,
            "a range of wave sizes needs shader model 6.8"
        );
    } else {
        expect!(
            findings,
            matches!(target.minor, 6 | 7),
            code::WaveSizeNeedsSM66or67,
            "a single wave size is for shader models 6.6 and 6.7"
        );
    }
    let is_size = |lanes| matches!(lanes, 0 | 4 | 8 | 16 | 32 | 64 | 128);
    expect!(
        findings,
        [least, most, preferred].into_iter().all(is_size),
        code::WaveSizeValue,
        "a wave size is a power of two from 4 to 128"
    );
    expect!(
        findings,
        least != 0 || most == 0 && preferred == 0,
        code::WaveSizeAllZeroWhenUndefined,
        "with no least wave size, there are no others"
    );
    if most == 0 {
        expect!(
            findings,
            preferred == 0,
            code::WaveSizeMaxAndPreferredZeroWhenNoRange,
            "a preferred wave size needs a range"
        );
    } else {
        expect!(
            findings,
            most > least,
            code::WaveSizeMaxGreaterThanMin,
            "the largest wave size must be above the least"
        );
        expect!(
            findings,
            preferred == 0 || (least..=most).contains(&preferred),
            code::WaveSizePreferredInRange,
            "the preferred wave size is outside the range"
        );
    }
}
