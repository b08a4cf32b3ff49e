//! Reads `[[pipelines]]` and `[[specialisations]]`, and finds the files of a pipeline.

use std::path::{Path, PathBuf};

use shaderval_options::{Options, Specialisation, normal};
use toml::de::DeTable;

use super::values::{self, Parsed, Value, check_keys, items, scalar, string};

const PLACEHOLDER: &str = "{name}";
/// Of one table, where its lists of values are multiplied out.
const MOST_SETS: usize = 4096;

/// A stage's file, with the entry point if one is named.
struct Pattern {
    path: String,
    entry: Option<String>,
}

pub struct Patterns {
    stages: Vec<Pattern>,
    /// The path of the host's layout, from the configuration's folder.
    pub layout: Option<String>,
}

impl Patterns {
    pub fn read(value: &Value<'_>) -> Parsed<Self> {
        let table = values::table(value, "[[pipelines]]")?;
        check_keys(table, ["stages", "layout"].into_iter())?;
        let layout = table
            .get("layout")
            .map(|path| string(path, r#"a file's name, such as "layout.json""#))
            .transpose()?;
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
            Ok(Self { stages, layout: layout.map(String::from) })
        }
    }

    /// As written, for a message.
    pub fn words(&self) -> String {
        self.stages.iter().map(|stage| &*stage.path).collect::<Vec<_>>().join(", ")
    }

    /// The path and the entry point of each stage, in each pipeline that a file may be part of. `folder` is the configuration's.
    pub fn around(&self, file: &Path, folder: &Path) -> Vec<Vec<(PathBuf, Option<String>)>> {
        let has_placeholder = self.stages.iter().any(|stage| stage.path.contains(PLACEHOLDER));
        // As with globs, names without a slash are found at any depth.
        let base = if self.stages.iter().any(|stage| stage.path.contains('/')) {
            folder
        } else {
            file.parent().unwrap_or(folder)
        };
        let text = |path: &Path| path.to_string_lossy().replace('\\', "/");
        let file_text = text(file);
        // What the placeholder stands for, if the file is this stage.
        let name_as = |stage: &Pattern| {
            let pattern = normal(&base.join(&stage.path));
            let pattern_text = text(&pattern);
            let Some((before, after)) = pattern_text.rsplit_once(PLACEHOLDER) else {
                return (!has_placeholder && pattern == file).then_some("");
            };
            let rest = file_text.strip_prefix(before)?;
            let (name, end) = rest.split_at_checked(rest.len().checked_sub(after.len())?)?;
            end.eq_ignore_ascii_case(after).then_some(name)
        };
        let stages_of = |name: &str| {
            let path_of = |stage: &Pattern| normal(&base.join(stage.path.replace(PLACEHOLDER, name)));
            self.stages.iter().map(|stage| (path_of(stage), stage.entry.clone())).collect()
        };
        self.stages.iter().filter_map(name_as).map(stages_of).collect()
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
