// args: --link
@group(0) @binding(0) var<uniform> offset: vec4f;
@vertex fn place() -> @builtin(position) vec4f { return offset; }
@fragment fn shade() { _ = tint; }

// case: a buffer and a sampler at one binding
@group(0) @binding(0) var tint: sampler;  // error: link-resource

// case: a binding each
@group(0) @binding(1) var tint: sampler;

// case: two uniform buffers at one binding
@group(0) @binding(0) var<uniform> tint: f32;
