//! What may be typed at a place.

use std::collections::BTreeSet;
use std::ops::Range;

use shaderval_engine::editor::{Completion, Completions, Document, Kind};
use shaderval_options::Dialect;
use shaderval_wgsl::check::{attribute_names, words_of};
use shaderval_wgsl::finding::Wanted;
use shaderval_wgsl::link::CONSTANTS;
use shaderval_wgsl::link::navigator::Named;
use shaderval_wgsl::predeclared::{Generator, Predeclared};
use shaderval_wgsl::types::{SWIZZLE_LETTERS, Type};
use shaderval_wgsl_syntax::{Item, Module, NodeKind, TokenKind, Visibility};

use crate::classes::kind_of_predeclared;
use crate::file::File;
use crate::spelling::{head, kind_of};
use crate::tree::{self, Leaf, Node, bytes, leaf_at, position_in};
use crate::words::{Word, keyword_of};

/// Stands at the cursor, so that there is always a word there, and `a.` parses. No keyword has it.
const PLACEHOLDER: &str = "Q";
/// A `<` begins a template list only once its `>` is there. These close up to two that are being typed.
const CLOSED_PLACEHOLDERS: [&str; 2] = ["Q>>", "Q>"];

const LONGEST_SWIZZLE: usize = 4;
const ITEM_KEYWORDS: &str = "fn struct const var override alias const_assert enable requires diagnostic";
const STATEMENT_KEYWORDS: &str =
    "let var const return if else for while loop switch break continue continuing discard const_assert";
const VALUES: &[Wanted] = &[Wanted::Value, Wanted::Callable];

/// What a place takes: kinds of names, and keywords.
#[derive(Clone, Copy)]
struct Place {
    wanted: &'static [Wanted],
    keywords: &'static str,
}

impl Place {
    const fn of(wanted: &'static [Wanted]) -> Self {
        Self { wanted, keywords: "" }
    }

    fn takes(self, test: impl Fn(Wanted) -> bool) -> bool {
        self.wanted.iter().copied().any(test)
    }
}

pub fn at(document: Document<'_>, offset: usize) -> Completions {
    let (before, after) = document.text.split_at(offset);
    let dialect = document.options.wgsl.dialect;
    let word_end = after.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(after.len());
    let with = |placeholder| [before, placeholder, &after[word_end..]].concat();
    let is_in_template = |text: &String| {
        let root = tree::parse(text.clone(), shaderval_wgsl_syntax::Syntax::Wesl).1;
        let name = leaf_at(&root, offset).and_then(|leaf| leaf.parent());
        name.and_then(|name| template_argument(&name, dialect)).is_some()
    };
    let line = before.rsplit(['\n', ';']).next().unwrap_or_default();
    let open_lists = line.matches('<').count().saturating_sub(line.matches('>').count());
    let closed =
        CLOSED_PLACEHOLDERS.into_iter().filter(|closed| closed.len() - PLACEHOLDER.len() <= open_lists);
    let candidates = (open_lists > 0).then_some(PLACEHOLDER).into_iter().chain(closed);
    let text = candidates.map(with).find(is_in_template);
    let text = text.unwrap_or_else(|| with(PLACEHOLDER));
    File::new(Document { text: &text, ..document }).completions(offset).unwrap_or_default()
}

/// What a name must be, if it is a template argument of something that takes such.
fn template_argument(name: &Node, dialect: Dialect) -> Option<&'static [Wanted]> {
    use Wanted::{Access, Format, Space, Type};
    let list = name.parent().filter(|list| list.kind() == tree::Kind::Node(NodeKind::TemplateList))?;
    let position = position_in(&list, bytes(name.text_range()).start);
    let owner = keyword_of(&list.parent()?)?;
    let by_position: &[&[Wanted]] = match Predeclared::named(owner.text(), dialect) {
        Some(Predeclared::Generator(Generator::Pointer)) => &[&[Space], &[Type], &[Access]],
        Some(Predeclared::Generator(Generator::StorageTexture(_))) => &[&[Format], &[Access]],
        Some(Predeclared::Generator(Generator::Array | Generator::Bindings)) => &[&[Type], VALUES],
        Some(Predeclared::Generator(Generator::Buffer)) => &[VALUES],
        Some(Predeclared::Generator(_) | Predeclared::Function(_)) => &[&[Type]],
        _ if list.parent()?.kind() != tree::Kind::Node(NodeKind::Name) => &[&[Space], &[Access]],
        _ => return None,
    };
    Some(by_position.get(position).copied().unwrap_or_default())
}

