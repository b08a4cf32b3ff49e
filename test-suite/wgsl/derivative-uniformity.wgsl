// case: before the branch
@fragment fn main(@location(0) x: f32) { let slope = dpdx(x); if x > 0 { return; } }

// case: after the branch
@fragment fn main(@location(0) x: f32) { if x > 0 { return; } let slope = dpdx(x); } // error: derivative-uniformity

// case: filtered to a warning
@diagnostic(warning, derivative_uniformity)
@fragment fn main(@location(0) x: f32) { if x > 0 { _ = dpdx(x); } } // warning: derivative-uniformity

// case: a swizzle that overwrites the whole vector
@fragment fn main(@location(0) x: f32) { var v = vec2(x); v.yx = vec2(1); if v.x > 0 { _ = dpdx(x); } }
