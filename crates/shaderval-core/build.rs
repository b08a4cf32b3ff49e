//! Names this build by all that can change its verdicts, so that it never trusts another's cache.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs};

/// These crates only use verdicts.
const CLIENTS: [&str; 6] = [
    "shaderval-c/",
    "shaderval-lsp",
    "shaderval-project",
    "shaderval-spirv-tools",
    "shaderval-wasm",
    "shaderval-wgsl-ide",
];

fn children(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

fn hash_tree(path: &Path, hasher: &mut DefaultHasher) {
    (path.file_name(), fs::read(path).ok()).hash(hasher);
    children(path).iter().for_each(|child| hash_tree(child, hasher));
}

fn main() {
    let mut hasher = DefaultHasher::new();
    let is_ours = |path: &PathBuf| {
        let name = format!("{}/", path.file_name().unwrap_or_default().display());
        name.starts_with("shaderval-") && !CLIENTS.iter().any(|client| name.starts_with(client))
    };
    let sources = children("..".as_ref()).into_iter().filter(is_ours).map(|folder| folder.join("src"));
    for path in sources.chain(["../../Cargo.lock".into()]).filter(|path| path.exists()) {
        println!("cargo::rerun-if-changed={}", path.display());
        hash_tree(&path, &mut hasher);
    }
    for name in [
        "CARGO_PKG_VERSION",
        "CARGO_CFG_FEATURE",
        "CARGO_CFG_TARGET_ENDIAN",
        "CARGO_CFG_TARGET_POINTER_WIDTH",
    ] {
        env::var(name).ok().hash(&mut hasher);
    }
    println!("cargo::rustc-env=SHADERVAL_BUILD={}", hasher.finish());
}
