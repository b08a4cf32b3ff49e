//! A shader's entry points, each with its interface and its needs.

use serde::{Deserialize, Serialize};
use shaderval_diagnostics::Place;
use shaderval_divergence::Varyings;
use shaderval_stages::Stage;

use crate::anchor::Anchor;
use crate::interface::{Api, Interface, Modes, Resource};
use crate::limit::Limit;
use crate::need::{Need, Requirement};
use crate::reflection::Reflection;

/// Features, constants or specialisation ids, each with its value.
pub type Values = Vec<(String, String)>;

/// One form of a shader.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Description {
    pub api: Api,
    pub entries: Vec<Entry>,
    /// Each choice of values that gives this form.
    pub cases: Vec<Values>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    pub interface: Interface,
    pub requirements: Vec<Requirement>,
    pub reflection: Reflection,
    pub varyings: Varyings,
    /// For each [`Anchor`], a name and where it is declared. The first is the entry point's own.
    pub anchors: Vec<(String, Place)>,
}

impl Entry {
    pub fn new(name: String, stage: Stage, place: Place) -> Self {
        let interface = Interface {
            stage,
            inputs: Vec::new(),
            outputs: Vec::new(),
            resources: Vec::new(),
            payload: None,
            modes: Modes::default(),
        };
        Self {
            anchors: vec![(name.clone(), place)],
            name,
            interface,
            requirements: Vec::new(),
            reflection: Reflection::default(),
            varyings: Varyings::default(),
        }
    }

    pub fn anchor(&mut self, name: String, place: Place) -> Anchor {
        self.anchors.push((name, place));
        Anchor(self.anchors.len() as u32 - 1)
    }

    pub fn at(&self, anchor: Anchor) -> &(String, Place) {
        &self.anchors[anchor.0 as usize]
    }
}

impl Description {
    /// Adds a form to a shader's, or only its cases if an earlier one is the same. Returns its position.
    pub fn add_to(mut self, all: &mut Vec<Self>) -> usize {
        match all.iter().rposition(|earlier| earlier.entries == self.entries) {
            Some(same) => {
                all[same].cases.append(&mut self.cases);
                same
            }
            None => {
                all.push(self);
                all.len() - 1
            }
        }
    }
}

/// " (with A, N=4)", for a message. Features that are off are left out.
pub fn shown_values<'a>(values: impl IntoIterator<Item = &'a (String, String)>) -> Option<String> {
    let mut words = Vec::new();
    for (name, value) in values.into_iter().filter(|(_, value)| value != OFF) {
        let word = if value == ON { name.clone() } else { format!("{name}={value}") };
        if !words.contains(&word) {
            words.push(word);
        }
    }
    (!words.is_empty()).then(|| words.join(", "))
}

/// A feature's values.
pub const ON: &str = "on";

pub const OFF: &str = "off";

impl Entry {
    /// Its function is the entry point's own, until the caller says otherwise.
    pub fn require(&mut self, need: Need, anchor: Anchor) -> &mut Requirement {
        let topic = need.topic();
        let function = Some(self.name.clone());
        self.requirements.push_mut(Requirement {
            need,
            topic,
            is_of_module: false,
            doubt: None,
            function,
            anchor,
            vuids: Vec::new(),
        })
    }

    /// None of it is no need.
    pub fn require_amount(&mut self, limit: Limit, amount: u64, anchor: Anchor, function: Option<String>) {
        if amount > 0 {
            let requirement = self.require(Need::Limit(limit, Some(amount)), anchor);
            requirement.function = function.or(requirement.function.take());
        }
    }

    /// `limits` are those of the three sizes, and of their product.
    pub fn require_workgroup(&mut self, limits: [Limit; 4], sizes: [Option<u64>; 3], anchor: Anchor) {
        self.reflection.workgroup_size = Some(sizes);
        let total = sizes.iter().try_fold(1u64, |total, &size| Some(total.saturating_mul(size?)));
        for (limit, amount) in limits.into_iter().zip(sizes.into_iter().chain([total])) {
            self.require(Need::Limit(limit, amount), anchor);
        }
    }

    /// Counts its resources against the limits that `slots` gives for each, with how many it takes of them.
    /// `users` are the functions that use the resources.
    pub fn require_resources(&mut self, users: &[String], slots: impl Fn(&Resource) -> Vec<(Limit, u64)>) {
        struct Total {
            limit: Limit,
            amount: u64,
            /// The position of the last resource that counts.
            last: usize,
        }
        let mut totals = Vec::<Total>::new();
        let resources = &self.interface.resources;
        // Variables of one binding share its descriptors.
        let is_first = |&position: &usize| {
            let mut rivals = resources[..position]
                .iter()
                .rev()
                .take_while(|earlier| earlier.slot == resources[position].slot);
            !rivals.any(|earlier| earlier.kind == resources[position].kind)
        };
        for position in (0..resources.len()).filter(is_first) {
            for (limit, each) in slots(&resources[position]) {
                let amount = each.saturating_mul(resources[position].count);
                match totals.iter_mut().find(|total| total.limit == limit) {
                    Some(total) => {
                        *total = Total { limit, amount: total.amount.saturating_add(amount), last: position }
                    }
                    None => totals.push(Total { limit, amount, last: position }),
                }
            }
        }
        for Total { limit, amount, last } in totals {
            self.require_amount(
                limit,
                amount,
                self.interface.resources[last].anchor,
                users.get(last).cloned(),
            );
        }
    }
}
