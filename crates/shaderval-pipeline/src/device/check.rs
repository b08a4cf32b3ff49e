//! Words what a shader needs and devices lack.

use std::borrow::Borrow;

use rustc_hash::FxHashMap;
use shaderval_diagnostics::{Code, Diagnostic, Form, Lack, Language, Severity, one_of};

use super::enable::shown_feature;
use super::support::Device;
use crate::entry::{Description, Entry, shown_values};
use crate::interface::Api;
use crate::need::{Doubt, Need, Requirement};
use crate::{rules, vuids};

/// A requirement, with the devices that do not meet it.
struct Unmet<'a> {
    requirement: &'a Requirement,
    lacking: Vec<&'a Device>,
}

fn listed(items: impl IntoIterator<Item = String>) -> String {
    let mut items: Vec<_> = items.into_iter().collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

impl Need {
    /// It follows "needs". A limit is only named.
    pub fn words(&self) -> String {
        let means = || {
            let mut words: Vec<_> = self.enables().iter().map(ToString::to_string).collect();
            words.dedup();
            if words.is_empty() {
                "which Vulkan does not have".to_owned()
            } else {
                format!("by {}", one_of(words))
            }
        };
        match self {
            Self::Version(minor) => format!("SPIR-V 1.{minor} ({})", means()),
            Self::Capability(name) => format!("the capability {name} ({})", means()),
            Self::Extension(name) => format!("{name} ({})", means()),
            Self::Feature(name) => format!("the feature {}", shown_feature(name)),
            Self::OneOf(names) => one_of(names.iter().map(|name| shown_feature(name))),
            Self::FeatureBeside { feature, beside } => format!("the feature {feature}, where {beside} is on"),
            Self::InStages(property, stage) => format!("the {} stage among {property}", stage.name()),
            Self::WholeSubgroups(width) => {
                format!("a subgroupSize that divides the workgroup's width of {width}")
            }
            Self::MultipleOf(alignment, offset) => {
                format!("a {} that divides the offset {offset}", alignment.name())
            }
            Self::Impossible(words) | Self::Beyond(_, words) => words.clone(),
            Self::Limit(limit, _) => limit.name().to_owned(),
        }
    }

    fn code(&self) -> &'static Code {
        match self {
            Self::Version(_) | Self::Capability(_) | Self::Extension(_) => &rules::DEVICE_LACKS_DECLARED,
            Self::InStages(..) => &rules::DEVICE_LACKS_STAGE,
            Self::Impossible(_) => &rules::DEVICE_CREATION,
            Self::Limit(_, Some(_)) => &rules::LIMIT_EXCEEDED,
            Self::Limit(_, None) => &rules::AMOUNT_UNKNOWN,
            _ => &rules::DEVICE_LACKS_FEATURE,
        }
    }
}

impl Unmet<'_> {
    fn is_known(&self) -> bool {
        !matches!(self.requirement.need, Need::Limit(_, None))
    }

    fn is_unenforced(&self) -> bool {
        self.vuids().first().is_some_and(|vuid| vuids::is_unenforced(vuid))
    }

    fn fits_after_bind(&self) -> bool {
        self.lacking.iter().all(|device| device.meets_after_bind(&self.requirement.need))
    }

    fn clause(&self) -> String {
        let &Need::Limit(limit, Some(amount)) = &self.requirement.need else {
            return self.requirement.need.words();
        };
        let most = self.lacking.iter().map(|device| device.limit(limit)).max().unwrap_or(0);
        let side = if limit.is_negative() { "below" } else { "above" };
        format!("{} {} ({side} {})", limit.name(), limit.signed(amount), limit.signed(most))
    }

    fn vuids(&self) -> Vec<&'static str> {
        let need = &self.requirement.need;
        let numbers: &[u32] = match need {
            Need::Limit(limit, _) => return limit.vuids().to_vec(),
            _ if !self.requirement.vuids.is_empty() => &self.requirement.vuids,
            Need::Version(_) => &[8737],
            Need::Capability(_) => &[8740],
            Need::Extension(_) if need.enables().is_empty() => &[8741],
            Need::Extension(_) => &[8742],
            _ => &[],
        };
        numbers.iter().copied().map(vuids::named).collect()
    }
}

