// args: --package other=other

// case: two wildcards give one name
// file: warm.wesl const TINT = 1; const HEAT = 1;
// file: cold.wesl const TINT = 2; private const HEAT = 2;
import package::{warm::*, cold::*}; // error: ambiguous-wildcard
const a = TINT;

// case: mended
// file: warm.wesl const TINT = 1; const HEAT = 1;
// file: cold.wesl const TINT = 2; private const HEAT = 2;
import package::{warm::*, cold::*};
const a = HEAT;

// case: two wildcards give one declaration
// file: base.wesl public const TINT = 1;
// file: again.wesl public import package::base::TINT;
import package::base::{*};
import package::again::*;
const a = TINT;

// case: a module that is not meant for it
// file: other/plain.wesl public const TINT = 1;
import other::plain::*; // error: unsupported-wildcard
const a = TINT;

// case: mended
// file: other/plain.wesl public const TINT = 1;
@diagnostic(off, unsupported_wildcard) import other::plain::*;
const a = TINT;

// case: a library's wildcard into another package
// args: --package other=other --package third=third
// file: third/all.wesl @!wildcardable; const TINT = 1;
// file: other/wide.wesl import third::all::*; const SHADE = TINT;
// error: cross-package-wildcard
const a = other::wide::SHADE;

// case: mended
// args: --package other=other --package third=third
// file: third/all.wesl @!wildcardable; const TINT = 1;
// file: other/narrow.wesl import third::all::TINT; const SHADE = TINT;
const a = other::narrow::SHADE;

// case: a declaration hides a wildcard's
// file: base.wesl public const TINT = 1;
import package::base::*;
const TINT = 2; // warning: wildcard-shadow
const_assert TINT == 2;

// case: mended
// file: base.wesl public const TINT = 1;
import package::base::*;
@diagnostic(off, wildcard_shadow) const TINT = 2;
const_assert TINT == 2;

// case: a wildcard would hide a built-in
@!wildcardable;
public fn saturate(x: f32) -> f32 { return x; } // warning: builtin-shadow

// case: mended
@!wildcardable;
diagnostic(off, builtin_shadow);
public fn saturate(x: f32) -> f32 { return x; }

// case: a wildcard prevails over a built-in
// file: own.wesl fn max(x: i32) -> i32 { return x; }
import package::own::*;
fn f() { _ = max(1); }

// case: a wildcard that leads nowhere matters once a name is missing
import package::nowhere::*; // error: missing-module
const a = TINT;

// case: mended
import package::nowhere::*;
const a = 1;

// case: a wildcard follows a module
import *; // error: unexpected-token

// case: mended
import package::base::*;
