//! Reads one shaderval.toml.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use shaderval_diagnostics::text::LineIndex;
use shaderval_diagnostics::{Diagnostic, Severity};
use shaderval_options::{Options, Permutations, Specialisation, Style};
use toml::de::DeTable;

use super::globs::{Glob, Globs};
use super::keys::{self, Key};
use super::pipelines::Tables;
use super::values::{self, Name, Parsed, Value, check_keys, items, scalar};
use super::{permutations, specialisations, style};
use crate::disk::{Outcome, absolute, read_text};
use crate::rules::UNUSED_TABLE;
use shaderval_diagnostics::{LEVELS, Severities};

pub const FILE_NAME: &str = "shaderval.toml";

/// The position of the section that applies to all files.
pub const TOP_SECTION: usize = 0;

/// Each applies to the files that it names.
const TABLES: [&str; 4] = ["overrides", "permutations", "specialisations", "specializations"];

/// Options and severities, for all files or for some.
#[derive(Default)]
pub struct Section {
    pub options: Vec<(String, String)>,
    pub severities: Vec<(String, Option<Severity>)>,
    pub permutations: Option<Arc<Permutations>>,
    pub sets: Vec<Specialisation>,
    /// The bytes of its `files` in the configuration.
    pub files_span: Range<usize>,
    /// Some file of the run has taken it.
    pub is_used: bool,
}

#[derive(Default)]
pub struct ConfigFile {
    pub path: PathBuf,
    pub text: String,
    /// The folder that its globs and paths start from.
    pub folder: PathBuf,
    include: Option<Globs>,
    exclude: Option<Globs>,
    /// The top, then each of `[[overrides]]`, `[[permutations]]` and `[[specialisations]]`.
    pub sections: Vec<Section>,
    /// The `files` of all sections but the top.
    section_globs: Globs,
    /// The section of each of those globs.
    glob_owners: Vec<usize>,
    pub pipelines: Tables,
    pub style: Style,
    /// A scan also takes the shaders inside other files.
    pub embedded: bool,
}

impl ConfigFile {
    pub fn read(path: &Path) -> Outcome<Self> {
        Self::parse(path, read_text(path)?)
    }

    pub fn parse(path: &Path, text: String) -> Outcome<Self> {
        let folder = absolute(path).parent().unwrap_or(path).to_owned();
        let mut file = Self { path: path.to_owned(), folder, ..Self::default() };
        values::parse(path, &text, |table| file.top(table))?;
        Ok(Self { text, ..file })
    }

    /// `path` starts from the configuration's folder.
    pub fn includes(&self, path: &Path) -> bool {
        self.include.as_ref().is_none_or(|globs| globs.is_match(path))
    }

    pub fn excludes(&self, path: &Path) -> bool {
        self.exclude.as_ref().is_some_and(|globs| globs.is_match(path))
    }

    /// The positions of those that apply to a file, in order.
    pub fn sections_for(&self, path: &Path) -> Vec<usize> {
        let matching = self.section_globs.matching(path).map(|glob| self.glob_owners[glob]);
        let mut sections: Vec<_> = [TOP_SECTION].into_iter().chain(matching).collect();
        sections.dedup();
        sections
    }

    /// Reports each table whose `files` no file of the run has matched.
    pub fn unused_tables(&self) -> Vec<Diagnostic> {
        let lines = LineIndex::new(&self.text);
        let report = |section: &Section| {
            let globs: Vec<_> = self.text[section.files_span.clone()].split_whitespace().collect();
            let message = format!("no shader matches {}, so the table has no effect", globs.join(" "));
            Diagnostic::new(&UNUSED_TABLE, message, lines.place(section.files_span.clone()))
        };
        self.sections[TOP_SECTION + 1..].iter().filter(|section| !section.is_used).map(report).collect()
    }

    fn top(&mut self, table: &DeTable<'_>) -> Parsed<()> {
        self.sections.push(section(table, keys::TOP)?);
        self.include = table.get("include").map(Globs::read).transpose()?;
        if let Some(value) = table.get("embedded") {
            self.embedded =
                value.get_ref().as_bool().ok_or((value.span(), "expected `true` or `false`".to_owned()))?;
        }
        self.style = table.get("format").map(style::read).transpose()?.unwrap_or_default();
        self.exclude = table.get("exclude").map(Globs::read).transpose()?;
        self.pipelines = table.get("pipelines").map(Tables::read).transpose()?.unwrap_or_default();
        let mut globs = Vec::new();
        for name in TABLES {
            for value in table.get(name).map_or(&[][..], items) {
                let table = values::table(value, &format!("[[{name}]]"))?;
                let contents = match name {
                    "overrides" => section(table, keys::OVERRIDE)?,
                    "specialisations" | "specializations" => {
                        Section { sets: specialisations::sets(table)?, ..Section::default() }
                    }
                    _ => Section {
                        permutations: Some(permutations::read(table)?.into()),
                        ..Section::default()
                    },
                };
                let files =
                    table.get("files").ok_or((value.span(), format!("each of [[{name}]] needs `files`")))?;
                globs.extend(Glob::read_all(files)?);
                self.glob_owners.resize(globs.len(), self.sections.len());
                self.sections.push(Section { files_span: files.span(), ..contents });
            }
        }
        self.section_globs = Globs::new(globs);
        Ok(())
    }
}

fn section(table: &DeTable<'_>, other_keys: &[Key]) -> Parsed<Section> {
    let names: Vec<_> = Options::settings().map(|setting| setting.name).collect();
    check_keys(table, names.iter().copied().chain(keys::names(other_keys)))?;
    let severities = table.get("rules").map(severities).transpose()?.unwrap_or_default();
    let mut options = Vec::new();
    for (name, value) in
        table.iter().map(|(key, value)| (&**key.get_ref(), value)).filter(|(name, _)| names.contains(name))
    {
        // `package = { a = "x" }` stands for `package = ["a=x"]`.
        let assigned = |(key, value): (&Name<'_>, &Value<'_>)| {
            Ok((value.span(), format!("{}={}", key.get_ref(), scalar(value, name)?)))
        };
        let texts: Parsed<Vec<_>> = match value.get_ref().as_table() {
            Some(assignments) => assignments.iter().map(assigned).collect(),
            None => items(value).iter().map(|item| Ok((item.span(), scalar(item, name)?))).collect(),
        };
        for (span, text) in texts? {
            Options::default().set(name, &text).map_err(|message| (span, message))?;
            options.push((name.to_owned(), text));
        }
    }
    Ok(Section { options, severities, ..Section::default() })
}

fn severities(value: &Value<'_>) -> Parsed<Vec<(String, Option<Severity>)>> {
    let table = value
        .get_ref()
        .as_table()
        .ok_or((value.span(), "`rules` must be a table of rule names".to_owned()))?;
    let mut rules: Vec<_> = table.iter().collect();
    rules.sort_by_key(|(rule, _)| rule.span().start);
    let severity = |(rule, level): (&Name<'_>, &Value<'_>)| {
        let found = LEVELS.iter().find(|known| level.get_ref().as_str() == Some(known.name));
        let severity =
            found.ok_or((level.span(), r#"expected "allow", "warn" or "deny""#.to_owned()))?.severity;
        Severities::default().set(rule.get_ref(), severity).map_err(|message| (rule.span(), message))?;
        Ok((rule.get_ref().to_string(), severity))
    };
    rules.into_iter().map(severity).collect()
}
