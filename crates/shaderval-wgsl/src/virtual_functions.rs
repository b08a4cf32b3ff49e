//! The rules of naga_oil's `override fn`.

use shaderval_wgsl_syntax::{Span, TokenKind};

use crate::finding::Finding;
use crate::global::Global;
use crate::resolve::Resolved;
use crate::rules;
use crate::shader::ItemId;

pub fn check(resolved: &Resolved, findings: &mut Vec<Finding>) {
    // Only an override is a function with no name of its own.
    let overrides =
        resolved.ids().filter(|&id| resolved.item(id).name.is_none() && resolved.function(id).is_some());
    findings.extend(overrides.filter_map(|id| fault_of(resolved, id)).map(|finding| *finding));
}

fn fault_of(resolved: &Resolved, id: ItemId) -> Option<Box<Finding>> {
    let part = resolved.part(id);
    let follows_keyword = |&(token, _): &(u32, ItemId)| {
        part.module.kind_at((token - part.start).wrapping_sub(1)) == TokenKind::Fn
    };
    let (token, original) = resolved.mentioned(id).find(follows_keyword)?;
    let name = resolved.name_span(original);
    let modifier = name.start.checked_sub(2).filter(|&modifier| modifier >= resolved.start(original));
    let finding = match (resolved.global(id)?, resolved.global(original)?) {
        _ if modifier.is_none_or(|modifier| resolved.text_at(modifier) != "virtual") => {
            fault!(
                rules::NOT_VIRTUAL,
                "`{}` is not a `virtual fn`, so it cannot be overridden",
                resolved.name(original)
            )
        }
        (Global::Function(own), Global::Function(wanted))
            if own.parameters != wanted.parameters || own.result != wanted.result =>
        {
            fault!(
                rules::OVERRIDE_SIGNATURE,
                "this has other types than the `{}` that it overrides",
                resolved.name(original)
            )
        }
        _ => return None,
    };
    Some(finding.at(Span::of(token)).related("declared here", name))
}
