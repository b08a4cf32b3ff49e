//! The names and members of DXIL's buffers, in `reflect` and against `--layout`.

use serde_json::{Value, json};
use shaderval_dxil_syntax::container::{self, PartName};

use crate::common::Project;

const SHADER: &str = r#"target triple = "dxil-ms-dx"
%struct.Light = type { <3 x float>, i32 }
%class.matrix.float.2.3 = type { [2 x <3 x float>] }
%Frame = type { float, [2 x %struct.Light], %class.matrix.float.2.3, [3 x <4 x float>] }
%struct.Particle = type { float, <3 x float>, [2 x i32] }
%Particles = type { %struct.Particle }
define void @main() {
  ret void
}
!dx.version = !{!{i32 1, i32 6}}
!dx.valver = !{!{i32 1, i32 8}}
!dx.shaderModel = !{!{!"cs", i32 6, i32 6}}
!dx.resources = !{!0}
!dx.entryPoints = !{!{void ()* @main, !"main", null, !0, !{i32 0, i64 16, i32 4, !{i32 1, i32 1, i32 1}}}}
!0 = !{!{!1}, null, !{!2}, null}
!1 = !{i32 0, %Particles* undef, !"particles", i32 0, i32 0, i32 1, i32 12, i32 0, !{i32 1, i32 24}}
!2 = !{i32 0, %Frame* undef, !"frame", i32 0, i32 0, i32 1, i32 144, null}
"#;

/// A member has its name at tag 6, its offset in a constant buffer at 3, its number's type at 7, and its matrix at 2.
const ANNOTATIONS: &str = r#"!dx.typeAnnotations = !{!{i32 0, %Frame undef, !3, %struct.Light undef, !4, %struct.Particle undef, !5, %Particles undef, !9}}
!3 = !{i32 144, !{i32 6, !"time", i32 3, i32 0, i32 7, i32 9}, !{i32 6, !"lights", i32 3, i32 16}, !6, !7}
!4 = !{i32 16, !{i32 6, !"position", i32 3, i32 0, i32 7, i32 9}, !{i32 6, !"kind", i32 3, i32 12, i32 7, i32 5}}
!5 = !{i32 36, !{i32 6, !"age", i32 3, i32 0, i32 7, i32 9}, !{i32 6, !"speed", i32 3, i32 4, i32 7, i32 9}, !8}
!6 = !{i32 6, !"skew", i32 2, !{i32 2, i32 3, i32 2}, i32 3, i32 48, i32 7, i32 9}
!7 = !{i32 6, !"view", i32 2, !{i32 3, i32 4, i32 1}, i32 3, i32 96, i32 7, i32 9}
!8 = !{i32 6, !"cells", i32 3, i32 16, i32 7, i32 4}
!9 = !{i32 36, !{i32 6, !"element"}, !{i32 0, !{!{i32 0, %struct.Particle undef}}}}
"#;

/// As DXC writes it: the program has no names and no annotations, and its copy has them.
fn compiled() -> Project {
    let stripped = SHADER.replace("!\"particles\"", "!\"\"").replace("!\"frame\"", "!\"\"");
    let mut parts = shaderval_dxil::assemble(&stripped).unwrap();
    let for_no_validator = SHADER.replace("!{!{i32 1, i32 8}}", "!{!{i32 1, i32 0}}");
    let (_, copy) = shaderval_dxil::assemble(&(for_no_validator + ANNOTATIONS)).unwrap().pop().unwrap();
    let project = Project::new();
    project.write("stripped.dxil", container::write(&parts));
    parts.push((PartName::STATISTICS, copy));
    project.write("whole.dxil", container::write(&parts));
    project.write("text.ll", [SHADER, ANNOTATIONS].concat());
    project
}

fn lines_of_bindings(project: &Project, path: &str) -> Vec<String> {
    let shown = project.run(&format!("reflect {path}")).stdout;
    shown.lines().skip_while(|line| !line.contains("binding")).map(|line| line.trim().to_owned()).collect()
}

#[test]
fn a_constant_buffer_is_in_rows_and_a_structured_buffer_is_packed() {
    let project = compiled();
    let expected = [
        "binding 0:t0 particles: a storage buffer, read, of Particle",
        "age: f32, offset 0, size 4",
        "speed: vec3<f32>, offset 4, size 12",
        "cells: array<i32, 2>, offset 16, size 8, array stride 4",
        "binding 0:b0 frame: a uniform buffer, read",
        "time: f32, offset 0, size 4",
        "lights: array<Light, 2>, offset 16, size 32, array stride 16",
        "position: vec3<f32>, offset 0, size 12",
        "kind: u32, offset 12, size 4",
        "skew: mat3x2<f32>, offset 48, size 40, matrix stride 16",
        "view: mat4x3<f32>, offset 96, size 48, matrix stride 16, by rows",
    ];
    assert_eq!(lines_of_bindings(&project, "whole.dxil"), expected);
    assert_eq!(lines_of_bindings(&project, "text.ll"), expected);
    assert_eq!(
        lines_of_bindings(&project, "stripped.dxil"),
        ["binding 0:t0 t0: a storage buffer, read", "binding 0:b0 b0: a uniform buffer, read"]
    );
}

#[test]
fn a_member_that_has_moved_fails_against_the_layout() {
    let project = compiled();
    let mut layout: Value =
        serde_json::from_str(&project.run("reflect --format json whole.dxil").stdout).unwrap();
    let check = |layout: &Value| {
        project.write("layout.json", layout.to_string());
        project.run("check --no-cache --layout layout.json whole.dxil")
    };
    assert_eq!(check(&layout).status, 0, "{:?}", check(&layout));
    layout["entry_points"][0]["bindings"][1]["members"][1]["members"][1]["offset"] = json!(16);
    let run = check(&layout);
    assert!(run.status == 1 && run.stdout.contains("`lights[].kind` the offset 12"), "{run:?}");
}
