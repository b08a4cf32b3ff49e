import package::common::light::shade;

@fragment
fn main(@location(0) height: f32) -> @location(0) vec4f {
    return shade(height);
}
