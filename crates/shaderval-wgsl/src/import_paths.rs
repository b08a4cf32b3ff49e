//! Where the file of one of naga_oil's modules may be.

use std::path::{Path, PathBuf};

use shaderval_options::{Preprocessing, normal_import};

/// In order of preference. `import_path` is such as `a::b`, or an asset's path in quotes.
pub fn candidates(options: &Preprocessing, root: &Path, importer: &Path, import_path: &str) -> Vec<PathBuf> {
    let included = options.include_dirs.iter().map(PathBuf::as_path);
    if import_path.starts_with('"') {
        // Bevy's assets are in a folder `assets`, and `embedded://crate/path` is in the crate's sources.
        let name = import_path.trim_matches('"');
        let name =
            name.split_once("://").and_then(|(_, path)| path.split_once('/')).map_or(name, |(_, path)| path);
        let above =
            importer.ancestors().skip(1).flat_map(|folder| [folder.to_owned(), folder.join("assets")]);
        return included
            .map(Path::to_owned)
            .chain(above)
            .map(|folder| normal_import(&folder.join(name)))
            .collect();
    }
    let named = options.modules.iter().flat_map(|index| index.files_named(import_path));
    let nearness =
        |path: &&PathBuf| path.iter().zip(root).take_while(|(name, of_root)| name == of_root).count();
    match named.rev().max_by_key(nearness) {
        Some(nearest) => vec![nearest.clone()],
        // An engine may name a module that has no `#define_import_path`.
        None => {
            let name = import_path.replace("::", "/") + ".wgsl";
            root.parent().into_iter().chain(included).map(|folder| folder.join(&name)).collect()
        }
    }
}
