//! A scratch folder in which the binary runs, and shaders to put there.

#![allow(dead_code, reason = "each test binary uses a part")]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use shaderval_spirv_syntax::{Version, assembler};

pub const BINARY: &str = env!("CARGO_BIN_EXE_shaderval");
/// Three functions: `main` calls `shade`, which calls `slope`, which takes a derivative.
pub const VALID: &str = include_str!("../../../../samples/library/terrain-day.frag.spvasm");
/// The same functions in a vertex shader.
pub const INVALID: &str = include_str!("../../../../samples/library/terrain.vert.spvasm");

pub fn workspace() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize().unwrap()
}

pub fn assemble(text: &str) -> Vec<u8> {
    let Ok(assembly) = assembler::assemble(text, Version(0)) else { panic!("cannot assemble {text}") };
    assembly.words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// A valid module whose `shade` differs from that of every other number.
pub fn permutation(n: usize) -> Vec<u8> {
    assemble(&VALID.replace("%float 0.5", &format!("%float {n}")))
}

/// Reports have the platform's separators, and tests expect slashes.
pub fn with_slashes(text: &str) -> String {
    text.replace(std::path::MAIN_SEPARATOR, "/")
}

pub struct Project(pub tempfile::TempDir);

#[derive(Debug, PartialEq)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    /// Its cache is in the folder `cache`.
    pub fn command(&self, program: impl AsRef<Path>, arguments: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .args(arguments.split_whitespace())
            .current_dir(self.0.path())
            .env("SHADERVAL_CACHE_DIR", self.path("cache"));
        command.env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(BINARY, arguments))
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self {
            status: output.status.code().expect("it ends by itself"),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    /// The lines of JSON, with slashes for the separators of Windows.
    pub fn json(&self) -> Vec<Value> {
        let text = if cfg!(windows) { self.stdout.replace(r"\\", "/") } else { self.stdout.clone() };
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The files reused and the functions checked, from `--format json --stats`.
    pub fn work(&self) -> (u64, u64) {
        let stats = &self.json().pop().unwrap()["stats"];
        (stats["files_reused"].as_u64().unwrap(), stats["functions_checked"].as_u64().unwrap())
    }

    /// Each diagnostic of `--format json`, as `PATH SEVERITY RULE`.
    pub fn faults(&self) -> Vec<String> {
        let of_file = |file: &Value| -> Vec<String> {
            let text = |value: &Value| value.as_str().unwrap().to_owned();
            let diagnostics = file["diagnostics"].as_array().into_iter().flatten();
            diagnostics
                .map(|own| [&file["path"], &own["severity"], &own["rule"]].map(text).join(" "))
                .collect()
        };
        self.json().iter().flat_map(of_file).collect()
    }
}
