//! Reads `[[pipelines]]`, and finds the pipelines that a file may be part of.

use std::ops::Range;
use std::path::{Path, PathBuf};

use shaderval_options::normal;
use toml::Spanned;

use super::form::PipelineTable;
use super::globs::Globs;
use super::sieve::Sieve;
use super::values::{List, Parsed};
use crate::disk::{comparable, with_slashes};

pub const PLACEHOLDER: &str = "{name}";

/// A stage's file, with the entry point if one is named.
pub struct Pattern {
    pub path: String,
    pub entry: Option<String>,
    /// A pipeline is whole without it.
    pub is_optional: bool,
    /// Its bytes in the configuration.
    pub span: Range<usize>,
}

/// One of `[[pipelines]]`.
pub struct Table {
    pub stages: Vec<Pattern>,
    /// The path of the host's layout, from the configuration's folder.
    pub layout: Option<String>,
    /// The files that are no stage, though their names fit.
    pub exclude: Globs,
}

impl Pattern {
    fn read(item: &Spanned<String>, is_optional: bool) -> Parsed<Self> {
        let text = item.get_ref().replace('\\', "/");
        let (path, entry) = text
            .rsplit_once(':')
            .filter(|(_, entry)| !entry.contains('/'))
            .map_or((&*text, None), |(path, entry)| (path, Some(entry.into())));
        if path.replacen(PLACEHOLDER, "", 1).contains(['{', '}', '*']) {
            let rule = format!("a stage's file may have one `{PLACEHOLDER}`, and no other pattern");
            return Err((item.span(), rule));
        }
        Ok(Self { path: path.into(), entry, is_optional, span: item.span() })
    }

    /// What the placeholder stands for, if the file has this pattern's name. Both paths are absolute.
    fn name_in(&self, file: &Path, base: &Path) -> Option<String> {
        let pattern = normal(&base.join(&self.path));
        let (pattern, file) = (with_slashes(&pattern), with_slashes(file));
        let is_same = |a: &str, b: &str| a == b || comparable(a.as_ref()) == comparable(b.as_ref());
        let Some((before, after)) = pattern.rsplit_once(PLACEHOLDER) else {
            return is_same(&pattern, &file).then(String::new);
        };
        let (start, rest) = file.split_at_checked(before.len())?;
        let (name, end) = rest.split_at_checked(rest.len().checked_sub(after.len())?)?;
        (is_same(start, before) && end.eq_ignore_ascii_case(after)).then(|| name.to_owned())
    }
}

impl Table {
    fn read(table: &PipelineTable) -> Parsed<Self> {
        if table.stages.items.is_empty() {
            return Err((table.stages.span.clone(), "each of [[pipelines]] needs `stages`".into()));
        }
        let required = table.stages.items.iter().map(|item| Pattern::read(item, false));
        let optional = table.optional.items.iter().map(|item| Pattern::read(item, true));
        Ok(Self {
            stages: required.chain(optional).collect::<Parsed<_>>()?,
            layout: table.layout.clone(),
            exclude: Globs::read(&table.exclude)?,
        })
    }

    pub fn has_placeholder(&self) -> bool {
        self.stages.iter().any(|stage| stage.path.contains(PLACEHOLDER))
    }

    /// As with globs, names without a slash are found at any depth.
    pub fn is_anchored(&self) -> bool {
        self.stages.iter().any(|stage| stage.path.contains('/'))
    }
}

/// A pipeline that a table's patterns spell out. Its other files need not exist.
pub struct Spelled {
    /// A position in [`Tables::tables`].
    pub table: usize,
    /// The stage that the given file is.
    pub stage: usize,
    /// The absolute path of each of the table's stages.
    pub paths: Vec<PathBuf>,
}

/// All the `[[pipelines]]` of a configuration.
#[derive(Default)]
pub struct Tables {
    pub tables: Vec<Table>,
    /// The table and the stage of each pattern in the sieve.
    leading: Vec<(usize, usize)>,
    sieve: Sieve,
}

impl Tables {
    pub fn read(tables: &List<PipelineTable>) -> Parsed<Self> {
        let tables: Vec<_> = tables.values().map(Table::read).collect::<Parsed<_>>()?;
        let mut leading = Vec::new();
        let mut paths = Vec::new();
        for (position, table) in tables.iter().enumerate() {
            // A file that many pipelines share cannot tell their names.
            let has_placeholder = table.has_placeholder();
            for (stage, pattern) in table.stages.iter().enumerate() {
                if pattern.path.contains(PLACEHOLDER) || !has_placeholder {
                    leading.push((position, stage));
                    paths.push(comparable(&normal(pattern.path.replace(PLACEHOLDER, "*").as_ref())));
                }
            }
        }
        let pieces = paths.iter().map(|path| path.split(['/', '*']).filter(|piece| *piece != "..").collect());
        Ok(Self { sieve: Sieve::new(&pieces.collect::<Vec<_>>()), tables, leading })
    }

    /// The pipelines that a file is a stage of. Its path is absolute, and `folder` is the configuration's.
    pub fn around(&self, file: &Path, folder: &Path) -> Vec<Spelled> {
        let spell = |(position, stage): (usize, usize)| {
            let table = &self.tables[position];
            let base = if table.is_anchored() { folder } else { file.parent().unwrap_or(folder) };
            let name = table.stages[stage].name_in(file, base)?;
            let path_of = |pattern: &Pattern| normal(&base.join(pattern.path.replace(PLACEHOLDER, &name)));
            let mut paths: Vec<_> = table.stages.iter().map(path_of).collect();
            // The file's own letter case may differ from the pattern's.
            paths[stage] = file.to_owned();
            Some(Spelled { table: position, stage, paths })
        };
        let candidates = self.sieve.candidates(&comparable(file));
        candidates.into_iter().filter_map(|pattern| spell(self.leading[pattern])).collect()
    }
}
