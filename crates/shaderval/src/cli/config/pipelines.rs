//! Reads `[[pipelines]]` and `[[specialisations]]`, and finds the files of a pipeline.

use std::path::{Path, PathBuf};

use shaderval_options::Options;
use shaderval_options::Specialisation;
use shaderval_options::normal;
use toml::de::DeTable;

use super::values::{self, Parsed, Value, check_keys, items, scalar, string};

const PLACEHOLDER: &str = "{name}";
/// Of one table, where its lists of values are multiplied out.
const MOST_SETS: usize = 4096;

/// A stage's file, with the entry point if one is named.
pub struct Pattern {
    path: String,
    pub entry: Option<String>,
}

pub struct Patterns {
    pub stages: Vec<Pattern>,
}

impl Patterns {
    pub fn read(value: &Value<'_>) -> Parsed<Self> {
        let table = values::table(value, "[[pipelines]]")?;
        check_keys(table, ["stages"].into_iter())?;
        let pattern = |item| {
            let text = string(item, r#"a file's name, such as "{name}.vert.spv""#)?.replace('\\', "/");
            let (path, entry) = text
                .rsplit_once(':')
                .filter(|(_, entry)| !entry.contains('/'))
                .map_or((&*text, None), |(path, entry)| (path, Some(entry.into())));
            match path.replacen(PLACEHOLDER, "", 1).contains(['{', '}', '*']) {
                true => Err((
                    item.span(),
                    format!("a stage's file may have one `{PLACEHOLDER}`, and no other pattern"),
                )),
                false => Ok(Pattern { path: path.into(), entry }),
            }
        };
        let stages: Vec<_> =
            table.get("stages").map_or(&[][..], items).iter().map(pattern).collect::<Parsed<_>>()?;
        if stages.is_empty() {
            Err((value.span(), "each of [[pipelines]] needs `stages`".into()))
        } else {
            Ok(Self { stages })
        }
    }

    /// As written, for a message.
    pub fn words(&self) -> String {
        self.stages.iter().map(|stage| &*stage.path).collect::<Vec<_>>().join(", ")
    }

    /// The path of each stage, in each pipeline that a file may be part of. `folder` is the configuration's.
    pub fn around(&self, file: &Path, folder: &Path) -> Vec<Vec<PathBuf>> {
        let has_placeholder = self.stages.iter().any(|stage| stage.path.contains(PLACEHOLDER));
        // As with globs, names without a slash are found at any depth.
        let base = if self.stages.iter().any(|stage| stage.path.contains('/')) {
            folder
        } else {
            file.parent().unwrap_or(folder)
        };
        let text = |path: &Path| path.to_string_lossy().replace('\\', "/");
        let (own, paths) = (text(file), |name: &str| {
            self.stages
                .iter()
                .map(|stage| normal(&base.join(stage.path.replace(PLACEHOLDER, name))))
                .collect()
        });
        let instance = |stage: &Pattern| match text(&normal(&base.join(&stage.path))).rsplit_once(PLACEHOLDER)
        {
            Some((before, after)) => {
                let (name, end) = own
                    .strip_prefix(before)?
                    .split_at_checked(own.len().checked_sub(before.len() + after.len())?)?;
                end.eq_ignore_ascii_case(after).then(|| paths(name))
            }
            None => (!has_placeholder && normal(&base.join(&stage.path)) == file).then(|| paths("")),
        };
        self.stages.iter().filter_map(instance).collect()
    }
}

/// Every combination of the values that one of `[[specialisations]]` lists.
pub fn sets(table: &DeTable<'_>) -> Parsed<Vec<Specialisation>> {
    check_keys(table, ["files", "spec-constant", "override"].into_iter())?;
    let mut sets = vec![Options::default()];
    for (flag, value) in
        ["spec-constant", "override"].into_iter().filter_map(|flag| Some((flag, table.get(flag)?)))
    {
        for (name, choices) in values::table(value, &format!("{flag} = {{ 0 = [1, 2] }}"))? {
            if !(1..=MOST_SETS).contains(&(sets.len() * items(choices).len())) {
                return Err((
                    choices.span(),
                    format!("a table has from 1 to {MOST_SETS} combinations of values"),
                ));
            }
            let mut longer = Vec::new();
            for (set, choice) in
                sets.iter().flat_map(|set| items(choices).iter().map(move |choice| (set, choice)))
            {
                let text = format!("{}={}", name.get_ref(), scalar(choice, flag)?);
                longer.push_mut(set.clone()).set(flag, &text).map_err(|message| (choice.span(), message))?;
            }
            sets = longer;
        }
    }
    Ok(sets
        .into_iter()
        .map(|set| Specialisation { spec_constants: set.spec_constants, overrides: set.wgsl.overrides })
        .collect())
}
