//! The parameters of the call that a cursor is in.

use shaderval_engine::editor::{Signature, Signatures};
use shaderval_wgsl::builtins::{Builtin, Overload, Pattern, Typing};
use shaderval_wgsl::link::navigator::Named;
use shaderval_wgsl::predeclared::{Generator, Predeclared};
use shaderval_wgsl::types::{Access, Dimension, Scalar, TexelFormat, Texture, TextureKind, Type};
use shaderval_wgsl::unit::Unit;
use shaderval_wgsl_syntax::{Field, ItemKind, NodeKind, Span, TokenKind};

use crate::file::File;
use crate::spelling::head;
use crate::tree::{Kind, Node, bytes, leaf_at, parts, position_in};
use crate::words::Word;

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
            let of = |overload: &Overload| {
                signature(
                    name,
                    overload.parameters,
                    &(result(overload.result) + &overload.scalars.to_string()),
                )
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

fn of_predeclared(name: &str, predeclared: &Predeclared) -> Option<Vec<Signature>> {
    Some(match *predeclared {
        Predeclared::Type(Type::Vector(1, _)) => vec![signature(name, ["a scalar"], "")],
        Predeclared::Type(Type::Vector(width, scalar)) => of_vector(name, width, scalar.word()),
        Predeclared::Generator(Generator::Vector(width)) => of_vector(name, width, "T"),
        Predeclared::Generator(Generator::Matrix(columns, rows))
        | Predeclared::Type(Type::Matrix(columns, rows, _)) => {
            vec![signature(name, (0..columns).map(|column| format!("column{column}: vec{rows}<T>")), "")]
        }
        _ => return None,
    })
}

fn of_declared(name: &str, unit: &Unit) -> Option<Signature> {
    let module = &unit.module;
    let field =
        |field: &Field| head(module, Span { start: field.name, end: module.expressions[field.ty].span.end });
    match &unit.item().kind {
        ItemKind::Function(function) => {
            let result = function.result.as_ref().map(|&(_, ty)| head(module, module.expressions[ty].span));
            Some(signature(
                &format!("fn {name}"),
                function.parameters.iter().map(field),
                &result.unwrap_or_default(),
            ))
        }
        ItemKind::Struct(fields) => Some(signature(name, fields.iter().map(field), "")),
        _ => None,
    }
}

impl File<'_> {
    /// The arguments of the innermost call that is open at a cursor.
    fn open_arguments(&self, offset: usize) -> Option<Node> {
        let before =
            std::iter::successors(leaf_at(&self.root, offset.checked_sub(1)?), |leaf| leaf.prev_token());
        let is_open = |node: &Node| {
            let is_closed =
                parts(node).last().is_some_and(|last| last.kind() == Kind::Token(TokenKind::ParenRight));
            node.kind() == Kind::Node(NodeKind::ArgumentList)
                && node.parent().is_some_and(|call| call.kind() == Kind::Node(NodeKind::Call))
                && (!is_closed || offset < bytes(node.text_range()).end)
        };
        before.into_iter().find(|leaf| !leaf.kind().is_trivia())?.parent_ancestors().find(is_open)
    }

    pub fn signatures(&mut self, offset: usize) -> Option<Signatures> {
        let arguments = self.open_arguments(offset)?;
        let callee = self.module.token_after(bytes(arguments.parent()?.text_range()).start);
        let span =
            self.module.segments(callee).pop().filter(|_| self.words[callee as usize] == Word::Free)?;
        let name = &self.document.text[span.clone()];
        let all = match self.bind(callee, &span) {
            Named::Item { file, position } => {
                vec![of_declared(name, &self.unit(file, position, callee))?]
            }
            Named::Predeclared(Predeclared::Function(builtin)) => {
                of_builtin(builtin, self.texture_in(&arguments, builtin))
            }
            Named::Predeclared(predeclared) => of_predeclared(name, predeclared)?,
            _ => return None,
        };
        Some(Signatures { all, separator: ", ", argument: position_in(&arguments, offset) })
    }

    /// The texture among a call's arguments, which is its first or its second.
    fn texture_in(&mut self, arguments: &Node, builtin: &Builtin) -> Option<Texture> {
        let Typing::Texture(_) = builtin.typing else { return None };
        let last_token = |argument: Node| self.module.token_after(bytes(argument.text_range()).end - 1);
        let tokens = arguments.children().take(2).map(last_token).collect();
        let types = self.ask_each(tokens, |_, probe, byte| probe.ending_at(byte));
        types
            .into_iter()
            .find_map(|(_, known)| if let Type::Texture(texture) = known.ty { Some(texture) } else { None })
    }
}
