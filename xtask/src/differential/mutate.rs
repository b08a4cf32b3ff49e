//! Small random changes to a SPIR-V module.

use fastrand::Rng;
use shaderval_spirv_syntax::{Binary, Category, Index, Kind, Op, decode, words_of};

/// A module as its header and its instructions.
#[derive(Clone)]
pub struct Module {
    header: Vec<u32>,
    pub instructions: Vec<Vec<u32>>,
}

impl Module {
    pub fn bytes(&self) -> Vec<u8> {
        self.header
            .iter()
            .chain(self.instructions.iter().flatten())
            .flat_map(|word| word.to_le_bytes())
            .collect()
    }
}

pub struct Original {
    binary: Binary,
    pub module: Module,
}

impl Original {
    pub fn new(bytes: &[u8]) -> Option<Self> {
        let words = words_of(bytes).ok()?;
        let binary = decode(words.clone()).ok()?;
        let instructions =
            binary.instructions[1..].iter().map(|instruction| words[instruction.words()].to_vec());
        Some(Self {
            module: Module { header: words[..5].to_vec(), instructions: instructions.collect() },
            binary,
        })
    }

    /// The changed module, and what was done to it.
    pub fn mutate(&self, rng: &mut Rng) -> (Module, String) {
        let mut module = self.module.clone();
        let count = module.instructions.len();
        loop {
            let n = rng.usize(..count);
            let what = match rng.u8(..10) {
                0 => {
                    module.instructions.remove(n);
                    Some("removed")
                }
                1 => {
                    module.instructions.insert(n, module.instructions[n].clone());
                    Some("doubled")
                }
                2 => {
                    let moved = module.instructions.remove(n);
                    let reach = if rng.bool() { 4 } else { count };
                    module
                        .instructions
                        .insert(rng.usize(n.saturating_sub(reach)..count.min(n + reach)), moved);
                    Some("moved")
                }
                3 => self.change_opcode(n, &mut module.instructions[n], rng),
                _ => self.change_operand(n, &mut module.instructions[n], rng),
            };
            if let Some(what) = what {
                return (module, format!("{what} at {n}, an {}", self.binary.name_of(Index(n as u32 + 1))));
            }
        }
    }

    /// To a nearby opcode with as many operands, which is most often of the same family.
    fn change_opcode(&self, n: usize, words: &mut [u32], rng: &mut Rng) -> Option<&'static str> {
        let position = self.binary.instructions[n + 1].op().position();
        let near = Op::ALL[position.saturating_sub(30)..].iter().take(60);
        let alike: Vec<_> =
            near.filter(|entry| entry.operands().len() == Op::ALL[position].operands().len()).collect();
        let changed = words[0] & !0xFFFF | rng.choice(alike)?.value;
        (std::mem::replace(&mut words[0], changed) != changed).then_some("another opcode")
    }

    fn change_operand(&self, n: usize, words: &mut Vec<u32>, rng: &mut Rng) -> Option<&'static str> {
        let instruction = &self.binary.instructions[n + 1];
        let mut operands = Vec::from_iter((instruction.head() > 2).then_some((Kind::IdRef, 1)));
        self.binary.for_each_argument(Index(n as u32 + 1), |kind, at| {
            operands.push((kind, at.start - instruction.offset() as usize))
        });
        let (kind, at) = rng.choice(operands)?;
        let old = words[at];
        let (new, what) = match kind.category() {
            Category::Id => (self.other_id(n, old, rng)?, "another id"),
            Category::ValueEnum => {
                let parameters = |value| kind.enumerant(value).map_or(0, |entry| entry.operands().len());
                let common = &kind.enumerants()
                    [..kind.enumerants().len().min(if rng.bool() { 48 } else { usize::MAX })];
                let new = rng.choice(common)?.value;
                if at + 1 + parameters(old) == words.len() {
                    words.resize(at + 1 + parameters(new), rng.u32(..5));
                    words[0] = words[0] & 0xFFFF | (words.len() as u32) << 16;
                }
                (new, kind.name())
            }
            Category::BitEnum => (old ^ rng.choice(kind.enumerants())?.value, kind.name()),
            _ if kind == Kind::LiteralString => return None,
            _ => (
                rng.choice([
                    0,
                    1,
                    old.wrapping_add(1),
                    old.wrapping_sub(1),
                    old.wrapping_add(4),
                    old / 2,
                    old << 1,
                    u32::MAX,
                ])?,
                "another literal",
            ),
        };
        words[at] = new;
        (new != old).then_some(what)
    }

    /// Half the time one that an instruction like the old one's defines, as any other is nearly always wrong.
    fn other_id(&self, n: usize, old: u32, rng: &mut Rng) -> Option<u32> {
        let like = &self.binary.instructions[self.binary.definition(old).get()];
        let is_picky = rng.bool();
        let is_earlier = rng.bool();
        let defined = self.binary.instructions[1..].iter().enumerate().filter(|(position, candidate)| {
            candidate.has_result()
                && (!is_picky || candidate.head() == like.head() && candidate.result_type == like.result_type)
                && (!is_earlier || *position < n)
        });
        let ids: Vec<_> = defined
            .map(|(position, candidate)| self.module.instructions[position][candidate.head() - 1])
            .collect();
        rng.choice(ids)
    }
}
