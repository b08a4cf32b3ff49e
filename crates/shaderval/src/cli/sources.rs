//! Reads the source files that debug information names. The name is a module's word, and the module may be a
//! stranger's, so nothing is read outside the project.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use shaderval_project::CONFIG_FILE_NAMES;
use shaderval_project::disk::{absolute, read_text, working_folder};

const EXTENSIONS: &str = "glsl hlsl hlsli slang wgsl wesl vert frag comp geom tesc tese mesh task rgen rint rahit \
    rchit rmiss rcall vs ps fs gs cs hs ds vsh fsh psh fx fxh usf ush shader cginc compute cl h inc";

pub struct Sources {
    /// From `--source-root`.
    given: Vec<PathBuf>,
    /// Those and the project's folder, with links resolved.
    roots: OnceCell<Vec<PathBuf>>,
}

fn is_source(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    EXTENSIONS.split(' ').any(|known| extension.eq_ignore_ascii_case(known)) && path.is_file()
}

/// That of the nearest shaderval.toml or wesl.toml above the working folder, or else the working folder.
fn project_folder() -> &'static Path {
    let is_configured = |folder: &&Path| CONFIG_FILE_NAMES.iter().any(|name| folder.join(name).is_file());
    working_folder().ancestors().find(is_configured).unwrap_or(working_folder())
}

impl Sources {
    pub fn new(given: &[PathBuf]) -> Self {
        Self { given: given.to_vec(), roots: OnceCell::new() }
    }

    /// A relative name starts from the working folder, else from the module's, else from each `--source-root`.
    pub fn read(&self, module: &str, source: &str) -> Option<String> {
        let roots = self.roots.get_or_init(|| {
            let roots = self.given.iter().map(PathBuf::as_path).chain([project_folder()]);
            roots.filter_map(|root| root.canonicalize().ok()).collect()
        });
        let module = absolute(module.as_ref());
        let beside = module.parent()?;
        let starts = [working_folder(), beside].into_iter().chain(self.given.iter().map(PathBuf::as_path));
        // Windows would ask another machine for a name such as \\host\share, and sign in to it.
        let is_remote = source.replace('\\', "/").starts_with("//");
        let named = starts.map(|start| start.join(source));
        let named = named.filter(|path| !is_remote || self.given.iter().any(|root| path.starts_with(root)));
        let is_inside = |path: &PathBuf| roots.iter().any(|root| path.starts_with(root));
        let found =
            named.filter_map(|path| path.canonicalize().ok()).find(|path| is_inside(path) && is_source(path));
        read_text(&found?).ok()
    }
}
