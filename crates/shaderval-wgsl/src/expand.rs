//! Writes one permutation of a root as plain WGSL.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_diagnostics::{Diagnostic, FILE_FORMAT, UNSUPPORTED};
use shaderval_engine::{Db, SourceFile};
use shaderval_pipeline::Values;
use shaderval_wgsl_syntax::{Module, Span, TokenKind, comment_length, is_blank};

use crate::analysis::Analysis;
use crate::link::{Linker, presence, root_input};
use crate::permutations::first_shader;
use crate::resolve::Resolved;
use crate::shader::{ItemId, Meaning, Shader};
use crate::stack::with_stack_for;
use crate::steps::syntax_diagnostic;
use crate::{preprocessed, rules};

/// The text of a root's first permutation, with all that it links. The faults are those that leave the text unknown.
/// Any other fault of the shader is in the text too.
pub fn expand(db: &dyn Db, file: SourceFile) -> Result<String, Vec<Diagnostic>> {
    with_stack_for(db, || {
        let (options, root) = (file.options(db), root_input(db, file));
        presence(db, root).as_ref().map_err(|cause| vec![Diagnostic::of_file(&FILE_FORMAT, cause)])?;
        let shader = if options.wesl.preprocessing.is_on() {
            preprocessed::first_shader_of(db, options, root)?
        } else {
            first_shader(db, options, &mut Linker::new(db, options, file.format(db), root))
        };
        let message = "the tables of permutations allow none";
        let shader = shader.ok_or_else(|| vec![Diagnostic::of_file(&rules::PERMUTATION_TABLE, message)])?;
        let resolved = Arc::new(Resolved::new(shader, &options.wgsl));
        let obstacles = obstacles(db, &resolved);
        if obstacles.is_empty() { Ok(Writer::new(&resolved).text()) } else { Err(obstacles) }
    })
}

fn obstacles(db: &dyn Db, resolved: &Arc<Resolved>) -> Vec<Diagnostic> {
    let mut obstacles = Vec::new();
    for part in resolved.parts.iter().filter(|part| part.is_file) {
        if let Some(hole) = part.module.errors.iter().find(|error| error.problem.is_hole()) {
            let mut fault = syntax_diagnostic(&part.module, hole);
            fault.place.path = part.path.as_deref().map(str::to_owned);
            obstacles.push(fault);
        }
    }
    let of_text = [&rules::SYNTAX, &rules::IMPORT, &rules::PREPROCESSOR, UNSUPPORTED.rule];
    Analysis::new(db, Arc::clone(resolved)).faults(&Values::default(), |fault| {
        if fault.is_error && (of_text.contains(&fault.code.rule) || fault.code == &rules::REPEATED_GLOBAL) {
            obstacles.extend((fault.word)());
        }
    });
    obstacles
}

/// The blank space and comments between two tokens. Where other tokens are left out between them, only the break is kept.
fn gap(between: &str) -> &str {
    let mut rest = between.trim_start_matches(is_blank);
    while let Some(length) = comment_length(rest) {
        rest = rest[length..].trim_start_matches(is_blank);
    }
    match rest {
        "" => between,
        _ if between.contains('\n') => "\n",
        _ => " ",
    }
}

/// For naga_oil's `override fn`, the token that names the function which it overrides.
fn overridden_at(shader: &Shader, id: ItemId) -> Option<u32> {
    let (module, item) = (&shader.part(id).module, shader.item(id));
    let mut tokens = item.span.start..item.span.end;
    let is_override = item.name.is_none() && item.function().is_some();
    is_override
        .then(|| tokens.find(|&token| module.kind_at(token) == TokenKind::Fn).map(|token| token + 1))?
}

struct Writer<'a> {
    shader: &'a Shader,
    /// The declarations to write. naga_oil also compiles others, but leaves them out.
    ids: Vec<ItemId>,
    /// The name to write for each [`ItemId`].
    names: Vec<String>,
    /// For each `virtual fn`, the functions that override it, in order.
    overrides: FxHashMap<ItemId, Vec<ItemId>>,
}

impl<'a> Writer<'a> {
    fn new(shader: &'a Shader) -> Self {
        let ids = shader.ids().take_while(|&id| Some(id) != shader.first_unused).collect();
        let mut writer = Self { shader, ids, names: Vec::new(), overrides: FxHashMap::default() };
        let mut wanted: Vec<_> = writer.ids.iter().map(|&id| shader.name(id)).collect();
        for &id in &writer.ids {
            if let Some(original) =
                overridden_at(shader, id).and_then(|token| shader.resolved_item(id).item_named(token))
            {
                writer.overrides.entry(original).or_default().push(id);
                wanted[id.get()] = shader.name(original);
            }
        }
        writer.names = writer.distinct_names(&wanted);
        writer
    }

