//! The kind of thing that each name is, for an editor to colour.

use std::ops::Range;

use shaderval_engine::editor::{Class, Kind};
use shaderval_wgsl::link::navigator::Named;
use shaderval_wgsl::predeclared::Predeclared;

use crate::file::File;
use crate::spelling::kind_of;
use crate::words::Word;

pub fn kind_of_predeclared(predeclared: &Predeclared) -> Kind {
    match predeclared {
        Predeclared::Function(_) => Kind::Function,
        Predeclared::Type(_) | Predeclared::Generator(_) => Kind::Type,
        Predeclared::Constant(..) | Predeclared::Unknown => Kind::Constant,
        Predeclared::Space(_) | Predeclared::Access(_) | Predeclared::Format(_) => Kind::Enumerant,
    }
}

impl File<'_> {
    pub fn classes(&mut self) -> Vec<Class> {
        let mut classes = Vec::new();
        for (token, word) in (0..).zip(self.words.to_vec()).filter(|&(_, word)| word != Word::Other) {
            for span in self.module.segments(token) {
                classes.extend(self.class(token, word, span));
            }
        }
        classes
    }

    fn class(&mut self, token: u32, word: Word, span: Range<usize>) -> Option<Class> {
        let is_declaration =
            matches!(word, Word::Global | Word::Field(_) | Word::Local { declares: true, .. });
        let mut is_built_in = false;
        let kind = match word {
            Word::Other => return None,
            Word::Global => kind_of(&self.module, token),
            Word::Local { first, .. } => kind_of(&self.module, first),
            Word::Field(_) | Word::Member => Kind::Field,
            Word::Attribute => Kind::Attribute,
            Word::Feature => Kind::Feature,
            Word::Argument => Kind::Enumerant,
            Word::Free | Word::Import => match self.bind(token, &span) {
                Named::Predeclared(predeclared) => {
                    is_built_in = true;
                    kind_of_predeclared(predeclared)
                }
                Named::Item { file, position } => {
                    let module = self.navigator.module_of(file);
                    kind_of(module, module.items[position as usize].name?)
                }
                Named::Constant(_) => Kind::Constant,
                Named::Module(_) | Named::Constants => Kind::Module,
                _ => return None,
            },
        };
        Some(Class { span, kind, is_declaration, is_built_in })
    }
}
