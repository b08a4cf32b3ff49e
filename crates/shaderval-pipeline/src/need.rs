//! What a shader asks of a device.

use serde::{Deserialize, Serialize};
use shaderval_stages::Stage;

use crate::{Anchor, Entry, Limit};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Need {
    /// The minor number of SPIR-V 1, or of shader model 6.
    Version(u32),
    /// Of SPIR-V.
    Capability(String),
    /// Of SPIR-V.
    Extension(String),
    /// By the API's name for it.
    Feature(String),
    /// Subgroup operations in this stage.
    Subgroups(Stage),
    /// `None` if the amount depends on a value that was not given.
    Limit(Limit, Option<u64>),
}

/// What one change to a shader would mend. Its unmet needs make one error.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Topic {
    Workgroup,
    Resources,
    Interface,
    /// A capability or a feature, with the extension that has it.
    Named(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Requirement {
    pub need: Need,
    pub topic: Topic,
    /// The API counts it even if no entry point reaches it.
    pub is_of_module: bool,
    /// The first function that has the need, of those that the entry point reaches.
    pub function: Option<String>,
    pub anchor: Anchor,
    /// Where the need alone does not tell it.
    pub vuid: Option<String>,
}

impl Entry {
    /// Its function is the entry point's own, until the caller says otherwise.
    pub fn require(&mut self, need: Need, anchor: Anchor) -> &mut Requirement {
        let topic = match &need {
            Need::Limit(limit, _) => limit.topic(),
            Need::Capability(name) | Need::Extension(name) | Need::Feature(name) => {
                Topic::Named(name.clone())
            }
            Need::Version(_) => Topic::Named("version".into()),
            Need::Subgroups(_) => Topic::Named("GroupNonUniform".into()),
        };
        let function = Some(self.name.clone());
        self.requirements.push_mut(Requirement {
            need,
            topic,
            is_of_module: false,
            function,
            anchor,
            vuid: None,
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
        let total = sizes.iter().try_fold(1u64, |total, &size| Some(total.saturating_mul(size?)));
        for (limit, amount) in limits.into_iter().zip(sizes.into_iter().chain([total])) {
            self.require(Need::Limit(limit, amount), anchor);
        }
    }

    /// Counts its resources against the limits that `slots` gives for each, with how many it takes of them.
    /// `users` are the functions that use the resources.
    pub fn require_resources(
        &mut self,
        users: &[String],
        slots: impl Fn(&crate::Resource) -> Vec<(Limit, u64)>,
    ) {
        let mut totals: Vec<(Limit, u64, usize)> = Vec::new();
        let resources = &self.interface.resources;
        // Variables of one binding share its descriptors.
        let is_first = |&position: &usize| {
            let mut rivals =
                resources[..position].iter().rev().take_while(|other| other.slot == resources[position].slot);
            !rivals.any(|other| other.kind == resources[position].kind)
        };
        for position in (0..resources.len()).filter(is_first) {
            for (limit, each) in slots(&resources[position]) {
                let amount = each.saturating_mul(resources[position].count);
                match totals.iter_mut().find(|(own, ..)| *own == limit) {
                    Some(total) => *total = (limit, total.1.saturating_add(amount), position),
                    None => totals.push((limit, amount, position)),
                }
            }
        }
        for (limit, amount, last) in totals {
            self.require_amount(
                limit,
                amount,
                self.interface.resources[last].anchor,
                users.get(last).cloned(),
            );
        }
    }
}
