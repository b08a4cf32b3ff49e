//! Follows a template's directives, under one choice of definitions.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::condition;
use super::template::{Bytes, Directive, Flavour, Mark, Template, Test, is_word_part};
use crate::ast::Module;
use crate::directive_error::{DirectiveError, DirectiveProblem};
use crate::error::Problem;
use crate::holes::UNKNOWN_NUMBER;
use crate::limits::{LARGEST_EXPANSION, MOST_INCLUSION_DEPTH};
use crate::origins::{Inclusion, Origins, Piece};
use crate::sink::NoTree;

/// What each directive and substitution counts towards [`LARGEST_EXPANSION`], so that empty files fill it too.
const STEP_COST: usize = 32;

/// All that an expansion needs from outside.
pub trait Host {
    /// The text that a name is defined as. For a feature that is on, it is `true`.
    fn definition(&mut self, name: &str) -> Option<String>;

    /// The value of a constant. A feature has none.
    fn value(&mut self, name: &str) -> Option<String>;

    /// Whether the user gave the name its definition. A feature that is only tried may be a number in truth.
    fn is_stated(&mut self, name: &str) -> bool;

    /// Whether a name that is substituted or compared must have a value. Otherwise it stands for an unknown integer.
    fn needs_values(&self) -> bool;

    /// The file that a directive in `from` names, with its path. The error says why there is none.
    fn include(&mut self, name: &str, from: Option<&str>) -> Result<(Arc<str>, Arc<Template>), String>;
}

/// What `#define` and `#undef` have said. It prevails over the host's definitions.
pub type Defined = FxHashMap<String, Option<String>>;

/// What takes the place of a name with no value. Where that is only part of a word or a number, any digit does.
fn stand_in(text: &str, placeholder: &Bytes) -> char {
    let after = text[placeholder.end..].split(|c| !is_word_part(c) && c != '.').next().unwrap_or_default();
    let is_whole = !text[..placeholder.start].ends_with(|c| is_word_part(c) || c == '.')
        && matches!(after, "" | "u" | "i" | "f");
    if is_whole { UNKNOWN_NUMBER } else { '1' }
}

/// naga_oil reads only the word that a `#define`'s value begins with, and takes any but a whole number for a truth value.
fn value_in_naga_oil(text: &str) -> &str {
    let rest = text.trim_start_matches(|c| is_word_part(c) || c == '-');
    match &text[..text.len() - rest.len()] {
        "" | "true" => "true",
        word if word.parse::<i64>().is_ok() => word,
        _ => "false",
    }
}

/// An `#if` whose `#endif` has not come yet.
struct Branching {
    opener: Bytes,
    is_on: bool,
    /// No later branch can be on.
    is_settled: bool,
    has_else: bool,
}

/// The pieces that make one shader, or one module of naga_oil.
pub struct Expansion {
    flavour: Flavour,
    /// The definitions come from the shader that imports it.
    pub is_module: bool,
    /// `#include` pastes a file only once, as `#import` does.
    pub includes_once: bool,
    pub defined: Defined,
    pub origins: Origins,
    /// Where the prelude ends in the text.
    prelude_end: usize,
    /// Each file that is pasted, with whether it has `#pragma once`.
    pasted: FxHashMap<Option<Arc<str>>, bool>,
    length: usize,
    cost: usize,
    is_abandoned: bool,
}

impl Expansion {
    pub fn new(flavour: Flavour) -> Self {
        Self {
            flavour,
            is_module: false,
            includes_once: false,
            defined: Defined::default(),
            origins: Origins::default(),
            prelude_end: 0,
            pasted: FxHashMap::default(),
            length: 0,
            cost: 0,
            is_abandoned: false,
        }
    }

    /// For a module of naga_oil. What the importing shader has defined comes from the host.
    pub fn of_module() -> Self {
        Self { is_module: true, ..Self::new(Flavour::NagaOil) }
    }

    /// Gives a name a value before any text, as a C compiler's `-D` does.
    pub fn predefine(&mut self, name: &str, value: &str) {
        self.defined.insert(name.into(), Some(value.into()));
    }

