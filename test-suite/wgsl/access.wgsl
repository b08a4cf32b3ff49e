// case: index type
fn f(v: vec2f) { _ = v[1.0]; } // error: index-type

// case: mended
fn f(v: vec2f) { _ = v[1]; }

// case: not indexable
fn f(v: f32) { _ = v[0]; } // error: not-indexable

// case: mended
fn f(v: vec2f) { _ = v[0]; }

// case: no members
fn f(v: f32) { _ = v.x; } // error: no-members

// case: mended
fn f(v: vec2f) { _ = v.x; }

// case: unknown member
const a = modf(1.5).fraction; // error: unknown-member

// case: mended
const a = modf(1.5).fract;

// case: swizzle length
fn f(v: vec2f) { _ = v.xyxyx; } // error: swizzle-length

// case: mended
fn f(v: vec2f) { _ = v.xyxy; }

// case: swizzle letters
fn f(v: vec2f) { _ = v.st; } // error: swizzle-letters

// case: mended
fn f(v: vec2f) { _ = v.xy; }

// case: swizzle range
fn f(v: vec2f) { _ = v.z; } // error: swizzle-range

// case: mended
fn f(v: vec3f) { _ = v.z; }

// case: one set of letters
fn opaque(texel: vec4f) -> vec3f { return texel.rgb; }

// case: two sets of letters
fn opaque(texel: vec4f) -> vec3f { return texel.xgb; } // error: swizzle-letters

// case: a misspelt member
struct Light { power: f32 }
fn power_of(light: Light) -> f32 { return light.pwoer; } // error: unknown-member
