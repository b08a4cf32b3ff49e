fn shade(height: f32) -> vec4f {
    return vec4f(vec3f(height), 1.0);
}
