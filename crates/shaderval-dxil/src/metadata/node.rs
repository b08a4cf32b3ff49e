//! A cursor over metadata. Each way of reading it says what it is reading, for the error.

use shaderval_dxil_syntax::{Metadata, MetadataId, Module, Shape, ValueId, ValueKind};

use crate::finding::Malformed;

pub type Read<T> = Result<T, Malformed>;

#[cold]
pub fn malformed(what: &str, wanted: impl std::fmt::Display) -> Malformed {
    Malformed(format!("{what} must be {wanted}"))
}

#[cold]
pub fn unknown_tag(what: &str, tag: u32) -> Malformed {
    Malformed(format!("{what} cannot have the tag {tag}"))
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    module: &'a Module,
    /// `None` for `null`.
    pub id: Option<MetadataId>,
}

impl<'a> Node<'a> {
    pub fn new(module: &'a Module, id: MetadataId) -> Self {
        Self { module, id: Some(id) }
    }

    /// The nodes of the list with this name.
    pub fn all_named(module: &'a Module, name: &str) -> impl Iterator<Item = Self> {
        let lists = module.named_metadata.iter().filter(move |(known, _)| known == name);
        lists.flat_map(|(_, ids)| ids).map(|&id| Self::new(module, id))
    }

    /// The node of a list that has one, if the module has the list.
    pub fn only_named(module: &'a Module, name: &str) -> Read<Option<Self>> {
        if !module.named_metadata.iter().any(|(known, _)| known == name) {
            return Ok(None);
        }
        let mut nodes = Self::all_named(module, name);
        match (nodes.next(), nodes.next()) {
            (Some(only), None) => Ok(Some(only)),
            _ => Err(malformed(&format!("`!{name}`"), "a list of one node")),
        }
    }

