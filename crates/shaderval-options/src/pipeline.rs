//! The options that ask whether a shader will run. All are off by default.

use std::collections::BTreeMap;
use std::path::PathBuf;

/// What is done with the descriptions of shaders. No query reads these.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct PipelineOptions {
    pub link: bool,
    /// If there are any, only entry points of these names are linked.
    pub entries: Vec<String>,
    /// Each as typed, with the folder that a path in it starts from.
    pub devices: Vec<(String, PathBuf)>,
    /// The features of Vulkan that the engine turns on, whether or not a shader needs them.
    pub enabled_features: Vec<String>,
    /// The path of a layout or its JSON text, with the folder that a path starts from.
    pub layout: Option<(String, PathBuf)>,
}

/// One set of values for a pipeline.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Specialisation {
    pub spec_constants: BTreeMap<u32, String>,
    pub overrides: BTreeMap<String, String>,
}
