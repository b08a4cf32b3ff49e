//! `sign` and the drop-in for dxv.

use std::fs;

use shaderval_dxil_syntax::container::{self, Container};

use crate::common::{Project, workspace};

/// A container as it is written anew with its digest, and as DXC made it without one.
fn compiled() -> (Vec<u8>, Vec<u8>) {
    let unsigned = fs::read(workspace().join("test-suite/compiled/pixel.dxil")).unwrap();
    let parts = Container::read(&unsigned).unwrap().parts;
    let parts: Vec<_> = parts.iter().map(|(name, contents)| (*name, contents.0.to_vec())).collect();
    (container::write(&parts), unsigned)
}

#[test]
fn a_valid_container_gets_its_digest_and_an_invalid_one_is_left_alone() {
    let (signed, unsigned) = compiled();
    let mut damaged = unsigned.clone();
    let middle = damaged.len() - 200;
    damaged[middle..].fill(0xFF);
    let project = Project::new();
    project.write("s/good.dxil", &unsigned).write("s/bad.dxil", &damaged).write("s/other.wgsl", "");
    let run = project.run("sign s");
    assert!(run.status == 1 && run.stderr.contains("bad.dxil is not signed"), "{}", run.stderr);
    assert_eq!(
        ["s/good.dxil", "s/bad.dxil"].map(|name| fs::read(project.path(name)).unwrap()),
        [signed, damaged]
    );
    assert_eq!([project.run("sign s/good.dxil").status, project.run("sign s/other.wgsl").status], [0, 1]);
}

#[test]
fn dxv_writes_its_output_only_after_a_valid_verdict() {
    let (signed, unsigned) = compiled();
    let project = Project::new();
    project.write("good.dxil", &unsigned).write("cut.dxil", &unsigned[..unsigned.len() - 40]);
    let run = project.run("dxv good.dxil -o good.cso");
    assert_eq!((run.status, &*run.stdout), (0, "Validation succeeded.\n"));
    assert_eq!(
        ["good.cso", "good.dxil"].map(|name| fs::read(project.path(name)).unwrap()),
        [signed, unsigned]
    );
    let run = project.run("dxv cut.dxil -o cut.cso");
    assert!(
        run.status == 1 && run.stderr.ends_with("Validation failed.\n") && !project.path("cut.cso").exists()
    );
}

#[test]
fn libraries_of_every_stage_are_signed_unless_a_record_of_a_stage_is_wrong() {
    // DXC 1.9 made them of stages.hlsl, with `-T lib_6_6 -Qstrip_reflect` and those versions of the validator.
    let library = |name| fs::read(workspace().join("crates/shaderval/tests/cli").join(name)).unwrap();
    let project = Project::new();
    for name in ["stages-1.6.dxil", "stages-1.9.dxil"] {
        let run = project.write(name, library(name)).run(&format!("sign {name}"));
        assert_eq!(run.status, 0, "{}", run.stderr);
    }
    // The geometry shader's settings: it takes lines, and gives at most 5 points in the first stream.
    let mut damaged = library("stages-1.9.dxil");
    let settings = damaged.windows(4).position(|word| word == [2, 1, 5, 1]).unwrap();
    damaged[settings + 2] = 6;
    let run = project.write("damaged.dxil", damaged).run("sign damaged.dxil");
    assert!(run.status == 1 && run.stderr.contains("`settings`"), "{}", run.stderr);
}
