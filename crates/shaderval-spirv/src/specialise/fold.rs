//! Folds OpSpecConstantOp: all that the Shader capability allows of it.

use rustc_hash::FxHashMap;
use shaderval_spirv_syntax::Op;
use shaderval_spirv_syntax::assembler::NumberType;

use crate::module::{InFile, Module, Node};
use crate::opcodes::among;
use crate::shape::SINT;

/// A word count has 16 bits.
const MOST_PARTS: u64 = 65_000;
/// The most words that folding may add to one module. What would take more stays as it is.
const MOST_WORDS: usize = 1 << 24;

/// The value of a constant, as the instruction that would declare it.
#[derive(Clone)]
pub struct Constant {
    pub op: Op,
    pub ty: u32,
    pub operands: Vec<u32>,
}

/// Works out a module's constants under one specialisation.
pub struct Constants<'m> {
    module: &'m Module,
    /// The value of each id that was a specialisation constant, or that folding has made.
    settled: FxHashMap<u32, Constant>,
    /// The ids that are still to be written out.
    pub made: Vec<u32>,
    /// An instruction to write after those.
    pub stay: Option<&'m [u32]>,
    pub bound: u32,
    words: usize,
}

fn id_of(node: Node<'_>) -> u32 {
    node.id().unwrap_or(0)
}

fn signed(bits: u64, width: u32) -> i64 {
    (bits << (64 - width)).cast_signed() >> (64 - width)
}

/// `operands` are zero-extended, each with its width. What SPIR-V leaves undefined is 0, as in spirv-opt.
fn integer(op: Op, operands: &[(u64, u32)]) -> Option<u64> {
    let &(a, width) = operands.first()?;
    let &(b, other_width) = operands.last()?;
    let x = signed(a, width);
    let y = signed(b, other_width);
    let shift = u32::try_from(b).ok().filter(|&by| by < width);
    Some(match op {
        Op::SConvert => x.cast_unsigned(),
        Op::UConvert => a,
        Op::SNegate => a.wrapping_neg(),
        Op::Not => !a,
        Op::IAdd => a.wrapping_add(b),
        Op::ISub => a.wrapping_sub(b),
        Op::IMul => a.wrapping_mul(b),
        among!(Op: UDiv | SDiv | UMod | SRem | SMod) if b == 0 => 0,
        Op::UDiv => a / b,
        Op::UMod => a % b,
        Op::SDiv => x.wrapping_div(y).cast_unsigned(),
        Op::SRem => x.wrapping_rem(y).cast_unsigned(),
        Op::SMod => {
            (i128::from(x).rem_euclid(y.into()) + if y < 0 && x.wrapping_rem(y) != 0 { y.into() } else { 0 })
                as u64
        }
        Op::ShiftLeftLogical => shift.map_or(0, |by| a << by),
        Op::ShiftRightLogical => shift.map_or(0, |by| a >> by),
        Op::ShiftRightArithmetic => (x >> shift.unwrap_or(63)).cast_unsigned(),
        Op::BitwiseOr | Op::LogicalOr => a | b,
        Op::BitwiseAnd | Op::LogicalAnd => a & b,
        Op::BitwiseXor => a ^ b,
        Op::LogicalNot => (a == 0).into(),
        Op::IEqual | Op::LogicalEqual => (a == b).into(),
        Op::INotEqual | Op::LogicalNotEqual => (a != b).into(),
        Op::ULessThan => (a < b).into(),
        Op::UGreaterThan => (a > b).into(),
        Op::ULessThanEqual => (a <= b).into(),
        Op::UGreaterThanEqual => (a >= b).into(),
        Op::SLessThan => (x < y).into(),
        Op::SGreaterThan => (x > y).into(),
        Op::SLessThanEqual => (x <= y).into(),
        Op::SGreaterThanEqual => (x >= y).into(),
        _ => return None,
    })
}

impl<'m> Constants<'m> {
    pub fn new(module: &'m Module, bound: u32) -> Self {
        Self { module, settled: FxHashMap::default(), made: Vec::new(), stay: None, bound, words: 0 }
    }

