//! What an editor shows inside the text: inferred types, the names of parameters, and the offsets of members.

use std::ops::Range;

use shaderval_engine::editor::{Inlay, InlayKind};
use shaderval_wgsl::check::Probe;
use shaderval_wgsl::link::navigator::Named;
use shaderval_wgsl::types::Type;
use shaderval_wgsl_syntax::{ItemKind, NodeKind, Span, TokenKind};

use crate::file::{File, View};
use crate::spelling::keyword_before;
use crate::tree::{Kind, Node, bytes, child, leaf_at};
use crate::words::Word;

/// The inputs and outputs of stages are not in memory, so their offsets mean nothing.
fn offset_of(view: &View, byte: usize, name: &str) -> Option<Option<u64>> {
    let Type::Struct(whole) = view.known(view.item_at(byte)?)?.ty else { return None };
    let member = &whole.members[whole.position(name)?];
    let is_port = member.io.location.is_some() || member.io.builtin.is_some();
    Some((!is_port && !whole.shape.is_faulty).then_some(member.offset))
}

impl File<'_> {
    pub fn inlays(&mut self, range: Range<usize>) -> Vec<Inlay> {
        let tokens =
            Span { start: self.module.token_after(range.start), end: self.module.token_after(range.end) + 1 };
        let mut inlays = self.types(tokens);
        inlays.extend(self.offsets(tokens));
        let is_shown = |call: &Node| {
            call.kind() == Kind::Node(NodeKind::Call) && {
                let span = bytes(call.text_range());
                span.start <= range.end && range.start <= span.end
            }
        };
        for call in self.root.descendants().filter(is_shown) {
            inlays.extend(self.parameter_names(&call).into_iter().flatten());
        }
        inlays.retain(|inlay| (range.start..=range.end).contains(&inlay.offset));
        inlays.sort_by_key(|inlay| inlay.offset);
        inlays
    }

    /// Hints at the types of the values that are declared without one, unless a constructor spells it out.
    fn types(&mut self, tokens: Span) -> Vec<Inlay> {
        let module = self.module.clone();
        let lacks_type = |&token: &u32| {
            matches!(self.words[token as usize], Word::Global | Word::Local { declares: true, .. })
                && module.kind_at(token + 1) == TokenKind::Equal
                && keyword_before(&module, token) != Some(TokenKind::Alias)
        };
        let untyped = (tokens.start..tokens.end).filter(lacks_type).collect();
        let type_at =
            |view: &View, probe: &mut Probe<'_>, byte| match module.local_at(module.token_after(byte)) {
                Some(_) => probe.local(byte),
                None => view.known(view.item_at(byte)?),
            };
        let inlay = |(token, known): (u32, shaderval_wgsl::check::Known)| {
            let name = known.ty.short_name();
            let initializer = &module.text[module.bytes_of(Span::of(token + 2)).start..];
            let spells =
                |name: &str| initializer.strip_prefix(name).is_some_and(|rest| rest.starts_with('('));
            let offset = module.bytes_of(Span::of(token)).end;
            (!spells(&name) && !spells(&known.ty.to_string())).then(|| Inlay {
                offset,
                label: format!(": {name}"),
                kind: InlayKind::Type,
            })
        };
        self.ask_each(untyped, type_at).into_iter().filter_map(inlay).collect()
    }

    fn offsets(&mut self, tokens: Span) -> Vec<Inlay> {
        let module = self.module.clone();
        let members = (tokens.start..tokens.end)
            .filter(|&token| matches!(self.words[token as usize], Word::Field(_)))
            .collect();
        let offsets = self.ask_each(members, |view, _, byte| {
            offset_of(view, byte, module.text_at(module.token_after(byte)))
        });
        let inlay = |(token, offset): (u32, Option<u64>)| {
            let end = bytes(leaf_at(&self.root, self.bytes(token).start)?.parent()?.text_range()).end;
            let after = module.token_after(end);
            let end = if module.kind_at(after) == TokenKind::Comma { self.bytes(after).end } else { end };
            Some(Inlay { offset: end, label: format!("offset {}", offset?), kind: InlayKind::Offset })
        };
        offsets.into_iter().filter_map(inlay).collect()
    }

    /// For a declared function or a struct. An argument that ends in its parameter's name needs none.
    fn parameter_names(&mut self, call: &Node) -> Option<Vec<Inlay>> {
        let callee = self.module.token_after(bytes(call.text_range()).start);
        let name =
            self.module.segments(callee).pop().filter(|_| self.words[callee as usize] == Word::Free)?;
        let Named::Item { file, position } = self.bind(callee, &name) else {
            return None;
        };
        let unit = self.unit(file, position, callee);
        let parameters = match &unit.item().kind {
            ItemKind::Function(function) => &function.parameters,
            ItemKind::Struct(members) => members,
            _ => return None,
        };
        let arguments = child(call, NodeKind::ArgumentList)?.children();
        let named = arguments.zip(parameters.iter().map(|parameter| unit.module.text_at(parameter.name)));
        let unclear =
            named.filter(|(argument, name)| argument.last_token().is_none_or(|last| last.text() != *name));
        let inlay = |(argument, name): (Node, &str)| Inlay {
            offset: bytes(argument.text_range()).start,
            label: format!("{name}:"),
            kind: InlayKind::Parameter,
        };
        Some(unclear.map(inlay).collect())
    }
}
