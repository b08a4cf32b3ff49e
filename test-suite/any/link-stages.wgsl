// args: --link
@vertex fn place() -> @builtin(position) vec4f { return vec4f(); }
@fragment fn day() {}

// case: two fragment shaders
@fragment fn night() {}  // error: link-stage-twice

// case: one of them named
// args: --link --entry night
@fragment fn night() {}

// case: a name that no entry point has
// args: --link --entry days
// error: link-selection
