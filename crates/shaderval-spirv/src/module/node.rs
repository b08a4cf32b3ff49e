//! The one handle that rules use, for an instruction and for what it defines.
//!
//! From a node, a rule reaches only its operands' definitions, its decorations and the module's
//! [`Facts`]: exactly what a function's key covers. No accessor can fail: what is missing is the
//! undefined node, whose every property is empty.

use shaderval_spirv_syntax::{Capability, ExtendedSet, Index, Instruction, Op, literal_string};

use super::{Facts, Module};
use crate::finding::Part;
use crate::opcodes::{Class, among, class};

#[derive(Clone, Copy)]
pub struct Node<'m> {
    pub(super) module: &'m Module,
    pub(super) instruction: &'m Instruction,
}

impl PartialEq for Node<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.index() == other.index()
    }
}

impl Module {
    #[inline]
    pub fn node(&self, index: Index) -> Node<'_> {
        Node { module: self, instruction: &self.binary.instructions[index.get()] }
    }

    #[inline]
    pub fn defined(&self, id: u32) -> Node<'_> {
        self.node(self.binary.definition(id))
    }
}

impl<'m> Node<'m> {
    /// Identifies it. Outside one function, no key covers how two indexes are ordered.
    #[inline]
    pub fn index(self) -> Index {
        self.instruction.index
    }

    #[inline]
    pub fn exists(self) -> bool {
        self.index() != Index::UNDEFINED
    }

    #[inline]
    pub fn undefined(self) -> Self {
        self.module.node(Index::UNDEFINED)
    }

