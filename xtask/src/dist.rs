//! An archive that unpacks into a prefix such as /usr/local.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs;
use std::process::Command;

use anyhow::Result;

use crate::process::Subject;
use crate::windows;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    subject: Subject,
    /// Build a zip archive for Windows, with MinGW-w64
    #[arg(long, conflicts_with = "shaderval")]
    windows: bool,
}

/// Each with the folder that it goes to.
const FILES: [(&str, &str); 5] = [
    ("integrations/cmake/Shaderval.cmake", "share/shaderval"),
    ("integrations/bazel/shaderval.bzl", "share/shaderval"),
    ("README.md", "share/doc/shaderval"),
    ("LICENSE-APACHE", "share/doc/shaderval"),
    ("LICENSE-MIT", "share/doc/shaderval"),
];

pub fn run(arguments: &Arguments) -> Result<()> {
    let (built, platform, suffix) = match arguments.windows {
        true => (windows::build_release()?, "x86_64-windows".to_owned(), ".exe"),
        false => (arguments.subject.path()?, format!("{ARCH}-{OS}"), EXE_SUFFIX),
    };
    let name = format!("shaderval-{}-{platform}", env!("CARGO_PKG_VERSION"));
    let scratch = tempfile::tempdir()?;
    let prefix = scratch.path().join(&name);
    let [binary, alias] = ["shaderval", "spirv-val"].map(|name| prefix.join(format!("bin/{name}{suffix}")));
    fs::create_dir_all(prefix.join("bin"))?;
    fs::copy(built, &binary)?;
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
    let (extension, program, flags): (_, _, &[_]) = if arguments.windows {
        ("zip", "python3", &["-m", "zipfile", "-c"])
    } else {
        ("tar.gz", "tar", &["czf"])
    };
    let archive = std::path::absolute(folder.join(format!("{name}.{extension}")))?;
    crate::run(Command::new(program).args(flags).arg(&archive).arg(name).current_dir(scratch.path()))?;
    println!("{}", archive.display());
    Ok(())
}
