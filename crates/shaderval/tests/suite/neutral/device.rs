//! A Vulkan device that has all that some shaders need, by the output of `requires`.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

/// These decide which modules are valid at all, so `requires` does not list them.
const RELAXATIONS: [&str; 6] = [
    "uniformBufferStandardLayout",
    "scalarBlockLayout",
    "workgroupMemoryExplicitLayoutScalarBlockLayout",
    "maintenance4",
    "maintenance8",
    "maintenance9",
];
const STAGES: &str = "ALL_GRAPHICS COMPUTE_BIT TASK_BIT MESH_BIT RAYGEN_BIT INTERSECTION_BIT ANY_HIT_BIT \
    CLOSEST_HIT_BIT MISS_BIT CALLABLE_BIT";

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn requirements(file: &Value) -> impl Iterator<Item = &Value> {
    items(&file["entry_points"]).flat_map(|entry| items(&entry["requires"]))
}

/// Whether a file is known to need nothing that its API lacks.
pub fn can_exist(file: &Value) -> bool {
    let is_possible = |need: &Value| match need["kind"].as_str() {
        Some("capability" | "extension") if file["language"] == "spirv" => need["enabled_by"].is_array(),
        kind => kind != Some("impossible"),
    };
    // The needs of a SPIR-V module are listed only with its entry points.
    let is_known = file["language"] != "spirv" || requirements(file).next().is_some();
    is_known && requirements(file).all(is_possible)
}

pub fn with_everything(files: &[Value]) -> Value {
    let mut features: Map<_, _> =
        RELAXATIONS.into_iter().map(|name| (name.to_owned(), json!(true))).collect();
    let mut extensions = Map::new();
    let mut properties = Map::new();
    let mut subgroup_operations = BTreeSet::new();
    for need in files.iter().flat_map(requirements) {
        let name = need["name"].as_str().unwrap_or_default();
        if need["kind"] == "limit" {
            properties.insert(name.to_owned(), json!(u64::MAX));
        } else if let Some((property, _stage)) = name.split_once(": ") {
            let stages = STAGES.split(' ').map(|stage| format!("VK_SHADER_STAGE_{stage}"));
            properties.insert(property.to_owned(), stages.collect());
        } else {
            // A word that names no feature does no harm.
            let means = items(&need["enabled_by"]).filter_map(Value::as_str).chain([name]);
            for word in means.flat_map(|words| words.split([' ', ','])) {
                if word.starts_with("VK_SUBGROUP_") {
                    subgroup_operations.insert(word);
                } else if word.starts_with("VK_") {
                    extensions.insert(word.to_owned(), json!(1));
                } else {
                    features.insert(word.to_owned(), json!(true));
                }
            }
        }
    }
    properties.insert("subgroupSupportedOperations".into(), json!(subgroup_operations));
    // Some names count only in the structure of one vendor.
    let of_each_vendor = |members| json!({ "KHR": members, "EXT": members, "NV": members });
    let all = json!({ "extensions": extensions, "features": of_each_vendor(features), "properties": of_each_vendor(properties) });
    json!({ "capabilities": { "all": all }, "profiles": { "all": { "api-version": "1.4.0", "capabilities": ["all"] } } })
}