    pub fn add_prelude(&mut self, path: Arc<str>, template: &Template, host: &mut dyn Host) {
        self.paste(
            Inclusion { path: Some(path), text: Arc::clone(&template.text), at: None },
            template,
            host,
            0,
        );
        self.prelude_end = self.length;
    }

    /// Adds the file that the expansion is of.
    pub fn add(&mut self, template: &Template, host: &mut dyn Host) {
        self.paste(Inclusion { path: None, text: Arc::clone(&template.text), at: None }, template, host, 0);
    }

    pub fn text(&self) -> String {
        self.origins.pieces.iter().map(|piece| self.origins.text_of(piece)).collect()
    }

    /// `text` is [`Self::text`], or that with some bytes blanked.
    pub fn parse(&self, text: String) -> Module {
        let empty = Module { origins: Some(Arc::new(self.origins.clone())), ..Module::default() };
        let mut module = crate::parser::parse_after(empty, text, self.flavour.syntax(), &mut NoTree);
        // An engine that has a prelude must move the shader's directives before it.
        let mut starts = module.items.iter().map(|item| item.span.start);
        let first_own =
            starts.find(|&token| module.tokens[token as usize].start as usize >= self.prelude_end);
        module.errors.retain(|error| {
            error.problem != Problem::LateDirective || first_own.is_some_and(|first| first < error.span.start)
        });
        module.may_lack_items |= !self.origins.errors.is_empty();
        module
    }

    fn fail(&mut self, inclusion: usize, bytes: &Bytes, problem: DirectiveProblem) {
        if !self.is_abandoned {
            self.is_abandoned =
                matches!(problem, DirectiveProblem::TooLarge | DirectiveProblem::DeepInclusion);
            self.origins.errors.push(DirectiveError { inclusion, bytes: bytes.clone(), problem });
        }
    }

    fn spend(&mut self, inclusion: usize, bytes: &Bytes, cost: usize) {
        self.cost += cost;
        if self.cost > LARGEST_EXPANSION {
            self.fail(inclusion, bytes, DirectiveProblem::TooLarge);
        }
    }

    fn push(&mut self, inclusion: usize, bytes: Bytes, replacement: Option<Box<str>>) {
        let length = replacement.as_deref().map_or(bytes.len(), str::len);
        self.spend(inclusion, &bytes, length + STEP_COST);
        if length > 0 && !self.is_abandoned {
            self.origins.pieces.push(Piece { start: self.length, inclusion, bytes, replacement });
            self.length += length;
        }
    }

    fn paste(&mut self, origin: Inclusion, template: &Template, host: &mut dyn Host, depth: u32) {
        let inclusion = self.origins.inclusions.len();
        self.pasted.entry(origin.path.clone()).or_insert(false);
        self.origins.inclusions.push(origin);
        if self.flavour == Flavour::NagaOil {
            self.define_all(inclusion, template);
        }
        let mut open = Vec::<Branching>::new();
        let mut done = 0;
        let marks = if self.flavour == Flavour::Plain { &[] } else { &template.marks[..] };
        for mark in marks {
            let is_on = open.last().is_none_or(|innermost| innermost.is_on);
            match &mark.directive {
                _ if self.is_abandoned => return,
                Directive::Import(_) if self.flavour == Flavour::NagaOil => continue,
                _ if is_on => self.push_code(inclusion, &template.text, done..mark.bytes.start),
                _ => self.spend(inclusion, &mark.bytes, STEP_COST),
            }
            done = mark.bytes.end;
            let followed = match &mark.directive {
                Directive::If(_) | Directive::Else(_) | Directive::EndIf => {
                    self.branch(&template.text, mark, &mut open, host)
                }
                _ if is_on => self.obey(inclusion, &template.text, mark, host, depth),
                _ => Ok(()),
            };
            followed.unwrap_or_else(|problem| self.fail(inclusion, &mark.bytes, problem));
        }
        let end = template.text.len();
        match open.last() {
            Some(unclosed) => self.fail(inclusion, &unclosed.opener, DirectiveProblem::Unclosed),
            None => self.push_code(inclusion, &template.text, done..end),
        }
        // It may end in a comment.
        self.push(inclusion, end..end, Some("\n".into()));
    }

