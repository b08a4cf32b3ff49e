//! Mutations of WGSL: a token or a name swapped, dropped or doubled, or a statement moved.

use std::ops::Range;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use fastrand::Rng;
use shaderval_wgsl_syntax::{Module, Span, Syntax, TokenKind};

use super::arguments::Arguments;
use super::judges::{BATCH, Judges, LIMIT, verdict, wgsl_name};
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

/// Makes mutants of the valid shaders of wgsl-real.
pub struct Mutator {
    originals: Vec<Module>,
    rng: Rng,
}

impl Mutator {
    pub fn new(seed: u64) -> Result<Self> {
        let mut originals = Vec::new();
        for case in crate::corpus::load("wgsl-real")?.into_iter().filter(|case| case.valid) {
            let module = shaderval_wgsl_syntax::parse(String::from_utf8(case.bytes()?)?, Syntax::Wgsl);
            if module.tokens.len() > 1 && module.text.len() <= LARGEST_ORIGINAL {
                originals.push(module);
            }
        }
        Ok(Self { originals, rng: Rng::with_seed(seed) })
    }

    pub fn mutants(&mut self, count: usize) -> Vec<String> {
        let Self { originals, rng } = self;
        (0..count).map(|_| mutate(&originals[rng.usize(..originals.len())], rng)).collect()
    }
}

pub fn run(arguments: &Arguments, judges: &Judges<'_>, tint: &Path) -> Result<()> {
    let mut mutator = Mutator::new(arguments.seed)?;
    let mut tally = Tally::default();
    for start in (0..arguments.count).step_by(BATCH) {
        let mutants = mutator.mutants(BATCH.min(arguments.count - start));
        let folder = judges.folder_of(&mutants)?;
        let paths: Vec<_> = (0..mutants.len()).map(|n| folder.path().join(wgsl_name(n))).collect();
        let ours = judges.ours_of(mutants.len(), folder.path(), &[])?;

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
