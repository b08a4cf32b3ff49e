//! Which parts a container has, and the small ones.

use rustc_hash::FxHashSet;
use shaderval_dxil_syntax::container::{Bytes, Container, Digest, PartName, Program};
use shaderval_dxil_syntax::{bitcode, records};
use zerocopy::little_endian::{U16, U32, U64};

use super::compare::Comparison;
use super::pipeline_state::PipelineState;
use super::{runtime_data, signature};
use crate::finding::Findings;
use crate::model::{Entry, Shader};
use crate::needs::Needs;
use crate::root_signature;
use crate::rules::{self, code, tolerated};

pub const SIGNATURES: [PartName; 3] = [PartName::INPUTS, PartName::OUTPUTS, PartName::PATCH_CONSTANTS];
/// Any container may have these. Nothing in the last four follows from the program.
const COMMON: [PartName; 8] = [
    PartName::PROGRAM,
    PartName::DEBUG_PROGRAM,
    PartName::FEATURES,
    PartName::HASH,
    PartName::DEBUG_NAME,
    PartName::STATISTICS,
    PartName::PRIVATE,
    PartName::RESOURCE_DEFINITIONS,
];

records! {
    pub struct ShaderHash {
        /// 1 if the digest is of the source too, and so cannot be computed from the container.
        pub flags: U32,
        pub digest: [u8; 16],
    }

    /// The start of the part VERS. Its strings follow.
    struct CompilerVersion {
        major: U16,
        minor: U16,
        flags: U32,
        commit_count: U32,
        strings_size: U32,
    }
}

pub fn check(container: &Container<'_>, shader: &Shader, needs: &Needs<'_>, findings: &mut Findings) {
    check_names(container, shader, findings);
    let features = shader.flags.features();
    compare(
        container,
        PartName::FEATURES,
        features != 0 || !shader.target.is_library(),
        findings,
        |part, comparison| {
            if comparison.value("the whole part", "size", part.0.len(), size_of::<u64>()) {
                let stored = part.record::<U64>(0).map_or(0, |stored| stored.get());
                let bit = (stored ^ features).trailing_zeros() % u64::BITS;
                comparison.value(
                    "the features",
                    &format!("bit {bit}"),
                    stored >> bit & 1,
                    features >> bit & 1,
                );
            }
        },
    );
    match shader.only_entry() {
        Some(entry) => check_stage(container, shader, entry, findings),
        None => compare(container, PartName::RUNTIME_DATA, true, findings, |part, comparison| {
            runtime_data::compare(part, shader, needs, comparison)
        }),
    }
    check_programs(container, shader, findings);
    if let Some(part) = container.part(PartName::COMPILER_VERSION) {
        expect!(
            findings,
            is_compiler_version(part),
            code::PartInvalid,
            "the part VERS is malformed: it holds a version, and two strings of the size that it gives"
        );
    }
}

fn compare(
    container: &Container<'_>,
    name: PartName,
    is_needed: bool,
    findings: &mut Findings,
    compare: impl FnOnce(Bytes<'_>, &mut Comparison<'_>),
) {
    let code = if name == PartName::PIPELINE_STATE { &code::ContentMatches } else { &code::PartMatches };
    match container.part(name) {
        Some(part) => compare(part, &mut Comparison { part: name, code, findings }),
        None => expect!(findings, !is_needed, code::PartMissing, "the container lacks the part {}", name),
    }
}

fn check_names(container: &Container<'_>, shader: &Shader, findings: &mut Findings) {
    let (particular, holder): (&[PartName], _) = match shader.target.is_library() {
        true => (&[PartName::RUNTIME_DATA, PartName::COMPILER_VERSION], "a library"),
        false => (
            &[
                SIGNATURES[0],
                SIGNATURES[1],
                SIGNATURES[2],
                PartName::PIPELINE_STATE,
                PartName::ROOT_SIGNATURE,
            ],
            "a shader",
        ),
    };
    let mut seen = FxHashSet::default();
    for (name, _) in &container.parts {
        expect!(findings, seen.insert(name), code::PartRepeated, "the part {} stands twice", name);
        expect!(
            findings,
            COMMON.contains(name) || particular.contains(name),
            code::PartInvalid,
            "the container of {} has no part {}",
            holder,
            name
        );
    }
}

