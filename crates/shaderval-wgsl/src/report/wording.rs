//! Words the findings of one shader, and adds what their checks could not see.

use std::cell::{Cell, OnceCell};

use shaderval_diagnostics::{Diagnostic, Edit, Fix, Place, Side, TextEdit};
use shaderval_stages::{Describe, EntryPoint, FunctionId, Site};
use shaderval_wgsl_syntax::preprocessor::DirectiveError;
use shaderval_wgsl_syntax::{ExpressionId, ItemKind, Span};

use super::places::{FileText, marked};
use super::suggestions::UnknownName;
use crate::extensions::Extension;
use crate::finding::{Detail, Finding, Wanted, edit};
use crate::global::Global;
use crate::interface::Cause;
use crate::program::Functions;
use crate::resolve::Resolved;
use crate::shader::{Part, Use};
use crate::types::Space;
use crate::{directive_errors, rules};

/// Each suggestion compares a name with all others, so only the first few unknown names get one.
pub const MOST_SUGGESTIONS: usize = 20;
/// Looking for a name of another language is much quicker.
const MOST_TRANSLATIONS: usize = 500;
pub const MOST_CALLS_SHOWN: usize = 20;

/// Turns the findings of one shader into diagnostics.
pub struct Wording<'a> {
    resolved: &'a Resolved,
    functions: &'a Functions,
    /// The files' texts, by their numbers.
    files: OnceCell<Vec<Option<FileText<'a>>>>,
    suggestions: Cell<usize>,
}

impl<'a> Wording<'a> {
    pub fn new(resolved: &'a Resolved, functions: &'a Functions) -> Self {
        Self { resolved, functions, files: OnceCell::new(), suggestions: Cell::new(0) }
    }

