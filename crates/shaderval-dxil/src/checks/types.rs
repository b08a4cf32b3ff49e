//! The types that a variable can have, and the structs that DXIL itself defines.

use rustc_hash::FxHashSet;
use shaderval_dxil_syntax::Shape;

use crate::finding::Findings;
use crate::model::Target;
use crate::rules::code;
use crate::types::Ty;

const MOST_VECTOR_LENGTH: u64 = 1024;
/// DXIL's structs that stand for an object.
const OBJECTS: [&str; 4] = ["Handle", "NodeHandle", "NodeRecordHandle", "HitObject"];

/// Whether it is one of the structs that operations give, with as many members as DXIL.rst lists for it.
pub fn is_dxil_struct(ty: &Ty) -> bool {
    let (Some(name), Some(members)) = (ty.dxil_name(), ty.members()) else { return false };
    match name.split('.').next().unwrap_or(name) {
        "ResRet" => matches!(members.len(), 2 | 5),
        "CBufRet" => matches!(members.len(), 2 | 4 | 8),
        "Dimensions" | "SamplePos" | "i32c" | "twoi32" | "splitdouble" | "fouri32" | "fouri16" => true,
        _ => false,
    }
}

/// Whether it is, or holds, a resource of HLSL or one of the objects of DXIL.
pub fn holds_resource(ty: &Ty) -> bool {
    const FAMILIES: [&str; 10] = [
        "Texture",
        "Buffer<",
        "ByteAddressBuffer",
        "StructuredBuffer<",
        "AppendStructuredBuffer<",
        "ConsumeStructuredBuffer<",
        "ConstantBuffer<",
        "FeedbackTexture2D",
        "Sampler",
        "RaytracingAccelerationStructure",
    ];
    const TEXTURES: [&str; 5] = ["1D", "2D", "3D", "Cube", "Buffer<"];
    holds(ty, &mut FxHashSet::default(), |name| {
        let name = name.trim_start_matches("RW").trim_start_matches("RasterizerOrdered");
        name.strip_prefix("dx.types.").is_some_and(|name| OBJECTS.contains(&name))
            || FAMILIES.iter().any(|&family| match (family, name.strip_prefix(family)) {
                ("Texture", Some(rest)) => TEXTURES.iter().any(|shape| rest.starts_with(shape)),
                ("Sampler", Some(rest)) => matches!(rest, "State" | "ComparisonState"),
                (_, rest) => rest.is_some(),
            })
    })
}

/// Whether it is, or holds, a ray query.
pub fn holds_ray_query(ty: &Ty) -> bool {
    holds(ty, &mut FxHashSet::default(), |name| name.starts_with("RayQuery<"))
}

/// `is_wanted` gets the name that a struct has in HLSL.
fn holds<'a>(ty: &'a Ty, seen: &mut FxHashSet<&'a Ty>, is_wanted: fn(&str) -> bool) -> bool {
    let name = ty.struct_name().map(|name| name.trim_start_matches("class.").trim_start_matches("struct."));
    seen.insert(ty)
        && (name.is_some_and(is_wanted) || ty.shape.parts().any(|part| holds(part, seen, is_wanted)))
}

/// Checks the types of variables. Each type is reported once.
pub struct VariableTypes<'a> {
    target: Target,
    seen: FxHashSet<(&'a Ty, bool)>,
}

impl<'a> VariableTypes<'a> {
    pub fn new(target: Target) -> Self {
        Self { target, seen: FxHashSet::default() }
    }

    pub fn check(&mut self, ty: &'a Ty, findings: &mut Findings) {
        if !matches!(ty.shape, Shape::Int(32) | Shape::Float(32)) {
            self.check_part(ty, false, findings);
        }
    }

    fn check_part(&mut self, mut ty: &'a Ty, is_member: bool, findings: &mut Findings) {
        if !self.seen.insert((ty, is_member)) {
            return;
        }
        if let Some(target) = ty.pointee() {
            if is_member || target.space().is_some() {
                return report!(
                    findings,
                    code::NoPtrToPtr,
                    "a pointer or a struct cannot hold the pointer `{}`",
                    ty
                );
            }
            ty = target;
        }
        if let Shape::Array(_, element) = &ty.shape {
            let is_flat = is_member || !matches!(element.shape, Shape::Array(..));
            expect!(findings, is_flat, code::NoMultiDim, "`{}` has more than one dimension", ty);
        }
        let ty = ty.without_arrays();
        match &ty.shape {
            Shape::Float(16 | 32 | 64) | Shape::Int(1 | 16 | 32 | 64) => {}
            Shape::Int(8) => expect!(findings, is_member, code::I8, "a variable cannot be `i8`"),
            Shape::Int(bits) => report!(findings, code::IntWidth, "DXIL has no integer of {} bits", bits),
            Shape::Vector(length, _) => {
                let is_allowed = self.target.is_library()
                    || self.target.minor >= 9
                        && *length > 1
                        && (*length <= MOST_VECTOR_LENGTH || !self.target.is_after_1_9());
                expect!(
                    findings,
                    is_allowed,
                    code::NoVector,
                    "outside libraries, a vector needs shader model 6.9, and 2 to {} components",
                    MOST_VECTOR_LENGTH
                );
            }
            Shape::Struct(..) if let Some(name) = ty.dxil_name().filter(|name| OBJECTS.contains(name)) => {
                let is_allowed = !name.starts_with("Node") || self.target.is_after_1_9();
                expect!(
                    findings,
                    is_allowed,
                    code::DxilNsReserved,
                    "for validators up to 1.9, a variable cannot hold `{}`",
                    ty
                );
            }
            Shape::Struct(..) if is_dxil_struct(ty) => {
                report!(
                    findings,
                    code::DxilStructUser,
                    "a variable cannot hold the result of a DXIL operation"
                )
            }
            Shape::Struct(name, members) => {
                expect!(
                    findings,
                    !name.starts_with("dx."),
                    code::DxilNsReserved,
                    "the name of `{}` begins with `dx.`, which is reserved",
                    ty
                );
                members.iter().for_each(|member| self.check_part(member, true, findings));
            }
            _ => report!(findings, code::Defined, "DXIL has no type `{}`", ty),
        }
    }
}
