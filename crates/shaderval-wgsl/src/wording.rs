//! Turns findings into diagnostics, with lines and columns.

use std::cell::{Cell, RefCell};
use std::ops::Range;

use rustc_hash::FxHashMap;
use shaderval_diagnostics::text::LineIndex;
use shaderval_diagnostics::{Diagnostic, Place, UNSUPPORTED, nearest};
use shaderval_engine::Key;
use shaderval_stages::{Describe, EntryPoint, FunctionId, Site};
use shaderval_wgsl_syntax::{Module, Problem, Span, TokenKind, is_line_break};

use crate::finding::{Finding, Kind};
use crate::predeclared::Predeclared;
use crate::program::Functions;
use crate::resolve::Resolved;
use crate::shader::{Part, Use};
use crate::summary::Cause;

/// Each suggestion compares a name with all others, so only the first few unknown names get one.
const MOST_SUGGESTIONS: usize = 20;
const MOST_CALLS_SHOWN: usize = 20;

pub struct Wording<'a> {
    resolved: &'a Resolved,
    functions: &'a Functions,
    /// By the text's address.
    lines: RefCell<FxHashMap<*const u8, LineIndex<'a>>>,
    suggestions: Cell<usize>,
}

/// The one diagnostic of a file that is meant for a preprocessor.
pub fn unsupported(module: &Module) -> Option<Diagnostic> {
    let error = module.errors.iter().find(|error| error.problem == Problem::Preprocessor)?;
    let place = LineIndex::with_breaks(&module.text, is_line_break).place(module.bytes_of(error.span));
    Some(Diagnostic::new(&UNSUPPORTED, &error.message, place))
}

impl<'a> Wording<'a> {
    pub fn new(resolved: &'a Resolved, functions: &'a Functions) -> Self {
        Self { resolved, functions, lines: RefCell::default(), suggestions: Cell::new(0) }
    }

    fn bytes_of(&self, span: Span) -> (&'a Part, Range<usize>) {
        let part = self.resolved.part_around(span.start);
        (part, part.module.bytes_of(Span { start: span.start - part.start, end: span.end - part.start }))
    }

    pub fn at(&self, span: Span) -> Place {
        let ((part, bytes), mut lines) = (self.bytes_of(span), self.lines.borrow_mut());
        let text = part.module.text.as_str();
        let lines = lines.entry(text.as_ptr()).or_insert_with(|| LineIndex::with_breaks(text, is_line_break));
        let function =
            self.resolved.item_around(span.start).filter(|&id| self.resolved.function(id).is_some());
        Place {
            path: part.path.as_deref().map(str::to_owned),
            function: function.map(|id| self.resolved.name(id).to_owned()),
            ..lines.place(bytes)
        }
    }

    /// The same in every permutation that has the fault. The hint may differ.
    pub fn identity(&self, finding: &Finding) -> Key {
        let (part, bytes) = self.bytes_of(finding.at);
        Key::of(&(
            finding.code,
            finding.severity,
            part.salt,
            bytes,
            &finding.message.template,
            &finding.message.operands,
        ))
    }

    pub fn diagnostic(&self, mut finding: Finding) -> Diagnostic {
        match finding.detail {
            Kind::NonUniform(cause) => self.follow(cause, &mut finding),
            Kind::UnknownName if self.suggestions.replace(self.suggestions.get() + 1) < MOST_SUGGESTIONS => {
                self.suggest(&mut finding)
            }
            _ => {}
        }
        let (resolved, token) = (self.resolved, finding.at.start);
        let first_use = resolved
            .item_around(token)
            .map_or(resolved.part_around(token).first_use, |id| resolved.declarations[id.get()].first_use);
        if resolved.part_around(token).path.is_some() {
            self.route(first_use, true).into_iter().for_each(|(span, what)| finding.relate(span, what));
        }
        finding.word(String::clone, |span| self.at(span))
    }

    fn with_related(&self, diagnostic: Diagnostic, related: Vec<(Span, String)>) -> Diagnostic {
        related
            .into_iter()
            .fold(diagnostic, |diagnostic, (span, message)| diagnostic.with_related(message, self.at(span)))
    }

