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
