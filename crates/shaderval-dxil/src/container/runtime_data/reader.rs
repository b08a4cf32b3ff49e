//! Reads a stored part RDAT, and notes what has been read, so that what nothing refers to can be found.

use std::collections::BTreeMap;
use std::fmt::Display;

use shaderval_dxil_syntax::container::Bytes;
use zerocopy::little_endian::U32;

use super::layout::{Field, Header, NOTHING, Record, Section, SectionHeader, TableHeader, VERSION};
use crate::container::compare::Comparison;

/// What is wrong with the part's structure.
pub type Flaw = String;

/// A section, without its headers.
struct Contents<'a> {
    bytes: Bytes<'a>,
    /// The size in bytes of a record, a word or a byte.
    item_size: usize,
    is_used: Vec<bool>,
}

pub struct Reader<'a> {
    sections: BTreeMap<Section, Contents<'a>>,
}

impl<'a> Reader<'a> {
    pub fn new(part: Bytes<'a>) -> Result<Self, Flaw> {
        let mut rest = part;
        let header: &Header = rest.take().ok_or("it has no header")?;
        if header.version != VERSION {
            return Err(format!("its version is {}, but should be {VERSION}", header.version));
        }
        let offsets: &[U32] =
            rest.take_many(header.section_count.get() as usize).ok_or("its list of sections is cut off")?;
        let mut sections = BTreeMap::new();
        for offset in offsets {
            if offset.get() as usize != part.0.len() - rest.0.len() {
                return Err("its sections do not follow each other".into());
            }
            let (kind, contents) = section(&mut rest)?;
            if sections.insert(kind, contents).is_some() {
                return Err(format!("it has the section {kind:?} twice"));
            }
        }
        if rest.0.is_empty() {
            Ok(Self { sections })
        } else {
            Err("it goes on after its last section".into())
        }
    }

    /// Whether it has the experimental tables of stages.
    pub fn describes_stages(&self) -> bool {
        self.sections.keys().any(|&section| section > Section::Nodes)
    }

    /// How many records a table has.
    pub fn count(&self, table: Section) -> usize {
        self.sections.get(&table).map_or(0, |contents| contents.is_used.len())
    }

    /// `count` items of a section, from the one at `first`.
    pub fn items(&mut self, section: Section, first: u32, count: usize) -> Result<Bytes<'a>, Flaw> {
        let positions = first as usize..(first as usize).saturating_add(count);
        let contents =
            self.sections.get_mut(&section).filter(|contents| positions.end <= contents.is_used.len());
        let contents =
            contents.ok_or_else(|| format!("something refers past the end of the section {section:?}"))?;
        contents.is_used[positions.clone()].fill(true);
        Ok(Bytes(&contents.bytes.0[positions.start * contents.item_size..positions.end * contents.item_size]))
    }

    pub fn words(&mut self, section: Section, first: u32, count: usize) -> Result<&'a [U32], Flaw> {
        let mut bytes = self.items(section, first, count)?;
        Ok(bytes.take_many(bytes.0.len() / size_of::<u32>()).unwrap_or_default())
    }

    pub fn string(&mut self, offset: u32) -> Result<&'a [u8], Flaw> {
        let string = self.sections.get(&Section::Strings).and_then(|strings| strings.bytes.string(offset));
        let string = string.ok_or("something refers past the end of its strings")?;
        self.items(Section::Strings, offset, string.len()).map(|_| string)
    }

    pub fn list(&mut self, position: u32) -> Result<&'a [U32], Flaw> {
        if position == NOTHING {
            return Ok(&[]);
        }
        let length = self.words(Section::Lists, position, 1)?[0].get();
        self.words(Section::Lists, position + 1, length as usize)
    }

    /// Compares the record at this position of a table, and all that it refers to.
    pub fn compare_record(
        &mut self,
        table: Section,
        position: u32,
        wanted: &Record<'_>,
        subject: &dyn Display,
        comparison: &mut Comparison<'_>,
    ) -> Result<(), Flaw> {
        let words = self.words(table, position, 1)?;
        if comparison.value(subject, "number of fields", words.len(), wanted.len()) {
            for (word, (name, field)) in words.iter().zip(wanted) {
                self.compare_field(word.get(), field, subject, name, comparison)?;
            }
        }
        Ok(())
    }

    fn compare_field(
        &mut self,
        word: u32,
        wanted: &Field<'_>,
        subject: &dyn Display,
        name: &str,
        comparison: &mut Comparison<'_>,
    ) -> Result<(), Flaw> {
        let inner = format_args!("the {name} of {subject}");
        match wanted {
            Field::Either(_, second) if word == *second => {}
            Field::Number(number) | Field::Either(number, _) => {
                _ = comparison.value(subject, name, word, *number)
            }
            Field::Text(text) => _ = comparison.text(subject, name, self.string(word)?, text),
            Field::Record(table, record) => self.compare_record(*table, word, record, &inner, comparison)?,
            Field::List(items) => {
                let words = self.list(word)?;
                if comparison.value(inner, "length", words.len(), items.len()) {
                    for (word, item) in words.iter().zip(items) {
                        self.compare_field(word.get(), item, subject, name, comparison)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Zeros among strings and bytes may be padding.
    pub fn check_all_used(&self) -> Result<(), Flaw> {
        for (section, contents) in &self.sections {
            let is_padding = |position: usize| contents.item_size == 1 && contents.bytes.0[position] == 0;
            if let Some(position) = (0..contents.is_used.len())
                .find(|&position| !contents.is_used[position] && !is_padding(position))
            {
                return Err(format!("nothing refers to item {position} of the section {section:?}"));
            }
        }
        Ok(())
    }
}

fn section<'a>(rest: &mut Bytes<'a>) -> Result<(Section, Contents<'a>), Flaw> {
    const CUT_OFF: &str = "a section is cut off";
    let header: &SectionHeader = rest.take().ok_or(CUT_OFF)?;
    let kind =
        Section::of(header.kind.get()).ok_or_else(|| format!("no section is of the kind {}", header.kind))?;
    let mut bytes = Bytes(rest.take_many(header.size.get() as usize).ok_or(CUT_OFF)?);
    let (count, item_size) = match kind {
        Section::Strings | Section::Bytes => (bytes.0.len(), 1),
        Section::Lists => (bytes.0.len() / size_of::<u32>(), size_of::<u32>()),
        _ => {
            let table: &TableHeader = bytes.take().ok_or(CUT_OFF)?;
            (table.record_count.get() as usize, table.record_size.get() as usize)
        }
    };
    if item_size == 0
        || count.checked_mul(item_size) != Some(bytes.0.len())
        || !bytes.0.len().is_multiple_of(size_of::<u32>())
    {
        return Err(format!("the size of the section {kind:?} is not that of its items"));
    }
    Ok((kind, Contents { bytes, item_size, is_used: vec![false; count] }))
}
