// case: one set of letters
fn opaque(texel: vec4f) -> vec3f { return texel.rgb; }

// case: two sets of letters
fn opaque(texel: vec4f) -> vec3f { return texel.xgb; } // error: access

// case: a misspelt member
struct Light { power: f32 }
fn power_of(light: Light) -> f32 { return light.pwoer; } // error: access
