//! Each phase with the earlier ones already done, then a whole check, and a check after one edit.

use benches::{bench_edits, bench_phases};
use criterion::{Criterion, criterion_group, criterion_main};
use shaderval_options::Format;

const FUNCTIONS: usize = 200;

/// A chain of functions that each loop, branch, sample and call the next. Only the first uses `edit`.
fn module(edit: usize) -> Vec<u8> {
    let mut text = format!(
        "@group(0) @binding(0) var image: texture_2d<f32>;\n@group(0) @binding(1) var linear: sampler;\n\
        fn blur{FUNCTIONS}(at: vec2f) -> vec4f {{ return vec4(at, at); }}\n\
        @fragment fn main(@location(0) at: vec2f) -> @location(0) vec4f {{ return blur0(at) * {edit}; }}\n"
    );
    for n in 0..FUNCTIONS {
        text += &format!(
            "fn blur{n}(at: vec2f) -> vec4f {{\n    var sum = blur{}(at.yx * 0.5);\n    for (var i = 0; i < {n}; i++) {{\n        \
            let texel = textureSample(image, linear, at + vec2(f32(i), sqrt(2.0)));\n        \
            if dot(texel.rgb, vec3(0.3, 0.6, 0.1)) > 0.5 {{ sum = mix(sum, texel, 0.25); }}\n    }}\n    return sum;\n}}\n",
            n + 1
        );
    }
    text.into_bytes()
}

fn wgsl(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("wgsl");
    bench_phases(&mut group, |_, _| Some(&shaderval_wgsl::Wgsl), Format::Wgsl, &module(0));
    bench_edits(&mut group, "a.wgsl", module);
}

criterion_group!(benches, wgsl);
criterion_main!(benches);
