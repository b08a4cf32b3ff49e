//! The sets of overrides that a shader is checked under.

use shaderval_options::{Options, WgslOptions};
use shaderval_pipeline::{Description, Values};

use crate::describe::describe;
use crate::resolve::Resolved;
use crate::shader::Shader;

/// Each with the values that its set of `[[specialisations]]` gives.
pub fn sets(options: &Options) -> Vec<(WgslOptions, Values)> {
    let mut sets = Vec::<(WgslOptions, Values)>::new();
    for set in options.specialisations() {
        let values = set.overrides.clone().into_iter().filter(|_| !options.sets.is_empty()).collect();
        let of_set = WgslOptions {
            pipeline: options.wgsl.pipeline || !set.overrides.is_empty(),
            overrides: set.overrides,
            ..options.wgsl
        };
        if sets.last().is_none_or(|(last, _)| *last != of_set) {
            sets.push((of_set, values));
        }
    }
    sets
}

/// The options that a shader is described under. Overrides with no given value take their defaults.
pub fn describing(options: &WgslOptions) -> WgslOptions {
    WgslOptions { pipeline: true, ..options.clone() }
}

/// All values that a description holds for. `choice` gives the features of the shader's permutation.
pub fn case(options: &WgslOptions, choice: Values) -> Values {
    choice.into_iter().chain(options.overrides.clone()).collect()
}

/// `omits_members` leaves out the members of buffers, which no device asks about.
pub fn description(
    shader: Shader,
    options: &WgslOptions,
    choice: Values,
    omits_members: bool,
) -> Description {
    describe(&Resolved::new(shader, &describing(options)), case(options, choice), omits_members)
}
