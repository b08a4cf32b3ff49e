// args: --constant LIGHTS=4

// case: a constant that is given
import constants::LIGHTS;
var<private> lights: array<vec4f, LIGHTS>;

// case: a module that is not there
import package::lighting::shade; // error: import
fn main() { shade(); }

// case: an import that is not used need lead nowhere
import package::lighting::shade;

// case: an import that is switched off
@if(LIT) import package::lighting::shade;
@else import constants::{LIGHTS as count};
const lights = count;

// case: an unknown package
const a = engine::PI; // error: import

// case: a constant that is not given
const a = constants::SHADOWS; // error: import

// case: above the package
const a = super::super::x::y; // error: import

// case: a package is no value
import constants;
const a = constants::LIGHTS;
const b = package::constants; // error: import

// case: a path with comments, in a template
var<private> a: array<u32, constants /* c */ :: LIGHTS>;
