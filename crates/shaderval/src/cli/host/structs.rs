//! Finds the structs in shaders' buffers, by name.

use std::collections::BTreeMap;

use shaderval_core::Report;
use shaderval_pipeline::reflection::Member;

#[derive(PartialEq)]
pub struct Field {
    pub name: String,
    pub offset: u64,
    pub size: u64,
    /// The padding at the end of a struct is the host's own affair.
    pub is_struct: bool,
}

pub struct Struct {
    pub name: String,
    /// An array with no fixed length is left out, as a host's struct cannot hold it.
    pub fields: Vec<Field>,
    /// The distance between two in an array, if any array has it.
    pub stride: Option<u64>,
    /// The first file that has it.
    pub path: String,
}

impl Struct {
    pub fn agrees_with(&self, other: &Self) -> bool {
        self.fields == other.fields && self.stride.zip(other.stride).is_none_or(|(a, b)| a == b)
    }

    pub fn size(&self) -> u64 {
        let ends = self.fields.iter().map(|field| field.offset.saturating_add(field.size));
        self.stride.or(ends.max()).unwrap_or(0)
    }

    /// For a message.
    pub fn summary(&self) -> String {
        let fields: Vec<_> =
            self.fields.iter().map(|field| format!("{} at {}", field.name, field.offset)).collect();
        format!("{} has {}, in {} bytes", self.path, fields.join(", "), self.size())
    }
}

fn collect(name: Option<&str>, stride: Option<u64>, members: &[Member], path: &str, all: &mut Vec<Struct>) {
    let field = |member: &Member| {
        let is_struct = !member.members.is_empty();
        Some(Field { name: member.name.clone(), offset: member.offset?, size: member.size?, is_struct })
    };
    let fields: Vec<_> = members.iter().filter_map(field).collect();
    if let Some(name) = name.filter(|_| !fields.is_empty()) {
        all.push(Struct { name: name.into(), fields, stride, path: path.into() });
    }
    for member in members.iter().filter(|member| !member.members.is_empty()) {
        collect(member.innermost_type(), member.struct_stride(), &member.members, path, all);
    }
}

/// Only such a name goes into code, so no shader can write code of its own there.
pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// In SPIR-V, DXC names a buffer's struct as in `type.ConstantBuffer.Light`, and Slang as in `Light_std430`.
fn source_name(name: &str) -> &str {
    let of_dxc = name.strip_prefix("type.").and_then(|rest| rest.rsplit('.').next());
    let of_slang =
        || ["_std140", "_std430", "_natural"].into_iter().find_map(|layout| name.strip_suffix(layout));
    of_dxc.or_else(of_slang).unwrap_or(name)
}

/// The structs that `types` names, or all if it is empty.
pub fn of(report: &Report, types: &BTreeMap<String, String>) -> Vec<Struct> {
    let mut all = Vec::new();
    for entry in report.engine().descriptions.iter().flat_map(|description| &description.entries) {
        let bound = entry.reflection.bindings.iter().filter_map(|binding| binding.buffer.as_ref());
        for buffer in bound.chain(entry.reflection.push_constants.iter().map(|(buffer, _)| buffer)) {
            collect(
                buffer.name.as_deref(),
                buffer.is_repeated.then_some(buffer.size),
                &buffer.members,
                report.path(),
                &mut all,
            );
        }
    }
    let is_wanted =
        |name: &str| if types.is_empty() { is_identifier(name) } else { types.contains_key(name) };
    all.retain_mut(|found| {
        if !is_wanted(&found.name) {
            found.name = source_name(&found.name).into();
        }
        is_wanted(&found.name)
    });
    all
}
