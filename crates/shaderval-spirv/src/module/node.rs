//! The one handle that rules use, for an instruction and for what it defines.
//!
//! A node's own methods lead only to what [`Node::walk`] visits and to the module's [`Facts`], which is
//! what a function's view is hashed from. They give neither the number of an id nor a place in the file.
//! [`InFile`] adds those, for the code that looks at a whole module.
//!
//! No accessor can fail: what is missing is the undefined node, whose every property is empty.

use std::hash::{Hash, Hasher};

use shaderval_spirv_syntax::{Capability, ExtendedSet, Index, Instruction, Op, StorageClass, literal_string};

use super::tables::Module;
use crate::facts::Facts;
use crate::finding::{Part, Ref};
use crate::opcodes::{Class, among, class};

/// An instruction, with the module that it is in. The rules read everything through it.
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

impl Eq for Node<'_> {}

impl Hash for Node<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.index().hash(state);
    }
}

impl From<Node<'_>> for Ref {
    fn from(node: Node<'_>) -> Self {
        node.index().into()
    }
}

impl From<Node<'_>> for Part {
    fn from(node: Node<'_>) -> Self {
        Self::Node(node.into())
    }
}

/// An id, whose number says nothing but where its entry is in a table of the module's ids.
#[derive(Clone, Copy)]
pub struct Id(u32);

impl Id {
    #[inline(always)]
    pub fn slot(self) -> usize {
        self.0 as usize
    }
}

/// What [`Node::walk`] visits.
#[derive(Clone, Copy)]
pub enum Piece {
    Literal(u32),
    /// An id, which leads to another node.
    Id(u32),
}

/// What depends on where an instruction stands and on how ids are numbered. No view's hash covers that,
/// so the rules of instructions and functions never import this.
pub trait InFile<'m>: Copy {
    fn index(self) -> Index;
    /// The id of its result.
    fn id(self) -> Option<u32>;
    /// The id of its result type.
    fn type_id(self) -> Option<u32>;
    /// The words after the result.
    fn words(self) -> &'m [u32];

    /// The string that begins at the nth word.
    fn string(self, n: usize) -> String {
        literal_string(self.words().get(n..).unwrap_or_default())
    }
}

impl<'m> InFile<'m> for Node<'m> {
    #[inline]
    fn index(self) -> Index {
        self.instruction.index
    }

    #[inline]
    fn id(self) -> Option<u32> {
        self.instruction
            .has_result()
            .then(|| self.module.binary.words[self.instruction.arguments().start - 1])
    }

    #[inline]
    fn type_id(self) -> Option<u32> {
        self.has_result_type().then(|| self.module.binary.words[self.instruction.words().start + 1])
    }

    #[inline]
    fn words(self) -> &'m [u32] {
        &self.module.binary.words[self.instruction.arguments()]
    }
}

impl Module {
    #[inline]
    pub(super) fn piece_at(&self, offset: usize) -> Piece {
        let word = self.binary.words[offset];
        if self.binary.is_id[offset] { Piece::Id(word) } else { Piece::Literal(word) }
    }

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
    /// Visits all that the methods of a node and of its decorations can tell, except the id of its result.
    #[inline(always)]
    pub fn walk(self, mut visit: impl FnMut(Piece)) {
        visit(Piece::Literal((self.arg_count() as u32) << 16 | u32::from(self.op().0)));
        if let Some(ty) = self.type_id() {
            visit(Piece::Id(ty));
        }
        for (&word, &is_id) in self.words().iter().zip(self.id_flags()) {
            visit(if is_id { Piece::Id(word) } else { Piece::Literal(word) });
        }
        if self.has_decorations() {
            self.walk_decorations(visit);
        }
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
        self.instruction.op()
    }

