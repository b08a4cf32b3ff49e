//! Reads the suites of test cases, which are not part of the repository.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use base64::Engine;
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Case {
    pub id: String,
    #[serde(default)]
    pub group: String,
    pub valid: bool,
    /// The file's name, of which only the extension matters.
    #[serde(default)]
    pub file: String,
    #[serde(default)]
    pub args: Vec<String>,
    /// A WESL case has these files in place of one text.
    #[serde(default)]
    pub files: BTreeMap<String, String>,
    text: Option<String>,
    base64: Option<String>,
}

impl Case {
    pub fn bytes(&self) -> Result<Vec<u8>> {
        match (&self.text, &self.base64) {
            (Some(text), _) => Ok(text.clone().into_bytes()),
            (_, encoded) => {
                Ok(base64::engine::general_purpose::STANDARD
                    .decode(encoded.as_deref().unwrap_or_default())?)
            }
        }
    }
}

/// Puts what a library's top folder holds into `folder`.
pub fn unpack(library: &str, folder: &Path) -> Result<()> {
    let archive = crate::shared().join(format!("corpus/{library}.tar.xz"));
    crate::run(Command::new("tar").arg("xf").arg(archive).args(["--strip-components", "1", "-C"]).arg(folder))
}

pub fn load(suite: &str) -> Result<Vec<Case>> {
    let path = crate::shared().join(format!("corpus/{suite}.jsonl.xz"));
    let output = Command::new("xz").arg("-dc").arg(&path).output().context("cannot run xz")?;
    ensure!(output.status.success(), "cannot read {}", path.display());
    Ok(serde_json::Deserializer::from_slice(&output.stdout).into_iter().collect::<Result<_, _>>()?)
}
