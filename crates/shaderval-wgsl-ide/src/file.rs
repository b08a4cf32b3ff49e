//! One file, with all its branches and what it imports.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use shaderval_engine::editor::Document;
use shaderval_engine::imports;
use shaderval_options::Options;
use shaderval_wgsl::Wesl;
use shaderval_wgsl::check::{Known, Probe};
use shaderval_wgsl::preprocessed::Editing;
use shaderval_wgsl::resolve::Resolved;
use shaderval_wgsl::shader::ItemId;
use shaderval_wgsl::unit::Unit;
use shaderval_wgsl::wesl::chosen::Chosen;
use shaderval_wgsl::wesl::files::{FileId, Files};
use shaderval_wgsl::wesl::link::{Choice, Linker};
use shaderval_wgsl::wesl::names::{Binding, Names, Target};
use shaderval_wgsl::wesl::source::Source;
use shaderval_wgsl_syntax::{Module, Segments, Span, Syntax, TokenKind};

use crate::tree::{self, Node};
use crate::words::{Word, words};

/// The grammar that a file with these options is formatted by. That of WGSL refuses a preprocessor's directives.
pub fn syntax_of(options: &Options) -> Syntax {
    if options.wesl.root.is_some() && !options.wesl.preprocessing.is_on() {
        Syntax::Wesl
    } else {
        Syntax::Wgsl
    }
}

/// Without a tree. It is the parse that the checks have, if they have this text.
pub fn source(document: Document<'_>) -> Arc<Source> {
    if let Some(editing) = Editing::new(document.text, document.options) {
        return Source::of(shaderval_wgsl_syntax::parse(editing.text(), editing.flavour.syntax())).into();
    }
    let shared = Wesl::source(document.db, document.path, document.text.as_bytes()).ok();
    shared
        .filter(|source| *source.module.text == document.text)
        .unwrap_or_else(|| Arc::new(Source::new(document.text.to_owned())))
}

/// The tree of all its branches. Each byte is where it is in the document.
pub fn tree_of(document: Document<'_>) -> (Module, Node) {
    match Editing::new(document.text, document.options) {
        Some(editing) => tree::parse(editing.text(), editing.flavour.syntax()),
        None => tree::parse(document.text.to_owned(), Syntax::Wesl),
    }
}

pub struct File<'a> {
    pub document: Document<'a>,
    pub module: Arc<Module>,
    pub root: Node,
    /// By token.
    pub words: Vec<Word>,
    linker: Linker<'a>,
    /// The first permutation.
    pub chosen: Chosen,
}

/// The file's declarations under one choice of features.
pub struct View {
    pub resolved: Arc<Resolved>,
    /// Those in the file itself, each with its first byte, in order.
    by_start: Vec<(usize, ItemId)>,
}

impl<'a> File<'a> {
    pub fn new(document: Document<'a>) -> Self {
        let (module, root) = tree_of(document);
        let source = Arc::new(Source::of(module));
        let module = Arc::clone(&source.module);
        let Document { db, options, path, .. } = document;
        let mut names = match Editing::new(document.text, options) {
            Some(editing) => editing.names(db, options, path, source),
            None => {
                let load = Box::new(move |input| imports::parsed::<Wesl>(db, input));
                Names::new(Files::new(db, load, &options.wesl, path, source), options.wgsl.dialect)
            }
        };
        names.is_lenient = true;
        Self {
            document,
            words: words(&module, &root),
            module,
            root,
            linker: Linker::new(names, true, true),
            chosen: Chosen::new(&options.wesl),
        }
    }

