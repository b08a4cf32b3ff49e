// case: barrier flow
@compute @workgroup_size(8) fn main(@builtin(local_invocation_id) id: vec3u) { if id.x == 0 { storageBarrier(); } } // error: barrier-flow

// case: mended
@compute @workgroup_size(8) fn main(@builtin(workgroup_id) id: vec3u) { if id.x == 0 { storageBarrier(); } }

// case: barrier argument
var<workgroup> a: array<u32, 8>;
@compute @workgroup_size(8) fn main(@builtin(local_invocation_index) i: u32) { _ = workgroupUniformLoad(&a[i]); }
// error: barrier-argument

// case: mended
var<workgroup> a: array<u32, 8>;
@compute @workgroup_size(8) fn main(@builtin(local_invocation_index) i: u32) { _ = workgroupUniformLoad(&a[0]); }

// case: a branch on the workgroup
@compute @workgroup_size(64) fn main(@builtin(workgroup_id) group: vec3u) {
    if group.x == 0 { workgroupBarrier(); }
}

// case: a branch on the invocation
@compute @workgroup_size(64) fn main(@builtin(local_invocation_index) lane: u32) {
    if lane == 0 { workgroupBarrier(); } // error: barrier-flow
}

// case: through a pointer and two calls
fn wait_if(flag: ptr<function, bool>) { if *flag { wait(); } }
fn wait() { workgroupBarrier(); }
@compute @workgroup_size(64) fn main(@builtin(local_invocation_index) lane: u32) {
    var is_first = lane == 0;
    wait_if(&is_first); // error: barrier-argument
}

// case: a barrier counts where derivatives do not
diagnostic(off, derivative_uniformity);
fn wait() { workgroupBarrier(); }
@compute @workgroup_size(64) fn main(@builtin(local_invocation_index) lane: u32) {
    if lane == 0 { wait(); } // error: barrier-flow
}
