//! Types into real shaders through the language server, and times each keystroke until its diagnostics.

mod client;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use client::Client;
use serde_json::json;

use crate::process::Subject;

const STATEMENTS: usize = 12;
const ROOTS: usize = 20;
const LIGHTING: (&str, &str) = ("bevy_pbr/render/pbr_lighting.wesl", "fn getDistanceAttenuation");

fn uri(path: &Path) -> String {
    format!("file://{}", path.display())
}

/// The 95th.
fn percentile(samples: &mut [Duration]) -> Duration {
    samples.sort_unstable();
    samples[samples.len() * 95 / 100]
}

/// Types statements at the start of the body that follows `function`, in the first of the files.
fn row(name: &str, server: &mut Command, files: &[PathBuf], function: &str) -> Result<()> {
    let mut client = Client::spawn(server.arg("lsp"));
    client.initialize(json!({ "capabilities": { "general": { "positionEncodings": ["utf-8"] } } }));
    for path in files {
        client.open(&uri(path), "", &fs::read_to_string(path)?);
    }
    let text = fs::read_to_string(&files[0])?;
    let edited = uri(&files[0]);
    let body = text
        .find(function)
        .and_then(|start| Some(start + text[start..].find('{')? + 1))
        .context("no function")?;
    let line = text[..body].matches('\n').count();
    let column = text[..body].rsplit('\n').next().unwrap_or_default().len();
    let typed: String = (0..STATEMENTS).map(|n| format!("let typed{n} = sqrt({n}.5) * 2.0;")).collect();
    let mut of_edited = Vec::new();
    let mut all = Vec::new();
    let mut counts = Vec::new();
    let mut checked = client.settle();
    for (at, key) in typed.char_indices() {
        let (start, mut waiting): (_, BTreeSet<_>) =
            (Instant::now(), files.iter().map(|path| uri(path)).collect());
        client.edit(&edited, at + 1, (line, column + at, column + at), &key.to_string());
        while !waiting.is_empty() {
            let published = client.next()["params"]["uri"].take();
            of_edited.extend(
                published
                    .as_str()
                    .is_some_and(|uri| waiting.remove(uri) && uri == edited)
                    .then(|| client.arrival - start),
            );
        }
        all.push(client.arrival - start);
        let before = std::mem::replace(&mut checked, client.settle());
        counts.push(checked - before);
    }
    let [of_edited, all] = [of_edited, all].map(|mut times| percentile(&mut times).as_secs_f64() * 1e3);
    // Most keystrokes leave a body that does not parse, which is not checked.
    counts.retain(|&count| count > 0);
    counts.sort_unstable();
    let most = counts.last().context("no function was checked")?;
    println!("| {name} | {of_edited:.1} ms | {all:.1} ms | {} (at most {most}) |", counts[counts.len() / 2]);
    Ok(())
}

pub fn run(subject: &Subject) -> Result<()> {
    let shaderval = subject.path()?;
    let bevy = crate::bevy::library(&shaderval)?;
    let folder = bevy.folder.path();
    let server = || Command::new(&shaderval);
    println!(
        "| Typing into | The file's diagnostics | Those of all open files | Functions checked |\n|---|--:|--:|--:|"
    );

    let shaders =
        crate::corpus::load("wgsl-real")?.into_iter().filter(|case| case.valid).map(|case| case.bytes());
    let largest = String::from_utf8(
        shaders.collect::<Result<Vec<_>>>()?.into_iter().max_by_key(Vec::len).context("no shader")?,
    )?;
    let path = folder.join("largest.wgsl");
    let last = &largest[largest.rfind("\nfn ").context("no function")?..];
    fs::write(&path, &largest)?;
    row(
        &format!("The largest real shader, of {} KB", largest.len() >> 10),
        server().current_dir(folder),
        &[path],
        last,
    )?;

    // The roots that import the file, those with the most permutations first.
    let lighting = folder.join(LIGHTING.0);
    let mut roots = Vec::new();
    for report in bevy.reports("--no-cache", ["."])?.0 {
        let Some(path) =
            report["path"].as_str().filter(|path| path.ends_with(".wesl") && !path.ends_with(LIGHTING.0))
        else {
            continue;
        };
        bevy.reports("--no-cache --depfile imports.d --stamp stamp", [path])?;
        if fs::read_to_string(folder.join("imports.d"))?.contains(LIGHTING.0) {
            let text = fs::read_to_string(folder.join(path))?;
            let count = report["permutations"]["total"].as_f64().unwrap_or(1.0);
            roots.push((
                ["@fragment", "@vertex", "@compute"].iter().any(|stage| text.contains(stage)),
                count as u64,
                folder.join(path.trim_start_matches("./")),
            ));
        }
    }
    roots.sort_by(|a, b| b.cmp(a));
    roots.truncate(ROOTS);
    // Bevy has too few, so the standard material is opened again under other names.
    for n in roots.len()..ROOTS {
        let copy = folder.join(format!("bevy_pbr/render/material{n}.wesl"));
        fs::copy(&roots[0].2, &copy)?;
        roots.push((true, 1, copy));
    }
    let count = roots.len();
    let permutations = roots.iter().map(|root| root.1).sum::<u64>();
    let files: Vec<_> = [lighting].into_iter().chain(roots.into_iter().map(|root| root.2)).collect();
    row(
        &format!("Bevy's lighting file, with {count} importers open and their {permutations} permutations"),
        &mut server(),
        &files,
        LIGHTING.1,
    )?;
    let config = fs::read_to_string(folder.join("shaderval.toml"))?;
    let features = "VERTEX_OUTPUT_INSTANCE_INDEX VERTEX_UVS VERTEX_UVS_A VERTEX_NORMALS SHADOW_FILTER_METHOD_HARDWARE_2X2";
    let features: String = features.split(' ').map(|feature| format!("{feature} = true\n")).collect();
    fs::write(
        folder.join("shaderval.toml"),
        format!("{}[feature]\n{features}", config.split("[[permutations]]").next().unwrap_or_default()),
    )?;
    row("The same, with one set of features", &mut server(), &files, LIGHTING.1)
}
