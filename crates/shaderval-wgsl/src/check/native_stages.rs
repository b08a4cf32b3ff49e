//! What wgpu's task, mesh and ray stages name in their attributes.

use shaderval_stages::Stage::{self, AnyHit, ClosestHit, Fragment, Mesh, Miss, Task};
use shaderval_wgsl_syntax::{Attribute, ExpressionKind, Span};

use super::attributes::{Found, Kind};
use super::builtin_values::BuiltinValue::{PrimitiveCount, Primitives, VertexCount, Vertices};
use super::interface::Port;
use super::{Checker, Global, Io};
use crate::finding::Checked;
use crate::rules;
use crate::rules::ATTRIBUTE;
use crate::types::{Count, Space, Type};

words! { EarlyDepth { Force = "force", GreaterEqual = "greater_equal", LessEqual = "less_equal", Unchanged = "unchanged", } }

/// Each attribute with the stages that need it, those that may have it, and the space of the variable it names.
const PAYLOADS: [(Kind, &[Stage], &[Stage], Space); 2] = [
    (Kind::Payload, &[Task], &[Task, Mesh], Space::TaskPayload),
    (Kind::IncomingPayload, &[AnyHit, ClosestHit, Miss], &[AnyHit, ClosestHit, Miss], Space::IncomingPayload),
];

impl<'a> Checker<'a> {
    fn named_variable(&mut self, attribute: &Attribute, space: Space) -> Checked<&'a Type> {
        let id = self.module.list(attribute.arguments)[0];
        if let ExpressionKind::Path(path) = self.module.expressions[id].kind {
            match self.global(path)? {
                Some(Global::Variable(variable)) if variable.view.space == space => return Ok(&variable.ty),
                None => return Err(self.misused(path, "a variable")),
                _ => {}
            }
        }
        fail!(
            in self,
            rules::ENTRY_POINT @ self.span(id),
            "`@{}` names a variable in `{}`",
            self.text(attribute.name),
            space
        )
    }

    pub(super) fn native_attributes(
        &mut self,
        found: &Found<'a>,
        stage: Option<Stage>,
        name: Span,
    ) -> Checked {
        if let Some(attribute) = found.get(Kind::EarlyDepthTest) {
            self.word::<EarlyDepth>(attribute.words[0], &ATTRIBUTE, "kind of early depth test")?;
            ensure!(
                in self,
                stage == Some(Fragment),
                rules::ENTRY_POINT @ attribute.span,
                "only a fragment shader takes this attribute"

            );
        }
        let Some(stage) = stage else { return Ok(()) };
        for (kind, needing, taking, space) in PAYLOADS {
            let Some(attribute) = found.get(kind) else {
                ensure!(
                    in self,
                    !needing.contains(&stage),
                    rules::ENTRY_POINT @ name,
                    "a {} shader needs `@{}`",
                    stage.name(),
                    kind
                );
                continue;
            };
            ensure!(
                in self,
                taking.contains(&stage),
                rules::ENTRY_POINT @ attribute.span,
                "a {} shader takes no `@{}`",
                stage.name(),
                kind
            );
            self.named_variable(attribute, space)?;
        }
        found.get(Kind::Mesh).map_or(Ok(()), |attribute| self.mesh(attribute, name))
    }

    fn mesh(&mut self, attribute: &Attribute, name: Span) -> Checked {
        let (ty, span) = (self.named_variable(attribute, Space::Workgroup)?, attribute.span);
        let members = if let Type::Struct(whole) = ty { &whole.members[..] } else { &[] };
        let member =
            |wanted| members.iter().find(|member| member.io.builtin.is_some_and(|(own, _)| own == wanted));
        let (4, [Some(vertices), Some(primitives), Some(_), Some(_)]) =
            (members.len(), [Vertices, Primitives, VertexCount, PrimitiveCount].map(member))
        else {
            fail!(
                in self,
                rules::ENTRY_POINT @ span,
                "a mesh is a struct of the four built-ins `{}`, `{}`, `{}` and `{}`"
            ,
                Vertices,
                Primitives,
                VertexCount,
                PrimitiveCount
            );
        };
        let port = |ty: &Type| match ty {
            Type::Array(array)
                if matches!(array.element, Type::Struct(_)) && array.count != Count::Runtime =>
            {
                Some(Port { name: span, ty: array.element.clone(), io: Io::default() })
            }
            _ => None,
        };
        let (Some(vertex), Some(primitive)) = (port(&vertices.ty), port(&primitives.ty)) else {
            fail!(in self, rules::ENTRY_POINT @ span, "a mesh's vertices and primitives are arrays of structs");
        };
        for (port, is_primitive) in [(&vertex, false), (&primitive, true)] {
            let members = if let Type::Struct(whole) = &port.ty { &whole.members[..] } else { &[] };
            if let Some(stray) = members.iter().find(|member| member.io.describes_primitive() != is_primitive)
            {
                let wanted = if is_primitive {
                    "must be `@per_primitive`, or a primitive's built-in"
                } else {
                    "is of a primitive, not a vertex"
                };
                fail!(in self, rules::SHADER_IO @ span, "`{}` in `{}` {}", stray.name, port.ty, wanted);
            }
        }
        let outputs = vec![vertex, primitive];
        self.check_ports(name, Mesh, super::builtin_values::Direction::Out, &outputs);
        self.mesh_outputs = outputs;
        Ok(())
    }
}
