//! Every name in a file, with what it stands for.

use std::ops::Range;

use rustc_hash::FxHashMap;
use shaderval_engine::editor::{Filter, Mention, Role, Subject};
use shaderval_wgsl_syntax::TokenKind;

use super::words::Word;
use super::{File, View, keyword_of};
use crate::types::Type;
use crate::wesl::chosen::Chosen;
use crate::wesl::names::{Binding, Target};

impl File<'_> {
    pub(super) fn mentions(&mut self, is_wanted: Filter<'_>) -> Vec<Mention> {
        let (module, file) = (self.module.clone(), self.document.path);
        let (mut mentions, mut members) = (Vec::new(), Vec::new());
        for token in 0..module.tokens.len() as u32 {
            let word = self.words[token as usize];
            if matches!(word, Word::Other | Word::Attribute | Word::Argument(_)) {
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
                mentions.push(Mention { span, subject, role });
            }
        }
        // A branch may use what only another feature declares.
        let untyped = self.add_members(members, &self.chosen.clone(), &mut mentions);
        self.add_members(untyped, &self.chosen.with_all_on(), &mut mentions);
        mentions.sort_by_key(|mention| mention.span.start);
        mentions
    }

    fn named(&mut self, token: u32, name: &Range<usize>) -> (Subject, Role) {
        match self.bind(token, name) {
            Binding::Declared { target: Ok(Target::Item { file, position, .. }), .. } => {
                let module = &self.linker.names.files[file].source.module;
                let own = module.items[position as usize].name_span().start;
                let is_call =
                    keyword_of(module, own) == TokenKind::Fn && self.kind(token + 1) == TokenKind::ParenLeft;
                let subject =
                    Subject::Global { file: self.path_of_file(file), name: module.text_at(own).into() };
                (subject, if is_call { Role::Call } else { Role::Use })
            }
            Binding::Declared { target: Ok(target), .. } => (
                self.module_file(&target)
                    .map_or(Subject::Other, |file| Subject::Module(self.path_of_file(file))),
                Role::Use,
            ),
            _ => (Subject::Other, Role::Use),
        }
    }

    /// A member's struct is known only from a type, so the file is checked under each choice that some token needs.
    /// Returns the tokens that have no type before them.
    fn add_members(&mut self, tokens: Vec<u32>, base: &Chosen, mentions: &mut Vec<Mention>) -> Vec<u32> {
        let (mut groups, mut by_region) = (Vec::<(Chosen, Vec<u32>)>::new(), FxHashMap::default());
        for token in tokens {
            let group = *by_region.entry(self.module.region_around(token)).or_insert_with(|| {
                let chosen = base.with_on(&self.module, self.module.region_around(token));
                groups.iter().position(|(own, _)| *own == chosen).unwrap_or_else(|| {
                    groups.push((chosen, Vec::new()));
                    groups.len() - 1
                })
            });
            groups[group].1.push(token);
        }
        let mut untyped = Vec::new();
        for (chosen, tokens) in groups {
            let view = self.view(chosen, None).0;
            let item = |token| view.item_at(self.bytes(token).start);
            for tokens in tokens.chunk_by(|&a, &b| item(a) == item(b)) {
                let Some(mut probe) = view.probe(self.bytes(tokens[0]).start) else { continue };
                for &token in tokens {
                    match probe
                        .owner(self.bytes(token).start)
                        .map(|owner| self.member_of(&view, &owner, token))
                    {
                        Some(subject) => mentions.extend(subject.map(|subject| Mention {
                            span: self.bytes(token),
                            subject,
                            role: Role::Use,
                        })),
                        None => untyped.push(token),
                    }
                }
            }
        }
        untyped
    }

    fn member_of(&self, view: &View, owner: &Type, token: u32) -> Option<Subject> {
        let id = view.declaration_of(owner)?;
        let file = view.resolved.part(id).path.as_deref().map_or(self.document.path.into(), Into::into);
        Some(Subject::Member {
            file,
            owner: view.resolved.name(id).into(),
            name: self.module.text_at(token).into(),
        })
    }
}
