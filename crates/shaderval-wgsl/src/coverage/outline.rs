//! A file's branches, and the places where it declares each word. Both are by bytes, so they serve WESL and
//! preprocessed files alike.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use shaderval_engine::{Db, ImportedFile};
use shaderval_wgsl_syntax::preprocessor::Flavour;
use shaderval_wgsl_syntax::{Module, Source, Span, TokenKind};

use super::assignment::Assignment;
use crate::link::definitions::{Condition, Definitions};
use crate::link::parse_import;
use crate::preprocessed::{all_branches, scan};

/// A declaration's head is taken to end after this many tokens.
const LONGEST_HEAD: u32 = 4096;

/// Some bytes that are on only under a condition.
pub struct Branch {
    pub bytes: Range<usize>,
    /// It includes the conditions of the branches around it.
    pub condition: Condition,
    parent: Option<usize>,
}

/// A file's text, and its conditional branches.
pub struct Outline {
    pub text: Arc<Source>,
    /// The branches, in the order in which they begin.
    pub branches: Vec<Branch>,
}

impl Outline {
    fn new(text: &Arc<Source>, all: impl Iterator<Item = (Range<usize>, Condition)>) -> Self {
        let mut branches = Vec::<Branch>::new();
        let mut open = Vec::<usize>::new();
        for (bytes, condition) in all {
            while open.pop_if(|outer| branches[*outer].bytes.end <= bytes.start).is_some() {}
            branches.push(Branch { bytes, condition, parent: open.last().copied() });
            open.push(branches.len() - 1);
        }
        Self { text: Arc::clone(text), branches }
    }

    /// The innermost.
    pub fn branch_at(&self, byte: usize) -> Option<&Branch> {
        let last = self.branches.partition_point(|branch| branch.bytes.start <= byte).checked_sub(1);
        let mut outward = std::iter::successors(last, |&position| self.branches[position].parent);
        outward.find_map(|position| Some(&self.branches[position]).filter(|branch| byte < branch.bytes.end))
    }

    pub fn condition_at(&self, byte: usize) -> Condition {
        self.branch_at(byte).map_or(Condition::ALWAYS, |branch| branch.condition.clone())
    }

    /// The branches that begin within some bytes.
    pub fn branches_in(&self, bytes: &Range<usize>) -> &[Branch] {
        let position = |byte| self.branches.partition_point(|branch| branch.bytes.start < byte);
        &self.branches[position(bytes.start)..position(bytes.end.max(bytes.start))]
    }
}

/// `flavour` is `None` for WESL. `constants` decide the comparisons of a preprocessor.
#[salsa::tracked(no_eq)]
pub fn outline_of(
    db: &dyn Db,
    input: ImportedFile,
    flavour: Option<Flavour>,
    constants: Definitions,
) -> Outline {
    let Some(flavour) = flavour else {
        let module = parse_import(db, input);
        let bytes = module.region_bytes().map(|(_, bytes)| bytes);
        return Outline::new(&module.text, bytes.zip(Condition::of_regions(db, module)));
    };
    let template = scan(db, input);
    let branches = template.branches(flavour);
    let conditions = Condition::of_template(db, template, flavour, &constants);
    Outline::new(&template.text, branches.into_iter().map(|branch| branch.bytes).zip(conditions))
}

/// The bytes of the outermost branches that no choice of features turns on.
pub fn never_on(outline: &Outline) -> Vec<Range<usize>> {
    let is_dead = |branch: &&Branch| !Assignment::new(Definitions::default()).require(&branch.condition);
    let mut dead: Vec<_> =
        outline.branches.iter().filter(is_dead).map(|branch| branch.bytes.clone()).collect();
    dead.dedup_by(|inner, outer| inner.start < outer.end);
    dead
}

/// What a site declares.
#[derive(Clone, PartialEq, Eq)]
pub enum SiteKind {
    Global,
    Local,
    /// It holds the name of the member's struct.
    Member(String),
}

/// A place that declares a word.
pub struct Site {
    pub kind: SiteKind,
    /// The bytes from the word to the end of the declaration, without a function's body.
    pub bytes: Range<usize>,
}

/// The places in a file that may declare a name, in any branch.
#[derive(Default)]
pub struct Sites {
    pub by_word: FxHashMap<String, Vec<Site>>,
    /// The first bytes of the wildcards, inclusions and directives, which may bear on any word.
    pub of_any_word: Vec<usize>,
}

/// The end of the declaration whose name is at `token`.
fn end_of_head(module: &Module, token: u32, keyword: TokenKind) -> u32 {
    use TokenKind::*;
    let is_end = |&end: &u32| match (keyword, module.kind_at(end)) {
        (_, End | Semicolon | BraceRight) => true,
        (Struct, _) => false,
        (Colon, Colon) => end > token + 1,
        (_, kind) => kind == BraceLeft,
    };
    (token..token + LONGEST_HEAD).find(is_end).unwrap_or(token + LONGEST_HEAD)
}

/// It reads tokens, as all the branches of a preprocessed file together need not parse.
#[salsa::tracked(no_eq)]
pub fn sites(db: &dyn Db, input: ImportedFile, flavour: Option<Flavour>) -> Sites {
    use TokenKind::*;
    let module = flavour.map_or_else(|| parse_import(db, input), |flavour| all_branches(db, input, flavour));
    let mut sites = Sites::default();
    let mut add = |word: &str, kind, bytes| {
        sites.by_word.entry(word.to_owned()).or_default().push(Site { kind, bytes })
    };
    let mut owner = None;
    for token in 0..module.tokens.len() as u32 {
        let keyword =
            match (module.kind_at(token.wrapping_sub(1)), module.kind_at(token), module.kind_at(token + 1)) {
                (_, Fn | Semicolon, _) => {
                    owner = None;
                    continue;
                }
                (keyword @ (Fn | Struct | Alias | Const | Override | Let | Var), Identifier, _) => keyword,
                (TemplateEnd, Identifier, _) => Var,
                (_, Identifier, Colon) => Colon,
                _ => continue,
            };
        let kind = match owner {
            Some(owner) if keyword == Colon => SiteKind::Member(module.text_at(owner).to_owned()),
            _ if matches!(keyword, Colon | Let) || module.local_at(token).is_some() => SiteKind::Local,
            _ => SiteKind::Global,
        };
        if keyword == Struct {
            owner = Some(token);
        }
        add(
            module.text_at(token),
            kind,
            module.bytes_of(Span { start: token, end: end_of_head(module, token, keyword) }),
        );
    }
    for import in &module.imports {
        add(module.imported_name(import), SiteKind::Global, module.bytes_of(Span::of(import.token())));
    }
    let template = flavour.filter(|&flavour| flavour == Flavour::Include).map(|_| scan(db, input));
    for (name, bytes) in template.iter().flat_map(|template| template.macros()) {
        add(name, SiteKind::Global, bytes);
    }
    let tokens = module.wildcards.iter().map(|wildcard| wildcard.token());
    let tokens = tokens.chain(module.directives.iter().map(|directive| directive.span.start));
    sites.of_any_word.extend(tokens.map(|token| module.bytes_of(Span::of(token)).start));
    sites.of_any_word.extend(template.iter().flat_map(|template| template.inclusions()));
    sites
}
