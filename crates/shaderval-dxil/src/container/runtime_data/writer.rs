//! Writes a library's part RDAT.

use std::collections::BTreeMap;

use zerocopy::IntoBytes;
use zerocopy::little_endian::U32;

use super::expected::{self, Functions};
use super::layout::{Field, Header, NOTHING, Record, Section, SectionHeader, TableHeader, VERSION};
use crate::model::Shader;
use crate::needs::Needs;

#[derive(Default)]
struct Writer {
    strings: Vec<u8>,
    lists: Vec<u32>,
    tables: BTreeMap<Section, Vec<Vec<u32>>>,
}

impl Writer {
    /// Returns its position in its table.
    fn record(&mut self, table: Section, record: &Record<'_>) -> u32 {
        let words = record.iter().map(|(_, field)| self.field(field)).collect();
        let records = self.tables.entry(table).or_default();
        records.push(words);
        records.len() as u32 - 1
    }

    fn field(&mut self, field: &Field<'_>) -> u32 {
        match field {
            Field::Number(number) | Field::Either(number, _) => *number,
            Field::Record(table, record) => self.record(*table, record),
            Field::Text(text) => {
                let offset = self.strings.len();
                self.strings.extend(text.bytes().chain([0]));
                offset as u32
            }
            Field::List(items) if items.is_empty() => NOTHING,
            Field::List(items) => {
                let words: Vec<_> = items.iter().map(|item| self.field(item)).collect();
                let position = self.lists.len();
                self.lists.extend([words.len() as u32].into_iter().chain(words));
                position as u32
            }
        }
    }
}

fn bytes_of(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

pub fn write(shader: &Shader, needs: &Needs<'_>) -> Vec<u8> {
    let mut writer = Writer::default();
    for (_, resource) in shader.resources.in_part_order() {
        writer.record(Section::Resources, &expected::resource(resource));
    }
    for (_, record) in Functions::new(shader, needs, false).records() {
        writer.record(Section::Functions, &record);
    }
    writer.strings.resize(writer.strings.len().next_multiple_of(size_of::<u32>()), 0);
    let word = |number: usize| U32::new(number as u32);
    let mut sections = vec![(Section::Strings, writer.strings), (Section::Lists, bytes_of(&writer.lists))];
    for (table, records) in writer.tables {
        let header = TableHeader {
            record_count: word(records.len()),
            record_size: word(size_of_val(&records[0][..])),
        };
        sections.push((table, [header.as_bytes(), &bytes_of(&records.concat())].concat()));
    }
    let mut start =
        Header { version: VERSION.into(), section_count: word(sections.len()) }.as_bytes().to_vec();
    let first_offset = start.len() + sections.len() * size_of::<u32>();
    let mut rest = Vec::new();
    for (kind, contents) in sections {
        start.extend(word(first_offset + rest.len()).as_bytes());
        rest.extend(SectionHeader { kind: word(kind as usize), size: word(contents.len()) }.as_bytes());
        rest.extend(contents);
    }
    [start, rest].concat()
}
