//! All the options that can change a verdict, as one value.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::pipeline::{PipelineOptions, Specialisation};
use crate::preprocessing::Preprocessor;
use crate::spirv::SpirvOptions;
use crate::wgsl::{Dialect, WeslOptions, WgslOptions};

/// All that can change the result of a check.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    pub spirv: SpirvOptions,
    pub wgsl: WgslOptions,
    pub wesl: WeslOptions,
    /// The values of specialisation constants, by id, as typed.
    pub spec_constants: BTreeMap<u32, String>,
    /// The sets of values from `[[specialisations]]`.
    pub sets: Vec<Specialisation>,
    pub root_signature: Option<PathBuf>,
    /// Reports also describe the entry points.
    pub describes: bool,
    /// The descriptions are only for devices, so they need not list the members of buffers.
    pub omits_members: bool,
    /// The descriptions are only for reflection, so they need not hold what instructions need of a device.
    pub omits_needs: bool,
    /// The file is a stage of a pipeline, so its descriptions also say how its outputs vary.
    pub is_linked: bool,
    /// Nobody will see a warning, so the analysis of divergence is left out.
    pub is_only_verdict: bool,
    /// A DXIL container is about to be signed, so its report has the right digest, and the present one is no fault.
    pub signs: bool,
    /// Those of [`LINTS`] that are asked for.
    pub lints: std::collections::BTreeSet<&'static str>,
    pub pipeline: PipelineOptions,
}

impl Options {
    /// naga_oil hands its result to wgpu, so it also chooses that dialect.
    pub fn set_preprocessor(&mut self, preprocessor: Preprocessor) {
        self.wesl.preprocessing.preprocessor = Some(preprocessor);
        if preprocessor == Preprocessor::NagaOil {
            self.wgsl.dialect = Dialect::Wgpu;
        }
    }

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

/// The rules that are not even looked for until they are asked for.
pub const LINTS: [&str; 12] = [
    "unused-variable",
    "unused-parameter",
    "unused-function",
    "unused-binding",
    "unused-import",
    "unknown-allow",
    "unchecked",
    "possible-fault",
    "missing-constant",
    "missing-definition",
    "unproven-index",
    "divergent-derivative",
];

impl Options {
    /// Whether a constant that has no value is a fault. Otherwise it stands for an unknown integer.
    pub fn needs_values(&self) -> bool {
        self.lints.contains("missing-constant") || self.lints.contains("missing-definition")
    }

    /// Makes a constant that has no value a fault.
    pub fn require_values(&mut self) {
        self.lints.extend(["missing-constant", "missing-definition"]);
    }

    /// Turns a rule on, if it is one of [`LINTS`].
    pub fn ask_for(&mut self, rule: &str) {
        self.lints.extend(LINTS.into_iter().find(|lint| shaderval_diagnostics::Rule::same_name(lint, rule)));
    }
}
