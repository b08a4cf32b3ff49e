//! Compares shaderval's verdict with those of its peers, on seeded mutations of valid modules and on generated ones.

mod arguments;
mod dxil;
mod judges;
mod layers;
mod mutate;
mod naga;
mod naga_oil;
mod oil_projects;
mod pipelines;
mod specialise;
mod spirv;
mod tally;
mod vulkan_pipelines;
mod wgsl;

use anyhow::Result;
pub use arguments::Arguments;
use judges::Judges;

use crate::process;

pub fn run(arguments: &Arguments) -> Result<()> {
    let judges = Judges {
        shaderval: process::shaderval(arguments.shaderval.as_deref())?,
        spirv_val: &arguments.spirv_val,
        scratch: tempfile::tempdir()?,
    };
    if let Some(prefix) = &arguments.layers {
        return layers::run(arguments, &judges, prefix);
    }
    match &arguments.tint {
        Some(dawn) if arguments.pipelines => pipelines::run(arguments, &judges, dawn),
        Some(tint) => wgsl::run(arguments, &judges, tint),
        None if arguments.dxil => dxil::run(arguments, &judges),
        None if arguments.naga => naga::run(arguments, &judges),
        None if arguments.naga_oil => naga_oil::run(arguments, &judges),
        None if arguments.specialisation => specialise::run(arguments, &judges),
        None => spirv::run(arguments, &judges),
    }
}
