//! Finds the folders that WESL's imports start from, where no wesl.toml says.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use shaderval_diagnostics::counted;
use shaderval_options::check_name;

use super::draft::{Certainty, Draft, quoted, quoted_path};
use super::inventory::Text;
use crate::paths::WESL_MANIFEST;

/// The first two segments of each import.
fn imports(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let paths = text
        .lines()
        .filter_map(|line| line.split_once("import "))
        .filter(|(before, _)| !before.contains("//"));
    paths.filter_map(|(_, path)| {
        let (first, rest) = path.trim_start().split_once("::")?;
        Some((first, rest.split(|c: char| !c.is_alphanumeric() && c != '_').next()?))
    })
}

fn has_module(folder: &Path, name: &str) -> bool {
    !name.is_empty()
        && ["", "wesl", "wgsl"].iter().any(|extension| folder.join(name).with_extension(extension).exists())
}

/// A crate keeps its shaders in `src`, and gives them its own name.
fn name_of(folder: &Path) -> String {
    let named = folder.iter().rfind(|part| *part != "src");
    named.map(|name| name.to_string_lossy().replace('-', "_")).unwrap_or_default()
}

pub fn find(wesl: &[Text<'_>], draft: &mut Draft) {
    let has_manifest =
        |file: &&Text<'_>| file.path.ancestors().any(|folder| folder.join(WESL_MANIFEST).is_file());
    let files: Vec<_> = wesl.iter().filter(|file| !has_manifest(file)).collect();
    let mut by_name = BTreeMap::<_, BTreeSet<_>>::new();
    for folder in BTreeSet::from_iter(files.iter().flat_map(|file| file.path.ancestors().skip(1))) {
        by_name.entry(name_of(folder)).or_default().insert(folder);
    }
    let mut roots = BTreeSet::new();
    let mut seen = BTreeSet::new();
    for file in &files {
        for (package, module) in imports(&file.text) {
            if package == "package" {
                // The outermost, as a folder often has a module of its own name.
                roots
                    .extend(file.path.ancestors().skip(1).filter(|folder| has_module(folder, module)).last());
            } else if seen.insert((package, module)) {
                roots.extend(
                    by_name.get(package).into_iter().flatten().find(|folder| has_module(folder, module)),
                );
            }
        }
    }
    let mut packages = BTreeMap::new();
    for root in roots.iter().filter(|root| !root.ancestors().skip(1).any(|outer| roots.contains(outer))) {
        let name =
            Some(name_of(root)).filter(|name| check_name(name).is_ok() && !packages.contains_key(name));
        packages.insert(name.unwrap_or_else(|| format!("package_{}", packages.len() + 1)), quoted_path(root));
    }
    if !packages.is_empty() {
        let key = |name: &str| if name.is_ascii() { name.to_owned() } else { quoted(name) };
        let lines: String =
            packages.iter().map(|(name, folder)| format!("{} = {folder}\n", key(name))).collect();
        let remark = format!("WESL's imports start from {}", counted(packages.len() as u64, "folder"));
        draft.add(Certainty::Guessed, remark, &format!("[package]\n{lines}"));
    }
}
