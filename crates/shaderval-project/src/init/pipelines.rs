//! Suggests the pipelines that files' names spell: `sky.vert.spv` with `sky.frag.spv`, or `vs_sky` with `fs_sky`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use shaderval_diagnostics::counted;

use super::draft::{Certainty, Draft, array, globs, quoted};
use super::inventory::{Inventory, Shader};
use crate::config::pipelines::PLACEHOLDER;

/// The words for a vertex stage, for a fragment stage, and for those between them.
struct Convention(&'static str, &'static str, &'static [&'static str]);

const CONVENTIONS: [Convention; 4] = [
    Convention("vert", "frag", &["tesc", "tese", "geom"]),
    Convention("vs", "fs", &["tcs", "tes", "gs"]),
    Convention("vs", "ps", &["hs", "ds", "gs"]),
    Convention("vertex", "fragment", &["geometry"]),
];
const SEPARATORS: [char; 3] = ['.', '_', '-'];

/// The name of a stage's file, but for the word for the stage and the pipeline's name.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Pattern {
    before_stage: String,
    after_stage: String,
}

impl Pattern {
    /// Returns the pattern and the pipeline's name, if the stage's word stands alone in the file's name.
    fn of<'a>(file_name: &'a str, stage: &str) -> Option<(Self, &'a str)> {
        if let Some(rest) = file_name.strip_prefix(stage).filter(|rest| rest.starts_with(['_', '-'])) {
            let (name, extensions) = rest[1..].split_at(rest[1..].find('.')?);
            let after_stage = format!("{}{PLACEHOLDER}{extensions}", &rest[..1]);
            return Some((Self { before_stage: String::new(), after_stage }, name));
        }
        let stands_alone = |&(at, _): &(usize, &str)| {
            file_name[..at].ends_with(SEPARATORS) && file_name[at + stage.len()..].starts_with(SEPARATORS)
        };
        let (at, _) = file_name.rmatch_indices(stage).find(stands_alone)?;
        let before_stage = format!("{PLACEHOLDER}{}", &file_name[at - 1..at]);
        Some((Self { before_stage, after_stage: file_name[at + stage.len()..].into() }, &file_name[..at - 1]))
    }

    fn with(&self, stage: &str) -> String {
        [&self.before_stage, stage, &self.after_stage].concat()
    }
}

/// The files of each pipeline, by folder and name, and then by the word for their stage.
type Pipelines<'a> = BTreeMap<(Option<&'a Path>, &'a str), BTreeMap<&'static str, &'a Shader>>;

pub fn suggest(inventory: &Inventory, draft: &mut Draft) {
    for convention in &CONVENTIONS {
        let Convention(vertex, fragment, between) = convention;
        let mut by_pattern = BTreeMap::<_, Pipelines<'_>>::new();
        for shader in &inventory.shaders {
            let path = &shader.input.path;
            let file_name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
            let mut stages = [vertex, fragment].into_iter().chain(*between);
            let Some((stage, (pattern, name))) =
                stages.find_map(|stage| Some((*stage, Pattern::of(file_name, stage)?)))
            else {
                continue;
            };
            if !pattern.after_stage.replacen(PLACEHOLDER, "", 1).contains(['{', '}', '*', ':', '\\']) {
                by_pattern
                    .entry(pattern)
                    .or_default()
                    .entry((path.parent(), name))
                    .or_default()
                    .insert(stage, shader);
            }
        }
        by_pattern.iter().for_each(|(pattern, pipelines)| add_table(convention, pattern, pipelines, draft));
    }
}

fn add_table(
    Convention(vertex, fragment, between): &Convention,
    pattern: &Pattern,
    pipelines: &Pipelines<'_>,
    draft: &mut Draft,
) {
    // A wrapper for another API has nothing to link.
    let can_link = |shader: &&Shader| {
        shader.report.engine().holding.as_ref().is_none_or(|holding| holding.skipped.is_empty())
    };
    let (linkable, mut left_out): (Vec<_>, Vec<_>) =
        pipelines.values().partition(|stages| stages.values().all(can_link));
    let (whole, lone): (Vec<_>, Vec<_>) = linkable
        .iter()
        .copied()
        .partition(|stages| stages.contains_key(vertex) && stages.contains_key(fragment));
    if whole.is_empty() {
        return;
    }
    let files = |stages: &[&str]| array(stages.iter().map(|stage| quoted(&pattern.with(stage))));
    let mut lines = format!("[[pipelines]]\nstages = {}\n", files(&[vertex, fragment]));
    let present: BTreeSet<_> = whole.iter().flat_map(|stages| stages.keys()).collect();
    let optional: Vec<_> = between.iter().copied().filter(|stage| present.contains(stage)).collect();
    if !optional.is_empty() {
        lines += &format!("optional = {}\n", files(&optional));
    }
    left_out.extend(lone);
    if !left_out.is_empty() {
        let [left_out, kept] = [&left_out, &whole]
            .map(|list| list.iter().flat_map(|stages| stages.values()).map(|shader| &*shader.input.path));
        lines += &format!("exclude = {}\n", globs(left_out, kept));
    }
    let remark = format!("the names of files pair the stages of {}", counted(whole.len() as u64, "pipeline"));
    draft.add(Certainty::Guessed, remark, &lines);
}
