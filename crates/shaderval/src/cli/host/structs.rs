//! Finds the structs in shaders' buffers, by name.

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
        collect(member.struct_name(), member.struct_stride(), &member.members, path, all);
    }
}

pub fn of(report: &Report) -> Vec<Struct> {
    let mut all = Vec::new();
    for entry in report.engine().descriptions.iter().flat_map(|description| &description.entries) {
        let bound = entry.reflection.bindings.iter().filter_map(|binding| binding.buffer.as_ref());
        for buffer in bound.chain(entry.reflection.push_constants.iter().map(|(buffer, _)| buffer)) {
            collect(buffer.name.as_deref(), None, &buffer.members, report.path(), &mut all);
        }
    }
    all
}
