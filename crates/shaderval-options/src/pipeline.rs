//! The options that ask whether a shader will run. All are off by default.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{Options, Setting, SettingKind};
use crate::normal;

/// What is done with the descriptions of shaders. No query reads these.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct PipelineOptions {
    pub link: bool,
    /// If there are any, only entry points of these names are linked.
    pub entries: Vec<String>,
    /// Each as typed, with the folder that a path in it starts from.
    pub devices: Vec<(String, PathBuf)>,
}

/// One set of values for a pipeline.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Specialisation {
    pub spec_constants: BTreeMap<u32, String>,
    pub overrides: BTreeMap<String, String>,
}

impl Options {
    /// The sets of values to check under. The options' own values hold in each, and prevail.
    pub fn specialisations(&self) -> Vec<Specialisation> {
        let complete = |set: &Specialisation| {
            let mut set = set.clone();
            set.spec_constants.extend(self.spec_constants.clone());
            set.overrides.extend(self.wgsl.overrides.clone());
            set
        };
        if self.sets.is_empty() {
            vec![complete(&Specialisation::default())]
        } else {
            self.sets.iter().map(complete).collect()
        }
    }
}

pub const SETTINGS: &[Setting] = &[
    Setting {
        name: "link",
        help: "The files are the stages of one pipeline: also check them against each other",
        kind: SettingKind::Switch(|options| &mut options.pipeline.link),
    },
    Setting {
        name: "entry",
        help: "Link only the entry points of this name; may be repeated",
        kind: SettingKind::Value("NAME", |options, name| {
            options.pipeline.entries.push(name.into());
            Ok(())
        }),
    },
    Setting {
        name: "spec-constant",
        help: "SPIR-V: also check the module as specialised with this value",
        kind: SettingKind::Value("ID=VALUE", |options, text| {
            let (id, value) =
                text.split_once('=').filter(|(_, value)| !value.is_empty()).ok_or("expected ID=VALUE")?;
            let id = id.parse().map_err(|_| "expected the number of a SpecId before the `=`")?;
            options.spec_constants.insert(id, value.into());
            Ok(())
        }),
    },
    Setting {
        name: "device",
        help: "Also check against a Vulkan profile, the least of vulkan1.0 to vulkan1.4, or webgpu; may be repeated",
        kind: SettingKind::Path("FILE[:PROFILE]", |options, text, base| {
            options.pipeline.devices.push((text.into(), base.into()));
            Ok(())
        }),
    },
    Setting {
        name: "root-signature",
        help: "DXIL: also check against this compiled root signature",
        kind: SettingKind::Path("FILE", |options, text, base| {
            options.root_signature = Some(normal(&base.join(text)));
            Ok(())
        }),
    },
];
