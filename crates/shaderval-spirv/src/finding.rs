//! A fault as data. Only the report words it, so that a finding holds for every file that shares a function.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use shaderval_db::Key;
use shaderval_diagnostics::{Rule, Severity};
use shaderval_spirv_syntax::{self as syntax, Index, vulkan};

use crate::module::{Node, Shape};

/// A rule stops at an instruction's first fault.
pub type Checked<T = ()> = Result<T, Box<Finding>>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub rule: &'static Rule,
    /// The number of the VUID that applies in Vulkan, or 0.
    pub vuid: u32,
    pub at: Ref,
    /// It breaks the specification, but spirv-val accepts it, so it is only a warning.
    pub is_tolerated: bool,
    /// Has a `{}` for each of `parts`.
    pub template: Cow<'static, str>,
    pub parts: Vec<Part>,
    pub related: Vec<(Cow<'static, str>, Ref)>,
    pub note: Option<Box<Note>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Note {
    Text(Cow<'static, str>),
    /// A struct's members, then advice.
    Layout(Ref, Vec<MemberLayout>, String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MemberLayout {
    pub offset: Option<u64>,
    pub size: Option<u64>,
    pub alignment: Option<u64>,
}

/// An instruction, named so that it can be found again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Ref {
    /// The instruction being checked; the caller fills it in.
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

impl Finding {
    #[cold]
    #[inline(never)]
    pub fn new(rule: &'static Rule, vuid: u32, template: &'static str, parts: Vec<Part>) -> Box<Self> {
        debug_assert_eq!(template.matches("{}").count(), parts.len(), "{template}");
        debug_assert!(
            vuid == 0 || rule.aliases.contains(&vuid_name(vuid)),
            "{} lacks the alias {vuid}",
            rule.name
        );
        Box::new(Self {
            rule,
            vuid,
            at: Ref::Here,
            is_tolerated: false,
            template: template.into(),
            parts,
            related: Vec::new(),
            note: None,
        })
    }

    /// Places the finding, unless it already has a place.
    pub fn at(mut self: Box<Self>, at: impl Into<Ref>) -> Box<Self> {
        if self.at == Ref::Here {
            self.at = at.into();
        }
        self
    }

    pub fn related(mut self: Box<Self>, message: &'static str, at: impl Into<Ref>) -> Box<Self> {
        self.related.push((message.into(), at.into()));
        self
    }

    pub fn note(mut self: Box<Self>, text: impl Into<Cow<'static, str>>) -> Box<Self> {
        self.note = Some(Box::new(Note::Text(text.into())));
        self
    }

    pub fn tolerated_if(mut self: Box<Self>, is_tolerated: bool) -> Box<Self> {
        self.is_tolerated = is_tolerated;
        self
    }

    pub fn refs_mut(&mut self) -> impl Iterator<Item = &mut Ref> {
        let parts = self
            .parts
            .iter_mut()
            .filter_map(|part| if let Part::Node(node) = part { Some(node) } else { None });
        let note =
            if let Some(Note::Layout(node, ..)) = self.note.as_deref_mut() { Some(node) } else { None };
        [&mut self.at].into_iter().chain(parts).chain(self.related.iter_mut().map(|(_, at)| at)).chain(note)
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
        let is_error = finding.rule.severity == Severity::Error && !finding.is_tolerated;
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
    let (mut low, mut high) = (0, vulkan::VUIDS.len());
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

/// `fault!(RULE, "{} is wrong", part)`, or `RULE[4633]` to give a VUID.
macro_rules! fault {
    ($rule:tt $(:: $name:ident)? $([$vuid:expr])?, $template:expr $(, $part:expr)* $(,)?) => {
        $crate::finding::Finding::new(
            &$rule $(:: $name)?,
            [$($vuid,)? 0][0],
            $template,
            vec![$($crate::finding::Part::from($part)),*],
        )
    };
}

macro_rules! fail {
    ($($fault:tt)+) => { return Err(fault!($($fault)+)) };
}

macro_rules! ensure {
    ($condition:expr, $($fault:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            fail!($($fault)+);
        }
    };
}

impl From<Index> for Ref {
    fn from(index: Index) -> Self {
        Self::InFile(index.0)
    }
}

impl From<Node<'_>> for Ref {
    fn from(node: Node<'_>) -> Self {
        node.index().into()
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
    Node<'_> => |node| Self::Node(node.into());
    Shape => |shape| Self::Shape(shape);
    &'static str, String => |text| Self::Text(text.into());
    u8, u32, u64, i64, usize => |number| Self::Number(number as i128);
    syntax::Version => |version| version.to_string().into();
    syntax::Op, syntax::Capability, syntax::Extension, syntax::StorageClass, syntax::Decoration, syntax::BuiltIn,
    syntax::ExecutionMode, syntax::ExecutionModel, syntax::Scope, syntax::Dim, syntax::ImageOperands,
    syntax::ImageFormat, syntax::MemorySemantics, syntax::MemoryAccess, syntax::GroupOperation
        => |enumerant| enumerant.name().into();
}
