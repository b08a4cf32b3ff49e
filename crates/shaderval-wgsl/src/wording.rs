//! Turns findings into diagnostics, with lines and columns.

use std::cell::OnceCell;

use shaderval_diagnostics::text::LineIndex;
use shaderval_diagnostics::{Diagnostic, Place, UNSUPPORTED, nearest};
use shaderval_stages::{Describe, EntryPoint, FunctionId, Site};
use shaderval_wgsl_syntax::{Problem, Span, TokenKind, is_line_break};

use crate::finding::{Finding, Kind};
use crate::predeclared::PREDECLARED;
use crate::program::Functions;
use crate::resolve::Resolved;
use crate::rules;
use crate::summary::Cause;

/// Each suggestion compares a name with all others, so only the first few unknown names get one.
const MOST_SUGGESTIONS: usize = 20;
const MOST_CALLS_SHOWN: usize = 20;

pub struct Wording<'a> {
    resolved: &'a Resolved,
    functions: &'a Functions<'a>,
    lines: OnceCell<LineIndex<'a>>,
}

impl<'a> Wording<'a> {
    pub fn new(resolved: &'a Resolved, functions: &'a Functions<'a>) -> Self {
        Self { resolved, functions, lines: OnceCell::new() }
    }

    fn at(&self, span: Span) -> Place {
        let module = &self.resolved.module;
        let lines = self.lines.get_or_init(|| LineIndex::with_breaks(&module.text, is_line_break));
        let function =
            self.resolved.item_around(span.start).filter(|&id| self.resolved.function(id).is_some());
        Place {
            function: function.map(|id| self.resolved.name(id).to_owned()),
            ..lines.place(module.bytes_of(span))
        }
    }

    /// The one diagnostic of a file that is meant for a preprocessor.
    pub fn unsupported(&self) -> Option<Diagnostic> {
        let error =
            self.resolved.module.errors.iter().find(|error| error.problem == Problem::Preprocessor)?;
        Some(Diagnostic::new(&UNSUPPORTED, &error.message, self.at(error.span)))
    }

    /// With the syntax errors, in the order of the text.
    pub fn diagnostics(&self, mut findings: Vec<Finding>) -> Vec<Diagnostic> {
        let errors = &self.resolved.module.errors;
        // A declaration may have been lost in the recovery.
        if errors.iter().any(|error| error.problem != Problem::Redeclaration) {
            findings.retain(|finding| finding.kind != Kind::UnknownName);
        }
        findings.extend(errors.iter().map(|error| {
            let rule = match error.problem {
                Problem::Redeclaration => &rules::REDECLARATION,
                Problem::TooDeep => &rules::LIMIT,
                Problem::Syntax | Problem::Preprocessor => &rules::SYNTAX,
            };
            Finding::new(rule, error.span, error.message.clone())
        }));
        findings.sort_by_key(|finding| (finding.rule != &rules::SYNTAX, finding.span.start));
        findings
            .iter_mut()
            .filter(|finding| finding.kind == Kind::UnknownName)
            .take(MOST_SUGGESTIONS)
            .for_each(|finding| self.suggest(finding));
        let worded = |mut finding: Finding| {
            if let Kind::NonUniform(cause) = finding.kind {
                self.follow(cause, &mut finding);
            }
            let diagnostic = Diagnostic {
                severity: finding.severity,
                notes: finding.notes,
                ..Diagnostic::new(finding.rule, finding.message, self.at(finding.span))
            };
            finding.related.into_iter().fold(diagnostic, |diagnostic, (span, message)| {
                diagnostic.with_related(message, self.at(span))
            })
        };
        findings.into_iter().map(worded).collect()
    }

    fn suggest(&self, finding: &mut Finding) {
        let (resolved, token) = (self.resolved, finding.span.start);
        let (module, name) = (&resolved.module, resolved.module.text_at(token));
        let start = resolved.item_around(token).map_or(token, |id| resolved.item(id).span.start);
        let kind = |token: u32| module.tokens[token as usize].kind;
        let declares = |&own: &u32| {
            kind(own + 1) == TokenKind::Colon
                || matches!(kind(own - 1), TokenKind::Let | TokenKind::Var | TokenKind::Const)
        };
        let locals = (start + 1..token).filter(declares).map(|own| module.text_at(own));
        let known = locals
            .chain(resolved.ids().map(|id| resolved.name(id)))
            .chain(PREDECLARED.keys().map(String::as_str));
        if let Some(near) = nearest(name, known.filter(|&known| known != name && !known.is_empty())) {
            finding.message += &format!("; did you mean `{near}`?");
        }
    }

    /// Adds the calls that lead from the offending one to the operation that needs uniformity.
    fn follow(&self, first: Cause, finding: &mut Finding) {
        let deeper = |cause: &Cause| {
            let callee = self.resolved.item_named(cause.call)?;
            let causes = &self.functions.summary(callee)?.causes;
            let &(_, _, inner) = causes
                .iter()
                .find(|&&(scope, subject, _)| (scope, subject) == (cause.scope, cause.subject))?;
            Some(Cause { call: self.resolved.item(callee).span.start + inner.call, ..inner })
        };
        let chain: Vec<_> = std::iter::successors(Some(first), deeper).take(MOST_CALLS_SHOWN).collect();
        for pair in chain.windows(2) {
            let [caller, callee] = [pair[0], pair[1]].map(|cause| self.resolved.module.text_at(cause.call));
            finding.relate(
                Span::of(pair[1].call),
                format!("`{caller}` needs that because it calls `{callee}` here"),
            );
        }
    }
}

impl Describe for Wording<'_> {
    fn function_name(&self, function: FunctionId) -> String {
        self.resolved.name(self.functions.item(function)).to_owned()
    }

    fn function_place(&self, function: FunctionId) -> Place {
        self.at(self.resolved.name_span(self.functions.item(function)))
    }

    fn entry_place(&self, entry: &EntryPoint) -> Place {
        self.at(Span::of(entry.at))
    }

    fn place(&self, _: FunctionId, at: u32) -> Place {
        self.at(Span::of(at))
    }

    fn subject(&self, _: FunctionId, site: Site) -> String {
        let name = self.resolved.module.text_at(site.at);
        match self.resolved.item_named(site.at).and_then(|id| self.resolved.global(id)) {
            Some(crate::check::Global::Variable(variable))
                if variable.view.space == crate::types::Space::Workgroup =>
            {
                format!("a use of the workgroup variable `{name}`")
            }
            Some(_) => format!("a use of the writable resource `{name}`"),
            None => format!("`{name}`"),
        }
    }
}
