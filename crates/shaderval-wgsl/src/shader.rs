//! A shader's declarations and what their names mean: those of one WGSL file, or those that a WESL root uses.
//!
//! Tokens are numbered through all of its parts, so that one number places anything. Only a check counts within
//! its own module.

use std::cell::LazyCell;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use shaderval_engine::Key;
use shaderval_options::Dialect;
use shaderval_wgsl_syntax::preprocessor::DirectiveError;
use shaderval_wgsl_syntax::{Function, Item, Module, Problem, Span, SyntaxError, TokenKind};

use crate::check::Outcome;
use crate::filters::Filters;
use crate::finding::{Finding, renumbered};
use crate::predeclared::Predeclared;
use crate::summary::Summary;
use crate::unit::{Unit, redeclarations};
use crate::view::Seen;
use crate::{rules, syntax_errors};

/// A position in [`Shader::declarations`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ItemId(pub u32);

impl ItemId {
    pub fn get(self) -> usize {
        self.0 as usize
    }
}

/// What a name means where no local hides it.
#[derive(Clone, Copy)]
pub enum Meaning {
    Unknown,
    /// An import that leads nowhere, a name that a syntax error may have hidden, or a declaration that the linker left out.
    Reported,
    Item(ItemId),
    Predeclared(&'static Predeclared),
}

impl Meaning {
    /// The meaning of a name that the module does not declare.
    pub fn undeclared(name: &str, dialect: Dialect) -> Self {
        Predeclared::named(name, dialect).map_or(Self::Unknown, Self::Predeclared)
    }

    /// What a check sees of a name that leads to no checked declaration.
    #[inline]
    pub fn seen<'a>(self) -> Seen<'a> {
        match self {
            Self::Unknown => Seen::Unknown,
            Self::Predeclared(predeclared) => Seen::Predeclared(predeclared),
            Self::Reported | Self::Item(_) => Seen::Reported,
        }
    }
}

/// A file, or a variant of one of its declarations.
#[derive(Clone)]
pub struct Part {
    /// The number of its file among those of the root.
    pub file: u32,
    pub is_file: bool,
    pub module: Arc<Module>,
    /// The number of its first token.
    pub start: u32,
    /// `None` for the file that is reported on.
    pub path: Option<Arc<str>>,
    /// Tells equal declarations in different files apart.
    pub salt: Key,
    /// The positions of those that are on.
    pub directives: Vec<usize>,
    pub first_use: Option<Use>,
}

impl Part {
    /// The whole of the file that is reported on.
    pub fn root(module: Arc<Module>) -> Self {
        let directives = (0..module.directives.len()).collect();
        Self {
            file: 0,
            is_file: true,
            module,
            start: 0,
            path: None,
            salt: Key(0),
            directives,
            first_use: None,
        }
    }

    fn finding(&self, error: &SyntaxError) -> Finding {
        renumbered(syntax_errors::finding(&self.module, error), |token| self.start + token)
    }

    pub fn directive_errors(&self) -> &[DirectiveError] {
        self.module.origins.as_ref().map_or(&[], |origins| &origins.errors)
    }

    /// The syntax errors of a file that count whichever of its declarations are used.
    pub fn syntax_errors(&self) -> impl Iterator<Item = Finding> {
        let module = &*self.module;
        let has_holes = module.has_holes();
        let has_alternatives = module.errors.iter().any(|error| error.problem == Problem::TemplateStatement);
        // A hole may stand for whatever the text around it lacks.
        let is_near_hole = move |error: &SyntaxError| {
            let next = module.items.partition_point(|item| item.span.start <= error.span.start);
            let start = module.items[..next].last().map_or(0, |item| item.span.start);
            let end = module.items.get(next).map_or(u32::MAX, |item| item.span.start + 1);
            has_alternatives
                || module.errors_in(Span { start, end }).iter().any(|error| error.problem.is_hole())
        };
        let counts = move |error: &&SyntaxError| {
            error.problem != Problem::Redeclaration && !(has_holes && is_near_hole(error))
        };
        module.errors.iter().filter(|_| self.is_file).filter(counts).map(|error| self.finding(error))
    }
}

/// Why something is in the shader.
#[derive(Clone, Copy)]
pub struct Use {
    pub user: ItemId,
    pub token: u32,
    /// Its token in the `import` that gives the name.
    pub import: Option<u32>,
}

/// One declaration of a shader, and where to find its text and the meanings of its names.
#[derive(Clone)]
pub struct Declaration {
    pub part: u32,
    /// The item's position in the part's module.
    pub position: u32,
    /// Its part of [`Shader::meanings`], with one for each mention. Any further ones are declarations that it reaches
    /// through others, which the linker has left out.
    pub meanings: Range<u32>,
    pub unit: Option<Arc<Unit>>,
    pub first_use: Option<Use>,
    /// `None` unless the linker has checked it.
    pub checks: Option<Arc<Checks>>,
}

/// The results of one declaration's checks.
pub struct Checks {
    pub outcome: Outcome,
    /// Only a function whose body parses has a summary.
    pub summary: Option<Arc<Summary>>,
}

/// The declarations that are checked together. They may come from several files.
#[derive(Default)]
pub struct Shader {
    pub parts: Vec<Part>,
    pub declarations: Vec<Declaration>,
    pub meanings: Vec<Meaning>,
    /// The findings of the names and the declarations. Syntax errors are in the parts.
    pub findings: Vec<Finding>,
    /// naga_oil compiles whole modules, but validates only the declarations before this one, which the root uses.
    pub first_unused: Option<ItemId>,
    /// The declarations by their first tokens.
    by_start: OnceLock<Vec<(u32, ItemId)>>,
}

/// One declaration, and what the names in it mean. Its tokens are those of its module.
#[derive(Clone, Copy)]
pub struct ResolvedItem<'a> {
    pub module: &'a Module,
    pub item: &'a Item,
    pub meanings: &'a [Meaning],
}

