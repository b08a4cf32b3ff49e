// args: --link
struct Frame { wind: vec4f, tint: vec4f }
@group(0) @binding(0) var<uniform> frame: Frame;
@vertex fn place() -> @builtin(position) vec4f { return frame.tint; }
@fragment fn shade() { _ = view; }

// case: a member that one stage lacks, before one that both have
struct View { tint: vec4f }
@group(0) @binding(0) var<uniform> view: View;  // warning: link-member

// case: the first members only
struct View { wind: vec4f }
@group(0) @binding(0) var<uniform> view: View;
