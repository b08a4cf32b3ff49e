//! What wgpu's task, mesh and ray stages name in their attributes.

use shaderval_stages::Stage::{self, AnyHit, ClosestHit, Fragment, Mesh, Miss, Task};
use shaderval_wgsl_syntax::{Attribute, ExpressionKind, Span};

use super::attributes::{Found, Kind};
use super::checker::Checker;
use crate::finding::{Checked, Reported, Wanted};
use crate::global::{Global, Port};
use crate::rules;
use crate::types::BuiltinValue::{PrimitiveCount, Primitives, VertexCount, Vertices};
use crate::types::{Count, Direction, Io, Space, Type};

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
                None => return Err(self.misused(path, Wanted::Variable)),
                _ => {}
            }
        }
        fail!(
            in self,
            rules::STAGE_VARIABLE @ self.span(id),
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
            self.word::<EarlyDepth>(
                attribute.words[0],
                &rules::UNKNOWN_DEPTH_TEST,
                "kind of early depth test",
            )?;
            ensure!(
                in self,
                stage == Some(Fragment),
                rules::STRAY_DEPTH_TEST @ attribute.span,
                "only a fragment shader takes this attribute"
            );
        }
        let Some(stage) = stage else { return Ok(()) };
        for (kind, needing, taking, space) in PAYLOADS {
            let Some(attribute) = found.get(kind) else {
                ensure!(
                    in self,
                    !needing.contains(&stage),
                    rules::MISSING_PAYLOAD @ name,
                    "a {} shader needs `@{}`",
                    stage.name(),
                    kind
                );
                continue;
            };
            ensure!(
                in self,
                taking.contains(&stage),
                rules::STRAY_PAYLOAD @ attribute.span,
                "a {} shader takes no `@{}`",
                stage.name(),
                kind
            );
            self.named_variable(attribute, space)?;
        }
        found.get(Kind::Mesh).map_or(Ok(()), |attribute| self.mesh(attribute, name))
    }

    fn mesh(&mut self, attribute: &Attribute, name: Span) -> Checked {
        let ty = self.named_variable(attribute, Space::Workgroup)?;
        let span = attribute.span;
        let members = if let Type::Struct(whole) = ty { &whole.members[..] } else { &[] };
        if ty.shape().is_faulty || members.iter().any(|member| member.io.is_faulty) {
            return Err(Reported);
        }
        let member = |wanted| {
            members.iter().find(|member| member.io.builtin.is_some_and(|(builtin, _)| builtin == wanted))
        };
        let (4, [Some(vertices), Some(primitives), Some(_), Some(_)]) =
            (members.len(), [Vertices, Primitives, VertexCount, PrimitiveCount].map(member))
        else {
            fail!(
                in self,
                rules::MESH_MEMBERS @ span,
                "a mesh is a struct of the four built-ins `{}`, `{}`, `{}` and `{}`",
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
            fail!(
                in self,
                rules::MESH_ARRAYS @ span,
                "a mesh's vertices and primitives are arrays of structs"
            );
        };
        for (port, is_primitive) in [(&vertex, false), (&primitive, true)] {
            let members = if let Type::Struct(whole) = &port.ty { &whole.members[..] } else { &[] };
            if let Some(stray) = members
                .iter()
                .find(|member| !member.io.is_faulty && member.io.describes_primitive() != is_primitive)
            {
                let wanted = if is_primitive {
                    "must be `@per_primitive`, or a primitive's built-in"
                } else {
                    "is of a primitive, not a vertex"
                };
                fail!(in self, rules::MESH_RATE @ span, "`{}` in `{}` {}", stray.name, port.ty, wanted);
            }
        }
        let outputs = vec![vertex, primitive];
        self.check_ports(name, Mesh, Direction::Out, &outputs);
        self.mesh_outputs = outputs;
        Ok(())
    }
}
