//! The state of the reading, and the numbering of types, values and metadata.

use std::collections::VecDeque;

use la_arena::Idx;
use rustc_hash::FxHashMap;

use super::stream::{Entry, Stream};
use crate::attributes::{AttributeSet, Attributes};
use crate::error::{Read, Unreadable};
use crate::ir::{ItemList, MetadataId, Module, Text, TypeId, ValueId, id_at};
use crate::limits::MOST_ALIGNMENT_POWER;

/// What is wrong with a record. The caller adds which record it is.
pub type Flaw = &'static str;
pub type Outcome<T = ()> = Result<T, Flaw>;

pub const WRONG_LENGTH: Flaw = "it has the wrong number of fields";

/// The usual number of kinds of metadata. LLVM declares all that it knows in every module.
const USUAL_KINDS: usize = 24;
/// Few records, and few modules' tables, are longer.
pub const USUAL_FIELDS: usize = 128;

pub struct Reader<'a> {
    pub stream: Stream<'a>,
    pub module: Module,
    /// The types, by their numbers in the file.
    pub types: Vec<TypeId>,
    /// An instruction's operands count back from its own number, as from version 1 of the format.
    pub has_relative_ids: bool,
    pub section_count: u64,
    pub collector_count: u64,
    /// The functions whose bodies are still to come.
    pub bodies: VecDeque<usize>,
    /// The number of values that belong to no function, once a body has begun.
    pub global_count: u32,
    /// Where the current function's values begin in the module.
    pub first_local: u32,
    /// One past the highest ids that have been mentioned.
    values_needed: u32,
    metadata_needed: u32,
    /// The types that records gave to values that may be defined later.
    pub promised_types: Vec<(ValueId, TypeId)>,
    pub attribute_groups: FxHashMap<u64, Idx<AttributeSet>>,
    pub attribute_lists: Vec<Attributes>,
    pub metadata_kinds: FxHashMap<u64, Text>,
    /// Buffers, which pass from one block or record to the next.
    spare_fields: Vec<u64>,
    spare_bytes: Vec<u8>,
}

pub fn text(fields: &[u64]) -> String {
    String::from_utf8(fields.iter().map(|&field| field as u8).collect())
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

#[cold]
pub fn malformed(block: &str, code: u64, flaw: Flaw) -> Unreadable {
    format!("the bitcode has a malformed record, of code {code}, in {block}: {flaw}").into()
}

/// The field is 0 for none, or else 1 more than a power of two.
pub fn has_alignment(field: u64) -> Outcome<bool> {
    if field > u64::from(MOST_ALIGNMENT_POWER) + 1 {
        Err("its alignment is too large")
    } else {
        Ok(field > 0)
    }
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self {
            stream: Stream::new(bytes),
            module: Module::for_bitcode_of(bytes.len()),
            types: Vec::with_capacity(USUAL_FIELDS),
            has_relative_ids: false,
            section_count: 0,
            collector_count: 0,
            bodies: VecDeque::new(),
            global_count: u32::MAX,
            first_local: 0,
            values_needed: 0,
            metadata_needed: 0,
            promised_types: Vec::with_capacity(USUAL_FIELDS),
            attribute_groups: FxHashMap::default(),
            attribute_lists: Vec::new(),
            metadata_kinds: FxHashMap::with_capacity_and_hasher(USUAL_KINDS, Default::default()),
            spare_fields: Vec::with_capacity(USUAL_FIELDS),
            spare_bytes: Vec::with_capacity(USUAL_FIELDS),
        }
    }

    pub fn has_begun_bodies(&self) -> bool {
        self.global_count != u32::MAX
    }

    pub fn check_references(&mut self) -> Read<()> {
        if self.values_needed as usize > self.module.values.len() {
            return Err("the bitcode refers to a value that it does not define".into());
        }
        if self.metadata_needed as usize > self.module.metadata.len() {
            return Err("the bitcode refers to metadata that it does not define".into());
        }
        if self.promised_types.drain(..).any(|(value, ty)| self.module.values[value].ty != ty) {
            return Err("the bitcode uses a value with another type than it defines it with".into());
        }
        Ok(())
    }

    #[inline]
    pub fn ty(&self, field: u64) -> Outcome<TypeId> {
        self.types.get(field as u32 as usize).copied().ok_or("it names a type that does not exist")
    }

    /// It may be defined later.
    #[inline]
    pub fn value(&mut self, number: u64) -> ValueId {
        let number = number as u32;
        let position = match number.checked_sub(self.global_count) {
            Some(local) => local.saturating_add(self.first_local),
            None => number,
        };
        self.values_needed = self.values_needed.max(position.saturating_add(1));
        id_at(position)
    }

    /// A value, to which the record gives a type.
    pub fn value_of_type(&mut self, number: u64, ty: TypeId) -> ValueId {
        let value = self.value(number);
        self.promised_types.push((value, ty));
        value
    }

    /// It may be defined later.
    pub fn node(&mut self, number: u64) -> MetadataId {
        self.metadata_needed = self.metadata_needed.max((number as u32).saturating_add(1));
        id_at(number as u32)
    }

    /// Counted from 1, with 0 for none.
    pub fn optional_node(&mut self, field: u64) -> Option<MetadataId> {
        Some(self.node(field.checked_sub(1)?))
    }

    /// The items of a node, each counted from 1, with 0 for none.
    pub fn node_items(&mut self, fields: &[u64]) -> ItemList {
        let numbers = fields.iter().map(|field| field.checked_sub(1).map(|number| number as u32));
        if let Some(highest) = numbers.clone().flatten().max() {
            self.node(highest.into());
        }
        self.module.add_items(numbers.map(|number| number.map(id_at)))
    }

    /// As [`text`], for a string of metadata.
    pub fn metadata_text(&mut self, fields: &[u64]) -> Text {
        self.spare_bytes.clear();
        self.spare_bytes.extend(fields.iter().map(|&field| field as u8));
        match str::from_utf8(&self.spare_bytes) {
            Ok(valid) => self.module.add_text(valid),
            Err(_) => self.module.add_text(&text(fields)),
        }
    }

    /// Reads each record of the block that was just entered.
    pub fn records(
        &mut self,
        block: &str,
        mut each: impl FnMut(&mut Self, u64, &[u64]) -> Outcome,
    ) -> Read<()> {
        let mut fields = std::mem::take(&mut self.spare_fields);
        loop {
            match self.stream.next(&mut fields)? {
                Entry::Record(code) => {
                    each(self, code, &fields).map_err(|flaw| malformed(block, code, flaw))?
                }
                Entry::Block(_) => return Err(format!("the bitcode has a block within {block}").into()),
                Entry::End => break,
            }
        }
        self.spare_fields = fields;
        Ok(())
    }
}
