//! What only Direct3D asks of layouts and of pipelines.

use serde_json::{Value, json};

use crate::common::{Project, Run};

/// `entry` has the signatures, the resources and the properties of `main`.
fn module(model: &str, entry: &str, rest: &str) -> String {
    format!(
        r#"target triple = "dxil-ms-dx"
        define void @main() {{
          ret void
        }}
        !dx.version = !{{!{{i32 1, i32 0}}}}
        !dx.valver = !{{!{{i32 1, i32 8}}}}
        !dx.shaderModel = !{{!{{!"{model}", i32 6, i32 0}}}}
        !dx.entryPoints = !{{!{{void ()* @main, !"main", {entry}}}}}
        {rest}"#
    )
}

fn against(shader: &str, part: Value) -> Run {
    let project = Project::new();
    project
        .write("a.ll", shader)
        .write("layout.json", json!({ "version": 1, "entry_points": [part] }).to_string());
    project.run("check --layout layout.json a.ll")
}

#[test]
fn registers_are_served_by_any_ranges_that_cover_them() {
    let maps_at_2_and_3 = r#"%Texture = type { <4 x float> }
        !dx.resources = !{!0}
        !0 = !{!{!{i32 0, [2 x %Texture]* undef, !"maps", i32 0, i32 2, i32 2, i32 2, i32 0, !{i32 0, i32 9}}}, null, null, null}"#;
    let shader = module("ps", "null, !0, null", maps_at_2_and_3);
    let cases: [(&[(u32, u32)], _); 5] =
        [(&[(0, 4)], 0), (&[(1, 0)], 0), (&[(2, 1), (3, 1)], 0), (&[(0, 3)], 1), (&[(0, 2), (3, 1)], 1)];
    for (ranges, status) in cases {
        let range = |&(first, count): &(u32, u32)| json!({ "set": 0, "binding": first, "count": count, "register": "t", "kind": "texture" });
        let run = against(&shader, json!({ "bindings": ranges.iter().map(range).collect::<Vec<_>>() }));
        assert_eq!(
            (run.status, run.stdout.contains("host-layout")),
            (status, status == 1),
            "{ranges:?}: {run:?}"
        );
    }
}

#[test]
fn a_position_is_an_attribute_and_the_index_of_a_vertex_is_not() {
    let inputs = r#"!0 = !{i32 0, !"SV_Position", i8 9, i8 0, !{i32 0}, i8 0, i32 1, i8 4, i32 0, i8 0, null}
        !1 = !{i32 1, !"SV_VertexID", i8 5, i8 1, !{i32 0}, i8 0, i32 1, i8 1, i32 1, i8 0, null}"#;
    let shader = module("vs", "!{!{!0, !1}, null, null}, null, null", inputs);
    let run = against(&shader, json!({ "inputs": [{ "location": 0, "semantic": "SV_Position" }] }));
    assert_eq!(run.status, 0, "{run:?}");
    let run = against(&shader, json!({ "inputs": [] }));
    assert!(run.stdout.contains("SV_POSITION0, where the layout supplies no attribute"), "{run:?}");
}

#[test]
fn a_domain_shader_takes_the_hull_shaders_patch() {
    let factors = r#"!0 = !{!{i32 0, !"SV_TessFactor", i8 9, i8 25, !{i32 0, i32 1}, i8 0, i32 2, i8 1, i32 0, i8 3, null}}"#;
    let function = r"define void @factors() {
          call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 0, i8 0, float 1.0)
          call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 1, i8 0, float 1.0)
          ret void
        }
        declare void @dx.op.storePatchConstant.f32(i32, i32, i32, i8, float) nounwind
        ";
    let hull = "!{null, null, !0}, null, !{i32 3, !{void ()* @factors, i32 2, i32 2, i32 1, i32 1, i32 2, float 64.0}}";
    let project = Project::new();
    project.write("hull.ll", module("hs", hull, &[function, factors].concat()));
    let link = |constants: &str, domain: u32, points: u32| {
        let entry =
            format!("!{{null, null, {constants}}}, null, !{{i32 2, !{{i32 {domain}, i32 {points}}}}}");
        project.write("domain.ll", module("ds", &entry, if constants == "!0" { factors } else { "" }));
        project.run("check --link hull.ll domain.ll").stdout
    };
    assert!(!link("!0", 1, 2).contains("link-"), "{}", link("!0", 1, 2));
    assert!(link("null", 1, 2).contains("lacks the patch constant SV_TESSFACTOR0"));
    assert!(link("!0", 1, 3).contains("number of control points as 3"));
    assert!(link("!0", 3, 2).contains("domain as quads"));
}
