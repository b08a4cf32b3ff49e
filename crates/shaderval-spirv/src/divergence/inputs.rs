//! What a part of a global variable is, and how it varies when an entry point begins.

use shaderval_divergence::code::Part;
use shaderval_divergence::parts::Parts;
use shaderval_divergence::{Among, Context, Variation};
use shaderval_spirv_syntax::{BuiltIn, Decoration, Op, StorageClass};
use shaderval_stages::Stage;

use super::pointers::is_port_array;
use crate::module::{Decorated, Node};
use crate::opcodes::among;
use crate::stages::RAY_TRACING;

/// One part of a global variable.
pub struct Leaf<'m> {
    pub variable: Node<'m>,
    /// The composite types on the way to it, each with the position of the member that holds it.
    pub path: Vec<(Node<'m>, usize)>,
}

impl<'m> Leaf<'m> {
    pub fn new(variable: Node<'m>, part: Part, parts: &Parts) -> Self {
        let ty = variable.data_type();
        let mut span = parts.whole(if is_port_array(variable) { ty.element() } else { ty });
        let mut path = Vec::new();
        loop {
            let members = (0..).map(|n| (n, parts.member(span.clone(), Some(n as u64))));
            let mut members = members.take_while(|(_, member)| member.is_exact);
            let Some((n, member)) = members.find(|(_, member)| member.parts.contains(&part)) else {
                return Self { variable, path };
            };
            path.push((std::mem::replace(&mut span, member).ty, n));
        }
    }

    /// The variable's decorations, and then those of the members on the way.
    pub fn decorations(&self) -> impl Iterator<Item = Decorated<'m>> {
        self.variable.decorations().chain(self.path.iter().flat_map(|&(ty, n)| ty.member_decorations(n)))
    }

    pub fn built_in(&self) -> Option<BuiltIn> {
        self.decorations()
            .find(|decorated| decorated.kind() == Decoration::BuiltIn)
            .map(|decorated| BuiltIn(decorated.value()))
    }

    /// Its position in its vector.
    pub fn component(&self) -> usize {
        self.path.last().filter(|(ty, _)| ty.op() == Op::TypeVector).map_or(0, |&(_, n)| n)
    }

    pub fn variation(&self, context: &Context) -> Variation {
        let is_flat = || {
            self.decorations().any(|decorated| {
                matches!(decorated.kind(), among!(Decoration: Flat | PerPrimitiveEXT | PerVertexKHR))
            })
        };
        match (self.variable.storage_class(), context.stage) {
            (StorageClass::Input, _) if let Some(built_in) = self.built_in() => {
                of_built_in(built_in, self.component(), context)
            }
            (StorageClass::Input, Stage::Vertex) => Variation::VARYING,
            (StorageClass::Input, Stage::Fragment) if !is_flat() => Variation::VARYING,
            (StorageClass::Input, _) => context.passed_input(),
            (among!(StorageClass: IncomingRayPayloadKHR | IncomingCallableDataKHR | HitAttributeKHR), _) => {
                Variation::VARYING
            }
            _ => Variation::NONE,
        }
    }
}

fn of_built_in(built_in: BuiltIn, axis: usize, context: &Context) -> Variation {
    match built_in {
        among!(BuiltIn: NumWorkgroups | WorkgroupSize | WorkDim | GlobalSize | EnqueuedWorkgroupSize | GlobalOffset
            | BaseVertex | BaseInstance | DrawIndex | DeviceIndex | PatchVertices | LaunchSizeKHR) => {
            Variation::NONE
        }
        among!(BuiltIn: SubgroupSize | SubgroupMaxSize | NumSubgroups | NumEnqueuedSubgroups) => {
            Variation::SIZED
        }
        BuiltIn::WorkgroupId => Variation::evident(Among::DRAW),
        BuiltIn::SubgroupId => Variation::evident(Among::SUBGROUPS),
        BuiltIn::LocalInvocationId => context.local_id(axis),
        BuiltIn::GlobalInvocationId => context.global_id(axis),
        BuiltIn::LocalInvocationIndex | BuiltIn::GlobalLinearId => context.local_index(),
        BuiltIn::SubgroupLocalInvocationId => Variation::VARYING | Variation::SELECTIVE,
        BuiltIn::PrimitiveId if RAY_TRACING.contains(context.stage) => Variation::VARYING,
        among!(BuiltIn: PrimitiveId | FrontFacing | SampleId | SamplePosition) => {
            Variation::evident(Among::PRIMITIVES)
        }
        // Most launches have one layer.
        BuiltIn::LaunchIdKHR if axis == 2 => Variation::UNKNOWN,
        among!(BuiltIn: VertexId | InstanceId | VertexIndex | InstanceIndex | InvocationId | TessCoord | Position
            | FragCoord | PointCoord | SampleMask | HelperInvocation | BaryCoordKHR | BaryCoordNoPerspKHR | ClipDistance
            | CullDistance | SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask
            | LaunchIdKHR | WorldRayOriginKHR | WorldRayDirectionKHR | ObjectRayOriginKHR | ObjectRayDirectionKHR
            | RayTmaxKHR | HitTNV | HitKindKHR | InstanceCustomIndexKHR | RayGeometryIndexKHR | ObjectToWorldKHR
            | WorldToObjectKHR | HitTriangleVertexPositionsKHR | ClusterIDNV) => Variation::VARYING,
        _ => Variation::UNKNOWN,
    }
}
