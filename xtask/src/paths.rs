//! The folders that the tasks work in.

use std::path::{Path, PathBuf};

pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is in the workspace")
}

/// The folder of specifications and test suites, which is not part of the repository.
pub fn shared() -> PathBuf {
    std::env::var_os("SHADERVAL_SHARED").map_or_else(|| workspace().join("../shared"), PathBuf::from)
}

pub fn target() -> PathBuf {
    std::env::var_os("CARGO_TARGET_DIR").map_or_else(|| workspace().join("target"), PathBuf::from)
}

/// `DXC_PREFIX` must name a folder that `dxc.py setup` has filled.
pub fn has_dxil_dll() -> bool {
    std::env::var_os("DXC_PREFIX").is_some()
}
