//! Assembly text to words. After a syntax error it goes on at the next instruction.

pub mod lexer;
mod number;

use std::ops::Range;
use std::sync::LazyLock;

use lexer::Token;
pub use number::NumberType;
use rustc_hash::FxHashMap;

use crate::decode::MAGIC;
use crate::operands::ANY_IDS;
use crate::{
    Category, Entry, ExtendedSet, FPEncoding, Kind, Op, Operand, Quantifier, Version, literal_string,
};

/// A module that was assembled, with the way back from its words to the text.
#[derive(Debug, Default)]
pub struct Assembly {
    pub words: Vec<u32>,
    /// The first word and the text of each instruction, in order.
    pub spans: Vec<(u32, Range<usize>)>,
    /// The name of each id, with its `%`.
    pub names: Vec<String>,
}

/// The kind of a [`SyntaxError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mistake {
    Id,
    NoInstruction,
    UnknownName,
    /// A result has no name, or a name has no result.
    ResultName,
    TooManyOperands,
    TooFewOperands,
    /// What gives a literal its meaning is not defined yet.
    NoContext,
    Literal,
}

/// Why some assembly cannot be assembled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub mistake: Mistake,
    pub span: Range<usize>,
    pub message: String,
    /// The instruction, counted from 0.
    pub instruction: u32,
    /// For a name that is not known, the names that may stand there.
    pub candidates: Vec<&'static str>,
}

/// Text that is not assembly at all has an error in every line.
const MOST_ERRORS: usize = 100;

static OPCODES: LazyLock<FxHashMap<&str, &Entry>> = LazyLock::new(|| {
    let names = |entry: &'static Entry| entry.names().map(move |name| (name, entry));
    Op::ALL.iter().flat_map(names).collect()
});

/// The instruction of this name or alias.
pub fn opcode(name: &str) -> Option<&'static Entry> {
    OPCODES.get(name).copied()
}

/// A leading `; Version: 1.3` comment takes the place of `version`.
pub fn assemble(text: &str, version: Version) -> Result<Assembly, Vec<SyntaxError>> {
    let comments = text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
    let mut comments = comments.map_while(|line| line.strip_prefix(';'));
    let stated = comments
        .find_map(|line| line.trim().strip_prefix("Version:")?.trim().strip_prefix("1.")?.parse().ok());
    let words = vec![MAGIC, u32::from_be_bytes([0, 1, stated.unwrap_or(version.0), 0]), 0, 0, 0];

    let tokens = lexer::tokens(text);
    let assembly = Assembly { words, spans: Vec::new(), names: vec!["%0".to_owned()] };
    let mut assembler = Assembler { rest: &tokens, assembly, ..Assembler::default() };
    let mut errors = Vec::new();
    while !assembler.rest.is_empty() && errors.len() < MOST_ERRORS {
        let before = assembler.rest.len();
        if let Err(error) = assembler.instruction() {
            errors.push(SyntaxError {
                instruction: (assembler.assembly.spans.len() + errors.len()) as u32,
                ..error
            });
            while assembler.rest.len() == before || !assembler.at_boundary() {
                assembler.next();
            }
        }
    }
    let mut assembly = assembler.assembly;
    assembly.words[3] = assembly.names.len() as u32;
    if errors.is_empty() { Ok(assembly) } else { Err(errors) }
}

#[derive(Default)]
struct Assembler<'a> {
    rest: &'a [Token<'a>],
    /// The span of the token last taken.
    last: Range<usize>,
    assembly: Assembly,
    ids: FxHashMap<&'a str, u32>,
    number_types: FxHashMap<u32, NumberType>,
    value_types: FxHashMap<u32, u32>,
    sets: FxHashMap<u32, Option<ExtendedSet>>,
    /// The current instruction's first word.
    start: usize,
    result: Option<Token<'a>>,
    /// After a `!` word the grammar no longer says what comes.
    is_raw: bool,
}

type Parsed<T = ()> = Result<T, SyntaxError>;

impl<'a> Assembler<'a> {
    fn error<T>(&self, mistake: Mistake, message: impl Into<String>) -> Parsed<T> {
        Err(SyntaxError {
            mistake,
            span: self.last.clone(),
            message: message.into(),
            instruction: 0,
            candidates: Vec::new(),
        })
    }

    fn unknown<T>(&self, name: &str, what: &str, table: &'static [Entry]) -> Parsed<T> {
        let name: String = name.chars().take(60).collect();
        let candidates = table.iter().map(|entry| entry.name()).collect();
        self.error(Mistake::UnknownName, format!("`{name}` is not a known {what}"))
            .map_err(|error| SyntaxError { candidates, ..error })
    }

