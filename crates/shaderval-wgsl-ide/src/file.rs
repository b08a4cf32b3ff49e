//! One file, with all its branches and what it imports.

use std::ops::Range;
use std::sync::Arc;

use rowan::GreenNode;
use rustc_hash::FxHashMap;
use shaderval_engine::editor::Document;
use shaderval_engine::{Db, ImportedFile};
use shaderval_options::Options;
use shaderval_wgsl::check::{Known, Probe};
use shaderval_wgsl::link::navigator::{Named, Navigator};
use shaderval_wgsl::link::{self, input_with, parse_import};
use shaderval_wgsl::permutations::chosen::Chosen;
use shaderval_wgsl::preprocessed::{all_branches, flavour_of, scan};
use shaderval_wgsl::resolve::Resolved;
use shaderval_wgsl::shader::ItemId;
use shaderval_wgsl::unit::Unit;
use shaderval_wgsl_syntax::preprocessor::{Branch, Flavour};
use shaderval_wgsl_syntax::{Module, Segments, Span, Syntax, TokenKind};

use crate::tree::{self, Node};
use crate::words::{Word, words};

/// The grammar that a file with these options is formatted by.
pub fn syntax_of(options: &Options) -> Syntax {
    if options.wesl.root.is_some() && !options.wesl.preprocessing.is_on() {
        Syntax::Wesl
    } else {
        Syntax::Wgsl
    }
}

/// The input that has the document's text. If the checks have this text, it is theirs.
pub fn input_of(document: Document<'_>) -> ImportedFile {
    const BYTE_ORDER_MARK: &str = "\u{FEFF}";
    // Decoding removes one mark, and a document's offsets count its own.
    let spare_mark = if document.text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
    input_with(document.db, document.path, [spare_mark, document.text].concat().as_bytes())
}

fn parsed(db: &dyn Db, input: ImportedFile, flavour: Option<Flavour>) -> &Arc<Module> {
    match flavour {
        Some(flavour) => all_branches(db, input, flavour),
        None => parse_import(db, input),
    }
}

/// The document with all its branches. Each byte is where it is in the document.
pub fn module_of(document: Document<'_>) -> &Arc<Module> {
    parsed(document.db, input_of(document), flavour_of(&document.options.wesl.preprocessing))
}

/// The lossless tree, and what each token is in it. Only open files have one, so few are kept.
#[salsa::tracked(no_eq, lru = 16)]
fn parse_tree(db: &dyn Db, input: ImportedFile, flavour: Option<Flavour>) -> Arc<Parsed> {
    let text = parsed(db, input, flavour).text.to_string();
    let (module, root) = tree::parse(text, flavour.map_or(Syntax::Wesl, Flavour::syntax));
    Arc::new(Parsed { words: words(&module, &root).into(), green: root.green().into_owned() })
}

struct Parsed {
    green: GreenNode,
    words: Arc<[Word]>,
}

pub fn tree_of(document: Document<'_>) -> Node {
    let flavour = flavour_of(&document.options.wesl.preprocessing);
    Node::new_root(parse_tree(document.db, input_of(document), flavour).green.clone())
}

/// An open document, with its two trees.
pub struct File<'a> {
    pub document: Document<'a>,
    pub module: Arc<Module>,
    pub root: Node,
    /// What each token is.
    pub words: Arc<[Word]>,
    pub navigator: Navigator<'a>,
    /// The first permutation.
    pub chosen: Chosen,
    /// The branches of naga_oil's conditions, which choose between imports.
    branches: Vec<Branch>,
}

/// The file's declarations under one choice of features.
pub struct View {
    pub resolved: Arc<Resolved>,
    /// The declarations in the file itself, each with its first byte, in order.
    by_start: Vec<(usize, ItemId)>,
}

impl<'a> File<'a> {
    pub fn new(document: Document<'a>) -> Self {
        let (Document { db, options, path, .. }, input) = (document, input_of(document));
        let flavour = flavour_of(&options.wesl.preprocessing);
        let tree = parse_tree(db, input, flavour);
        Self {
            document,
            module: Arc::clone(parsed(db, input, flavour)),
            root: Node::new_root(tree.green.clone()),
            words: Arc::clone(&tree.words),
            navigator: Navigator::new(db, options, path, input),
            chosen: Chosen::new(&options.wesl),
            branches: match flavour {
                Some(Flavour::NagaOil) => scan(db, input).branches(Flavour::NagaOil),
                _ => Vec::new(),
            },
        }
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
        self.switching_on(token, &self.chosen)
    }

    fn branch_around(&self, token: u32) -> Option<usize> {
        Branch::innermost(&self.branches, self.bytes(token).start)
    }

    /// `base`, with some features changed so that a token is on.
    fn switching_on(&self, token: u32, base: &Chosen) -> Chosen {
        match self.branch_around(token) {
            Some(branch) => {
                let template = scan(self.document.db, self.navigator.root().input(self.document.db));
                base.with_branch_on(template, Flavour::NagaOil, &self.branches, branch)
            }
            None => base.with_on(&self.module, self.module.region_around(token)),
        }
    }

    /// Also gives the id of `item`, which need not be used.
    pub fn view(&self, chosen: Chosen, item: Option<(link::File<'a>, u32)>) -> (View, Option<ItemId>) {
        let (shader, added) = self.navigator.shader(&chosen, item);
        let resolved = Arc::new(Resolved::new(shader, &self.document.options.wgsl));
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
            let region = (self.module.region_around(token), self.branch_around(token));
            let group = *by_region.entry(region).or_insert_with(|| {
                let chosen = self.switching_on(token, base);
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
    pub fn unit(&self, file: link::File<'a>, position: u32, token: u32) -> Unit {
        let (chosen, module) = (self.chosen_at(token), self.navigator.module_of(file));
        let regions = module.items[position as usize].inner_regions.clone();
        Unit::new(module, position, &module.switches(regions, &mut |name| chosen.feature(name)))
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
    pub fn follow(&mut self, token: u32, path: &[Range<usize>], is_whole: bool) -> Named<'a> {
        let chosen = self.chosen_at(token);
        let names: Vec<_> = path.iter().map(|name| &self.module.text[name.clone()]).collect();
        match self.words[token as usize] {
            _ if names.is_empty() => Named::Unknown,
            Word::Import => self.navigator.follow_import(&names, is_whole, &chosen),
            _ => self.navigator.bind(&names, is_whole, &chosen),
        }
    }

    /// What a name within a token means, where no local hides it.
    pub fn bind(&mut self, token: u32, name: &Range<usize>) -> Named<'a> {
        let path = self.path_of(token);
        let count =
            path.iter().position(|segment| segment == name).map_or(path.len(), |position| position + 1);
        self.follow(token, &path[..count], count == path.len())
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
