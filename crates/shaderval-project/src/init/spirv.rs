//! Chooses the target environment, and the layouts, that a repository's SPIR-V needs.

use shaderval_core::{Options, Worker};
use shaderval_diagnostics::{Language, counted};
use shaderval_pipeline::Need;

use super::draft::{Certainty, Draft, globs};
use super::inventory::{Inventory, Shader};

/// Each environment, with the minor number of the newest SPIR-V that it takes.
const VULKAN: [(&str, u32); 4] = [("vulkan1.0", 0), ("vulkan1.1", 3), ("vulkan1.2", 5), ("vulkan1.3", 6)];
/// The optional layouts, from the one that most devices have to the one that fewest do.
const LAYOUTS: [&str; 3] =
    ["uniform-buffer-standard-layout", "scalar-block-layout", "workgroup-scalar-block-layout"];

fn needs(module: &Shader) -> impl Iterator<Item = &Need> {
    let entries = module.report.engine().descriptions.iter().flat_map(|description| &description.entries);
    entries.flat_map(|entry| &entry.requirements).map(|requirement| &requirement.need)
}

/// Loosens the options for as long as that lets more modules pass.
struct Trial<'a> {
    worker: &'a Worker,
    options: Options,
    failing: Vec<&'a Shader>,
}

impl<'a> Trial<'a> {
    /// Takes those that pass with this option from the failing ones.
    fn passing_with(&mut self, name: &str, value: &str) -> Vec<&'a Shader> {
        let mut options = self.options.clone();
        if options.set(name, value).is_err() {
            return Vec::new();
        }
        self.failing.extract_if(.., |module| module.passes(self.worker, &options)).collect()
    }

    /// Keeps the option if it helps. Returns how many modules it does.
    fn adopt(&mut self, name: &str, value: &str) -> u64 {
        let passing = self.passing_with(name, value).len() as u64;
        if passing > 0 && self.options.set(name, value).is_ok() { passing } else { 0 }
    }
}

pub fn choose_environment(worker: &Worker, inventory: &Inventory, draft: &mut Draft) {
    let modules = inventory.shaders.iter().filter(|shader| shader.is_of(Language::Spirv));
    let is_for_graphics = |module: &&Shader| {
        let is_broken = !module.report.engine().diagnostics.is_empty();
        (is_broken || needs(module).next().is_some())
            && needs(module).all(|need| *need != Need::Capability("Kernel".into()))
    };
    let (shaders, others): (Vec<_>, Vec<_>) = modules.partition(is_for_graphics);
    let version = |need: &Need| if let Need::Version(minor) = *need { Some(minor) } else { None };
    let Some(newest) = shaders.iter().flat_map(|module| needs(module)).filter_map(version).max() else {
        return;
    };

    let mut environments = VULKAN.into_iter().filter(|&(_, takes)| takes >= newest).map(|(name, _)| name);
    let Some(mut environment) = environments.next() else { return };
    let mut remark = format!("SPIR-V up to 1.{newest}, which needs {environment}");
    let mut certainty = Certainty::Found;
    let mut trial = Trial { worker, options: Options::default(), failing: shaders.clone() };
    trial.passing_with("target-env", environment);
    for later in environments {
        let helped = trial.adopt("target-env", later);
        if helped > 0 {
            environment = later;
            certainty = Certainty::Guessed;
            remark = format!("the target is {later}, as earlier ones refuse {}", counted(helped, "file"));
        }
    }
    draft.add(certainty, remark, &format!("target-env = \"{environment}\""));
    let _ = trial.options.set("target-env", environment);
    for layout in LAYOUTS {
        let helped = trial.adopt(layout, "true");
        if helped > 0 {
            let remark =
                format!("the engine enables {layout}, as {} would fail without it", counted(helped, "file"));
            draft.add(Certainty::Guessed, remark, &format!("{layout} = true"));
        }
    }
    // Only these are certainly not Vulkan's. Any other that fails is left for `check` to report.
    if !others.is_empty() {
        let files = globs(
            others.iter().map(|module| &*module.input.path),
            shaders.iter().map(|module| &*module.input.path),
        );
        let remark = format!(
            "{} with kernels or no entry point, so not for Vulkan",
            counted(others.len() as u64, "file")
        );
        draft.add(
            Certainty::Guessed,
            remark,
            &format!("[[overrides]]\nfiles = {files}\ntarget-env = \"spv1.6\""),
        );
    }
}
