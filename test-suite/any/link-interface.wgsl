// args: --link
struct Surface { @builtin(position) position: vec4f, @location(0) uv: vec2f }
@vertex fn place() -> Surface { return Surface(); }

// case: another type
@fragment fn shade(@location(0) @interpolate(flat) cell: vec4i) {}  // error: link-type

// case: the same type
@fragment fn shade(@location(0) uv: vec2f) {}

// case: an output that nothing reads
@fragment fn shade() {}

// case: a location that nothing writes
@fragment fn shade(@location(1) uv: vec2f) {}  // error: link-no-output

// case: another interpolation
@fragment fn shade(@location(0) @interpolate(linear) uv: vec2f) {}  // error: link-decoration

// case: the default interpolation, spelt out
@fragment fn shade(@location(0) @interpolate(perspective, center) uv: vec2f) {}
