// case: a binding at another number
// args: --layout {"version":1,"entry_points":[{"bindings":[{"set":0,"binding":1,"kind":"uniform-buffer"}]}]}
@group(0) @binding(0) var<uniform> tint: vec4f;  // error: host-binding-missing
@fragment fn shade() { _ = tint; }

// case: the same number
// args: --layout {"version":1,"entry_points":[{"bindings":[{"set":0,"binding":0,"kind":"uniform-buffer"}]}]}
@group(0) @binding(0) var<uniform> tint: vec4f;
@fragment fn shade() { _ = tint; }

// case: a binding for the vertex stage
// args: --layout {"version":1,"entry_points":[{"stages":["vertex"],"bindings":[{"set":0,"binding":0,"kind":"uniform-buffer"}]}]}
@group(0) @binding(0) var<uniform> tint: vec4f;  // error: host-binding-hidden
@fragment fn shade() { _ = tint; }

// case: one for both stages
// args: --layout {"version":1,"entry_points":[{"stages":["vertex","fragment"],"bindings":[{"set":0,"binding":0,"kind":"uniform-buffer"}]}]}
@group(0) @binding(0) var<uniform> tint: vec4f;
@fragment fn shade() { _ = tint; }

// case: a sampler for a buffer
// args: --layout {"version":1,"entry_points":[{"bindings":[{"set":0,"binding":0,"kind":"sampler"}]}]}
@group(0) @binding(0) var<uniform> tint: vec4f;  // error: host-binding-kind
@fragment fn shade() { _ = tint; }

// case: a buffer
// args: --layout {"version":1,"entry_points":[{"bindings":[{"set":0,"binding":0,"kind":"uniform-buffer"}]}]}
@group(0) @binding(0) var<uniform> tint: vec4f;
@fragment fn shade() { _ = tint; }

// case: a buffer for reading only
// args: --layout {"version":1,"entry_points":[{"bindings":[{"set":0,"binding":0,"kind":"storage-buffer","access":"read"}]}]}
@group(0) @binding(0) var<storage, read_write> tint: vec4f;  // error: host-binding-access
@fragment fn shade() { _ = tint; }

// case: one that may be written
// args: --layout {"version":1,"entry_points":[{"bindings":[{"set":0,"binding":0,"kind":"storage-buffer","access":"read-write"}]}]}
@group(0) @binding(0) var<storage, read_write> tint: vec4f;
@fragment fn shade() { _ = tint; }

// case: a member that the host packs tightly
// args: --layout {"version":1,"entry_points":[{"bindings":[{"set":0,"binding":0,"kind":"uniform-buffer","members":[{"name":"gain","offset":0},{"name":"color","offset":4}]}]}]}
struct Tint { gain: f32, color: vec3f }
@group(0) @binding(0) var<uniform> tint: Tint;  // error: host-member
@fragment fn shade() { _ = tint; }

// case: one that it aligns
// args: --layout {"version":1,"entry_points":[{"bindings":[{"set":0,"binding":0,"kind":"uniform-buffer","members":[{"name":"gain","offset":0},{"name":"color","offset":16}]}]}]}
struct Tint { gain: f32, color: vec3f }
@group(0) @binding(0) var<uniform> tint: Tint;
@fragment fn shade() { _ = tint; }

// case: an attribute that is not supplied
// args: --layout {"version":1,"entry_points":[{"inputs":[{"location":0}]}]}
@vertex fn place(@location(1) at: vec4f) -> @builtin(position) vec4f { return at; }  // error: host-vertex-attribute

// case: one that is
// args: --layout {"version":1,"entry_points":[{"inputs":[{"location":1,"type":"vec3<f32>"}]}]}
@vertex fn place(@location(1) at: vec4f) -> @builtin(position) vec4f { return at; }

// case: integers for floats
// args: --layout {"version":1,"entry_points":[{"inputs":[{"location":0,"type":"vec4<u32>"}]}]}
@vertex fn place(@location(0) at: vec4f) -> @builtin(position) vec4f { return at; }  // error: host-vertex-attribute

// case: floats
// args: --layout {"version":1,"entry_points":[{"inputs":[{"location":0,"type":"vec4<f32>"}]}]}
@vertex fn place(@location(0) at: vec4f) -> @builtin(position) vec4f { return at; }

