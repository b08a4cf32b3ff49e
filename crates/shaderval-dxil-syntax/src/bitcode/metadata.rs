//! The module's metadata, and what a function attaches to its instructions.

use super::codes::{DEBUG_RECORDS, MetadataRecord};
use super::reader::{Outcome, Reader, WRONG_LENGTH, text};
use crate::error::Read;
use crate::ir::{Attachment, Metadata};

impl Reader<'_> {
    pub(super) fn metadata_block(&mut self) -> Read<()> {
        // A list's name has a record of its own, just before the list.
        let mut name = None;
        self.records("the metadata", |reader, code, fields| {
            match (MetadataRecord::of(code), name.take()) {
                (Some(MetadataRecord::NamedNode), Some(name)) => {
                    let nodes = fields.iter().map(|&number| reader.node(number)).collect();
                    reader.module.named_metadata.push((name, nodes));
                }
                (_, Some(_)) => return Err("it follows a name, but is no named list"),
                (Some(MetadataRecord::Name), None) => name = Some(text(fields)),
                (Some(MetadataRecord::Kind), None) => reader.metadata_kind(fields)?,
                _ => {
                    if let Some(metadata) = reader.metadata(code, fields)? {
                        reader.module.metadata.alloc(metadata);
                    }
                }
            }
            Ok(())
        })
    }

    fn metadata_kind(&mut self, fields: &[u64]) -> Outcome {
        let (&number, name @ [_, ..]) = fields.split_first().ok_or(WRONG_LENGTH)? else {
            return Err(WRONG_LENGTH);
        };
        let name = self.metadata_text(name);
        match self.metadata_kinds.insert(number, name) {
            Some(_) => Err("two kinds of metadata have one number"),
            None => Ok(()),
        }
    }

    /// `None` if the record defines nothing.
    fn metadata(&mut self, code: u64, fields: &[u64]) -> Outcome<Option<Metadata>> {
        use MetadataRecord::*;
        let debug = |parent| Metadata::Debug { line: 0, column: 0, parent };
        Ok(Some(match (MetadataRecord::of(code), fields) {
            (Some(String), _) => Metadata::String(self.metadata_text(fields)),
            (Some(Value), &[ty, value]) => Metadata::Value(self.value_of_type(value, self.ty(ty)?)),
            (Some(Value), _) => return Err(WRONG_LENGTH),
            (Some(Node | DistinctNode), _) => Metadata::Node(self.node_items(fields)),
            (Some(File), &[_, name, ..]) => debug(self.optional_node(name)),
            (Some(Subprogram), &[_, _, _, _, file, ..])
            | (Some(LexicalBlock | LexicalBlockFile), &[_, _, file, ..]) => debug(self.optional_node(file)),
            (Some(Location), _) => debug(None),
            _ if DEBUG_RECORDS.contains(&code) => debug(None),
            _ => return Ok(None),
        }))
    }

    /// `first` is the position of the function's first instruction.
    pub(super) fn attachment(&mut self, first: usize, code: u64, fields: &[u64]) -> Outcome {
        // Without an instruction's number, the pairs are the function's own.
        let (Some(MetadataRecord::Attachment), (&[number], pairs)) =
            (MetadataRecord::of(code), fields.as_rchunks())
        else {
            return Ok(());
        };
        let instruction = first.saturating_add(number as usize);
        if instruction >= self.module.instructions.len() {
            return Err("it names an instruction that does not exist");
        }
        for &[kind, node] in pairs {
            let kind = self.metadata_kinds.get(&kind).ok_or("its kind of metadata is not declared")?.clone();
            let node = self.node(node);
            self.module.attachments.push(Attachment { instruction, kind, node });
        }
        Ok(())
    }
}
