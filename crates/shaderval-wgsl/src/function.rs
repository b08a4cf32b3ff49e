//! The check of one function's body: its types and values, and then its uniformity.

use shaderval_engine::Key;
use shaderval_stages::Site;

use crate::body::Body;
use crate::finding::renumbered;
use crate::global::{Declared, Global};
use crate::summary::{LentGlobal, Summary};
use crate::view::View;
use crate::{check, uniformity};

/// All that a function's rules can read.
#[derive(Hash)]
pub struct FunctionView<'a> {
    pub view: View<'a>,
    /// The outcome of its signature's check.
    pub declared: &'a Declared,
}

impl shaderval_engine::View for FunctionView<'_> {
    type Summary = Summary;

    fn check(&self) -> Summary {
        let item = self.view.text.item;
        let (Some(function), Some(Global::Function(signature))) = (item.function(), &self.declared.global)
        else {
            return Summary::default();
        };
        let (body, findings) = check::body(&self.view, self.declared.key, function, signature);
        let mut summary = Summary { findings, ..Summary::default() };
        if !self.view.settings.skips_uniformity {
            uniformity::analyse(&self.view, function, signature, &body, &mut summary);
        }
        completed(summary, body, item.span.start)
    }
}

/// Adds what was gathered in the body, and makes all tokens count from `start`.
fn completed(mut summary: Summary, body: Body, start: u32) -> Summary {
    let relative = |token: u32| token - start;
    summary.interface.usage = body.usage;
    summary.interface.extents = body.extents;
    summary.interface_key = Key::of(&summary.interface);
    summary.findings = summary.findings.into_iter().map(|finding| renumbered(finding, relative)).collect();
    for (_, _, cause) in &mut summary.causes {
        cause.call = relative(cause.call);
    }
    summary.sites = body.sites.into_iter().map(|site| Site { at: relative(site.at), ..site }).collect();
    summary.gaps = body.gaps.into_iter().map(|span| span.shifted(start.wrapping_neg())).collect();
    summary.accesses = body.accesses.into_iter().map(|(token, usage)| (relative(token), usage)).collect();
    let relative_loan = |lent: LentGlobal| LentGlobal {
        callee: relative(lent.callee),
        argument: relative(lent.argument),
        variable: relative(lent.variable),
        ..lent
    };
    summary.lent = body.lent.into_iter().map(relative_loan).collect();
    summary
}
