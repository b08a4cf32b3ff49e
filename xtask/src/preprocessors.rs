//! Compares verdicts and CPU time with two preprocessors followed by naga: Vello's own, and naga_oil.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use crate::permutations::{Library, peer};
use crate::process::Subject;

const VELLO: (&str, &str) = ("vello_shaders", "0.12.1");
const BEVY_VERSION: &str = "0.18.1";
/// The first two are judged. They import from the others.
const BEVY_CRATES: [&str; 5] =
    ["bevy_pbr", "bevy_ecs_tilemap", "bevy_render", "bevy_core_pipeline", "bevy_sprite_render"];

/// These shaders are written for an older naga than naga_oil 0.23 has. Each edit brings some of them up to date.
const UPDATES: [(&str, &str); 2] = [
    ("var<push_constant>", "var<immediate>"),
    ("@location(3) storage_position", "@location(3) @interpolate(flat) storage_position"),
];

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    subject: Subject,
    /// The program of benches/preprocessors/peer [default: a fresh release build]
    #[arg(long)]
    peer: Option<PathBuf>,
}

/// Has Cargo download a crate, and returns its folder.
fn fetched(name: &str, version: &str) -> Result<PathBuf> {
    let output = crate::cargo().args(["info", "--quiet", &format!("{name}@{version}")]).output()?;
    ensure!(output.status.success(), "cannot fetch {name}: {}", String::from_utf8_lossy(&output.stderr));
    let home = std::env::var_os("CARGO_HOME").context("Cargo has set no CARGO_HOME")?;
    let registries = Path::new(&home).join("registry/src").read_dir()?.flatten();
    let mut folders = registries.map(|registry| registry.path().join(format!("{name}-{version}")));
    folders.find(|folder| folder.is_dir()).with_context(|| format!("Cargo has not unpacked {name}"))
}

fn copy_shaders(from: &Path, to: &Path) -> Result<()> {
    for entry in WalkDir::new(from) {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "wgsl") {
            let copy = to.join(path.strip_prefix(from)?);
            fs::create_dir_all(copy.parent().unwrap_or(to))?;
            fs::write(
                copy,
                UPDATES.iter().fold(fs::read_to_string(&path)?, |text, (old, new)| text.replace(old, new)),
            )?;
        }
    }
    Ok(())
}

/// Vello's list has a shader's name on a line, and then a line `+ name: features` for each of its permutations.
fn vello_tables(shaders: &Path) -> Result<String> {
    let list = fs::read_to_string(shaders.join("permutations"))?;
    let mut tables = String::new();
    for entry in shaders.read_dir()? {
        let file = entry?.file_name().to_string_lossy().into_owned();
        let Some(name) = file.strip_suffix(".wgsl") else { continue };
        let lines =
            list.lines().skip_while(|&line| line != name).skip(1).take_while(|line| line.starts_with('+'));
        let features =
            |line: &str| line.split(':').skip(1).flat_map(str::split_whitespace).map(str::to_owned).collect();
        let mut rows: Vec<Vec<_>> = lines.map(features).collect();
        if rows.is_empty() {
            rows.push(Vec::new());
        }
        tables += &format!("\n[[permutations]]\nfiles = \"/{file}\"\nlist = {rows:?}\n");
    }
    Ok(tables)
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let shaderval = arguments.subject.path()?;
    let program = arguments
        .peer
        .clone()
        .map_or_else(|| peer("benches/preprocessors/peer", "preprocessors-naga"), Ok)?;

    let vello = Library::new(&shaderval, "benches/preprocessors/vello.toml")?;
    let shaders = fetched(VELLO.0, VELLO.1)?.join("shader");
    copy_shaders(&shaders, vello.folder.path())?;
    let config = vello.folder.path().join("shaderval.toml");
    fs::write(&config, fs::read_to_string(&config)? + &vello_tables(&shaders)?)?;
    let (_, of_vello) = vello.compare("Vello and naga", Command::new(&program).arg("vello"))?;

    let bevy = Library::new(&shaderval, "benches/preprocessors/bevy.toml")?;
    for name in BEVY_CRATES {
        copy_shaders(&fetched(name, BEVY_VERSION)?.join("src"), &bevy.folder.path().join(name))?;
    }
    let (_, of_bevy) = bevy.compare("naga_oil", Command::new(&program).arg("naga-oil"))?;
    ensure!(of_vello + of_bevy == 0, "shaderval and its peers disagree");
    Ok(())
}
