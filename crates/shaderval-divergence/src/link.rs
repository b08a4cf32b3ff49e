//! Decides the indices that depend on a stage's inputs, by what the stages before write.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use shaderval_diagnostics::{Diagnostic, Place, Related};

/// Where one component passes from a stage to the next.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Address {
    /// Direct3D's semantic, in upper case. It is empty in Vulkan.
    pub semantic: String,
    /// The location, or the semantic's index.
    pub location: u32,
    pub component: u32,
}

/// How sure it is that a value differs within a draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Certainty {
    Uniform,
    Possible,
    Evident,
}

/// An output of a stage, with how it varies by itself and the inputs that it depends on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Output {
    pub address: Address,
    /// How it varies if the stage's inputs are uniform.
    pub own: Certainty,
    /// How it varies if one of these inputs evidently does.
    pub inputs: Vec<(Address, Certainty)>,
    /// Where it is written, and what makes it vary.
    pub steps: Vec<Related>,
}

/// An access whose index varies if an input does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OpenIndex {
    pub input: Address,
    /// A number that the same access has for all of its inputs.
    pub access: u32,
    /// The report if the input evidently varies, provided that this makes the index evidently vary.
    pub divergent: Option<Diagnostic>,
    /// The report if the index may vary, provided that such reports are asked for.
    pub unproven: Option<Diagnostic>,
}

/// What an entry point leaves to the stages beside it. It is empty unless the file is in a pipeline.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Varyings {
    pub(crate) outputs: Vec<Output>,
    pub(crate) indices: Vec<OpenIndex>,
}

impl Varyings {
    pub fn places_mut(&mut self) -> impl Iterator<Item = &mut Place> {
        let steps = self.outputs.iter_mut().flat_map(|output| &mut output.steps).map(|step| &mut step.place);
        let reports =
            self.indices.iter_mut().flat_map(|index| index.divergent.iter_mut().chain(&mut index.unproven));
        steps.chain(reports.flat_map(Diagnostic::places_mut))
    }
}

/// A fault of one stage, with the steps of its proof that lie in earlier ones. Stages are given by their positions.
pub struct LinkedFault<'a> {
    pub stage: usize,
    /// Tells the stage's accesses apart.
    pub access: u32,
    pub diagnostic: &'a Diagnostic,
    pub earlier: Vec<(usize, &'a Related)>,
}

/// The stages are in the order in which they run.
pub fn link<'a>(stages: &[&'a Varyings]) -> Vec<LinkedFault<'a>> {
    let mut faults = Vec::new();
    let mut given = FxHashMap::<&Address, (Certainty, Vec<(usize, &Related)>)>::default();
    for (stage, varyings) in stages.iter().enumerate() {
        let input = |address| given.get(address).cloned().unwrap_or((Certainty::Possible, Vec::new()));
        let mut worst = FxHashMap::<u32, (Certainty, LinkedFault<'_>)>::default();
        for index in &varyings.indices {
            let (certainty, earlier) = input(&index.input);
            let (certainty, diagnostic) = match (certainty, &index.divergent, &index.unproven) {
                (Certainty::Evident, Some(divergent), _) => (Certainty::Evident, divergent),
                (Certainty::Evident | Certainty::Possible, _, Some(unproven)) => {
                    (Certainty::Possible, unproven)
                }
                _ => continue,
            };
            if worst.get(&index.access).is_none_or(|&(known, _)| known < certainty) {
                worst.insert(
                    index.access,
                    (certainty, LinkedFault { stage, access: index.access, diagnostic, earlier }),
                );
            }
        }
        let mut found: Vec<_> = worst.into_iter().collect();
        found.sort_unstable_by_key(|&(access, _)| access);
        faults.extend(found.into_iter().map(|(_, (_, fault))| fault));

        let outputs = varyings.outputs.iter().map(|output| {
            let passed = output.inputs.iter().map(|(address, most)| {
                let (certainty, earlier) = input(address);
                (certainty.min(*most), earlier)
            });
            let (certainty, earlier) = passed
                .chain([(output.own, Vec::new())])
                .max_by_key(|&(certainty, _)| certainty)
                .expect("it has its own");
            (
                &output.address,
                (certainty, output.steps.iter().map(|step| (stage, step)).chain(earlier).collect()),
            )
        });
        given = outputs.collect();
    }
    faults
}
