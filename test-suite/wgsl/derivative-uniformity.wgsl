// case: derivative flow
fn f(a: f32) -> f32 { return dpdx(a); }
@fragment fn main(@location(0) a: f32) { if a > 0 { _ = f(a); } }
// error: derivative-flow

// case: mended
fn f(a: f32) -> f32 { return dpdx(a); }
@fragment fn main(@location(0) a: f32) { _ = f(a); }

// case: derivative argument
fn f(a: f32) { if a > 0 { _ = dpdx(a); } }
@fragment fn main(@location(0) a: f32) { f(a); }
// error: derivative-argument

// case: mended
fn f(a: f32) { if a > 0 { _ = dpdx(a); } }
@fragment fn main(@location(0) a: f32) { f(1); }

// case: before the branch
@fragment fn main(@location(0) x: f32) { let slope = dpdx(x); if x > 0 { return; } }

// case: after the branch
@fragment fn main(@location(0) x: f32) { if x > 0 { return; } let slope = dpdx(x); } // error: derivative-flow

// case: filtered to a warning
@diagnostic(warning, derivative_uniformity)
@fragment fn main(@location(0) x: f32) { if x > 0 { _ = dpdx(x); } } // warning: derivative-flow

// case: a swizzle that overwrites the whole vector
@fragment fn main(@location(0) x: f32) { var v = vec2(x); v.yx = vec2(1); if v.x > 0 { _ = dpdx(x); } }

// case: an attribute turns on what a directive has turned off
diagnostic(off, derivative_uniformity);
fn is_dark(shade: f32) -> bool { return shade < 0.5; }
@fragment @diagnostic(error, derivative_uniformity) fn main(@location(0) shade: f32) {
    if is_dark(shade) { _ = dpdx(shade); } // error: derivative-flow
}
