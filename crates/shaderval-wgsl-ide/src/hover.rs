//! Types, values, layouts and stages, in words.

use std::ops::Range;
use std::sync::Arc;

use shaderval_engine::editor::{Hover, Placed, layout_lines};
use shaderval_stages::CallGraph;
use shaderval_wgsl::analysis::Analysis;
use shaderval_wgsl::check::Known;
use shaderval_wgsl::global::Global;
use shaderval_wgsl::limitations::{TABLE, stages_of};
use shaderval_wgsl::link::navigator::Named;
use shaderval_wgsl::predeclared::Predeclared;
use shaderval_wgsl::shader::ItemId;
use shaderval_wgsl::types::{Member, Scalar, Struct, Type};
use shaderval_wgsl::value::Value;
use shaderval_wgsl_syntax::{Item, ItemKind, Module, Span, TokenKind};

use crate::file::{File, View};
use crate::signature;
use crate::spelling::{head, keyword_before};
use crate::words::Word;

/// The most parts of one value that are shown.
const MOST_PARTS: usize = 64;

const MOST_COMMENT_LINES: usize = 40;
const MOST_OVERLOADS: usize = 12;

/// The code, and the notes.
type Text = (String, Vec<String>);

fn spell(value: &Value, ty: &Type, budget: &mut usize) -> String {
    *budget = budget.saturating_sub(1);
    match *value {
        Value::Bool(value) => value.to_string(),
        Value::Int(value) if ty.as_scalar() == Some(Scalar::U64) => value.cast_unsigned().to_string(),
        Value::Int(value) => value.to_string(),
        Value::Float(value) if matches!(ty.as_scalar(), Some(Scalar::F32 | Scalar::F16)) => {
            format!("{:?}", value as f32)
        }
        Value::Float(value) => format!("{value:?}"),
        Value::Zero => format!("{ty}()"),
        Value::Composite(_) | Value::Table(_) => {
            let parts = value.parts();
            let element = ty.indexed().map(|(element, _)| element);
            let members = ty.members();
            let types = (0..).map_while(|n| element.as_ref().or(members.get(n).map(|(_, ty)| ty)));
            let shown = parts
                .iter()
                .zip(types)
                .map_while(|(part, ty)| (*budget > 0).then(|| spell(part, ty, budget)));
            let shown: Vec<_> = shown.collect();
            format!("{ty}({}{})", shown.join(", "), if shown.len() < parts.len() { ", …" } else { "" })
        }
    }
}

/// `: TYPE = VALUE`.
fn typed(Known { ty, value }: &Known) -> String {
    let value = value.as_ref().map(|value| format!(" = {}", spell(value, ty, &mut MOST_PARTS.clone())));
    format!(": {ty}{}", value.unwrap_or_default())
}

fn size_note(ty: &Type) -> Option<String> {
    let shape = Some(ty.shape())
        .filter(|shape| shape.is_plain && !shape.is_faulty && !ty.leaf().is_some_and(Scalar::is_abstract))?;
    let with = if shape.has_fixed_size() { "" } else { " with one element" };
    Some(format!("Size {}{with}, alignment {}.", shape.size, shape.align))
}

fn layout(whole: &Struct) -> String {
    let placed = |member: &Member| Placed {
        text: format!("{}: {},", member.name, member.ty),
        offset: member.offset,
        size: member.ty.shape().size,
    };
    let members: Vec<_> = whole.members.iter().map(placed).collect();
    format!("struct {} {{\n{}}}", whole.name, layout_lines(&members, whole.shape.size, "//"))
}

