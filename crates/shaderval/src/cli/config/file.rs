//! Reads one shaderval.toml.

use std::ops::Range;
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use shaderval_db::Options;
use shaderval_diagnostics::text::LineIndex;
use shaderval_diagnostics::{Severity, nearest};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::cli::arguments::LEVELS;
use crate::cli::severities::Severities;
use crate::cli::{Outcome, read_text};

/// Options and severities, for all files or for some.
#[derive(Default)]
pub struct Section {
    /// `None` for the top of the file.
    pub files: Option<GlobSet>,
    pub options: Vec<(String, String)>,
    pub severities: Vec<(String, Option<Severity>)>,
}

#[derive(Default)]
pub struct ConfigFile {
    pub path: PathBuf,
    pub include: Option<GlobSet>,
    pub exclude: Option<GlobSet>,
    /// The top, then each of `[[overrides]]`.
    pub sections: Vec<Section>,
}

type Value<'a> = Spanned<DeValue<'a>>;
type Parsed<T> = Result<T, (Range<usize>, String)>;

impl ConfigFile {
    pub fn read(path: &Path) -> Outcome<Self> {
        let text = read_text(path)?;
        let mut file = Self { path: path.to_owned(), ..Self::default() };
        let table = DeTable::parse(&text)
            .map_err(|error| (error.span().unwrap_or_default(), error.message().to_owned()));
        table.and_then(|table| file.top(table.get_ref())).map_err(|(span, message)| {
            let position =
                LineIndex::new(&text).place(span).position.map(|at| format!(":{}:{}", at.line, at.column));
            format!("{}{}: {message}", path.display(), position.unwrap_or_default())
        })?;
        Ok(file)
    }

    fn top(&mut self, table: &DeTable<'_>) -> Parsed<()> {
        self.sections.push(section(table, &["include", "exclude", "overrides"])?);
        self.include = table.get("include").map(globs).transpose()?;
        self.exclude = table.get("exclude").map(globs).transpose()?;
        for value in table.get("overrides").map_or(&[][..], items) {
            let table = value
                .get_ref()
                .as_table()
                .ok_or((value.span(), "expected a table: write [[overrides]]".to_owned()))?;
            let own = section(table, &["files"])?;
            let files = table.get("files").ok_or((value.span(), "an override needs `files`".to_owned()))?;
            self.sections.push(Section { files: Some(globs(files)?), ..own });
        }
        Ok(())
    }
}

/// An array's items; anything else stands for an array of itself.
fn items<'a, 'i>(value: &'a Value<'i>) -> &'a [Value<'i>] {
    value.get_ref().as_array().map_or(std::slice::from_ref(value), |array| array)
}

fn section(table: &DeTable<'_>, other_keys: &[&str]) -> Parsed<Section> {
    let mut section = Section::default();
    let known =
        || Options::settings().map(|setting| setting.name).chain(["rules"]).chain(other_keys.iter().copied());
    for (key, value) in table {
        match &**key.get_ref() {
            "rules" => section.severities = severities(value)?,
            name if other_keys.contains(&name) => {}
            name if known().any(|own| own == name) => {
                for item in items(value) {
                    let text = match item.get_ref() {
                        DeValue::String(text) => text.to_string(),
                        DeValue::Boolean(switch) => switch.to_string(),
                        DeValue::Integer(number) => {
                            i64::from_str_radix(number.as_str(), number.radix()).unwrap_or(-1).to_string()
                        }
                        _ => {
                            return Err((
                                item.span(),
                                format!("`{name}` takes a string, a Boolean or an integer"),
                            ));
                        }
                    };
                    Options::default().set(name, &text).map_err(|message| (item.span(), message))?;
                    section.options.push((name.to_owned(), text));
                }
            }
            name => {
                let near = nearest(name, known())
                    .or_else(|| known().max_by_key(|own| (strsim::jaro_winkler(own, name) * 1e6) as u32));
                return Err((
                    key.span(),
                    format!("unknown key `{name}`; the nearest known key is `{}`", near.unwrap_or_default()),
                ));
            }
        }
    }
    Ok(section)
}

fn severities(value: &Value<'_>) -> Parsed<Vec<(String, Option<Severity>)>> {
    let table = value
        .get_ref()
        .as_table()
        .ok_or((value.span(), "`rules` must be a table of rule names".to_owned()))?;
    let mut rules: Vec<_> = table.iter().collect();
    rules.sort_by_key(|(rule, _)| rule.span().start);
    let severity = |(rule, level): (&Spanned<std::borrow::Cow<'_, str>>, &Value<'_>)| {
        let found = LEVELS.iter().find(|(name, ..)| level.get_ref().as_str() == Some(name));
        let &(_, severity, _) =
            found.ok_or((level.span(), r#"expected "allow", "warn" or "deny""#.to_owned()))?;
        Severities::default().set(rule.get_ref(), severity).map_err(|message| (rule.span(), message))?;
        Ok((rule.get_ref().to_string(), severity))
    };
    rules.into_iter().map(severity).collect()
}

/// As in .gitignore, a pattern without a slash matches at any depth, and one that matches a folder covers it.
fn globs(value: &Value<'_>) -> Parsed<GlobSet> {
    let mut set = GlobSetBuilder::new();
    for item in items(value) {
        let pattern = item
            .get_ref()
            .as_str()
            .ok_or((item.span(), "expected a glob, in quotes".to_owned()))?
            .replace('\\', "/");
        let pattern = pattern.trim_end_matches('/');
        let anchored = if pattern.contains('/') {
            pattern.trim_start_matches("./").trim_start_matches('/').to_owned()
        } else {
            format!("**/{pattern}")
        };
        for glob in [format!("{anchored}/**"), anchored] {
            set.add(
                GlobBuilder::new(&glob)
                    .literal_separator(true)
                    .build()
                    .map_err(|error| (item.span(), format!("invalid glob: {}", error.kind())))?,
            );
        }
    }
    set.build().map_err(|error| (value.span(), error.to_string()))
}