    fn get(self) -> Option<&'a Metadata> {
        self.id.map(|id| &self.module.metadata[id])
    }

    pub fn is_null(self) -> bool {
        self.id.is_none()
    }

    pub fn is_debug_information(self) -> bool {
        matches!(self.get(), Some(Metadata::Debug { .. }))
    }

    pub fn as_list(self) -> Option<Items<'a>> {
        let Metadata::Node(ids) = self.get()? else { return None };
        Some(Items { module: self.module, ids: self.module.items(ids) })
    }

    pub fn as_value(self) -> Option<ValueId> {
        if let Some(&Metadata::Value(value)) = self.get() { Some(value) } else { None }
    }

    pub fn as_string(self) -> Option<&'a str> {
        if let Some(Metadata::String(text)) = self.get() { Some(self.module.text(text)) } else { None }
    }

    /// An integer of any width, without a sign.
    pub fn as_integer(self) -> Option<u64> {
        let value = self.as_value()?;
        let &Shape::Int(bits) = self.module.type_of(value) else { return None };
        Some(self.module.int(value)? as u64 & u64::MAX >> u64::BITS.saturating_sub(bits))
    }

    pub fn as_float(self) -> Option<f64> {
        let value = self.as_value()?;
        match (&self.module.values[value].kind, self.module.type_of(value)) {
            (&ValueKind::Float(number), _) => Some(number),
            (ValueKind::Zero, Shape::Float(_)) => Some(0.0),
            _ => None,
        }
    }

    pub fn value(self, what: &str) -> Read<ValueId> {
        self.as_value().ok_or_else(|| malformed(what, "a constant"))
    }

    pub fn string(self, what: &str) -> Read<&'a str> {
        self.as_string().ok_or_else(|| malformed(what, "a string"))
    }

    pub fn wide(self, what: &str) -> Read<u64> {
        self.as_integer().ok_or_else(|| malformed(what, "an integer"))
    }

    pub fn number(self, what: &str) -> Read<u32> {
        self.wide(what).map(|number| number as u32)
    }

    pub fn byte(self, what: &str) -> Read<u32> {
        self.wide(what).map(|number| (number as u8).into())
    }

    pub fn flag(self, what: &str) -> Read<bool> {
        self.wide(what).map(|number| number != 0)
    }

    /// A function's position.
    pub fn function(self, what: &str) -> Read<usize> {
        match self.as_value().map(|value| &self.module.values[value].kind) {
            Some(&ValueKind::Function(position)) => Ok(position),
            _ => Err(malformed(what, "a function")),
        }
    }

    /// The elements of a constant array of integers.
    pub fn array(self, what: &str) -> Read<Vec<u32>> {
        /// Far above what a root signature or a table of dependencies can need.
        const MOST_ZEROS: u64 = 1 << 20;
        let value = self.value(what)?;
        let elements = match (&self.module.values[value].kind, self.module.type_of(value)) {
            (ValueKind::Data(elements), _) => Some(elements.iter().map(|&element| element as u32).collect()),
            (ValueKind::Aggregate(parts), Shape::Array(..)) => {
                parts.iter().map(|&part| Some(self.module.int(part)? as u32)).collect()
            }
            (ValueKind::Zero, &Shape::Array(length @ ..MOST_ZEROS, _)) => Some(vec![0; length as usize]),
            _ => None,
        };
        elements.ok_or_else(|| malformed(what, "an array of integers"))
    }

    pub fn list(self, what: &str) -> Read<Items<'a>> {
        self.as_list().ok_or_else(|| malformed(what, "a list"))
    }

    /// `null` counts as an empty list.
    pub fn optional_list(self, what: &str) -> Read<Items<'a>> {
        if self.is_null() { Ok(Items { module: self.module, ids: &[] }) } else { self.list(what) }
    }

    /// The items of a list that has just this many.
    pub fn fields<const N: usize>(self, what: &str) -> Read<[Self; N]> {
        let list = self.as_list().filter(|list| list.len() == N);
        list.and_then(Items::first).ok_or_else(|| malformed(what, format_args!("a list of {N}")))
    }

    /// The first items of a list that may have more.
    pub fn first_fields<const N: usize>(self, what: &str) -> Read<[Self; N]> {
        self.as_list().and_then(Items::first).ok_or_else(|| malformed(what, format_args!("a list of {N}")))
    }

    /// The first items of a list of integers.
    pub fn numbers<const N: usize>(self, what: &str) -> Read<[u32; N]> {
        let mut numbers = [0; N];
        for (number, field) in numbers.iter_mut().zip(self.first_fields::<N>(what)?) {
            *number = field.as_integer().ok_or_else(|| malformed(what, "made of integers"))? as u32;
        }
        Ok(numbers)
    }

    /// The entries of a list of tags, each followed by its value. `null` has none.
    pub fn tags(self, what: &str) -> Read<impl Iterator<Item = Read<(u32, Self)>>> {
        let wrong = move || malformed(what, "a list of tags, each with a value");
        let pairs = self.optional_list(what)?.pairs().ok_or_else(wrong)?;
        Ok(pairs.map(move |(tag, value)| Ok((tag.as_integer().ok_or_else(wrong)? as u32, value))))
    }
}

/// The items of a list.
#[derive(Clone, Copy)]
pub struct Items<'a> {
    module: &'a Module,
    ids: &'a [Option<MetadataId>],
}

impl<'a> Items<'a> {
    pub fn first<const N: usize>(self) -> Option<[Node<'a>; N]> {
        Some(self.ids.first_chunk()?.map(|id| Node { module: self.module, id }))
    }

    /// `None` if one is left over.
    pub fn pairs(self) -> Option<impl Iterator<Item = (Node<'a>, Node<'a>)>> {
        let (pairs, []) = self.ids.as_chunks() else { return None };
        let node = move |id| Node { module: self.module, id };
        Some(pairs.iter().map(move |&[first, second]| (node(first), node(second))))
    }
}

impl<'a> Iterator for Items<'a> {
    type Item = Node<'a>;

    fn next(&mut self) -> Option<Node<'a>> {
        Some(Node { module: self.module, id: *self.ids.split_off_first()? })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.ids.len(), Some(self.ids.len()))
    }
}

impl ExactSizeIterator for Items<'_> {}
