// case: a branch on the subgroup
enable subgroups;
@compute @workgroup_size(64) fn main(@builtin(subgroup_id) id: u32) { if id == 0 { _ = subgroupAdd(1); } }

// case: a branch on the invocation
enable subgroups;
@compute @workgroup_size(64) fn main(@builtin(subgroup_invocation_id) id: u32) { if id == 0 { _ = subgroupAdd(1); } } // error: subgroup-uniformity
