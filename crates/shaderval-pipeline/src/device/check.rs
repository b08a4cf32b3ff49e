//! Words what a shader needs and devices lack.

use shaderval_diagnostics::{Diagnostic, Severity, one_of};

use super::Device;
use crate::rules::{self, DEVICE_FEATURE, DEVICE_LIMIT};
use crate::{Description, Entry, Need, Requirement, shown_values};

fn listed(items: impl IntoIterator<Item = String>) -> String {
    let mut items: Vec<_> = items.into_iter().collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

impl Requirement {
    pub fn vuid(&self) -> Option<&str> {
        self.vuid.as_deref().or(match self.need {
            Need::Version(_) => Some(rules::VERSION),
            Need::Capability(_) => Some(rules::CAPABILITY),
            Need::Extension(_) => Some(rules::EXTENSION),
            Need::Subgroups(_) => Some(rules::SUBGROUP_STAGE),
            Need::Limit(limit, _) => limit.vuid(),
            Need::Feature(_) => None,
        })
    }
}

/// `lacking` are the devices that do not meet it.
fn clause(need: &Need, lacking: &[&Device]) -> String {
    let means = || match need.enables() {
        enables if enables.is_empty() => "which Vulkan does not have".to_owned(),
        enables => {
            let mut words: Vec<_> = enables.iter().map(ToString::to_string).collect();
            words.dedup();
            format!("by {}", one_of(words))
        }
    };
    match need {
        Need::Version(minor) => format!("SPIR-V 1.{minor} ({})", means()),
        Need::Capability(name) => format!("the capability {name} ({})", means()),
        Need::Extension(name) => format!("{name} ({})", means()),
        Need::Feature(name) => format!("the feature {}", name.split(' ').next().unwrap_or(name)),
        Need::Subgroups(stage) => format!("subgroup operations in the {} stage", stage.name()),
        &Need::Limit(limit, Some(amount)) => {
            let most = lacking.iter().map(|device| device.limit(limit)).max().unwrap_or(0);
            format!("{} {amount} (above {most})", limit.name())
        }
        Need::Limit(limit, None) => limit.name().to_owned(),
    }
}

fn diagnostic(entry: &Entry, unmet: &[(&Requirement, Vec<&Device>)], devices: &[&Device]) -> Diagnostic {
    let fails = |device: &&&Device| {
        unmet.iter().any(|(_, lacking)| lacking.iter().any(|other| std::ptr::eq(*other, **device)))
    };
    let failing = listed(devices.iter().filter(fails).map(|device| device.name.clone()));
    let (first, clauses) =
        (unmet[0].0, listed(unmet.iter().map(|(own, lacking)| clause(&own.need, lacking))));
    let subject =
        if first.is_of_module { "the module".to_owned() } else { format!("entry point `{}`", entry.name) };
    let rule = if matches!(first.need, Need::Limit(..)) { &DEVICE_LIMIT } else { &DEVICE_FEATURE };
    let mut diagnostic = Diagnostic::new(
        rule,
        format!("{subject} cannot run on {failing}: it needs {clauses}"),
        entry.at(first.anchor).1.clone(),
    );
    if unmet.iter().all(|(own, _)| matches!(own.need, Need::Limit(_, None))) {
        diagnostic.severity = Severity::Warning;
        diagnostic.message =
            format!("{subject} was not held against {clauses}, as a value that it depends on is not known");
    }
    for (position, (own, lacking)) in unmet.iter().enumerate() {
        diagnostic.references.extend(
            own.vuid()
                .filter(|vuid| !diagnostic.references.iter().any(|known| known == vuid))
                .map(str::to_owned),
        );
        if unmet[..position].iter().all(|(earlier, _)| earlier.anchor != own.anchor) && position > 0 {
            let (name, place) = entry.at(own.anchor);
            diagnostic = diagnostic.with_related(format!("`{name}` counts too"), place.clone());
        }
        if let (&Need::Limit(limit, Some(_)), 2..) = (&own.need, devices.len()) {
            let each = lacking.iter().map(|device| format!("{} on {}", device.limit(limit), device.name));
            diagnostic.notes.push(format!("{} is {}", limit.name(), listed(each)));
        }
    }
    diagnostic.notes.extend(
        first
            .function
            .iter()
            .filter(|&function| *function != entry.name || first.is_of_module)
            .map(|function| format!("`{function}` needs it")),
    );
    diagnostic
}

/// One error for each topic of each entry point that some device falls short on.
pub fn check(descriptions: &[Description], devices: &[impl std::borrow::Borrow<Device>]) -> Vec<Diagnostic> {
    let (mut diagnostics, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
    for description in descriptions {
        let devices: Vec<&Device> = devices
            .iter()
            .map(|device| device.borrow())
            .filter(|device| device.api == description.api)
            .collect();
        for entry in &description.entries {
            let lacking = |own: &Requirement| {
                devices.iter().copied().filter(|device| !device.meets(&own.need)).collect::<Vec<_>>()
            };
            let mut unmet: Vec<_> = entry
                .requirements
                .iter()
                .map(|own| (own, lacking(own)))
                .filter(|(_, lacking)| !lacking.is_empty())
                .collect();
            while let Some(topic) = unmet.first().map(|(first, _)| &first.topic) {
                let mut own: Vec<_> = unmet.extract_if(.., |(own, _)| own.topic == *topic).collect();
                let is_known = |(own, _): &(&Requirement, _)| !matches!(own.need, Need::Limit(_, None));
                if own.iter().any(is_known) {
                    own.retain(is_known);
                }
                let mut diagnostic = diagnostic(entry, &own, &devices);
                if seen.insert(diagnostic.message.clone()) {
                    diagnostic.condition.values =
                        description.cases.first().filter(|_| !own[0].0.is_of_module).and_then(shown_values);
                    diagnostics.push(diagnostic);
                }
            }
        }
    }
    diagnostics
}
