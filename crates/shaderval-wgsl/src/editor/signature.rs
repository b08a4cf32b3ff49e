//! The parameters of the call that a cursor is in.

use std::sync::Arc;

use shaderval_engine::editor::{Signature, Signatures};
use shaderval_wgsl_syntax::TokenKind::*;
use shaderval_wgsl_syntax::{ExpressionId, Field, ItemKind, Span};

use super::File;
use super::hover::head;
use super::words::Word;
use crate::builtins::{Builtin, Overload, Pattern, Typing};
use crate::predeclared::{Generator, Predeclared};
use crate::types::{Access, Scalar, Type};
use crate::types::{Dimension, TexelFormat, Texture, TextureKind};
use crate::wesl::link::Choice;
use crate::wesl::names::{Binding, Target};

fn signature(name: &str, parameters: impl IntoIterator<Item = impl ToString>, result: &str) -> Signature {
    let parameters = parameters.into_iter().map(|parameter| parameter.to_string()).collect();
    let after = if result.is_empty() { ")".into() } else { format!(") -> {result}") };
    Signature { before: format!("{name}("), parameters, after }
}

/// One of each kind, the commonest first.
fn textures() -> impl Iterator<Item = Texture> {
    let storage = TextureKind::Storage(TexelFormat(0), Access::ReadWrite);
    let kinds = [TextureKind::Sampled(Scalar::F32), TextureKind::Depth, storage];
    let dimensions = Dimension::ALL.iter().cycle().skip(1).take(Dimension::ALL.len());
    let exists = |texture: &Texture| match texture.kind {
        TextureKind::Depth => !matches!(texture.dimension, Dimension::D1 | Dimension::D3),
        TextureKind::Storage(..) => !texture.dimension.is_cube(),
        _ => true,
    };
    let flat = [TextureKind::Multisampled(Scalar::F32), TextureKind::External]
        .map(|kind| Texture { kind, dimension: Dimension::D2 });
    let all = kinds
        .into_iter()
        .flat_map(move |kind| dimensions.clone().map(move |&dimension| Texture { kind, dimension }));
    all.filter(exists).chain(flat)
}

/// A texture function has one overload for each texture, so only that of `given` is listed if there is one.
pub fn of_builtin(builtin: &Builtin, given: Option<Texture>) -> Vec<Signature> {
    let name = builtin.name;
    let result =
        |pattern: Pattern| if pattern == Pattern::Void { String::new() } else { pattern.to_string() };
    match builtin.typing {
        Typing::Overloads(overloads) => {
            let of = |own: &Overload| {
                signature(name, own.parameters, &(result(own.result) + &own.scalars.to_string()))
            };
            overloads.iter().map(of).collect()
        }
        Typing::Texture(call) => {
            let given = given.filter(|&texture| call.overload(texture).is_some());
            let of = |texture: Texture| {
                let overload = call.overload(texture)?;
                let spell = |(position, pattern): (usize, &Pattern)| match pattern {
                    Pattern::Texture => texture.to_string(),
                    _ if overload.ends_in_option && position + 1 == overload.parameters.len() => {
                        format!("optional {pattern}")
                    }
                    _ => pattern.to_string(),
                };
                Some(signature(
                    name,
                    overload.parameters.iter().enumerate().map(spell),
                    &result(overload.result),
                ))
            };
            let all: Vec<_> =
                given.into_iter().chain(textures().filter(|_| given.is_none())).filter_map(of).collect();
            if all.is_empty() { vec![signature(name, ["…"], "")] } else { all }
        }
        Typing::Bitcast => vec![signature("bitcast<T>", ["a value of T's size"], "T")],
        Typing::WideAtomic => vec![signature(name, ["ptr<storage, atomic<vec2u>, read_write>", "vec2u"], "")],
        Typing::ArrayLength => vec![signature(name, ["ptr<storage, array<T>>"], "u32")],
        Typing::UniformLoad => vec![signature(name, ["ptr<workgroup, T>"], "T")],
        Typing::BufferView => {
            vec![signature("bufferView<T>", ["a pointer to a buffer", "offset"], "a pointer to T")]
        }
        Typing::BufferArrayView => vec![signature(
            "bufferArrayView<T>",
            ["a pointer to a buffer", "offset", "size"],
            "a pointer to T",
        )],
        Typing::BufferLength => vec![signature(name, ["a pointer to a buffer"], "u32")],
        Typing::Native(_) => vec![signature(name, ["…"], "")],
    }
}