/// The line comments just above a declaration.
fn comment(module: &Module, item: &Item) -> Option<String> {
    let lines = module.text[..module.bytes_of(item.span).start].rsplit('\n').skip(1);
    let mut lines: Vec<_> = lines
        .map_while(|line| Some(line.trim().strip_prefix("//")?.trim_start_matches('/').trim()))
        .take(MOST_COMMENT_LINES)
        .collect();
    lines.reverse();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

impl File<'_> {
    pub fn hover(&mut self, offset: usize) -> Option<Hover> {
        let module = Arc::clone(&self.module);
        let token = self.token_at(offset)?;
        let span = module
            .segments(token)
            .into_iter()
            .find(|name| name.end >= offset)
            .filter(|_| self.module.kind_at(token) != TokenKind::Number);
        let span = span.unwrap_or(self.bytes(token));
        let name = &module.text[span.clone()];
        let (code, notes) = match self.words[token as usize] {
            Word::Local { first, .. } => {
                let known = self.ask_each(vec![token], |_, probe, byte| probe.local(byte)).pop();
                let keyword = keyword_before(&module, first).map(|keyword| format!("{} ", keyword.text()));
                let ty = known.map(|(_, known)| typed(&known));
                (format!("{}{name}{}", keyword.unwrap_or_default(), ty.unwrap_or_default()), Vec::new())
            }
            word @ (Word::Member | Word::Field(_)) => self.member(token, word)?,
            Word::Global => {
                let position = module.items.iter().position(|item| item.name == Some(token))?;
                let (view, id) =
                    self.view(self.chosen_at(token), Some((self.navigator.root(), position as u32)));
                self.item(&view, id?)
            }
            Word::Free | Word::Import => self.named_thing(token, &span)?,
            Word::Feature => (
                format!("{name} = {}", self.chosen.feature(name)),
                vec!["A feature, as the first permutation has it.".into()],
            ),
            _ if self.module.kind_at(token) == TokenKind::Number => {
                (self.view_at(token).probe(span.start)?.ending_at(span.start)?.ty.to_string(), Vec::new())
            }
            _ => return None,
        };
        Some(Hover { span, code, notes })
    }

    fn member(&mut self, token: u32, word: Word) -> Option<Text> {
        let view = self.view_at(token);
        let byte = self.bytes(token).start;
        let name = self.module.text_at(token);
        let (owner, known) = match word {
            Word::Member => {
                view.probe(byte).and_then(|mut probe| Some((probe.owner(byte)?, probe.ending_at(byte))))?
            }
            _ => (view.known(view.item_at(byte)?)?.ty, None),
        };
        let Type::Struct(whole) = &owner else {
            return Some((format!("{name}{}", typed(&known?)), Vec::new()));
        };
        let member = &whole.members[whole.position(name)?];
        let known = known.unwrap_or(Known { ty: member.ty.clone(), value: None });
        let note = format!(
            "At offset {} in `{}`. {}",
            member.offset,
            whole.name,
            size_note(&member.ty).unwrap_or_default()
        );
        Some((format!("{name}{}", typed(&known)), vec![note]))
    }

    fn named_thing(&mut self, token: u32, span: &Range<usize>) -> Option<Text> {
        let name = &self.document.text[span.clone()];
        Some(match self.bind(token, span) {
            Named::Item { file, position } => {
                let (view, id) = self.view(self.chosen_at(token), Some((file, position)));
                self.item(&view, id?)
            }
            Named::Constant(name) => {
                (format!("const {name} = {}", self.chosen.constants().get(&*name)?), Vec::new())
            }
            Named::Module(module) => {
                let file = self.navigator.file_of(&module)?;
                (name.to_owned(), vec![format!("The module in {}.", file.path(self.document.db).display())])
            }
            Named::Predeclared(Predeclared::Function(builtin)) => {
                let overloads = signature::of_builtin(builtin, None).into_iter().take(MOST_OVERLOADS);
                let lines: Vec<_> = overloads
                    .map(|overload| {
                        [overload.before, overload.parameters.join(", "), overload.after].concat()
                    })
                    .collect();
                let stages = builtin.class.limitation().map(|limit| {
                    limit.get(TABLE).stages.intersection(stages_of(self.document.options.wgsl.dialect))
                });
                let stages = stages.map_or("any stage".into(), |stages| {
                    stages.iter().map(|stage| stage.name()).collect::<Vec<_>>().join(", ")
                });
                (lines.join("\n"), vec![format!("May run in: {stages}.")])
            }
            Named::Predeclared(Predeclared::Type(ty)) => {
                (ty.to_string(), size_note(ty).into_iter().collect())
            }
            Named::Predeclared(_) => (name.to_owned(), vec!["Built in.".into()]),
            _ => return None,
        })
    }

    fn item(&self, view: &View, id: ItemId) -> Text {
        let resolved = &view.resolved;
        let module = &resolved.part(id).module;
        let item = resolved.item(id);
        let name = resolved.name(id);
        let declared = || head(module, Span { end: item.name_span().end, ..item.span });
        let has_default = matches!(&item.kind, ItemKind::Value(value) if value.initializer.is_some());
        let (code, mut notes): Text = match (resolved.global(id), view.known(id)) {
            (Some(Global::Type(Type::Struct(whole))), _) if whole.shape.is_faulty => (declared(), Vec::new()),
            (Some(Global::Type(ty @ Type::Struct(whole))), _) => {
                (layout(whole), size_note(ty).into_iter().collect())
            }
            (Some(Global::Type(ty)), _) => {
                (format!("alias {name} = {ty}"), size_note(ty).into_iter().collect())
            }
            (Some(Global::Override(_)), Some(known)) if known.value.is_none() && has_default => {
                (head(module, item.span), vec![format!("Of type `{}`.", known.ty)])
            }
            (_, Some(known)) => (declared() + &typed(&known), Vec::new()),
            _ if resolved.function(id).is_some() => {
                let analysis = Analysis::new(self.document.db, Arc::clone(resolved));
                let explained = analysis.functions.by_item[id.get()]
                    .map(|function| analysis.stage_map().explain(CallGraph::index(function)));
                (
                    head(module, item.span),
                    explained
                        .unwrap_or_else(|| vec!["Its stages are not known until its body parses.".into()]),
                )
            }
            _ => (head(module, item.span), Vec::new()),
        };
        notes.extend(comment(module, item));
        (code, notes)
    }
}
