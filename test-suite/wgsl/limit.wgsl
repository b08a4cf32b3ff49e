// case: deep blocks
fn f() «256 × {»«256 × }» // error: deep-blocks

// case: mended
fn f() {}

// case: deep expression
const a = «512 × !»true; // error: deep-expression

// case: mended
const a = true;

// case: deep type
alias A = «256 × array<»f32«256 × ,1>»; // error: deep-type

// case: mended
alias A = array<f32, 1>;

// case: type size
alias A = array<vec4f, 1000000000>; // error: type-size

// case: mended
alias A = array<vec4f, 1000000>;

// case: abstract array size
const a = array(«31 × 1,»1);
const b = array(«31 × a,»a);
const c = array(«31 × b,»b);
const d = array(«32 × c,»c);
// error: abstract-array-size

// case: mended
const a = array(«31 × 1u,»1);
const b = array(«31 × a,»a);
const c = array(«31 × b,»b);
const d = array(«32 × c,»c);

// case: too many parameters
fn f(«256 × p#:u32,») {} // error: too-many-parameters

// case: mended
fn f(p: array<u32, 256>) {}

// case: too many members
struct S { «16384 × m#:u32,» } // error: too-many-members

// case: mended
struct S { m: array<u32, 16384> }

// case: a large array
alias Samples = array<vec4f, 1000000>;

// case: an array of 16 GB
alias Samples = array<vec4f, 1000000000>; // error: type-size

// case: a file that includes itself
// args: --preprocessor include
// file: mirror.wgsl #include "mirror.wgsl"
// error: deep-inclusion
#include "mirror.wgsl"

// case: mended
// args: --preprocessor include
// file: glass.wgsl #import glass
#include "glass.wgsl"

// case: deep condition
// args: --preprocessor include
#if «65 × !»FOG // error: deep-condition
#endif

// case: mended
// args: --preprocessor include
#if !FOG
#endif

// case: definitions that multiply
// args: --preprocessor include
#define A «4000 × 1111111111»
#define B «30 × A »
#define C «30 × B »
C // error: large-expansion

// case: mended
// args: --preprocessor include
#define A 1
const B = A;

// case: too many tokens
fn f() { «131073 × ;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;» } // error: too-many-tokens

// case: mended
fn f() { ; }
