//! LLVM's bitstream: blocks of records, some of them abbreviated.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::codes::{BlockId, MAGIC, Marker};
use crate::error::Read;
use crate::limits::MOST_DEPTH;

/// How an abbreviation stores one field.
#[derive(Clone, Copy)]
enum Encoding {
    Literal(u64),
    Fixed(u32),
    Variable(u32),
    Array,
    Character,
    Blob,
}

coded! { EncodingKind { Fixed = 1, Variable = 2, Array = 3, Character = 4, Blob = 5, } }

/// Positions in [`Stream::encodings`].
type Abbreviation = Range<usize>;

pub enum Entry {
    /// `None` if LLVM has no such block.
    Block(Option<BlockId>),
    /// It holds the record's code. The fields are in the caller's buffer.
    Record(u64),
    End,
}

struct Block {
    is_block_info: bool,
    marker_width: u32,
    /// Where the block ends, in bits.
    end: usize,
    /// Where its part of [`Stream::abbreviations`] begins.
    first_abbreviation: usize,
}

/// The widths that the format fixes, in bits.
pub mod width {
    pub const TOP_MARKER: u32 = 2;
    pub const BLOCK_ID: u32 = 8;
    pub const MARKER_WIDTH: u32 = 4;
    pub const WORD: u32 = 32;
    /// The width in bits of a chunk of an unabbreviated record, or of an array's length.
    pub const FIELD: u32 = 6;
    pub const ENCODING_COUNT: u32 = 5;
    pub const ENCODING_KIND: u32 = 3;
    pub const ENCODING_WIDTH: u32 = 5;
    pub const LITERAL: u32 = 8;
    pub const CHARACTER: u32 = 6;
}

const CHARACTERS: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
const FIRST_ABBREVIATION: u64 = 4;
/// In the block BLOCKINFO, the record that says which block the next abbreviations are for.
const SET_BLOCK_ID: u64 = 1;
const MOST_SHARED_ABBREVIATIONS: usize = 256;
const USUAL_ENCODINGS: usize = 192;
const USUAL_ABBREVIATIONS: usize = 32;
const DAMAGED: &str = "the bitcode is truncated or damaged";

#[derive(Clone, Copy)]
struct Bits<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl Bits<'_> {
    /// How many bits `peek` gives at least.
    const PEEKED: u32 = 57;

    /// Past the end it gives zeros, which [`Stream::next`] notices.
    #[inline]
    fn peek(self) -> u64 {
        let word = match self.bytes.get(self.at / 8..self.at / 8 + 8).and_then(<[u8]>::first_chunk) {
            Some(&bytes) => u64::from_le_bytes(bytes),
            None => Self::last_bytes(self.bytes, self.at / 8),
        };
        word >> (self.at % 8)
    }

    #[cold]
    fn last_bytes(bytes: &[u8], from: usize) -> u64 {
        bytes.iter().skip(from).rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
    }

    #[inline]
    fn fixed(&mut self, width: u32) -> u64 {
        let value = self.peek() & ((1 << width) - 1);
        self.at += width as usize;
        value
    }

    /// Each chunk's highest bit says that another follows.
    #[inline]
    fn variable(&mut self, width: u32) -> u64 {
        let more = 1 << (width - 1);
        let first = self.fixed(width);
        if first & more == 0 {
            return first;
        }
        let mut value = first & (more - 1);
        let mut shift = width - 1;
        loop {
            let chunk = self.fixed(width);
            value |= (chunk & (more - 1)) << shift;
            shift += width - 1;
            if chunk & more == 0 || shift >= u64::BITS {
                return value;
            }
        }
    }

    /// Appends `count` fields as [`Self::variable`] would. Most of a module is such fields, so this reads many at a time.
    #[inline]
    fn unabbreviated(mut self, count: usize, fields: &mut Vec<u64>) -> Self {
        const MORE: u64 = 1 << (width::FIELD - 1);
        let mut word = self.peek();
        let mut taken = 0;
        fields.extend((0..count).map(|_| {
            if taken > Self::PEEKED - 2 * width::FIELD {
                self.at += std::mem::take(&mut taken) as usize;
                word = self.peek();
            }
            let (first, second) = (word >> taken, word >> taken >> width::FIELD);
            if first & second & MORE != 0 {
                self.at += std::mem::take(&mut taken) as usize;
                let field = self.variable(width::FIELD);
                word = self.peek();
                return field;
            }
            // One chunk and two are about as common, so no branch tells them apart.
            let has_second = first / MORE % 2;
            taken += width::FIELD << has_second;
            first % MORE + second % MORE * MORE * has_second
        }));
        self.at += taken as usize;
        self
    }

    /// Appends an array's elements. Most are characters, of a fixed width.
    fn array(mut self, element: Encoding, count: usize, fields: &mut Vec<u64>) -> Self {
        match element {
            Encoding::Fixed(u8::BITS)
                if let Some(bytes) = self.bytes.get(self.at / 8..=self.at / 8 + count) =>
            {
                // Each lies across the same two halves of neighbouring bytes, so many are read at once.
                let shift = self.at % 8;
                let joined = |(&low, &high)| u64::from((u16::from_le_bytes([low, high]) >> shift) as u8);
                fields.extend(bytes.iter().zip(&bytes[1..]).map(joined));
                self.at += 8 * count;
            }
            Encoding::Fixed(width) => fields.extend((0..count).map(|_| self.fixed(width))),
            Encoding::Character => fields.extend((0..count).map(|_| self.field(Encoding::Character))),
            _ => fields.extend((0..count).map(|_| self.field(element))),
        }
        self
    }

    #[inline(always)]
    fn field(&mut self, encoding: Encoding) -> u64 {
        match encoding {
            Encoding::Literal(value) => value,
            Encoding::Fixed(width) => self.fixed(width),
            Encoding::Variable(width) => self.variable(width),
            _ => CHARACTERS[self.fixed(width::CHARACTER) as usize].into(),
        }
    }

    fn align(&mut self) {
        self.at = self.at.next_multiple_of(width::WORD as usize);
    }
}

