//! One instruction as assembly text.

use crate::{Binary, Category, Index, Kind, Op, literal_string};

/// Arguments past this many are left out: a diagnostic shows one line.
const MOST_ARGUMENTS: usize = 40;
/// Most instructions take no more bytes than this as text.
const USUAL_LENGTH: usize = 80;

impl Binary {
    /// `name` spells an id, with its `%`.
    pub fn disassemble(&self, index: Index, name: &dyn Fn(u32) -> String) -> String {
        self.disassemble_start(index, MOST_ARGUMENTS, name)
    }

    /// As [`Self::disassemble`], with at most this many arguments.
    pub fn disassemble_start(&self, index: Index, most: usize, name: &dyn Fn(u32) -> String) -> String {
        let instruction = &self.instructions[index.get()];
        let op = instruction.op().name();
        let mut text = String::with_capacity(USUAL_LENGTH);
        match self.words[instruction.offset() as usize..instruction.arguments().start] {
            [_, ty, result] => text.extend([&name(result), " = ", op, " ", &name(ty)]),
            [_, result] => text.extend([&name(result), " = ", op]),
            _ => text.push_str(op),
        }
        if instruction.arguments().len() > 50 * MOST_ARGUMENTS {
            return text + " …";
        }
        let mut count = 0;
        self.for_each_argument(index, |kind, words| {
            count += 1;
            if count <= most {
                text.push(' ');
                text += &self.spell(index, kind, &self.words[words], name);
            }
        });
        if count > most { text + " …" } else { text }
    }

    fn spell(&self, index: Index, kind: Kind, words: &[u32], name: &dyn Fn(u32) -> String) -> String {
        let word = words[0];
        let enumerant =
            |value| kind.enumerant(value).map_or_else(|| value.to_string(), |entry| entry.name().into());
        match (kind, kind.category()) {
            (_, Category::Id) => name(word),
            (_, Category::BitEnum) if word != 0 => {
                let bits = (0..32).map(|bit| 1 << bit).filter(|bit| word & bit != 0);
                bits.map(enumerant).collect::<Vec<String>>().join("|")
            }
            (_, Category::BitEnum | Category::ValueEnum) => enumerant(word),
            (Kind::LiteralString, _) => {
                format!("\"{}\"", literal_string(words).replace('\\', "\\\\").replace('"', "\\\""))
            }
            (Kind::LiteralFloat, _) => f32::from_bits(word).to_string(),
            (Kind::LiteralExtInstInteger, _) => {
                self.extended_entry(index).map_or(word.to_string(), |entry| entry.name().into())
            }
            (Kind::LiteralSpecConstantOpInteger, _) => Op(word as u16).name()[2..].to_owned(),
            (Kind::LiteralContextDependentNumber, _) => {
                let ty = &self.instructions[self.instructions[index.get()].result_type.get()];
                let bits = u64::from(word) | u64::from(words.get(1).copied().unwrap_or(0)) << 32;
                match (ty.op(), &self.words[ty.arguments()]) {
                    (Op::TypeFloat, [32]) => format!("{:?}", f32::from_bits(word)),
                    (Op::TypeFloat, [64]) => format!("{:?}", f64::from_bits(bits)),
                    (Op::TypeFloat, _) => format!("!{word:#x}"),
                    (Op::TypeInt, [0..=32, 1]) => word.cast_signed().to_string(),
                    (Op::TypeInt, [_, 1]) => bits.cast_signed().to_string(),
                    _ => bits.to_string(),
                }
            }
            _ => word.to_string(),
        }
    }
}
