//! Where the cache is, and `shaderval cache`.

use std::io;
use std::path::{Path, PathBuf};

use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};
use shaderval_core::BUILD;
use shaderval_core::Setup;
use shaderval_options::Format;
use shaderval_project::{Plan, Planned};

use super::arguments::{CacheAction, CacheFlags};
use super::terminal::{Outcome, Status, counted, print};

/// The folder that the user names, by flag or in the environment.
pub fn named_folder(flag: Option<&Path>) -> Option<PathBuf> {
    flag.map(Path::to_owned).or_else(|| {
        std::env::var_os("SHADERVAL_CACHE_DIR").filter(|value| !value.is_empty()).map(PathBuf::from)
    })
}

/// Checking this many bytes of SPIR-V or DXIL takes about as long as opening the cache and adding to it.
const QUICKER_THAN_CACHE: u64 = 64 << 10;

/// Whether the plan has only a few small binaries. A source file is never among those, as it may import any amount.
fn is_quicker_to_check(plan: &Plan) -> bool {
    let mut bytes = 0;
    plan.files.iter().all(|Planned { input, .. }| {
        matches!(input.format(), Some(Format::SpirvBinary | Format::DxilContainer))
            && input.path.metadata().is_ok_and(|metadata| {
                bytes += metadata.len();
                metadata.is_file() && bytes <= QUICKER_THAN_CACHE
            })
    })
}

impl CacheFlags {
    /// Gives the setup its cache. The default one is left out where it would only cost time.
    pub fn add_to(&self, setup: Setup, plan: &Plan) -> Setup {
        let is_default = named_folder(self.cache_dir.as_deref()).is_none();
        match self.folder() {
            Some(folder) if !(is_default && is_quicker_to_check(plan)) => {
                setup.cache_with_limit(folder, self.cache_size)
            }
            _ => setup,
        }
    }

    pub fn folder(&self) -> Option<PathBuf> {
        named_folder(self.cache_dir.as_deref())
            .or_else(|| Some(choose_native_strategy().ok()?.cache_dir().join("shaderval")))
    }
}

pub fn run(action: CacheAction, flags: &CacheFlags) -> Outcome {
    let folder = flags.folder().ok_or("this platform has no cache folder; pass --cache-dir")?;
    let failed = |error: io::Error| format!("cannot use the cache in {}: {error}", folder.display());
    let shown = |path: &Path| shaderval_diagnostics::text::printable(&path.to_string_lossy()).into_owned();
    let usage = shaderval_cache::usage(&folder, BUILD).map_err(failed)?;
    match action {
        CacheAction::Stats => print(&format!(
            "folder        {}\nfiles         {}\nbytes         {}\nother builds  {}\nlimit         {}\n",
            shown(&folder),
            usage.files,
            usage.bytes,
            usage.foreign_bytes,
            flags.cache_size
        ))?,
        CacheAction::Clean => {
            shaderval_cache::clean(&folder).map_err(failed)?;
            print(&format!("removed {}, {}\n", counted(usage.files, "file"), counted(usage.bytes, "byte")))?;
        }
        CacheAction::Verify => {
            let (entries, damaged) = shaderval_cache::verify(&folder).map_err(failed)?;
            let lines: String =
                damaged.iter().map(|path| format!("damaged, and removed: {}\n", shown(path))).collect();
            print(&format!(
                "{lines}{} sound, {} damaged\n",
                counted(entries, "result"),
                counted(damaged.len() as u64, "file")
            ))?;
            return Ok(if damaged.is_empty() { Status::Valid } else { Status::Invalid });
        }
    }
    Ok(Status::Valid)
}
