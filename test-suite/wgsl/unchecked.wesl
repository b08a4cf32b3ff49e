// args: --warn unchecked

// case: a template's hole
@group(0) @binding(0) var image: texture_storage_2d<##FORMAT##, write>; // warning: unchecked

// case: mended
// args: --warn unchecked --placeholder ##FORMAT##=rgba8unorm
@group(0) @binding(0) var image: texture_storage_2d<##FORMAT##, write>;

// case: the declarations around a hole are checked
fn gain() -> f32 { return {{ GAIN }}; } // warning: unchecked
fn count() -> u32 { return 1.5; } // error: wrong-type

// case: a constant that nobody gave may size an array, or name a binding
@group(constants::GROUP) @binding(0) var<uniform> lights: array<vec4f, constants::LIGHTS>;
fn first() -> vec4f { return lights[0]; }

// case: such a constant may be a vector
fn width() -> f32 { return constants::RESOLUTION.x; } // warning: unchecked
