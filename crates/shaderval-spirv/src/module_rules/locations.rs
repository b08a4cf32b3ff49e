//! Locations and components of inputs and outputs (Vulkan, "Location and Component Assignment").

use rustc_hash::FxHashMap;
use shaderval_spirv_syntax::Index;
use shaderval_stages::Stage;

use super::prelude::*;

rules! {
    language: Spirv, spec: "Vulkan: Location and Component Assignment";

    /// An input or output that is no built-in has a Location: either the variable, or each member of its
    /// block, but not both.
    MISSING_LOCATION = "missing-location", aliases: vuids![4916, 4917, 4918, 4919];

    /// No two inputs, and no two outputs, of an entry point share a component of a location.
    ///
    /// A matrix or an array takes a location for each column or element, and a 64-bit vector of three or four
    /// components takes two.
    LOCATION_OVERLAP = "location-overlap", aliases: vuids![8721, 8722, 8723];
}

/// No device has nearly so many; those beyond are not compared.
const MOST_LOCATIONS: u64 = 4096;

const MOST_STREAMS: u32 = 64;

/// Locations that are numbered apart.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Space {
    Input,
    /// Of a geometry shader's stream; 0 elsewhere.
    Output(u32),
    SecondColor,
    PatchInput,
    PatchOutput,
    TileImage,
}

#[derive(Default)]
struct Assignment {
    /// For each location, a bit for each component that is taken.
    taken: Vec<(Space, Vec<u8>)>,
    struct_sizes: FxHashMap<Index, u64>,
}

pub fn check(entry: &Entry<'_>, listed: &[Node<'_>], findings: &mut Findings) {
    use Stage::*;
    if !matches!(entry.stage, Vertex | TessellationControl | TessellationEvaluation | Geometry | Fragment) {
        return;
    }
    let mut assignment = Assignment::default();
    for &variable in listed {
        if matches!(variable.storage_class(), among!(StorageClass: Input | Output | TileImageEXT)) {
            let checked = assignment.variable(entry.stage, variable);
            findings.record(
                variable,
                checked.map_err(|fault| fault.related("the entry point", entry.declaration)),
            );
        }
    }
}

impl Assignment {
    fn variable(&mut self, stage: Stage, variable: Node<'_>) -> Checked {
        let (mut location, mut component, mut index, mut is_patch, mut is_per_vertex) =
            (None, 0, None, false, false);
        for own in variable.decorations() {
            match own.kind() {
                Decoration::BuiltIn => return Ok(()),
                Decoration::Location => location = Some(own.value()),
                Decoration::Component => component = own.value(),
                Decoration::Index => index = Some(own.value()),
                Decoration::Patch => is_patch = true,
                Decoration::PerVertexKHR => is_per_vertex = true,
                _ => {}
            }
        }
        let (storage, mut ty) = (variable.storage_class(), variable.data_type());
        let is_output = storage == StorageClass::Output;
        ensure!(
            index.is_none() || is_output && stage == Stage::Fragment,
            MISSING_LOCATION,
            "only a fragment shader's output has an Index"
        );
        let space = match storage {
            StorageClass::TileImageEXT => Space::TileImage,
            StorageClass::Output if index == Some(1) => Space::SecondColor,
            StorageClass::Output => {
                if is_patch {
                    Space::PatchOutput
                } else {
                    Space::Output(
                        variable
                            .decoration(Decoration::Stream)
                            .filter(|_| stage == Stage::Geometry)
                            .map_or(0, |own| own.value().min(MOST_STREAMS)),
                    )
                }
            }
            _ => {
                if is_patch {
                    Space::PatchInput
                } else {
                    Space::Input
                }
            }
        };
        let has_vertex_array = match stage {
            Stage::TessellationControl => !is_patch,
            Stage::TessellationEvaluation => !is_patch && !is_output,
            Stage::Geometry => !is_output,
            _ => is_per_vertex,
        };
        if has_vertex_array {
            ty = ty.without_array();
        }
        if ty.op() == Op::TypeStruct && ty.holds(Contents::BUILT_IN) {
            let fault = || {
                fault!(MISSING_LOCATION[4919], "a struct of built-ins must be decorated Block")
                    .related("the struct", ty)
            };
            return if ty.is_decorated(Decoration::Block) { Ok(()) } else { Err(fault()) };
        }
        match location {
            Some(location) => self.take(space, ty, location, component),
            None if storage == StorageClass::TileImageEXT => {
                fail!(LOCATION_OVERLAP[8723], "a tile image needs a Location")
            }
            None if ty.is_decorated(Decoration::Block) => self.members(space, ty),
            None => fail!(
                MISSING_LOCATION[if ty.op() == Op::TypeStruct { 4917 } else { 4916 }],
                "{} needs a Location",
                variable
            ),
        }
    }

