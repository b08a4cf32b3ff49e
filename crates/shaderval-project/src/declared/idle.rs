//! Reports the patterns of `[[pipelines]]` that match nothing, with the files that they may have meant.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use shaderval_diagnostics::Diagnostic;
use shaderval_diagnostics::text::LineIndex;

use crate::config::pipelines::{PLACEHOLDER, Pattern, Table};
use crate::disk::{relative, with_slashes};
use crate::finder::{ConfigId, Finder};
use crate::rules::PIPELINE_PATTERN;

/// Each search reads every file's name, so only this many patterns get one.
const MOST_SEARCHES: usize = 8;
const NEAREST_SHOWN: usize = 3;

/// What has matched a file. Tables and stages are known by their positions.
#[derive(Default)]
pub struct Used {
    pub tables: FxHashSet<(ConfigId, usize)>,
    pub patterns: FxHashSet<(ConfigId, usize, usize)>,
}

/// `files` are those of the run, by absolute path.
pub fn report(finder: &Finder, id: ConfigId, used: &Used, files: &[PathBuf]) -> Vec<Diagnostic> {
    let config = &finder.configs[id];
    let mut idle = Vec::new();
    for (position, table) in config.pipelines.tables.iter().enumerate() {
        let is_matched = |stage| used.patterns.contains(&(id, position, stage));
        // A file that all the table's pipelines share is looked for only once another stage has matched.
        let is_sought = |pattern: &Pattern| {
            pattern.path.contains(PLACEHOLDER)
                || !table.has_placeholder()
                || (0..table.stages.len()).any(is_matched)
        };
        let is_unmatched = |(stage, pattern): &(usize, &Pattern)| {
            !pattern.is_optional && !is_matched(*stage) && is_sought(pattern)
        };
        let unmatched: Vec<_> = table.stages.iter().enumerate().filter(is_unmatched).collect();
        if unmatched.is_empty() && !used.tables.contains(&(id, position)) {
            idle.push((table, None));
        }
        idle.extend(unmatched.into_iter().map(|(_, pattern)| (table, Some(pattern))));
    }
    if idle.is_empty() {
        return Vec::new();
    }
    let lines = LineIndex::new(&config.text);
    let mut diagnostics = Vec::new();
    for (table, pattern) in idle {
        let place = lines.place(pattern.unwrap_or(&table.stages[0]).span.clone());
        let message = match pattern {
            Some(pattern) => format!("no file matches the stage {}", pattern.path),
            None => {
                let stages: Vec<_> = table.stages.iter().map(|stage| &*stage.path).collect();
                format!("no two files make the pipeline {}", stages.join(", "))
            }
        };
        let searched = pattern.filter(|_| diagnostics.len() < MOST_SEARCHES);
        let help = searched.and_then(|pattern| nearest_files(table, pattern, files, &config.folder));
        diagnostics.push(Diagnostic::new(&PIPELINE_PATTERN, message, place).with_help(help));
    }
    diagnostics
}

fn nearest_files(table: &Table, pattern: &Pattern, files: &[PathBuf], folder: &Path) -> Option<String> {
    // The placeholder takes whatever the text before and after it leaves.
    let distance = |name: &str| match pattern.path.split_once(PLACEHOLDER) {
        Some((before, after)) => {
            let start = &name[..name.floor_char_boundary(before.len())];
            let end = &name[name.floor_char_boundary(name.len().saturating_sub(after.len()))..];
            strsim::osa_distance(start, before) + strsim::osa_distance(end, after)
        }
        None => strsim::osa_distance(name, &pattern.path),
    };
    let rank = |file: &PathBuf| {
        let path = with_slashes(&relative(file, folder));
        let compared = if table.is_anchored() { &path } else { path.rsplit('/').next().unwrap_or(&path) };
        (distance(compared), path)
    };
    let mut ranked: Vec<_> = files.iter().filter(|file| file.starts_with(folder)).map(rank).collect();
    ranked.sort_unstable();
    let least = ranked.first()?.0;
    let nearest = ranked.into_iter().take(NEAREST_SHOWN).take_while(|&(distance, _)| distance == least);
    let names: Vec<_> = nearest.map(|(_, path)| path).collect();
    Some(format!(
        "the nearest {} {}",
        if names.len() == 1 { "file is" } else { "files are" },
        names.join(", ")
    ))
}
