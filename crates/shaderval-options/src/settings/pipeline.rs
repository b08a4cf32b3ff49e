//! The settings for devices, layouts and pipelines.

use super::setting::{Setting, SettingKind};
use crate::paths::normal;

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
        help: "Also check against a Vulkan profile, a WebGPU adapter, or a name that `devices` lists; may be repeated",
        kind: SettingKind::Path("FILE[:PROFILE]", |options, text, base| {
            options.pipeline.devices.push((text.into(), base.into()));
            Ok(())
        }),
    },
    Setting {
        name: "enabled-feature",
        help: "A feature of Vulkan that the engine turns on wherever a device has it; may be repeated",
        kind: SettingKind::Value("NAME", |options, text| {
            options.pipeline.enabled_features.push(text.into());
            Ok(())
        }),
    },
    Setting {
        name: "layout",
        help: "Also check against the host's bindings, push constants and attributes, in the form that `reflect` writes",
        kind: SettingKind::Path("FILE", |options, text, base| {
            options.pipeline.layout = Some((text.into(), base.into()));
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