impl<'a> ResolvedItem<'a> {
    #[inline]
    pub fn meaning(self, token: u32) -> Meaning {
        let position = self.module.mention_at(token).map(|mention| mention - self.item.mentions.start);
        position.map_or(Meaning::Unknown, |position| self.meanings[position as usize])
    }

    #[inline]
    pub fn item_named(self, token: u32) -> Option<ItemId> {
        if let Meaning::Item(id) = self.meaning(token) { Some(id) } else { None }
    }

    /// The names of WGSL that it uses, each with its first token.
    pub fn predeclared(self) -> impl Iterator<Item = (u32, &'static Predeclared)> + 'a {
        self.mentions().filter_map(|(token, meaning)| match meaning {
            Meaning::Predeclared(predeclared) => Some((token, predeclared)),
            _ => None,
        })
    }

    /// Each with the first token that has it.
    pub fn mentions(self) -> impl Iterator<Item = (u32, Meaning)> + 'a {
        self.module.mentions_of(self.item).iter().copied().zip(self.meanings.iter().copied())
    }
}

/// At a token that gives a name which the token `first` has given already.
pub fn redeclaration(name: &str, token: u32, first: u32) -> Finding {
    let finding = fault!(rules::REPEATED_GLOBAL @ Span::of(token), "`{}` is already declared", name);
    *finding.related("first declared here", Span::of(first))
}

impl Shader {
    pub fn of_file(module: Arc<Module>, dialect: Dialect) -> Self {
        let mut shader = Self::default();
        shader.add_part(Part::root(Arc::clone(&module)));
        let has_holes = module.has_holes();
        let mut by_name = vec![Meaning::Unknown; module.names.len()];
        for (item, position) in module.items.iter().zip(0..) {
            shader.declarations.push(Declaration {
                part: 0,
                position,
                meanings: item.mentions.clone(),
                unit: None,
                first_use: None,
                checks: None,
            });
            let Some(token) = item.name else { continue };
            match &mut by_name[module.name_at(token).get()] {
                // A template may have several versions of a declaration, or holes in its names.
                meaning @ (Meaning::Item(_) | Meaning::Reported) if has_holes => *meaning = Meaning::Reported,
                &mut Meaning::Item(first) => shader.add_redeclaration(token, shader.name_span(first).start),
                meaning => *meaning = Meaning::Item(ItemId(position)),
            }
        }
        let meaning_of = |&token: &u32| {
            let meaning = &mut by_name[module.name_at(token).get()];
            if let Meaning::Unknown = meaning {
                *meaning = Meaning::undeclared(module.text_at(token), dialect);
            }
            *meaning
        };
        shader.meanings = module.mentions.iter().map(meaning_of).collect();
        shader
    }

    /// Gives a predeclared type its name back wherever a function has taken that.
    pub fn restore_predeclared_types(&mut self) {
        for position in 0..self.meanings.len() {
            if let Meaning::Item(id) = self.meanings[position]
                && let Some(ty @ Predeclared::Type(_)) = Predeclared::named(self.name(id), Dialect::Wgpu)
                && self.function(id).is_some()
            {
                self.meanings[position] = Meaning::Predeclared(ty);
            }
        }
    }

    /// Whether it names a built-in function whose need for uniformity may be reported. `filters` are its directives'.
    pub fn may_need_uniformity(&self, filters: Filters) -> bool {
        let has_attribute = |part: &Part| {
            part.module
                .tokens
                .windows(2)
                .any(|pair| [pair[0].kind, pair[1].kind] == [TokenKind::At, TokenKind::Diagnostic])
        };
        let has_own_filters = LazyCell::new(|| self.parts.iter().any(has_attribute));
        self.meanings.iter().any(|meaning| {
            let Meaning::Predeclared(Predeclared::Function(builtin)) = meaning else { return false };
            builtin
                .class
                .trigger()
                .is_some_and(|trigger| filters.severity(trigger).is_some() || *has_own_filters)
        })
    }

    /// Numbers its tokens, and returns its position.
    pub fn add_part(&mut self, part: Part) -> u32 {
        let start = self.parts.last().map_or(0, |last| last.start + last.module.tokens.len() as u32);
        self.parts.push(Part { start, ..part });
        self.parts.len() as u32 - 1
    }

