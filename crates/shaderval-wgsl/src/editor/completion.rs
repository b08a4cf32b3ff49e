//! What may be typed at a place.

use shaderval_engine::editor::{Completion, Completions, Document, Kind};
use shaderval_wgsl_syntax::{Module, TokenKind};

use super::hover::head;
use super::words::{Word, Words};
use super::{File, kind_of};
use crate::check::{attribute_names, words_of};
use crate::predeclared::Predeclared;
use crate::types::Type;
use crate::wesl::files::FileId;
use crate::wesl::names::{Binding, Target};
use crate::wesl::source::CONSTANTS;

/// Stands at the cursor, so that there is always a word there, and `a.` parses. No keyword has it.
const PLACEHOLDER: &str = "Q";

pub fn at(document: Document<'_>, offset: usize) -> Completions {
    let text = [&document.text[..offset], PLACEHOLDER, &document.text[offset..]].concat();
    File::new(Document { text: &text, ..document }).completions(offset).unwrap_or_default()
}

fn all<'a>(names: impl IntoIterator<Item = &'a str>, kind: Kind) -> Vec<Completion> {
    names.into_iter().map(|name| Completion::new(name, kind)).collect()
}

fn declarations(module: &Module) -> impl Iterator<Item = Completion> {
    module.items.iter().filter_map(|item| {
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
        let sets = ["xyzw", "rgba"].map(|letters| &letters[..width.into()]);
        for letters in sets
            .into_iter()
            .filter(|letters| (1..=4).contains(&typed.len()) && typed.chars().all(|c| letters.contains(c)))
        {
            let longer =
                letters.chars().map(|letter| format!("{typed}{letter}")).filter(|name| name.len() <= 4);
            members.extend(
                longer
                    .chain([typed.to_owned()])
                    .map(|name| (name.clone(), Type::Vector(name.len() as u8, scalar))),
            );
        }
    }
    members.into_iter().map(|(name, ty)| Completion::new(name, Kind::Field).with_detail(ty)).collect()
}

impl File<'_> {
    fn completions(&mut self, offset: usize) -> Option<Completions> {
        let (module, dialect) = (self.module.clone(), self.document.options.wgsl.dialect);
        let token = module.token_after(offset);
        let start = module.segments(token).into_iter().find(|name| name.contains(&offset))?.start;
        let follows_number =
            token > 0 && self.kind(token - 1) == TokenKind::Number && self.bytes(token - 1).end == start;
        let before: Vec<_> = self.path_of(token).into_iter().take_while(|name| name.start < start).collect();
        let mut folder = None;
        let items = match self.words[token as usize] {
            _ if follows_number => return None,
            Word::Member => {
                members(&self.view_at(token).probe(start)?.owner(start)?, &module.text[start..offset])
            }
            Word::Attribute => {
                let conditions =
                    ["if", "elif", "else"].into_iter().filter(|_| self.document.options.wesl.root.is_some());
                all(attribute_names(dialect).chain(conditions), Kind::Keyword)
            }
            Word::Argument(first) if matches!(module.text_at(first), "if" | "elif") => {
                let options = &self.document.options.wesl;
                let declared = options.permutations.iter().flat_map(|table| table.features());
                let used = module.features().filter(|&own| own != token).map(|own| module.text_at(own));
                all(used.chain(declared).chain(options.features.keys().map(String::as_str)), Kind::Enumerant)
            }
            Word::Argument(first) => all(words_of(module.text_at(first), 0, dialect), Kind::Enumerant),
            Word::Import if before.is_empty() => self.packages(),
            Word::Free | Word::Local { declares: false, .. } if before.is_empty() => self.names_at(token),
            Word::Free | Word::Import => match self.follow(token, &before, false) {
                Binding::Declared { target: Ok(target @ Target::Module(id)), .. } => {
                    folder = Some(self.linker.names.files.folder_of(id).to_owned());
                    let file = self.module_file(&target);
                    file.into_iter()
                        .flat_map(|file| declarations(&self.linker.names.files[file].source.module))
                        .collect()
                }
                Binding::Declared { target: Ok(Target::Constants), .. } => {
                    all(self.document.options.wesl.constants.keys().map(String::as_str), Kind::Constant)
                }
                _ => return None,
            },
            _ => return None,
        };
        Some(Completions { start, items, folder })
    }

    fn packages(&self) -> Vec<Completion> {
        let named = self.linker.names.files.packages_of(FileId::ROOT).map(|(name, _)| name.as_str());
        all(named.chain(["package", "super", CONSTANTS]), Kind::Module)
    }

    /// The innermost first.
    fn names_at(&mut self, token: u32) -> Vec<Completion> {
        let (view, module, dialect) = (self.view_at(token), &self.module, self.document.options.wgsl.dialect);
        let probe = view.probe(self.bytes(token).start);
        let local = |own: u32| Completion {
            detail: probe
                .as_ref()
                .and_then(|probe| probe.local(self.bytes(own).start))
                .map(|known| known.ty.to_string()),
            ..Completion::new(module.text_at(own), kind_of(module, own))
        };
        let mut items: Vec<_> = Words::of(module, token)
            .locals
            .into_iter()
            .rev()
            .map(local)
            .chain(declarations(module))
            .collect();
        items.extend(
            module.imports.iter().map(|import| Completion::new(module.imported_name(import), Kind::Module)),
        );
        let mut predeclared: Vec<_> = Predeclared::names(dialect)
            .map(|name| {
                let kind = match Predeclared::named(name, dialect) {
                    Some(Predeclared::Function(_)) => Kind::Function,
                    Some(Predeclared::Type(_) | Predeclared::Generator(_)) => Kind::Type,
                    _ => Kind::Enumerant,
                };
                Completion::new(name, kind)
            })
            .collect();
        predeclared.sort();
        items.extend(predeclared.into_iter().chain(all(TokenKind::KEYWORDS.iter().copied(), Kind::Keyword)));
        items.extend(self.packages().into_iter().filter(|_| self.document.options.wesl.root.is_some()));
        items
    }
}
