//! An entry point's inputs and outputs.

use std::borrow::Cow;

use crate::tables::{Component, Interpolation, MEANINGS, Meaning, Semantic};

/// A signature is a grid of this size, for each stream.
pub const ROWS: u32 = 32;
pub const COLUMNS: u32 = 4;
pub const STREAMS: u32 = 4;

/// One thing for each of an entry point's signatures.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Signatures<T> {
    pub inputs: T,
    pub outputs: T,
    /// Or, in a mesh shader, the outputs of primitives.
    pub patch_constants: T,
}

impl<T> Signatures<T> {
    pub fn each(&self) -> [&T; 3] {
        [&self.inputs, &self.outputs, &self.patch_constants]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Start {
    pub row: u32,
    pub column: u32,
}

#[derive(Debug, Hash)]
pub struct Element {
    pub name: String,
    pub component: Component,
    /// `None` if there is no such system value.
    pub semantic: Option<Semantic>,
    pub meaning: Meaning,
    pub indices: Vec<u32>,
    /// `None` if there is no such mode.
    pub interpolation: Option<Interpolation>,
    pub rows: u32,
    pub columns: u32,
    /// `None` if it is not packed.
    pub start: Option<Start>,
    pub stream: u32,
    /// A bit for each column whose row is chosen at run time.
    pub indexed_columns: u32,
    /// A bit for each column that is read or written.
    pub used_columns: u32,
}

impl Element {
    pub fn is(&self, semantic: Semantic) -> bool {
        self.semantic == Some(semantic)
    }

    pub fn is_depth(&self) -> bool {
        matches!(
            self.semantic,
            Some(Semantic::Depth | Semantic::DepthLessEqual | Semantic::DepthGreaterEqual)
        )
    }

    /// As an input, it makes a pixel shader run once for each sample.
    pub fn runs_per_sample(&self) -> bool {
        self.is(Semantic::SampleIndex) || self.interpolation >= Some(Interpolation::Sample)
    }

    /// A system value's name in its usual spelling, or else the name that it was given.
    pub fn proper_name(&self) -> Cow<'_, str> {
        match self.semantic {
            None | Some(Semantic::Arbitrary) => self.name.as_str().into(),
            Some(Semantic::ViewportArrayIndex) => "SV_ViewportArrayIndex".into(),
            Some(semantic) => format!("SV_{}", MEANINGS[semantic as usize].0).into(),
        }
    }

    /// One past its last row, or 0 if it is not packed.
    pub fn end_row(&self) -> u32 {
        self.start.map_or(0, |start| start.row.saturating_add(self.rows))
    }

    /// How many components it has.
    pub fn size(&self) -> u64 {
        u64::from(self.rows) * u64::from(self.columns)
    }
}

/// How many rows a signature takes in one stream.
pub fn rows_used(elements: &[Element], stream: u32) -> u32 {
    elements.iter().filter(|element| element.stream == stream).map(Element::end_row).max().unwrap_or(0)
}