/// `unmet` are of one topic.
fn diagnostic(entry: &Entry, form: Form, unmet: &[Unmet<'_>], devices: &[&Device]) -> Diagnostic {
    let fails = |device: &&&Device| {
        unmet.iter().flat_map(|unmet| &unmet.lacking).any(|&lacking| std::ptr::eq(lacking, **device))
    };
    let failing = listed(devices.iter().filter(fails).map(|device| device.name.clone()));
    let first = unmet[0].requirement;
    let mut clauses: Vec<_> = unmet.iter().map(Unmet::clause).collect();
    clauses.dedup();
    let clauses = listed(clauses);
    let subject =
        if first.is_of_module { "the module".to_owned() } else { format!("entry point `{}`", entry.name) };
    let message = match first.need {
        Need::Limit(_, None) => {
            format!("{subject} was not held against {clauses}, as a value that it depends on is not known")
        }
        Need::Impossible(_) if unmet[0].is_unenforced() => {
            format!("{subject} {clauses}, which Vulkan forbids")
        }
        Need::Impossible(_) | Need::Beyond(..) => format!("{subject} cannot run on {failing}: it {clauses}"),
        _ => format!("{subject} cannot run on {failing}: it needs {clauses}"),
    };
    let mut diagnostic = Diagnostic::new(first.need.code(), message, entry.at(first.anchor).1.clone());
    let all_have = |doubt| unmet.iter().all(|unmet| unmet.requirement.doubt == Some(doubt));
    if unmet.iter().all(Unmet::fits_after_bind) {
        diagnostic.severity = Severity::Warning;
        diagnostic.help = Some("it fits if its descriptor sets are made with UPDATE_AFTER_BIND_POOL".into());
    } else if all_have(Doubt::DawnLetsPass) {
        diagnostic.severity = Severity::Warning;
        diagnostic.notes.push("Chrome lets this pass, but another browser need not".into());
    } else if all_have(Doubt::Unspecialised) {
        diagnostic.severity = Severity::Warning;
        diagnostic.notes.push(
            "this comes from the defaults of constants, and the workgroup's width has no value yet".into(),
        );
        diagnostic.help = Some("give the engine's values with `--spec-constant`".into());
    } else if unmet.iter().all(Unmet::is_unenforced) {
        diagnostic.severity = Severity::Warning;
        diagnostic.notes.push("the validation layers let this pass, but a driver need not".into());
    }
    let mut anchors = vec![first.anchor];
    for each in unmet {
        let need = each.requirement.need.words();
        let lack =
            |device: &&Device| Lack { device: device.name.clone(), need: need.clone(), forms: vec![form] };
        diagnostic.condition.lacks.extend(each.lacking.iter().filter(|_| each.is_known()).map(lack));
        for vuid in each.vuids() {
            if !diagnostic.references.iter().any(|known| known == vuid) {
                diagnostic.references.push(vuid.into());
            }
        }
        if !anchors.contains(&each.requirement.anchor) {
            anchors.push(each.requirement.anchor);
            let (name, place) = entry.at(each.requirement.anchor);
            diagnostic = diagnostic.with_related(format!("`{name}` counts too"), place.clone());
        }
        if let (&Need::Limit(limit, Some(_)), 2..) = (&each.requirement.need, devices.len()) {
            let amounts = each
                .lacking
                .iter()
                .map(|device| format!("{} on {}", limit.signed(device.limit(limit)), device.name));
            diagnostic.notes.push(format!("{} is {}", limit.name(), listed(amounts)));
        }
    }
    let function = first.function.as_ref().filter(|&function| *function != entry.name || first.is_of_module);
    diagnostic.notes.extend(function.map(|function| format!("`{function}` needs it")));
    diagnostic
}

/// One error for each topic of each entry point that some device falls short on.
pub fn check(descriptions: &[Description], devices: &[impl Borrow<Device>]) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::<Diagnostic>::new();
    let mut seen = FxHashMap::<_, usize>::default();
    for (position, description) in descriptions.iter().enumerate() {
        let form = Form { position, permutations: description.cases.len() as u64 };
        let devices: Vec<&Device> =
            devices.iter().map(Borrow::borrow).filter(|device| device.api == description.api).collect();
        for entry in &description.entries {
            let mut unmet = Vec::new();
            for requirement in &entry.requirements {
                let lacking: Vec<_> =
                    devices.iter().copied().filter(|device| !device.meets(&requirement.need)).collect();
                if !lacking.is_empty() {
                    unmet.push(Unmet { requirement, lacking });
                }
            }
            while let Some(topic) = unmet.first().map(|first| &first.requirement.topic) {
                let mut of_topic: Vec<_> =
                    unmet.extract_if(.., |unmet| unmet.requirement.topic == *topic).collect();
                if of_topic.iter().any(Unmet::is_known) {
                    of_topic.retain(Unmet::is_known);
                }
                let mut diagnostic = diagnostic(entry, form, &of_topic, &devices);
                let key = (diagnostic.message.clone(), diagnostic.place.embedded.clone());
                let first = *seen.entry(key).or_insert(diagnostics.len());
                if let Some(earlier) = diagnostics.get_mut(first) {
                    earlier.condition.lacks.iter_mut().for_each(|lack| lack.forms.push(form));
                } else {
                    let case = description.cases.first().filter(|_| !of_topic[0].requirement.is_of_module);
                    diagnostic.condition.values = case.and_then(shown_values);
                    diagnostics.push(diagnostic);
                }
            }
        }
    }
    diagnostics
}

/// On a Vulkan device, an error of SPIR-V that has no VUID of its own breaks the one that asks for a valid module.
/// One that the layers let pass is a warning.
pub fn cite_creation(diagnostics: &mut [Diagnostic], devices: &[impl Borrow<Device>]) {
    if devices.iter().all(|device| device.borrow().api != Api::Vulkan) {
        return;
    }
    for diagnostic in diagnostics {
        if diagnostic.rule().language == Language::Spirv && diagnostic.severity == Severity::Error {
            if diagnostic.references.iter().any(|vuid| vuids::is_unenforced(vuid)) {
                diagnostic.severity = Severity::Warning;
            } else if diagnostic.condition.values.is_some() {
                diagnostic.references.push(vuids::INVALID_WHEN_SPECIALISED.into());
            } else if diagnostic.references.is_empty() {
                diagnostic.references.push(vuids::INVALID_MODULE.into());
            }
        }
    }
}