    fn file(&self, part: &Part) -> &FileText<'a> {
        let files = self.files.get_or_init(|| {
            let mut files = Vec::new();
            for part in self.resolved.parts.iter().filter(|part| part.is_file) {
                files.resize_with(files.len().max(part.file as usize + 1), || None);
                files[part.file as usize] = Some(FileText::new(&part.module, part.path.as_deref()));
            }
            files
        });
        files[part.file as usize].as_ref().expect("a variant's file is a part too")
    }

    fn function_around(&self, token: u32) -> Option<String> {
        let id = self.resolved.item_around(token).filter(|&id| self.resolved.function(id).is_some())?;
        Some(self.resolved.name(id).to_owned())
    }

    pub fn at(&self, span: Span) -> Place {
        let (part, bytes) = self.resolved.bytes_of(span);
        Place { function: self.function_around(span.start), ..self.file(part).place(bytes) }
    }

    /// `None` if a comment allows it. None can allow what keeps code from being checked.
    pub fn diagnostic(&self, finding: Finding) -> Option<Diagnostic> {
        let resolved = self.resolved;
        let (part, bytes) = resolved.bytes_of(finding.at);
        let file = self.file(part);
        let is_unparsed = part
            .module
            .errors_in(Span::of(finding.at.start - part.start))
            .iter()
            .any(|_| [&rules::SYNTAX, &rules::LIMIT].contains(&finding.code.rule));
        if !is_unparsed && file.allows(finding.code, || Some(bytes.start)) {
            return None;
        }
        if finding.detail == Detail::SameCause {
            let function = resolved.item(resolved.item_around(finding.at.start)?);
            if !file.has_allowance_in(&part.module.bytes_of(function.span)) {
                return None;
            }
        }
        let inclusion = file.inclusion_at(bytes.clone());
        let finding = self.completed(Box::new(finding));
        let place_edit = |edit: &Edit<Span>| {
            let (part, bytes) = resolved.bytes_of(edit.at);
            self.file(part).edit(edit, bytes)
        };
        let mut diagnostic = finding.word(String::clone, |span| self.at(span));
        diagnostic.fixes = finding.fixes.iter().map(|fix| fix.map(place_edit)).collect();
        match finding.detail {
            Detail::Gap => {
                diagnostic.place =
                    Place { function: diagnostic.place.function, ..file.place(marked(&finding, bytes)) }
            }
            Detail::LacksExtension(extension) => diagnostic.fixes.push(enable(file, extension)),
            _ => {}
        }
        Some(file.with_includers(diagnostic, inclusion))
    }

    pub fn directive(&self, part: &Part, error: &DirectiveError) -> Diagnostic {
        let file = self.file(part);
        let diagnostic =
            directive_errors::diagnostic(&error.problem, file.place_in(error.inclusion, error.bytes.clone()));
        self.with_route(file.with_includers(diagnostic, error.inclusion), part.first_use)
    }

    fn with_route(&self, diagnostic: Diagnostic, last: Option<Use>) -> Diagnostic {
        let route = self.route(last, false).into_iter();
        route.fold(diagnostic, |diagnostic, (span, message)| diagnostic.with_related(message, self.at(span)))
    }

    fn completed(&self, mut finding: Box<Finding>) -> Box<Finding> {
        match finding.detail {
            Detail::NonUniform(cause) => self.follow(cause, &mut finding),
            Detail::UnknownName(wanted) => finding = self.with_suggestion(finding, wanted),
            Detail::ReadOnly(token) => finding = self.with_declaration(finding, token),
            _ => {}
        }
        let token = finding.at.start;
        let part = self.resolved.part_around(token);
        if part.path.is_some() {
            let declaration =
                self.resolved.item_around(token).map(|id| &self.resolved.declarations[id.get()]);
            for (span, what) in
                self.route(declaration.map_or(part.first_use, |declaration| declaration.first_use), true)
            {
                finding.relate(span, what);
            }
        }
        finding
    }

    fn with_suggestion(&self, finding: Box<Finding>, wanted: Wanted) -> Box<Finding> {
        if self.suggestions.replace(self.suggestions.get() + 1) >= MOST_TRANSLATIONS {
            return finding;
        }
        let part = self.resolved.part_around(finding.at.start);
        let name = UnknownName {
            file: self.file(part).module,
            module: &part.module,
            token: finding.at.start - part.start,
            wanted,
            dialect: self.resolved.options().dialect,
        };
        let finding = name.translated(finding);
        if finding.hint.is_some() || self.suggestions.get() > MOST_SUGGESTIONS {
            finding
        } else {
            name.with_nearest(finding)
        }
    }

    /// For a store to the read-only variable that a token names.
    fn with_declaration(&self, finding: Box<Finding>, token: u32) -> Box<Finding> {
        let resolved = self.resolved;
        let Some(id) = resolved.item_named(token) else { return finding };
        let finding =
            finding.related(format!("`{}` is declared here", resolved.name(id)), resolved.name_span(id));
        let (Some(Global::Variable(variable)), ItemKind::Value(declaration)) =
            (resolved.global(id), &resolved.item(id).kind)
        else {
            return finding;
        };
        let part = resolved.part(id);
        let span_of = |argument: ExpressionId| part.module.expressions[argument].span.shifted(part.start);
        let change = match (variable.view.space, part.module.list(declaration.template)) {
            (Space::Storage, &[space]) => edit(Side::After, span_of(space), ", read_write"),
            (Space::Storage, &[_, access]) => edit(Side::Instead, span_of(access), "read_write"),
            _ => return finding,
        };
        let title = format!("Make `{}` `read_write`", resolved.name(id));
        finding.hint("declare it as `var<storage, read_write>`").fix(Fix::offered(title, [change]))
    }

    /// The imports that lead from the root to something, and the uses too if `shows_uses`.
    fn route(&self, last: Option<Use>, shows_uses: bool) -> Vec<(Span, String)> {
        let resolved = self.resolved;
        let uses = std::iter::successors(last, |step| resolved.declarations[step.user.get()].first_use);
        let mut route = Vec::new();
        for Use { user, token, import } in uses.take(MOST_CALLS_SHOWN) {
            let name = resolved.text_at(token);
            let is_call = resolved.item_named(token).is_some_and(|id| resolved.function(id).is_some());
            let user = if resolved.name(user).is_empty() { "const_assert" } else { resolved.name(user) };
            if shows_uses {
                route.push((
                    Span::of(token),
                    format!("`{user}` {} `{name}` here", if is_call { "calls" } else { "uses" }),
                ));
            }
            route.extend(import.map(|import| {
                (Span::of(import), format!("`{}` is imported here", name.split(':').next().unwrap_or(name)))
            }));
        }
        route.reverse();
        route
    }

    /// Completes a diagnostic that already has its calls. `None` if a comment allows it.
    pub fn violation(&self, diagnostic: Diagnostic) -> Option<Diagnostic> {
        let resolved = self.resolved;
        let place = &diagnostic.place;
        let is_in_file = |part: &Part| part.path.as_deref() == place.path.as_deref();
        let mut files = resolved
            .parts
            .iter()
            .filter(|part| part.is_file && (is_in_file(part) || part.module.origins.is_some()));
        if files.any(|part| self.file(part).allows(diagnostic.code, || self.file(part).offset_of(place))) {
            return None;
        }
        let is_holder =
            |&id: &_| is_in_file(resolved.part(id)) && Some(resolved.name(id)) == place.function.as_deref();
        let holder = place.path.as_ref().and_then(|_| resolved.ids().find(is_holder));
        Some(self.with_route(diagnostic, holder.and_then(|id| resolved.declarations[id.get()].first_use)))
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

fn enable(file: &FileText<'_>, extension: Extension) -> Fix<TextEdit> {
    let directive = format!("enable {extension};");
    Fix::safe(format!("Add `{directive}`"), [file.new_directive(&directive)])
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
            Some(Global::Variable(variable)) if variable.view.space == Space::Workgroup => {
                format!("a use of the workgroup variable `{name}`")
            }
            Some(Global::Variable(variable)) if variable.view.space.is_native() => {
                format!("a use of the payload `{name}`")
            }
            Some(_) => format!("a use of the writable resource `{name}`"),
            None => format!("`{name}`"),
        }
    }
}
