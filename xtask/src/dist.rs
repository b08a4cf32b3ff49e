//! An archive that unpacks into a prefix such as /usr/local.

use std::env::consts::{ARCH, DLL_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{guidance, windows};

#[derive(clap::Args, Default)]
pub struct Arguments {
    /// Cargo's profile
    #[arg(long, default_value = "release")]
    pub profile: String,
    /// Build a zip archive for Windows, with MinGW-w64
    #[arg(long)]
    pub windows: bool,
    /// Optimise by a profile of training runs, which takes twice as long to build
    #[arg(long, conflicts_with = "windows")]
    pub guided: bool,
    /// Also build the wheel for pip, with maturin
    #[arg(long, conflicts_with = "windows")]
    pub wheel: bool,
    /// Pack this binary, in place of the one that is built
    #[arg(long)]
    pub shaderval: Option<PathBuf>,
}

const VERSION: &str = env!("CARGO_PKG_VERSION");
const COMMAND: &str = "--package shaderval";
const PACKAGES: &str = "--package shaderval --package shaderval-c --package shaderval-spirv-tools";

/// Each with the folder that it goes to. `@VERSION@` in one is replaced.
const TEXTS: [(&str, &str); 10] = [
    ("crates/shaderval-c/include/shaderval.h", "include"),
    ("integrations/c/shaderval_spirv_tools.h", "include"),
    ("integrations/c/shaderval.pc", "lib/pkgconfig"),
    ("integrations/c/shadervalConfig.cmake", "lib/cmake/shaderval"),
    ("integrations/c/shadervalConfigVersion.cmake", "lib/cmake/shaderval"),
    ("integrations/cmake/Shaderval.cmake", "share/shaderval"),
    ("integrations/bazel/shaderval.bzl", "share/shaderval"),
    ("README.md", "share/doc/shaderval"),
    ("LICENSE-APACHE", "share/doc/shaderval"),
    ("LICENSE-MIT", "share/doc/shaderval"),
];

/// `flag` is for rustc. Returns the folder of the results.
fn build(arguments: &Arguments, packages: &str, flag: Option<&str>) -> Result<PathBuf> {
    let (mut cargo, mut folder) = match arguments.windows {
        true => (windows::cargo("build")?, crate::target().join(windows::TARGET)),
        false => (crate::cargo(), crate::target()),
    };
    cargo.args((!arguments.windows).then_some("build"));
    if let Some(flag) = flag {
        folder = guidance::pass_flag(&mut cargo, flag)?;
    }
    crate::run(cargo.args(["--quiet", "--profile", &arguments.profile]).args(packages.split(' ')))?;
    Ok(folder.join(if arguments.profile == "dev" { "debug" } else { &arguments.profile }))
}

fn build_wheel(arguments: &Arguments, flag: Option<&str>) -> Result<()> {
    let mut maturin = Command::new("maturin");
    maturin.args(["build", "--profile", &arguments.profile, "--out"]).arg(crate::target().join("dist"));
    if let Some(flag) = flag {
        guidance::pass_flag(&mut maturin, flag)?;
    }
    crate::run(maturin.current_dir(crate::workspace()))
}

/// Each file of the build, with the folder that it goes to.
fn libraries(is_for_windows: bool) -> Vec<(String, &'static str)> {
    let mut files = vec![("libshaderval_c.a".to_owned(), "lib")];
    for name in ["shaderval_c", "shaderval_spirv_tools"] {
        match is_for_windows {
            true => files.extend([(format!("{name}.dll"), "bin"), (format!("lib{name}.dll.a"), "lib")]),
            false => files.push((format!("lib{name}{DLL_SUFFIX}"), "lib")),
        }
    }
    files
}

fn fill(prefix: &Path, built: &Path, arguments: &Arguments) -> Result<()> {
    let place = |folder: &str, name: &str| {
        fs::create_dir_all(prefix.join(folder)).map(|()| prefix.join(folder).join(name))
    };
    let suffix = if arguments.windows { ".exe" } else { "" };
    let name = format!("shaderval{suffix}");
    fs::copy(arguments.shaderval.clone().unwrap_or_else(|| built.join(&name)), place("bin", &name)?)?;
    for alias in ["spirv-val", "dxv"] {
        fs::hard_link(place("bin", &name)?, place("bin", &format!("{alias}{suffix}"))?)?;
    }
    for (name, folder) in libraries(arguments.windows) {
        fs::copy(built.join(&name), place(folder, &name)?).with_context(|| format!("cannot copy {name}"))?;
    }
    for (file, folder) in TEXTS {
        let text = fs::read_to_string(crate::workspace().join(file))?.replace("@VERSION@", VERSION);
        fs::write(place(folder, file.rsplit('/').next().unwrap_or(file))?, text)?;
    }
    crate::run(crate::cargo().args(["run", "--quiet", "--example", "shell_files"]).arg(prefix.join("share")))
}

/// Returns the archive's path.
pub fn pack(arguments: &Arguments) -> Result<PathBuf> {
    let platform = if arguments.windows { "x86_64-windows".to_owned() } else { format!("{ARCH}-{OS}") };
    let name = format!("shaderval-{VERSION}-{platform}");
    let scratch = tempfile::tempdir()?;
    let train = || guidance::train(|flag| build(arguments, COMMAND, Some(flag)));
    let flag = arguments.guided.then(train).transpose()?;
    fill(&scratch.path().join(&name), &build(arguments, PACKAGES, flag.as_deref())?, arguments)?;
    if arguments.wheel {
        build_wheel(arguments, flag.as_deref())?;
    }

    let folder = crate::target().join("dist");
    fs::create_dir_all(&folder)?;
    let (extension, program, flags): (_, _, &[_]) = if arguments.windows {
        ("zip", "python3", &["-m", "zipfile", "-c"])
    } else {
        ("tar.gz", "tar", &["czf"])
    };
    let archive = std::path::absolute(folder.join(format!("{name}.{extension}")))?;
    crate::run(Command::new(program).args(flags).arg(&archive).arg(name).current_dir(scratch.path()))?;
    Ok(archive)
}

pub fn run(arguments: &Arguments) -> Result<()> {
    println!("{}", pack(arguments)?.display());
    Ok(())
}
