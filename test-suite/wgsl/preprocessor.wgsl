// args: --preprocessor include --constant LIGHTS=4 --constant SCALE=0.5 --feature FOG --deny missing-definition

// case: a condition without its name
#ifdef // error: malformed-directive
#endif

// case: mended
#ifdef FOG
#endif

// case: one end too many
#ifdef FOG
#endif
#endif // error: unopened-branch

// case: mended
#ifdef FOG
#endif

// case: two alternatives
#ifdef FOG
#else
#else // error: unopened-branch
#endif

// case: mended
#ifdef FOG
#else
#endif

// case: no end
#ifndef FOG // error: unclosed-branch

// case: mended
#ifndef FOG
#endif

// case: a placeholder with no value
const COUNT = #{SHADOWS}u; // error: missing-definition

// case: mended
const COUNT = #{LIGHTS}u;

// case: a float in a condition
#if SCALE > 1 // error: incomparable-values
#endif

// case: mended
#if LIGHTS > 1
#endif

// case: a misspelt file
// file: sides.wgsl const SIDES = 4;
#include "side.wgsl" // error: missing-include

// case: mended
// file: sides.wgsl const SIDES = 4;
#include "sides.wgsl"

// case: a combination that the author forbids
#if defined(FOG) && LIGHTS < 8
#error fog needs more lights // error: error-directive
#endif

// case: mended
#if defined(FOG) && LIGHTS < 2
#error fog needs more lights
#endif

// case: a definition in a module
// args: --preprocessor naga-oil
// file: defining.wgsl #define STEPS 4
// error: define-in-module
const STEPS = defining::STEPS;

// case: mended
// args: --preprocessor naga-oil
// file: steps.wgsl const STEPS: u32 = #{COUNT};
#define COUNT 4
const STEPS = steps::STEPS;

// case: naga_oil compares only what has a value
// args: --preprocessor naga-oil --constant LIGHTS=4u --deny missing-definition
#if SHADOWS >= 3 // error: missing-definition
const_assert #LIGHTS == 4 && #{LIGHTS}u == 4u;
#endif

// case: mended
// args: --preprocessor naga-oil --constant LIGHTS=4u
#if LIGHTS >= 3
const_assert #LIGHTS == 4 && #{LIGHTS}u == 4u;
#endif

// case: each form of condition
#ifdef RAIN
const_assert false;
#else ifndef FOG
const_assert false;
#elif !(LIGHTS == 4) || defined RAIN || UNKNOWN
const_assert false;
#else if LIGHTS >= 0x4 && FOG == true
const TAKEN = #SCALE;
#else
const_assert false;
#endif
const_assert TAKEN == 0.5;

// case: a condition may cut through any syntax
#ifdef FOG
fn shade(depth: f32) -> f32 { let fog = depth
#else
fn shade() -> f32 { let fog = 0.0
#endif
    * 2; return fog; }
const_assert LIGHT_4 == 1;
const LIGHT_#{LIGHTS} = 1;

// case: a comment holds no directive
/*
#include "nothing.wgsl"
*/
const A = 1; // #{NOTHING}

// case: a definition stands for its value until it is undefined
#define WIDTH (HALF + HALF)
#define HALF 4
const_assert WIDTH == 8;
#undef HALF
const HALF = 1;
const_assert WIDTH == 2;

// case: a file is imported once, and included each time
// file: edges.wgsl const EDGES = 4;
// file: step.wgsl total += EDGES;
#import edges
#import "edges.wgsl";
fn count() { var total = 0;
    #include <step.wgsl>
    #include <step.wgsl>
}

// case: a macro with parameters cannot be judged
#define TWICE(x) (x + x) // error: unsupported

// case: mended
#define TWICE 2

// case: a prelude declares, and the shader may still enable
// args: --prelude engine.wgsl
// file: engine.wgsl const TIME = 1.0;
enable f16;
const NOW = f16(DATE); // error: undeclared-name

// case: mended
// args: --prelude engine.wgsl
// file: engine.wgsl const TIME = 1.0;
enable f16;
const NOW = f16(TIME);

// case: a prelude that is not there
// args: --prelude nothing.wgsl
// error: missing-include
const NOW = 1;

// case: each form of naga_oil's import
// args: --preprocessor naga-oil
// file: sky/sun.wgsl const HEIGHT: i32 = 1; const SIZE: i32 = 2; virtual fn glow() -> f32 { return 1; }
#import sky::sun
#import sky::{
    sun as star,
    sun::{HEIGHT as H, SIZE},
};
#import "sky/sun.wgsl"::HEIGHT as QUOTED, "sky/sun.wgsl" as file
#import sky::sun HEIGHT, glow
#import never::used
const_assert sun::HEIGHT + star::HEIGHT + H + SIZE + QUOTED + file::SIZE + HEIGHT + sky::sun::SIZE == 11;
override fn sun::glow() -> f32 { return 2 * glow(); }

// case: naga_oil's import comes before its use
// args: --preprocessor naga-oil
// file: moon.wgsl const PHASE: i32 = 1;
const NOW = PHASE;
#import moon::PHASE // error: late-import

// case: mended
// args: --preprocessor naga-oil
// file: moon.wgsl const PHASE: i32 = 1;
#import moon::PHASE
const NOW = PHASE;

// case: an entry point of a module is a plain function
// args: --preprocessor naga-oil
// file: quad.wgsl @vertex fn corner(@builtin(vertex_index) n: u32) -> @builtin(position) vec4f { return vec4f(); }
@vertex fn main() -> @builtin(position) vec4f { return quad::corner(0); }

// case: naga_oil reads all of a module, but validates only what is called
// args: --preprocessor naga-oil
// file: whole.wgsl const USED: i32 = 1; fn misspelt() { _ = USDE; } fn mistyped() -> u32 { return 1f; }
// error: undeclared-name
// warning: wrong-type
const A = whole::USED;

// case: naga_oil's modules import each other
// args: --preprocessor naga-oil
// file: hen.wgsl const AGE = 1i; const OTHER = egg::AGE;
// file: egg.wgsl const AGE = hen::AGE;
// error: import-circle
const A = hen::AGE;

// case: an override of a plain function
// args: --preprocessor naga-oil
// file: lamp.wgsl fn glow() {} virtual fn shine() {}
override fn lamp::glow() {} // error: not-virtual

// case: mended
// args: --preprocessor naga-oil
// file: lamp.wgsl fn glow() {} virtual fn shine() {}
override fn lamp::shine() {}

// case: an override with another parameter
// args: --preprocessor naga-oil
// file: lamp.wgsl fn glow() {} virtual fn shine() {}
override fn lamp::shine(power: f32) {} // error: override-signature

// case: mended
// args: --preprocessor naga-oil
// file: lamp.wgsl fn glow() {} virtual fn shine() {}
override fn lamp::shine() {}

// case: naga_oil has no #elif
// args: --preprocessor naga-oil
#ifdef FOG
#elifdef RAIN // error: malformed-directive
#endif

// case: naga_oil reads one word of a definition
// args: --preprocessor naga-oil
#define WIDTH 16;
#define SCALE 0.5
const_assert #{WIDTH} == 16 && #{SCALE} == 0;

// case: naga_oil compares no number with a truth value
// args: --preprocessor naga-oil --constant LIGHTS=4
#if LIGHTS == true // error: incomparable-values
#endif

// case: a number is never defined
// args: --preprocessor naga-oil
#ifdef 0
float unfinished;
#endif