/// The place in the syntax of a word that is a name, or that the parser could make nothing of.
fn place_of(leaf: &Leaf, dialect: Dialect) -> Option<Place> {
    let is = |node: &Node, kind| node.kind() == tree::Kind::Node(kind);
    let begun = |kind| {
        leaf.parent_ancestors()
            .find(|node| is(node, kind))
            .filter(|node| node.text_range().start() == leaf.text_range().start())
    };
    let parent = leaf.parent()?;
    if begun(NodeKind::Statement).is_some() {
        return Some(Place { wanted: VALUES, keywords: STATEMENT_KEYWORDS });
    }
    if is(&parent, NodeKind::Name) && !begun(NodeKind::Error).is_some_and(|error| is_in_cases(&error)) {
        let is_type = parent.parent().is_some_and(|outer| is(&outer, NodeKind::Type));
        let in_expression = Place { wanted: VALUES, keywords: "true false" };
        return Some(if is_type {
            Place::of(&[Wanted::Type])
        } else {
            template_argument(&parent, dialect).map_or(in_expression, Place::of)
        });
    }
    let error = leaf.parent_ancestors().find(|node| is(node, NodeKind::Error))?;
    if is_in_cases(&error) {
        return Some(Place { wanted: &[], keywords: "case default" });
    }
    let before =
        std::iter::successors(leaf.prev_token(), Leaf::prev_token).find(|before| !before.kind().is_trivia());
    let follows_attributes = error.prev_sibling().is_some_and(|sibling| is(&sibling, NodeKind::Attribute));
    let follows_item = before.is_none_or(|before| {
        matches!(before.kind(), tree::Kind::Token(TokenKind::Semicolon | TokenKind::BraceRight))
    });
    (follows_item || follows_attributes).then_some(Place { wanted: &[], keywords: ITEM_KEYWORDS })
}

/// Whether the parser passed over this because it wanted a `case`.
fn is_in_cases(error: &Node) -> bool {
    let cases = error.prev_sibling().filter(|before| before.kind() == tree::Kind::Node(NodeKind::CaseList));
    let last = cases.and_then(|cases| cases.last_token()).map(|last| last.kind());
    matches!(last, Some(tree::Kind::Token(TokenKind::BraceLeft | TokenKind::BraceRight)))
}

fn all<'a>(names: impl IntoIterator<Item = &'a str>, kind: Kind) -> Vec<Completion> {
    names.into_iter().map(|name| Completion::new(name, kind)).collect()
}

fn declarations(module: &Module, is_wanted: impl Fn(&Item) -> bool) -> impl Iterator<Item = Completion> {
    module.items.iter().filter(move |item| is_wanted(item)).filter_map(|item| {
        let name = item.name?;
        Some(
            Completion::new(module.text_at(name), kind_of(module, name)).with_detail(head(module, item.span)),
        )
    })
}

/// A swizzle can go on with any of its letters.
fn members(owner: &Type, typed: &str) -> Vec<Completion> {
    let mut members = owner.members();
    if let &Type::Vector(width @ 2.., scalar) = owner {
        let is_begun = |letters: &&str| !typed.is_empty() && typed.chars().all(|c| letters.contains(c));
        for letters in SWIZZLE_LETTERS.map(|letters| &letters[..width.into()]).into_iter().filter(is_begun) {
            let longer = letters.chars().map(|letter| format!("{typed}{letter}"));
            let swizzles = longer.chain([typed.to_owned()]).filter(|name| name.len() <= LONGEST_SWIZZLE);
            members.extend(swizzles.map(|name| (name.clone(), Type::Vector(name.len() as u8, scalar))));
        }
    }
    members.into_iter().map(|(name, ty)| Completion::new(name, Kind::Field).with_detail(ty)).collect()
}

