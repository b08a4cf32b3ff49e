//! LLVM's bitstream: blocks of records, some of them abbreviated.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::{MOST_DEPTH, Read};

#[derive(Clone, Copy)]
enum Encoding {
    Literal(u64),
    Fixed(u32),
    Variable(u32),
    Array,
    Character,
    Blob,
}

type Abbreviation = Rc<[Encoding]>;

pub enum Entry {
    Block(u64),
    /// With its code. The fields are in the caller's buffer.
    Record(u64),
    End,
}

struct Block {
    id: u64,
    width: u32,
    /// In bits.
    end: usize,
    abbreviations: Vec<Abbreviation>,
}

pub struct Stream<'a> {
    bytes: &'a [u8],
    /// In bits.
    at: usize,
    blocks: Vec<Block>,
    /// The abbreviations that each kind of block begins with, and the kind that is being described.
    shared: FxHashMap<u64, Vec<Abbreviation>>,
    described: u64,
    /// Fields can take no bits, so their number is limited apart.
    fields_left: usize,
}

const DAMAGED: &str = "the bitcode is truncated or damaged";
const MOST_SHARED_ABBREVIATIONS: usize = 256;

impl<'a> Stream<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let top = Block { id: u64::MAX, width: 2, end: 8 * bytes.len(), abbreviations: Vec::new() };
        Self {
            bytes,
            at: 32,
            blocks: vec![top],
            shared: FxHashMap::default(),
            described: 0,
            fields_left: 8 * bytes.len(),
        }
    }

    /// At most 32. Past the end it gives zeros, which `next` notices.
    #[inline]
    fn bits(&mut self, count: u32) -> u64 {
        let rest = self.bytes.get(self.at / 8..).unwrap_or_default();
        let word = rest.first_chunk().map_or_else(
            || rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
            |&bytes| u64::from_le_bytes(bytes),
        );
        let value = word >> (self.at % 8) & ((1 << count) - 1);
        self.at += count as usize;
        value
    }

    #[inline]
    fn variable(&mut self, width: u32) -> u64 {
        let (more, mut value, mut shift) = (1 << (width - 1), 0, 0);
        loop {
            let chunk = self.bits(width);
            value |= (chunk & (more - 1)) << shift;
            shift += width - 1;
            if chunk & more == 0 || shift >= 64 {
                return value;
            }
        }
    }

    #[inline]
    fn field(&mut self, encoding: Encoding) -> u64 {
        match encoding {
            Encoding::Literal(value) => value,
            Encoding::Fixed(width) => self.bits(width),
            Encoding::Variable(width) => self.variable(width),
            _ => b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._"[self.bits(6) as usize]
                .into(),
        }
    }

    fn spend(&mut self, count: u64) -> Read<u64> {
        self.fields_left = self.fields_left.checked_sub(count as usize).ok_or(DAMAGED)?;
        Ok(count)
    }

    fn count(&mut self, width: u32) -> Read<u64> {
        let count = self.variable(width);
        self.spend(count)
    }

    /// Leaves the block that was just entered.
    pub fn skip(&mut self) {
        self.at = self.blocks.pop().map_or(self.at, |block| block.end);
    }

    pub fn next(&mut self, fields: &mut Vec<u64>) -> Read<Entry> {
        fields.clear();
        loop {
            let &Block { id, width, end, .. } = self.blocks.last().ok_or(DAMAGED)?;
            if self.at >= end {
                return Err(DAMAGED.into());
            }
            let code = match self.bits(width) {
                0 => {
                    self.at = self.at.next_multiple_of(32);
                    self.blocks.pop();
                    if id == 0 {
                        continue;
                    }
                    return Ok(Entry::End);
                }
                1 => match self.enter()? {
                    0 => continue,
                    id => return Ok(Entry::Block(id)),
                },
                2 => {
                    self.define(id)?;
                    continue;
                }
                3 => {
                    let (code, count) = (self.variable(6), self.count(6)?);
                    fields.extend((0..count).map(|_| self.variable(6)));
                    code
                }
                number => self.abbreviated(number as usize - 4, fields)?,
            };
            if id != 0 {
                return Ok(Entry::Record(code));
            }
            self.described = fields.first().copied().filter(|_| code == 1).unwrap_or(self.described);
            fields.clear();
        }
    }

    fn enter(&mut self) -> Read<u64> {
        let (id, width) = (self.variable(8), self.variable(4));
        self.at = self.at.next_multiple_of(32);
        let end = 32 * self.bits(32) as usize + self.at;
        if !(2..=32).contains(&width) || end > 8 * self.bytes.len() || self.blocks.len() > MOST_DEPTH as usize
        {
            return Err(DAMAGED.into());
        }
        self.blocks.push(Block {
            id,
            width: width as u32,
            end,
            abbreviations: self.shared.get(&id).cloned().unwrap_or_default(),
        });
        Ok(id)
    }

    fn define(&mut self, block: u64) -> Read<()> {
        let count = self.count(5)?;
        let encoding = |_| {
            if self.bits(1) == 1 {
                return Some(Encoding::Literal(self.variable(8)));
            }
            match self.bits(3) {
                kind @ (1 | 2) => match self.variable(5) {
                    0 => Some(Encoding::Literal(0)),
                    width @ ..=32 => Some(if kind == 1 {
                        Encoding::Fixed(width as u32)
                    } else {
                        Encoding::Variable(width as u32)
                    }),
                    _ => None,
                },
                3 => Some(Encoding::Array),
                4 => Some(Encoding::Character),
                5 => Some(Encoding::Blob),
                _ => None,
            }
        };
        let abbreviation = (0..count).map(encoding).collect::<Option<_>>().ok_or(DAMAGED)?;
        let list = if block == 0 {
            Some(self.shared.entry(self.described).or_default())
                .filter(|list| list.len() < MOST_SHARED_ABBREVIATIONS)
        } else {
            self.blocks.last_mut().map(|block| &mut block.abbreviations)
        };
        list.ok_or(DAMAGED)?.push(abbreviation);
        Ok(())
    }

    fn abbreviated(&mut self, number: usize, fields: &mut Vec<u64>) -> Read<u64> {
        let abbreviation =
            Rc::clone(self.blocks.last().and_then(|block| block.abbreviations.get(number)).ok_or(DAMAGED)?);
        self.spend(abbreviation.len() as u64)?;
        let mut encodings = abbreviation.iter().copied();
        let code = self.field(encodings.next().ok_or(DAMAGED)?);
        while let Some(encoding) = encodings.next() {
            match encoding {
                Encoding::Array => {
                    let (count, element) = (self.count(6)?, encodings.next().ok_or(DAMAGED)?);
                    fields.extend((0..count).map(|_| self.field(element)));
                }
                Encoding::Blob => {
                    self.at = 8 * self.count(6)?.next_multiple_of(4) as usize + self.at.next_multiple_of(32)
                }
                _ => fields.push(self.field(encoding)),
            }
        }
        Ok(code)
    }
}