    /// The declaration that a name in `user` leads to, once overrides are applied.
    fn target(&self, user: ItemId, named: ItemId) -> ItemId {
        let overrides = self.overrides.get(&named).into_iter().flatten();
        overrides.copied().take_while(|&id| id != user).last().unwrap_or(named)
    }

    /// A declaration keeps its name unless an earlier one has it, or some use of the name would then mean another thing.
    fn distinct_names(&self, wanted: &[&'a str]) -> Vec<String> {
        let shader = self.shader;
        let mut taken = FxHashSet::default();
        let mut hidden = FxHashSet::default();
        let mut words = FxHashSet::default();
        for &id in &self.ids {
            let resolved_item = shader.resolved_item(id);
            let locals = resolved_item
                .item
                .function()
                .map_or(&[][..], |function| resolved_item.module.locals_of(function));
            let locals: FxHashSet<_> =
                locals.iter().map(|local| resolved_item.module.text_at(local.token)).collect();
            for (token, meaning) in resolved_item.mentions() {
                let written = resolved_item.module.text_at(token);
                match meaning {
                    Meaning::Item(named) => {
                        let named = self.target(id, named);
                        if written != wanted[named.get()] && locals.contains(wanted[named.get()]) {
                            hidden.insert(named);
                        }
                    }
                    _ => _ = taken.insert(written.to_owned()),
                }
            }
            words.extend(locals);
        }
        words.extend(wanted);
        // The host knows the names of the root's own declarations, so those choose first.
        let mut order = self.ids.clone();
        order.sort_by_key(|&id| shader.part(id).path.is_some());
        let mut names = vec![String::new(); wanted.len()];
        let mut last_numbers = FxHashMap::default();
        for id in order.into_iter().filter(|id| !wanted[id.get()].is_empty()) {
            let own = wanted[id.get()];
            let mut name = own.to_owned();
            if hidden.contains(&id) || taken.contains(own) {
                while taken.contains(&name) || words.contains(&*name) {
                    let number = last_numbers.entry(own).or_insert(1);
                    *number += 1;
                    name = format!("{own}_{number}");
                }
            }
            taken.insert(name.clone());
            names[id.get()] = name;
        }
        names
    }

    fn declaration(&self, id: ItemId) -> String {
        let (part, resolved_item) = (self.shader.part(id), self.shader.resolved_item(id));
        let (module, item) = (resolved_item.module, resolved_item.item);
        // A variant has lost WESL's own tokens already.
        let dropped = if part.is_file { module.dropped_from(item, &[]) } else { Vec::new() };
        let is_modifier = |token: u32| {
            module.kind_at(token + 1) == TokenKind::Fn
                && matches!(module.text_at(token), "virtual" | "override")
        };
        let is_kept = |&token: &u32| {
            !is_modifier(token) && !dropped.iter().any(|span| (span.start..span.end).contains(&token))
        };
        let own_name = item.name.or_else(|| overridden_at(self.shader, id));
        joined(module, (item.span.start..item.span.end).filter(is_kept), |token| {
            let named = if own_name == Some(token) {
                Some(id)
            } else {
                resolved_item.item_named(token).map(|named| self.target(id, named))
            };
            named.map(|named| &*self.names[named.get()])
        })
    }

    fn text(&self) -> String {
        let mut lines = Vec::new();
        for part in self.shader.parts.iter().filter(|part| part.is_file) {
            for directive in part.directives.iter().map(|&position| &part.module.directives[position]) {
                let Span { start, end } = directive.span;
                let tokens = (start..end).skip_while(|&token| part.module.kind_at(token) != directive.kind);
                let line = joined(&part.module, tokens, |_| None) + "\n";
                if !lines.contains(&line) {
                    lines.push(line);
                }
            }
        }
        lines.extend(self.ids.iter().map(|&id| self.declaration(id) + "\n"));
        lines.join("\n")
    }
}

/// The text of some tokens, with the comments between them. `replacement` may give a token another text.
fn joined<'a>(
    module: &'a Module,
    tokens: impl Iterator<Item = u32>,
    replacement: impl Fn(u32) -> Option<&'a str>,
) -> String {
    let mut text = String::new();
    let mut last_end = None;
    for token in tokens {
        let bytes = module.bytes_of(Span::of(token));
        text += gap(&module.text[last_end.unwrap_or(bytes.start)..bytes.start]);
        last_end = Some(bytes.end);
        text += replacement(token).unwrap_or(&module.text[bytes]);
    }
    text
}
