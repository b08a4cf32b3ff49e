// case: a branch on the workgroup
@compute @workgroup_size(64) fn main(@builtin(workgroup_id) group: vec3u) {
    if group.x == 0 { workgroupBarrier(); }
}

// case: a branch on the invocation
@compute @workgroup_size(64) fn main(@builtin(local_invocation_index) lane: u32) {
    if lane == 0 { workgroupBarrier(); } // error: uniformity
}

// case: through a pointer and two calls
fn wait_if(flag: ptr<function, bool>) { if *flag { wait(); } }
fn wait() { workgroupBarrier(); }
@compute @workgroup_size(64) fn main(@builtin(local_invocation_index) lane: u32) {
    var is_first = lane == 0;
    wait_if(&is_first); // error: uniformity
}
