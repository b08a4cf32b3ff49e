//! Mutations of WGSL: a token or a name swapped, dropped or doubled, or a statement moved.

use std::fs;
use std::ops::Range;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use fastrand::Rng;
use shaderval_wgsl_syntax::{Module, Span, TokenKind};

use super::arguments::Arguments;
use super::judges::{BATCH, Judges, LIMIT, verdict};
use super::tally::Tally;
use crate::process::measure;

/// Tint's time grows with the size, and a mutation of a small shader says as much.
const LARGEST_ORIGINAL: usize = 24 << 10;

fn mutate(module: &Module, rng: &mut Rng) -> String {
    let count = module.tokens.len() - 1;
    let token = |rng: &mut Rng, wanted: Option<TokenKind>| {
        let fitting = (0..100)
            .map(|_| rng.usize(..count))
            .find(|&n| wanted.is_none_or(|kind| module.tokens[n].kind == kind));
        module.bytes_of(Span::of(fitting.unwrap_or(0) as u32))
    };
    let statement = |rng: &mut Rng| {
        rng.choice(module.statements.values()).map_or(0..0, |statement| module.bytes_of(statement.span))
    };
    let text = |range: &Range<usize>| format!(" {} ", &module.text[range.clone()]);
    let kind = [None, Some(TokenKind::Identifier), Some(TokenKind::Identifier), Some(TokenKind::Number)]
        [rng.usize(..4)];
    let (first, second) = (token(rng, kind), token(rng, kind));
    let moved = statement(rng);
    let before = statement(rng).start;
    let mut edits = match rng.u8(..8) {
        0 => vec![(first, " ".to_owned())],
        1 => vec![(first.clone(), text(&first).repeat(2))],
        2 if first != second => vec![(first.clone(), text(&second)), (second, text(&first))],
        3 | 4 if !moved.contains(&before) => vec![(before..before, text(&moved)), (moved, String::new())],
        _ => vec![(first, text(&second))],
    };
    edits.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));
    let mut mutant = module.text.to_string();
    edits.into_iter().for_each(|(range, text)| mutant.replace_range(range, &text));
    mutant
}

pub fn run(arguments: &Arguments, judges: &Judges<'_>, tint: &Path) -> Result<()> {
    let mut originals = Vec::new();
    for case in crate::corpus::load("wgsl-real")?.into_iter().filter(|case| case.valid) {
        let module = shaderval_wgsl_syntax::parse(
            String::from_utf8(case.bytes()?)?,
            shaderval_wgsl_syntax::Syntax::Wgsl,
        );
        originals
            .extend((module.tokens.len() > 1 && module.text.len() <= LARGEST_ORIGINAL).then_some(module));
    }
    let mut rng = Rng::with_seed(arguments.seed);
    let mut tally = Tally::default();
    for start in (0..arguments.count).step_by(BATCH) {
        let mutant = |_| mutate(&originals[rng.usize(..originals.len())], &mut rng);
        let mutants: Vec<_> = (start..arguments.count.min(start + BATCH)).map(mutant).collect();
        let folder = tempfile::tempdir_in(judges.scratch.path())?;
        let paths: Vec<_> = (0..mutants.len()).map(|n| folder.path().join(format!("{n:06}.wgsl"))).collect();
        paths.iter().zip(&mutants).try_for_each(|(path, text)| fs::write(path, text))?;
        let ours = judges.ours(folder.path(), &[])?;
        ensure!(
            ours.len() == mutants.len(),
            "shaderval crashed or hung on a file in {}",
            folder.keep().display()
        );

        let mut theirs = Vec::new();
        while theirs.len() < paths.len() {
            let mut command = Command::new("node");
            command
                .arg(crate::shared().join("tools/tint.mjs"))
                .args(&paths[theirs.len()..])
                .env("WEBGPU_DIR", tint);
            let run = measure(&mut command, LIMIT)?;
            ensure!(run.status.is_none() || !run.stdout.is_empty(), "Tint does not run: {}", run.stderr);
            theirs.extend(
                run.stdout
                    .lines()
                    .filter(|line| line.starts_with("{\"path\""))
                    .map(|line| verdict(line).ok()),
            );
            // Tint has crashed or hung on the next file, if there is one.
            theirs.push(None);
        }
        for ((ours, theirs), mutant) in ours.into_iter().zip(theirs).zip(mutants) {
            theirs.iter().for_each(|theirs| tally.add(&ours, theirs, mutant.clone()));
        }
    }
    tally.conclude(&arguments.out, "wgsl")
}
