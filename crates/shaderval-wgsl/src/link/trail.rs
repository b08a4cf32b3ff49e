//! The ways from an instance to those below it that matter for one topic.
//!
//! A closure does not list what it reaches, as a chain of declarations would then take quadratic time and memory. For
//! each [`Topic`] it has a *trail*: the graph of its uses, without the declarations that neither matter nor branch. A
//! root follows the trails, so it pays only for what it has to know.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use salsa::SalsaValue;
use salsa::plumbing::AsId;
use shaderval_engine::{Db, Key, Settable};

use super::forms::Form;
use super::instance::Instance;
use crate::global::Claim;
use crate::report::MOST_CALLS_SHOWN;

/// Few walks meet more instances than this.
const USUAL_LENGTH: usize = 128;

/// What a root may want to know about the declarations that it reaches.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    /// The instances that have findings.
    Faults,
    /// The instances that use a file which has directives, assertions or faults of its own.
    Files,
    /// Module-scope variables and overrides, and the instances that name one.
    Interface,
}

impl Topic {
    pub const ALL: [Self; 3] = [Self::Faults, Self::Files, Self::Interface];

    /// How many uses above what matters stay on the trail, so that a report can show the way there.
    fn shown_steps(self) -> u8 {
        if self == Self::Interface { 0 } else { MOST_CALLS_SHOWN as u8 }
    }
}

/// A module-scope variable or an override, as the rules of whole shaders see it.
#[derive(Hash)]
pub struct Variable {
    /// The key of its declaration's check.
    pub key: Key,
    pub claim: Option<Claim>,
    /// A root that uses it must pass it on to the host.
    pub must_be_shown: bool,
    /// The name and the id by which a flag can set it.
    pub settable: Vec<(Settable, String)>,
}

/// Why an instance matters for a topic.
#[derive(Hash, SalsaValue)]
pub enum Reason<'db> {
    /// It stands for the instance's faults.
    Fault(Key),
    /// The notable files that it uses, apart from its own.
    Enters(Vec<Form<'db>>),
    Variable(Variable),
    /// It names a variable, or bears on a description. For a description, this has the key of its text.
    TouchesInterface(Option<Key>),
}

/// An instance on a trail.
#[derive(SalsaValue)]
pub struct Step<'db> {
    pub instance: Instance<'db>,
    /// `None` if it only leads to others.
    pub reason: Option<Reason<'db>>,
    below: Vec<Arc<Step<'db>>>,
    /// Stands for all of the above, so that comparing two steps follows no trail.
    key: Key,
    /// The same, but with declarations in the place of instances. It is equal under features that change nothing here.
    content: Key,
}

impl PartialEq for Step<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

/// A trail may be too long to be dropped by recursion.
impl Drop for Step<'_> {
    fn drop(&mut self) {
        while let Some(step) = self.below.pop() {
            if let Some(mut last) = Arc::into_inner(step) {
                self.below.append(&mut last.below);
            }
        }
    }
}

/// The way from one instance to those below it that matter for a topic.
#[derive(Default, PartialEq, SalsaValue)]
pub struct Trail<'db> {
    /// It may be the step of the instance whose trail this is.
    first: Option<Arc<Step<'db>>>,
    /// How many further users stay on the trail.
    steps_left: u8,
}

impl<'db> Trail<'db> {
    /// `below` are the trails of the instances that it names.
    pub fn new<'a>(
        db: &'db dyn Db,
        instance: Instance<'db>,
        topic: Topic,
        reason: Option<Reason<'db>>,
        below: impl Iterator<Item = &'a Self> + Clone,
    ) -> Self
    where
        'db: 'a,
    {
        let mut firsts: Vec<_> = below.clone().filter_map(|trail| trail.first.as_ref()).collect();
        firsts.sort_unstable_by_key(|step| step.instance.as_id());
        firsts.dedup_by_key(|step| step.instance);
        let steps = below.map(|trail| trail.steps_left).max().unwrap_or(0);
        if reason.is_none() && steps == 0 && firsts.len() <= 1 {
            return Self { first: firsts.pop().cloned(), steps_left: 0 };
        }
        let steps_left = if reason.is_some() { topic.shown_steps() } else { steps.saturating_sub(1) };
        let mut contents: Vec<_> = firsts.iter().map(|step| step.content).collect();
        contents.sort_unstable();
        let content = Key::of(&(instance.declaration(db), &reason, contents));
        let key = Key::of(&(instance, content, firsts.iter().map(|step| step.key).collect::<Vec<_>>()));
        let below = firsts.into_iter().cloned().collect();
        Self { first: Some(Arc::new(Step { instance, reason, below, key, content })), steps_left }
    }

    /// Stands for the declarations on it, and for why they matter.
    pub fn content(&self) -> Option<Key> {
        self.first.as_ref().map(|step| step.content)
    }

    /// The first instance on it. `None` if nothing below matters.
    pub fn head(&self) -> Option<Instance<'db>> {
        self.first.as_ref().map(|step| step.instance)
    }
}

/// Follows some trails, and meets each instance on them once.
#[derive(Default)]
pub struct Walk<'db> {
    seen: FxHashSet<Instance<'db>>,
    waiting: Vec<&'db Step<'db>>,
}

impl<'db> Walk<'db> {
    pub fn new(trails: impl IntoIterator<Item = &'db Trail<'db>>) -> Self {
        let mut walk = Self::default();
        trails.into_iter().for_each(|trail| walk.add(trail));
        walk
    }

    pub fn add(&mut self, trail: &'db Trail<'db>) {
        let Some(step) = &trail.first else { return };
        self.seen.reserve(USUAL_LENGTH.saturating_sub(self.seen.len()));
        if self.seen.insert(step.instance) {
            self.waiting.push(step);
        }
    }
}

impl<'db> Iterator for Walk<'db> {
    type Item = &'db Step<'db>;

    fn next(&mut self) -> Option<Self::Item> {
        let step = self.waiting.pop()?;
        self.waiting
            .extend(step.below.iter().map(|next| &**next).filter(|next| self.seen.insert(next.instance)));
        Some(step)
    }
}
