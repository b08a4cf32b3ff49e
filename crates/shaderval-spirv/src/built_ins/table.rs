//! Vulkan's built-in variables: their stages, directions, types, and the VUIDs of each.

use shaderval_spirv_syntax::BuiltIn as B;
use shaderval_stages::Stage::*;
use shaderval_stages::StageSet;

use crate::shape::{BOOL, F32, I32, INT, Shape, U32};
use crate::stages::{MESH, RAY_TRACING, STAGES, TESSELLATION, WORKGROUPS, stages};

/// Whether a built-in is read or written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    In,
    Out,
    Either,
    /// It decorates a constant.
    Constant,
    Heap,
}

/// The type that a built-in must have.
#[derive(Clone, Copy)]
pub enum Type {
    Anything,
    Value(Shape),
    /// An array of this length, or of any if it is 0.
    Array(Shape, u64),
    /// Four columns of three floats.
    Transform,
}

/// The positions in [`Row::vuids`].
#[derive(Clone, Copy)]
pub enum Aspect {
    Stage,
    Storage,
    Type,
    NoInput,
    NoOutput,
}

/// What Vulkan asks of one built-in, in some stages.
#[derive(Clone, Copy)]
pub struct Row {
    pub built_in: B,
    pub stages: StageSet,
    pub direction: Direction,
    pub ty: Type,
    /// The stages in which a variable, unlike a member, may be an array with an element for each vertex or primitive.
    pub arrayed_in: StageSet,
    pub no_input_in: StageSet,
    pub no_output_in: StageSet,
    pub vuids: [u32; 5],
}

use Direction::*;
use Type::*;

/// The VUIDs of the stage, the storage class and the type are numbered from `vuid`. The first is missing if any stage will do.
const fn row(built_in: B, stages: StageSet, direction: Direction, ty: Type, vuid: u32) -> Row {
    let vuids = match vuid {
        0 => [0; 5],
        _ if stages.includes(STAGES) => [0, vuid, vuid + 1, 0, 0],
        _ => [vuid, vuid + 1, vuid + 2, 0, 0],
    };
    Row {
        built_in,
        stages,
        direction,
        ty,
        arrayed_in: StageSet::NONE,
        no_input_in: StageSet::NONE,
        no_output_in: StageSet::NONE,
        vuids,
    }
}

const fn input(built_in: B, stages: StageSet, shape: Shape, vuid: u32) -> Row {
    row(built_in, stages, In, Value(shape), vuid)
}

impl Row {
    const fn vuids(self, storage: u32, ty: u32) -> Self {
        Self { vuids: [self.vuids[0], storage, ty, self.vuids[3], self.vuids[4]], ..self }
    }

    const fn no_input(mut self, stages: StageSet, vuid: u32) -> Self {
        self.no_input_in = stages;
        self.vuids[Aspect::NoInput as usize] = vuid;
        self
    }

    const fn no_output(mut self, stages: StageSet, vuid: u32) -> Self {
        self.no_output_in = stages;
        self.vuids[Aspect::NoOutput as usize] = vuid;
        self
    }

    const fn arrayed(self, arrayed_in: StageSet) -> Self {
        Self { arrayed_in, ..self }
    }

    pub const fn vuid(&self, aspect: Aspect) -> u32 {
        self.vuids[aspect as usize]
    }
}

const VERTEX: StageSet = stages(&[Vertex]);
const FRAGMENT: StageSet = stages(&[Fragment]);
const CONTROL: StageSet = stages(&[TessellationControl]);
const EVALUATION: StageSet = stages(&[TessellationEvaluation]);
const GEOMETRY: StageSet = stages(&[Geometry]);
const MESH_EXT: StageSet = stages(&[Mesh]);
const SOURCES: StageSet = VERTEX.union(MESH);
const ARRAYED: StageSet = TESSELLATION.union(GEOMETRY).union(MESH);
const VERTICES: StageSet = VERTEX.union(ARRAYED);
const LAST_VERTICES: StageSet = VERTICES.without(CONTROL);
const HITS: StageSet = stages(&[AnyHit, ClosestHit]);
const OBJECTS: StageSet = HITS.union(stages(&[Intersection]));
const RAYS: StageSet = OBJECTS.union(stages(&[Miss]));
const TILES: StageSet = stages(&[Fragment, Compute]);
const READS_PRIMITIVE_ID: StageSet = TESSELLATION.union(FRAGMENT).union(OBJECTS);

const fn per_vertex(built_in: B, ty: Type, vuid: u32) -> Row {
    row(built_in, VERTICES, Either, ty, vuid)
        .no_input(SOURCES, vuid + 1)
        .vuids(vuid + 2, vuid + 3)
        .arrayed(ARRAYED)
}