pub struct Stream<'a> {
    bits: Bits<'a>,
    blocks: Vec<Block>,
    encodings: Vec<Encoding>,
    /// The abbreviations of the open blocks, the innermost last.
    abbreviations: Vec<Abbreviation>,
    /// The abbreviations that each kind of block begins with.
    shared: FxHashMap<u64, Vec<Abbreviation>>,
    /// The kind of block that BLOCKINFO is describing.
    described: u64,
    /// Fields can take no bits, so their number is limited apart.
    fields_left: usize,
}

impl<'a> Stream<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let end = 8 * bytes.len();
        let top = Block { is_block_info: false, marker_width: width::TOP_MARKER, end, first_abbreviation: 0 };
        Self {
            bits: Bits { bytes, at: 8 * MAGIC.len() },
            blocks: vec![top],
            encodings: Vec::with_capacity(USUAL_ENCODINGS),
            abbreviations: Vec::with_capacity(USUAL_ABBREVIATIONS),
            shared: FxHashMap::default(),
            described: 0,
            fields_left: end,
        }
    }

    #[inline]
    fn spend(&mut self, count: usize) -> Read<usize> {
        self.fields_left = self.fields_left.checked_sub(count).ok_or(DAMAGED)?;
        Ok(count)
    }

    #[inline]
    fn count(&mut self, width: u32) -> Read<usize> {
        let count = self.bits.variable(width);
        self.spend(count as usize)
    }

    pub fn is_at_end(&self) -> bool {
        self.bits.at >= 8 * self.bits.bytes.len()
    }

    /// Leaves the block that was just entered.
    pub fn skip(&mut self) {
        if let Some(block) = self.leave() {
            self.bits.at = block.end;
        }
    }

    fn leave(&mut self) -> Option<Block> {
        self.blocks.pop().inspect(|block| self.abbreviations.truncate(block.first_abbreviation))
    }

    /// Deals with abbreviations and the block BLOCKINFO itself.
    pub fn next(&mut self, fields: &mut Vec<u64>) -> Read<Entry> {
        loop {
            fields.clear();
            let &Block { is_block_info, marker_width, end, .. } = self.blocks.last().ok_or(DAMAGED)?;
            if self.bits.at >= end {
                return Err(DAMAGED.into());
            }
            let marker = self.bits.fixed(marker_width);
            let code = match Marker::of(marker) {
                Some(Marker::Unabbreviated) => {
                    let code = self.bits.variable(width::FIELD);
                    let count = self.count(width::FIELD)?;
                    self.bits = self.bits.unabbreviated(count, fields);
                    code
                }
                None => self.abbreviated((marker - FIRST_ABBREVIATION) as usize, fields)?,
                Some(Marker::EndBlock) => {
                    self.bits.align();
                    self.leave();
                    if is_block_info {
                        continue;
                    }
                    return Ok(Entry::End);
                }
                Some(Marker::EnterBlock) => match self.enter()? {
                    Some(BlockId::BlockInfo) => continue,
                    id => return Ok(Entry::Block(id)),
                },
                Some(Marker::DefineAbbreviation) => {
                    self.define(is_block_info)?;
                    continue;
                }
            };
            if !is_block_info {
                return Ok(Entry::Record(code));
            }
            if code == SET_BLOCK_ID {
                self.described = *fields.first().ok_or(DAMAGED)?;
            }
        }
    }

    fn enter(&mut self) -> Read<Option<BlockId>> {
        let number = self.bits.variable(width::BLOCK_ID);
        let marker_width = self.bits.variable(width::MARKER_WIDTH);
        self.bits.align();
        let words = self.bits.fixed(width::WORD) as usize;
        let end = self.bits.at + words * width::WORD as usize;
        let is_sound = (width::TOP_MARKER.into()..=width::WORD.into()).contains(&marker_width)
            && end <= 8 * self.bits.bytes.len()
            && self.blocks.len() <= MOST_DEPTH as usize;
        if !is_sound {
            return Err(DAMAGED.into());
        }
        let id = BlockId::of(number);
        self.blocks.push(Block {
            is_block_info: id == Some(BlockId::BlockInfo),
            marker_width: marker_width as u32,
            end,
            first_abbreviation: self.abbreviations.len(),
        });
        self.abbreviations.extend_from_slice(self.shared.get(&number).map_or(&[], Vec::as_slice));
        Ok(id)
    }

    fn encoding(&mut self) -> Option<Encoding> {
        let is_literal = self.bits.fixed(1) == 1;
        if is_literal {
            return Some(Encoding::Literal(self.bits.variable(width::LITERAL)));
        }
        let with_width = match EncodingKind::of(self.bits.fixed(width::ENCODING_KIND))? {
            EncodingKind::Fixed => Encoding::Fixed,
            EncodingKind::Variable => Encoding::Variable,
            EncodingKind::Array => return Some(Encoding::Array),
            EncodingKind::Character => return Some(Encoding::Character),
            EncodingKind::Blob => return Some(Encoding::Blob),
        };
        match self.bits.variable(width::ENCODING_WIDTH) {
            0 => Some(Encoding::Literal(0)),
            bits => (bits <= width::WORD.into()).then(|| with_width(bits as u32)),
        }
    }

    fn define(&mut self, is_shared: bool) -> Read<()> {
        let start = self.encodings.len();
        for _ in 0..self.count(width::ENCODING_COUNT)? {
            let encoding = self.encoding().ok_or(DAMAGED)?;
            self.encodings.push(encoding);
        }
        let list = if is_shared {
            Some(self.shared.entry(self.described).or_default())
                .filter(|list| list.len() < MOST_SHARED_ABBREVIATIONS)
        } else {
            Some(&mut self.abbreviations)
        };
        list.ok_or(DAMAGED)?.push(start..self.encodings.len());
        Ok(())
    }

    /// Returns the record's code.
    fn abbreviated(&mut self, number: usize, fields: &mut Vec<u64>) -> Read<u64> {
        let abbreviation =
            self.blocks.last().and_then(|block| self.abbreviations[block.first_abbreviation..].get(number));
        let mut positions = abbreviation.ok_or(DAMAGED)?.clone();
        self.spend(positions.len())?;
        let code = self.bits.field(self.encodings[positions.next().ok_or(DAMAGED)?]);
        while let Some(position) = positions.next() {
            match self.encodings[position] {
                Encoding::Array => {
                    let count = self.count(width::FIELD)?;
                    let element = self.encodings[positions.next().ok_or(DAMAGED)?];
                    self.bits = self.bits.array(element, count, fields);
                }
                Encoding::Blob => {
                    let length = self.count(width::FIELD)?;
                    self.bits.align();
                    self.bits.at += 8 * length;
                    self.bits.align();
                }
                encoding => fields.push(self.bits.field(encoding)),
            }
        }
        Ok(code)
    }
}
