//! Holds all that rewrites WGSL and WESL against the suites: the tree, `fmt`, and `check --fix`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::Value;
use shaderval_wgsl_ide::Syntax;
use shaderval_wgsl_ide::tree::{self, Kind};
use shaderval_wgsl_syntax::TokenKind;
use walkdir::WalkDir;

use crate::corpus;
use crate::process::Subject;

const REAL_SUITES: [&str; 3] = ["wgsl-real", "wgsl-tint", "wgsl-wgpu"];
const OTHER_SUITES: [&str; 3] = ["wgsl-cts", "wgsl-pipeline", "wesl-suite"];

/// The files' texts, by path.
type Texts = BTreeMap<PathBuf, String>;

pub fn run(subject: &Subject) -> Result<()> {
    let shaderval = subject.path()?;
    for suite in REAL_SUITES.into_iter().chain(OTHER_SUITES) {
        let mut count = 0;
        for case in corpus::load(suite)? {
            let text = String::from_utf8_lossy(&case.bytes()?).into_owned();
            for text in case.files.values().chain([&text]) {
                let is_whole = |syntax| tree::parse(text.clone(), syntax).1.text() == text.as_str();
                ensure!(
                    is_whole(Syntax::Wgsl) && is_whole(Syntax::Wesl),
                    "the tree of {} is not its text",
                    case.id
                );
            }
            count += 1;
        }
        println!("{suite}: the trees of {count} cases are their texts");
    }
    for suite in REAL_SUITES {
        let folder = tempfile::tempdir()?;
        for (number, case) in corpus::load(suite)?.iter().enumerate() {
            fs::write(folder.path().join(format!("{number}.wgsl")), case.bytes()?)?;
        }
        let dialect = if suite == "wgsl-wgpu" { "wgpu" } else { "standard" };
        fs::write(folder.path().join("shaderval.toml"), format!("wgsl-dialect = '{dialect}'"))?;
        rewrite(suite, &shaderval, folder.path())?;
    }
    rewrite("Bevy", &shaderval, crate::bevy::library(&shaderval)?.folder.path())
}

fn texts(folder: &Path) -> Result<Texts> {
    let paths = WalkDir::new(folder).into_iter().flatten().map(|entry| entry.into_path());
    let shaders = paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "wgsl" || extension == "wesl"));
    shaders.map(|path| Ok((path.strip_prefix(folder)?.to_owned(), fs::read_to_string(&path)?))).collect()
}

/// Its comments and its tokens, but for commas.
fn words(text: &str) -> Vec<String> {
    let leaves = tree::leaves(&tree::parse(text.to_owned(), Syntax::Wesl).1);
    let words = leaves.filter(|leaf| !matches!(leaf.kind(), Kind::Blank | Kind::Token(TokenKind::Comma)));
    words.map(|leaf| leaf.text().trim_end().to_owned()).collect()
}

fn rewrite(name: &str, shaderval: &Path, folder: &Path) -> Result<()> {
    let run =
        |arguments: &str| Command::new(shaderval).args(arguments.split(' ')).current_dir(folder).output();
    // By path: whether it is valid, and the rules of its faults.
    let verdicts = |flags: &str| -> Result<BTreeMap<PathBuf, (bool, Vec<Value>)>> {
        let reports = run(&format!("check --no-cache --format json {flags}"))?.stdout;
        let verdict = |report: Value| {
            let rules = report["diagnostics"]
                .as_array()
                .into_iter()
                .flatten()
                .map(|fault| fault["rule"].clone())
                .collect();
            (
                report["path"].as_str().unwrap_or_default().trim_start_matches("./").into(),
                (report["valid"] == true, rules),
            )
        };
        serde_json::Deserializer::from_slice(&reports)
            .into_iter()
            .map(|report| Ok(verdict(report?)))
            .collect()
    };
    let original = texts(folder)?;
    let before = verdicts(".")?;
    let complaints = String::from_utf8(run("fmt .")?.stderr)?;
    ensure!(!complaints.contains("a bug"), "{name}: {complaints}");
    let formatted = texts(folder)?;
    for (path, text) in &formatted {
        ensure!(
            words(text) == words(&original[path]),
            "{name}: formatting changed the words of {}",
            path.display()
        );
    }
    ensure!(verdicts(".")? == before, "{name}: formatting changed a verdict");
    let unsettled = String::from_utf8(run("fmt --check .")?.stdout)?;
    ensure!(unsettled.is_empty(), "{name}: a second pass changes {unsettled}");
    verdicts("--fix .")?;
    for (path, text) in texts(folder)? {
        ensure!(
            text == formatted[&path] || !before[&path].0,
            "{name}: --fix changed the valid {}",
            path.display()
        );
    }
    let refused = complaints.lines().count();
    println!("{name}: {} files are formatted, and {refused} have syntax errors", original.len() - refused);
    Ok(())
}
