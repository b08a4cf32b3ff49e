struct Vertex {
    @builtin(position) position: vec4f,
    @location(0) height: f32,
}

@vertex
fn main() -> Vertex {
    return Vertex(vec4f(), 0.5);
}