    /// The imports that lead from the root to something, and the uses too if `shows_uses`.
    fn route(&self, last: Option<Use>, shows_uses: bool) -> Vec<(Span, String)> {
        let resolved = self.resolved;
        let uses = std::iter::successors(last, |step| resolved.declarations[step.user.get()].first_use);
        let mut route = Vec::new();
        for Use { user, token, import } in uses.take(MOST_CALLS_SHOWN) {
            let (name, is_call) = (
                resolved.text_at(token),
                resolved.item_named(token).is_some_and(|id| resolved.function(id).is_some()),
            );
            let user = if resolved.name(user).is_empty() { "const_assert" } else { resolved.name(user) };
            route.extend(shows_uses.then(|| {
                (
                    Span::of(token),
                    format!("`{user}` {} `{name}` here", if is_call { "calls" } else { "uses" }),
                )
            }));
            route.extend(import.map(|import| {
                (Span::of(import), format!("`{}` is imported here", name.split(':').next().unwrap_or(name)))
            }));
        }
        route.reverse();
        route
    }

    /// For a diagnostic that already has its calls.
    pub fn with_imports(&self, diagnostic: Diagnostic) -> Diagnostic {
        let (resolved, place) = (self.resolved, &diagnostic.place);
        let is_holder = |&id: &_| {
            resolved.part(id).path.as_deref() == place.path.as_deref()
                && Some(resolved.name(id)) == place.function.as_deref()
        };
        let holder = place.path.as_ref().and_then(|_| resolved.ids().find(is_holder));
        let route = self.route(holder.and_then(|id| resolved.declarations[id.get()].first_use), false);
        self.with_related(diagnostic, route)
    }

    fn suggest(&self, finding: &mut Finding) {
        let Some(id) = self.resolved.item_around(finding.at.start) else { return };
        let (resolved, part) = (self.resolved, self.resolved.part(id));
        let (module, token) = (&part.module, finding.at.start - part.start);
        let (name, kind) = (module.text_at(token), |token: u32| module.tokens[token as usize].kind);
        let declares = |&own: &u32| {
            kind(own + 1) == TokenKind::Colon
                || matches!(kind(own - 1), TokenKind::Let | TokenKind::Var | TokenKind::Const)
        };
        let locals =
            (resolved.item(id).span.start + 1..token).filter(declares).map(|own| module.text_at(own));
        let file =
            resolved.parts.iter().find(|file| file.salt == part.salt).map_or(module, |file| &file.module);
        let declared = file.items.iter().filter_map(|item| Some(file.text_at(item.name?)));
        let known: Vec<_> = locals
            .chain(declared)
            .chain(file.imports.iter().map(|import| file.imported_name(import)))
            .collect();
        let others = known
            .iter()
            .copied()
            .chain(Predeclared::names(resolved.options.dialect))
            .filter(|&known| known != name);
        let is_switched_off = !file.regions.is_empty()
            && (known.contains(&name)
                || file.declares_under_condition(name, module.bytes_of(resolved.item(id).span)));
        if is_switched_off {
            finding.hint = Some("these features may switch it off".into());
        } else if let Some(near) = nearest(name, others) {
            finding.hint = Some(format!("did you mean `{near}`?").into());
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
            Some(Cause { call: self.resolved.start(callee) + inner.call, ..inner })
        };
        let chain: Vec<_> = std::iter::successors(Some(first), deeper).take(MOST_CALLS_SHOWN).collect();
        for pair in chain.windows(2) {
            let [caller, callee] = [pair[0], pair[1]].map(|cause| self.resolved.text_at(cause.call));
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
        let name = self.resolved.text_at(site.at);
        match self.resolved.item_named(site.at).and_then(|id| self.resolved.global(id)) {
            Some(crate::check::Global::Variable(variable))
                if variable.view.space == crate::types::Space::Workgroup =>
            {
                format!("a use of the workgroup variable `{name}`")
            }
            Some(crate::check::Global::Variable(variable)) if variable.view.space.is_native() => {
                format!("a use of the payload `{name}`")
            }
            Some(_) => format!("a use of the writable resource `{name}`"),
            None => format!("`{name}`"),
        }
    }
}
