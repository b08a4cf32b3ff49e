//! Reads one shaderval.toml.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use shaderval_diagnostics::text::LineIndex;
use shaderval_diagnostics::{Diagnostic, Severities, Severity};
use shaderval_options::{Holder, Indent, Permutations, Specialisation, Style, normal};

use super::form::{FormatTable, RuleLevel, Rules, TopTable};
use super::globs::{Glob, Globs};
use super::options::WithOptions;
use super::pipelines::Tables;
use super::values::{self, List, Parsed};
use super::{permutations, specialisations};
use crate::disk::{Outcome, absolute, read_text};
use crate::rules::UNUSED_TABLE;

/// The position of the section that applies to all files.
pub const TOP_SECTION: usize = 0;

const INDENTS: RangeInclusive<u8> = 1..=16;
const LINE_WIDTHS: RangeInclusive<u16> = 20..=10_000;

/// Options and severities, for all files or for some.
#[derive(Default)]
pub struct Section {
    pub options: Vec<(&'static str, String)>,
    pub severities: Vec<(String, Option<Severity>)>,
    pub permutations: Option<Arc<Permutations>>,
    pub sets: Vec<Specialisation>,
    /// The bytes of its `files` in the configuration.
    pub files_span: Range<usize>,
    /// Some file of the run has taken it.
    pub is_used: bool,
}

/// One shaderval.toml, with its patterns compiled.
#[derive(Default)]
pub struct ConfigFile {
    pub path: PathBuf,
    pub text: String,
    /// The folder that its globs and paths start from.
    pub folder: PathBuf,
    include: Option<Globs>,
    exclude: Globs,
    /// The top, then each of `[[overrides]]`, `[[permutations]]` and `[[specialisations]]`.
    pub sections: Vec<Section>,
    /// The `files` of all sections but the top.
    section_globs: Globs,
    /// The section of each of those globs.
    glob_owners: Vec<usize>,
    pub pipelines: Tables,
    /// For each file's absolute path, the shaders that the host joins it into.
    pub joins: FxHashMap<PathBuf, Vec<Holder>>,
    pub style: Style,
    /// The host's type for each struct of the shaders.
    pub host_types: BTreeMap<String, String>,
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
        self.exclude.is_match(path)
    }

    /// The positions of the sections that apply to a file, in order.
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

    fn top(&mut self, WithOptions { own: top, options }: WithOptions<TopTable>) -> Parsed<()> {
        self.sections.push(Section { options, severities: severities(&top.rules)?, ..Section::default() });
        self.include = top.include.as_ref().map(Globs::read).transpose()?;
        self.exclude = Globs::read(&top.exclude)?;
        self.embedded = top.embedded;
        self.style = style(&top.format)?;
        for (name, host) in &top.host.types {
            let path = host.get_ref();
            if path.is_empty() || !path.chars().all(|c| c.is_alphanumeric() || "_:".contains(c)) {
                return Err((host.span(), "a host's type is a path such as `scene::Light`".into()));
            }
            self.host_types.insert(name.clone(), path.clone());
        }
        self.pipelines = Tables::read(&top.pipelines)?;
        for table in top.joins.values() {
            let files = table.files.convert(|name| {
                let path = normal(&self.folder.join(name));
                if path.is_file() { Ok(path) } else { Err(format!("there is no file `{name}` to join")) }
            })?;
            let holder = Holder::new(files);
            for file in holder.files() {
                self.joins.entry(file.clone()).or_default().push(holder.clone());
            }
        }

        let mut globs = Vec::new();
        let mut add = |files: &List<String>, section| {
            globs.extend(files.convert(|text| Glob::new(text))?);
            self.glob_owners.resize(globs.len(), self.sections.len());
            self.sections.push(Section { files_span: files.span.clone(), ..section });
            Ok(())
        };
        for table in top.overrides.items {
            let WithOptions { own, options } = table.into_inner();
            add(&own.files, Section { options, severities: severities(&own.rules)?, ..Section::default() })?;
        }
        for table in top.permutations.values() {
            let permutations = Some(permutations::read(table)?.into());
            add(&table.files, Section { permutations, ..Section::default() })?;
        }
        for table in top.specialisations.values().chain(top.specializations.values()) {
            add(&table.files, Section { sets: specialisations::sets(table)?, ..Section::default() })?;
        }
        self.section_globs = Globs::new(globs);
        Ok(())
    }
}

/// The rules in the order in which they are written, since a later one prevails.
fn severities(rules: &Rules) -> Parsed<Vec<(String, Option<Severity>)>> {
    let mut rules: Vec<_> = rules.0.iter().collect();
    rules.sort_by_key(|(rule, _)| rule.span().start);
    let mut severities = Vec::new();
    for (rule, level) in rules {
        let severity = match level {
            RuleLevel::Allow => None,
            RuleLevel::Warn => Some(Severity::Warning),
            RuleLevel::Deny => Some(Severity::Error),
        };
        Severities::default().set(rule.get_ref(), severity).map_err(|message| (rule.span(), message))?;
        severities.push((rule.get_ref().clone(), severity));
    }
    Ok(severities)
}

fn style(table: &FormatTable) -> Parsed<Style> {
    let mut style = Style::default();
    if let Some(indent) = &table.indent {
        let text = &indent.get_ref().0;
        style.indent = match text.parse() {
            Ok(count) if INDENTS.contains(&count) => Indent::Spaces(count),
            _ if text == "tab" => Indent::Tab,
            _ => {
                let (least, most) = INDENTS.into_inner();
                return Err((
                    indent.span(),
                    format!(r#"`indent` takes "tab", or a number from {least} to {most}"#),
                ));
            }
        };
    }
    if let Some(width) = &table.line_width {
        if !LINE_WIDTHS.contains(width.get_ref()) {
            let (least, most) = LINE_WIDTHS.into_inner();
            return Err((width.span(), format!("`line-width` takes a number from {least} to {most}")));
        }
        style.line_width = *width.get_ref();
    }
    Ok(style)
}
