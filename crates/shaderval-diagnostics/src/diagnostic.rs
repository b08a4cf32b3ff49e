//! A fault, worded and placed. It holds all that a renderer shows, so a cached one needs no file.

use std::hash::Hash;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use crate::condition::Condition;
use crate::fix::{Fix, TextEdit};
use crate::place::Place;
use crate::rule::{Code, Language, Rule, Severity};

/// A fault, with its words and its place.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostic {
    pub code: &'static Code,
    pub severity: Severity,
    /// The VUIDs, or further rules of DXC's, that apply to this occurrence.
    pub references: Vec<String>,
    /// What is wrong, without the help and the condition. [`Self::headline`] has all three.
    pub message: String,
    /// What to change.
    pub help: Option<String>,
    pub fixes: Vec<Fix<TextEdit>>,
    pub condition: Condition,
    /// A few words to stand under the marked text.
    pub label: Option<String>,
    pub place: Place,
    pub related: Vec<Related>,
    pub chain: Option<Box<CallChain>>,
    /// Further help; a note may have several lines.
    pub notes: Vec<String>,
}

/// Another place that helps to explain a fault.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Related {
    pub message: String,
    pub place: Place,
}

/// How an entry point reaches a fault.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CallChain {
    pub stage: String,
    pub entry: String,
    pub entry_place: Place,
    pub calls: Vec<CallStep>,
    /// Calls left out after the first [`Self::SHOWN_AT_EACH_END`].
    pub omitted: u32,
    /// The declaration of the function that holds the fault.
    pub holder_place: Place,
}

/// One call on the way from an entry point to a fault.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CallStep {
    pub caller: String,
    pub callee: String,
    pub place: Place,
}

impl CallChain {
    pub const SHOWN_AT_EACH_END: usize = 10;

    /// The chain as worded places, from the entry point down.
    pub fn steps(&self) -> impl Iterator<Item = (String, &Place)> {
        let entry = format!("{} entry point `{}`", self.stage, self.entry);
        let holder = self.calls.last().map_or(&self.entry, |call| &call.callee);
        let calls = self.calls.iter().enumerate().map(|(n, call)| {
            let mut message = format!("`{}` calls `{}` here", call.caller, call.callee);
            if n == Self::SHOWN_AT_EACH_END && self.omitted > 0 {
                message = format!("after {} more calls, {message}", self.omitted);
            }
            (message, &call.place)
        });
        std::iter::once((entry, &self.entry_place))
            .chain(calls)
            .chain([(format!("in function `{holder}`"), &self.holder_place)])
    }
}

impl Diagnostic {
    pub fn new(code: &'static Code, message: impl Into<String>, place: Place) -> Self {
        Self {
            code,
            severity: code.severity,
            references: Vec::new(),
            message: message.into(),
            help: None,
            fixes: Vec::new(),
            condition: Condition::default(),
            label: None,
            place,
            related: Vec::new(),
            chain: None,
            notes: Vec::new(),
        }
    }

    /// A fault of the file as a whole.
    pub fn of_file(code: &'static Code, message: impl Into<String>) -> Self {
        Self::new(code, message, Place::default())
    }

    pub fn rule(&self) -> &'static Rule {
        self.code.rule
    }

    /// The names of this occurrence beside its rule's. The finer code comes last, unless it is DXC's name.
    pub fn aliases(&self) -> impl Iterator<Item = &str> {
        let is_reference = self.rule().language == Language::Dxil;
        let first = self.code.alias().filter(|_| is_reference);
        let last = self.code.alias().filter(|_| !is_reference);
        first.into_iter().chain(self.references.iter().map(String::as_str)).chain(last)
    }

    /// The message, the help and the condition, on one line.
    pub fn headline(&self) -> String {
        match &self.help {
            Some(help) => format!("{}; {help}{}", self.message, self.condition),
            None => format!("{}{}", self.message, self.condition),
        }
    }

    pub fn with_help(self, help: Option<String>) -> Self {
        Self { help, ..self }
    }

    pub fn with_related(mut self, message: impl Into<String>, place: Place) -> Self {
        self.related.push(Related { message: message.into(), place });
        self
    }

    pub fn with_note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn places_mut(&mut self) -> impl Iterator<Item = &mut Place> {
        let chain = self.chain.iter_mut().flat_map(|chain| {
            let CallChain { entry_place, calls, holder_place, .. } = &mut **chain;
            calls.iter_mut().map(|call| &mut call.place).chain([entry_place, holder_place])
        });
        self.related.iter_mut().map(|related| &mut related.place).chain(chain).chain([&mut self.place])
    }

    /// The call chain, then the other related places.
    pub fn all_related(&self) -> impl Iterator<Item = (String, &Place)> {
        let chain = self.chain.iter().flat_map(|chain| chain.steps());
        chain.chain(self.related.iter().map(|related| (related.message.clone(), &related.place)))
    }

    /// What stays of a fault when ids are renumbered and lines move: the rule, the function, and the
    /// marked line without its numbered ids and spaces. The message is left out, so that stored
    /// baselines survive better wording.
    pub fn identity(&self) -> u64 {
        let mut hasher = Xxh3Default::new();
        let function = self.place.function.as_deref().unwrap_or_default();
        let line = self.place.excerpt.as_ref().map_or("", |excerpt| &excerpt.text);
        let entry = self.chain.as_ref().map_or("", |chain| &chain.entry);
        for part in [self.rule().name, function, line, entry] {
            hasher.update(&without_ids(part));
            hasher.update(&[0]);
        }
        hasher.digest()
    }

    /// Equal for the same fault in two permutations of one shader.
    pub(crate) fn sameness(&self) -> u64 {
        let mut hasher = Xxh3Default::new();
        (self.identity(), self.severity, without_ids(&self.headline())).hash(&mut hasher);
        self.place.source.as_ref().map(|source| (&source.path, source.line)).hash(&mut hasher);
        hasher.digest()
    }
}

/// Drops white space, and the digits of `%12` and `!34`.
fn without_ids(text: &str) -> Vec<u8> {
    let mut in_id = false;
    let keep = |&byte: &u8| {
        let is_id_digit = in_id && byte.is_ascii_digit();
        in_id = is_id_digit || matches!(byte, b'%' | b'!');
        !is_id_digit && !byte.is_ascii_whitespace()
    };
    text.bytes().filter(keep).collect()
}
