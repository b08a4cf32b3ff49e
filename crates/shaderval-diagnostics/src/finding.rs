//! A fault as data. It has no line, id or path, so it holds for every file that shares a function.

use std::borrow::Cow;
use std::fmt::{Debug, Display};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::condition::Condition;
use crate::diagnostic::{Diagnostic, Related};
use crate::fix::{Edit, Fix};
use crate::place::Place;
use crate::rule::{Code, Severity};

/// The terms in which one language's findings are stated.
pub trait Vocabulary: Clone + Debug + Eq {
    /// The default stands for what is being checked; whoever records the finding then places it.
    type Place: Copy + Debug + Default + Eq + Serialize + DeserializeOwned;
    /// What fills a message's gaps.
    type Operand: Clone + Debug + Eq + Serialize + DeserializeOwned;
    /// What else the language needs when it words the finding.
    type Detail: Clone + Debug + Default + Eq + Serialize + DeserializeOwned;

    /// The VUID that `CODE[number]` stands for in [`fault!`](crate::fault).
    fn reference(_number: u32) -> Option<&'static str> {
        None
    }
}

/// A value that can fill a gap in a message.
pub trait Operand<T: ?Sized> {
    fn of(value: &T) -> Self;
}

/// For a language whose operands read the same in every file, such as names and types.
impl<T: Display + ?Sized> Operand<T> for String {
    fn of(value: &T) -> Self {
        value.to_string()
    }
}

/// Takes the findings of [`report!`](crate::report).
pub trait Sink {
    type Vocabulary: Vocabulary;
    /// What a check gets back.
    type Receipt;

    fn accept(&mut self, finding: Box<Finding<Self::Vocabulary>>) -> Self::Receipt;
}

/// A message that is not yet worded: a template, and an operand for each `{}` in it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message<Operand> {
    /// Has a `{}` for each operand.
    pub template: Cow<'static, str>,
    pub operands: Vec<Operand>,
}

impl<Operand> Message<Operand> {
    pub fn fill(&self, spell: impl Fn(&Operand) -> String) -> String {
        let mut text = String::new();
        let mut operands = self.operands.iter();
        for piece in self.template.split("{}") {
            text += piece;
            text.extend(operands.next().map(&spell));
        }
        text
    }
}

/// A fault as data. It holds in every file that shares the function in which it was found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Finding<V: Vocabulary> {
    pub code: &'static Code,
    pub severity: Severity,
    /// The VUID that applies.
    pub reference: Option<Cow<'static, str>>,
    pub at: V::Place,
    pub message: Message<V::Operand>,
    /// The other places that matter, each with what it is.
    pub related: Vec<(Cow<'static, str>, V::Place)>,
    pub notes: Vec<Cow<'static, str>>,
    /// What to change.
    pub hint: Option<Cow<'static, str>>,
    pub fixes: Vec<Fix<Edit<V::Place>>>,
    pub condition: Condition,
    pub detail: V::Detail,
}

impl<V: Vocabulary> Finding<V> {
    /// Checks call this through [`fault!`](crate::fault). The box keeps their `Result`s small.
    #[cold]
    #[inline(never)]
    pub fn new(
        code: &'static Code,
        reference: u32,
        template: &'static str,
        operands: Vec<V::Operand>,
    ) -> Box<Self> {
        debug_assert_eq!(crate::macros::placeholders(template), operands.len(), "{template}");
        let reference = V::reference(reference);
        debug_assert!(
            reference.is_none_or(|name| code.rule.vuids.contains(&name)),
            "{code:?} lacks {reference:?}"
        );
        Box::new(Self {
            code,
            severity: code.severity,
            reference: reference.map(Cow::Borrowed),
            at: V::Place::default(),
            message: Message { template: template.into(), operands },
            related: Vec::new(),
            notes: Vec::new(),
            hint: None,
            fixes: Vec::new(),
            condition: Condition::default(),
            detail: V::Detail::default(),
        })
    }

    /// Places the finding, unless it already has a place.
    pub fn at(mut self: Box<Self>, at: impl Into<V::Place>) -> Box<Self> {
        if self.at == V::Place::default() {
            self.at = at.into();
        }
        self
    }

    pub fn related(
        mut self: Box<Self>,
        what: impl Into<Cow<'static, str>>,
        at: impl Into<V::Place>,
    ) -> Box<Self> {
        self.relate(at, what);
        self
    }

    pub fn relate(&mut self, at: impl Into<V::Place>, what: impl Into<Cow<'static, str>>) {
        self.related.push((what.into(), at.into()));
    }

    pub fn note(mut self: Box<Self>, text: impl Into<Cow<'static, str>>) -> Box<Self> {
        self.notes.push(text.into());
        self
    }

    pub fn hint(mut self: Box<Self>, text: impl Into<Cow<'static, str>>) -> Box<Self> {
        self.hint = Some(text.into());
        self
    }

    pub fn fix(mut self: Box<Self>, fix: Fix<Edit<V::Place>>) -> Box<Self> {
        self.fixes.push(fix);
        self
    }

    /// What the specification forbids and the reference validator lets pass is only a warning.
    pub fn tolerated_if(mut self: Box<Self>, is_tolerated: bool) -> Box<Self> {
        if is_tolerated {
            self.severity = self.severity.min(Severity::Warning);
        }
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub fn is_tolerated(&self) -> bool {
        self.severity < self.code.severity
    }

    /// Its own place, the related ones, and those of its fixes.
    pub fn places_mut(&mut self) -> impl Iterator<Item = &mut V::Place> {
        let related = self.related.iter_mut().map(|(_, at)| at);
        let edits = self.fixes.iter_mut().flat_map(|fix| &mut fix.edits).map(|edit| &mut edit.at);
        std::iter::once(&mut self.at).chain(related).chain(edits)
    }

    /// Words it for one file. A language that has fixes adds them, as only it can place them in text.
    pub fn word(
        &self,
        spell: impl Fn(&V::Operand) -> String,
        locate: impl Fn(V::Place) -> Place,
    ) -> Diagnostic {
        let related =
            self.related.iter().map(|(what, at)| Related { message: what.to_string(), place: locate(*at) });
        Diagnostic {
            severity: self.severity,
            references: self.reference.iter().map(Cow::to_string).collect(),
            help: self.hint.as_ref().map(Cow::to_string),
            condition: self.condition.clone(),
            related: related.collect(),
            notes: self.notes.iter().map(Cow::to_string).collect(),
            ..Diagnostic::new(self.code, self.message.fill(spell), locate(self.at))
        }
    }
}
