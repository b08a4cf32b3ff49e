//! What changed in the needs of a device.

use shaderval_pipeline::diff::{Area, Change};
use shaderval_pipeline::{Api, Need, Requirement};

use shaderval_pipeline::requires::words;

/// Whether every device that meets `met` meets `need`.
fn implies(met: &Need, need: &Need) -> bool {
    match (met, need) {
        (Need::Version(met), Need::Version(needed)) => met >= needed,
        (Need::Limit(a, Some(met)), Need::Limit(b, Some(needed))) => a == b && met >= needed,
        _ => met == need,
    }
}

fn shown(need: &Need, api: Api) -> String {
    let (kind, name) = words(need, api);
    match need {
        Need::Limit(limit, Some(amount)) => format!("a {name} of {}", limit.signed(*amount)),
        Need::Version(_) => name,
        _ => format!("{} {name}", kind.name()),
    }
}

/// The needs that a device for `others` might not meet.
fn beyond<'a>(
    needs: &'a [Requirement],
    others: &'a [Requirement],
    api: Api,
) -> impl Iterator<Item = &'a Need> {
    let needs = needs.iter().map(|requirement| &requirement.need);
    needs.filter(move |need| {
        !need.is_met_everywhere(api) && !others.iter().any(|met| implies(&met.need, need))
    })
}

pub fn gained(old: &[Requirement], new: &[Requirement], api: Api) -> Vec<Change> {
    let change = |need| Change {
        area: Area::Needs,
        breaking: true,
        message: format!("a device now needs {}", shown(need, api)),
    };
    beyond(new, old, api).map(change).collect()
}

pub fn lost(old: &[Requirement], new: &[Requirement], api: Api) -> Vec<Change> {
    let change = |need| Change {
        area: Area::Needs,
        breaking: false,
        message: format!("a device no longer needs {}", shown(need, api)),
    };
    beyond(old, new, api).map(change).collect()
}
