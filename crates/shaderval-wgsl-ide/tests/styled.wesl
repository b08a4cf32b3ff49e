// The head of the file.

import package::light::{Light, shade as lit};
@if(FOG && !(A || B))
import package::fog;
enable f16, subgroups;
diagnostic(off, derivative_uniformity);

alias Row = array<vec2<f32>, 4>;
const_assert 1 < 2;
@group(0) @binding(0) var<storage, read_write> rows: array<Row>;

struct Input {
    // Above a member.
    @builtin(position) at: vec4f, // Beside it.

    @if(FOG) @location(0) @interpolate(flat, first) depth: f32,
}

const TURN = mat2x2f(
    0, -1,
    1, 0,
);

@if(FOG) {
    const DENSITY = 0.5;
} @else {
    const DENSITY = 0.0;
}

fn blend(
    first_colour_of_the_two: vec3f,
    second_colour_of_the_two: vec3f,
    share: ptr<function, f32>,
) -> vec3f {
    return first_colour_of_the_two * (1 - *share) * DENSITY
        + second_colour_of_the_two * *share * package::light::GAIN;
}

@compute @workgroup_size(8, 8)
fn main() {
    var sum = normalize(vec3f(
        lit(/* index */ 0),
        rows[0][1].y,
        -f32(true),
    ));

    for (var i = 0; i < 4; i++) {
        if i == 0 {
            continue;
        } else if (i & 1) == 0 {
            sum.x += 1;
        } else {
            // Nothing yet.
        }
    }
    for (;;) {}
    switch 1 {
        case 0, 1: {
            discard;
        }
        default {}
    }
    loop {
        @if(FOG) _ = &sum;
        continuing {
            break if true;
        }
    }
}