impl File<'_> {
    fn completions(&mut self, offset: usize) -> Option<Completions> {
        let module = self.module.clone();
        let dialect = self.document.options.wgsl.dialect;
        let leaf = leaf_at(&self.root, offset)
            .filter(|leaf| leaf.kind() == tree::Kind::Token(TokenKind::Identifier))?;
        let start = bytes(leaf.text_range()).start;
        let token = module.token_after(offset);
        if leaf.prev_token().is_some_and(|before| before.kind() == tree::Kind::Token(TokenKind::Number)) {
            return None;
        }
        let before: Vec<_> = self.path_of(token).into_iter().take_while(|name| name.start < start).collect();
        let items = match self.words[token as usize] {
            Word::Member => {
                let owner = self.ask_each(vec![token], |_, probe, byte| probe.owner(byte)).pop()?.1;
                members(&owner, &module.text[start..offset])
            }
            Word::Attribute => {
                let conditions = ["if", "elif", "else"].into_iter().filter(|_| self.is_wesl());
                all(attribute_names(dialect).chain(conditions), Kind::Attribute)
            }
            Word::Feature => self.features(token),
            Word::Argument => {
                let list = leaf.parent()?;
                let keyword = keyword_of(&if list.kind() == tree::Kind::Node(NodeKind::WordList) {
                    list.parent()?
                } else {
                    list.clone()
                })?;
                all(words_of(keyword.text(), position_in(&list, start), dialect), Kind::Enumerant)
            }
            Word::Import if before.is_empty() => self.packages(),
            Word::Import => return self.in_module(token, &before, start, |_| true),
            Word::Free if !before.is_empty() => {
                let place = place_of(&leaf.parent()?.first_token()?, dialect)?;
                return self
                    .in_module(token, &before, start, |item| place.takes(|wanted| wanted.takes_item(item)));
            }
            Word::Free | Word::Other | Word::Local { declares: false, .. } => {
                self.names_at(token, place_of(&leaf, dialect)?)
            }
            Word::Global | Word::Field(_) | Word::Local { declares: true, .. } => return None,
        };
        Some(Completions { start, items, folder: None })
    }

    /// The features that this file tests elsewhere, and those that the configuration knows.
    fn features(&self, typed: u32) -> Vec<Completion> {
        let options = &self.document.options.wesl;
        let declared = options.permutations.iter().flat_map(|table| table.features());
        let tested =
            self.module.features().filter(|&token| token != typed).map(|token| self.module.text_at(token));
        all(tested.chain(declared).chain(options.features.keys().map(String::as_str)), Kind::Feature)
    }

    /// The names that come next in naga_oil's import paths.
    fn after_import_path(&self, prefix: &str) -> Vec<Completion> {
        let rests = self.navigator.import_paths().filter_map(|(path, _)| path.strip_prefix(prefix));
        all(rests.filter_map(|rest| rest.split("::").next()).collect::<BTreeSet<_>>(), Kind::Module)
    }

    fn packages(&self) -> Vec<Completion> {
        if self.navigator.is_naga_oil() {
            return self.after_import_path("");
        }
        let named = self.navigator.packages().into_keys().map(String::as_str);
        all(named.chain(["package", "super", CONSTANTS]), Kind::Module)
    }

    /// What may follow the names of `path`.
    fn in_module(
        &mut self,
        token: u32,
        path: &[Range<usize>],
        start: usize,
        is_wanted: impl Fn(&Item) -> bool,
    ) -> Option<Completions> {
        match self.follow(token, path, false) {
            Named::Module(module) => {
                let file = self.navigator.file_of(&module);
                let is_offered = |item: &Item| item.visibility != Visibility::Private && is_wanted(item);
                let mut items = Vec::new();
                if let Some(offering) = file.map(|file| self.navigator.module_of(file)) {
                    let passed_on = offering.imports.iter().filter(|import| import.is_public);
                    items.extend(declarations(offering, is_offered));
                    items.extend(all(passed_on.map(|import| offering.imported_name(import)), Kind::Variable));
                }
                if self.navigator.is_naga_oil() {
                    items.extend(self.after_import_path(&(module.import_path() + "::")));
                    return Some(Completions { start, items, folder: None });
                }
                Some(Completions { start, items, folder: Some(module.path.clone()) })
            }
            Named::Constants => {
                let names = self.document.options.wesl.constants.keys().map(String::as_str);
                Some(Completions { start, items: all(names, Kind::Constant), folder: None })
            }
            _ => None,
        }
    }

    /// The innermost first.
    fn names_at(&mut self, token: u32, place: Place) -> Vec<Completion> {
        let mut items =
            if place.wanted.contains(&Wanted::Value) { self.locals_at(token) } else { Vec::new() };
        let takes_item = |item: &Item| place.takes(|wanted| wanted.takes_item(item));
        items.extend(declarations(&self.module, takes_item));
        if place.takes(Wanted::takes_imports) {
            items.extend(self.imported(takes_item));
            for file in self.navigator.open_files() {
                let is_offered = |item: &Item| item.visibility != Visibility::Private && takes_item(item);
                items.extend(declarations(self.navigator.module_of(file), is_offered));
            }
        }
        let dialect = self.document.options.wgsl.dialect;
        let predeclared = Predeclared::names(dialect).filter_map(|name| {
            let known = Predeclared::named(name, dialect)?;
            place
                .takes(|wanted| wanted.takes_predeclared(known))
                .then(|| Completion::new(name, kind_of_predeclared(known)))
        });
        let mut predeclared: Vec<_> = predeclared.collect();
        predeclared.sort();
        items.extend(predeclared);
        items.extend(all(place.keywords.split_whitespace(), Kind::Keyword));
        if self.is_wesl() && place.takes(Wanted::takes_imports) {
            items.extend(self.packages());
        } else if self.is_wesl() && place.keywords == ITEM_KEYWORDS {
            items.extend(all(["import", "public", "private"], Kind::Keyword));
        }
        items
    }

    fn locals_at(&mut self, token: u32) -> Vec<Completion> {
        let view = self.view_at(token);
        let probe = view.probe(self.bytes(token).start);
        let module = &self.module;
        let function = module.item_from(token).and_then(Item::function);
        let local = |name: u32| Completion {
            detail: probe
                .as_ref()
                .and_then(|probe| probe.local(self.bytes(name).start))
                .map(|known| known.ty.to_string()),
            ..Completion::new(module.text_at(name), kind_of(module, name))
        };
        function
            .into_iter()
            .flat_map(|function| module.locals_at(function, token))
            .map(|found| local(found.token))
            .collect()
    }

    /// The modules that imports name, and the declarations that are wanted.
    fn imported(&mut self, is_wanted: impl Fn(&Item) -> bool) -> Vec<Completion> {
        let module = self.module.clone();
        let completion = |import| {
            let name = module.imported_name(import);
            let Named::Item { file, position } =
                self.follow(import.token(), &module.import_segments(import), true)
            else {
                return Some(Completion::new(name, Kind::Module));
            };
            let declaring = self.navigator.module_of(file);
            let item = Some(&declaring.items[position as usize]).filter(|item| is_wanted(item))?;
            Some(
                Completion::new(name, kind_of(declaring, item.name?)).with_detail(head(declaring, item.span)),
            )
        };
        module.imports.iter().filter_map(completion).collect()
    }
}
