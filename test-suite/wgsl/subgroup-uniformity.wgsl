// case: subgroup flow
enable subgroups;
@fragment fn main(@location(0) a: f32) { if a > 0 { _ = subgroupMax(a); } }
// error: subgroup-flow

// case: mended
enable subgroups;
@fragment fn main(@location(0) a: f32) { _ = subgroupMax(a); }

// case: subgroup argument
enable subgroups;
@fragment fn main(@location(0) a: f32) { _ = subgroupShuffleUp(a, u32(a)); }
// error: subgroup-argument

// case: mended
enable subgroups;
@fragment fn main(@location(0) a: f32) { _ = subgroupShuffleUp(a, 1); }

// case: a branch on the subgroup
enable subgroups;
@compute @workgroup_size(64) fn main(@builtin(subgroup_id) id: u32) { if id == 0 { _ = subgroupAdd(1); } }

// case: a branch on the invocation
enable subgroups;
@compute @workgroup_size(64) fn main(@builtin(subgroup_invocation_id) id: u32) { if id == 0 { _ = subgroupAdd(1); } } // error: subgroup-flow