    /// The parser's errors that count only because the shader has this declaration.
    pub fn errors_in(&self, id: ItemId) -> impl Iterator<Item = Finding> {
        let part = self.part(id);
        let errors: Vec<_> = match &self.declarations[id.get()].unit {
            Some(unit) => unit.errors.iter().collect(),
            None => redeclarations(&part.module, self.item(id)).collect(),
        };
        errors.into_iter().filter(|error| !error.problem.is_hole()).map(|error| part.finding(error))
    }

    pub fn add_redeclaration(&mut self, token: u32, first: u32) {
        let name = self.text_at(token).rsplit(':').next().unwrap_or_default().trim();
        self.findings.push(redeclaration(name, token, first));
    }

    pub fn ids(&self) -> impl Iterator<Item = ItemId> + use<> {
        (0..self.declarations.len() as u32).map(ItemId)
    }

    #[inline]
    pub fn part(&self, id: ItemId) -> &Part {
        &self.parts[self.declarations[id.get()].part as usize]
    }

    #[inline]
    pub fn item(&self, id: ItemId) -> &Item {
        &self.part(id).module.items[self.declarations[id.get()].position as usize]
    }

    #[inline]
    pub fn resolved_item(&self, id: ItemId) -> ResolvedItem<'_> {
        let item = self.item(id);
        let first = self.declarations[id.get()].meanings.start as usize;
        ResolvedItem {
            module: &self.part(id).module,
            item,
            meanings: &self.meanings[first..first + item.mentions.len()],
        }
    }

    /// The meanings of a declaration's mentions, and then the declarations that it reaches through others.
    #[inline]
    pub fn all_meanings(&self, id: ItemId) -> &[Meaning] {
        let Range { start, end } = self.declarations[id.get()].meanings;
        &self.meanings[start as usize..end as usize]
    }

    pub fn set_meanings(&mut self, id: ItemId, meanings: &[Meaning]) {
        let start = self.meanings.len() as u32;
        self.meanings.extend_from_slice(meanings);
        self.declarations[id.get()].meanings = start..self.meanings.len() as u32;
    }

    /// The number of its first token.
    pub fn start(&self, id: ItemId) -> u32 {
        self.part(id).start + self.item(id).span.start
    }

    pub fn name(&self, id: ItemId) -> &str {
        self.item(id).name.map_or("", |name| self.part(id).module.text_at(name))
    }

    pub fn name_span(&self, id: ItemId) -> Span {
        self.item(id).name_span().shifted(self.part(id).start)
    }

    pub fn function(&self, id: ItemId) -> Option<&Function> {
        self.item(id).function()
    }

    /// What the token names that is this far into a declaration.
    pub fn named_in(&self, id: ItemId, offset: u32) -> Option<ItemId> {
        self.resolved_item(id).item_named(self.item(id).span.start + offset)
    }

    /// The items that this one names, each with the first token that does.
    pub fn mentioned(&self, id: ItemId) -> impl Iterator<Item = (u32, ItemId)> {
        let (Part { start, module, .. }, item) = (self.part(id), self.item(id));
        let tokens =
            module.mentions_of(item).iter().copied().chain(std::iter::repeat(item.name_span().start));
        tokens.zip(self.all_meanings(id)).filter_map(move |(token, &meaning)| match meaning {
            Meaning::Item(id) => Some((start + token, id)),
            _ => None,
        })
    }

    /// The position of the part that has a token.
    pub fn part_position(&self, token: u32) -> usize {
        self.parts.partition_point(|part| part.start <= token) - 1
    }

    pub fn part_around(&self, token: u32) -> &Part {
        &self.parts[self.part_position(token)]
    }

    /// The whole file that a token is in, even if the token is a variant's.
    pub fn file_around(&self, token: u32) -> &Part {
        let around = self.part_around(token);
        if around.is_file {
            return around;
        }
        self.parts.iter().find(|part| part.is_file && part.file == around.file).unwrap_or(around)
    }

    pub fn bytes_of(&self, span: Span) -> (&Part, Range<usize>) {
        let part = self.part_around(span.start);
        (part, part.module.bytes_of(span.shifted(part.start.wrapping_neg())))
    }

    pub fn text_at(&self, token: u32) -> &str {
        let part = self.part_around(token);
        part.module.text_at(token - part.start)
    }

    pub fn item_around(&self, token: u32) -> Option<ItemId> {
        let by_start = self.by_start.get_or_init(|| {
            let mut by_start: Vec<_> = self.ids().map(|id| (self.start(id), id)).collect();
            by_start.sort_unstable_by_key(|&(start, _)| start);
            by_start
        });
        let &(_, id) = by_start[..by_start.partition_point(|&(start, _)| start <= token)].last()?;
        (token < self.part(id).start + self.item(id).span.end).then_some(id)
    }

    pub fn item_named(&self, token: u32) -> Option<ItemId> {
        self.item_around(token).and_then(|id| self.named_in(id, token - self.start(id)))
    }
}
