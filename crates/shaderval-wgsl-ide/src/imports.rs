//! The import that brings a missing name into scope.

use std::path::Path;

use shaderval_engine::editor::{NewImport, Replacement};
use shaderval_options::check_name;
use shaderval_wgsl::link::TOP_MODULES;
use shaderval_wgsl::report::new_import;

use crate::file::File;

/// The names that lead to a file from its package's folder.
fn modules_to(file: &Path, folder: &Path) -> Option<Vec<String>> {
    let inside = file.strip_prefix(folder).ok()?.with_extension("");
    let names: Vec<_> = inside.iter().map(|name| name.to_string_lossy().into_owned()).collect();
    match &names[..] {
        [only] if TOP_MODULES.contains(&only.as_str()) => Some(Vec::new()),
        _ => names.iter().all(|name| check_name(name).is_ok()).then_some(names),
    }
}

impl File<'_> {
    /// `None` unless a path from this file leads to `declaring`.
    pub fn import(&self, declaring: &Path, name: &str) -> Option<NewImport> {
        let files = &self.navigator;
        if files.is_naga_oil() {
            let (module, _) =
                files.import_paths().find(|(_, files)| files.iter().any(|file| file == declaring))?;
            let path = format!("{module}::{name}");
            // Every other place may be under a condition.
            let line_break = if self.document.text.contains("\r\n") { "\r\n" } else { "\n" };
            let replacement = Replacement { span: 0..0, text: format!("#import {path}{line_break}") };
            return Some(NewImport { path, replacement });
        }
        let home = ("package", files.root().package(self.document.db).as_path());
        let named =
            files.packages().into_iter().map(|(package, folder)| (package.as_str(), folder.as_path()));
        let ways = [home]
            .into_iter()
            .chain(named)
            .filter_map(|(package, folder)| Some((package, modules_to(declaring, folder)?)));
        let (package, modules) = ways.min_by_key(|(_, modules)| modules.len()).filter(|_| self.is_wesl())?;
        let path = [package]
            .into_iter()
            .chain(modules.iter().map(String::as_str))
            .chain([name])
            .collect::<Vec<_>>()
            .join("::");
        let (at, text) = new_import(&self.module, &format!("import {path};"));
        Some(NewImport { path, replacement: Replacement { span: at..at, text } })
    }
}
