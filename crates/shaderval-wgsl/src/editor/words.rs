//! What each word is, from the tokens alone.

use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_wgsl_syntax::TokenKind::{self, *};
use shaderval_wgsl_syntax::{Module, Name};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    Other,
    /// A name or a path that no local hides.
    Free,
    /// It declares something at module scope.
    Global,
    /// With the token of the local's first declaration.
    Local {
        first: u32,
        declares: bool,
    },
    /// It declares a member of the struct that this token names.
    Field(u32),
    Member,
    Attribute,
    /// It names nothing declared, and follows this attribute's name or directive's keyword.
    Argument(u32),
    Import,
}

struct Scope {
    /// The number of locals before it.
    outer: usize,
    /// That of a function's parameters, or of a `for`. It ends with the block that follows.
    is_header: bool,
}

#[derive(Default)]
pub struct Words {
    /// By token.
    pub all: Vec<Word>,
    /// The declarations that are in scope where the walk ended, the innermost last.
    pub locals: Vec<u32>,
    /// By name: positions in `locals`.
    meanings: FxHashMap<Name, Vec<usize>>,
    /// Those whose own initializers or types do not see them yet.
    pending: Vec<u32>,
    scopes: Vec<Scope>,
    /// For each open brace, whether it began a scope.
    braces: Vec<bool>,
    /// The name of the struct that is open.
    owner: Option<u32>,
}

impl Words {
    /// Stops after the token `last`.
    pub fn of(module: &Module, last: u32) -> Self {
        let mut words = Self { all: vec![Word::Other; module.tokens.len()], ..Self::default() };
        let (grouping, mut token): (FxHashSet<_>, _) = (module.grouping_braces().collect(), 0);
        while token <= last && (token as usize) < module.tokens.len() {
            token = words.step(module, token, grouping.contains(&token));
        }
        words
    }

    /// Takes what begins at a token, and returns the token after it.
    fn step(&mut self, module: &Module, token: u32, is_grouping: bool) -> u32 {
        let kind = |token: u32| module.tokens.get(token as usize).map_or(End, |token| token.kind);
        let before = token.checked_sub(1).map_or(End, kind);
        match kind(token) {
            At if kind(token + 1).is_word() => {
                self.all[token as usize + 1] = Word::Attribute;
                let takes_words = matches!(
                    module.text_at(token + 1),
                    "builtin" | "interpolate" | "diagnostic" | "early_depth_test" | "if" | "elif"
                );
                let opens = takes_words && kind(token + 2) == ParenLeft;
                return if opens {
                    self.mark(module, token + 2, Word::Argument(token + 1))
                } else {
                    token + 2
                };
            }
            Enable | Requires | Diagnostic => return self.mark(module, token + 1, Word::Argument(token)),
            Reserved if module.text_at(token) == "import" => {
                return self.mark(module, token + 1, Word::Import);
            }
            keyword @ (Fn | Struct) => {
                self.close(module, 0);
                (self.owner, self.braces, self.pending) =
                    ((keyword == Struct).then_some(token + 1), Vec::new(), Vec::new());
                self.scopes.extend((keyword == Fn).then_some(Scope { outer: 0, is_header: true }));
                if kind(token + 1) == Identifier {
                    self.all[token as usize + 1] = Word::Global;
                    return token + 2;
                }
            }
            Var | Let | Const | Override | Alias => {
                self.commit(module);
                let is_template = |&own: &u32| matches!(kind(own), Identifier | Comma);
                let end =
                    (token + 2..).find(|own| !is_template(own)).filter(|_| kind(token + 1) == TemplateStart);
                let name = end.unwrap_or(token) + 1;
                if kind(name) == Identifier {
                    self.all[name as usize] = if self.scopes.is_empty() {
                        Word::Global
                    } else {
                        Word::Local { first: name, declares: true }
                    };
                }
            }
            For if !self.scopes.is_empty() => {
                self.scopes.push(Scope { outer: self.locals.len(), is_header: true })
            }
            Semicolon => self.commit(module),
            BraceLeft => {
                self.commit(module);
                let opens = !is_grouping && !self.scopes.is_empty();
                self.braces.push(opens);
                self.scopes.extend(opens.then_some(Scope { outer: self.locals.len(), is_header: false }));
            }
            BraceRight => {
                self.commit(module);
                self.owner = None;
                if self.braces.pop() == Some(true) {
                    let block = self.scopes.iter().rposition(|scope| !scope.is_header).unwrap_or(0);
                    self.close(
                        module,
                        self.scopes[..block]
                            .iter()
                            .rposition(|scope| !scope.is_header)
                            .map_or(0, |outer| outer + 1),
                    );
                }
            }
            Identifier | Qualified => self.name(module, token, before, kind(token + 1) == Colon),
            _ => {}
        }
        token + 1
    }

    fn name(&mut self, module: &Module, token: u32, before: TokenKind, has_type: bool) {
        let local = self.meanings.get(&module.name_at(token)).and_then(|positions| positions.last());
        let word = match (self.all[token as usize], self.owner) {
            (Word::Other, _) if before == Period => Word::Member,
            (Word::Other, Some(owner)) if has_type => Word::Field(owner),
            (Word::Other, _) if has_type && self.scopes.len() == 1 => {
                Word::Local { first: token, declares: true }
            }
            (Word::Other, _) => local.map_or(Word::Free, |&position| Word::Local {
                first: self.locals[position],
                declares: false,
            }),
            (declaration, _) => declaration,
        };
        self.all[token as usize] = word;
        self.pending.extend(matches!(word, Word::Local { declares: true, .. }).then_some(token));
    }

    /// Marks the words of a list, to its closing parenthesis or its semicolon. Returns the token after them.
    fn mark(&mut self, module: &Module, first: u32, word: Word) -> u32 {
        let mut depth = 0;
        for (token, own) in (first..).zip(&module.tokens[first as usize..]) {
            match own.kind {
                Identifier | Reserved | Qualified if module.text_at(token) == "import" => return token,
                Identifier | Reserved | Qualified => self.all[token as usize] = word,
                ParenLeft => depth += 1,
                ParenRight if depth > 1 => depth -= 1,
                BraceLeft | BraceRight | ColonColon if word == Word::Import => {}
                Comma | Period | Bang | AndAnd | OrOr | True | False => {}
                _ => return token,
            }
        }
        module.tokens.len() as u32
    }

    fn commit(&mut self, module: &Module) {
        let outer = self.scopes.last().map_or(0, |scope| scope.outer);
        for token in std::mem::take(&mut self.pending) {
            let positions = self.meanings.entry(module.name_at(token)).or_default();
            match positions.last() {
                // Under another condition it is the same local.
                Some(&position) if position >= outer => {
                    self.all[token as usize] = Word::Local { first: self.locals[position], declares: true }
                }
                _ => {
                    positions.push(self.locals.len());
                    self.locals.push(token);
                }
            }
        }
    }

    /// Leaves `depth` scopes open.
    fn close(&mut self, module: &Module, depth: usize) {
        let Some(scope) = self.scopes.drain(depth.min(self.scopes.len())..).next() else { return };
        for token in self.locals.drain(scope.outer..) {
            self.meanings.entry(module.name_at(token)).or_default().pop();
        }
    }
}
