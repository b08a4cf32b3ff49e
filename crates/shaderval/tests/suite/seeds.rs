//! The first inputs of the fuzz targets: every case, in each form that it can take.

use std::fs;
use std::path::{Path, PathBuf};

use shaderval_dxil_syntax::{bitcode, text};
use shaderval_spirv_syntax::{Version, assembler};

use crate::cases::cases_of;
use crate::{languages, workspace};

const TARGETS: [&str; 11] = [
    "spirv_binary",
    "spirv_assembly",
    "wgsl",
    "wesl",
    "preprocessed",
    "container",
    "bitcode",
    "llvm_text",
    "arrays",
    "wrapper",
    "literals",
];

/// The readers of embedded shaders need only some of the cases.
const HELD_EVERY: usize = 25;

fn seeds() -> Vec<(&'static str, Vec<u8>)> {
    let mut seeds = Vec::new();
    for case in languages().into_iter().flat_map(cases_of) {
        let targets: &[_] = match case.path.extension().unwrap().to_str().unwrap() {
            "spvasm" => {
                let assembly = assembler::assemble(str::from_utf8(&case.bytes).unwrap(), Version(3));
                let bytes = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect();
                seeds.extend(assembly.map(|assembly| ("spirv_binary", bytes(&assembly.words))));
                &["spirv_assembly"]
            }
            "wgsl" if case.args.contains("--pre") => &["preprocessed"],
            "wgsl" => &["wgsl", "wesl"],
            "wesl" => &["wesl"],
            "toml" => &[],
            "ll" => {
                if let Some(container) = crate::containers::as_container(&case) {
                    let module = text::read(str::from_utf8(&case.bytes).unwrap()).unwrap();
                    seeds.extend([("container", container.bytes), ("bitcode", bitcode::write(&module))]);
                }
                &["llvm_text"]
            }
            _ if case.bytes.starts_with(b"DXBC") => &["container"],
            _ => &["spirv_binary"],
        };
        seeds.extend(targets.iter().map(|&target| (target, case.bytes.clone())));
    }
    for entry in fs::read_dir(workspace().join("test-suite/compiled")).unwrap() {
        let bytes = fs::read(entry.unwrap().path()).unwrap();
        let starts = (0..bytes.len()).filter(|&at| bytes[at..].starts_with(b"BC\xC0\xDE"));
        for start in starts {
            let length = u32::from_le_bytes(*bytes[..start].last_chunk().unwrap()) as usize;
            seeds.push(("bitcode", bytes[start..][..length].to_vec()));
        }
        if bytes.starts_with(b"DXBC") {
            seeds.push(("container", bytes));
        }
    }
    let held = seeds
        .iter()
        .step_by(HELD_EVERY)
        .filter_map(|(target, bytes)| held(target, bytes))
        .collect::<Vec<_>>();
    seeds.extend(held.into_iter().flatten());
    seeds
}

/// A shader as other files hold it, with the target that reads each.
fn held(target: &str, bytes: &[u8]) -> Option<[(&'static str, Vec<u8>); 2]> {
    let in_text = match target {
        "wgsl" => {
            ("literals", [b"<script>const a = /* wgsl */ `", bytes, b"`; wgsl!(r#\"\"#);</script>"].concat())
        }
        "spirv_binary" | "container" => {
            let numbers: String = bytes.iter().map(|byte| format!("{byte:#x},")).collect();
            ("arrays", format!("#if 0\n#endif\nchar a[] = {{ // A\n{numbers} }};").into_bytes())
        }
        _ => return None,
    };
    let wrapped = [&b"FSH\x0B\0\0\0\0\0\0\0\0\0\0"[..], &(bytes.len() as u32).to_le_bytes(), bytes].concat();
    Some([in_text, ("wrapper", wrapped)])
}

/// `cargo xtask fuzz` names a folder to write them to.
#[test]
fn each_fuzz_target_has_seeds() {
    let seeds = seeds();
    assert!(TARGETS.iter().all(|target| seeds.iter().any(|(own, _)| own == target)));
    let Some(folder) = std::env::var_os("SHADERVAL_SEEDS").map(PathBuf::from) else { return };
    for (n, (target, bytes)) in seeds.iter().enumerate() {
        let own = folder.join(Path::new(target));
        fs::create_dir_all(&own).and_then(|()| fs::write(own.join(format!("seed-{n}")), bytes)).unwrap();
    }
}
