//! The places where a shader's root signature can be.

use shaderval_dxil_syntax::container::{self, Bytes, Container, PartName};
use shaderval_engine::Contents;

use super::bindings::Bindings;
use super::model::{RootSignature, Version};
use super::{from_metadata, from_part, validity};
use crate::finding::{Findings, Malformed};
use crate::metadata::{Node, Read};
use crate::model::Shader;
use crate::rules::root;

/// Checks a root signature. With a shader, it also checks that the signature gives the shader every resource.
fn check(signature: Read<RootSignature>, shader: Option<&Shader>, findings: &mut Findings) {
    let signature = match signature {
        Ok(signature) => signature,
        Err(Malformed(cause)) => {
            return report!(findings, root::MALFORMED, "the root signature is malformed: {}", cause);
        }
    };
    validity::check(&signature, findings);
    let bindings = Bindings::new(&signature);
    bindings.check_overlap(findings);
    if let Some(shader) = shader {
        bindings.check_shader(signature.flags, shader.target.kind, &shader.resources, findings);
    }
}

pub fn check_part(part: Bytes<'_>, shader: Option<&Shader>, findings: &mut Findings) {
    check(from_part::read(part), shader, findings);
}

/// Checks the root signatures that are in the module itself.
pub fn check_in_metadata(shader: &Shader, findings: &mut Findings) {
    // A library's resources belong to many entry points.
    let user = Some(shader).filter(|shader| !shader.target.is_library());
    for record in Node::all_named(&shader.module, "dx.rootsignatures").filter(|_| shader.target.is_unlowered)
    {
        let mut fields = record.as_list().into_iter().flatten();
        let (Some(function), Some(elements)) = (fields.next(), fields.next()) else { continue };
        let version = fields.next().and_then(Node::as_integer).and_then(Version::of).unwrap_or(Version::V1_1);
        let is_of_entry = function.function("").is_ok_and(|function| shader.roles.contains_key(&function));
        check(from_metadata::read(elements, version), user.filter(|_| is_of_entry), findings);
    }
    if let Some(Some(bytes)) = findings.accept_read(serialized(shader)) {
        check_part(Bytes(&bytes), user, findings);
    }
}

/// The bytes of `!dx.rootSignature`, which become the part RTS0.
pub fn serialized(shader: &Shader) -> Read<Option<Vec<u8>>> {
    const WHAT: &str = "the module's root signature";
    let Some(node) = Node::only_named(&shader.module, "dx.rootSignature")? else { return Ok(None) };
    let [bytes] = node.fields(WHAT)?;
    Ok(Some(bytes.array(WHAT)?.into_iter().map(|byte| byte as u8).collect()))
}

/// Checks a shader against the file of `--root-signature`: a container that has one, or the part alone.
pub fn check_given(contents: &Contents, shader: &Shader, findings: &mut Findings) {
    let bytes = match contents {
        Contents::Bytes(bytes) => bytes,
        Contents::Absent => {
            return report!(findings, root::MALFORMED, "the root signature's file is not there");
        }
        Contents::Unreadable(cause) => {
            return report!(findings, root::MALFORMED, "cannot read the root signature: {}", cause);
        }
    };
    let part = if bytes.starts_with(container::MAGIC) {
        Container::read(bytes).ok().and_then(|container| container.part(PartName::ROOT_SIGNATURE))
    } else {
        Some(Bytes(bytes))
    };
    match part.filter(|&part| from_part::has_header(part)) {
        Some(part) => check_part(part, Some(shader), findings),
        None => report!(
            findings,
            root::MALFORMED,
            "the file of --root-signature holds no compiled root signature; make one with `dxc -T rootsig_1_1`"
        ),
    }
}
