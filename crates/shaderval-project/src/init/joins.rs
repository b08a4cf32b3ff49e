//! Finds the pieces of WGSL that the host joins into one shader.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use shaderval_core::outline;
use shaderval_diagnostics::counted;
use shaderval_embedded::concatenated_files;
use shaderval_options::{Outline, normal};

use super::draft::{Certainty, Draft, array, quoted_path};
use super::inventory::{Inventory, Text};
use crate::disk::read_text;

type Outlines<'a> = BTreeMap<&'a Path, Outline>;

/// The joins that Rust's code spells out, as `concat!(include_str!("a.wgsl"), include_str!("b.wgsl"))`.
fn stated(inventory: &Inventory, wgsl: &[Text<'_>]) -> BTreeSet<Vec<PathBuf>> {
    let known: BTreeSet<_> = wgsl.iter().map(|file| file.path).collect();
    let mut joins = BTreeSet::new();
    for host in &inventory.rust_files {
        for names in concatenated_files(&read_text(host).unwrap_or_default()) {
            let files: Vec<_> = names.iter().map(|name| normal(&host.with_file_name(name))).collect();
            if files.len() > 1 && files.iter().all(|file| known.contains(&**file)) {
                joins.insert(files);
            }
        }
    }
    joins
}

/// Adds to `start` the files that declare what it lacks, and then what those lack. They come before it.
fn completed<'a>(start: &'a Path, outlines: &Outlines<'a>) -> Vec<PathBuf> {
    let mut join = vec![start];
    loop {
        let parts = || join.iter().map(|path| &outlines[path]);
        let declared: BTreeSet<_> = parts().flat_map(|part| &part.declared).collect();
        let lacking: BTreeSet<_> =
            parts().flat_map(|part| &part.lacking).filter(|name| !declared.contains(name)).collect();
        let has_entry_point = parts().any(|part| part.has_entry_point);
        let supplied =
            |other: &Outline| lacking.iter().filter(|&&name| other.declared.contains(name)).count();
        // A name that another whole shader happens to declare is more likely a mistake.
        let fits = |other: &Outline| {
            supplied(other) > 0
                && !(has_entry_point && other.has_entry_point)
                && other.declared.iter().all(|name| !declared.contains(name))
        };
        let nearness = |path: &Path| path.iter().zip(start).take_while(|(a, b)| a == b).count();
        let candidates = outlines.iter().filter(|(_, other)| fits(other));
        match candidates.min_by_key(|(path, other)| Reverse((supplied(other), nearness(path)))) {
            Some((path, _)) => join.insert(0, path),
            None => return join.into_iter().map(Path::to_owned).collect(),
        }
    }
}

pub fn find(inventory: &Inventory, wgsl: &[Text<'_>], draft: &mut Draft) {
    if wgsl.len() < 2 {
        return;
    }
    let mut joins = stated(inventory, wgsl);
    let stated_count = joins.len();
    let outlines: Outlines<'_> =
        wgsl.iter().filter_map(|file| Some((file.path, outline(&file.text)?))).collect();
    let mut incomplete: Vec<_> = outlines.iter().filter(|(_, file)| !file.lacking.is_empty()).collect();
    // Shaders come first, as their joins take in most other pieces.
    incomplete.sort_by_key(|(_, file)| !file.has_entry_point);
    // Files that make no shader together are more likely a library's, whose user supplies the names.
    let is_shader =
        |join: &Vec<PathBuf>| join.len() > 1 && join.iter().any(|path| outlines[&**path].has_entry_point);
    for (path, _) in incomplete {
        if !joins.iter().flatten().any(|joined| joined == path) {
            joins.extend(Some(completed(path, &outlines)).filter(is_shader));
        }
    }
    if joins.is_empty() {
        return;
    }
    let shaders = counted(joins.len() as u64, "shader");
    let (certainty, remark) = if joins.len() == stated_count {
        (Certainty::Found, format!("`concat!` joins files into {shaders}"))
    } else {
        (Certainty::Guessed, format!("the host joins files into {shaders}, as some lack what others declare"))
    };
    let table = |join: &Vec<PathBuf>| {
        format!("[[joins]]\nfiles = {}\n", array(join.iter().map(|path| quoted_path(path))))
    };
    draft.add(certainty, remark, &Vec::from_iter(joins.iter().map(table)).join("\n"));
}
