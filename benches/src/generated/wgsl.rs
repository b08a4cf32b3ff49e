//! A fragment shader: a chain of functions that each read a block, sample, loop and branch.

use super::Recipe;

const DECLARATIONS: &str = "// Lights a surface.
struct Light {
    position: vec3<f32>,
    radius: f32,
}

struct Scene {
    view: mat4x4<f32>,
    lights: array<Light, LIGHT_COUNT>,
    flags: u32,
}

struct Surface {
    @builtin(position) position: vec4f,
    @location(0) texture_coordinates: vec2f,
}

const LIGHT_COUNT = 4u;
const LUMINANCE = vec3(0.3, 0.6, 0.1);
@group(0) @binding(0) var<uniform> scene: Scene;
@group(0) @binding(1) var image: texture_2d<f32>;
@group(0) @binding(2) var linear: sampler;
@group(1) @binding(0) var<storage, read_write> counts: array<u32>;
var<private> tint: vec4<f32> = vec4<f32>(1.0);

@fragment
fn main(surface: Surface) -> @location(0) vec4f {
    return shade0(surface.texture_coordinates) * surface.position.w;
}
";

/// `@` stands for the function's number, `#` for its constant, and `CALL` for the call of the next.
const FUNCTION: &str = "
// Adds each light that is near enough to what the next function gives.
fn shade@(at: vec2f) -> vec4f {
    var sum@ = CALL;
    let seen = (scene.view * vec4<f32>(at, 0.0, 1.0)).xyz;
    for (var i = 0u; i < LIGHT_COUNT; i++) {
        let light = scene.lights[i];
        let texel = textureSample(image, linear, at + vec2(f32(i), sqrt(2.0)));
        let distance_to_light: f32 = length(light.position - seen);
        if dot(texel.rgb, LUMINANCE) > 0.5 && distance_to_light < light.radius * #.0 {
            sum@ = mix(sum@, texel * tint, clamp(1.0 / distance_to_light, 0.0, 1.0));
        } else if (scene.flags & (1u << i)) != 0u {
            counts[i] += 1u;
        }
    }
    sum@.a = max(-sum@.a, select(0.25, 1.0, seen.z >= 0.0));
    return sum@;
}
";

pub fn text(recipe: Recipe) -> Vec<u8> {
    let mut text = DECLARATIONS.to_owned();
    for n in 0..recipe.functions {
        let call = match n + 1 {
            next if next < recipe.functions => format!("shade{next}(at.yx * 0.5)"),
            _ => "vec4(at, at)".to_owned(),
        };
        let numbered = FUNCTION.replace('@', &n.to_string()).replace('#', &recipe.constant(n).to_string());
        text += &numbered.replace("CALL", &call);
    }
    text.into_bytes()
}