fn of_vector(name: &str, width: u8, scalar: &str) -> Vec<Signature> {
    let components = ["x", "y", "z", "w"][..width.into()].iter().map(|letter| format!("{letter}: {scalar}"));
    vec![signature(name, components, ""), signature(name, [format!("all: {scalar}")], "")]
}

impl File<'_> {
    /// The token before each parenthesis that is open at a byte, the innermost first, with the commas since.
    fn open_calls(&self, offset: usize) -> Vec<(u32, usize)> {
        let (mut calls, mut depth, mut commas) = (Vec::new(), 0u32, 0);
        for token in
            (1..self.module.tokens.partition_point(|token| (token.start as usize) < offset) as u32).rev()
        {
            match self.kind(token) {
                ParenRight | BracketRight | TemplateEnd => depth += 1,
                ParenLeft | BracketLeft | TemplateStart if depth > 0 => depth -= 1,
                ParenLeft => calls.push((token - 1, std::mem::take(&mut commas))),
                BracketLeft | TemplateStart => commas = 0,
                Comma if depth == 0 => commas += 1,
                Semicolon | BraceLeft | BraceRight => break,
                _ => {}
            }
        }
        calls
    }

    pub(super) fn signatures(&mut self, offset: usize) -> Option<Signatures> {
        let (callee, open, argument) = self.open_calls(offset).into_iter().find_map(|(before, commas)| {
            let mut depth = 0;
            let callee = (0..=before).rev().find(|&token| {
                depth += i32::from(self.kind(token) == TemplateEnd);
                depth -= i32::from(self.kind(token + 1) == TemplateStart);
                depth <= 0
            })?;
            (self.words[callee as usize] == Word::Free).then_some((callee, before + 1, commas))
        })?;
        let span = self.module.segments(callee).pop()?;
        let name = &self.document.text[span.clone()];
        let all = match self.bind(callee, &span) {
            Binding::Declared { target: Ok(Target::Item { file, position, .. }), .. } => {
                let (mut chosen, source) =
                    (self.chosen_at(callee), Arc::clone(&self.linker.names.files[file].source));
                let unit = self.linker.units.get(
                    file.0 as u32,
                    &source,
                    position,
                    source.module.switches(
                        source.module.items[position as usize].inner_regions.clone(),
                        &mut |name| chosen.feature(name),
                    ),
                );
                let text = |ty: ExpressionId| head(&unit.module, unit.module.expressions[ty].span);
                let field = |field: &Field| {
                    head(
                        &unit.module,
                        Span { start: field.name, end: unit.module.expressions[field.ty].span.end },
                    )
                };
                vec![match &unit.item().kind {
                    ItemKind::Function(function) => {
                        let result = function.result.as_ref().map(|&(_, ty)| text(ty));
                        signature(
                            &format!("fn {name}"),
                            function.parameters.iter().map(field),
                            &result.unwrap_or_default(),
                        )
                    }
                    ItemKind::Struct(fields) => signature(name, fields.iter().map(field), ""),
                    _ => return None,
                }]
            }
            Binding::Predeclared(Predeclared::Function(builtin)) => {
                of_builtin(builtin, self.texture_after(open, builtin))
            }
            Binding::Predeclared(&Predeclared::Type(Type::Vector(1, _))) => {
                vec![signature(name, ["a scalar"], "")]
            }
            Binding::Predeclared(&Predeclared::Type(Type::Vector(width, scalar))) => {
                of_vector(name, width, scalar.word())
            }
            Binding::Predeclared(&Predeclared::Generator(Generator::Vector(width))) => {
                of_vector(name, width, "T")
            }
            Binding::Predeclared(
                &(Predeclared::Generator(Generator::Matrix(columns, rows))
                | Predeclared::Type(Type::Matrix(columns, rows, _))),
            ) => {
                vec![signature(name, (0..columns).map(|column| format!("column{column}: vec{rows}<T>")), "")]
            }
            _ => return None,
        };
        Some(Signatures { all, separator: ", ", argument })
    }

    /// The texture that one of a call's first arguments names.
    fn texture_after(&mut self, open: u32, builtin: &Builtin) -> Option<Texture> {
        let Typing::Texture(_) = builtin.typing else { return None };
        let view = self.view_at(open);
        let mut probe = view.probe(self.bytes(open).start)?;
        [open + 1, open + 3]
            .into_iter()
            .filter(|&token| matches!(self.kind(token), Identifier | Qualified))
            .find_map(|token| {
                if let Type::Texture(texture) = probe.ending_at(self.bytes(token).start)?.ty {
                    Some(texture)
                } else {
                    None
                }
            })
    }
}
