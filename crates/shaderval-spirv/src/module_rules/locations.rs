//! Locations and components of inputs and outputs (Vulkan, "Location and Component Assignment").

use rustc_hash::FxHashMap;
use shaderval_spirv_syntax::Index;
use shaderval_stages::Stage;

use super::prelude::*;

rules! {
    language: Spirv, spec: "Vulkan: Location and Component Assignment";

    /// An input or output that is no built-in has a Location: either the variable, or each member of its
    /// block, but not both.
    MISSING_LOCATION = "missing-location", aliases: vuids![4916, 4917, 4918, 4919], codes: {
        /// Only a fragment shader's output has an Index.
        INDEX_NOT_ON_FRAGMENT_OUTPUT = "index-not-on-fragment-output";
        /// A struct of built-ins is decorated Block.
        BUILT_INS_NOT_BLOCK = "built-ins-not-block";
        /// An input or an output that is no block has a Location.
        VARIABLE_WITHOUT_LOCATION = "variable-without-location";
        /// If a block's variable has no Location, each member has one.
        MEMBER_WITHOUT_LOCATION = "member-without-location";
        /// If a variable has a Location, its members have none.
        MEMBER_WITH_SECOND_LOCATION = "member-with-second-location";
        /// An input or an output holds numbers.
        TYPE_WITHOUT_LOCATION = "type-without-location";
    };

    /// No two inputs, and no two outputs, of an entry point share a component of a location.
    ///
    /// A matrix or an array takes a location for each column or element, and a 64-bit vector of three or four
    /// components takes two.
    LOCATION_OVERLAP = "location-overlap", aliases: vuids![8721, 8722, 8723], codes: {
        /// No component of a location is taken twice.
        LOCATION_TAKEN = "location-taken";
        /// A tile image has a Location.
        TILE_IMAGE_WITHOUT_LOCATION = "tile-image-without-location";
    };
}

/// No device has nearly so many; those beyond are not compared.
const MOST_LOCATIONS: u64 = 4096;

const MOST_STREAMS: u32 = 64;

/// Locations that are numbered apart.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Space {
    Input,
    /// The number is that of a geometry shader's stream, and 0 in other stages.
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

fn space_of(stage: Stage, variable: Node<'_>) -> Checked<Space> {
    let storage = variable.storage_class();
    let index = variable.decoration_value(Decoration::Index);
    let is_colour = storage == StorageClass::Output && stage == Stage::Fragment;
    ensure!(
        index.is_none() || is_colour,
        INDEX_NOT_ON_FRAGMENT_OUTPUT,
        "only a fragment shader's output has an Index"
    );
    let is_patch = variable.is_decorated(Decoration::Patch);
    Ok(match storage {
        StorageClass::TileImageEXT => Space::TileImage,
        StorageClass::Output if index == Some(1) => Space::SecondColor,
        StorageClass::Output if is_patch => Space::PatchOutput,
        StorageClass::Output if stage == Stage::Geometry => {
            Space::Output(variable.decoration_value(Decoration::Stream).unwrap_or(0).min(MOST_STREAMS))
        }
        StorageClass::Output => Space::Output(0),
        _ if is_patch => Space::PatchInput,
        _ => Space::Input,
    })
}

/// Whether its outermost array has an element for each vertex, and so takes no locations.
fn has_vertex_array(stage: Stage, variable: Node<'_>) -> bool {
    let is_input = variable.storage_class() != StorageClass::Output;
    match stage {
        Stage::TessellationControl => !variable.is_decorated(Decoration::Patch),
        Stage::TessellationEvaluation => is_input && !variable.is_decorated(Decoration::Patch),
        Stage::Geometry => is_input,
        _ => variable.is_decorated(Decoration::PerVertexKHR),
    }
}

impl Assignment {
    fn variable(&mut self, stage: Stage, variable: Node<'_>) -> Checked {
        if variable.is_decorated(Decoration::BuiltIn) {
            return Ok(());
        }
        let space = space_of(stage, variable)?;
        let ty = variable.data_type();
        let ty = if has_vertex_array(stage, variable) { ty.without_array() } else { ty };
        if ty.op() == Op::TypeStruct && ty.holds(Contents::BUILT_IN) {
            let fault = || {
                fault!(BUILT_INS_NOT_BLOCK[4919], "a struct of built-ins must be decorated Block")
                    .related("the struct", ty)
            };
            return if ty.is_decorated(Decoration::Block) { Ok(()) } else { Err(fault()) };
        }
        match variable.decoration_value(Decoration::Location) {
            Some(location) => {
                self.take(space, ty, location, variable.decoration_value(Decoration::Component).unwrap_or(0))
            }
            None if space == Space::TileImage => {
                fail!(TILE_IMAGE_WITHOUT_LOCATION[8723], "a tile image needs a Location")
            }
            None if ty.is_decorated(Decoration::Block) => self.members(space, ty),
            None => fail!(
                VARIABLE_WITHOUT_LOCATION[if ty.op() == Op::TypeStruct { 4917 } else { 4916 }],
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
                    MEMBER_WITHOUT_LOCATION[4919],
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
        let count = self.size(ty)?;
        let leaf = ty.without_arrays();
        // The components that one element takes, over its one or two locations.
        let components =
            if leaf.is(NUMBERS) { (leaf.count() << u32::from(leaf.width() == 64)).min(8) } else { 4 };
        let pattern = ((1u16 << components) - 1) << if leaf.is(NUMBERS) { component.min(3) } else { 0 };
        let locations = u64::from(first)..u64::from(first).saturating_add(count).min(MOST_LOCATIONS);
        let position = self.taken.iter().position(|(known, _)| *known == space).unwrap_or_else(|| {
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
                LOCATION_TAKEN[vuid],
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
                if ty.decorations_with_members().any(|decorated| decorated.kind() == Decoration::Location) {
                    return Err(fault!(
                        MEMBER_WITH_SECOND_LOCATION[4918],
                        "{} already has a location, so its members cannot",
                        ty
                    )
                    .related("the struct", ty));
                }
                let size = ty
                    .args_from(0)
                    .try_fold(0u64, |size, member| self.size(member).map(|part| size.saturating_add(part)))?;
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
                return Err(
                    fault!(TYPE_WITHOUT_LOCATION, "{} cannot have a location", ty).related("the type", ty)
                );
            }
        })
    }
}
