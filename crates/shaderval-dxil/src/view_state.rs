//! `!dx.viewIdState`: which outputs depend on the view id, and which on each input.
//!
//! It has the number of input components. Then for each stream, and for the patch constants if the stage has them, it
//! has the number of components and the tables that lead there. A table has a mask of outputs for each input.

use std::fmt;

use crate::model::{Flags, STREAMS};
use crate::tables::ShaderKind;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    ViewId,
    Inputs,
    PatchConstants,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sink {
    Stream(u32),
    PatchConstants,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct TableId(pub Source, pub Sink);

impl fmt::Display for TableId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let source = match self.0 {
            Source::ViewId => "the view id",
            Source::Inputs => "the inputs",
            Source::PatchConstants => "the patch constants",
        };
        match self.1 {
            Sink::Stream(stream) => write!(out, "the table from {source} to the outputs of stream {stream}"),
            Sink::PatchConstants => {
                write!(out, "the table from {source} to the patch constants or primitives")
            }
        }
    }
}

pub fn mask_words(components: u32) -> usize {
    components.div_ceil(u32::BITS) as usize
}

#[derive(Clone, Copy, Default)]
pub struct Table<'a> {
    pub words: &'a [u32],
    /// The number of words of one mask.
    pub mask_words: usize,
}

impl Table<'_> {
    /// What is not stored is 0.
    pub fn word(self, mask: usize, word: usize) -> u32 {
        self.words.get(mask * self.mask_words + word).copied().filter(|_| word < self.mask_words).unwrap_or(0)
    }

    pub fn mask_count(self) -> usize {
        self.words.len() / self.mask_words.max(1)
    }
}

pub struct Dependencies<'a> {
    tables: Vec<(TableId, Table<'a>)>,
    /// What has not been read.
    rest: &'a [u32],
    /// False if the words end too early. What is missing counts as 0.
    pub is_whole: bool,
}

impl<'a> Dependencies<'a> {
    pub fn read(words: &'a [u32], kind: ShaderKind, flags: Flags) -> Self {
        let mut state = Self { tables: Vec::new(), rest: words, is_whole: true };
        let inputs = state.take_count();
        let stream_count = if kind == ShaderKind::Geometry { STREAMS } else { 1 };
        let has_second_output = matches!(kind, ShaderKind::Hull | ShaderKind::Mesh);
        let mut outputs = 0;
        for sink in
            (0..stream_count).map(Sink::Stream).chain(has_second_output.then_some(Sink::PatchConstants))
        {
            outputs = state.take_count();
            state.take_table(TableId(Source::ViewId, sink), flags.contains(Flags::VIEW_ID).into(), outputs);
            state.take_table(TableId(Source::Inputs, sink), inputs, outputs);
        }
        if kind == ShaderKind::Domain {
            let patch_constants = state.take_count();
            state.take_table(TableId(Source::PatchConstants, Sink::Stream(0)), patch_constants, outputs);
        }
        state
    }

    fn take(&mut self, count: usize) -> &'a [u32] {
        self.is_whole &= count <= self.rest.len();
        self.rest.split_off(..count.min(self.rest.len())).unwrap_or_default()
    }

    fn take_count(&mut self) -> u32 {
        self.take(1).first().copied().unwrap_or(0)
    }

    fn take_table(&mut self, id: TableId, mask_count: u32, outputs: u32) {
        let mask_words = mask_words(outputs);
        let words = self.take((mask_count as usize).saturating_mul(mask_words));
        self.tables.push((id, Table { words, mask_words }));
    }

    /// Empty if there is no such table.
    pub fn table(&self, id: TableId) -> Table<'a> {
        self.tables.iter().find(|(known, _)| *known == id).map_or(Table::default(), |&(_, table)| table)
    }
}
