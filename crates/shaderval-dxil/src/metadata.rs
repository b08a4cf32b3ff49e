//! A cursor over metadata. What is absent, or of another kind, reads as `None` or as empty.

use shaderval_dxil_syntax::{Metadata, MetadataId, Module, ValueId, ValueKind};

#[derive(Clone, Copy)]
pub struct Node<'a> {
    module: &'a Module,
    pub id: Option<MetadataId>,
}

impl<'a> Node<'a> {
    pub fn new(module: &'a Module, id: MetadataId) -> Self {
        Self { module, id: Some(id) }
    }

    pub fn all_named(module: &'a Module, name: &str) -> impl Iterator<Item = Self> {
        module
            .named_metadata
            .iter()
            .filter(move |(own, _)| own == name)
            .flat_map(|(_, ids)| ids)
            .map(|&id| Self::new(module, id))
    }

    pub fn named(module: &'a Module, name: &str) -> Self {
        Self::all_named(module, name).next().unwrap_or(Self { module, id: None })
    }

    fn get(self) -> Option<&'a Metadata> {
        self.id.map(|id| &self.module.metadata[id])
    }

    fn ids(self) -> &'a [Option<MetadataId>] {
        if let Some(Metadata::Node(ids)) = self.get() { ids } else { &[] }
    }

    pub fn items(self) -> impl ExactSizeIterator<Item = Self> {
        self.ids().iter().map(move |&id| Self { id, ..self })
    }

    pub fn item(self, position: usize) -> Self {
        Self { id: self.ids().get(position).copied().flatten(), ..self }
    }

    pub fn value(self) -> Option<ValueId> {
        if let Some(&Metadata::Value(value)) = self.get() { Some(value) } else { None }
    }

    pub fn string(self) -> Option<&'a str> {
        if let Some(Metadata::String(text)) = self.get() { Some(text) } else { None }
    }

    pub fn wide(self) -> Option<i64> {
        self.module.int(self.value()?)
    }

    pub fn number(self, position: usize) -> Option<u32> {
        self.item(position).wide().map(|value| value as u32)
    }

    pub fn numbers<const N: usize>(self) -> [u32; N] {
        std::array::from_fn(|position| self.number(position).unwrap_or(0))
    }

    pub fn float(self) -> Option<f64> {
        if let ValueKind::Float(value) = self.module.values[self.value()?].kind { Some(value) } else { None }
    }

    pub fn function(self) -> Option<usize> {
        if let ValueKind::Function(position) = self.module.values[self.value()?].kind {
            Some(position)
        } else {
            None
        }
    }

    /// Of a list of tags, each followed by its value.
    pub fn tags(self) -> impl Iterator<Item = (u32, Self)> {
        (0..self.ids().len() / 2)
            .filter_map(move |pair| Some((self.number(2 * pair)?, self.item(2 * pair + 1))))
    }

    pub fn tagged(self, tag: u32) -> Self {
        self.tags()
            .take(64)
            .find(|&(own, _)| own == tag)
            .map_or(Self { id: None, ..self }, |(_, value)| value)
    }
}
