// args: --package other=other

// case: a private constant
// file: noise.wesl private const SEED = 7; const GRAIN = SEED;
const a = package::noise::SEED; // error: private-declaration

// case: mended
// file: noise.wesl private const SEED = 7; const GRAIN = SEED;
const a = package::noise::GRAIN;

// case: a helper of another package
// file: other/maths.wesl const HALF = 0.5; public const ONE = 2 * HALF;
const a = other::maths::HALF; // error: not-public

// case: mended
// file: other/maths.wesl const HALF = 0.5; public const ONE = 2 * HALF;
const a = other::maths::ONE;

// case: a package that marks nothing public shows all
// file: other/old.wesl const HALF = 0.5;
const a = other::old::HALF;

// case: passing on what is not public
// file: inner.wesl const HIDDEN = 1; public const SHOWN = 2;
public import package::inner::HIDDEN; // error: widening-import

// case: mended
// file: inner.wesl const HIDDEN = 1; public const SHOWN = 2;
public import package::inner::SHOWN;

// case: a name that is passed on is the same declaration
// file: other/types.wesl public struct Mesh { size: u32 }
// file: other/prelude.wesl public import super::types::Mesh as M;
const a: other::types::Mesh = other::prelude::M(1);

// case: an alias that opens a struct
struct Mesh { size: u32 }
alias Local = Mesh;
public alias Shared = Local; // error: widening-alias
public alias Meshes = array<Mesh, 4>;

// case: mended
public struct Mesh { size: u32 }
alias Local = Mesh;
public alias Shared = Local;
public alias Meshes = array<Mesh, 4>;

// case: a private resource
@group(0) @binding(0) private var<uniform> time: f32; // error: private-interface
private var<private> seed: u32;
private override scale = 1.0;

// case: mended
@group(0) @binding(0) var<uniform> time: f32;
private var<private> seed: u32;
private override scale = 1.0;

// case: a resource that the root does not show
// file: clock.wesl @group(0) @binding(0) public var<uniform> time: f32;
// warning: hidden-interface
import package::clock::time;
@compute @workgroup_size(1) fn main() { _ = time; }

// case: mended
// file: clock.wesl @group(0) @binding(0) public var<uniform> time: f32;
public import package::clock::time;
@compute @workgroup_size(1) fn main() { _ = time; }

// case: an entry point that is passed on is checked
// file: passes.wesl @vertex public fn corner() -> @builtin(position) vec4f { @if(!A) discard; return vec4f(); }
// error: fragment-only
public import package::passes::corner;
