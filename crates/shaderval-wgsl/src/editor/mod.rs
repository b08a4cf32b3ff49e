//! Answers an editor. [`words`] tells from the tokens alone what each name is, so that it holds in every branch and
//! around syntax errors. Types come from the checks, under features that switch the place in question on.

mod completion;
mod hover;
mod mentions;
mod signature;
mod words;

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use shaderval_engine::editor::{Document, Editor, Kind, Symbol};
use shaderval_wgsl_syntax::{Item, ItemKind, Module, Segments, Span, Syntax, TokenKind, is_line_break};
use words::{Word, Words};

use crate::check::{Known, Probe};
use crate::resolve::Resolved;
use crate::shader::ItemId;
use crate::steps::with_stack;
use crate::types::Type;
use crate::wesl::chosen::{self, Chosen};
use crate::wesl::files::{FileId, Files};
use crate::wesl::link::{Choice, Linker};
use crate::wesl::names::{Binding, Names, Target};
use crate::wesl::source::Source;

pub const EDITOR: Editor = Editor {
    symbols: |document| with_stack(|| symbols(&source(document).module)),
    mentions: |document, filter| with_stack(|| File::new(document).mentions(filter)),
    hover: |document, offset| with_stack(|| File::new(document).hover(offset)),
    completions: |document, offset| with_stack(|| completion::at(document, offset)),
    signatures: |document, offset| with_stack(|| File::new(document).signatures(offset)),
    switched_off: |document| match document.options.wesl.root {
        Some(_) => with_stack(|| chosen::switched_off(&source(document).module, &document.options.wesl)),
        None => Vec::new(),
    },
    directive_place: |document| with_stack(|| directive_place(&source(document).module)),
    spell_name,
    is_line_break,
};

fn source(document: Document<'_>) -> Arc<Source> {
    let is_same = |source: &Arc<Source>| *source.module.text == document.text;
    let shared =
        crate::Wesl::source(document.db, document.path, document.text.as_bytes()).ok().filter(is_same);
    shared.unwrap_or_else(|| Arc::new(Source::new(document.text.to_owned())))
}

fn spell_name(name: &str) -> Result<String, String> {
    match shaderval_wgsl_syntax::parse(name.chars().take(1024).collect(), Syntax::Wgsl).tokens[..] {
        [word, _]
            if word.kind == TokenKind::Identifier
                && (word.end - word.start) as usize == name.len()
                && !name.contains('#') =>
        {
            Ok(name.to_owned())
        }
        [word, _] if word.kind.is_word() => Err(format!("`{name}` is a word that WGSL keeps for itself")),
        _ => Err(format!("`{name}` is not a name")),
    }
}

/// After the imports, and outside every condition.
fn directive_place(module: &Module) -> usize {
    let Some(last) = module.imports.last() else { return 0 };
    let after =
        module.tokens[last.last.token as usize..].iter().find(|token| token.kind == TokenKind::Semicolon);
    let end = after.map_or(0, |semicolon| semicolon.end as usize);
    module
        .region_bytes()
        .find(|(_, bytes)| bytes.start < end && end <= bytes.end)
        .map_or(end, |(_, bytes)| bytes.end)
}

/// The keyword that declares a name, which for a variable may have a template list between.
fn keyword_of(module: &Module, name: u32) -> TokenKind {
    let before = module.tokens[..name as usize].last().map_or(TokenKind::End, |token| token.kind);
    if before == TokenKind::TemplateEnd { TokenKind::Var } else { before }
}

fn kind_of(module: &Module, name: u32) -> Kind {
    match keyword_of(module, name) {
        TokenKind::Fn => Kind::Function,
        TokenKind::Struct => Kind::Struct,
        TokenKind::Alias => Kind::Type,
        TokenKind::Const | TokenKind::Override => Kind::Constant,
        _ => Kind::Variable,
    }
}

fn symbols(module: &Module) -> Vec<Symbol> {
    let symbol = |kind, name, span: Span, children| {
        let (name, whole) = (module.bytes_of(Span::of(name)), module.bytes_of(span));
        Symbol { kind, whole: whole.start..whole.end.max(name.end), name, children }
    };
    let of_item = |item: &Item| {
        let fields = if let ItemKind::Struct(fields) = &item.kind { &fields[..] } else { &[] };
        let fields = fields.iter().map(|field| {
            let start = field.attributes.first().map_or(field.name, |first| first.span.start);
            symbol(
                Kind::Field,
                field.name,
                Span { start, end: module.expressions[field.ty].span.end },
                Vec::new(),
            )
        });
        Some(symbol(kind_of(module, item.name?), item.name?, item.span, fields.collect()))
    };
    module.items.iter().filter_map(of_item).collect()
}

/// One file, with all its branches and what it imports.
struct File<'a> {
    document: Document<'a>,
    module: Arc<Module>,
    words: Vec<Word>,
    linker: Linker<'a>,
    chosen: Chosen,
}

/// The file's declarations under one choice of features.
struct View {
    resolved: Arc<Resolved>,

    /// The file's own, each with its first byte, in order.
    own: Vec<(usize, ItemId)>,
}