// case: a cube for a flat texture
// args: --layout {"version":1,"entry_points":[{"bindings":[{"set":0,"binding":0,"kind":"texture","texture":{"dimension":"cube"}}]}]}
@group(0) @binding(0) var map: texture_2d<f32>;  // error: host-texture
@fragment fn shade() { _ = map; }

// case: a flat texture
// args: --layout {"version":1,"entry_points":[{"bindings":[{"set":0,"binding":0,"kind":"texture","texture":{"dimension":"2d"}}]}]}
@group(0) @binding(0) var map: texture_2d<f32>;
@fragment fn shade() { _ = map; }

// case: a name at another binding
// args: --layout {"version":1,"entry_points":[{"bindings":[{"name":"mask","set":0,"binding":0,"kind":"texture"},{"name":"map","set":0,"binding":1,"kind":"texture"}]}]}
@group(0) @binding(0) var map: texture_2d<f32>;  // error: host-name-moved
@fragment fn shade() { _ = map; }

// case: a name that is new
// args: --layout {"version":1,"entry_points":[{"bindings":[{"name":"mask","set":0,"binding":0,"kind":"texture"},{"name":"noise","set":0,"binding":1,"kind":"texture"}]}]}
@group(0) @binding(0) var map: texture_2d<f32>;
@fragment fn shade() { _ = map; }

// case: a workgroup of half the size
// args: --layout {"version":1,"entry_points":[{"workgroup_size":[64,1,1]}]}
@compute @workgroup_size(32) fn cull() {}  // error: host-setting

// case: one of the same size
// args: --layout {"version":1,"entry_points":[{"workgroup_size":[32,1,1]}]}
@compute @workgroup_size(32) fn cull() {}

// case: a buffer that is only read, in a slot that may be written
// args: --layout {"version":1,"entry_points":[{"bindings":[{"set":0,"binding":0,"kind":"storage-buffer","access":"read-write"}]}]}
@group(0) @binding(0) var<storage, read> total: u32;  // error: host-binding-access
@fragment fn shade() { _ = total; }

// case: a buffer that may be written there
// args: --layout {"version":1,"entry_points":[{"bindings":[{"set":0,"binding":0,"kind":"storage-buffer","access":"read-write"}]}]}
@group(0) @binding(0) var<storage, read_write> total: u32;
@fragment fn shade() { _ = total; }

// case: a texture in a slot that may be read and written
// args: --layout {"version":1,"entry_points":[{"bindings":[{"set":0,"binding":0,"kind":"storage-texture","access":"read-write"}]}]}
@group(0) @binding(0) var image: texture_storage_2d<r32float, read>;  // error: host-binding-access
@fragment fn shade() { _ = image; }

// case: a texture that is only written there
// args: --layout {"version":1,"entry_points":[{"bindings":[{"set":0,"binding":0,"kind":"storage-texture","access":"read-write"}]}]}
@group(0) @binding(0) var image: texture_storage_2d<r32float, write>;
@fragment fn shade() { _ = image; }

// case: an output of another kind of number than its attachment
// args: --layout {"version":1,"entry_points":[{"outputs":[{"location":0,"type":"vec4<f32>"}]}]}
@fragment fn shade() -> @location(0) u32 { return 1; }  // error: host-varying

// case: an output of the same kind
// args: --layout {"version":1,"entry_points":[{"outputs":[{"location":0,"type":"vec4<f32>"}]}]}
@fragment fn shade() -> @location(0) f32 { return 1; }

// case: a part for two stages lists attributes, and not the fragment shader's inputs
// args: --layout {"version":1,"entry_points":[{"stages":["vertex","fragment"],"inputs":[{"name":"uv","location":1,"type":"u32"}]}]}
@fragment fn shade(@location(0) uv: vec2f, @location(1) fog: f32) {}

// case: another default
// args: --layout {"version":1,"entry_points":[{"constants":[{"name":"gain","type":"f32","default":"2"}]}]}
override gain: f32 = 3;
@fragment fn shade() { _ = gain; }  // error: host-setting

// case: the same default
// args: --layout {"version":1,"entry_points":[{"constants":[{"name":"gain","type":"f32","default":"2"}]}]}
override gain: f32 = 2;
@fragment fn shade() { _ = gain; }

// case: a default that follows from another override is not compared
// args: --override base=5 --layout {"version":1,"entry_points":[{"constants":[{"name":"gain","type":"f32","default":"2"}]}]}
override base: f32 = 1;
override gain: f32 = base * 2;
@fragment fn shade() { _ = gain; }
