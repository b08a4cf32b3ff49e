//! Chooses the preprocessor and the dialect of a repository's WGSL.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use shaderval_core::{Dialect, Options, Worker};
use shaderval_diagnostics::{Language, counted};

use super::draft::{Certainty, Draft, array, quoted_path};
use super::inventory::{Inventory, Shader, Text};

/// Each line that begins with `#`, as its first word and the rest.
fn directives(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let lines = text.lines().filter_map(|line| line.trim().strip_prefix('#')).map(str::trim_start);
    lines.map(|line| {
        line.split_once(char::is_whitespace).map_or((line, ""), |(word, rest)| (word, rest.trim()))
    })
}

pub fn has_includes(wgsl: &[Text<'_>]) -> bool {
    wgsl.iter().flat_map(|file| directives(&file.text)).any(|(word, _)| word == "include")
}

fn is_of_naga_oil(file: &Text<'_>) -> bool {
    directives(&file.text)
        .any(|(word, rest)| word == "define_import_path" || word == "import" && rest.contains("::"))
}

pub fn choose(
    worker: &Worker,
    inventory: &Inventory,
    wgsl: &[Text<'_>],
    wesl: &[Text<'_>],
    draft: &mut Draft,
) {
    let with_directives = wgsl.iter().filter(|file| directives(&file.text).next().is_some()).count() as u64;
    let files = counted(with_directives, "file");
    if wgsl.iter().any(is_of_naga_oil) {
        draft.add(
            Certainty::Found,
            format!("naga_oil's directives, in {files}"),
            "preprocessor = \"naga-oil\"",
        );
        return;
    }
    if with_directives > 0 {
        let mut lines = "preprocessor = \"include\"".to_owned();
        let folders = include_folders(wgsl);
        if !folders.is_empty() {
            lines += &format!("\ninclude-dir = {}", array(folders.iter().map(|folder| quoted_path(folder))));
        }
        draft.add(
            Certainty::Guessed,
            format!("the directives in {files} paste other files, as C's do"),
            &lines,
        );
    }
    if is_for_wgpu(worker, inventory, wgsl, wesl) {
        draft.add(
            Certainty::Guessed,
            "the WGSL is for wgpu, and may use its extensions".into(),
            "wgsl-dialect = \"wgpu\"",
        );
    }
}

/// The folders that hold the files which directives name, and which are not beside the files that name them.
fn include_folders(wgsl: &[Text<'_>]) -> BTreeSet<PathBuf> {
    let mut by_name = BTreeMap::<_, Vec<_>>::new();
    wgsl.iter().for_each(|file| by_name.entry(file.path.file_stem()).or_default().push(file.path));
    let mut folders = BTreeSet::new();
    for file in wgsl {
        for (_, rest) in directives(&file.text).filter(|(word, _)| matches!(*word, "import" | "include")) {
            let name = rest.split(['"', '<', '>']).find(|part| !part.is_empty()).unwrap_or_default().trim();
            let name = Path::new(name).with_extension("wgsl");
            if file.path.with_file_name(&name).is_file() {
                continue;
            }
            let candidates =
                by_name.get(&name.file_stem()).into_iter().flatten().filter(|path| path.ends_with(&name));
            let shared = |path: &&&Path| path.iter().zip(file.path).take_while(|(a, b)| a == b).count();
            let folder =
                candidates.max_by_key(shared).and_then(|path| path.ancestors().nth(name.iter().count()));
            folders.extend(folder.map(Path::to_owned));
        }
    }
    folders
}

fn is_for_wgpu(worker: &Worker, inventory: &Inventory, wgsl: &[Text<'_>], wesl: &[Text<'_>]) -> bool {
    let mut options = Options::default();
    options.set_dialect(Dialect::Wgpu);
    let fails = |shader: &&Shader| !shader.report.is_valid();
    let mut failing = inventory.shaders.iter().filter(|shader| shader.is_of(Language::Wgsl)).filter(fails);
    // Bevy's WESL is only checked once its packages are known, but it always runs on wgpu.
    wesl.iter().any(|file| file.text.contains("import bevy_"))
        || !wgsl.is_empty() && failing.any(|shader| shader.passes(worker, &options))
}