    #[inline]
    pub fn facts(self) -> &'m Facts {
        &self.module.facts
    }

    #[inline]
    pub fn has(self, capability: Capability) -> bool {
        self.facts().has(capability)
    }

    #[inline]
    pub fn in_vulkan(self) -> bool {
        self.facts().is_vulkan
    }

    #[inline]
    pub fn op(self) -> Op {
        self.instruction.op
    }

    #[inline]
    pub fn class(self) -> &'static Class {
        class(self.op())
    }

    #[inline]
    pub fn is_debug(self) -> bool {
        self.instruction.is_debug
    }

    #[inline]
    pub fn has_result_type(self) -> bool {
        self.instruction.head > 2
    }

    #[inline]
    pub fn type_index(self) -> Index {
        self.instruction.result_type
    }

    #[inline]
    pub fn ty(self) -> Self {
        self.module.node(self.instruction.result_type)
    }

    /// What its result type's id names, even if that comes later or is no type.
    pub fn named_result_type(self) -> Self {
        self.module.defined(self.result_ids().1.unwrap_or(0))
    }

    /// The id of its result, and of its result type.
    #[inline]
    pub fn result_ids(self) -> (Option<u32>, Option<u32>) {
        let word = |n: u32| Some(self.module.binary.words[(self.instruction.offset + n) as usize]);
        match self.instruction.head {
            0 | 1 => (None, None),
            2 => (word(1), None),
            _ => (word(2), word(1)),
        }
    }

    /// The words after the result.
    #[inline]
    pub fn words(self) -> &'m [u32] {
        &self.module.binary.words[self.instruction.arguments()]
    }

    #[inline]
    pub fn arg_count(self) -> usize {
        usize::from(self.instruction.word_count) - usize::from(self.instruction.head)
    }

    /// The nth word after the result, or 0.
    #[inline]
    pub fn word(self, n: usize) -> u32 {
        let (Instruction { offset, word_count, head, .. }, words) =
            (self.instruction, &self.module.binary.words);
        let position = n.saturating_add((*head).into());
        if position < (*word_count).into() {
            words.get(*offset as usize + position).copied().unwrap_or(0)
        } else {
            0
        }
    }

    /// What the nth word after the result names. That word must be an id, or missing.
    #[inline]
    pub fn arg(self, n: usize) -> Self {
        debug_assert!(
            n >= self.arg_count() || self.id_flags()[n],
            "word {n} of {} is no id",
            self.op().name()
        );
        self.module.defined(self.word(n))
    }

    #[inline]
    pub fn arg_ty(self, n: usize) -> Self {
        self.arg(n).ty()
    }

    #[inline]
    pub fn args_from(self, n: usize) -> impl ExactSizeIterator<Item = Self> + DoubleEndedIterator + Clone {
        self.words().get(n..).unwrap_or_default().iter().map(move |&id| self.module.defined(id))
    }

    #[inline]
    fn id_flags(self) -> &'m [bool] {
        &self.module.binary.is_id[self.instruction.arguments()]
    }

    /// The arguments that are ids, with their positions.
    #[inline]
    pub fn id_args(self) -> impl Iterator<Item = (usize, Self)> {
        let words = self.words().iter().zip(self.id_flags()).enumerate();
        words.filter(|(_, (_, is_id))| **is_id).map(move |(n, (&id, _))| (n, self.module.defined(id)))
    }

    /// The string that begins at the nth word.
    pub fn string(self, n: usize) -> String {
        literal_string(self.words().get(n..).unwrap_or_default())
    }

    /// Names the nth argument in a message.
    pub fn operand(self, n: usize) -> Part {
        Part::Operand((usize::from(self.instruction.head) + n) as u16)
    }

    /// Runs `check` on this instruction as if it were an `op` without its first `skipped` arguments.
    #[inline]
    pub fn recast<R>(self, op: Op, skipped: u8, check: impl FnOnce(Node<'_>) -> R) -> R {
        let instruction = Instruction { op, head: self.instruction.head + skipped, ..*self.instruction };
        check(Node { instruction: &instruction, ..self })
    }

    /// The set and the number of an extended instruction.
    #[inline]
    pub fn extended(self) -> Option<(ExtendedSet, u32)> {
        let is_extended = matches!(self.op(), Op::ExtInst | Op::ExtInstWithForwardRefsKHR);
        is_extended.then(|| self.module.binary.extended_set(self.word(0)).map(|set| (set, self.word(1))))?
    }

    #[inline]
    pub fn is_variable(self) -> bool {
        matches!(self.op(), Op::Variable | Op::UntypedVariableKHR)
    }

    /// Specialisation constants included.
    #[inline]
    pub fn is_constant(self) -> bool {
        self.class().is_constant
    }

    #[inline]
    pub fn is_access_chain(self) -> bool {
        matches!(
            self.op(),
            among!(Op: AccessChain | InBoundsAccessChain | PtrAccessChain | InBoundsPtrAccessChain | RawAccessChainNV)
        ) || self.is_untyped_access_chain()
    }

    #[inline]
    pub fn is_untyped_access_chain(self) -> bool {
        matches!(
            self.op(),
            among!(Op: UntypedAccessChainKHR | UntypedInBoundsAccessChainKHR | UntypedPtrAccessChainKHR | UntypedInBoundsPtrAccessChainKHR)
        )
    }

    /// The value of an integer constant that cannot be specialised, zero-extended.
    #[inline]
    pub fn unsigned(self) -> Option<u64> {
        (self.op() != Op::SpecConstant).then(|| self.default_value())?
    }

    /// As [`Self::unsigned`], but also the default of a specialisation constant.
    #[inline]
    pub fn default_value(self) -> Option<u64> {
        let has_value = matches!(self.op(), Op::Constant | Op::SpecConstant | Op::ConstantNull);
        (has_value && self.ty().op() == Op::TypeInt)
            .then(|| u64::from(self.word(0)) | u64::from(self.word(1)) << 32)
    }

    /// As [`Self::default_value`], sign-extended if its type is signed.
    pub fn default_signed(self) -> Option<i64> {
        let value = self.default_value()?;
        let is_short = self.ty().word(1) == 1 && self.ty().width() <= 32;
        Some(if is_short { (value as i32).into() } else { value.cast_signed() })
    }

    /// The value of a 32-bit integer constant that cannot be specialised.
    #[inline]
    pub fn u32(self) -> Option<u32> {
        self.unsigned().filter(|_| self.ty().width() == 32).map(|value| value as u32)
    }
}
