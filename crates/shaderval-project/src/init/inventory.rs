//! The shaders of a repository, and the folders that are not its own.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use shaderval_core::{Options, Report, Worker};
use shaderval_diagnostics::{Language, counted};
use shaderval_embedded::Host;
use shaderval_options::Format;

use super::draft::{Certainty, Draft, array, glob, quoted};
use crate::discover::{Found, Input, Paths, Scope};
use crate::disk::{cannot_read, read_admitted_text};
use crate::gate::Gate;

/// The usual names of folders with other people's code, in lower case.
const VENDORED: [&str; 11] = [
    "node_modules",
    "third_party",
    "third-party",
    "thirdparty",
    "3rdparty",
    "vendor",
    "external",
    "extern",
    "deps",
    "_deps",
    ".venv",
];

/// A shader of the repository, with its first report.
pub struct Shader {
    /// Its path starts from the working folder.
    pub input: Input,
    /// It was made with no options, and describes the entry points.
    pub report: Report,
}

/// A WGSL or WESL file, with its text.
pub struct Text<'a> {
    pub path: &'a Path,
    pub text: String,
}

/// What `init` finds in a repository.
#[derive(Default)]
pub struct Inventory {
    pub shaders: Vec<Shader>,
    /// Their paths start from the working folder.
    pub rust_files: Vec<PathBuf>,
    /// The globs of the folders that are not the repository's own.
    excluded: BTreeSet<String>,
    errors: Vec<String>,
}

impl Scope for Inventory {
    fn enters(&mut self, folder: &Path) -> bool {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let excluded = if VENDORED.contains(&&*name.to_lowercase()) {
            Some(quoted(&name))
        } else {
            // Cargo's `target` has this tag, and copies of what its dependencies generate.
            folder.join("CACHEDIR.TAG").is_file().then(|| glob(from_here(folder)))
        };
        excluded.map(|glob| self.excluded.insert(glob)).is_none()
    }

    fn looks_into(&mut self, _: &Path) -> bool {
        true
    }
}

pub fn everything_under(paths: &[PathBuf]) -> Paths<'_> {
    Paths { paths, language: None, stdin_name: None, force_exclude: false, embedded: true }
}

pub fn from_here(path: &Path) -> &Path {
    path.strip_prefix(".").unwrap_or(path)
}

impl Shader {
    /// Whether it can still be read, and has no error under these options.
    pub fn passes(&self, worker: &Worker, options: &Options) -> bool {
        self.input.check(worker, options).is_ok_and(|report| report.is_valid())
    }

    pub fn is_of(&self, language: Language) -> bool {
        self.report.language() == language.name()
    }
}

impl Inventory {
    pub fn of_working_folder(worker: &Worker, gate: &Gate) -> Self {
        let mut inventory = Self::default();
        let found = Found::new(everything_under(&[PathBuf::from(".")]), &mut inventory, gate);
        inventory.errors = found.errors;
        let options = Options::default().describing();
        for input in found.inputs {
            let input = Input { path: from_here(&input.path).to_owned(), ..input };
            if let Err(refusal) = input.pass(gate) {
                inventory.errors.push(refusal);
                continue;
            }
            if input.hint.host == Some(Host::Rust) {
                inventory.rust_files.push(input.path.clone());
            }
            match input.check(worker, &options) {
                Ok(report) if report.is_of_no_shader() => {}
                Ok(report) => inventory.shaders.push(Shader { input, report }),
                Err(error) => inventory.errors.push(cannot_read(&input.path, &error)),
            }
        }
        inventory
    }

    /// The shaders of one format, with their texts. Files that are no text are left for `check` to report.
    pub fn texts(&self, format: Format) -> Vec<Text<'_>> {
        let inputs =
            self.shaders.iter().map(|shader| &shader.input).filter(|input| input.format() == Some(format));
        inputs
            .filter_map(|input| Some(Text { path: &input.path, text: read_admitted_text(&input.path).ok()? }))
            .collect()
    }

    /// Adds the counts, `exclude` and `embedded`.
    pub fn describe(&self, draft: &mut Draft) {
        draft.errors.clone_from(&self.errors);
        let count =
            |has: &dyn Fn(&Shader) -> bool| self.shaders.iter().filter(|shader| has(shader)).count() as u64;
        for (language, name) in
            [(Language::Spirv, "SPIR-V"), (Language::Wgsl, "WGSL or WESL"), (Language::Dxil, "DXIL")]
        {
            let files = count(&|shader| shader.is_of(language));
            if files > 0 {
                draft.add(Certainty::Found, format!("{} with {name}", counted(files, "file")), "");
            }
        }
        if !self.excluded.is_empty() {
            let remark = "some folders hold other people's code, or what a build makes of it".into();
            draft.add(
                Certainty::Guessed,
                remark,
                &format!("exclude = {}", array(self.excluded.iter().cloned())),
            );
        }
        let hosts = count(&|shader| shader.input.hint.may_be_empty);
        if hosts > 0 {
            let remark = format!(
                "shaders inside {}, as arrays, wrapped code or literals",
                counted(hosts, "other file")
            );
            draft.add(Certainty::Found, remark, "embedded = true");
        }
    }
}
