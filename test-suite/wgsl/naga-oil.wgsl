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

// case: a uniform that relies on an imported `@align`
// file: fog.wgsl struct Band { depth: f32 } struct Fog { near: Band, @align(16) density: f32 }
@group(0) @binding(0) var<uniform> mist: fog::Fog; // error: layout-lost-in-import

// case: mended
// file: padded_fog.wgsl struct Band { depth: f32, padding: vec3f } struct Fog { near: Band, density: f32 }
@group(0) @binding(0) var<uniform> mist: padded_fog::Fog;

// case: the module's own uniform keeps its layout until another file names it
// file: haze.wgsl struct Wide { @size(16) a: f32 } @group(0) @binding(0) var<uniform> all: array<Wide, 2>; fn first() -> f32 { return all[0].a; }
fn through_the_module() -> f32 { return haze::first(); }
fn directly() -> f32 { return haze::all[0].a; } // error: layout-lost-in-import

// case: a module's function takes the struct as it was declared
// file: wind.wgsl struct Gust { a: f32, @align(16) b: f32 } fn calm() -> Gust { return Gust(); } fn force(gust: Gust) {}
fn blow() {
    wind::force(wind::calm());
    wind::force(wind::Gust()); // error: layout-lost-in-import
    var kept = wind::calm(); // error: layout-lost-in-import
}

// case: what else is left out
// file: tides.wgsl const ROOT = sqrt(2.0); override height = 1.0; struct Tide { a: f32 } alias Flood = Tide;
fn rise() -> f32 {
    var flood: tides::Flood; // error: left-out-of-module
    let root = tides::ROOT; // error: left-out-of-module
    return tides::height; // error: left-out-of-module
}

// case: a module's `enable` does not serve the importer
// file: halves.wgsl enable f16; fn wide() -> f32 { return f32(1h); } fn narrow() -> f16 { return 1h; }
fn sum() -> f32 { return halves::wide() + f32(2h); } // error: missing-enable

// case: unless an imported signature needs it
// file: halves.wgsl enable f16; fn wide() -> f32 { return f32(1h); } fn narrow() -> f16 { return 1h; }
fn sum() -> f16 { return halves::narrow() + 2h; }

// case: a feature is no number
// args: --preprocessor naga-oil --feature SHADOWS --constant CASCADES=4
#if SHADOWS == 1 // error: incomparable-values
#endif
#if CASCADES == 4u // error: incomparable-values
#endif

// case: a wrong kind of number is refused even where nothing calls it
// file: idle.wgsl fn used() {} fn unused() { var sum = 0.0; sum = 1u; }
// error: wrong-type
fn work() { idle::used(); }
