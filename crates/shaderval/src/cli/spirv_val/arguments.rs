//! spirv-val's command line.

use std::ffi::OsString;
use std::path::PathBuf;

use shaderval_options::{Options, Setting, SettingKind, TargetEnv};

use crate::cli::terminal::{Outcome, Status};

/// The release whose verdicts and command line are matched.
const RELEASE: &str = "2026.4";

/// What the arguments of the drop-in ask for.
pub enum Call {
    Print(String, Status),
    Validate(PathBuf, Box<Options>),
}

fn usage() -> String {
    let lines = Options::SPIRV_SETTINGS.iter().map(|setting| {
        let value = match setting.kind {
            SettingKind::Switch(_) => "",
            SettingKind::Limit(_) => "N",
            SettingKind::Value(name, _) | SettingKind::Path(name, _) => name,
        };
        format!("  --{} {value}\n      {}\n", setting.name, setting.help)
    });
    format!(
        "Validates SPIR-V. This is shaderval, standing in for spirv-val.\n\nUSAGE: spirv-val [OPTIONS] [PATH]\n\n\
         PATH is a binary, its words as hexadecimal text, or a folder of .spv files. Without one, or with `-`,\n\
         standard input is read.\n\n  -h, --help\n  --version\n{}",
        lines.collect::<String>()
    )
}

/// Scripts take the release from the first line, and look for their environment under `Targets:`.
fn version() -> String {
    let targets: String = TargetEnv::ALL.iter().map(|env| format!("  {}\n", env.description())).collect();
    let ours = env!("CARGO_PKG_VERSION");
    format!("SPIRV-Tools v{RELEASE} (shaderval {ours}, standing in for spirv-val)\nTargets:\n{targets}")
}

/// spirv-val reads as much of an environment or a limit as it understands, and ignores the rest.
fn understood(setting: &Setting, value: &str) -> String {
    let digits = |text: &str| text.split(|c: char| !c.is_ascii_digit()).next()?.parse::<u32>().ok();
    let start = match setting.kind {
        SettingKind::Limit(_) => {
            let limit =
                value.strip_prefix('-').map_or(digits(value), |rest| digits(rest).map(u32::wrapping_neg));
            limit.map(|limit| limit.to_string())
        }
        _ if setting.name == "target-env" => TargetEnv::at_start_of(value).map(|env| env.name.to_owned()),
        _ => None,
    };
    start.unwrap_or_else(|| value.to_owned())
}

pub fn read(arguments: Vec<OsString>) -> Outcome<Call> {
    let mut options = Box::<Options>::default();
    options.spirv.target_env = Some(TargetEnv::default());
    let mut path = None::<PathBuf>;
    let mut arguments = arguments.into_iter();
    while let Some(argument) = arguments.next() {
        let Some(flag) = argument.to_str().filter(|text| text.starts_with('-') && *text != "-") else {
            if path.replace(argument.into()).is_some() {
                return Err("only one path may be given".into());
            }
            continue;
        };
        let setting =
            Options::SPIRV_SETTINGS.iter().find(|setting| flag.strip_prefix("--") == Some(setting.name));
        match setting {
            None if matches!(flag, "-h" | "--help") => return Ok(Call::Print(usage(), Status::Valid)),
            None if flag == "--version" => return Ok(Call::Print(version(), Status::Valid)),
            None => return Ok(Call::Print(usage(), Status::Invalid)),
            Some(setting) if matches!(setting.kind, SettingKind::Switch(_)) => {
                options.set(setting.name, "true")?
            }
            Some(setting) => {
                let value = arguments.next().ok_or(format!("{flag} needs a value"))?;
                options.set(setting.name, &understood(setting, &value.to_string_lossy()))?
            }
        }
    }
    Ok(Call::Validate(path.unwrap_or_else(|| "-".into()), options))
}
