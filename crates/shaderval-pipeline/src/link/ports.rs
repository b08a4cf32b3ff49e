//! Matches one stage's inputs with the outputs of the stage before.

use rustc_hash::FxHashMap;
use shaderval_diagnostics::Code;
use shaderval_stages::Stage;

use super::mismatch::Linker;
use crate::anchor::Anchor;
use crate::interface::{Api, Port, Rate, Scalar, Type};
use crate::need::Need;
use crate::rules;

/// No device has nearly so many locations.
const MOST_LOCATIONS: u64 = 1024;
const COMPONENTS_OF_LOCATION: u64 = 4;

/// Direct3D finds an output by its semantic, and the others by its place.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Address<'a> {
    Semantic(&'a str),
    Place { location: u32, component: u32 },
}

/// One 32-bit component, counted from the first of location 0, among those of patches or of the rest.
type Slot = (bool, u64);

struct Difference {
    code: &'static Code,
    vuid: u32,
    of_input: String,
    of_output: String,
}

impl Port {
    fn address(&self) -> Address<'_> {
        match &self.semantic {
            Some(semantic) => Address::Semantic(semantic),
            None => Address::Place { location: self.location, component: self.component },
        }
    }

    fn is_of_patch(&self) -> bool {
        self.rate == Rate::Patch
    }

    /// The components that it fills, each with its scalar. `None` if it holds a struct, or is too large.
    fn slots(&self) -> Option<Vec<(Slot, Scalar)>> {
        let mut vectors = 1u64;
        let mut ty = &self.ty;
        while let Type::Array(element, length) = ty {
            vectors = vectors.saturating_mul(*length);
            ty = element;
        }
        let (columns, rows, scalar) = match *ty {
            Type::Vector(width, scalar) => (1, width, scalar),
            Type::Matrix(columns, rows, scalar) => (columns, rows, scalar),
            _ => return None,
        };
        let components = u64::from(rows) * u64::from(scalar.bits().div_ceil(32));
        let stride = components.next_multiple_of(COMPONENTS_OF_LOCATION);
        let vectors = vectors.saturating_mul(columns.into());
        let first = u64::from(self.location) * COMPONENTS_OF_LOCATION + u64::from(self.component);
        (vectors.saturating_mul(stride.max(1)) <= MOST_LOCATIONS * COMPONENTS_OF_LOCATION).then(|| {
            let starts = (0..vectors).map(|vector| first + vector * stride);
            starts
                .flat_map(|start| start..start + components)
                .map(|slot| ((self.is_of_patch(), slot), scalar))
                .collect()
        })
    }
}

/// Judges an input that has no output of its own shape by the components that it reads, as Vulkan's layers do.
fn by_slots(input: &Port, written: &FxHashMap<Slot, Scalar>) -> Option<(&'static Code, u32)> {
    let slots = input.slots()?;
    let unsigned =
        |scalar: &Scalar| if let Scalar::Signed(bits) = *scalar { Scalar::Unsigned(bits) } else { *scalar };
    let has_other_scalar = slots
        .iter()
        .any(|(slot, scalar)| written.get(slot).is_some_and(|given| unsigned(given) != unsigned(scalar)));
    Some(if has_other_scalar {
        (&rules::OTHER_TYPE, 7754)
    } else if slots.iter().all(|(slot, _)| written.contains_key(slot)) {
        (&rules::OTHER_SHAPE, 7754)
    } else {
        (&rules::NO_OUTPUT, 8743)
    })
}

/// Whether the input is a vector, and the vectors of the output, or of its elements, are longer.
fn has_longer_vectors(output: &Port, input: &Port) -> bool {
    let element = if let Type::Array(element, _) = &output.ty { element } else { &output.ty };
    matches!((element, &input.ty), (Type::Vector(written, _), Type::Vector(read @ 2.., _)) if written > read)
}