    pub fn define(&mut self, id: u32, constant: Constant) {
        self.words += 3 + constant.operands.len();
        self.settled.insert(id, constant);
        self.made.push(id);
    }

    /// Writes what has been defined since the last call. Returns the number of instructions.
    pub fn emit(&mut self, words: &mut Vec<u32>) -> usize {
        let count = self.made.len() + usize::from(self.stay.is_some());
        for id in self.made.drain(..) {
            let Constant { op, ty, operands } = &self.settled[&id];
            words.extend([(3 + operands.len() as u32) << 16 | u32::from(op.0), *ty, id]);
            words.extend(operands);
        }
        words.extend(self.stay.take().unwrap_or_default());
        count
    }

    fn add(&mut self, constant: Constant) -> Option<u32> {
        self.bound = self.bound.checked_add(1).filter(|_| self.words < MOST_WORDS)?;
        self.define(self.bound - 1, constant);
        Some(self.bound - 1)
    }

    /// `None` unless the id has a value that nothing can change any more.
    fn get(&self, id: u32) -> Option<Constant> {
        let node = self.module.defined(id);
        let is_fixed = node.is_constant() && !node.class().is_spec_constant;
        let fixed = || {
            is_fixed.then(|| Constant {
                op: node.op(),
                ty: id_of(node.ty()),
                operands: node.words().to_vec(),
            })
        };
        self.settled.get(&id).cloned().or_else(fixed).filter(|_| self.words < MOST_WORDS)
    }

    /// The ids of a composite's parts. A scalar is its own only part.
    fn parts(&mut self, id: u32) -> Option<Vec<u32>> {
        let Constant { op, ty, operands } = self.get(id)?;
        let ty = self.module.defined(ty);
        let count = match ty.op() {
            Op::TypeArray => self.bits(ty.words()[1])?.0,
            Op::TypeStruct => ty.arg_count() as u64,
            Op::TypeVector | Op::TypeMatrix => ty.count().into(),
            _ => return Some(vec![id]),
        };
        let null = |ty| Constant { op: Op::ConstantNull, ty: id_of(ty), operands: Vec::new() };
        match op {
            _ if count > MOST_PARTS => None,
            Op::ConstantComposite => Some(operands),
            Op::ConstantNull if ty.op() == Op::TypeStruct => {
                ty.args_from(0).map(|member| self.add(null(member))).collect()
            }
            Op::ConstantNull => Some(vec![self.add(null(ty.element()))?; count as usize]),
            _ => Some(vec![*operands.first()?; count as usize]),
        }
    }

    /// A scalar's, with its width.
    fn bits(&self, id: u32) -> Option<(u64, u32)> {
        let Constant { op, ty, operands } = self.get(id)?;
        let width = Some(self.module.defined(ty).width()).filter(|width| (1..=64).contains(width))?;
        let bits = operands
            .iter()
            .take(2)
            .rev()
            .fold(u64::from(op == Op::ConstantTrue), |high, &low| high << 32 | u64::from(low));
        Some((bits << (64 - width) >> (64 - width), width))
    }

    fn scalar(&self, op: Op, ty: Node<'_>, operands: &[u32]) -> Option<Constant> {
        if op == Op::Select {
            return self.get(*operands.get(if self.bits(*operands.first()?)?.0 == 1 { 1 } else { 2 })?);
        }
        let values: Vec<_> = operands.iter().map(|&id| self.bits(id)).collect::<Option<_>>()?;
        let width = Some(ty.width()).filter(|width| (1..=64).contains(width))?;
        let mut operands = Vec::new();
        if op == Op::FConvert {
            let value = match *values.first()? {
                (bits, 32) => f32::from_bits(bits as u32).into(),
                (bits, 64) => f64::from_bits(bits),
                _ => return None,
            };
            let number = Some(NumberType::Float { width, encoding: None }).filter(|_| ty.arg_count() == 1)?;
            return number.encode(&format!("{value:e}"), &mut operands).map(|()| Constant {
                op: Op::Constant,
                ty: id_of(ty),
                operands,
            });
        }
        let bits = integer(op, &values)?;
        let bits = if ty.is(SINT) {
            signed(bits, width).cast_unsigned()
        } else {
            bits << (64 - width) >> (64 - width)
        };
        let op = match (ty.op(), bits) {
            (Op::TypeBool, 0) => Op::ConstantFalse,
            (Op::TypeBool, _) => Op::ConstantTrue,
            _ => Op::Constant,
        };
        operands.extend([bits as u32, (bits >> 32) as u32].into_iter().take(if op == Op::Constant {
            width.div_ceil(32) as usize
        } else {
            0
        }));
        Some(Constant { op, ty: id_of(ty), operands })
    }

