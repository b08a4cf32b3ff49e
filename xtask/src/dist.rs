//! An archive that unpacks into a prefix such as /usr/local.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs;
use std::process::Command;

use anyhow::Result;

use crate::process::Subject;

/// Each with the folder that it goes to.
const FILES: [(&str, &str); 4] = [
    ("integrations/cmake/Shaderval.cmake", "share/shaderval"),
    ("README.md", "share/doc/shaderval"),
    ("LICENSE-APACHE", "share/doc/shaderval"),
    ("LICENSE-MIT", "share/doc/shaderval"),
];

pub fn run(subject: &Subject) -> Result<()> {
    let name = format!("shaderval-{}-{ARCH}-{OS}", env!("CARGO_PKG_VERSION"));
    let scratch = tempfile::tempdir()?;
    let prefix = scratch.path().join(&name);
    let [binary, alias] =
        ["shaderval", "spirv-val"].map(|name| prefix.join(format!("bin/{name}{EXE_SUFFIX}")));
    fs::create_dir_all(prefix.join("bin"))?;
    fs::copy(subject.path()?, &binary)?;
    fs::hard_link(binary, alias)?;
    for (file, folder) in FILES {
        fs::create_dir_all(prefix.join(folder))?;
        fs::copy(
            crate::workspace().join(file),
            prefix.join(folder).join(file.rsplit('/').next().unwrap_or(file)),
        )?;
    }
    crate::run(
        crate::cargo().args(["run", "--quiet", "--example", "shell_files"]).arg(prefix.join("share")),
    )?;

    let folder = crate::target().join("dist");
    fs::create_dir_all(&folder)?;
    let archive = folder.join(format!("{name}.tar.gz"));
    crate::run(Command::new("tar").arg("czf").arg(&archive).arg("-C").arg(scratch.path()).arg(name))?;
    println!("{}", archive.display());
    Ok(())
}
