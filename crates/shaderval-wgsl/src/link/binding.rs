//! Where a name leads under any features, and what it means under one choice of them.

use std::sync::Arc;

use salsa::SalsaValue;

use super::definitions::{Asker, Condition, Symbol};
use super::files::ModulePath;
use super::forms::Form;
use super::items::Declaration;
use crate::finding::Finding;

/// Where a path leads.
#[derive(Clone, PartialEq, SalsaValue)]
pub enum Lead<'db> {
    Item(Declaration<'db>),
    /// A declaration in one of naga_oil's modules, whose text depends on the definitions. The number is the module's
    /// position among those that the file uses.
    Foreign(u32, Arc<str>),
    /// A member of the package `constants`.
    Constant(Symbol),
    /// Only an editor asks about a path that ends at one of these two.
    Module(Arc<ModulePath>),
    Constants,
    /// The first of these whose condition holds.
    Either(Vec<(Condition, Lead<'db>)>),
    Dead(Arc<Dead<'db>>),
    /// This way gives no such name, which is no fault.
    Absent,
}

/// Why a path leads nowhere.
#[derive(Clone, PartialEq, SalsaValue)]
pub struct Dead<'db> {
    /// It has no place yet.
    pub finding: Finding,
    /// The name in the path that may be misspelt, and where to look for a better one.
    pub unknown: Option<(String, Among<'db>)>,
    /// What it would lead to, if that were visible and on. An editor goes there anyway.
    pub nearly: Option<Declaration<'db>>,
}

/// Where to look for a name that is like a misspelt one.
#[derive(Clone, Copy, PartialEq, SalsaValue)]
pub enum Among<'db> {
    Packages,
    ImportPaths,
    Items(Form<'db>),
}

impl<'db> Dead<'db> {
    pub fn new(finding: Box<Finding>) -> Self {
        Self { finding: *finding, unknown: None, nearly: None }
    }

    pub fn lacking(finding: Box<Finding>, name: &str, among: Among<'db>) -> Self {
        Self { unknown: Some((name.to_owned(), among)), ..Self::new(finding) }
    }
}

impl<'db> From<Dead<'db>> for Lead<'db> {
    fn from(dead: Dead<'db>) -> Self {
        Self::Dead(Arc::new(dead))
    }
}

impl<'db> Lead<'db> {
    /// Leaves out the options after one that always holds.
    pub fn either(mut options: Vec<(Condition, Self)>) -> Self {
        match options.iter().position(|(condition, _)| *condition == Condition::ALWAYS) {
            Some(0) => return options.swap_remove(0).1,
            Some(last) => options.truncate(last + 1),
            None if options.is_empty() => return Self::Absent,
            None => {}
        }
        Self::Either(options)
    }

    /// The result is never [`Self::Either`].
    #[inline]
    pub fn pick(&self, asker: &mut Asker<'_>) -> &Self {
        let Self::Either(options) = self else { return self };
        match options.iter().find(|(condition, _)| condition.holds(asker)) {
            Some((_, lead)) => lead.pick(asker),
            None => const { &Self::Absent },
        }
    }

    /// Calls `visit` with each place that it can lead to, and the conditions on the way there.
    pub fn for_each_end<'a>(
        &'a self,
        way: &mut Vec<&'a Condition>,
        visit: &mut impl FnMut(&[&Condition], &'a Self),
    ) {
        let Self::Either(options) = self else { return visit(way, self) };
        for (condition, lead) in options {
            way.push(condition);
            lead.for_each_end(way, visit);
            way.pop();
        }
    }
}

/// What gives a file a name. The numbers are positions in the module's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Own(u32),
    Import(u32),
    Wildcard(u32),
    /// The name is a whole path, or is declared in a file that is pasted with this one.
    Path,
}

/// One thing that a name may mean, and the condition under which it does.
#[derive(Clone, PartialEq, SalsaValue)]
pub struct Way<'db> {
    pub source: Source,
    pub condition: Condition,
    pub lead: Lead<'db>,
}

/// All that a name can mean in a file: first its own declarations, then its imports, and then the rest.
#[derive(Clone, Default, PartialEq, SalsaValue)]
pub struct Binding<'db> {
    pub ways: Vec<Way<'db>>,
}

/// What a name means under one choice of features.
#[derive(Clone, Copy)]
pub struct Picked<'a, 'db> {
    pub lead: &'a Lead<'db>,
    pub source: Source,
    /// What gives the name a second meaning.
    pub rival: Option<Source>,
}

impl<'db> Binding<'db> {
    pub fn of_path(lead: Lead<'db>) -> Self {
        Self { ways: vec![Way { source: Source::Path, condition: Condition::ALWAYS, lead }] }
    }

    /// `None` if nothing gives the name.
    #[inline]
    pub fn pick(&self, asker: &mut Asker<'_>) -> Option<Picked<'_, 'db>> {
        let is_named = |source| matches!(source, Source::Own(_) | Source::Import(_));
        let mut picked: Option<Picked<'_, 'db>> = None;
        for &Way { source, ref condition, ref lead } in &self.ways {
            if picked
                .is_some_and(|picked| source == Source::Path || is_named(picked.source) && !is_named(source))
            {
                break;
            }
            if !condition.holds(asker) {
                continue;
            }
            match (&mut picked, lead.pick(asker)) {
                (_, Lead::Absent) => {}
                (None | Some(Picked { lead: Lead::Dead(_), .. }), lead) => {
                    picked = Some(Picked { lead, source, rival: None });
                }
                // A module and a declaration may have one name, as only the first is followed by `::`.
                (_, Lead::Dead(_)) => {}
                (Some(first), lead) if first.lead != lead => {
                    return Some(Picked { rival: Some(source), ..*first });
                }
                _ => {}
            }
        }
        picked
    }

    /// For an editor: a name that is switched off or not visible still means its first declaration.
    pub fn pick_leniently(&self, asker: &mut Asker<'_>) -> Option<Lead<'db>> {
        let first = self.ways.first().map(|way| &way.lead);
        match self.pick(asker).map(|picked| picked.lead).or(first)?.pick(asker) {
            Lead::Dead(dead) => dead.nearly.map(Lead::Item),
            Lead::Absent => None,
            lead => Some(lead.clone()),
        }
    }
}
