//! The arguments of `cargo xtask differential`.

use std::path::PathBuf;

use anyhow::Result;

#[derive(clap::Args)]
pub struct Arguments {
    /// How many mutations to make
    #[arg(long, default_value_t = 10_000)]
    pub count: usize,
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    /// The suites whose valid modules are mutated
    #[arg(long, default_values = ["spirv-real", "spirv-suite"])]
    pub suite: Vec<String>,
    #[arg(long, default_value = "spirv-val")]
    pub spirv_val: PathBuf,
    /// Mutate the shaders of wgsl-real instead, and ask Tint: the folder where `npm install webgpu` was run
    #[arg(long, value_name = "FOLDER")]
    pub tint: Option<PathBuf>,
    /// With --tint: generate pipelines instead, for each device that Dawn has, and ask it to create them
    #[arg(long, requires = "tint")]
    pub pipelines: bool,
    /// Generate modules and specialise them instead, and ask the spirv-opt beside spirv-val first
    #[arg(long, conflicts_with = "tint")]
    pub specialisation: bool,
    /// Generate Vulkan pipelines instead, and ask the validation layers: the environment that layers.py takes
    #[arg(long, value_name = "FOLDER", conflicts_with_all = ["tint", "specialisation"])]
    pub layers: Option<PathBuf>,
    /// Ask each release of naga instead, about wgsl-cts and about mutations of wgsl-real
    #[arg(long, group = "naga_kind", conflicts_with_all = ["tint", "specialisation", "layers"])]
    pub naga: bool,
    /// Generate projects of several modules instead, and ask naga_oil
    #[arg(long, group = "naga_kind", conflicts_with_all = ["tint", "specialisation", "layers"])]
    pub naga_oil: bool,
    /// Edit DXIL instead, and ask Microsoft's validator, in the folder that DXC_PREFIX names. With `--count 0`, ask
    /// about the shaders as they are
    #[arg(long, conflicts_with_all = ["tint", "specialisation", "layers", "naga_kind"])]
    pub dxil: bool,
    /// With --dxil: a folder of shaders to start from [default: the valid cases of dxil-real and dxil-suite]
    #[arg(long, value_name = "FOLDER", requires = "dxil")]
    pub shaders: Option<PathBuf>,
    /// The program of xtask/naga-peer, or for --naga-oil of benches/preprocessors/peer [default: a fresh release build]
    #[arg(long, requires = "naga_kind")]
    peer: Option<PathBuf>,
    /// The binary to test [default: a fresh release build]
    #[arg(long)]
    pub shaderval: Option<PathBuf>,
    /// Where an example of each kind of disagreement is written
    #[arg(long, default_value = "target/differential")]
    pub out: PathBuf,
    /// Write the examples as they were found
    #[arg(long)]
    pub no_shrink: bool,
}

impl Arguments {
    /// The program that was given, or else a build of the crate in `folder`.
    pub fn peer(&self, folder: &str, name: &str) -> Result<PathBuf> {
        self.peer.clone().map_or_else(|| crate::permutations::peer(folder, name), Ok)
    }
}
