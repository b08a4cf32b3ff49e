//! Options that must not matter: a valid shader stays valid with its constants given their defaults, on a device
//! that has everything, against its own reflection, and with each pair of those. `cargo xtask neutral` uses this too.

mod constants;
mod device;

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::{fs, io};

use serde_json::Value;

pub struct Shader {
    pub name: String,
    pub extension: String,
    pub bytes: Vec<u8>,
    /// The options under which it is valid.
    pub arguments: Vec<String>,
    /// Whether the defaults of its constants are themselves invalid, so that a host must replace them.
    pub has_invalid_defaults: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Addition {
    Constants,
    Device,
    Layout,
}

const COMBINATIONS: [&[Addition]; 6] = {
    use Addition::*;
    [&[Constants], &[Device], &[Layout], &[Constants, Device], &[Constants, Layout], &[Device, Layout]]
};

/// The most files of one run. Each is looked up among the entry points of them all.
const BATCH: usize = 200;

#[derive(Default)]
pub struct Outcome {
    /// How many shaders were checked under each combination.
    pub tried: [usize; COMBINATIONS.len()],
    pub changes: Vec<String>,
}

/// Shaders of one language that have the same options.
struct Batch<'a> {
    binary: &'a Path,
    folder: &'a Path,
    /// The shaders, by the names of their files.
    shaders: BTreeMap<String, &'a Shader>,
    arguments: &'a [String],
    is_wgsl: bool,
}

impl Batch<'_> {
    fn run(&self, command: &str, flags: &[String], files: &[&str]) -> io::Result<Vec<Value>> {
        let output = Command::new(self.binary)
            .args(command.split(' '))
            .args(["--format", "json"])
            .args(self.arguments.iter().chain(flags))
            .args(files)
            .current_dir(self.folder)
            .output()?;
        if !matches!(output.status.code(), Some(0 | 1)) {
            let cause = String::from_utf8_lossy(&output.stderr);
            return Err(io::Error::other(format!("{command} {:?} {flags:?}: {cause}", self.arguments)));
        }
        Ok(serde_json::Deserializer::from_slice(&output.stdout).into_iter().collect::<Result<_, _>>()?)
    }

    /// The first error of each file that has one.
    fn errors(&self, flags: &[String], files: &[&str]) -> io::Result<BTreeMap<String, String>> {
        let first_error = |report: &Value| {
            let error =
                report["diagnostics"].as_array()?.iter().find(|fault| fault["severity"] == "error")?;
            Some((report["path"].as_str()?.to_owned(), format!("{}: {}", error["rule"], error["message"])))
        };
        Ok(self.run("check --no-cache", flags, files)?.iter().filter_map(first_error).collect())
    }

    fn has_flag(&self, flag: &str) -> bool {
        self.arguments.iter().any(|argument| argument == flag)
    }

    /// For each file that can take an addition, the flags that add it.
    fn flags(&self, addition: Addition, files: &[&str]) -> io::Result<BTreeMap<String, Vec<String>>> {
        let words = |flags: &str| flags.split(' ').map(str::to_owned).collect::<Vec<_>>();
        let mut files = files.to_vec();
        if self.is_wgsl && addition != Addition::Layout && !self.has_flag("--pipeline") {
            // An override or a device brings the rules of creating a pipeline, which a valid module may break.
            let refused = self.errors(&words("--pipeline"), &files)?;
            files.retain(|&file| !refused.contains_key(file));
        }
        if files.is_empty() {
            return Ok(BTreeMap::new());
        }
        let for_all = match addition {
            Addition::Constants => {
                let defaults = |file: &str| constants::defaults(self.shaders[file]);
                let all = files.into_iter().map(|file| (file.to_owned(), defaults(file)));
                return Ok(all.filter(|(_, flags)| !flags.is_empty()).collect());
            }
            // A browser's device brings the standard's rules, which wgpu's dialect relaxes.
            Addition::Device if self.has_flag("--wgsl-dialect") || self.has_flag("naga-oil") => {
                return Ok(BTreeMap::new());
            }
            Addition::Device => {
                let needs = self.run("requires", &[], &files)?;
                let possible = needs.iter().filter(|needs| device::can_exist(needs));
                files.retain(|&file| possible.clone().any(|needs| needs["path"] == file));
                if self.is_wgsl {
                    // This device has every feature, but only the default limits.
                    words("--device webgpu --allow device-limit")
                } else {
                    fs::write(self.folder.join("device.json"), device::with_everything(&needs).to_string())?;
                    words("--device device.json")
                }
            }
            Addition::Layout => {
                fs::write(self.folder.join("layout.json"), self.run("reflect", &[], &files)?[0].to_string())?;
                words("--layout layout.json")
            }
        };
        Ok(files.into_iter().map(|file| (file.to_owned(), for_all.clone())).collect())
    }

    fn compare(&self, outcome: &mut Outcome) -> io::Result<()> {
        let mut files: Vec<_> = self.shaders.keys().map(String::as_str).collect();
        let invalid = self.errors(&[], &files)?;
        files.retain(|&file| !invalid.contains_key(file));
        let constants = self.flags(Addition::Constants, &files)?;
        let device = self.flags(Addition::Device, &files)?;
        let layout = self.flags(Addition::Layout, &files)?;
        let flags_of = |file: &str, addition: &Addition| match addition {
            Addition::Constants => constants.get(file).cloned(),
            Addition::Device => device.get(file).cloned(),
            Addition::Layout => layout.get(file).cloned(),
        };
        for (combination, tried) in COMBINATIONS.iter().zip(&mut outcome.tried) {
            let mut runs = BTreeMap::<_, Vec<_>>::new();
            for &file in &files {
                let flags: Option<Vec<_>> =
                    combination.iter().map(|addition| flags_of(file, addition)).collect();
                if let Some(flags) = flags {
                    runs.entry(flags.concat()).or_default().push(file);
                    *tried += 1;
                }
            }
            for (flags, files) in runs {
                for (file, error) in self.errors(&flags, &files)? {
                    let name = &self.shaders[&file].name;
                    outcome.changes.push(format!("{name}, with {}: {error}", flags.join(" ")));
                }
            }
        }
        Ok(())
    }
}

pub fn compare(binary: &Path, shaders: &[Shader]) -> io::Result<Outcome> {
    let folder = tempfile::tempdir()?;
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (number, shader) in shaders.iter().enumerate() {
        let file = format!("{number}.{}", shader.extension);
        fs::write(folder.path().join(&file), &shader.bytes)?;
        groups.entry((shader.is_wgsl(), &shader.arguments)).or_default().push((file, shader));
    }
    let mut outcome = Outcome::default();
    for ((is_wgsl, arguments), group) in groups {
        for chunk in group.chunks(BATCH) {
            let shaders = chunk.iter().cloned().collect();
            Batch { binary, folder: folder.path(), shaders, arguments, is_wgsl }.compare(&mut outcome)?;
        }
    }
    Ok(outcome)
}

impl Shader {
    fn is_wgsl(&self) -> bool {
        matches!(self.extension.as_str(), "wgsl" | "wesl")
    }
}