    /// For naga_oil a `#define` holds in the whole shader, wherever it stands, and under no condition.
    fn define_all(&mut self, inclusion: usize, template: &Template) {
        for mark in &template.marks {
            match &mark.directive {
                Directive::Define { .. } if self.is_module => {
                    self.fail(inclusion, &mark.bytes, DirectiveProblem::DefineInModule)
                }
                Directive::Define { name, value } => {
                    let value = value_in_naga_oil(&template.text[value.clone()]);
                    self.defined.insert(template.text[name.clone()].into(), Some(value.into()));
                }
                _ => {}
            }
        }
    }

    fn define(&mut self, text: &str, name: &Bytes, value: &Bytes) {
        self.defined.insert(text[name.clone()].into(), Some(text[value.clone()].replace('\\', " ")));
    }

    fn definition(&self, name: &str, host: &mut dyn Host) -> Option<String> {
        match self.defined.get(name) {
            Some(Some(value)) if value.is_empty() => Some("true".into()),
            Some(value) => value.clone(),
            None => host.definition(name),
        }
    }

    fn holds(&self, text: &str, test: &Test, host: &mut dyn Host) -> Result<bool, DirectiveProblem> {
        let needs_values = host.needs_values();
        if self.flavour == Flavour::NagaOil
            && let Some((name, literal)) = condition::operands_in_naga_oil(text, test)
            && let Some(value) = self.definition(name, host)
            && (self.defined.contains_key(name) || host.is_stated(name))
            && !condition::is_of_kind(literal, &value)
        {
            return Err(DirectiveProblem::Unlike { name: name.into(), value, literal: literal.into() });
        }
        condition::test(text, test, self.flavour, needs_values, &mut |name| self.definition(name, host))
    }

    /// It asks only for the definitions that decide which branch is on.
    fn branch(
        &self,
        text: &str,
        mark: &Mark,
        open: &mut Vec<Branching>,
        host: &mut dyn Host,
    ) -> Result<(), DirectiveProblem> {
        let test = match &mark.directive {
            Directive::If(test) => {
                let is_settled = open.last().is_some_and(|outer| !outer.is_on);
                open.push(Branching {
                    opener: mark.bytes.clone(),
                    is_on: false,
                    is_settled,
                    has_else: false,
                });
                Some(test)
            }
            Directive::Else(_)
                if self.flavour == Flavour::NagaOil
                    && text[mark.bytes.clone()].trim_start_matches(['#', ' ']).starts_with("elif") =>
            {
                return Err(DirectiveProblem::Expected(
                    "to be `#else if` or `#else ifdef`, as naga_oil has no `#elif`",
                ));
            }
            Directive::Else(test) => test.as_ref(),
            _ => return open.pop().map(drop).ok_or(DirectiveProblem::Unopened),
        };
        let branching = open.last_mut().filter(|last| !last.has_else).ok_or(DirectiveProblem::Unopened)?;
        // naga_oil lets a second `#else` pass, and compares even where the result cannot matter.
        let is_naga_oil = self.flavour == Flavour::NagaOil;
        branching.has_else = test.is_none() && !is_naga_oil;
        branching.is_on = false;
        if !branching.is_settled {
            branching.is_on = test.map_or(Ok(true), |test| self.holds(text, test, host))?;
            branching.is_settled = branching.is_on;
        } else if let (true, Some(comparison @ Test::Expression(_))) = (is_naga_oil, test) {
            self.holds(text, comparison, host)?;
        }
        Ok(())
    }