    #[inline]
    pub fn class(self) -> &'static Class {
        class(self.op())
    }

    #[inline]
    pub fn is_debug(self) -> bool {
        self.instruction.is_debug()
    }

    #[inline]
    pub fn has_result_type(self) -> bool {
        self.instruction.has_result_type()
    }

    #[inline(always)]
    pub fn ty(self) -> Self {
        self.module.node(self.instruction.result_type)
    }

    /// What its result type's id names, even if that comes later or is no type.
    pub fn named_result_type(self) -> Self {
        self.module.defined(self.type_id().unwrap_or(0))
    }

    #[inline]
    pub fn arg_count(self) -> usize {
        self.instruction.argument_count()
    }

    /// Whether the nth word after the result is an id. The answer means nothing past the last word.
    #[inline(always)]
    pub fn is_id(self, n: usize) -> bool {
        self.instruction.is_id(n).unwrap_or_else(|| self.id_flags().get(n) == Some(&true))
    }

    #[inline(always)]
    pub fn may_have_ids_from(self, n: usize) -> bool {
        self.instruction.may_have_ids_from(n)
    }

    /// The nth word after the result, or 0. It is for where the opcode tells what that word is.
    #[inline(always)]
    pub(super) fn raw_word(self, n: usize) -> u32 {
        let offset = self.instruction.arguments().start.wrapping_add(n);
        if n < self.arg_count() { self.module.binary.words.get(offset).copied().unwrap_or(0) } else { 0 }
    }

    /// The nth word after the result, if that is a literal; else 0.
    #[inline(always)]
    pub fn word(self, n: usize) -> u32 {
        if self.is_id(n) { 0 } else { self.raw_word(n) }
    }

    /// What the nth word after the result names, if that is an id.
    #[inline(always)]
    pub fn arg(self, n: usize) -> Self {
        self.module.defined(if self.is_id(n) { self.raw_word(n) } else { 0 })
    }

    /// The instruction must have a result.
    #[inline(always)]
    pub fn result_id(self) -> Id {
        Id(self.module.binary.words[self.instruction.arguments().start - 1])
    }

    /// The ids of the first arguments, which the grammar must require to be ids.
    #[inline(always)]
    pub fn leading_ids<const N: usize>(self) -> [Id; N] {
        debug_assert!(self.id_flags()[..N] == [true; N]);
        let start = self.instruction.arguments().start;
        let words = &self.module.binary.words[start..start + N];
        std::array::from_fn(|n| Id(words[n]))
    }

    /// The ids from the nth argument on, with their positions. The grammar must require all those words to be ids.
    #[inline(always)]
    pub fn trailing_ids(self, first: usize) -> impl Iterator<Item = (usize, Id)> {
        debug_assert!(!self.id_flags()[first..].contains(&false));
        (first..).zip(self.words()[first..].iter().map(|&word| Id(word)))
    }

    /// As [`Self::trailing_ids`], but what they name.
    #[inline(always)]
    pub fn trailing_args(self, first: usize) -> impl Iterator<Item = (usize, Self)> {
        self.trailing_ids(first).map(move |(n, Id(id))| (n, self.module.defined(id)))
    }

    /// The words from the nth argument on, which the grammar must require to be literals.
    #[inline(always)]
    pub fn trailing_literals(self, first: usize) -> &'m [u32] {
        debug_assert!(!self.id_flags()[first..].contains(&true));
        &self.words()[first..]
    }

    /// The arguments that are ids, from the nth on, with their positions.
    #[inline(always)]
    pub fn ids_from(self, first: usize) -> impl Iterator<Item = (usize, Id)> {
        let (words, flags) = (self.words(), self.id_flags());
        (first..words.len()).filter(move |&n| flags[n]).map(move |n| (n, Id(words[n])))
    }

    /// The first arguments, which the grammar must require to be ids.
    #[inline(always)]
    pub fn leading_args<const N: usize>(self) -> [Self; N] {
        self.leading_ids().map(|Id(id)| self.module.defined(id))
    }

    #[inline]
    pub fn args_from(self, n: usize) -> impl ExactSizeIterator<Item = Self> + DoubleEndedIterator + Clone {
        (n..self.arg_count()).map(move |n| self.arg(n))
    }

    /// The storage class of a variable or of a pointer type.
    #[inline]
    pub fn storage_class(self) -> StorageClass {
        StorageClass(self.word(0))
    }

    /// Names the nth argument in a message, where it has no definition.
    pub fn undefined_operand(self, n: usize) -> Part {
        Part::Id(self.words().get(n).copied().unwrap_or(0))
    }

    /// Names the result type in a message, where it has no definition.
    pub fn undefined_result_type(self) -> Part {
        Part::Id(self.type_id().unwrap_or(0))
    }

    #[inline(always)]
    pub fn arg_ty(self, n: usize) -> Self {
        self.arg(n).ty()
    }

    #[inline]
    fn id_flags(self) -> &'m [bool] {
        &self.module.binary.is_id[self.instruction.arguments()]
    }

    /// The arguments that are ids, with their positions.
    #[inline]
    pub fn id_args(self) -> impl Iterator<Item = (usize, Self)> {
        self.id_args_from(0)
    }

    #[inline(always)]
    pub fn id_args_from(self, first: usize) -> impl Iterator<Item = (usize, Self)> {
        self.ids_from(first).map(move |(n, Id(id))| (n, self.module.defined(id)))
    }

    /// Names the nth argument in a message.
    pub fn operand(self, n: usize) -> Part {
        Part::Operand((self.instruction.head() + n) as u16)
    }

    /// Runs `check` on this instruction as if it were an `op` without its first `skipped` arguments.
    #[inline]
    pub fn recast<R>(self, op: Op, skipped: u8, check: impl FnOnce(Node<'_>) -> R) -> R {
        let instruction = self.instruction.recast(op, skipped);
        check(Node { instruction: &instruction, ..self })
    }

    /// The set and the number of an extended instruction.
    #[inline]
    pub fn extended(self) -> Option<(ExtendedSet, u32)> {
        let (Op::ExtInst | Op::ExtInstWithForwardRefsKHR, &[import, number, ..]) = (self.op(), self.words())
        else {
            return None;
        };
        Some((self.module.binary.extended_set(import)?, number))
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
        (has_value && self.value_type().op() == Op::TypeInt)
            .then(|| u64::from(self.raw_word(0)) | u64::from(self.raw_word(1)) << 32)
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