impl Linker<'_> {
    pub(super) fn check_ports(&mut self, producer: usize, consumer: usize) {
        let stages = self.stages;
        let given = &stages[producer].outputs;
        let outputs: FxHashMap<_, _> =
            given.iter().rev().map(|port| ((port.is_of_patch(), port.address()), port)).collect();
        let written = std::cell::LazyCell::new(|| {
            given
                .iter()
                .take(MOST_LOCATIONS as usize)
                .filter_map(Port::slots)
                .flatten()
                .collect::<FxHashMap<_, _>>()
        });
        let from = self.name(producer);
        for input in &stages[consumer].inputs {
            let find = |is_of_patch| outputs.get(&(is_of_patch, input.address()));
            let output = find(input.is_of_patch()).or(find(!input.is_of_patch()));
            let difference = match output {
                Some(output) => self.difference(input, output, stages[producer].stage),
                None => (!input.is_optional).then(|| Difference {
                    code: &rules::NO_OUTPUT,
                    vuid: 8743,
                    of_input: format!("`{}`", input.ty),
                    of_output: "no output that begins".into(),
                }),
            };
            let Some(Difference { mut code, mut vuid, of_input, of_output }) = difference else { continue };
            let is_of_type = code == &rules::NO_OUTPUT || code == &rules::OTHER_TYPE;
            if self.api == Api::Vulkan && is_of_type && output.is_none_or(|output| output.slots().is_some()) {
                (code, vuid) = by_slots(input, &written).unwrap_or((code, vuid));
            }
            if code == &rules::NO_OUTPUT && input.is_unused {
                code = &rules::UNREAD_INPUT;
            }
            let message = format!(
                "is {of_input} at {} of the {} shader, but the {from} shader has {of_output} there",
                input.where_it_is(),
                self.name(consumer)
            );
            let is_also_longer =
                code == &rules::OTHER_SHAPE && output.is_some_and(|output| has_longer_vectors(output, input));
            for (code, vuid) in
                [(code, vuid)].into_iter().chain(is_also_longer.then_some((&rules::LINK_VECTOR_SIZE, 6817)))
            {
                let mismatch = self.add(code, (consumer, input.anchor), message.clone()).citing(vuid);
                mismatch.unless = (code == &rules::LINK_VECTOR_SIZE).then(|| Need::feature("maintenance4"));
                match output {
                    Some(output) => {
                        mismatch.against((producer, output.anchor), format!("the {from} shader's output"))
                    }
                    None => mismatch.against((producer, Anchor::ENTRY), format!("the {from} shader")),
                };
            }
        }
    }

    /// Direct3D needs the two signatures of patch constants to be the same, so a domain shader may leave none out.
    pub(super) fn check_patch_constants(&mut self, hull: usize, domain: usize) {
        let stages = self.stages;
        let is_taken = |output: &&Port| {
            stages[domain].inputs.iter().any(|input| input.is_of_patch() && input.semantic == output.semantic)
        };
        if let Some(output) =
            stages[hull].outputs.iter().find(|output| output.is_of_patch() && !is_taken(output))
        {
            let message =
                format!("lacks the patch constant {}, which the hull shader has", output.where_it_is());
            let mismatch = self.add(&rules::PATCH_CONSTANTS, (domain, Anchor::ENTRY), message);
            mismatch.help = Some("give the domain shader the hull shader's struct of patch constants".into());
            mismatch.against((hull, output.anchor), "the hull shader's patch constant");
        }
    }

    fn difference(&self, input: &Port, output: &Port, producer: Stage) -> Option<Difference> {
        let differ = |code, vuid, word: &dyn Fn(&Port) -> String| {
            Some(Difference { code, vuid, of_input: word(input), of_output: word(output) })
        };
        let type_of = |port: &Port| format!("`{}`", port.ty);
        let mut is_longer = false;
        match (&input.ty, &output.ty) {
            (&Type::Vector(read, taken), &Type::Vector(written, given))
                if taken == given && read != written =>
            {
                match self.api {
                    _ if read > written => return differ(&rules::NO_OUTPUT, 8743, &type_of),
                    Api::Direct3D if !input.is_of_patch() => {}
                    Api::Vulkan if read > 1 => is_longer = true,
                    _ => return differ(&rules::OTHER_TYPE, 7754, &type_of),
                }
            }
            (read, written) if read != written => return differ(&rules::OTHER_TYPE, 7754, &type_of),
            _ => {}
        }
        // Direct3D's pixel shader does not say which of its inputs belong to a primitive.
        let is_by_name = self.api == Api::Direct3D && producer == Stage::Mesh;
        let word: fn(&Port) -> String = if input.rate != output.rate && !is_by_name {
            |port| format!("a value for each {}", format!("{:?}", port.rate).to_lowercase())
        } else if input.interpolation.is_some() && input.interpolation != output.interpolation {
            |port| format!("`@interpolate({})`", port.interpolation.as_deref().unwrap_or_default())
        } else if (input.location, input.component) != (output.location, output.component) && !is_by_name {
            |port| format!("register {}, column {}", port.location, port.component)
        } else {
            return if is_longer { differ(&rules::LINK_VECTOR_SIZE, 6817, &type_of) } else { None };
        };
        differ(&rules::OTHER_DECORATION, 8746, &word)
    }
}
