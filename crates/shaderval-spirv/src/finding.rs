//! A fault as data. Only the report words it, so that a finding holds for every file that shares a function.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use shaderval_diagnostics::{Operand, Vocabulary};
use shaderval_engine::Key;
use shaderval_spirv_syntax::{self as syntax, Index, vulkan};

use crate::shape::Shape;

/// A rule stops at an instruction's first fault.
pub type Checked<T = ()> = Result<T, Box<Finding>>;

/// A fault in SPIR-V, as data.
pub type Finding = shaderval_diagnostics::Finding<Terms>;

/// The kinds of places and operands that SPIR-V's findings have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Terms;

impl Vocabulary for Terms {
    type Place = Ref;
    type Operand = Part;
    type Detail = Option<Box<LayoutTable>>;

    fn reference(number: u32) -> Option<&'static str> {
        (number != 0).then(|| vuid_name(number))
    }
}

/// The structs on the way to a member, to show with a fault of its layout.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LayoutTable {
    /// The outermost is first.
    pub levels: Vec<Level>,
    pub advice: String,
}

/// One struct on the way to a member whose layout is wrong.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Level {
    pub block: Ref,
    pub members: Vec<MemberLayout>,
    pub at_fault: Option<usize>,
    /// Where the struct starts in the outermost one, if that is part of the fault, and otherwise 0.
    pub start: u64,
}

/// Where a member lies, as far as that is known.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MemberLayout {
    pub offset: Option<u64>,
    pub size: Option<u64>,
    pub alignment: Option<u64>,
}

/// An instruction, named so that it can be found again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Ref {
    /// The instruction being checked; the caller fills it in.
    #[default]
    Here,
    /// An [`Index`] in one file. 0 is the module as a whole.
    InFile(u32),
    /// The nth instruction of a shared function, not counting debug instructions.
    Local(u32),
    /// The definition of the nth distinct id that a shared function mentions.
    Mentioned(u32),
    /// The declaration that has this key.
    Keyed(Key),
}

/// An operand of a message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Part {
    /// A type is spelled out; anything else is named.
    Node(Ref),
    /// The operand of the faulty instruction that stands at this word.
    Operand(u16),
    /// An id with no definition. A function that has one is never shared.
    Id(u32),
    Shape(Shape),
    Number(i128),
    Text(Cow<'static, str>),
}

impl<T: Clone + Into<Part>> Operand<T> for Part {
    fn of(value: &T) -> Self {
        value.clone().into()
    }
}

/// Visits every instruction that a finding names.
pub fn for_each_ref(finding: &mut Finding, mut visit: impl FnMut(&mut Ref)) {
    finding.places_mut().for_each(&mut visit);
    for operand in &mut finding.message.operands {
        if let Part::Node(node) = operand {
            visit(node);
        }
    }
    if let Some(table) = &mut finding.detail {
        table.levels.iter_mut().for_each(|level| visit(&mut level.block));
    }
}

/// Where findings gather.
#[derive(Debug, Default)]
pub struct Findings(pub Vec<Finding>);

impl Findings {
    /// Records a failure, placed at `at` unless it has a place. Returns whether there was no error.
    #[inline]
    pub fn record(&mut self, at: impl Into<Ref>, checked: Checked) -> bool {
        let Err(finding) = checked else { return true };
        let is_error = finding.is_error();
        self.push(finding.at(at));
        !is_error
    }

    #[cold]
    pub fn push(&mut self, finding: Box<Finding>) {
        self.0.push(*finding.at(Index::UNDEFINED));
    }
}

/// Fails to compile, in a constant, for a number that the table lacks.
pub const fn vuid_name(number: u32) -> &'static str {
    let mut low = 0;
    let mut high = vulkan::VUIDS.len();
    while high - low > 1 {
        let middle = (low + high) / 2;
        if vulkan::VUIDS[middle].0 <= number { low = middle } else { high = middle }
    }
    assert!(vulkan::VUIDS[low].0 == number, "unknown VUID");
    vulkan::VUIDS[low].1
}

/// A rule's aliases, by their numbers.
macro_rules! vuids {
    ($($number:literal),+) => { &[$($crate::finding::vuid_name($number)),+] };
}

impl From<Index> for Ref {
    fn from(index: Index) -> Self {
        Self::InFile(index.0)
    }
}

macro_rules! parts {
    ($($($type:ty),+ => |$value:ident| $part:expr;)+) => {
        $($(impl From<$type> for Part {
            fn from($value: $type) -> Self {
                $part
            }
        })+)+
    };
}

parts! {

    Shape => |shape| Self::Shape(shape);
    &'static str, String => |text| Self::Text(text.into());
    u8, u32, u64, i64, usize => |number| Self::Number(number as i128);
    syntax::Version => |version| version.to_string().into();
    syntax::Op, syntax::Capability, syntax::Extension, syntax::StorageClass, syntax::Decoration, syntax::BuiltIn,
    syntax::ExecutionMode, syntax::ExecutionModel, syntax::Scope, syntax::Dim, syntax::ImageOperands,
    syntax::ImageFormat, syntax::MemorySemantics, syntax::MemoryAccess, syntax::GroupOperation
        => |enumerant| enumerant.name().into();
}