const fn distance(built_in: B, vuid: u32) -> Row {
    let row = row(built_in, VERTICES.union(FRAGMENT), Either, Array(F32, 0), vuid);
    row.no_input(SOURCES, vuid + 1).no_output(FRAGMENT, vuid + 2).vuids(vuid + 3, vuid + 4).arrayed(ARRAYED)
}

const fn level(built_in: B, length: u64, vuid: u32) -> Row {
    row(built_in, TESSELLATION, Either, Array(F32, length), vuid)
        .no_input(CONTROL, vuid + 1)
        .no_output(EVALUATION, vuid + 2)
        .vuids(0, vuid + 3)
}

const fn target(built_in: B, vuid: u32) -> Row {
    let row = row(built_in, LAST_VERTICES.union(FRAGMENT), Either, Value(I32), vuid);
    row.no_input(LAST_VERTICES, vuid + 2).no_output(FRAGMENT, vuid + 3).vuids(0, vuid + 4).arrayed(MESH)
}

const fn indices(built_in: B, shape: Shape, vuid: u32) -> Row {
    row(built_in, MESH_EXT, Out, Array(shape, 0), vuid).vuids(vuid + 2, vuid + 3)
}

/// The rows are in the order of the built-ins' values.
#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    per_vertex(B::Position, Value(F32.vec(4)), 4318),
    per_vertex(B::PointSize, Value(F32), 4314),
    distance(B::ClipDistance, 4187),
    distance(B::CullDistance, 4196),
    input(B::InstanceId, OBJECTS, I32, 4254),
    row(B::PrimitiveId, READS_PRIMITIVE_ID.union(ARRAYED), Either, Value(I32), 4330)
        .no_output(READS_PRIMITIVE_ID, 4334).no_input(MESH, 4336).vuids(0, 4337).arrayed(MESH),
    input(B::InvocationId, CONTROL.union(GEOMETRY), I32, 4257),
    target(B::Layer, 4272),
    target(B::ViewportIndex, 4404),
    level(B::TessLevelOuter, 4, 4390),
    level(B::TessLevelInner, 2, 4394),
    input(B::TessCoord, EVALUATION, F32.vec(3), 4387),
    input(B::PatchVertices, TESSELLATION, I32, 4308),
    input(B::FragCoord, FRAGMENT, F32.vec(4), 4210),
    input(B::PointCoord, FRAGMENT, F32.vec(2), 4311),
    input(B::FrontFacing, FRAGMENT, BOOL, 4229),
    input(B::SampleId, FRAGMENT, I32, 4354),
    input(B::SamplePosition, FRAGMENT, F32.vec(2), 4360),
    row(B::SampleMask, FRAGMENT, Either, Array(I32, 0), 4357),
    row(B::FragDepth, FRAGMENT, Out, Value(F32), 4213),
    input(B::HelperInvocation, FRAGMENT, BOOL, 4239),
    input(B::NumWorkgroups, WORKGROUPS, I32.vec(3), 4296),
    row(B::WorkgroupSize, WORKGROUPS, Constant, Value(I32.vec(3)), 4425),
    input(B::WorkgroupId, WORKGROUPS, I32.vec(3), 4422),
    input(B::LocalInvocationId, WORKGROUPS, I32.vec(3), 4281),
    input(B::GlobalInvocationId, WORKGROUPS, I32.vec(3), 4236),
    input(B::LocalInvocationIndex, WORKGROUPS, I32, 4284),
    input(B::SubgroupSize, STAGES, I32, 4382),
    input(B::NumSubgroups, WORKGROUPS, I32, 4293),
    input(B::SubgroupId, WORKGROUPS, I32, 4367),
    input(B::SubgroupLocalInvocationId, STAGES, I32, 4380),
    input(B::VertexIndex, VERTEX, I32, 4398),
    input(B::InstanceIndex, VERTEX, I32, 4263),
    input(B::CoreIDARM, STAGES, I32, 0),
    input(B::CoreCountARM, STAGES, I32, 0),
    input(B::CoreMaxIDARM, STAGES, I32, 0),
    input(B::WarpIDARM, STAGES, I32, 0),
    input(B::WarpMaxIDARM, STAGES, I32, 0),
    input(B::SubgroupEqMask, STAGES, I32.vec(4), 4370),
    input(B::SubgroupGeMask, STAGES, I32.vec(4), 4372),
    input(B::SubgroupGtMask, STAGES, I32.vec(4), 4374),
    input(B::SubgroupLeMask, STAGES, I32.vec(4), 4376),
    input(B::SubgroupLtMask, STAGES, I32.vec(4), 4378),
    input(B::BaseVertex, VERTEX, I32, 4184),
    input(B::BaseInstance, VERTEX, I32, 4181),
    input(B::DrawIndex, SOURCES.union(stages(&[Task, TaskNv])), I32, 4207),
    row(B::PrimitiveShadingRateKHR, SOURCES.union(GEOMETRY), Out, Value(I32), 4484).arrayed(MESH),
    input(B::DeviceIndex, STAGES, I32, 4205),
    input(B::ViewIndex, STAGES.without(stages(&[Compute])), I32, 4401),
    input(B::ShadingRateKHR, FRAGMENT, I32, 4490),
    input(B::TileOffsetQCOM, TILES, U32.vec(2), 10626),
    input(B::TileDimensionQCOM, TILES, U32.vec(3), 10629),
    input(B::TileApronSizeQCOM, TILES, U32.vec(2), 10632),
    row(B::FragStencilRefEXT, FRAGMENT, Out, Value(INT), 4223),
    row(B::SamplerHeapEXT, STAGES, Heap, Anything, 0).vuids(11239, 0),
    row(B::ResourceHeapEXT, STAGES, Heap, Anything, 0).vuids(11241, 0),
    input(B::FullyCoveredEXT, FRAGMENT, BOOL, 4232),
    input(B::BaryCoordKHR, FRAGMENT, F32.vec(3), 4154),
    input(B::BaryCoordNoPerspKHR, FRAGMENT, F32.vec(3), 4160),
    input(B::FragSizeEXT, FRAGMENT, I32.vec(2), 4220),
    input(B::FragInvocationCountEXT, FRAGMENT, I32, 4217),
    indices(B::PrimitivePointIndicesEXT, I32, 7041),
    indices(B::PrimitiveLineIndicesEXT, I32.vec(2), 7047),
    indices(B::PrimitiveTriangleIndicesEXT, I32.vec(3), 7053),
    row(B::CullPrimitiveEXT, MESH_EXT, Out, Value(BOOL), 7034).arrayed(MESH),
    input(B::LaunchIdKHR, RAY_TRACING, I32.vec(3), 4266),
    input(B::LaunchSizeKHR, RAY_TRACING, I32.vec(3), 4269),
    input(B::WorldRayOriginKHR, RAYS, F32.vec(3), 4431),
    input(B::WorldRayDirectionKHR, RAYS, F32.vec(3), 4428),
    input(B::ObjectRayOriginKHR, OBJECTS, F32.vec(3), 4302),
    input(B::ObjectRayDirectionKHR, OBJECTS, F32.vec(3), 4299),
    input(B::RayTminKHR, RAYS, F32, 4351),
    input(B::RayTmaxKHR, RAYS, F32, 4348),
    input(B::InstanceCustomIndexKHR, OBJECTS, I32, 4251),
    row(B::ObjectToWorldKHR, OBJECTS, In, Transform, 4305),
    row(B::WorldToObjectKHR, OBJECTS, In, Transform, 4434),
    input(B::HitTNV, HITS, F32, 4245),
    input(B::HitKindKHR, HITS, I32, 4242),
    row(B::HitTriangleVertexPositionsKHR, HITS, In, Array(F32.vec(3), 3), 8747),
    input(B::IncomingRayFlagsKHR, RAYS, I32, 4248),
    input(B::RayGeometryIndexKHR, OBJECTS, I32, 4345),
    input(B::WarpsPerSMNV, STAGES, I32, 0),
    input(B::SMCountNV, STAGES, I32, 0),
    input(B::WarpIDNV, STAGES, I32, 0),
    input(B::SMIDNV, STAGES, I32, 0),
    input(B::CullMaskKHR, RAYS, I32, 6735),
];

/// The VUIDs in some columns of the table, after `others`. Only the count is needed if `N` is 0.
pub const fn vuids_of<const N: usize>(aspects: &[Aspect], others: &[u32]) -> ([&'static str; N], usize) {
    let mut names = [""; N];
    let mut count = 0;
    let mut n = 0;
    while n < others.len() + ROWS.len() * aspects.len() {
        let cell = n.wrapping_sub(others.len());
        let vuid = if n < others.len() {
            others[n]
        } else {
            ROWS[cell / aspects.len()].vuid(aspects[cell % aspects.len()])
        };
        if vuid != 0 && N > 0 {
            names[count] = crate::finding::vuid_name(vuid);
        }
        count += (vuid != 0) as usize;
        n += 1;
    }
    (names, count)
}

const _: () = {
    let mut n = 1;
    while n < ROWS.len() {
        assert!(ROWS[n - 1].built_in.0 < ROWS[n].built_in.0, "the rows are searched by value");
        n += 1;
    }
};