    fn insert(&mut self, object: u32, whole: u32, path: &[u32]) -> Option<Constant> {
        let mut levels = Vec::new();
        let mut at = whole;
        for &index in path {
            let parts = self.parts(at)?;
            levels.push((self.get(at)?.ty, index as usize, parts));
            at = *levels.last()?.2.get(index as usize)?;
        }
        let rebuild =
            |inner: Constant, (ty, index, mut operands): (u32, usize, Vec<u32>), this: &mut Self| {
                operands[index] = this.add(inner)?;
                Some(Constant { op: Op::ConstantComposite, ty, operands })
            };
        levels.into_iter().rev().try_fold(self.get(object)?, |inner, level| rebuild(inner, level, self))
    }

    fn fold(&mut self, op: Op, ty: Node<'m>, operands: &[u32]) -> Option<Constant> {
        let composite = |operands| Some(Constant { op: Op::ConstantComposite, ty: id_of(ty), operands });
        match (op, operands) {
            (Op::CompositeExtract, &[whole, ref path @ ..]) => {
                let part = path
                    .iter()
                    .try_fold(whole, |whole, &index| self.parts(whole)?.get(index as usize).copied())?;
                self.get(part)
            }
            (Op::CompositeInsert, &[object, whole, ref path @ ..]) => self.insert(object, whole, path),
            (Op::VectorShuffle, &[a, b, ref picks @ ..]) => {
                let all = [self.parts(a)?, self.parts(b)?].concat();
                composite(picks.iter().map(|&pick| all.get(pick as usize).copied()).collect::<Option<_>>()?)
            }
            (Op::Select, &[condition, ..]) if self.parts(condition)?.len() == 1 => {
                self.scalar(op, ty, operands)
            }
            _ if ty.op() == Op::TypeVector => {
                let vectors: Vec<_> = operands.iter().map(|&id| self.parts(id)).collect::<Option<_>>()?;
                let lane = |lane: usize| {
                    let operands: Vec<_> =
                        vectors.iter().map(|parts| parts.get(lane).copied()).collect::<Option<_>>()?;
                    self.add(self.scalar(op, ty.element(), &operands)?)
                };
                composite((0..ty.count() as usize).map(lane).collect::<Option<_>>()?)
            }
            _ => self.scalar(op, ty, operands),
        }
    }

    /// What a specialisation constant with no given value becomes, if that can be known.
    pub fn settle(&mut self, node: Node<'m>) -> Option<(Op, Vec<u32>)> {
        let is_fixed = |&id: &u32| self.get(id).is_some() || self.module.defined(id).op() == Op::Undef;
        let op = match node.op() {
            Op::SpecConstant => Op::Constant,
            Op::SpecConstantTrue => Op::ConstantTrue,
            Op::SpecConstantFalse => Op::ConstantFalse,
            Op::SpecConstantDataKHR => Op::ConstantDataKHR,
            Op::SpecConstantComposite if node.words().iter().all(is_fixed) => Op::ConstantComposite,
            Op::SpecConstantCompositeReplicateEXT if node.words().iter().all(is_fixed) => {
                Op::ConstantCompositeReplicateEXT
            }
            Op::SpecConstantOp => {
                let folded = self.fold(Op(node.word(0) as u16), node.ty(), &node.words()[1..])?;
                return Some((folded.op, folded.operands));
            }
            _ => return None,
        };
        Some((op, node.words().to_vec()))
    }
}
