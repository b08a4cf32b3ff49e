// args: --constant LIGHTS=4 --deny missing-constant

// case: unknown package
const a = constnats::LIGHTS; // error: unknown-package

// case: mended
const a = constants::LIGHTS;

// case: super outside package
const a = super::super::x::y; // error: super-outside-package

// case: mended
const a = constants::LIGHTS;

// case: path keyword
const a = package::x::super::y; // error: path-keyword

// case: mended
const a = constants::LIGHTS;

// case: missing module
const a = package::lighting::LIGHTS; // error: missing-module

// case: mended
const a = constants::LIGHTS;

// case: unreadable module
// file: shapes.wesl const SIDES = 4;
// file: latin.wesl const SIDES = 4; /* côté */
const a = package::latin::SIDES; // error: unreadable-module

// case: mended
// file: shapes.wesl const SIDES = 4;
// file: latin.wesl const SIDES = 4; /* côté */
const a = package::shapes::SIDES;

// case: missing declaration
// file: shapes.wesl const SIDES = 4;
const a = package::shapes::SIDE; // error: missing-declaration

// case: mended
// file: shapes.wesl const SIDES = 4;
const a = package::shapes::SIDES;

// case: not a module
const a = constants::LIGHTS::x; // error: not-a-module

// case: mended
const a = constants::LIGHTS;

// case: not a declaration
// file: shapes.wesl const SIDES = 4;
const a = package::shapes; // error: not-a-declaration

// case: mended
// file: shapes.wesl const SIDES = 4;
const a = package::shapes::SIDES;

// case: missing constant
const a = constants::SHADOWS; // error: missing-constant

// case: mended
const a = constants::LIGHTS;

// case: a constant that is given
import constants::LIGHTS;
var<private> lights: array<vec4f, LIGHTS>;

// case: a module that is not there
import package::lighting::shade; // error: missing-module
fn main() { shade(); }

// case: an import that is not used need lead nowhere
import package::lighting::shade;

// case: an import that is switched off
@if(LIT) import package::lighting::shade;
@else import constants::{LIGHTS as count};
const lights = count;

// case: an unknown package
const a = engine::PI; // error: unknown-package

// case: a constant that is not given
const a = constants::SHADOWS; // error: missing-constant

// case: above the package
const a = super::super::x::y; // error: super-outside-package

// case: a package is no value
import constants;
const a = constants::LIGHTS;
const b = package::constants; // error: missing-module

// case: a path with comments, in a template
var<private> a: array<u32, constants /* c */ :: LIGHTS>;

// case: a name that is passed on in a circle
// file: ping.wesl public import package::pong::BALL;
// file: pong.wesl public import package::ping::BALL;
const a = package::ping::BALL; // error: import-circle

// case: mended
// file: serve.wesl public import package::racket::BALL;
// file: racket.wesl public const BALL = 1;
const a = package::serve::BALL;

// case: a declaration and a module share a name
// file: sky.wesl fn fog(depth: f32) -> f32 { return exp(-depth); }
// file: sky/fog.wesl const DENSITY = 0.2;
import package::sky::fog;
fn f() { _ = fog(fog::DENSITY); }

// case: an import and a declaration share a name that nothing uses
// file: shapes.wesl const SIDES = 4;
import package::shapes::SIDES; // error: repeated-global
const SIDES = 3;
@compute @workgroup_size(1) fn main() {}
