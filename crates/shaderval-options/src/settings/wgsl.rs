//! The settings for WGSL, WESL and the preprocessors.

use std::path::Path;

use super::setting::{Setting, SettingKind};
use crate::paths::normal;
use crate::preprocessing::Preprocessor;
use crate::wgsl::{Dialect, Naga, check_constant, check_name};

fn assignment<'a>(text: &'a str, form: &str) -> Result<(&'a str, &'a str), String> {
    text.split_once('=').ok_or_else(|| format!("expected {form}"))
}

pub const WGSL_SETTINGS: &[Setting] = &[
    Setting {
        name: "preprocessor",
        help: "Follow `#` directives: naga_oil's, which implies wgpu's dialect, or textual `#import` and `#include`",
        kind: SettingKind::Value("naga-oil|include", |options, text| {
            options.set_preprocessor(match text {
                "naga-oil" => Preprocessor::NagaOil,
                "include" => Preprocessor::Include,
                _ => return Err("expected `naga-oil` or `include`".into()),
            });
            Ok(())
        }),
    },
    Setting {
        name: "include-dir",
        help: "A further folder in which the preprocessor looks for files and modules",
        kind: SettingKind::Path("DIR", |options, text, base| {
            options.wesl.preprocessing.include_dirs.push(normal(&base.join(text)));
            Ok(())
        }),
    },
    Setting {
        name: "include-once",
        help: "`#include` pastes each file only once, as if it had `#pragma once`",
        kind: SettingKind::Switch(|options| &mut options.wesl.preprocessing.includes_once),
    },
    Setting {
        name: "prelude",
        help: "A file that the engine puts before each shader; may be repeated",
        kind: SettingKind::Path("FILE", |options, text, base| {
            let (preludes, path) = (&mut options.wesl.preprocessing.preludes, normal(&base.join(text)));
            if !preludes.contains(&path) {
                preludes.push(path);
            }
            Ok(())
        }),
    },
    Setting {
        name: "placeholder",
        help: "Put VALUE wherever a template has TEXT",
        kind: SettingKind::Value("TEXT=VALUE", |options, text| {
            let (hole, value) = assignment(text, "TEXT=VALUE")?;
            if hole.is_empty() {
                return Err("expected the text of a hole before the `=`".into());
            }
            options.wesl.placeholders.retain(|(known, _)| known != hole);
            options.wesl.placeholders.push((hole.into(), value.into()));
            Ok(())
        }),
    },
    Setting {
        name: "wgsl-dialect",
        help: "`wgpu-N` gives the verdict of naga N, and `wgpu` takes N from Cargo.lock [default: standard]",
        kind: SettingKind::Value("standard|wgpu|wgpu-N", |options, text| {
            let release = text.strip_prefix("wgpu-").and_then(|release| release.parse().ok());
            (options.wgsl.dialect, options.wgsl.naga) = match (text, release) {
                ("standard", _) => (Dialect::Standard, None),
                ("wgpu", _) => (Dialect::Wgpu, None),
                (_, Some(release)) if Naga::RELEASES.contains(&release) => {
                    (Dialect::Wgpu, Some(Naga::nearest(release.into())))
                }
                _ => {
                    let (oldest, newest) = Naga::RELEASES.into_inner();
                    return Err(format!(
                        "expected `standard`, `wgpu`, or `wgpu-{oldest}` to `wgpu-{newest}`"
                    ));
                }
            };
            Ok(())
        }),
    },
    Setting {
        name: "pipeline",
        help: "Also apply the pipeline-creation rules to every entry point",
        kind: SettingKind::Switch(|options| &mut options.wgsl.pipeline),
    },
    Setting {
        name: "override",
        help: "Give an override, named or by its @id, a value; implies --pipeline",
        kind: SettingKind::Value("NAME=VALUE", |options, text| {
            let (name, value) = assignment(text, "NAME=VALUE")?;
            if !matches!(value, "true" | "false") && value.parse::<f64>().is_err() {
                return Err("expected a number, `true` or `false` after the `=`".into());
            }
            options.wgsl.pipeline = true;
            options.wgsl.overrides.insert(name.into(), value.into());
            Ok(())
        }),
    },
];

pub const WESL_SETTINGS: &[Setting] = &[
    Setting {
        name: "package-root",
        help: "Where `package::` paths start [default: as wesl.toml says, else the file's folder]",
        kind: SettingKind::Path("DIR", |options, text, base: &Path| {
            options.wesl.package_root = Some(normal(&base.join(text)));
            Ok(())
        }),
    },
    Setting {
        name: "package",
        help: "Where the paths that begin with NAME start",
        kind: SettingKind::Path("NAME=DIR", |options, text, base| {
            let (name, folder) = assignment(text, "NAME=DIR")?;
            check_name(name).map(|()| options.wesl.packages.insert(name, normal(&base.join(folder))))
        }),
    },
    Setting {
        name: "feature",
        help: "Set a feature for `@if` or `#ifdef`; the others are false, and no other permutation is checked",
        kind: SettingKind::Value("NAME=true|false", |options, text| {
            let (name, value) = text.split_once('=').unwrap_or((text, "true"));
            let value = value.parse().map_err(|_| "expected `true` or `false` after the `=`")?;
            check_name(name).map(|()| _ = options.wesl.features.insert(name.into(), value))
        }),
    },
    Setting {
        name: "constant",
        help: "Give a value to a member of the package `constants`, or to a preprocessor's name",
        kind: SettingKind::Value("NAME=VALUE", |options, text| {
            let (name, value) = assignment(text, "NAME=VALUE")?;
            check_constant(name, value)
                .map(|()| drop(options.wesl.constants.insert(name.into(), value.into())))
        }),
    },
];