    fn members(&mut self, space: Space, block: Node<'_>) -> Checked {
        for (n, member) in block.args_from(0).enumerate() {
            let value = |kind| block.member_decoration(n, kind).map(Decorated::value);
            let Some(location) = value(Decoration::Location) else {
                return Err(fault!(
                    MISSING_LOCATION[4919],
                    "the variable has no Location, so member {} needs one",
                    n
                )
                .related("the block", block));
            };
            self.take(space, member, location, value(Decoration::Component).unwrap_or(0))?;
        }
        Ok(())
    }

    fn take(&mut self, space: Space, ty: Node<'_>, first: u32, component: u32) -> Checked {
        let (count, leaf) = (self.size(ty)?, ty.without_arrays());
        // The components that one element takes, over its one or two locations.
        let components =
            if leaf.is(NUMBERS) { (leaf.count() << u32::from(leaf.width() == 64)).min(8) } else { 4 };
        let pattern = ((1u16 << components) - 1) << if leaf.is(NUMBERS) { component.min(3) } else { 0 };
        let locations = u64::from(first)..u64::from(first).saturating_add(count).min(MOST_LOCATIONS);
        let position = self.taken.iter().position(|(own, _)| *own == space).unwrap_or_else(|| {
            self.taken.push((space, Vec::with_capacity(32)));
            self.taken.len() - 1
        });
        let taken = &mut self.taken[position].1;
        for (n, location) in locations.enumerate() {
            taken.resize(taken.len().max(location as usize + 1), 0);
            let wanted = (if components > 4 && n % 2 == 1 { pattern >> 4 } else { pattern } & 0xF) as u8;
            let shared = taken[location as usize] & wanted;
            let vuid = match space {
                Space::Input | Space::PatchInput => 8721,
                Space::TileImage => 8723,
                _ => 8722,
            };
            ensure!(
                shared == 0,
                LOCATION_OVERLAP[vuid],
                "component {} of location {} is already taken",
                shared.trailing_zeros(),
                location
            );
            taken[location as usize] |= wanted;
        }
        Ok(())
    }

    /// How many locations a type takes.
    fn size(&mut self, ty: Node<'_>) -> Checked<u64> {
        Ok(match ty.op() {
            Op::TypeArray => self.size(ty.element())?.saturating_mul(ty.length().unwrap_or(1)),
            Op::TypeMatrix => self.size(ty.element())? * u64::from(ty.count()),
            Op::TypeStruct => {
                if let Some(&size) = self.struct_sizes.get(&ty.index()) {
                    return Ok(size);
                }
                if ty.decorations_with_members().any(|own| own.kind() == Decoration::Location) {
                    return Err(fault!(
                        MISSING_LOCATION[4918],
                        "{} already has a location, so its members cannot",
                        ty
                    )
                    .related("the struct", ty));
                }
                let size = ty
                    .args_from(0)
                    .try_fold(0u64, |size, member| self.size(member).map(|own| size.saturating_add(own)))?;
                *self.struct_sizes.entry(ty.index()).or_insert(size)
            }
            _ if ty.is(NUMBERS) => 1 + u64::from(ty.width() == 64 && ty.count() > 2),
            _ if ty.holds(Contents::BUFFER_ADDRESS)
                || ty.op() == Op::TypeImage && ty.has(Capability::TileImageColorReadAccessEXT) =>
            {
                1
            }
            _ if ty.holds(Contents::IMAGE_OR_SAMPLER) && ty.has(Capability::BindlessTextureNV) => 1,
            _ => {
                return Err(fault!(MISSING_LOCATION, "{} cannot have a location", ty).related("the type", ty));
            }
        })
    }
}
