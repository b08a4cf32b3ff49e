//! The JSON form of reflection. A file that describes a host has the same form, and may leave more out.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use shaderval_stages::Stage;

use crate::entry::Entry;
use crate::interface::{Port, ResourceKind};
use crate::reflection::{Access, Constant, Member, Texture};

/// It grows when a reader of the earlier form would misread the later.
pub(super) const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Layout {
    #[serde(rename = "$schema")]
    pub(super) schema: Option<String>,
    pub(super) version: u32,
    pub entry_points: Vec<EntryPoint>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EntryPoint {
    pub path: Option<String>,
    pub name: Option<String>,
    /// The stages that see the bindings and the push constants. All do if none is named.
    pub stages: Vec<String>,
    pub workgroup_size: Option<[Option<u64>; 3]>,
    pub inputs: Vec<Varying>,
    pub outputs: Vec<Varying>,
    pub bindings: Vec<Bound>,
    pub push_constants: Option<PushConstants>,
    pub constants: Vec<Constant>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Varying {
    pub name: Option<String>,
    pub location: u32,
    pub component: Option<u32>,
    /// Which of the two sources of blending a fragment shader's output is.
    pub index: Option<u32>,
    pub semantic: Option<String>,
    #[serde(rename = "type")]
    pub ty: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bound {
    pub name: Option<String>,
    pub set: u32,
    pub binding: u32,
    pub register: Option<char>,
    pub kind: ResourceKind,
    /// 0 for an array with no fixed length, and 1 if it is left out.
    pub count: Option<u64>,
    pub access: Option<Access>,
    pub texture: Option<Texture>,
    /// Whether it is, or needs, a sampler that compares.
    pub comparison: Option<bool>,
    pub input_attachment_index: Option<u32>,
    /// The name of a buffer's struct.
    #[serde(rename = "type")]
    pub ty: Option<String>,
    pub size: Option<u64>,
    #[serde(default)]
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PushConstants {
    pub name: Option<String>,
    /// The name of its struct.
    #[serde(rename = "type")]
    pub ty: Option<String>,
    /// Where the range ends, in bytes.
    pub size: u64,
    #[serde(default)]
    pub members: Vec<Member>,
}

/// What is read of a file that is no layout of this version, to say why.
#[derive(Deserialize)]
struct Versioned {
    #[serde(default)]
    version: Value,
}

impl Layout {
    pub fn new(entry_points: Vec<EntryPoint>) -> Self {
        Self { schema: None, version: VERSION, entry_points }
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        let wrong_version = |version: Value| format!("its `version` must be {VERSION}, but is {version}");
        let layout: Self = serde_json::from_str(text).map_err(|fault| match serde_json::from_str(text) {
            Ok(Versioned { version }) if version != VERSION => wrong_version(version),
            Err(error) if !error.is_data() => format!("it is not JSON: {error}"),
            _ => format!("it is no layout: {fault}"),
        })?;
        if layout.version != VERSION {
            return Err(wrong_version(layout.version.into()));
        }
        let mut stages = layout.entry_points.iter().flat_map(|entry| &entry.stages);
        match stages.find(|&name| Stage::ALL.iter().all(|stage| stage.name() != name)) {
            Some(name) => Err(format!("it names the stage `{name}`, but there is none of that name")),
            None => Ok(layout),
        }
    }
}

impl EntryPoint {
    pub fn of(path: &str, entry: &Entry) -> Self {
        let name = |anchor| Some(entry.at(anchor).0.clone());
        let varying = |port: &Port, is_blended: bool| Varying {
            name: name(port.anchor),
            location: port.location,
            component: Some(port.component),
            index: (is_blended && port.semantic.is_none()).then_some(port.index),
            semantic: port.semantic.clone(),
            ty: Some(port.ty.to_string()),
        };
        let reflection = &entry.reflection;
        let bindings = reflection.bindings.iter().map(|binding| Bound {
            name: name(binding.anchor),
            set: binding.set,
            binding: binding.binding,
            register: binding.register,
            kind: binding.kind,
            count: Some(binding.count.unwrap_or(0)),
            access: Some(binding.access),
            texture: binding.texture.clone(),
            comparison: binding.comparison,
            input_attachment_index: binding.input_attachment_index,
            ty: binding.buffer.as_ref().and_then(|buffer| buffer.name.clone()),
            size: binding.buffer.as_ref().map(|buffer| buffer.size),
            members: binding.buffer.as_ref().map(|buffer| buffer.members.clone()).unwrap_or_default(),
        });
        Self {
            path: Some(path.replace('\\', "/")),
            name: Some(entry.name.clone()),
            stages: vec![entry.interface.stage.name().into()],
            workgroup_size: reflection.workgroup_size,
            inputs: entry.interface.inputs.iter().map(|port| varying(port, false)).collect(),
            outputs: entry
                .interface
                .outputs
                .iter()
                .map(|port| varying(port, entry.interface.stage == Stage::Fragment))
                .collect(),
            bindings: bindings.collect(),
            push_constants: reflection.push_constants.as_ref().map(|(buffer, anchor)| PushConstants {
                name: name(*anchor),
                ty: buffer.name.clone(),
                size: buffer.size,
                members: buffer.members.clone(),
            }),
            constants: reflection.constants.clone(),
        }
    }

    pub(super) fn serves(&self, stage: Stage) -> bool {
        self.stages.is_empty() || self.stages.iter().any(|name| name == stage.name())
    }
}

impl Varying {
    /// Whether it is where the port is. A semantic with no number has the number 0.
    pub(super) fn is_at(&self, port: &Port) -> bool {
        match (&port.semantic, &self.semantic) {
            (Some(own), Some(listed)) => {
                let numberless =
                    own.strip_suffix('0').filter(|name| !name.ends_with(|c: char| c.is_ascii_digit()));
                listed.eq_ignore_ascii_case(own)
                    || numberless.is_some_and(|name| listed.eq_ignore_ascii_case(name))
            }
            (Some(_), None) => false,
            (None, _) => {
                self.location == port.location
                    && self.component.is_none_or(|component| component == port.component)
                    && self.index.is_none_or(|index| index == port.index)
            }
        }
    }

    pub(crate) fn where_it_is(&self) -> String {
        let mut words = format!("location {}", self.location);
        for (name, number) in [("component", self.component), ("index", self.index)] {
            words.extend(number.filter(|&number| number > 0).map(|number| format!(", {name} {number}")));
        }
        words
    }
}
