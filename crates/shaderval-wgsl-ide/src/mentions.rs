//! Every name in a file, with what it stands for.

use std::ops::Range;
use std::path::Path;

use shaderval_engine::editor::{Filter, Mention, Role, Subject};
use shaderval_wgsl::link::navigator::Named;
use shaderval_wgsl::types::Type;
use shaderval_wgsl_syntax::{ExpressionId, ExpressionKind, Module, StatementKind, TokenKind};

use crate::file::{File, View};
use crate::words::Word;

/// The tokens that name what is assigned to, in order. Of `a.b[i] = 1`, that is `a`.
fn assigned(module: &Module) -> Vec<u32> {
    let name_in = |mut id: ExpressionId| loop {
        match module.expressions[id].kind {
            ExpressionKind::Path(path) => return Some(path.token),
            ExpressionKind::Member(base, _)
            | ExpressionKind::Index(base, _)
            | ExpressionKind::Unary(_, base) => id = base,
            _ => return None,
        }
    };
    let targets = module.statements.values().filter_map(|statement| match statement.kind {
        StatementKind::Assign { target, .. } => target,
        StatementKind::Step(target) => Some(target),
        _ => None,
    });
    let mut tokens: Vec<_> = targets.filter_map(name_in).collect();
    tokens.sort_unstable();
    tokens
}

/// The file that declares a struct, and its name. `here` is the file that is asked about.
fn home_of(view: &View, owner: &Type, here: &Path) -> Option<(std::path::PathBuf, String)> {
    let Type::Struct(whole) = owner else { return None };
    let id = view.resolved.struct_with(whole.key)?;
    Some((view.resolved.part(id).path.as_deref().map_or(here, Path::new).into(), whole.name.clone()))
}

impl File<'_> {
    pub fn mentions(&mut self, is_wanted: Filter<'_>) -> Vec<Mention> {
        let module = self.module.clone();
        let file = self.document.path;
        let assigned = assigned(&module);
        let mut mentions = Vec::new();
        let mut members = Vec::new();
        for (token, word) in (0..).zip(self.words.to_vec()) {
            if matches!(word, Word::Other | Word::Attribute | Word::Argument | Word::Feature) {
                continue;
            }
            for span in
                module.segments(token).into_iter().filter(|span| is_wanted(&module.text[span.clone()], span))
            {
                let name = || module.text[span.clone()].to_owned();
                let (subject, role) = match word {
                    Word::Global => (Subject::Global { file: file.into(), name: name() }, Role::Declaration),
                    Word::Local { first, declares } => (
                        Subject::Local(self.bytes(first).start),
                        if declares { Role::Declaration } else { Role::Use },
                    ),
                    Word::Field(owner) => (
                        Subject::Member {
                            file: file.into(),
                            owner: module.text_at(owner).into(),
                            name: name(),
                        },
                        Role::Declaration,
                    ),
                    Word::Member => {
                        members.push(token);
                        continue;
                    }
                    _ => self.named(token, &span),
                };
                let role = if assigned.binary_search(&token).is_ok() { Role::Assignment } else { role };
                mentions.push(Mention { span, subject, role });
            }
        }
        // A member's struct is known only from a type.
        for (token, home) in
            self.ask_each(members, |view, probe, byte| Some(home_of(view, &probe.owner(byte)?, file)))
        {
            let Some((file, owner)) = home else { continue };
            let subject = Subject::Member { file, owner, name: module.text_at(token).into() };
            mentions.push(Mention { span: self.bytes(token), subject, role: Role::Use });
        }
        mentions.sort_by_key(|mention| mention.span.start);
        mentions
    }

    fn named(&mut self, token: u32, name: &Range<usize>) -> (Subject, Role) {
        match self.bind(token, name) {
            Named::Item { file, position } => {
                let module = self.navigator.module_of(file);
                let item = &module.items[position as usize];
                let is_call =
                    item.function().is_some() && self.module.kind_at(token + 1) == TokenKind::ParenLeft;
                let name = module.text_of(item.name_span()).into();
                (
                    Subject::Global { file: file.path(self.document.db).clone(), name },
                    if is_call { Role::Call } else { Role::Use },
                )
            }
            Named::Module(module) => {
                let file = self.navigator.file_of(&module);
                (
                    file.map_or(Subject::Other, |file| Subject::Module(file.path(self.document.db).clone())),
                    Role::Use,
                )
            }
            _ => (Subject::Other, Role::Use),
        }
    }
}
