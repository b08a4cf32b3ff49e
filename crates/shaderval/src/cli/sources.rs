//! Reads the source files that debug information names. The name is a module's word, and the module may be a
//! stranger's, so nothing is read outside the project.

use std::path::{Path, PathBuf};

use shaderval_project::Gate;
use shaderval_project::disk::{absolute, read_admitted_text, working_folder};

use super::arguments::ConfigFlags;

const EXTENSIONS: &str = "glsl hlsl hlsli slang wgsl wesl vert frag comp geom tesc tese mesh task rgen rint rahit \
    rchit rmiss rcall vs ps fs gs cs hs ds vsh fsh psh fx fxh usf ush shader cginc compute cl h inc";

/// Finds the source files that debug information names.
pub struct Sources {
    /// The folders of `--source-root`.
    given: Vec<PathBuf>,
    gate: Gate,
}

fn is_source(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    EXTENSIONS.split(' ').any(|known| extension.eq_ignore_ascii_case(known)) && path.is_file()
}

impl Sources {
    pub fn new(flags: &ConfigFlags) -> Self {
        Self { given: flags.source_root.clone(), gate: flags.gate.clone() }
    }

    /// A relative name starts from the working folder, else from the module's, else from each `--source-root`.
    pub fn read(&self, module: &str, source: &str) -> Option<String> {
        let module = absolute(module.as_ref());
        let beside = module.parent()?;
        let starts = [working_folder(), beside].into_iter().chain(self.given.iter().map(PathBuf::as_path));
        // Windows would ask another machine for a name such as \\host\share, and sign in to it.
        let is_remote = source.replace('\\', "/").starts_with("//");
        let named = starts.map(|start| start.join(source));
        let named = named.filter(|path| !is_remote || self.given.iter().any(|root| path.starts_with(root)));
        let found = named
            .filter_map(|path| path.canonicalize().ok())
            .find(|path| self.gate.holds(path) && is_source(path));
        read_admitted_text(&found?).ok()
    }
}
