// args: --preprocessor naga-oil

// case: a member that ends in a digit
// file: mesh.wgsl struct Vertex { uv1: vec2f }
// error: renamed-in-module
var<private> corner: mesh::Vertex;

// case: mended
// file: fine_mesh.wgsl struct Vertex { uv_b: vec2f, uv1_: vec2f, type_: u32 }
var<private> corner: fine_mesh::Vertex;

// case: the shader's own members may have any name
struct Vertex { uv1: vec2f }

// case: an alias in a module
// file: colours.wgsl alias Colour = vec3f; fn black() -> Colour { return Colour(); }
// error: alias-in-module
fn paint() -> vec3f { return colours::black(); }

// case: mended
// file: plain_colours.wgsl fn black() -> vec3f { return vec3f(); }
fn paint() -> vec3f { return plain_colours::black(); }

// case: a constant with no type
// file: angles.wgsl const TURN = 6.28;
const half = angles::TURN / 2; // error: left-out-of-module

// case: mended
// file: typed_angles.wgsl const TURN: f32 = 6.28;
const half = typed_angles::TURN / 2;

// case: a member with the name of an import
// file: camera.wgsl var<private> view: mat4x4f;
#import camera::view
struct Portal { view: mat4x4f } // error: member-named-as-import
fn both(portal: Portal) -> mat4x4f { return portal.view * view; }

// case: mended
// file: camera.wgsl var<private> view: mat4x4f;
#import camera::view
struct Portal { other_view: mat4x4f }
fn both(portal: Portal) -> mat4x4f { return portal.other_view * view; }

// case: an extension after an import
// file: camera.wgsl var<private> view: mat4x4f;
#import camera::view
enable f16; // error: directive-after-imports
fn first() -> f16 { return f16(view[0][0]); }

// case: mended
// file: camera.wgsl var<private> view: mat4x4f;
enable f16;
#import camera::view
fn first() -> f16 { return f16(view[0][0]); }

// case: a name that is imported in vain may be declared
// file: camera.wgsl var<private> view: mat4x4f;
#import camera::{view, zoom}
const zoom = 2.0;
fn zoomed() -> mat4x4f { return view * zoom; }
