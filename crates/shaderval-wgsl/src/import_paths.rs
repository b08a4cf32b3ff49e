//! Where the file of one of naga_oil's modules may be.

use std::path::{Path, PathBuf};

use shaderval_options::{Preprocessing, normal_import};

/// The paths to try, in order. `import_path` is such as `a::b`, or an asset's path in quotes. `None` if the answer depends
/// on where the root is, and that is not given.
pub fn candidates(
    options: &Preprocessing,
    root: Option<&Path>,
    importer: &Path,
    import_path: &str,
) -> Option<Vec<PathBuf>> {
    let included = options.include_dirs.iter().map(PathBuf::as_path);
    if import_path.starts_with('"') {
        // Bevy's assets are in a folder `assets`, and `embedded://crate/path` is in the crate's sources.
        let name = import_path.trim_matches('"');
        let name =
            name.split_once("://").and_then(|(_, path)| path.split_once('/')).map_or(name, |(_, path)| path);
        let above =
            importer.ancestors().skip(1).flat_map(|folder| [folder.to_owned(), folder.join("assets")]);
        let folders = included.map(Path::to_owned).chain(above);
        return Some(folders.map(|folder| normal_import(&folder.join(name))).collect());
    }
    let named = options.modules.as_ref().map_or(&[][..], |index| index.files_named(import_path));
    if let [only] = named {
        return Some(vec![only.clone()]);
    }
    let root = root?;
    let nearness =
        |path: &&PathBuf| path.iter().zip(root).take_while(|(name, of_root)| name == of_root).count();
    Some(match named.iter().rev().max_by_key(nearness) {
        Some(nearest) => vec![nearest.clone()],
        // An engine may name a module that has no `#define_import_path`.
        None => {
            let name = import_path.replace("::", "/") + ".wgsl";
            root.parent().into_iter().chain(included).map(|folder| folder.join(&name)).collect()
        }
    })
}