impl<'a> File<'a> {
    fn new(document: Document<'a>) -> Self {
        let source = source(document);
        let module = Arc::clone(&source.module);
        let mut names = Names::new(
            Files::new(
                document.db,
                shaderval_engine::imports::parsed::<crate::Wesl>,
                &document.options.wesl,
                document.path,
                source,
            ),
            document.options.wgsl.dialect,
        );
        names.is_lenient = true;
        let (words, chosen) = (Words::of(&module, u32::MAX).all, Chosen::new(&document.options.wesl));
        Self { document, module, words, linker: Linker::new(names, true, true), chosen }
    }

    fn bytes(&self, token: u32) -> Range<usize> {
        self.module.bytes_of(Span::of(token))
    }

    fn kind(&self, token: u32) -> TokenKind {
        self.module.tokens.get(token as usize).map_or(TokenKind::End, |token| token.kind)
    }

    /// The word or number that a cursor touches.
    fn token_at(&self, offset: usize) -> Option<u32> {
        let touches = |&token: &u32| {
            let (kind, bytes) = (self.kind(token), self.bytes(token));
            (kind.is_word() || matches!(kind, TokenKind::Qualified | TokenKind::Number))
                && (bytes.start..=bytes.end).contains(&offset)
        };
        [offset, offset.saturating_sub(1)].map(|byte| self.module.token_after(byte)).into_iter().find(touches)
    }

    fn chosen_at(&self, token: u32) -> Chosen {
        self.chosen.with_on(&self.module, self.module.region_around(token))
    }

    /// Also gives the id of `item`, which need not be used.
    fn view(&mut self, mut chosen: Chosen, item: Option<(FileId, u32)>) -> (View, Option<ItemId>) {
        let (shader, added) = self.linker.link_with(item, &mut chosen);
        let resolved = Arc::new(Resolved::new(shader, &self.document.options.wgsl, None));
        let place = |id| (resolved.part(id).module.bytes_of(resolved.item(id).span).start, id);
        let mut own: Vec<_> =
            resolved.ids().filter(|&id| resolved.part(id).path.is_none()).map(place).collect();
        own.sort_unstable_by_key(|&(byte, _)| byte);
        (View { resolved, own }, added)
    }

    fn view_at(&mut self, token: u32) -> View {
        self.view(self.chosen_at(token), None).0
    }

    /// The names of the path that a token is part of. In an import, those before its braces count too.
    fn path_of(&self, token: u32) -> Segments {
        let (module, own) = (&self.module, self.module.segments(token));
        let is_within = |path: &Segments| own.last().is_some_and(|last| path.contains(last));
        let imports = module.imports.iter().filter(|_| self.words[token as usize] == Word::Import);
        match imports.clone().find(|import| import.alias == Some(token)) {
            Some(import) => module.import_segments(import),
            None => imports.map(|import| module.import_segments(import)).find(is_within).unwrap_or(own),
        }
    }

    /// What the first names of the path at a token lead to. `is_whole` says that no name follows them.
    fn follow(&mut self, token: u32, path: &[Range<usize>], is_whole: bool) -> Binding {
        let (mut chosen, is_import) = (self.chosen_at(token), self.words[token as usize] == Word::Import);
        let (names, features) = (&mut self.linker.names, &mut |name: &str| chosen.feature(name));
        if !is_import {
            return names.bind(FileId::ROOT, path, is_whole, features);
        }
        let item =
            is_whole.then(|| names.follow(FileId::ROOT, None, path, true, features)).filter(Result::is_ok);
        let target = item.unwrap_or_else(|| names.follow(FileId::ROOT, None, path, false, features));
        Binding::Declared { target, import: None, rival: None }
    }

    /// What a name within a token means, where no local hides it.
    fn bind(&mut self, token: u32, name: &Range<usize>) -> Binding {
        let path = self.path_of(token);
        let count = path.iter().position(|own| own == name).map_or(path.len(), |position| position + 1);
        if count == 0 { Binding::Unknown } else { self.follow(token, &path[..count], count == path.len()) }
    }

    fn module_file(&mut self, target: &Target) -> Option<FileId> {
        let &Target::Module(module) = target else { return None };
        self.linker.names.files.file_of(module, true).ok()?
    }

    fn path_of_file(&self, file: FileId) -> PathBuf {
        self.linker.names.files[file].path.clone()
    }
}

impl View {
    /// The declaration that holds a byte, or whose syntax error comes before it.
    fn item_at(&self, byte: usize) -> Option<ItemId> {
        self.own[..self.own.partition_point(|&(start, _)| start <= byte)].last().map(|&(_, id)| id)
    }

    fn probe(&self, byte: usize) -> Option<Probe<'_>> {
        self.item_at(byte).map(|id| self.resolved.probe(id))
    }

    fn known(&self, id: ItemId) -> Option<Known> {
        self.resolved.global(id)?.known()
    }

    fn declaration_of(&self, ty: &Type) -> Option<ItemId> {
        let Type::Struct(whole) = ty else { return None };
        self.resolved.struct_with(whole.key)
    }
}
