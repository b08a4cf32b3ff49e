//! What the fuzz targets share. A panic that shaderval would catch still stops the fuzzer.

use shaderval::{Library, Options};

pub const SPIRV: &[&str] = &[
    "",
    "target-env=vulkan1.3",
    "target-env=vulkan1.1 link=true device=vulkan1.1 spec-constant=0=3 spec-constant=1=0",
    "target-env=opencl2.2",
];
pub const WGSL: &[&str] = &["", "wgsl-dialect=wgpu", "link=true device=webgpu override=N=3 pipeline=true"];
pub const DXIL: &[&str] = &["", "link=true"];

/// One of the lists of `NAME=VALUE`. The input's length picks it, so that every seed is a plain shader.
pub fn options(choices: &[&str], bytes: &[u8]) -> Options {
    let mut options = Options::default();
    for (name, value) in
        choices[bytes.len() / 4 % choices.len()].split(' ').filter_map(|own| own.split_once('='))
    {
        options.set(name, value).expect("a known option");
    }
    options
}

/// Checks the first file, with every reused function audited, and renders its report.
pub fn check(options: Options, files: &[(&str, &[u8])]) {
    let mut library = Library::instrumented(options, true);
    files.iter().for_each(|&(path, bytes)| library.set_file(path, bytes));
    for diagnostic in library.diagnostics(files[0].0).expect("the file was set").iter().take(8) {
        let text = diagnostic.to_string();
        assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{text:?}");
    }
}
