//! The formats that shaderval reads, and the options that can change a verdict.

mod format;
mod options;
mod packages;
mod paths;
mod pipeline;
mod preprocessing;
mod settings;
mod spirv;
mod style;
mod wgsl;

pub use format::Format;
pub use options::Options;
pub use packages::Packages;
pub use paths::{normal, normal_import};
pub use pipeline::{PipelineOptions, Specialisation};
pub use preprocessing::{Holder, ModuleIndex, Preprocessing, Preprocessor, inclusion_candidates};
pub use settings::{Setting, SettingKind};
pub use spirv::{Api, DescriptorLayout, SpirvLimits, SpirvOptions, TargetEnv};
pub use style::{Indent, Style};
pub use wgsl::{
    Dialect, Header, Manifest, Naga, Outline, Permutations, WeslOptions, WgslOptions, check_constant,
    check_name,
};
