//! Metadata: nodes, strings, and debug information.

use super::parser::{Named, Parser, unquoted};
use crate::error::Read;
use crate::ir::{ItemList, Metadata, MetadataId};

/// Such as `!12`.
fn is_numbered(token: &str) -> bool {
    token.strip_prefix('!').is_some_and(|rest| rest.starts_with(|first: char| first.is_ascii_digit()))
}

impl Parser<'_> {
    pub(super) fn metadata_declaration(&mut self) -> Read<()> {
        let before = self.lexer;
        if !is_numbered(before.token) {
            self.lexer.bump();
            self.lexer.expect("=")?;
            let Metadata::Node(nodes) = self.new_metadata()? else {
                return Err(before.expected("a list of nodes"));
            };
            let nodes = self.module.items(&nodes).iter().flatten().copied().collect();
            self.module.named_metadata.push((unquoted(before.token), nodes));
            return Ok(());
        }
        let node = self.numbered_node();
        let id = node.id;
        if node.awaited_at.take().is_none() {
            return Err(before.error(format!("`{:.80}` is defined twice", before.token)));
        }
        self.lexer.expect("=")?;
        self.lexer.eat("distinct");
        self.module.metadata[id] = self.new_metadata()?;
        Ok(())
    }

    fn numbered_node(&mut self) -> &mut Named<MetadataId> {
        let awaited_at = Some(self.lexer.at);
        let awaited =
            || Named { id: self.module.metadata.alloc(Metadata::Node(ItemList::default())), awaited_at };
        self.nodes.entry(self.lexer.bump().into()).or_insert_with(awaited)
    }

    /// `None` for `null`.
    pub(super) fn metadata(&mut self) -> Read<Option<MetadataId>> {
        if self.lexer.eat("null") {
            return Ok(None);
        }
        if is_numbered(self.lexer.token) {
            return Ok(Some(self.numbered_node().id));
        }
        let metadata = self.new_metadata()?;
        Ok(Some(self.module.metadata.alloc(metadata)))
    }

    fn new_metadata(&mut self) -> Read<Metadata> {
        if !self.lexer.token.starts_with('!') {
            return self.typed_value().map(Metadata::Value);
        }
        match self.lexer.bump() {
            "!" => {
                self.lexer.expect("{")?;
                let items = self.list("}", Self::metadata)?;
                Ok(Metadata::Node(self.module.add_items(items)))
            }
            token if token.starts_with("!\"") => Ok(Metadata::String(self.module.add_text(&unquoted(token)))),
            _ => self.debug_information(),
        }
    }

    /// Keeps only what leads to a line in a file.
    fn debug_information(&mut self) -> Read<Metadata> {
        let (mut line, mut column) = (0, 0);
        let mut file = None;
        let mut scope = None;
        self.lexer.expect("(")?;
        let mut open_parentheses = 1;
        while open_parentheses > 0 {
            match self.lexer.bump() {
                "" => return Err(self.lexer.expected("`)`")),
                "(" => open_parentheses += 1,
                ")" => open_parentheses -= 1,
                "line:" => line = self.lexer.number()?,
                "column:" => column = self.lexer.number()?,
                "scope:" => scope = self.nested(Self::metadata)?,
                "file:" => file = self.nested(Self::metadata)?,
                "filename:" => {
                    let name = self.module.add_text(&unquoted(self.lexer.bump()));
                    file = Some(self.module.metadata.alloc(Metadata::String(name)));
                }
                _ => {}
            }
        }
        Ok(Metadata::Debug { line, column, parent: file.or(scope) })
    }
}
