//! Drives the samples in test-suite/builds.

use std::fs;
use std::process::Command;
use std::time::Duration;

use crate::common::*;

fn sample(files: &[(&str, &str)]) -> Project {
    let project = Project(tempfile::Builder::new().prefix("my project").tempdir().unwrap());
    for (from, to) in files.iter().chain(&[("shaders/sky.frag", "shaders/sky.frag")]) {
        project.write(to, fs::read(workspace().join("test-suite/builds").join(from)).unwrap());
    }
    project.write("prebuilt/a b/#1 $HOME.spv", permutation(1));
    project
}

/// `sign` is in the output of a build that runs shaderval.
fn behaves_as_a_build_step(project: &Project, sign: &str, build: impl Fn() -> Command) {
    let step = |what: &str, expected: (bool, bool)| {
        let run = Run::of(&mut build());
        let output = run.stdout + &run.stderr;
        assert_eq!((run.status == 0, output.contains(sign)), expected, "{what}: {output}");
        assert!(expected.0 || output.contains("error[stage-limitation]"), "{what}: {output}");
        // A change must be later than the stamp, on a coarse clock too.
        std::thread::sleep(Duration::from_millis(50));
    };
    let (passes, idles, fails) = ((true, true), (true, false), (false, true));
    step("the first build", passes);
    step("nothing changed", idles);
    project.write("prebuilt/a b/#1 $HOME.spv", permutation(2));
    step("a shader changed", passes);
    step("nothing changed since", idles);
    project.write("prebuilt/a b/new.spv", assemble(INVALID));
    step("an invalid shader was added", fails);
    step("it is still there", fails);
    fs::remove_file(project.path("prebuilt/a b/new.spv")).unwrap();
    step("it was removed", passes);
    step("nothing changed at last", idles);
}

pub const GENERATORS: [&str; 3] = ["Ninja", "Ninja Multi-Config", "Unix Makefiles"];

pub fn configure(project: &Project, generator: &str) {
    configure_in(project, generator, "build".as_ref());
}

fn configure_in(project: &Project, generator: &str, build: &std::path::Path) {
    let module =
        format!("-DSHADERVAL_MODULE={}", workspace().join("integrations/cmake/Shaderval.cmake").display());
    let mut command = project.command("cmake", "-B");
    command.arg(build).arg("-G");
    let run = Run::of(command.args([generator, &module, &format!("-DSHADERVAL_EXECUTABLE={BINARY}")]));
    assert_eq!((run.status, run.stderr.as_str()), (0, ""), "{run:?}");
}

#[test]
fn cmake_with_each_generator() {
    for generator in GENERATORS {
        let project = sample(&[("cmake/CMakeLists.txt", "CMakeLists.txt")]);
        configure(&project, generator);
        behaves_as_a_build_step(&project, "Validating shaders", || project.command("cmake", "--build build"));
    }
}

#[test]
fn cmake_checks_each_configuration_by_itself() {
    let project = Project::new();
    project.write("Debug/a.spv", permutation(1)).write("Release/a.spv", assemble(INVALID)).write(
        "CMakeLists.txt",
        r#"cmake_minimum_required(VERSION 3.25)
        project(sample NONE)
        include("${SHADERVAL_MODULE}")
        shaderval_validate(relative PATHS $<CONFIG>/a.spv)
        shaderval_validate(absolute PATHS "$<1:${CMAKE_SOURCE_DIR}>/$<CONFIG>")"#,
    );
    configure(&project, "Ninja Multi-Config");
    for target in ["relative", "absolute"] {
        let build = |name| {
            Run::of(&mut project.command("cmake", &format!("--build build -t {target} --config {name}")))
        };
        assert_eq!(["Debug", "Release", "Debug"].map(|name| build(name).status), [0, 1, 0]);
        assert!(build("Release").stdout.contains("error[stage-limitation]"));
    }
}

#[test]
fn cmake_takes_the_configuration_to_a_build_folder_outside_the_sources() {
    let (project, build) = (Project::new(), Project::new());
    build.write("a.spv", permutation(1));
    project.write("shaderval.toml", "max-function-args = 0").write(
        "CMakeLists.txt",
        r#"cmake_minimum_required(VERSION 3.25)
        project(sample NONE)
        include("${SHADERVAL_MODULE}")
        shaderval_validate(validate PATHS "${CMAKE_BINARY_DIR}/a.spv")"#,
    );
    configure_in(&project, "Ninja", build.0.path());
    let run = Run::of(&mut build.command("cmake", "--build ."));
    assert!(run.status != 0 && run.stdout.contains("error["), "{run:?}");
}

#[cfg(feature = "wgsl")]
#[test]
fn cmake_keeps_the_hosts_assertions_current() {
    let shader = "struct Light { radius: f32 } @group(0) @binding(0) var<uniform> light: Light;
        @fragment fn main() { _ = light; }";
    let project = Project::new();
    project.write("a.wgsl", shader).write("shaderval.toml", "[host.types]\nLight = 'Light'");
    project.write("host.cpp", "struct Light { float radius; };\n#include \"build/layouts.h\"\n").write(
        "CMakeLists.txt",
        r#"cmake_minimum_required(VERSION 3.25)
        project(sample CXX)
        include("${SHADERVAL_MODULE}")
        shaderval_validate(validate PATHS a.wgsl HOST_STRUCTS layouts.h)
        add_library(host OBJECT host.cpp)
        add_dependencies(host validate)"#,
    );
    configure(&project, "Ninja");
    let build = || Run::of(&mut project.command("cmake", "--build build"));
    assert_eq!(build().status, 0);
    std::thread::sleep(Duration::from_millis(50));
    project.write("a.wgsl", shader.replace("radius", "kind: u32, radius"));
    let run = build();
    assert!(run.status != 0 && run.stdout.contains("Light.radius at offset 4"), "{run:?}");
}

#[test]
fn make() {
    let project = sample(&[("make/Makefile", "Makefile")]);
    behaves_as_a_build_step(&project, "--stamp", || {
        let mut command = project.command("make", "");
        command.env("SHADERVAL", BINARY);
        command
    });
}

#[test]
fn cargo() {
    let project = sample(&[
        ("cargo/build.rs", "build.rs"),
        ("cargo/src/lib.rs", "src/lib.rs"),
        ("../../Cargo.lock", "Cargo.lock"),
    ]);
    let manifest = fs::read_to_string(workspace().join("test-suite/builds/cargo/Cargo.toml")).unwrap();
    project.write("Cargo.toml", manifest.replace("../../..", workspace().to_str().unwrap()));
    behaves_as_a_build_step(&project, "Compiling sample", || {
        let mut command = project.command(env!("CARGO"), "build --offline --color never");
        command.env("CARGO_TARGET_DIR", concat!(env!("CARGO_TARGET_TMPDIR"), "/sample"));
        command
    });
}
