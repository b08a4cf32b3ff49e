//! Adds to a plan the pipelines that `[[pipelines]]` declares around its files.

mod idle;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_core::Hint;
use shaderval_diagnostics::Diagnostic;

use crate::config::pipelines::Spelled;
use crate::discover::{Input, Origin};
use crate::disk::{Outcome, absolute, comparable, relative, seen_from, shown_like, with_slashes};
use crate::finder::{ConfigId, Finder};
use crate::plan::{Hosted, Pipeline, PipelineStage, Plan};
use crate::rules::PIPELINE_STAGE_ABSENT;
use idle::Used;

/// `scanned` are the configurations of which all files are in the plan.
pub fn add_pipelines(plan: &mut Plan, finder: &mut Finder, scanned: &[ConfigId]) -> Outcome<()> {
    let paths: Vec<_> = plan.files.iter().map(|file| absolute(&file.input.path)).collect();
    let mut search = Search {
        positions: paths.iter().map(|path| comparable(path)).zip(0..).collect(),
        plan,
        finder,
        seen: FxHashSet::default(),
        pipelines: BTreeSet::new(),
        used: Used::default(),
        left_out: BTreeMap::new(),
    };
    for (file, path) in paths.iter().enumerate() {
        let Some((id, _)) = search.finder.config_of(path)? else { continue };
        let config = &search.finder.configs[id];
        for spelled in config.pipelines.around(path, search.finder.base_of(id, path)) {
            search.add(file, id, spelled)?;
        }
    }
    let Search { pipelines, used, left_out, .. } = search;
    for &id in scanned {
        let diagnostics = idle::report(finder, id, &used, &paths);
        plan.report_on_config(finder, id, diagnostics)?;
    }
    for ((id, table, stage), count) in left_out {
        let pattern = &finder.configs[id].pipelines.tables[table].stages[stage].path;
        let pipelines = if count == 1 { "1 pipeline was".into() } else { format!("{count} pipelines were") };
        plan.notes.push(format!(
            "{pipelines} linked without the absent stage {pattern}; if that is meant, list it under `optional`"
        ));
    }
    ask_for_descriptions(plan, pipelines.iter().flatten());
    plan.pipelines.extend(pipelines);
    Ok(())
}

struct Search<'a> {
    plan: &'a mut Plan,
    finder: &'a mut Finder,
    /// Each file's position in [`Plan::files`], by its absolute path.
    positions: FxHashMap<String, usize>,
    /// The pipelines that were met, as each of their stages leads to them again.
    seen: FxHashSet<(ConfigId, usize, Pipeline)>,
    pipelines: BTreeSet<Pipeline>,
    used: Used,
    /// For a table's stage, how many pipelines were linked without it.
    left_out: BTreeMap<(ConfigId, usize, usize), usize>,
}

impl Search<'_> {
    /// `asked` is the position of the file that led to the pipeline.
    fn add(&mut self, asked: usize, id: ConfigId, spelled: Spelled) -> Outcome<()> {
        let config = &self.finder.configs[id];
        let exclude = &config.pipelines.tables[spelled.table].exclude;
        let is_excluded = |path: &PathBuf| exclude.is_match(seen_from(path, self.finder.base_of(id, path)));
        let excluded: Vec<_> = spelled.paths.iter().map(is_excluded).collect();
        self.used.patterns.insert((id, spelled.table, spelled.stage));
        if excluded[spelled.stage] {
            return Ok(());
        }
        let mut pipeline = Pipeline::new();
        let mut absent = Vec::new();
        for (stage, path) in spelled.paths.iter().enumerate().filter(|&(stage, _)| !excluded[stage]) {
            let file = self.position_of(path, asked)?;
            let pattern = &self.finder.configs[id].pipelines.tables[spelled.table].stages[stage];
            if let Some(file) = file {
                self.used.patterns.insert((id, spelled.table, stage));
                pipeline.push(PipelineStage { file, entry: pattern.entry.clone() });
            } else if !pattern.is_optional {
                absent.push(stage);
            }
        }
        if !self.seen.insert((id, spelled.table, pipeline.clone())) {
            return Ok(());
        }
        let table = &self.finder.configs[id].pipelines.tables[spelled.table];
        let required = table.stages.iter().filter(|stage| !stage.is_optional).count();
        let is_linked = pipeline.len() > 1 || required == 1 && absent.is_empty();
        // Patterns often list stages that only some pipelines have, so those are counted rather than reported.
        if is_linked && table.has_placeholder() {
            absent
                .iter()
                .for_each(|&stage| *self.left_out.entry((id, spelled.table, stage)).or_default() += 1);
        } else if !absent.is_empty() {
            let folder = &self.finder.configs[id].folder;
            let names = absent.iter().map(|&stage| with_slashes(&relative(&spelled.paths[stage], folder)));
            self.plan.absences.entry(asked).or_default().push(absence(names.collect(), is_linked));
        }
        if is_linked {
            self.used.tables.insert((id, spelled.table));
            self.host(&pipeline, id, spelled.table)?;
            self.pipelines.insert(pipeline);
        }
        Ok(())
    }

    /// Adds the file to the plan if it is not there yet, with its path in the form of the file `asked`.
    fn position_of(&mut self, path: &Path, asked: usize) -> Outcome<Option<usize>> {
        let key = comparable(path);
        if let Some(&position) = self.positions.get(&key) {
            return Ok(Some(position));
        }
        let asked = &self.plan.files[asked].input.path;
        if !path.is_file() {
            self.plan.awaited.insert(shown_like(path, asked));
            return Ok(None);
        }
        let input = Input {
            path: shown_like(path, asked),
            hint: Hint::of(path, None),
            origin: Origin::Partner,
            is_link: path.is_symlink(),
        };
        let position = self.plan.add(input, self.finder)?;
        self.positions.extend(position.map(|position| (key, position)));
        Ok(position)
    }

    /// Holds the stages that were asked for against the layout of a table of pipelines, if it has one.
    fn host(&mut self, pipeline: &Pipeline, id: ConfigId, table: usize) -> Outcome<()> {
        let config = &self.finder.configs[id];
        let Some(text) = &config.pipelines.tables[table].layout else { return Ok(()) };
        let layout = self.finder.layouts.load(text, &config.folder, &self.finder.flags)?;
        let asked =
            pipeline.iter().filter(|stage| self.plan.files[stage.file].input.origin != Origin::Partner);
        self.plan
            .hosted
            .extend(asked.map(|stage| Hosted { stage: stage.clone(), layout: Arc::clone(&layout) }));
        Ok(())
    }
}

fn absence(names: Vec<String>, is_linked: bool) -> Diagnostic {
    let subject = if names.len() == 1 { "a stage of its pipeline is" } else { "stages of its pipeline are" };
    let outcome = if is_linked { "so only the others were linked" } else { "so it was linked with nothing" };
    Diagnostic::of_file(&PIPELINE_STAGE_ABSENT, format!("{subject} absent, {outcome}: {}", names.join(", ")))
}

/// Files that shared their options go on sharing them, so that those are hashed once.
fn ask_for_descriptions<'a>(plan: &mut Plan, stages: impl Iterator<Item = &'a PipelineStage>) {
    // The old options are kept too, so that their address is not used again.
    let mut by_address = FxHashMap::default();
    for stage in stages {
        let options = &mut plan.files[stage.file].options;
        let (_, describing) = by_address
            .entry(Arc::as_ptr(options.engine()))
            .or_insert_with(|| (options.clone(), options.linking()));
        *options = describing.clone();
    }
}
