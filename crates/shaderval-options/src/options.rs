use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::pipeline::{PipelineOptions, Specialisation};
use crate::spirv::SpirvOptions;
use crate::wgsl::{WeslOptions, WgslOptions};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    pub spirv: SpirvOptions,
    pub wgsl: WgslOptions,
    pub wesl: WeslOptions,
    /// By id, as typed.
    pub spec_constants: BTreeMap<u32, String>,
    /// From `[[specialisations]]`.
    pub sets: Vec<Specialisation>,
    pub root_signature: Option<PathBuf>,
    /// Reports also describe the entry points.
    pub describes: bool,
    pub pipeline: PipelineOptions,
}

impl Options {
    /// The sets of values to check under. The options' own values hold in each, and prevail.
    pub fn specialisations(&self) -> Vec<Specialisation> {
        let complete = |set: &Specialisation| {
            let mut set = set.clone();
            set.spec_constants.extend(self.spec_constants.clone());
            set.overrides.extend(self.wgsl.overrides.clone());
            set
        };
        if self.sets.is_empty() {
            vec![complete(&Specialisation::default())]
        } else {
            self.sets.iter().map(complete).collect()
        }
    }
}