    fn obey(
        &mut self,
        inclusion: usize,
        text: &str,
        mark: &Mark,
        host: &mut dyn Host,
        depth: u32,
    ) -> Result<(), DirectiveProblem> {
        let is_naga_oil = self.flavour == Flavour::NagaOil;
        match &mark.directive {
            Directive::Placeholder(name) => {
                let name = &text[name.clone()];
                let value = if host.needs_values() || self.defined.contains_key(name) {
                    self.definition(name, host)
                } else {
                    host.value(name)
                };
                let value = match value {
                    Some(value) => value,
                    None if host.needs_values() => return Err(DirectiveProblem::Undefined(name.into())),
                    None => stand_in(text, &mark.bytes).into(),
                };
                // naga_oil writes an unsigned number without its suffix, so that `#{COUNT}u` is a literal.
                let bare =
                    value.strip_suffix(['u', 'i']).filter(|bare| is_naga_oil && bare.parse::<i64>().is_ok());
                self.push(inclusion, mark.bytes.clone(), Some(bare.unwrap_or(&value).into()));
            }
            Directive::Define { name, value } if !is_naga_oil => self.define(text, name, value),
            Directive::Define { .. } | Directive::ImportPath(_) => {}
            Directive::Faulty(problem) => return Err(problem.clone()),
            _ if is_naga_oil => return Err(DirectiveProblem::Foreign),
            Directive::Undefine(name) => _ = self.defined.insert(text[name.clone()].into(), None),
            Directive::Once => _ = self.pasted.insert(self.origins.inclusions[inclusion].path.clone(), true),
            Directive::Import(name) | Directive::Include(name) => {
                let from = self.origins.inclusions[inclusion].path.as_deref();
                let (path, template) =
                    host.include(&text[name.clone()], from).map_err(DirectiveProblem::NotIncluded)?;
                let path = Some(path);
                let is_import = matches!(mark.directive, Directive::Import(_));
                if self.pasted.get(&path).is_some_and(|&is_once| is_once || is_import || self.includes_once) {
                    return Ok(());
                }
                if depth == MOST_INCLUSION_DEPTH {
                    return Err(DirectiveProblem::DeepInclusion);
                }
                let at = Some((inclusion, mark.bytes.clone()));
                self.paste(
                    Inclusion { path, text: Arc::clone(&template.text), at },
                    &template,
                    host,
                    depth + 1,
                );
            }
            Directive::If(_) | Directive::Else(_) | Directive::EndIf | Directive::Ignored => {}
        }
        Ok(())
    }

    /// Textual inclusion follows C: it replaces macros, and drops a backslash that ends a line.
    fn push_code(&mut self, inclusion: usize, text: &str, bytes: Bytes) {
        if self.flavour != Flavour::Include {
            return self.push(inclusion, bytes, None);
        }
        let mut done = bytes.start;
        for at in memchr::memchr_iter(b'\\', text[bytes.clone()].as_bytes()).map(|at| bytes.start + at) {
            // The line break stays, as the backslash may be in a comment.
            if text[at + 1..].starts_with(['\n', '\r']) {
                self.push_words(inclusion, text, done..at);
                done = at + 1;
            }
        }
        self.push_words(inclusion, text, done..bytes.end);
    }

    /// A word that has a value stands for that.
    fn push_words(&mut self, inclusion: usize, text: &str, bytes: Bytes) {
        let mut done = bytes.start;
        if !self.defined.is_empty() {
            for word in text[bytes.clone()].split(|c| !is_word_part(c)) {
                if self.macro_value(word).is_some() && !self.is_abandoned {
                    let start = word.as_ptr().addr() - text.as_ptr().addr();
                    self.push(inclusion, done..start, None);
                    done = start + word.len();
                    self.push_macro(inclusion, start..done, word, &mut FxHashSet::default());
                }
            }
        }
        self.push(inclusion, done..bytes.end, None);
    }

    fn macro_value(&self, name: &str) -> Option<&String> {
        self.defined.get(name)?.as_ref().filter(|value| !value.is_empty())
    }

    /// `outer` are the names whose values are being written. They stand for themselves.
    fn push_macro(&mut self, inclusion: usize, bytes: Bytes, word: &str, outer: &mut FxHashSet<String>) {
        let Some(value) = self.macro_value(word).filter(|_| !outer.contains(word)).cloned() else {
            return self.push(inclusion, bytes, Some(word.into()));
        };
        if outer.len() == MOST_INCLUSION_DEPTH as usize {
            return self.fail(inclusion, &bytes, DirectiveProblem::DeepInclusion);
        }
        outer.insert(word.to_owned());
        for run in value.split_inclusive(|c| !is_word_part(c)) {
            if self.is_abandoned {
                break;
            }
            let sign = run.trim_start_matches(is_word_part);
            self.push_macro(inclusion, bytes.clone(), &run[..run.len() - sign.len()], outer);
            self.push(inclusion, bytes.clone(), Some(sign.into()));
        }
        outer.remove(word);
    }
}