    pub fn files(&self) -> &Files<'a> {
        &self.linker.names.files
    }

    pub fn is_wesl(&self) -> bool {
        syntax_of(self.document.options) == Syntax::Wesl
    }

    pub fn bytes(&self, token: u32) -> Range<usize> {
        self.module.bytes_of(Span::of(token))
    }

    /// The word or number that a cursor touches.
    pub fn token_at(&self, offset: usize) -> Option<u32> {
        let touches = |&token: &u32| {
            let kind = self.module.kind_at(token);
            let bytes = self.bytes(token);
            (kind.is_word() || matches!(kind, TokenKind::Qualified | TokenKind::Number))
                && (bytes.start..=bytes.end).contains(&offset)
        };
        [offset, offset.saturating_sub(1)].map(|byte| self.module.token_after(byte)).into_iter().find(touches)
    }

    pub fn chosen_at(&self, token: u32) -> Chosen {
        self.chosen.with_on(&self.module, self.module.region_around(token))
    }

    /// Also gives the id of `item`, which need not be used.
    pub fn view(&mut self, mut chosen: Chosen, item: Option<(FileId, u32)>) -> (View, Option<ItemId>) {
        let (shader, added) = self.linker.link_with(item, &mut chosen);
        let resolved = Arc::new(Resolved::new(shader, &self.document.options.wgsl, None));
        let start = |id| (resolved.part(id).module.bytes_of(resolved.item(id).span).start, id);
        let mut by_start: Vec<_> =
            resolved.ids().filter(|&id| resolved.part(id).path.is_none()).map(start).collect();
        by_start.sort_unstable_by_key(|&(byte, _)| byte);
        (View { resolved, by_start }, added)
    }

    pub fn view_at(&mut self, token: u32) -> View {
        self.view(self.chosen_at(token), None).0
    }

    /// Asks about tokens, which are in order, each under features that switch it on. A branch may use what only
    /// another feature declares, so what has no answer is asked about again with all features on.
    pub fn ask_each<T>(
        &mut self,
        tokens: Vec<u32>,
        ask: impl Fn(&View, &mut Probe<'_>, usize) -> Option<T>,
    ) -> Vec<(u32, T)> {
        let mut answers = Vec::new();
        let mut open = tokens;
        let has_features = !self.module.regions.is_empty() || !self.module.imports.is_empty();
        for base in
            [Some(self.chosen.clone()), has_features.then(|| self.chosen.with_all_on())].into_iter().flatten()
        {
            for (chosen, tokens) in self.by_choice(std::mem::take(&mut open), &base) {
                let view = self.view(chosen, None).0;
                let item = |token| view.item_at(self.bytes(token).start);
                for tokens in tokens.chunk_by(|&first, &second| item(first) == item(second)) {
                    let Some(mut probe) = view.probe(self.bytes(tokens[0]).start) else { continue };
                    for &token in tokens {
                        match ask(&view, &mut probe, self.bytes(token).start) {
                            Some(answer) => answers.push((token, answer)),
                            None => open.push(token),
                        }
                    }
                }
            }
            open.sort_unstable();
        }
        answers
    }

    /// Groups tokens by the change to `base` that switches them on.
    fn by_choice(&self, tokens: Vec<u32>, base: &Chosen) -> Vec<(Chosen, Vec<u32>)> {
        let mut groups = Vec::<(Chosen, Vec<u32>)>::new();
        let mut by_region = FxHashMap::default();
        for token in tokens {
            let region = self.module.region_around(token);
            let group = *by_region.entry(region).or_insert_with(|| {
                let chosen = base.with_on(&self.module, region);
                groups.iter().position(|(known, _)| *known == chosen).unwrap_or_else(|| {
                    groups.push((chosen, Vec::new()));
                    groups.len() - 1
                })
            });
            groups[group].1.push(token);
        }
        groups
    }

    /// An item of some file, under the features that switch a token on.
    pub fn unit(&mut self, file: FileId, position: u32, token: u32) -> Arc<Unit> {
        let mut chosen = self.chosen_at(token);
        let source = &self.linker.names.files[file].source;
        let regions = source.module.items[position as usize].inner_regions.clone();
        let switches = source.module.switches(regions, &mut |name| chosen.feature(name));
        self.linker.units.get(file.0 as u32, source, position, switches)
    }

    /// The names of the path that a token is part of. In an import, those before its braces count too.
    pub fn path_of(&self, token: u32) -> Segments {
        let module = &self.module;
        let in_token = module.segments(token);
        if self.words[token as usize] != Word::Import {
            return in_token;
        }
        // The imports are in the order of the text, and the first from here on has this token in its path.
        let import = module.imports.get(module.imports.partition_point(|import| import.token() < token));
        let path = import.map(|import| (import.alias, module.import_segments(import)));
        let has_token = |(alias, path): &(Option<u32>, Segments)| {
            *alias == Some(token) || in_token.last().is_some_and(|last| path.contains(last))
        };
        path.filter(has_token).map_or(in_token, |(_, path)| path)
    }

    /// What the first names of the path at a token lead to. `is_whole` says that no name follows them.
    pub fn follow(&mut self, token: u32, path: &[Range<usize>], is_whole: bool) -> Binding {
        let mut chosen = self.chosen_at(token);
        let features = &mut |name: &str| chosen.feature(name);
        let names = &mut self.linker.names;
        if self.words[token as usize] != Word::Import {
            return names.bind(FileId::ROOT, path, is_whole, features);
        }
        let item =
            is_whole.then(|| names.follow(FileId::ROOT, None, path, true, features)).filter(Result::is_ok);
        let target = item.unwrap_or_else(|| names.follow(FileId::ROOT, None, path, false, features));
        Binding::Declared { target, import: None, rival: None }
    }

    /// What a name within a token means, where no local hides it.
    pub fn bind(&mut self, token: u32, name: &Range<usize>) -> Binding {
        let path = self.path_of(token);
        let count =
            path.iter().position(|segment| segment == name).map_or(path.len(), |position| position + 1);
        if count == 0 { Binding::Unknown } else { self.follow(token, &path[..count], count == path.len()) }
    }

    /// The files whose declarations are in scope without being named: through wildcards, or as they are included.
    pub fn open_files(&mut self) -> Vec<FileId> {
        let names = &mut self.linker.names;
        let mut files: Vec<_> =
            names.one_scope.iter().copied().filter(|&file| file != FileId::ROOT).collect();
        let wildcards = self.module.wildcards.iter();
        files.extend(
            wildcards.filter_map(|wildcard| names.wildcard_file(FileId::ROOT, wildcard, &mut |_| true).ok()),
        );
        files
    }

    pub fn module_file(&mut self, target: &Target) -> Option<FileId> {
        let &Target::Module(module) = target else { return None };
        self.linker.names.files.file_of(module, true).ok()?
    }

    pub fn path_of_file(&self, file: FileId) -> PathBuf {
        self.files()[file].path.clone()
    }
}

impl View {
    /// The declaration that holds a byte, or whose syntax error comes before it.
    pub fn item_at(&self, byte: usize) -> Option<ItemId> {
        self.by_start[..self.by_start.partition_point(|&(start, _)| start <= byte)].last().map(|&(_, id)| id)
    }

    pub fn probe(&self, byte: usize) -> Option<Probe<'_>> {
        self.item_at(byte).map(|id| self.resolved.probe(id))
    }

    pub fn known(&self, id: ItemId) -> Option<Known> {
        self.resolved.global(id)?.known()
    }
}