fn check_stage(container: &Container<'_>, shader: &Shader, entry: &Entry, findings: &mut Findings) {
    let interface = &entry.interface;
    for ((name, elements), point) in
        SIGNATURES.into_iter().zip(interface.signatures.each()).zip(interface.kind.points())
    {
        let is_needed = name != PartName::PATCH_CONSTANTS || !elements.is_empty();
        compare(container, name, is_needed, findings, |part, comparison| {
            signature::Part::new(elements, point, interface.domain, shader.target).compare(part, comparison)
        });
    }
    compare(container, PartName::PIPELINE_STATE, true, findings, |part, comparison| {
        PipelineState::new(shader, entry).compare(part, comparison)
    });
    if let Some(part) = container.part(PartName::ROOT_SIGNATURE) {
        root_signature::check_part(part, Some(shader), findings);
    }
}

fn check_programs(container: &Container<'_>, shader: &Shader, findings: &mut Findings) {
    let program = |name| container.part(name).map(|part| Program::read(name, part));
    // Without this part, the debug program is the one that has been checked.
    let Some(Ok(main)) = program(PartName::PROGRAM) else {
        return report!(findings, code::PartMissing, "the container lacks the part DXIL");
    };
    let target = shader.target;
    for name in [PartName::PROGRAM, PartName::DEBUG_PROGRAM] {
        let Some(Ok(Program { shader_model: [major, minor], .. })) = program(name) else { continue };
        expect!(
            findings,
            [major, minor] == [6, target.minor],
            code::ProgramVersion,
            "the header of the part {} says shader model {}.{}, but the metadata says 6.{}",
            name,
            major,
            minor,
            target.minor
        );
    }
    expect!(
        findings,
        main.shader_kind == target.kind as u16,
        tolerated::PROGRAM_HEADER,
        "the program's header names another stage than {}",
        target.kind
    );
    if let Some(Err(error)) = program(PartName::DEBUG_PROGRAM).map(|debug| bitcode::read(debug?.bitcode)) {
        report!(findings, code::Valid, "the part ILDB cannot be read: {}", error.cause);
    }
    if let Some(part) = container.part(PartName::HASH) {
        match part.record::<ShaderHash>(0).filter(|_| part.0.len() == size_of::<ShaderHash>()) {
            None => report!(
                findings,
                code::PartInvalid,
                "the part HASH has {} bytes, but should have {}",
                part.0.len(),
                size_of::<ShaderHash>()
            ),
            Some(hash) => expect!(
                findings,
                hash.flags != 0 || hash.digest == container.md5_of(&main),
                tolerated::HASH,
                "the part HASH is not the hash of this program, so tools will not find its debug information"
            ),
        }
    }
}

fn is_compiler_version(mut part: Bytes<'_>) -> bool {
    let Some(header) = part.take::<CompilerVersion>() else { return false };
    let Some(strings) = part.take_many::<u8>(header.strings_size.get() as usize) else { return false };
    // The commit and the version, each closed by a zero.
    let are_closed = strings.last().is_none_or(|&last| last == 0)
        && strings.iter().filter(|&&byte| byte == 0).count() <= 2;
    are_closed && part.0.len() < size_of::<u32>() && part.0.iter().all(|&byte| byte == 0)
}

/// A container without a program can hold a root signature.
pub fn check_without_program(container: &Container<'_>, findings: &mut Findings) {
    match container.part(PartName::ROOT_SIGNATURE) {
        Some(part) if container.part(PartName::PIPELINE_STATE).is_none() => {
            root_signature::check_part(part, None, findings)
        }
        _ => report!(findings, code::PartMissing, "the container lacks the part DXIL"),
    }
}

pub fn check_digest(container: &Container<'_>, findings: &mut Findings) {
    match container.digest() {
        Digest::Right | Digest::Bypass => {}
        Digest::Wrong => report!(
            findings,
            rules::WRONG_DIGEST,
            "the container's digest is not that of its contents, so Direct3D will refuse it"
        ),
        Digest::Missing => report!(
            findings,
            rules::MISSING_DIGEST,
            "the container is not signed, so Direct3D will refuse it"
        ),
        Digest::PreviewBypass => report!(
            findings,
            rules::PREVIEW_DIGEST,
            "the container's digest marks a preview shader, which Direct3D takes only in developer mode with experimental shader models turned on"
        ),
    }
}