    fn next(&mut self) -> Option<Token<'a>> {
        let (&token, rest) = self.rest.split_first()?;
        self.rest = rest;
        self.last = token.span();
        Some(token)
    }

    fn at_boundary(&self) -> bool {
        self.rest.is_empty() || lexer::begins_instruction(self.rest)
    }

    fn id(&mut self, token: Token<'a>) -> Parsed<u32> {
        let name = token.text.strip_prefix('%').unwrap_or_default();
        if name.is_empty() || !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
            self.last = token.span();
            return self.error(Mistake::Id, "expected an id: `%` and then letters, digits or underscores");
        }
        let names = &mut self.assembly.names;
        Ok(*self.ids.entry(name).or_insert_with(|| {
            names.push(token.text.to_owned());
            names.len() as u32 - 1
        }))
    }

    fn instruction(&mut self) -> Parsed {
        self.start = self.assembly.words.len();
        self.result = None;
        self.is_raw = false;
        let text_start = self.rest[0].start;
        if self.at_boundary() && !self.rest[0].is_opcode() {
            self.result = self.next();
            self.next();
        }
        let Some(token) = self.next() else {
            return self.error(Mistake::NoInstruction, "expected an opcode after the `=`");
        };
        if self.result.is_none() && (token.text.starts_with('!') || token.text.starts_with("OpUnknown(")) {
            self.raw(token)?;
            self.operands(&[])?;
        } else if !token.is_opcode() {
            return self.error(
                Mistake::NoInstruction,
                "expected an instruction, such as `OpReturn` or `%a = OpLabel`",
            );
        } else {
            let Some(entry) = OPCODES.get(token.text) else {
                return self.unknown(token.text, "opcode", Op::ALL);
            };
            self.known_instruction(entry)?;
        }
        self.assembly.spans.push((self.start as u32, text_start..self.last.end));
        Ok(())
    }

    fn known_instruction(&mut self, entry: &'static Entry) -> Parsed {
        match (entry.arguments().len() < entry.operands().len(), self.result) {
            (true, None) => {
                return self.error(
                    Mistake::ResultName,
                    format!("{0} has a result: write `%name = {0}`", entry.name()),
                );
            }
            (false, Some(_)) => {
                return self.error(Mistake::ResultName, format!("{} has no result to name", entry.name()));
            }
            _ => {}
        }
        self.assembly.words.push(0);
        self.operands(entry.operands())?;
        if !self.at_boundary() && !self.rest[0].text.starts_with('!') {
            self.next();
            return self.error(Mistake::TooManyOperands, format!("{} takes no more operands", entry.name()));
        }
        let words = &mut self.assembly.words[self.start..];
        let Ok(count) = u16::try_from(words.len()) else {
            return self.error(Mistake::TooManyOperands, "an instruction has at most 65,535 words");
        };
        words[0] = u32::from(count) << 16 | entry.value;
        match (Op(entry.value as u16), &words[1..]) {
            (Op::TypeInt, &[id, width, signed]) => {
                self.number_types.insert(id, NumberType::Integer { width, signed: signed != 0 });
            }
            (Op::TypeFloat, &[id, width, ref encoding @ ..]) => {
                self.number_types.insert(
                    id,
                    NumberType::Float { width, encoding: encoding.first().copied().map(FPEncoding) },
                );
            }
            (Op::ExtInstImport, &[id, ref name @ ..]) => {
                self.sets.insert(id, ExtendedSet::named(&literal_string(name)));
            }
            (_, &[ty, id, ..]) if entry.operands()[0].kind == Kind::IdResultType => {
                self.value_types.insert(id, ty);
            }
            _ => {}
        }
        Ok(())
    }

    fn operands(&mut self, operands: &[Operand]) -> Parsed {
        for operand in operands {
            if operand.quantifier == Quantifier::One {
                self.operand(operand.kind)?;
            }
            while operand.quantifier != Quantifier::One && !self.at_boundary() && !self.is_raw {
                self.operand(operand.kind)?;
                if operand.quantifier == Quantifier::Optional {
                    break;
                }
            }
        }
        while self.is_raw && !self.at_boundary() {
            self.operand(Kind::LiteralInteger)?;
        }
        Ok(())
    }

    fn operand(&mut self, kind: Kind) -> Parsed {
        if let (Kind::IdResult, Some(result)) = (kind, self.result) {
            return self.id(result).map(|id| self.assembly.words.push(id));
        }
        let token = if self.at_boundary() { None } else { self.next() };
        let token = match token {
            Some(token) if self.is_raw || token.text.starts_with('!') => return self.raw(token),
            Some(token) => token,
            None if self.is_raw => return Ok(()),
            None => {
                return self.error(
                    Mistake::TooFewOperands,
                    format!("the instruction ends before its {} operand", kind.name()),
                );
            }
        };
        match (kind, kind.category()) {
            (_, Category::Id) => self.id(token).map(|id| self.assembly.words.push(id)),
            (_, Category::ValueEnum | Category::BitEnum) => self.enumerants(kind, token),
            (Kind::LiteralString, _) => self.string(token),
            (Kind::LiteralFloat, _) => self.number(token, NumberType::Float { width: 32, encoding: None }),
            (Kind::LiteralContextDependentNumber, _) => {
                match self.number_types.get(&self.assembly.words[self.start + 1]) {
                    Some(&ty) => self.number(token, ty),
                    None => self.error(
                        Mistake::NoContext,
                        "the type of this constant is not an integer or float type declared before it",
                    ),
                }
            }
            (Kind::PairLiteralIntegerIdRef, _) => {
                let ty = self.value_types.get(&self.assembly.words[self.start + 1]);
                match ty.and_then(|ty| self.number_types.get(ty)) {
                    Some(&ty @ NumberType::Integer { .. }) => self.number(token, ty)?,
                    _ => {
                        return self.error(
                            Mistake::NoContext,
                            "the selector of this switch is not an integer defined before it",
                        );
                    }
                }
                self.operand(Kind::IdRef)
            }
            (Kind::PairIdRefLiteralInteger | Kind::PairIdRefIdRef, _) => {
                self.id(token).map(|id| self.assembly.words.push(id))?;
                self.operand(if kind == Kind::PairIdRefIdRef { Kind::IdRef } else { Kind::LiteralInteger })
            }
            (Kind::LiteralExtInstInteger, _) => self.extended_instruction(token),
            (Kind::LiteralSpecConstantOpInteger, _) => {
                let Some(entry) = OPCODES.get(&*format!("Op{}", token.text)) else {
                    return self.unknown(token.text, "operation", &[]);
                };
                self.assembly.words.push(entry.value);
                self.operands(entry.arguments())
            }
            _ => self.number(token, NumberType::WORD),
        }
    }

    fn enumerants(&mut self, kind: Kind, token: Token<'a>) -> Parsed {
        let mut entries = Vec::new();
        for name in token.text.split(|c| c == '|' && kind.category() == Category::BitEnum) {
            match kind.enumerants().iter().find(|entry| entry.is_named(name)) {
                Some(entry) => entries.push(entry),
                None => return self.unknown(name, kind.name(), kind.enumerants()),
            }
        }
        entries.sort_by_key(|entry| entry.value);
        entries.dedup_by_key(|entry| entry.value);
        self.assembly.words.push(entries.iter().map(|entry| entry.value).sum());
        entries.iter().try_for_each(|entry| self.operands(entry.operands()))
    }

    fn extended_instruction(&mut self, token: Token<'a>) -> Parsed {
        let Some(&set) = self.assembly.words.last().and_then(|id| self.sets.get(id)) else {
            return self.error(
                Mistake::NoContext,
                "the set of this instruction is not an OpExtInstImport that comes before it",
            );
        };
        let table = set.map_or(&[][..], ExtendedSet::instructions);
        match table.iter().find(|entry| entry.is_named(token.text)) {
            Some(entry) => {
                self.assembly.words.push(entry.value);
                self.operands(entry.operands())
            }
            // Decoding names an unknown set, which says more than an error for each of its instructions.
            None if set.is_none() => {
                self.is_raw = true;
                self.assembly.words.push(0);
                self.operands(&[])
            }
            None if NumberType::WORD.encode(token.text, &mut self.assembly.words).is_some() => {
                self.operands(ANY_IDS)
            }
            None => self.unknown(token.text, "instruction of this set", table),
        }
    }

    fn string(&mut self, token: Token<'a>) -> Parsed {
        let Some(mut bytes) = token.string() else {
            return self.error(Mistake::Literal, "expected a string between double quotes");
        };
        bytes.resize(bytes.len() / 4 * 4 + 4, 0);
        self.assembly.words.extend(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes));
        Ok(())
    }

    fn number(&mut self, token: Token<'a>, ty: NumberType) -> Parsed {
        ty.encode(token.text, &mut self.assembly.words).map(Ok).unwrap_or_else(|| match ty {
            NumberType::Integer { width, signed: true } => {
                self.error(Mistake::Literal, format!("expected a signed integer of {width} bits"))
            }
            NumberType::Integer { width, .. } => {
                self.error(Mistake::Literal, format!("expected an unsigned integer of {width} bits"))
            }
            NumberType::Float { width, .. } => {
                self.error(Mistake::Literal, format!("expected a float of {width} bits"))
            }
        })
    }

    /// A token taken at face value.
    fn raw(&mut self, token: Token<'a>) -> Parsed {
        self.is_raw = true;
        if let Some(rest) = token.text.strip_prefix("OpUnknown(") {
            let numbers = rest.strip_suffix(')').and_then(|inner| inner.split_once(','));
            let numbers = numbers
                .and_then(|(op, count)| op.trim().parse::<u16>().ok().zip(count.trim().parse::<u16>().ok()));
            let Some((op, count)) = numbers else {
                return self.error(Mistake::Literal, "expected `OpUnknown(opcode, word count)`, in decimal");
            };
            self.assembly.words.push(u32::from(count) << 16 | u32::from(op));
            return Ok(());
        }
        let number = Token { text: token.text.strip_prefix('!').unwrap_or(token.text), ..token };
        match token.text.as_bytes()[0] {
            b'%' => self.id(token).map(|id| self.assembly.words.push(id)),
            b'"' => self.string(token),
            b'!' => {
                self.number(number, NumberType::Integer { width: 32, signed: number.text.starts_with('-') })
            }
            _ if token.text.contains('.') => {
                self.number(token, NumberType::Float { width: 32, encoding: None })
            }
            first => self.number(token, NumberType::Integer { width: 32, signed: first == b'-' }),
        }
    }
}
